"""A picture of the finished puzzle."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.paper.masks import area_mask
from jigsaw_fab.fabricate.solids.lithophane import RIM_WIDTH
from jigsaw_fab.geometry.chunks import few_at_a_time
from jigsaw_fab.geometry.curve import Curve, areas_of
from jigsaw_fab.geometry.polylines import flatten_all, to_polygon
from jigsaw_fab.measure.survey import Fault
from jigsaw_fab.model.tiling import Tiling

_PIECE_PX = 60  # across a piece, within the two limits on the longer side
_SMALLEST_PX, _LARGEST_PX = 1600, 3400
_FINER = 2  # lines are drawn this much larger and scaled down, to smooth them
_FLATNESS_PX = 0.2  # between an arc and its chords: too little to see
_CUT_WIDTH = 0.014  # pitches, within the two limits in fine pixels
_THINNEST_CUT, _THICKEST_CUT = 2, 5
_FIGURE_CUT = 2  # times as wide round a whimsy, or it could not be found among grown cuts
_SHADE = 0.8  # the opacity of a cut
_LIGHT, _LIGHT_ON_BLACK = 0.5, 0.9  # and of its lit edge, which is all that shows of it on a dark photo
_WOODS = ("#dcb581", "#efd6ae", "#e5c496", "#d2a670", "#f4e1c1")
_WHIMSY_WOOD, _BURNT = "#c98050", "#33200f"
_LIT_RIM, _LIT_GAP, _UNLIT = "#c79c68", "#fff8e6", "#15110d"
_FAULT_COLORS = {"crossing": "#d7191c", "crumb": "#d7191c", "wall": "#e66101", "sliver": "#e66101", "twins": "#7b3294"}
_OTHER_FAULT_COLOR, _LINE_COLOR, _SPARED_COLOR = "#2c7bb6", "#444444", "#2ee66b"

# A picture of faults, in fine pixels.
_LINE, _RING_LINE, _RING_RADIUS, _NAME_SIZE, _HALO = 3, 6, 44, 28, 4
# How far below its fault a name is. Kinds that often share a place get different rows.
_NAME_DROPS, _USUAL_DROP = {"crossing": -60, "crumb": -60, "twins": -60, "doubled": -60, "loose": 86}, 60


def render_preview(
    tiling: Tiling,
    picture: Picture | None,
    longest_px: int | None = None,
    marks: Sequence[tuple[Curve, bool]] = (),
    engraved: shapely.Geometry | None = None,
    *,
    is_lit: bool = False,
) -> Image.Image:
    """The cuts over the photo, lit from the upper left. Without a photo, the pieces are plain wood.

    A mark is a loop, and whether what it holds was spared. Lit from behind, the cuts shine and all round is dark.
    """
    width, height = picture.size if picture else shapely.total_bounds(tiling.polygons)[2:]
    longest = max(width, height)
    density = (longest_px or _longest_px(longest, tiling.pitch)) / longest
    image = picture.raster(density).image if picture else _plain_wood(tiling, width, height, density)
    _burn(image, engraved, density)
    _draw_cuts(image, tiling, density, is_lit)
    for loop, is_spared in marks:
        [ring] = _pixels([loop], density, image.height)
        ImageDraw.Draw(image).line(ring, _SPARED_COLOR if is_spared else _FAULT_COLORS["crossing"], _RING_LINE, "curve")
    return image


def without_cuts(tiling: Tiling, picture: Picture, longest_px: int, engraved: shapely.Geometry) -> Image.Image:
    """The picture in the puzzle's shape, on white."""
    density = longest_px / max(picture.size)
    image = picture.raster(density).image
    _burn(image, engraved, density)
    image.paste("white", mask=ImageChops.invert(area_mask(to_polygon(tiling.outline), image.size, density)))
    return image


def _burn(image: Image.Image, engraved: shapely.Geometry | None, density: float) -> None:
    if engraved:
        fine = area_mask(engraved, (_FINER * image.width, _FINER * image.height), _FINER * density)
        image.paste(_BURNT, mask=fine.reduce(_FINER))


def _longest_px(longest: float, pitch: float) -> float:
    return np.clip(_PIECE_PX * longest / pitch, _SMALLEST_PX, _LARGEST_PX)


def _plain_wood(tiling: Tiling, width: float, height: float, density: float) -> Image.Image:
    # Three times as quick to paint as true colour.
    image = Image.new("P", (int(np.ceil(width * density)), int(np.ceil(height * density))), _WOODS[0])
    draw, colors = ImageDraw.Draw(image), wood_colors(tiling)
    # A piece that lies within another is painted after it.
    shells = [region[0] for region in tiling.regions]
    order = np.argsort(-areas_of(shells)).tolist()
    for piece, outline in zip(order, _pixels([shells[piece] for piece in order], density, image.height), strict=True):
        draw.polygon(outline, colors[piece])
    return image.convert("RGB")


