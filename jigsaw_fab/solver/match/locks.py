"""Knobs and sockets, and the side of the piece that each lies on.

A lock is a lobe: a stretch of rim that is much longer than the neck between its ends. Nothing is assumed
about how many a piece has, or about the angles of its corners.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.match.rims import STEP, Rims
from jigsaw_fab.solver.match.tips import Lock, are_grown, tips_of
from jigsaw_fab.solver.raster import Array

# Lengths along a rim are in steps.
_RIM_BLUR = 1.0
_SHORTEST_LOBE, _LONGEST_LOBE = round(0.16 / STEP), round(1.5 / STEP)
_LONGEST_SHARE = 0.4  # of a rim; a longer stretch is the piece's body
_LOBE_WINDOW = 7  # of middles and of lengths, within which only the deepest lobe counts
_NARROWEST_NECK = 1e-3  # piece sizes: keeps a closed neck from dividing by 0
_LEAST_DEPTH = 0.05  # a shallower stretch is nearly straight
_LEAST_AREA = 0.13  # of the typical socket's; less is the fillet beside a knob
_LEAST_CLEARNESS, _CLEAR_SOCKET = 0.3, 0.55  # of the typical socket's depth
_PLAIN_DEPTH, _PLAIN_AREA = 1.1, 0.015  # of a lock that needs no comparison: well over a half circle's depth
_PLAIN_ROUNDNESS = 0.72  # its area, over that of a circle as long round
_CORNERED_KNOB = 0.5  # the share of its clearness that is left to a knob with a sharp corner
_MIDDLE_POINTS = 24  # averaged for a lobe's middle

_CORNER = np.radians(26)  # the least that a rim turns at one
_SHARP_CORNER, _SHARP_REACH = 2 * _CORNER, 4  # no knob turns as sharply over as few steps
_CORNER_REACH, _BEND_BLUR = 5, 1.0
_LASTING_CORNER, _LASTING_REACH = 0.8 * _CORNER, 10  # a corner still shows over a longer reach, and a nick does not
_SHORTEST_FLANK, _LONGEST_FLANK = 6, round(0.8 / STEP)  # from a lobe's end to its corner
_ONWARD = 9  # past a corner, to see which way the rim goes on
_AROUND_CORNER = np.array([-10, -3, 0, 3, 10])  # the outer two on each side give that side's line
_LEAST_CROSS = 1e-6  # keeps parallel sides from dividing by 0
_MOST_WEAR = 0.05  # piece sizes between a corner and where its sides meet


class _Lobe(NamedTuple):
    first: int
    last: int  # may run past the end of the rim
    depth: float  # length over neck, less one
    area: float  # negative for a socket


@dataclass(frozen=True)
class Locks:
    """One row for each lock. Places are steps around the piece's rim, and rise from left to right."""

    piece: Array
    is_knob: Array
    lobe: Array  # (n, 2)
    side: Array  # (n, 2): as far as the corners, or as far as a side can reach
    cornered: Array  # (n, 2): whether a corner ends the side
    are_tips: bool  # of grown limbs and bays. Such a lobe is only the end of one, and has no neck

    def __len__(self) -> int:
        return len(self.piece)

    def only(self, rows: Array) -> "Locks":
        return Locks(
            self.piece[rows], self.is_knob[rows], self.lobe[rows], self.side[rows], self.cornered[rows], self.are_tips
        )

    def rows(self, rims: Rims, places: Array) -> Array:
        """The rows of the rims that are nearest to a row of places for each lock."""
        return rims.rows(self.piece[:, None], np.rint(places).astype(int))

    def along(self, rims: Rims, places: Array) -> Array:
        """The points at a row of places for each lock."""
        return rims.points[self.rows(rims, places)]

    def middles(self, rims: Rims) -> Array:
        places = np.linspace(self.lobe[:, 0], self.lobe[:, 1], _MIDDLE_POINTS, axis=1)
        return self.along(rims, places).mean(axis=1)

    def corners(self, rims: Rims) -> Array:
        """Where the sides would meet if wear and blur had not rounded their corners."""
        found = []
        for end in self.side.T:
            before, near, here, far, after = self.along(rims, end[:, None] + _AROUND_CORNER).T
            inward, onward = near - before, after - far
            cross = np.maximum((inward.conj() * onward).imag, _LEAST_CROSS)
            meeting = near + inward * ((far - near).conj() * onward).imag / cross
            found.append(np.where(abs(meeting - here) < _MOST_WEAR, meeting, here))
        return np.stack(found, axis=1)


def in_front(necks: Array, distance: float) -> Array:
    """For rows of a lobe's two ends: the point this far out of the piece from the middle of the neck."""
    across = necks[:, 1] - necks[:, 0]
    return necks.mean(axis=1) - 1j * distance * across / abs(across)


def find_locks(rims: Rims) -> Locks:
    outlines = [ring.smooth(rims.of(piece), _RIM_BLUR) for piece in range(len(rims))]
    are_tips = are_grown(outlines)
    found = map(tips_of, outlines) if are_tips else _knobs_and_sockets(outlines)
    rows = [[(piece, is_knob), *places] for piece, own in enumerate(found) for is_knob, *places in own]
    kinds, ends, sides, cornered = np.array(rows, int).reshape(-1, 4, 2).swapaxes(0, 1)
    return Locks(
        piece=kinds[:, 0], is_knob=kinds[:, 1] > 0, lobe=ends, side=sides, cornered=cornered > 0, are_tips=are_tips
    )


