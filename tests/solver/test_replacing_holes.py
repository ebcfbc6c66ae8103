"""`replace`, from pictures of an assembled puzzle round a hole."""

import dataclasses
import json
from functools import cache

import cv2
import numpy as np
import pytest
import shapely
import trimesh
from PIL import ExifTags, Image

from jigsaw_fab import Fabrication, JigsawError, Puzzle, check, export, replace, solve
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver.holes.in_picture import find_holes
from jigsaw_fab.solver.holes.sighting import Sighting
from tests.making import design
from tests.missing import Shot, assembled, distance_between, face_of, from_above, overlap, photograph
from tests.scanning import BALLOONS

DENSITY, PITCH, LOST = 10, 20, 14  # pixels to a millimetre; millimetres; a piece in the middle
SMALL = Shot(pixels=600, width=75)
DPI = 25.4 * SMALL.pixels / SMALL.width
QUICK = Fabrication(profiles="laser", formats="svg")


@cache
def puzzle(photo=None, lost=(LOST,), **options):
    tiling = design(**{"grid": "6x4", "size": "120x80"} | options)[1]
    return tiling, *face_of(tiling, DENSITY, photo, lost)


def picture(path, shot=SMALL, lost=((LOST,),), photo=None, **saving):
    _, face, polygons = puzzle(photo, sum(lost, ()))
    photograph(face, DENSITY, [shapely.union_all(polygons[list(own)]) for own in lost], shot).save(path, **saving)
    return path


def made(folder):
    return [piece.polygon for piece in Puzzle.load(folder).pieces]


@pytest.fixture(scope="module")
def fragment(samples, tmp_path_factory):
    """Nine real pieces, assembled, and the one in their middle."""
    solution = solve(samples / "scans/fragment-9", out=tmp_path_factory.mktemp("solved"))
    middle = assembled(solution)[np.bincount(np.ravel(solution.joints)).argmax()]
    return np.asarray(Image.open(solution.folder / "assembled.png")), middle


def test_a_scanned_hole_gives_an_ordinary_folder_with_the_gap_and_thickness(run, tmp_path):
    scan, true = picture(tmp_path / "hole.png", dpi=(DPI, DPI)), puzzle()[0].polygons[LOST]
    status, out, _ = run(
        "replace", str(scan), "--gap", "0.2", "--thickness", "1.8", "--out", str(folder := tmp_path / "new")
    )
    [piece] = made(folder)
    assert status == 0
    assert distance_between(piece, true) < 0.003 * PITCH
    assert "{:.1f} × {:.1f} mm".format(*piece.bounds[2:]) in out
    assert piece.bounds[2:] == pytest.approx(np.subtract(true.bounds[2:], true.bounds[:2]), abs=0.15)
    assert len(json.loads((folder / "puzzle.json").read_bytes())["edges"][0]["path"]) < 120
    mesh = trimesh.load_mesh(folder / "fdm/plate-1.stl")
    assert mesh.is_watertight
    assert mesh.volume == pytest.approx(1.8 * piece.buffer(-0.1).area, rel=0.002)
    assert (folder / "fdm/plate-1.step").exists()
    assert (folder / "in-place.png").exists()
    assert not any(check(folder / name).faults for name in ("puzzle.json", "laser/sheet-1.svg", "laser/sheet-1.dxf"))
    assert export(folder, Fabrication(profiles="glowforge")).pieces == 1


SHOTS = {
    "leaning": Shot(distance=150, lean=18, toward=200, paper=(225, 60, 150), width=70),
    "hard shadow": Shot(distance=200, shadow=0.55, softness=0.08, shadow_fall=-1.2 + 1j),
    "black paper, from close by": Shot(distance=110, paper=(28, 28, 30)),
}


@pytest.mark.sweep(3)
@pytest.mark.parametrize("name", SHOTS)
def test_shadows_walls_and_lean_are_allowed_for(tmp_path, name):
    replace(
        picture(tmp_path / "hole.jpg", SHOTS[name], quality=88), QUICK, width=SHOTS[name].width, out=tmp_path / "new"
    )
    assert distance_between(*made(tmp_path / "new"), puzzle()[0].polygons[LOST]) < 0.007 * PITCH


