"""How firmly each joint holds against a straight pull, and whether the joints hold the whole puzzle together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import Curve, Flags, Floats, Ints
from jigsaw_fab.geometry.groups import connected
from jigsaw_fab.geometry.polylines import flatten_all
from jigsaw_fab.model.tiling import Tiling

_FLATNESS = 0.005  # mm; chords can only understate the grip
_AT_ONCE = 500  # edges, which bounds the memory


def grips(edges: Sequence[Curve]) -> Floats:
    """The play at which each edge would let its two pieces part, pulled the easiest way.

    Seen along a pull, an edge holds where it doubles back on itself, and by as much as it does.
    A plain edge has no grip; a knob's is about half of its head less its neck.
    """
    found = np.zeros(len(edges))
    for first in range(0, len(edges), _AT_ONCE):
        points, owners = flatten_all(edges[first : first + _AT_ONCE], _FLATNESS)
        kernels.run("grips", points=points, counts=np.bincount(owners), lines=owners[-1] + 1, found=found[first:])
    return found


class Hold(NamedTuple):
    loose: Ints  # pieces with fewer than two joints, or with none to their only neighbour
    groups: int  # sets of pieces that the joints connect
    adrift: Ints  # pieces outside the largest of those
    group_of: Ints

    @property
    def is_whole(self) -> bool:
        return self.groups == 1 and not len(self.loose)


def touching_groups(tiling: Tiling) -> list[list[int]]:
    """The sets of pieces that edges connect, locked or not."""
    group_of = measure_hold(replace(tiling, whimsies={}), np.ones(len(tiling.inner_indices), bool)).group_of
    return [np.flatnonzero(group_of == group).tolist() for group in np.unique(group_of)]


def measure_hold(tiling: Tiling, holds: Flags) -> Hold:
    """What follows if these of the puzzle's inner edges hold. Whimsies need no joints."""
    count = len(tiling.ids)
    pairs = np.array([(edge.left, edge.right) for edge in tiling.inner_edges], int).reshape(-1, 2)
    neighbours = np.bincount(np.unique(np.sort(pairs), axis=0).ravel(), minlength=count)
    joints = np.bincount(pairs[holds].ravel(), minlength=count)
    group_of = connected(count, pairs[holds])
    ordinary = ~np.isin(np.arange(count), list(tiling.whimsies))
    sizes = np.bincount(group_of[ordinary], minlength=1)
    return Hold(
        np.flatnonzero(ordinary & (joints < np.clip(neighbours, 1, 2))),
        int(np.count_nonzero(sizes)),
        np.flatnonzero(ordinary & (group_of != sizes.argmax())),
        group_of,
    )
