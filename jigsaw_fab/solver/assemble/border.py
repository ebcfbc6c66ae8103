"""The straight border of a rectangular puzzle, beyond which no piece may lie.

Other outlines can have pieces in front of a side of their border, so this holds only if the pieces show a rectangle.
"""

import numpy as np

from jigsaw_fab.solver.assemble.placement import FREE, Placement
from jigsaw_fab.solver.match.locks import Locks
from jigsaw_fab.solver.match.plain_sides import PlainSide, plain_sides
from jigsaw_fab.solver.match.rims import Rims
from jigsaw_fab.solver.raster import Array

_STRAIGHT = 0.03  # piece sizes that a side may stray from its chord
_SQUARE = np.radians(14)  # a piece's other sides are this near to along or across its border
_MOSTLY = 0.8  # of the sides must be straight, and of those pieces' locks square
_MOST_SIDES = 6  # times the root of the count: a puzzle six times as long as it is wide has fewer
_CORNERS, _PIECES_PER_FLAW = 4, 500  # a rectangle's; and one more is allowed for so many pieces, as a misread outline
_SMALL_GROUP = 4  # pieces
_BEYOND = 0.1  # piece sizes from a side to the middle of a piece that lies beyond it; those within have -0.5
_ANGLE_ERROR = 0.08  # radians, of a side's direction


class StraightBorder:
    """Each straight side's piece, and its middle and the way out of it in that piece's frame."""

    def __init__(self, rims: Rims, locks: Locks) -> None:
        sides = plain_sides(rims, locks)
        straight = [side for side in sides if _is_straight(side)]
        # The corners may be rounded.
        if len(straight) <= _MOSTLY * (len(sides) - _CORNERS) or not _show_a_rectangle(straight, rims, locks):
            straight = []
        self._piece = np.array([side.piece for side in straight], int)
        self._middle = np.array([side.points.mean() for side in straight], complex)
        self._outward = np.array([side.outward for side in straight], complex)

    def crossed(self, placement: Placement, moving: int, host: int, turn: complex, shift: complex) -> int:
        """How many sides of either group would have pieces of the other in front of them, after this move."""
        count, back = 0, turn.conjugate()
        joints = np.bincount(placement.locks.piece[placement.mate != FREE], minlength=len(placement.group))
        sizes = np.bincount(placement.group)
        for own, other, spin, offset in ((moving, host, back, -shift * back), (host, moving, turn, shift)):
            # A piece that hangs on a large group by one joint may be misplaced, and must not stop its growth.
            is_firm = (joints[self._piece] > 1) | (sizes[own] <= _SMALL_GROUP)
            sides = np.flatnonzero((placement.group[self._piece] == own) & is_firm)
            # One piece cannot get beyond the true border, which has no locks.
            if len(sides) and (own == moving or sizes[moving] > 1):
                others = spin * placement.shift[placement.group == other] + offset
                sides = sides[self._face(placement, sides, others)]
                # A side that its own group lies in front of is no border: a lock was missed there.
                count += int((~self._face(placement, sides, placement.shift[placement.group == own])).sum())
        return count

    def _face(self, placement: Placement, sides: Array, middles: Array) -> Array:
        """Which of these sides have any of these pieces' middles in front of them."""
        pieces = self._piece[sides, None]
        seen = (middles - placement.place(pieces, self._middle[sides, None])) / (
            placement.turn[pieces] * self._outward[sides, None]
        )
        return (seen.real > _BEYOND + _ANGLE_ERROR * abs(seen.imag)).any(axis=1)


def _is_straight(side: PlainSide) -> bool:
    return bool(abs(((side.points - side.points[0]) / side.outward).real).max() < _STRAIGHT)


def _show_a_rectangle(sides: list[PlainSide], rims: Rims, locks: Locks) -> bool:
    """Whether these sides are as few as its border's, have as few corners, and lie square to the other cuts."""
    piece = np.array([side.piece for side in sides], int)
    corners = np.count_nonzero(np.bincount(piece) > 1)
    if len(piece) > _MOST_SIDES * np.sqrt(len(rims)) or corners > _CORNERS + len(rims) // _PIECES_PER_FLAW:
        return False
    border = np.zeros(len(rims), complex)
    border[piece] = [side.outward for side in sides]
    theirs = locks.only(border[locks.piece] != 0)
    chords = np.diff(theirs.along(rims, theirs.side))[:, 0]
    is_square = abs(np.angle((chords * border[theirs.piece].conj()) ** 4)) < 4 * _SQUARE
    return bool(is_square.sum() > _MOSTLY * len(theirs))
