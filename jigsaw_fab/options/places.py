"""Places in a picture, as `--hole` and `--scale` give them: in pixels or percentages from the left and the top."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from jigsaw_fab.errors import InputError
from jigsaw_fab.options.units import parse_length
from jigsaw_fab.options.values import ValueType

_COORDINATE = re.compile(r"(\d+\.?\d*|\.\d+)\s*(%|px|)", re.IGNORECASE)
_SEPARATOR = re.compile(r"\s*[,;]\s*")


class Point(NamedTuple):
    """As it was typed."""

    x: str
    y: str

    def within(self, width: int, height: int, name: str) -> complex:
        """From the middle of the first pixel."""
        x, y = (_in_pixels(*each) for each in zip(self, (width, height), strict=True))
        if x > width or y > height:
            raise InputError(f"{name} {self.x},{self.y} is outside the picture, which has {width} × {height} pixels.")
        return complex(x - 0.5, y - 0.5)


class Ruler(NamedTuple):
    ends: tuple[Point, Point]
    length: float  # mm


class PointList(ValueType):
    placeholder, repeats = "X,Y", True

    def read(self, value: Any, name: str) -> tuple[Point, ...]:
        is_one = not isinstance(value, Sequence) or isinstance(value, str) or _is_pair(value)
        return tuple(
            Point(*_fields(each, 2, name, "X,Y, like 840,615 or 42%,30%")) for each in ([value] if is_one else value)
        )


def read_point(text: str, name: str) -> Point:
    """Two fractions are shares, as they are for a focus: nobody means the first pixel."""
    point = Point(*_fields(text, 2, name, "X,Y, like 840,615 or 42%,30%"))
    is_shares = all(re.fullmatch(r"0?\.\d+|[01](\.0*)?", each) for each in point)
    return Point(*(f"{100 * float(each):g}%" for each in point)) if is_shares else point


class TwoPointsAndLength(ValueType):
    placeholder = "X1,Y1,X2,Y2,LENGTH"

    def read(self, value: Any, name: str) -> Ruler:
        x1, y1, x2, y2, length = _fields(value, 5, name, f"{self.placeholder}, like 120,80,1310,95,10cm")
        if not (millimetres := parse_length(length, name)):
            raise InputError(f"{name} needs a length of more than 0.")
        return Ruler((Point(x1, y1), Point(x2, y2)), millimetres)


def _is_pair(value: Sequence[Any]) -> bool:
    return len(value) == 2 and all(_COORDINATE.fullmatch(str(each)) for each in value)


def _fields(value: Any, count: int, name: str, form: str) -> list[str]:
    text = value if isinstance(value, str) or not isinstance(value, Sequence) else ",".join(map(str, value))
    fields = _SEPARATOR.split(str(text).strip(" ()@"))
    if len(fields) != count or not all(map(_COORDINATE.fullmatch, fields[: count // 2 * 2])):
        raise InputError(f"{name} '{text}' cannot be read. Write {form}, with decimal points.")
    return fields


def _in_pixels(coordinate: str, whole: int) -> float:
    return float(coordinate.lower().rstrip("%px ")) * (whole / 100 if coordinate.endswith("%") else 1)
