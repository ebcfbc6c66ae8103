"""What a tray, a frame or a box has to hold: the puzzle, with all that has been put round it so far."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from jigsaw_fab.design.plan import Plan
from jigsaw_fab.errors import FabricationError
from jigsaw_fab.fabricate.nest.nesting import beyond_the_bed, fits_the_bed
from jigsaw_fab.fabricate.parts import Part
from jigsaw_fab.geometry.areas import sides_of, without_holes
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.messages import option_ref, remedy
from jigsaw_fab.options.design import SHORTEST_SIDE

_LOOSE_FILL = 0.3  # of a box, that pieces take when they are poured in
_BOX_SHAPE = np.array([4, 3, 1])
_BOX_STEP, _SLACK = 5, 3  # mm that a box is rounded up to; and left round what lies flat in it
_SCALES = np.linspace(0.99, 0.05, 95)  # that are tried for a size that fits
_LEEWAY = 4  # mm: a puzzle that is drawn again may need a little more


def bottom_of(parts: Sequence[Part]) -> float:
    """From the pieces' underside, so 0 or less."""
    return min(part.level or 0 for part in parts)


def height_of(parts: Sequence[Part]) -> float:
    tops = (part.level + part.profile.thickness + part.standing for part in parts if part.level is not None)
    return max(tops) - bottom_of(parts)


def footprint_of(parts: Sequence[Part]) -> shapely.Geometry:
    areas = [to_polygon(part.tiling.outline) for part in parts if part.level is not None]
    return without_holes(shapely.union_all(areas))


def least_box(parts: Sequence[Part]) -> tuple[int, int, int]:
    """Inside, the longer side first. A tray or a frame lies flat in it with the puzzle; else the pieces lie loose."""
    polygons, height = parts[0].tiling.polygons, height_of(parts)
    if any(part.level and len(part.tiling.ids) == 1 for part in parts):
        sides = np.add([*sorted(sides_of(footprint_of(parts)), reverse=True), height], _SLACK)
    else:
        volume = shapely.area(polygons).sum() * height / _LOOSE_FILL
        spans = np.sort(np.ptp(shapely.bounds(polygons).reshape(-1, 2, 2), axis=1))
        floor = np.maximum(_BOX_SHAPE[:2] * np.cbrt(volume / _BOX_SHAPE.prod()), spans.max(axis=0)[::-1] + _SLACK)
        sides = np.append(floor, max(volume / floor.prod(), height + _SLACK))
    length, width, depth = (_BOX_STEP * math.ceil(side / _BOX_STEP) for side in sides)
    return length, width, depth


def require_on_bed(part: Part, option: str, plan: Plan) -> None:
    """Its pieces are not divided. The remedy takes as much off the puzzle as the largest of them is too large."""
    sides = np.ptp(shapely.bounds(part.tiling.polygons).reshape(-1, 2, 2), axis=1)
    size, whole = np.sort(sides).max(axis=0)[::-1], np.sort(plan.size)[::-1]

    def fits(less: np.ndarray) -> bool:
        return fits_the_bed((size - less).tolist(), part.profile, pictured=part.is_registered)

    if not fits(0 * size):
        shrinking = np.minimum(whole, size)
        scale = next((each for each in _SCALES if fits((1 - each) * shrinking - _LEEWAY)), 0)
        width, height = (math.floor(scale * side) for side in plan.size)
        smaller = f" It fits this one up to {remedy(size=f'{width}x{height}')}." * (min(width, height) >= SHORTEST_SIDE)
        raise FabricationError(
            f"{beyond_the_bed(f'The {part.name}', size, part.profile)}\n"
            f"Leave out {option_ref(option)}, or use a machine with a larger bed.{smaller}",
            field=option,
        )
