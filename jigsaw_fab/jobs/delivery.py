"""A job's files, written into the output folder as one whole."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from PIL import Image

from jigsaw_fab.artwork.photos.privacy import without_metadata
from jigsaw_fab.errors import OutputError
from jigsaw_fab.files import PUZZLE_FILE, exists, is_folder
from jigsaw_fab.formats.png import write_png
from jigsaw_fab.formats.table import OUTDATED_BY_A_JOB, PRINTS
from jigsaw_fab.jobs.earlier_jobs import REPORT_FILE, MachineEntry, read_report
from jigsaw_fab.jobs.estimates import machine_report
from jigsaw_fab.jobs.extras import EXTRAS
from jigsaw_fab.jobs.folder import Stale, is_as_written, same_puzzle, staged, stale_files, written_files
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.job_sheet import JOB_SHEET, job_sheet
from jigsaw_fab.jobs.known_survey import survey_entry
from jigsaw_fab.jobs.machine_job import REMAKES, MachineJob
from jigsaw_fab.jobs.notices import notices_for
from jigsaw_fab.jobs.outputs import Output, OutputSet, write_outputs
from jigsaw_fab.jobs.previews import look_of, preview_of
from jigsaw_fab.jobs.report import MachineReport, PhotoReport, Report, measurements
from jigsaw_fab.messages import option_ref, some_of
from jigsaw_fab.options.keep_outs import is_heads
from jigsaw_fab.options.names import Notice
from jigsaw_fab.progress import Progress
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle
from jigsaw_fab.storage.writer import to_json

_PREVIEW, _SHOWS = "preview.png", "Shows"  # and the key of its note on what it shows
_BATCH_PX = 900  # along the preview of one of many
_MOST_SIDE_BY_SIDE = 3000  # pieces: with more, a second thread costs a fifth more memory and saves little time


def deliver(job: Job, folder: Path, *, force: bool, source: Path | None = None) -> Report:
    """The folder is already locked. Naming the `source` that the puzzle came from saves reading it again."""
    held = job.saved if source == folder / PUZZLE_FILE else same_puzzle(folder, job.saved, force=force)
    job = replace(job, saved=_as_held(job.saved, held), name=folder.resolve().name or job.name)
    earlier = read_report(folder, job.saved) if held else None
    _require_photos(job)
    rewritten = [f"{work.folder}/" for work in job.works if job.has_own_sheets and work.sheets]
    outputs, outdated = _with_derived(job, folder) if held and job.is_new else (job.outputs, [])

    def replaces(name: str) -> bool:
        if not held:
            return name != REPORT_FILE
        return name in outdated or any(name.startswith(own) and not name.startswith(own + REMAKES) for own in rewritten)

    # What these two hold has just been read, and is carried over.
    carried = [name for name, read in ((PUZZLE_FILE, held), (REPORT_FILE, earlier)) if read is not None]
    is_large = len(job.saved.tiling.ids) > _MOST_SIDE_BY_SIDE
    with staged(folder, replaces, force=force, own=carried) as stage:
        preview = partial(_write_preview, job, stage, folder, held)
        works = job.works if job.has_own_sheets else []
        machines = write_machines(works, stage, job.progress, None if is_large else preview)
        _write_puzzle(job.kept, held, stage, folder)
        job.progress("Drawing the preview", 0, 1)
        if is_large:
            preview()
        job.progress("Drawing the preview", 1, 1)
        others = _within(stage, *write_outputs([OutputSet(outputs, stage, "Writing the rest")], job.progress))
        report = _with_stale_notices(_report(job, folder, machines, others), stale_files(folder, replaces), bool(held))
        if not (held and job.settings.only is not None):
            (stage / REPORT_FILE).write_text(_report_json(job, report, earlier or []), encoding="utf-8")
    return report


def require_no_lost_work(job: Job, folder: Path) -> None:
    """A hook is not kept, so what it made cannot be made again."""
    for work in job.works if job.is_new and not job.modify else ():
        name = work.profile.name
        is_there = any(file.startswith(f"{name}/") and exists(folder / file) for file in written_files(folder))
        if is_there and name in job.saved.jobs and job.saved.jobs[name].modified:
            raise OutputError(
                f"The solids in {folder / name} went through modify, and this would put plain ones in their place.\n"
                f"Export with modify, choose another {option_ref('out')}, or add {option_ref('force', True)}."
            )


def _with_derived(job: Job, folder: Path) -> tuple[list[Output], list[str]]:
    """The job's outputs and those that the folder has from earlier jobs; and the files that a new job outdates."""
    written, outputs = [name for name in written_files(folder) if exists(folder / name)], list(job.outputs)
    outdated = [name for extra in EXTRAS.values() for name in extra.files]
    for name, pattern in OUTDATED_BY_A_JOB.items():
        outdated += (found := [file for file in written if fnmatchcase(file, pattern)])
        if found and name not in job.machines.demanded and all(is_as_written(folder, file) for file in found):
            outputs.append(job.export_as(name))
    return outputs, outdated


def write_machines(
    works: Sequence[MachineJob], stage: Path, progress: Progress, chore: Callable[[], None] | None = None
) -> tuple[MachineReport, ...]:
    sets = [OutputSet(work.outputs, stage / work.folder, f"Writing {work.profile.name}") for work in works]
    reports = list[MachineReport]()
    for work, files in zip(works, write_outputs(sets, progress, chore), strict=True):
        reports.append(machine_report(work, [*_within(stage, files), f"{work.folder}/{JOB_SHEET}"]))
        (stage / work.folder / JOB_SHEET).write_text(job_sheet(work, reports[-1], files), encoding="utf-8")
    return tuple(reports)


