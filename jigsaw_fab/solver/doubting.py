"""Taking back whatever an assembly has not proved."""

import numpy as np
from scipy.spatial import KDTree

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.adjusting import adjust
from jigsaw_fab.solver.bodies import Bodies
from jigsaw_fab.solver.layout import FREE, Layout
from jigsaw_fab.solver.matches import WORST, Matches
from jigsaw_fab.solver.proposals import CLASH_COST, worth_in_place
from jigsaw_fab.solver.raster import Array

_OVER_CHANCE = 4.0  # by which what holds a piece must beat the best that chance gives
_LEAST_HOLD = 5.0
_LONE_LEAD = 6.0  # of a joint that no loop confirms, over its rivals
_TWIN_LEAD = 2.5


def take_back(layout: Layout, matches: Matches, bodies: Bodies, *, unsettled: float, weakest: float = WORST) -> Array:
    """Open the joints of pieces that are not surely placed, or whose joints average under `weakest`.

    `unsettled` is the share of the locks that were still open when the pieces were placed: the fewer there
    were to choose from, the less chance can do. Returns the joints that were opened.
    """
    opened = [np.empty((0, 2), int)]
    needed = max(matches.chance() + _OVER_CHANCE + 1.5 * np.log(unsettled), _LEAST_HOLD)
    while len(joints := layout.joints):
        adjust(layout, matches)
        worth, pieces = worth_in_place(layout, matches, joints), layout.locks.piece[joints]
        clashing = _clashing(layout, bodies, pieces)
        count = np.bincount(pieces.ravel(), minlength=len(layout.group))
        total = np.bincount(pieces.ravel(), np.repeat(worth, 2), len(count))
        total -= CLASH_COST * np.bincount(clashing.ravel(), minlength=len(count))
        # A joint or a clash that is far off is one flaw in an outline, if everything else agrees.
        hold = total + np.where(count > 2, -WORST, 0)
        shortfall = np.where(count > 0, np.maximum(needed - hold, weakest * count - total), 0)
        links = np.concatenate([pieces, clashing])
        worst_around = shortfall.copy()
        np.maximum.at(worst_around, links, shortfall[links[:, ::-1]])
        doubtful = ((shortfall > 0) & (shortfall == worst_around))[pieces].any(axis=1)
        if not doubtful.any():
            lone = _bridges(len(count), pieces)
            doubtful = lone & ((worth < needed) | (worth - _rivals(layout, matches, joints, lone) < _LONE_LEAD))
        if not doubtful.any():
            break
        opened.append(joints[doubtful])
        layout.open(joints[doubtful])
        weakest = WORST
    return np.concatenate(opened)


def look_alikes(layout: Layout, matches: Matches) -> Array:
    """Rows of two pieces that could change places about as well: the first is placed, the second may be loose."""
    locks, joints = layout.locks, layout.joints
    score = np.zeros(len(locks))
    score[joints] = matches.scores[matches.rows(joints)][:, None]
    count = np.bincount(locks.piece[joints].ravel(), minlength=len(layout.group))
    losses: dict[tuple[int, int], dict[int, float]] = {}
    for way in (1, -1):
        held, rival = matches.pairs[:, ::way].T
        loss = score[held] - matches.scores
        rows = (layout.mate[held] != FREE) & (layout.mate[held] != rival) & (loss < 2 * _TWIN_LEAD)
        for lock, other, lost in zip(held[rows], locks.piece[rival[rows]], loss[rows], strict=True):
            own = losses.setdefault((int(locks.piece[layout.mate[lock]]), int(other)), {})
            own[lock] = min(own.get(lock, np.inf), lost)
    fitting = {pair: sum(own.values()) for pair, own in losses.items() if len(own) == count[pair[0]]}
    twins = [
        (placed, other)
        for (placed, other), lost in fitting.items()
        if placed != other and lost + (fitting.get((other, placed), np.inf) if count[other] else 0) < _TWIN_LEAD
    ]
    return np.array(twins, int).reshape(-1, 2)


def _clashing(layout: Layout, bodies: Bodies, joined: Array) -> Array:
    """Rows of two pieces of one group that cannot both be where they are."""
    places = np.column_stack([ring.as_pairs(layout.shift), 1e4 * layout.group])
    guest, host = KDTree(places).query_pairs(2 * np.quantile(bodies.reach, 0.9), output_type="ndarray").T
    back = layout.turn[host].conj()
    clash = bodies.clash(guest, host, back * layout.turn[guest], back * (layout.shift[guest] - layout.shift[host]))
    # A joint's own misfit is in its worth already.
    clash &= ~np.isin(guest * len(places) + host, np.sort(joined) @ [len(places), 1])
    return np.stack([guest[clash], host[clash]], axis=1)


def _rivals(layout: Layout, matches: Matches, joints: Array, lone: Array) -> Array:
    """For each joint, the best score that either lock has with another lock that no loop holds."""
    unproved = layout.mate == FREE
    unproved[joints[lone]] = True
    rows = unproved[matches.pairs].all(axis=1) & (layout.mate[matches.pairs[:, 0]] != matches.pairs[:, 1])
    best = np.full(len(unproved), -np.inf)
    np.maximum.at(best, matches.pairs[rows], matches.scores[rows, None])
    return best[joints].max(axis=1)


def _bridges(count: int, links: Array) -> Array:
    """Which links lie on no loop. Each link outside a spanning forest closes one loop through it."""
    around: list[list[tuple[int, int]]] = [[] for _ in range(count)]
    for index, (one, other) in enumerate(links.tolist()):
        around[one].append((other, index))
        around[other].append((one, index))
    level, parent = [-1] * count, [(-1, -1)] * count
    bridge = np.zeros(len(links), bool)
    for root in range(count):
        reached = [root] if level[root] < 0 else []
        for piece in reached:
            level[piece] = max(level[piece], 0)
            for other, index in around[piece]:
                if level[other] < 0:
                    level[other], parent[other], bridge[index] = level[piece] + 1, (piece, index), True
                    reached.append(other)
    for one, other in links[~bridge].tolist():
        while one != other:
            one, other = (one, other) if level[one] > level[other] else (other, one)
            one, index = parent[one]
            bridge[index] = False
    return bridge
