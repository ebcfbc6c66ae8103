import numpy as np
import pytest
import shapely

from jigsaw_fab.artwork.figures.figure import load_figure
from jigsaw_fab.design.edits import actions as edits
from jigsaw_fab.design.layouts import LAYOUTS
from jigsaw_fab.errors import DesignError
from tests.design.edits.revisions import assert_sound_and_local, central_joint, joints, opened, reopened


@pytest.mark.sweep(2)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_flip_redraw_and_merge(layout):
    version = opened(layout)
    edge, tip = central_joint(version)
    owner = next(p for p in shapely.get_parts(version.plain.polygons) if p.contains(shapely.Point(tip.real, tip.imag)))
    for flip in (False, True):
        after = edits.redraw_joint(version, tip, flip=flip)
        assert assert_sound_and_local(version, after, [tip]) >= 2
        [new] = [
            e for e in joints(after).values() if {e.curve.start, e.curve.end} == {edge.curve.start, edge.curve.end}
        ]
        new_tip = complex(new.curve.pose_at(np.array(new.curve.length / 2))[0])
        assert owner.contains(shapely.Point(new_tip.real, new_tip.imag)) != flip
    merged = edits.merge_pieces(version, tip)
    assert_sound_and_local(version, merged, [tip])
    assert len(merged.plain.ids) == len(version.plain.ids) - 1


@pytest.mark.sweep(2)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_corner_moves_or_is_refused(layout):
    version = opened(layout)
    corner = central_joint(version)[0].curve.start
    after = edits.move_corner(version, corner, corner + 2 + 1j)
    assert assert_sound_and_local(version, after, [corner]) > 0
    assert min(np.abs(edge.curve.points - corner - 2 - 1j).min() for edge in after.tiling.edges) < 0.03
    with pytest.raises(DesignError, match=r"cross|inside"):
        edits.move_corner(version, corner, corner + 70)


def test_a_border_corner_slides_along_the_border():
    version = opened("grid")
    corner = next(edge.curve.start for edge in version.plain.inner_edges if edge.curve.start.real == 0)
    after = edits.move_corner(version, corner, corner + 5 + 2j)
    assert_sound_and_local(version, after, [corner])
    assert any(abs(edge.curve.start - corner - 2j) < 0.01 for edge in after.tiling.edges)


@pytest.mark.sweep(2)
@pytest.mark.parametrize(
    "options", [{}, {"outline": "heart", "whimsies": "cat", "irregularity": 1}], ids=["plain", "shaped"]
)
def test_a_run_of_random_cell_edits_stays_sound_and_local(options):
    version, rng, done = opened("voronoi", **options), np.random.default_rng(0), 0
    for step in range(12):
        at = complex(rng.choice(version.draft.seams.sites))
        to = at + 11 * np.exp(2j * np.pi * rng.random())
        try:
            after = [edits.move_cell, lambda v, _, b: edits.add_cell(v, b), lambda v, a, _: edits.remove_cell(v, a)][
                step % 3
            ](version, at, to)
        except DesignError:
            continue
        assert assert_sound_and_local(version, after, [at, to]) > 0
        version, done = reopened(after) if step % 2 else after, done + 1
    assert done >= 9


@pytest.mark.sweep(2)
@pytest.mark.parametrize("layout", ["grid", "voronoi"])
def test_whimsies_are_dropped_moved_turned_scaled_and_removed(layout):
    start = version = opened(layout)
    steps = [
        lambda v: edits.add_whimsy(v, load_figure("cat"), 70 + 80j),
        lambda v: edits.move_whimsy(v, 0, 25, 0),
        lambda v: edits.move_whimsy(v, 0, 0, 90),
        lambda v: edits.redraw_whimsy(v, 0, load_figure(v.draft.whimsies[0].figure), 1.2),
    ]
    bounds = []
    for step in steps:
        after = step(version)
        assert_sound_and_local(version, after, [70 + 80j, 95 + 80j])
        bounds.append(np.reshape((version := after).tiling.polygons[-1].bounds, (2, 2)))
    sizes = [np.ptp(box, axis=0) for box in bounds]
    assert bounds[1] - bounds[0] == pytest.approx(np.array([(25, 0)] * 2), abs=0.01)
    assert (sizes[2], sizes[3]) == (pytest.approx(sizes[1][::-1], abs=0.05), pytest.approx(1.2 * sizes[2], abs=0.2))
    with pytest.raises(DesignError, match="slide out"):
        edits.move_whimsy(version, 0, -90, 0)
    removed = edits.remove_whimsy(version, 0).tiling
    assert (removed.whimsies, len(removed.ids)) == ({}, pytest.approx(len(start.plain.ids), abs=3))
