"""The board and the whole job, in Chromium against the real command."""

import re
import zipfile

import numpy as np
import pytest
import shapely
from playwright.sync_api import expect

from jigsaw_fab import Fabrication, export
from jigsaw_fab.catalogue import figures_by_theme
from jigsaw_fab.storage.archive import load_puzzle
from tests.editor.browsing import (
    drop,
    fetched,
    on_a_joint,
    on_screen,
    open_tab,
    pieces,
    set_design,
    settle,
    state,
    tool,
    unfolded,
    visit,
)
from tests.making import assert_walls
from tests.readers import dxf_paths, on_layer, pieces_between

pytestmark = pytest.mark.sweep(3)


@pytest.mark.sweep(1)
def test_the_whole_job(page, serve, tmp_path, position_photo):
    server, address = serve()
    visit(page, address)
    drop(page, "#board", position_photo)
    expect(page.locator("#photo")).to_have_attribute("href", re.compile("/api/photo/"))
    set_design(page, seed="3", pieces="40", size="180", layout="voronoi")
    count, first = pieces(page), settle(page)
    sites = np.array(page.request.get(f"{address}api/state").json()["sites"])
    site = sites[np.hypot(*(sites - (60, 60)).T).argmin()]

    tool(page, "Cells")
    page.mouse.move(*on_screen(page, *site))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *(site + np.array([6, 3]))), steps=5)
    expect(page.locator("#walls")).to_have_attribute("d", re.compile("M"))
    page.mouse.up()
    dragged = settle(page)
    assert 0.6 < np.isin(first.split("M"), dragged.split("M")).mean() < 1

    spots = np.mgrid[110:160, 30:90].reshape(2, -1).T
    roomy = spots[np.hypot(*(spots[:, None] - sites).T).min(axis=0).argmax()].tolist()
    page.mouse.click(*on_screen(page, *roomy))
    assert pieces(page) == count + 1
    page.wait_for_timeout(500)  # or it would be a double click
    page.mouse.click(*on_screen(page, *roomy))
    assert pieces(page) == count
    page.keyboard.press("Control+z")
    assert pieces(page) == count + 1

    edited, saved = settle(page), fetched(page, "Save", tmp_path / "saved.jigsaw")
    server.kill()
    server.wait()
    serve(port=address.split(":")[2].strip("/"))
    page.reload()
    assert settle(page) == edited
    set_design(page, seed="4")
    assert settle(page) != edited
    page.set_input_files("#puzzle-file", saved)
    expect(page.locator("#cuts")).to_have_attribute("d", edited)

    open_tab(page, "Get the files")
    expect(page.locator("#loads figure")).to_have_count(1)
    zipfile.ZipFile(fetched(page, "Download zip", tmp_path / "puzzle.zip")).extractall(tmp_path / "files")
    cut = pieces_between(on_layer(dxf_paths(tmp_path / "files/laser/sheet-1.dxf"), "CUT"))
    assert len(cut) == count + 1
    assert shapely.area(cut).sum() == pytest.approx(180.2 * 120.2, rel=1e-4)
    assert_walls(cut, 0.12 * load_puzzle(saved).tiling.pitch)
    assert (tmp_path / "files/laser/sheet-1-photo.pdf").exists()
    export(saved, Fabrication(formats="svg"), out=tmp_path / "exported")
    assert (tmp_path / "exported/laser/sheet-1.svg").read_bytes() == (tmp_path / "files/laser/sheet-1.svg").read_bytes()


@pytest.mark.thorough
def test_a_pinch_zooms_and_edits_nothing(page, serve):
    visit(page, serve()[1])
    set_design(page, pieces="30", layout="voronoi")
    cuts, scale, touch = settle(page), page.evaluate("plane.getScreenCTM().a"), page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 20), ("touchMove", 30), ("touchMove", 40), ("touchEnd", 0)):
        fingers = [{"x": 800 + side * apart, "y": 450, "id": side + 1} for side in (-1, 1) if apart]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert (settle(page), page.evaluate("plane.getScreenCTM().a")) == (cuts, pytest.approx(2 * scale, rel=0.02))