def clear_locks(outline: Array) -> int:
    """How many an outline has that are plain to see, with no other pieces to compare it with."""
    smooth = ring.smooth(ring.stepped(outline, STEP), _RIM_BLUR)

    def is_plain(lobe: _Lobe) -> bool:
        around = ring.length(smooth.take(np.arange(lobe.first, lobe.last + 1), mode="wrap"))
        is_round = 4 * np.pi * abs(lobe.area) > _PLAIN_ROUNDNESS * around**2
        return is_round and lobe.depth > _PLAIN_DEPTH and abs(lobe.area) > _PLAIN_AREA

    return len(_apart(list(filter(is_plain, _lobes(smooth))), _PLAIN_DEPTH, smooth))


def _knobs_and_sockets(outlines: list[Array]) -> Iterator[list[Lock]]:
    """Those of each piece."""
    lobes = [_lobes(outline) for outline in outlines]
    typical_depth, typical_area = _typical_socket(lobes)
    for outline, own in zip(outlines, lobes, strict=True):
        large = [lobe for lobe in own if abs(lobe.area) > _LEAST_AREA * typical_area]
        peaks, found = _corner_peaks(outline), []
        for lobe in _apart(large, typical_depth, outline):
            left, has_left = _side_end(outline, peaks, lobe, way=-1)
            right, has_right = _side_end(outline, peaks, lobe, way=1)
            found.append(Lock(lobe.area > 0, (lobe.first, lobe.last), (left, right), (has_left, has_right)))
        yield found


def _lobes(outline: Array) -> list[_Lobe]:
    """The stretches that are deeper than all those of about the same middle and length."""
    lengths = np.arange(_SHORTEST_LOBE, min(_LONGEST_LOBE, int(_LONGEST_SHARE * len(outline))), 2)
    if len(lengths) <= 2:
        return []
    middles = np.arange(len(outline))[:, None]
    firsts, lasts = middles - lengths // 2, middles + lengths // 2
    necks = abs(outline.take(lasts, mode="wrap") - outline.take(firsts, mode="wrap"))
    depth = lengths * STEP / (necks + _NARROWEST_NECK) - 1
    peak = (depth == maximum_filter(depth, _LOBE_WINDOW, mode=("wrap", "nearest"))) & (depth > _LEAST_DEPTH)
    peak[:, [0, -1]] = False  # the true peak lies beyond the lengths that were tried
    return [
        _Lobe(first, last, value, ring.area(outline.take(np.arange(first, last + 1), mode="wrap")))
        for first, last, value in zip(firsts[peak], lasts[peak], depth[peak], strict=True)
    ]


def _typical_socket(lobes: list[list[_Lobe]]) -> Array:
    """The median depth and area of each piece's best socket. Without any, no lobe can measure up."""
    with_sockets = [own for own in lobes if any(lobe.area < 0 for lobe in own)]
    best = [max(own, key=lambda lobe: lobe.depth * -lobe.area) for own in with_sockets]
    return np.median([(lobe.depth, -lobe.area) for lobe in best] or [(np.inf, np.inf)], axis=0)


def _apart(lobes: list[_Lobe], typical_depth: float, outline: Array) -> list[_Lobe]:
    """Lobes that do not overlap. Clear sockets go first: the corner beside one can look like a deep knob."""
    count, bend = len(outline), ring.turning(outline, _SHARP_REACH)

    def clearness(lobe: _Lobe) -> float:
        has_corner = lobe.area > 0 and bend.take(np.arange(lobe.first, lobe.last), mode="wrap").max() > _SHARP_CORNER
        return lobe.depth / typical_depth * (_CORNERED_KNOB if has_corner else 1)

    def overlap(one: _Lobe, other: _Lobe) -> bool:
        laps = (-count, 0, count)
        return any(min(one.last, other.last + lap) > max(one.first, other.first + lap) for lap in laps)

    def rank(lobe: _Lobe) -> tuple[bool, float]:
        return lobe.area < 0 and clearness(lobe) > _CLEAR_SOCKET, clearness(lobe)

    kept: list[_Lobe] = []
    for lobe in sorted(lobes, key=rank, reverse=True):
        if clearness(lobe) > _LEAST_CLEARNESS and not any(overlap(lobe, other) for other in kept):
            kept.append(lobe)
    return kept


def _corner_peaks(outline: Array) -> Array:
    bend = ring.smooth(ring.turning(outline, _CORNER_REACH), _BEND_BLUR)
    lasting = ring.turning(outline, _LASTING_REACH) > _LASTING_CORNER
    return (bend > _CORNER) & lasting & ring.peaks(bend)


def _side_end(outline: Array, peaks: Array, lobe: _Lobe, way: int) -> tuple[int, bool]:
    """The first corner that turns the rim away from the line of the neck; a socket's shoulder turns it back."""
    count = len(outline)
    neck = outline[lobe.last % count] - outline[lobe.first % count]
    places = (lobe.last if way > 0 else lobe.first) + way * np.arange(_SHORTEST_FLANK, _LONGEST_FLANK)
    for place in places[peaks[places % count]]:
        onward = way * (outline[(place + _ONWARD * way) % count] - outline[place % count])
        if lobe.area > 0 or way * np.angle(onward / neck) > _CORNER:
            return int(place), True
    return int(places[-1]), False
