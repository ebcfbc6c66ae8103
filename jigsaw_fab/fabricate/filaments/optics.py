"""The colour of filaments that lie on one another, by Beer and Lambert's law. Colours are in linear RGB."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import ImageColor

from jigsaw_fab.artwork.photos.spaces import srgb_curve
from jigsaw_fab.geometry.curve import Floats, Ints
from jigsaw_fab.machines.spools import Spool

_HIDING = 0.1  # of its transmission distance: so much filament, seen from the front, leaves a tenth of what is below
_UNSEEN = 0.05  # of black under white: 2 in lightness, which the eye hardly tells


def colors_of(spools: Sequence[Spool]) -> Floats:
    return srgb_curve(np.array([ImageColor.getrgb(each.color) for each in spools]) / 255)


def covered(below: Floats, spools: Sequence[Spool], which: Ints | int, thickness: float | Floats) -> Floats:
    """What is seen where one of the spools is laid over those colours."""
    own, td = colors_of(spools)[which], np.array([each.td for each in spools])[which]
    return own + (below - own) * np.asarray(10 ** (-thickness / (_HIDING * td)))[..., None]


def distance_that_hides_at(thickness: float) -> float:
    """The transmission distance of a filament that hides from the eye at that thickness."""
    return thickness / _HIDING / -math.log10(_UNSEEN)


def as_srgb(colors: Floats) -> Ints:
    return np.searchsorted(srgb_curve((np.arange(255) + 0.5) / 255), colors).astype(np.uint8)
