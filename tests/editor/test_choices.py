"""Nothing that was asked for is lost in silence."""

import numpy as np
import pytest
import shapely
from PIL import Image

from jigsaw_fab.design.shapes.cutouts import footprint
from jigsaw_fab.editor.history import History
from jigsaw_fab.editor.workspace import Workspace
from tests import drawings
from tests.editor.asking import add, ask_for, change, verdict

SMALL = {"size": "200x150", "pieces": "48", "seed": "7"}


def poses(workspace):
    """From the top of the puzzle's middle line, which stay where they are when a board grows."""
    width, height = workspace.saved.plan.size
    return [
        pytest.approx((each.middle - complex(width / 2, height), each.size, each.angle_deg), abs=0.2)
        for each in workspace.version.whimsies
    ]


def plain(approximate):
    return [each.expected for each in approximate]


def test_size_count_and_places_come_back_after_a_board_and_after_a_drawing(client, workspace, tmp_path):
    ask_for(client, **SMALL, lock="dovetail")
    fish = add(client, "figure", "fish", at=[60, 60])
    before = poses(workspace)
    on_board = ask_for(client, layout="board")
    assert ("size" in on_board["values"], on_board["pieces"]) == (False, 2)
    ask_for(client, size="120")
    halves = {"West": shapely.box(0, 0, 90, 120), "East": shapely.box(90, 0, 180, 120)}
    assert [
        each["id"] for each in change(client, "cuts", file=drawings.shapes(tmp_path / "a.svg", halves))["placed"]
    ] == [fish]
    assert ask_for(client, cuts="")["values"]["size"] == "120"
    back = ask_for(client, layout="grid")
    assert (SMALL | {"lock": "dovetail"}).items() <= back["values"].items()
    assert (plain(poses(workspace)), back["placed"][0]["id"]) == (before, fish)


def test_a_choice_that_cannot_be_followed_is_set_aside_and_comes_back(client, workspace):
    ask_for(client, **SMALL, corner_radius="9")
    [aside] = ask_for(client, outline="circle")["aside"]
    assert (aside["label"], workspace.saved.plan.corner_radius) == ("Corner radius", 0)
    assert Workspace(History(workspace.history.folder), None).aside == workspace.aside
    assert (ask_for(client, outline="")["aside"], workspace.saved.plan.corner_radius) == ([], 9)
    ask_for(client, outline="circle")
    assert "corner_radius" not in change(client, "forget", option="corner_radius")["values"]


def test_a_word_with_no_room_waits_for_a_larger_puzzle(client):
    ask_for(client, size="400x150", pieces="90", seed="1")
    add(client, "letters", "WILLIAM")
    add(client, "words", "Anna")
    small = ask_for(client, size="90x90", pieces="9", outline="circle")
    assert ([each["name"] for each in small["placed"]], "WILLIAM" in small["notices"][-1]) == (["Anna"], True)
    large = ask_for(client, size="400x150", pieces="90", outline="")
    assert ([each["name"] for each in large["placed"]], large["aside"]) == (["WILLIAM", "Anna"], [])


def test_a_cut_out_gives_way_to_a_photo_that_has_no_subject(client, tmp_path):
    pixels = np.full((300, 400, 3), 255, np.uint8)
    pixels[60:240, 80:320] = 200, 30, 30
    Image.fromarray(pixels).save(tmp_path / "box.png")
    Image.new("RGB", (400, 300), "teal").save(tmp_path / "empty.png")
    change(client, "photo", file=tmp_path / "box.png")
    ask_for(client, size="150", pieces="20", outline="subject")
    [aside] = change(client, "photo", file=tmp_path / "empty.png")["aside"]
    assert aside["label"] == "Shape"
    assert change(client, "photo", file=tmp_path / "box.png")["aside"] == []


def test_sparing_faces_outlasts_any_change_of_photo(client, models, samples, position_photo):
    family = samples / "faces/2008_001322.jpg"
    change(client, "start", card="printed")
    change(client, "photo", file=position_photo)
    change(client, "no-photo")
    assert len(change(client, "photo", file=family)["spare"]["spots"]) == 3
    kept = change(client, "other-photo", file=position_photo)
    assert (kept["spare"]["heads"] == ["faces"], [each["option"] for each in kept["aside"]]) == (True, ["spare"])
    assert len(change(client, "photo", file=family)["spare"]["spots"]) == 3


def test_a_crop_through_an_eye_is_told_and_can_be_mended(client, models, samples):
    change(client, "photo", file=samples / "faces/2008_001322.jpg")
    ask_for(client, size="240x300", pieces="60", seed="1")
    change(client, "spare", action="faces")
    assert sum(each["isSpared"] for each in change(client, "crop", at=[0, 0], to=[42, 0])["spare"]["spots"]) == 2
    [problem] = (each for each in verdict(client)["problems"] if "face" in each["text"])
    assert problem["places"][0][0] > 200
    assert all(each["isSpared"] for each in ask_for(client, **problem["buttons"][0]["values"])["spare"]["spots"])


