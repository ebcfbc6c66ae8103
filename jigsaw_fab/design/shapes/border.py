"""The border of a puzzle: built in, or a silhouette made fit to cut."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.artwork.trace.silhouette import Silhouette
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.outlines import OUTLINES
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import limits_of
from jigsaw_fab.design.shapes.repairs import bridge, eased, simplified, thicken
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.arc_fit import fit_region
from jigsaw_fab.geometry.areas import closed, fitting_scale, polygons_of, sides_of, transformed, without_holes
from jigsaw_fab.geometry.curve import Curve, Floats
from jigsaw_fab.geometry.polylines import Region, to_points, to_polygon
from jigsaw_fab.geometry.resampling import evenly, smoothed_ring
from jigsaw_fab.geometry.shapes import Box, Stretch, rectangle, spline
from jigsaw_fab.messages import option_ref
from jigsaw_fab.model.limits import SMALLEST_PIECE

FIT = 0.02  # mm between a drawn curve and its arcs
_SPARE_WALL = 1.14  # thickening adds to the area, and so to the pitch and the wall; and the last scaling may shrink
_TRACE = 0.02  # of the scale: a smaller correction does not change what needs mending
_BRIDGE = 0.8  # pitches wide, to an island: enough for a lock
_SPECK, _PINHOLE = 1e-6, 0.01  # of the area, and mm²: an island and a hole that are not worth a notice
_SLIT = 0.8  # mm: a narrower cleft in the border is filled, as no machine keeps it open
_WORTH_JOINING = 0.025  # of the area, for an island
_FURTHEST_JOINED = 0.08  # of the longer side
_LOCK_MARGIN = 0.26  # pitches: about how far a knob stands out
_LONGEST_WAVE = 0.4  # of the shorter side: the largest pitch that waves are drawn for
_MOST_DROPPED = 0.2  # of the area

_HEIGHT = 0.1  # pitches, to either side
_SWELL = 2.6  # heights by which the outline grows first, so that no trough cuts into it and its corners are round
_LENGTH = 1.45  # pitches from crest to crest
_FEWEST_CRESTS = 5
_POINTS_A_WAVE, _POINTS_A_SPAN = 32, 4
_SMOOTHING = 2.5  # points
_UNEVENNESS = 0.55  # of a wave's length and height, at full irregularity


class Border(NamedTuple):
    outline: tuple[Curve, ...]
    size: tuple[float, float]
    notices: tuple[str, ...] = ()
    source: tuple[float, float, float, float] | None = None  # its bounds in the silhouette's own units
    seams: tuple[Curve, ...] = ()  # if it was drawn along some of them
    joints: tuple[Curve, ...] = ()  # on those seams, that were drawn along with it
    repeat: tuple[float, float] | None = None


def draw_border(plan: Plan, silhouette: Silhouette | None, allowance: float) -> Border:
    """With the walls of a pitch that is larger than planned by the allowance."""
    if 0 < plan.corner_radius < plan.machine_radius:
        raise DesignError(
            f"The die bends no tighter than {plan.machine_radius:g} mm. Give that {option_ref('corner_radius')}, or 0."
        )
    border = _plain(plan, silhouette, allowance)
    return border if plan.edge == "straight" else _waved(border, plan)


def _waved(border: Border, plan: Plan) -> Border:
    """A disguised one keeps a margin for the locks that it will get."""
    (width, height), pitch = border.size, math.sqrt(sum(loop.area for loop in border.outline) / plan.pieces)
    pitch = min(pitch, _LONGEST_WAVE * min(width, height))
    margin = _LOCK_MARGIN * pitch * plan.knob_size if is_disguised(plan) else 0
    box = margin, margin, width - margin, height - margin
    return border._replace(
        outline=wavy(border.outline, box, pitch, plan.irregularity, np.random.default_rng(plan.seed))
    )


def is_disguised(plan: Plan) -> bool:
    """Among plain edges, waves are disguise enough."""
    return plan.edge == "disguised" and LOCKS[plan.lock].holds


def _plain(plan: Plan, silhouette: Silhouette | None, allowance: float) -> Border:
    if silhouette is None:
        loop = (
            rectangle(*plan.size, plan.corner_radius) if plan.corner_radius else OUTLINES[plan.outline].draw(*plan.size)
        )
        return Border((loop.rounded(),), plan.size)
    scale = _fitting_scale(silhouette.area, plan)
    area, notices = _mend(transformed(silhouette.area, turn=scale), plan, allowance, silhouette)
    # Mending moves the bounds. Once more at the corrected scale leaves only a trace to correct.
    if abs((correction := _fitting_scale(area, plan)) - 1) > _TRACE:
        scale *= correction
        area, notices = _mend(transformed(silhouette.area, turn=scale), plan, allowance, silhouette)
    loops = fit_region(eased(area, plan.machine_radius), FIT / 4 if plan.machine_radius else FIT)
    left, bottom, right, top = (fitted := to_polygon(loops)).bounds
    growth = _fitting_scale(fitted, plan)
    return Border(
        tuple(loop.placed(-growth * complex(left, bottom), growth).rounded() for loop in loops),
        (round(growth * (right - left), 2), round(growth * (top - bottom), 2)),
        (*silhouette.notices, *notices),
        (left / scale, bottom / scale, right / scale, top / scale),
    )


def _fitting_scale(area: shapely.Geometry, plan: Plan) -> float:
    return fitting_scale(*sides_of(area), plan.sides_to_fit)


def _mend(
    drawn: shapely.Geometry, plan: Plan, allowance: float, source: Silhouette
) -> tuple[shapely.Polygon, list[str]]:
    pitch, name = math.sqrt(drawn.area / plan.pieces), source.name
    wall, smallest = _SPARE_WALL * limits_of(plan, allowance * pitch).wall + 2 * FIT, SMALLEST_PIECE * pitch**2
    smooth = simplified(drawn)
    area, notices = _in_one_part(closed(smooth.simplify(FIT / 2), _SLIT), pitch, max(plan.size), name)
    if smooth is not drawn:
        notices.append(f"{name}: its edge is rougher than a machine can show, and was smoothed.")
    area, filled = _without_small_holes(area, smallest)
    if (sturdy := thicken(area, wall)) is not area:
        notices.append(f"{name}: parts thinner than {wall:.1f} mm were thickened or smoothed.")
        area, _ = _without_small_holes(closed(sturdy, _SLIT), smallest)
    if filled and not source.keeps_holes:
        notices.append(f"{name}: {_count(filled, 'hole')} filled, being under {SMALLEST_PIECE} of a piece.")
    return area, notices


def _in_one_part(area: shapely.Geometry, pitch: float, longest: float, name: str) -> tuple[shapely.Geometry, list[str]]:
    main, *islands = (part for part in polygons_of(area) if part.area > _SPECK * area.area)
    waiting, joined = [island for island in islands if island.area >= _WORTH_JOINING * area.area], 0
    while waiting and main.distance(nearest := min(waiting, key=main.distance)) <= _FURTHEST_JOINED * longest:
        waiting.remove(nearest)
        main, joined = bridge(main, nearest, _BRIDGE * pitch), joined + 1
    if (lost := (area - main).area / area.area) > _MOST_DROPPED:
        raise DesignError(
            f"{name} is in {len(islands) + 1} separate parts, and {lost:.0%} of it is too small or too far off to "
            "join the largest.\nA puzzle holds together only in one part: join them in the drawing."
        )
    notices = [f"{name}: {_count(joined, 'separate part')} joined to the rest."] if joined else []
    if dropped := len(islands) - joined:
        notices.append(f"{name}: {_count(dropped, 'island')} too small or too far off to be held, and dropped.")
    return main, notices


def _without_small_holes(area: shapely.Geometry, smallest: float) -> tuple[shapely.Polygon, int]:
    polygon = polygons_of(area)[0]
    sizes = [shapely.Polygon(hole).area for hole in polygon.interiors]
    kept = [hole for hole, size in zip(polygon.interiors, sizes, strict=True) if size >= smallest]
    return shapely.Polygon(polygon.exterior, kept), sum(_PINHOLE < size < smallest for size in sizes)


def _count(number: int, thing: str) -> str:
    return f"1 {thing} was" if number == 1 else f"{number} {thing}s were"


def wavy(outline: Region, box: Box, pitch: float, irregularity: float, rng: np.random.Generator) -> tuple[Curve, ...]:
    """It fills the box. Any holes keep their own shape."""
    height, swell = _HEIGHT * pitch, _SWELL * _HEIGHT * pitch
    swollen = without_holes(to_polygon(outline).buffer(2 * swell)).buffer(-swell)
    ring = shapely.orient_polygons(swollen).exterior
    crests = max(_FEWEST_CRESTS, round(ring.length / (_LENGTH * pitch)))
    points = evenly(to_points(ring), ring.length / (crests * _POINTS_A_WAVE))[:-1]
    points = smoothed_ring(points, _SMOOTHING, height)
    outward = -1j * np.exp(1j * np.angle(np.roll(points, -1) - np.roll(points, 1)))
    points = smoothed_ring(
        points + height * outward * _waves(len(points), crests, irregularity, rng), _SMOOTHING, height
    )
    # Stretched as points, since arcs would kink. That leaves only a trace to correct.
    rough = Stretch.fitting(Curve.through(points), box)
    points, kept = rough.moved(points), np.append(np.arange(0, len(points), _POINTS_A_SPAN), 0)
    loop = spline(points[kept], (np.roll(points, -1) - np.roll(points, 1))[kept])
    return Stretch.fitting(loop, box).of(loop), *map(rough.of, outline[1:])


def _waves(count: int, crests: int, irregularity: float, rng: np.random.Generator) -> Floats:
    """From -1 to 1, once round."""
    lengths, heights = 1 - _UNEVENNESS * irregularity * rng.random((2, 2 * crests))
    reached = np.append(0, np.cumsum(lengths)) / lengths.sum()
    halves = np.interp(np.arange(count) / count, reached, np.arange(len(reached)))
    return np.cos(np.pi * halves) * np.interp(halves, np.arange(len(heights)), heights, period=len(heights))
