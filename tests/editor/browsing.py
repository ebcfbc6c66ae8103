"""Using the page as a maker does."""

import base64

from playwright.sync_api import expect


def settle(page):
    """Wait for every answer, and give the cuts."""
    expect(page.locator("#count")).not_to_be_empty()
    expect(page.locator("body")).not_to_have_class("busy")
    expect(page.locator("#verdict.stale, #board.stale-look")).to_have_count(0)
    return page.locator("#cuts").get_attribute("d")


def start(page, card):
    """From the first screen, or else after New."""
    settle(page)
    page.get_by_role("button", name="New", exact=True).click()
    page.locator("#cards button", has_text=card).click()
    expect(page.locator("#start-view")).to_be_hidden()
    settle(page)


def visit(page, address, **design):
    """With no card, so with the plainest of puzzles."""
    page.goto(address)
    settle(page)
    open_tab(page, "Design")
    set_design(page, **design)


def pieces(page):
    settle(page)
    return int(page.locator("#count").text_content().split()[0])


def state(page):
    return page.evaluate("fetch('/api/state').then((reply) => reply.json())")


def on_screen(page, x, y):
    script = "([x, y]) => { const p = new DOMPoint(x, y).matrixTransform(plane.getScreenCTM()); return [p.x, p.y]; }"
    return page.evaluate(script, [x, y])


def on_a_joint(page):
    """A place on screen, once a tool for joints is chosen."""
    script = """() => {
      const path = edges.children[edges.children.length >> 1], { x, y } = path.getPointAtLength(path.getTotalLength() / 2);
      return [x, y];
    }"""
    return on_screen(page, *page.evaluate(script))


def unfolded(locator):
    locator.first.evaluate("(node) => node.closest('details')?.setAttribute('open', '')")
    return locator


def tool(page, name):
    page.locator("#tools").get_by_label(name, exact=True).check()


def drag(page, start, end):
    page.mouse.move(*on_screen(page, *start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *end), steps=12)
    page.mouse.up()
    return settle(page)


def enter(page, name, value):
    field = unfolded(page.locator(f".view:visible [name={name}]"))
    if field.count() > 1:
        page.locator(f"[name={name}][value='{value}']").check()
    elif field.evaluate("(node) => node.tagName") == "SELECT":
        field.select_option(value)
    else:
        field.fill(value)
        field.press("Tab")


def set_design(page, **fields):
    for name, value in fields.items():
        enter(page, name, value)
        settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def fetched(page, button, path):
    with page.expect_download(timeout=90_000) as download:
        page.get_by_role("button", name=button, exact=True).click()
    download.value.save_as(path)
    return path


def drop(page, selector, *paths):
    """As from the desktop."""
    script = """(files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of files) transfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt())], name));
      return transfer;
    }"""
    transfer = page.evaluate_handle(
        script, [(path.name, base64.b64encode(path.read_bytes()).decode()) for path in paths]
    )
    with page.expect_response("**/api/drop"):
        page.dispatch_event(selector, "drop", {"dataTransfer": transfer})


def show_side(page, name):
    page.locator("#sides").get_by_label(name).check()
    settle(page)


def answer(page, use):
    """The question that a drop has led to."""
    with page.expect_response("**/api/change/**"):
        page.locator("#question").get_by_role("button", name=use).click()
    return settle(page)
