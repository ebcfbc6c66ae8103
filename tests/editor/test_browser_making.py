"""From a card to the files, as a new user goes. The files are read back, and compared with the page."""

import zipfile

import numpy as np
import pypdfium2
import pytest
import shapely
import trimesh
from playwright.sync_api import expect

from tests import drawings
from tests.editor.browsing import (
    answer,
    drag,
    drop,
    enter,
    fetched,
    on_a_joint,
    open_tab,
    pieces,
    set_design,
    settle,
    show_side,
    start,
    state,
    tool,
    unfolded,
    visit,
)
from tests.readers import dxf_paths, on_layer, pieces_between

pytestmark = pytest.mark.sweep(3)

POINTS = """(path) => path.getAttribute("d").split("M").slice(1).map((part) => {
  const one = document.createElementNS(path.namespaceURI, "path");
  one.setAttribute("d", `M${part}`);
  const length = one.getTotalLength(), steps = Math.ceil(length / 0.1);
  return Array.from({ length: steps + 1 }, (_, step) => one.getPointAtLength((length * step) / steps)).map(({ x, y }) => [x, y]);
})"""


def drawn(page, selector):
    return shapely.MultiLineString(page.locator(selector).evaluate(POINTS))


def centred(shape, on):
    return shapely.affinity.translate(
        shape, *(np.subtract(on.envelope.centroid.coords[0], shape.envelope.centroid.coords[0]))
    )


def test_the_dxf_and_the_stl_are_what_the_page_shows_after_hand_edits(page, serve, tmp_path):
    visit(page, serve()[1], size="160x120", pieces="20", seed="2", printer="fdm")
    open_tab(page, "Get the files")
    set_design(page, thickness="4", kerf="0.14", arrange="assembled")
    open_tab(page, "Design")
    for name in ("Merge", "Flip"):
        tool(page, name)
        page.mouse.click(*on_a_joint(page))
        settle(page)
    tool(page, "Corners")
    corners = np.array([edge["ends"] for edge in state(page)["edges"]]).reshape(-1, 2)
    corner = corners[np.hypot(*(corners - (128, 90)).T).argmin()]
    drag(page, corner, corner + 3)
    unfolded(page.get_by_label("Add fish")).dblclick()
    unfolded(page.get_by_label("Words to engrave")).fill("Meet @ 5,6")
    page.get_by_role("button", name="Engrave", exact=True).click()
    expect(page.locator("#placed path")).to_have_count(2)
    count, cuts, letters = pieces(page), drawn(page, "#cuts"), drawn(page, "#engraved")

    page.get_by_role("button", name="Copy SVG").click()
    expect(page.locator("#notice")).to_contain_text("Copied")
    assert "ENGRAVE_FILL" in page.evaluate("navigator.clipboard.readText()")
    open_tab(page, "Get the files")
    expect(page.locator("#loads h2").first).to_contain_text("4 mm thick")
    expect(page.locator("#loads h2").first).to_contain_text("kerf 0.14 mm")
    zipfile.ZipFile(fetched(page, "Download zip", tmp_path / "a.zip")).extractall(tmp_path)

    paths = dxf_paths(tmp_path / "laser/sheet-1.dxf")
    cut = pieces_between(on_layer(paths, "CUT"))
    lines = shapely.union_all(shapely.boundary(cut))
    assert (len(cut), lines.envelope.area) == (count, pytest.approx(160.14 * 120.14, rel=1e-4))
    assert shapely.hausdorff_distance(centred(lines, cuts), cuts) < 0.15  # the border lies half a kerf out
    shift = np.subtract(cuts.envelope.centroid.coords[0], lines.envelope.centroid.coords[0])
    fills = shapely.affinity.translate(shapely.union_all(on_layer(paths, "ENGRAVE_FILL")), *shift)
    assert shapely.hausdorff_distance(fills, letters) < 0.2

    mesh = trimesh.load(tmp_path / "fdm/plate-1.stl")
    slices = trimesh.intersections.mesh_plane(mesh, (0, 0, 1), (0, 0, 2))[..., :2]
    assert (mesh.body_count, mesh.extents[2]) == (count, pytest.approx(4))
    assert (
        shapely.distance(
            shapely.points(shapely.get_coordinates(centred(shapely.multilinestrings(slices), cuts))[::7]), cuts
        ).max()
        < 0.3
    )

    page.get_by_role("button", name="Print", exact=True).click()
    [sheet] = pypdfium2.PdfDocument(fetched(page, "Get the PDF", tmp_path / "a.pdf"))
    [inked] = (np.asarray(each.get_bitmap().to_pil().convert("L")) < 128 for each in sheet.get_objects([3]))
    assert sorted(np.ptp(np.nonzero(inked), axis=1) / 12) == pytest.approx(
        sorted(np.ptp(shapely.get_coordinates([letters, drawn(page, "#engraved-lines")]), axis=0)), abs=0.5
    )


