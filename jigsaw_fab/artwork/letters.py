"""Text as shapes. HarfBuzz chooses each letter's form, and puts its marks on it."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely
from fontTools.pens.basePen import BasePen
from fontTools.unicodedata import script

from jigsaw_fab.artwork.fonts import Font, font_for, harfbuzz, missing_letter, sign_font
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.areas import closed, filled
from jigsaw_fab.messages import option_ref

_STEPS = np.linspace(0, 1, 13)[1:]
_TOUCHING = 0.01  # of a capital's height
# Their letters run into each other, along the line or hanging from it. In others, a touch is an accident of the font.
_JOINED_SCRIPTS = ("Arab", "Syrc", "Mand", "Nkoo", "Adlm", "Rohg", "Mong", "Deva", "Beng", "Guru", "Sylo", "Tirh")

_SHARED_SCRIPTS = ("Zyyy", "Zinh", "Zzzz")  # digits, punctuation and marks belong to the letters before them
# A character's part in the Unicode bidirectional algorithm, as one letter. The rest are neutral: n.
_KINDS = {"L": "L", "R": "R", "AL": "A", "EN": "1", "AN": "2", "ES": "+", "CS": ",", "ET": "%", "NSM": "m", "BN": "m"}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}


class Run(NamedTuple):
    start: int
    length: int
    script: str  # its ISO 15924 code
    level: int  # odd from right to left


class _FlatPen(BasePen):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.paths: list[list[complex]] = []

    def _moveTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self.paths.append([complex(*point)])

    def _lineTo(self, point: tuple[float, float]) -> None:  # noqa: N802
        self.paths[-1].append(complex(*point))

    def _curveToOne(self, *points: tuple[float, float]) -> None:  # noqa: N802
        a, (b, c, d), t = self.paths[-1][-1], (complex(*point) for point in points), _STEPS
        self.paths[-1].extend(a * (1 - t) ** 3 + 3 * b * t * (1 - t) ** 2 + 3 * c * t**2 * (1 - t) + d * t**3)


def letter_shapes(text: str, font: Font) -> list[shapely.Geometry]:
    """From left to right, with capitals 1 high: each letter with its marks, or letters that are joined.

    A space is empty.
    """
    shapes, advances, font = [], list[float](), font_for(text, font)
    for run in runs_of(text):
        letters, start = list[shapely.Geometry](), run.start
        stretches = []
        for own, signs in itertools.groupby(_fonts_of(text[run.start : run.start + run.length], font)):
            stretches.append((own, run._replace(start=start, length=len(list(signs)))))
            start += stretches[-1][1].length
        for own, stretch in stretches[:: -1 if run.level % 2 else 1]:
            letters += _letters(own, text, stretch, advances)
        shapes += _joined(letters) if run.script in _JOINED_SCRIPTS else letters
    return shapes


def _fonts_of(text: str, font: Font) -> Iterator[Font]:
    """For each sign. A mark goes with the one before it."""
    own = font
    for sign in text:
        yield (own := own if unicodedata.category(sign) in ("Mn", "Cf") else sign_font(sign, font))


def _letters(font: Font, text: str, run: Run, advances: list[float]) -> Iterator[shapely.Geometry]:
    """`advances` has those of the line's glyphs so far, and gains these."""
    scale = 1 / font.capital
    for start, glyphs in itertools.groupby(_shaped(font, text, run), lambda glyph: glyph[0].cluster):
        parts = []
        for info, position in glyphs:
            if not info.codepoint:
                raise missing_letter(font, text[start:])
            font.shaper.draw_glyph_with_pen(info.codepoint, pen := _FlatPen())
            origin = sum(advances) + scale * complex(position.x_offset, position.y_offset)
            parts.append(filled([origin + scale * np.array(path) for path in pen.paths], even_odd=False))
            advances.append(scale * position.x_advance)
        letter = shapely.union_all(parts)
        if text[start].isspace() or not letter.is_empty:
            yield letter
        elif unicodedata.category(text[start]) != "Cf":
            raise InputError(f"The font has no outline for '{text[start]}'. Give another with {option_ref('font')}.")


