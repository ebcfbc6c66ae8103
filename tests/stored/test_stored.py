"""Files as released versions wrote them. They are never written again: every later release must open them whole."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
import shapely

from jigsaw_fab import Fabrication, JigsawError, Puzzle, check, export
from jigsaw_fab.design.edits import actions
from jigsaw_fab.editor.choices import Choices
from jigsaw_fab.editor.history import History
from jigsaw_fab.editor.version import Version
from jigsaw_fab.editor.workspace import Workspace, with_typed
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.progress import silent
from jigsaw_fab.storage.archive import load_puzzle
from jigsaw_fab.storage.writer import to_json
from tests.readers import dxf_paths, on_layer, pieces_between

FOLDER = Path(__file__).parent


@pytest.mark.parametrize(
    ("name", "pieces", "puzzle_id"),
    [
        ("v1/grid.json", 6, "8f12aead1f61"),
        ("v1/edited.json", 15, "0ab69efad081"),
        ("v2/puzzle.json", 14, "6cbc1d17592d"),
        ("v2/mine.jigsaw", 14, "6cbc1d17592d"),
        ("v2/land.jigsaw", 2, "27523511e78e"),
        ("v2/guided.jigsaw", 12, "854440c8c500"),
        ("v2/lost.jigsaw", 1, "9cbac181769a"),
        ("v3/endless.jigsaw", 9, "1a35c143b9e6"),
        ("v3/two.jigsaw", 6, "1eba2e1d2a74"),
    ],
)
def test_it_exports_the_same_shapes(tmp_path, name, pieces, puzzle_id):
    report = export(FOLDER / name, Fabrication(profiles="laser", formats="dxf", kerf=0, gap=0), out=tmp_path)
    cut = pieces_between(on_layer(dxf_paths(tmp_path / "laser/sheet-1.dxf"), "CUT"))
    assert (report.puzzle_id, len(cut)) == (puzzle_id, pieces)
    assert sorted(shapely.area(cut)) == pytest.approx(
        sorted(shapely.area(load_puzzle(FOLDER / name).tiling.polygons)), rel=2e-3
    )


def test_version_1_keeps_its_hand_edits_and_whimsy_through_a_save_and_a_further_edit(tmp_path):
    old = json.loads((FOLDER / "v1/edited.json").read_bytes())["draft"]
    before = Version(
        load_puzzle(Puzzle.load(FOLDER / "v1/edited.json").save(tmp_path / "new.jigsaw")), Choices()
    ).revision
    after = actions.redraw_joint(before, 20 + 80j, flip=False)
    assert (len(after.tiling.ids), [whimsy.name for whimsy in after.draft.whimsies]) == (15, ["fish"])
    assert [(edit.at, edit.to) for edit in after.draft.edits] == [
        *((complex(*point),) * 2 for point in old["erased"]),
        *((complex(*start), complex(*end)) for start, end in old["moves"]),
    ]
    assert shapely.equals_exact(after.tiling.polygons, before.tiling.polygons, 1e-9).sum() >= 8


def test_version_2_keeps_all_that_it_holds():
    saved = load_puzzle(FOLDER / "v2/mine.jigsaw")
    assert (saved.design.size, saved.design.outline, list(saved.files)) == ("12 cm", "egg.svg", ["egg.svg"])
    assert ({edit.kind for edit in saved.draft.edits}, saved.jobs["k40"].profile.thickness) == (
        {"merge", "flip", "corner"},
        4,
    )
    assert (saved.picture.photo.image.size, saved.draft.whimsies[0].figure) == ((40, 30), "text:I")


def test_version_2_keeps_a_map_and_a_board():
    land, board = (load_puzzle(FOLDER / f"v2/{name}.jigsaw") for name in ("land", "board"))
    assert sorted(land.tiling.ids) == ["East", "Höhe"]
    assert [(each.what, each.is_back) for each in land.engravings] == [("text:Hi", True)]
    [letter] = board.draft.whimsies[0].parts
    assert (board.fingerprint, len(letter.counters), len(letter.pegs)) == ("0ce2ecb9d598", 1, 1)


def test_version_3_keeps_a_figure_of_several_pieces_with_its_box_and_a_terrain(tmp_path):
    wings, hill = (export(FOLDER / f"v3/{name}.jigsaw", out=tmp_path / name) for name in ("wings", "hill"))
    assert (wings.puzzle_id, hill.puzzle_id) == ("d423d1b821fe", "147e7a10c87c")
    assert wings.machines[0].box_inside_mm
    assert len(load_puzzle(FOLDER / "v3/wings.jigsaw").tiling.whimsies) > 1


def assert_holds_all_of(written, stored, where="puzzle.json"):
    """It may have further keys."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert key in written, f"{where} has lost {key}"
            assert_holds_all_of(written[key], value, f"{where}.{key}")
    elif isinstance(stored, list):
        for new, old in zip(written, stored, strict=True):
            assert_holds_all_of(new, old, where)
    else:
        assert written == stored, where


