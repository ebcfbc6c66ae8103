"""The picture straight on the board, on a sheet's own page: burnt in by the laser, or printed in UV ink."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageFilter

from jigsaw_fab.artwork.photos.picture import Raster
from jigsaw_fab.fabricate.arrange.loads import Load
from jigsaw_fab.fabricate.arrange.page import mark
from jigsaw_fab.fabricate.paper.masks import area_mask
from jigsaw_fab.fabricate.paper.photo_sheet import lay_picture
from jigsaw_fab.geometry.polylines import to_polygon

_BURNT_BLEED = 0.3  # mm past a piece: the laser cuts where it engraves, so little is needed
_SPREAD_OF_A_DOT = 1.45  # a burnt dot is wider than its line, so the share that is burnt is the darkness to this power
_MOST_BURNT = 0.94  # of the darkest part, so that it keeps some grain
_CHOKE = 0.1  # mm by which the white stops short of the colour, so that it never shows beside it
_FINER = 4  # marks are drawn this much larger and scaled down


class InkSheet(NamedTuple):
    """Each covers the page exactly, and is clear where no ink goes."""

    color: Image.Image
    white: Image.Image


def engraving_density(line_spacing: float) -> int:
    """Pixels to a millimetre of the grey picture: even, as the page's lattice needs, and no coarser than the lines."""
    return 2 * math.ceil(1 / line_spacing / 2 - 1e-6)


def burnt_sheet(load: Load, grey: Raster) -> Image.Image:
    """One pixel to a line, black where the laser fires."""
    page, spacing = load.page, load.profile.line_spacing
    sheet = Image.new("L", _size(load, grey.density), "white")
    lay_picture(sheet, grey, load, _covered(load, _BURNT_BLEED, _BURNT_BLEED, framed=False))
    sheet = sheet.resize((round(page.width / spacing), round(page.height / spacing)), Image.Resampling.BILINEAR)
    burnt = _MOST_BURNT * (1 - np.arange(256) / 255) ** _SPREAD_OF_A_DOT
    return sheet.point((255 * (1 - burnt)).round().tolist()).convert("1", dither=Image.Dither.FLOYDSTEINBERG)


def ink_sheet(load: Load, raster: Raster) -> InkSheet:
    color = Image.new("RGBA", _size(load, raster.density), (255, 255, 255, 0))
    lay_picture(color, raster, load, _covered(load, load.profile.bleed, load.profile.piece_bleed, framed=True))
    choke = 2 * max(round(_CHOKE * raster.density), 1) + 1
    inked = color.getchannel("A").filter(ImageFilter.BoxBlur(choke // 2)).point(lambda cover: 255 * (cover == 255))
    for centre in load.page.marks:
        _draw_mark(color, centre, raster.density)
    return InkSheet(color, Image.merge("RGBA", [inked] * 4))


def _size(load: Load, density: float) -> tuple[int, int]:
    return round(load.page.width * density), round(load.page.height * density)


def _covered(load: Load, bleed: float, piece_bleed: float, *, framed: bool) -> list[shapely.Geometry]:
    if load.profile.spread:
        return list(shapely.buffer(load.tiling.polygons, piece_bleed, quad_segs=4))
    shape = load.frame.outside if load.frame and framed else to_polygon(load.tiling.outline)
    return [shape.buffer(bleed, quad_segs=4)]


def _draw_mark(page: Image.Image, centre: complex, density: float) -> None:
    area = shapely.make_valid(to_polygon([mark(centre)]))
    left, bottom, right, top = (round(side * density) for side in area.buffer(1 / density).bounds)
    size = _FINER * (right - left), _FINER * (top - bottom)
    mask = area_mask(area, size, _FINER * density, complex(left, bottom) / density).reduce(_FINER)
    ink = Image.new("RGBA", mask.size, "black")
    ink.putalpha(mask)
    page.alpha_composite(ink, (left, page.height - top))
