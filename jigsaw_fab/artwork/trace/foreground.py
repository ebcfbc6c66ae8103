"""Telling an SVG's figure from its page: the background is left out, and closed line art is filled."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.artwork.svg.renderer import LOWEST, PX_PER_INCH, Pixels, Renderer, Viewport
from jigsaw_fab.artwork.trace.divisions import divisions
from jigsaw_fab.artwork.trace.ink import Cover, contrast, cover_of, enclosed, opacity, traced, with_holes_filled
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.areas import transformed
from jigsaw_fab.messages import listed
from jigsaw_fab.options.units import MM_PER_INCH

_GLANCE_PX, _SEARCH_PX = 128, 640  # to tell a background, and to find the figure's bounds
_WHOLE_PAGE = 0.97  # a background covers this much of it
_ONE_COLOR = 4  # of 255: a background that varies less is plain
_MARGIN = 2  # pixels round the figure's bounds
_ZOOMS, _WELL_FRAMED = 4, 0.25  # the search closes in until the figure takes that share of the frame
_OFF_PAGE = (100, 10, 1)  # pages each way, searched when the page is empty or there is none
_WHITE = np.full(4, 255, np.uint8)
_PALE = 32  # of 255: what differs less from its ground is not ink
_WHITE_PAINT = 0.001  # of the figure's pixels: less is only the fringe of its edge
_ONLY_LINES = "*{fill:none !important;stroke-dasharray:none !important} clipPath *,mask *{fill:#fff !important}"
_ONLY_FILLS = "*{stroke:none !important}"
_NO_TEXT = "text{display:none !important}"


class Foreground(NamedTuple):
    """In millimetres from the page's lower left."""

    area: shapely.Geometry
    markings: shapely.Geometry
    divisions: shapely.Geometry
    notices: tuple[str, ...]


class _Background(NamedTuple):
    ranks: tuple[int, ...] = ()
    color: Pixels | None = None  # if it is plain


def find_foreground(data: bytes, name: str, pixels: int, *, is_divided: bool = False) -> Foreground:
    """Traced with that many pixels along the figure's longer side. Its divisions are found only if they are wanted."""
    drawing = Renderer(data, name)
    # A background with nothing on it is the figure.
    for background in _backgrounds(drawing):
        if frame := _figure_frame(drawing, background):
            image, shape, markings = _covers(drawing, frame, pixels, background)
            if not (area := traced(shape)).is_empty:
                break
    else:
        advice = f"It has {listed(drawing.missing)}, which is not drawn." if drawing.missing else "Draw a closed path."
        raise InputError(f"{name} has no visible shape. {advice}")
    pixel, mm_per_px = frame.pixel(pixels), MM_PER_INCH / PX_PER_INCH
    corner = complex(frame.left, drawing.page.height - frame.top - len(shape) * pixel)
    found = area, traced(markings), divisions(_on_white(image), shape) if is_divided else shapely.MultiLineString()
    area, marked, lines = (transformed(each, corner * mm_per_px, pixel * mm_per_px) for each in found)
    return Foreground(area, marked, lines, tuple(_notices(drawing)))


def _notices(drawing: Renderer) -> list[str]:
    notices = [
        f"{drawing.name} has {feature}, which is left out, so its shape may not be what a browser shows. "
        "Save it as plain SVG with everything embedded."
        for feature in drawing.missing
    ]
    if drawing.has_text:
        notices.append(
            f"{drawing.name}: its text is drawn with this computer's fonts. To fix its look, convert it to paths."
        )
    return notices


def _backgrounds(drawing: Renderer) -> list[_Background]:
    """What may be the background, the likeliest first. The last is none at all."""
    found = [_Background()]
    if not _fills_page(drawing.render(drawing.page, _GLANCE_PX)):
        return found
    for rank in drawing.ranks[:LOWEST]:
        alone = drawing.render(drawing.page, _GLANCE_PX, hidden=set(drawing.ranks) - {rank})
        if _fills_page(alone):
            stack = drawing.render(drawing.page, _GLANCE_PX, hidden=drawing.ranks[rank + 1 :])
            found.insert(0, _Background((*found[0].ranks, rank), _plain_color(stack)))
    return found


def _fills_page(image: Pixels) -> bool:
    return bool((opacity(image) > 0).mean() > _WHOLE_PAGE)


