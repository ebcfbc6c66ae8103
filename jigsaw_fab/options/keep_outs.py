"""The entries of `--spare`: faces, pets, round places and masks."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from jigsaw_fab.errors import InputError
from jigsaw_fab.messages import listed
from jigsaw_fab.options.units import parse_share
from jigsaw_fab.options.values import File

FACES, PETS = "faces", "pets"
_CIRCLE = re.compile(r"(photo:|)@?([-+\d.][^/\\]*,[^/\\]*)(?<!\.png)(?<!\.svg)", re.IGNORECASE)

Bounds = tuple[float, float, float, float]


def heads_asked_for(entries: Iterable[str]) -> list[str]:
    return [kind for kind in (FACES, PETS) if kind in (entry.strip().lower() for entry in entries)]


def is_heads(entry: str) -> bool:
    return bool(heads_asked_for([entry]))


class Circle(NamedTuple):
    """`X,Y,SIZE` as it was typed: its middle from the left and the top, and its width."""

    fields: tuple[str, ...]
    on_photo: bool  # measured on the whole photo, and not on the puzzle

    def within(self, width: float, height: float) -> list[float]:
        return [
            parse_share(*each, "A place") for each in zip(self.fields, (width, height, max(width, height)), strict=True)
        ]

    def placed(self, photo: Bounds | None, size: tuple[float, float]) -> tuple[complex, float]:
        """Its middle and its width on a puzzle of that size, over which the whole photo has those bounds."""
        left, bottom, right, top = photo if photo and self.on_photo else (0, 0, *size)
        x, y, across = self.within(right - left, top - bottom)
        return complex(left + x, top - y), across


def parse_circle(text: str, name: str) -> Circle | None:
    """None if it does not even start like one."""
    if not (found := _CIRCLE.fullmatch(text.strip())):
        return None
    circle = Circle(tuple(field.strip() for field in found[2].split(",")), on_photo=bool(found[1]))
    if len(circle.fields) != 3 or not circle.within(1, 1)[2]:
        raise InputError(f"{name} '{text}' is not a place. Write X,Y,SIZE with decimal points, like 40%,25.5%,30.")
    return circle


def needs_photo(entry: str) -> bool:
    return is_heads(entry) or bool((circle := parse_circle(entry, "A place")) and circle.on_photo)


class KeepOuts(File):
    """Faces, pets, places, and masks."""

    def read(self, value: Any, name: str) -> tuple[str, ...]:
        entries = super().read(value, name)
        for entry in entries:
            parse_circle(entry, name)
        return entries

    @property
    def range(self) -> str:
        return listed([*self.choices, "X,Y,SIZE", "a mask"])