@pytest.mark.parametrize("shot", [Shot(), SHOTS["hard shadow"]], ids=["scraps of table", "specks of grain"])
def test_a_hole_in_real_cardboard_is_found_though_its_cuts_hardly_show(fragment, tmp_path, shot):
    face, middle = fragment
    density = middle.area**0.5 / PITCH
    photograph(face, density, [middle], shot).save(tmp_path / "hole.jpg", quality=88)
    replace(tmp_path / "hole.jpg", QUICK, width=shot.width, out=tmp_path / "new")
    assert distance_between(*made(tmp_path / "new"), from_above(middle, density)) < 0.01 * PITCH


def test_backs_are_mirrored_and_a_turned_photo_is_measured_as_it_is_shown(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    shown = Image.open(picture(tmp_path / "hole.png")).transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    shown.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "backs.jpg", exif=exif, quality=92)
    replace(tmp_path / "backs.jpg", QUICK, width="7.5cm", backs=True, out=tmp_path / "new")
    [piece], true = made(tmp_path / "new"), puzzle()[0].polygons[LOST]
    assert distance_between(piece, true) < 0.004 * PITCH < distance_between(piece, from_above(true))


def test_each_hole_gives_a_piece_and_adjacent_ones_become_one(tmp_path):
    lost, shot = ((8, 14), (16,)), Shot(pixels=800, width=115, aside=-12)
    replace(picture(tmp_path / "holes.png", shot, lost), QUICK, dpi=25.4 * 800 / 115, out=tmp_path / "new")
    pieces = sorted(made(tmp_path / "new"), key=lambda piece: -piece.area)
    for piece, own in zip(pieces, lost, strict=True):
        assert distance_between(piece, shapely.union_all(puzzle()[0].polygons[list(own)])) < 0.004 * PITCH
    assert not check(tmp_path / "new").faults


def test_the_box_gives_the_picture_in_the_colours_of_the_neighbours(tmp_path):
    """The box is turned, smaller and of another tint."""
    tiling, face, polygons = puzzle(BALLOONS)
    box = np.asarray(Image.open(BALLOONS).convert("RGB").resize((600, 400)).rotate(90, expand=True))
    Image.fromarray((box * (0.7, 0.85, 0.8) + (10, 30, 0)).astype(np.uint8)).save(tmp_path / "box.jpg")
    scan = picture(tmp_path / "hole.png", photo=BALLOONS)
    result = replace(scan, QUICK, dpi=DPI, photo=tmp_path / "box.jpg", out=tmp_path / "new")
    saved = Puzzle.load(tmp_path / "new")._saved
    printed = saved.plan.picture(saved.picture.photo).raster(DENSITY).image
    # The same scan with the piece in place, as the lamp is not even.
    middle, zoom = polygons[LOST].centroid, DPI / 25.4 / DENSITY
    whole = photograph(face, DENSITY, [middle.buffer(1)], SMALL)
    corners = (np.reshape(polygons[LOST].bounds, (2, 2)) - middle.coords[0]) * zoom + np.divide(whole.size, 2)
    true = whole.resize(printed.size, box=corners.ravel().tolist())
    assert result.pieces[0].place_is_certain
    assert np.median(abs(np.asarray(printed, float) - np.asarray(true))) < 5
    assert distance_between(*made(tmp_path / "new"), tiling.polygons[LOST]) < 0.004 * PITCH


@pytest.mark.thorough
def test_another_puzzles_box_is_not_believed(tmp_path):
    blotches = np.random.default_rng(1).integers(0, 255, (20, 30, 3), np.uint8)
    Image.fromarray(blotches).resize((600, 400)).save(tmp_path / "box.png")
    scan = picture(tmp_path / "hole.png", photo=BALLOONS)
    result = replace(scan, QUICK, dpi=DPI, photo=tmp_path / "box.png", out=tmp_path / "new")
    assert result.pieces[0].place_is_certain is False
    assert any("not certain" in notice for notice in result.report.notices)


def camera_tags():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLength] = 4.2
    return exif


