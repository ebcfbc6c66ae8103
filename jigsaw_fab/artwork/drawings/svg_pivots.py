"""CSS's `transform-origin`, written into each transform, for a parser that turns everything about the page's corner."""

import copy
import io
from xml.etree import ElementTree

import svgelements

_SHARES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_PAGE_BOX = "view-box"  # any other is the shape's own


def write_out_pivots(root: ElementTree.Element) -> None:
    """The styles must be attributes already."""
    for node in root.iter():
        is_own_box = node.get("transform-box", _PAGE_BOX) != _PAGE_BOX
        if node.get("transform", "none") != "none" and (is_own_box or "transform-origin" in node.attrib):
            left, top, right, bottom = _own_bounds(node) if is_own_box else (0, 0, *page_sides(root))
            across, down = _across_and_down(node.get("transform-origin", "0 0"))
            x, y = left + in_pixels(across, right - left), top + in_pixels(down, bottom - top)
            node.set("transform", f"translate({x} {y}) {node.get('transform')} translate({-x} {-y})")


def page_sides(root: ElementTree.Element) -> tuple[float, float]:
    """In the drawing's own units."""
    page = svgelements.Viewbox(root.get("viewBox") or f"0 0 {root.get('width', 0)} {root.get('height', 0)}")
    return page.width, page.height


def in_pixels(length: str, whole: float = 1) -> float:
    """A percentage is of the whole."""
    return float(svgelements.Length(length).value(ppi=96, relative_length=whole))


def _across_and_down(origin: str) -> tuple[str, str]:
    """Words may come in either order, and one that is left out is the middle."""
    across, down, *_ = [*origin.lower().split(), "center", "center"]
    if across in ("top", "bottom") or down in ("left", "right"):
        across, down = down, across
    return _SHARES.get(across, across), _SHARES.get(down, down)


def _own_bounds(node: ElementTree.Element) -> tuple[float, float, float, float]:
    alone, unmoved = ElementTree.Element("svg"), copy.deepcopy(node)
    del unmoved.attrib["transform"]
    alone.append(unmoved)
    bounds = svgelements.SVG.parse(io.BytesIO(ElementTree.tostring(alone)), on_error="ignore").bbox()
    return bounds or (0, 0, 0, 0)
