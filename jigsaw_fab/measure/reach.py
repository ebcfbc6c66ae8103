"""How far each part of a piece reaches, over the width of the root at which it would snap off."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import COINCIDENT, Floats, Ints, Points
from jigsaw_fab.geometry.polylines import Geometries, from_xy, to_xy
from jigsaw_fab.geometry.resampling import spaced
from jigsaw_fab.measure.memory import remembered

_STEPS_A_SIDE = 21  # along the rim, to the side of a square as large as the piece
_LONGEST_STEP, _MOST_POINTS = 1.0, 4000  # mm, unless the rim would then have more points than that
_SHORTEST = 4.0  # mm: a shorter part is a nib or a corner, which the walls cover


class Roots(NamedTuple):
    """One runs across the piece from each point of its rim, to where the largest disc at that point touches again."""

    starts: Points
    ends: Points
    reaches: Floats  # from its middle to the furthest point of the shorter side
    pieces: Ints

    @property
    def middles(self) -> Points:
        return (self.starts + self.ends) / 2

    @property
    def ratios(self) -> Floats:
        return np.where(self.reaches > _SHORTEST, self.reaches / (np.abs(self.ends - self.starts) + COINCIDENT), 0)


class Reach(NamedTuple):
    ratio: float  # of the reach to the root
    root: float  # mm
    piece: int
    place: complex  # of the root

    def in_words(self, most: float) -> str:
        return (
            f"a limb reaches {self.ratio:.1f} times as far as its root of {self.root:.1f} mm is wide, over {most:.3g}"
        )


def longest_reaches(pieces: Geometries) -> list[Reach]:
    """Of each piece."""
    rows = _longest(pieces).tolist()
    return [Reach(ratio, root, piece, complex(x, y)) for piece, (ratio, root, x, y) in enumerate(rows)]


@remembered
def _longest(pieces: Geometries) -> Floats:
    roots = roots_of(pieces, is_only_worst=True)
    ratios, firsts = roots.ratios, np.searchsorted(roots.pieces, np.arange(len(pieces)))
    worst = np.flatnonzero(ratios == np.maximum.reduceat(ratios, firsts)[roots.pieces])
    worst = worst[np.searchsorted(worst, firsts)]
    starts, ends = roots.starts[worst], roots.ends[worst]
    return np.column_stack([ratios[worst], np.abs(ends - starts), to_xy((starts + ends) / 2)])


def roots_of(pieces: Geometries, longest_step: float = _LONGEST_STEP, *, is_only_worst: bool = False) -> Roots:
    """Holes are left out, since a piece does not part between one and its rim."""
    rims = shapely.get_exterior_ring(shapely.orient_polygons(pieces))
    steps = np.minimum(np.sqrt(shapely.area(pieces)) / _STEPS_A_SIDE, longest_step)
    steps = np.maximum(steps, shapely.length(rims) / _MOST_POINTS + COINCIDENT)
    xy, owners = shapely.get_coordinates(rims, return_index=True)
    lines = spaced(from_xy(xy) / steps[owners], owners, 1)
    owners = lines.owners[lines.ahead > 0]
    starts = lines.points[lines.ahead > 0] * steps[owners]
    ends, reaches = np.empty_like(starts), np.empty(len(starts))
    counts = np.bincount(owners)
    steps = shapely.length(rims) / counts + COINCIDENT
    rings = {"points": starts, "counts": counts, "steps": steps, "rings": len(pieces)}
    kernels.run("reaches", **rings, is_only_worst=is_only_worst, shortest=_SHORTEST, across=ends, found=reaches)
    return Roots(starts, ends, reaches, owners)
