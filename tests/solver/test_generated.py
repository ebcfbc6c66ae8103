"""The loop closes: the generator's puzzles are solved from their pixels alone."""

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

from jigsaw_fab import JigsawError, replace, solve
from jigsaw_fab.geometry.polylines import to_points
from jigsaw_fab.geometry.shapes import rectangle
from jigsaw_fab.model.topology import build_map
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.detect.readings import LOOK, Reading
from jigsaw_fab.solver.match.fits import UNCALIBRATED
from jigsaw_fab.solver.match.locks import find_locks
from jigsaw_fab.solver.match.matches import Matches, ranks
from jigsaw_fab.solver.match.rims import tabulate
from tests.making import design
from tests.scanning import Scanner, joints_found, own_pieces, scan, true_joints

MAGENTA, WHITE = (200, 40, 120), (242, 242, 240)
THIRTY = {"pieces": 30, "size": "180x120"}
CASES = {
    "blank grid": ({"grid": "10x10"}, Scanner(photo=None, piece_px=90)),
    "voronoi in a tilted photo of a mat": (
        THIRTY | {"layout": "voronoi"},
        Scanner(background=MAGENTA, table=True, tilt=0.15),
    ),
    "hex on white": (THIRTY | {"layout": "hex"}, Scanner(photo=None, background=WHITE)),
    "heart under glare": ({"pieces": 30, "size": 180, "outline": "heart"}, Scanner(photo=None, glare=70, vignette=0.5)),
    "dovetails on cloth": (THIRTY | {"lock": "dovetail"}, Scanner(photo=None, background=(40, 90, 60), cloth=10)),
    "organic": (THIRTY | {"lock": "organic"}, Scanner(photo=None, piece_px=160)),
    "coral": (THIRTY | {"lock": "coral", "layout": "voronoi"}, Scanner(photo=None, piece_px=160)),
    "spiral": (THIRTY | {"lock": "spiral", "edge": "wavy"}, Scanner(photo=None, piece_px=160)),
    "gasket": ({"layout": "sierpinski", "depth": 2, "size": 150}, Scanner(photo=None, piece_px=150)),
    "whimsy": ({"pieces": 35, "size": "210x150", "whimsies": ["star"]}, Scanner(photo=None)),
    "pieces that touch": (THIRTY, Scanner(photo=None, touching=3)),
    "pictures of different scales": (THIRTY, Scanner(photo=None, per_image=8, scales=(1, 1.07, 0.94, 1.5))),
    "a picture for each piece": ({"grid": "3x2"}, Scanner(photo=None, per_image=1, piece_px=200)),
    "two pieces": ({"grid": "2x1"}, Scanner(photo=None, piece_px=200)),
}


def solved(tmp_path, tiling, scanner, **options):
    truth = scan(tiling, tmp_path / "scans", scanner, **options)
    solution = solve(tmp_path / "scans", out=tmp_path / "out")
    return solution, joints_found(solution, truth)


@pytest.mark.sweep(3)
@pytest.mark.parametrize("name", CASES)
def test_a_scattered_puzzle_is_solved(tmp_path, name):
    options, scanner = CASES[name]
    tiling = design(**options)[1]
    solution, joints = solved(tmp_path, tiling, scanner)
    assert solution.complete
    assert len(solution.pieces) == len(tiling.ids)
    assert true_joints(tiling) <= joints <= true_joints(tiling, plain_too=True)


def test_coral_is_solved_though_shadows_close_some_of_its_bays(tmp_path):
    options, scanner = CASES["coral"]
    tiling = design(**options, seed=2)[1]
    truth = scan(tiling, tmp_path / "scans", scanner)
    solution = solve(tmp_path / "scans", out=tmp_path / "out")
    assert solution.complete
    assert true_joints(tiling) <= joints_found(solution, truth) <= true_joints(tiling, plain_too=True)
    read = shapely.area([shapely.Polygon(piece.outline) for piece in solution.pieces])
    scales = read / shapely.area(tiling.polygons[own_pieces(solution, truth)])
    assert np.count_nonzero(scales > 1.02 * np.median(scales)) <= 1  # those that have taken in a bay


def test_a_missing_piece_leaves_a_hole_that_no_foreign_piece_is_forced_into(tmp_path):
    tiling, other = (design(grid="5x4", seed=seed)[1] for seed in (1, 2))
    scan(other, tmp_path / "scans", Scanner(photo=None), leave_out=set(range(20)) - {0, 7, 12}, prefix="foreign")
    solution, joints = solved(tmp_path, tiling, Scanner(photo=None), leave_out={0, 7})
    assert {piece.image for piece in solution.pieces if piece.left_over} == {"foreign-1.jpg"}
    assert (solution.complete, solution.missing) == (False, 2)
    assert {joint for joint in joints if None not in joint} == {j for j in true_joints(tiling) if not j & {0, 7}}
    assert all(joint == {None} for joint in joints if None in joint)


