"""The structure of a DXF file, after Autodesk's reference: R2000 with every table that AutoCAD expects, or R12."""

import colorsys
import itertools
import textwrap
from collections.abc import Iterable, Mapping

from jigsaw_fab.formats.rows import format_rows
from jigsaw_fab.geometry.curve import Floats

_Tag = tuple[int, object]

_LENGTH, _BULGE = "%.6f", "%.8f"  # finer than a saved puzzle keeps
_VIEW = 1.1  # page heights that a viewer shows at first
_LONGEST_TEXT = 255  # of extended data, which a program that does not know it passes over
_WEIGHTS = (0, 5, 9, 13, 15, 18, 20, 25, 30, 35, 40, 50, 53, 60, 70, 80, 90, 100, 106, 120, 140, 158, 200, 211)
_WEIGHTS_PER_MM, _USUAL_WEIGHT, _MILLIMETRES = 100, -3, 4
_NEW_IN_R2000 = frozenset({5, 100, 105, 330, 370, 390})  # group codes
_ROOT, _GROUPS, _PLOT_STYLES, _NORMAL, _MODEL, _PAPER, _FIRST_FREE = "A", "B", "C", "D", "E", "F", 16  # handles
_SPACES = {"*Model_Space": _MODEL, "*Paper_Space": _PAPER}
_CLASSES = {
    "VPORT": "Viewport",
    "LTYPE": "Linetype",
    "LAYER": "Layer",
    "STYLE": "TextStyle",
    "APPID": "RegApp",
    "DIMSTYLE": "DimStyle",
    "BLOCK_RECORD": "Block",
}


def _palette() -> dict[int, tuple[int, ...]]:
    """AutoCAD's colours: nine named ones, then 24 hues in five shades and two strengths, and six greys."""
    named = [(1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 1, 1), (0, 0, 1), (1, 0, 1), (0, 0, 0), (0.502,) * 3, (0.753,) * 3]
    shades = itertools.product(range(24), (1, 0.65, 0.5, 0.3, 0.15), (1, 0.5))
    hues = [colorsys.hsv_to_rgb(hue / 24, strength, shade) for hue, shade, strength in shades]
    greys = [(0.2 + 0.16 * step,) * 3 for step in range(6)]
    return {
        index: tuple(int(255 * each + 0.01) for each in color) for index, color in enumerate([*named, *hues, *greys], 1)
    }


PALETTE = _palette()


