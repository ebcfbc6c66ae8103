"""Bicubic resampling of a part of a photo, which may reach past its edges. Pillow's takes twice as long."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import Floats, Ints

_REACH = 2  # pixels each way, of the coarser of the two pictures
_ROWS_AT_ONCE = 128  # so that a large photo is never copied whole


class _Taps(NamedTuple):
    """For each new pixel along one axis, a row of old ones."""

    places: Ints
    weights: Floats


def resampled(photo: Image.Image, box: Floats, size: tuple[int, int], *, repeats: bool) -> Image.Image:
    """The box has the left, top, right and bottom. Beyond the photo lies its repeat, or else its reflection."""
    across, down = (_taps(box[axis], box[axis + 2], size[axis], photo.size[axis], repeats) for axis in (0, 1))
    image = Image.new(photo.mode, size, None)
    for top in range(0, image.height, _ROWS_AT_ONCE):
        rows = slice(top, top + _ROWS_AT_ONCE)
        image.paste(_band(photo, across, _Taps(down.places[rows], down.weights[rows])), (0, top))
    return image


def _taps(start: float, stop: float, count: int, side: int, repeats: bool) -> _Taps:
    step = (stop - start) / count
    middles, width = start + step * (np.arange(count)[:, None] + 0.5) - 0.5, max(step, 1)
    places = np.floor(middles - _REACH * width).astype(int) + 1 + np.arange(math.ceil(2 * _REACH * width))
    away = np.minimum(np.abs(places - middles) / width, _REACH)
    weights = np.where(away < 1, (1.5 * away - 2.5) * away**2 + 1, -0.5 * (away - 1) * (away - 2) ** 2)  # Catmull-Rom
    places = places % side if repeats else np.minimum(places % (2 * side), (-1 - places) % (2 * side))
    return _Taps(places, (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32))


def _band(photo: Image.Image, across: _Taps, down: _Taps) -> Image.Image:
    rows, row_of = np.unique(down.places, return_inverse=True)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    left, right, channels = across.places.min(), across.places.max() + 1, len(photo.getbands())
    pixels = b"".join(photo.crop((left, run[0], right, run[-1] + 1)).tobytes() for run in runs)
    (width, column_taps), (height, row_taps) = across.places.shape, down.places.shape
    found = np.empty(width * height * channels, np.uint8)
    old = {"pixels": np.frombuffer(pixels, np.uint8), "width": right - left, "channels": channels}
    in_rows = {"rows": row_of, "row_weights": down.weights, "new_height": height, "row_taps": row_taps}
    in_columns = {
        "columns": (across.places - left) * channels,
        "column_weights": across.weights,
        "column_taps": column_taps,
    }
    kernels.run("resample", **old, **in_rows, **in_columns, new_width=width, found=found)
    return Image.frombytes(photo.mode, (width, height), found.data)
