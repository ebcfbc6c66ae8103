"""Any size on any bed."""

import re
from collections import Counter

import numpy as np
import pytest
import shapely
from PIL import Image

from jigsaw_fab import Design, JigsawError
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.cut.sheet import draw_sheet
from jigsaw_fab.fabricate.nest.nesting import nest
from jigsaw_fab.fabricate.paper.photo_sheet import photo_sheet
from jigsaw_fab.fabricate.paper.sides import Side
from jigsaw_fab.fabricate.parts import Part
from jigsaw_fab.geometry.areas import transformed
from jigsaw_fab.geometry.polylines import to_lines, to_polygon, to_polygons, to_xy
from jigsaw_fab.machines.profile_files import load_profile
from tests.making import design, made
from tests.readers import colors_at, dxf_paths, on_layer, pieces_between, png_page, stl_bodies


def placed(tiling, name, **changes):
    profile = load_profile(name).model_copy(update=changes)
    part = Part(name="puzzle", stem="sheet-{}", tiling=tiling, profile=profile, is_registered=True)
    sheets = [placement for sheet in nest([part]) for placement in sheet.placements]
    assert sorted(piece for sheet in sheets for piece in sheet.tiling.ids) == sorted(tiling.ids)
    blocked = shapely.union_all([shapely.box(*box) for box in (*profile.excluded, profile.wipe_tower) if box])
    for sheet in sheets:
        assert shapely.contains(shapely.box(0, 0, *profile.bed) - blocked, to_polygons(sheet.outlines)).all()
    return sheets


@pytest.mark.sweep(2)
@pytest.mark.parametrize("seed", range(2))
def test_500_spread_pieces_take_under_1_8_times_their_area(seed):
    _, tiling, _ = design(grid="25x20", size="550x440", seed=seed)
    sheets = placed(tiling, "glowforge", arrange="spread")
    nests = [to_polygons(sheet.outlines) for sheet in sheets]
    assert sum(shapely.box(*shapely.total_bounds(pieces)).area for pieces in nests) <= 1.8 * 550 * 440
    for pieces in nests:
        first, second = shapely.STRtree(pieces).query(pieces, predicate="dwithin", distance=1.5 - 0.15 - 0.01)
        assert (first == second).all()
    sheet_of = {piece: sheet for sheet in sheets for piece in sheet.tiling.ids}
    assert np.mean([sheet_of[tiling.ids[e.left]] == sheet_of[tiling.ids[e.right]] for e in tiling.inner_edges]) > 0.8


@pytest.mark.sweep(2)
@pytest.mark.parametrize(("keep_grain", "turns"), [(False, {1, 1j, -1, -1j}), (True, {1, -1})])
def test_the_photo_turns_with_each_piece(tmp_path, position_photo, keep_grain, turns):
    wanted = {"profiles": "laser", "formats": "dxf,photo", "arrange": "spread", "keep_grain": keep_grain}
    _, tiling = made(tmp_path, position_photo, Design(size="180x120", grid="8x6", seed=1), **wanted)
    page, found = png_page(tmp_path / "laser/sheet-1-photo.png"), set()
    for cut in map(shapely.Polygon, on_layer(dxf_paths(tmp_path / "laser/sheet-1.dxf"), "CUT")):
        # The photo's colours say where in the puzzle each point of the cut's rim is meant to be.
        rim = shapely.get_coordinates(cut.exterior)
        red, green = colors_at(page, rim)[:, :2].T / 255
        turn, shift = np.polyfit(rim @ (1, 1j), 180 * red + 120j * green, 1)
        found.add(complex(round(turn.real), round(turn.imag)))
        at_home = transformed(cut, shift, turn)
        assert shapely.hausdorff_distance(at_home, tiling.polygons).min() < 1.5
    assert found == turns