class DxfDocument:
    def __init__(self, *, is_r12: bool) -> None:
        """R12 has no units, line weights or light polylines."""
        self._is_r12, self._handles = is_r12, (f"{number:X}" for number in itertools.count(_FIRST_FREE))
        self._layers, self._entities = list[list[_Tag]](), list[str]()

    def add_layer(self, name: str, color: int, width: float) -> None:
        self._layers.append(_layer(name, color, min(_WEIGHTS, key=lambda valid: abs(valid - _WEIGHTS_PER_MM * width))))

    def add_polyline(self, vertices: Floats, layer: str, color: int, *, is_closed: bool) -> None:
        """For rows of x, y and the bulge. Some importers read only the entity's colour, others only the layer's."""
        style: list[_Tag] = [(5, next(self._handles)), (330, _MODEL), (100, "AcDbEntity"), (8, layer), (62, color)]
        head: list[_Tag] = [(0, "LWPOLYLINE"), *style, (100, "AcDbPolyline"), (90, len(vertices))]
        before, after, tail = "", "", ""
        if self._is_r12:
            head = [(0, "POLYLINE"), *style, (66, 1), *_point(10, 0, 0, 0)]
            before, after = self._text([(0, "VERTEX"), (8, layer)]), self._text([(30, 0.0)])
            tail = self._text([(0, "SEQEND"), (8, layer)])
        is_bent = vertices[:, 2].any()
        template = f"{before} 10\n{_LENGTH}\n 20\n{_LENGTH}\n{after}" + f" 42\n{_BULGE}\n" * int(is_bent)
        self._entities += [
            self._text([*head, (70, int(is_closed))]),
            format_rows(template, vertices[:, : 2 + is_bent]),
            tail,
        ]

    def text(self, width: float, height: float, notes: Mapping[str, str]) -> str:
        """For a page of that size. Each note is kept on layer 0, under its program's name."""
        sections = {
            "CLASSES": self._text(_classes()),
            "TABLES": self._text(self._tables(width, height, notes)),
            "BLOCKS": "" if self._is_r12 else self._text(self._blocks()),
            "ENTITIES": "".join(self._entities),
            "OBJECTS": self._text(_objects()),
        }
        if self._is_r12:
            del sections["CLASSES"], sections["OBJECTS"]
        sections = {"HEADER": self._text(self._header(width, height)), **sections}
        return (
            "".join(f"  0\nSECTION\n  2\n{name}\n{text}  0\nENDSEC\n" for name, text in sections.items()) + "  0\nEOF\n"
        )

    def _text(self, tags: Iterable[_Tag]) -> str:
        return "".join(f"{code:3}\n{value}\n" for code, value in tags if not (self._is_r12 and code in _NEW_IN_R2000))

    def _header(self, width: float, height: float) -> list[_Tag]:
        variables: dict[str, list[_Tag]] = {
            "ACADVER": [(1, "AC1009" if self._is_r12 else "AC1015")],
            "DWGCODEPAGE": [(3, "ANSI_1252")],
            "INSBASE": _point(10, 0, 0, 0),
            "EXTMIN": _point(10, 0, 0, 0),
            "EXTMAX": _point(10, width, height, 0),
            "LIMMIN": _point(10, 0, 0),
            "LIMMAX": _point(10, width, height),
        }
        if not self._is_r12:
            variables |= {
                "HANDSEED": [(5, next(self._handles))],
                "MEASUREMENT": [(70, 1)],
                "INSUNITS": [(70, _MILLIMETRES)],
            }
        return [tag for name, tags in variables.items() for tag in [(9, f"${name}"), *tags]]

    def _tables(self, width: float, height: float, notes: Mapping[str, str]) -> Iterable[_Tag]:
        view = [*_point(10, 0, 0), *_point(11, 1, 1), *_point(12, width / 2, height / 2), *_point(13, 0, 0)]
        view += [*_point(14, 1, 1), *_point(15, 10, 10), *_point(16, 0, 0, 1), *_point(17, 0, 0, 0)]
        view += [(40, _VIEW * height), (41, width / height), (42, 50.0), *((code, 0.0) for code in (43, 44, 50, 51))]
        view += [(71, 0), (72, 1000), (73, 1), (74, 3), *((code, 0) for code in range(75, 79))]
        first_layer = _layer("0", 7, _USUAL_WEIGHT)
        for program, note in notes.items():
            first_layer += [(1001, program), *((1000, line) for line in textwrap.wrap(note, _LONGEST_TEXT))]
        line_types = ["Continuous"] if self._is_r12 else ["ByBlock", "ByLayer", "Continuous"]
        tables: dict[str, list[list[_Tag]]] = {
            "VPORT": [[(2, "*Active"), (70, 0), *view]],
            "LTYPE": [[(2, name), (70, 0), (3, ""), (72, 65), (73, 0), (40, 0.0)] for name in line_types],
            "LAYER": [first_layer, *self._layers],
            "STYLE": [
                [(2, "Standard"), (70, 0), (40, 0.0), (41, 1.0), (50, 0.0), (71, 0), (42, 2.5), (3, "txt"), (4, "")]
            ],
            "VIEW": [],
            "UCS": [],
            "APPID": [[(2, name), (70, 0)] for name in ("ACAD", *notes)],
            "DIMSTYLE": [[(2, "Standard"), (70, 0)]],
        }
        tables |= {} if self._is_r12 else {"BLOCK_RECORD": [[(2, name)] for name in _SPACES]}
        for name, records in tables.items():
            yield from [(0, "TABLE"), (2, name), (5, table := next(self._handles)), (330, 0), (100, "AcDbSymbolTable")]
            yield from [(70, len(records)), *([(100, "AcDbDimStyleTable")] if name == "DIMSTYLE" else [])]
            for record in records:
                handle = _SPACES[str(record[0][1])] if name == "BLOCK_RECORD" else next(self._handles)
                yield from [(0, name), (105 if name == "DIMSTYLE" else 5, handle), (330, table)]
                yield from [(100, "AcDbSymbolTableRecord"), (100, f"AcDb{_CLASSES[name]}TableRecord"), *record]
            yield 0, "ENDTAB"

    def _blocks(self) -> Iterable[_Tag]:
        for name, record in _SPACES.items():
            entity: list[_Tag] = [
                (330, record),
                (100, "AcDbEntity"),
                *([(67, 1)] if record == _PAPER else []),
                (8, "0"),
            ]
            yield from [(0, "BLOCK"), (5, next(self._handles)), *entity, (100, "AcDbBlockBegin"), (2, name), (70, 0)]
            yield from [*_point(10, 0, 0, 0), (3, name), (1, "")]
            yield from [(0, "ENDBLK"), (5, next(self._handles)), *entity, (100, "AcDbBlockEnd")]


def _layer(name: str, color: int, weight: int) -> list[_Tag]:
    return [(2, name), (70, 0), (62, color), (6, "Continuous"), (370, weight), (390, _NORMAL)]


def _point(code: int, *coordinates: float) -> list[_Tag]:
    return [(code + 10 * axis, float(value)) for axis, value in enumerate(coordinates)]


def _classes() -> Iterable[_Tag]:
    for kind, name in (("ACDBDICTIONARYWDFLT", "AcDbDictionaryWithDefault"), ("ACDBPLACEHOLDER", "AcDbPlaceHolder")):
        yield from [(0, "CLASS"), (1, kind), (2, name), (3, "ObjectDBX Classes"), (90, 0), (280, 0), (281, 0)]


def _objects() -> Iterable[_Tag]:
    """The dictionaries that must be there, and the plot style that layers name."""
    for kind, handle, owner, entries in (
        ("DICTIONARY", _ROOT, "0", {"ACAD_GROUP": _GROUPS, "ACAD_PLOTSTYLENAME": _PLOT_STYLES}),
        ("DICTIONARY", _GROUPS, _ROOT, {}),
        ("ACDBDICTIONARYWDFLT", _PLOT_STYLES, _ROOT, {"Normal": _NORMAL}),
    ):
        yield from [(0, kind), (5, handle), (330, owner), (100, "AcDbDictionary"), (281, 1)]
        yield from (tag for name, entry in entries.items() for tag in ((3, name), (350, entry)))
    yield from [(100, "AcDbDictionaryWithDefault"), (340, _NORMAL)]
    yield from [(0, "ACDBPLACEHOLDER"), (5, _NORMAL), (330, _PLOT_STYLES)]
