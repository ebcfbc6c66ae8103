"""`export`: a puzzle that exists already, written for other machines."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from jigsaw_fab.api.puzzle import Modify, Puzzle
from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.solids.plate import Hook
from jigsaw_fab.files import is_archive_name, is_folder, puzzle_file
from jigsaw_fab.jobs.delivery import deliver, require_no_lost_work
from jigsaw_fab.jobs.earlier_jobs import machines_as_before
from jigsaw_fab.jobs.folder import output_folder
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.known_survey import known_survey
from jigsaw_fab.jobs.machines import Machines
from jigsaw_fab.jobs.report import Report
from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.design import Request
from jigsaw_fab.options.fabrication import Fabrication, Settings
from jigsaw_fab.progress import Progress, silent
from jigsaw_fab.storage.reuse import for_next_order, left_behind
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle


def export(
    puzzle: str | Path | Puzzle,
    fabrication: Fabrication | None = None,
    *,
    out: str | Path | None = None,
    force: bool = False,
    modify: Modify | None = None,
    photo: str | Path | None = None,
    focus: str | tuple[float, float] | None = None,
    fresh: bool = False,
    progress: Progress = silent,
) -> Report:
    """Write a puzzle's shapes for other machines: by default into its own folder, or one under `out/` if it has none.

    Where the fabrication is silent, it is made as it was last time, or with `fresh` by the machine's own settings.
    What `modify` gives for a piece is what a printer's files hold. With a `photo`, the same cut becomes a new puzzle
    in `out`, and its crop keeps the `focus`.
    """
    options = fabrication or Fabrication()
    Settings.of(options)  # a wrong option is refused before anything is opened
    if photo is not None and out is None:
        raise InputError(
            f"{option_ref('photo')} makes a new puzzle of the same cut. Give its folder with {option_ref('out')}."
        )
    if focus is not None and photo is None:
        raise InputError(
            f"{option_ref('focus')} crops another photo. Name one with {option_ref('photo')}, or the same again."
        )
    source = puzzle._source if isinstance(puzzle, Puzzle) else puzzle_file(puzzle)
    own_folder = source.parent if source and not is_archive_name(source) and is_folder(source.parent) else None
    target = own_folder if out is None else out
    with ExitStack() as claim:
        # The folder is locked before its puzzle is read, or another run might replace that meanwhile.
        folder = None if target is None else claim.enter_context(output_folder(target))
        opened = puzzle if isinstance(puzzle, Puzzle) else Puzzle.load(puzzle)
        saved = opened._saved if photo is None else _with_photo(opened._saved, Path(photo), focus)
        machines = machines_as_before(options, saved, None if photo else own_folder, fresh=fresh)
        survey = (own_folder and known_survey(opened._saved, own_folder)) or opened._measured(progress)
        job = Job(saved, survey, machines, progress, _hook(modify, opened, machines))
        folder = folder or claim.enter_context(output_folder(None, source.stem if source else saved.name, saved))
        if not (force or fresh):
            require_no_lost_work(job, folder)
        return deliver(job, folder, force=force, source=None if opened is puzzle or photo else source)


def _with_photo(saved: SavedPuzzle, path: Path, focus: str | tuple[float, float] | None) -> SavedPuzzle:
    from jigsaw_fab.jobs.creation import Pictured, read_layers, recomposed  # any other export is quicker without it

    if saved.plan.model:
        raise InputError(f"{option_ref('photo')} cannot go on a model, which has a top of its own.")
    new = recomposed(for_next_order(saved), Pictured(read_layers(path)), silent)
    if focus is not None:
        design = replace(new.design, focus=focus)
        new = replace(new, design=design, plan=replace(new.plan, focus=Request.of(design).focus))
    return replace(new, notices=left_behind(saved))


def _hook(modify: Modify | None, puzzle: Puzzle, machines: Machines) -> Hook | None:
    if modify is None:
        return None
    if all(each.profile.cuts for each in machines.writing):
        raise InputError(f"modify changes solids, and none are written. Add {option_ref('profiles', 'fdm')}.")
    pieces = {piece.id: piece for piece in puzzle.pieces}
    return lambda name, solid: modify(pieces[name], solid)
