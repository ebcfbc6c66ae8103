"""A figure at its size, as pieces that are fit to cut."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.artwork.figures.figure import Figure
from jigsaw_fab.design.shapes.border import FIT
from jigsaw_fab.design.shapes.repairs import (
    SPARE_WALL,
    buttressed,
    eased,
    fill_bays,
    fleshed_out,
    mending_wall,
    simplified,
    strut,
    thicken,
    widen_bays,
)
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.arc_fit import fit_arcs, fit_region
from jigsaw_fab.geometry.areas import middle_of, opened, polygons_of, stout_spot, transformed, without_holes
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_lines, to_points, to_polygon
from jigsaw_fab.geometry.shapes import circle
from jigsaw_fab.measure.walls import thin_walls
from jigsaw_fab.messages import remedy
from jigsaw_fab.model.limits import Limits

_STRUT = 1.2  # walls wide
_DETOUR = 2  # times the shortest strut
_STOUTNESSES = (1, 1.05, 1.12)  # of the wall: fitting arcs to a thin limb can leave a neck in it
_SPECK = 0.01  # of a figure's area: a smaller separate part is left out
LETTER_GAP, _LETTER_GAP_WALLS = 0.45, 2  # pitches and walls, at least
BOARD_GAP = 0.18  # heights of a capital, between letters that lie in a board
_ENGRAVING_MARGIN, _SMALLEST_ENGRAVING = 0.3, 0.03  # mm from the cut, and mm²: a full stop in small text
_SHORTEST_LINE = 0.8  # mm
_SHORTEST_CLEFT = 0.2  # of a figure's size: a shorter line is only a notch that was rounded
_LEAST_COUNTER = 7.0  # mm across: a smaller piece is lost, or swallowed
_THINNEST_PEG = 2  # mm
_PEG_TO_ENGRAVING = 1.5  # mm, so that the hole does not run into a line
_DIVISION_FIT = 0.04  # mm
_ROUGH = 0.05  # mm


class Cutout(NamedTuple):
    loop: Curve  # counter-clockwise, as the other loops are
    engraving: tuple[Curve, ...]
    counters: tuple[Curve, ...] = ()  # holes in a letter, each with a piece in it
    pegs: tuple[Curve, ...] = ()  # holes with nothing in them
    cuts: tuple[Curve, ...] = ()  # across a large figure, which is then several pieces

    def placed(self, shift: complex, turn: complex = 1) -> "Cutout":
        [loop], *others = (
            tuple(curve.placed(shift, turn).rounded() for curve in curves) for curves in ([self.loop], *self[1:])
        )
        return Cutout(loop, *others)


class Handling(NamedTuple):
    """What a board's figures have, since they are taken out and put back."""

    is_loose: bool = False  # so a letter keeps its counters
    peg: float = 0  # mm across its hole


_SET_IN = Handling()


def footprint(parts: Sequence[Cutout]) -> shapely.Geometry:
    return shapely.union_all([to_polygon([part.loop], _ROUGH) for part in parts])


def cut_out(
    figure: Figure, size: float, pitch: float, limits: Limits, handling: Handling = _SET_IN
) -> tuple[Cutout, ...]:
    """The figure's parts in a row, around the origin. Their cuts are still as they were drawn."""
    gap = max(_LETTER_GAP_WALLS * limits.wall, BOARD_GAP * size if handling.is_loose else LETTER_GAP * pitch)
    parts, reached = [], 0.0
    for shape in figure.shapes:
        if shape.is_empty:
            reached += size / 2
            continue
        drawn = transformed(shape, turn=size)
        drawn = drawn.simplify(FIT / 2) if figure.is_built_in else simplified(drawn)
        part, left, right = _part(drawn, size, limits, figure.is_word, handling.is_loose)
        part = _with_peg(part, handling.peg, limits, figure.name) if handling.peg else part
        if figure.divisions:
            lines = shapely.get_parts(transformed(figure.divisions, turn=size))
            part = part._replace(cuts=tuple(fit_arcs(to_points(line), _DIVISION_FIT) for line in lines))
        parts.append(part.placed(reached - left))
        reached += right - left + gap
    middle = middle_of(footprint(parts))
    return tuple(part.placed(-middle) for part in parts)


@lru_cache(maxsize=256)  # every attempt at a layout asks for the same figures again
def _part(
    drawn: shapely.Geometry, size: float, limits: Limits, is_letter: bool, keeps_counters: bool
) -> tuple[Cutout, float, float]:
    """With how far it reaches to the left and to the right."""
    if is_letter:
        body = _sturdy(drawn, limits, is_letter)
        loop = _loop(body, limits)
    else:
        drawn, body, loop = _stout_figure(drawn, limits)
    counters = _counters(drawn, body, limits) if is_letter and keeps_counters else []
    if is_letter:
        engraving = _lost_lines(drawn, body - shapely.union_all(counters) if counters else body)
    else:
        engraving = _inner_rings(drawn, body) + _lost_lines(without_holes(drawn), body, _SHORTEST_CLEFT * size)
    loops = tuple(_loop(counter, limits) for counter in counters)
    return Cutout(loop, engraving, loops), body.bounds[0], body.bounds[2]


