"""`make` and `export`, as the Python API and the command line both call them."""

from pathlib import Path

from jigsaw_fab.artwork.photo import load_photo
from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.fitness import show_place
from jigsaw_fab.generate.generator import generate
from jigsaw_fab.generate.saved import PictureRecord, SavedPuzzle, load_puzzle
from jigsaw_fab.generate.spec import resolve
from jigsaw_fab.measure.survey import survey
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.options import Design, Fabrication
from jigsaw_fab.progress import Progress, silent
from jigsaw_fab.workflow.folder import PUZZLE_FILE, fresh_folder
from jigsaw_fab.workflow.job import Job, write_job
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
    loaded = None if photo is None else load_photo(Path(photo))
    spec = resolve(design or Design(), machines.named, loaded.aspect if loaded else None)
    puzzle, measured = generate(spec, progress)
    record = PictureRecord(file=f"picture.{loaded.suffix}", sha256=loaded.sha256) if loaded else None
    folder = fresh_folder(Path(photo or "puzzle").stem) if out is None else Path(out)
    return write_job(Job(SavedPuzzle(spec, puzzle, record), measured, loaded, machines, progress), folder, force=force)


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
    path = Path(puzzle) / PUZZLE_FILE if Path(puzzle).is_dir() else Path(puzzle)
    saved = load_puzzle(path)
    measured = survey(saved.puzzle, Limits(), progress)
    for fault in measured.faults:
        raise InputError(
            f"{path} is damaged: at {show_place(fault.place)}, {fault.message}.\n"
            "Restore a copy, or make it again with the same seed."
        )
    picture = saved.picture and path.parent / saved.picture.file
    photo = load_photo(picture) if picture and picture.exists() else None
    folder = path.parent if out is None else Path(out)
    return write_job(Job(saved, measured, photo, machines, progress), folder, force=force)
