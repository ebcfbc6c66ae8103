"""What would follow if two groups were put together at one joint: the other joints, and the clashes.

The smaller group moves; its pieces are guests, and those that stay are hosts. A joint's worth is its score, less
a cost for not lying as it fits best. A proposal's total is the worth of its joints, less a cost for each clash.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from jigsaw_fab.geometry.curve import repeated
from jigsaw_fab.solver.assemble.bodies import Bodies
from jigsaw_fab.solver.assemble.placement import FREE, Motion, Placement, spaced
from jigsaw_fab.solver.match.matches import WORST, Matches
from jigsaw_fab.solver.raster import Array

CLASH_COST = 8.0  # a score: as much as an ordinary true joint has
_MANY_CLASHES = 4  # a move with as many is looked at further only if still more locks meet
_NEIGHBOURS = 8  # the nearest hosts that a guest is tested against
_ANGLE_ERROR = 0.012  # radians, of a pose that rests on one joint
_PLAY_WEIGHT = 2.5  # the score lost for the logarithm of a joint's distance from closing

# Lengths, in piece sizes.
_NEARBY = 3.2  # further from a joint, its angle is too uncertain to say much
_SAME_PLACE = 0.16  # between the middles of a knob and its socket
_CRUSHED = 0.15  # cores that overlap by more rule a move out
_PLAY = 0.035  # how far a true joint is from closing, before the poses are adjusted
_PLAY_GROWTH = 0.3  # the share by which that grows for each piece size from the anchor
_ADJUSTED_PLAY = _PLAY / 2
_HALF_SIDE = 0.5  # the lever that makes a length of a joint's twist


@dataclass(frozen=True)
class Moves:
    """Move `i` takes the group `moving[i]` into the frame of `host[i]`, to close a joint at `place[i]`."""

    moving: Array
    host: Array
    turn: Array
    shift: Array
    place: Array
    reach: float  # what lies further from that joint is not judged

    def one(self, index: int) -> tuple[int, int, complex, complex]:
        return self.moving[index], self.host[index], self.turn[index], self.shift[index]

    def carry(self, groups: Array, points: Array) -> tuple[Array, Array, Array]:
        """For things in these groups at these points: each move that takes one, which, and where to."""
        movers = np.flatnonzero(np.isin(groups, self.moving))
        move, things = _members(groups[movers], self.moving)
        things = movers[things]
        there = self.turn[move] * points[things] + self.shift[move]
        near = abs(there - self.place[move]) < self.reach
        return move[near], things[near], there[near]

    def hosting(self, groups: Array, points: Array) -> Array:
        """Those of such things that a guest could meet. So one move costs no more in a large puzzle."""
        is_host = np.isin(groups, self.host)
        if len(self.host) == 1 and (is_near := is_host & (abs(points - self.place) < self.reach + _NEARBY)).any():
            return np.flatnonzero(is_near)
        return np.flatnonzero(is_host)


@dataclass(frozen=True)
class Proposals:
    """Moves with their worth. Move `owner[k]` closes the joint in row `rows[k]` of the matches."""

    moves: Moves
    total: Array
    owner: Array
    rows: Array


class _Meetings(NamedTuple):
    """Move `move[k]` carries the free lock `guest[k]` onto the opposite free lock `host[k]`."""

    move: Array
    guest: Array
    host: Array


def propose(
    placement: Placement, matches: Matches, bodies: Bodies, anchors: Array, reach: float = _NEARBY
) -> Proposals:
    """One proposal for each anchor, which is a row of `matches`."""
    piece = placement.locks.piece
    middles = placement.place(piece, matches.middles)
    moves = _moves(placement, matches, anchors, middles, reach)
    possible, clashes = _clashes(placement, bodies, moves)
    clash_counts = np.where(possible, np.bincount(clashes[:, 0], minlength=len(anchors)), np.inf)

    met = _meetings(placement, moves, middles, clash_counts)
    pairs, socket, knob = _as_joints(placement, moves, met)
    rows = matches.rows(pairs)
    from_anchor = abs(middles[met.host] - moves.place[met.move])
    worth = _worth(matches, rows, socket, knob, play=_PLAY * (1 + _PLAY_GROWTH * from_anchor))

    # A joint that clashes has been paid for already.
    shape = len(anchors), len(placement.group), len(placement.group)
    keys = np.ravel_multi_index((met.move, piece[met.guest], piece[met.host]), shape)
    paid = np.isin(keys, np.ravel_multi_index(tuple(clashes.T), shape))
    total = np.bincount(met.move, np.where(paid, np.maximum(worth, 0), worth), len(anchors)) - CLASH_COST * clash_counts
    return Proposals(moves, total, met.move, rows)


def worth_in_place(placement: Placement, matches: Matches, joints: Array) -> Array:
    """What each joint counts for where its pieces now lie."""
    socket, knob = (placement.pose(pieces) for pieces in placement.locks.piece[joints].T)
    return _worth(matches, matches.rows(joints), socket, knob, _ADJUSTED_PLAY)


def meeting_locks(placement: Placement, matches: Matches) -> Array:
    """Rows of a free socket and a free knob that lie at one place in one group."""
    locks, free = placement.locks, placement.mate == FREE
    places = spaced(placement.place(locks.piece, matches.middles), placement.group[locks.piece])
    sockets, knobs = np.flatnonzero(free & ~locks.is_knob), np.flatnonzero(free & locks.is_knob)
    distance, nearest = _tree(places[knobs]).query(places[sockets], distance_upper_bound=_SAME_PLACE)
    meets = np.isfinite(distance)
    pairs = np.stack([sockets[meets], knobs[nearest[meets]]], axis=1)
    _, once_for_each_knob = np.unique(pairs[:, 1], return_index=True)
    pairs = pairs[once_for_each_knob]
    return pairs[locks.piece[pairs[:, 0]] != locks.piece[pairs[:, 1]]]


def _moves(placement: Placement, matches: Matches, anchors: Array, middles: Array, reach: float) -> Moves:
    fits, pairs = matches.fits[anchors], matches.pairs[anchors]
    socket, knob = placement.locks.piece[pairs].T
    # This takes the knob's group to the socket's. Where the socket's is the smaller, it is inverted.
    turn = placement.turn[socket] * fits["turn"] / placement.turn[knob]
    shift = placement.place(socket, fits["shift"]) - turn * placement.shift[knob]
    knob_moves = placement.group_sizes[knob] <= placement.group_sizes[socket]
    turn, shift = np.where(knob_moves, (turn, shift), (turn.conj(), -shift * turn.conj()))
    moving, host = placement.group[np.where(knob_moves, (knob, socket), (socket, knob))]
    host_lock = np.where(knob_moves, pairs[:, 0], pairs[:, 1])
    return Moves(moving, host, turn, shift, middles[host_lock], reach)


def _clashes(placement: Placement, bodies: Bodies, moves: Moves) -> tuple[Array, Array]:
    """Which moves put no piece right on top of another; and their clashes, as rows of move, guest and host."""
    move, guests, there = moves.carry(placement.group, placement.shift)
    near = moves.hosting(placement.group, placement.shift)
    ranks = list(range(1, min(_NEIGHBOURS, len(near)) + 1))
    tree = _tree(spaced(placement.shift[near], placement.group[near]))
    distance, nearest = tree.query(spaced(there, moves.host[move]), ranks)
    hosts = near[nearest]
    crushed = (distance < bodies.core[guests, None] + bodies.core[hosts] - _CRUSHED).any(axis=1)
    possible = np.bincount(move, crushed, len(moves.host)) == 0

    within_reach = distance < bodies.reach[guests, None] + bodies.reach[hosts]
    entry, rank = np.nonzero(within_reach & possible[move, None])
    move, guests, hosts, there = move[entry], guests[entry], hosts[entry, rank], there[entry]
    back = placement.turn[hosts].conj()
    turn = back * moves.turn[move] * placement.turn[guests]
    shift = back * (there - placement.shift[hosts])
    clash = bodies.clash(guests, hosts, turn, shift, error=_ANGLE_ERROR * abs(there - moves.place[move]))
    return possible, np.stack([move, guests, hosts], axis=1)[clash]


def _meetings(placement: Placement, moves: Moves, middles: Array, clash_counts: Array) -> _Meetings:
    """Those of the moves whose joints might outweigh their clashes. To fit the others would waste time."""
    free = np.flatnonzero(placement.mate == FREE)
    groups, is_knob = placement.group[placement.locks.piece[free]], placement.locks.is_knob[free]
    move, guests, there = moves.carry(groups, middles[free])
    # A group's knobs and its sockets are spaced apart too, and each guest looks among the opposite kind.
    near = moves.hosting(groups, middles[free])
    tree = _tree(spaced(middles[free[near]], 2 * groups[near] + is_knob[near]))
    sought = spaced(there, 2 * moves.host[move] + ~is_knob[guests])
    distance, hosts = tree.query(sought, distance_upper_bound=_SAME_PLACE)
    meets = np.isfinite(distance)
    is_hopeful = clash_counts < np.maximum(np.bincount(move, meets, len(clash_counts)), _MANY_CLASHES)
    meets &= is_hopeful[move]
    return _Meetings(move[meets], free[guests[meets]], free[near[hosts[meets]]])


def _as_joints(placement: Placement, moves: Moves, met: _Meetings) -> tuple[Array, Motion, Motion]:
    """Rows of socket and knob, with the poses that the socket's piece and the knob's would have after the move."""
    guest, host = placement.locks.piece[met.guest], placement.locks.piece[met.host]
    moved = Motion(
        turn=moves.turn[met.move] * placement.turn[guest],
        shift=moves.turn[met.move] * placement.shift[guest] + moves.shift[met.move],
    )
    still, knob_moves = placement.pose(host), placement.locks.is_knob[met.guest]
    pairs = np.where(knob_moves, (met.host, met.guest), (met.guest, met.host)).T
    return pairs, Motion(*np.where(knob_moves, still, moved)), Motion(*np.where(knob_moves, moved, still))


def _worth(matches: Matches, rows: Array, socket: Motion, knob: Motion, play: Array | float) -> Array:
    """Each joint's score, less a cost for how far its pieces are from the way that they fit best."""
    fits, middle = matches.fits[rows], matches.middles[matches.pairs[rows, 1]]
    at_best = socket.turn * (fits["turn"] * middle + fits["shift"]) + socket.shift
    drift = abs(at_best - (knob.turn * middle + knob.shift))
    twist = _HALF_SIDE * np.angle(socket.turn * fits["turn"] / knob.turn)
    cost = _PLAY_WEIGHT * np.log1p((drift**2 + twist**2) / play**2)
    return np.maximum(matches.scores[rows] - cost, WORST)


def _members(groups: Array, wanted: Array) -> tuple[Array, Array]:
    """Every pair of an index into `wanted` and an index into `groups` at which the two are equal."""
    order = np.argsort(groups, kind="stable")
    first, last = (np.searchsorted(groups[order], wanted, side) for side in ("left", "right"))
    owner, nth = repeated(last - first)
    return owner, order[first[owner] + nth]


def _tree(places: Array) -> KDTree:
    return KDTree(places, balanced_tree=False)  # quicker to build, and each is asked only once
