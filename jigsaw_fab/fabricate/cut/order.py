"""The order of cuts: short travel, and pieces held in the sheet for as long as can be."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
import shapely

from jigsaw_fab.geometry.chains import ends_of
from jigsaw_fab.geometry.curve import Curve, Ints, Points
from jigsaw_fab.geometry.groups import Groups
from jigsaw_fab.geometry.polylines import to_polygons, to_xy

_PASSES = 4  # of improvement over the whole tour
_WORTH_A_PASS = 0.03  # of the travel: after a pass that saves less, the next would save next to nothing
_LEAST_GAIN = 1e-6  # mm of travel, so that rounding error changes no order
_MANY = 8000  # ends
_NEARBY = 24  # ends that are tried before all are searched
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
    linked = Groups()
    early, late = list[Curve](), list[Curve]()
    for curve, corners in sorted(strokes, key=lambda stroke: -len(stroke.corners)):
        closes = len(set(map(linked.of, corners))) < len(corners)
        (late if closes else early).append(curve)
        if not closes:
            for corner in corners[1:]:
                linked.link(corners[0], corner)
    within, ordered = _within_another(late), list[Curve]()
    for some in (early, within, [curve for curve in late if curve not in within]):
        ordered += nearest_first(some, ordered[-1].end if ordered else position)
    return ordered


def _within_another(curves: Sequence[Curve]) -> list[Curve]:
    """The loops that must be cut before the one round them comes free, as the middle of an O."""
    if not (loops := [curve for curve in curves if curve.closed]):
        return []
    areas = to_polygons([[loop] for loop in loops])
    _, inner = shapely.STRtree(areas).query(areas, "contains_properly")
    return [loops[index] for index in np.unique(inner)]


def is_horizontal(curve: Curve) -> bool:
    return bool(np.ptp(curve.points.real) >= np.ptp(curve.points.imag))


def nearest_first(curves: Sequence[Curve], position: complex) -> list[Curve]:
    """Always go on to the nearest end; then reverse runs and move single strokes where that shortens the travel."""
    ends = ends_of(curves).ravel()
    tour = _greedy_tour(ends, position)
    for _ in range(_PASSES if 2 < len(curves) <= _MOST_IMPROVED else 0):
        before = _travel(tour, ends, position)
        for step in range(len(curves)):
            tour = _with_run_reversed(tour, step, ends, position)
            tour = _with_stroke_moved(tour, step, ends, position)
        if _travel(tour, ends, position) > (1 - _WORTH_A_PASS) * before:
            break
    steps = [(curves[step // 2], step % 2) for step in tour]
    return [curve.reversed() if backwards and not curve.closed else curve for curve, backwards in steps]


def _travel(tour: Ints, ends: Points, position: complex) -> float:
    return float(np.abs(ends[tour] - np.append(position, ends[tour[:-1] ^ 1])).sum())


def _greedy_tour(ends: Points, position: complex) -> Ints:
    """A step of the tour is twice a stroke's index, plus 1 if it is cut backwards."""
    if not len(ends):
        return np.empty(0, int)
    # A few ends are all looked at sooner than SciPy loads.
    nearby = [[]] * len(ends) if len(ends) < _MANY else scipy.spatial.KDTree(to_xy(ends)).query(to_xy(ends), _NEARBY)[1]
    waiting, tour = np.ones(len(ends), bool), list[int]()
    for _ in range(len(ends) // 2):
        step = next((end for end in (nearby[tour[-1] ^ 1] if tour else ()) if waiting[end]), None)
        if step is None:
            left = np.flatnonzero(waiting)
            head = ends[tour[-1] ^ 1] if tour else position
            step = int(left[np.abs(ends[left] - head).argmin()])
        tour.append(int(step))
        waiting[step] = waiting[step ^ 1] = False
    return np.array(tour)


def _with_run_reversed(tour: Ints, first: int, ends: Points, position: complex) -> Ints:
    """With the run from `first` cut backwards that saves the most travel, if any does."""
    starts, stops = ends[tour[first:]], ends[tour[first:] ^ 1]
    before = ends[tour[first - 1] ^ 1] if first else position
    gains = np.abs(starts[0] - before) - np.abs(stops - before)
    gains[:-1] += np.abs(starts[1:] - stops[:-1]) - np.abs(starts[1:] - starts[0])
    if gains.max() <= _LEAST_GAIN:
        return tour
    stop = first + int(gains.argmax()) + 1
    return np.concatenate([tour[:first], tour[first:stop][::-1] ^ 1, tour[stop:]])


def _with_stroke_moved(tour: Ints, step: int, ends: Points, position: complex) -> Ints:
    """With that stroke wherever, and whichever way round, it adds the least travel."""
    rest, ways = np.concatenate([tour[:step], tour[step + 1 :]]), np.array([[tour[step]], [tour[step] ^ 1]])
    before, after = np.concatenate([[position], ends[rest ^ 1]]), ends[rest]
    costs = np.abs(ends[ways] - before)
    costs[:, :-1] += np.abs(after - ends[ways ^ 1]) - np.abs(after - before[:-1])
    costs[0, step] -= _LEAST_GAIN
    way, place = divmod(int(costs.argmin()), len(tour))
    return np.concatenate([rest[:place], ways[way], rest[place:]])
