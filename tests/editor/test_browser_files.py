"""Machines, previews, downloads, printing, checking and solving, in Chromium."""

import json
import zipfile

import numpy as np
import pypdfium2
import pytest
from playwright.sync_api import expect

from jigsaw_fab import Design, Fabrication, export, make
from tests.editor.browsing import drop, enter, fetched, open_tab, settle, start, visit
from tests.making import design
from tests.readers import pdf_text
from tests.scanning import Scanner, scan

pytestmark = pytest.mark.sweep(3)


def report_in(path):
    return json.loads(zipfile.ZipFile(path).read("report.json"))


def test_print_is_true_size_and_tiled_when_large(page, serve, tmp_path, position_photo):
    visit(page, serve(position_photo)[1], pieces="24", size="150")
    page.get_by_role("button", name="Print", exact=True).click()
    page.get_by_label("Paper", exact=False).last.select_option("a4")
    page.locator("dialog [name=cuts]").uncheck()
    [sheet] = pypdfium2.PdfDocument(fetched(page, "Get the PDF", tmp_path / "small.pdf"))
    pixels = np.asarray(sheet.render(scale=10 * 25.4 / 72).to_pil().convert("RGB")).astype(int)
    rows, columns = np.nonzero(pixels[..., :2].max(axis=2) - pixels[..., 2] > 20)  # the photo has no blue
    assert (np.ptp(columns) / 10, np.ptp(rows) / 10) == pytest.approx((150, 100), abs=0.2)
    assert sorted(side * 25.4 / 72 for side in sheet.get_size()) == pytest.approx([210, 297], abs=0.1)
    enter(page, "size", "400")
    page.keyboard.press("Control+p")
    pages = pdf_text(fetched(page, "Get the PDF", tmp_path / "large.pdf"))
    assert len(pages) > 1
    assert all("50 mm" in text for text in pages)


def test_settings_outlast_a_reload_and_previews_match_the_zip(page, serve, tmp_path, position_photo):
    visit(page, serve(position_photo)[1], pieces="24", size="150")
    open_tab(page, "Get the files")
    for name, value in {"cutter": "glowforge", "arrange": "spread", "kerf": "0.12"}.items():
        enter(page, name, value)
    page.get_by_label("Tray", exact=True).check()
    cuts = settle(page)
    page.reload()
    expect(page.locator("[name=kerf]").first).to_have_value("0.12")
    expect(page.locator("#loads figcaption b")).to_have_text(["sheet-1", "tray-frame", "tray-backing"])
    archive = fetched(page, "Download zip", tmp_path / "position.zip")
    [machine] = report_in(archive)["machines"]
    assert (machine["profile"], machine["arrange"], machine["kerf_mm"]) == ("glowforge", "spread", 0.12)
    expect(page.locator("#notice")).to_contain_text("Downloaded position.zip for glowforge")
    enter(page, "cutter", "k40")
    expect(page.locator("#notice")).to_be_empty()

    start(page, "A photo puzzle")
    expect(page.locator("#photo-name")).to_have_text("Add your photo")
    drop(page, "#board", archive)
    expect(page.locator("#photo-name")).to_have_text("position.png")
    assert (settle(page), page.input_value("[name=cutter]")) == (cuts, "glowforge")


@pytest.mark.thorough
def test_a_puzzle_that_is_too_fine_for_the_kerf_can_be_drawn_again(page, serve):
    visit(page, serve()[1], seed="1")
    open_tab(page, "Get the files")
    enter(page, "kerf", "0.8")
    page.locator("#mend").get_by_role("button", name="Draw it again").click()
    expect(page.locator("#loads figure")).to_have_count(1)
    expect(page.locator("#verdict")).not_to_have_class("stop")


