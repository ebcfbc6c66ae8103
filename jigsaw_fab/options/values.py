"""The types of value that options take: how each is read, and how it is described to a maker."""

import re
import string
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

from jigsaw_fab.errors import InputError, suggest
from jigsaw_fab.messages import listed
from jigsaw_fab.options.units import LONGEST_LENGTH, parse_grid, parse_length, parse_position, parse_size

_THOUSANDS_MARK = r"[,.'_\s]"  # as any country writes it
_PLACED = re.compile(r"(.+)(@[^@/\\]*,[^@/\\]*)", re.DOTALL)
_WHOLE = re.compile(rf"[-+]?(\d{{1,30}}|[1-9]\d{{0,2}}({_THOUSANDS_MARK}\d{{3}}){{1,9}})")


def choose(value: object, choices: Iterable[str], name: str) -> str:
    """One of the choices, in whatever case it was typed."""
    word, known = str(value).strip().lower(), list(choices)
    if word not in known:
        raise InputError(f"{name} '{value}' is not known. {suggest(word, known)}")
    return word


def split_list(value: object) -> list[str]:
    """Words given as a list, or in one text with commas or spaces between them."""
    parts = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return list(dict.fromkeys(",".join(map(str, parts)).replace(",", " ").split()))


class ValueType:
    """Text that is taken as it is."""

    placeholder = "TEXT"  # stands for the value in `--help`
    unit = ""
    choices: Collection[str] = ()
    repeats = False  # it may be given several times

    def read(self, value: Any, name: str) -> Any:
        """The value made definite. The name is what a refusal calls it."""
        return value

    @property
    def range(self) -> str:
        return listed(self.choices) if self.choices else ""


class Switch(ValueType):
    def read(self, value: Any, name: str) -> bool:
        return bool(value)


@dataclass
class Number(ValueType):
    low: float
    high: float
    placeholder = "N"

    def read(self, value: Any, name: str) -> float:
        try:
            return self.within(float(str(value).replace(",", ".")), name)
        except ValueError:
            raise InputError(f"{name} '{value}' is not a number. Write it like 0.8.") from None

    def within(self, number: float, name: str) -> Any:
        if not self.low <= number <= self.high:
            raise InputError(f"{name} {number:.15g} is out of range. Give a number from {self.range}.")
        return number

    @property
    def range(self) -> str:
        return f"{self.low:,} to {self.high:,} {self.unit}".strip()


class WholeNumber(Number):
    def read(self, value: Any, name: str) -> int:
        is_typed = isinstance(value, str | Integral)
        if not (is_typed and _WHOLE.fullmatch(str(value).strip())):
            raise InputError(f"{name} '{value}' is not a whole number. Write it like 150.")
        return self.within(int(re.sub(_THOUSANDS_MARK, "", str(value))), name)


@dataclass
class Millimetres(Number):
    low: float = 0
    high: float = LONGEST_LENGTH
    placeholder = "MM"
    unit = "mm"

    def read(self, value: Any, name: str) -> float:
        return self.within(parse_length(value, name), name)

    @property
    def range(self) -> str:
        return "" if self.high == LONGEST_LENGTH else super().range


@dataclass
class Sides(ValueType):
    """The longer side, or width and height."""

    low: float
    high: float
    placeholder = "WxH"
    unit = "mm"

    def read(self, value: Any, name: str) -> tuple[float, ...]:
        sides = parse_size(value, name)
        for side in sides:
            if not self.low <= side <= self.high:
                raise InputError(
                    f"A side of {side:g} mm is out of range: from {self.range}.\n"
                    f"Give {name} in millimetres, or with its unit: 300x200, 30cm, 12x8in."
                )
        return sides

    @property
    def range(self) -> str:
        return f"{self.low:,} to {self.high:,} mm"


class SheetSize(Sides):
    def read(self, value: Any, name: str) -> tuple[float, ...]:
        if len(sides := super().read(value, name)) != 2:
            raise InputError(f"{name} '{value}' needs a width and a height, like 300x200 or 12x20in.")
        return sides


class Disc(Sides):
    placeholder = "DxH"

    def read(self, value: Any, name: str) -> tuple[float, ...]:
        if len(sides := parse_size(value, name)) != 2 or not all(self.low <= side <= self.high for side in sides):
            raise InputError(f"{name} '{value}' needs a disc's width and height, like 6x2, each from {self.range}.")
        return sides


@dataclass
class Line(ValueType):
    """A few words."""

    longest: int

    def read(self, value: Any, name: str) -> str | None:
        lines = [" ".join(line.split()) for line in str(value).replace(r"\n", "\n").splitlines()]
        if len(text := unicodedata.normalize("NFC", "\n".join(filter(None, lines)))) > self.longest:
            raise InputError(f"{name} has {len(text):,} letters. Shorten it to {self.longest}.")
        return text or None


