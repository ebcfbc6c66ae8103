"""Reading the lines that an SVG file shows. Like a cutter, it ignores clips, and opens no other file or address."""

import io
import itertools
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree

import numpy as np
import svgelements

from jigsaw_fab.artwork.linework import FURTHEST, Line, Linework, Shape
from jigsaw_fab.artwork.svg.styles import in_pixels, page_sides, write_out_pivots, write_out_styles
from jigsaw_fab.artwork.svg.tree import read_tree, tag_of
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.curve import Floats, Points
from jigsaw_fab.geometry.polylines import FLATNESS
from jigsaw_fab.model.metadata import KEY
from jigsaw_fab.options.units import DRAWING_UNITS

_SIDES = ("width", "height")
_ACROSS_AND_DOWN = ("x", "x1", "x2", "cx", "rx", "width"), ("y", "y1", "y2", "cy", "ry", "height")
_NEVER_DRAWN = ("marker", "pattern", "metadata", "foreignObject", "image", "text", "flowRoot", "clipPath", "mask")
# Where Inkscape, Affinity and Illustrator keep the name of a layer that they have given another id.
_NAMES = ("{http://www.inkscape.org/namespaces/inkscape}label", "{http://www.serif.com/}id", "data-name", "id")
_OWN_NAME = "data-own-name"
_SHAPE_NAMES = ("name", "title", "aria-label", *_NAMES)
_SIDE = re.compile(r"\s*(?P<number>[\d.]+(?:e[-+]?\d+)?)\s*(?P<unit>px|pt|pc|mm|cm|in|)\s*")
_ILLUSTRATOR = re.compile(rb'Generator: Adobe Illustrator|<svg[^>]* (data-name="|id="Layer_\d+")')
_HEAD = 4096  # bytes within which a program signs its file
_WHITE, _BLACK = "#FFFFFF", "#000000"
_COVERS = 0.99  # of each side of the page
_PROBES = 9  # points along a curve, from which its sag is judged
_MOST_CHORDS = 500  # to one curve


@np.errstate(over="raise", invalid="raise")
def read_svg(data: bytes, name: str, unit: float | None = None, zoom: float = 1) -> Linework:
    """`unit` is the millimetres to one of the file's units, whatever it says itself. `zoom` scales the result."""
    root = read_tree(data, name)
    try:
        guess = None if _states_scale(root) or unit else "pt" if _ILLUSTRATOR.search(data[:_HEAD]) else "px"
        _settle_page(root, in_own_units=bool(unit))
        _note_names(root)
        write_out_styles(root)
        write_out_pivots(root)
        _fit_inner_pages(root, page_sides(root))
        _tidy(root)
        # Like a viewer, draw a faulty path up to its fault, and go on to the next.
        document = svgelements.SVG.parse(io.BytesIO(ElementTree.tostring(root)), reify=False, on_error="ignore")
        scale = zoom * (unit or DRAWING_UNITS[guess or "px"])
        page = complex(float(document.width), float(document.height)) * scale
        shown = _lines(document, (), scale, page.imag, itertools.count())
        lines = [line for line in shown if not _is_background(line, page)]
    except RecursionError:
        raise InputError(f"{name} has clones that contain themselves, or groups nested too deep.") from None
    except (ValueError, TypeError, AttributeError, LookupError, ArithmeticError) as error:
        raise InputError(
            f"{name} has a drawing that cannot be read ({error!r}).\nSave it again as plain SVG."
        ) from error
    if not all(np.abs(line.points).max() < FURTHEST for line in lines):
        raise InputError(f"{name} has a part over {FURTHEST / 1e6:,g} km in size, so it is damaged. Save it again.")
    return Linework(lines, root.get(f"data-{KEY}", ""), guess, page)


def _states_scale(root: ElementTree.Element) -> bool:
    """It takes a real size and a viewBox: without either, the scale rests on the size of a pixel."""
    sides = (_SIDE.fullmatch(root.get(side, "").lower()) for side in _SIDES)
    return "viewBox" in root.attrib and any(side and side["unit"] not in ("", "px") for side in sides)


