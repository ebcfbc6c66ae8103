"""Boxes, frames, trays, magnets and prices, each read back from its files."""

import itertools
import re
from dataclasses import replace
from pathlib import Path

import cadquery as cq
import numpy as np
import pytest
import shapely

from benchmarks.orders import sliced_minutes
from jigsaw_fab import Design, Fabrication, JigsawError, Puzzle, calibrate, check, export, make
from jigsaw_fab.messages import remedies_in
from tests import readers
from tests.making import SMALL, contents, made

pytestmark = pytest.mark.sweep(2)

SHOP = Path(__file__).parents[2] / "examples/shop.toml"
FRIDGE = Design(size="120x80", pieces=12, seed=1)


def solids_in(path):
    return cq.importers.importStep(str(path)).solids().vals()


def clash(one, others):
    return max(one.intersect(other).Volume() for other in others)


def cut_parts(paths, kerf):
    """What is left of each once the beam has taken its share."""
    parts = []
    for path in paths:
        rings = sorted(
            (shapely.Polygon(line) for line in readers.on_layer(readers.dxf_paths(path), "CUT")),
            key=lambda each: -each.area,
        )
        own = []
        for ring in rings:
            holder = next((at for at, each in enumerate(own) if each.contains(ring)), None)
            own = (
                [*own, ring]
                if holder is None
                else [each - ring if at == holder else each for at, each in enumerate(own)]
            )
        parts += [each.buffer(-kerf / 2, join_style="mitre") for each in own]
    return parts


def steps(folder, profile):
    return " ".join((folder / profile / "job-sheet.txt").read_text(encoding="utf-8").split())


@pytest.mark.parametrize(("thickness", "kerf", "tray"), [(3, 0.2, False), (2.7, 0.13, True), (6, 0.3, False)])
def test_a_box_goes_together_from_its_cut_files_and_its_lid_slides_out(tmp_path, thickness, kerf, tray):
    options = Fabrication(profiles="laser", formats="dxf", box=True, tray=tray, thickness=thickness, kerf=kerf)
    [machine] = make(None, SMALL, options, out=tmp_path).machines
    solids, inside = solids_in(tmp_path / "laser/box-assembled.step"), np.array(machine.box_inside_mm)
    assert max(clash(one, [other]) for one, other in itertools.combinations(solids, 2)) < 1e-6
    cut = cut_parts(tmp_path.glob("laser/box-?.dxf"), kerf)
    assert sorted(each.area * thickness for each in cut) == pytest.approx(
        sorted(each.Volume() for each in solids), rel=0.002
    )
    assert (inside >= (106, 76, 2 * thickness)).all() if tray else inside.prod() > 3 * 90 * 60 * thickness

    sliding = [each for each in solids if abs(each.BoundingBox().zmin - inside[2] - thickness) < 1e-3]
    fixed, whole = [each for each in solids if each not in sliding], cq.Compound.makeCompound(sliding)
    assert len(sliding) == 2
    assert max(clash(whole.translate((far, 0, 0.3)), fixed) for far in (1, inside[0] / 2, inside[0])) < 1e-6
    assert min(clash(whole.translate(way), fixed) for way in ((0, 0, 1), (0, 0, -0.2), (0, 1, 0), (-0.2, 0, 0))) > 1

    room = cq.Solid.makeBox(*inside, (thickness, 2 * thickness, thickness))
    assert clash(room, solids) < 1e-6
    closed = cq.Solid.makeBox(*(inside + thickness * np.array([2, 4, 1])).tolist())
    assert closed.cut(room, *solids).Volume() < 1e-3


