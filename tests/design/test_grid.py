import re

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from jigsaw_fab.errors import DesignError
from jigsaw_fab.fabricate.cut.strokes import chain_edges
from jigsaw_fab.geometry.curve import join
from jigsaw_fab.measure.twins import closest_twins
from tests.making import assert_guarantees, assert_interlocks, assert_tiles, assert_walls, design, edge_twins


@pytest.mark.sweep(2)
@pytest.mark.parametrize(
    ("grid", "size", "locks", "edges", "seed"),
    [
        *(("15x10", "300x200", 0.5, 0.5, seed) for seed in range(6)),
        ("40x25", "800x500", 0.35, 0.4, 1),
        ("40x25", "640x400", 0.27, 0.3, 2),
    ],
)
def test_default_grids_keep_the_guarantees(grid, size, locks, edges, seed):
    _, tiling, measured = design(grid=grid, size=size, seed=seed)
    assert_tiles(tiling)
    assert_walls(tiling.polygons, 0.12 * tiling.pitch)
    assert_interlocks(tiling, 0.3, most=4)
    assert all(edge.locked for edge in tiling.inner_edges)
    assert measured.closest_twins >= locks
    assert edge_twins(tiling) >= edges


@settings(max_examples=40)
@given(
    columns=st.integers(2, 6),
    rows=st.integers(1, 5),
    pitch=st.sampled_from([6, 9, 12, 20, 150]),
    stretch=st.sampled_from([1, 1, 0.5, 2.9]),
    rounding=st.sampled_from([0, 0.01, 0.5]),
    options=st.fixed_dictionaries(
        {
            "seed": st.integers(0, 10**6),
            "knob_size": st.sampled_from([0.6, 1, 1.4]),
            "irregularity": st.sampled_from([0, 0.5, 1]),
            "min_wall": st.sampled_from([None, None, 0, 4]),
            "distinct": st.sampled_from([None, None, 0, 1]),
        }
    ),
)
def test_extreme_options_give_a_valid_puzzle_or_a_refusal(columns, rows, pitch, stretch, rounding, options):
    size = (columns * pitch * stretch, rows * pitch)
    try:
        plan, tiling, measured = design(grid=(columns, rows), size=size, corner_radius=rounding * min(size), **options)
    except DesignError:
        return
    assert_guarantees(plan, tiling, measured)
    assert (measured.closest_twins or np.inf) >= (options["distinct"] or 0)


@pytest.mark.parametrize("options", [{"size": "60x40"}, {"size": "300x200", "min_wall": 7}], ids=str)
def test_a_refusal_names_a_size_and_a_count_that_work(options):
    with pytest.raises(DesignError) as refusal:
        design(pieces=150, **options)
    size, pieces = re.search(r'size="(\w+)", or pieces=(\d+)', str(refusal.value)).groups()
    assert design(pieces=150, **options | {"size": size})[2].pieces == 150
    assert design(pieces=int(pieces), **options)[2].loose_pieces == 0


def test_a_distance_asked_for_is_met_or_refused():
    assert design(pieces=24, size=120, distinct=0.9)[2].closest_twins >= 0.9
    with pytest.raises(DesignError, match="cannot all be 3 mm apart"):
        design(pieces=24, size=120, distinct=3)


def test_rows_and_columns_flow_through_the_corners():
    _, tiling, _ = design(grid="6x5", irregularity=1)
    strokes = [join([edge.curve for edge in chain]) for chain in chain_edges(tiling)]
    assert len(strokes) == 5 + 4
    assert max(np.abs(stroke.kinks).max() for stroke in strokes) < np.radians(0.1)


def test_the_seed_decides_and_no_two_seeds_share_a_joint():
    first, again, other = ([e.curve for e in design(pieces=24, seed=seed)[1].inner_edges] for seed in (1, 1, 2))
    assert all(np.array_equal(a.points, b.points) for a, b in zip(first, again, strict=True))
    assert closest_twins(first + other)[0].distance > 0.05


def test_pieces_are_named_by_row_and_column_from_the_top_left():
    _, tiling, _ = design(grid="3x2", size="75x50")
    assert tiling.ids == ("r1c1", "r1c2", "r1c3", "r2c1", "r2c2", "r2c3")
    assert tiling.polygons[2].contains(shapely.Point(74, 49))
