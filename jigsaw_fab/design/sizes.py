"""Choosing the size and the count from whichever of them were asked for."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

COUNT_TOLERANCE = 0.15  # the share by which a count that is not exact may miss
DEFAULT_PITCH = 25.0  # mm
DEFAULT_PIECES = 100
DEFAULT_ASPECT = 1.5  # that of most photos


class Sizing(NamedTuple):
    size: tuple[float, float]
    pieces: int
    settled: Mapping[str, Any] = {}  # values for the layout's own options


class Wish(NamedTuple):
    """What was asked for, and what is known of the outline."""

    options: Mapping[str, Any]  # of the design, read; the outline is named
    sides: tuple[float, ...]  # none, the longer one, or width and height
    photo_aspect: float | None
    aspect: float  # the outline's width over its height
    fill: float  # its share of its bounds
    rigid: bool  # it fits within a width and a height, and is not stretched to them
    pitch: float  # from which a missing size or count follows

    @property
    def pieces(self) -> float:
        if self.options["pieces"] or not self.sides:
            return self.options["pieces"] or DEFAULT_PIECES
        return self.fill * math.prod(self.size_for(0)) / self.pitch**2

    def size_for(self, pieces: float) -> tuple[float, float]:
        if self.rigid and len(self.sides) == 2:
            width = min(self.sides[0], self.sides[1] * self.aspect)
            return width, width / self.aspect
        width, height = fit_sides(self.sides, self.aspect, area=pieces * self.pitch**2 / self.fill)
        return (width, width / self.aspect) if self.rigid and self.aspect >= 1 else (width, height)


def size_by_count(wish: Wish) -> Sizing:
    """For a layout that can make any number of pieces."""
    count = max(2, round(wish.pieces))
    return Sizing(wish.size_for(count), count)


def fit_sides(sides: tuple[float, ...], aspect: float, area: float = 0) -> tuple[float, float]:
    """Width and height: as given, from the longer side, or from the area."""
    if len(sides) == 2:
        return sides[0], sides[1]
    longer = sides[0] if sides else math.sqrt(area * max(aspect, 1 / aspect))
    width, height = (longer, longer / aspect) if aspect >= 1 else (longer * aspect, longer)
    return round(width, 2), round(height, 2)
