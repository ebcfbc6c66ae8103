"""A person's or a pet's head, as the areas that matter to a cut or a crop."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.geometry.shapes import stretched

_ROUND = np.exp(2j * np.pi * np.arange(32) / 32)


class Head(NamedTuple):
    """From the photo's top left. A detector gives it in pixels."""

    face: shapely.Polygon
    whole: shapely.Polygon  # with its hair or its ears
    features: tuple[shapely.Polygon, ...]  # the eyes, and the mouth or the nose, each with an allowance for error

    def mapped(self, change: Callable[[shapely.Geometry], shapely.Geometry]) -> "Head":
        return Head(change(self.face), change(self.whole), tuple(map(change, self.features)))


def oval(middle: complex, width: float, height: float, turn: complex = 1) -> shapely.Polygon:
    return shapely.Polygon(to_xy(middle + turn * stretched(_ROUND, width, height) / 2))
