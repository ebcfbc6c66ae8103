"""A shop's price, and a dropped table, in the browser."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.editor.browsing import drop, fetched, open_tab, set_design, settle, start

pytestmark = pytest.mark.sweep(3)

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_price_on_the_page_is_that_of_the_files(page, serve, tmp_path):
    page.goto(serve()[1])
    start(page, "A boxed gift")
    set_design(page, pieces="12", size="120", title="For @1,2 <b>")
    page.get_by_role("button", name="My shop").click()
    for label, value in {"Shop's name": "Oak & Co", "Currency": "€", "For a minute": "0,8", "Markup": "lots"}.items():
        page.get_by_label(label).fill(value)
    page.get_by_role("button", name="Save my shop").click()
    expect(page.locator("#shop-error")).to_contain_text("markup")
    page.get_by_label("Markup").fill("50")
    page.set_input_files("#shop-logo-file", EXAMPLES / "dog.svg")
    expect(page.locator("#remove-shop-logo")).to_be_visible()
    page.get_by_role("button", name="Save my shop").click()
    expect(page.locator("#price")).to_contain_text("€")
    shown = page.locator("#price").text_content()
    open_tab(page, "Get the files")
    expect(page.locator("#loads").get_by_alt_text("box-assembled")).to_be_visible()
    with zipfile.ZipFile(fetched(page, "Download zip", tmp_path / "gift.zip")) as archive:
        [machine] = json.loads(archive.read("report.json"))["machines"]
        assert "quote.pdf" in archive.namelist()
    assert shown == f"{machine['price']:.2f} €"
    assert abs(machine["price"] - 1.2 * (machine["cut_time_min"] + machine["engrave_time_min"])) < 0.01


def test_a_dropped_table_gives_a_batch(page, serve, tmp_path):
    page.goto(serve()[1])
    start(page, "Favours")
    settle(page)
    (table := tmp_path / "guests.csv").write_text("name;photo\nAda;C:\\Photos\\Balloons.jpg\nBo;\n")
    drop(page, "body", table)
    expect(page.locator("#details")).to_contain_text("Row 2, column photo")
    page.locator("#details").get_by_role("button", name="Close").click()
    drop(page, "body", EXAMPLES / "balloons.jpg", table)
    with zipfile.ZipFile(fetched(page, "Download the batch", tmp_path / "batch.zip")) as archive:
        assert {"manifest.csv", "Ada/picture.jpg", "Bo/puzzle.json", "laser/sheet-1.svg"} <= set(archive.namelist())


def test_a_table_names_no_file_on_this_computer(client):
    table = f"name,photo,font\nAda,{EXAMPLES / 'balloons.jpg'},\nBo,,{__file__}".encode()
    answer = client.post("/api/batch", data={"file": (io.BytesIO(table), "t.csv")}).json
    assert (answer["isMade"], [line[:5] for line in answer["lines"][1:]]) == (False, ["Row 2", "Row 3"])
