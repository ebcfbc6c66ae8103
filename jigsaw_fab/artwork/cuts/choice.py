"""Which lines of a drawing a cutter would cut: by their layers, their paint and their colours."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Literal

import shapely

from jigsaw_fab.artwork.linework import Line
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.messages import counted, option_ref, some_of

_Role = Literal["cut", "outline", "other"]

# Whole words of a layer's name. The first that fits decides, so "Cut marks" is no cut.
_ROLES: dict[_Role, str] = {
    "other": r"(no|not|kiss) ?cut|engrav\w*|etch(ed|ing)?|scor(e|es|ed|ing)|raster|mark(s|ings?)|registration"
    r"|guide(s|lines?)?|construction|dim(s|ensions?)?|defpoints|annotations?|notes",
    "cut": r"(die|laser|thru|through)?cut(s|ting|ter|lines?|paths?|contours?)?",
    "outline": r"outlines?|borders?|contours?|perimeter|cutouts?",
}
_LAYER_WORDS = (
    *("layer", "line", "lines", "path", "paths", "laser", "vector", "through", "out", "inner", "outer", "and", "do"),
    *("text", "red", "green", "blue", "black", "copy", "mm"),
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_MOST_NAMED = 8  # layers or colours in one message
_COLOR_TOLERANCE = 8  # of 255 in each channel: programs round a colour on its way through their palettes
_MEETING = 0.05  # mm: strokes that nearly meet still enclose a piece


def choose_cuts(
    lines: list[Line], name: str, layers: Sequence[str] | None, colors: Sequence[str] | None
) -> tuple[list[Line], list[str]]:
    """The cuts, and a notice of each guess. Layers and colours that the maker names leave nothing to guess."""
    notices = list[str]()
    if layers:
        lines = _on_layers(lines, layers, name)
    if colors:
        return _in_colors(lines, colors, name), notices
    if not layers:
        lines, left_out = _parted(lines, _cut_by_name(lines))
        notices += _layers_notice(left_out)
    lines, _ = _parted(lines, lambda line: line.color is not None or _role(line) == "cut")
    lines, fills = _parted(lines, _cut_by_paint(lines))
    if fills:
        notices.append(
            f"Left out as engraving: {counted(len(fills), 'filled shape')} with no outline. "
            f"To read them too, use {option_ref('cut_colors', ','.join(_colors(lines + fills)[:_MOST_NAMED]))}."
        )
    return lines, notices + _colors_notice(lines)


def on_cut_layers(lines: list[Line]) -> list[Line]:
    """Without those on layers that are named for something else. A map's group, such as Cut Bank, is a place."""
    places = {layer for line in lines if line.shape.fill and not line.is_stroked for layer in line.layers}
    innermost = Counter(line.layers[-1] for line in lines if line.layers)
    places |= {layer for layer, count in innermost.items() if count == 1}
    places = {layer for layer in places if not is_operation(layer)}
    bare = [line._replace(layers=tuple(layer for layer in line.layers if layer not in places)) for line in lines]
    is_cut = _cut_by_name(bare)
    return [line for line, judged in zip(lines, bare, strict=True) if is_cut(judged)] or lines


def is_operation(name: str) -> bool:
    """Whether it says only what a machine is to do, as "Cut lines 2" does."""
    words = " ".join(word for word in map(str.lower, _WORD.findall(name)) if word not in _LAYER_WORDS)
    return bool(re.fullmatch(rf"( ?({'|'.join(_ROLES.values())}))+", words))


def _parted(lines: list[Line], is_cut: Callable[[Line], bool]) -> tuple[list[Line], list[Line]]:
    """Those that pass and those that do not. A guess that would leave nothing is a wrong one."""
    kept = [line for line in lines if is_cut(line)]
    return (kept, [line for line in lines if not is_cut(line)]) if kept else (lines, [])


