"""The page's tab for a missing piece."""

import io
import json
import zipfile

from playwright.sync_api import expect

from tests.editor.browsing import visit
from tests.making import design
from tests.missing import Shot, face_of, photograph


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
