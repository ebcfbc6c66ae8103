"""Walls of a box, as slabs in space, and the flat panels with finger joints that make them."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.fabricate.parts import Mount
from jigsaw_fab.geometry.curve import Curve, Floats
from jigsaw_fab.geometry.polylines import to_points

FINGER = 3  # thicknesses that a finger is long, about
_NOTHING = 1e-6  # mm

Vector = tuple[float, float, float]
Facing = tuple[Vector, Vector]
"""The way to the right as a wall is read, and the way out of it."""

UP: Facing = (1, 0, 0), (0, 0, 1)
FRONT: Facing = (1, 0, 0), (0, -1, 0)
BACK: Facing = (-1, 0, 0), (0, 1, 0)
LEFT: Facing = (0, -1, 0), (-1, 0, 0)
RIGHT: Facing = (0, 1, 0), (1, 0, 0)


class Slab(NamedTuple):
    name: str
    low: Vector
    high: Vector
    facing: Facing

    def seen(self, low: Floats | Vector, high: Floats | Vector) -> shapely.Polygon:
        """Any block, on this one's plane."""
        right, out = self.facing
        corners = np.array([low, high]) @ np.array([right, np.cross(out, right)]).T
        return shapely.box(*np.sort(corners, axis=0).round(6).ravel())


class Panel(NamedTuple):
    name: str
    area: shapely.Polygon
    mount: Mount

    def shifted(self, by: complex) -> "Panel":
        """Elsewhere on its plane, and still at the same place in space."""
        origin, right, out = map(np.array, self.mount)
        origin = origin - by.real * right - by.imag * np.cross(out, right)
        return Panel(
            self.name, shapely.affinity.translate(self.area, by.real, by.imag), self.mount._replace(origin=origin)
        )


def jointed(slabs: Sequence[Slab]) -> list[Panel]:
    """Where two overlap, they take turns. The earlier one has both ends of the joint."""
    areas = [slab.seen(slab.low, slab.high) for slab in slabs]
    for pair in itertools.combinations(range(len(slabs)), 2):
        one, other = (slabs[each] for each in pair)
        low, high = np.maximum(one.low, other.low), np.minimum(one.high, other.high)
        if (sides := high - low).min() > _NOTHING:
            count = max(3, 2 * round((sides.max() / sides.min() / FINGER - 1) / 2) + 1)
            step = sides / count * (np.arange(3) == sides.argmax())
            for finger in range(count):
                loser = pair[1 - finger % 2]
                areas[loser] -= slabs[loser].seen(low + finger * step, high - (count - 1 - finger) * step)
    return [
        Panel(
            slab.name,
            area,
            Mount(np.min(np.array([slab.low, slab.high]) @ slab.facing[1]) * np.array(slab.facing[1]), *slab.facing),
        )
        for slab, area in zip(slabs, shapely.simplify(areas, _NOTHING), strict=True)
    ]


def loops_of(area: shapely.Polygon) -> tuple[Curve, ...]:
    """Of straight lines."""
    return tuple(Curve.through(to_points(ring)) for ring in shapely.get_rings(shapely.orient_polygons(area)))
