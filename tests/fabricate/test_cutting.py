"""Order, bridges, mirrors, labels and trays, and what each machine's software takes."""

import json
import re
import subprocess
import sys
from itertools import pairwise

import ezdxf
import numpy as np
import pytest
import shapely

from jigsaw_fab import Design, Fabrication, JigsawError, export
from jigsaw_fab.fabricate.cut.strokes import inner_strokes
from jigsaw_fab.fabricate.labels import write
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_lines
from jigsaw_fab.geometry.shapes import rectangle
from jigsaw_fab.model.topology import build_map
from tests.making import made
from tests.readers import distance_between, dxf_paths, on_layer, pdf_page, pdf_text, pieces_between, png_page, svg_paths

MEERK40T = """
import json, sys
from meerk40t.kernel import Kernel
from meerk40t.internal_plugins import plugin
kernel = Kernel("MeerK40t", "0", "jigsaw-fab-test", ansi=False, ignore_settings=True)
from meerk40t.core import core, svg_io
from meerk40t.device import basedevice, dummydevice
from meerk40t.dxf.plugin import plugin as dxf
for part in (basedevice.plugin, dummydevice.plugin, core.plugin, svg_io.plugin, dxf):
    kernel.add_plugin(part)
kernel(partial=True)
kernel.console("service device start dummy 0\\n")
from meerk40t.core.units import UNITS_PER_MM
elements = kernel.elements
elements.load_default(performclassify=False)
elements.load(sys.argv[1])
elements.classify(list(elements.elems()))
found = {}
for op in elements.ops():
    found.setdefault(op.type, {}).update({id(ref.node): [v / UNITS_PER_MM for v in ref.node.bounds] for ref in op.children})
print("RESULT", json.dumps({kind: list(boxes.values()) for kind, boxes in found.items()}), flush=True)
import os; os._exit(0)
"""


@pytest.mark.sweep(2)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("layout", "most"), [("grid", 0.1), ("voronoi", 0.3)])
def test_travel_is_short_and_pieces_come_free_late(tmp_path, layout, most, seed):
    made(tmp_path, None, Design(layout=layout, pieces=150, size=300, seed=seed), formats="dxf")
    lines = on_layer(dxf_paths(tmp_path / "laser/sheet-1.dxf"), "CUT")
    travel = sum(np.hypot(*np.subtract(b.coords[0], a.coords[-1])) for a, b in pairwise(lines))
    assert travel <= most * shapely.length(lines).sum()
    early = np.cumsum(shapely.length(lines)) < 0.4 * shapely.length(lines).sum()
    assert not pieces_between(np.array(lines)[early])


@pytest.mark.parametrize("arrange", ["assembled", "spread"])
def test_bridges_hold_every_piece_and_are_as_wide_as_asked(tmp_path, arrange):
    made(tmp_path, formats="dxf", bridges=0.3, arrange=arrange)
    lines = on_layer(dxf_paths(tmp_path / "laser/sheet-1.dxf"), "CUT")
    assert not pieces_between(lines)
    assert min(
        a.boundary.distance(b.boundary) for a, b in pairwise(lines) if not a.boundary.intersects(b)
    ) == pytest.approx(0.5, abs=0.01)


def test_time_follows_from_the_speed(tmp_path):
    (tmp_path / "quick.toml").write_text('kind = "laser"\nspeed = 5')
    [machine] = made(tmp_path, formats="svg", profiles=tmp_path / "quick.toml")[0].machines
    assert 1 < machine.cut_time_min / (machine.cut_length_mm / 5 / 60) < 1.3


