"""The ways of getting a picture on, packaging, and the same cut for another photo, in the editor."""

import base64
import io

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from tests.editor.asking import change
from tests.scanning import BALLOONS


@pytest.fixture
def client(client, position_photo):
    change(client, "options", values={"size": "90x60", "pieces": "12", "seed": "1"})
    change(client, "photo", file=position_photo)
    return client


def pixels(address):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))), float)


@pytest.mark.parametrize(("way", "profile"), [("engrave", "laser"), ("lithophane", "fdm")])
def test_the_preview_shows_the_photo_in_tones_of_one_colour(client, way, profile):
    change(client, "options", values={"profiles": [profile], "picture": way})
    look = pixels(client.get("/api/look/front").json["picture"]["href"])
    dark, light = (np.median(corner, axis=(0, 1)) for corner in (look[-100:, :100], look[:100, -100:]))
    assert dark.mean() + 60 < light.mean()
    assert all(red >= green >= blue for red, green, blue in (dark, light))


def test_the_lid_gives_the_count(client):
    change(client, "options", values={"profiles": ["laser"], "packaging": True})
    assert [page["name"] for page in client.get("/api/outcome?sheets").json["others"]] == ["poster", "lid", "proof"]
    [lid] = pypdfium2.PdfDocument(client.get("/api/packaging/lid.pdf").data)
    assert "12 pieces" in lid.get_textpage().get_text_range()


def test_another_photo_goes_on_the_same_cut(client, workspace):
    before = workspace.saved.tiling.to_bytes()
    assert change(client, "other-photo", file=BALLOONS)["photo"]["name"] == BALLOONS.name
    assert workspace.saved.tiling.to_bytes() == before
