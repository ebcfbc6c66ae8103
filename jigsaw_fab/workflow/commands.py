"""`make` and `export`, as the Python API and the command line both call them."""

from pathlib import Path

from jigsaw_fab.artwork.photo import Photo, load_photo
from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.fitness import show_place
from jigsaw_fab.files import puzzle_file
from jigsaw_fab.generate.generator import generate
from jigsaw_fab.generate.records import PictureRecord
from jigsaw_fab.generate.resolving import resolve
from jigsaw_fab.generate.saved import SavedPuzzle, load_puzzle
from jigsaw_fab.generate.sources import load_sources
from jigsaw_fab.measure.survey import survey
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.options import Design, Fabrication
from jigsaw_fab.progress import Progress, silent
from jigsaw_fab.workflow.delivery import deliver
from jigsaw_fab.workflow.folder import fresh_folder
from jigsaw_fab.workflow.job import Job
from jigsaw_fab.workflow.machines import choose_machines
from jigsaw_fab.workflow.report import Report


def make(
    photo: str | Path | None = None,
    design: Design | None = None,
    fabrication: Fabrication | None = None,
    *,
    out: str | Path | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Report:
    """Design a puzzle and write its files, by default to a fresh folder under `out/`."""
    machines = choose_machines(fabrication or Fabrication())
    design = design or Design()
    if machines.options.only is not None and design.seed is None:
        raise InputError(
            "--only would remake pieces of a new, random puzzle.\nUse 'export puzzle.json --only …' on the saved one."
        )
    front, back = (None if path is None else load_photo(Path(path)) for path in (photo, design.back))
    sources = load_sources(design, front)
    made = generate(resolve(design, machines.named, sources), sources, progress)
    saved = SavedPuzzle(made.spec, made.puzzle, _record("picture", front), _record("picture-back", back), made.draft)
    photos = {record.file: side for record, side in ((saved.picture, front), (saved.back, back)) if record and side}
    folder = fresh_folder(Path(photo or "puzzle").stem) if out is None else Path(out)
    return deliver(Job(saved, made.survey, photos, machines, progress, made.notices), folder, force=force)


def _record(stem: str, photo: Photo | None) -> PictureRecord | None:
    return PictureRecord(file=f"{stem}.{photo.suffix}", sha256=photo.sha256) if photo else None


def export(
    puzzle: str | Path,
    fabrication: Fabrication | None = None,
    *,
    out: str | Path | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Report:
    """Write a saved puzzle's shapes for other machines, by default into its own folder."""
    machines = choose_machines(fabrication or Fabrication())
    path = puzzle_file(puzzle)
    saved = load_puzzle(path)
    measured = survey(saved.puzzle, Limits(mirrors=saved.spec.double_sided), progress)
    for fault in measured.faults:
        raise InputError(
            f"{path} is damaged: at {show_place(fault.place)}, {fault.message}.\n"
            "Restore a copy, or make it again with the same seed."
        )
    beside = [path.parent / record.file for record in (saved.picture, saved.back) if record]
    photos = {picture.name: load_photo(picture) for picture in beside if picture.exists()}
    folder = path.parent if out is None else Path(out)
    return deliver(Job(saved, measured, photos, machines, progress, source=path), folder, force=force)
