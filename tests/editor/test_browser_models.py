"""A dropped model, and the view in three dimensions."""

import io
import re
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.editor.browsing import drop, fetched, open_tab, pieces, set_design, settle, state

pytestmark = pytest.mark.sweep(2)


def seen(page):
    """Where the canvas shows a piece."""
    pixels = np.asarray(Image.open(io.BytesIO(page.locator("#turntable canvas").screenshot())).convert("L"), int)
    return np.abs(pixels - pixels[20, 20])[10:-10, 10:-10] > 15


def test_a_dropped_terrain_is_shaded_turned_and_drawn_apart(page, serve, samples, tmp_path):
    page.goto(serve()[1])
    settle(page)
    drop(page, "body", samples / "models/terrain.tif")
    expect(page.locator("#photo")).to_have_attribute("href", re.compile("api/photo"))
    set_design(page, pieces="12", size="120", height="15")
    assert (pieces(page), state(page)["photo"]["isDrawing"]) == (12, True)
    page.get_by_role("button", name="3D", exact=True).click()
    expect(page.locator("#turntable")).to_be_visible()
    whole = seen(page)
    page.get_by_label("Draw apart").fill("0.6")
    apart = seen(page)
    page.locator("#turntable canvas").press("ArrowLeft")
    assert whole.mean() > apart.mean() > 0.03
    assert (seen(page) != apart).mean() > 0.01
    page.locator("#turntable").get_by_role("button", name="Close").click()
    open_tab(page, "Get the files")
    with zipfile.ZipFile(fetched(page, "Download zip", tmp_path / "terrain.zip")) as archive:
        assert {"fdm/plate-1.stl", "sources/1-terrain.tif"} <= set(archive.namelist())
