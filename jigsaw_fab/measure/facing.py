"""Ruling pieces out before their walls are measured, since shaving one takes long.

The two sides of a neck run opposite ways, and somewhere along a limb they do so to within the sharpest corner that is
no limb. So no wall is thinner than the gap between two such sides.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.geometry.parallel import in_chunks
from jigsaw_fab.geometry.polylines import Geometries, from_xy

SHARPEST_CORNER = math.radians(30)
_OPPOSITE = math.radians(4)  # of leeway: shaving draws its arcs as chords, so it errs a little
_NEARLY_OPPOSITE = SHARPEST_CORNER + _OPPOSITE
_BETWEEN_RINGS = 1000  # mm along the rim, so that a hole is never taken for the other side of a tip
_SHAVING_ERROR = 0.02  # of a width: shaving first straightens dents of a hundredth of its depth


class LeastWalls(NamedTuple):
    """For each piece, a width that none of its necks is under, and the same for its limbs."""

    necks: Floats
    limbs: Floats


def least_walls(pieces: Geometries, width: float) -> LeastWalls:
    """It looks no further than the width."""
    least = in_chunks(partial(_least_gaps, width=width / (1 - _SHAVING_ERROR)), pieces)
    return LeastWalls(*np.minimum(least * (1 - _SHAVING_ERROR), width).T)


def _least_gaps(pieces: Geometries, width: float) -> Floats:
    rings, piece_of = shapely.get_rings(shapely.orient_polygons(pieces), return_index=True)
    xy, ring_of = shapely.get_coordinates(rings, return_index=True)
    points = from_xy(xy)
    real = np.flatnonzero((ring_of[1:] == ring_of[:-1]) & (points[1:] != points[:-1]))
    starts, ends, ring_of = points.take(real), points.take(real + 1), ring_of.take(real)
    chords, before = ends - starts, np.arange(len(starts)) - 1
    is_first = np.diff(ring_of, prepend=-1) > 0
    before[is_first] = np.roll(before[is_first], -1)
    # A corner that turns right has every heading between those of its two sides. They count with the second.
    spreads = np.maximum(np.angle((chords.take(before) * chords.conj()).astype(np.complex64)), 0) / 2
    headings = np.angle(chords.astype(np.complex64)) + spreads
    steps = np.abs(chords) + np.abs(np.roll(starts, -1) - ends) + _BETWEEN_RINGS * np.roll(is_first, -1)
    sides = {"start": starts, "end": ends, "spread": spreads, "reached": np.cumsum(steps) - steps}
    # Any piece has room for a disc as wide as twice its area over its perimeter.
    necks, limbs = np.tile(np.minimum(2 * shapely.area(pieces) / shapely.length(pieces), width), (2, 1))
    kernels.run(
        "narrow_gaps",
        sides=sides | {"heading": np.where(headings < 0, headings + math.tau, headings)},
        counts=np.bincount(piece_of.take(ring_of), minlength=len(pieces)),
        pieces=len(pieces),
        opposite=_OPPOSITE,
        nearly=_NEARLY_OPPOSITE,
        necks=necks,
        limbs=limbs,
    )
    return np.column_stack([necks, limbs])
