"""Where a box of given proportions can be largest within an area."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Points
from jigsaw_fab.geometry.polylines import from_xy, to_points, to_xy

_PRECISION = 0.02  # of the area's width
_NEARLY = 0.92  # of the largest: a box that is so large in the very middle is taken there
_GROWTHS = 1.04 ** np.arange(14)  # by which a box may outgrow the circle that it was fitted in
_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2


class Box(NamedTuple):
    middle: complex
    height: float


def largest_box(area: shapely.Geometry, aspect: float, angle_deg: float = 0) -> Box:
    """For a box that is `aspect` times as wide as high, and turned by that angle. It may miss the largest a little."""
    turn = np.exp(1j * np.radians(angle_deg))

    def squeezed(points: Points) -> Points:
        level = points / turn
        return level.real / aspect + 1j * level.imag

    square = shapely.transform(area, lambda xy: to_xy(squeezed(from_xy(xy))))
    circle = shapely.maximum_inscribed_circle(square, _PRECISION * square.area / square.length)
    spot, radius = complex(to_points(circle)[0]), circle.length
    if square.contains(centre := square.centroid) and (room := square.boundary.distance(centre)) > _NEARLY * radius:
        spot, radius = complex(centre.x, centre.y), room
    sides = np.sqrt(2) * radius * _GROWTHS
    fits = shapely.contains(square, shapely.polygons(to_xy(spot + sides[:, None] * _CORNERS)))
    return Box(complex(spot.real * aspect, spot.imag) * turn, float(sides[fits].max(initial=sides[0])))
