"""One machine's folder: its sheets or plates, their photos, the tray and the job sheet."""

from pathlib import Path

from jigsaw_fab.fabricate.arrange.loads import Load
from jigsaw_fab.fabricate.cut.drawing import Drawing
from jigsaw_fab.fabricate.paper.photo_sheet import photo_sheet
from jigsaw_fab.fabricate.paper.preview import render_preview
from jigsaw_fab.fabricate.solids.body import load_kernel
from jigsaw_fab.fabricate.solids.plate import pieces_plate, tray_plate
from jigsaw_fab.fabricate.tray import row_slack
from jigsaw_fab.formats.table import DRAWINGS, PLATES, PRINTS, write_all
from jigsaw_fab.jobs.cutting import cutting_minutes, drawings_of, needed
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.job_sheet import job_sheet
from jigsaw_fab.jobs.report import MachineReport
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.progress import track

JOB_SHEET = "job-sheet.txt"
_PATTERN_FORMAT = "pdf"  # a tray that is cut by hand needs lines that can be printed


def write_machine(job: Job, profile: Profile, stage: Path) -> MachineReport:
    folder, formats = stage / job.folder_of(profile), job.formats_of(profile)
    folder.mkdir(parents=True)
    files, drawings = list[Path](), drawings_of(job, profile) if profile.cuts else {}
    for load in track(job.loads[profile], f"Writing {profile.name}", job.progress):
        if profile.cuts:
            files += write_all(DRAWINGS, formats, folder / load.name, drawings[load.name], job.skip)
        else:
            painting, engraved = job.paintings.get(profile), job.engraved[profile]
            plate = pieces_plate(load, painting, job.progress, labelled=job.options.labels, engraved=engraved)
            if job.modify:
                plate = load_kernel("modification").modified(plate, load, job.saved.tiling, job.modify)
            files += write_all(PLATES, formats, folder / load.name, plate, job.skip)
        if job.prints(profile):
            files += _write_photos(job, load, folder)
    sheets = {load.name for load in job.loads[profile]}
    files += _write_further({name: each for name, each in drawings.items() if name not in sheets}, formats, folder)
    if (tray := job.trays.get(profile)) and not profile.cuts:
        files += write_all(PLATES, formats, folder / tray.printed_name, tray_plate(tray, profile), job.skip)
    if painting := job.paintings.get(profile):
        files.append(folder / "colors-preview.png")
        render_preview(job.saved.tiling, painting.colors.as_picture(job.saved.plan.size)).save(
            files[-1], compress_level=1
        )
    listed = [path.relative_to(stage) for path in (*files, folder / JOB_SHEET)]
    report = _report(job, profile, list(needed(job, profile, drawings).values()), listed)
    (folder / JOB_SHEET).write_text(job_sheet(job, profile, report), encoding="utf-8")
    return report


def _write_photos(job: Job, load: Load, folder: Path) -> list[Path]:
    profile, press, files = load.profile, job.machines.press, []
    if not job.sides:
        return write_all(PRINTS, profile.formats, folder / f"{load.name}-photo", photo_sheet(load, None, "", press))
    for side in job.sides:
        sheet = photo_sheet(load, side.raster, f"{load.name}{side.note}", press)
        sheet = sheet.mirrored() if side.is_back != profile.mirror_print else sheet
        files += write_all(PRINTS, profile.formats, folder / f"{load.name}{side.ending}", sheet)
    return files


def _write_further(parts: dict[str, Drawing], formats: list[str], folder: Path) -> list[Path]:
    files = []
    for name, drawing in parts.items():
        pattern = [_PATTERN_FORMAT] if drawing.profile.print_cuts and _PATTERN_FORMAT not in formats else []
        files += write_all(DRAWINGS, formats + pattern, folder / name, drawing)
    return files


def _report(job: Job, profile: Profile, drawings: list[Drawing], files: list[Path]) -> MachineReport:
    grip, length = job.survey.weakest_grip, sum(drawing.cut_length for drawing in drawings)
    trims = [load.page.trim for load in job.loads[profile]]
    painting = job.paintings.get(profile)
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
        cut_time_min=round(cutting_minutes(drawings, profile.speed), 1) if profile.cuts and profile.speed else None,
        filaments=tuple(painting.colors.palette) if painting else (),
        filament_changes_mm=tuple(change.height for change in painting.changes) if painting else (),
        files=tuple(path.as_posix() for path in files),
    )
