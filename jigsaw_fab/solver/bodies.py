"""Whether two pieces can lie where they are put, without overlapping or walling in an empty socket."""

import numpy as np

from jigsaw_fab.solver.locks import Locks
from jigsaw_fab.solver.raster import Array, depth, draw_filled
from jigsaw_fab.solver.rims import Rims

_CELLS = 96  # across a piece's map of depths
_POINTS = 48
_DEEPEST_OVERLAP = 0.055  # less may be a flaw in an outline, or error that has not been spread yet
_BATCH = 20_000


class Bodies:
    def __init__(self, rims: Rims, locks: Locks) -> None:
        pieces = range(len(rims))
        self.reach = np.maximum.reduceat(abs(rims.points), rims.start)
        self._cell = 2.1 * self.reach / _CELLS
        masks = (draw_filled(rims.of(p) / self._cell[p] + _CELLS / 2 * (1 + 1j), (_CELLS, _CELLS)) for p in pieces)
        self._depths = np.stack(
            [
                (np.maximum(depth(mask > 127) - 1, 0) * cell).astype(np.float16)
                for mask, cell in zip(masks, self._cell, strict=True)
            ]
        )
        self.core = self._depths[:, _CELLS // 2, _CELLS // 2].astype(
            float
        )  # how far each piece's middle is from its rim
        self._rim = rims.points[rims.start[:, None] + np.arange(_POINTS) * rims.count[:, None] // _POINTS]

        sockets = np.flatnonzero(~locks.is_knob)
        ends = locks.along(rims, locks.lobe)[sockets]
        neck = np.diff(ends)[:, 0]
        mouths = ends.mean(axis=1) - 0.2j * neck / abs(neck)
        owner = locks.piece[sockets]
        rank = np.arange(len(sockets)) - np.searchsorted(owner, owner)
        self._sockets = np.full((2, len(rims), rank.max(initial=0) + 1), 1e6, complex)
        self._sockets[:, owner, rank] = locks.middles(rims)[sockets], mouths

    def clash(self, guests: Array, hosts: Array, turn: Array, shift: Array, error: Array) -> Array:
        """For each guest, moved by `turn` and `shift` into its host's frame, give or take `error`."""
        verdicts = [np.empty(0, bool)]
        for start in range(0, len(guests), _BATCH):
            guest, host, spin, offset = (
                column[start : start + _BATCH, None] for column in (guests, hosts, turn, shift)
            )
            overlap = (
                self._depth(host, spin * self._rim[guest[:, 0]] + offset).max(axis=1)
                > _DEEPEST_OVERLAP + error[start : start + _BATCH]
            )
            walled = self._walls_in(guest, host, spin, offset)
            verdicts.append(overlap | walled | self._walls_in(host, guest, spin.conj(), -offset * spin.conj()))
        return np.concatenate(verdicts)

    def _walls_in(self, guest: Array, host: Array, turn: Array, shift: Array) -> Array:
        inside, before = self._depth(host, turn * self._sockets[:, guest[:, 0]] + shift)
        return ((before > 0.04) & (inside == 0)).any(axis=1)

    def _depth(self, piece: Array, points: Array) -> Array:
        cells = points / self._cell[piece]
        row, column = (np.clip(axis + _CELLS / 2 + 0.5, 0, _CELLS - 1).astype(int) for axis in (cells.imag, cells.real))
        return self._depths[piece, row, column]