def test_the_cut_and_the_print_mirror_separately(tmp_path, position_photo):
    results = []
    for name, switches in {"plain": {}, "cut": {"mirror_cut": True}, "print": {"mirror_print": True}}.items():
        made(tmp_path / name, position_photo, formats="dxf,photo", **switches)
        paths = dxf_paths(tmp_path / name / "laser/sheet-1.dxf")
        results.append(
            (
                shapely.MultiLineString([line for _, line in paths]),
                *png_page(tmp_path / name / "laser/sheet-1-photo.png"),
            )
        )
    (cuts, pixels, (width, _)), (mirrored_cuts, same_pixels, _), (same_cuts, mirrored_pixels, _) = results
    assert distance_between(mirrored_cuts, shapely.transform(cuts, lambda xy: xy * (-1, 1) + (width, 0))) < 0.005
    assert cuts.equals_exact(same_cuts, 1e-9)
    assert np.array_equal(pixels, same_pixels)
    assert np.array_equal(pixels[150:-150, 130:-130], mirrored_pixels[150:-150, ::-1][:, 130:-130])


def test_r12_and_a_cricuts_svg_hold_the_same_cuts(tmp_path, position_photo):
    made(tmp_path, position_photo, profiles=["ruida", "cricut"], kerf=0)
    document = ezdxf.readfile(tmp_path / "ruida/sheet-1.dxf")
    assert (document.dxfversion, {entity.dxftype() for entity in document.modelspace()}) == ("AC1009", {"POLYLINE"})
    text = (tmp_path / "cricut/sheet-1.svg").read_text()
    width, units = map(float, re.search(r'width="([\d.]+)mm".*viewBox="0 0 ([\d.]+)', text).groups())
    assert (units / width, text.count("<path")) == (pytest.approx(72 / 25.4), 2)
    [rim], [same] = (
        on_layer(paths, "CUT_BORDER")
        for paths in (dxf_paths(tmp_path / "ruida/sheet-1.dxf"), svg_paths(tmp_path / "cricut/sheet-1.svg"))
    )
    assert distance_between(rim, same) < 0.01


def test_a_service_gets_closed_paths_and_nothing_else(tmp_path, position_photo):
    made(tmp_path, position_photo, profiles="service", labels=True)
    paths = dxf_paths(tmp_path / "service/sheet-1.dxf")
    assert [(name, line.is_closed) for name, line in paths] == [("CUT_INNER", True)] * 12
    with pytest.raises(JigsawError, match="closed paths"):
        made(tmp_path, position_photo, profiles="service", arrange="assembled")


@pytest.mark.sweep(2)
@pytest.mark.parametrize("suffix", ["dxf", "svg"])
def test_meerk40t_takes_the_size_and_the_operations(tmp_path, position_photo, suffix):
    made(tmp_path, position_photo, profiles="k40", formats=suffix)
    script = [sys.executable, "-c", MEERK40T, tmp_path / f"k40/sheet-1.{suffix}"]
    output = subprocess.run(script, capture_output=True, text=True, env={"HOME": str(tmp_path)}, check=True).stdout
    operations = json.loads(output.split("RESULT")[1])
    cuts, marks = np.array(operations["op cut"]), np.array(operations["op engrave"])
    assert len(cuts) == 6
    assert cuts[:, 2:].max(axis=0) - cuts[:, :2].min(axis=0) == pytest.approx((90.2, 60.2), abs=0.02)
    assert marks[:, 2:] - marks[:, :2] == pytest.approx(np.full((2, 2), 5), abs=0.02)


@pytest.mark.parametrize("mirror_cut", [False, True])
def test_labels_fit_their_pieces_read_properly_and_are_mapped(tmp_path, mirror_cut):
    _, tiling = made(tmp_path, formats="dxf", labels=True, mirror_cut=mirror_cut)
    paths = dxf_paths(tmp_path / "laser/sheet-1.dxf")
    pieces, strokes = pieces_between(on_layer(paths, "CUT")), on_layer(paths, "ENGRAVE")
    inside = shapely.contains(shapely.buffer(pieces, -0.5)[:, None], strokes)
    assert (inside.sum(axis=0) == 1).all()
    assert inside.any(axis=1).all()
    first = shapely.MultiLineString(strokes[:5])
    wanted = shapely.multilinestrings(to_lines(write(["r1", "c1"], 0, 1)))
    first, wanted = (
        shapely.transform(shape, lambda xy: (xy - xy.min(axis=0)) / np.ptp(xy[:, 1])) for shape in (first, wanted)
    )
    assert distance_between(first, wanted) < 0.02
    assert set(pdf_text(tmp_path / "solution-map.pdf")[0].split()) == set(tiling.ids)


