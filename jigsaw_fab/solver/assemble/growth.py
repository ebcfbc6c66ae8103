"""Putting groups together, the surest first.

An anchor is a matched pair of free locks in two groups. Each anchor proposes a merge, and a proposal is carried
out when it leads every other use of its locks clearly enough.
"""

import numpy as np

from jigsaw_fab.progress import Progress
from jigsaw_fab.solver.assemble.adjustment import adjust
from jigsaw_fab.solver.assemble.bodies import Bodies
from jigsaw_fab.solver.assemble.placement import FREE, Placement
from jigsaw_fab.solver.assemble.proposals import Proposals, meeting_locks, propose
from jigsaw_fab.solver.match.matches import Matches, ranks
from jigsaw_fab.solver.raster import Array

_LEADS = (9.0, 6.0, 4.0, 2.5, 1.0)  # that a proposal needs over its best rival, tried from the highest down
_ENOUGH_MERGES = 1 / 25  # of the groups; after as many, lower leads wait for fresh proposals
_CANDIDATES = 12  # for each free lock, among the other free ones
_ANCHORS = 6  # for each free lock
_WEAKEST_ANCHOR = -3.0  # a score
_FEW_GROUPS, _LARGE_GROUP = 40, 20  # with so few left, those of so many pieces are tested against the border early
_FINAL_REACH = 5.0  # piece sizes: a proposal is judged further out just before it is carried out
_MOST_DECLINE = 3  # of its worth since it was made
_AMPLE_WORTH = 25  # is enough, however much it has declined


def grow(
    placement: Placement, matches: Matches, bodies: Bodies, progress: Progress, distrust: dict[int, float] | None = None
) -> None:
    """Merge until nothing is left that leads its rivals. `distrust` is a handicap for rows that have misled."""
    while (groups := len(np.unique(placement.group))) > 1:
        progress("Assembling", len(placement.group) - groups, len(placement.group) - 1)
        matches.search(placement.mate == FREE, _CANDIDATES)
        anchors = _anchors(placement, matches)
        if not len(anchors):
            return
        proposals = propose(placement, matches, bodies, anchors)
        if groups <= _FEW_GROUPS:
            proposals.total[_beyond_border(placement, bodies, proposals)] = -np.inf
        leads = _leads(proposals, anchors, matches)
        if distrust:
            leads -= [distrust.get(row, 0.0) for row in anchors.tolist()]
        merged = 0
        for needed in _LEADS:
            ready = np.flatnonzero(leads >= needed)
            for index in ready[np.argsort(-leads[ready])]:
                merged += _merge(placement, matches, bodies, anchors[index], proposals.total[index], needed)
            leads[ready] = -np.inf
            if merged / groups > _ENOUGH_MERGES:
                break
        if not merged:
            return
        adjust(placement, matches)
        placement.close(meeting_locks(placement, matches))


def _beyond_border(placement: Placement, bodies: Bodies, proposals: Proposals) -> list[int]:
    """Such moves of large groups can never be made, and must not outbid the one that can."""
    moves = proposals.moves
    hopeful = np.flatnonzero((proposals.total > 0) & (np.bincount(placement.group)[moves.moving] > _LARGE_GROUP))
    return [at for at in hopeful.tolist() if bodies.border.crossed(placement, *moves.one(at)) > 1]


def _can_join(placement: Placement, pairs: Array) -> Array:
    """Whether both locks of each pair are free, and in different groups."""
    groups = placement.group[placement.locks.piece[pairs]]
    return (placement.mate[pairs] == FREE).all(axis=-1) & (groups[..., 0] != groups[..., 1])


def _anchors(placement: Placement, matches: Matches) -> Array:
    """The best few rows for each free lock that would join two groups."""
    rows = np.flatnonzero(_can_join(placement, matches.pairs) & (matches.scores > _WEAKEST_ANCHOR))
    for_socket, for_knob = (ranks(locks, matches.scores[rows]) for locks in matches.pairs[rows].T)
    return rows[np.minimum(for_socket, for_knob) < _ANCHORS]


def _leads(proposals: Proposals, anchors: Array, matches: Matches) -> Array:
    """By how much each proposal beats doing nothing, and the best other use of its anchor's two locks."""
    # A joint is worth as much as the best proposal that closes it, and is a use of both its locks.
    rows, back = np.unique(proposals.rows, return_inverse=True)
    totals = np.zeros(len(rows))
    np.maximum.at(totals, back, proposals.total[proposals.owner])
    locks, totals, rows = matches.pairs[rows].ravel(), np.repeat(totals, 2), np.repeat(rows, 2)

    rank = ranks(locks, totals)
    best, second = np.zeros((2, len(matches.locks)))
    best_row = np.full(len(matches.locks), -1)
    best[locks[rank == 0]] = totals[rank == 0]
    best_row[locks[rank == 0]] = rows[rank == 0]
    second[locks[rank == 1]] = totals[rank == 1]

    own = matches.pairs[anchors]
    rivals = np.where(best_row[own] == anchors[:, None], second[own], best[own])
    return proposals.total - rivals.max(axis=1)


def _merge(placement: Placement, matches: Matches, bodies: Bodies, anchor: int, promised: float, needed: float) -> bool:
    """Carry out a proposal, unless the merges before it have made it worse."""
    if not _can_join(placement, matches.pairs[anchor]):
        return False
    now = propose(placement, matches, bodies, np.array([anchor]), reach=_FINAL_REACH)
    expected = min(promised - _MOST_DECLINE, _AMPLE_WORTH)
    if now.total[0] < max(expected, needed):
        return False
    move = now.moves.one(0)
    # One straight side may be a knob that was not seen, if several joints say so.
    if bodies.border.crossed(placement, *move) > (len(now.rows) > 1):
        return False
    placement.merge(*move)
    for joint in matches.pairs[now.rows]:
        if (placement.mate[joint] == FREE).all():
            placement.close(joint[None])
    return True
