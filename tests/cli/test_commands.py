import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


def test_the_main_job(run, position_photo):
    shutil.copy(position_photo, "Été & <us>.PNG")
    status, out, err = run("make", "Été & <us>.PNG", "--pieces", 6, "--size", "9 cm")
    assert (status, err) == (0, "")
    folder = Path("out/Été & <us>")
    names = {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.*")}
    assert names >= {"puzzle.json", "picture.png", "report.json", "preview.png"}
    assert names >= {f"laser/sheet-1{end}" for end in (".dxf", ".svg", "-photo.pdf", "-photo.png")}
    assert names >= {f"fdm/plate-1{end}" for end in (".stl", ".step", "-photo.pdf", "-photo.png")}
    report = json.loads((folder / "report.json").read_text())
    assert (report["pieces"], report["loose_pieces"]) == (6, 0)
    for words in (
        "6 pieces",
        "90 × 60 mm",
        f"seed {report['seed']}",
        "m of cut",
        "assembled, play 0.2 mm",
        "preview.png",
    ):
        assert words in out
    assert f"{report['narrowest_wall_mm']:.2f} mm" in out
    assert f"{report['closest_twins_mm']:.2f} mm" in out


def test_each_run_gets_a_fresh_folder(run):
    for _ in range(2):
        run("make", "--pieces", 4, "--formats", "svg")
    assert sorted(path.name for path in Path("out").iterdir()) == ["puzzle", "puzzle-2"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("make missing.jpg", "missing.jpg"),
        ("make --profile glowforg", "glowforge"),
        ("make --size 20 --pieces 100", "--size"),
        ("make --kerf 9", "kerf"),
        ("make --kerf -1", "--kerf"),
        ("make --pieces many", "--pieces"),
        ("make --pieces 4 --gap 0", "weld"),
        ("make --thickness 0", "thickness"),
        ("make --formats dfx", "dxf"),
        ("make --formats stl --profile laser", "--profile fdm"),
        ("make --pieces 4 --formats photo", "no photo"),
        ("export nothing.json", "nothing.json"),
        ("profiles nope", "nope"),
    ],
)
def test_refusals_are_short_and_write_nothing(run, arguments, cause):
    status, out, err = run(*arguments.split())
    assert (status, out) == (2, "")
    assert cause in err
    assert len(err.splitlines()) <= 6
    assert not list(Path().iterdir())


def test_profiles_are_listed_and_printed(run):
    assert "495 x 279" in run("profiles")[1]
    assert 'extends = "laser"' in run("profiles", "GlowForge")[1]


@pytest.mark.parametrize("argument", ["--help", "profiles"])
def test_help_loads_no_heavy_library(argument):
    command = [sys.executable, "-X", "importtime", "-m", "jigsaw_fab", argument]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "click" in imports
    assert not {"numpy", "shapely", "PIL", "cadquery"} & set(imports)


@pytest.mark.parametrize("command", ["make", "edit", "export", "profiles", "calibrate", "check", "solve"])
def test_help_has_tasks_and_examples(run, command):
    listing = run("--help")[1]
    assert "Set up" in listing
    assert f"jigsaw-fab {command} " in listing
    assert f"Example: jigsaw-fab {command} " in run(command, "--help")[1]
