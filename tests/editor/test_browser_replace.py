"""The page's tab for a missing piece."""

import base64
import io
import json
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.editor.asking import ask_for, change
from tests.editor.browsing import visit
from tests.making import design
from tests.missing import Shot, face_of, photograph

pytestmark = pytest.mark.sweep(3)


def hole(path):
    face, polygons = face_of(design(grid="4x3", size="80x60")[1], 10, None)
    photograph(face, 10, [polygons[5]], Shot(pixels=500, width=60)).save(path)
    return path


def test_a_photo_needs_its_width_and_then_gives_the_files(page, serve, tmp_path):
    visit(page, serve()[1])
    page.get_by_role("tab", name="Replace").click()
    page.set_input_files("#replace-file", hole(tmp_path / "hole.png"))
    expect(page.locator("#replace .reason")).to_contain_text("hole.png states no resolution")
    page.fill("#replace [name=width]", "6 cm")
    page.fill("#replace [name=thickness]", "1.8")
    page.select_option("#replace [name=machine]", "fdm")
    page.get_by_role("button", name="Make the piece").click()
    expect(page.locator("#replace-result h2")).to_have_text("1 missing piece, for fdm")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the files").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert {"fdm/plate-1.stl", "in-place.png", "puzzle.json"} <= set(archive.namelist())
        assert json.loads(archive.read("report.json"))["machines"][0]["thickness_mm"] == 1.8


def test_the_page_cannot_name_a_file_as_the_box(client, tmp_path):
    path = hole(tmp_path / "hole.png")
    form = json.dumps({"values": {"width": "60", "photo": str(path)}})
    reply = client.post("/api/replace", data={"file": (io.BytesIO(path.read_bytes()), "hole.png"), "form": form})
    assert [piece["place_is_certain"] for piece in reply.json["pieces"]] == [None]


@pytest.mark.parametrize(
    "making", [{"box": True, "packaging": True}, {"magnets": "6x2"}, {"picture": "engrave"}], ids=str
)
def test_a_lost_piece_takes_nothing_from_the_product_on_show(client, tmp_path, position_photo, making):
    def files():
        form = json.dumps({"values": {"width": "60"}})
        reply = client.post("/api/replace", data={"file": (io.BytesIO(picture), "hole.png"), "form": form})
        assert reply.status_code == 200, reply.json
        return zipfile.ZipFile(io.BytesIO(base64.b64decode(reply.json["archive"]))).namelist()

    picture = hole(tmp_path / "hole.png").read_bytes()
    usual = files()
    change(client, "photo", file=position_photo)
    ask_for(client, **making)
    assert files() == usual


def test_the_maker_clicks_measures_and_pulls_and_the_files_follow_each_change(page, serve, tmp_path):
    def drag(start, end):
        """In the photo's pixels."""
        on_screen = "(svg, [x, y]) => { const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()); return [at.x, at.y]; }"
        page.mouse.move(*photo.evaluate(on_screen, list(start)))
        page.mouse.down()
        page.mouse.move(*photo.evaluate(on_screen, list(end)))
        page.mouse.up()

    def downloaded():
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the files").click()
        return json.loads(zipfile.Path(download.value.path(), "report.json").read_bytes())

    visit(page, serve()[1])
    page.get_by_role("tab", name="Replace").click()
    page.select_option("#replace [name=machine]", "laser")
    page.set_input_files("#replace-file", hole(tmp_path / "hole.png"))
    photo = page.locator(".hole-photo svg")
    drag((250, 187), (250, 187))
    drag((50, 20), (450, 20))
    page.fill("#replace [name=along]", "48")
    page.keyboard.press("Enter")
    width = downloaded()["size_mm"][0]
    assert width == pytest.approx(np.ptp(design(grid="4x3", size="80x60")[1].polygons[5].bounds[::2]), abs=0.4)
    corners = [
        tuple(map(float, point.split(","))) for point in photo.locator(".outline").get_attribute("d")[1:-1].split("L")
    ]
    x, y = max(corners)
    drag((x, y), (x + 15, y))
    downloaded()
    page.fill("#replace [name=thickness]", "1.5")
    expect(page.get_by_role("button", name="Download the files")).to_have_count(0)
    page.keyboard.press("Tab")
    report = downloaded()
    assert (report["size_mm"][0], report["machines"][0]["thickness_mm"]) == (pytest.approx(width + 1.8, abs=0.4), 1.5)
