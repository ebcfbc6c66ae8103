"""Lengths and sizes as people type them."""

import itertools
import math
import re
import unicodedata

from jigsaw_fab.errors import InputError

Length = float | str
"""Millimetres, or text with a unit: `"3cm"`, `"1/8in"`."""

Size = Length | tuple[Length, ...]
"""The longer side, or width and height: `300`, `(300, 200)`, `"12x8in"`."""

MM_PER_INCH = 25.4
_METRIC = (("mm", "milli", 1.0), ("cm", "centi", 10.0), ("m", "", 1000.0))
UNITS = {
    **{short: mm for short, _, mm in _METRIC},
    **{f"{prefix}met{end}": mm for _, prefix, mm in _METRIC for end in ("re", "res", "er", "ers")},
    **dict.fromkeys(("in", "inch", "inches", '"', "''", "″", "”"), MM_PER_INCH),
    **dict.fromkeys(("ft", "foot", "feet"), 12 * MM_PER_INCH),
}
"""Millimetres to each unit."""
DRAWING_UNITS = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": MM_PER_INCH, "pt": MM_PER_INCH / 72, "px": MM_PER_INCH / 96}
"""Millimetres to each unit that a cut file may be drawn in."""
_NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
_LENGTH = re.compile(
    rf"(?:(?:(?P<whole>\d+)[ -])?(?P<over>\d+)/(?P<under>[1-9]\d*)|(?P<number>{_NUMBER}))\s*(?P<unit>[^\d\s.,]*)\.?",
    re.ASCII,
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_BY = re.compile(r"\s*(?:x|×|\*|by)\s*")
# No side is under 10 mm beside a long one, and those who write a decimal comma do not count in inches.
_METRIC_DECIMAL = re.compile(r"\d+,\d ?(|[mc]?m|(milli|centi)?met\w+)|\d,\d\d ?(m|met\w+)")
_PAPER = re.compile(r"(?:din |us )?(\w+)(?: (portrait|landscape))?")
_A_SERIES = (1189.0, 841.0, 594.0, 420.0, 297.0, 210.0, 148.0, 105.0)  # mm, by ISO 216
_PAPERS = {f"a{number}": sides for number, sides in enumerate(itertools.pairwise(_A_SERIES))}
_PAPERS |= {"letter": (279.4, 215.9), "legal": (355.6, 215.9), "tabloid": (431.8, 279.4)}
_LONGEST_TEXT = 60  # characters
LONGEST_LENGTH = 1_000_000  # mm: far past every limit, and still safe to square


class Paper(tuple[float, ...]):
    """The sides of a named size, the longer first. It may lie either way round."""


def parse_length(value: Length, name: str) -> float:
    """Millimetres, zero or more. The name is what a refusal calls the value."""
    number, unit = _split(value, name)
    return _in_mm(number, unit, value, name)


def parse_size(value: Size, name: str) -> tuple[float, ...]:
    """One length or two, each above zero. A unit given once in a text serves both."""
    if isinstance(value, Paper):
        return value
    if isinstance(value, str):
        if (paper := _PAPER.fullmatch(text := " ".join(value.lower().split()))) and paper[1] in _PAPERS:
            sides = _PAPERS[paper[1]]
            return {"portrait": sides[::-1], "landscape": sides}.get(paper[2]) or Paper(sides)
        parts: list[Length] = list(_BY.split(text))
        if len(parts) == 1 and "," in value and not _METRIC_DECIMAL.fullmatch(text):
            raise InputError(
                f"{name} '{value}' is ambiguous: the comma could be a decimal comma or part two sides.\n"
                "Write 29.7cm for one side, or 300x200 for both."
            )
    else:
        parts = list(value) if isinstance(value, tuple | list) else [value]
    if not 1 <= len(parts) <= 2 or "" in parts:
        raise InputError(f"{name} '{value}' is not a size. Write it like 300, 300x200, 12x8in or A4.")
    split = [_split(part, name) for part in parts]
    shared = (split[-1][1] or split[0][1]) if isinstance(value, str) else ""
    lengths = tuple(_in_mm(number, unit or shared, value, name) for number, unit in split)
    if min(lengths) <= 0:
        raise InputError(f"{name} '{value}' has a side of zero. Write it like 300 or 300x200.")
    return lengths


def parse_grid(value: str | tuple[int, int], name: str) -> tuple[int, int]:
    """Columns and rows."""
    parts = _BY.split(value.strip().lower()) if isinstance(value, str) else [str(part) for part in value]
    if len(parts) != 2 or not all(re.fullmatch(r"0*[1-9][0-9]{0,8}", part) for part in parts):
        raise InputError(f"{name} '{value}' is not columns by rows. Write two whole numbers, like 15x10.")
    return int(parts[0]), int(parts[1])


def parse_position(value: str | tuple[float, float], name: str) -> tuple[float, float]:
    """Fractions of the width from the left and of the height from the top: `0.3,0.6` or `30%,60%`."""
    parts = re.split(r"\s*[,;x]\s*|\s+", value.strip()) if isinstance(value, str) else map(str, value)
    try:
        x, y = (float(part.removesuffix("%")) / (100 if part.endswith("%") else 1) for part in parts)
    except ValueError:
        x = y = math.nan
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise InputError(
            f"{name} '{value}' is not a position. Give two fractions from the left and the top,\n"
            "with decimal points and not decimal commas: 0.3,0.6 or 30%,60%."
        )
    return x, y


def show_size(width: float, height: float) -> str:
    return f"{round(width, 1):g} × {round(height, 1):g} mm"


def _split(value: Length, name: str) -> tuple[float, str]:
    text = re.sub("[¼-¾⅐-⅞]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), str(value))
    text = " ".join(text.lower().replace("\N{FRACTION SLASH}", "/").split())
    match = _LENGTH.fullmatch(text) if len(text) <= _LONGEST_TEXT else None
    if not match or match["unit"] not in ("", *UNITS):
        raise InputError(
            f"{name} '{str(value)[:_LONGEST_TEXT]}' is not a length. "
            "Write a number of millimetres, or add mm, cm, m or in."
        )
    if match["over"]:
        return int(match["whole"] or 0) + int(match["over"]) / int(match["under"]), match["unit"]
    if _THOUSANDS.fullmatch(match["number"]):
        raise InputError(
            f"{name} '{value}' is ambiguous: the comma could be a decimal comma or mark thousands.\n"
            f"Write {match['number'].replace(',', '.')} or {match['number'].replace(',', '')}."
        )
    return float(match["number"].replace(",", ".")), match["unit"]


def _in_mm(number: float, unit: str, value: object, name: str) -> float:
    length = round(number * UNITS[unit or "mm"], 9)
    if not 0 <= length <= LONGEST_LENGTH:
        raise InputError(
            f"{name} '{value}' is out of range: a length is not negative, and at most {LONGEST_LENGTH:,} mm."
        )
    return length


def parse_share(text: str, whole: float, name: str) -> float:
    """A length, or a percentage of the whole."""
    return parse_length(text.removesuffix("%"), name) * (whole / 100 if text.endswith("%") else 1)
