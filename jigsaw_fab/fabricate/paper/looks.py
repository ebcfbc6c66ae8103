"""How a picture will look, when it is burnt into wood or lit from behind."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.solids.lithophane import Lithophane

_CHARRED, _SCORCHED, _BARE = "#26150a", "#8f6034", "#ead0a2"
_SHADOW, _GLOW, _LAMP = "#120a04", "#b07c42", "#fff8e6"


def as_burnt(grey: Picture) -> Picture:
    return replace(grey, image=ImageOps.colorize(grey.image, _CHARRED, _BARE, _SCORCHED), alpha=None)


def as_lit(lithophane: Lithophane, size: tuple[float, float]) -> Picture:
    """From the heights that are printed."""
    light = Image.fromarray((255 * lithophane.light_through(lithophane.heights)).astype(np.uint8))
    raster = replace(lithophane.raster, image=ImageOps.colorize(light, _SHADOW, _LAMP, _GLOW))
    return Picture(raster.crop(0, 0, *(round(side * raster.density) for side in size)), size, (0.5, 0.5))
