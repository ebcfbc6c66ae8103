"""Assembling pieces that are known to lie round a hole.

They form a chain with at most one loop, so the solver can prove few of their joints. But of all the ways in which
they go together, hardly any other closes a place in.
"""

from collections.abc import Iterator

import numpy as np

from jigsaw_fab.progress import silent
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.assemble.adjustment import adjust
from jigsaw_fab.solver.assemble.bodies import Bodies
from jigsaw_fab.solver.assemble.growth import grow
from jigsaw_fab.solver.assemble.placement import Placement
from jigsaw_fab.solver.assemble.proposals import worth_in_place
from jigsaw_fab.solver.gaps.among_pieces import empty_places
from jigsaw_fab.solver.match.matches import Matches

_MOST_IN_RING = 16  # pieces; more have loops enough to prove their joints
_TRIES = 40
_DOUBT = 3.5  # a score: the spread of the handicaps that make each try differ
_RING_WORTH = 14.0  # a score, for all the pieces being beside one hole
_LARGER_COST = 7.0  # a score, for each piece more that such a hole lacks
_ONE_PIECE = 1.3  # typical areas


def close_in(placement: Placement, matches: Matches, bodies: Bodies) -> Placement:
    """With the likely joints closed as well as the certain ones."""
    grow(placement, matches, bodies, {}, silent)
    if len(placement.group) > _MOST_IN_RING:
        return placement
    tries = {each.mate.tobytes(): each for each in (placement, *_other_ways(placement, matches, bodies))}
    return max(tries.values(), key=lambda each: _merit(each, matches))


def _other_ways(first: Placement, matches: Matches, bodies: Bodies) -> Iterator[Placement]:
    random = np.random.default_rng(0)
    for _ in range(_TRIES):
        placement = Placement.loose(len(first.group), first.locks)
        with matches.swayed(random.normal(_DOUBT / 2, _DOUBT, len(matches.scores))):
            grow(placement, matches, bodies, {}, silent)
        yield placement


def _merit(placement: Placement, matches: Matches) -> float:
    adjust(placement, matches)
    merit = worth_in_place(placement, matches, placement.joints).sum()
    for place in empty_places(placement, matches.rims):
        if len(place.neighbours) == len(placement.group):
            merit += _RING_WORTH - _LARGER_COST * max(ring.area(place.outline) - _ONE_PIECE, 0)
    return float(merit)