def test_a_lost_piece_is_remade_beside_the_full_set(tmp_path, position_photo):
    _, tiling = made(tmp_path, position_photo, profiles="laser")
    before = {path: path.read_bytes() for path in tmp_path.rglob("[!.]*.*")}
    export(tmp_path, Fabrication(profiles="laser", only="R2C2, r1c1"))
    assert all(path.read_bytes() == data for path, data in before.items())
    folder = tmp_path / "laser/only-r1c1+r2c2"
    areas = sorted(shapely.Polygon(line).area for line in on_layer(dxf_paths(folder / "sheet-1.dxf"), "CUT"))
    assert areas == pytest.approx(sorted(shapely.area(shapely.buffer(tiling.polygons[[0, 5]], 0.075))), rel=1e-3)
    assert pdf_page(folder / "sheet-1-photo.pdf")[0][..., 2].min() < 20
    export(tmp_path, Fabrication(profiles="laser", formats="svg"))
    assert (folder / "sheet-1.dxf").exists()
    with pytest.raises(JigsawError, match="r1c1 to r3c4"):
        export(tmp_path, Fabrication(only="r9c9"))


@pytest.mark.parametrize(("arrange", "slack"), [("assembled", 9 * 0.2), ("spread", 9 * 0.05)])
def test_the_tray_takes_up_half_the_slack(tmp_path, arrange, slack):
    # A pattern for the cuts is printed, so the frame is not cut from the puzzle's own sheet.
    (profile := tmp_path / "laser.toml").write_text('kind = "laser"\nprint_cuts = true')
    wanted = {"profiles": profile, "formats": "dxf", "tray": True, "arrange": arrange}
    report, _ = made(tmp_path, None, Design(grid="10x4", size="200x80"), **wanted)
    opening, outside = (shapely.Polygon(line) for _, line in dxf_paths(tmp_path / "laser/tray-frame.dxf"))
    [backing] = on_layer(dxf_paths(tmp_path / "laser/tray-backing.dxf"), "CUT")
    assert report.machines[0].row_slack_mm == pytest.approx(slack)
    assert opening.bounds[2] - opening.bounds[0] + 0.2 == pytest.approx(200 - slack / 2 + 0.8, abs=0.03)
    assert distance_between(backing, outside.exterior) < 0.01
    assert 2 < opening.exterior.distance(outside.exterior) < 5


def test_the_job_sheet_is_one_page_and_small_parts_are_warned_of(tmp_path):
    report, _ = made(tmp_path / "small", formats="svg")
    text = (tmp_path / "small/laser/job-sheet.txt").read_text(encoding="utf-8")
    assert len(text.splitlines()) < 55
    assert re.search(r"sheet-1\.svg.*kerf offset OFF.*CUT_INNER.*CUT_BORDER.*choking", text, re.DOTALL)
    assert any("choking" in notice for notice in report.notices)
    assert not made(tmp_path / "large", None, Design(size=200, pieces=6), formats="svg")[0].notices


def test_two_cuts_that_meet_on_the_border_leave_no_chip():
    tiling = build_map([rectangle(60, 40)], [Curve.through([10, 30 + 40j]), Curve.through([50, 30 + 40j])])
    border = rectangle(60.4, 40.4).placed(-0.2 - 0.2j)
    lines = to_lines([border, *inner_strokes(tiling, [border], 0, smooth=False)])
    assert len(shapely.polygonize(shapely.get_parts(shapely.union_all(lines, grid_size=1e-4))).geoms) == 3