@pytest.mark.parametrize(
    ("saving", "options", "words"),
    [
        ({}, {}, "states no resolution"),
        ({"dpi": (72, 72)}, {}, "states 72 dpi"),
        ({"dpi": (300, 300), "exif": camera_tags()}, {}, "from a camera"),
        ({"dpi": (300, 600)}, {}, "one way"),
        ({}, {"dpi": 300, "width": 80}, "one of the two"),
    ],
)
def test_an_unknown_scale_is_refused_with_the_ways_to_give_it(tmp_path, saving, options, words):
    Image.new("RGB", (60, 40)).save(tmp_path / "hole.jpg", **saving)
    with pytest.raises(JigsawError, match=words) as refusal:
        replace(tmp_path / "hole.jpg", out=tmp_path / "new", **options)
    assert "dpi" in str(refusal.value)
    assert "width" in str(refusal.value)
    assert not (tmp_path / "new").exists()


@pytest.mark.thorough
def test_no_hole_and_an_open_hole_are_refused(segmenter, tmp_path):
    Image.fromarray(puzzle(BALLOONS, ())[1]).resize((480, 320)).save(tmp_path / "whole.png")
    Image.open(picture(tmp_path / "hole.png")).crop((0, 0, 350, 450)).save(tmp_path / "open.png")
    for name, words in (("whole.png", "No hole"), ("open.png", "not closed in")):
        with pytest.raises(JigsawError, match=words):
            replace(tmp_path / name, dpi=DPI, out=tmp_path / "new")
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["faults.png"]
    replace(tmp_path / "hole.png", QUICK, dpi=DPI, out=tmp_path / "new")
    assert not (tmp_path / "new/faults.png").exists()


@pytest.mark.sweep(4)
@pytest.mark.parametrize("box", [(0, 0, 350, 450), (250, 0, 600, 450), (0, 0, 600, 280), (0, 180, 600, 450)])
def test_a_hole_is_seen_to_run_off_any_side(segmenter, tmp_path, box):
    holes = find_holes(np.asarray(Image.open(picture(tmp_path / "hole.png")).crop(box)), 160)
    assert [hole.opening.is_cut_off for hole in holes] == [True]


def test_a_hole_with_no_locks_is_found_by_its_colour(tmp_path):
    tiling, face, polygons = puzzle(lock="none")
    photograph(face, DENSITY, [polygons[LOST]], SMALL).save(tmp_path / "hole.png")
    replace(tmp_path / "hole.png", QUICK, dpi=DPI, out=tmp_path / "new")
    assert distance_between(*made(tmp_path / "new"), tiling.polygons[LOST]) < 0.004 * PITCH


@pytest.mark.thorough
def test_a_stripe_of_the_art_is_no_hole(segmenter):
    assert not find_holes(np.asarray(Image.open(BALLOONS)), 200)


@pytest.mark.thorough
def test_a_patch_of_a_photo_is_no_hole_though_it_seems_to_have_locks(segmenter, samples):
    assert not find_holes(np.asarray(Image.open(samples / "photos/spacex.jpg")), 200)


@pytest.mark.thorough
def test_the_example_gets_its_picture(tmp_path):
    [piece] = replace(BALLOONS.with_name("hole.jpg"), QUICK, photo=BALLOONS, out=tmp_path / "new").pieces
    assert piece.place_is_certain


def test_a_glint_beside_a_hole_is_no_lean(tmp_path):
    _, face, polygons = puzzle()
    glinting, lost = face.copy(), polygons[LOST]
    cv2.fillPoly(glinting, [np.int32(shapely.affinity.translate(lost, -4, 4).exterior.coords)], (255, 255, 255))
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = 24
    photograph(glinting, DENSITY, [lost], Shot(pixels=600, width=75, aside=12)).save(
        tmp_path / "a.jpg", exif=exif, quality=92
    )
    replace(tmp_path / "a.jpg", QUICK, width=75, out=tmp_path / "new")
    assert distance_between(*made(tmp_path / "new"), puzzle()[0].polygons[LOST]) < 0.005 * PITCH


