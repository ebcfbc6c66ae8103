"""Which things a list of links ties together."""

import numpy as np
import scipy

from jigsaw_fab.geometry.curve import Ints


def connected(count: int, links: Ints) -> Ints:
    """A label for each of `count` things, shared by those that rows of `links` connect."""
    graph = scipy.sparse.coo_array((np.ones(len(links)), links.T), shape=(count, count))
    return scipy.sparse.csgraph.connected_components(graph, directed=False)[1]
