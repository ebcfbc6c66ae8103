"""Laying pieces close together without turning them, by dropping each onto the skyline of those before."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view

from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.geometry.flatten import Geometries

STEP = 0.5  # mm: every shift is a multiple of it
_WASTE_WEIGHT = 1.5  # how much an empty millimetre under a piece counts against a lower place for it


class Silhouette(NamedTuple):
    """The lowest and highest point of a padded piece in each column, in steps from its own lower left."""

    corner: complex
    bottom: Floats
    top: Floats


def silhouettes(polygons: Geometries, spacing: float) -> list[Silhouette]:
    """Each piece with half the spacing around it."""
    slack = 0.05
    padded = shapely.buffer(shapely.simplify(polygons, slack), spacing / 2 + 2 * slack, quad_segs=4)
    found = []
    for ring in shapely.segmentize(shapely.get_exterior_ring(padded), STEP / 2):
        x, y = shapely.get_coordinates(ring).T / STEP
        left, low = np.floor(x.min()), np.floor(y.min())
        # A step along the ring may cross into the next column, so both its ends count in both.
        columns = np.tile((x[:-1] - left).astype(int), 2), np.tile((x[1:] - left).astype(int), 2)
        heights = np.concatenate([y[:-1], y[1:]]) - low
        bottom, top = np.full(columns[0].max() + 1, np.inf), np.zeros(columns[0].max() + 1)
        for column in columns:
            np.minimum.at(bottom, column, heights)
            np.maximum.at(top, column, heights)
        found.append(Silhouette(STEP * complex(left, low), bottom, top))
    return found


class Skyline:
    """A rectangle being filled from the bottom up."""

    def __init__(self, width: float, height: float) -> None:
        self._levels = np.zeros(int(width / STEP))
        self._ceiling = height / STEP

    def drop(self, piece: Silhouette) -> complex | None:
        """Put the piece in the best place left, and give its shift. None if there is no room."""
        span = len(piece.bottom)
        if span > len(self._levels):
            return None
        under = sliding_window_view(self._levels, span) - piece.bottom
        rests = np.ceil(np.maximum(under.max(axis=1), 0))
        costs = rests + _WASTE_WEIGHT * (rests - under.mean(axis=1))
        costs[rests + piece.top.max() > self._ceiling] = np.inf
        column = int(np.argmin(costs))
        if np.isinf(costs[column]):
            return None
        self._levels[column : column + span] = rests[column] + piece.top
        return STEP * complex(column, rests[column]) - piece.corner
