"""What one machine's share of a job takes, in material and time."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from PIL import ImageOps

from jigsaw_fab.fabricate.cut.drawing import Drawing
from jigsaw_fab.fabricate.machine_limits import row_slack
from jigsaw_fab.fabricate.nest.sheets import Placement, Sheet
from jigsaw_fab.fabricate.paper.photo_sheet import sides_on
from jigsaw_fab.geometry.curve import Curve, areas_of, lengths_of
from jigsaw_fab.geometry.polylines import to_lines
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.report import MM2_PER_M2, MachineReport
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.shop import Use
from jigsaw_fab.options.fabrication import PRINT

_USUAL_SPEED = 15  # mm/s, where a profile has none: a hobby laser in 3 mm plywood
_USUAL_PRINT_SPEED = 60  # mm/s, of a hobby printer
_LINE = 1.05  # nozzles from one printed line to the next
# Seconds lost where a line meets a wall, at that speed, and the power by which that grows. Both fit PrusaSlicer's.
_TURN, _TURN_POWER = 0.0225, 0.6
_CHANGE = 60  # seconds to unload a filament, load the next and purge it
_RESIN_LAYER = 8  # seconds to expose one, and to peel it
_BAND = 0.5  # mm of a fill that are taken together
_MM3_PER_CM3 = 1000


def _engraving_minutes(drawings: Sequence[Drawing], profile: Profile, speed: float) -> float:
    """Lines go at the cutting speed. Fills and pictures are swept line by line."""
    layers = [layer for drawing in drawings for layer in drawing.layers if layer.name.startswith("ENGRAVE")]
    lines = sum(path.length for layer in layers if not layer.is_filled for path in layer.paths)
    swept = sum(_swept_area(layer.paths) for layer in layers if layer.is_filled) + sum(map(_burnt_area, drawings))
    return float(lines / speed + swept / profile.line_spacing / profile.engrave_speed) / 60


def _swept_area(loops: Sequence[Curve]) -> float:
    """Each line runs from the first thing on it to the last."""
    left, bottom, right, top = shapely.bounds(to_lines(loops)).T
    levels = np.arange(bottom.min(), top.max(), _BAND)[:, None]
    is_met = (bottom <= levels + _BAND) & (top >= levels)
    runs = np.where(is_met, right, -np.inf).max(1) - np.where(is_met, left, np.inf).min(1)
    return float(_BAND * runs.clip(0).sum())


def _burnt_area(drawing: Drawing) -> float:
    if not drawing.picture:
        return 0
    left, top, right, bottom = ImageOps.invert(drawing.picture.convert("L")).getbbox() or (0, 0, 0, 0)
    return (right - left) * (bottom - top) * drawing.profile.line_spacing**2


class _Plastic(NamedTuple):
    volume: float  # mm³, printed solid
    walls: float  # mm², upright


def _plastic_of(placement: Placement) -> _Plastic:
    part, loops = placement.part, [loop for outline in placement.compensated for loop in outline]
    height = part.surface.mean_height(placement.tiling.polygons) if part.surface else part.profile.thickness
    sunk = [*part.pockets[:1], *(each for piece in placement.pieces for each in part.sockets.get(piece, ()))]
    area = areas_of(loops).sum()
    walls = lengths_of(loops).sum() * height + area * (part.surface.inner_walls if part.surface else 0)
    return _Plastic(
        float(area * height - sum(each.area.area * each.depth for each in sunk)),
        float(walls + sum(each.area.length * each.depth for each in sunk)),
    )


def filament_changes(sheets: Sequence[Sheet]) -> int:
    return sum(max(part.surface.swaps if part.surface else 0 for part in sheet.parts) for sheet in sheets)


def purged_grams(sheets: Sequence[Sheet]) -> float:
    return sum(filament_changes([each]) * each.profile.purge * each.profile.density for each in sheets) / _MM3_PER_CM3


def _kept_grams(sheets: Sequence[Sheet]) -> float:
    placements = (placement for sheet in sheets for placement in sheet.placements)
    return sum(_plastic_of(each).volume * each.part.profile.density / _MM3_PER_CM3 for each in placements)


def _resin_minutes(sheets: Sequence[Sheet]) -> float:
    """A plate takes its time by the layer, up to the top of its tallest part."""
    heights = (max(part.measures.get("height_mm", part.profile.thickness) for part in each.parts) for each in sheets)
    return float(sum(heights) / sheets[0].profile.layer_height * _RESIN_LAYER / 60)


def _nozzle_minutes(sheets: Sequence[Sheet], speed: float) -> float:
    """It takes its time by the line, and slows down to turn at each wall."""
    by_layer = [
        np.divide(_plastic_of(each), sheet.profile.layer_height) for sheet in sheets for each in sheet.placements
    ]
    lines, turns = np.sum(by_layer, axis=0) / (_LINE * sheets[0].profile.nozzle)
    turning = turns * _TURN * (speed / _USUAL_PRINT_SPEED) ** _TURN_POWER
    return float(lines / speed + turning + filament_changes(sheets) * _CHANGE) / 60


def use_of(work: MachineJob, report: MachineReport) -> Use:
    """A picture is paid for by the whole page."""
    is_printed = work.prints or (work.profile.picture != PRINT and work.method.is_registered)
    pages = (
        sheet.page for sheet in work.sheets for is_back in (False, True) if is_printed and sides_on(sheet, is_back)
    )
    return Use(
        sum(filter(None, (report.cut_time_min, report.engrave_time_min, report.print_time_min))),
        (report.material_mm2 or 0) / MM2_PER_M2,
        (report.filament_g or 0) / 1000,
        sum(page.width * page.height for page in pages) / MM2_PER_M2,
    )


def machine_report(work: MachineJob, files: Sequence[str] = ()) -> MachineReport:
    job, profile, surface, grip = work.job, work.profile, work.puzzle.surface, work.job.survey.weakest_grip
    report = MachineReport(
        profile=profile.name,
        kind=profile.kind,
        arrange=profile.arrange,
        loads=len(work.puzzle_sheets),
        used_mm=tuple(sheet.page.used for sheet in work.puzzle_sheets),
        thickness_mm=work.puzzle.profile.thickness,
        kerf_mm=profile.kerf,
        play_mm=profile.play,
        row_slack_mm=round(row_slack(job.saved.tiling, profile), 2),
        finished_wall_mm=round(job.survey.narrowest_wall.width - profile.play, 3),
        finished_grip_mm=None if grip is None else round(grip - profile.play, 3),
        cut_length_mm=None,
        rule_length_mm=None,
        cut_time_min=None,
        filaments=surface.filaments if surface else (),
        filament_td_mm=tuple(each.td for each in surface.spools) if surface else (),
        filament_changes_mm=tuple(change.height for change in surface.changes) if surface else (),
        files=tuple(files),
        picture=profile.picture,
        sheets_mm=tuple(each.stock for each in work.sheets),
        **{name: value for part in work.parts[::-1] for name, value in part.measures.items()},
    )
    report, shop = (_with_cutting if profile.cuts else _with_printing)(report, work), work.machine.shop
    return replace(report, price=shop.costs(use_of(work, report)).price, currency=shop.currency) if shop else report


def _with_cutting(report: MachineReport, work: MachineJob) -> MachineReport:
    """A die and scissors have no times, unless the profile has a speed."""
    profile, drawings = work.profile, work.drawings
    length, area = round(sum(each.cut_length for each in drawings), 1), round(sum(map(math.prod, report.sheets_mm)))
    rule = length if profile.can.stamps else None
    report = replace(report, cut_length_mm=length, rule_length_mm=rule, material_mm2=area)
    if not (speed := profile.speed or (_USUAL_SPEED if profile.can.steers and not profile.print_cuts else None)):
        return report
    engraving = _engraving_minutes(drawings, profile, speed)
    return replace(
        report,
        cut_time_min=round(sum(each.cut_length + each.travel for each in drawings) / speed / 60, 1),
        speed_mm_s=speed,
        engrave_time_min=round(engraving, 1) if engraving else None,
        engrave_speed_mm_s=profile.engrave_speed if engraving else None,
    )


def _with_printing(report: MachineReport, work: MachineJob) -> MachineReport:
    profile, sheets, speed = work.profile, work.sheets, work.profile.speed or _USUAL_PRINT_SPEED
    return replace(
        report,
        filament_g=round(_kept_grams(sheets) + purged_grams(sheets), 1),
        filament_changes=filament_changes(sheets),
        purged_g=round(purged_grams(sheets), 1),
        layer_height_mm=work.puzzle.profile.layer_height,
        face="up",
        print_time_min=round(_nozzle_minutes(sheets, speed) if profile.can.extrudes else _resin_minutes(sheets), 1),
        print_speed_mm_s=speed if profile.can.extrudes else None,
    )
