"""The route that makes a batch from a dropped table, with the puzzle on the page as its pattern."""

from pathlib import Path, PureWindowsPath

from flask import Blueprint, Response, abort

from jigsaw_fab.editor.state import editor_state
from jigsaw_fab.editor.transfers import as_file, uploads, without_folder, zipped
from jigsaw_fab.editor.views import Json
from jigsaw_fab.editor.wording import lines_on_page, on_page
from jigsaw_fab.errors import InputError
from jigsaw_fab.jobs.creation import Pictured
from jigsaw_fab.jobs.report import MachineReport, material_in_words, price_in_words, work_in_words
from jigsaw_fab.messages import counted
from jigsaw_fab.orders.batches import Defaults, make_batch
from jigsaw_fab.storage.folder_lock import locked_folder

routes = Blueprint("batches", __name__)

_BY_HAND = "Cuts that you changed by hand are not repeated: each puzzle is drawn from the options."


@routes.post("/batch")
def make() -> Json:
    """The table comes first, and then the files that it names."""
    state, (table, *others) = editor_state(), uploads()
    version, job = state.version(), state.job()
    defaults = Defaults(job.saved.design, job.saved.files, Pictured.of(job.saved), job.machines)
    with state.tasks.running("batch") as progress, state.folder() as given, state.folder() as out:

        def locate(cell: str) -> Path:
            """Only among those files, whatever folders a cell names."""
            return given / (PureWindowsPath(cell).name.lower().strip(". ") or "-")

        for data, name in others:
            locate(name).write_bytes(data)
        try:
            with locked_folder(out):
                batch = make_batch(table, locate, defaults, out, progress, force=False)
        except InputError as error:
            told = without_folder(error.template, given).replace("Check the path.", "Drop it with the table.")
            return {"title": "The table needs mending", "lines": list(map(on_page, told.splitlines())), "isMade": False}
        state.batch = zipped(out), f"{Path(table[1]).stem}.zip"
    lines = [*map(_effort, batch.machines), *lines_on_page(batch.notices), *[_BY_HAND] * version.is_by_hand]
    return {"title": f"{counted(batch.copies, 'puzzle')} on shared sheets", "lines": lines, "isMade": True}


def _effort(report: MachineReport) -> str:
    facts = f"{report.profile}: {material_in_words(report)}", work_in_words(report), price_in_words(report)
    return "; ".join(filter(None, facts))


@routes.get("/batch.zip")
def archive() -> Response:
    return as_file(*editor_state().batch or abort(404, "No batch has been made."))
