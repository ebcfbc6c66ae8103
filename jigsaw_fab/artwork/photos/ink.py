"""Printing a caption over a picture, so that it can be read on any ground."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter

from jigsaw_fab.geometry.areas import polygons_of

_INKS = {True: ("#FFFFFF", "#000000"), False: ("#1C1A17", "#FFFFFF")}  # of a light one and a dark one, with their glows
# Levels of grey, from 0 to 255. On a ground within these, the ink has the contrast of 4.5 that WCAG asks for text.
_BEHIND_LIGHT, _BEHIND_DARK = 105, 150
_WORST = 97  # the percentile of the ground that must be so
_GLOW, _BLUR = 0.13, 0.07  # capitals by which the glow reaches past a letter, and fades
_LEAST_GLOW = 0.2
_MILKY = 0.35  # a stronger white glow looks like fog, where a dark one looks like a shadow
_FINER = 3  # letters are drawn this much larger and scaled down, to smooth them
_MOST_FINE_PIXELS = 60e6


class Lettering(NamedTuple):
    area: shapely.Geometry  # on the puzzle's plane
    capital: float  # mm


class Ink(NamedTuple):
    is_light: bool
    glow: float  # its opacity


def ink_for(lettering: Lettering, image: Image.Image, density: float, corner: complex) -> Ink:
    """The one that needs the fainter glow on that picture, whose lower left is at the corner."""
    box, near = _mask(lettering.area.buffer(_GLOW * lettering.capital), image, density, corner)
    levels = np.asarray(image.crop(box).convert("L"))[np.asarray(near) > 0]
    darkest, lightest = np.percentile(levels, (100 - _WORST, _WORST)) if levels.size else (0, 255)
    light, dark = 1 - _BEHIND_LIGHT / max(lightest, 1), 1 - (255 - _BEHIND_DARK) / max(255 - darkest, 1)
    is_light = bool(light <= dark or dark > _MILKY)
    return Ink(is_light, float(max(light if is_light else dark, _LEAST_GLOW)))


def print_on(image: Image.Image, lettering: Lettering, ink: Ink, density: float, corner: complex) -> None:
    (color, glow_color), blur = _INKS[ink.is_light], _BLUR * lettering.capital
    box, glow = _mask(lettering.area.buffer(_GLOW * lettering.capital + blur, 4), image, density, corner, 3 * blur)
    soft = glow.filter(ImageFilter.GaussianBlur(float(blur * density)))
    image.paste(glow_color, box, soft.point(lambda cover: cover * ink.glow))
    image.paste(color, *_mask(lettering.area, image, density, corner))


def _mask(
    area: shapely.Geometry, image: Image.Image, density: float, corner: complex, margin: float = 0
) -> tuple[tuple[int, int, int, int], Image.Image]:
    """A box of the image's pixels, and how much of each the area covers."""
    placed = shapely.transform(
        area, lambda xy: (xy - (corner.real, corner.imag)) * (density, -density) + (0, image.height)
    )
    left, top, right, bottom = np.add(placed.bounds, np.multiply((-1, -1, 1, 1), margin * density)).tolist()
    box = math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
    width, height = box[2] - box[0], box[3] - box[1]
    finer = _FINER if width * height * _FINER**2 < _MOST_FINE_PIXELS else 1
    draw = ImageDraw.Draw(mask := Image.new("L", (finer * width, finer * height)))
    for polygon in sorted(polygons_of(placed), key=lambda polygon: -polygon.envelope.area):
        for index, ring in enumerate(shapely.get_rings(polygon)):
            corners = finer * (shapely.get_coordinates(ring) - box[:2]) - 0.5
            draw.polygon(corners.ravel().tolist(), 0 if index else 255)
    return box, mask.reduce(finer)
