"""Models and terrain, cut into pieces and read back."""

import json
import re
import subprocess
import zipfile
from dataclasses import replace

import cadquery as cq
import numpy as np
import pytest
import rasterio
import rasterio.warp
import shapely
import trimesh
from PIL import Image

from jigsaw_fab import Design, Fabrication, JigsawError, Puzzle, check, export, make
from tests import readers

pytestmark = pytest.mark.sweep(2)

STL = Fabrication(formats="stl")
FEW = Design(pieces=6, seed=1)


def bodies_of(report):
    return [body for path in report.folder.glob("*/plate-*.stl") for body in readers.stl_bodies(path)]


def assert_sound(report):
    bodies = bodies_of(report)
    assert len(bodies) == report.pieces
    assert all(body.is_watertight and body.bounds[0, 2] == pytest.approx(0, abs=1e-4) for body in bodies)
    return bodies


def ramp():
    """90 × 60, and from 5 to 14 high."""
    return cq.Workplane("XZ").polyline([(0, 0), (90, 0), (90, 14), (0, 5)]).close().extrude(-60)


def mesh_of(shape):
    vertices, triangles = shape.val().tessellate(0.01)
    return trimesh.Trimesh([each.toTuple() for each in vertices], triangles)


def geotiff(path, heights, transform, crs="EPSG:4326", **more):
    rows, columns = heights.shape
    with rasterio.open(path, "w", "GTiff", columns, rows, 1, crs, transform, heights.dtype, **more) as file:
        file.write(heights, 1)
    return path


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("plate_holes.STL", {}),
        ("1002_tray_bottom.STL", {}),
        ("featuretype.STEP", {}),
        ("teapot.stl", {"size": 150}),
        ("terrain.tif", {"size": 120}),
    ],
)
def test_a_real_model_gives_pieces_that_slice_with_no_repair(tmp_path, samples, program, name, wanted):
    report = make(None, Design(model=samples / "models" / name, pieces=12, seed=1, **wanted), STL, out=tmp_path)
    bodies, [machine] = assert_sound(report), report.machines
    told = subprocess.check_output([program("prusa-slicer"), "--info", tmp_path / "fdm/plate-1.stl"], text=True)
    assert "manifold = yes" in told
    assert not re.search(r"fixed|removed|reversed|backwards|degenerate", told)
    assert not check(tmp_path).faults
    if name.endswith("STL"):
        model = trimesh.load_mesh(samples / "models" / name)
        pieces = np.array([piece.polygon for piece in Puzzle.load(tmp_path).pieces])
        gaps = shapely.length(pieces).sum() * machine.play_mm / 2 * min(model.extents)
        assert machine.base_mm == 0
        assert sum(body.volume for body in bodies) == pytest.approx(model.volume - gaps, rel=0.003)


@pytest.mark.parametrize(
    "form", ["stl", "obj", "3mf in inches", "on its side", "askew", "leaky", "inside out", "in two bodies"]
)
def test_a_file_as_people_have_it_gives_the_same_pieces(tmp_path, form):
    mesh, path = (
        mesh_of(ramp()).subdivide().subdivide(),
        tmp_path / f"ramp.{form[:3] if form[:3] in ('obj', '3mf') else 'stl'}",
    )
    changes = {
        "on its side": lambda: mesh.apply_transform(trimesh.transformations.rotation_matrix(np.pi / 2, (1, 0, 0))),
        "askew": lambda: mesh.apply_transform(trimesh.transformations.rotation_matrix(1, (1, 0, 0))),
        "leaky": lambda: mesh.update_faces(np.arange(len(mesh.faces)) % 50 > 0),
        "inside out": mesh.invert,
        "3mf in inches": lambda: mesh.apply_scale(1 / 25.4),
    }
    changes.get(form, lambda: None)()
    (mesh + trimesh.creation.box(bounds=[(20, 20, 1), (50, 40, 4)]) if form == "in two bodies" else mesh).export(path)
    if form == "3mf in inches":
        with zipfile.ZipFile(path) as old:
            files = {name: old.read(name).replace(b'"millimeter"', b'"inch"') for name in old.namelist()}
        with zipfile.ZipFile(path, "w") as new:
            [new.writestr(*file) for file in files.items()]
    report = make(None, replace(FEW, model=path), replace(STL, gap=0.2), out=tmp_path / "out")
    assert (report.size_mm, report.machines[0].height_mm) == (
        pytest.approx((90, 60), abs=1),
        pytest.approx(14, abs=0.1),
    )
    assert sum(body.volume for body in assert_sound(report)) == pytest.approx(0.983 * 90 * 60 * 9.5, rel=0.01)


