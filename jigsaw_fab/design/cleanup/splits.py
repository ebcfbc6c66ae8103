"""The best cut across one piece that is too large."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.guides.guides import CutGuides
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Curve, Flags, Floats, Ints, Points
from jigsaw_fab.geometry.polylines import Geometries, to_lines, to_points, to_xy
from jigsaw_fab.measure.walls import thin_walls
from jigsaw_fab.model.tiling import Tiling

_STEP = 0.09  # pitches between the places where a cut may end
_SHORTEST_STUB = 0.2  # pitches from a corner: a cut that would end nearer ends on it
_LOOK = 0.7  # walls along the rim, over which its direction is read
_SHARPEST = np.radians(48)  # between a cut and the rim
_SMALLEST = 0.55  # of the usual area
_LONGEST = 1.9  # pitches
_CLEAR, _FANNING = 1.15, 0.6  # walls between a cut and the rim; and near its ends, the share of the way from them
_PROBES = np.linspace(0, 1, 11)[1:-1]  # the places along a cut at which that is measured
_MOST_BOW = 0.3  # radians by which a cut's ends turn, to meet the rim more squarely
_SHORTLIST, _INSPECTED = 200, 6  # cuts
_KINK = np.radians(12)  # a lock never straddles a sharper one
_LANE, _GRAZING = 0.05, 0.5  # mm: a cut that stays this near a seam for this long grazes it
_SLIT = 0.02  # mm on each side of a trial cut
# What counts against a cut, beside uneven parts: each pitch of length, each radian off square, and each lock lost
_PER_PITCH, _PER_RADIAN, _PER_LOCK, _NO_LOCK = 0.5, 0.35, 0.4, 0.35


class SplitRules(NamedTuple):
    pitch: float  # of a usual piece
    wall: float
    lock: float  # the length of an edge that has room for one
    guides: CutGuides


class _Rim(NamedTuple):
    """The places round a piece where a cut may end, counter-clockwise."""

    points: Points
    ahead: Points  # the rim's directions from each
    behind: Points
    swept: Floats  # the area that the rim has swept about the origin, up to each
    locks_before: Ints  # that have room on the rim up to each, if a cut ends there
    locks_after: Ints
    locks: int  # on the whole rim


def best_split(plain: Tiling, piece: int, scale: SplitRules, seams: Geometries) -> list[Curve]:
    """A gentle arc that leaves two sound parts of useful sizes, each with room for two locks; if there is one.

    No cut grazes one of the seams, even an erased one, since the map could not tell the two apart.
    """
    # Where a seam grazes a whimsy, the chords that stand for the two may cross.
    polygon, rim = polygons_of(shapely.make_valid(plain.polygons[piece]))[0], _rim(plain, piece, scale)
    lanes = shapely.buffer(seams[shapely.intersects(seams, polygon)], _LANE, quad_segs=1)
    for cuts in _arcs(polygon, rim, scale):
        lines = shapely.multilinestrings(to_lines(cuts))
        if (shapely.length(shapely.intersection(lanes, lines)) > _GRAZING).any():
            continue
        parts = polygons_of(polygon - lines.buffer(_SLIT, cap_style="square"))
        is_in_two = len(parts) == 2 and parts[1].area > _SMALLEST * scale.pitch**2
        if is_in_two and not thin_walls(np.array(parts), scale.wall):
            return cuts
    return []


def lock_room(edge: Curve) -> float:
    """The length of its longest smooth run."""
    if not (is_corner := np.abs(edge.kinks) > _KINK).any():
        return edge.length
    runs = np.cumsum(np.append(0, is_corner))
    return float(np.bincount(runs, edge.lengths).max())


def _unlike(pairs: Ints, rim: _Rim, scale: SplitRules) -> Iterator[list[int]]:
    """The first few pairs of places. One that is much like another would fail as that did."""
    for _ in range(_INSPECTED):
        if len(pairs):
            yield pairs[0].tolist()
            pairs = pairs[np.abs(rim.points[pairs] - rim.points[pairs[0]]).max(axis=1) > scale.wall]


def _arcs(polygon: shapely.Polygon, rim: _Rim, scale: SplitRules) -> Iterator[list[Curve]]:
    first, last = np.triu_indices(len(rim.points), 1)
    costs, bows = _costs(polygon.area, rim, first, last, scale)
    best = np.argsort(costs, kind="stable")[: min(_SHORTLIST, np.isfinite(costs).sum())]
    pairs, bulges = np.c_[first[best], last[best]], np.tan(bows[best, None] / 2)
    for pair in _unlike(pairs[_is_clear(Curve(rim.points[pairs], bulges), polygon, scale)], rim, scale):
        yield [Curve(rim.points[pair], bulges[(pairs == pair).all(axis=1)][0]).rounded()]


def _costs(area: float, rim: _Rim, first: Ints, last: Ints, scale: SplitRules) -> tuple[Floats, Floats]:
    """Of the cut between each pair of places, infinite if it will not do; and how far it bows to the right."""
    chords = rim.points[last] - rim.points[first]
    lengths = np.abs(chords)
    # The angles of the part that the rim runs round from the first place to the last, and of the other part.
    near = np.angle([chords / rim.ahead[first], -rim.behind[last] / chords]) % (2 * np.pi)
    whole = (np.angle(rim.behind / rim.ahead) % (2 * np.pi))[np.array([first, last])]
    bows = np.clip((near - whole / 2).mean(axis=0), -_MOST_BOW, _MOST_BOW)
    sharpest = np.minimum(near - bows, whole - near + bows)

    part = rim.swept[last] - rim.swept[first] + (rim.points[last].conj() * rim.points[first]).imag / 2
    shares = np.array([part, area - part]) + np.outer([-1, 1], bows * lengths**2 / 6)
    shares /= scale.pitch**2
    kept = np.array(
        [
            rim.locks_after[first] + rim.locks_before[last] - rim.locks,
            rim.locks_before[first] + rim.locks_after[last],
        ]
    )
    takes_lock = lengths > scale.lock
    is_fit = ((sharpest > _SHARPEST) & (shares > _SMALLEST) & (kept + takes_lock >= 2)).all(axis=0)
    # A part that is still too large can be cut again, so it is best near a whole number of pieces.
    uneven = np.abs(np.log(shares.clip(_SMALLEST) / shares.round().clip(1))).sum(axis=0)
    costs = (
        uneven
        + _PER_PITCH * lengths / scale.pitch
        + _PER_RADIAN * (np.pi / 2 - sharpest).clip(0).sum(axis=0)
        + _PER_LOCK * (rim.locks - kept.sum(axis=0) + (kept + takes_lock == 2).sum(axis=0) / 2)
        + _NO_LOCK * ~takes_lock
    )
    return np.where(is_fit & (lengths < _LONGEST * scale.pitch), costs, np.inf), bows


def _is_clear(cuts: Curve, polygon: shapely.Polygon, scale: SplitRules) -> Flags:
    probes = shapely.points(to_xy(np.concatenate([cuts.along(share) for share in _PROBES], axis=1)))
    wanted = np.minimum(_CLEAR * scale.wall, _FANNING * cuts.lengths * np.minimum(_PROBES, 1 - _PROBES))
    shapely.prepare([polygon, boundary := polygon.boundary])
    is_inside = (shapely.contains(polygon, probes) & ~shapely.dwithin(boundary, probes, wanted)).all(axis=1)
    return is_inside & ~scale.guides.trespass(shapely.linestrings(to_xy(cuts.sampled(2 * len(_PROBES)))))


def _rim(plain: Tiling, piece: int, scale: SplitRules) -> _Rim:
    ring = plain.polygons[piece].exterior
    places, before, after, locks = list[float](), list[int](), list[int](), 0
    for start, length, room in _runs(plain, piece, ring):
        stub = _SHORTEST_STUB * scale.pitch
        along = np.append(0, np.arange(stub, length - stub, _STEP * scale.pitch))
        places += (start + along).tolist()
        before += (locks + (along.clip(max=room) > scale.lock)).tolist()
        locks += room > scale.lock
        after += (((length - along).clip(max=room) > scale.lock) - locks).tolist()
    at, look = np.array(places), _LOOK * scale.wall + _SLIT
    points, ahead, behind = (
        to_points(shapely.line_interpolate_point(ring, (at + step) % ring.length)) for step in (0, look, -look)
    )
    swept = np.cumsum((np.roll(points, 1).conj() * points).imag) / 2
    return _Rim(points, ahead - points, behind - points, swept, np.array(before), np.array(after) + locks, locks)


def _runs(plain: Tiling, piece: int, ring: shapely.LinearRing) -> Iterator[tuple[float, float, float]]:
    """Each edge on the ring, in order: how far along it starts, its length, and the room that it has for a lock."""
    edges = [plain.edges[index] for index in plain.edges_of[piece]]
    starts = shapely.points(to_xy(np.array([e.curve.start if e.left == piece else e.curve.end for e in edges])))
    along = shapely.line_locate_point(ring, starts)
    for index in np.argsort(along).tolist():
        if ring.distance(starts[index]) < _SLIT:
            edge = edges[index]
            yield float(along[index]), edge.curve.length, 0 if edge.on_border else lock_room(edge.curve)
