import numpy as np
import pytest
import shapely

from jigsaw_fab.geometry.near_lines import Lines, LineStore
from jigsaw_fab.geometry.polylines import to_xy


def walks(seed, count):
    steps = np.random.default_rng(seed).normal(0, 2, (count, 6, 2)) @ (1, 1j)
    steps[:, 0] *= 8
    return steps.cumsum(axis=1)


@pytest.mark.parametrize("reach", [0.001, 1, 30])
def test_the_pairs_are_those_that_shapely_finds(reach):
    these, those = walks(0, 40), walks(1, 70)
    is_near = shapely.dwithin(shapely.linestrings(to_xy(these))[:, None], shapely.linestrings(to_xy(those)), reach)
    np.fill_diagonal(is_near, False)
    pairs = Lines.of_rows(these, np.arange(40)).pairs_near(Lines.of_rows(those, np.arange(70)), reach)
    assert sorted(pairs.tolist()) == np.argwhere(is_near).tolist() != []


def test_a_store_has_only_the_last_line_of_each_owner():
    store, probe = LineStore(3), Lines.of_rows(np.array([[0, 10 + 0j]]), np.array([9]))
    store.put(Lines.of_rows(np.array([[1j, 10 + 1j]] * 3), np.arange(3)))
    store.put(Lines.of_rows(np.array([[5j, 5 + 5j, 10 + 5j]]), np.array([0])))
    store.drop([1])
    assert store.lines.runs["owner"][probe.pairs_near(store.lines, 2)[:, 1]].tolist() == [2]
    assert store.is_missing.tolist() == [False, True, False]