@pytest.mark.sweep(2)
@pytest.mark.parametrize("seed", range(4))
def test_140_voronoi_pieces_take_five_small_plates(seed):
    _, tiling, _ = design(layout="voronoi", pieces=140, size="400x280", seed=seed)
    sheets = placed(tiling, "bambu-a1-mini")
    assert len(sheets) == 5
    for sheet in sheets:
        on_plate = to_polygons(sheet.outlines)
        first, second = shapely.STRtree(on_plate).query(on_plate, predicate="dwithin", distance=0.28)
        assert (first == second).all()


def test_loose_pieces_beside_a_section_have_their_own_picture(tmp_path, position_photo):
    wanted = Design(layout="voronoi", pieces=140, size="400x280", seed=1)
    report, tiling = made(tmp_path, position_photo, wanted, profiles="bambu-a1-mini", formats="stl,photo")
    assert any("lie loose" in notice for notice in report.notices)
    page, turns = png_page(tmp_path / "bambu-a1-mini/plate-1-photo.png"), set()
    for body in stl_bodies(tmp_path / "bambu-a1-mini/plate-1.stl"):
        rim = body.vertices[:, :2]
        red, green = colors_at(page, rim)[:, :2].T / 255
        turn, shift = np.polyfit(rim @ (1, 1j), 420 * red - 10 + 280j * green, 1)
        turns.add(complex(round(turn.real), round(turn.imag)))
        at_home = shapely.points(to_xy(turn * (rim @ (1, 1j)) + shift))
        assert shapely.distance(shapely.boundary(tiling.polygons)[:, None], at_home[::10]).max(axis=1).min() < 2
    assert len(turns) > 1


@pytest.mark.parametrize("how", ["assembled", "spread"])
@pytest.mark.parametrize("name", ["bambu-x1c", "prusa-mk4-mmu", "k40"])
@pytest.mark.parametrize("layout", ["rings", "sierpinski"])
def test_sheets_keep_clear_of_excluded_areas_and_the_wipe_tower(layout, name, how):
    _, tiling, _ = design(layout=layout, pieces=40, size=300)
    assert placed(tiling, name, arrange=how)


@pytest.mark.parametrize(("size", "grid", "sheets"), [("180x270", "4x6", 1), ("450x300", "9x6", 4)])
def test_turned_and_split_sheets_are_compensated_and_carry_their_picture(tmp_path, position_photo, size, grid, sheets):
    report, tiling = made(
        tmp_path, position_photo, Design(size=size, grid=grid, seed=1), profiles="k40", formats="dxf,photo"
    )
    assert report.machines[0].loads <= sheets
    width, height = report.size_mm
    shown = width / (1.5 * height)
    found, cut_area = [], 0
    for number in range(1, report.machines[0].loads + 1):
        paths, page = (
            dxf_paths(tmp_path / f"k40/sheet-{number}.dxf"),
            png_page(tmp_path / f"k40/sheet-{number}-photo.png"),
        )
        pieces = pieces_between(on_layer(paths, "CUT"))
        cut_area += sum(
            shapely.Polygon(rim).buffer(-0.1 if sheets == 1 else -0.075).area for rim in on_layer(paths, "CUT_BORDER")
        )
        red, green = colors_at(page, shapely.get_coordinates(shapely.centroid(pieces)))[:, :2].T / 255
        found += list(((red - 0.5) / shown + 0.5) * width + 1j * green * height)
    centres = shapely.get_coordinates(shapely.centroid(tiling.polygons)) @ (1, 1j)
    apart = np.abs(np.array(found)[:, None] - centres)
    assert sorted(apart.argmin(axis=1)) == list(range(len(centres)))
    assert apart.min(axis=1).max() < 1.5
    assert cut_area == pytest.approx(width * height, rel=1e-4)


def test_a_piece_larger_than_the_bed_is_refused_with_a_size_that_fits(tmp_path):
    with pytest.raises(JigsawError, match="largest piece") as refusal:
        made(tmp_path, None, Design(size=1500, pieces=6, seed=1), profiles="k40", formats="svg")
    size = re.search(r'size="(\w+)"', str(refusal.value))[1]
    assert made(tmp_path, None, Design(size=size, pieces=6, seed=1), profiles="k40", formats="svg")[0].pieces == 6


