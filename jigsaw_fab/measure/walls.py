"""Walls: the necks and limbs at which a piece would break."""

from collections.abc import Iterable

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Ints
from jigsaw_fab.geometry.polylines import Geometries
from jigsaw_fab.measure.facing import least_walls
from jigsaw_fab.measure.limbs import thin_limbs
from jigsaw_fab.measure.necks import PRECISION, Wall, narrowest_neck, thin_necks, thinnest_necks

_USUAL_NECK = 0.17  # of the median piece's side: some neck is usually under that
_LIKELIEST = 6  # pieces whose thinnest neck is found first, to rule out most of the rest


def narrowest_walls(pieces: Geometries, precision: float = 0) -> tuple[Wall, Wall]:
    """The narrowest wall of any form, and the narrowest neck."""
    width = max(_USUAL_NECK * float(np.sqrt(np.median(shapely.area(pieces)))), PRECISION)
    least = least_walls(pieces, width)
    likeliest = np.argsort(least.necks, kind="stable")[:_LIKELIEST]
    [neck] = _among(likeliest, [narrowest_neck(pieces[likeliest], precision, least.necks[likeliest])])
    if neck.width > width:
        least = least_walls(pieces, neck.width)
    others = np.setdiff1d(np.flatnonzero(least.necks < neck.width), likeliest)
    thinner = _among(others, thinnest_necks(pieces[others], neck.width, precision, least.necks[others]))
    neck = min([neck, *thinner], key=lambda wall: wall.width)
    limbed = np.flatnonzero(least.limbs < neck.width)
    limbs = _among(limbed, thin_limbs(pieces[limbed], neck.width, precision))
    return min([neck, *limbs], key=lambda wall: wall.width), neck


def thin_walls(pieces: Geometries, width: float, precision: float = 0) -> list[Wall]:
    """One for each piece that has any under the width, by more than the precision to which the pieces are known."""
    width -= precision
    if width <= 0 or not len(pieces):
        return []
    least = least_walls(pieces, width)
    necked, limbed = (np.flatnonzero(each < width) for each in least)
    necks = _among(necked, thin_necks(pieces[necked], width, precision, least.necks[necked]))
    limbed = np.setdiff1d(limbed, [neck.piece for neck in necks])
    return necks + _among(limbed, thin_limbs(pieces[limbed], width, precision))


def _among(some: Ints, walls: Iterable[Wall]) -> list[Wall]:
    """Walls that were found among some of the pieces, with the numbers that those have among all."""
    return [wall._replace(piece=int(some[wall.piece])) for wall in walls]