def test_a_drop_is_understood_by_what_the_file_is(page, serve, tmp_path, position_photo):
    halves = {"West": shapely.box(0, 0, 90, 120), "East": shapely.box(90, 0, 180, 120)}
    land = drawings.shapes(tmp_path / "land.svg", halves)
    visit(page, serve()[1], pieces="12", size="120")
    for target in ("#spare-panel", "[data-field=outline]"):
        drop(page, target, position_photo)
        expect(page.locator("#photo-name")).to_have_text("position.png")
        page.get_by_label("Remove the photo").click()
        expect(page.locator("#photo-name")).to_have_text("Add your photo")
    open_tab(page, "Solve")
    drop(page, "header", position_photo)
    expect(page.locator("#solve-error")).to_contain_text("position.png")
    assert state(page)["photo"] is None
    open_tab(page, "Design")
    drop(page, "#board", land)
    expect(page.locator("#question button")).to_contain_text(["A piece for each region", "As the puzzle's shape"])
    answer(page, "A piece for each region")
    assert sorted(page.locator("#region-names text").all_text_contents()) == ["East", "West"]
    expect(page.locator("#headline")).to_have_text("Look before you cut")
    page.locator("#mend button").click()
    expect(page.locator("#headline")).to_have_text("Ready to cut")


def test_a_name_is_typed_varied_and_seen_from_all_sides(page, serve):
    page.goto(serve()[1])
    expect(page.get_by_role("heading", name="What would you like to make?")).to_be_visible()
    assert all(
        page.locator("#cards img").evaluate_all(
            "(all) => Promise.all(all.map((each) => each.decode().then(() => each.naturalWidth)))"
        )
    )
    start(page, "A name")
    page.locator("#names input").fill("IVY")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_have_text("3 pieces in a board")
    page.get_by_role("button", name="Variations").click()
    oval = page.locator("#variations button", has_text="Ellipse")
    expect(oval).to_be_enabled()
    shown = oval.locator(".cut").get_attribute("d")
    oval.click()
    expect(page.locator("#cuts")).to_have_attribute("d", shown)
    show_side(page, "Apart")
    expect(page.locator("#apart path")).to_have_count(4)
    unfolded(page.get_by_label("Words to engrave")).fill("For Ivy")
    page.keyboard.type("!")
    page.keyboard.press("Control+z")
    assert (page.get_by_label("Words to engrave").input_value(), settle(page)) == ("For Ivy", shown)
    page.get_by_label("On the back", exact=True).check()
    page.get_by_role("button", name="Engrave", exact=True).click()
    expect(page.locator("#board")).to_have_attribute("data-side", "back")
    settle(page)
    before = page.locator("#engraved").bounding_box()
    page.mouse.move(before["x"] + before["width"] / 2, before["y"] + before["height"] / 2)
    page.mouse.down()
    page.mouse.move(before["x"] + before["width"] / 2 + 30, before["y"] + before["height"] / 2, steps=3)
    page.mouse.up()
    settle(page)
    assert page.locator("#engraved").bounding_box()["x"] - before["x"] == pytest.approx(30, abs=1)


def test_quick_deletes_take_the_right_figures_and_old_reasons_go(page, serve):
    visit(page, serve()[1], pieces="60", seed="1")
    for name in ("cat", "fish", "star"):
        unfolded(page.get_by_label(f"Add {name}", exact=True)).click()
        expect(page.locator("#selection-name")).to_have_text(name)
    page.get_by_label("How many to scatter").fill("900")
    page.keyboard.press("Enter")
    expect(page.locator("#figures-error")).to_contain_text("900 of the everyday themes")
    held = []
    page.route("**/api/change/arrange", lambda route: held.append(route), times=1)
    page.locator("#board").focus()
    for _ in range(2):
        page.locator("#placed path").first.dispatch_event("pointerdown", {"pointerId": 1})
        page.keyboard.press("Delete")
    page.wait_for_timeout(100)
    held[0].continue_()
    settle(page)
    assert [each["name"] for each in state(page)["placed"]] == ["star"]
    expect(page.locator("#figures-error")).to_be_empty()


def test_a_calibration_replaces_a_typed_kerf_and_a_zip_waits_for_the_maker(page, serve, tmp_path):
    address = serve()[1]
    visit(page, address, pieces="12", size="120")
    open_tab(page, "Get the files")
    set_design(page, cutter="glowforge", kerf="0.1")
    page.get_by_role("button", name="My machines").click()
    fetched(page, "Download the test pieces", tmp_path / "t.zip")
    for field, value, told in (("opening", "2.75", "kerf 0.25 mm"), ("best_gap", "0.04", "gap 0.09 mm")):
        page.fill(f"#machines [name={field}]", value)
        page.get_by_role("button", name="Save and use").click()
        expect(page.locator("#notice")).to_contain_text(told)
        expect(page.locator("#loads h2")).to_contain_text("kerf 0.25 mm")
        page.get_by_role("button", name="My machines").click()
        expect(page.locator("#remove-machine")).to_be_visible()
    page.request.post(f"{address}api/download")
    page.goto("about:blank")
    while page.request.get(f"{address}api/download").json()["isRunning"]:
        page.wait_for_timeout(100)
    page.goto(address)
    assert b'"kerf_mm": 0.25' in zipfile.ZipFile(fetched(page, "Download them", tmp_path / "a.zip")).read("report.json")


def test_a_cut_is_shown_while_it_grows(page, serve):
    visit(page, serve()[1], size="600", pieces="400")
    enter(page, "lock", "coral")
    expect(page.locator("#sketch")).to_be_visible()
    assert page.locator("#sketch path").get_attribute("d").count("M") > 700
    settle(page)
    expect(page.locator("#sketch")).to_be_hidden()
