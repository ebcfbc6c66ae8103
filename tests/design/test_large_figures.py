"""Figures of several pieces, and the pieces round figures."""

import numpy as np
import pytest
import shapely

from jigsaw_fab import Design, check
from jigsaw_fab.artwork.figures.figure import load_figure
from jigsaw_fab.catalogue import builtin_figures
from jigsaw_fab.design.edits import actions as edits
from jigsaw_fab.measure.hold import grips
from jigsaw_fab.measure.twins import closest_twins
from tests.design.edits.revisions import opened
from tests.making import assert_guarantees, design, generated, made
from tests.readers import dxf_paths, on_layer, pieces_between

ROOM = {"size": "200x170", "pieces": 64}
DIVIDED = [name for name in builtin_figures() if b'id="cuts"' in builtin_figures()[name].read_bytes()]
BODY = '<rect x="10" y="10" width="180" height="90" rx="30"'
DRAWINGS = {
    "strokes": f'{BODY} fill="black"/><path d="M70 5V105M130 5V105" stroke="red"/>',
    "line art": f'{BODY} fill="none" stroke="black"/><path d="M70 10V100M130 10V100" stroke="black"/>',
    "colours": f'{BODY} fill="navy"/><rect x="70" y="10" width="60" height="90" fill="orange"/>',
}


def own(tmp_path, drawing, size):
    (path := tmp_path / "own.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 110">{drawing}</svg>'
    )
    return design(whimsies=f"{path}@50%,50%,{size}", **ROOM)[1]


def test_a_dozen_figures_or_more_have_cuts():
    assert len(DIVIDED) >= 12


@pytest.mark.sweep(6)
@pytest.mark.parametrize("name", DIVIDED)
def test_a_large_figure_is_several_pieces_that_lock_and_keep_its_shape(name):
    plan, tiling, measured = design(whimsies=f"{name}@50%,50%,100", **ROOM)
    assert_guarantees(plan, tiling, measured)
    within = [edge.curve for edge in tiling.inner_edges if {edge.left, edge.right} <= tiling.whimsies.keys()]
    assert len(tiling.whimsies) >= 3
    assert (grips(within) > 0.3).any()
    drawn = shapely.Polygon(load_figure(name).shapes[0].exterior).area * 100**2
    assert shapely.area(tiling.polygons[list(tiling.whimsies)]).sum() == pytest.approx(drawn, rel=0.06)
    assert measured.longest_reach.ratio <= 9


def test_at_its_usual_size_it_is_one_piece():
    assert len(design(whimsies="horse", **ROOM)[1].whimsies) == 1


@pytest.mark.parametrize("drawing", DRAWINGS.values(), ids=DRAWINGS)
def test_a_makers_drawing_is_cut_where_it_shows_parts(tmp_path, drawing):
    tiling = own(tmp_path, drawing, 110)
    middles = sorted(piece.centroid.x for piece in tiling.polygons[list(tiling.whimsies)])
    assert middles == pytest.approx([65, 100, 135], abs=4)


def test_a_badge_or_a_gradient_is_not_cut(tmp_path):
    fade = '<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient>'
    drawing = f'{fade}{BODY} fill="url(#g)"/><circle cx="100" cy="55" r="30" fill="gold"/>'
    assert len(own(tmp_path, drawing, 110).whimsies) == 1


def test_its_pieces_reach_the_cut_file_and_pass_the_check(tmp_path):
    wanted = Design(whimsies="butterfly@50%,50%,90", seed=1, **ROOM)
    _, tiling = made(tmp_path, None, wanted, profiles="laser", formats="dxf", kerf=0)
    cut = pieces_between(on_layer(dxf_paths(tmp_path / "laser/sheet-1.dxf"), "CUT"))
    assert sorted(shapely.area(cut)) == pytest.approx(sorted(shapely.area(tiling.polygons)), rel=0.005)
    assert not check(tmp_path / "laser/sheet-1.dxf").faults + check(tmp_path / "puzzle.json").faults


def test_it_moves_as_one_and_shrinks_to_one_piece():
    version = opened("voronoi", whimsies="horse@50%,50%,100", **ROOM)
    moved = edits.move_whimsy(version, 0, 8 + 5j, 15)
    small = edits.redraw_whimsy(moved, 0, load_figure("horse"), 0.45)
    assert [len(each.tiling.whimsies) for each in (moved, small)] == [len(version.tiling.whimsies), 1]


def closest_of_all(tiling):
    """Among the joints, with those inside figures."""
    edges = [edge for edge in tiling.inner_edges if (edge.left in tiling.whimsies) == (edge.right in tiling.whimsies)]
    joints = [edge.curve for edge in edges if grips([edge.curve])[0] > 0.3]
    assert sum(edge.left in tiling.whimsies for edge in edges) >= 4
    return closest_twins(joints)[0].distance


@pytest.mark.parametrize(("options", "apart"), [({"lock": "coral"}, 0.8), ({}, 0.5), ({"distinct": 0.6}, 0.6)])
def test_the_knobs_within_figures_are_unlike_every_other(options, apart):
    figures = ["horse@27%,50%,90", "butterfly@73%,50%,90"]
    _, tiling, measured = design(whimsies=figures, size="260x160", pieces=80, layout="voronoi", **options)
    assert measured.closest_twins == pytest.approx(closest_of_all(tiling), abs=0.01)
    assert measured.closest_twins >= apart


def test_a_figure_that_is_added_twice_by_hand_has_knobs_of_its_own():
    version = opened("voronoi", size="260x160", pieces=80)
    for place in (70 + 80j, 190 + 80j):
        version = edits.add_whimsy(version, load_figure("butterfly@,,90"), place)
    assert closest_of_all(version.tiling) >= 0.45


@pytest.mark.parametrize("layout", ["grid", "voronoi"])
def test_the_pieces_round_figures_are_even_with_hardly_any_merged(layout):
    puzzle = generated(layout=layout, lock="none", size="300x200", pieces=120, whimsies="mixed:10")
    areas = shapely.area(puzzle.tiling.without_whimsies().polygons)
    assert (areas.min() > 0.42 * np.median(areas), areas.max() < 2 * np.median(areas)) == (True, True)
    assert len(puzzle.draft.erased) <= 0.05 * len(areas)


@pytest.mark.parametrize(("size", "pieces"), [("300x200", 100), ("750x500", 200)])
def test_a_word_is_in_proportion_to_the_puzzle(size, pieces):
    plan, tiling, _ = design(size=size, pieces=pieces, lock="none", whimsies="word:Anna")
    left, _, right, _ = tiling.polygons[-1].bounds
    assert 0.25 < (right - left) / plan.size[0] < 0.56
