"""Which whimsy or engraving of one version is which of the next. The page names each by an id that lasts."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jigsaw_fab.artwork.figures.figure import is_lettering
from jigsaw_fab.editor.version import Version


class Mark(NamedTuple):
    """What one is known by."""

    side: str  # "through" for a whimsy, and otherwise the option that asks for it
    what: str
    place: complex  # in shares of the puzzle's sides


def marks_of(version: Version) -> list[Mark]:
    """The whimsies', and then the inscriptions'."""
    width, height = version.saved.plan.size
    found = [("through", each.figure, each.middle) for each in version.whimsies]
    found += [(option, each.what, each.middle) for option, each in version.inscriptions]
    return [Mark(side, what, complex(middle.real / width, middle.imag / height)) for side, what, middle in found]


def successors(old: Sequence[Mark], new: Sequence[Mark]) -> dict[int, int]:
    """The same drawing, the nearest first. Of what is then left over, words have been typed afresh."""
    pairs = sorted(
        (before.what != after.what, abs(before.place - after.place), one, other)
        for (one, before), (other, after) in itertools.product(enumerate(old), enumerate(new))
        if before.side == after.side
        and (before.what == after.what or (is_lettering(before.what) and is_lettering(after.what)))
    )
    found: dict[int, int] = {}
    for _, _, one, other in pairs:
        if one not in found and other not in found.values():
            found[one] = other
    return found


def ids_of(version: Version) -> list[str]:
    """A work folder from before there were ids has none."""
    marks, ids = marks_of(version), version.choices.ids
    return ids if len(ids) == len(marks) else [f"0-{number}" for number in range(len(marks))]


def with_ids(new: Version, old: Version | None, fresh: Iterator[str]) -> Version:
    inherited = {}
    if old:
        ids = ids_of(old)
        inherited = {other: ids[one] for one, other in successors(marks_of(old), marks_of(new)).items()}
    return new.having(ids=[inherited.get(at) or next(fresh) for at in range(len(marks_of(new)))])