def test_walls_in_a_picture_that_is_straight_already_give_no_lean(tmp_path):
    """From far away, a leaning camera only foreshortens, and a program has stretched that out again."""
    shown = Image.open(picture(tmp_path / "a.png", Shot(lean=20, toward=90, width=80)))
    shown.resize((shown.width, round(shown.height / np.cos(np.radians(20))))).save(tmp_path / "a.png")
    replace(tmp_path / "a.png", QUICK, width=80, out=tmp_path / "new")
    assert distance_between(*made(tmp_path / "new"), puzzle()[0].polygons[LOST]) < 0.006 * PITCH


def test_a_marked_hole_in_a_whole_puzzle_is_measured_by_a_ruler(run, tmp_path):
    lost = ((8,), (16,))
    large = Image.new("RGB", (3000, 2200), "grey")
    large.paste(
        Image.open(picture(tmp_path / "a.png", Shot(pixels=800, width=115, aside=-20 - 10j), lost)), (1900, 300)
    )
    large.save(tmp_path / "a.png")
    x, y = 2300 - 20 * 800 / 115, 600 - 10 * 800 / 115
    marks = "--hole", f"{x / 30:.1f}%, {y / 22:.1f}%", "--scale", "100,2000,900,2000,11.5cm"
    assert run("replace", "a.png", *marks, "--profile", "laser", "--formats", "svg", "--out", "new")[0] == 0
    assert distance_between(*made(tmp_path / "new"), puzzle()[0].polygons[8]) < 0.005 * PITCH


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"width": 80, "holes": (700, 10)}, "outside the picture, which has 60 × 40"),
        ({"width": 80, "holes": ["3,5,7"]}, "cannot be read"),
        ({"scale": (1, 1, 2, 2, 50)}, "too close"),
        ({"scale": "1,1,50,1"}, "LENGTH"),
        ({"scale": "1,1,50,1,5", "width": 80}, "one of the two"),
    ],
)
def test_a_mark_that_makes_no_sense_is_refused(tmp_path, options, words):
    Image.new("RGB", (60, 40)).save(tmp_path / "hole.jpg")
    with pytest.raises(JigsawError, match=words):
        replace(tmp_path / "hole.jpg", out=tmp_path / "new", **options)


@pytest.fixture(scope="module")
def sweets(samples, segmenter, tmp_path_factory):
    @cache
    def piece_in(name):
        [piece] = made(
            replace(samples / "holes/sweets" / name, QUICK, width=70, out=tmp_path_factory.mktemp("new")).report.folder
        )
        return piece

    return piece_in


@pytest.mark.sweep(4)
@pytest.mark.parametrize("paper", ["black", "green", "grid", "white"])
def test_a_real_hole_gives_the_piece_that_was_lost_on_any_paper(sweets, paper):
    assert overlap(sweets(f"missing_{paper}_zoom.jpg"), sweets("lost-piece.jpg")) > 0.94


def test_a_doubtful_outline_is_shown_and_not_made(segmenter, tmp_path):
    """A smear hides one side."""
    image = np.array(Image.open(picture(tmp_path / "hole.png")))
    smear = cv2.GaussianBlur(cv2.circle(np.zeros(image.shape[:2]), (230, 160), 55, 1, cv2.FILLED), (0, 0), 8)[..., None]
    Image.fromarray(np.uint8(image * (1 - smear) + cv2.GaussianBlur(image, (0, 0), 16) * smear)).save(
        tmp_path / "hole.png"
    )
    with pytest.raises(JigsawError, match="does not follow a cut") as refusal:
        replace(tmp_path / "hole.png", QUICK, dpi=DPI, out=tmp_path / "new")
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["faults.png"]
    assert "faults.png" in str(refusal.value)


def test_a_pull_brings_a_stray_outline_onto_the_cut(tmp_path):
    image = np.asarray(Image.open(picture(tmp_path / "hole.png")))
    true = Sighting.of(*find_holes(image, 160))
    tip = true.outline[abs(true.outline - true.outline.mean()).argmax()]
    inward = 14 * np.sign(true.outline.mean() - tip) * np.exp(-((abs(true.outline - tip) / 18) ** 2))
    stray = dataclasses.replace(true, outline=true.outline + inward, flaw="strays")
    mended = stray.pulled(image, tip + inward[abs(inward).argmax()], tip)
    assert mended.flaw is None
    assert shapely.hausdorff_distance(*(shapely.LinearRing(to_xy(each.outline)) for each in (mended, true))) < 2.5