def _settle_page(root: ElementTree.Element, *, in_own_units: bool) -> None:
    """Give the page both its sides or neither. With neither, a unit of the viewBox is a pixel."""
    drops_size = in_own_units and _states_scale(root)
    sides = {side: found for side in _SIDES if (found := _SIDE.fullmatch(root.attrib.pop(side, "").lower()))}
    if drops_size:
        return
    root.attrib |= {side: found["number"] + found["unit"] for side, found in sides.items()}
    if len(sides) == 1 and "viewBox" in root.attrib:
        box, [(given, found)] = svgelements.Viewbox(root.get("viewBox")), sides.items()
        other, ratio = ("height", box.height / box.width) if given == "width" else ("width", box.width / box.height)
        root.set(other, f"{float(found['number']) * ratio:f}{found['unit']}")


def _note_names(root: ElementTree.Element) -> None:
    """A map may name a region in any of several attributes, or in its tooltip."""
    for node in root.iter():
        tooltips = ("".join(child.itertext()) for child in node if tag_of(child) == "title")
        names = [node.get("name"), *tooltips, *map(node.get, _SHAPE_NAMES)]
        if node is not root and (name := next((name for name in names if name and name.strip()), None)):
            node.set(_OWN_NAME, name)


def _tidy(root: ElementTree.Element) -> None:
    """Remove what the parser would draw though no viewer does, and put symbols into the terms that it knows."""
    definitions = ElementTree.Element("defs")
    symbols = {f"#{node.get('id')}": node for node in root.iter() if tag_of(node) == "symbol"}
    for parent in list(root.iter()):
        for node in list(parent):
            tag = tag_of(node)
            link = next((value for key, value in node.items() if key.endswith("href")), "")
            if tag in _NEVER_DRAWN or (tag == "path" and "d" not in node.attrib):
                parent.remove(node)
            elif tag == "symbol":
                parent.remove(node)
                definitions.append(node)
                node.tag = node.tag.replace("symbol", "g")
            elif tag == "use" and link in symbols and "viewBox" in symbols[link].attrib:
                _fit_symbol(node, symbols[link], root)
            elif tag in ("a", "switch"):
                node.tag = node.tag.removesuffix(tag) + "g"
                node[:] = node if tag == "a" else [child for child in node if _applies(child)][:1]
    root.insert(0, definitions)


def _applies(choice: ElementTree.Element) -> bool:
    """Within a switch, for a viewer in English with no extensions."""
    languages = [each.strip().partition("-")[0] for each in choice.get("systemLanguage", "en").split(",")]
    is_drawing = tag_of(choice) not in ("title", "desc", "metadata", "foreignObject")
    return is_drawing and "requiredExtensions" not in choice.attrib and "en" in languages


def _fit_inner_pages(parent: ElementTree.Element, wholes: tuple[float, float]) -> None:
    """Each inner svg becomes a group with a transform, and percentages within it become lengths."""
    for node in parent:
        for keys, whole in zip(_ACROSS_AND_DOWN, wholes, strict=True):
            shares = [key for key in keys if node.get(key, "").endswith("%") and whole]
            node.attrib |= {key: str(in_pixels(node.attrib[key], whole)) for key in shares}
        if tag_of(node) != "svg":
            _fit_inner_pages(node, wholes)
            continue
        x, y = (in_pixels(node.attrib.pop(key, "0")) for key in "xy")
        width, height = (
            in_pixels(node.attrib.pop(key, "100%"), whole) for key, whole in zip(_SIDES, wholes, strict=True)
        )
        box = svgelements.Viewbox(node.attrib.pop("viewBox", f"0 0 {width} {height}"))
        aspect, fit = node.attrib.pop("preserveAspectRatio", None), f"translate({x} {y})"
        if width and height:
            fit = svgelements.Viewbox.viewbox_transform(
                x, y, width, height, box.x, box.y, box.width, box.height, aspect
            )
        node.set("transform", f"{node.get('transform', '')} {fit}")
        node.tag = node.tag.removesuffix("svg") + "g"
        _fit_inner_pages(node, (box.width, box.height))


