import numpy as np
import pytest
from scipy.spatial.distance import cdist

from jigsaw_fab.measure import near_rows


@pytest.mark.parametrize("reach", [0.05, 0.3, 2])
def test_every_near_pair_is_found_and_no_other(reach):
    these, those = np.split(np.random.default_rng(0).random((260, 4)), [60])
    apart, pairs = cdist(these, those, "chebyshev"), near_rows.pairs_within(these, those, reach)
    assert sorted(np.c_[pairs.these, pairs.those].tolist()) == np.argwhere(apart < reach).tolist()
    assert pairs.apart == pytest.approx(apart[pairs.these, pairs.those])
    assert near_rows.all_apart(these, those) == pytest.approx(apart, abs=1e-6)
