"""Routes that show the puzzle and the choices, and change nothing."""

from dataclasses import replace

from flask import Blueprint, Response, abort, request

from jigsaw_fab.editor.cards import CARDS
from jigsaw_fab.editor.changes.variations import variations
from jigsaw_fab.editor.messages import EditMessage, VariationMessage
from jigsaw_fab.editor.state import editor_state
from jigsaw_fab.editor.transfers import sent
from jigsaw_fab.editor.views import Json, as_jpeg, board, forms, look, sheets, solids, thumbnails, verdict
from jigsaw_fab.errors import CancelledError, JigsawError
from jigsaw_fab.jobs.machines import choose_machines

routes = Blueprint("pictures", __name__)

_SHOWN_PX = 2600  # along the photo's longer side: sharp on a large screen
_A_DAY = 86_400  # seconds


@routes.get("/choices")
def choices() -> Json:
    cards = [
        {"name": name, "title": each.title, "about": each.about, "view": each.view} for name, each in CARDS.items()
    ]
    return {"fields": forms.fields(), "figures": thumbnails.figures(), "cards": cards}


@routes.get("/thumbnails/<option>/<choice>")
def thumbnail(option: str, choice: str) -> Json:
    return thumbnails.thumbnail(option, choice) or abort(404)


@routes.get("/outcome")
def outcome() -> Json:
    """What the job's own outputs say. With `sheets`, those are drawn too."""
    version = editor_state().version()
    with editor_state().tasks.running("outcome") as progress:
        try:
            job = editor_state().job(progress)
            told = {"verdict": verdict.verdict(job, version), "efforts": sheets.efforts(job)}
            return told | {"made": len(job.wanted.ids)} | (sheets.sheets(job) if "sheets" in request.args else {})
        except CancelledError:
            raise
        except JigsawError as error:
            saved = version.saved
            return {"verdict": verdict.refusal(error, saved), "efforts": [], "made": len(saved.tiling.ids)}


@routes.get("/look/<any(front,back,printed):side>")
def shown(side: str) -> Json:
    job = editor_state().job()
    whole = choose_machines(replace(job.machines.options, only=None), job.machines.own)
    if side == "printed":
        whole = replace(whole, shown=next((each for each in whole.every if not each.profile.cuts), whole.shown))
    return look.look(replace(job, machines=whole), is_back=side == "back")


@routes.get("/solids")
def in_three_dimensions() -> Response:
    with editor_state().tasks.running("solids") as progress:
        return Response(solids.packed_mesh(editor_state().job(progress)), mimetype="application/octet-stream")


@routes.get("/apart")
def apart() -> Json:
    return look.apart(editor_state().version().saved)


@routes.get("/variations/<int:turn>")
def offered(turn: int) -> Json:
    return {"titles": [title for title, _ in variations(editor_state().version(), turn)]}


@routes.post("/variation")
def variation() -> Json:
    version, message = editor_state().version(), sent(VariationMessage)
    with editor_state().tasks.running("variation") as progress:
        return board.picture_of(editor_state().variation(version, message, progress))


@routes.post("/cells")
def cells() -> Json:
    message = sent(EditMessage)
    return board.moving_cells(editor_state().version(), complex(*message.at), complex(*message.to))


@routes.get("/photo/<digest>")
def photo(digest: str) -> Response:
    picture = editor_state().workspace.saved.picture  # it does not wait for a change that is under way
    found = picture.photo if picture and picture.sha256 == digest else None
    image = found.image if found else abort(404)
    headers = {"Cache-Control": f"private, max-age={_A_DAY}"}
    return Response(as_jpeg(image, _SHOWN_PX), mimetype="image/jpeg", headers=headers)