def test_a_doubtful_unit_and_an_open_surface_are_refused(tmp_path):
    mesh_of(ramp()).apply_scale(1 / 25.4).export(tmp_path / "inches.stl")
    with pytest.raises(JigsawError, match=r"no unit[\s\S]*size=200"):
        make(None, Design(model=tmp_path / "inches.stl"), out=tmp_path / "out")
    saddle = trimesh.Trimesh([(0, 0, 0), (90, 0, 40), (90, 60, 0), (0, 60, 40)], [(0, 1, 2), (0, 2, 3)])
    saddle.export(tmp_path / "open.stl")
    with pytest.raises(JigsawError, match=r"at x \d+, y \d+, z \d+, it is open"):
        make(None, Design(model=tmp_path / "open.stl"), out=tmp_path / "out")


@pytest.mark.parametrize("name", ["x.stl", "x.obj", "x.3mf", "x.step", "x.tif", "x.png", "x.ply"])
def test_a_damaged_model_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"\x00\xff not a model" * 20)
    with pytest.raises(JigsawError, match=name):
        make(None, Design(model=tmp_path / name), out=tmp_path / "out")


def test_a_cad_shape_stays_exact_and_its_joints_keep_off_its_holes(tmp_path):
    spots = [(30, 30), (60, 31), (45, 12)]
    part = ramp().cut(cq.Workplane().pushPoints(spots).circle(3).extrude(20))
    puzzle = Puzzle.create(None, replace(FEW, model=part))
    report = export(
        puzzle.save(tmp_path / "part.jigsaw"),
        Fabrication(profiles="fdm", arrange="spread", labels=True),
        out=tmp_path / "out",
    )
    solids = cq.importers.importStep(str(tmp_path / "out/fdm/plate-1.step")).solids().vals()
    assert report.machines[0].base_mm == 0
    assert {face.geomType() for solid in solids for face in solid.Faces()} == {"PLANE", "CYLINDER"}
    for solid, body in zip(
        *(
            sorted(some, key=size)
            for some, size in ((solids, cq.Solid.Volume), (assert_sound(report), lambda each: each.volume))
        ),
        strict=True,
    ):
        assert (solid.Volume(), solid.Center().toTuple()) == (
            pytest.approx(body.volume, rel=0.002),
            pytest.approx(body.center_mass, abs=0.05),
        )
    assert (
        shapely.MultiPoint(spots).distance(shapely.union_all([piece.polygon.boundary for piece in puzzle.pieces]))
        > 3 + 1.2
    )
    assert all(piece.solid().cut(part.val()).Volume() < 0.1 for piece in puzzle.pieces)


def test_nothing_floats_and_a_thin_model_gets_a_base(tmp_path):
    table = cq.Workplane().box(90, 60, 4, centered=False).translate((0, 0, 30))
    for x in (0, 80):
        table = table.union(cq.Workplane().box(10, 60, 31, centered=False).translate((x, 0, 0)))
    table.union(cq.Workplane().box(90, 60, 1, centered=False)).export(str(tmp_path / "table.stl"))
    report = make(None, Design(model=tmp_path / "table.stl", pieces=12, seed=1), STL, out=tmp_path / "out")
    assert [body.bounds[1, 2] for body in assert_sound(report)] == pytest.approx([37] * 12, abs=0.05)
    assert all(words in str(report.notices) for words in ("base of 3 mm", "pillar"))


def test_a_model_larger_than_the_bed_is_cut_into_the_fewest_pieces(tmp_path):
    for size, count in (((260, 140), 2), ((280, 280), 4)):
        slab = cq.Workplane().box(*size, 5)
        report = make(None, Design(model=slab, seed=1), replace(STL, profiles="prusa-mini"), out=tmp_path / str(count))
        assert (report.pieces, report.size_mm) == (count, size)
        assert all((body.bounds[1, :2] < 180).all() for body in assert_sound(report))


@pytest.mark.parametrize(
    "design",
    [
        {"lock": "coral", "layout": "voronoi"},
        {"outline": "heart"},
        {"whimsies": "star", "pieces": 12},
        {"edge": "wavy"},
    ],
)
def test_any_cut_goes_with_a_tray_and_magnets(tmp_path, design):
    wanted = replace(FEW, model=ramp(), size=150, **design)
    report = make(None, wanted, replace(STL, tray=True, magnets="4x2", chamfer=0.4), out=tmp_path)
    assert all(np.isclose(body.vertices[:, 2], 2.4, atol=1e-3).any() for body in assert_sound(report))
    [remade] = export(tmp_path, Fabrication(only=Puzzle.load(tmp_path).pieces[1].id)).machines
    [piece] = readers.stl_bodies(tmp_path / remade.files[0])
    assert min(abs(piece.volume - body.volume) for body in bodies_of(report)) < 0.1


