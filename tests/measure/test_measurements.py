import numpy as np
import pytest
import shapely

from jigsaw_fab.geometry.curve import Curve, join, stack
from jigsaw_fab.geometry.polylines import to_lines
from jigsaw_fab.geometry.shapes import circle, rectangle
from jigsaw_fab.measure.hold import grips
from jigsaw_fab.measure.limbs import limb_tips
from jigsaw_fab.measure.stretches import holding_stretches, with_tails
from jigsaw_fab.measure.survey import faults_among, survey
from jigsaw_fab.measure.twins import closest_twins
from jigsaw_fab.measure.walls import narrowest_walls, thin_walls
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.topology import build_map
from tests.making import design


def tee(neck, head):
    half = np.array([10, neck / 2, neck / 2 + 2j, head / 2 + 2j, head / 2 + 5j])
    return Curve.through(np.concatenate([-half.conj(), half[::-1]]))


def dumbbell(neck, head=10):
    return shapely.union_all(
        [
            shapely.box(-10, -5, 0, 5),
            shapely.box(0, -neck / 2, 4, neck / 2),
            shapely.box(4, -head / 2, 4 + head, head / 2),
        ]
    )


def test_grip_is_the_overhang():
    assert grips([tee(3, 6), tee(3, 3), Curve.through([0, 5 + 4j, 10])]) == pytest.approx([1.5, 0, 0], abs=0.01)


def test_a_leaning_peg_slides_out_sideways():
    assert grips([Curve.through([-10, -2, 2 + 5j, 6 + 5j, 2, 10])])[0] < 0.03


def test_the_narrowest_wall_is_found_and_located():
    wall, _ = narrowest_walls(np.array([dumbbell(3)] * 50 + [dumbbell(1.7)] + [dumbbell(2)] * 50))
    assert (wall.width, wall.piece) == (pytest.approx(1.7, abs=0.01), 50)
    assert abs(wall.place - 2) < 2


def test_spikes_and_small_heads_are_found():
    spike = shapely.box(0, 0, 10, 10) | shapely.Polygon([(9, 4), (22, 5), (9, 6)])
    walls = thin_walls(np.array([dumbbell(3), spike, dumbbell(1, head=1.8), dumbbell(2)]), 2.4)
    assert {wall.piece: wall.form for wall in walls} == {1: "sliver", 2: "neck", 3: "neck"}
    assert {wall.piece: wall.width for wall in walls if wall.piece > 1} == pytest.approx({3: 2, 2: 1}, abs=0.05)


@pytest.mark.parametrize(
    ("limb", "width"),
    [
        (shapely.box(20, 10, 42, 11.2), 1.2),
        (shapely.box(20, 10, 25, 11.2), 1.2),
        (shapely.LineString([(20, 10), (34, 18)]).buffer(0.75), 1.5),
        (shapely.box(20, 8, 40, 12), 4),
        (shapely.box(20, 10, 23, 11.2), 22),  # a nib
        (shapely.Polygon([(22, 6), (34, 11), (22, 16)]), 22),  # a corner of 45°
    ],
)
def test_a_limb_with_no_head_is_a_wall(limb, width):
    pieces = np.array([shapely.box(0, 0, 30, 30)] * 200 + [shapely.box(0, 0, 22, 22) | limb])
    wall, neck = narrowest_walls(pieces)
    assert (wall.width, wall.piece, neck.width > 20) == (pytest.approx(width, abs=0.02), 200, True)
    assert [len(thin_walls(pieces, trial)) for trial in (0.95 * width, 1.05 * width)] == [0, 1]