def test_a_lid_has_the_picture_in_register_and_the_title(tmp_path, position_photo):
    make(position_photo, SMALL, Fabrication(profiles="laser", box=True, title="Nan ♥"), out=tmp_path)
    [lid] = cut_parts([tmp_path / "laser/box-2.dxf"], 0.2)
    pixels, (width, height) = page = readers.png_page(tmp_path / "laser/box-2-photo.png")
    rows, columns = np.nonzero((pixels[..., 2] < 5) & (pixels[..., :2].min(axis=2) > 30))
    shown = shapely.box(columns.min() / 12, height - rows.max() / 12, columns.max() / 12, height - rows.min() / 12)
    assert lid.contains(shown)
    assert shown.area > 0.25 * lid.area
    under = np.argwhere(np.ones((int(width), 12))) * (1, 0.5) + (0.5, shown.bounds[1] - 14)
    assert readers.colors_at(page, under[shapely.contains_xy(lid, under)]).max(axis=1).min() < 60
    assert readers.on_layer(readers.dxf_paths(tmp_path / "laser/box-1.dxf"), "CUT")
    assert "ENGRAVE_FILL" in (tmp_path / "laser/box-1.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_printed_lid_gets_the_picture_the_same_way_round_as_the_pieces(tmp_path, position_photo, mirrored):
    options = Fabrication(profiles="fdm", formats="stl,photo", box=True, title="Nan", mirror_print=mirrored)
    make(position_photo, SMALL, options, out=tmp_path)

    def shown(name):
        """Its width in pixels, and whether red grows to the right."""
        pixels, _ = readers.png_page(tmp_path / f"fdm/{name}-photo.png")
        rows, columns = np.nonzero((pixels[..., 2] < 5) & (pixels[..., :2].min(axis=2) > 30))
        return np.ptp(columns), np.corrcoef(columns, pixels[rows, columns, 0])[0, 1] > 0

    [lid] = readers.stl_bodies(tmp_path / "fdm/box-2.stl")
    (width, way), (_, pieces_way) = shown("box-2"), shown("plate-1")
    assert 0.5 * lid.extents[0] < width / 12 < lid.extents[0]
    assert way == pieces_way != mirrored
    assert (readers.png_page(tmp_path / "fdm/box-2-photo.png")[0].max(axis=2) < 20).mean() < 0.04
    assert "the lid's picture" in steps(tmp_path, "fdm")


def test_a_printed_box_needs_no_supports_and_its_lid_lifts_off(tmp_path):
    make(None, SMALL, Fabrication(profiles="prusa-mk4", formats="stl", box=True, title="Nan"), out=tmp_path)
    for [body] in map(readers.stl_bodies, tmp_path.glob("*/box-?.stl")):
        assert body.is_watertight
        assert body.triangles_center[body.face_normals[:, 2] < -0.1, 2].max() < 0.5
    box, lid = sorted(solids_in(tmp_path / "prusa-mk4/box-assembled.step"), key=lambda each: each.BoundingBox().zmin)
    assert max(clash(lid.translate((0.25, 0, up)), [box]) for up in (0, 3)) < 1e-6
    assert min(clash(lid.translate(way), [box]) for way in ((0.5, 0, 0), (0, 0, -0.2))) > 1


@pytest.mark.parametrize(("extra", "profile"), [("box", "glowforge"), ("frame", "glowforge"), ("frame", "prusa-mini")])
def test_what_is_too_large_for_the_bed_is_refused_with_a_size_that_fits(tmp_path, extra, profile):
    wanted = Design(size="370x255" if profile == "glowforge" else "170x150", pieces=12, seed=1)
    options = Fabrication(
        profiles=profile, formats="svg" if profile == "glowforge" else "stl", tray=extra == "box", **{extra: True}
    )
    with pytest.raises(JigsawError, match="does not fit") as refusal:
        make(None, wanted, options, out=tmp_path)
    make(None, replace(wanted, **remedies_in(refusal.value.template)[0]), options, out=tmp_path)
    assert (tmp_path / profile / f"{extra}-assembled.step").exists()


@pytest.mark.parametrize(
    ("outline", "profile"),
    [("rectangle", "laser"), ("heart", "laser"), ("cat", "laser"), ("triangle", "laser"), ("circle", "fdm")],
)
def test_a_frame_holds_the_puzzle_and_hangs_level(tmp_path, outline, profile):
    puzzle = Puzzle.create(None, Design(size=160, pieces=16, outline=outline, layout="voronoi", seed=1))
    export(
        puzzle,
        Fabrication(profiles=profile, formats="dxf" if profile == "laser" else "stl", frame=True, title="Us"),
        out=tmp_path,
    )
    backing, *spacers, lip = solids = sorted(
        solids_in(tmp_path / profile / "frame-assembled.step"), key=lambda each: each.BoundingBox().zmin
    )
    outside = shapely.union_all([piece.polygon for piece in puzzle.pieces]).buffer(0.01).exterior.simplify(0.1)
    whole = cq.Workplane().polyline(outside.coords[:-1]).close().extrude(3).val()
    assert max(clash(whole.translate((0, 0, up)), solids) for up in (0, 2.99)) < 1e-3
    assert clash(whole.translate((0, 0, 4)), [lip]) > 100
    assert clash(whole.translate((2, 0, 0)), spacers) > 10
    holes = [wire.BoundingBox() for wire in backing.faces(">Z").innerWires()]
    assert holes[0].center.y == pytest.approx(holes[1].center.y, abs=0.02)
    assert holes[0].center.x + holes[1].center.x == pytest.approx(2 * backing.Center().x, abs=0.2)
    assert holes[0].center.y > backing.Center().y
    for hole in holes:
        head = cq.Solid.makeCylinder(3.25, 2.5, (hole.center.x, hole.ymax - 1.8, 0))
        assert clash(head, solids) < 1e-3
        assert clash(head.translate((0, 0, -1)), [backing]) > 5
    if profile == "laser":
        cut = cut_parts(tmp_path.glob("laser/frame-?.dxf"), 0.2)
        assert sorted(3 * each.area for each in cut) == pytest.approx(
            sorted(each.Volume() for each in solids), rel=0.002
        )


def test_a_toddlers_tray_has_guides_and_each_piece_a_peg_that_is_cut_first(tmp_path):
    make(None, Design(size=150, pieces=6, pegs=6, seed=1), Fabrication(tray=True, formats="dxf,stl"), out=tmp_path)
    paths = readers.dxf_paths(tmp_path / "laser/sheet-1.dxf")
    assert [name for name, _ in paths[:7]].count("CUT_PEGS") == 6
    assert shapely.length(readers.on_layer(paths, "CUT_PEGS")) == pytest.approx(np.pi * 5.8, abs=0.02)
    guides = readers.on_layer(readers.dxf_paths(tmp_path / "laser/tray-backing.dxf"), "ENGRAVE")
    assert shapely.length(guides).sum() == pytest.approx(
        shapely.length(readers.on_layer(paths, "CUT_INNER")).sum(), rel=0.01
    )
    assert [body.euler_number for body in readers.stl_bodies(tmp_path / "fdm/plate-1.stl")] == [0] * 6
    [tray] = readers.stl_bodies(tmp_path / "fdm/tray-1.stl")
    assert (tray.is_watertight, np.unique(tray.vertices[:, 2]).tolist()) == (True, pytest.approx([0, 1.2, 1.6, 4.6]))
    assert not check(tmp_path / "laser/sheet-1.dxf").faults


def test_a_maps_tray_is_calm_and_has_the_title(tmp_path, samples):
    make(
        None,
        Design(cuts=samples / "maps/germany.svg", size=250),
        Fabrication(profiles="laser", tray=True, title="Deutschland"),
        out=tmp_path,
    )
    paths = readers.svg_paths(tmp_path / "laser/sheet-1.svg")
    outside = shapely.Polygon(readers.on_layer(paths, "CUT_FRAME")[-1])
    title = shapely.union_all(readers.on_layer(paths, "ENGRAVE_FILL"))
    assert outside.area > 0.99 * outside.envelope.area
    assert outside.contains(title)
    assert title.distance(shapely.union_all(readers.on_layer(paths, "CUT"))) > 2
    assert not check(tmp_path / "laser/sheet-1.svg").faults


@pytest.mark.parametrize("more", [{}, {"labels": True, "chamfer": 0.4}, {"colors": 2, "color_method": "inlay"}])
def test_each_printed_piece_has_a_pocket_clear_of_its_walls(tmp_path, position_photo, more):
    [machine] = make(position_photo, FRIDGE, Fabrication(profiles="fdm", magnets="6x3", **more), out=tmp_path).machines
    bodies, walls = readers.stl_bodies(tmp_path / "fdm/plate-1.stl"), []
    assert machine.thickness_mm == (4.6 if "colors" in more else 4)
    for body in bodies:
        down = body.face_normals[:, 2] < -0.99
        roof, back = (
            shapely.union_all(
                shapely.polygons(body.triangles[down & np.isclose(body.triangles_center[:, 2], z), :, :2])
            )
            for z in (3.4, 0)
        )
        assert (body.is_watertight, roof.area) == (True, pytest.approx(np.pi * 3.25**2, rel=0.01))
        walls.append(max(shapely.get_parts(back), key=shapely.area).exterior.distance(roof))
    assert min(walls) == pytest.approx(machine.magnet_wall_mm, abs=0.03)
    assert min(walls) >= 1.2
    volume = sum(body.volume for body in bodies)
    assert sum(each.Volume() for each in solids_in(tmp_path / "fdm/plate-1.step")) == pytest.approx(volume, rel=0.002)
    assert sum(
        mesh.volume for some in readers.three_mf(tmp_path / "fdm/plate-1.3mf").values() for mesh in some
    ) == pytest.approx(volume, rel=0.002)


def test_a_cutters_magnets_lie_in_a_second_layer_and_all_are_warned(tmp_path):
    report = make(None, FRIDGE, Fabrication(profiles="laser", magnets="8x2", packaging=True), out=tmp_path)
    front, back = (readers.dxf_paths(tmp_path / f"laser/{name}-1.dxf") for name in ("sheet", "backing"))
    holes, pieces = readers.on_layer(back, "CUT_PEGS"), readers.pieces_between(readers.on_layer(front, "CUT"))
    assert [sum(piece.buffer(-1.5).contains(hole) for hole in holes) for piece in pieces] == [1] * 12
    assert shapely.length(holes) == pytest.approx(np.pi * 7.8, abs=0.02)
    for text in (steps(tmp_path, "laser"), *readers.pdf_text(tmp_path / "lid.pdf"), str(report.notices)):
        assert "Swallowed magnets" in " ".join(text.split())
    [remade] = export(tmp_path, Fabrication(only="r1c1")).machines
    assert any("backing-1" in file for file in remade.files)


@pytest.mark.parametrize("more", [{"pieces": 60}, {"pieces": 24, "lock": "coral", "layout": "voronoi"}])
def test_a_piece_too_small_for_a_magnet_is_refused_with_a_size_that_works(tmp_path, more):
    wanted, options = Design(size=130, seed=1, **more), Fabrication(profiles="fdm", formats="stl", magnets="12x2")
    with pytest.raises(JigsawError, match="cannot hold a magnet") as refusal:
        make(None, wanted, options, out=tmp_path)
    assert (
        make(None, replace(wanted, **remedies_in(refusal.value.template)[0]), options, out=tmp_path)
        .machines[0]
        .magnet_wall_mm
        > 1.2
    )


def test_the_price_follows_the_rates_and_only_the_job_sheet_has_the_costs(tmp_path, position_photo):
    report = make(
        position_photo,
        SMALL,
        Fabrication(shop=SHOP, packaging=True, box=True, title="Мама ♥", formats="svg,stl,photo,jigsaw"),
        out=tmp_path,
    )
    laser, fdm = report.machines
    printed = [
        sum(np.prod(readers.png_page(each)[1]) for each in tmp_path.glob(f"{name}/*-photo.png")) / 1e6
        for name in ("laser", "fdm")
    ]
    minutes = laser.cut_time_min + laser.engrave_time_min
    assert laser.price == pytest.approx(
        (5 + 0.8 * minutes + (18e-6 * laser.material_mm2 + 30 * printed[0]) * 1.1) * 1.5, abs=0.011
    )
    assert fdm.price == pytest.approx(
        (5 + 0.8 * fdm.print_time_min + (0.025 * fdm.filament_g + 30 * printed[1]) * 1.1) * 1.5, abs=0.011
    )
    quote, proof, lid = (" ".join(readers.pdf_text(tmp_path / f"{name}.pdf")) for name in ("quote", "proof", "lid"))
    assert all(
        words in quote
        for words in ("Your shop", "12 pieces", "a box", f"{laser.price:.2f} EUR", f"{fdm.price:.2f} EUR")
    )
    assert ("The box" in proof, "36 months" in lid, "CHOKING HAZARD" in lid) == (True, True, False)
    assert "Markup: 50%" in steps(tmp_path, "laser")
    assert not re.search(
        r"(?i)markup|waste|shop\.toml",
        quote + proof + (tmp_path / "report.json").read_text() + (tmp_path / "puzzle.json").read_text(),
    )
    export(tmp_path, Fabrication(thickness=4))
    assert "quote.pdf" not in contents(tmp_path)


def test_the_title_stays_with_its_customer(tmp_path, position_photo):
    make(position_photo, SMALL, Fabrication(profiles="laser", packaging=True, title="For Rosa"), out=tmp_path / "first")
    export(tmp_path / "first", Fabrication(profiles="fdm", formats="stl"))
    export(tmp_path / "first", photo=position_photo, out=tmp_path / "second")
    assert ["For Rosa" in readers.pdf_text(tmp_path / name / "lid.pdf")[0] for name in ("first", "second")] == [
        True,
        False,
    ]
    assert b"Rosa" not in contents(tmp_path / "second")["puzzle.json"]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("markup = 50", "would add 5000%"),
        ("per_minut = 1", "per_minute"),
        ("setup = 1,5", "decimal point"),
        ('logo = "gone.png"', "gone.png"),
        ('logo = "~gone.png"', "~gone.png"),
    ],
)
def test_a_slip_in_the_shop_file_is_named(tmp_path, text, told):
    (tmp_path / "shop.toml").write_text(text)
    with pytest.raises(JigsawError, match=told):
        make(None, SMALL, Fabrication(shop=tmp_path / "shop.toml"), out=tmp_path / "out")