def test_a_terrain_is_in_true_proportion_without_its_no_data(tmp_path):
    y, x = np.mgrid[-1:1:100j, -1:1:200j]
    heights = np.where(np.hypot(x, y) < 0.98, 1500 + 500 * y, -32768).astype(np.int16)
    path = geotiff(
        tmp_path / "slope.tif", heights, rasterio.Affine(0.001, 0, 10, 0, -0.001, 60.05), nodata=-32768, compress="lzw"
    )
    Puzzle.create(None, Design(model=path, size=110, pieces=8, seed=1)).save(tmp_path / "slope.jigsaw")
    report = export(
        tmp_path / "slope.jigsaw",
        Fabrication(profiles="prusa-mk4", colors="black,white", formats="stl,3mf"),
        out=tmp_path / "out",
    )
    whole, [machine] = trimesh.util.concatenate(assert_sound(report)), report.machines
    top = whole.vertices[whole.vertices[:, 2] > 0]
    assert report.size_mm == pytest.approx((110, 110), abs=1.5)
    assert np.polyfit(top[:, 1], top[:, 2], 1)[0] == pytest.approx(-1000 / 11_120, rel=0.03)
    assert whole.volume == pytest.approx(
        sum(piece.polygon.buffer(-0.15).area for piece in Puzzle.load(report.folder).pieces)
        * (3 + machine.height_mm)
        / 2,
        rel=0.02,
    )
    assert machine.filament_changes_mm == pytest.approx([(3 + machine.height_mm) / 2], abs=0.35)


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_a_png_gets_the_height_that_is_asked_for(tmp_path, depth):
    Image.fromarray((np.linspace(0, 1, 90) * np.ones((60, 1)) * np.iinfo(depth).max).astype(depth)).save(
        tmp_path / "ramp.png"
    )
    report = make(None, replace(FEW, model=tmp_path / "ramp.png", size=90, height=20), STL, out=tmp_path / "out")
    whole = trimesh.util.concatenate(assert_sound(report))
    assert (whole.bounds[1, 2], whole.volume) == (
        pytest.approx(20, abs=0.1),
        pytest.approx(0.975 * 90 * 60 * 11.5, rel=0.01),
    )


def test_a_map_and_a_height_map_line_up(tmp_path, samples):
    counties = json.loads((samples / "maps/vermont.geojson").read_bytes())["features"]
    [rutland] = (
        shapely.geometry.shape(each["geometry"]) for each in counties if each["properties"]["name"] == "Rutland"
    )
    transform = rasterio.Affine(500, 0, 600_000, 0, -500, 5_010_000)
    x, y = np.meshgrid(600_250 + 500 * np.arange(440), 5_009_750 - 500 * np.arange(600))
    places = rasterio.warp.transform("EPSG:32618", "EPSG:4326", x.ravel(), y.ravel())
    heights = 1000 * shapely.contains_xy(rutland, *places).reshape(x.shape).astype(np.float32)
    wanted = Design(
        cuts=samples / "maps/vermont.geojson",
        model=geotiff(tmp_path / "high.tif", heights, transform, "EPSG:32618"),
        size=200,
        height=13,
    )
    make(None, wanted, Fabrication(formats="stl-pieces"), out=tmp_path / "out")
    bodies = {path.stem: trimesh.load_mesh(path) for path in tmp_path.glob("out/fdm/pieces/*.stl")}
    means = {
        name: body.volume / body.area_faces[body.face_normals[:, 2] < -0.99].sum() for name, body in bodies.items()
    }
    assert (len(means), means.pop("Rutland") > 12.7, max(means.values()) < 3.2) == (14, True, True)


def test_a_resin_printer_takes_its_time_up_to_the_top_of_the_model(tmp_path):
    mesh_of(ramp()).export(path := tmp_path / "ramp.stl")
    options = Fabrication(profiles="resin", formats="stl")
    [machine] = make(None, replace(FEW, model=path), options, out=tmp_path / "out").machines
    assert machine.print_time_min == pytest.approx(machine.loads * 14 / machine.layer_height_mm * 8 / 60, abs=0.1)