def _fit_symbol(use: ElementTree.Element, symbol: ElementTree.Element, root: ElementTree.Element) -> None:
    """Add the transform that lays the symbol's viewBox in the clone's rectangle."""
    wholes = page_sides(root)
    x, y = (in_pixels(use.attrib.pop(key, "0"), whole) for key, whole in zip("xy", wholes, strict=True))
    width, height = (
        in_pixels(use.get(side) or symbol.get(side, "100%"), whole) for side, whole in zip(_SIDES, wholes, strict=True)
    )
    box, aspect = svgelements.Viewbox(symbol.get("viewBox")), symbol.get("preserveAspectRatio")
    fit = svgelements.Viewbox.viewbox_transform(x, y, width, height, box.x, box.y, box.width, box.height, aspect)
    use.set("transform", f"{use.get('transform', '')} {fit}")


def _lines(node: Any, layers: tuple[str, ...], scale: float, height: float, numbers: Iterator[int]) -> Iterator[Line]:
    """`scale` is the millimetres to a pixel, and `height` the page's."""
    values = node.values
    if not in_pixels(values.get("opacity", "1")):
        return
    if isinstance(node, svgelements.Shape):
        if values.get("visibility") not in ("hidden", "collapse"):
            stroke, fill = _paint(node.stroke, values.get("stroke", "")), _paint(node.fill, values.get("fill", ""))
            shape = Shape(next(numbers), _own_name(node), fill, values.get("fill-rule") == "evenodd")
            for points in _paths(node, scale):
                yield Line(points + 1j * height, layers, stroke or fill, bool(stroke), shape)
    elif isinstance(node, svgelements.Group | svgelements.Use):
        for child in node:
            yield from _lines(child, layers + _group_name(child), scale, height, numbers)


def _own_name(node: Any) -> str:
    return node.values.get("attributes", {}).get(_OWN_NAME, "")


def _group_name(node: Any) -> tuple[str, ...]:
    own = node.values.get("attributes", {}) if isinstance(node, svgelements.Group | svgelements.Use) else {}
    return next(((own[key],) for key in (*_NAMES, _OWN_NAME) if own.get(key)), ())


def _paths(node: Any, scale: float) -> list[Points]:
    matrix = node.transform
    # Transforming points, not segments, keeps skewed arcs right.
    columns = (matrix.a, matrix.b), (matrix.c, matrix.d), (matrix.e, matrix.f)
    x, y, shift = (complex(a, -b) * scale for a, b in columns)
    if not (stretch := max(abs(x), abs(y))):
        return []
    paths: list[list[Points]] = []
    for segment in node.segments(transformed=False):
        if isinstance(segment, svgelements.Move):
            paths.append([np.array([complex(*segment.end)])])
        elif paths and segment.start is not None and segment.end is not None:
            paths[-1].append(_flatten(segment, FLATNESS / stretch))
    placed = (points.real * x + points.imag * y + shift for points in map(np.concatenate, paths))
    return [points for points in placed if np.diff(points).any()]


def _flatten(segment: Any, flatness: float) -> Points:
    """The points after the segment's start."""
    if isinstance(segment, svgelements.Linear):
        return np.array([complex(*segment.end)])
    sag = float(np.abs(np.diff(_points_on(segment, _PROBES), 2)).max()) / 8
    chords = min(math.ceil((_PROBES - 1) * math.sqrt(sag / flatness)), _MOST_CHORDS) + 1
    return _points_on(segment, chords + 1)[1:]


def _points_on(segment: Any, count: int) -> Points:
    if not isinstance(segment, svgelements.CubicBezier):  # `npoint` is slow for that, the commonest kind
        return np.asarray(segment.npoint(np.linspace(0, 1, count))) @ np.array([1, 1j])
    controls = segment.start, segment.control1, segment.control2, segment.end
    return _cubic_weights(count) @ np.array([complex(each.x, each.y) for each in controls])


@lru_cache
def _cubic_weights(count: int) -> Floats:
    shares, powers = np.linspace(0, 1, count)[:, None], np.arange(4)
    return np.array([1, 3, 3, 1]) * shares**powers * (1 - shares) ** (3 - powers)


def _is_background(line: Line, page: complex) -> bool:
    """A white fill with no outline, over the whole page."""
    if line.is_stroked or line.color != _WHITE:
        return False
    return bool(np.ptp(line.points.real) > _COVERS * page.real and np.ptp(line.points.imag) > _COVERS * page.imag)


def _paint(color: Any, written: str) -> str | None:
    if written.startswith("url("):
        return _BLACK  # a gradient or a pattern shows, in no one colour
    return color.hexrgb.upper() if color is not None and color.value is not None and color.alpha else None
