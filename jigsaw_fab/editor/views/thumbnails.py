"""Small pictures of the choices. The generator draws them, so a new layout, lock or outline brings its own."""

from functools import cache
from typing import Any

from jigsaw_fab.artwork.figures.figure import load_figure
from jigsaw_fab.artwork.figures.inscription import set_lines
from jigsaw_fab.artwork.fonts import font_named
from jigsaw_fab.catalogue import figures_by_theme
from jigsaw_fab.design.outlines import OUTLINES
from jigsaw_fab.editor.views import Json, area_data, curves_data
from jigsaw_fab.geometry.areas import transformed, without_holes
from jigsaw_fab.jobs.creation import Pictured, create
from jigsaw_fab.options.declaration import declared
from jigsaw_fab.options.design import SUBJECT, Design
from jigsaw_fab.progress import silent

_SOME_SUBJECT = "cat"
_ASPECT = 4 / 3
_FIGURE_FLATNESS = 0.004  # of a figure's size: under a pixel
_MARGIN = 0.03  # of the longer side, so that the line round it shows whole
_FONT_MARGIN = 0.15  # capitals
_LOCK_BOX = (21, 7, 51, 29)  # mm: a close view of the one joint
_SAMPLES: dict[str, dict[str, Any]] = {  # by the option, or by a choice that needs its own
    "layout": {"size": (120, 90), "pieces": 13, "lock": "none", "irregularity": 0.7, "seed": 3},
    "board": {"size": (120, 90), "whimsies": "text:AB", "seed": 3},
    "edge": {"size": (120, 90), "grid": (3, 2), "seed": 2},
    "lock": {"size": (72, 36), "grid": (2, 1), "irregularity": 0.3, "seed": 2},
}


@cache
def figures() -> Json:
    """Each once, under the theme that it belongs to."""
    return {
        theme: {name: _figure(name) for name, path in paths.items() if path.parent.name == theme}
        for theme, paths in figures_by_theme().items()
    }


def _figure(name: str) -> Json:
    shape = load_figure(name).shapes[0].simplify(_FIGURE_FLATNESS)
    return {"d": area_data(shape), "box": shape.bounds}


def thumbnail(option: str, choice: str) -> Json | None:
    options = declared(Design)
    is_pictured = option in options and options[option].pictured and choice in options[option].type.choices
    return _drawn(option, choice) if is_pictured else None


@cache
def _drawn(option: str, choice: str) -> Json:
    if choice == SUBJECT:
        [shape] = load_figure(_SOME_SUBJECT).shapes
        left, bottom, right, top = shape.bounds
        outline = area_data(transformed(without_holes(shape), -complex(left, bottom)).simplify(_FIGURE_FLATNESS))
        return {"box": _framed(right - left, top - bottom), "outline": outline, "cuts": ""}
    if option == "font":
        letters = set_lines(["Ab"], font_named(choice, {}))
        return {"box": letters.buffer(_FONT_MARGIN).bounds, "outline": area_data(letters), "cuts": ""}
    if option == "outline":
        width = OUTLINES[choice].aspect or _ASPECT
        return {"box": _framed(width, 1), "outline": curves_data([OUTLINES[choice].draw(width, 1)]), "cuts": ""}
    asked: dict[str, Any] = {**_SAMPLES.get(choice, _SAMPLES[option]), option: choice}
    saved = create(Design(**asked), {}, Pictured(), [], silent).saved
    cuts = curves_data(edge.curve for edge in saved.tiling.inner_edges)
    box = _LOCK_BOX if option == "lock" else _framed(*saved.plan.size)
    return {"box": box, "outline": curves_data(saved.tiling.outline), "cuts": cuts}


def _framed(width: float, height: float) -> tuple[float, ...]:
    margin = _MARGIN * max(width, height)
    return -margin, -margin, width + margin, height + margin
