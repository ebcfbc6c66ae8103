"""Setting aside the things in the pictures that are plainly not pieces."""

import numpy as np

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.locks import find_locks
from jigsaw_fab.solver.pieces import Piece, piece_sizes, tabulate

_CRUMB = 0.4  # of the typical area


def without_clutter(pieces: list[Piece]) -> list[Piece]:
    """A thing without a lock is kept only if it might be a whole piece whose outline was misread."""
    if not pieces:
        return []
    rims = tabulate(pieces, piece_sizes(pieces))[0]
    locked = np.isin(np.arange(len(pieces)), find_locks(rims).piece)
    return [
        piece
        for index, piece in enumerate(pieces)
        if locked[index] or (locked.any() and not piece.cut_off and ring.area(rims.of(index)) > _CRUMB)
    ]
