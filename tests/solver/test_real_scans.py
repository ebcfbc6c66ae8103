"""Other people's scans, against their model-labelled truth."""

import json
from collections import Counter

import pytest

from jigsaw_fab import solve
from tests.scanning import joints_found

GRIDS = {"backs-12": (3, 4), "black-48": (6, 8), "table-54": (6, 9), "car-208-backs": (13, 16)}


def solved(samples, name, tmp_path):
    truth = json.loads((samples / "scans" / name / "truth.json").read_text(encoding="utf-8"))
    return solve(samples / "scans" / name, out=tmp_path), truth


@pytest.mark.parametrize("name", ["seals-15", "fragment-9", "green-24"])
def test_the_joints_are_exactly_the_true_ones(samples, tmp_path, name):
    solution, truth = solved(samples, name, tmp_path)
    places = {piece["id"]: (piece["file"], complex(*piece["point"])) for piece in truth["pieces"]}
    assert solution.complete
    assert len(solution.pieces) == truth["count"]
    assert joints_found(solution, places) == set(map(frozenset, truth["neighbours"]))


@pytest.mark.sweep(3)
@pytest.mark.parametrize("name", GRIDS)
def test_the_pieces_make_the_full_grid(samples, tmp_path, name):
    solution, (rows, columns) = solved(samples, name, tmp_path)[0], GRIDS[name]
    neighbours = Counter(piece for joint in solution.joints for piece in joint)
    assert solution.complete
    assert Counter(neighbours.values()) == {2: 4, 3: 2 * (rows + columns) - 8, 4: (rows - 2) * (columns - 2)}


def test_white_art_on_white_gets_advice(samples, tmp_path):
    solution, _ = solved(samples, "invisible-12", tmp_path)
    reasons = [piece.left_over for piece in solution.pieces if piece.left_over]
    assert not solution.complete
    assert any("face down" in reason for reason in reasons)


def test_two_that_touch_along_their_straight_sides_are_two(samples, tmp_path):
    solution, truth = solved(samples, "chalk-32", tmp_path)
    assert (len(solution.pieces), solution.complete) == (truth["count"], True)
