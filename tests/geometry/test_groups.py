import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from jigsaw_fab.geometry.groups import connected


@pytest.mark.parametrize("links", [0, 40, 300])
def test_groups_are_those_that_scipy_finds(links):
    pairs = np.random.default_rng(links).integers(0, 100, (links, 2))
    own, (_, theirs) = connected(100, pairs), connected_components(coo_array((np.ones(links), pairs.T), (100, 100)))
    assert np.array_equal(own[:, None] == own, theirs[:, None] == theirs)
