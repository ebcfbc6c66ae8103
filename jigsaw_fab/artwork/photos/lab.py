"""Colours in CIELAB, where a distance is about what the eye sees. Lightness runs from 0 to 100."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from jigsaw_fab.geometry.curve import Floats


def to_lab(pixels: ArrayLike) -> Floats:
    """From rows of sRGB, 0 to 255."""
    return np.asarray(cv2.cvtColor(np.asarray(pixels, np.float32) / 255, cv2.COLOR_RGB2Lab), np.float32)


def linear_to_lab(colors: Floats) -> Floats:
    """From linear RGB, 0 to 1, in an array of any shape."""
    lab = cv2.cvtColor(np.asarray(colors, np.float32).reshape(1, -1, 3), cv2.COLOR_LRGB2Lab)
    return np.asarray(lab, np.float32).reshape(colors.shape)