@pytest.mark.parametrize("how", ["assembled", "spread"])
@pytest.mark.parametrize("name", ["bambu-x1c", "bambu-x1c-ams", "bambu-h2d", "prusa-mk4-mmu"])
@pytest.mark.parametrize("size", ["226x224", "236x180", "310x150"])
def test_plates_stay_clear_when_the_slicer_centres_them(size, name, how):
    profile = load_profile(name)
    blocked = [shapely.box(*box) for box in (*profile.excluded, profile.wipe_tower) if box]
    for sheet in placed(design(pieces=20, size=size)[1], name, arrange=how):
        left, bottom, right, top = shapely.total_bounds(to_polygons(sheet.outlines))
        (x, y), width, depth = np.divide(profile.bed, 2), right - left, top - bottom
        assert not shapely.box(x - width / 2, y - depth / 2, x + width / 2, y + depth / 2).intersects(blocked).any()


def test_the_bleed_gives_way_before_a_puzzle_is_split(tmp_path, position_photo):
    wanted = Design(size="196x240", pieces=6, seed=1)
    report, _ = made(tmp_path, position_photo, wanted, profiles="k40", formats="dxf")
    assert report.machines[0].loads == 1
    assert any("bleed is 2 mm" in notice for notice in report.notices)
    assert shapely.contains(shapely.box(0, 0, 300, 200), on_layer(dxf_paths(tmp_path / "k40/sheet-1.dxf"), "")).all()


@pytest.mark.parametrize("profile", ["k40", "bambu-x1c-ams"])
def test_a_split_puzzle_is_told_the_size_that_would_fit(tmp_path, position_photo, profile):
    options = {"profiles": profile, "formats": "svg" if profile == "k40" else "stl"}
    report, _ = made(tmp_path / "a", position_photo, Design(size="230x330", pieces=24, seed=1), **options)
    size = re.search(r"whole at --size (\w+)", " ".join(report.notices))[1]
    report, _ = made(tmp_path / "b", position_photo, Design(size=size, pieces=24, seed=1), **options)
    assert report.machines[0].loads == 1
    assert max(report.size_mm) > 190


def test_a_tray_that_does_not_fit_is_refused_with_the_size_that_does_when_turned(tmp_path):
    options = {"profiles": "k40", "formats": "svg", "tray": True}
    with pytest.raises(JigsawError, match="Leave out tray") as refusal:
        made(tmp_path, None, Design(size="120x400", pieces=12, seed=1), **options)
    size = re.search(r'size="(\w+)"', str(refusal.value))[1]
    assert made(tmp_path, None, Design(size=size, pieces=12, seed=1), **options)[0].size_mm[1] > 270


def test_parts_of_one_material_share_a_sheet_and_keep_their_own_pictures():
    laser = load_profile("glowforge")
    _, tiling, _ = design(grid="4x3", size="120x90")
    outline = to_polygon(tiling.outline)

    def puzzle(color, profile=laser):
        side = Side(Picture(Image.new("RGB", (400, 300), color), (120, 90), (0.5, 0.5)), False, 3, outline)
        return Part(name=color, stem="sheet-{}", tiling=tiling, profile=profile, sides=(side,), is_registered=True)

    thicker = laser.model_copy(update={"thickness": 6})
    shared, apart = nest([puzzle("red"), puzzle("lime", thicker), puzzle("blue")])
    assert [(sheet.name, sheet.pieces, sheet.profile.thickness) for sheet in (shared, apart)] == [
        ("sheet-1", 24, 3),
        ("sheet-2", 12, 6),
    ]
    pieces = pieces_between(to_lines(draw_sheet(shared).cuts))
    printed = np.asarray(photo_sheet(shared, False, 4, None).image)[::-1]
    middles = shapely.get_coordinates(shapely.point_on_surface(pieces)) * 4
    assert Counter(tuple(printed[int(y), int(x)].tolist()) for x, y in middles) == {(255, 0, 0): 12, (0, 0, 255): 12}