def test_a_printers_time_is_near_prusaslicers(tmp_path, program):
    program("prusa-slicer")
    [machine] = make(
        None,
        Design(size=100, pieces=16, layout="hex", seed=2),
        Fabrication(profiles="fdm", formats="stl"),
        out=tmp_path,
    ).machines
    assert machine.print_time_min == pytest.approx(sliced_minutes(tmp_path / "fdm/plate-1.stl", 60), rel=0.15)


def test_the_corners_for_calibrating_differ_by_their_kerfs(tmp_path):
    calibrate("glowforge", out=tmp_path)
    halves = [shapely.Polygon(line) for line in readers.on_layer(readers.dxf_paths(tmp_path / "box-corner.dxf"), "CUT")]
    widths = [each.bounds[2] - each.bounds[0] for each in halves]
    assert widths == pytest.approx(45 + np.repeat([0.14, 0.17, 0.2, 0.23, 0.26], 2), abs=0.003)
    assert shapely.union_all(halves).area == pytest.approx(shapely.area(halves).sum())


def test_a_frame_has_straight_sides(tmp_path):
    made(tmp_path / "a", None, Design(size="150x100", pieces=6, seed=1), formats="dxf", frame=True)
    cuts = readers.on_layer(readers.dxf_paths(tmp_path / "a/laser/frame-1.dxf"), "CUT")
    outside = max((shapely.Polygon(line) for line in cuts), key=shapely.area)
    assert outside.envelope.area - outside.area == pytest.approx((4 - np.pi) * 4.1**2, abs=3)
