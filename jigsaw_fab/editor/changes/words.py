"""Engravings and captions. Each keeps its place through a new design, and one on a whimsy goes where that goes."""

import cmath
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from jigsaw_fab.design.captions import CAPTION
from jigsaw_fab.design.engravings import Engraving, engravings_for
from jigsaw_fab.design.shapes.cutouts import footprint
from jigsaw_fab.design.shapes.whimsies import Whimsy
from jigsaw_fab.editor.changes.ids import marks_of, successors
from jigsaw_fab.editor.choices import INSCRIBED, Aside
from jigsaw_fab.editor.version import Version
from jigsaw_fab.editor.wording import first_line
from jigsaw_fab.errors import DesignError
from jigsaw_fab.jobs.creation import Pictured, captioned
from jigsaw_fab.options.values import split_place, with_place

_MOSTLY = 0.8  # of an engraving, for it to be on a whimsy


class Entry(NamedTuple):
    request: str
    option: str


def added(version: Version, what: str, option: str) -> Version:
    return _engraved(version, [*_entries(version), Entry(with_place(what), option)])


def removed(version: Version, index: int) -> Version:
    return _engraved(version, [each for at, each in enumerate(_entries(version)) if at != index])


def moved(version: Version, index: int, shift: complex, turn_deg: float, scale: float) -> Version:
    """The shift and the turn are as they are seen from the front."""
    old, (width, height) = version.inscriptions[index][1], version.saved.plan.size
    middle = _from_front(old, width) + shift
    if not (0 <= middle.real <= width and 0 <= middle.imag <= height):
        raise DesignError(f"{old.name} would be off the puzzle.", place=middle)
    return _with_one(version, index, _posed(old, middle, turn_deg, scale, width).request(version.saved.plan.size))


def retyped(version: Version, index: int, what: str) -> Version:
    """In the same place. On a whimsy it is sized to fit that, and elsewhere it shrinks only if it must."""
    old, size = version.inscriptions[index][1], version.saved.plan.size
    _, place = split_place(same := old._replace(what=what).request(size))
    if index >= len(version.saved.engravings) or _host(old, version) is None:
        with suppress(DesignError):
            return _with_one(version, index, same)
    x, y, _, angle = place[1:].split(",")
    with suppress(DesignError):
        return _with_one(version, index, with_place(what, f"{x},{y},,{angle}"))
    return _with_one(version, index, with_place(what))


def carried(old: Version, new: Version) -> Version:
    """The old one's engravings on the new one. Any that has no room there gets another place, or is set aside."""
    heirs = successors(marks_of(old)[: len(old.whimsies)], marks_of(new)[: len(new.whimsies)])
    size = new.saved.plan.size
    entries = _entries(old)
    for at, each in enumerate(old.saved.engravings):
        if (host := _host(each, old)) is not None and host in heirs:
            following = _following(each, old.whimsies[host], new.whimsies[heirs[host]], old.saved.plan.size[0], size[0])
            entries[at] = entries[at]._replace(request=following.request(size))
    entries += [Entry(each.entry, each.option) for each in old.choices.aside if each.option in INSCRIBED]
    if _layers(old) != _layers(new):  # a caption's place was chosen for the last picture
        entries = [
            each._replace(request=with_place(split_place(each.request)[0])) if each.option == CAPTION else each
            for each in entries
        ]
    new = new.having(aside=[each for each in new.choices.aside if each.option not in INSCRIBED])
    if not entries:
        return new
    with suppress(DesignError):
        return _engraved(new, entries)
    new = _engraved(new, [])
    for entry in entries:
        new = _fitted(new, entry)
    return new


def _layers(version: Version) -> set[str]:
    return {each.sha256 for each in Pictured.of(version.saved).layers}


def _fitted(version: Version, entry: Entry) -> Version:
    with suppress(DesignError):
        return _engraved(version, [*_entries(version), entry])
    try:
        fitted = added(version, split_place(entry.request)[0], entry.option)
    except DesignError as error:
        aside = Aside(option=entry.option, entry=entry.request, reason=first_line(error))
        return version.having(aside=[*version.choices.aside, aside])
    return fitted.saying("Some words had no room where they were, and have a new place.")


def _host(engraving: Engraving, version: Version) -> int | None:
    """The whimsy that it is on. The back of a board is that of its backing, which has none."""
    area = engraving.area(version.saved.plan.size[0])
    whimsies = () if engraving.is_back and version.saved.rules.lifts_whimsies else version.whimsies
    return next(
        (at for at, each in enumerate(whimsies) if (area & footprint(each.parts)).area > _MOSTLY * area.area), None
    )


def _following(engraving: Engraving, before: Whimsy, after: Whimsy, old_width: float, width: float) -> Engraving:
    turn_deg, scale = after.angle_deg - before.angle_deg, after.size / before.size
    offset = _from_front(engraving, old_width) - before.middle
    middle = after.middle + offset * cmath.rect(scale, math.radians(turn_deg))
    return _posed(engraving, middle, turn_deg, scale, width)


def _from_front(engraving: Engraving, width: float) -> complex:
    return width - engraving.middle.conjugate() if engraving.is_back else engraving.middle


def _posed(engraving: Engraving, middle: complex, turn_deg: float, scale: float, width: float) -> Engraving:
    """Only its request is right afterwards. The place and the turn are as they are seen from the front."""
    angle = math.remainder(engraving.angle_deg + (-turn_deg if engraving.is_back else turn_deg), 360)
    posed = engraving._replace(middle=middle, size=engraving.size * scale, angle_deg=angle)
    return posed._replace(middle=_from_front(posed, width))


def _entries(version: Version) -> list[Entry]:
    return [Entry(each.request(version.saved.plan.size), option) for option, each in version.inscriptions]


def _with_one(version: Version, index: int, request: str) -> Version:
    entries = _entries(version)
    entries[index] = entries[index]._replace(request=request)
    return _engraved(version, entries)


def _engraved(version: Version, entries: Sequence[Entry]) -> Version:
    """With just these. The request then has the place that each has got."""

    def asking(version: Version, entries: Sequence[Entry]) -> Version:
        asked: dict[str, Any] = {
            option: tuple(each.request for each in entries if each.option == option) for option in INSCRIBED
        }
        return version.with_saved(
            design=replace(version.saved.design, **asked), plan=replace(version.saved.plan, **asked)
        )

    saved = asking(version, entries).saved
    engravings, notices = engravings_for(saved.request, saved.files, saved.tiling, saved.plan, saved.draft)
    if saved.request.caption and not version.picture:
        raise DesignError("A caption is printed in a photo, and there is none.", field=CAPTION)
    engraved = version.with_picture_of(captioned(replace(saved, engravings=engravings))).saying(*notices)
    return asking(engraved, _entries(engraved))
