import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from jigsaw_fab.geometry.groups import Groups, connected


@pytest.mark.parametrize("links", [0, 40, 300])
def test_groups_are_those_that_scipy_finds(links):
    pairs = np.random.default_rng(links).integers(0, 100, (links, 2))
    own, (_, theirs) = connected(100, pairs), connected_components(coo_array((np.ones(links), pairs.T), (100, 100)))
    assert np.array_equal(own[:, None] == own, theirs[:, None] == theirs)


def test_links_one_at_a_time_give_the_same_groups():
    pairs, groups = np.random.default_rng(0).integers(0, 100, (70, 2)), Groups()
    for one, other in pairs.tolist():
        groups.link(one, other)
    own, at_once = np.array([groups.of(thing) for thing in range(100)]), connected(100, pairs)
    assert np.array_equal(own[:, None] == own, at_once[:, None] == at_once)
