import json

import pytest
import shapely

from jigsaw_fab import Design
from tests.making import made
from tests.readers import dxf_paths, on_layer


def engraved(folder, photo, whimsy, **options):
    wanted = Design(size="150x100", pieces=12, whimsies=f"{whimsy}@50%,50%,40", seed=1)
    report, _ = made(folder, photo, wanted, profiles="laser", formats="dxf", **options)
    return bool(len(on_layer(dxf_paths(folder / "laser/sheet-1.dxf"), "ENGRAVE"))), " ".join(report.notices)


def test_on_a_photo_puzzle_a_figures_lines_go_on_the_back(tmp_path, position_photo):
    engraved(bare := tmp_path / "bare", position_photo, "fish", whimsy_details=True)
    assert not engraved(tmp_path, position_photo, "fish")[0]
    front, back = (
        shapely.total_bounds(on_layer(dxf_paths(path), "ENGRAVE"))
        for path in (bare / "laser/sheet-1.dxf", tmp_path / "laser/sheet-1-back.dxf")
    )
    [page] = json.loads((tmp_path / "report.json").read_text())["machines"][0]["sheets_mm"]
    assert back == pytest.approx([page[0] - front[2], front[1], page[0] - front[0], front[3]], abs=0.1)


def test_they_are_left_out_if_declined(tmp_path, position_photo):
    engraved(tmp_path, position_photo, "fish", whimsy_details=False)
    assert not (tmp_path / "laser/sheet-1-back.dxf").exists()


@pytest.mark.parametrize("options", [{"whimsy_details": True}, {"mirror_cut": True}])
def test_it_is_engraved_when_asked_for_or_on_the_blank_back(tmp_path, position_photo, options):
    assert engraved(tmp_path, position_photo, "fish", **options)[0]


@pytest.mark.parametrize("wanted", [None, False])
def test_on_bare_wood_it_is_engraved_unless_declined(tmp_path, wanted):
    assert engraved(tmp_path, None, "fish", whimsy_details=wanted)[0] == (wanted is None)


def test_a_letter_keeps_its_lines(tmp_path, position_photo):
    assert engraved(tmp_path, position_photo, "text:B")[0]
