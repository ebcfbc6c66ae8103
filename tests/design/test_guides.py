"""Cuts that keep out of faces and places, and that follow the picture."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

from jigsaw_fab import Design, Fabrication, JigsawError, Puzzle, check, export, make
from jigsaw_fab.artwork.photos.faces import Face
from jigsaw_fab.storage.archive import load_puzzle
from tests.artworks import FARM, SUN, followed_share, painted
from tests.making import assert_tiles

SVG_ONLY = Fabrication(formats="svg")
SMALL = {"size": "180x120", "pieces": 35, "seed": 1}


def polygons(puzzle):
    return np.array([piece.polygon for piece in puzzle.pieces])


def is_on_one_piece(area, pieces):
    return shapely.contains(pieces, area).any()


def largest_share(pieces):
    return shapely.area(pieces).max() / np.median(shapely.area(pieces))


def face_at(x, y, span):
    """In the pixels of a photo."""
    middle = complex(x, y)
    eyes = middle + span * (-0.5 - 0.3j), middle + span * (0.5 - 0.3j)
    return Face(middle, 2.2 * span, 2.9 * span, eyes, (middle + span * (-0.4 + 0.75j), middle + span * (0.4 + 0.75j)))


@pytest.fixture
def with_faces(monkeypatch):
    """The detector is tried on real photos below. This stands in for it, to put faces where a test needs them."""
    return lambda *faces: monkeypatch.setattr("jigsaw_fab.artwork.photos.faces.find_faces", lambda _: faces)


@pytest.mark.parametrize(
    ("layout", "lock"),
    [("grid", "classic"), ("voronoi", "coral"), ("hex", "spiral"), ("rings", "wild"), ("grid", "none")],
)
def test_a_place_lies_on_one_piece_of_an_ordinary_size(layout, lock):
    wanted = Design(layout=layout, lock=lock, outline="rectangle", spare=["60,45,24", "75%,60%,10%"], **SMALL)
    pieces = polygons(Puzzle.create(None, wanted))
    assert is_on_one_piece(shapely.Point(60, 75).buffer(12), pieces)
    assert is_on_one_piece(shapely.Point(135, 48).buffer(9), pieces)
    assert (len(pieces), largest_share(pieces) < 2.7) == (pytest.approx(35, rel=0.15), True)


@pytest.mark.parametrize(
    ("ground", "ink"), [("white", "black"), ("black", "white"), ((0, 0, 0, 0), "black"), (None, None)]
)
def test_a_mask_spares_what_is_painted_on_it(tmp_path, position_photo, ground, ink):
    if ground:
        image = Image.new("RGBA", (600, 400), ground)
        ImageDraw.Draw(image).rectangle((380, 300, 560, 330), ink)
        image.save(mask := tmp_path / "mask.png")
    else:
        (mask := tmp_path / "mask.svg").write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 40"><path d="M38 30h18v3H38z"/></svg>'
        )
    pieces = polygons(Puzzle.create(position_photo, Design(spare=mask, **SMALL)))
    assert is_on_one_piece(shapely.box(114.2, 21.2, 167.8, 29.8), pieces)


@pytest.mark.parametrize(
    ("spare", "message"),
    [
        ("faces", "needs a photo"),
        ("40,5,30,5,20", "decimal points"),
        ("900,700,50", "off the puzzle"),
        ("50%,50%,90%", "too little to cut"),
        ("face", "not known"),
    ],
)
def test_what_cannot_be_spared_is_refused(spare, message):
    with pytest.raises(JigsawError, match=message):
        Puzzle.create(None, Design(spare=spare, **SMALL))


def test_the_crop_and_the_whimsies_keep_off_a_face(tmp_path, position_photo, with_faces):
    with_faces(face_at(1080, 400, 45))
    wanted = Design(spare="faces", size="150x150", pieces=36, whimsies=["star", "text:Jo"], seed=1)
    report = make(position_photo, wanted, Fabrication(formats="svg", mark_spared=True), out=tmp_path)
    saved = load_puzzle(tmp_path / "puzzle.json")
    face = saved.plan.picture(saved.picture.photo).on_plane(shapely.Point(1080, 400).buffer(48))
    assert (report.faces_found, report.faces_spared) == (1, 1)
    assert is_on_one_piece(face, saved.tiling.polygons[: -len(saved.tiling.whimsies)])
    assert (np.asarray(Image.open(tmp_path / "preview.png").convert("RGB")) == (46, 230, 107)).all(axis=-1).sum() > 1000


def test_a_close_up_is_cut_kindly_with_a_notice(tmp_path, position_photo, with_faces):
    with_faces(face_at(600, 350, 420))
    report = make(position_photo, Design(spare="faces", size=240, pieces=70, seed=1), SVG_ONLY, out=tmp_path)
    pieces = polygons(Puzzle.load(tmp_path))
    assert (report.faces_spared, any("too large for one piece" in each for each in report.notices)) == (0, True)
    assert is_on_one_piece(shapely.Point(78, 115.2).buffer(9), pieces)
    assert largest_share(pieces) < 3


@pytest.mark.parametrize("name", ["2007_007763.jpg", "2008_001322.jpg"])
def test_no_eye_or_mouth_of_a_real_photo_is_cut_and_export_needs_no_model(tmp_path, samples, models, monkeypatch, name):
    photo, truth = samples / "faces" / name, json.loads((samples / "faces/truth.json").read_bytes())[name]
    report = make(photo, Design(spare="faces", size=300, pieces=100, seed=2), SVG_ONLY, out=tmp_path)
    saved = load_puzzle(tmp_path / "puzzle.json")
    picture = saved.plan.picture(saved.picture.photo)
    for feature in (feature for face in truth for feature in (*face["eyes"], face["mouth"])):
        assert is_on_one_piece(picture.on_plane(shapely.MultiPoint(feature).convex_hull), saved.tiling.polygons)
    assert (report.pieces, largest_share(saved.tiling.polygons) < 3) == (pytest.approx(100, rel=0.15), True)
    shutil.rmtree(models)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    assert export(tmp_path, SVG_ONLY).faces_spared == report.faces_found == len(truth)


@pytest.mark.sweep(2)
@pytest.mark.parametrize(("layout", "lock"), [("grid", "classic"), ("voronoi", "organic")])
def test_cuts_follow_the_edges_of_flat_art(tmp_path, layout, lock):
    wanted = Design(follow_picture=True, layout=layout, lock=lock, size=300, pieces=100, seed=1)
    report = make(painted(FARM, tmp_path / "farm.png"), wanted, SVG_ONLY, out=tmp_path / "out")
    tiling = load_puzzle(tmp_path / "out/puzzle.json").tiling
    assert_tiles(tiling)
    assert followed_share(FARM, tiling.polygons) > 0.7
    shares = shapely.area(shapely.intersection(tiling.polygons, SUN)) / shapely.area(tiling.polygons)
    assert ((shares < 0.3) | (shares > 0.7)).all()
    assert (report.pieces, report.loose_pieces, report.locked_groups) == (pytest.approx(100, rel=0.15), 0, 1)
    assert not check(tmp_path / "out/laser/sheet-1.svg").faults


@pytest.mark.sweep(2)
@pytest.mark.parametrize("lock", ["classic", "coral"])
def test_narrow_bands_of_a_picture_leave_no_limb_that_would_snap(tmp_path, lock):
    wanted = Design(follow_picture=True, layout="voronoi", lock=lock, size=360, pieces=150, seed=1)
    report = make(Path(__file__).parents[2] / "examples/balloons.jpg", wanted, SVG_ONLY, out=tmp_path)
    assert (report.longest_reach <= 9, report.pieces) == (True, pytest.approx(150, rel=0.05))


def test_a_picture_without_edges_gives_an_ordinary_puzzle_and_says_so(tmp_path, position_photo):
    report = make(position_photo, Design(follow_picture=True, **SMALL), SVG_ONLY, out=tmp_path)
    assert (report.pieces, any("no clear edges" in notice for notice in report.notices)) == (35, True)


@pytest.mark.parametrize("seed", [3296, 1, 2])
def test_a_small_grid_that_a_spared_place_breaks_up_keeps_its_count(tmp_path, seed):
    design = Design(size=(61, 82), pieces=8, edge="wavy", spare="50%,60%,18", irregularity=0, seed=seed)
    report = make(None, design, Fabrication(formats="svg"), out=tmp_path)
    assert abs(report.pieces - 8) <= 1
    assert report.pieces == 8 or report.grid is None


def test_engraving_keeps_off_what_is_spared(tmp_path):
    wanted = Design(spare="50%,50%,25", engrave="text:The Miller Family", **SMALL)
    make(None, wanted, SVG_ONLY, out=tmp_path)
    [engraving] = load_puzzle(tmp_path / "puzzle.json").engravings
    assert engraving.area(180).distance(shapely.Point(90, 60)) > 12.5


def test_a_face_that_the_border_cuts_is_not_called_spared(tmp_path, position_photo, with_faces):
    with_faces(face_at(20, 400, 45))
    report = make(position_photo, Design(spare="faces", **SMALL), SVG_ONLY, out=tmp_path)
    assert (report.faces_found, report.faces_spared) == (1, 0)
