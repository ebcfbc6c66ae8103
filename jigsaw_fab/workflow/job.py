"""A measured puzzle and its machines, turned into an output folder."""

import importlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from jigsaw_fab.artwork.photo import Photo
from jigsaw_fab.artwork.picture import Picture
from jigsaw_fab.errors import FabricationError
from jigsaw_fab.fabricate.fitness import require_fitness
from jigsaw_fab.fabricate.loads import Load, arrange
from jigsaw_fab.fabricate.photo_sheet import sheet_density
from jigsaw_fab.fabricate.preview import render_preview
from jigsaw_fab.generate.saved import PictureRecord, SavedPuzzle
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.profile.machine import Profile
from jigsaw_fab.progress import Progress, track
from jigsaw_fab.workflow.folder import PUZZLE_FILE, holds_same_puzzle, staged
from jigsaw_fab.workflow.machines import Machines
from jigsaw_fab.workflow.notices import notices_for
from jigsaw_fab.workflow.outputs import WRITERS, Output
from jigsaw_fab.workflow.report import MachineReport, Report, measurements
from jigsaw_fab.workflow.sides import Side


@dataclass(frozen=True)
class Job:
    saved: SavedPuzzle
    survey: Survey
    photos: dict[str, Photo]  # by their names in the folder; one may be missing
    machines: Machines
    progress: Progress
    notices: tuple[str, ...] = ()

    @cached_property
    def picture(self) -> Picture | None:
        return self._picture(self.saved.picture)

    def _picture(self, record: PictureRecord | None) -> Picture | None:
        return self.saved.spec.picture(self.photos[record.file]) if record and record.file in self.photos else None

    @cached_property
    def loads(self) -> dict[Profile, list[Load]]:
        for profile in self.machines.writing:
            require_fitness(self.survey, profile, self.saved.spec.size)
        pictured = bool(self.saved.picture or self.saved.back)
        return {profile: arrange(self.saved.puzzle, profile, pictured=pictured) for profile in self.machines.writing}

    @cached_property
    def sides(self) -> list[Side]:
        pages = [load.page for loads in self.loads.values() for load in loads]
        bleed = max((max(profile.bleed, profile.piece_bleed) for profile in self.loads), default=0)
        return [
            Side(replace(picture, window=None) if is_back else picture, is_back, sheet_density(picture, pages), bleed)
            for picture, is_back in ((self.picture, False), (self._picture(self.saved.back), True))
            if picture
        ]

    @cached_property
    def skipped(self) -> dict[str, str]:
        """The formats that cannot be written here, and why."""
        reasons = {}
        records = [record for record in (self.saved.picture, self.saved.back) if record]
        if missing := [record.file for record in records if record.file not in self.photos]:
            reasons["photo"] = f"{missing[0]} is missing from beside {PUZZLE_FILE}. Put it back."
        elif not records:
            reasons["photo"] = ""
        if any("step" in profile.formats for profile in self.loads):
            try:
                importlib.import_module("jigsaw_fab.writers.step")
            except ImportError as error:
                reasons["step"] = (
                    f"CadQuery does not load ({error}). On Debian or Ubuntu: apt install libgl1 libx11-6 libxrender1."
                )
        return reasons


def write_job(job: Job, folder: Path, *, force: bool) -> Report:
    same = holds_same_puzzle(folder, job.saved, force=force)
    for name, reason in job.skipped.items():
        if name in job.machines.demanded:
            raise FabricationError(f"No {name} file can be written: {reason or 'this puzzle has no photo.'}")
    rewritten = tuple(f"{profile.name}/" for profile in job.loads)
    with staged(folder, lambda name: not same or name.startswith(rewritten), force=force or same) as stage:
        machines = tuple(_write_machine(job, profile, stage) for profile in job.loads)
        _write_puzzle(job, stage, folder, same)
        report = _report(job, folder, machines)
        (stage / "report.json").write_text(_report_json(report, keep_others=same), encoding="utf-8")
    return report


def _write_puzzle(job: Job, stage: Path, folder: Path, same: bool) -> None:
    """The files that no machine changes."""
    saved = job.saved
    if not same:
        (stage / PUZZLE_FILE).write_text(saved.to_json(), encoding="utf-8")
    for name, photo in job.photos.items():
        if not (same and (folder / name).exists()):
            (stage / name).write_bytes(photo.data)
    if not (same and (folder / "preview.png").exists()):
        job.progress("Drawing the preview", 0, 1)
        render_preview(saved.puzzle, job.picture).save(stage / "preview.png", compress_level=1)
        job.progress("Drawing the preview", 1, 1)


def _write_machine(job: Job, profile: Profile, stage: Path) -> MachineReport:
    folder = stage / profile.name
    folder.mkdir()
    formats = [name for name in WRITERS if name in profile.formats and name not in job.skipped]
    files, cut_length = list[Path](), 0.0
    for load in job.loads[profile]:
        output = Output(load, folder, job.sides, job.progress)
        for name in track(formats, f"Writing {profile.name}/{load.name}", job.progress):
            WRITERS[name](output)
            files += sorted({path for path in folder.rglob("*") if path.is_file()} - set(files))
        cut_length += output.drawing.cut_length if profile.cuts else 0
    grip = job.survey.weakest_grip
    return MachineReport(
        profile=profile.name,
        kind=profile.kind,
        arrange=profile.arrange,
        loads=len(job.loads[profile]),
        thickness_mm=profile.thickness,
        kerf_mm=profile.kerf,
        play_mm=profile.play,
        finished_wall_mm=round(job.survey.narrowest_wall.width - profile.play, 3),
        finished_grip_mm=None if grip is None else round(grip - profile.play, 3),
        cut_length_mm=round(cut_length, 1) if profile.cuts else None,
        files=tuple(path.relative_to(stage).as_posix() for path in files),
    )


def _report(job: Job, folder: Path, machines: tuple[MachineReport, ...]) -> Report:
    spec = job.saved.spec
    skips = [f"No {name} file was written: {reason}" for name, reason in job.skipped.items() if reason]
    photos = [photo.notice for photo in job.photos.values() if photo.notice]
    return Report(
        **asdict(measurements(job.survey)),
        folder=folder,
        puzzle_id=job.saved.fingerprint,
        seed=spec.seed,
        layout=spec.layout,
        grid=spec.grid if spec.is_plain_grid else None,
        size_mm=spec.size,
        pitch_mm=round(job.saved.puzzle.pitch, 2),
        photo_dpi=round(job.picture.dpi) if job.picture else None,
        machines=machines,
        notices=(*job.notices, *photos, *notices_for(job.saved, job.survey, job.sides, job.machines), *skips),
    )


def _report_json(report: Report, *, keep_others: bool) -> str:
    """With the entries of machines that were exported earlier and whose files are still there."""
    document = asdict(report)
    del document["folder"]
    if keep_others:
        current = {machine.profile for machine in report.machines}
        with suppress(OSError, ValueError, LookupError, TypeError):
            earlier = json.loads((report.folder / "report.json").read_bytes())["machines"]
            others = [m for m in earlier if m["profile"] not in current and (report.folder / m["profile"]).is_dir()]
            document["machines"] = [*others, *document["machines"]]
    return json.dumps(document, indent=2) + "\n"
