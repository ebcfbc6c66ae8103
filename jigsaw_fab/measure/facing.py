"""Ruling pieces out before their walls are measured, since shaving one takes long.

The two sides of a neck run opposite ways, and somewhere along a limb they do so to within the sharpest corner that is
no limb. So no wall is thinner than the gap between two such sides.
"""

import math
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.geometry.polylines import Geometries, to_points
from jigsaw_fab.measure.memory import remembered

SHARPEST_CORNER = math.radians(30)
_OPPOSITE = math.radians(4)  # of leeway: shaving draws its arcs as chords, so it errs a little
_NEARLY_OPPOSITE = SHARPEST_CORNER + _OPPOSITE
_SHAVING_ERROR = 0.02  # of a width: shaving first straightens dents of a hundredth of its depth


class LeastWalls(NamedTuple):
    """For each piece, a width that none of its necks is under, and the same for its limbs."""

    necks: Floats
    limbs: Floats


def least_walls(pieces: Geometries, width: float) -> LeastWalls:
    """It looks no further than the width."""
    least = _least_gaps(pieces, width / (1 - _SHAVING_ERROR))
    return LeastWalls(*np.minimum(least * (1 - _SHAVING_ERROR), width).T)


@remembered
def _least_gaps(pieces: Geometries, width: float) -> Floats:
    rings, piece_of = shapely.get_rings(shapely.orient_polygons(pieces), return_index=True)
    # Any piece has room for a disc as wide as twice its area over its perimeter.
    necks, limbs = np.tile(np.minimum(2 * shapely.area(pieces) / shapely.length(pieces), width), (2, 1))
    kernels.run(
        "narrow_gaps",
        points=to_points(rings),
        counts=shapely.get_num_points(rings),
        rings=np.bincount(piece_of, minlength=len(pieces)),
        pieces=len(pieces),
        opposite=_OPPOSITE,
        nearly=_NEARLY_OPPOSITE,
        necks=necks,
        limbs=limbs,
    )
    return np.column_stack([necks, limbs])
