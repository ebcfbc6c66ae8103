"""The printed page that lines up with a load: the picture, two marks and scale bars."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw

from jigsaw_fab.artwork.photos.picture import Picture, Raster
from jigsaw_fab.artwork.photos.press import Press
from jigsaw_fab.fabricate.arrange.loads import Load
from jigsaw_fab.fabricate.arrange.nest import Pose
from jigsaw_fab.fabricate.arrange.page import Page, Strip, mark
from jigsaw_fab.fabricate.cut.drawing import cuts_of
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.shapes import rectangle
from jigsaw_fab.machines.profile import Profile

LOW_DPI = 150
TEXT_SIZE = 2.5  # mm
CUT_LINES = ((1, 0.8), (0, 0.3))  # grey and width: black on white shows on any picture
_LETTER = 0.55 * TEXT_SIZE  # about the width of one
_DENSITIES = (12, 10, 8, 6, 4, 2)  # pixels to a millimetre; even, so that the page's lattice is whole pixels
_BLANK_DENSITY = 6  # of a sheet that has only lines
_CHEAP_PIXELS = 16e6  # so many take no time worth saving
_MOST_PIXELS = 120e6  # bounds memory
_TURNS = {1j: Image.Transpose.ROTATE_90, -1: Image.Transpose.ROTATE_180, -1j: Image.Transpose.ROTATE_270}
_ROUNDING = 1e-6  # pixels of error that must not add a whole one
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


def sheet_density(picture: Picture, pages: list[Page]) -> int:
    """305 dpi, unless that is both costly and more than the photo has."""
    area = max([math.prod(picture.size), *(page.width * page.height for page in pages)])
    for density in _DENSITIES:
        pixels = area * density**2
        if pixels <= _CHEAP_PIXELS or (pixels <= _MOST_PIXELS and density - 2 < picture.density):
            return density
    return _DENSITIES[-1]


def photo_sheet(load: Load, raster: Raster | None, note: str, press: Press | None) -> PhotoSheet:
    """The raster must reach as far past the puzzle as the profile's bleed."""
    page, profile = load.page, load.profile
    density = raster.density if raster else _BLANK_DENSITY
    image = Image.new("RGB", (round(page.width * density), round(page.height * density)), "white")
    if raster:
        lay_picture(image, raster, load, _printed_areas(load))
    shapes, captions = [mark(centre) for centre in page.marks], []
    for strip in page.strips:
        if length := bar_length(strip):
            shapes += _scale_bar(strip, length)
            captions.append(_caption(strip, length, note))
    cuts = [cut for cuts in cuts_of(load) for cut in cuts] if profile.print_cuts else []
    return PhotoSheet(profile, press, page, image, shapes, captions, cuts)


def lay_picture(page: Image.Image, raster: Raster, load: Load, areas: Sequence[shapely.Geometry]) -> None:
    """Within an area for each piece, or within one for all of an assembled load."""
    for area, pose in zip(areas, load.poses, strict=False):
        for part in polygons_of(area):
            _paste(page, raster, part, pose)


def bar_length(strip: Strip) -> int:
    """Of the longest scale bar that has room there, or 0."""
    return next((length for length in _BAR_LENGTHS if length + _CAPTION_ROOM <= strip.length), 0)


def _printed_areas(load: Load) -> list[shapely.Polygon]:
    """Each spread piece with its own bleed, or all of an assembled load with one."""
    if load.lies_apart:
        return list(shapely.buffer(load.tiling.polygons, load.profile.piece_bleed, quad_segs=6))
    bounds = shapely.box(*shapely.total_bounds(load.frame.outside if load.frame else load.tiling.polygons).round(2))
    return [bounds.buffer(load.profile.bleed, join_style="mitre")]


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
    corners = np.array([complex(left, bottom), complex(right, top)]) * pose.turn + pose.shift * raster.density
    upper_left = round(corners.real.min()), page.height - round(corners.imag.max())
    parts = raster.crop(left, bottom, right, top), mask
    picture, mask = (part.transpose(_TURNS[pose.turn]) for part in parts) if pose.turn != 1 else parts
    page.paste(picture, upper_left, mask)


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
