"""Collages, captions and cut-outs in the browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

from jigsaw_fab.storage.archive import load_puzzle
from tests.editor.browsing import drag, fetched, on_screen, pieces, settle, start, tool

pytestmark = pytest.mark.sweep(2)


def saved_by(page, tmp_path):
    settle(page)
    return load_puzzle(fetched(page, "Save", tmp_path / "saved.jigsaw"))


def middle(saved, number):
    left, top, right, bottom = saved.collage.frames[number].box
    return saved.plan.size[0] * (left + right) / 2, saved.plan.size[1] * (1 - (top + bottom) / 2)


def test_a_collage_is_swapped_by_dragging_and_gets_a_caption(page, serve, samples, models, tmp_path):
    page.goto(serve()[1])
    start(page, "A collage")
    page.set_input_files("#photo-file", sorted(samples.glob("faces/*.jpg")))
    expect(page.locator("#layers li")).to_have_count(5)
    first = saved_by(page, tmp_path)
    tool(page, "Crop")
    drag(page, middle(first, 0), middle(first, 3))
    page.get_by_label("A caption to print").fill("Us @ 10,20 ♥")
    page.get_by_label("A caption to print").press("Enter")
    expect(page.locator("#captions li")).to_have_count(1)
    second = saved_by(page, tmp_path)
    assert [second.collage.frames[each].box for each in (0, 3)] == [first.collage.frames[each].box for each in (3, 0)]
    assert "Us @ 10,20 ♥" in second.captions[0].name
    page.get_by_role("button", name="Remove dogs.jpg").click()
    expect(page.locator("#layers li")).to_have_count(4)
    assert len(saved_by(page, tmp_path).captions) == 1


@pytest.mark.usefixtures("all_models")
def test_a_pet_is_cut_out_and_brushed(page, serve, samples, tmp_path):
    page.goto(serve()[1])
    start(page, "A pet")
    page.set_input_files("#photo-file", samples / "pets/n02099601_304.jpg")
    expect(page.locator("#photo-name")).to_have_text("n02099601_304.jpg")
    whole = saved_by(page, tmp_path)
    width, height = whole.plan.size

    def share_of_photo(saved):
        left, bottom, right, top = saved.laid(saved.picture).bounds
        return sum(each.area for each in saved.tiling.polygons) / (right - left) / (top - bottom)

    assert 0.2 < share_of_photo(whole) < 0.5
    page.get_by_label("Brush in").check()
    drag(page, (0.5 * width, 0.6 * height), (0.5 * width, 0.1 * height))
    assert share_of_photo(saved_by(page, tmp_path)) > share_of_photo(whole) + 0.005
    page.get_by_label("Pick it").check()
    with page.expect_response("**/api/change/subject"):
        page.mouse.click(*on_screen(page, 0.45 * width, 0.62 * height))
    assert np.isclose(share_of_photo(saved_by(page, tmp_path)), share_of_photo(whole), rtol=0.1)
    assert pieces(page) > 30
