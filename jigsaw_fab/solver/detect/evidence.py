"""Telling a piece's pixels from the background and from shadows on it.

A shadow is the background's own colour made darker, and it fades softly. So a piece shows itself by another
colour, by a sharp edge, or by being dark over more than a shadow's width.
"""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from jigsaw_fab.solver.detect.background import BLACK_LIFT, Background
from jigsaw_fab.solver.raster import Array, blur, channel_sum, morph, slope

_BAND_ROWS = 512  # a large picture is judged in bands, to bound memory
_BAND_MARGIN = 16  # rows: more than the blurs reach
_COLOR_BLUR, _FINE_BLUR, _SOFT_BLUR = 1.0, 0.7, 2.0  # pixels
_SOFT_WEIGHT = 1.25  # over 1, so that a shadow's soft edge has no sharpness at all

_NOISE_STRIDE = 3  # pixels between the samples of the background
_NOISE_QUANTILE = 0.95  # twice this much is the limit of noise
_LEAST_NOISE = np.array([3.0, 7.0, 1.2])  # levels of hue, brightness and sharpness; JPEG alone gives these
_PLAIN = 1.6  # limits of noise within which a colour is the background's

# A shade is the share of the light that is lost. A reach is half a width, in piece sizes.
_GREY_SHADE, _GREY_REACH = 0.12, 0.055  # a wide shadow may be this
_BROAD_SHADE, _BROAD_REACH = 0.22, 0.13  # no shadow is as wide
_DEEP_SHADE, _DEEP_REACH = 0.55, 0.035  # no shadow is as deep
_DEEP_LEVELS = 130  # darker as well, since a shade says little on a dark background
_SHADOW_TINT = 0.1  # how far a light shadow's hue may stray, for each level that it is darker


class Strictness(NamedTuple):
    """What counts as a piece, in multiples of the background's noise."""

    color: float
    edge: float
    grey: bool = False


@dataclass(frozen=True)
class Evidence:
    """Arrays of the picture's size."""

    strangeness: Array  # of the colour: 0 for the background and shadows, 1 at the limit of noise
    sharpness: Array  # 1 at the limit of noise
    darker: Array  # than the background, beyond noise
    plain: Array  # the background's hue, in light or in shadow
    broad_dark: Array  # too wide or too deep for a shadow
    grey: Array  # may be art, or a wide shadow

    def barrier(self, strictness: Strictness) -> Array:
        """Where the background cannot be."""
        barrier = (self.strangeness > strictness.color) | (self.sharpness > strictness.edge) | self.broad_dark
        return barrier | self.grey if strictness.grey else barrier


def weigh(image: Array, background: Background, piece_size: float) -> Evidence:
    color = cv2.resize(np.rint(background.color).astype(np.uint8), image.shape[1::-1])
    hue, brighter, sharp, shade = _features_in_bands(image, color)
    hue_noise, brightness_noise, sharp_noise = _noise_limits([hue, brighter, sharp], background.bare)

    darker = brighter < -brightness_noise
    deep = (shade > _DEEP_SHADE) & (brighter < -_DEEP_LEVELS)
    broad_dark = morph(darker & (shade > _BROAD_SHADE), cv2.MORPH_OPEN, _BROAD_REACH * piece_size)
    broad_dark |= morph(deep, cv2.MORPH_OPEN, _DEEP_REACH * piece_size)
    grey = morph(darker & (shade > _GREY_SHADE), cv2.MORPH_OPEN, _GREY_REACH * piece_size)

    hue_limit = hue_noise + _SHADOW_TINT * np.maximum(-brighter, 0) * (1 - shade)
    strangeness = np.maximum(hue / hue_limit, brighter / brightness_noise)
    plain = (strangeness < _PLAIN) & (shade < _DEEP_SHADE)
    return Evidence(strangeness, sharp / sharp_noise, darker, plain, broad_dark, grey)


def _noise_limits(features: list[Array], bare: Array) -> list[float]:
    """How large each feature gets on the bare background."""
    known = cv2.resize(bare.astype(np.uint8), features[0].shape[::-1], interpolation=cv2.INTER_NEAREST)
    grid = np.s_[::_NOISE_STRIDE, ::_NOISE_STRIDE]
    seen = np.abs([feature[grid][known[grid] > 0] for feature in features])
    return np.maximum(2 * np.quantile(seen, _NOISE_QUANTILE, axis=1), _LEAST_NOISE).tolist()


def _features_in_bands(image: Array, background: Array) -> Array:
    features = np.empty((4, *image.shape[:2]), np.float32)
    for top in range(0, len(image), _BAND_ROWS):
        start, bottom = max(top - _BAND_MARGIN, 0), top + _BAND_ROWS
        rows = slice(start, bottom + _BAND_MARGIN)
        features[:, top:bottom] = _features(image[rows], background[rows])[:, top - start : bottom - start]
    return features


def _features(image: Array, background: Array) -> Array:
    """Hue difference, brightness difference, sharpness and shade."""
    base = background.astype(np.float32) + BLACK_LIFT
    difference = blur(image, _COLOR_BLUR) - background
    level = np.sqrt(channel_sum(base * base))
    brighter = channel_sum(difference * base) / level
    hue = np.sqrt(np.maximum(channel_sum(difference * difference) - brighter**2, 0))
    return np.stack([hue, brighter, sharpness(image), -brighter / level])


def sharpness(image: Array) -> Array:
    """In levels for each pixel. More blur flattens a sharp edge, but hardly a soft one."""
    fine = blur(image, _FINE_BLUR)
    return np.maximum(slope(fine) - _SOFT_WEIGHT * slope(blur(fine, _SOFT_BLUR)), 0)
