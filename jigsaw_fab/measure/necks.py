"""Necks: the places where a piece parts in two when half of a width is shaved off every side."""

import math
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Flags, Floats, Ints, repeated
from jigsaw_fab.geometry.parallel import in_chunks
from jigsaw_fab.geometry.polylines import Geometries, from_xy, to_points, to_xy
from jigsaw_fab.measure.memory import remembered

PRECISION = 0.005  # mm
_ROUGH = 0.05  # mm, for necks that are faults in any case
_SPECK = 1e-5  # mm²: what rounding leaves in a round tip of just the radius that is shaved off
_FLICKER = 0.015  # mm: shaving can part a ragged piece by its own rounding, at one width and not the next
_FIRST_TRIAL, _GROWTH = 0.02, 1.25  # of the smallest piece's side; and from one trial to the next
_RUNG = 0.95  # of a width, from one trial to the next, for heads that are smaller than it
_LADDER = _RUNG ** np.arange(60, 0, -1)
_HOOK_VERTICES = 64  # the most that a small head has
_HOOK_SPANS = (*range(2, 12), *range(12, _HOOK_VERTICES, 3))  # in sides; a long one need not be exact
_HOOK_REACH = 1.1  # widths between the corners of two sides that are a width apart


class Wall(NamedTuple):
    """A thin place. A limb has no head, and a sliver is a limb that runs to a point."""

    width: float
    piece: int
    place: complex
    form: Literal["neck", "limb", "sliver"] = "neck"


def narrowest_neck(pieces: Geometries, precision: float = 0, least: Floats | float = 0) -> Wall:
    """The least width at which shaving parts one of a few pieces, or leaves nothing. None parts under its `least`."""
    high = max(_FIRST_TRIAL * float(np.sqrt(shapely.area(pieces).min())), float(np.median(least)) / _RUNG)
    while not _surely_breaks(pieces, high, precision).any():
        high *= _GROWTH
    return min(thinnest_necks(pieces, high, precision, least), key=lambda wall: wall.width)


def thinnest_necks(pieces: Geometries, width: float, precision: float = 0, least: Floats | float = 0) -> list[Wall]:
    """Some necks that are under the width, if any are. The thinnest of all is among them."""
    broken = np.flatnonzero(_surely_breaks(pieces, width, precision))
    found = [_bisect(pieces, broken, np.broadcast_to(least, len(pieces))[broken].min(), width)] if len(broken) else []
    return found + _small_heads(pieces, found[0].width if found else width, precision, least)


def thin_necks(pieces: Geometries, width: float, precision: float = 0, least: Floats | float = 0) -> list[Wall]:
    """The thinnest neck of each piece that has one under the width."""
    broken, least = _surely_breaks(pieces, width, precision), np.broadcast_to(least, len(pieces))
    necks = [_bisect(pieces, np.array([piece]), least[piece], width, _ROUGH) for piece in np.flatnonzero(broken)]
    whole = np.flatnonzero(~broken)
    small = _small_heads(pieces[whole], width, precision, least[whole])
    return necks + [neck._replace(piece=int(whole[neck.piece])) for neck in small]


def _small_heads(pieces: Geometries, width: float, precision: float, least: Floats | float) -> list[Wall]:
    """Necks under heads that are thinner than the width themselves, so vanish with them when it is shaved off."""
    if not len(pieces):
        return []
    necks, found = in_chunks(partial(_hooks, width=width), pieces), []
    # A head barely wider than its neck parts only at widths just over it, which the ladder would step across.
    for piece in np.flatnonzero(necks + PRECISION < width):
        if _breaks(pieces[[piece]], trial := necks[piece] + PRECISION).any():
            found.append(_bisect(pieces, np.array([piece]), _RUNG**2 * trial, trial))
            necks[piece] = np.inf
    for trial in _LADDER * _RUNG ** math.floor(math.log(width, _RUNG)):  # the same rungs for any width
        suspects = np.flatnonzero(np.maximum(_RUNG * necks, least) < trial)
        if not len(suspects):
            continue
        broken = suspects[_breaks(pieces[suspects], trial)]
        found += [_bisect(pieces, np.array([piece]), _RUNG**2 * trial, trial) for piece in broken]
        necks[broken] = np.inf
    if not precision:
        return found
    return [neck for neck in found if _breaks(pieces[[neck.piece]], _past(neck.width, precision)).any()]


