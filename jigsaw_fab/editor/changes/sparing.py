"""What the page's tools make of `--spare`. A marked place is tied to the photo, so that it outlasts a new crop."""

from jigsaw_fab.editor.changes.redesign import with_options
from jigsaw_fab.editor.messages import SpareMessage
from jigsaw_fab.editor.version import Version
from jigsaw_fab.errors import InputError
from jigsaw_fab.options.keep_outs import heads_asked_for, is_heads, parse_circle
from jigsaw_fab.progress import Progress

_CLICKED = 0.8  # pitches across a place that is clicked, and not dragged to its size


def changed(version: Version, message: SpareMessage, progress: Progress) -> Version:
    return with_options(version, {"spare": _entries_after(version, message)}, progress)


def _entries_after(version: Version, message: SpareMessage) -> tuple[str, ...]:
    entries = version.choices.request.spare
    heads, others = heads_asked_for(entries), tuple(entry for entry in entries if not is_heads(entry))
    if message.action == "no-places":
        return tuple(heads)
    if (kind := message.action.removeprefix("no-")) != "place":
        return (*(each for each in heads if each != kind), *[kind] * (kind == message.action), *others)
    at = complex(*message.at)
    if not message.radius and (clicked := [entry for entry in others if _covers(version, entry, at)]):
        return tuple(entry for entry in entries if entry != clicked[-1])
    width, height = version.saved.plan.size
    if not (0 <= at.real <= width and 0 <= at.imag <= height):
        raise InputError("Click on the puzzle to spare a place.")
    return (*entries, _entry(version, at, 2 * message.radius or _CLICKED * version.saved.tiling.pitch))


def tied_to_photo(version: Version) -> tuple[str, ...]:
    """The request's entries, with each place that is given on the puzzle given on the photo instead."""
    entries = version.choices.request.spare
    return tuple(_entry(version, *disc) if (disc := _disc(version, entry)) else entry for entry in entries)


def _disc(version: Version, entry: str) -> tuple[complex, float] | None:
    """Its middle on the puzzle and its width, if it is a place."""
    circle, photo = parse_circle(entry, "A place"), version.picture.bounds if version.picture else None
    return circle.placed(photo, version.saved.plan.size) if circle else None


def _covers(version: Version, entry: str, at: complex) -> bool:
    return (disc := _disc(version, entry)) is not None and abs(disc[0] - at) < disc[1] / 2


def _entry(version: Version, middle: complex, across: float) -> str:
    left, bottom, right, top = version.picture.bounds if version.picture else (0, 0, *version.saved.plan.size)
    width, height = right - left, top - bottom
    shares = (middle.real - left) / width, (top - middle.imag) / height, across / max(width, height)
    return ("photo:" if version.picture else "") + ",".join(f"{100 * max(share, 0):.2f}%" for share in shares)
