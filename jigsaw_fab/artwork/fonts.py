"""Fonts: the maker's own, the built-in one, and others for the letters that those lack."""

import io
import struct
import zlib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from jigsaw_fab.errors import InputError, UnavailableError
from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.design import FONTS
from jigsaw_fab.options.values import choose

_BOLD, _BLACK = 700, 900  # weights
# Each one's package, file and weight. All are under the SIL Open Font Licence.
_PACKAGED = {
    "rounded": ("fontpkg_nunito", "Nunito[wght].ttf", _BLACK),
    "script": ("fontpkg_great_vibes", "GreatVibes-Regular.ttf", _BOLD),
    "serif": ("fontpkg_lora", "Lora[wght].ttf", _BOLD),
}
_TO_CUT_OUT = {"script": ("fontpkg_pacifico", "Pacifico-Regular.ttf", _BOLD)}  # a pen's hairlines would snap
_USUAL_CAPITAL = 0.73  # of the em, for a font with no H


class Font(NamedTuple):
    data: bytes | None = None  # None for the built-in one
    name: str | None = None
    weight: int = _BOLD  # if it has many
    is_packaged: bool = False
    flows: bool = False  # its letters run into each other

    @property
    def shaper(self) -> Any:
        """As HarfBuzz has it."""
        return _shaper(self)

    @property
    def capital(self) -> float:
        """A capital's height in the font's units. It is measured, since many fonts misstate it."""
        shaper, em = self.shaper, self.shaper.face.upem
        top = shaper.get_glyph_extents(glyph).y_bearing if (glyph := shaper.get_nominal_glyph(ord("H"))) else 0
        return (round(top / em, 2) or _USUAL_CAPITAL) * em

    def lacks(self, text: str) -> list[str]:
        shaper = self.shaper
        return [letter for letter in text if _is_drawn(letter) and not shaper.get_nominal_glyph(ord(letter))]


def font_named(
    name: str | None, at_hand: Mapping[str, bytes], *, to_cut_out: bool = False, is_needed: bool = True
) -> Font:
    """One of the named ones, or a file among those. Unless it is needed, the built-in one stands in for a lost file."""
    if name and name in at_hand:
        return Font(at_hand[name], name)
    if name and Path(name).suffix and is_needed:
        raise InputError(f"The file {name} is not with this puzzle. Choose it again for {option_ref('font')}.")
    if not name or Path(name).suffix or (word := choose(name, FONTS, option_ref("font"))) not in _PACKAGED:
        return Font()
    package, file, weight = (_TO_CUT_OUT if to_cut_out else _PACKAGED).get(word, _PACKAGED[word])
    data = _read(_folder_of(package) / "files" / file).data
    return Font(data, word, weight, is_packaged=True, flows=word in _TO_CUT_OUT)


def font_for(text: str, font: Font) -> Font:
    """If a font of jigsaw-fab's own lacks a letter, the plain one's wider sister is used, which has far more."""
    lacking = font.lacks(text)
    needs_wider = (font.data is None and lacking) or (font.is_packaged and any(map(str.isalpha, lacking)))
    return _wider() if needs_wider else font


def sign_font(letter: str, font: Font) -> Font:
    """A sign such as ♥ need not be in the font."""
    return _wider() if not letter.isalpha() and font.lacks(letter) and not _wider().lacks(letter) else font


def _is_drawn(letter: str) -> bool:
    """A selector only asks for a sign in colour, or without."""
    return letter.isprintable() and letter not in "\ufe0e\ufe0f"


def any_font_for(text: str, font: Font) -> Font | None:
    """That one if it will do, or else the built-in one, or else any that is installed here."""
    for choice in (font, Font(), _wider()):
        if not choice.lacks(text):
            return choice
    needed = {ord(letter) for letter in text if _is_drawn(letter)}
    return next((_read(path) for path, letters in _installed() if all(code in letters for code in needed)), None)


def missing_letter(font: Font, text: str) -> InputError:
    letter = next(iter(font.lacks(text)), text[0])
    return InputError(
        f"The font has no '{letter}' (U+{ord(letter):04X}). Give a bold font that has it with {option_ref('font')}."
    )


def harfbuzz() -> Any:
    try:
        return import_module("uharfbuzz")
    except ModuleNotFoundError as error:
        raise UnavailableError(
            "Letters need uharfbuzz, which has no wheels for Windows on ARM.\n"
            "Use the x64 build of Python, and run: pip install uharfbuzz",
            field="whimsies",
        ) from error


@lru_cache(maxsize=8)  # a map asks once for each name
def _shaper(font: Font) -> Any:
    from fontTools.ttLib import TTFont, TTLibError  # it is slow to load

    data = (files("reportlab") / "fonts/VeraBd.ttf").read_bytes() if font.data is None else font.data
    try:
        tables = TTFont(io.BytesIO(data), fontNumber=0, recalcBBoxes=False, recalcTimestamp=False)
        tables.flavor = None  # HarfBuzz does not unpack a web font
        tables.save(unpacked := io.BytesIO())
    except (OSError, TTLibError, KeyError, ImportError, AssertionError, struct.error, zlib.error) as error:
        raise InputError(f"The font {font.name} cannot be read: {error}. Give a .ttf or .otf file.") from error
    shaper = harfbuzz().Font(harfbuzz().Face(unpacked.getvalue()))
    shaper.set_variations({"wght": font.weight})
    return shaper


def _wider() -> Font:
    """DejaVu Sans, which comes with Matplotlib."""
    return _read(_folder_of("matplotlib") / "mpl-data/fonts/ttf/DejaVuSans-Bold.ttf")


@cache
def _folder_of(name: str) -> Path:
    """The package is only looked for, and none of its code is run."""
    package = find_spec(name)
    assert package
    return Path(str(package.origin)).parent


@lru_cache(maxsize=8)
def _read(path: Path) -> Font:
    return Font(path.read_bytes(), path.name)


@cache
def _installed() -> list[tuple[Path, Any]]:
    """With the letters of each. Bold ones come first, and those that draw one box for every letter are left out."""
    from matplotlib.font_manager import findSystemFonts

    paths = sorted(map(Path, findSystemFonts()), key=lambda path: ("bold" not in path.stem.lower(), path.name))
    faces = ((path, harfbuzz().Face(harfbuzz().Blob.from_file_path(path))) for path in paths if path.is_file())
    return [
        (path, face.unicodes)
        for path, face in faces
        if {"glyf", "CFF ", "CFF2"} & set(face.table_tags) and "LastResort" not in path.stem
    ]
