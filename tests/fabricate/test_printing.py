"""Sloped edges, labels, 3MF, pictures in filament and trays."""

import re
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
import trimesh
from coloraide import Color
from PIL import Image, ImageDraw

from jigsaw_fab import Design, JigsawError
from jigsaw_fab.artwork.photos.palette import chosen_colors
from jigsaw_fab.design.layouts import LAYOUTS
from jigsaw_fab.geometry.areas import transformed
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.machines.spools import COMMON
from tests.making import made
from tests.readers import stl_bodies, three_mf

SIX = Design(size="60x40", grid="3x2", seed=1)
FINISH = {"chamfer": 0.4, "bevel": 0.4, "labels": True}


@pytest.fixture(scope="module")
def flag(tmp_path_factory):
    """Blue and white halves, a red disc across them, and a hairline that no nozzle prints."""
    image = Image.new("RGB", (900, 600), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 449, 600), "blue")
    draw.circle((450, 300), 150, "red")
    draw.line((800, 0, 800, 600), "blue", 1)
    image.save(path := tmp_path_factory.mktemp("flag") / "flag.png")
    return path


def plan(mesh, z, up=1):
    level = (np.abs(mesh.triangles[:, :, 2] - z).max(axis=1) < 1e-4) & (up * mesh.face_normals[:, 2] > 0.99)
    return shapely.union_all(shapely.polygons(mesh.triangles[level, :, :2]))


def assert_sound(mesh):
    merged = trimesh.Trimesh(mesh.vertices, mesh.faces)
    assert merged.is_watertight
    assert merged.is_winding_consistent
    assert merged.volume > 0
    assert merged.area_faces.min() > 1e-9


@pytest.mark.sweep(2)
@pytest.mark.parametrize(
    "wanted", [SIX, Design(size=110, pieces=14, layout="voronoi", outline="heart", whimsies="star@50%,45%,30", seed=1)]
)
def test_stl_3mf_and_step_agree_with_everything_on(tmp_path, wanted):
    import cadquery

    _, tiling = made(tmp_path, None, wanted, formats="stl,3mf,step,stl-pieces", **FINISH)
    objects = three_mf(tmp_path / "fdm/plate-1.3mf")
    solids = cadquery.importers.importStep(str(tmp_path / "fdm/plate-1.step")).solids().vals()
    assert list(objects) == list(tiling.ids)
    assert all(solid.isValid() for solid in solids)
    volumes = [mesh.volume for [mesh] in objects.values()]
    assert [solid.Volume() for solid in solids] == pytest.approx(volumes, rel=3e-3)
    assert sorted(body.volume for body in stl_bodies(tmp_path / "fdm/plate-1.stl")) == pytest.approx(
        sorted(volumes), rel=1e-5
    )
    for name, piece in zip(tiling.ids, tiling.polygons, strict=True):
        assert_sound(mesh := trimesh.load(tmp_path / f"fdm/pieces/{name}.stl"))
        face = piece.buffer(-0.55).area
        assert plan(mesh, 3).area == pytest.approx(face, rel=5e-3)
        assert plan(mesh, 0, -1).area + plan(mesh, 0.4, -1).area == pytest.approx(face, rel=5e-3)
        assert plan(mesh, 0.4, -1).area > 2


def test_heights_are_whole_layers(tmp_path):
    report, _ = made(tmp_path, None, SIX, formats="stl", thickness=2.95, chamfer=0.25)
    assert np.unique(trimesh.load(tmp_path / "fdm/plate-1.stl").vertices[:, 2]) == pytest.approx([0, 0.2, 3])
    assert any("whole layers" in notice for notice in report.notices)