def _stout_figure(drawn: shapely.Geometry, limits: Limits) -> tuple[shapely.Geometry, shapely.Polygon, Curve]:
    """The drawing with flesh on its limbs, its body, and the cut round that."""
    for stoutness in _STOUTNESSES:
        fleshed = fleshed_out(drawn, stoutness * _walls(limits)[0])
        body = _sturdy(fleshed, limits, is_letter=False)
        loop = _loop(body, limits)
        if not thin_walls(np.array([to_polygon([loop])]), limits.whimsy_wall):
            break
    return fleshed, body, loop


def _counters(drawn: shapely.Geometry, body: shapely.Polygon, limits: Limits) -> list[shapely.Polygon]:
    """Those of a letter's holes whose pieces can be picked up, with a wall left round them."""
    own, around = _walls(limits)
    holes = polygons_of(opened((without_holes(drawn) - drawn) & body.buffer(-own), max(around, own)))
    return [hole for hole in holes if not hole.buffer(-_LEAST_COUNTER / 2).is_empty and not hole.interiors]


def _with_peg(part: Cutout, width: float, limits: Limits, name: str) -> Cutout:
    """Where the piece is stout and not engraved, and as near as can be to where it balances."""
    face = to_polygon([part.loop, *(counter.reversed() for counter in part.counters)], _ROUGH)
    roomiest, needed = shapely.maximum_inscribed_circle(face, _ROUGH).length, width / 2 + _walls(limits)[0]
    if roomiest < needed + _ROUGH:
        most = math.floor(2 * (width / 2 + roomiest - needed - 2 * _ROUGH))
        smaller = f"Use {remedy(pegs=most)}, or make" if most >= _THINNEST_PEG else "Make"
        raise DesignError(
            f"{name} has no room for a peg of {width:g} mm with enough material round it.\n{smaller} it larger.",
            field="pegs",
        )
    lines = shapely.union_all(to_lines(part.engraving)) if part.engraving else shapely.LineString()
    spot = stout_spot(face, needed, lines.buffer(width / 2 + _PEG_TO_ENGRAVING))
    return part._replace(pegs=(circle(spot, width / 2),))


def _walls(limits: Limits) -> tuple[float, float]:
    """The figure's own and its neighbours', with some to spare."""
    return mending_wall(limits.whimsy_wall, limits.radius) + 3 * FIT, SPARE_WALL * limits.wall + 3 * FIT


def _loop(body: shapely.Polygon, limits: Limits) -> Curve:
    return fit_region(body, FIT / 4 if limits.radius else FIT)[0]


def _inner_rings(drawn: shapely.Geometry, body: shapely.Polygon) -> tuple[Curve, ...]:
    """A hole in the drawing, such as an eye, is engraved and not cut. So is an island within one."""
    inner = body.buffer(-_ENGRAVING_MARGIN)
    details = shapely.polygons(shapely.get_rings(polygons_of(drawn)))
    solid = without_holes(drawn).boundary
    kept = [each for each in details if each.area > _SMALLEST_ENGRAVING and not each.intersects(solid)]
    return tuple(fit_region(detail, FIT)[0] for detail in kept if inner.contains(detail))


def _lost_lines(drawn: shapely.Geometry, body: shapely.Polygon, shortest: float = _SHORTEST_LINE) -> tuple[Curve, ...]:
    """Where the cut does not follow the drawn edge, that is engraved: the eye of an e, or the gap between legs."""
    lines = shapely.get_parts(shapely.line_merge(drawn.boundary & body.buffer(-_ENGRAVING_MARGIN)))
    return tuple(fit_arcs(to_points(line), FIT) for line in lines if line.length > shortest)


def _sturdy(drawn: shapely.Geometry, limits: Limits, is_letter: bool) -> shapely.Polygon:
    """One part without holes, strong enough for the machine, with no bay too narrow for a neighbour."""
    own, around = _walls(limits)
    speck = 0 if is_letter else _SPECK * drawn.area  # a dot can make another letter
    main, *others = polygons_of(without_holes(drawn))
    others = [part for part in others if part.area > speck]

    def finished(body: shapely.Polygon) -> shapely.Polygon:
        body = _with_struts(body, others, _STRUT * own)
        for _ in range(2):
            before, body = (
                body,
                without_holes(fill_bays(buttressed(without_holes(thicken(body, own)), limits.reach), around)),
            )
            if body.equals(before):
                break
        return eased(body, limits.radius)

    if is_letter and (widened := widen_bays(main, around, own)) is not main:
        body = finished(widened)
        surroundings = body.envelope.buffer(2 * around) - to_polygon([_loop(body, limits)])
        if not thin_walls(np.array([surroundings]), limits.wall):
            return body
    return finished(main)


def _with_struts(main: shapely.Polygon, others: Sequence[shapely.Polygon], width: float) -> shapely.Geometry:
    """Each part hangs from the main one, like both dots of a ü, unless another is much nearer."""
    body, waiting = main, list(others)
    while waiting:
        waiting.remove(part := min(waiting, key=body.distance))
        holder = main if main.distance(part) < _DETOUR * body.distance(part) else body
        body = body | part | strut(holder, part, width)
    return body