def _role(line: Line) -> _Role | None:
    """The innermost group that names an operation decides. Anything may have an outline, an engraving too."""
    roles = [role for layer in reversed(line.layers) if (role := _role_of(layer))]
    return next((role for role in roles if role != "outline"), "outline" if roles else None)


@lru_cache
def _role_of(layer: str) -> _Role | None:
    words = " ".join(_WORD.findall(layer)).lower()
    return next((role for role, pattern in _ROLES.items() if re.search(rf"\b({pattern})\b", words)), None)


def _cut_by_name(lines: list[Line]) -> Callable[[Line], bool]:
    if any(_role(line) == "cut" for line in lines):
        return lambda line: _role(line) in ("cut", "outline")
    return lambda line: _role(line) != "other"


def _cut_by_paint(lines: list[Line]) -> Callable[[Line], bool]:
    """Strokes are cut and fills engraved, unless the strokes make no puzzle: then the fills are its pieces."""
    if all(line.is_stroked for line in lines):
        return lambda line: True
    strokes = shapely.MultiLineString([to_xy(line.points) for line in lines if line.is_stroked])
    enclosed = shapely.get_num_interior_rings(shapely.get_parts(strokes.buffer(_MEETING, quad_segs=1))).sum()
    return lambda line: line.is_stroked or enclosed < 2 or _role(line) == "cut"


def _on_layers(lines: list[Line], wanted: Sequence[str], name: str) -> list[Line]:
    known = {layer.casefold(): layer for line in lines for layer in line.layers}
    for layer in wanted:
        if layer.casefold() not in known:
            others = f"It has {_listed(known.values())}" if known else f"Leave out {option_ref('cut_layers')}"
            raise InputError(f"{name} shows no lines on a layer or in a group '{layer}'. {others}.", field="cut_layers")
    folded = {layer.casefold() for layer in wanted}
    return [line for line in lines if any(layer.casefold() in folded for layer in line.layers)]


def _in_colors(lines: list[Line], wanted: Sequence[str], name: str) -> list[Line]:
    known, chosen = _colors(lines), set[str]()
    for color in wanted:
        nearest = min(known, key=lambda other: _difference(color, other), default=None)
        if nearest is None or _difference(color, nearest) > _COLOR_TOLERANCE:
            others = f"It has {_listed(known)}" if known else f"Leave out {option_ref('cut_colors')}"
            raise InputError(f"{name} has no lines in {color}. {others}.", field="cut_colors")
        chosen.add(nearest)
    return [line for line in lines if line.color in chosen]


def _difference(color: str, other: str) -> int:
    return max(abs(a - b) for a, b in zip(bytes.fromhex(color[1:]), bytes.fromhex(other[1:]), strict=True))


def _colors(lines: list[Line]) -> list[str]:
    """The most used first."""
    uses = Counter[str]()
    for line in lines:
        if line.color:
            uses[line.color] += len(line.points)
    return [color for color, _ in uses.most_common()]


def _layers_notice(left_out: list[Line]) -> list[str]:
    if not left_out:
        return []
    names = dict.fromkeys(line.layers[0] if line.layers else "lines on no layer" for line in left_out)
    return [
        f"Left out, as not named for cutting: {_listed(names)}. "
        f"To choose, use {option_ref('cut_layers')} or {option_ref('cut_colors')}."
    ]


def _colors_notice(lines: list[Line]) -> list[str]:
    """A colour is an operation to most cutters. It is no guess where each colour has a cut layer of its own."""
    colors = _colors(lines)
    painted = {(line.layers, line.color) for line in lines}
    is_named = all(map(_role, lines)) and len(painted) == len({layers for layers, _ in painted})
    if len(colors) < 2 or is_named:
        return []
    return [
        f"Lines of {len(colors)} colours were all read as cuts: {_listed(colors)}. "
        f"If some are engraved, list those that are cut, as in {option_ref('cut_colors', colors[0])}."
    ]


def _listed(names: Iterable[str]) -> str:
    return some_of(list(names), _MOST_NAMED)