def _shaped(font: Font, text: str, run: Run) -> Iterator[tuple[Any, Any]]:
    """Each glyph and its position, from the left."""
    buffer = harfbuzz().Buffer()
    buffer.add_codepoints([ord(letter) for letter in text], run.start, run.length)
    buffer.direction, buffer.script, buffer.language = "rtl" if run.level % 2 else "ltr", run.script, "und"
    # An "fi" is two pieces.
    features = {} if run.script in _JOINED_SCRIPTS or font.flows else {"liga": False, "clig": False}
    harfbuzz().shape(font.shaper, buffer, features)
    return zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)


def _joined(letters: list[shapely.Geometry]) -> list[shapely.Geometry]:
    groups = letters[:1]
    for letter in letters[1:]:
        if groups[-1].dwithin(letter, _TOUCHING):
            seam = closed(groups[-1] | letter, 2 * _TOUCHING) & groups[-1].buffer(_TOUCHING) & letter.buffer(_TOUCHING)
            groups[-1] = shapely.union_all([groups[-1], letter, seam])
        else:
            groups.append(letter)
    return groups


def runs_of(text: str) -> list[Run]:
    """From left to right, as they are shown."""
    runs, start = [], 0
    for (name, level), letters in itertools.groupby(zip(_scripts(text), _levels(text), strict=True)):
        runs.append(Run(start, len(list(letters)), name, level))
        start += runs[-1].length
    return _turned(_turned(runs, 2), 1)


def _turned(runs: list[Run], level: int) -> list[Run]:
    """With each stretch of that level or more in reverse."""
    stretches = itertools.groupby(runs, lambda run: run.level >= level)
    return [run for turns, stretch in stretches for run in list(stretch)[:: -1 if turns else 1]]


def _scripts(text: str) -> list[str]:
    own = [script(letter) for letter in text]
    scripts = [next((name for name in own if name not in _SHARED_SCRIPTS), "Latn")]
    for name in own:
        scripts.append(scripts[-1] if name in _SHARED_SCRIPTS else name)
    return scripts[1:]


def _levels(text: str) -> list[int]:
    """By Unicode's annex 9, without the embeddings that a name has no use for."""
    kinds = "".join(_KINDS.get(unicodedata.bidirectional(letter), "n") for letter in text)
    base = "R" if re.match("[^L]*[RA]", kinds) else "L"
    kinds = base + kinds + base
    kinds = re.sub("([^m])m+", lambda found: found[1] * len(found[0]), kinds)  # a mark goes with its letter
    kinds = re.sub("A[^LR]*", lambda found: found[0].replace("1", "2").replace("A", "R"), kinds)
    kinds = re.sub("(?<=1)[+,](?=1)", "1", re.sub("(?<=2),(?=2)", "2", kinds))  # a separator within a number
    kinds = re.sub("%*1%*", lambda found: "1" * len(found[0]), kinds)
    kinds = re.sub("L[^R]*", lambda found: found[0].replace("1", "L"), kinds)
    kinds = kinds[0] + _with_brackets(text, kinds[1:-1], base) + kinds[-1]
    # What is neutral follows its neighbours if they agree, and otherwise the line.
    kinds = re.sub("(?<=L)[n+,%]+(?=L)", lambda found: "L" * len(found[0]), kinds)
    kinds = re.sub("(?<=[R12])[n+,%]+(?=[R12])", lambda found: "R" * len(found[0]), kinds)
    levels = {"L": 2 if base == "R" else 0, "R": 1, "1": 2, "2": 2}
    return [levels.get(kind, levels[base]) for kind in kinds[1:-1]]


def _with_brackets(text: str, kinds: str, base: str) -> str:
    """Both of a pair go one way: the line's, unless what they hold and what comes before them all go the other."""
    pairs, opened = [], list[int]()
    for at, letter in enumerate(text):
        if letter in _BRACKETS:
            opened.append(at)
        elif opened and letter == _BRACKETS[text[opened[-1]]]:
            pairs.append((opened.pop(), at))
    for start, end in sorted(pairs):
        before, within = (re.sub("[^LR]", "", re.sub("[12]", "R", each)) for each in (kinds[:start], kinds[start:end]))
        if within:
            way = base if base in within else (base + before)[-1]
            kinds = kinds[:start] + way + kinds[start + 1 : end] + way + kinds[end + 1 :]
    return kinds
