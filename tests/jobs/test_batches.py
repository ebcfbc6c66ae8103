"""A table of orders, made on shared sheets."""

import csv
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import shapely
from PIL import Image

from jigsaw_fab import Design, Fabrication, JigsawError, Puzzle, batch, check, export
from jigsaw_fab.orders.tables import read_table
from tests import readers
from tests.making import contents

pytestmark = pytest.mark.sweep(2)

EXAMPLES = Path(__file__).parents[2] / "examples"
TINY, CUT = Design(size="50x40", grid="2x2"), Fabrication(profiles="glowforge", formats="svg")
ROWS = [["name", "size", "copies"], ["Zoë Müller", "6,5 cm", "2"], ["José, Jr.", "", ""]]


def table(folder, text):
    (path := folder / "orders.csv").write_text(text, encoding="utf-8")
    return path


def manifest(made):
    with made.manifest.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def box_of(line):
    x, y, width, height = (float(line[f"{key}_mm"]) for key in ("x", "y", "width", "height"))
    return shapely.box(x, y, x + width, y + height)


def test_thirty_favours_take_two_sheets_each_with_its_own_picture_and_number(tmp_path):
    for number in range(30):
        Image.new("RGB", (400, 300), (8 * number, 0, 200)).save(tmp_path / f"{number}.png")
    path = table(tmp_path, "name,photo\n" + "".join(f"Guest {number},{number}.png\n" for number in range(30)))
    made = batch(path, Design(size="80x60", pieces=6), replace(CUT, formats="svg,photo"), out=tmp_path / "out")
    assert made.machines[0].loads == 2
    for sheet in ("sheet-1", "sheet-2"):
        paths = readers.svg_paths(tmp_path / f"out/glowforge/{sheet}.svg")
        page = readers.pdf_page(tmp_path / f"out/glowforge/{sheet}-photo.pdf", 4)
        pieces = readers.pieces_between(readers.on_layer(paths, "CUT"))
        for line in (line for line in manifest(made) if line["sheet"] == sheet):
            own = [piece for piece in pieces if box_of(line).buffer(0.3).contains(piece)]
            saved = [piece.polygon for piece in Puzzle.load(tmp_path / "out" / line["folder"]).pieces]
            assert sorted(shapely.area(own)) == pytest.approx(sorted(shapely.area(saved)), rel=0.01)
            corners = shapely.get_coordinates(box_of(line).buffer(1, join_style="mitre"))
            assert np.abs(readers.colors_at(page, corners) - (8 * int(line["name"][6:]), 0, 200)).max() < 4
            assert shapely.distance(box_of(line), readers.on_layer(paths, "ENGRAVE")).min() < 5
        assert not check(tmp_path / f"out/glowforge/{sheet}.svg").faults
    [alone] = export(tmp_path / "out/Guest 7").machines
    assert (alone.profile, alone.loads) == ("glowforge", 1)


@pytest.mark.parametrize(
    ("encoding", "delimiter", "first"),
    [
        ("utf-8", ",", ""),
        ("utf-8-sig", ";", ""),
        ("cp1252", ";", ""),
        ("utf-16", "\t", ""),
        ("cp1252", ";", "sep=;\r\n"),
    ],
)
def test_a_table_reads_alike_from_any_locale(tmp_path, encoding, delimiter, first):
    with (tmp_path / "t.csv").open("w", encoding=encoding, newline="") as file:
        file.write(first)
        csv.writer(file, delimiter=delimiter).writerows([*ROWS, ["", "", ""]])
    read = read_table((tmp_path / "t.csv").read_bytes(), "t.csv")
    assert [read.headings, *read.rows.values()] == ROWS


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Анна", "Борис", "Светлана"]),
        ("cp932", ["さくら", "田中 花子"]),
        ("cp1252", ["Chloé"]),
        ("cp1252", ["Müller"]),
        ("cp1252", ["Søren", "Åsa", "Ñuño", "François"]),
    ],
)
def test_names_are_read_in_the_code_pages_that_excel_saves(encoding, names):
    read = read_table("\r\n".join(["name", *names]).encode(encoding), "t.csv")
    assert [name for [name] in read.rows.values()] == names


def test_a_workbook_gives_copies_options_and_a_name_that_is_never_a_place(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Name", "Copies", "--corner-radius", "Double sided", "E-mail"],
        ["Al @10,10", 2.0, 4, True, "a"],
        ["Bo", 0],
    ]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    made = batch(tmp_path / "t.xlsx", replace(TINY, engrave="text:{name}"), CUT, out=tmp_path / "out")
    saved = Puzzle.load(made.orders[0].folder)._saved
    assert (saved.plan.corner_radius, saved.plan.double_sided, saved.engravings[0].name) == (4, True, "Al @10,10")
    assert [(line["row"], line["copy"]) for line in manifest(made)] == [("2", "1"), ("2", "2")]
    assert "'E-mail'" in made.notices[0]