class ColumnsByRows(ValueType):
    placeholder = "CxR"

    def read(self, value: Any, name: str) -> tuple[int, int]:
        return parse_grid(value, name)


class Position(ValueType):
    placeholder = "X,Y"

    def read(self, value: Any, name: str) -> tuple[float, float]:
        return parse_position(value, name)


@dataclass
class Choice(ValueType):
    choices: Collection[str]
    placeholder = "NAME"

    def read(self, value: Any, name: str) -> str:
        return choose(value, self.choices, name)


@dataclass
class Words(ValueType):
    """Several, with commas between them. Without choices, any will do."""

    choices: Collection[str] = ()
    placeholder = "LIST"
    repeats = True

    def read(self, value: Any, name: str) -> tuple[str, ...]:
        if not (words := split_list(value)):
            raise InputError(f"{name} is empty. Give {self.range or 'one or more'}.")
        return tuple(choose(word, self.choices, name) if self.choices else word for word in words)


class Spools(ValueType):
    """Colours by name or by code, each of which may have its transmission distance."""

    def read(self, value: Any, name: str) -> tuple[str, ...]:
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        if typed := re.search(r":\s*\d+,\d{1,2}(?![\da-fA-F])", text):
            raise InputError(f"{name} has '{typed[0]}'. Write a decimal point, not a decimal comma.")
        spools = []
        for word in split_list(re.sub(r"(?<=\d)\s*mm\b", "", re.sub(r"\s*:\s*", ":", text))):
            color, has_distance, distance = word.partition(":")
            code = _hex_color(color, name, "a count, or names and codes")
            spool = color.lower() if color.isalpha() and color.lower().strip(string.hexdigits) else code
            if has_distance:
                spool += f":{Millimetres(low=0.1, high=100).read(distance, f'{name}: a transmission distance of'):g}"
            spools.append(spool)
        return tuple(dict.fromkeys(spools))


@dataclass
class Colors(WholeNumber):
    """A count, or the spools themselves."""

    placeholder = "N|LIST"

    def read(self, value: Any, name: str) -> Any:
        words = split_list(value)
        if len(words) == 1 and words[0].lstrip("-").isdecimal() and len(words[0]) < len("RRGGBB"):
            return super().read(words[0], name)
        colors = Spools().read(value, name)
        self.within(len(colors), f"{name}: a count of")
        return colors


class ColorList(ValueType):
    placeholder = "LIST"
    repeats = True

    def read(self, value: Any, name: str) -> tuple[str, ...]:
        return tuple(_hex_color(word, name, "names and codes") for word in Words().read(value, name))


class Names(ValueType):
    """One or several, each as it is typed: a name may hold spaces and commas."""

    placeholder = "NAME"
    repeats = True

    def read(self, value: Any, name: str) -> tuple[str, ...]:
        return (value,) if isinstance(value, str) else tuple(map(str, value))


class Texts(Names):
    placeholder = "TEXT"


def split_place(request: str) -> tuple[str, str]:
    """What is asked for, and the `@X,Y,SIZE,ANGLE` that may follow it."""
    placed = _PLACED.fullmatch(request)
    return (placed[1], placed[2]) if placed else (request, "")


def with_place(what: str, place: str = ",") -> str:
    """A place that is left empty still keeps the end of a text from being read as one."""
    return f"{what}@{place}"


@dataclass
class File(ValueType):
    """A path. With choices, one of those names will do in its place."""

    endings: Sequence[str] = ()  # that a file picker offers
    choices: Collection[str] = ()
    placeholder: str = "FILE"
    repeats: bool = False

    def read(self, value: Any, name: str) -> Any:
        if not self.repeats:
            return str(value) or None
        return tuple(map(str, [value] if isinstance(value, str | Path) else value))

    @property
    def range(self) -> str:
        return listed([*self.choices, "a file"]) if self.choices else ""


class Inscriptions(File):
    """Words and logos."""


def _hex_color(word: str, name: str, wanted: str) -> str:
    from PIL import ImageColor  # `--help` need not wait for it

    for spelling in (word, f"#{word}"):
        try:
            return "#{:02X}{:02X}{:02X}".format(*ImageColor.getrgb(spelling))
        except ValueError:
            continue
    raise InputError(f"{name} '{word}' is not a colour. Give {wanted} like black,#E03020,white.")


class PieceNames(Names):
    """Only the puzzle can tell whether a comma parts two names or belongs to one."""

    placeholder = "LIST"

    def read(self, value: Any, name: str) -> tuple[str, ...]:
        Words().read(value, name)
        return super().read(value if isinstance(value, Iterable) else str(value), name)
