"""A picture in one colour, for wood that is burnt or plastic that is lit from behind."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageFilter

from jigsaw_fab.artwork.photos.picture import Picture

_STRAYS = 0.5  # percent of the pixels, at each end of the range, that may be lost
_LEAST_RANGE = 40  # of 255: a flatter picture is not stretched further
_MIDDLE, _MOST_BENT = 0.5, (0.6, 1.3)  # the tone that the median is drawn toward, and the powers that may take it there
_BROAD, _BROAD_GAIN = 0.03, 45  # of the longer side, and percent: contrast between neighbouring shapes
_FINE, _FINE_GAIN = 0.5, 110  # mm, and percent: edges that the beam or the plastic will blur
_WORKING_DENSITY = 10  # pixels to a millimetre, at most
_GLANCE = 2  # pixels to a millimetre, in judging the tones


def in_grey(picture: Picture) -> Picture:
    """With the whole range of tones, and sharpened, since both ways show far fewer tones than paper does."""
    grey = picture.image.convert("L")
    grey = grey.reduce(max(int(picture.density / _WORKING_DENSITY), 1))
    picture = replace(picture, image=grey, alpha=picture.alpha and picture.alpha.resize(grey.size))
    shown = np.asarray(picture.raster(_GLANCE).image)
    dark, median, light = np.percentile(shown, (_STRAYS, 50, 100 - _STRAYS))
    dark, light = min(dark, max(light - _LEAST_RANGE, 0)), max(light, _LEAST_RANGE)
    middle = np.clip((median - dark) / (light - dark), 0.05, 0.95)
    power = np.clip(np.sqrt(np.log(_MIDDLE) / np.log(middle)), *_MOST_BENT)
    levels = 255 * np.clip((np.arange(256) - dark) / (light - dark), 0, 1) ** power
    toned: Image.Image = grey.point(levels.round().tolist())
    for radius, gain in ((_BROAD * max(picture.size), _BROAD_GAIN), (_FINE, _FINE_GAIN)):
        toned = toned.filter(ImageFilter.UnsharpMask(radius * picture.density, gain, threshold=0))
    return replace(picture, image=toned)
