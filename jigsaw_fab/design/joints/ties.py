"""Edges that follow the picture stay as they are drawn. Just enough of them get a lock to hold the whole together."""

import numpy as np

from jigsaw_fab.design.joints.joiner import Joiner
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.measure.hold import Hold, measure_hold

_TIES_BETWEEN = 2  # two patches of colour, so that one does not hang from the other by a single lock
_BEST_LENGTH = 0.9  # pitches: long enough for a lock, and no more of the line is lost than need be


def plan_ties(joiner: Joiner) -> None:
    """Those that will surely be needed are joined with all the other edges, while there is still room for them."""
    if not joiner.followed or joiner.rules.limits.as_drawn:
        return
    plain, planned = joiner.plain, set[int]()
    would_hold = measure_hold(plain, np.array([edge not in joiner.followed for edge in plain.inner_indices], bool))
    for _ in range(_TIES_BETWEEN):
        planned.update(ties_to_try(joiner, would_hold, {plain.edges[edge].curve for edge in planned}))
    joiner.followed -= planned


def ties_to_try(joiner: Joiner, hold: Hold, tried: set[Curve]) -> list[int]:
    """One for each loose piece, and those that would connect the groups."""
    plain, best = joiner.plain, _BEST_LENGTH * joiner.rules.cell
    spare = [edge for edge in joiner.followed if edge not in joiner.redrawn and plain.edges[edge].curve not in tried]
    group_of, loose, chosen = hold.group_of.copy(), set(hold.loose.tolist()), []
    for edge in sorted(spare, key=lambda edge: abs(np.log(plain.edges[edge].curve.length / best))):
        pair = plain.edges[edge].left, plain.edges[edge].right
        one, other = group_of[list(pair)]
        if one != other or not loose.isdisjoint(pair):
            chosen.append(edge)
            loose.difference_update(pair)
            group_of[group_of == one] = other
    return chosen
