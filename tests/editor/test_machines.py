"""The files are made with the machine that the page shows."""

import io
import zipfile

import pytest

from tests.editor.asking import ask_for, change, verdict


def save(client, base, name="mine", **fields):
    """As the dialog does."""
    opened = client.get(f"/api/machines/{base}").json
    drawn_for = str(opened["drawnFor"] or opened["values"]["kerf"])
    message = {"name": name, "replaces": base * (base == name), "text": opened["text"], "drawn_for": drawn_for}
    assert client.post("/api/machines", json=message | fields).status_code == 200
    return client.get(f"/api/machines/{name}").json["values"]


@pytest.mark.parametrize("way", ["together", "opening first", "a kerf typed first"])
def test_the_same_test_pieces_give_the_same_gap(client, way):
    archive = zipfile.ZipFile(io.BytesIO(client.get("/api/machines/glowforge/test-pieces.zip").data))
    assert "--" not in archive.read("instructions.txt").decode()
    if way == "opening first":
        save(client, "glowforge", opening="2.75")
        values = save(client, "mine", best_gap="0.04")
    else:
        values = save(
            client, "glowforge", opening="2.75", best_gap="0.04", values={"kerf": "0.1"} if "typed" in way else {}
        )
    assert (values["kerf"], values["gap"]) == ("0.25", "0.09")


def test_new_test_pieces_are_for_the_measured_kerf(client):
    save(client, "glowforge", opening="2.75")
    client.get("/api/machines/mine/test-pieces.zip")
    assert save(client, "mine", best_gap="0.04")["gap"] == "0.04"


def test_an_opened_puzzle_keeps_its_own_machine_and_says_so(client, workspace, tmp_path):
    save(client, "laser", values={"kerf": "0.11"})
    ask_for(client, size="90", pieces="6", profiles=["mine"])
    (tmp_path / "a.jigsaw").write_bytes(client.get("/api/puzzle.jigsaw").data)
    save(client, "mine", values={"kerf": "0.3"})
    assert "kerf 0.11 mm where yours has 0.3" in change(client, "open", file=tmp_path / "a.jigsaw")["notices"][0]
    assert workspace.machines.named[0].kerf == 0.11
    ask_for(client, profiles=["mine"])
    assert workspace.machines.named[0].kerf == 0.3


def test_a_removed_machine_can_be_brought_back(client, workspace):
    save(client, "laser")
    ask_for(client, profiles=["mine"])
    for action, chosen in (("remove", "laser"), ("restore", "mine")):
        client.post(f"/api/machines/mine/{action}")
        assert workspace.machines.named[0].name == chosen


def test_what_one_machine_cannot_do_waits_for_another(client, workspace, position_photo):
    change(client, "photo", file=position_photo)
    ask_for(client, size="90", pieces="6", profiles=["fdm"], picture="lithophane")
    assert [each["option"] for each in ask_for(client, profiles=["laser"])["aside"]] == ["picture"]
    assert verdict(client)["headline"] == "Ready to cut"
    assert (ask_for(client, profiles=["fdm"])["aside"], workspace.machines.named[0].picture) == ([], "lithophane")


def test_captions_give_the_size_that_is_needed(client):
    ask_for(client, size="150", pieces="24", profiles=["bambu-a1-mini"], tray=True)
    outcome = client.get("/api/outcome?sheets").json
    for sheet in outcome["machines"][0]["sheets"]:
        size = sheet["facts"].partition(",")[0]
        assert size in outcome["efforts"][0]["stock"]
        assert float(size.split()[0]) < 180


@pytest.mark.parametrize(
    "values",
    [
        {"lock": "none"},
        {"kerf": "0.8"},
        {"size": "600", "profiles": ["glowforge"], "tray": True},
        {"profiles": ["fdm"], "gap": "0.05", "arrange": "assembled"},
    ],
    ids=str,
)
def test_the_verdict_has_a_button_that_mends_it(client, values):
    ask_for(client, size="150", pieces="40", seed="1")
    ask_for(client, **values)
    assert (told := verdict(client))["level"] != "ready"
    for _ in range(2):
        for button in [each["buttons"][0] for each in told["problems"]][:1]:
            ask_for(client, **button["values"]) if "values" in button else change(client, button["change"])
            told = verdict(client)
    assert told["level"] == "ready"
    assert not any("You need" in note for note in told["notes"])
