"""Organic, coral and spiral cuts."""

import numpy as np
import pytest
import shapely

from jigsaw_fab import Design, Fabrication, JigsawError, Puzzle, check, export
from jigsaw_fab.design.edits import actions as edits
from jigsaw_fab.design.edits.draft_map import DraftMap
from jigsaw_fab.geometry.polylines import to_lines
from tests.design.edits.revisions import assert_sound_and_local, central_joint, opened
from tests.making import assert_guarantees, edge_twins, generated, made
from tests.readers import dxf_paths, on_layer, pieces_between

STYLES = ("organic", "coral", "spiral")
SMALL = {"size": "144x96", "pieces": 24}


def intricacy(tiling):
    return np.median(shapely.length(tiling.polygons) / np.sqrt(shapely.area(tiling.polygons)))


def unevenness(tiling):
    return np.std([edge.curve.length for edge in tiling.inner_edges])


@pytest.mark.parametrize(("lock", "least"), [("organic", 9.5), ("coral", 12), ("spiral", 7.5)])
def test_a_style_is_intricate_smooth_and_sturdy(lock, least):
    puzzle = generated(lock=lock, layout="voronoi", size="264x192", pieces=88)
    tiling = puzzle.tiling
    assert_guarantees(*puzzle[:3])
    assert (intricacy(tiling) >= least, edge_twins(tiling) >= 0.8, puzzle.survey.closest_twins >= 0.8) == (True,) * 3
    assert puzzle.survey.narrowest_wall.width >= 2.4
    assert max(np.abs(edge.curve.kinks).max(initial=0) for edge in tiling.inner_edges) < 0.01
    seams = shapely.union_all(to_lines([edge.curve for edge in DraftMap.of(puzzle.draft).plain.inner_edges]))
    tips = shapely.points(shapely.get_coordinates(to_lines([edge.curve for edge in tiling.inner_edges], 0.2)))
    assert shapely.distance(seams, tips).max() < 0.75 * tiling.pitch


@pytest.mark.parametrize("lock", STYLES)
def test_knob_size_widens_the_limbs_and_irregularity_stirs_them(lock):
    fine, stout = (generated(lock=lock, knob_size=size, **SMALL).tiling for size in (0.6, 1.4))
    calm, lively = (generated(lock=lock, irregularity=level, **SMALL).tiling for level in (0, 1))
    assert intricacy(fine) > 1.04 * intricacy(stout)
    assert unevenness(lively) > 1.15 * unevenness(calm)


def test_the_same_seed_grows_the_same_cuts():
    first, second = (generated(lock="coral", **SMALL).tiling.to_bytes() for _ in range(2))
    assert first == second


def test_a_distance_that_is_asked_for_is_met():
    assert generated(lock="spiral", distinct=0.9, double_sided=True, **SMALL).survey.closest_twins >= 0.9


@pytest.mark.parametrize("lock", STYLES)
def test_pieces_too_small_are_refused_before_anything_grows(lock):
    steps = set()
    with pytest.raises(JigsawError, match=f"too small for .* {lock} locks"):
        Puzzle.create(None, Design(lock=lock, size="300x200", pieces=1000), progress=lambda step, *_: steps.add(step))
    assert "Growing the cuts" not in steps


def test_a_die_gets_bends_that_it_can_follow_and_refuses_others(tmp_path):
    assert generated(("die",), lock="spiral", size="240x160", pieces=24).survey.tightest_radius.radius >= 1
    made(tmp_path, None, Design(lock="spiral", seed=1, **SMALL), formats="svg")
    with pytest.raises(JigsawError, match="too thin for scissors"):
        export(tmp_path, Fabrication(profiles="scissors"))


@pytest.mark.sweep(2)
@pytest.mark.parametrize(("lock", "arrange"), [("organic", "assembled"), ("coral", "spread"), ("spiral", "spread")])
def test_the_cut_file_has_the_pieces_and_passes_the_check(tmp_path, lock, arrange):
    wanted = Design(lock=lock, seed=2, whimsies="star", edge="disguised", size="170x120", pieces=30)
    report, tiling = made(tmp_path, None, wanted, profiles="laser", formats="dxf", arrange=arrange, kerf=0, gap=0)
    cut = pieces_between(on_layer(dxf_paths(tmp_path / "laser/sheet-1.dxf"), "CUT"))
    assert sorted(shapely.area(cut)) == pytest.approx(sorted(shapely.area(tiling.polygons)), rel=0.005)
    assert not check(report.folder / "laser/sheet-1.dxf").faults


@pytest.mark.sweep(3)
@pytest.mark.parametrize("lock", STYLES)
def test_edits_grow_again_only_what_is_near(lock):
    version = opened("voronoi", lock=lock, size="216x168", pieces=63)
    edge, tip = central_joint(version)
    site = min(version.draft.seams.sites, key=lambda site: abs(site - tip))
    for change in (
        lambda now: edits.redraw_joint(now, tip, flip=True),
        lambda now: edits.move_corner(now, edge.curve.start, edge.curve.start + 2j),
        lambda now: edits.move_cell(now, site, site + 3),
        lambda now: edits.merge_pieces(now, central_joint(now)[1]),
    ):
        before, version = version, change(version)
        assert assert_sound_and_local(before, version, [tip])


def test_a_blunt_corner_of_a_spread_piece_is_no_tight_bend_for_a_die(tmp_path):
    wanted = Design(lock="organic", layout="hex", size="140x100", pieces=16, seed=1)
    made(tmp_path, None, wanted, profiles="die", formats="dxf", arrange="spread", gap=0.1)
    assert not check(tmp_path / "die/sheet-1.dxf").faults
