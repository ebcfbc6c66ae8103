"""The cuts in anyone's SVG or DXF file, as points in millimetres with y up."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from jigsaw_fab.artwork.drawings.cut_choice import choose_cuts
from jigsaw_fab.artwork.drawings.linework import Line, Linework
from jigsaw_fab.artwork.drawings.svg_tree import LARGEST_SVG
from jigsaw_fab.errors import InputError
from jigsaw_fab.model.legend import Legend
from jigsaw_fab.options.units import DRAWING_UNITS
from jigsaw_fab.wording import mention

LARGEST_CUT_FILES = {".svg": LARGEST_SVG, ".dxf": 500_000_000}  # bytes
GUESSES = {"mm": "millimetres", "px": "pixels, 96 to the inch", "pt": "points, 72 to the inch, as Illustrator writes"}
_NO_WIDTH = 1e-6  # mm


class Cuts(NamedTuple):
    lines: list[Line]
    legend: Legend | None
    notices: list[str]  # of what was guessed
    scale_notice: str | None  # if the scale was


def read_cuts(
    data: bytes,
    name: str,
    *,
    units: str | None = None,
    width: float | None = None,
    layers: Sequence[str] | None = None,
    colors: Sequence[str] | None = None,
) -> Cuts:
    """The name's ending gives the format. With `width`, the cuts are scaled to be that wide."""
    if units and width:
        raise InputError(f"{mention('units')} and {mention('width')} both set the scale. Give one of them.")
    drawing = read_lines(data, name, DRAWING_UNITS[units] if units else None)
    lines, notices = choose_cuts(drawing.lines, name, layers, colors)
    if width and lines and (drawn := np.ptp(np.concatenate([line.points.real for line in lines]))) > _NO_WIDTH:
        # Read again, since how finely a curve is flattened depends on its real size.
        drawing = read_lines(data, name, None, width / drawn)
        lines, notices = choose_cuts(drawing.lines, name, layers, colors)
    if legend := Legend.from_text(drawing.note):
        # Our own layers and units are no guess.
        return Cuts(lines, legend, [], None)
    return Cuts(lines, None, notices, None if width else _scale_notice(drawing.guessed_units))


def read_lines(data: bytes, name: str, unit: float | None = None, zoom: float = 1) -> Linework:
    # Each parser is slow to load.
    if PurePath(name).suffix.lower() == ".dxf":
        from jigsaw_fab.artwork.drawings.dxf_lines import read_dxf

        return read_dxf(data, name, unit, zoom)
    from jigsaw_fab.artwork.drawings.svg_lines import read_svg

    return read_svg(data, name, unit, zoom)


def _scale_notice(guess: str | None) -> str | None:
    if guess is None:
        return None
    return (
        f"The file does not state its scale, so its units were taken as {GUESSES[guess]}. "
        f"If the size is wrong, give {mention('units')}, or the real {mention('width')} of the cuts."
    )
