"""Simplifying traced art, whose thousands of tiny zigzags no machine would show."""

import numpy as np
import shapely

from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.polylines import to_points, to_xy
from jigsaw_fab.geometry.smoothing import evenly, smoothed_ring

_SPREADS = (0.1, 0.2, 0.3, 0.4, 0.6, 0.9, 1.2)  # mm that are averaged: each is tried while the line stays rough
_STEPS = 3  # points to a spread
_FLATNESS = 0.01  # mm
_FEW_TURNS = 12  # whole turns, left and right together: a line with no more is left as it is
_ROUGH = 0.35  # radians to the millimetre
_CRUMB = 0.3  # mm², in rough art


def simplified(area: shapely.Geometry) -> shapely.Geometry:
    """With its rough lines smoothed. The same object comes back if it has none."""
    parts = polygons_of(area)
    if not any(map(is_rough, shapely.get_rings(parts))):
        return area
    smooth = [
        shapely.Polygon(_smooth(part.exterior), [_smooth(hole) for hole in part.interiors if _is_kept(hole)])
        for part in parts
        if part is parts[0] or _is_kept(part.exterior)
    ]
    return shapely.union_all(shapely.make_valid(smooth, method="structure", keep_collapsed=False))


def _is_kept(ring: shapely.LinearRing) -> bool:
    return shapely.Polygon(ring).area > _CRUMB


def is_rough(ring: shapely.LinearRing) -> bool:
    chords = np.diff(to_points(ring))
    turning = np.abs(np.angle(chords * np.roll(chords, 1).conj())).sum()
    return turning > max(2 * np.pi * _FEW_TURNS, _ROUGH * ring.length)


def _smooth(ring: shapely.LinearRing) -> shapely.LinearRing:
    for spread in _SPREADS:
        if not is_rough(ring):
            break
        points = smoothed_ring(evenly(to_points(ring), spread / _STEPS)[:-1], _STEPS, 2 * spread)
        ring = shapely.LinearRing(to_xy(points)).simplify(_FLATNESS)
    return ring
