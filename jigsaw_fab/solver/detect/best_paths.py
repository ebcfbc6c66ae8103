"""Moving outlines sideways onto the smooth path of most merit, to a fraction of a pixel.

Each point of an outline may move to one of a few places along its normal. That makes a table of merits, with
a row for each point, and dynamic programming finds the best way down it.
"""

from collections.abc import Callable, Iterator

import numpy as np
import shapely

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.raster import Array

STEP_PX = 0.5  # between the places that are tried across an edge
_POINTS = 512  # outlines have a multiple of this, so that many can be moved at once
_WIDEST_SPACING = 2.8  # pixels; a longer outline gets more points
_BATCH = 48  # outlines, to bound memory
_BLUR_BEFORE, _BLUR_AFTER = 0.8, 0.7  # points: they even out the pixels, and the path's steps
_MOST_SHORTENING = 0.07  # of an outline's length
_LEAD_PARTS = 16  # a path that starts and ends one such part of a lap beyond it closes on itself
_SIDESTEPS = np.arange(-3, 4)  # that a path may take between neighbouring points
_BENDING_POWER = 1.5  # over 1, so that one long sidestep costs more than several short ones
_FLATTEST_PEAK = 1e-3  # merit: keeps a level stretch from dividing by 0
_FURTHEST_PEAK = 0.7  # steps from the chosen place

Merit = Callable[[int, Array, Array], Array]
"""From an outline's index, points and normals: a row for each point, with the merit of each offset."""


def across(outline: Array, smoothing: float) -> tuple[Array, Array]:
    """Evenly spaced points of an outline, and the way out of it at each."""
    points = ring.resample(ring.smooth(outline, _BLUR_BEFORE), _point_count(outline))
    return ring.smooth_unshrunk(points, smoothing)


def snap(outlines: list[Array], merit: Merit, offsets: Array, *, smoothing: float, stiffness: float) -> list[Array]:
    """`stiffness` is the merit lost by one step sideways between neighbouring points."""
    snapped = list(outlines)
    for batch in _batches(outlines):
        frames = {index: across(outlines[index], smoothing) for index in batch}
        merits = np.stack([merit(index, *frames[index]) for index in batch]).astype(np.float32)
        moves = offsets[0] + STEP_PX * _between_steps(merits, _best_paths(merits, stiffness))
        for index, move in zip(batch, moves, strict=True):
            points, normals = frames[index]
            moved = untangled(ring.smooth(points + normals * move, _BLUR_AFTER))
            # An outline that is suddenly shorter has closed over a socket or lost a knob.
            if ring.length(moved) > (1 - _MOST_SHORTENING) * ring.length(points):
                snapped[index] = moved
    return snapped


def _batches(outlines: list[Array]) -> Iterator[list[int]]:
    """The indices of outlines that get equally many points."""
    counts = np.array([_point_count(outline) for outline in outlines])
    for count in np.unique(counts):
        alike = np.flatnonzero(counts == count).tolist()
        for start in range(0, len(alike), _BATCH):
            yield alike[start : start + _BATCH]


def _point_count(outline: Array) -> int:
    return _POINTS * int(ring.length(outline) / _WIDEST_SPACING / _POINTS + 1)


def _best_paths(merit: Array, stiffness: float) -> Array:
    """For merits (outlines, points, places): the place that each point moves to."""
    count, rows, places = merit.shape
    lead = rows // _LEAD_PARTS
    order = np.arange(-lead, rows + lead) % rows
    sources = np.clip(np.arange(places) + _SIDESTEPS[:, None], 0, places - 1)
    bending = (stiffness * abs(_SIDESTEPS) ** _BENDING_POWER).astype(np.float32)[:, None]

    # Forward: the most merit with which each place can be reached.
    best = np.zeros((len(order) + 1, places, count), np.float32)
    for step, row in enumerate(order):
        arriving = best[step, sources] - bending[..., None]
        best[step + 1] = arriving.max(axis=0) + merit[:, row].T

    # Back: the way by which the best end was reached.
    path = np.empty((len(order), count), int)
    place, each = best[-1].argmax(axis=0), np.arange(count)
    for step in reversed(range(len(order))):
        path[step] = place
        arriving = best[step, sources[:, place], each] - bending
        place = sources[arriving.argmax(axis=0), place]
    return path[lead:-lead].T


def _between_steps(merit: Array, path: Array) -> Array:
    """The top of the parabola through each chosen place and its two neighbours."""
    middle = np.clip(path, 1, merit.shape[2] - 2)
    before, at, after = (np.take_along_axis(merit, (middle + k)[..., None], axis=2)[..., 0] for k in (-1, 0, 1))
    curvature = np.maximum(2 * at - before - after, _FLATTEST_PEAK)
    return middle + np.clip((after - before) / (2 * curvature), -_FURTHEST_PEAK, _FURTHEST_PEAK)


def untangled(outline: Array) -> Array:
    """Without the small loops that form where an outline moves inward past a corner."""
    polygon = ring.polygon(outline)
    if polygon.is_valid:
        return outline
    largest = max(shapely.get_parts(shapely.make_valid(polygon, method="structure")), key=shapely.area)
    return ring.resample(ring.of_polygon(largest), len(outline))
