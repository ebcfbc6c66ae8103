"""What `--engrave` asks for: lines of text or a logo, and perhaps its place."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import shapely

from jigsaw_fab.artwork.figures.figure import TEXT, Figure, is_lettering, read_place
from jigsaw_fab.artwork.fonts import Font, font_named
from jigsaw_fab.artwork.photos.photo import decode_image
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.areas import middle_of, sides_of, transformed
from jigsaw_fab.messages import option_ref, typed_or_shown
from jigsaw_fab.options.values import split_place

_LONGEST_TEXT = 2000  # letters
_LEADING = 1.65  # heights of a capital, from one line to the next
_LOGO_PX = 1600  # along its longer side
_BREAK = re.compile(r"(?<!\\)\\n|\r\n|[\n\r\u2028]")  # a shell makes a real line break awkward to type
_ESCAPE = r"\n", r"\\n"  # those two signs themselves, and how to ask for them
_ADDRESS = re.compile(r"@[^\W\d]|@\s")  # no place starts with a letter or a space


def load_inscription(request: str, files: Mapping[str, bytes], font: str | None, option: str) -> Figure:
    """Its one shape lies round the origin. It reads only the files given."""
    what, place = (request, "") if request in files else split_place(request)
    what, place = (request, "") if _ADDRESS.match(place) else (what, place)
    placing = read_place(place, request, option)
    if is_lettering(what):
        lines = [line.strip() for line in unicodedata.normalize("NFC", words_in(what)).strip().split("\n")]
        if not 0 < len("".join(lines)) <= _LONGEST_TEXT:
            raise InputError(f"{option_ref(option)} needs from 1 to {_LONGEST_TEXT:,} letters.")
        figure = Figure(what, " ".join(filter(None, lines)), (set_lines(lines, font_named(font, files)),))
    elif (name := what.strip()) in files:
        area, notices = _logo(files[name], name)
        figure = Figure(name, Path(name).stem, (area,), notices=notices)
    else:
        raise InputError(
            f"There is no file '{name}' to engrave."
            + typed_or_shown(f"\nFor words, write {option_ref(option, TEXT + name)}.")
        )
    if figure.shapes[0].is_empty:
        raise InputError(f"{option_ref(option)} '{figure.name}' has no letter that shows.")
    return replace(figure, **placing)


def asking_for(words: str) -> str:
    """The request for just these words, whatever signs they hold."""
    return TEXT + words.replace(*_ESCAPE)


def words_in(what: str) -> str:
    return _BREAK.sub("\n", what[len(TEXT) :]).replace(*_ESCAPE[::-1])


def set_lines(lines: list[str], font: Font) -> shapely.Geometry:
    """Centred on each other and round the origin, with capitals 1 high."""
    from jigsaw_fab.artwork.letters import letter_shapes  # fonts are slow to load

    rows = [shapely.union_all(letter_shapes(line.replace("\t", " "), font)) for line in lines]
    placed = [
        transformed(row, complex(-middle_of(row).real, -_LEADING * number))
        for number, row in enumerate(rows)
        if row.area
    ]
    block = shapely.union_all(placed)
    return transformed(block, -middle_of(block)) if placed else block


@lru_cache(maxsize=8)  # the editor asks again at every change
def _logo(data: bytes, name: str) -> tuple[shapely.Geometry, tuple[str, ...]]:
    from jigsaw_fab.artwork.trace.foreground import ink_of, standing_out
    from jigsaw_fab.artwork.trace.ink import (
        rim_color,  # OpenCV is slow to load
        traced,
    )

    if name.lower().endswith(".svg"):
        area, notices = ink_of(data, name, _LOGO_PX)
    else:
        image = decode_image(data, name).convert("RGBA")
        image.thumbnail((_LOGO_PX, _LOGO_PX))
        pixels = np.asarray(image)
        rim = rim_color(pixels).astype(np.uint8)
        area, notices = traced(standing_out(pixels, rim if rim[3] else None)), ()
    if area.is_empty:
        raise InputError(f"{name} shows nothing to engrave.")
    scale = 1 / max(sides_of(area))
    return transformed(area, -scale * middle_of(area), scale), notices
