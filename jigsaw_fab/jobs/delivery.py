"""A job's files, written into the output folder as one whole."""

import json
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from jigsaw_fab.fabricate.whole import Whole
from jigsaw_fab.files import PUZZLE_FILE, exists, is_folder
from jigsaw_fab.formats.table import PRINTS, WHOLES, write_all
from jigsaw_fab.geometry.chunks import meanwhile
from jigsaw_fab.jobs.folder import Stale, same_puzzle, staged, stale_files
from jigsaw_fab.jobs.job import REMAKES, Job
from jigsaw_fab.jobs.machine_files import write_machine
from jigsaw_fab.jobs.notices import notices_for
from jigsaw_fab.jobs.packaging import write_packaging
from jigsaw_fab.jobs.past import REPORT_FILE, MachineEntry, read_report
from jigsaw_fab.jobs.previews import preview_of
from jigsaw_fab.jobs.report import MachineReport, Report, measurements
from jigsaw_fab.options.declaration import given
from jigsaw_fab.options.fabrication import PRINT
from jigsaw_fab.options.voices import Notice
from jigsaw_fab.storage.saved_puzzle import PastJob, SavedPuzzle
from jigsaw_fab.storage.writer import to_json
from jigsaw_fab.wording import some_of

_MAP = "map"  # the format that comes with labels
_MOST_SIDE_BY_SIDE = 3000  # pieces: with more, a second thread costs a fifth more memory and saves little time


def deliver(job: Job, folder: Path, *, force: bool, source: Path | None = None) -> Report:
    """The folder is already claimed. Naming the `source` that the puzzle came from saves reading it again."""
    held = job.saved if source == folder / PUZZLE_FILE else same_puzzle(folder, job.saved, force=force)
    same, kept = held is not None, with_this_job(job, held)
    earlier = read_report(folder, job.saved) if same else None
    _require_photos(job)
    rewritten = [f"{job.folder_of(profile)}/" for profile in job.trays.keys() | job.loads.keys()]

    def replaces(name: str) -> bool:
        if not same:
            return name != REPORT_FILE
        return any(name.startswith(own) and not name.startswith(own + REMAKES) for own in rewritten)

    # What these two hold has just been read, and is carried over.
    carried = [name for name, read in ((PUZZLE_FILE, held), (REPORT_FILE, earlier)) if read is not None]
    is_large = len(job.saved.tiling.ids) > _MOST_SIDE_BY_SIDE
    with staged(folder, replaces, force=force, own=carried) as stage:
        with meanwhile(partial(_write_preview, job, stage, folder, held), or_after=is_large) as preview:
            machines = tuple(write_machine(job, profile, stage) for profile in job.loads)
            _write_puzzle(kept, held, stage, folder)
            job.progress("Drawing the preview", 0, 1)
        preview.result()
        job.progress("Drawing the preview", 1, 1)
        report = _report(job, folder, machines, _write_whole(job, kept, stage, folder))
        is_remake = same and job.options.only is not None
        report = _with_stale_notices(report, stale_files(folder, replaces), same)
        if not is_remake:
            (stage / REPORT_FILE).write_text(_report_json(report, earlier or []), encoding="utf-8")
    return report


def _with_stale_notices(report: Report, stale: Stale, same: bool) -> Report:
    notices = list(report.notices)
    if same and stale.removed:
        notices.append(Notice(f"Removed, as they may no longer match: {some_of(stale.removed)}."))
    if stale.kept:
        notices.append(Notice(f"Kept for your changes, though they may no longer match: {some_of(stale.kept)}."))
    return replace(report, notices=tuple(notices))


