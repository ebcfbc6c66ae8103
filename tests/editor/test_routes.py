import io
import json

import pytest
from PIL import Image

from jigsaw_fab import Design, Fabrication
from jigsaw_fab.editor.history import History
from jigsaw_fab.editor.routes import create_app
from jigsaw_fab.editor.workspace import Workspace
from jigsaw_fab.geometry.areas import transformed
from jigsaw_fab.options.declaration import declared
from jigsaw_fab.storage.writer import to_json
from tests.editor.asking import add, change

SMALL = {"size": "90x60", "pieces": 12, "seed": 1}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "localhost:1"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_other_sites_are_refused(client, headers):
    assert client.get("/api/state", headers=headers).status_code == 403
    assert client.post("/api/change/undo", headers=headers).status_code == 403


def design(client, **values):
    return client.post("/api/change/options", json={"values": values}).json


def upload(client, route, data, name):
    return client.post(f"/api/{route}", data={"file": (io.BytesIO(data), name)})


def photo(width, height):
    Image.new("RGB", (width, height), "teal").save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def edit(client, action, **more):
    return client.post("/api/change/edit", json={"action": action, **more}).json


def test_the_page_cannot_name_a_file(client, tmp_path):
    (path := tmp_path / "own.svg").write_text('<svg><circle r="9"/></svg>')
    (profile := tmp_path / "own.toml").write_text('kind = "laser"')
    for route, body in [
        *(("change/options", {"values": {name: str(path)}}) for name in ("outline", "font", "back", "whimsies")),
        ("change/options", {"values": {"profiles": [str(profile)]}}),
        ("change/options", {"values": {"profiles": ["laser"], "icc": str(path)}}),
        *(("change/add", {"kind": kind, "value": str(path)}) for kind in ("figure", "logo")),
        ("machines", {"name": "mine", "text": f"extends = '{profile}'"}),
        ("machines", {"name": "mine", "text": "", "values": {"extends": str(profile)}}),
        ("machines", {"name": "../mine", "text": "kind = 'laser'"}),
    ]:
        assert client.post(f"/api/{route}", json=body).status_code == 422, body
    form = json.dumps({"values": {"profile": str(profile)}})
    assert (
        "no machine" in client.post("/api/check", data={"file": (path.open("rb"), "a.svg"), "form": form}).json["error"]
    )


def test_uploads_are_limited_and_bad_ones_change_nothing(client):
    before = client.get("/api/puzzle.jigsaw").data
    changes = (f"change/{name}" for name in ("photo", "open", "outline", "figure", "back"))
    for route in (*changes, "check", "solve", "press-file"):
        reply = upload(client, route, b"junk", "a.svg")
        assert (reply.status_code, " a.svg" in f" {reply.json['error']}") == (422, True), route
    client.application.config["MAX_CONTENT_LENGTH"] = 1000
    assert upload(client, "change/photo", bytes(2000), "a.png").status_code == 413
    assert client.get("/api/puzzle.jigsaw").data == before


def test_a_restart_takes_up_the_work_with_its_history(client, workspace):
    design(client, **SMALL | {"size": "60x60"})
    upload(client, "change/photo", photo(300, 200), "a.png")
    assert change(client, "crop", at=[0, 0], to=[6, 0])["photo"]["box"] == pytest.approx([-9, 0, 81, 60], abs=0.01)
    edit(client, "merge", at=[20, 30])
    client.post("/api/change/undo")
    again = Workspace(History(workspace.history.folder), None)
    assert to_json(again.saved) == to_json(workspace.saved)
    assert again.version.picture.bounds == workspace.version.picture.bounds
    again.history.go(1)
    assert len(again.saved.tiling.ids) == len(workspace.saved.tiling.ids) - 1


@pytest.mark.parametrize(("emptied", "pieces"), [("step-3.json", 12), ("history.json", 6), ("step-*.json", 150)])
def test_a_damaged_history_gives_what_is_left_and_overwrites_nothing(client, workspace, emptied, pieces):
    design(client, **SMALL)
    design(client, pieces=6)
    folder = workspace.history.folder
    for path in folder.glob(emptied):
        path.write_text("")
    before = {path: path.read_bytes() for path in folder.glob("step-*")}
    again = create_app(Workspace(History(folder), None)).test_client()
    state = again.get("/api/state").json
    assert (state["pieces"], bool(state["notices"])) == (pieces, emptied != "history.json")
    design(again, seed=9)
    assert before == {path: path.read_bytes() for path in before}


def test_undo_passes_over_a_damaged_step_with_a_message(client, workspace):
    design(client, **SMALL)
    design(client, pieces=6)
    (workspace.history.folder / "step-2.json").write_text("{")
    again = create_app(Workspace(History(workspace.history.folder), None)).test_client()
    assert "damaged" in again.post("/api/change/undo").json["error"]
    assert again.get("/api/state").json["pieces"] == 6
    assert again.post("/api/change/undo").json["pieces"] == 150


def test_a_new_design_keeps_the_whimsies_and_an_uploaded_outline(client):
    design(client, size="200", pieces=60)
    upload(client, "change/outline", b'<svg><circle cx="50" cy="50" r="50"/></svg>', "disc.svg")
    add(client, "letters", "AL")
    state = design(client, size="220", pieces=70, layout="hex")
    assert (state["size"], len(state["placed"])) == (pytest.approx([220, 220], abs=0.1), 1)


def test_the_form_keeps_what_was_asked_for(client):
    asked = {"size": "30 x 20 cm", "pieces": "100", "distinct": "0.25"}
    for outline in ("circle", "triangle", "ellipse", ""):
        state = design(client, **asked, outline=outline)
        assert asked.items() <= state["values"].items()
        assert state["pieces"] == pytest.approx(100, rel=0.15)
    assert state["size"] == [300, 200]


