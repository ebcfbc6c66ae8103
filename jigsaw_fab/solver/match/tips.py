"""The locks of grown pieces, whose limbs and bays run into each other. Each tip is one, with the rim around it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.raster import Array

# Lengths along a rim are in steps.
_GROWN = 7.4  # a rim's length over the root of its area; with knobs it is about 6.4
_TIP_REACH, _TIP_BLUR, _TIP_WINDOW = 16, 3.0, 31
_TIP = np.radians(68)  # the least that a rim turns over that reach
_HALF_LOBE, _HALF_SIDE = 16, 45
_CORNER_REACH, _CORNER = 3, np.radians(38)  # no tip turns as sharply


class Lock(NamedTuple):
    """On one rim, with the fields that `Locks` has."""

    is_knob: bool
    lobe: tuple[int, int]
    side: tuple[int, int]
    cornered: tuple[bool, bool]


def are_grown(outlines: list[Array]) -> bool:
    return bool(np.median([ring.length(each) / np.sqrt(abs(ring.area(each))) for each in outlines]) > _GROWN)


def tips_of(outline: Array) -> Iterator[Lock]:
    bend, sharp = ring.smooth(ring.turning(outline, _TIP_REACH), _TIP_BLUR), ring.turning(outline, _CORNER_REACH)
    is_corner = (sharp > _CORNER) & ring.peaks(sharp)
    is_tip = (abs(bend) > _TIP) & (abs(bend) == maximum_filter1d(abs(bend), _TIP_WINDOW, mode="wrap"))
    steps = np.arange(_HALF_SIDE + 1)
    for tip in np.flatnonzero(is_tip).tolist():
        corners = [steps[is_corner.take(tip + way * steps, mode="wrap")] for way in (-1, 1)]
        left, right = (int(some.min(initial=_HALF_SIDE)) for some in corners)
        if min(left, right) > _HALF_LOBE / 2:
            lobe = tip - _HALF_LOBE, tip + _HALF_LOBE
            yield Lock(bend[tip] > 0, lobe, (tip - left, tip + right), (left < _HALF_SIDE, right < _HALF_SIDE))
