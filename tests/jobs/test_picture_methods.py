"""The photo on the pieces with no paper: as a lithophane, burnt in, in UV ink, or in filament."""

import base64
import io
import json
import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import shapely
from PIL import Image

from jigsaw_fab import Fabrication, JigsawError, check, export, make
from tests import readers
from tests.features import features_kept
from tests.making import SMALL


@pytest.fixture(scope="module")
def halves(tmp_path_factory):
    """Black on the left, and white on the right."""
    path = tmp_path_factory.mktemp("photo") / "halves.png"
    Image.fromarray(np.tile(np.repeat(np.uint8([0, 255]), 450), (600, 1))).save(path)
    return path


def pieces_on(sheet):
    paths = readers.svg_paths(sheet)
    return sorted(readers.pieces_between(readers.on_layer(paths, "CUT")), key=lambda piece: -piece.area)[:12]


def middles(pieces):
    return shapely.get_coordinates(shapely.maximum_inscribed_circle(pieces))[::2]


@pytest.mark.parametrize("more", [{}, {"arrange": "spread", "chamfer": 0.3, "labels": True}])
def test_a_lithophane_is_thick_where_the_picture_is_dark(tmp_path, halves, more):
    report = make(halves, SMALL, Fabrication(profiles="fdm", picture="lithophane", **more), out=tmp_path)
    bodies = {name: parts[0] for name, parts in readers.three_mf(tmp_path / "fdm/plate-1.3mf").items()}
    assert [body.is_watertight for body in readers.stl_bodies(tmp_path / "fdm/plate-1.stl")] == [True] * 12
    dark, light = (bodies[name].vertices[:, 2] for name in ("r2c1", "r2c4"))
    assert (dark[dark > 0.5].min(), dark.max()) == pytest.approx((3, 3), abs=0.05)
    assert (light[light > 0.5].min(), light.max()) == pytest.approx((0.8, 1.6), abs=0.05)
    grams = sum(body.volume for body in bodies.values()) * 1.24 / 1000
    assert report.machines[0].filament_g == pytest.approx(grams, rel=0.05)
    lit = np.asarray(Image.open(tmp_path / "preview.png").convert("L"))
    assert np.median(lit[:, : lit.shape[1] // 2]) + 100 < np.median(lit[:, lit.shape[1] // 2 :])


def test_a_slicer_repairs_nothing_in_a_lithophane(tmp_path, position_photo, program):
    make(position_photo, SMALL, Fabrication(profiles="fdm", picture="lithophane", formats="stl"), out=tmp_path)
    told = subprocess.check_output([program("prusa-slicer"), "--info", tmp_path / "fdm/plate-1.stl"], text=True)
    assert "manifold = yes" in told
    assert not re.search("degenerate|fixed|removed|reversed|backwards", told)


@pytest.mark.parametrize("arrange", ["assembled", "spread"])
def test_the_engraved_picture_lies_under_its_pieces(tmp_path, halves, arrange):
    report = make(halves, SMALL, Fabrication(profiles="laser", picture="engrave", arrange=arrange), out=tmp_path)
    sheet, png = tmp_path / "laser/sheet-1.svg", tmp_path / "laser/sheet-1-engrave.png"
    pixels, size = readers.png_page(png)
    assert pixels.dtype == bool
    assert pixels.shape[1] / size[0] == pytest.approx(10, rel=1e-3)
    shares = [
        readers.colors_at((pixels, size), middle + np.random.default_rng(0).uniform(-3, 3, (200, 2))).mean()
        for middle in middles(pieces_on(sheet))
    ]
    assert sorted(np.round(shares)) == [0] * 6 + [1] * 6
    embedded = re.search(r'id="ENGRAVE_PICTURE".*?base64,([^"]+)', sheet.read_text(), re.DOTALL)[1]
    assert np.array_equal(np.asarray(Image.open(io.BytesIO(base64.b64decode(embedded))).convert("1")), pixels)
    assert report.machines[0].files[0].endswith(".svg")
    assert not list(tmp_path.glob("laser/*-photo*"))
    assert not check(sheet).faults


@pytest.mark.parametrize("arrange", ["assembled", "spread"])
def test_uv_ink_has_a_clear_ground_and_a_white_base(tmp_path, position_photo, arrange):
    make(position_photo, SMALL, Fabrication(profiles="laser", picture="uv", arrange=arrange), out=tmp_path)
    ink, white = (readers.png_page(tmp_path / f"laser/sheet-1-{name}.png") for name in ("uv", "uv-white"))
    colors = readers.colors_at(ink, middles(pieces_on(tmp_path / "laser/sheet-1.svg")))
    assert (colors[:, 2:] == (0, 255)).all()
    assert len({(int(red * 4 / 256), int(green * 3 / 256)) for red, green, *_ in colors}) == 12
    assert (ink[0][0, 0, 3], ink[1]) == (0, white[1])
    base = np.asarray(Image.open(tmp_path / "laser/sheet-1-uv-white.png").convert("RGBA"))
    covered = base[..., 3] > 127 if base[0, 0, 3] == 0 else base[..., 0] != base[0, 0, 0]
    assert covered.sum() > 0.9 * (ink[0][..., 3] > 127).sum()
    assert (ink[0][..., 3][covered] > 0).all()


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"profiles": "laser", "picture": "lithophane"}, "laser cannot make(.|\n)*fdm"),
        ({"profiles": "fdm", "picture": "engrave"}, "fdm cannot make(.|\n)*laser"),
        ({"profiles": "die", "picture": "engrave"}, "die cannot make(.|\n)*print"),
        ({"picture": "lithophane", "colors": 4}, "one pale filament"),
        ({"picture": "lithophane", "thickness": 1}, "for its shadows"),
        ({"picture": "engrave", "mirror_cut": True}, "faces up"),
    ],
)
def test_a_way_that_cannot_be_is_refused(tmp_path, halves, options, told):
    with pytest.raises(JigsawError, match=told):
        make(halves, SMALL, Fabrication(**options), out=tmp_path)


def test_a_way_needs_a_photo(tmp_path):
    with pytest.raises(JigsawError, match="needs the puzzle's photo"):
        make(None, SMALL, Fabrication(picture="uv"), out=tmp_path)


def test_a_remade_piece_gets_its_picture_the_same_way(tmp_path, halves):
    report = make(halves, replace(SMALL, seed=2), Fabrication(picture="engrave"), out=tmp_path)
    assert [machine.profile for machine in report.machines] == ["laser"]
    export(tmp_path, Fabrication(only="r2c1"))
    assert not np.asarray(Image.open(tmp_path / "laser/only-r2c1/sheet-1-engrave.png")).all()


@pytest.mark.sweep(3)
@pytest.mark.parametrize("method", ["inlay", "blend", "relief"])
def test_four_filaments_keep_eyes_and_mouths(samples, method):
    truth = json.loads((samples / "faces/truth.json").read_bytes())
    kept = [each for name, faces in truth.items() for each in features_kept(samples / "faces" / name, faces, 4, method)]
    assert np.mean(kept) > 0.85
