"""A round hole or pocket in every piece, for a peg or a magnet."""

import math
from collections.abc import Callable

import numpy as np
import shapely

from jigsaw_fab.design.plan import Plan
from jigsaw_fab.errors import FabricationError
from jigsaw_fab.fabricate.parts import Part
from jigsaw_fab.geometry.areas import stout_spot
from jigsaw_fab.messages import counted, remedy, some_of

_ROUGH = 0.05  # mm
_LEEWAY = 1.2  # a puzzle that is drawn again has other pieces


def spots_in(
    part: Part, plan: Plan, width: float, avoided: shapely.Geometry, what: str, narrower: Callable[[float], str]
) -> list[complex]:
    """For a hole so wide in each piece, with a wall round it. `narrower` gives the remedy for the widest that fits."""
    profile, faces = part.profile, shapely.difference(part.tiling.polygons, part.hollow)
    wall = profile.min_wall + profile.play + profile.chamfer + _ROUGH
    rooms = shapely.length(shapely.maximum_inscribed_circle(faces, _ROUGH / 2)) - _ROUGH
    if (small := np.flatnonzero(rooms < width / 2 + wall)).size:
        larger = math.ceil(max(plan.size) * _LEEWAY * (width / 2 + wall) / max(rooms.min(), 1))
        count = {"pieces": plan.pieces} if part.limits.interlocks and not plan.grid else {}
        sides = "x".join(f"{round(side * larger / max(plan.size)):g}" for side in plan.size)
        other = narrower(2 * (rooms.min() - wall))
        raise FabricationError(
            f"{counted(len(small), 'piece')} cannot hold {what} with {profile.min_wall:g} mm left round it: "
            f"{some_of([part.tiling.ids[piece] for piece in small])}.\n"
            f"Use {remedy(size=sides if plan.has_both_sides else larger, **count)}{f', or {other}' if other else ''}.",
            place=complex(*faces[rooms.argmin()].point_on_surface().coords[0]),
        )
    avoided = avoided.buffer(width / 2 + profile.min_wall / 2, quad_segs=3)
    return [stout_spot(face, width / 2 + wall, avoided) for face in faces]