def test_all_bad_rows_are_told_together_and_nothing_is_written(tmp_path):
    path = table(tmp_path, "name;Photo;size;lock\nAda;;;\nBo;gone.jpg;;\n\nCy;;wide;corral\nDee;;6;\n")
    with pytest.raises(JigsawError) as refusal:
        batch(path, TINY, CUT, out=tmp_path / "out")
    told = [line.split(":")[0] for line in str(refusal.value).splitlines()[1:]]
    assert told == ["Row 3, column Photo", "Row 5, column size", "Row 5, column lock", "Row 6, column size"]
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("name,peices\nA,4", "'pieces'"),
        ("name,kerf\nA,1", "same for all"),
        ("Ada\nBo", "headings"),
        ("name\n" + "A\n" * 501, "500 rows"),
        ("", "no orders"),
    ],
    ids=range(5),
)
def test_a_table_that_cannot_be_meant_is_refused(tmp_path, text, told):
    with pytest.raises(JigsawError, match=told):
        batch(table(tmp_path, text), TINY, CUT, out=tmp_path / "out")


def test_a_name_is_only_ever_text(tmp_path):
    names = ["=1+1", "../../up", "/etc/x", "glowforge", "Ann", "ann", "CON", "manifest.csv", "-2", "..", "@SUM(A1)"]
    made = batch(table(tmp_path, "\n".join(["name", *names])), TINY, CUT, out=tmp_path / "deep/out")
    assert {path.parent.parent for path in tmp_path.rglob("puzzle.json")} == {made.folder}
    assert len({order.folder.name.lower() for order in made.orders} - {"glowforge", "con"}) == len(names)
    assert [line["name"].lstrip("'") for line in manifest(made)] == names
    assert not [cell for line in manifest(made) for cell in line.values() if cell[0] in "=+-@"]


def test_an_earlier_batch_is_replaced_only_by_force_and_then_whole(run, tmp_path):
    command = ["batch", "orders.csv", "--size", "50x40", "--grid", "2x2", "--formats", "svg", "--out", "out"]
    table(tmp_path, "name\nAda\nBo")
    assert "2 orders" in run(*command)[1]
    before = contents(tmp_path / "out")
    table(tmp_path, "name\nCy")
    assert (run(*command)[0], contents(tmp_path / "out")) == (2, before)
    assert run(*command, "--force")[0] == 0
    assert [path.parent.name for path in tmp_path.rglob("puzzle.json")] == ["Cy"]


def test_a_printers_batch_has_its_extras_and_one_quote(tmp_path):
    shutil.copy(EXAMPLES / "balloons.jpg", tmp_path)
    options = Fabrication(
        profiles="prusa-mk4", formats="stl", tray=True, title="For {name}", packaging=True, shop=EXAMPLES / "shop.toml"
    )
    made = batch(table(tmp_path, "name,photo,copies\nAda,balloons.jpg,2\nBo,,"), TINY, options, out=tmp_path / "out")
    pieces, trays = (readers.stl_bodies(tmp_path / f"out/prusa-mk4/{name}-1.stl") for name in ("plate", "tray"))
    assert (len(pieces), len(trays), all(each.is_watertight for each in pieces + trays)) == (12, 3, True)
    assert sum(np.isclose(each.vertices[:, 2], 0.4).any() for each in pieces) == 3
    assert "For Bo" in readers.pdf_text(tmp_path / "out/Bo/lid.pdf")[0]
    assert [path.parent for path in tmp_path.rglob("quote.pdf")] == [made.folder]
    assert all(
        words in readers.pdf_text(made.folder / "quote.pdf")[0]
        for words in ("3 3D-printed", f"{made.machines[0].price:.2f}")
    )


@pytest.mark.parametrize("above", ["Guests\n\n", "Guests;\n;\n", "# Exported on 1 May, by hand\n"])
def test_a_title_above_the_headings_is_passed_over(above):
    table = read_table(f"{above}Name;pieces\nAda;12\n".encode(), "guests.csv")
    assert (table.headings, list(table.rows.values())) == (["Name", "pieces"], [["Ada", "12"]])


def test_a_row_of_sums_is_no_order():
    with pytest.raises(JigsawError, match=r"Row 3 .* a sum"):
        read_table(b"name,copies\nAda,2\nTotal,2\n", "guests.csv")
