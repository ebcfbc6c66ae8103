"""Adding, arranging and removing what is placed on a puzzle: whimsies, engravings and captions."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from jigsaw_fab.artwork.figures.figure import TEXT, WORD, is_lettering
from jigsaw_fab.artwork.figures.inscription import asking_for
from jigsaw_fab.artwork.figures.themes import ThemeRequest, chosen_figures, theme_names
from jigsaw_fab.design.captions import CAPTION
from jigsaw_fab.design.edits import actions
from jigsaw_fab.design.edits.revision import Revision
from jigsaw_fab.design.engravings import OPTIONS
from jigsaw_fab.editor.changes import boards, words
from jigsaw_fab.editor.changes.ids import ids_of
from jigsaw_fab.editor.changes.redesign import designed
from jigsaw_fab.editor.messages import AddMessage, ArrangeMessage
from jigsaw_fab.editor.version import Version
from jigsaw_fab.errors import DesignError, FigureError, InputError
from jigsaw_fab.options.values import choose, with_place
from jigsaw_fab.progress import Progress


def added(version: Version, message: AddMessage, progress: Progress) -> Version:
    kind, value = message.kind, message.value
    if kind in ("words", "logo", "caption"):
        option = CAPTION if kind == "caption" else OPTIONS[message.on_back]
        return words.added(version, value if kind == "logo" else asking_for(value), option)
    if kind == "theme":
        return _with_theme(version, ThemeRequest(choose(value, theme_names(), "The theme"), message.count), progress)
    what = {"letters": TEXT, "word": WORD}.get(kind, "") + value
    if version.saved.rules.lifts_whimsies and message.at is None:
        return boards.with_one_more(version, what, progress)
    upright = replace(version.figure(what), angle_deg=0)
    try:
        return _after(version, actions.add_whimsy(version.revision, upright, message.at and complex(*message.at)))
    except FigureError:
        if message.at or version.is_by_hand or not (roomier := _with_others_moved(version, what, progress)):
            raise
        return roomier


def _with_others_moved(version: Version, what: str, progress: Progress) -> Version | None:
    """The figures are placed afresh round it. Words stay."""
    entries = [
        each.request(version.saved.plan.size) if is_lettering(each.figure) else with_place(each.figure)
        for each in version.whimsies
    ]
    if all(is_lettering(each.figure) for each in version.whimsies):
        return None
    new = designed(version.asking_for_whimsies([with_place(what, ",,,0"), *entries]), progress)
    if sum(each.figure == what for each in new.whimsies) <= sum(each.figure == what for each in version.whimsies):
        return None
    return new.pinned().saying("The other figures have moved, to make room.")


def arranged(version: Version, message: ArrangeMessage, progress: Progress) -> Version:
    if message.id not in (ids := ids_of(version)):
        raise InputError("That is no longer on the puzzle.")
    if (index := ids.index(message.id)) < len(version.whimsies):
        return _whimsy_arranged(version, index, message, progress)
    _, engraving = version.inscriptions[index := index - len(version.whimsies)]
    if message.action == "remove":
        return words.removed(version, index)
    if message.action == "retype":
        return words.retyped(version, index, asking_for(message.text))
    level = engraving.angle_deg if engraving.is_back else -engraving.angle_deg
    turn = level if message.action == "level" else message.turn
    return words.moved(version, index, complex(*message.shift), turn, message.scale)


def _whimsy_arranged(version: Version, index: int, message: ArrangeMessage, progress: Progress) -> Version:
    whimsy, revision = version.whimsies[index], version.revision
    if message.action == "remove":
        return _without_whimsy(version, index, progress)
    if message.action == "retype":
        return _retyped(version, index, whimsy.figure[: len(TEXT)] + message.text, progress)
    if message.scale != 1:
        original = replace(version.figure(whimsy.figure), name=whimsy.name)
        return _after(version, actions.redraw_whimsy(revision, index, original, message.scale))
    turn = -whimsy.angle_deg if message.action == "level" else message.turn
    return _after(version, actions.move_whimsy(revision, index, complex(*message.shift), turn))


def _without_whimsy(version: Version, index: int, progress: Progress) -> Version:
    closed = boards.without_one(version, index, progress) if version.saved.rules.lifts_whimsies else None
    return closed or _after(version, actions.remove_whimsy(version.revision, index))


def _retyped(version: Version, index: int, what: str, progress: Progress) -> Version:
    """In the old word's place, if it has room there."""
    is_board, figure = version.saved.rules.lifts_whimsies, version.figure(what)
    if is_board and (len(version.whimsies) == 1 or not boards.is_arranged(version)):
        entries = [with_place(what if at == index else each.figure) for at, each in enumerate(version.whimsies)]
        return boards.laid_out(version, entries, progress)
    with suppress(DesignError):
        return _after(version, actions.redraw_whimsy(version.revision, index, figure))
    if is_board:
        return boards.with_one_more(_without_whimsy(version, index, progress), what, progress)
    return _after(version, actions.add_whimsy(actions.remove_whimsy(version.revision, index), figure, None))


def _with_theme(version: Version, theme: ThemeRequest, progress: Progress) -> Version:
    if not version.saved.rules.lifts_whimsies:
        return _after(version, actions.add_theme(version.revision, theme))
    taken = {each.figure for each in version.whimsies}
    for name in chosen_figures([theme], taken, np.random.default_rng(version.saved.plan.seed)):
        version = boards.with_one_more(version, name, progress)
    return version


def _after(version: Version, revision: Revision) -> Version:
    return words.carried(version, version.after(revision))
