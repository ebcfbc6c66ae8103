"""Bringing out what a few flat colours would lose: the features of a face, and the edge of a figure.

Pictures are in Lab, and lengths in pixels.
"""

import numpy as np
from scipy import ndimage

from jigsaw_fab.geometry.curve import Floats

_STRAYS = 0.5  # percent of the pixels, at each end of the range
_DARKEST, _LIGHTEST = 4, 94  # that those ends are drawn to
_MOST_STRETCH = 1.9
_LOCAL_CONTRAST = 0.6  # brings out the shapes that a few tones would merge
_LOCAL_PARTS = 12  # across the picture: contrast is judged within one of so many
_SKIN_HUE, _SKIN_SPREAD = np.radians(45), np.radians(28)  # skin of every shade has about this hue
_SKIN_CHROMA = (4, 12, 45, 60)  # from none of it, to all, and to none again
_FEATURE, _FEATURE_PARTS = 3.0, 90  # nozzles across an eye or a mouth; or one part in so many of the picture, if more
_FEATURE_GAIN, _SKIN_GAIN = 0.9, 2.6  # of what is darker than its surroundings: anywhere, and besides on skin
_GRAIN = 1.2  # of lightness: less is only noise
_BUSY = 6.0  # the mean difference from their surroundings, at which features get half their gain: foliage has none
_EDGE, _EDGE_BLUR = 9.0, 1.6  # the step in colour that is the edge of a figure; and nozzles over which it is judged
_OUTLINE = 16  # of lightness, taken from the darker side of such an edge


def with_full_range(lab: Floats) -> Floats:
    """A dim photo would otherwise ask for several filaments that are all nearly black."""
    dark, light = np.percentile(lab[::3, ::3, 0], (_STRAYS, 100 - _STRAYS))
    stretch = np.clip((_LIGHTEST - _DARKEST) / max(light - dark, 1), 1, _MOST_STRETCH)
    pivot = np.clip(dark * (100 - _DARKEST) / max(100 - light + dark, 1), dark, light)
    lightness = np.clip(pivot + stretch * (lab[..., 0] - pivot), 0, 100)
    return np.dstack([lightness, lab[..., 1:] * np.sqrt(stretch)]).astype(np.float32)


def skin_likeness(lab: Floats, nozzle_px: float) -> Floats:
    """From 0 to 1. It is spread a little, so that it covers the eyes and the mouth too."""
    a, b = (ndimage.gaussian_filter(lab[..., band], _FEATURE * nozzle_px) for band in (1, 2))
    hue = np.exp(-(((np.arctan2(b, a) - _SKIN_HUE) / _SKIN_SPREAD) ** 4))
    return (hue * np.interp(np.hypot(a, b), _SKIN_CHROMA, (0, 1, 1, 0))).astype(np.float32)


def emphasised(lab: Floats, skin: Floats, nozzle_px: float) -> Floats:
    lightness, side = lab[..., 0], max(lab.shape)
    broad = lightness - ndimage.uniform_filter(lightness, side // _LOCAL_PARTS + 1)
    reach = max(_FEATURE * nozzle_px, side / _FEATURE_PARTS / 2)
    fine = lightness - ndimage.gaussian_filter(lightness, reach)
    calm = 1 / (1 + (ndimage.uniform_filter(np.abs(fine), round(8 * reach)) / _BUSY) ** 2)
    # A line of one pixel is widened to what a nozzle lays, or it would be taken out again.
    darker = ndimage.minimum_filter(np.minimum(fine + _GRAIN, 0), round(nozzle_px))
    features = darker * (_FEATURE_GAIN * calm + _SKIN_GAIN * skin * np.sqrt(calm))
    outlines = _OUTLINE * calm * _edge_strength(lab, nozzle_px) * (fine < 0)
    toned = lightness + _LOCAL_CONTRAST * broad + features - outlines
    return np.dstack([np.maximum(toned, 0), lab[..., 1:]]).astype(np.float32)


def _edge_strength(lab: Floats, nozzle_px: float) -> Floats:
    """From 0 to 1."""
    blur = _EDGE_BLUR * nozzle_px
    slopes = [ndimage.gaussian_gradient_magnitude(lab[..., band], blur) for band in range(3)]
    step = np.linalg.norm(slopes, axis=0) * blur * np.sqrt(2 * np.pi)
    return np.clip(step / _EDGE - 1, 0, 1)
