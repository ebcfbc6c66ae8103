"""Routes that change the work, each answering with its whole state; and those that watch long work."""

from collections.abc import Callable
from functools import partial

from flask import Blueprint, abort, request

from jigsaw_fab.design.sources import free_name
from jigsaw_fab.editor.cards import CARDS, controls_for
from jigsaw_fab.editor.changes import cuts, figures, photos, sparing, subject
from jigsaw_fab.editor.changes.redesign import designed, with_options, without_aside
from jigsaw_fab.editor.drops import USES, uses_of
from jigsaw_fab.editor.making import carried_machines, typed_making
from jigsaw_fab.editor.messages import (
    AddMessage,
    ArrangeMessage,
    AsideMessage,
    CardMessage,
    CropMessage,
    EditMessage,
    FormMessage,
    PhotoMessage,
    SpareMessage,
    SubjectMessage,
    VariationMessage,
)
from jigsaw_fab.editor.state import editor_state, uploads
from jigsaw_fab.editor.version import Version
from jigsaw_fab.editor.views import board, forms
from jigsaw_fab.editor.views.forms import Json
from jigsaw_fab.editor.wording import on_page, remedy_button
from jigsaw_fab.editor.workspace import UNSTARTED, Workspace, with_typed
from jigsaw_fab.jobs.creation import Pictured
from jigsaw_fab.messages import remedies_in
from jigsaw_fab.options.design import Design, Request
from jigsaw_fab.options.names import OPTIONS
from jigsaw_fab.options.values import choose
from jigsaw_fab.progress import Progress
from jigsaw_fab.storage.archive import read_puzzle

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
        steps: dict[str, Callable[[], list[str] | None]] = {
            "start": lambda: workspace.start(choose(CardMessage(**request.json).card, CARDS, "The card"), progress),
            "open": lambda: workspace.open(read_puzzle(*uploads()[0], workspace.history.fetch)),
            "undo": lambda: workspace.history.go(-1),
            "redo": lambda: workspace.history.go(1),
        }
        if name in steps:
            return _state(workspace, steps[name]() or [])
        return _state(workspace, workspace.keep(_changes(workspace.version, progress).get(name, lambda: abort(404))()))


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


def _changes(version: Version, progress: Progress) -> dict[str, Callable[[], Version]]:
    def with_upload() -> tuple[Version, str]:
        data, name = uploads()[0]
        name = free_name(name, data, version.saved.files)
        return version.with_files({name: data}), name

    def use_file(option: str) -> Version:
        new, name = with_upload()
        value = (*Request.of(version.choices.asked).spare, name) if option == "spare" else name
        return with_options(new, {option: value}, progress, may_adapt=True)

    def add_file(kind: str, *, on_back: bool = False) -> Version:
        new, name = with_upload()
        return figures.added(
            new, AddMessage.model_validate({"kind": kind, "value": name, "on_back": on_back}), progress
        )

    def crop() -> Version:
        message = CropMessage.model_validate(request.json)
        return photos.dragged(version, complex(*message.at), complex(*message.to), progress)

    return {
        "options": lambda: with_typed(version, FormMessage.model_validate(request.json).values, progress),
        "refit": lambda: with_options(version, {}, progress),
        "redraw": lambda: designed(version.with_choices(version.choices.changed({"focus": Design.focus})), progress),
        "forget": lambda: without_aside(version, AsideMessage.model_validate(request.json)),
        "variation": lambda: editor_state().variation(version, VariationMessage.model_validate(request.json), progress),
        "photo": lambda: photos.with_photos(version, photos.attached(uploads(), progress), progress),
        "more-photos": lambda: photos.with_photos(
            version, photos.attached(uploads(), progress, Pictured.of(version.saved).layers), progress
        ),
        "other-photo": lambda: photos.on_same_cut(version, photos.attached(uploads(), progress), progress),
        "no-photo": lambda: photos.without_photo(
            version, PhotoMessage.model_validate(request.get_json(silent=True) or {}).name, progress
        ),
        "crop": crop,
        "subject": lambda: subject.changed(version, SubjectMessage.model_validate(request.json), progress),
        "edit": lambda: cuts.edited(version, EditMessage.model_validate(request.json)),
        "spare": lambda: with_options(
            version, {"spare": sparing.changed(version, SpareMessage.model_validate(request.json))}, progress
        ),
        "mask": partial(use_file, "spare"),
        "add": lambda: figures.added(version, AddMessage.model_validate(request.json), progress),
        "arrange": lambda: figures.arranged(version, ArrangeMessage.model_validate(request.json), progress),
        "figure": partial(add_file, "figure"),
        "logo": partial(add_file, "logo"),
        "back-logo": partial(add_file, "logo", on_back=True),
        **{option: partial(use_file, option) for option in forms.UPLOADED},
    }


def _state(workspace: Workspace, notices: list[str]) -> Json:
    version, saved, stamp = workspace.version, workspace.saved, workspace.stamp
    choices, card = version.choices, CARDS.get(version.choices.card)
    return board.drawing(version) | {
        "stamp": stamp,
        "isByHand": version.is_by_hand,
        "isUnstarted": choices.card == UNSTARTED,
        "title": card.title if card else "",
        "controls": controls_for(card, Request.of(choices.asked)),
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
        "notices": list(filter(None, map(on_page, notices))),
        "offers": [remedy_button(each) for notice in notices for each in remedies_in(notice)],
    }
