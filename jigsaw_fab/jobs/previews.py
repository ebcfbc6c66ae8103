"""The finished product, as a machine's parts will leave it."""

import hashlib

import shapely
from PIL import Image, ImageColor

from jigsaw_fab.design.engravings import from_behind
from jigsaw_fab.fabricate.cut.sheet import engraved_lines
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.nest.sheets import Placement
from jigsaw_fab.fabricate.paper.preview import BURNT, Scene, render_preview
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.model.tiling import Tiling

_SUNK = 0.62  # of a material's brightness, in a recess or under a frame


def preview_of(work: MachineJob, longest_px: int | None = None, *, is_back: bool = False) -> Image.Image:
    return render_preview(scene_of(work, is_back=is_back), longest_px)


def scene_of(work: MachineJob, *, is_back: bool = False) -> Scene:
    """The back is that of the pieces, out of any tray. It has the engraving of what they are glued to."""
    job, puzzle, profile, width = work.job, work.puzzle, work.profile, work.job.saved.plan.size[0]
    tiling, engraved, lines = puzzle.tiling, puzzle.engraved.front, list[Curve]()
    is_marked = profile.engraves or not profile.cuts or (profile.print_cuts and not is_back)
    if is_marked:
        in_place = Placement(puzzle, list(range(len(tiling.ids))), [Pose(0, 1)] * len(tiling.ids))
        lines = engraved_lines(in_place, is_back=is_back)
    if is_back:
        edges = (edge._replace(curve=edge.curve.mirrored().placed(width, -1)) for edge in tiling.edges)
        tiling = Tiling(tuple(edge._replace(left=edge.right, right=edge.left) for edge in edges), tiling.ids)
        engraved = from_behind(shapely.union_all([part.engraved.back for part in work.parts]), width)
        lines = [line.mirrored().placed(width, -1) for line in lines]
    material = puzzle.surface.filaments[0] if puzzle.surface and puzzle.surface.filaments else profile.material_color
    rings = [(each.surround, is_spared) for each, is_spared in job.keep_outs] if job.settings.mark_spared else []
    return Scene(
        tiling,
        work.look(is_back=is_back),
        material,
        engraved if is_marked else shapely.Polygon(),
        BURNT if profile.can.burns else _in_shadow(material),
        lines,
        () if is_back else _surround(work),
        () if is_back else rings,
        work.method.is_backlit,
    )


def look_of(work: MachineJob) -> str:
    """Equal for two jobs of one puzzle only if their previews are. It takes no drawing."""
    profile, puzzle = work.profile, work.puzzle
    material = profile.material_color if work.parts[1:] or not puzzle.sides or any(puzzle.engraved) else None
    marks = puzzle.is_labelled and not puzzle.labels_behind, any(puzzle.lines.values()) and not profile.mirror_cut
    engraving = puzzle.engraved.front.area, bool(puzzle.engraved.front) and (profile.kind, profile.engraves)
    shaping = puzzle.surface and (puzzle.surface.filaments, profile.thickness, profile.nozzle)
    around = [(round(area.area), color) for area, color in _surround(work)]
    told = (
        profile.picture,
        len(puzzle.sides),
        material,
        marks,
        engraving,
        shaping,
        around,
        work.job.settings.mark_spared,
    )
    return hashlib.sha256(repr(told).encode()).hexdigest()[:12]


def _surround(work: MachineJob) -> list[tuple[shapely.Geometry, str | None]]:
    puzzle, areas = work.puzzle, list[tuple[shapely.Geometry, str | None]]()
    for part in sorted(work.parts[1:], key=lambda part: not part.is_beneath):
        whole, color = to_polygon(part.tiling.outline), part.profile.material_color
        areas.append((whole, _in_shadow(color) if part.is_beneath else color))
        areas += [(part.pocket.area, _in_shadow(color))] if part.pocket else []
    if frame := puzzle.frame:
        front = next((side for side in puzzle.sides if not side.is_back), None)
        color = (front and work.method.ground) or work.profile.material_color
        areas.append((frame.outside - frame.pocket, None if front and front.rim else color))
    return areas


def _in_shadow(color: str) -> str:
    return "#{:02X}{:02X}{:02X}".format(*(round(_SUNK * level) for level in ImageColor.getrgb(color)))
