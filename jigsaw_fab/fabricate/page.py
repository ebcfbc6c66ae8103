"""The page that a load's cut file and photo share, and where on the bed it can lie."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.nest import STEP
from jigsaw_fab.geometry.shapes import QUARTER_TURN_BULGE
from jigsaw_fab.profile.machine import Profile

STRIP = 9.0  # mm of page, outside the bleed, that holds a mark and a scale bar
MARK_RADIUS = 2.5
_CLEAR = 1.0  # mm from the edge of the bed to the nearest cut


class Area(NamedTuple):
    """A rectangle in which pieces may lie, and the sides that then have room for a strip."""

    left: float
    bottom: float
    width: float
    height: float
    above: bool
    beside: bool


class Strip(NamedTuple):
    """The centre line of a margin that is free for print."""

    start: complex
    heading: complex
    length: float


@dataclass(frozen=True)
class Page:
    """Its origin is the bed's. Without a picture it has no marks and no strips."""

    width: float
    height: float
    corner: complex  # the lower left of the pieces
    marks: tuple[complex, ...] = ()
    strips: tuple[Strip, ...] = ()


def snap_up(length: float) -> float:
    """Pages and shifts keep to one lattice, so that a picture moves by whole pixels."""
    return math.ceil(length / STEP - 1e-6) * STEP


def usable_areas(profile: Profile, *, pictured: bool) -> list[Area]:
    """The largest rectangles for pieces, after the bed's excluded parts, the bleed and the marks."""
    edge = _edge(profile, pictured)
    width, depth = profile.bed or (1e9, 1e9)
    free = [(0.0, 0.0, width, depth)]
    for x0, y0, x1, y1 in profile.excluded if profile.bed else ():
        free = [
            part
            for a, b, c, d in free
            for part in (
                [(a, b, x0, d), (x1, b, c, d), (a, b, c, y0), (a, y1, c, d)]
                if x0 < c and x1 > a and y0 < d and y1 > b
                else [(a, b, c, d)]
            )
        ]
    # A cutter must reach its marks; a printer's are only on paper.
    cost = STRIP if pictured and profile.cuts else 0
    areas = []
    for a, b, c, d in free:
        left, bottom = snap_up(a) + edge, snap_up(b) + edge
        right, top = -snap_up(-c) - edge, -snap_up(-d) - edge
        for above, beside in ((True, True), (False, True), (True, False))[: 3 if cost else 1]:
            areas.append(Area(left, bottom, right - left - beside * cost, top - bottom - above * cost, above, beside))
    return [area for area in areas if min(area.width, area.height) > 0]


def lay_page(width: float, height: float, profile: Profile, *, pictured: bool) -> Page | None:
    """The page for pieces with these bounds, or None if the bed has no room for them."""
    width, height, edge = snap_up(width), snap_up(height), _edge(profile, pictured)
    area = next((a for a in usable_areas(profile, pictured=pictured) if width <= a.width and height <= a.height), None)
    if area is None:
        return None
    # Where the bed allows it, the near margins are as wide as the far ones.
    spares = (area.width - width, area.height - height)
    x, y = (-snap_up(-min(spare if profile.cuts else spare / 2, STRIP)) for spare in spares)
    left, bottom = area.left + x, area.bottom + y
    right, top = left + width + edge, bottom + height + edge
    if not pictured:
        x, y = (-snap_up(-min(spare / 2, STRIP / 2)) for spare in spares)
        return Page(
            area.left + 2 * x + width + edge,
            area.bottom + 2 * y + height + edge,
            complex(area.left + x, area.bottom + y),
        )
    row, column = top + STRIP / 2, right + STRIP / 2
    first = complex(left + MARK_RADIUS, row) if area.above else complex(column, top - edge - MARK_RADIUS)
    second = complex(column, bottom + MARK_RADIUS) if area.beside else complex(right - edge - MARK_RADIUS, row)
    strips = [Strip(complex(left + STRIP, row), 1, width - 2 * STRIP)] * area.above
    strips += [Strip(complex(column, bottom + STRIP), 1j, height - 2 * STRIP)] * area.beside
    size = right + STRIP * area.beside, top + STRIP * area.above
    return Page(*size, complex(left, bottom), (first, second), tuple(strips))


def mark(centre: complex) -> Curve:
    """Two opposite quarters of a circle: one closed path whose middle is a crossing."""
    points = centre + MARK_RADIUS * np.array([-1, 1, 1j, -1j, -1])
    return Curve(points, np.array([0, QUARTER_TURN_BULGE, 0, -QUARTER_TURN_BULGE]))


def _edge(profile: Profile, pictured: bool) -> float:
    return snap_up(max(profile.bleed * pictured, _CLEAR + profile.kerf / 2))
