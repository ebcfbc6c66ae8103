"""Which things a list of links ties together."""

import numpy as np

from jigsaw_fab.geometry.curve import Ints


def connected(count: int, links: Ints) -> Ints:
    """A label from 0 for each of `count` things, shared by those that rows of `links` connect.

    SciPy has this too, but takes longer to load than a puzzle of a thousand pieces takes to measure.
    """
    roots, ends = np.arange(count), np.asarray(links, int).reshape(-1, 2)
    while len(ends := np.sort(ends[ends[:, 0] != ends[:, 1]])):
        np.minimum.at(roots, ends[:, 1], ends[:, 0])
        while not np.array_equal(roots, further := roots[roots]):
            roots = further
        ends = roots[ends]
    return np.unique(roots, return_inverse=True)[1]


class Groups:
    """The same for links that come one at a time."""

    def __init__(self) -> None:
        self._parents: dict[int, int] = {}

    def of(self, thing: int) -> int:
        """One member stands for each group."""
        while (parent := self._parents.get(thing, thing)) != thing:
            self._parents[thing] = self._parents.get(parent, parent)  # halves the way for the next time
            thing = self._parents[thing]
        return thing

    def link(self, one: int, other: int) -> None:
        self._parents[self.of(other)] = self.of(one)
