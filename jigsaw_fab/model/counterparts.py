"""Telling which pieces of a map an earlier one had too."""

import numpy as np
import scipy
import shapely

from jigsaw_fab.geometry.curve import Floats, Ints
from jigsaw_fab.geometry.polylines import Geometries
from jigsaw_fab.model.tiling import Tiling

NEW = -2  # stands for the counterpart of a piece that has none
_SAME = 2e-4  # mm
_AREA_SCALE = 50  # mm: about the outline along which rounding changes an area


def counterparts(pieces: Geometries, earlier: Geometries) -> Ints:
    """A piece with the centroid and the area of an earlier one is that piece."""
    apart, nearest = scipy.spatial.KDTree(_traits(earlier)).query(_traits(pieces))
    return np.where(apart > _SAME, NEW, nearest)


def changed_pieces(tiling: Tiling, before: Tiling) -> Ints:
    return np.flatnonzero(counterparts(tiling.polygons, before.polygons) == NEW)


def _traits(pieces: Geometries) -> Floats:
    return np.c_[shapely.get_coordinates(shapely.centroid(pieces)), shapely.area(pieces) / _AREA_SCALE]
