"""Whether two pieces can lie where they are put, without overlapping or walling in an empty socket."""

import numpy as np

from jigsaw_fab.solver.assemble.border import StraightBorder
from jigsaw_fab.solver.match.locks import Locks, in_front
from jigsaw_fab.solver.match.rims import Rims
from jigsaw_fab.solver.raster import Array, depth, mask_of

_CELLS = 96  # across a piece's map of depths
_MAP_WIDTH = 2.1  # reaches: a little over the piece, so that the map's border is empty
_POINTS = 48  # of a guest's rim are tested
_BATCH = 20_000  # pairs, to bound memory

# Lengths, in piece sizes.
_DEEPEST_OVERLAP = 0.055  # less may be a flaw in an outline, or error that has not been spread yet
_MOUTH = 0.2  # before a socket's neck, where the piece with its knob would be
_WALL_DEPTH = 0.04  # within a piece, for that point to be surely covered
_NOWHERE = 1e6  # stands for the sockets that a piece lacks


class Bodies:
    """Each piece as a small map of how deep each place lies within it."""

    def __init__(self, rims: Rims, locks: Locks) -> None:
        self.reach = np.maximum.reduceat(abs(rims.points), rims.start)  # from each middle to its furthest point
        self._cell = _MAP_WIDTH * self.reach / _CELLS
        self._depths = np.stack([_depth_map(rims.of(piece), cell) for piece, cell in enumerate(self._cell)])
        self.core = self._depths[:, _CELLS // 2, _CELLS // 2].astype(float)  # from each middle to its nearest
        steps = np.arange(_POINTS) * rims.count[:, None] // _POINTS
        self._rim = rims.points[rims.start[:, None] + steps]
        self._sockets = _socket_probes(rims, locks)
        self.border = StraightBorder(rims, locks)

    def clash(self, guests: Array, hosts: Array, turn: Array, shift: Array, error: Array) -> Array:
        """For each guest, moved by `turn` and `shift` into its host's frame, give or take `error`."""
        verdicts = [np.empty(0, bool)]
        for start in range(0, len(guests), _BATCH):
            rows = slice(start, start + _BATCH)
            guest, host, spin, offset = (column[rows, None] for column in (guests, hosts, turn, shift))
            deepest = self._depth(host, spin * self._rim[guests[rows]] + offset).max(axis=1)
            overlap = deepest > _DEEPEST_OVERLAP + error[rows]
            guest_walled = self._walls_in(guest, host, spin, offset)
            host_walled = self._walls_in(host, guest, spin.conj(), -offset * spin.conj())
            verdicts.append(overlap | guest_walled | host_walled)
        return np.concatenate(verdicts)

    def _walls_in(self, guest: Array, host: Array, turn: Array, shift: Array) -> Array:
        """Whether the host lies before one of the guest's sockets, with no knob in it."""
        inside, before = self._depth(host, turn * self._sockets[:, guest[:, 0]] + shift)
        return ((before > _WALL_DEPTH) & (inside == 0)).any(axis=1)

    def _depth(self, piece: Array, points: Array) -> Array:
        cells = points / self._cell[piece]
        row, column = (np.clip(axis + _CELLS / 2 + 0.5, 0, _CELLS - 1).astype(int) for axis in (cells.imag, cells.real))
        return self._depths[piece, row, column]


def _socket_probes(rims: Rims, locks: Locks) -> Array:
    """(2, pieces, most sockets): the point in the middle of each socket, and a point before its mouth.

    A grown bay has none: it winds, and several neighbours may share it, so any of them may lie before its tip.
    """
    sockets = locks.only(~locks.is_knob & (not locks.are_tips))
    nth = np.arange(len(sockets)) - np.searchsorted(sockets.piece, sockets.piece)
    probes = np.full((2, len(rims), nth.max(initial=0) + 1), _NOWHERE, complex)
    probes[0, sockets.piece, nth] = sockets.middles(rims)
    probes[1, sockets.piece, nth] = in_front(sockets.along(rims, sockets.lobe), _MOUTH)
    return probes


def _depth_map(outline: Array, cell: float) -> Array:
    mask = mask_of(outline / cell + _CELLS / 2 * (1 + 1j), (_CELLS, _CELLS))
    return (np.maximum(depth(mask) - 1, 0) * cell).astype(np.float16)
