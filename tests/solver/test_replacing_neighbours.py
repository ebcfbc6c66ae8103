"""`replace`, from scans of loose pieces."""

import numpy as np
import pytest
import shapely

from jigsaw_fab import Fabrication, JigsawError, Puzzle, replace, solve
from tests.making import design
from tests.missing import distance_between, from_above, paint_out
from tests.scanning import Scanner, scan

QUICK = Fabrication(profiles="laser", formats="svg")
BACKS = Scanner(photo=None, piece_px=100)


def rebuilt(tmp_path, tiling, leave_out):
    scan(tiling, tmp_path / "scans", BACKS, leave_out=leave_out)
    result = replace(tmp_path / "scans", QUICK, dpi=25.4 * BACKS.piece_px / tiling.pitch, out=tmp_path / "new")
    return result, [piece.polygon for piece in Puzzle.load(tmp_path / "new").pieces]


def test_a_corner_an_edge_and_two_adjacent_pieces_are_rebuilt_from_the_whole_box(tmp_path):
    tiling, lost = design(grid="6x5", size="120x100")[1], ([0], [3], [19, 20])
    result, pieces = rebuilt(tmp_path, tiling, {piece for own in lost for piece in own})
    assert len(pieces) == len(lost)
    for true in (shapely.union_all(tiling.polygons[own]) for own in lost):
        assert min(distance_between(piece, true) for piece in pieces) < 0.005 * tiling.pitch
    assert sum("about 2 pieces" in notice for notice in result.report.notices) == 1


@pytest.mark.sweep(3)
@pytest.mark.parametrize("lost", [6, 1, 0], ids=["eight", "five at an edge", "three at a corner"])
def test_the_pieces_round_a_gap_are_enough(tmp_path, lost):
    tiling = design(grid="5x4", size="100x80")[1]
    others = np.flatnonzero(~shapely.dwithin(tiling.polygons, tiling.polygons[lost], 2))
    _, [piece] = rebuilt(tmp_path, tiling, {lost, *others.tolist()})
    assert distance_between(piece, tiling.polygons[lost]) < 0.006 * tiling.pitch


@pytest.mark.parametrize("leave_out", [(), (0, 2, 4, 6, 8)], ids=["none is missing", "none touch"])
def test_pieces_that_close_no_gap_in_are_refused(tmp_path, leave_out):
    with pytest.raises(JigsawError, match="corners too"):
        rebuilt(tmp_path, design(grid="3x3", size="60x60")[1], leave_out)


def test_a_piece_that_is_painted_out_of_a_real_scan_comes_back(samples, tmp_path):
    scans = sorted((samples / "scans/backs-12").glob("*.jpg"))
    lost = solve(scans, out=tmp_path / "solved").pieces[0]
    replace(paint_out(scans, [lost], tmp_path / "scans"), QUICK, dpi=254, out=tmp_path / "new")
    [piece], true = Puzzle.load(tmp_path / "new").pieces, from_above(shapely.Polygon(lost.outline), 10)
    assert distance_between(piece.polygon, true) < 0.01 * true.area**0.5
