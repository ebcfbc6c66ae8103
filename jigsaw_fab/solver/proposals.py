"""What would follow if two groups were put together at one joint: the other joints, and the clashes."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from jigsaw_fab.solver.bodies import Bodies
from jigsaw_fab.solver.layout import FREE, Layout
from jigsaw_fab.solver.matches import WORST, Matches
from jigsaw_fab.solver.raster import Array

NEARBY = 3.2  # further from a joint, its angle is too uncertain to say much
_SAME_PLACE = 0.16  # between the middles of a knob and its socket
_ANGLE_ERROR = 0.012  # radians, of a pose that rests on one joint
_PLAY = 0.035  # how far a true joint is from closing, before the poses are adjusted
_PLAY_WEIGHT = 2.5
CLASH_COST = 8.0
_APART = 1e4  # between groups, along a tree's third axis


@dataclass(frozen=True)
class Proposals:
    """Proposal `i` moves the group `moving[i]` onto `host[i]`, and closes the `rows` whose `owner` is `i`."""

    moving: Array
    host: Array
    turn: Array
    shift: Array
    place: Array  # of the first joint, in the host's frame
    total: Array
    owner: Array
    rows: Array


def propose(layout: Layout, matches: Matches, bodies: Bodies, anchors: Array, reach: float = NEARBY) -> Proposals:
    """One proposal for each anchor, which is a row of `matches`; pieces beyond `reach` of it are not judged."""
    locks, fits = matches.locks, matches.fits[anchors]
    socket, knob = locks.piece[matches.pairs[anchors]].T
    turn = layout.turn[socket] * fits["turn"] / layout.turn[knob]
    shift = layout.place(socket, fits["shift"]) - turn * layout.shift[knob]
    knob_moves = layout.group_sizes[knob] <= layout.group_sizes[socket]
    turn, shift = np.where(knob_moves, turn, turn.conj()), np.where(knob_moves, shift, -shift * turn.conj())
    moving, host = layout.group[np.where(knob_moves, (knob, socket), (socket, knob))]
    middles = layout.place(locks.piece, matches.middles)
    place = middles[np.where(knob_moves, *matches.pairs[anchors].T)]

    def moved(groups: Array, points: Array) -> tuple[Array, Array, Array]:
        """For things in these groups at these points: the proposal, the thing, and where it would be."""
        owner, things = _members(groups, moving)
        there = turn[owner] * points[things] + shift[owner]
        near = abs(there - place[owner]) < reach
        return owner[near], things[near], there[near]

    owner, guests, there = moved(layout.group, layout.shift)
    ranks = list(range(1, min(8, len(layout.group)) + 1))
    distance, hosts = _tree(layout.shift, layout.group).query(_spaced(there, host[owner]), ranks)
    crushed = (distance < bodies.core[guests, None] + bodies.core[hosts] - 0.15).any(axis=1)
    possible = np.bincount(owner, crushed, len(anchors)) == 0
    entry, rank = np.nonzero((distance < bodies.reach[guests, None] + bodies.reach[hosts]) & possible[owner, None])
    guests, hosts, owner = guests[entry], hosts[entry, rank], owner[entry]
    back = layout.turn[hosts].conj()
    clashes = bodies.clash(
        guests, hosts, back * turn[owner] * layout.turn[guests], back * (there[entry] - layout.shift[hosts]), _ANGLE_ERROR * abs(there[entry] - place[owner])
    )
    total = np.where(possible, -CLASH_COST * np.bincount(owner, clashes, len(anchors)), -np.inf)
    count = len(layout.group)
    clashing = ((owner * count + guests) * count + hosts)[clashes]

    free = np.flatnonzero(layout.mate == FREE)
    groups, is_knob = layout.group[locks.piece[free]], locks.is_knob[free]
    owner, guests, there = moved(groups, middles[free])
    distance, hosts = _tree(middles[free], 2 * groups + is_knob).query(
        _spaced(there, 2 * host[owner] + ~is_knob[guests]), distance_upper_bound=_SAME_PLACE
    )
    meets = np.isfinite(distance) & (total[owner] > -3.5 * CLASH_COST)
    owner, guests, hosts = owner[meets], free[guests[meets]], free[hosts[meets]]
    guest_is_knob = locks.is_knob[guests]
    rows = matches.rows(np.where(guest_is_knob, (hosts, guests), (guests, hosts)).T)
    spin, offset = turn[owner], shift[owner]
    poses = [
        (np.where(moves, spin, 1) * layout.turn[piece], np.where(moves, spin * layout.shift[piece] + offset, layout.shift[piece]))
        for piece, moves in zip(locks.piece[matches.pairs[rows]].T, (~guest_is_knob, guest_is_knob), strict=True)
    ]
    play = _PLAY * (1 + 0.3 * abs(middles[hosts] - place[owner]))
    worth = _worth(matches, rows, *poses, play)
    # A joint that clashes has been paid for already.
    paid = np.isin((owner * count + locks.piece[guests]) * count + locks.piece[hosts], clashing)
    total += np.bincount(owner, np.where(paid, np.maximum(worth, 0), worth), len(anchors))
    return Proposals(moving, host, turn, shift, place, total, owner, rows)


def worth_in_place(layout: Layout, matches: Matches, joints: Array) -> Array:
    """What each joint counts for where its pieces now lie."""
    rows = matches.rows(joints)
    poses = [(layout.turn[piece], layout.shift[piece]) for piece in matches.locks.piece[joints].T]
    return _worth(matches, rows, *poses, _PLAY / 2)


def meeting_locks(layout: Layout, matches: Matches) -> Array:
    """Rows of a free socket and a free knob that lie at one place in one group."""
    locks = matches.locks
    middles, groups = layout.place(locks.piece, matches.middles), layout.group[locks.piece]
    sockets, knobs = (np.flatnonzero((layout.mate == FREE) & kind) for kind in (~locks.is_knob, locks.is_knob))
    distance, nearest = _tree(middles[knobs], groups[knobs]).query(
        _spaced(middles[sockets], groups[sockets]), distance_upper_bound=_SAME_PLACE
    )
    pairs = np.stack([sockets[np.isfinite(distance)], knobs[nearest[np.isfinite(distance)]]], axis=1)
    pairs = pairs[np.unique(pairs[:, 1], return_index=True)[1]]
    return pairs[np.diff(locks.piece[pairs])[:, 0] != 0]


def _worth(
    matches: Matches, rows: Array, socket: tuple[Array, Array], knob: tuple[Array, Array], play: Array | float
) -> Array:
    """Each joint's score, less a cost for how far its pieces are from the way that they fit best."""
    fits, middle = matches.fits[rows], matches.middles[matches.pairs[rows, 1]]
    drift = socket[0] * (fits["turn"] * middle + fits["shift"]) + socket[1] - (knob[0] * middle + knob[1])
    twist = 0.5 * np.angle(socket[0] * fits["turn"] / knob[0])
    return np.maximum(matches.scores[rows] - _PLAY_WEIGHT * np.log1p((abs(drift) ** 2 + twist**2) / play**2), WORST)


def _members(groups: Array, wanted: Array) -> tuple[Array, Array]:
    """Every pair of an index into `wanted` and an index into `groups` at which the two are equal."""
    order = np.argsort(groups, kind="stable")
    first, last = (np.searchsorted(groups[order], wanted, side) for side in ("left", "right"))
    owner = np.repeat(np.arange(len(wanted)), last - first)
    return owner, order[np.arange(len(owner)) - np.repeat(np.cumsum(last - first) - last, last - first)]


def _spaced(points: Array, groups: Array) -> Array:
    return np.stack([points.real, points.imag, groups * _APART], axis=1)


def _tree(points: Array, groups: Array) -> KDTree:
    return KDTree(_spaced(points, groups), balanced_tree=False)