def test_a_figure_on_a_map_takes_no_state_away(client, workspace, samples):
    change(client, "cuts", file=samples / "maps/germany.svg")
    ask_for(client, size="320", seed="829116")
    states = set(workspace.saved.tiling.ids)
    star = add(client, "figure", "star")
    assert states < set(workspace.saved.tiling.ids)
    onto_a_border = 97.9 + 176.1j - workspace.version.whimsies[0].middle
    client.post("/api/change/arrange", json={"id": star, "shift": [onto_a_border.real, onto_a_border.imag]})
    assert states < set(workspace.saved.tiling.ids)
    change(client, "arrange", id=star, action="remove")
    assert states == set(workspace.saved.tiling.ids)


def test_a_board_keeps_its_arrangement_as_it_grows_and_closes_up(client, workspace):
    [emma] = change(client, "start", card="name")["placed"]
    change(client, "arrange", id=emma["id"], scale=0.9)
    size = change(client, "arrange", id=emma["id"], shift=[3, 0], turn=2)["size"]
    arranged, ben = poses(workspace), add(client, "letters", "BEN")
    assert plain(poses(workspace))[:1] == arranged
    assert workspace.version.whimsies[1].size == pytest.approx(workspace.version.whimsies[0].size, abs=0.1)
    assert change(client, "arrange", id=ben, action="remove")["size"] == pytest.approx(size, abs=12)
    assert plain(poses(workspace)) == arranged
    assert "some animals" in change(client, "arrange", id=emma["id"], action="remove")["notices"][0]
    assert [each["name"] for each in change(client, "add", kind="letters", value="AL")["placed"]] == ["AL"]


def test_words_stay_with_the_figure_that_they_are_on(client, workspace):
    def on_heart():
        [heart], words = workspace.version.whimsies, workspace.saved.engravings
        assert all(footprint(heart.parts).contains(each.area(workspace.saved.plan.size[0])) for each in words)
        return [each.angle_deg * (-1 if each.is_back else 1) - heart.angle_deg for each in words]

    heart, words = (each["id"] for each in change(client, "start", card="guest-book")["placed"])
    add(client, "words", "2027", on_back=True)
    for message in ({"shift": [60, 20]}, {"turn": 30}, {"scale": 0.8}):
        change(client, "arrange", id=heart, **message)
        assert on_heart() == pytest.approx([0, 0], abs=0.01)
    change(client, "arrange", id=words, action="retype", text="Bartholomew & Wilhelmina")
    for values in ({"lock": "dovetail"}, {"size": "300x300"}):
        assert [each["id"] for each in ask_for(client, **values)["placed"]][:2] == [heart, words]
        assert on_heart() == pytest.approx([0, 0], abs=0.01)
    change(client, "arrange", id=heart, action="level")
    assert (workspace.version.whimsies[0].angle_deg, *on_heart()) == pytest.approx([0, 0, 0], abs=0.01)


def test_undo_covers_the_machine_and_a_new_order_forgets_the_last(client, tmp_path):
    ask_for(client, **SMALL, profiles=["k40"], kerf="0.12", thickness="4", only="r1c1", tray=True)
    assert client.get("/api/outcome").json["made"] == 1
    (tmp_path / "a.jigsaw").write_bytes(client.get("/api/puzzle.jigsaw").data)
    values = change(client, "start", card="photo")["values"]
    assert {name: values.get(name) for name in ("kerf", "thickness", "only", "tray")} == {
        "kerf": "0.12",
        "thickness": "4",
        "only": None,
        "tray": None,
    }
    assert "kerf" not in ask_for(client, profiles=["glowforge"])["values"]
    mine = ask_for(client, kerf="0.3", thickness="6")["values"]
    assert ask_for(client, profiles=["k40"])["values"]["kerf"] == "0.12"
    ask_for(client, profiles=["glowforge"])
    assert change(client, "open", file=tmp_path / "a.jigsaw")["values"] != mine
    assert change(client, "undo")["values"] == mine


def test_a_merge_that_stays_is_not_said_to_be_gone(client, workspace):
    ask_for(client, **SMALL)
    change(client, "edit", action="merge", at=[50, 87])
    told = change(client, "arrange", id=add(client, "figure", "cat", at=[100, 75]), turn=15)["notices"]
    assert workspace.saved.draft.edits_of("merge")
    assert not any("had to go" in notice for notice in told)


def test_a_cell_that_is_added_is_a_piece(client, workspace):
    count = ask_for(client, **SMALL, layout="voronoi")["pieces"]
    assert "too small" in change(client, "edit", 422, action="add-cell", at=[0.5, 0.5])["error"]
    assert len(workspace.saved.draft.seams.sites) == count
