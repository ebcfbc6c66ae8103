"""What each row of a table asks for."""

import difflib
import itertools
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from jigsaw_fab.artwork.figures.figure import TEXT, is_lettering
from jigsaw_fab.artwork.figures.inscription import asking_for
from jigsaw_fab.errors import InputError
from jigsaw_fab.messages import listed
from jigsaw_fab.options.declaration import Option, declared, option
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.options.values import File, Inscriptions, Switch, Texts, ValueType, WholeNumber, split_place, with_place
from jigsaw_fab.orders.tables import MOST_ROWS, Table

NAME = "{name}"  # stands for the row's, in any words
_GROUP, _ALIKE = "Order", 0.8  # and how near a heading may be to a known one, before it counts as a slip
_YES = ("true", "yes", "y", "x", "1", "on", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "si", "vero", "waar")
_NO = ("false", "no", "n", "0", "off", "falsch", "nein", "faux", "non", "falso", "onwaar", "nee")
_FAILED_FORMULA = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")
_LONGEST_FOLDER = 40  # letters
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # which Windows will not have as names


@dataclass(frozen=True)
class _OwnColumns:
    name: str = option("", _GROUP, ValueType(), "")
    photo: tuple[str, ...] = option((), _GROUP, File(repeats=True), "")
    copies: int = option(1, _GROUP, WholeNumber(0, MOST_ROWS), "")


_COLUMNS = declared(Design) | {"title": declared(Fabrication)["title"]} | declared(_OwnColumns)


@dataclass
class Row:
    number: int
    name: str = ""
    folder: str = ""
    photos: Sequence[str] = ()
    copies: int = 1
    title: str | None = None
    design: dict[str, Any] = field(default_factory=dict)
    faults: list[tuple[str | None, str]] = field(default_factory=list)  # each an option, and what is wrong


def columns_of(table: Table, name: str) -> list[Option | None]:
    """None for one that is only the maker's own business."""
    known = {_plain(word): each for each in _COLUMNS.values() for word in (each.name, each.flag)}
    known |= {"photos": _COLUMNS["photo"], "names": _COLUMNS["name"]}
    making = {_plain(word) for each in declared(Fabrication).values() for word in (each.name, each.flag)}
    columns, faults = [known.get(re.sub(r"\d+$", "", _plain(heading))) for heading in table.headings], []
    for heading in (heading for heading, column in zip(table.headings, columns, strict=True) if not column):
        if _plain(heading) in making:
            faults.append(f"'{heading}' is the same for all, since they share sheets. Give it as an option.")
        elif near := difflib.get_close_matches(_plain(heading), known, 1, _ALIKE):
            faults.append(f"'{heading}' is not known. Did you mean '{known[near[0]].name}'?")
    twice = {each.name for each in columns if each and not each.type.repeats and columns.count(each) > 1}
    faults += [f"'{each}' stands twice." for each in sorted(twice)]
    if not (faults or any(columns)):
        faults.append("none is name, photo, copies or a design option. Add a first row with such headings.")
    if faults:
        raise InputError(f"In the headings of {name}, " + "\n".join(faults))
    return columns


def unused(table: Table, columns: Sequence[Option | None]) -> list[str]:
    names = [f"'{heading}'" for heading, column in zip(table.headings, columns, strict=True) if heading and not column]
    return [f"These columns are not used: {listed(names, 'and')}."] if names else []


def rows_of(table: Table, columns: Sequence[Option | None], reserved: Collection[str]) -> Iterator[Row]:
    """Each with a folder of its own, which is none of those."""
    taken = {each.casefold() for each in reserved}
    for number, cells in table.rows.items():
        values, row = dict[str, Any](), Row(number)
        for column, cell in zip(columns, cells, strict=False):
            try:
                if column and cell:
                    value = _value(column, cell)
                    values[column.name] = (*values.get(column.name, ()), *value) if column.type.repeats else value
            except InputError as error:
                row.faults.append((column.name if column else None, error.template))
        if any(cells[len(columns) :]):
            row.faults.append((None, "It has more cells than there are headings. Put a text with a comma in quotes."))
        row.photos, row.copies, row.title = values.pop("photo", ()), values.pop("copies", 1), values.pop("title", None)
        row.name = " ".join(values.pop("name", "").split()) or (
            PurePath(row.photos[0]).stem if row.photos else f"row-{number}"
        )
        row.folder, row.design = _free_folder(row.name, taken), values
        taken.add(row.folder.casefold())
        yield row


def named(design: Design, name: str) -> Design:
    """With that name wherever its words have a gap for one. It is never read as a place."""
    changes: dict[str, Any] = {}
    for key, column in declared(Design).items():
        if column.type.repeats and any(NAME in each for each in column.read(getattr(design, key))):
            placed = map(split_place, column.read(getattr(design, key)))
            words = asking_for(name).removeprefix(TEXT)
            changes[key] = tuple(
                what.replace(NAME, words) + (place or with_place("") * (NAME in what and "@" in name))
                for what, place in placed
            )
    return replace(design, **changes)


def fault_in_words(table: Table, columns: Sequence[Option | None], row: Row, name: str | None, text: str) -> str:
    headings = (heading for heading, each in zip(table.headings, columns, strict=True) if each and each.name == name)
    column = next((f", column {heading}" for heading in headings), "")
    return f"Row {row.number}{column}: {' '.join(text.splitlines())}"


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _value(column: Option, cell: str) -> Any:
    if _FAILED_FORMULA.fullmatch(cell):
        raise InputError(f"Its formula has failed, with {cell}.")
    if isinstance(column.type, Switch):
        if cell.casefold() not in _YES + _NO:
            raise InputError(f"'{cell}' is neither yes nor no.")
        return cell.casefold() in _YES
    if isinstance(column.type, Inscriptions):
        is_logo = PurePath(split_place(cell)[0]).suffix.lower() in (*column.type.endings, ".jpg", ".jpeg")
        return (cell if is_logo or is_lettering(cell) else TEXT + cell,)
    if column.type.repeats:
        parts = [cell] if isinstance(column.type, Texts) else re.split(r"[;\n]", cell)
        return tuple(filter(None, map(str.strip, parts)))
    if isinstance(column.type, WholeNumber):
        cell = re.sub(r"[.,]0{1,2}$", "", cell)  # as a column with decimals shows it
    column.type.read(cell, "It")
    return column.typed(cell)


def _free_folder(name: str, taken: Collection[str]) -> str:
    letters = (
        each if unicodedata.category(each)[0] in "LMN" or each in " &_" else "-"
        for each in unicodedata.normalize("NFC", name)
    )
    stem = re.sub("-+", "-", "".join(letters))[:_LONGEST_FOLDER].strip("- ") or "order"
    names = (stem if number == 1 else f"{stem}-{number}" for number in itertools.count(1))
    return next(each for each in names if each.casefold() not in taken and not _DEVICES.fullmatch(each))