@pytest.mark.parametrize("path", sorted(FOLDER.glob("v*/*.jigsaw")), ids=lambda path: path.stem)
def test_it_is_saved_again_with_every_key_and_value(tmp_path, path):
    files = path, Puzzle.load(path).save(tmp_path / "again.jigsaw")
    stored, written = (json.loads(zipfile.Path(file, "puzzle.json").read_bytes()) for file in files)
    assert_holds_all_of(written, stored | {"version": 3})


def test_a_profile_of_version_2_keeps_its_measurement(tmp_path):
    options = Fabrication(profiles=[FOLDER / "v2/my-glowforge.toml"], formats="svg")
    assert export(FOLDER / "v2/mine.jigsaw", options, out=tmp_path).machines[0].kerf_mm == 0.23


def test_a_work_folder_of_version_2_opens_with_its_history_and_settings(tmp_path):
    workspace = Workspace(History(shutil.copytree(FOLDER / "v2/work", tmp_path / "work")), None)
    saved, [machine] = workspace.saved, workspace.machines.named
    assert (saved.fingerprint, saved.picture.photo.image.size) == ("f9adcdf52abc", (160, 120))
    assert (machine.name, machine.thickness, [each.what for each in saved.engravings]) == ("k40", 4, ["text:Jo"])
    workspace.history.go(1)
    assert (len(workspace.saved.tiling.ids), len(workspace.saved.draft.hand_cuts)) == (6, 1)


def test_a_work_folder_of_version_1_opens_with_its_history_photo_and_outline(tmp_path):
    workspace = Workspace(History(shutil.copytree(FOLDER / "v1/work", tmp_path / "work")), None)
    edited = workspace.saved
    assert (edited.picture.photo.image.size, edited.draft.edits[-1].kind) == ((40, 30), "merge")
    workspace.history.go(-1)
    assert len(workspace.saved.tiling.ids) == len(edited.tiling.ids) + 1
    workspace.keep(with_typed(workspace.version, {"layout": "hex"}, silent))
    outlines = (to_polygon(saved.tiling.outline) for saved in (edited, workspace.saved))
    assert shapely.hausdorff_distance(*outlines) < 0.2


def test_a_thin_limb_stops_no_puzzle_of_version_1_but_gets_a_notice(tmp_path):
    document = json.loads((FOLDER / "v1/grid.json").read_bytes())
    slots = [(33, 0), (33, 4), (36, 4), (36, 0), (37.2, 0), (37.2, 4), (40.2, 4), (40.2, 0)]
    document["edges"][0]["path"][1:1] = [(x, y, 0) for x, y in slots]
    (tmp_path / "puzzle.json").write_text(json.dumps(document))
    for source in (tmp_path, tmp_path):  # in version 1, and then as the first export saved it
        report = export(source, Fabrication(formats="svg,stl"), out=tmp_path)
        assert report.narrowest_wall_mm == pytest.approx(1.2, abs=0.02)
        assert sum("1.20 mm wide" in notice for notice in report.notices) == 2
    assert any("limb is only 1.20 mm" in notice for notice in check(tmp_path).notices)
    assert [fault.kind for fault in check(tmp_path, min_wall=1.5).faults] == ["wall"]
    saved = tmp_path / "puzzle.json"
    saved.write_text(saved.read_text().replace('"origin": 1', '"origin": 2'))
    with pytest.raises(JigsawError, match="too thin"):
        export(saved, Fabrication(formats="svg"))


def test_a_point_that_version_1_wrote_twice_is_read_once(tmp_path):
    document = json.loads((FOLDER / "v1/grid.json").read_bytes())
    path = document["edges"][0]["path"]
    path.insert(1, [*path[1][:2], 0.0])
    (tmp_path / "puzzle.json").write_text(json.dumps(document))
    assert to_json(load_puzzle(tmp_path / "puzzle.json")) == to_json(load_puzzle(FOLDER / "v1/grid.json"))
