"""Operations on Shapely areas that it has no single call for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Points
from jigsaw_fab.geometry.polylines import from_xy, to_points, to_xy

_PRECISION = 0.02  # of the area's width
_NEARLY = 0.92  # of the largest: a box that is so large in the very middle is taken there
_CALM = 1.06  # its outline, over a string round it
_STOUT = 0.8  # of an area's roomiest circle
_GROWTHS = 1.04 ** np.arange(14)  # by which a box may outgrow the circle that it was fitted in
_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2


def polygons_of(area: shapely.Geometry) -> list[shapely.Polygon]:
    """Its parts that have an area, the largest first."""
    parts = shapely.get_parts(shapely.get_parts(area))
    return sorted((part for part in parts if part.area > 0), key=lambda part: -part.area)


def sides_of(area: shapely.Geometry) -> tuple[float, float]:
    """The width and the height of its bounds."""
    left, bottom, right, top = area.bounds
    return right - left, top - bottom


def middle_of(area: shapely.Geometry) -> complex:
    """Of its bounds."""
    left, bottom, right, top = area.bounds
    return complex(left + right, bottom + top) / 2


def fitting_scale(width: float, height: float, sides: Sequence[float]) -> float:
    """For the longer side, or for a width and a height to fit within."""
    return min(sides[0] / width, sides[1] / height) if len(sides) == 2 else sides[0] / max(width, height)


def without_holes(area: shapely.Geometry) -> shapely.Geometry:
    return shapely.union_all([shapely.Polygon(part.exterior) for part in polygons_of(area)])


def opened(area: shapely.Geometry, width: float) -> shapely.Geometry:
    """Without what is narrower than the width."""
    return area.buffer(-width / 2).buffer(width / 2)


def closed(area: shapely.Geometry, width: float) -> shapely.Geometry:
    """With the gaps narrower than the width filled."""
    return area.buffer(width / 2).buffer(-width / 2)


def transformed(area: shapely.Geometry, shift: complex = 0, turn: complex = 1) -> shapely.Geometry:
    """Multiplied by `turn`, then shifted, as `Curve.placed` does."""
    return shapely.transform(area, lambda xy: to_xy(from_xy(xy) * turn + shift))


def filled(paths: Sequence[Points], *, even_odd: bool) -> shapely.Geometry:
    """The area that these closed paths paint, by the even-odd or the non-zero rule."""
    rings = [np.append(path, path[0]) for path in paths if len(path) > 2]
    if not rings:
        return shapely.Polygon()
    noded = shapely.union_all([shapely.LineString(to_xy(ring)) for ring in rings])
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(noded)))
    starts, ends = np.concatenate([ring[:-1] for ring in rings]), np.concatenate([ring[1:] for ring in rings])
    painted = []
    for face, point in zip(faces, to_points(shapely.point_on_surface(faces)), strict=True):
        winding = _winding(starts, ends, point)
        if winding % 2 if even_odd else winding:
            painted.append(face)
    return shapely.union_all(painted)


def _winding(starts: Points, ends: Points, point: complex) -> int:
    """How often these edges go round the point: of those that pass to its right, the rising less the falling."""
    level = (starts.imag <= point.imag) != (ends.imag <= point.imag)
    a, b = starts[level] - point, ends[level] - point
    rising = np.sign(b.imag - a.imag)
    to_the_right = np.sign((a.conj() * b).imag) == rising
    return int(rising[to_the_right].sum())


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


def stout_spot(face: shapely.Polygon, least: float, avoided: shapely.Geometry) -> complex:
    """At least so far within it, and as near as can be to where it balances. It keeps off that area if it can."""
    roomiest = shapely.maximum_inscribed_circle(face, _PRECISION * least).length
    rooms = [face.buffer(-max(least, _STOUT * roomiest)), face.buffer(-least)]
    room = next((each for each in (*shapely.difference(rooms, avoided), *rooms) if not each.is_empty), face)
    return complex(to_points(shapely.shortest_line(room, face.centroid))[0])


def is_calm(area: shapely.Geometry) -> bool:
    """Whether it is one plain shape, as a heart is and a coast is not."""
    return area.geom_type == "Polygon" and area.exterior.length < _CALM * area.convex_hull.length