def _within(stage: Path, files: Mapping[Output, list[Path]]) -> tuple[str, ...]:
    return tuple(path.relative_to(stage).as_posix() for paths in files.values() for path in paths)


def _as_held(saved: SavedPuzzle, held: SavedPuzzle | None) -> SavedPuzzle:
    """The folder's own record of the puzzle, with any jobs and files that only the other has."""
    if held is None or held is saved:
        return saved
    at_hand = {each.file: each for each in saved.attachments}
    picture, back = (side and at_hand.get(side.file, side) for side in (held.picture, held.back))
    sources = tuple(at_hand.get(each.file, each) if each.data is None else each for each in held.sources)
    layers = tuple(at_hand.get(each.file, each) if each.data is None else each for each in held.layers)
    jobs = {**saved.jobs, **held.jobs}
    sources += tuple(each for each in saved.sources if each.name not in {source.name for source in sources})
    return replace(
        held,
        tiling=saved.tiling,
        picture=picture,
        back=back,
        sources=sources,
        layers=layers,
        jobs=jobs,
        notices=saved.notices,
    )


def _with_stale_notices(report: Report, stale: Stale, same: bool) -> Report:
    notices = list(report.notices)
    if same and stale.removed:
        notices.append(Notice(f"Removed, as they may no longer match: {some_of(stale.removed)}."))
    if stale.kept:
        notices.append(Notice(f"Kept for your changes, though they may no longer match: {some_of(stale.kept)}."))
    return replace(report, notices=tuple(notices))


def _require_photos(job: Job) -> None:
    missing = [side.file for side in job.saved.photos if side.photo is None]
    for name in PRINTS:
        if missing:
            job.skip(name, f"{missing[0]} is missing from beside {PUZZLE_FILE}. Put it back.")
        elif name in job.machines.demanded and not any(work.prints for work in job.works):
            job.skip(name, "this puzzle has no photo.")


def _write_puzzle(saved: SavedPuzzle, held: SavedPuzzle | None, stage: Path, folder: Path) -> None:
    """The files that belong to no machine. An earlier release's copy of a photo loses its metadata here."""
    written = written_files(folder)
    is_new = held is None or saved.jobs != held.jobs or list(saved.jobs) != list(held.jobs)
    for each in saved.attachments:
        path = folder / each.file
        if each.data is None or not (is_new or each in saved.photos):
            continue
        if exists(path) and not is_as_written(folder, each.file):
            is_due = not held and without_metadata(path.read_bytes()) != each.data  # the maker's own original stays
        else:
            is_due = not (held and exists(path) and written[each.file] == each.sha256)
        if is_due:
            (stage / each.file).parent.mkdir(exist_ok=True)
            (stage / each.file).write_bytes(each.data)
            is_new |= written.get(each.file) != each.sha256
    if is_new:
        (stage / PUZZLE_FILE).write_text(to_json(saved), encoding="utf-8")


def _write_preview(job: Job, stage: Path, folder: Path, held: SavedPuzzle | None) -> None:
    """The folder's own stays if it shows the same, or if the maker has changed it."""
    if held and exists(path := folder / _PREVIEW):
        if not ((job.is_new or job.machines.options.mark_spared is not None) and is_as_written(folder, _PREVIEW)):
            return
        with Image.open(path) as old:
            if old.info.get(_SHOWS) == look_of(job.shown):
                return
    note = {b"tEXt": f"{_SHOWS}\0{look_of(job.shown)}".encode()}
    write_png(stage / _PREVIEW, preview_of(job.shown, None if job.has_own_sheets else _BATCH_PX), note)


def _report(job: Job, folder: Path, machines: tuple[MachineReport, ...], models: tuple[str, ...]) -> Report:
    plan, faces = job.saved.plan, [is_spared for each, is_spared in job.keep_outs if each.kind == "face"]
    looked_for_faces, measured = any(map(is_heads, plan.spare)), measurements(job.survey)
    photos = tuple(PhotoReport(name=name, dpi=round(dpi)) for name, dpi in job.saved.resolutions)
    return Report(
        **asdict(measured if job.unheld else replace(measured, loose_pieces=0)),
        folder=folder,
        puzzle_id=job.saved.fingerprint,
        seed=plan.seed,
        layout=job.saved.rules.pattern,
        grid=job.grid,
        size_mm=(round(plan.size[0], 2), round(plan.size[1], 2)),
        repeat_mm=plan.repeat,
        pitch_mm=round(job.saved.tiling.pitch, 2),
        photo_dpi=min((each.dpi for each in photos), default=None),
        photos=photos,
        machines=machines,
        model_files=models,
        need_tray=tuple(job.unheld),
        faces_found=len(faces) if looked_for_faces else None,
        faces_spared=sum(faces) if looked_for_faces else None,
        notices=tuple(map(Notice, notices_for(job))),
    )


def _report_json(job: Job, report: Report, earlier: list[MachineEntry]) -> str:
    """With the entries of machines that were exported earlier and whose files are still there."""
    document = asdict(report)
    del document["folder"]
    current = {machine.profile for machine in report.machines}
    others = [each for each in earlier if each["profile"] not in current and is_folder(report.folder / each["profile"])]
    document["machines"] = [*others, *document["machines"]]
    return json.dumps(document | survey_entry(job.saved, job.survey), indent=2) + "\n"
