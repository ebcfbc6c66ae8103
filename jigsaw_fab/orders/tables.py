"""A table as a spreadsheet program saves it: CSV in any locale, or XLSX."""

import csv
import io
import itertools
import re
import warnings
import zipfile
from datetime import date, datetime
from typing import Any, NamedTuple

import charset_normalizer

from jigsaw_fab.errors import InputError
from jigsaw_fab.messages import some_of

MOST_ROWS = 500
LARGEST_TABLE = 20_000_000  # bytes
_MOST_COLUMNS, _MOST_LINES = 200, 20 * MOST_ROWS  # the last with blank ones
_LARGEST_UNPACKED = 200_000_000  # bytes
_DELIMITERS = ",;\t|"
_MOST_TITLES = 10  # rows, among which the headings are looked for
_HEADING = re.compile(r'(^|[,;\t|]) *"?(name|photo)"? *($|[,;\t|])', re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?totals?:?|summe:?", re.IGNORECASE)
_UNICODE = ["utf_8", "utf_16"]
_CODE_PAGES = ["cp1252", "cp1251", "cp932"]  # in which Excel saves a plain CSV, and that can be told apart
_MIXED = re.compile("[a-z][\u0400-\u04ff\u3000-\uffff]|[\u0400-\u04ff\u3000-\uffff][a-z]")  # as no name is


class Table(NamedTuple):
    headings: list[str]
    rows: dict[int, list[str]]  # by their numbers, as the program shows them
    notices: list[str]


def read_table(data: bytes, name: str) -> Table:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is in Excel's old format, or has a password. Save it as XLSX or CSV.")
    lines, notices = (_of_workbook(data, name), []) if data.startswith(b"PK\3\4") else _of_text(data, name)
    cells = ([cell.replace("\N{NO-BREAK SPACE}", " ").strip() for cell in line] for line in lines)
    rows = {number: line for number, line in enumerate(cells, 1) if any(line)}
    first = next((number for number in list(rows)[:_MOST_TITLES] if _HEADING.search("\t".join(rows[number]))), 0)
    rows = {number: line for number, line in rows.items() if number >= first}
    if len(rows) > MOST_ROWS + 1 or len(lines) > _MOST_LINES:
        raise InputError(f"{name} has more than {MOST_ROWS} rows. Divide it.")
    if len(rows) < 2:
        raise InputError(
            f"{name} has no orders. It needs a row of headings, such as name and photo, and a row for each."
        )
    if _TOTAL.fullmatch(last := next(filter(None, rows[max(rows)]))):
        raise InputError(
            f"Row {max(rows)} of {name} starts with '{last}', so it looks like a sum and not an order. Delete it."
        )
    return Table(rows.pop(min(rows)), rows, notices)


def _of_text(data: bytes, name: str) -> tuple[list[list[str]], list[str]]:
    readings = charset_normalizer.from_bytes(data, cp_isolation=_UNICODE + _CODE_PAGES, threshold=1)
    found = min(
        readings, key=lambda each: each.encoding not in _UNICODE and bool(_MIXED.search(str(each))), default=None
    )
    if found is None or "\0" in (text := str(found)):
        raise InputError(f"{name} cannot be read as a table. Save it as XLSX, or as CSV UTF-8.")
    stated = re.match(r'"?sep=(.)"?\r?\n', text)
    text = text[stated.end() :] if stated else text
    top = text.lstrip().splitlines()[:_MOST_TITLES]
    headings = re.sub(r'"[^"]*"', "", next(filter(_HEADING.search, top), "".join(top[:1])))
    # In a single column, a comma is part of a name.
    delimiter = stated[1] if stated else max("\x1f" + _DELIMITERS, key=headings.count)
    try:
        lines = list(itertools.islice(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), _MOST_LINES + 1))
    except csv.Error as error:
        raise InputError(f"{name} cannot be read as a table: {error}. Check its quotation marks.") from error
    doubtful = [cell for line in lines for cell in line if not cell.isascii()] * (found.encoding not in _UNICODE)
    notice = f"{name} does not say how its letters are coded. If {some_of(doubtful)} is misspelt, save it as CSV UTF-8."
    return lines, [notice] * bool(doubtful)


def _of_workbook(data: bytes, name: str) -> list[list[str]]:
    """Its first sheet that shows, with each formula's value."""
    import openpyxl  # it is slow to load

    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _LARGEST_UNPACKED:
            raise InputError(f"{name} unpacks to over {_LARGEST_UNPACKED / 1e6:g} MB. Save just its orders.")
        with warnings.catch_warnings(action="ignore"):  # of styles and rules that it would not write again
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheet = next(each for each in book.worksheets if each.sheet_state == "visible")
            sheet.reset_dimensions()  # some programs state them wrongly
            rows = itertools.islice(sheet.iter_rows(max_col=_MOST_COLUMNS), _MOST_LINES + 1)
            lines = [list(map(_as_text, line)) for line in rows]
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError, StopIteration) as error:
        raise InputError(f"{name} is not an Excel workbook, or is damaged. Save it as XLSX or CSV.") from error
    return lines[: max((number for number, line in enumerate(lines, 1) if any(line)), default=0)]


def _as_text(cell: Any) -> str:
    """As the cell shows it, where that matters."""
    value = cell.value
    if isinstance(value, date):
        day = value.date() if isinstance(value, datetime) else value
        return day.isoformat() if cell.number_format.lower().startswith("y") else f"{day.day} {day:%B %Y}"
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format):
        return f"{value:0{len(cell.number_format)}}"
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
