"""Routes that change the work, each answering with its whole state; and those that watch long work."""

from collections.abc import Callable, Sequence
from typing import Literal

from flask import Blueprint, abort, request

from jigsaw_fab.design.sources import free_name
from jigsaw_fab.editor import messages
from jigsaw_fab.editor.cards import CARDS, controls_for
from jigsaw_fab.editor.changes import cuts, figures, photos, sparing, subject
from jigsaw_fab.editor.changes.redesign import designed, with_options, without_aside
from jigsaw_fab.editor.drops import USES, uses_of
from jigsaw_fab.editor.making import carried_machines, typed_making
from jigsaw_fab.editor.state import editor_state
from jigsaw_fab.editor.transfers import sent, uploads
from jigsaw_fab.editor.version import Version
from jigsaw_fab.editor.views import Json, board, forms
from jigsaw_fab.editor.wording import lines_on_page, on_page, remedy_button
from jigsaw_fab.editor.workspace import UNSTARTED, Workspace, with_typed
from jigsaw_fab.jobs.creation import Pictured
from jigsaw_fab.messages import remedies_in
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.names import OPTIONS
from jigsaw_fab.options.values import choose
from jigsaw_fab.progress import Progress
from jigsaw_fab.storage.archive import read_puzzle
from jigsaw_fab.storage.saved_puzzle import Attachment

routes = Blueprint("changes", __name__)


@routes.get("/state")
def state() -> Json:
    with editor_state().lock:
        workspace = editor_state().workspace
        greeting, workspace.greeting = workspace.greeting, []
        return _state(workspace, greeting)


@routes.post("/change/<name>")
def change(name: str) -> Json:
    with editor_state().as_shown() as workspace, editor_state().tasks.running("change") as progress:
        match name:
            case "start":
                notices = workspace.start(choose(sent(messages.CardMessage).card, CARDS, "The card"), progress)
            case "open":
                notices = workspace.open(read_puzzle(*uploads()[0], workspace.history.fetch))
            case "undo" | "redo":
                workspace.history.go(-1 if name == "undo" else 1)
                notices = []
            case _:
                notices = workspace.keep(_changed(workspace.version, name, progress))
        return _state(workspace, notices)


@routes.post("/drop")
def identify() -> Json:
    return {"uses": [{"use": use, "label": USES[use]} for use in uses_of(*uploads()[0], request.form.get("near", ""))]}


@routes.get("/tasks/<name>")
def task(name: str) -> Json:
    found = editor_state().tasks.get(name)
    return {"step": on_page(found.step), "share": found.share, "sketch": found.sketched()} if found else {}


@routes.post("/tasks/<name>/cancel")
def cancel(name: str) -> Json:
    editor_state().tasks.cancel(name)
    return {}


def _changed(version: Version, name: str, progress: Progress) -> Version:
    if name in ("figure", "logo", "back-logo", "mask", *forms.UPLOADED):
        return _with_upload(version, name, progress)

    def new_photos(present: Sequence[Attachment] = ()) -> list[Attachment]:
        return photos.attached(uploads(), progress, present)

    changes: dict[str, Callable[[], Version]] = {
        "options": lambda: with_typed(version, sent(messages.FormMessage).values, progress),
        "refit": lambda: with_options(version, {}, progress),
        "redraw": lambda: designed(version.asking_for({"focus": Design.focus}), progress),
        "forget": lambda: without_aside(version, sent(messages.AsideMessage)),
        "variation": lambda: editor_state().variation(version, sent(messages.VariationMessage), progress),
        "photo": lambda: photos.with_photos(version, new_photos(), progress),
        "more-photos": lambda: photos.with_photos(version, new_photos(Pictured.of(version.saved).layers), progress),
        "other-photo": lambda: photos.on_same_cut(version, new_photos(), progress),
        "no-photo": lambda: photos.without_photo(version, sent(messages.PhotoMessage).name, progress),
        "crop": lambda: photos.dragged(version, sent(messages.CropMessage), progress),
        "subject": lambda: subject.changed(version, sent(messages.SubjectMessage), progress),
        "edit": lambda: cuts.edited(version, sent(messages.EditMessage)),
        "spare": lambda: sparing.changed(version, sent(messages.SpareMessage), progress),
        "add": lambda: figures.added(version, sent(messages.AddMessage), progress),
        "arrange": lambda: figures.arranged(version, sent(messages.ArrangeMessage), progress),
    }
    return changes[name]() if name in changes else abort(404)


def _with_upload(version: Version, use: str, progress: Progress) -> Version:
    data, name = uploads()[0]
    name = free_name(name, data, version.saved.files)
    version = version.with_files({name: data})
    if use in ("figure", "logo", "back-logo"):
        kind: Literal["figure", "logo"] = "figure" if use == "figure" else "logo"
        return figures.added(version, messages.AddMessage(kind=kind, value=name, on_back=use == "back-logo"), progress)
    values = {"spare": (*version.choices.request.spare, name)} if use == "mask" else {use: name}
    return with_options(version, values, progress, may_adapt=True)


def _state(workspace: Workspace, notices: list[str]) -> Json:
    version, saved, stamp = workspace.version, workspace.saved, workspace.stamp
    choices, card = version.choices, CARDS.get(version.choices.card)
    return board.drawing(version) | {
        "stamp": stamp,
        "isByHand": version.is_by_hand,
        "isUnstarted": choices.card == UNSTARTED,
        "title": card.title if card else "",
        "controls": controls_for(card, choices.request),
        "needs": card.needs if card and card.needs and not getattr(choices.asked, card.needs) else "",
        "values": forms.typed_design(choices.asked) | typed_making(choices, saved),
        "unused": choices.unused,
        "aside": [
            each.model_dump() | {"label": OPTIONS[each.option].label, "reason": on_page(each.reason)}
            for each in workspace.aside
        ],
        "carriedMachines": [
            {"name": name, "label": each.name, "cuts": each.cuts} for name, each in carried_machines(saved).items()
        ],
        "seed": str(saved.plan.seed),
        "files": list(saved.files),
        "canUndo": workspace.history.can_go(-1),
        "canRedo": workspace.history.can_go(1),
        "download": editor_state().download_status(stamp),
        "notices": lines_on_page(notices),
        "offers": [remedy_button(each) for notice in notices for each in remedies_in(notice)],
    }
