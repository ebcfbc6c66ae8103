"""The forms hold what was asked, and the page claims nothing that did not happen."""

import pytest
from playwright.sync_api import expect

from tests.editor.browsing import (
    answer,
    drop,
    enter,
    on_a_joint,
    open_tab,
    pieces,
    set_design,
    settle,
    tool,
    visit,
)

pytestmark = pytest.mark.sweep(3)


def test_a_reply_leaves_a_field_that_is_being_typed_in(page, serve):
    visit(page, serve()[1], pieces="24")
    held = []
    page.route("**/api/change/options", lambda route: held.append(route), times=1)
    enter(page, "size", "20 cm")
    page.keyboard.type("3")
    page.wait_for_timeout(100)
    held[0].continue_()
    expect(page.locator("#real-size")).to_contain_text("200 ×")
    page.keyboard.type("5")
    page.keyboard.press("Tab")
    assert (pieces(page), page.input_value("[name=pieces]"), page.input_value("[name=size]")) == (35, "35", "20 cm")


def test_a_reason_stands_at_its_field_until_that_is_mended(page, serve, position_photo):
    visit(page, serve()[1], pieces="24", size="abc")
    size, reason = page.locator("[name=size]"), page.locator("#design-view .reason")
    expect(size).to_have_attribute("aria-invalid", "true")
    assert 0 < reason.bounding_box()["y"] - size.bounding_box()["y"] < 60
    drop(page, "#board", position_photo)
    expect(page.locator("#photo-name")).to_have_text("position.png")
    open_tab(page, "Get the files")
    open_tab(page, "Design")
    expect(reason).to_contain_text("“Size” 'abc'")
    expect(size).to_have_value("abc")
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(reason).to_have_count(0)
    expect(size).to_have_value("300")
    set_design(page, min_wall="thick")
    expect(page.locator("#design-view .more [name=min_wall]")).to_have_attribute("aria-invalid", "true")
    set_design(page, min_wall="")
    expect(page.locator("[aria-invalid], .reason")).to_have_count(0)


@pytest.mark.thorough
def test_a_dropped_outline_can_be_chosen_again(page, serve, tmp_path):
    page.context.unroute_all()
    visit(page, serve()[1], pieces="24", size="200")
    (tmp_path / "tall.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><rect width="10" height="20" rx="3"/></svg>'
    )
    drop(page, "#board", tmp_path / "tall.svg")
    answer(page, "As the puzzle's shape")
    expect(page.locator("#real-size")).to_contain_text("100 × 200")
    cuts = settle(page)
    set_design(page, outline="circle")
    set_design(page, outline="tall.svg")
    assert settle(page) == cuts
    expect(page.locator("[data-field=layout] svg")).to_have_count(page.locator("[name=layout]").count())


@pytest.mark.thorough
def test_long_work_can_be_cancelled(page, serve):
    visit(page, serve()[1], size="2000", layout="voronoi")
    cuts = settle(page)
    enter(page, "pieces", "4900")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#notice")).to_contain_text("Cancelled")
    assert (settle(page), page.input_value("[name=pieces]")) == (cuts, "150")


def test_an_old_tab_and_a_stopped_server_do_nothing_and_say_so(page, serve):
    server, address = serve()
    visit(page, address, pieces="24")
    expect(page.locator("#gist")).to_contain_text("min at 15 mm/s")
    other = page.context.new_page()
    visit(other, address, pieces="35")
    cuts, downloads = settle(other), []
    page.on("download", downloads.append)
    other.on("download", downloads.append)
    tool(page, "Flip")
    page.mouse.click(*on_a_joint(page))
    expect(page.locator("#trouble")).to_contain_text("another tab")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Reload").click()
    expect(page.locator("#cuts")).to_have_attribute("d", cuts)
    server.kill()
    server.wait()
    for button in ("Save", "Copy SVG"):
        other.get_by_role("button", name=button, exact=True).click()
        expect(other.locator("#trouble")).to_contain_text("has stopped")
    assert (downloads, other.locator("#notice").text_content()) == ([], "")
