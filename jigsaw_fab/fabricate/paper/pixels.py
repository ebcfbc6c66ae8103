"""What the pictures of a puzzle's cuts share: their size, and curves as pixels."""

from collections.abc import Iterator

import numpy as np

from jigsaw_fab.geometry.chunks import few_at_a_time
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import flatten_all

_PIECE_PX = 60  # across a piece, within the two limits on the longer side
_SMALLEST_PX, _LARGEST_PX = 1600, 3400
FINER = 2  # lines are drawn this much larger and scaled down, to smooth them
FLATNESS_PX = 0.2  # between an arc and its chords: too little to see


def usual_longest_px(longest: float, pitch: float) -> float:
    return np.clip(_PIECE_PX * longest / pitch, _SMALLEST_PX, _LARGEST_PX)


def in_pixels(curves: list[Curve], density: float, height_px: int) -> Iterator[list[float]]:
    for some in few_at_a_time(curves):
        points, owners = flatten_all(some, FLATNESS_PX / density)
        pixels = np.stack([points.real * density, height_px - points.imag * density], axis=-1)
        yield from (part.ravel().tolist() for part in np.split(pixels, np.flatnonzero(np.diff(owners)) + 1))