@pytest.mark.thorough
def test_a_calibrated_machine_is_there_next_week(page, serve, tmp_path, position_photo):
    server, address = serve()
    visit(page, address, pieces="24")
    open_tab(page, "Get the files")
    page.get_by_role("button", name="My machines").click()
    page.select_option("[name=base]", "glowforge")
    expect(page.locator("#machines [name=name]")).to_have_value("my-glowforge")
    assert "kerf-gauge.svg" in zipfile.ZipFile(fetched(page, "Download the test pieces", tmp_path / "t.zip")).namelist()
    page.fill("[name=opening]", "165")
    page.get_by_role("button", name="Save and use").click()
    expect(page.locator("#machines .error:visible")).to_contain_text("decimal point")
    page.fill("[name=opening]", "1,65")
    page.fill("#machines [name=thickness]", "1/4in")
    page.get_by_role("button", name="Save and use").click()
    expect(page.locator("#loads h2")).to_contain_text("my-glowforge")
    server.kill()

    visit(page, serve(position_photo)[1], pieces="24")
    open_tab(page, "Get the files")
    [machine] = report_in(fetched(page, "Download zip", tmp_path / "a.zip"))["machines"]
    assert (machine["profile"], machine["kerf_mm"], machine["thickness_mm"]) == ("my-glowforge", 0.15, 6.35)
    by_name = export(tmp_path / "a.zip", Fabrication(profiles="my-glowforge", formats="svg"), out=tmp_path / "again")
    assert by_name.machines[0].kerf_mm == 0.15

    (tmp_path / "Shed laser.toml").write_text('extends = "k40"\r\nkerf = 0.3\r\n', encoding="utf-16")
    drop(page, "#loads", tmp_path / "Shed laser.toml")
    expect(page.locator("#loads h2")).to_contain_text("Shed laser")


def test_a_dropped_cut_file_is_checked(page, serve, tmp_path):
    visit(page, serve()[1])
    squares = '<path d="M0 0H60V30H0Z M30 0V30" fill="none" stroke="red"/>'
    (tmp_path / "plain.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="60mm" height="30mm" viewBox="0 0 60 30">{squares}</svg>'
    )
    open_tab(page, "Check")
    drop(page, "#check-result", tmp_path / "plain.svg")
    expect(page.locator("#check-result h2")).to_contain_text("in 2 pieces, 60 × 30 mm")
    expect(page.locator("#check-result tr").first).to_contain_text("too few joints")
    assert page.locator("#check-result text").first.bounding_box()["height"] > 14
    report = zipfile.ZipFile(fetched(page, "Download the report", tmp_path / "report.zip"))
    assert (report.namelist(), b"too few joints" in report.read("faults.txt")) == (["faults.png", "faults.txt"], True)
    enter(page, "width", "120")
    expect(page.locator("#check-result h2")).to_contain_text("120 × 60 mm")
    make(None, Design(grid="3x2", seed=1), Fabrication(formats="dxf"), out=tmp_path / "own")
    enter(page, "width", "")
    drop(page, "#check-result", tmp_path / "own/laser/sheet-1.dxf")
    expect(page.locator("#check-result h2")).to_contain_text("No faults in 6 pieces")


def test_dropped_scans_are_assembled(page, serve, tmp_path, position_photo):
    (folder := tmp_path / "scans").mkdir()
    scan(design(grid="3x2")[1], folder, Scanner(background=(200, 40, 120), per_image=3, piece_px=140))
    visit(page, serve()[1])
    open_tab(page, "Solve")
    drop(page, "#solve-result", position_photo)
    expect(page.locator("#solve-error")).to_contain_text("position.png")
    drop(page, "#solve-result", *sorted(folder.iterdir()))
    expect(page.locator("#solve-result h2")).to_have_text("Solved: 6 of 6 pieces")
    expect(page.locator("#solve-error")).to_be_empty()
    archive = zipfile.ZipFile(fetched(page, "Download the numbered scans", tmp_path / "solved.zip"))
    assert len(json.loads(archive.read("solution.json"))["joints"]) == 7
