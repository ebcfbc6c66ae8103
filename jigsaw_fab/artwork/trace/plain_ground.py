"""The subject of a photo or a drawing on a plain background."""

import cv2
import numpy as np
import scipy

from jigsaw_fab.artwork.photos.lab import to_lab
from jigsaw_fab.geometry.curve import Flags, Floats

_RIM = 0.03  # of the shorter side: where the background is read
_FITS = 4  # each leaves out what the last showed to be subject
_LEAST_PLAIN = 0.8  # of the rim above the foot, where a portrait has its shoulders
_WELL_WITHIN = 0.66  # of the least difference of a subject, for the rim to be plain there
# Colours are in CIELAB.
_LEAST_DIFFERENCE, _MOST_DIFFERENCE = 7, 16  # of the subject from the background
_OVER_NOISE = 4  # times the background's own median difference
_SHADOW_DEPTH, _SHADOW_SLOPE = 22, 0.9  # the most that a shadow darkens, and does so in one pixel
_FRINGE = 7  # pixels over which an edge is blurred; it lies where the difference is half of the greatest there
_EDGE_SLOPE, _MOST_SOFT = 2.0, 0.01  # the least change of an edge in one pixel; and the share of an outline with less


def on_plain_ground(colors: np.ndarray) -> Flags | None:
    """The pixels that stand out. None if the background is not plain."""
    lab = to_lab(cv2.GaussianBlur(colors, (0, 0), 1))
    width = max(1, round(_RIM * min(lab.shape[:2])))
    on_rim = np.ones(lab.shape[:2], bool)
    on_rim[width:-width, width:-width] = False
    away = lab - _background(lab, on_rim)
    difference = np.linalg.norm(away, axis=-1)
    least = np.clip(_OVER_NOISE * np.median(difference[on_rim]), _LEAST_DIFFERENCE, _MOST_DIFFERENCE)
    if np.mean(difference[:-width][on_rim[:-width]] < _WELL_WITHIN * least) < _LEAST_PLAIN:
        return None
    is_background = difference < least
    slope = scipy.ndimage.gaussian_gradient_magnitude(lab[..., 0], 1)
    is_grey = np.linalg.norm(away[..., 1:], axis=-1) < least
    may_be_shadow = is_grey & (away[..., 0] < 0) & (away[..., 0] > -_SHADOW_DEPTH) & (slope < _SHADOW_SLOPE)
    # A shadow fades into the background, where a pale subject is parted from it by an edge.
    is_open = is_background & (slope < _SHADOW_SLOPE)
    is_fringe = difference < scipy.ndimage.maximum_filter(difference, _FRINGE) / 2
    return ~(is_background | is_fringe | scipy.ndimage.binary_propagation(is_open, mask=is_open | may_be_shadow))


def _background(lab: Floats, on_rim: Flags) -> Floats:
    """A smooth surface through the rim, since no wall or paper is lit evenly."""
    y, x = np.mgrid[-1 : 1 : 1j * lab.shape[0], -1 : 1 : 1j * lab.shape[1]].astype(np.float32)
    terms = np.stack([np.ones_like(x), x, y, x * y, x**2 + y**2], axis=-1)
    rim, rim_terms = lab[on_rim], terms[on_rim]
    misses = np.linalg.norm(rim - np.median(rim, axis=0), axis=-1)
    for _ in range(_FITS):
        is_plain = misses <= max(2 * np.median(misses), 1)
        weights = np.linalg.lstsq(rim_terms[is_plain], rim[is_plain])[0]
        misses = np.linalg.norm(rim - rim_terms @ weights, axis=-1)
    return terms @ weights


def is_crisp(subject: Flags, colors: np.ndarray) -> bool:
    """Whether its outline runs along real edges. A shadow or a sheen that it has taken along fades away instead."""
    slopes = [scipy.ndimage.gaussian_gradient_magnitude(band, 1.2) for band in np.moveaxis(to_lab(colors), -1, 0)]
    slope = np.linalg.norm(slopes, axis=0)
    rim = subject & ~scipy.ndimage.binary_erosion(subject, border_value=1)
    return bool(rim.any() and np.mean(scipy.ndimage.maximum_filter(slope, 5)[rim] < _EDGE_SLOPE) < _MOST_SOFT)
