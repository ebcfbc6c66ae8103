"""Work on many curves at once gives what the plain way gives."""

import gc
import weakref

import numpy as np
import pytest
import shapely

from jigsaw_fab.geometry.cells import cell_seams, cell_seams_after, nearest_sites
from jigsaw_fab.geometry.chains import Chain, CurveCache, all_rounded
from jigsaw_fab.geometry.curve import Curve, join
from jigsaw_fab.geometry.parallel import each_in_chunks, in_background, in_chunks, on_all_cores


def scattered(count, seed=0):
    return np.random.default_rng(seed).random((count, 2)) @ np.array([200, 150j])


def as_set(curves):
    return {(tuple(curve.points.round(3)), tuple(curve.bulges.round(3))) for curve in curves}


@pytest.mark.parametrize("count", [0, 1, 125, 126, 1000])
def test_chunks_keep_their_order(count):
    numbers = np.arange(count)
    discs = shapely.buffer(shapely.points(numbers, 0), 1 + numbers, quad_segs=40)
    assert np.array_equal(in_chunks(shapely.area, discs), shapely.area(discs))
    assert list(each_in_chunks(lambda some: map(str, some), range(count))) == list(map(str, range(count)))


def test_an_error_on_another_core_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(on_all_cores(lambda number: 1 / number, [3, 2, 1, 0, 1]))
    with in_background(lambda: list(on_all_cores(lambda number: 1 / number, [1, 0]))) as work:
        assert isinstance(work.exception(), ZeroDivisionError)


def test_a_chain_walks_its_curves_either_way():
    first = Curve(np.array([0, 5, 10 + 0j]), np.array([0.1, -0.2]))
    second = Curve(np.array([0, 5j, 10 + 0j]), np.array([0.3, 0.4]))
    [loop] = Chain.of([first, second]).loops([[(0, 1), (1, -1)]]).curves()
    assert as_set([loop]) == as_set([join([first, second.reversed()])])


def test_only_a_repeat_within_a_curve_counts():
    curves = [Curve.through(points) for points in ([0, 1], [1, 2, 2, 3], [3, 4], [4, 5, 5 + 1e-7])]
    assert Chain.of(curves).with_repeats() == [1]
    assert [len(curve.points) for curve in all_rounded(curves)] == [2, 3, 2, 2]


def test_a_memo_works_once_and_keeps_no_curve_alive():
    asked, curves = [], [Curve.through([0, length]) for length in (1, 2)]
    lengths = CurveCache(lambda new: [asked.append(len(new)) or curve.length for curve in new])
    assert (lengths(curves[:1]), lengths(curves), asked) == ([1], [1, 2], [1, 1])
    watched = weakref.ref(curves.pop())
    gc.collect()
    assert watched() is None


@pytest.mark.parametrize("count", [2, 30, 900])
def test_nearest_sites_are_nearest_even_in_a_cluster(count):
    sites, points = scattered(count) * np.linspace(0.05, 1, count), scattered(500, seed=1)
    assert np.array_equal(nearest_sites(sites, points), np.abs(points[:, None] - sites).argmin(axis=1))


@pytest.mark.parametrize("curved", [False, True])
def test_cell_walls_after_a_move_are_those_drawn_afresh(curved):
    sites = scattered(80)
    seams = all_rounded(cell_seams(sites, 200, 150, curved=curved))
    sites[7] += 4 + 3j
    after = cell_seams_after(seams, sites, 200, 150)
    assert as_set(after) == as_set(all_rounded(cell_seams(sites, 200, 150, curved=curved)))
    assert len(set(after) & set(seams)) > 0.8 * len(seams)
