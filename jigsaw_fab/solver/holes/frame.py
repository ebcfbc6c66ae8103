"""Carrying a puzzle's border on across the places where pieces are missing from it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from numpy.polynomial import Polynomial

from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver.raster import Array

# Lengths, in piece sizes.
_ON_RIM = 0.09  # between a side of the border and the rim of its group
_NEAR_HULL = 0.45  # a wavy border is no further within the group's convex hull
_SHORTEST_BAY = 0.9  # of rim; less is the seam between two sides
_LONGEST_SPAN = 5
_IN_LINE, _LINE_REACH = 0.035, 3  # sides that stray less from a line, and lie within this of its end, help to aim it
_STRAIGHT = 0.015  # the sag of a side that is straight but for noise
_LOCAL = 0.5  # of a curved side shows where it is heading
_SHORTEST_LEG = 0.25  # of a missing corner

_SAME_WAY = np.radians(50)  # a border that turns by less across a bay has no corner there
_SHARPEST = np.radians(135)
_STRAIGHT_ON = np.radians(4)  # straight sides that miss each other by less are one line
_SQUARE = np.radians(4)  # a corner this near a right angle is one
_POINTS = 40  # along a curved span


class _End(NamedTuple):
    """Where the border stops, and the way that it would go on."""

    point: complex
    heading: complex
    is_straight: bool


class Span(NamedTuple):
    """The border, where it is carried across a bay."""

    points: Array  # with the puzzle on their left, as an outline has
    is_straight: bool  # or else the border is curved, and this is a guess


def spans_across_bays(covered: shapely.Polygon, sides: list[Array]) -> Iterator[Span]:
    """The border across each bay of a group. `sides` are its pieces' plain sides, where they lie."""
    rim = shapely.orient_polygons(covered).exterior
    hull = covered.convex_hull.exterior
    middles = [shapely.Point(to_xy(side[len(side) // 2])) for side in sides]
    border = [
        (rim.project(middle), side)
        for side, middle in zip(sides, middles, strict=True)
        if rim.distance(middle) < _ON_RIM and hull.distance(middle) < _NEAR_HULL
    ]
    ordered = [side for _, side in sorted(border, key=lambda entry: entry[0])]
    for before, after in zip(ordered, ordered[1:] + ordered[:1], strict=True):
        start, stop = (rim.project(shapely.Point(to_xy(point))) for point in (before[-1], after[0]))
        is_bay = (stop - start) % rim.length > _SHORTEST_BAY and abs(after[0] - before[-1]) < _LONGEST_SPAN
        if is_bay and (span := _span(_end(before, ordered), _end(after[::-1], ordered))):
            yield span


def _end(side: Array, border: list[Array]) -> _End:
    """Of a side that runs toward the bay."""
    if _sag(side) > _STRAIGHT:
        side = side[abs(side - side[-1]) < _LOCAL]  # it may only go round a rounded corner, further back
    middle, heading = _line(side)
    if _sag(side) > _STRAIGHT * min(abs(side[-1] - side[0]), 1):
        local = (side - middle) / heading
        curve, x = Polynomial.fit(local.real, local.imag, 2), local.real[-1]
        slope = np.exp(1j * np.arctan(curve.deriv()(x)))
        return _End(middle + heading * complex(x, curve(x)), heading * slope, is_straight=False)
    for _ in range(2):  # a longer line finds sides that a short one misses
        in_line = [
            other
            for other in border
            if abs(((other - middle) / heading).imag).max() < _IN_LINE and abs(other.mean() - side[-1]) < _LINE_REACH
        ]
        middle, along = _line(np.concatenate([side, *in_line]))
        heading = along * np.sign((along / heading).real)
    beside = ((side - middle) / heading).imag.mean()
    return _End(middle + heading * complex(((side[-1] - middle) / heading).real, beside), heading, is_straight=True)


def _sag(side: Array) -> float:
    middle, heading = _line(side)
    local = (side - middle) / heading
    return abs(Polynomial.fit(local.real, local.imag, 2).coef[2])


def _line(points: Array) -> tuple[complex, complex]:
    """The middle of these points, and the way that they run."""
    middle = points.mean()
    along = np.exp(0.5j * np.angle(((points - middle) ** 2).sum()))
    return middle, along if ((points[-1] - points[0]) / along).real >= 0 else -along


def _span(one: _End, other: _End) -> Span | None:
    chord, turn = other.point - one.point, np.angle(-other.heading / one.heading)
    misses = np.abs(np.angle([chord / one.heading, -chord / other.heading]))
    is_straight = one.is_straight and other.is_straight
    if abs(turn) < _SAME_WAY and misses.max() < _SAME_WAY:
        if is_straight and misses.max() < _STRAIGHT_ON:
            return Span(np.array([one.point, other.point]), is_straight=True)
        # A cubic that leaves and arrives as the border does.
        t, pull = np.linspace(0, 1, _POINTS), abs(chord) / 3
        handles = one.point + pull * one.heading, other.point + pull * other.heading
        curve = (1 - t) ** 3 * one.point + 3 * t * (1 - t) * ((1 - t) * handles[0] + t * handles[1])
        return Span(curve + t**3 * other.point, is_straight=False)
    if not _SAME_WAY <= turn < _SHARPEST:
        return None
    skew = (turn - np.pi / 2) / 2 if is_straight and abs(turn - np.pi / 2) < _SQUARE else 0
    out, back = one.heading * np.exp(1j * skew), other.heading * np.exp(-1j * skew)
    legs = np.linalg.solve(to_xy(np.array([out, -back])).T, to_xy(np.array(chord)))
    if legs.min() < _SHORTEST_LEG:
        return None
    return Span(np.array([one.point, one.point + legs[0] * out, other.point]), is_straight)