@pytest.mark.sweep(3)
@pytest.mark.parametrize("seed", range(3))
def test_closest_twins_match_a_search_of_all_pairs(seed):
    _, tiling, _ = design(grid="5x4", size="100x80", seed=seed, distinct=0)
    joints = [edge.curve for edge in tiling.inner_edges]
    stretches = with_tails(holding_stretches(stack(joints)), 20)
    lines = shapely.segmentize(to_lines([stretches[row] for row in range(len(joints))]), 0.1)
    turned = shapely.transform(lines, np.negative)
    apart = [shapely.hausdorff_distance(lines[k], [*lines[:k], *turned[:k]]).min() for k in range(1, len(joints))]
    assert closest_twins(joints)[0].distance == pytest.approx(min(apart), abs=0.015)


@pytest.mark.parametrize(("before", "after"), [(0, 0), (14, 0), (3, 25)])
def test_one_knob_is_its_own_twin_on_an_edge_of_any_length(before, after):
    knob = tee(3, 6)
    longer = join([Curve.through([-10 - before, -10]), knob, Curve.through([10, 10 + after])]).tidied()
    [twins] = closest_twins([knob, tee(4, 8), longer.placed(5j, 1j)])
    assert (twins.distance, twins.first + twins.second) == (pytest.approx(0, abs=1e-3), 2)


def test_closed_joints_are_compared_whatever_their_turn_and_start():
    corners = np.array([0, 9, 9 + 4j, 4 + 4j, 4 + 7j, 7j])
    loop, restarted = (Curve.through(np.append(ring, ring[0])) for ring in (corners, np.roll(corners, 2)))
    [twins] = closest_twins([loop, circle(30, 5), restarted.reversed().placed(50, np.exp(0.7j)), tee(3, 6)])
    assert (twins.distance, twins.first + twins.second) == (pytest.approx(0, abs=0.05), 2)
    assert closest_twins([loop, loop.mirrored()])[0].distance > 1
    assert closest_twins([loop, loop.mirrored()], mirrors=True)[0].distance < 0.05
    assert closest_twins([circle(0, 5), circle(30, 5.4)])[0].distance == pytest.approx(0.4, abs=0.01)


def test_a_turned_copy_is_a_twin():
    joints = [tee(3, 6), tee(4, 8), tee(3, 6).reversed().placed(40 + 7j, np.exp(2j))]
    [twins] = closest_twins(joints)
    assert twins.distance < 1e-3
    assert {twins.first, twins.second} == {0, 2}


def test_the_survey_faults_plain_cuts_and_crumbs():
    tiling = build_map((rectangle(41, 20),), [Curve.through([x, x + 20j]) for x in (20, 39)])
    measured = survey(tiling, Limits(wall=2.4, gap=0.2))
    assert (measured.loose_pieces, measured.locked_groups) == (3, 3)
    assert {fault.kind for fault in measured.faults} == {"loose", "crumb", "wall"}


def test_the_search_for_limbs_ends_at_a_speck():
    tips = limb_tips(shapely.box(0, 0, 20, 20) | shapely.box(30, 0, 30.001, 0.001), 2)
    assert tips.real == pytest.approx(np.full(len(tips), 30), abs=0.01)
    assert len(tips)


def test_a_crossing_is_placed_where_the_cuts_cross():
    plain = build_map([rectangle(60, 40)], [Curve.through([30, 30 + 40j])])
    looped = Curve.through([30, 30 + 33j, 35 + 30j, 25 + 30j, 30 + 40j])
    [edge] = plain.inner_indices
    tiling = plain.with_joints({edge: looped if plain.edges[edge].curve.start == 30 else looped.reversed()}, ())
    places = [fault.place for fault in faults_among(tiling, np.arange(2), Limits()) if fault.kind == "crossing"]
    assert places == pytest.approx([30 + 30j] * 2)


def test_a_remembered_measure_follows_the_shape_and_the_width():
    pieces = np.array([dumbbell(1), dumbbell(2), dumbbell(3)])
    for _ in range(2):
        assert [[wall.piece for wall in thin_walls(pieces, width)] for width in (1.5, 2.5)] == [[0], [0, 1]]
        assert [wall.piece for wall in thin_walls(pieces[::-1], 1.5)] == [2]
