"""Necks, bridges and slivers: the places where a piece would break."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.flatten import Geometries, to_points

_PRECISION = 0.005  # mm
_SAMPLE = 24  # pieces whose thinnest wall is found first, to rule out most of the rest at once
_LADDER = 1.25  # between trial widths; a head less than this much wider than its neck shows as a sliver
SHARPEST_TIP = np.radians(30)


class Wall(NamedTuple):
    width: float
    piece: int
    place: complex


def narrowest_wall(pieces: Geometries) -> Wall:
    """The least width at which shaving half of it off every side parts a piece, or leaves nothing."""
    sample = np.unique(np.linspace(0, len(pieces) - 1, _SAMPLE).astype(int))
    high = float(np.sqrt(shapely.area(pieces).min())) / 50
    while not _breaks(pieces[sample], high).any():
        high *= _LADDER
    high = _bisect(pieces, sample, high / _LADDER, high).width + _PRECISION
    return _bisect(pieces, np.flatnonzero(_breaks(pieces, high)), 0, high)


def thin_places(pieces: Geometries, width: float) -> tuple[list[Wall], list[Wall]]:
    """The walls thinner than the width, and the slivers: spikes and small heads, which shaving misses."""
    if width <= 0 or not len(pieces):
        return [], []
    cores = _cores(pieces, width)
    broken = _is_broken(cores, pieces)
    walls = [_bisect(pieces, np.array([piece]), 0, width) for piece in np.flatnonzero(broken)]
    # A corner of the sharpest angle allowed lies this far from the core, and nothing lies further.
    reach = width / 2 / np.sin(SHARPEST_TIP / 2)
    slivers = []
    coarse = shapely.simplify(cores, width / 20, preserve_topology=False)
    covered = shapely.buffer(np.where(shapely.is_empty(coarse), cores, coarse), reach, quad_segs=4)
    shapely.prepare(covered)
    points, owners = shapely.get_coordinates(pieces, return_index=True)
    beyond = ~broken[owners] & ~shapely.contains_xy(covered[owners], points)
    for piece in np.unique(owners[beyond]):
        tips = points[beyond & (owners == piece)]
        away = shapely.distance(cores[piece], shapely.points(tips))
        if away.max() > reach:
            slivers.append(Wall(0.0, int(piece), complex(*tips[away.argmax()])))
    return walls, slivers


def _cores(pieces: Geometries, width: float) -> Geometries:
    return shapely.buffer(pieces, -width / 2, quad_segs=8)


def _is_broken(cores: Geometries, pieces: Geometries) -> np.ndarray:
    opened = shapely.get_num_interior_rings(cores) < shapely.get_num_interior_rings(pieces)
    return shapely.is_empty(cores) | (shapely.get_num_geometries(cores) > 1) | opened


def _breaks(pieces: Geometries, width: float) -> np.ndarray:
    return _is_broken(_cores(pieces, width), pieces)


def _bisect(pieces: Geometries, suspects: np.ndarray, low: float, high: float) -> Wall:
    """The thinnest wall among the suspects, of which at least one breaks at the high width."""
    while high - low > _PRECISION:
        middle = (low + high) / 2
        broken = _breaks(pieces[suspects], middle)
        if broken.any():
            suspects, high = suspects[broken], middle
        else:
            low = middle
    piece = int(suspects[0])
    parts = shapely.get_parts(_cores(pieces[piece], high))
    if len(parts) > 1:
        smallest = np.argmin(shapely.area(parts))
        rest = shapely.multipolygons(np.delete(parts, smallest))
        place = to_points(shapely.shortest_line(parts[smallest], rest)).mean()
    else:
        place = to_points(shapely.point_on_surface(pieces[piece]))[0]
    return Wall(low, piece, complex(place))
