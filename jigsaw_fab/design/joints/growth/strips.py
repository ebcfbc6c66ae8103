"""Strips of a puzzle that grow in step, each on its own core. The puzzle alone sets them, so all computers agree."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from jigsaw_fab import kernels
from jigsaw_fab.geometry.chains import ends_of
from jigsaw_fab.geometry.curve import Curve, Flags, Ints, Points
from jigsaw_fab.geometry.resampling import Polylines, spaced

_FEWEST_DIVIDED, _EDGES_A_PAIR = 100, 4000  # strips come in pairs
_POSTS_IN_REACH = 7  # limb widths from a strip's seams: the deepest limb, and what it keeps clear of
_OF_NODES = ("owners", "along", "from_corner")


class Strip(NamedTuple):
    own: Flags  # of the growing edges
    near: Flags  # those of other strips that may meet them: they move along in each round, and are then let go
    places: Points  # of the posts in reach
    posts: Any
    lines: Polylines

    def grown(self, among: Sequence["Strip"], spacing: float, given: Mapping[str, Any]) -> "Strip":
        """After one more round."""
        parts = [self.lines, *(each.lines.of_owners(self.near) for each in among if (each.own & self.near).any())]
        nodes = {name: np.concatenate([getattr(each, name) for each in parts]) for name in _OF_NODES}
        points = np.concatenate([*(each.points for each in parts), self.places])
        counts = {"count": len(nodes["owners"]), "post_count": len(self.places)}
        kernels.run("grow", **{**given, "posts": self.posts}, points=points, **nodes, **counts)
        owners = self.lines.owners
        return self._replace(lines=spaced(points[: len(owners)], owners, spacing, is_smooth=True))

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
