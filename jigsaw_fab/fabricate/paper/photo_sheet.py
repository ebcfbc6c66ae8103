"""The printed page that lines up with a sheet: the picture, two marks and scale bars."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw

from jigsaw_fab.artwork.photos.color import Press
from jigsaw_fab.artwork.photos.picture import Raster
from jigsaw_fab.fabricate.cut.sheet import cuts_of, engraved_lines, fill_loops
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.nest.page import Page, Strip, mark
from jigsaw_fab.fabricate.nest.sheets import Placement, Sheet
from jigsaw_fab.fabricate.paper.pixels import FINER, area_mask, in_pixels
from jigsaw_fab.fabricate.paper.sides import Side
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.geometry.shapes import rectangle
from jigsaw_fab.machines.profile import Profile

LOW_DPI = 150
FRINGE = 0.5  # mm of bleed on a frame that has no picture, where any more would show
TEXT_SIZE = 2.5  # mm
CUT_LINES = ((1, 0.8), (0, 0.3))  # grey and width: black on white shows on any picture
_INKED_LINE = 0.2  # mm: finer than a cut, so that it is not taken for one
_LETTER = 0.55 * TEXT_SIZE  # about the width of one
_DENSITIES = (12, 10, 8, 6, 4, 2)  # pixels to a millimetre; even, so that the page's lattice is whole pixels
_BLANK_DENSITY = 6  # of a sheet that has only lines
_CHEAP_PIXELS = 16e6  # so many take no time worth saving
_MOST_PIXELS = 120e6  # bounds memory
_TURNS = {1j: Image.Transpose.ROTATE_90, -1: Image.Transpose.ROTATE_180, -1j: Image.Transpose.ROTATE_270}
_ROUNDING = 1e-6  # pixels of error that must not add a whole one
_ROWS_AT_ONCE = 256  # so that a large picture is never copied whole
_BAR_LENGTHS = (100, 50, 20, 10)  # mm
_BLOCK = 10  # mm along a bar
_CAPTION_GAP, _CAPTION_ROOM = 2, 13  # mm after a bar: to its caption, and to the end of the shortest one


class Caption(NamedTuple):
    text: str
    middle: complex
    heading: complex


@dataclass(frozen=True)
class PhotoSheet:
    profile: Profile
    press: Press | None  # for a PDF in CMYK
    page: Page
    image: Image.Image  # covers the page exactly
    shapes: list[Curve]  # filled black
    captions: list[Caption]
    cuts: list[Curve]  # printed, for scissors to follow

    def mirrored(self) -> "PhotoSheet":
        """Left for right across the page. The captions move, and stay readable."""
        width = self.page.width
        return PhotoSheet(
            self.profile,
            self.press,
            self.page.flipped(),
            self.image.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
            [self.page.flip(shape) for shape in self.shapes],
            [caption._replace(middle=width - caption.middle.conjugate()) for caption in self.captions],
            [self.page.flip(cut) for cut in self.cuts],
        )


def print_density(sheets: Sequence[Sheet], is_back: bool) -> int:
    """305 dpi, unless that is both costly and more than the photos have."""
    pictures = [side.picture for sheet in sheets for _, side in sides_on(sheet, is_back)]
    area = max([*(math.prod(each.size) for each in pictures), *(each.page.width * each.page.height for each in sheets)])
    finest = max((math.inf if each.lettering else each.density for each in pictures), default=0)
    for density in _DENSITIES:
        pixels = area * density**2
        if pixels <= _CHEAP_PIXELS or (pixels <= _MOST_PIXELS and density - 2 < finest):
            return density
    return _DENSITIES[-1]


def photo_sheet(sheet: Sheet, is_back: bool, density: int, press: Press | None) -> PhotoSheet:
    """As it is printed. Without a picture on that side, it has only the lines."""
    page, profile, pictured = sheet.page, sheet.profile, sides_on(sheet, is_back)
    density = density if pictured or any(each.engraved.front for each in sheet.parts) else _BLANK_DENSITY
    image = blank_page(page, density, "RGB", "white")
    for placement, side in pictured:
        lay_picture(image, side.raster(density), placement, _printed_areas(placement, side, profile))
    if profile.print_cuts and not is_back:
        _print_engraving(image, sheet, density)
    shapes, captions = [mark(centre) for centre in page.marks], []
    for strip in page.strips:
        if length := bar_length(strip):
            shapes += _scale_bar(strip, length)
            captions.append(_caption(strip, length, _note(sheet, [side for _, side in pictured])))
    cuts = [cut for each in sheet.placements if profile.print_cuts for some in cuts_of(each, page) for cut in some]
    printed = PhotoSheet(profile, press, page, image, shapes, captions, cuts)
    return printed.mirrored() if pictured and is_back != profile.mirror_print else printed


def _print_engraving(image: Image.Image, sheet: Sheet, density: int) -> None:
    """A pattern for cutting by hand has it in ink."""
    loops = [loop for each in sheet.placements for loop in fill_loops(each, each.part.engraved.front)]
    lines = [line for each in sheet.placements for line in engraved_lines(each, is_back=False)]
    if loops or lines:
        area = shapely.make_valid(to_polygon(loops)) if loops else shapely.Polygon()
        ink = area_mask(area, (FINER * image.width, FINER * image.height), FINER * density)
        for line in in_pixels(lines, FINER * density, ink.height) if lines else ():
            ImageDraw.Draw(ink).line(line, 255, round(_INKED_LINE * FINER * density))
        image.paste("black", mask=ink.reduce(FINER))


def sides_on(sheet: Sheet, is_back: bool) -> list[tuple[Placement, Side]]:
    return [(each, side) for each in sheet.placements for side in each.part.sides if side.is_back == is_back]


def blank_page(page: Page, density: float, mode: str, color: str | tuple[int, ...]) -> Image.Image:
    return Image.new(mode, (round(page.width * density), round(page.height * density)), color)


def _note(sheet: Sheet, sides: list[Side]) -> str:
    if not sides:
        return ""
    dpi = min(side.picture.dpi for side in sides)
    soft = f" Low resolution: {dpi:.0f} dpi." if dpi < LOW_DPI else ""
    return f"{sheet.name}{', back' if sides[0].is_back else ''}. Print at 100%.{soft}"


def lay_picture(page: Image.Image, raster: Raster, placement: Placement, areas: Sequence[shapely.Geometry]) -> None:
    """Within an area for each piece, or within one for all of an assembled part."""
    for area, pose in zip(areas, placement.poses, strict=False):
        for part in polygons_of(area):
            _paste(page, raster, part, pose)


def bar_length(strip: Strip) -> int:
    """Of the longest scale bar that has room there, or 0."""
    return next((length for length in _BAR_LENGTHS if length + _CAPTION_ROOM <= strip.length), 0)


def _printed_areas(placement: Placement, side: Side, profile: Profile) -> list[shapely.Geometry]:
    """Each spread piece with its own bleed, or all of an assembled part with one."""
    polygons, frame = placement.tiling.polygons, placement.part.frame
    if placement.lies_apart:
        return list(shapely.buffer(polygons, profile.piece_bleed, quad_segs=6))
    if frame and not side.rim:
        return covered_areas(placement, side, profile.bleed, profile.piece_bleed)
    bounds = shapely.box(*shapely.total_bounds(frame.outside if frame else polygons).round(2))
    return [bounds.buffer(profile.bleed, join_style="mitre")]


def covered_areas(placement: Placement, side: Side, bleed: float, piece_bleed: float) -> list[shapely.Geometry]:
    """The same for a picture that goes straight onto the sheet, and so follows the outline."""
    part, tiling = placement.part, placement.tiling
    if part.profile.spread:
        return list(shapely.buffer(tiling.polygons, piece_bleed, quad_segs=4))
    if part.frame and side.rim:
        return [part.frame.outside.buffer(bleed, quad_segs=4)]
    return [to_polygon(tiling.outline).buffer(min(bleed, FRINGE) if part.frame else bleed, quad_segs=4)]


def _paste(page: Image.Image, raster: Raster, area: shapely.Polygon, pose: Pose) -> None:
    """Copy the part of the picture within the area, every pixel that it touches included."""
    outline = shapely.get_coordinates(area.exterior) * raster.density
    left, bottom = np.floor(outline.min(axis=0) + _ROUNDING).astype(int).tolist()
    right, top = np.ceil(outline.max(axis=0) - _ROUNDING).astype(int).tolist()
    mask = Image.new("1", (right - left, top - bottom))
    ImageDraw.Draw(mask).polygon(((outline - (left, top)) * (1, -1)).ravel().tolist(), fill=1, outline=1)
    for hole in area.interiors:
        pixels = (shapely.get_coordinates(hole) * raster.density - (left, top)) * (1, -1)
        ImageDraw.Draw(mask).polygon(pixels.ravel().tolist(), fill=0, outline=1)
    shift = np.round(pose.shift * raster.density)
    for low in range(bottom, top, _ROWS_AT_ONCE):
        high = min(low + _ROWS_AT_ONCE, top)
        corners = np.array([complex(left, low), complex(right, high)]) * pose.turn + shift
        upper_left = round(corners.real.min()), page.height - round(corners.imag.max())
        parts = raster.crop(left, low, right, high), mask.crop((0, top - high, mask.width, top - low))
        picture, within = (part.transpose(_TURNS[pose.turn]) for part in parts) if pose.turn != 1 else parts
        page.paste(picture, upper_left, within)


def _caption(strip: Strip, length: int, note: str) -> Caption:
    """After a bar of that length, with the note if there is room for it."""
    text = f"{length} mm     {note}"
    if len(text) * _LETTER + _CAPTION_GAP >= strip.length - length:
        text = f"{length} mm"
    middle = strip.start + strip.heading * (length + _CAPTION_GAP + len(text) * _LETTER / 2)
    return Caption(text, middle, strip.heading)


def _scale_bar(strip: Strip, length: int) -> list[Curve]:
    """A bar of exactly that length, with a block on alternate sides of it for every centimetre."""
    blocks = [rectangle(_BLOCK, 1).placed(complex(_BLOCK * step, -(step % 2))) for step in range(length // _BLOCK)]
    return [block.placed(strip.start, strip.heading) for block in blocks]