@pytest.mark.parametrize("finish", [{}, FINISH], ids=["plain", "finished"])
def test_an_inlay_fills_each_piece_exactly(tmp_path, flag, finish):
    made(tmp_path, flag, SIX, formats="stl,3mf", colors="blue,red,white", color_method="inlay", **finish)
    objects = three_mf(tmp_path / "fdm/plate-1.3mf")
    whole = sorted(body.volume for body in stl_bodies(tmp_path / "fdm/plate-1.stl"))
    assert sorted(sum(part.volume for part in parts) for parts in objects.values()) == pytest.approx(whole, rel=1e-4)
    for parts in objects.values():
        tops = [plan(part, 3) for part in parts]
        assert shapely.union_all(tops).area == pytest.approx(shapely.area(tops).sum())
    blue, red, white = (
        plan(trimesh.load(tmp_path / f"fdm/plate-1-color-{number}.stl"), 3).buffer(-0.05).buffer(0.05)
        for number in (1, 2, 3)
    )
    assert blue.bounds[2] < red.centroid.x + 0.3
    assert white.bounds[0] > red.centroid.x - 0.3
    assert red.convex_hull.area == pytest.approx(np.pi * 100, rel=0.05)


@pytest.mark.sweep(7)
@pytest.mark.parametrize("method", ["blend", "inlay", "relief"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_busy_picture_stays_watertight_in_every_layout(tmp_path, layout, method):
    noise = np.random.default_rng(1).integers(0, 255, (50, 60, 3), np.uint8)
    Image.fromarray(noise).resize((600, 500), Image.Resampling.BICUBIC).save(photo := tmp_path / "noise.png")
    wanted = Design(size=100, pieces=13, layout=layout, seed=2)
    made(tmp_path / "out", photo, wanted, formats="3mf", colors=4, color_method=method, bevel=0.2 * (layout < "r"))
    for parts in three_mf(tmp_path / "out/fdm/plate-1.3mf").values():
        for part in parts:
            assert_sound(part)


def test_a_relief_steps_up_from_dark_to_light(tmp_path, flag):
    report, _ = made(tmp_path, flag, SIX, formats="stl", colors=3)
    mesh, [machine] = trimesh.load(tmp_path / "fdm/plate-1.stl"), report.machines
    blue, red, white = (plan(mesh, z).centroid.x for z in (3, 3.4, 3.8))
    assert blue < red < white
    assert machine.filament_changes_mm == (3.2, 3.6)
    assert "at 3.6 mm" in " ".join((tmp_path / "fdm/job-sheet.txt").read_text(encoding="utf-8").split())
    assert Image.open(tmp_path / "fdm/colors-preview.png").getpixel((800, 300))[0] > 220


def slice_plate(program, model, *options):
    gcode = model.with_suffix(".gcode")
    layers = [
        "--layer-height",
        "0.2",
        "--first-layer-height",
        "0.2",
        "--dont-arrange",
        "--bed-shape",
        "0x0,250x0,250x210,0x210",
    ]
    subprocess.run(
        [program("prusa-slicer"), "-g", model, "-o", gcode, *layers, *options], check=True, capture_output=True
    )
    return gcode.read_text()


def test_prusaslicer_prints_an_inlay_with_all_three_tools(tmp_path, program, flag):
    made(tmp_path, flag, SIX, profiles="prusa-mk4-mmu", formats="3mf", colors=3, thickness=1.2)
    assert len(three_mf(model := tmp_path / "prusa-mk4-mmu/plate-1.3mf")) == 6
    gcode = slice_plate(program, model, "--nozzle-diameter", "0.4,0.4,0.4", "--single-extruder-multi-material")
    assert set(re.findall(r"^T(\d)", gcode, re.MULTILINE)) == {"0", "1", "2"}
    assert max(map(float, re.findall(r"^;Z:(\S+)", gcode, re.MULTILINE))) == pytest.approx(1.2)


def test_a_reliefs_changes_are_in_its_prusa_3mf(tmp_path, flag):
    made(tmp_path, flag, SIX, profiles="prusa-mk4", formats="3mf", colors=3)
    archive = zipfile.ZipFile(tmp_path / "prusa-mk4/plate-1.3mf")
    codes = ElementTree.fromstring(archive.read("Metadata/Prusa_Slicer_custom_gcode_per_print_z.xml")).iter("code")
    assert [code.get("print_z") for code in codes] == ["3.2", "3.6"]


def test_the_bambu_flavour_assigns_each_component(tmp_path, flag):
    made(tmp_path, flag, SIX, profiles="bambu-x1c-ams", formats="3mf", colors=3)
    assert len(three_mf(path := tmp_path / "bambu-x1c-ams/plate-1.3mf")) == 6
    model, settings = (
        ElementTree.fromstring(zipfile.ZipFile(path).read(name))
        for name in ("3D/3dmodel.model", "Metadata/model_settings.config")
    )
    for entry in settings:
        components = model.findall(f".//{{*}}object[@id='{entry.get('id')}']//{{*}}component")
        assert [part.get("id") for part in entry.iter("part")] == [
            component.get("objectid") for component in components
        ]
    assert {key.get("value") for key in settings.iterfind(".//part/metadata[@key='extruder']")} == {"1", "2", "3"}


@pytest.mark.parametrize("outline", ["rectangle", "heart"])
def test_a_printed_tray_holds_the_puzzle_and_has_a_notch(tmp_path, outline):
    import cadquery

    _, tiling = made(tmp_path, None, Design(size=70, pieces=6, outline=outline, seed=1), formats="stl,step", tray=True)
    assert_sound(tray := trimesh.load(tmp_path / "fdm/tray-1.stl"))
    floor, shape = (plan(tray, 1.6) | plan(tray, 1.2)).buffer(1e-3), to_polygon(tiling.outline)
    shape = transformed(
        shape, complex(floor.bounds[2] - shape.bounds[2], floor.bounds[3] - shape.bounds[3]) - 0.4 - 0.4j
    )
    assert floor.contains(shape.buffer(0.35))
    assert 30 < (floor - shape.buffer(0.5)).area < 120
    solid = cadquery.importers.importStep(str(tmp_path / "fdm/tray-1.step")).val()
    assert (solid.isValid(), solid.Volume()) == (True, pytest.approx(tray.volume, rel=2e-3))


def test_a_tray_beyond_the_bed_is_refused_with_a_size_that_fits(tmp_path):
    options = {"profiles": "bambu-a1-mini", "formats": "stl", "tray": True}
    with pytest.raises(JigsawError, match="The tray") as refusal:
        made(tmp_path, None, Design(size="200x150", pieces=12), **options)
    made(tmp_path, None, Design(size=re.search(r'size="(\w+)"', str(refusal.value))[1], pieces=12), **options)
    assert trimesh.load(tmp_path / "bambu-a1-mini/tray-1.stl").bounds.max() < 180


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colors": 1}, "from 2"),
        ({"colors": "blak,white"}, "not a colour"),
        ({"colors": 6, "profiles": "prusa-mk4-mmu"}, "holds 5"),
        ({"colors": 2, "profiles": "laser", "formats": "svg"}, "filament printer"),
        ({"bevel": 1.6}, "The most"),
        ({"chamfer": 2, "bevel": 2}, "no upright side"),
        ({"thickness": 0.4, "labels": True}, "thickness="),
    ],
    ids=str,
)
def test_refusals(tmp_path, flag, options, message):
    with pytest.raises(JigsawError, match=message):
        made(tmp_path, flag, SIX, **{"formats": "stl"} | options)


def test_a_gap_that_a_slicer_closes_is_warned_of(tmp_path):
    assert any("fuse" in notice for notice in made(tmp_path, None, SIX, formats="stl", gap=0.08)[0].notices)


@pytest.mark.parametrize("colors", [None, 2])
def test_the_area_that_the_manual_gives_fits_one_plate(tmp_path, flag, colors):
    options = {"profiles": "bambu-x1c-ams", "colors": colors, "formats": "stl"}
    size = (254, 144) if colors else (254, 198)
    assert made(tmp_path, flag, Design(grid="4x3", size=size, seed=1), **options)[0].machines[0].loads == 1


@pytest.mark.parametrize("colors", [3, 4, 5])
def test_chosen_colours_run_from_dark_to_light(colors):
    picture = Image.open(Path(__file__).parents[2] / "examples/balloons.jpg").resize((400, 300))
    shelf = [each.color for each in COMMON.values()]
    lightness = [Color(shelf[each]).convert("lab")[0] for each in chosen_colors(picture, shelf, colors, 1)[1]]
    assert lightness == sorted(lightness)
