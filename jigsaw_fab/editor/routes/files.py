"""Routes that give the maker a file of the puzzle."""

from contextlib import suppress
from dataclasses import replace

from flask import Blueprint, Response, abort

from jigsaw_fab.editor.messages import PrintMessage
from jigsaw_fab.editor.state import editor_state
from jigsaw_fab.editor.tasks import Download
from jigsaw_fab.editor.transfers import as_file, sent
from jigsaw_fab.editor.views import Json
from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.cut.sheet import design_drawing
from jigsaw_fab.files import ARCHIVE_ENDING
from jigsaw_fab.formats.drawings.svg import svg_text
from jigsaw_fab.jobs.delivery import write_machines
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.machines import choose_machines
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.profile_files import load_profile
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.progress import Progress, silent
from jigsaw_fab.storage.archive import pack
from jigsaw_fab.storage.reuse import without_unused_files

routes = Blueprint("files", __name__)

# Paper takes any puzzle, and shows it edge to edge.
_ON_PAPER = {"min_wall": 0, "min_radius": 0, "bleed": 0, "piece_bleed": 0, "engraves": True}


@routes.get("/puzzle.jigsaw")
def save() -> Response:
    """With the machines that are chosen. Nothing that is wrong with those may stand in the way of saving."""
    saved = without_unused_files(editor_state().version().saved)
    with suppress(InputError):
        saved = editor_state().job().kept
    return as_file(pack(saved), saved.name + ARCHIVE_ENDING)


@routes.get("/design.svg")
def design() -> Response:
    [work] = _front_on(load_profile("laser"), silent).works
    return as_file(svg_text(design_drawing(work.puzzle)).encode(), "design.svg")


@routes.post("/print")
def print_out() -> Response:
    version, message = editor_state().version(), sent(PrintMessage)
    with editor_state().tasks.running("print") as progress, editor_state().folder() as folder:
        # Without a photo it always has the cuts.
        has_cuts = message.cuts or version.picture is None
        pattern = load_profile("scissors").model_copy(update=_ON_PAPER | {"print_cuts": has_cuts})
        [work] = _front_on(pattern, progress, paper=message.paper).works
        [report] = write_machines([work], folder, progress)
        return as_file((folder / report.files[0]).read_bytes(), f"{version.saved.name}-{message.paper}.pdf")


@routes.get("/packaging/<name>.pdf")
def packaging(name: str) -> Response:
    job = editor_state().job()
    output = next((each for each in job.outputs if each.name == name and each.thumbnail), None) or abort(404)
    with editor_state().folder() as folder:
        [path] = output.write(folder / name)
        return as_file(path.read_bytes(), f"{job.saved.name}-{path.name}")


@routes.post("/download")
def start_download() -> Json:
    state = editor_state()
    state.download = Download(state.job(), state.workspace.stamp, state.tasks.start("download"), state.scratch)
    return {}


@routes.get("/download")
def download_status() -> Json:
    made = editor_state().download or abort(404, "The puzzle has changed since, so those files were not finished.")
    return {"isRunning": made.is_running, "refusal": made.refusal, "machines": made.machines, "notices": made.notices}


@routes.get("/puzzle.zip")
def archive() -> Response:
    with editor_state().as_shown() as workspace:
        made = editor_state().download
        if not (made and made.archive and made.stamp == workspace.stamp):
            abort(404, "The files of this puzzle have not been made.")
        made.is_fetched = True
    return as_file(made.archive, made.name)


def _front_on(profile: Profile, progress: Progress, paper: str | None = None) -> Job:
    """With the marks that the page shows there."""
    job = editor_state().job(progress)
    options = Fabrication(paper=paper, labels=job.shown.settings.labels, whimsy_details=job.settings.whimsy_details)
    return replace(job, saved=replace(job.saved, back=None), machines=choose_machines(options, [profile]))