def test_keyboard_refusals_and_names_as_text(page, serve):
    visit(page, serve()[1])
    set_design(page, seed="1", pieces="24", size="180")
    first = settle(page)
    corners = np.array([edge["ends"] for edge in page.request.get(f"{page.url}api/state").json()["edges"]]).reshape(
        -1, 2
    )
    steps = np.round(
        (corners[np.hypot(*(corners - (90, 60)).T).argmin()] - (90, 60)) * page.evaluate("plane.getScreenCTM().a") / 8
    )
    tool(page, "Corners")
    page.locator("#board").focus()
    for count, keys in zip(steps.astype(int), [("ArrowRight", "ArrowLeft"), ("ArrowUp", "ArrowDown")], strict=True):
        for _ in range(abs(count)):
            page.keyboard.press(keys[int(count < 0)])
    for key in ("Enter", "ArrowRight", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    moved = settle(page)
    assert moved != first
    for key in ("Enter", *["Shift+ArrowRight"] * 6, "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#callout")).to_contain_text("cross")
    set_design(page, size="5")
    expect(page.locator("#design-view .reason")).not_to_be_empty()
    assert settle(page) == moved

    name = "<img src=x onerror=alert(1)>"
    star = b'<svg><script>alert(1)</script><path d="M0 0h9v9H0z"/></svg>'
    page.set_input_files("#figure-file", {"name": f"{name}.svg", "mimeType": "image/svg+xml", "buffer": star})
    expect(page.locator("#selection-name")).to_have_text(name)
    assert page.locator("img[src=x], svg script").count() == 0
    page.get_by_role("button", name="Copy SVG").click()
    expect(page.locator("#notice")).to_contain_text("Copied")
    assert 'id="CUT_BORDER"' in page.evaluate("navigator.clipboard.readText()")


@pytest.mark.thorough
def test_a_double_click_is_one_edit_and_a_new_lock_keeps_it(page, serve):
    visit(page, serve()[1], pieces="24", size="180", seed="1")
    tool(page, "Merge")
    expect(page.locator("#by-hand")).to_be_hidden()
    page.mouse.dblclick(*on_a_joint(page))
    assert pieces(page) == 23
    expect(page.locator("#by-hand")).to_be_visible()
    ends = sorted(sorted(edge["ends"]) for edge in state(page)["edges"])
    set_design(page, lock="dovetail")
    assert sorted(sorted(edge["ends"]) for edge in state(page)["edges"]) == ends
    set_design(page, layout="hex")
    expect(page.locator("#notice")).to_contain_text("replaced your hand edits")


def test_whimsies_are_dropped_in_and_obey_the_keyboard(page, serve, tmp_path):
    visit(page, serve()[1], pieces="60", seed="1")
    (tmp_path / "egg.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><ellipse cx="9" cy="9" rx="6" ry="8"/></svg>'
    )
    placed, selected = page.locator("#placed path"), page.locator("#selection-name")
    drop(page, "#figures", tmp_path / "egg.svg")
    expect(selected).to_have_text("egg")
    unfolded(page.get_by_label("A name to cut out")).fill("AL")
    page.keyboard.press("Enter")
    expect(selected).to_have_text("AL")
    page.keyboard.press("Control+z")
    expect(placed).to_have_count(1)
    page.get_by_label("Add heart").drag_to(page.locator("#board"), target_position={"x": 250, "y": 250})
    expect(selected).to_have_text("heart")
    placed.first.click(force=True)
    page.keyboard.press("Delete")
    expect(placed).to_have_count(1)
    placed.first.click(force=True)
    page.keyboard.press("Control+z")
    expect(placed).to_have_count(2)
    expect(selected).to_have_text("heart")
    assert "outline" not in state(page)["values"]


@pytest.mark.thorough
def test_a_theme_is_scattered_and_outlasts_a_new_design(page, serve):
    visit(page, serve()[1], pieces="60", seed="1")
    unfolded(page.get_by_label("Theme", exact=True)).select_option("sea")
    expect(page.get_by_label("Add anchor")).to_be_visible()
    expect(page.get_by_label("Add stag")).to_be_hidden()
    page.get_by_label("How many to scatter").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator("#placed path")).to_have_count(3)
    names = {whimsy["name"] for whimsy in state(page)["placed"]}
    set_design(page, layout="hex")
    assert {whimsy["name"] for whimsy in state(page)["placed"]} == names < figures_by_theme()["sea"].keys()


def test_faces_are_one_tick_and_a_marked_place_outlasts_a_crop(page, models, serve, samples):
    visit(page, serve(samples / "faces/2008_001322.jpg")[1], pieces="48", size="200x190", seed="1")
    page.get_by_label("Spare the faces").check()
    expect(page.locator("#faces-count")).to_have_text("3 found, 3 spared")
    page.get_by_label("Spare the faces").uncheck()
    expect(page.locator("#spots path")).to_have_count(0)
    tool(page, "Keep whole")
    page.mouse.click(*on_screen(page, 100, 60))
    expect(page.locator("#spots path:not(.cut)")).to_have_count(1)
    cuts = settle(page)
    tool(page, "Crop")
    page.mouse.move(*on_screen(page, 100, 150))
    page.mouse.down()
    page.mouse.move(*on_screen(page, 115, 150), steps=3)
    page.mouse.up()
    assert settle(page) != cuts
    middle = page.locator("#spots path:not(.cut)").evaluate("(path) => path.getBBox().x + path.getBBox().width / 2")
    assert middle == pytest.approx(115, abs=1)
    tool(page, "Keep whole")
    page.mouse.click(*on_screen(page, 115, 60))
    expect(page.locator("#spots path")).to_have_count(0)
