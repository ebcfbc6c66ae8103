"""A photo in a few translucent filaments: blended, or as a relief."""

import math
from pathlib import Path

import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image

from jigsaw_fab import Design, JigsawError, calibrate
from jigsaw_fab.fabricate.filaments.optics import colors_of, covered
from jigsaw_fab.machines.spools import Spool, spools_named
from jigsaw_fab.options.values import Spools
from tests import gcode
from tests.fabricate.test_printing import assert_sound, plan
from tests.making import made
from tests.readers import three_mf

FOUR = Design(size="48x32", grid="2x2", seed=1)
MMU = {"profiles": "prusa-mk4-mmu", "formats": "3mf", "thickness": 1.2}


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    balloons = Image.open(Path(__file__).parents[2] / "examples/balloons.jpg")
    balloons.resize((480, 320)).save(path := tmp_path_factory.mktemp("photo") / "balloons.png")
    return path


def test_a_tenth_of_the_transmission_distance_leaves_a_tenth():
    spools = [Spool("#FFFFFF", 5), Spool("#000000", 0.6)]
    assert covered(colors_of(spools)[1], spools, 0, 0.5) == pytest.approx([0.9] * 3)
    assert covered(colors_of(spools)[0], spools, 1, 0.12) == pytest.approx([0.01] * 3)


@pytest.mark.parametrize(
    "typed", ["black,#0086D6:2.5", "Black 0086d6 : 2.5 mm", ["BLACK", "#0086d6:2.50mm"], "#000,#0086D6:2.5"]
)
def test_spools_are_read_as_people_type_them(typed):
    assert spools_named(Spools().read(typed, "colors")) == (Spool("#000000", 0.6), Spool("#0086D6", 2.5))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("black,white:3,5", "decimal comma"), ("black,white:0", "distance"), ("black,white:", "distance")],
)
def test_a_wrong_distance_is_named(tmp_path, photo, typed, cause):
    with pytest.raises(JigsawError, match=cause):
        made(tmp_path, photo, FOUR, colors=typed, **MMU)


def test_a_count_picks_from_the_makers_own_spools(tmp_path, photo):
    own = {"#101010": 1, "#FFFFFF": 4, "#0086D6": 3, "#D02020": 2, "#F0D000": 7}
    (profile := tmp_path / "mine.toml").write_text(
        f'extends = "prusa-mk4-mmu"\nspools = {[f"{color}:{td}" for color, td in own.items()]}'
    )
    [machine] = made(tmp_path / "a", photo, FOUR, **MMU | {"profiles": profile, "colors": 3})[0].machines
    assert len(machine.filaments) == 3
    assert machine.filament_td_mm == tuple(own[each] for each in machine.filaments)
    [machine] = made(tmp_path / "b", photo, FOUR, **MMU | {"profiles": profile, "colors": "white,black"})[0].machines
    assert machine.filament_td_mm == (4, 0.6)


@pytest.mark.parametrize("finish", [{}, {"bevel": 0.4, "labels": True, "thickness": 2}], ids=["plain", "finished"])
def test_a_blend_fills_each_piece_with_islands_that_a_nozzle_lays(tmp_path, photo, finish):
    [machine] = made(
        tmp_path, photo, FOUR, colors=4, **MMU | finish | {"profiles": "bambu-x1c-ams", "formats": "3mf,stl"}
    )[0].machines
    assert (machine.layer_height_mm, machine.face, machine.filament_changes) == (0.08, "up", 15)
    assert machine.purged_g == pytest.approx(15 * 0.28 * 1.24, abs=0.05)
    parts = [part for some in three_mf(tmp_path / "bambu-x1c-ams/plate-1.3mf").values() for part in some]
    whole = trimesh.load(tmp_path / "bambu-x1c-ams/plate-1.stl")
    assert sum(part.volume for part in parts) == pytest.approx(whole.volume, rel=2e-3)
    for part in parts:
        assert_sound(part)
        for z in machine.thickness_mm - 0.08 * np.arange(5):
            islands = shapely.get_parts(plan(part, z))
            assert (2 * shapely.length(shapely.maximum_inscribed_circle(islands, 0.005)) > 0.39).all()


@pytest.mark.sweep(2)
@pytest.mark.parametrize(("method", "from_photo"), [("blend", 9), ("relief", 25)])
def test_the_gcode_looks_like_the_preview_and_the_photo(tmp_path, program, photo, method, from_photo):
    [machine] = made(tmp_path, photo, FOUR, colors=4, color_method=method, **MMU)[0].machines
    model = tmp_path / machine.files[0]
    printed = gcode.as_printed(gcode.sliced(program("prusa-slicer"), model, machine), model, machine)
    assert np.median(gcode.differences(printed, photo)) < from_photo
    preview = Image.open(tmp_path / "preview.png").convert("RGB")
    shown, made_ = np.reshape(preview, (-1, 3)), 255 * printed.reshape(-1, 3)
    assert np.median(shown, axis=0) == pytest.approx(np.median(made_, axis=0), abs=8)


def test_a_relief_of_a_ramp_climbs_a_layer_at_a_time(tmp_path):
    ramp = np.linspace(0, 255, 480) + np.random.default_rng(0).uniform(-2, 2, (320, 480))
    Image.fromarray(ramp.clip(0, 255).astype(np.uint8)).save(path := tmp_path / "ramp.png")
    [machine] = made(tmp_path / "out", path, FOUR, formats="stl", colors="black,grey,white")[0].machines
    mesh = trimesh.load(tmp_path / "out/fdm/plate-1.stl")
    heights = np.unique(mesh.vertices[:, 2].round(3))[1:]
    assert len(machine.filament_changes_mm) == 2
    assert len(heights) > 7
    assert np.diff(heights) == pytest.approx(0.08, abs=1e-3)
    assert (np.diff([plan(mesh, z).centroid.x for z in heights]) > 0).all()


def test_the_wedge_has_steps_of_whole_layers(tmp_path):
    told = calibrate("fdm", out=tmp_path).instructions
    assert_sound(wedge := trimesh.load(tmp_path / "step-wedge.stl"))
    steps = [
        layers for layers in range(1, 20) if math.isclose(plan(wedge, 0.8 + 0.08 * layers).area, 13 * 8, rel_tol=1e-3)
    ]
    assert steps == [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16]
    assert "layer at 0.88 mm" in told


def test_a_frame_has_room_for_a_relief(tmp_path, photo):
    [machine] = made(tmp_path, photo, FOUR, formats="stl", colors=4, frame=True)[0].machines
    pieces, spacer = (trimesh.load(tmp_path / f"fdm/{name}.stl").bounds[1, 2] for name in ("plate-1", "frame-2"))
    assert 3.5 < pieces == pytest.approx(machine.height_mm)
    assert pieces <= spacer < pieces + 0.21


@pytest.mark.parametrize(("slicer", "has_stl"), [("prusa", False), ("plain", True)])
def test_a_blend_is_known_on_a_printer_whose_layers_are_thin_already(tmp_path, photo, slicer, has_stl):
    (profile := tmp_path / "fine.toml").write_text(
        f'extends = "prusa-mk4-mmu"\nlayer_height = 0.08\nslicer = "{slicer}"\nformats = ["3mf", "stl"]'
    )
    made(tmp_path / "out", photo, FOUR, profiles=profile, colors=3)
    assert (tmp_path / "out/fine/plate-1-color-1.stl").exists() == has_stl
    assert "Fill the top" in (tmp_path / "out/fine/job-sheet.txt").read_text(encoding="utf-8")
