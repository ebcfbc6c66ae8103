"""The sides of pieces that have no lock: those of the puzzle's border, as a rule."""

from typing import NamedTuple

import numpy as np

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.match.locks import Locks
from jigsaw_fab.solver.match.rims import STEP, Rims
from jigsaw_fab.solver.raster import Array

_CORNERS = np.radians([45, 30])  # the least that a rim turns at one: clearly, and if it is blunt
_CORNER_REACH = 8  # steps each way, over which that is measured
_RIM_BLUR = 1.5  # steps
_WORN = 7  # steps at each end of a side that may be rounded
_SHORTEST = 0.38  # piece sizes between those ends
_SHOULDER = 0.17  # piece sizes from the neck of a socket, within which no side ends
_MOST_WINDING = 1.035  # length over chord: a wave has less, and the shallowest lock more
_DEEPEST_DENT = 0.018  # piece sizes: a side that bulges round a rounded corner has no deeper one
_DENT_REACH = 15  # steps each way, over which that is measured
_MOST_ROUNDING = 1.5  # length over chord of such a side: a little over two sides of a square


class PlainSide(NamedTuple):
    piece: int
    points: Array  # in the piece's own frame, the way that its rim runs

    @property
    def outward(self) -> complex:
        return -1j * np.sign(self.points[-1] - self.points[0])


def plain_sides(rims: Rims, locks: Locks) -> list[PlainSide]:
    found = []
    sockets = locks.only(~locks.is_knob)
    for piece in range(len(rims)):
        rim = ring.smooth(rims.of(piece), _RIM_BLUR)
        # The shoulder of a socket can pass for a corner, and its flank then for a side.
        mouths = rim[sockets.lobe[sockets.piece == piece].ravel() % len(rim)]
        own: list[Array] = []
        for side in (side for corner in _CORNERS for side in _sides(rim, corner) if _is_plain(side)):
            is_known = any(side[len(side) // 2] in other for other in own)
            if not is_known and not (abs(side[[0, -1], None] - mouths) < _SHOULDER).any():
                own.append(side)
        found += [PlainSide(piece, side) for side in own]
    return found


def _sides(rim: Array, corner: float) -> list[Array]:
    """The stretches between corners, less their worn ends."""
    bend = ring.turning(rim, _CORNER_REACH)
    corners = np.flatnonzero((bend > corner) & ring.peaks(bend))
    ends = np.append(corners[1:], corners[:1] + len(rim))
    return [
        rim.take(np.arange(first + _WORN, last - _WORN + 1), mode="wrap")
        for first, last in zip(corners, ends, strict=True)
    ]


def _is_plain(side: Array) -> bool:
    if len(side) * STEP < _SHORTEST or (chord := abs(side[-1] - side[0])) < _SHORTEST:
        return False
    winding = abs(np.diff(side)).sum() / chord
    before, at, after = side[: -2 * _DENT_REACH], side[_DENT_REACH:-_DENT_REACH], side[2 * _DENT_REACH :]
    dent = ((at - before) * (after - before).conj()).imag / abs(after - before)
    return bool(winding < _MOST_WINDING or (winding < _MOST_ROUNDING and dent.max() < _DEEPEST_DENT))
