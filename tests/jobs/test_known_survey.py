"""An export measures a puzzle again unless its folder's report vouches for the very same shapes."""

import json

import pytest

from jigsaw_fab import Design, Fabrication, JigsawError, export, make

LASER = Fabrication(profiles=["laser"], formats=["svg"])


def exported(folder):
    steps = set()
    report = export(folder, LASER, progress=lambda step, *_: steps.add(step))
    return "Measuring" in steps, (report.narrowest_wall_mm, report.closest_twins_mm, report.longest_reach)


def test_only_an_unchanged_puzzle_is_spared_measuring(tmp_path):
    make(None, Design(pieces=12, size=120, seed=1), LASER, out=tmp_path)
    is_measured, known = exported(tmp_path)
    assert not is_measured
    report = json.loads((path := tmp_path / "report.json").read_bytes())
    path.write_text(json.dumps(report | {"survey": report["survey"].replace('"pieces":12', '"pieces":13')}))
    assert exported(tmp_path) == (True, pytest.approx(known, abs=0.01))

    puzzle = json.loads((path := tmp_path / "puzzle.json").read_bytes())
    next(edge for edge in puzzle["edges"] if edge["locked"])["path"][3][0] += 40
    path.write_text(json.dumps(puzzle))
    with pytest.raises(JigsawError, match="damaged"):
        export(tmp_path, LASER)