def _plain_color(image: Pixels) -> Pixels | None:
    colors = _on_white(image).reshape(-1, 4)
    usual = np.median(colors, axis=0)
    is_plain = (np.abs(colors - usual).max(axis=1) <= _ONE_COLOR).mean() > _WHOLE_PAGE**4
    return usual.astype(np.uint8) if is_plain else None


def _on_white(image: Pixels) -> Pixels:
    shown = 255 - (255 - image) * (image[..., 3:] / np.float32(255))
    shown[..., 3] = 255
    return shown.round().astype(np.uint8)


def _figure_frame(drawing: Renderer, background: _Background) -> Viewport | None:
    """The page cuts a figure off, as in a browser, unless all of it lies beside the page."""
    reach = max(drawing.page)
    searches = [Viewport(-reach * pages, -reach * pages, *[reach * (2 * pages + 1)] * 2) for pages in _OFF_PAGE]
    if drawing.has_page:
        searches = [drawing.page] if background.ranks else [drawing.page, *searches]
    return next(filter(None, (_closed_in(drawing, frame, background) for frame in searches)), None)


def _closed_in(drawing: Renderer, frame: Viewport, background: _Background) -> Viewport | None:
    for _ in range(_ZOOMS):
        rows, columns = np.nonzero(opacity(drawing.render(frame, _SEARCH_PX, hidden=background.ranks)))
        if not len(rows):
            return None
        pixel = frame.pixel(_SEARCH_PX)
        left, top = (max(0, float(each.min() - _MARGIN) * pixel) for each in (columns, rows))
        right = min(frame.width, float(columns.max() + 1 + _MARGIN) * pixel)
        bottom = min(frame.height, float(rows.max() + 1 + _MARGIN) * pixel)
        frame = Viewport(frame.left + left, frame.top + top, right - left, bottom - top)
        if frame.pixel(_SEARCH_PX) > _WELL_FRAMED * pixel:
            break
    return frame


def _covers(drawing: Renderer, frame: Viewport, pixels: int, background: _Background) -> tuple[Pixels, Cover, Cover]:
    """The picture, the figure, and the markings on it."""

    def render(css: str) -> Pixels:
        return drawing.render(frame, pixels, hidden=background.ranks, css=css)

    images = drawing.renders(frame, pixels, ["", _ONLY_LINES][: 1 + drawing.has_strokes], hidden=background.ranks)
    image = next(images)
    shape = cover_of(opacity(image) if background.color is None else contrast(image, background.color))
    markings = np.zeros_like(shape)
    if not background.ranks:
        shape, markings = _less_white(shape, cover_of(contrast(image, _WHITE)))
    if drawing.has_strokes and (lines := cover_of(opacity(next(images))) >= 0.5).any():
        shape = np.maximum(shape, enclosed(lines, opacity(render(_ONLY_FILLS)) > 0))
    if drawing.has_text:
        markings = np.maximum(markings, cover_of(contrast(render(_NO_TEXT), image)))
    return image, shape, markings


def _less_white(painted: Cover, seen: Cover) -> tuple[Cover, Cover]:
    """On a white page, white takes a bite from the edge. Within the figure it may well be its colour: a marking."""
    if not seen.any() or (painted - seen > 0.5).sum() < _WHITE_PAINT * painted.sum():
        return painted, np.zeros_like(painted)
    shape = np.minimum(painted, with_holes_filled(seen))
    return shape, shape - seen


def ink_of(data: bytes, name: str, pixels: int) -> tuple[shapely.Geometry, tuple[str, ...]]:
    """What stands out from the drawing's ground, in any unit, with its notices. Line art stays lines."""
    drawing = Renderer(data, name)
    for background in _backgrounds(drawing):
        if frame := _figure_frame(drawing, background):
            image = drawing.render(frame, pixels, hidden=background.ranks)
            if not (area := traced(standing_out(image, background.color))).is_empty:
                return area, tuple(_notices(drawing))
    raise InputError(f"{name} shows nothing to engrave.")


def standing_out(image: Pixels, ground: Pixels | None) -> Cover:
    """Against that colour, or else against white. All that is painted, if it is white itself."""
    levels = contrast(image, _WHITE if ground is None else ground)
    levels = levels if levels.max() > _PALE or ground is not None else opacity(image)
    return np.divide(levels, max(levels.max(), _PALE), dtype=np.float32)
