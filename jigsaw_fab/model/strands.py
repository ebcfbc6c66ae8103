"""Cutting seams into strands that meet only at their ends."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.chains import Chain
from jigsaw_fab.geometry.curve import Curve, Floats, Ints, Points, repeated, segments_of
from jigsaw_fab.geometry.distance import project
from jigsaw_fab.geometry.groups import connected
from jigsaw_fab.geometry.polylines import Region, flatten_segments, to_lines, to_points, to_polygon, to_xy

SNAP = 0.02  # mm: a seam that passes this near a corner runs through it
_SAME_CORNER = 2 * SNAP  # mm between two points that could each snap to one between them
_EXACT = 1e-4  # mm of flatness, in finding how far along a curve a place is
_SMALLEST_LOOP = 5 * SNAP  # mm from its corner; a smaller loop is left over from snapping


class Strand(NamedTuple):
    """A stretch of seam or outline between two corners. On the border the puzzle is to its left."""

    curve: Curve
    start: int
    end: int
    on_border: bool

    def reversed(self) -> "Strand":
        return Strand(self.curve.reversed(), self.end, self.start, self.on_border)


class _Stops(NamedTuple):
    """Each corner on each segment that passes it, and the fraction at which, in order along the curves."""

    corners: Ints
    segments: Ints
    fractions: Floats


def split_seams(outline: Region, seams: Sequence[Curve], known: Sequence[complex] = ()) -> list[Strand]:
    """Split the outline and the seams wherever they cross or touch, and drop what lies outside.

    Crossings are found only roughly, so a corner that is known already stays exactly where it is.
    """
    curves = [*outline, *seams]
    segments, owners = segments_of(curves)
    corners = _find_corners(curves, known)
    corner, segment, fraction = _find_stops(corners, segments)

    # Corners move onto the first curve through them, which keeps the outline exact.
    _, first = np.unique(corner, return_index=True)
    corners[corner[first]] = segments[segment[first]].along(fraction[first, None])[:, 0]
    # Two that have come together are now one: the one on the earlier curve.
    in_order = corner[np.sort(first)]
    earliest = np.arange(len(corners))
    _, leaders, group = np.unique(_clusters(corners[in_order]), return_index=True, return_inverse=True)
    earliest[in_order] = in_order[leaders[group]]
    corner = earliest[corner]

    strands = _split(segments, owners, _Stops(corner, segment, fraction), corners, borders=len(outline))
    return _inside_once(strands, outline)


def split_at(curve: Curve, places: Points) -> list[Curve]:
    """At those of the places that lie on it, away from its ends."""
    [line], spots = to_lines([curve], _EXACT), shapely.points(to_xy(np.unique(places)))
    along = (
        np.sort(shapely.line_locate_point(line, spots[shapely.dwithin(line, spots, SNAP)])) / line.length * curve.length
    )
    inner = along[(along > _SAME_CORNER) & (along < curve.length - _SAME_CORNER)].tolist()
    return [curve.between(*ends).tidied() for ends in pairwise([0, *inner, curve.length])] if inner else [curve]


def _find_corners(curves: Sequence[Curve], known: Sequence[complex]) -> Points:
    """Every end and crossing, with those that nearly coincide as one."""
    parts = shapely.get_parts(shapely.node(shapely.multilinestrings(to_lines(curves))))
    ends = np.concatenate([to_points(shapely.get_point(parts, index)) for index in (0, -1)])
    points = np.unique(np.concatenate([ends, [curve.start for curve in curves]]))
    points = np.concatenate([np.array(known, complex), points])
    return points[np.unique(_clusters(points), return_index=True)[1]]


def _clusters(points: Points) -> Ints:
    spots = shapely.points(to_xy(points))
    return connected(len(points), shapely.STRtree(spots).query(spots, "dwithin", _SAME_CORNER).T)


def _find_stops(corners: Points, segments: Curve) -> _Stops:
    points, segment_of = flatten_segments(segments, np.arange(len(segments.bulges)))
    tree = shapely.STRtree(shapely.linestrings(to_xy(points), indices=segment_of))
    corner, segment = tree.query(shapely.points(to_xy(corners)), predicate="dwithin", distance=_SAME_CORNER)
    fraction, _ = project(corners[corner], segments[segment])
    slack = np.minimum(_SAME_CORNER / segments[segment].lengths[:, 0], 0.5)
    fraction = np.where(fraction < slack, 0.0, np.where(fraction > 1 - slack, 1.0, fraction))
    order = np.lexsort((fraction, segment))
    return _Stops(corner[order], segment[order], fraction[order])


def _split(segments: Curve, owners: Ints, stops: _Stops, corners: Points, borders: int) -> list[Strand]:
    """From each stop to the next on the same curve. So many of the first curves are the border."""
    positions, on = stops.segments + stops.fractions, owners[stops.segments]  # 2.5 is halfway along the third segment
    leaving = np.flatnonzero((on[1:] == on[:-1]) & (positions[1:] > positions[:-1]))
    lows, highs = positions[leaving], positions[leaving + 1]
    starts, ends = stops.corners[leaving], stops.corners[leaving + 1]
    counts = np.ceil(highs).astype(int) - lows.astype(int) + 1
    strand, nth = repeated(counts)
    whole = lows.astype(int)[strand] + nth
    shares = np.clip(whole + 1, lows[strand], highs[strand]) - np.clip(whole, lows[strand], highs[strand])
    points, lasts = segments.points[:, 0].take(whole, mode="clip"), np.cumsum(counts) - 1
    points[lasts - counts + 1], points[lasts] = corners[starts], corners[ends]
    chain = Chain(points, np.tan(segments.sweeps[:, 0].take(whole, mode="clip") * shares / 4), counts)
    curves = chain.curves_without_repeats()  # a corner may have snapped onto the next vertex
    found = map(Strand, curves, starts.tolist(), ends.tolist(), (on[leaving] < borders).tolist())
    return [each for each in found if each.start != each.end or not _is_speck(each.curve)]


def _is_speck(loop: Curve) -> bool:
    return bool(np.abs(loop.points - loop.start).max() < _SMALLEST_LOOP)


def _inside_once(strands: list[Strand], outline: Region) -> list[Strand]:
    """Without the strands outside the outline, and without those that repeat an earlier one."""
    lines = to_lines([strand.curve for strand in strands])
    middles = shapely.line_interpolate_point(lines, 0.5, normalized=True)
    area = to_polygon(outline)
    shapely.prepare(area)
    inside = shapely.contains(area, middles)
    kept, between = [], dict[frozenset[int], list[int]]()
    for index, strand in enumerate(strands):
        earlier = between.setdefault(frozenset((strand.start, strand.end)), [])
        repeats = any(lines[other].distance(middles[index]) < _SAME_CORNER for other in earlier)
        if strand.on_border or (inside[index] and not repeats):
            earlier.append(index)
            kept.append(strand)
    return kept
