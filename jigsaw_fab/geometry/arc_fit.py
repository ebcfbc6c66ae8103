"""Lines and arcs that follow a polyline."""

import cmath
import math
from itertools import chain, pairwise

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import COINCIDENT, Curve, Points
from jigsaw_fab.geometry.polylines import to_points


def fit_arcs(points: Points, tolerance: float) -> Curve:
    """Few segments that stay within the tolerance of the polyline, and so keep its corners."""
    points = points[np.append(True, np.abs(np.diff(points)) > COINCIDENT)]
    # A segment spans few points, and on so few, plain numbers are many times quicker than arrays.
    plain, kept, bulges = points.tolist(), [0], []
    while (start := kept[-1]) < len(points) - 1:
        reach, bulge = _longest_arc(plain, start, tolerance)
        kept.append(start + reach)
        bulges.append(bulge)
    return Curve(points[kept], np.array(bulges))


def fit_region(polygon: shapely.Polygon, tolerance: float) -> tuple[Curve, ...]:
    """A polygon's loops as arcs, with the material on their left."""
    rings = shapely.get_rings(shapely.orient_polygons(polygon))
    return tuple(fit_arcs(_from_sharpest(to_points(ring)), tolerance) for ring in rings)


def _from_sharpest(ring: Points) -> Points:
    """Start a ring at a corner, so that no side is cut in two."""
    chords = np.diff(ring)
    first = int(np.argmax(np.abs(np.angle(chords * np.roll(chords, 1).conj()))))
    return np.concatenate([ring[first:-1], ring[: first + 1]])


def _longest_arc(points: list[complex], start: int, tolerance: float) -> tuple[int, float]:
    """How many steps from that point one segment can cover, and its bulge."""
    good, bulge, bad = 1, 0.0, len(points) - start
    while bad - good > 1:
        trial = min(2 * good, (good + bad) // 2)  # double until one fails, then bisect
        found = _bulge_through(points[start : start + trial + 1], tolerance)
        if found is None:
            bad = trial
        else:
            good, bulge = trial, found
    return good, bulge


def _bulge_through(points: list[complex], tolerance: float) -> float | None:
    """The bulge of a line, or else of an arc of at most a half circle, that follows all the points."""
    chord = points[-1] - points[0]
    if (half := abs(chord) / 2) < tolerance / 2:
        return None
    # From here on, the chord runs along x through the origin.
    centre, level = points[0] + chord / 2, 2 * half / chord
    local = [(point - centre) * level for point in points]
    inner = local[1:-1]
    if all(abs(point.imag) <= tolerance and abs(point.real) <= half for point in inner):
        return 0.0
    middle = min(inner, key=lambda point: abs(abs(point + half) - abs(point - half)))
    half_sweep = cmath.phase((half - middle) * (middle + half).conjugate())
    if abs(half_sweep) > math.pi / 2:
        return None
    sine, cosine = math.sin(half_sweep), math.cos(half_sweep)
    for point in chain(inner, ((before + after) / 2 for before, after in pairwise(local))):
        x, y = point.real, point.imag
        is_past_an_end = (abs(x) - half) * cosine + y * sine > 0
        # This is the distance from the arc, but for a share of it that is as small as that distance over the radius.
        away = sine * (x * x + y * y - half * half) / (2 * half) - y * cosine
        if is_past_an_end or abs(away) > tolerance:
            return None
    return math.tan(half_sweep / 2)
