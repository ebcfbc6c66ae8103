"""A single-stroke alphabet for ids and numbers, and labels that fit inside their pieces."""

import re
from collections.abc import Sequence

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import Geometries, to_points

# Strokes on a grid 4 wide and 8 high, parted by "|". Each vertex is x, y and the bulge to the next.
_GLYPHS = {
    "0": "4,2 4,6,1 0,6 0,2,1 4,2",
    "1": "0.6,6.4 2.4,8 2.4,0",
    "2": "0,6,-1.35 3.7,4.9 0,0 4,0",
    "3": "0.2,8 3.8,8 1.6,4.8,-1.55 0,0.9",
    "4": "3,0 3,8 0,2.4 4.2,2.4",
    "5": "3.7,8 0.6,8 0.3,4.4,-1.75 0,0.8",
    "6": "3,8,0.2 0,2,1 4,2,1 0,2",
    "7": "0,8 4,8 1.3,0",
    "8": "2,4.4,1 2,8,1 2,4.4,-1 2,0,-1 2,4.4",
    "9": "1,0,0.2 4,6,1 0,6,1 4,6",
    "r": "0.6,0 0.6,5|0.6,3,-0.5 3.8,4.6",
    "c": "3.9,4.4,2.1 3.9,0.6",
    "w": "-0.3,5 0.8,0 2,4 3.2,0 4.3,5",
    "-": "0.5,3.5 3.5,3.5",
    ".": "2,0 2,0.5",
}
_GRID = 8  # units to a height
_LETTER, _ADVANCE, _LEADING = 4 / _GRID, 6.2 / _GRID, 1.35  # in heights
_OVERHANG = 0.1  # heights: some letters stray past their grid
_TALLEST = 6.0  # mm
_ROUGHLY = 0.1  # mm to which a piece's roomiest circle is found
_LEAST_ROOM_PARTS = 3  # a margin leaves at least one part in so many of that circle's radius


def write(lines: list[str], middle: complex, height: float) -> list[Curve]:
    """Centred lines of text."""
    strokes = []
    for row, text in enumerate(lines):
        start = complex(-_width(text) / 2, ((len(lines) - 1) / 2 - row) * _LEADING - 0.5)
        for column, letter in enumerate(text):
            corner = middle + height * (start + column * _ADVANCE)
            strokes += [stroke.placed(corner, height / _GRID) for stroke in _glyph(letter)]
    return strokes


def is_number(name: str) -> bool:
    """Whether it is an id that a layout gave, which this alphabet can write."""
    return bool(re.fullmatch(r"[-\drcw]*\d", name))


def labels(ids: Sequence[str], polygons: Geometries, margin: float) -> list[list[Curve]]:
    """Each id as large as fits in its piece's roomiest circle, less the margin. A name gets none."""
    radii = to_points(shapely.maximum_inscribed_circle(polygons, _ROUGHLY)).reshape(-1, 2)
    found = list[list[Curve]]()
    for name, (centre, rim) in zip(ids, radii, strict=True):
        if not is_number(name):
            found.append([])
            continue
        ways = [[name], name.replace("c", " c").split()]  # on one line, or with the row above the column
        diagonals = [np.hypot(max(map(_width, way)) + _OVERHANG, 1 + _LEADING * (len(way) - 1)) for way in ways]
        radius = max(abs(rim - centre) - margin, abs(rim - centre) / _LEAST_ROOM_PARTS)
        height = min(_TALLEST, 2 * radius / min(diagonals))
        found.append(write(ways[int(np.argmin(diagonals))], centre, height))
    return found


def backwards(strokes: list[Curve]) -> list[Curve]:
    """Mirrored in place, to be read from the other side."""
    if not strokes:
        return []
    x = np.concatenate([stroke.sampled(4).real for stroke in strokes])
    return [stroke.mirrored().placed(x.min() + x.max(), -1) for stroke in strokes]


def _width(text: str) -> float:
    return (len(text) - 1) * _ADVANCE + _LETTER


def _glyph(letter: str) -> list[Curve]:
    strokes = []
    for stroke in _GLYPHS.get(letter, _GLYPHS["-"]).split("|"):
        rows = np.array([[*map(float, vertex.split(",")), 0][:3] for vertex in stroke.split()])
        strokes.append(Curve(rows[:, 0] + 1j * rows[:, 1], rows[:-1, 2]))
    return strokes
