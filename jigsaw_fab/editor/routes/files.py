"""Routes that give the maker a file of the puzzle."""

from contextlib import suppress

from flask import Blueprint, Response, abort, request

from jigsaw_fab.editor.desk import as_file, desk
from jigsaw_fab.editor.downloads import Download
from jigsaw_fab.editor.messages import PrintMessage
from jigsaw_fab.editor.printout import printout
from jigsaw_fab.editor.views.forms import Json
from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.cut.drawing import design_drawing
from jigsaw_fab.files import ARCHIVE_ENDING
from jigsaw_fab.formats.drawings.svg import svg_text
from jigsaw_fab.jobs.delivery import with_this_job
from jigsaw_fab.jobs.packaging import order_of
from jigsaw_fab.storage.archive import pack

routes = Blueprint("files", __name__)


@routes.get("/puzzle.jigsaw")
def save() -> Response:
    """With the machines that are chosen. Nothing that is wrong with those may stand in the way of saving."""
    saved = desk().version().saved
    with suppress(InputError):
        saved = with_this_job(desk().job())
    return as_file(pack(saved), saved.name + ARCHIVE_ENDING)


@routes.get("/design.svg")
def design() -> Response:
    return as_file(svg_text(design_drawing(desk().version().saved.tiling)).encode(), "design.svg")


@routes.post("/print")
def print_out() -> Response:
    version, message = desk().version(), PrintMessage.model_validate(request.json)
    with desk().tasks.running("print") as progress, desk().folder() as folder:
        return as_file(printout(version, message, folder, progress), f"{version.saved.name}-{message.paper}.pdf")


@routes.get("/packaging/<name>.pdf")
def packaging(name: str) -> Response:
    from jigsaw_fab.formats.packaging import PAGES  # ReportLab is slow to load

    job, write = desk().job(), PAGES.get(name) or abort(404)
    with desk().folder() as folder:
        write(path := folder / f"{name}.pdf", order_of(job))
        return as_file(path.read_bytes(), f"{job.saved.name}-{path.name}")


@routes.post("/download")
def start_download() -> Json:
    desk().download = Download(desk().job(), desk().tasks.start("download"), desk().scratch)
    return {}


@routes.get("/download")
def download_status() -> Json:
    made = desk().download or abort(404, "The editor was started again before the files were made.")
    return {"isRunning": made.is_running, "refusal": made.refusal, "machines": made.machines, "notices": made.notices}


@routes.get("/puzzle.zip")
def archive() -> Response:
    made = desk().download
    return as_file(made.archive, made.name) if made and made.archive else abort(404, "The files have not been made.")
