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


def test_the_nearest_row_is_never_one_of_its_own():
    rows = np.random.default_rng(0).random((200, 19))
    apart = cdist(rows[:30], rows, "chebyshev")
    apart[np.arange(30)[:, None] == np.arange(200) % 50] = np.inf
    nearest, least = near_rows.nearest_others(rows[:30], rows, 50)
    assert nearest.tolist() == apart.argmin(axis=1).tolist()
    assert least == pytest.approx(apart.min(axis=1), abs=1e-6)
