"""Lines and arcs that follow a polyline."""

import numpy as np
import shapely

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import COINCIDENT, Curve, Points
from jigsaw_fab.geometry.polylines import to_points


def fit_arcs(points: Points, tolerance: float) -> Curve:
    """Few segments that stay within the tolerance of the polyline, and so keep its corners."""
    points = points[np.append(True, np.abs(np.diff(points)) > COINCIDENT)]
    ends, bulges = np.zeros(len(points), int), np.empty(len(points))
    count = kernels.run("fit_arcs", points=points, count=len(points), tolerance=tolerance, ends=ends[1:], bulges=bulges)
    return Curve(points[ends[: count + 1]], bulges[:count].copy())


def fit_region(polygon: shapely.Polygon, tolerance: float) -> tuple[Curve, ...]:
    """A polygon's loops as arcs, with the material on their left."""
    rings = shapely.get_rings(shapely.orient_polygons(polygon))
    return tuple(fit_arcs(_from_sharpest(to_points(ring)), tolerance) for ring in rings)


def _from_sharpest(ring: Points) -> Points:
    """Start a ring at a corner, so that no side is cut in two."""
    chords = np.diff(ring)
    first = int(np.argmax(np.abs(np.angle(chords * np.roll(chords, 1).conj()))))
    return np.concatenate([ring[first:-1], ring[: first + 1]])
