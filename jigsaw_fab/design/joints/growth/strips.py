"""Strips of a puzzle that grow in step, each on its own core. The puzzle alone sets them, so all computers agree."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from jigsaw_fab import kernels
from jigsaw_fab.geometry.chains import ends_of
from jigsaw_fab.geometry.curve import Curve, Flags, Ints, Points
from jigsaw_fab.geometry.resampling import Polylines

_FEWEST_DIVIDED, _EDGES_A_PAIR = 100, 4000  # strips come in pairs
_POSTS_IN_REACH = 7  # limb widths from a strip's seams: the deepest limb, and what it keeps clear of
_OF_NODES = ("points", "owners", "along", "ahead")
_FIRST_GROWTH, _GROWTH = 1.5, 0.1  # of a strip's points that there is room for; and more for each round


class Strip(NamedTuple):
    own: Flags  # of the growing edges
    near: Flags  # those of other strips that may meet them: they move along in each round, and are then let go
    places: Points  # of the posts in reach
    posts: Any
    lines: Polylines

    def grown(self, among: Sequence["Strip"], spells: Any, given: Mapping[str, Any]) -> "Strip":
        """After a round for each spell. Beside other strips, that may be only one."""
        parts = [self.lines, *(each.lines.of_owners(self.near) for each in among if (each.own & self.near).any())]
        nodes = {name: np.concatenate([getattr(each, name) for each in parts]) for name in _OF_NODES}
        own, posts = len(self.lines.points), {"places": self.places, "posts": self.posts, "post_count": len(self.posts)}
        grow = partial(kernels.run, "grow", **given, **nodes, **posts, count=len(nodes["owners"]), own=own)
        room = int(own * (_FIRST_GROWTH + _GROWTH * len(spells)))
        return self._replace(lines=Polylines.filled_by(partial(grow, spells=spells, rounds=len(spells)), room))

    def curves(self) -> Iterator[tuple[int, Curve]]:
        return zip(np.flatnonzero(self.own).tolist(), self.lines.curves(), strict=True)


def divided(pairs: Ints, seams: Sequence[Curve], posts: Points, width: float) -> Iterator[tuple[Flags, Flags, Flags]]:
    """For seams between those pairs of pieces: each strip's own, those near it, and the posts in its reach."""
    ends = ends_of(seams)
    turn = 1 if np.ptp(ends.real) > np.ptp(ends.imag) else -1j
    along, post_places = (ends * turn).real, (posts * turn).real
    count = 1 if len(seams) < _FEWEST_DIVIDED else 2 * (1 + len(seams) // _EDGES_A_PAIR)
    reach = _POSTS_IN_REACH * width + np.abs(np.diff(ends)).max() / 2
    for edges in np.array_split(np.argsort(along.mean(axis=1), kind="stable"), count):
        own = np.bincount(edges, minlength=len(seams)) > 0
        near = np.isin(pairs, pairs[own]).any(axis=1) & ~own
        in_reach = (post_places > along[own].min() - reach) & (post_places < along[own].max() + reach)
        yield own, near, in_reach | (count == 1)
