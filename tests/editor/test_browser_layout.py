"""The page holds still at any width, and can be worked by the keyboard."""

import pytest
from playwright.sync_api import expect

from tests.editor.browsing import on_screen, open_tab, set_design, settle, start, visit

pytestmark = pytest.mark.sweep(3)

WIDTHS = (600, 768, 820, 840, 1024, 1280, 1920)
UNREACHABLE = """() => [...document.querySelectorAll("button, input, select, textarea, summary")].filter((control) => {
  if (!control.checkVisibility({ visibilityProperty: true }) || control.matches(".skip")) return false;
  control.scrollIntoView({ block: "center" });
  const { x, y, width, height } = control.getBoundingClientRect();
  return [0.2, 0.5, 0.8].some((along) => !control.contains(document.elementFromPoint(x + along * width, y + height / 2)));
}).map((control) => control.outerHTML.slice(0, 80))"""


def test_nothing_covers_a_control_and_nothing_moves_the_puzzle(page, serve, position_photo):
    page.goto(serve(position_photo)[1])
    start(page, "A photo puzzle")
    set_design(page, pieces="24", size="900")  # so the verdict has a button
    page.evaluate(
        "import('/static/board/selection.js').then(({ adding }) => import('/static/state.js').then(({ change }) => adding(() => change('add', { kind: 'figure', value: 'cat' }))))"
    )
    settle(page)
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("import('/static/messages.js').then(({ notify }) => notify([]))")
        calm = page.locator("#board").bounding_box()
        page.evaluate("import('/static/messages.js').then(({ notify }) => notify('A long notice. '.repeat(60)))")
        page.evaluate("for (const each of [headline, gist, count]) each.textContent = 'Some long words. '.repeat(20)")
        assert (page.locator("#board").bounding_box(), calm["height"] > 280) == (calm, True), width
        for tab in ("Design", "Get the files"):
            open_tab(page, tab)
            page.evaluate("for (const each of document.querySelectorAll('aside details')) each.open = true")
            expect(page.locator("#loads.stale:visible")).to_have_count(0)
            expect(page.locator("#mend button")).to_be_visible()
            assert page.evaluate(UNREACHABLE) == [], (width, tab)
            assert page.evaluate("document.documentElement.scrollWidth") == width
        open_tab(page, "Design")
    page.get_by_label("Close the notice").click()
    expect(page.locator("#notice")).to_be_hidden()


def test_a_figure_lands_where_it_is_dropped_though_the_verdict_comes_meanwhile(page, serve):
    page.set_viewport_size({"width": 900, "height": 800})
    page.goto(serve()[1])
    start(page, "A guest book")
    held = []
    page.route("**/api/outcome", lambda route: held.append(route), times=1)
    page.locator("[name=pieces]").fill("20")
    with page.expect_request("**/api/outcome"):
        page.keyboard.press("Tab")
    heart = page.locator("#placed path").first
    before, target = heart.evaluate("(path) => path.getBBox().x"), on_screen(page, 220, 90)
    page.mouse.move(*on_screen(page, 180, 90))
    page.mouse.down()
    page.mouse.move(*target, steps=3)
    held[0].continue_()
    expect(page.locator("#verdict")).to_have_class("ready")
    page.mouse.move(*target)
    page.mouse.up()
    settle(page)
    assert heart.evaluate("(path) => path.getBBox().x") - before == pytest.approx(40, abs=0.7)


def test_the_keyboard_reaches_the_puzzle_and_the_pdf(page, serve, tmp_path):
    visit(page, serve()[1], pieces="12", size="120")
    page.evaluate("document.querySelector('[data-fold=Figures]').open = true")
    page.locator("[name=layout]:checked").focus()
    for _ in range(32):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "board":
            break
    expect(page.locator("#board")).to_be_focused()
    page.get_by_role("button", name="Print", exact=True).click()
    with page.expect_download():
        page.locator("dialog [name=cuts]").press("Enter")
