"""One machine's folder: its sheets or plates, their photos, the tray and the job sheet."""

import math
from pathlib import Path

from PIL import Image

from jigsaw_fab.fabricate.arrange.loads import Load
from jigsaw_fab.fabricate.cut.drawing import Drawing
from jigsaw_fab.fabricate.paper.direct import ink_sheet
from jigsaw_fab.fabricate.paper.photo_sheet import PhotoSheet, photo_sheet
from jigsaw_fab.fabricate.solids.body import load_kernel
from jigsaw_fab.fabricate.solids.plate import Plate, pieces_plate, tray_plate
from jigsaw_fab.fabricate.tray import row_slack
from jigsaw_fab.formats.png import write_page_png
from jigsaw_fab.formats.table import DRAWINGS, PLATES, PRINTS, write_all
from jigsaw_fab.geometry.chunks import meanwhile
from jigsaw_fab.jobs.cutting import drawings_of
from jigsaw_fab.jobs.estimates import grams_for, minutes_for, speed_of
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.job_sheet import job_sheet
from jigsaw_fab.jobs.previews import preview_of
from jigsaw_fab.jobs.report import MachineReport
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.fabrication import UV
from jigsaw_fab.progress import track

JOB_SHEET = "job-sheet.txt"
_PDF = "pdf"


def write_machine(job: Job, profile: Profile, stage: Path) -> MachineReport:
    folder, formats = stage / job.folder_of(profile), job.formats_of(profile)
    folder.mkdir(parents=True)
    files, drawings = list[Path](), drawings_of(job, profile) if profile.cuts else {}
    for load in track(job.loads[profile], f"Writing {profile.name}", job.progress):
        files += _write_load(job, profile, load, folder, drawings.get(load.name))
        if profile.picture == UV:
            files += _write_inks(job, load, folder)
    for name, drawing in drawings.items():
        if drawing.picture:
            files.append(write_page_png(folder / f"{name}-engrave.png", drawing.picture, drawing.page))
    sheets = {load.name for load in job.loads[profile]}
    files += _write_further({name: each for name, each in drawings.items() if name not in sheets}, formats, folder)
    if (tray := job.trays.get(profile)) and not profile.cuts:
        files += write_all(PLATES, formats, folder / tray.printed_name, tray_plate(tray, profile), job.skip)
    if profile in job.paintings:
        files.append(folder / "colors-preview.png")
        preview_of(job, profile).save(files[-1], compress_level=1)
    listed = [path.relative_to(stage) for path in (*files, folder / JOB_SHEET)]
    report = machine_report(job, profile, list(drawings.values()), listed)
    (folder / JOB_SHEET).write_text(job_sheet(job, profile, report), encoding="utf-8")
    return report


def _write_load(job: Job, profile: Profile, load: Load, folder: Path, drawing: Drawing | None) -> list[Path]:
    """A cutter's drawing or a printer's plate, and then its photo sheets."""
    formats, sheets = job.formats_of(profile), _photo_sheets(job, load) if job.prints(profile) else {}

    def write_photos() -> list[Path]:
        return [path for name, sheet in sheets.items() for path in write_all(PRINTS, formats, folder / name, sheet)]

    # ReportLab's fonts cannot serve two threads.
    with meanwhile(write_photos, or_after=_PDF in formats or not sheets) as photos:
        if drawing:
            files = write_all(DRAWINGS, formats, folder / load.name, drawing, job.skip)
        else:
            files = write_all(PLATES, formats, folder / load.name, _plate(job, profile, load), job.skip)
    return files + photos.result()


def _plate(job: Job, profile: Profile, load: Load) -> Plate:
    picture, engraved = job.paintings.get(profile) or job.lithophanes.get(profile), job.engraved[profile]
    plate = pieces_plate(load, picture, job.progress, labelled=job.options.labels, engraved=engraved)
    return load_kernel("modification").modified(plate, load, job.saved.tiling, job.modify) if job.modify else plate


def _photo_sheets(job: Job, load: Load) -> dict[str, PhotoSheet]:
    """By the names of their files."""
    press, sheets = job.machines.press, {}
    for side in job.sides:
        sheet = photo_sheet(load, side.raster, f"{load.name}{side.note}", press)
        sheets[load.name + side.ending] = sheet.mirrored() if side.is_back != load.profile.mirror_print else sheet
    return sheets or {f"{load.name}-photo": photo_sheet(load, None, "", press)}


def _write_inks(job: Job, load: Load, folder: Path) -> list[Path]:
    files = []
    for side in job.sides:
        for image, ending in zip(ink_sheet(load, side.raster), ("uv", "uv-white"), strict=True):
            seen = (
                image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if side.is_back != load.profile.mirror_print else image
            )
            files.append(write_page_png(folder / f"{load.name}{'-back' * side.is_back}-{ending}.png", seen, load.page))
    return files


def _write_further(parts: dict[str, Drawing], formats: list[str], folder: Path) -> list[Path]:
    files = []
    for name, drawing in parts.items():
        # A tray that is cut by hand needs lines that can be printed.
        pattern = [_PDF] if drawing.profile.print_cuts and _PDF not in formats else []
        files += write_all(DRAWINGS, formats + pattern, folder / name, drawing)
    return files


def machine_report(job: Job, profile: Profile, drawings: list[Drawing], files: list[Path]) -> MachineReport:
    grip, length = job.survey.weakest_grip, sum(drawing.cut_length for drawing in drawings)
    trims = [load.page.trim for load in job.loads[profile]]
    painting, minutes = job.paintings.get(profile), minutes_for(drawings, profile) if profile.cuts else None
    sheets = [(drawing.page.width, drawing.page.height) for drawing in drawings if drawing.cuts]
    if not profile.cuts:
        trays = [job.trays[profile].page.trim] if profile in job.trays else []
        sheets = [(right - left, top - bottom) for left, bottom, right, top in trims + trays]
    return MachineReport(
        profile=profile.name,
        kind=profile.kind,
        arrange=profile.arrange,
        loads=len(trims),
        used_mm=tuple((right - left, top - bottom) for left, bottom, right, top in trims),
        thickness_mm=profile.thickness,
        kerf_mm=profile.kerf,
        play_mm=profile.play,
        row_slack_mm=round(row_slack(job.saved.tiling, profile), 2),
        finished_wall_mm=round(job.survey.narrowest_wall.width - profile.play, 3),
        finished_grip_mm=None if grip is None else round(grip - profile.play, 3),
        cut_length_mm=round(length, 1) if profile.cuts else None,
        rule_length_mm=round(length, 1) if profile.can.stamps else None,
        cut_time_min=round(minutes.cutting, 1) if minutes else None,
        filaments=tuple(painting.colors.palette) if painting else (),
        filament_changes_mm=tuple(change.height for change in painting.changes) if painting else (),
        files=tuple(path.as_posix() for path in files),
        picture=profile.picture,
        sheets_mm=tuple(sheets),
        material_mm2=round(sum(map(math.prod, sheets))) if profile.cuts else None,
        filament_g=None if profile.cuts else round(grams_for(job, profile), 1),
        speed_mm_s=speed_of(profile) if minutes else None,
        engrave_time_min=round(minutes.engraving, 1) if minutes and minutes.engraving else None,
        engrave_speed_mm_s=profile.engrave_speed if minutes and minutes.engraving else None,
    )
