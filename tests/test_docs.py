"""The manual's examples run, and its references are complete."""

import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh

from jigsaw_fab.machines.profile import Profile

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.DOTALL)


GUIDES = [
    "first-puzzle",
    "designing",
    "own-cuts",
    "figures",
    "applying-the-picture",
    "orders",
    "gifts",
    "terrain",
    "fit",
    "laser",
    "die-and-scissors",
    "printing",
    "games",
]
RECIPES = {shlex.split(command)[-1]: command for command in blocks("recipes.md", "sh")}


@pytest.mark.sweep(3)
@pytest.mark.parametrize("name", GUIDES)
def test_the_guides_commands_run(run, position_photo, name):
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copy(position_photo, "photo.jpg")
    shutil.copy(ROOT / "jigsaw_fab/artwork/figures/celebration/star.svg", "logo.svg")
    # The other guides try the formats.
    quick = ["--formats", "svg"] * (name in ("designing", "own-cuts", "figures"))
    for line in "".join(blocks(f"{name}.md", "sh")).splitlines():
        status, _, err = run(*shlex.split(line)[1:], *quick)
        assert status == 0, err


@pytest.mark.sweep(3)
@pytest.mark.parametrize("folder", RECIPES)
def test_a_recipe_makes_a_sound_puzzle_and_the_files_that_it_names(run, models, folder):
    shutil.copytree(ROOT / "examples", "examples")
    status, _, err = run(*shlex.split(RECIPES[folder])[1:])
    assert status == 0, err
    assert run("check", min(Path(folder).rglob("puzzle.json")))[0] == 0
    advice = (ROOT / "docs/recipes.md").read_text(encoding="utf-8").split(RECIPES[folder])[1].split("##")[0]
    named = set(re.findall(r"`([\w-]+\.\w{3})`", advice))
    assert named <= {file.name for file in Path(folder).rglob("*")}


def test_the_api_example_runs(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec(blocks("api.md", "python")[0])
    assert (tmp_path / "out/api/prusa-mk4/plate-1.3mf").exists()


def test_the_pocket_example_runs(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec(blocks("api.md", "python")[1], {})
    mesh = trimesh.load_mesh(tmp_path / "out/pads/fdm/plate-1.stl")
    assert (mesh.is_watertight, np.unique(mesh.vertices[:, 2]).tolist()) == (True, pytest.approx([0, 2.1, 4]))


def test_the_layout_in_the_guide_needs_only_its_own_file(tmp_path):
    for folder in ("jigsaw_fab", "profiles"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "jigsaw_fab/design/layouts/bricks.py").write_text(blocks("architecture.md", "python")[0])
    for command in ("make --layout bricks --pieces 40 --outline heart --seed 1 --formats svg --out b", "check b"):
        subprocess.run([sys.executable, "-m", "jigsaw_fab", *command.split()], cwd=tmp_path, check=True)
    assert json.loads((tmp_path / "b/report.json").read_bytes())["layout"] == "bricks"


def test_the_page_of_options_is_up_to_date():
    written = runpy.run_path(ROOT / "docs/write_options.py")["page"]()
    assert (ROOT / "docs/options.md").read_text(encoding="utf-8") == written, "run python docs/write_options.py"


def test_every_profile_key_is_described():
    text = (ROOT / "docs/profiles.md").read_text(encoding="utf-8")
    assert [key for key in Profile.model_fields if f"`{key}`" not in text] == ["name"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8")):
        linked = page.parent / (target or page.name)
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], target
