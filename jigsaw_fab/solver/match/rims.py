"""Every piece's outline in one table, so that thousands of joints can be tried at once.

From here on lengths are in piece sizes: the square root of the typical area is 1.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.detect.readings import Reading
from jigsaw_fab.solver.raster import Array

STEP = 0.01  # between neighbouring points of a rim
_TANGENT_BLUR = 1.5  # steps
_SAME_SCALE = 0.13  # a logarithm: pictures whose pieces differ in size by more were taken at different scales


@dataclass(frozen=True)
class Rims:
    """Piece `p` has the `count[p]` rows from `start[p]`, in a frame with its own middle at 0."""

    start: Array
    count: Array
    points: Array
    looks: Array

    def __len__(self) -> int:
        return len(self.start)

    def of(self, piece: int) -> Array:
        return self.points[self.start[piece] : self.start[piece] + self.count[piece]]

    def rows(self, piece: Array, along: Array) -> Array:
        """The rows at these steps around each piece's rim."""
        return self.start[piece] + along % self.count[piece]

    @cached_property
    def owner(self) -> Array:
        return np.repeat(np.arange(len(self)), self.count)

    @cached_property
    def tangents(self) -> Array:
        smoothed = (ring.smooth(self.of(piece), _TANGENT_BLUR) for piece in range(len(self)))
        return np.concatenate([ring.tangents(rim) for rim in smoothed])

    def normals(self, rows: Array) -> Array:
        return -1j * self.tangents[rows]

    def moved(self, points: Array) -> "Rims":
        return replace(self, points=points)


def piece_sizes(pieces: list[Reading]) -> Array:
    """For each piece, the pixels of its picture that make one piece size."""
    sizes = np.array([piece.size for piece in pieces])
    images = np.array([piece.image for piece in pieces])
    typical = np.median(sizes)
    result = np.full(len(pieces), typical)
    for image in np.unique(images):
        own = sizes[images == image]
        two_errors = 2 * np.log(own).std() / np.sqrt(len(own))  # a few pieces say little about their picture
        if abs(np.log(np.median(own) / typical)) > _SAME_SCALE + two_errors:
            result[images == image] = np.median(own)
    return result


def tabulate(pieces: list[Reading], sizes: Array) -> tuple[Rims, Array]:
    """The rims, and for each of their rows the point in its picture."""
    pixels, looks = [], []
    for piece, size in zip(pieces, sizes, strict=True):
        pixels.append(ring.stepped(piece.outline, size * STEP))
        count = len(pixels[-1])
        looks.append(piece.looks[np.arange(count) * len(piece.looks) // count])
    counts = np.array([len(points) for points in pixels])
    points = [(own - own.mean()) / size for own, size in zip(pixels, sizes, strict=True)]
    rims = Rims(np.cumsum(counts) - counts, counts, np.concatenate(points), np.concatenate(looks))
    return rims, np.concatenate(pixels)
