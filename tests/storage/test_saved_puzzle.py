import json
from dataclasses import replace

import pytest
from PIL import Image

from jigsaw_fab import Design, Fabrication, export, make
from jigsaw_fab.errors import InputError
from jigsaw_fab.jobs.creation import Pictured, create
from jigsaw_fab.machines.profile_files import load_profile
from jigsaw_fab.progress import silent
from jigsaw_fab.storage.archive import load_puzzle
from jigsaw_fab.storage.reader import parse_puzzle
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle
from jigsaw_fab.storage.writer import to_json
from tests.making import design, made


@pytest.fixture(scope="module")
def saved():
    plan, tiling, _ = design(grid="3x2", corner_radius=3)
    return SavedPuzzle(plan, tiling)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saving_changes_nothing(saved, encoding):
    loaded = parse_puzzle(to_json(saved).encode(encoding), "p.json")
    assert (loaded.fingerprint, loaded.plan, to_json(loaded)) == (saved.fingerprint, saved.plan, to_json(saved))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda d: d.update(version=4), "version 4.*\nUpgrade"),
        (lambda d: d.update(glitter=1), "unknown key 'glitter'.*\nUpgrade"),
        (lambda d: d["design"].update(glitter=1), "unknown key 'design.glitter'.*\nUpgrade"),
        (lambda d: d["edges"][2].update(glitter=1), "unknown key 'edges.2.glitter'"),
        (lambda d: d["request"].update(glitter=1), "unknown option 'glitter'"),
        (lambda d: d["design"].update(layout="penrose"), "unknown layout 'penrose'.*\nUpgrade"),
        (lambda d: d["design"].update(lock="magnet"), "unknown lock 'magnet'"),
        (lambda d: d.update(jobs=[{"profile": {"kind": "waterjet"}}]), "unknown kind of machine 'waterjet'"),
        (lambda d: d.pop("format"), "not a saved puzzle"),
        (lambda d: d["edges"].pop(), "does not close"),
        (lambda d: d["edges"][0].update(pieces=[99, None]), "does not exist"),
        (lambda d: d["edges"][0]["path"][0].__setitem__(0, 55.5), "does not meet"),
        (lambda d: d["edges"][0]["path"][1].__setitem__(0, float("nan")), "edges.0.path"),
        (lambda d: d.update(picture={"file": "../secret.png", "sha256": ""}), "picture.file"),
    ],
)
def test_damage_is_named(saved, damage, message):
    document = json.loads(to_json(saved))
    damage(document)
    with pytest.raises(InputError, match=message):
        parse_puzzle(json.dumps(document).encode(), "p.json")


def test_the_request_is_kept_as_given_with_its_drawings(tmp_path):
    for folder, radius in (("a", 40), ("b", 30)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "my shape.svg").write_text(f'<svg><ellipse cx="50" cy="50" rx="50" ry="{radius}"/></svg>')
    outline, whimsy = tmp_path / "a/my shape.svg", f"{tmp_path}/b/my shape.svg@50%,50%,30"
    make(
        None,
        Design(size="20 cm", pieces=40, outline=outline, whimsies=whimsy),
        Fabrication(formats="svg"),
        out=tmp_path / "out",
    )
    saved = load_puzzle(tmp_path / "out/puzzle.json")
    assert saved.design == Design(
        size="20 cm", pieces=40, outline="my shape.svg", whimsies=("my shape-2.svg@50%,50%,30",)
    )
    assert saved.files["my shape.svg"] == outline.read_bytes()
    assert str(tmp_path) not in (tmp_path / "out/puzzle.json").read_text()
    profiles = [load_profile("laser"), load_profile("fdm")]
    again = create(replace(saved.design, seed=saved.plan.seed), saved.files, Pictured(), profiles, silent)
    assert again.saved.fingerprint == saved.fingerprint


def test_the_last_job_of_each_machine_is_kept(tmp_path):
    made(tmp_path, profiles=["xtool-p2", "fdm"], thickness="6mm", formats="svg,stl")
    export(tmp_path, Fabrication(profiles="fdm", gap=0.25, formats="stl"))
    export(tmp_path, Fabrication(profiles="xtool-p2", only="r1c1", thickness=4))
    jobs = load_puzzle(tmp_path / "puzzle.json").jobs
    assert [(name, job.profile.thickness) for name, job in jobs.items()] == [("xtool-p2", 6), ("fdm", 6)]
    assert jobs["fdm"].options == {"thickness": "6mm", "gap": 0.25, "formats": "stl"}


def test_a_changed_picture_is_used_with_a_notice(tmp_path, position_photo):
    made(tmp_path, position_photo, formats="svg")
    Image.new("RGB", (900, 600), "teal").save(tmp_path / "picture.png")
    notices = export(tmp_path, Fabrication(formats="svg")).notices
    assert any(notice.startswith("picture.png is not the file") for notice in notices)


def test_a_truncated_file_is_refused(saved):
    with pytest.raises(InputError, match="damaged"):
        parse_puzzle(to_json(saved).encode()[:900], "p.json")
