"""A puzzle that one die has cut several times.

Every lock then has a rival as good as its match. So one piece of each kind is assembled, and copies of that are joined.
"""

import numpy as np
from scipy.spatial import KDTree

from jigsaw_fab.progress import Progress
from jigsaw_fab.solver.assemble.adjustment import FINAL_ROUNDS, adjust
from jigsaw_fab.solver.assemble.bodies import Bodies
from jigsaw_fab.solver.assemble.growth import grow
from jigsaw_fab.solver.assemble.lenses import Lenses
from jigsaw_fab.solver.assemble.placement import FREE, Placement, spaced
from jigsaw_fab.solver.match.fits import CALIBRATED, UNCALIBRATED
from jigsaw_fab.solver.match.locks import find_locks
from jigsaw_fab.solver.match.matches import Matches
from jigsaw_fab.solver.match.repeats import Repeats
from jigsaw_fab.solver.match.rims import Rims
from jigsaw_fab.solver.raster import Array

_SAME_LOCK = 0.1  # piece sizes between a lock and the same one on a double
_SEEN_IN_A_COPY = 8.0  # a score


def join_copies(
    once: Placement, once_rims: Rims, repeats: Repeats, lenses: Lenses, progress: Progress
) -> tuple[Placement, Matches, Bodies] | None:
    """`once` is the assembly of one piece of each kind.

    None if its copies do not join. They are then several puzzles, and which piece is whose would be a guess.
    """
    rims = lenses.rims()
    locks, kind = find_locks(rims), np.unique(repeats.first, return_inverse=True)[1]
    placement = Placement.loose(len(rims), locks)
    placement.turn, placement.shift = once.turn[kind] * repeats.turn, once.shift[kind]

    # For each lock, the same one in `once`; and for each copy, its own of each lock in `once`.
    laid = spaced(locks.middles(rims) * repeats.turn[locks.piece], 2 * kind[locks.piece] + locks.is_knob)
    theirs = spaced(once.locks.middles(once_rims), 2 * once.locks.piece + once.locks.is_knob)
    distance, same = KDTree(theirs).query(laid)
    copies = np.full((repeats.rank.max() + 1, len(once.locks)), FREE)
    found = np.flatnonzero(distance < _SAME_LOCK)
    copies[repeats.rank[locks.piece[found]], same[found]] = found

    joints = copies[:, once.joints].reshape(-1, 2)
    joints = joints[(joints != FREE).all(axis=1)]
    placement.close(joints)
    placement.regroup()
    lenses.calibrate(placement, rims, UNCALIBRATED, joints)
    rims = lenses.rims()
    matches, bodies = Matches(rims, locks, CALIBRATED, joints), Bodies(rims, locks)
    grow(placement, matches, bodies, progress)
    if placement.group_sizes.max() <= len(once_rims):
        return None

    # What has joined in one copy speaks for the same joint in another.
    sockets, knobs = copies[:, same[placement.joints]].transpose(2, 0, 1)
    again = np.stack(np.broadcast_arrays(sockets[:, None], knobs), axis=-1).reshape(-1, 2)
    rows = matches.rows(again[((again != FREE) & (placement.mate[again] == FREE)).all(axis=1)])
    with matches.swayed(_SEEN_IN_A_COPY * np.isin(np.arange(len(matches.scores)), rows)):
        grow(placement, matches, bodies, progress)
    _break_ties(placement, matches, bodies, repeats.rank, progress)
    adjust(placement, matches, rounds=FINAL_ROUNDS)
    return placement, matches, bodies


def _break_ties(placement: Placement, matches: Matches, bodies: Bodies, ranks: Array, progress: Progress) -> None:
    """Loose doubles keep each other out of their places. Either may have one, so each goes to its own copy."""
    largest = 0
    while placement.group_sizes.max() > largest:
        largest, pieces = placement.group_sizes.max(), placement.locks.piece[matches.pairs]
        is_astray = (placement.group_sizes[pieces] == 1).any(axis=1) & (ranks[pieces[:, 0]] != ranks[pieces[:, 1]])
        with matches.swayed(-_SEEN_IN_A_COPY * is_astray):
            grow(placement, matches, bodies, progress)
        grow(placement, matches, bodies, progress)