def test_a_photo_shapes_the_puzzle_unless_its_cuts_were_made_by_hand(client):
    design(client, size="120", pieces=12, seed=1)
    state = upload(client, "change/photo", photo(300, 400), "tall.png").json
    assert state["size"] == [90, 120]
    merged = edit(client, "merge", at=state["edges"][5]["ends"][0])
    state = upload(client, "change/photo", photo(400, 300), "wide.png").json
    assert (state["cuts"], "44% of the photo is cropped" in state["notices"][0]) == (merged["cuts"], True)
    assert (design(client, lock="heart")["size"], client.post("/api/change/no-photo").json["photo"]) == (
        [90, 120],
        None,
    )


@pytest.mark.parametrize(("layout", "size"), [("grid", 270), ("voronoi", 540), ("hex", 150)])
def test_hand_edits_outlast_another_size(client, workspace, layout, size):
    design(client, size="180", pieces=24, seed=1, layout=layout)
    upload(client, "change/photo", photo(300, 200), "a.png")
    change(client, "spare", action="place", at=[30, 90], radius=4)
    add(client, "figure", "cat", at=[130, 60])
    add(client, "words", "Nan", on_back=True)
    change(client, "edit", action="merge", at=[50, 30])
    before, scale = workspace.saved, size / 180

    state = design(client, size=str(size))

    after = Workspace(History(workspace.history.folder), None).version
    assert (state["size"], after.saved.tiling.ids) == (pytest.approx([size, size / 1.5]), before.tiling.ids)
    for old, new in zip(before.tiling.polygons, after.saved.tiling.polygons, strict=True):
        assert (transformed(old, 0, scale) & new).area > 0.5 * new.area
    assert (after.measured.faults, after.saved.spared) == ((), [True])
    assert after.saved.engravings[0].size == pytest.approx(scale * before.engravings[0].size, rel=0.01)
    assert change(client, "edit", action="merge", at=[scale * 80, scale * 100])["pieces"] == state["pieces"] - 1


@pytest.mark.parametrize("values", [{"size": "180x180"}, {"size": "300", "pieces": ""}], ids=str)
def test_a_size_that_needs_other_pieces_says_so_and_can_be_undone(client, values):
    design(client, **{"pieces": 24, "seed": 1} | values | {"size": "180"})
    edited = change(client, "edit", action="merge", at=[50, 30])
    assert "replaced your hand edits" in " ".join(design(client, size=values["size"])["notices"])
    assert change(client, "undo")["cuts"] == edited["cuts"]


def test_a_crop_that_cannot_move_says_so_and_leaves_the_photo_centred(client):
    design(client, **SMALL)
    upload(client, "change/photo", photo(300, 200), "a.png")
    assert "nothing moves" in change(client, "crop", 422, at=[0, 0], to=[30, 0])["error"]
    assert design(client, size="60x60")["photo"]["box"] == pytest.approx([-15, 0, 75, 60])


def test_a_whimsy_made_smaller_and_larger_again_is_the_same(client):
    design(client, size="240", pieces=40, seed=1)
    [first] = change(client, "add", kind="figure", value="cat", at=[120, 80])["placed"]
    for scale in (0.5, 2):
        [last] = change(client, "arrange", id=first["id"], scale=scale)["placed"]
    assert last == first


def test_every_option_is_on_the_page(client):
    fields = client.get("/api/choices").json["fields"]
    assert declared(Design).keys() - {field["name"] for field in fields["design"]} == {
        "whimsies",
        "spare",
        "engrave",
        "engrave_back",
        "caption",
    }
    assert declared(Fabrication).keys() - {field["name"] for field in fields["fabrication"]} == {"profiles", "shop"}
    for field in (field for field in fields["design"] if field["control"] == "pictures"):
        drawn = {str(client.get(f"/api/thumbnails/{field['name']}/{name}").json) for name in field["choices"]}
        assert len(drawn) == len(field["choices"])


def test_a_refusal_names_its_field_in_the_words_of_the_page(client):
    reply = design(client, min_wall="thick")
    assert (reply["field"], reply["error"].split(" 'thick'")[0]) == ("min_wall", "“Thinnest part”")


def test_a_saved_puzzle_brings_its_machine_to_another_computer(client, tmp_path, monkeypatch):
    design(client, **SMALL)
    upload(client, "profile-file", b'extends = "laser"\nkerf = 0.11', "shed.toml")
    client.post("/api/change/options", json={"values": {"profiles": ["shed"], "thickness": "5"}})
    saved = client.get("/api/puzzle.jigsaw").data
    monkeypatch.setenv("JIGSAW_FAB_HOME", str(tmp_path / "elsewhere"))
    other = Workspace(History(tmp_path / "other"), None)
    upload(create_app(other).test_client(), "change/open", saved, "a.jigsaw")
    assert [(each.name, each.kerf, each.thickness) for each in other.machines.named] == [("shed", 0.11, 5)]


def test_one_of_my_machines_is_not_replaced_by_another(client):
    names = [
        upload(client, "profile-file", f'extends = "laser"\nkerf = {kerf}'.encode(), "shed.toml").json["name"]
        for kerf in (0.1, 0.2, 0.1)
    ]
    assert names == ["shed", "shed-2", "shed"]
    for name in ("Shed", "laser"):
        assert client.post("/api/machines", json={"name": name, "text": 'kind = "knife"'}).json["field"] == "name"


def test_a_first_run_in_a_folder_can_be_stopped(serve):
    server, _ = serve()
    server.terminate()
    assert server.wait(timeout=60) == 0
