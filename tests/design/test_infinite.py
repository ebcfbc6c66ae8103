"""A puzzle with no border."""

import json

import numpy as np
import pytest
import shapely
from PIL import Image

from jigsaw_fab import Design, Fabrication, JigsawError, check, export
from jigsaw_fab.artwork.compose.seamless import made_to_repeat
from jigsaw_fab.design.edits import actions as edits
from jigsaw_fab.design.rules import own_limits
from jigsaw_fab.measure.survey import survey
from jigsaw_fab.storage.archive import load_puzzle
from tests.design.edits.revisions import central_joint, opened
from tests.making import assert_guarantees, design, made
from tests.readers import dxf_paths, on_layer, pieces_between

SMALL = {"size": "200x150", "pieces": 35, "edge": "infinite"}
WHOLE = (0, 0, 1, 1)


def assert_repeats(pieces, repeat):
    """Nine copies cover the middle one's surroundings, with no gap and no overlap."""
    whole, (width, height) = shapely.union_all(pieces), repeat
    copies = [shapely.affinity.translate(whole, x * width, y * height) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    assert whole.area == pytest.approx(width * height, rel=1e-3)
    assert shapely.union_all(copies).area == pytest.approx(9 * whole.area, rel=1e-3)
    assert (whole.buffer(3) - shapely.union_all(copies).buffer(0.03)).is_empty


@pytest.mark.sweep(2)
@pytest.mark.parametrize("lock", ["classic", "coral", "none"])
@pytest.mark.parametrize("layout", ["grid", "hex", "voronoi"])
def test_opposite_sides_fit_and_the_guarantees_hold(layout, lock):
    plan, tiling, measured = design(layout=layout, lock=lock, **SMALL)
    assert_repeats(tiling.polygons, plan.repeat)
    assert_guarantees(plan, tiling, measured)
    assert (tiling.size <= (200.01, 150.01)).all()
    assert lock == "none" or measured.closest_twins > 0.45


def test_the_cut_file_has_the_play_of_a_joint_across_the_wrap(tmp_path, position_photo):
    report, _ = made(tmp_path, position_photo, Design(seed=1, whimsies="fish", **SMALL), profiles="laser", kerf=0.2)
    assert_repeats(pieces_between(on_layer(dxf_paths(tmp_path / "laser/sheet-1.dxf"), "CUT")), report.repeat_mm)
    assert json.loads((tmp_path / "report.json").read_text())["repeat_mm"] == list(report.repeat_mm)
    assert not check(tmp_path / "puzzle.json").faults + check(tmp_path / "laser/sheet-1.dxf").faults
    assert export(tmp_path, Fabrication(profiles="fdm", formats="stl")).repeat_mm == report.repeat_mm


def test_the_print_and_the_preview_repeat_with_the_cut(tmp_path, position_photo):
    report, _ = made(tmp_path, position_photo, Design(seed=1, **SMALL), formats="svg")
    saved = load_puzzle(tmp_path / "puzzle.json")
    pixels = np.asarray(saved.laid(saved.picture).raster(600 / report.repeat_mm[0], 10).image, float)
    assert np.abs(pixels[:, 600:] - pixels[:, :-600]).mean() < 1
    assert np.abs(np.diff(pixels, axis=1)).mean(axis=(0, 2)).max() < 8
    preview = np.asarray(Image.open(tmp_path / "preview.png").convert("L"))
    assert (preview == 255).mean() < 0.01


def test_the_cut_takes_another_photo_that_repeats_with_it(tmp_path, position_photo):
    made(tmp_path / "first", position_photo, Design(seed=1, **SMALL), profiles="laser", formats="svg")
    export(tmp_path / "first", photo=position_photo, out=tmp_path / "next")
    first, second = (np.asarray(Image.open(tmp_path / name / "preview.png"), float) for name in ("first", "next"))
    assert np.abs(first - second).mean() < 1


def test_a_border_that_no_longer_fits_is_a_fault():
    plan, tiling, _ = design(**SMALL)
    limits = own_limits(plan)
    corner = next(at for at, edge in enumerate(tiling.edges) if edge.on_border and len(edge.curve.bulges) > 6)
    flat = tiling.edges[corner].curve
    broken = tiling.with_joints({corner: type(flat).through([flat.start, flat.end])}, ())
    assert (survey(tiling, limits).faults, {fault.kind for fault in survey(broken, limits).faults}) == ((), {"wrap"})


def test_edits_leave_it_infinite():
    version = opened("voronoi", **SMALL)
    version = edits.redraw_joint(version, central_joint(version)[1], flip=True)
    version = edits.merge_pieces(version, central_joint(version)[1])
    assert_repeats(version.tiling.polygons, version.plan.repeat)
    assert not survey(version.tiling, version.limits).faults


@pytest.mark.parametrize("options", [{"layout": "rings"}, {"outline": "heart"}, {"corner_radius": 5}, {"pieces": 2}])
def test_what_cannot_repeat_is_refused(options):
    with pytest.raises(JigsawError, match="infinite"):
        design(**SMALL | options)


def test_a_picture_that_repeats_is_left_alone():
    waves = np.sin(np.arange(300) * 2 * np.pi / 100) * np.cos(np.arange(200) * 2 * np.pi / 50)[:, None]
    image = Image.fromarray((128 + 100 * waves).astype(np.uint8)).convert("RGB")
    assert made_to_repeat(image, 1.5, WHOLE, []) is image


@pytest.mark.parametrize("left", [0.05, 0.89])
def test_a_face_in_the_overlap_stays_once_and_the_right_way_round(left):
    pixels = np.tile(np.linspace(40, 200, 600).astype(np.uint8)[None, :, None], (400, 1, 3))
    first = round(600 * left)
    pixels[180:220, first : first + 16], pixels[180:220, first + 16 : first + 32] = (255, 0, 0), (0, 0, 255)
    tile = np.asarray(made_to_repeat(Image.fromarray(pixels), 1.5, WHOLE, [(left, 0.45, left + 0.055, 0.55)]), int)
    row = np.roll(tile[len(tile) // 2], tile.shape[1] // 2, axis=0)
    red, blue = (np.flatnonzero(way * (row[:, 0] - row[:, 2]) > 120) for way in (1, -1))
    assert (12 < len(red) < 20, 12 < len(blue) < 20, red.max() < blue.min()) == (True, True, True)
