"""A choice for each pixel, in patches that a nozzle can lay."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy import ndimage

from jigsaw_fab.geometry.curve import Floats, Ints

_BLUR = 0.4  # nozzles over which neighbours have a say
_SMALLEST_SPOT = 3  # square nozzles
_PINCH_ROUNDS = 20  # at most; mending one pinch can make another


def cheapest_patches(costs: Sequence[Floats], nozzle_px: float) -> Ints:
    """Each pixel's cheapest choice. What is too thin or too small goes to its nearest neighbour."""
    labels = np.argmin([cv2.GaussianBlur(each.astype(np.float32), (0, 0), _BLUR * nozzle_px) for each in costs], axis=0)
    brush, kept = _brush(nozzle_px), np.zeros(labels.shape, bool)
    for index in range(len(costs)):
        spots, _ = ndimage.label(cv2.morphologyEx((labels == index).view(np.uint8), cv2.MORPH_OPEN, brush))
        large = np.bincount(spots.ravel()) >= _SMALLEST_SPOT * nozzle_px**2
        kept |= (spots > 0) & large[spots]
    nearest = ndimage.distance_transform_edt(~kept, return_distances=False, return_indices=True)
    return _without_pinches(labels[tuple(nearest)])


def printable_levels(levels: Ints, nozzle_px: float) -> Ints:
    """Of a relief. A step may be narrow, but no layer has an island or a hole that is."""
    brush = _brush(nozzle_px)
    filled = cv2.morphologyEx(cv2.medianBlur(levels.astype(np.uint8), len(brush)), cv2.MORPH_CLOSE, brush)
    return _without_pinches(np.asarray(cv2.morphologyEx(filled, cv2.MORPH_OPEN, brush), np.uint8))


def _brush(nozzle_px: float) -> Ints:
    """Wider than the nozzle, and odd, so that it has a middle."""
    return np.ones((int(nozzle_px) + 1 | 1,) * 2, np.uint8)


def _without_pinches(labels: Ints) -> Ints:
    """Where four borders meet, two bodies of one colour could touch along a line, which no mesh allows."""
    for _ in range(_PINCH_ROUNDS):
        a, b, c, d = labels[:-1, :-1], labels[:-1, 1:], labels[1:, :-1], labels[1:, 1:]
        if not (pinched := (a != b) & (a != c) & (b != d) & (c != d)).any():
            break
        b[pinched] = a[pinched]
    return labels