def test_half_a_puzzle_gives_only_true_joints(tmp_path):
    tiling = design(grid="8x6")[1]
    left_out = {piece for piece in range(48) if piece * 7 % 11 < 5}
    solution, joints = solved(tmp_path, tiling, Scanner(photo=None), leave_out=left_out)
    assert not solution.complete
    assert joints
    assert joints <= true_joints(tiling)


def test_pieces_that_are_cut_alike_are_not_guessed(tmp_path):
    """The same blank puzzle twice over has no one solution."""
    tiling = design(grid="4x3")[1]
    scan(tiling, tmp_path / "scans", Scanner(photo=None, seed=1), prefix="again")
    solution, _ = solved(tmp_path, tiling, Scanner(photo=None))
    assert not solution.complete
    assert len(solution.joints) < 6
    assert any("cannot be told" in (piece.left_over or "") for piece in solution.pieces)


def test_a_missing_grown_piece_is_one_hole(tmp_path):
    tiling = design(grid="4x3", lock="organic")[1]
    solution, _ = solved(tmp_path, tiling, Scanner(photo=None, piece_px=160), leave_out={5})
    assert (solution.missing, [piece.left_over for piece in solution.pieces]) == (1, [None] * 11)


@pytest.mark.parametrize(("slide", "gap"), [(0, 0.15), (6, 0), (-4, 0.3)])
def test_pieces_that_lie_back_to_back_are_parted_and_neither_is_made_again(tmp_path, slide, gap):
    pieces = list(design(grid="3x3", size="60x60")[1].polygons)
    laid = [shapely.affinity.translate(piece, *(np.array(piece.centroid.coords[0]) * 0.9 + 15)) for piece in pieces]
    # The middle piece of the top row goes under that of the bottom row, so that their straight sides meet.
    left, bottom, *_ = laid[7].bounds
    laid[1] = shapely.affinity.translate(laid[1], left + slide - laid[1].bounds[0], bottom - gap - laid[1].bounds[3])
    image = Image.new("RGB", (2800, 3200), "white")
    for number, piece in enumerate(laid):
        pixels = shapely.get_coordinates(piece) * (20, -20) + (0, 2800)
        ImageDraw.Draw(image).polygon(pixels.ravel().tolist(), (60 + 12 * number, 110, 160))
    image.reduce(4).save(tmp_path / "scan.png")
    solution = solve(tmp_path / "scan.png", out=tmp_path / "out")
    assert (len(solution.pieces), solution.complete) == (9, True)
    with pytest.raises(JigsawError, match="9 loose pieces were found, of which 9 join"):
        replace(tmp_path / "scan.png", dpi=127, out=tmp_path / "new")


def test_a_puzzle_that_one_die_has_cut_twice_is_solved_and_its_doubles_are_named(tmp_path):
    """The joints below the middle, and those on its left half, are cut again after half a turn."""
    whole = design(grid="6x6", size="120x120", irregularity=0)[1]
    half = []
    for curve in (edge.curve for edge in whole.inner_edges):
        start, end = (complex(20 * round(at.real / 20), 20 * round(at.imag / 20)) for at in (curve.start, curve.end))
        if ((start + end).imag, (start + end).real) < (120, 120):
            turn = (end - start) / (curve.end - curve.start)
            half.append(curve.placed(start - turn * curve.start, turn))
    tiling = build_map([rectangle(120, 120)], [*half, *(curve.placed(120 + 120j, -1) for curve in half)])
    solution, _ = solved(tmp_path, tiling, Scanner(photo=None))
    assert (len(solution.pieces), len(solution.joints), solution.complete) == (36, 60, True)
    assert all(solution.pieces[piece.doubles[0]].doubles == (piece.id,) for piece in solution.pieces)
    assert any("doubles" in notice for notice in solution.notices)


def test_whole_sides_pick_out_the_true_joints_among_worn_ones():
    tiling, noise = design(grid="16x12", size="320x240")[1], np.random.default_rng(1)
    outlines = [ring.resample(to_points(piece.exterior)[:-1] * 6, 512) for piece in tiling.polygons]
    worn = [each + ring.normals(each) * 4 * ring.smooth(noise.normal(size=512), 8) for each in outlines]
    rims, _ = tabulate([Reading(0, each, np.zeros(512, LOOK), 0, 0, False) for each in worn], np.full(len(worn), 120))
    matches = Matches(rims, locks := find_locks(rims), UNCALIBRATED)
    chosen = locks.piece[matches.pairs[ranks(matches.pairs[:, 0], matches.scores) == 0]]
    assert np.mean([frozenset(pair) in true_joints(tiling) for pair in chosen.tolist()]) > 0.9
