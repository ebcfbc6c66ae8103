"""The order of cuts: short travel, and pieces held in the sheet for as long as can be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from jigsaw_fab.geometry.curve import Curve

_PASSES = 4
_MOST_IMPROVED = 3000  # strokes; beyond that the greedy order stands


class Stroke(NamedTuple):
    curve: Curve
    corners: tuple[int, ...]  # all that it passes, with both ends


def rows_then_columns(curves: Sequence[Curve], position: complex) -> list[Curve]:
    """Nothing comes free while the rows are cut, and then only behind the head."""
    rows = nearest_first([curve for curve in curves if is_horizontal(curve)], position)
    return rows + nearest_first([c for c in curves if not is_horizontal(c)], rows[-1].end if rows else position)


def enclosing_last(strokes: Sequence[Stroke], position: complex) -> list[Curve]:
    """First every stroke that closes no loop, so frees nothing; then the rest."""
    linked = DisjointSet(corner for stroke in strokes for corner in stroke.corners)
    early, late = list[Curve](), list[Curve]()
    for curve, corners in sorted(strokes, key=lambda stroke: -len(stroke.corners)):
        closes = len({linked[corner] for corner in corners}) < len(corners)
        (late if closes else early).append(curve)
        for corner in () if closes else corners[1:]:
            linked.merge(corners[0], corner)
    early = nearest_first(early, position)
    return early + nearest_first(late, early[-1].end if early else position)


def is_horizontal(curve: Curve) -> bool:
    return bool(np.ptp(curve.points.real) >= np.ptp(curve.points.imag))


def nearest_first(curves: Sequence[Curve], position: complex) -> list[Curve]:
    """Always go on to the nearest end, then reverse any run of strokes that shortens the travel."""
    ends = np.array([(curve.start, curve.end) for curve in curves], complex).reshape(-1, 2)
    waiting, here = ends.copy(), position
    order, backwards = np.zeros(len(curves), int), np.zeros(len(curves), int)
    for step in range(len(curves)):
        order[step], backwards[step] = divmod(int(np.argmin(np.abs(waiting - here))), 2)
        here, waiting[order[step]] = ends[order[step], 1 - backwards[step]], np.inf
    for _ in range(_PASSES if len(curves) <= _MOST_IMPROVED else 0):
        for first in range(len(curves)):
            starts, stops = ends[order[first:], backwards[first:]], ends[order[first:], 1 - backwards[first:]]
            before = ends[order[first - 1], 1 - backwards[first - 1]] if first else position
            gains = np.abs(starts[0] - before) - np.abs(stops - before)
            gains[:-1] += np.abs(starts[1:] - stops[:-1]) - np.abs(starts[1:] - starts[0])
            if gains.max() > 1e-6:
                run = slice(first, first + int(gains.argmax()) + 1)
                order[run], backwards[run] = order[run][::-1].copy(), 1 - backwards[run][::-1]
    return [
        curves[index].reversed() if back and not curves[index].closed else curves[index]
        for index, back in zip(order, backwards, strict=True)
    ]