def with_this_job(job: Job, held: SavedPuzzle | None = None) -> SavedPuzzle:
    """The puzzle as the folder is to keep it. Remaking some pieces is no new job."""
    saved, options = held or job.saved, given(job.options)
    options.pop("profiles", None)
    if options.get("icc"):
        options["icc"] = Path(options["icc"]).name
    writing = job.machines.writing if job.options.only is None else []
    now = {profile.name: PastJob(profile, options, bool(job.modify) and not profile.cuts) for profile in writing}
    earlier = {name: past for name, past in {**job.saved.jobs, **saved.jobs}.items() if name not in now}
    # The folder may have lost a file that the job still has.
    at_hand = {each.file: each for each in job.saved.attachments}
    picture, back = (side and at_hand.get(side.file, side) for side in (saved.picture, saved.back))
    sources = tuple(at_hand.get(each.file, each) if each.data is None else each for each in saved.sources)
    return replace(saved, picture=picture, back=back, sources=sources, jobs=earlier | now)


def _require_photos(job: Job) -> None:
    missing = [side.file for side in job.saved.photos if side.photo is None]
    for name in PRINTS:
        if missing:
            job.skip(name, f"{missing[0]} is missing from beside {PUZZLE_FILE}. Put it back.")
        elif name in job.machines.demanded and not any(map(job.prints, job.machines.writing)):
            job.skip(name, "this puzzle has no photo.")


def _write_whole(job: Job, kept: SavedPuzzle, stage: Path, folder: Path) -> tuple[str, ...]:
    pictures = {"back" if side.is_back else "front": side.picture for side in job.sides}
    whole = Whole(kept, pictures, job.machines.values, job.binding_wall.width)
    stem = stage / (folder.resolve().name or "puzzle")
    if job.options.labels and _MAP not in job.machines.demanded:
        WHOLES[_MAP].write(stem, whole)
    paths = write_all(WHOLES, job.machines.demanded, stem, whole)
    paths += write_packaging(job, stage) if job.options.packaging else []
    return tuple(path.relative_to(stage).as_posix() for path in paths)


def _write_puzzle(saved: SavedPuzzle, held: SavedPuzzle | None, stage: Path, folder: Path) -> None:
    """The files that belong to no machine."""
    if is_new := held is None or saved.jobs != held.jobs:
        (stage / PUZZLE_FILE).write_text(to_json(saved), encoding="utf-8")
    for each in saved.attachments:
        if each.data is not None and (is_new or each in saved.photos) and not (held and exists(folder / each.file)):
            (stage / each.file).parent.mkdir(exist_ok=True)
            (stage / each.file).write_bytes(each.data)


def _write_preview(job: Job, stage: Path, folder: Path, held: SavedPuzzle | None) -> None:
    """The folder's own stays, unless it may show the picture in another way."""
    profiles = [*job.machines.writing, *(past.profile for past in (held.jobs.values() if held else ()))]
    may_differ = job.options.only is None and any(profile.picture != PRINT for profile in profiles)
    if job.options.mark_spared or may_differ or not (held and (folder / "preview.png").exists()):
        preview_of(job).save(stage / "preview.png", compress_level=1)


def _report(job: Job, folder: Path, machines: tuple[MachineReport, ...], models: tuple[str, ...]) -> Report:
    plan, faces = job.saved.plan, [is_spared for spot, is_spared in job.spots if spot.kind == "face"]
    return Report(
        **asdict(measurements(job.survey)),
        folder=folder,
        puzzle_id=job.saved.fingerprint,
        seed=plan.seed,
        layout="own cuts" if plan.cuts else plan.layout,
        grid=job.grid,
        size_mm=(round(plan.size[0], 2), round(plan.size[1], 2)),
        pitch_mm=round(job.saved.tiling.pitch, 2),
        photo_dpi=round(job.picture.dpi) if job.picture else None,
        machines=machines,
        model_files=models,
        need_tray=tuple(job.unheld),
        faces_found=len(faces) if job.looked_for_faces else None,
        faces_spared=sum(faces) if job.looked_for_faces else None,
        notices=tuple(map(Notice, notices_for(job))),
    )


def _report_json(report: Report, earlier: list[MachineEntry]) -> str:
    """With the entries of machines that were exported earlier and whose files are still there."""
    document = asdict(report)
    del document["folder"]
    current = {machine.profile for machine in report.machines}
    others = [each for each in earlier if each["profile"] not in current and is_folder(report.folder / each["profile"])]
    document["machines"] = [*others, *document["machines"]]
    return json.dumps(document, indent=2) + "\n"