def _hooks(pieces: Geometries, width: float) -> Floats:
    """For each piece, the narrowest place that its outline returns to after turning right round within the width."""
    rings, piece_of = shapely.get_rings(shapely.orient_polygons(pieces), return_index=True)
    xy, ring_of = shapely.get_coordinates(rings, return_index=True)
    counts = np.bincount(ring_of) - 1
    # Each ring runs on past its start, so that a head across it is seen whole.
    owner, step = repeated(counts + np.minimum(counts, _HOOK_VERTICES) + 1)
    ring_starts = np.cumsum(counts + 1) - (counts + 1)
    points = from_xy(xy)[ring_starts[owner] + step % counts[owner]]
    steps = np.diff(points).astype(np.complex64)
    headings = np.cumsum(np.angle(steps * np.roll(steps, 1).conj()), dtype=float).astype(np.float32)
    necks, sides = np.full(len(pieces), np.inf), to_xy(np.stack([points[:-1], points[1:]], axis=-1))
    for lag in _HOOK_SPANS:
        turned = np.flatnonzero(headings[lag:] - headings[:-lag] > np.pi)
        turned = turned[(owner[turned] == owner[turned + lag + 1]) & (counts[owner[turned]] > 2 * lag)]
        turned = turned[np.abs(points[turned + lag] - points[turned + 1]) < _HOOK_REACH * width]
        apart = shapely.distance(shapely.linestrings(sides[turned]), shapely.linestrings(sides[turned + lag]))
        np.minimum.at(necks, piece_of[owner[turned]], apart)
    return necks


def cores_of(pieces: Geometries, width: float) -> Geometries:
    cores = np.atleast_1d(shapely.buffer(pieces, -width / 2, quad_segs=8))
    for index in np.flatnonzero(shapely.get_num_geometries(cores) > 1):
        parts = [part for part in cores[index].geoms if part.area > _SPECK]
        cores[index] = parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)  # only a polygon tells its holes
    return cores


def _is_broken(cores: Geometries, pieces: Geometries) -> Flags:
    opened = shapely.get_num_interior_rings(cores) < shapely.get_num_interior_rings(pieces)
    return shapely.is_empty(cores) | (shapely.get_num_geometries(cores) > 1) | opened


@remembered
def _breaks(pieces: Geometries, width: float) -> Flags:
    return _is_broken(cores_of(pieces, width), pieces)


def _surely_breaks(pieces: Geometries, width: float, precision: float) -> Flags:
    broken = _breaks(pieces, width)
    if precision and broken.any():
        broken[broken] = _breaks(pieces[broken], _past(width, precision))
    return broken


def _past(width: float, precision: float) -> float:
    """In shapes that are known only so well, a head that does not outlast its neck up to this width may be none."""
    return width / _RUNG + precision


def _bisect(pieces: Geometries, suspects: Ints, low: float, high: float, precision: float = PRECISION) -> Wall:
    """The thinnest wall among the suspects, which break at the high width."""
    while high - low > precision:
        middle = (low + high) / 2
        broken = _breaks(pieces[suspects], middle)
        if broken.any() and middle + _FLICKER < high:
            broken[broken] = _breaks(pieces[suspects[broken]], middle + _FLICKER)
        if broken.any():
            suspects, high = suspects[broken], middle
        else:
            low = middle
    piece = int(suspects[0])
    return Wall(float(low), piece, _place_of_break(pieces[piece], high))


def _place_of_break(piece: shapely.Polygon, width: float) -> complex:
    parts = shapely.get_parts(cores_of(piece, width))
    if len(parts) > 1:
        smallest = np.argmin(shapely.area(parts))
        rest = shapely.multipolygons(np.delete(parts, smallest))
        return complex(to_points(shapely.shortest_line(parts[smallest], rest)).mean())
    if piece.interiors:  # a hole has opened, where it comes nearest to the edge or to another hole
        rings = shapely.get_rings(piece)
        first, second = np.triu_indices(len(rings), 1)
        walls = shapely.shortest_line(rings[first], rings[second])
        return complex(to_points(walls[shapely.length(walls).argmin()]).mean())
    return complex(to_points(shapely.point_on_surface(piece))[0])
