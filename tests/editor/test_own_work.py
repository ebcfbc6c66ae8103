"""Drawings, boards, drawn cuts and engraving in the editor."""

import numpy as np
import pytest
import shapely

from tests import drawings
from tests.editor.asking import add, change
from tests.editor.browsing import drag, pieces, settle, state, tool, unfolded, visit


def wobbly(start, end):
    return (np.linspace(start, end, 40) + np.random.default_rng(1).normal(0, 0.15, (40, 2))).tolist()


@pytest.fixture
def regions(tmp_path):
    areas = {
        "West": shapely.box(0, 0, 60, 120),
        "Mid": shapely.box(60, 0, 70, 120),
        "East": shapely.box(70, 0, 180, 120),
    }
    return drawings.shapes(tmp_path / "land.svg", areas, ["red", "green", "blue"])


def test_a_map_keeps_its_names_through_edits(client, workspace, regions):
    shown = change(client, "cuts", file=regions)
    assert (shown["pieces"], shown["size"], shown["values"]["lock"], shown["photo"]["name"]) == (
        3,
        [180, 120],
        "",
        "land.svg",
    )
    change(client, "edit", action="split", stroke=wobbly((72, 50), (178, 60)))
    assert sorted(workspace.saved.tiling.ids) == ["East", "East-2", "Mid", "West"]
    add(client, "figure", "fish", at=[30, 60])
    assert sorted(workspace.saved.tiling.ids) == ["East", "East-2", "Mid", "West", "w1"]
    assert not workspace.version.measured.faults
    change(client, "options", values={"lock": "classic"})
    assert workspace.version.measured.joints >= 2
    assert change(client, "options", values={"cuts": "", "lock": ""})["photo"] is None


def test_a_drawn_cut_splits_one_piece_and_gets_a_lock(client, workspace):
    change(client, "options", values={"size": "160x120", "pieces": "", "grid": "4x3", "seed": "1"})
    change(client, "edit", action="merge", at=[80, 52])
    before = workspace.saved.tiling
    change(client, "edit", action="split", stroke=wobbly((75, 42), (86, 79)))
    after = workspace.saved.tiling
    assert (len(before.ids), len(after.ids), workspace.version.measured.faults) == (11, 12, ())
    assert (
        len(
            {polygon.wkb for polygon in shapely.normalize(before.polygons)}
            & {polygon.wkb for polygon in shapely.normalize(after.polygons)}
        )
        >= 6
    )
    assert "too small" in change(client, "edit", 422, action="split", stroke=wobbly((0, 8), (8, 0)))["error"]


def test_a_board_makes_room_for_each_name(client, workspace):
    change(client, "options", values={"layout": "board"})
    assert change(client, "add", kind="letters", value="IVY")["pieces"] == 4
    letter = add(client, "letters", "O")
    assert change(client, "arrange", id=letter, shift=[20, 0])["pieces"] == 6
    assert change(client, "arrange", id=letter, action="remove")["pieces"] == 4
    assert not workspace.version.measured.faults


def test_engraving_is_placed_and_outlasts_a_new_design(client, workspace):
    anna, ben = add(client, "words", "Anna\n2027"), add(client, "words", "Ben", on_back=True)
    change(client, "arrange", id=ben, shift=[30, 10], turn=15)
    change(client, "options", values={"size": "600x400", "pieces": "24"})
    front, back = workspace.saved.engravings
    assert (front.middle, back.middle, back.angle_deg) == pytest.approx((300 + 200j, 240 + 220j, -15), abs=0.1)
    assert "runs off" in change(client, "arrange", 422, id=anna, shift=[290, 0])["error"]
    assert len(change(client, "arrange", id=anna, action="remove")["placed"]) == 1


def test_in_the_browser(serve, page, regions, tmp_path):
    visit(page, serve()[1])
    page.set_input_files("#cuts-file", drawings.strokes(tmp_path / "open.svg", "M70 10V100"))
    page.wait_for_selector("#cuts-reason img")
    page.set_input_files("#cuts-file", regions)
    page.wait_for_selector("#cuts-reason", state="detached")
    assert pieces(page) == 3
    tool(page, "Cut")
    drag(page, (72, 50), (178, 60))
    assert pieces(page) == 4
    unfolded(page.get_by_label("Words to engrave")).fill("<b>Anna</b>")
    page.get_by_role("button", name="Engrave", exact=True).click()
    page.wait_for_selector("#selection:visible")
    settle(page)
    drag(page, (90, 60), (100, 90))
    assert page.locator("#selection-name").text_content() == "<b>Anna</b>"
    assert page.locator("#engraved").evaluate("(path) => path.getBBox().y") > 80
    assert len(state(page)["placed"]) == 1
