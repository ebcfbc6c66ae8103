"""Titles, and pieces' names such as those of a map's regions, set in type as large as their room allows."""

import itertools
import math
import re
from collections.abc import Iterator

import numpy as np
import shapely

from jigsaw_fab.artwork.figures.inscription import set_lines
from jigsaw_fab.artwork.fonts import Font, any_font_for
from jigsaw_fab.artwork.photos.ink import Lettering
from jigsaw_fab.geometry.areas import fitting_scale, largest_box, sides_of, transformed

_LEAST, _TALLEST = 1.3, 5.0  # mm of a capital
_MARGIN = 0.8  # mm from a name to a cut
_ANGLES = (0, 30, -30, 55, -55, 90)
_ASLANT = 0.7  # a turned name counts as so much smaller, and so is turned only if that gains much
_FURTHER_LINE = 0.75  # the same for each further line of a title
_MOST_LINES, _MOST_WORDS = 3, 30
_ROUGH = 0.3  # mm


def in_type(name: str, font: Font) -> tuple[str, Font] | None:
    """With a font that has its letters. Of a name in two scripts, one may be all that can be set."""
    if found := any_font_for(name, font):
        return name, found
    rest = " ".join(word for word in name.split() if any_font_for(word, font)).strip(" /|,;-")
    found = any_font_for(rest, font)
    return (rest, found) if found and any(map(str.isalpha, rest)) else None


def name_label(name: str, face: shapely.Geometry, font: Font) -> shapely.Geometry | None:
    """None if it is too small to read."""
    room = face.simplify(_ROUGH).buffer(-_MARGIN - _ROUGH / 2, quad_segs=2)
    if room.is_empty:
        return None
    blocks = [block for lines in _ways_to_break(name) if (block := set_lines(lines, font))]
    best, label = 0.0, None
    for angle, block in itertools.product(_ANGLES, blocks):
        if best >= (_ASLANT if angle else 1) * _TALLEST:
            break
        width, height = sides_of(block)
        box = largest_box(room, width / height, angle)
        size = min(box.height / height, _TALLEST)
        if size >= _LEAST and (merit := size * (_ASLANT if angle else 1)) > best:
            best, label = merit, transformed(block, box.middle, size * np.exp(1j * math.radians(angle)))
    return label


def title_in(title: str, font: Font, width: float, height: float, tallest: float = math.inf) -> Lettering:
    """Round the origin, on as many lines as make it largest. Its own line breaks are kept."""
    font = any_font_for("".join(filter(str.isalpha, title)), font) or font
    ways = [title.split("\n")] if "\n" in title else _ways_to_break(title)
    blocks = [set_lines(lines, font) for lines in ways]
    sizes = [min(fitting_scale(*sides_of(block), (width, height)), tallest) for block in blocks]
    best = int(np.argmax(sizes * _FURTHER_LINE ** np.arange(len(sizes))))
    return Lettering(transformed(blocks[best], 0, sizes[best]), sizes[best])


def _ways_to_break(name: str) -> Iterator[list[str]]:
    """For each count of lines, the way whose longest line is shortest."""
    words = re.findall(r"[^ /-]+(?:-\d+|[ /-])*", name)
    words = words if "".join(words) == name and len(words) <= _MOST_WORDS else [name]
    for count in range(min(_MOST_LINES, len(words))):
        ways = (
            ["".join(words[first:last]).strip() for first, last in itertools.pairwise((0, *breaks, len(words)))]
            for breaks in itertools.combinations(range(1, len(words)), count)
        )
        yield min(ways, key=lambda lines: max(map(len, lines)))