def _draw_cuts(image: Image.Image, tiling: Tiling, density: float, is_lit: bool) -> None:
    """Each as a dark line with a lit edge, and white outside the puzzle."""
    fine, scale = (_FINER * image.width, _FINER * image.height), _FINER * density
    stroke = int(np.clip(round(_CUT_WIDTH * tiling.pitch * scale), _THINNEST_CUT, _THICKEST_CUT))
    outline = to_polygon(tiling.outline, _FLATNESS_PX / scale)
    outside = ImageChops.invert(area_mask(outline, fine, scale).reduce(_FINER))
    cuts = _cut_lines(tiling, fine, scale, stroke).reduce(_FINER)
    if is_lit:
        rims = cuts.filter(ImageFilter.BoxBlur(float(RIM_WIDTH * density / 2))).point(lambda cover: 255 * (cover > 0))
        image.paste(
            ImageChops.darker(image, Image.new("RGB", image.size, _LIT_RIM)), mask=rims.filter(ImageFilter.BoxBlur(1))
        )
        image.paste(_LIT_GAP, mask=cuts.point(lambda value: value * _SHADE))
        image.paste(_UNLIT, mask=outside)
        return
    image.paste("white", mask=_lit_edges(image, cuts, stroke))
    image.paste("black", mask=cuts.point(lambda value: value * _SHADE))
    if outside.getbbox():
        image.paste("white", mask=outside)


def _lit_edges(image: Image.Image, cuts: Image.Image, stroke: int) -> Image.Image:
    beside = ImageChops.offset(cuts.filter(ImageFilter.BoxBlur(stroke / 4)), max(1, stroke // 2))
    light = image.convert("L").point(lambda grey: _LIGHT_ON_BLACK * 255 - (_LIGHT_ON_BLACK - _LIGHT) * grey)
    return ImageChops.multiply(beside, light)


def _cut_lines(tiling: Tiling, size: tuple[int, int], density: float, stroke: int) -> Image.Image:
    cuts = Image.new("L", size)
    draw = ImageDraw.Draw(cuts)
    lines = [*(edge.curve for edge in tiling.edges), *(line for lines in tiling.whimsies.values() for line in lines)]
    for line in _pixels(lines, density, cuts.height):
        draw.line(line, 255, stroke)
    for line in _pixels([tiling.regions[piece][0] for piece in tiling.whimsies], density, cuts.height):
        draw.line(line, 255, _FIGURE_CUT * stroke, "curve")
    return cuts


def wood_colors(tiling: Tiling) -> dict[int, str]:
    """A colour for each piece, unlike its neighbours' where that can be had."""
    colors = dict.fromkeys(tiling.whimsies, _WHIMSY_WOOD)
    for piece in np.argsort(-shapely.area(tiling.polygons), kind="stable").tolist():
        edges = (tiling.edges[index] for index in tiling.edges_of[piece])
        taken = [colors.get(edge.left + edge.right - piece) for edge in edges]
        colors.setdefault(piece, min(_WOODS, key=taken.count))
    return colors


def render_faults(lines: list[Curve], faults: list[Fault], pitch: float) -> Image.Image:
    """The cuts on white, with a named circle at each fault."""
    points = np.concatenate([line.points for line in lines])
    corner = complex(points.real.min(), points.imag.min()) - pitch * (1 + 1j) / 2
    width, height = np.ptp(points.real) + pitch, np.ptp(points.imag) + pitch
    longest = max(width, height)
    density = _FINER * _longest_px(longest, pitch) / longest
    image = Image.new("RGB", (int(width * density), int(height * density)), "white")
    draw = ImageDraw.Draw(image)
    for line in _pixels([line.placed(-corner) for line in lines], density, image.height):
        draw.line(line, _LINE_COLOR, _LINE)
    for fault in faults:
        x, y = (fault.place - corner).real * density, image.height - (fault.place - corner).imag * density
        color = _FAULT_COLORS.get(fault.kind, _OTHER_FAULT_COLOR)
        draw.circle((x, y), _RING_RADIUS, outline=color, width=_RING_LINE)
        at = x, y + _NAME_DROPS.get(fault.kind, _USUAL_DROP)
        draw.text(at, fault.kind, color, anchor="mm", font_size=_NAME_SIZE, stroke_width=_HALO, stroke_fill="white")
    return image.reduce(_FINER)


def _pixels(curves: list[Curve], density: float, height_px: int) -> Iterator[list[float]]:
    for some in few_at_a_time(curves):
        points, owners = flatten_all(some, _FLATNESS_PX / density)
        pixels = np.stack([points.real * density, height_px - points.imag * density], axis=-1)
        yield from (part.ravel().tolist() for part in np.split(pixels, np.flatnonzero(np.diff(owners)) + 1))
