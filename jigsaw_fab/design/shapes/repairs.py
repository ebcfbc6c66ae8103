"""Changing a drawn shape as little as it takes to be made: in one part, with nothing too thin."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.areas import closed, opened, polygons_of, without_holes
from jigsaw_fab.geometry.curve import COINCIDENT, Floats, Points
from jigsaw_fab.geometry.polylines import to_points, to_xy
from jigsaw_fab.geometry.resampling import evenly, smoothed_ring
from jigsaw_fab.measure.limbs import limb_tips
from jigsaw_fab.measure.reach import roots_of
from jigsaw_fab.measure.walls import thin_walls

SPARE_WALL = 1.06  # so that a mended shape passes, though fitting arcs to it takes a little
_LEAST_WALL, _WALL_IN_RADII = 0.5, 2.5  # mm; and of a die's tightest bend, which must go round a limb's end
_REACH = 1.1  # wall widths that a thin part may stick out; a corner of 36° does just that
_SPARE_RADIUS = 1.25  # arcs fitted to a bend come out a little tighter in places
_RAGGED = np.radians(20)  # of concave turning along one thin part
_SPARE_REACH = 1.08  # a limb is measured at points along it, so a little differently each time
_NEARLY = 0.96  # of a wall that has that to spare
_ROUNDS = 6
_SKIN, _FRINGE = 0.01, 0.02  # of the wall: margins round a body and a part, so that rounding leaves no hairline
_OVER_HALF = 0.52  # of the wall: a line that is grown by this much is a wall wide, and a little more
_CHANNEL_GAPS, _CHANNEL_WIDTHS = 1.6, 0.25  # the width that is closed to fill a channel: of its gap, and of a bridge
_LEAST_BAY = 0.06  # of a shape's area: a smaller bay is only the tip of a notch
_SHAVINGS = (0.08, 0.14, 0.2, 0.28)  # of the wall, from each side of a bay: each is tried in turn
_KEPT, _STILL_FILLED = 0.85, 0.2  # of the shape's area, at least; and of the bay's, at most
_TIP = 0.35  # walls at the end of a limb that are not fleshed out, or its round end would make it longer
_RIM_STEP = 0.06  # of the wall, between the points that give a middle line
_OPPOSITE = 0.945  # the sine of half the angle between the two sides, seen from a middle line
_TOUCHING = 0.01  # mm
_FACING = 1.05  # gaps: the part of an island within this of the mainland faces it

_SPREADS = (0.1, 0.2, 0.3, 0.4, 0.6, 0.9, 1.2)  # mm that are averaged: each is tried while the line stays rough
_STEPS = 3  # points to a spread
_FLATNESS = 0.01  # mm
_FEW_TURNS = 12  # whole turns, left and right together: a line with no more is left as it is
_ROUGH = 0.35  # radians to the millimetre
_CRUMB = 0.3  # mm², in rough art


class ThinParts(NamedTuple):
    """What is narrower than a wall, apart from clean, blunt corners."""

    limbs: list[shapely.Polygon]  # necks and spikes
    burrs: list[shapely.Polygon]  # short, but so ragged that they may hold a tiny head on a tinier neck


def mending_wall(wall: float, radius: float) -> float:
    """What a drawn shape is thickened to, for a machine that needs that wall and that least radius."""
    return SPARE_WALL * max(wall, _LEAST_WALL, _WALL_IN_RADII * radius)


def _is_sturdy(area: shapely.Geometry, wall: float) -> bool:
    """The survey's own test, which is quick, and which most shapes pass once they are mended."""
    parts = np.array(polygons_of(area), object)
    return len(parts) == 1 and not thin_walls(parts, _NEARLY * wall)


def thin_parts(area: shapely.Geometry, wall: float) -> ThinParts:
    body = opened(area, wall)
    if body.is_empty:
        return ThinParts(polygons_of(area), [])
    body = body.simplify(_SKIN / 10 * wall, preserve_topology=False)
    skin = body.buffer(_SKIN * wall, quad_segs=2)
    shapely.prepare([body, skin])
    corners, turns = _corners(area)
    tips = shapely.multipoints(to_xy(limb_tips(area, wall)))
    found = ThinParts([], [])
    for part in polygons_of(area - skin):
        fringe = part.buffer(_FRINGE * wall, quad_segs=2)
        is_near = shapely.dwithin(body, shapely.points(shapely.get_coordinates(part)), _REACH * wall).all()
        if not is_near or fringe.intersects(tips) or len(polygons_of(fringe & skin)) > 1:
            found.limbs.append(part)
        elif turns[corners.query(part, "dwithin", COINCIDENT)].clip(max=0).sum() < -_RAGGED:
            found.burrs.append(fringe)
    return found


def _waists(area: shapely.Geometry, wall: float) -> list[shapely.LineString]:
    """Lines through the necks that are too short to count as parts: between two notches, say."""
    cores = np.array(polygons_of(area.buffer(-wall / 2)), object)
    first, second = shapely.STRtree(cores).query(cores, "dwithin", wall)
    lines = shapely.shortest_line(cores[first[first < second]], cores[second[first < second]])
    return [line for line in lines if area.contains(line)]


def _corners(area: shapely.Geometry) -> tuple[shapely.STRtree, Floats]:
    """Every vertex, and its turn: positive where the area is convex."""
    rings = [to_points(ring) for ring in shapely.get_rings(shapely.orient_polygons(polygons_of(area)))]
    turns = [np.angle(np.diff(ring) * np.roll(np.diff(ring), 1).conj()) for ring in rings]
    return shapely.STRtree(shapely.points(to_xy(np.concatenate([ring[:-1] for ring in rings])))), np.concatenate(turns)


def thicken(area: shapely.Geometry, wall: float) -> shapely.Geometry:
    """Widen thin limbs, with fillets, and trim burrs. The same object comes back if there are none."""
    for _ in range(_ROUNDS):
        if _is_sturdy(area, wall):
            break
        limbs, burrs = thin_parts(area, wall)
        if limbs := limbs + _waists(area, wall):
            added = shapely.union_all([part.buffer(_OVER_HALF * wall) for part in limbs])
            area = area | added
            area = area | (closed(area, wall) & added.buffer(wall))
        elif burrs:
            area = polygons_of((area - shapely.union_all(burrs)) | opened(area, wall))[0]
        else:
            break
    return area


def fleshed_out(area: shapely.Geometry, wall: float) -> shapely.Geometry:
    """Widen thin limbs about their middle lines, to just a wall, so that a leg or a beak keeps its line."""
    solid = without_holes(area)
    if not (narrows := _narrows(solid, wall)):
        return area
    spines = shapely.MultiLineString([to_xy(each.mean(axis=1)) for each in narrows])
    flesh = shapely.union_all(
        shapely.buffer(shapely.get_parts(spines.simplify(_SKIN * wall)), _OVER_HALF * wall, quad_segs=6)
    )
    return (solid | flesh).simplify(_SKIN / 2 * wall) - (solid - area)


def _narrows(area: shapely.Geometry, wall: float) -> list[Points]:
    """Where its sides run nearly side by side, less than a wall apart: the ends of the lines across each such place."""
    starts, ends, reaches, _ = roots_of(np.array(polygons_of(area), object), _RIM_STEP * wall)
    is_across = np.abs(np.sin(np.angle((ends - starts) * np.gradient(starts).conj()))) > _OPPOSITE
    thin = np.flatnonzero(
        is_across & (np.abs(ends - starts) < wall) & (reaches > np.abs(ends - starts) / 2 + _TIP * wall)
    )
    is_new = (np.diff(thin) > 1) | (np.abs(np.diff(ends[thin])) > wall / 2)
    return [
        np.column_stack([starts[run], ends[run]]) for run in np.split(thin, np.flatnonzero(is_new) + 1) if len(run) > 1
    ]


def buttressed(area: shapely.Polygon, most_reach: float) -> shapely.Polygon:
    """Widen each limb toward its root, until it reaches no more than that many widths."""
    roots, most_reach = roots_of(np.array([area])), most_reach / _SPARE_REACH
    if not most_reach or (roots.ratios < most_reach).all():
        return area
    weak = roots.ratios > most_reach / _SPARE_REACH
    discs = shapely.buffer(shapely.points(to_xy(roots.middles[weak])), roots.reaches[weak] / most_reach * _OVER_HALF)
    added = shapely.union_all(discs)
    widest = float(roots.reaches[weak].max() / most_reach)
    return without_holes(area | (closed(area | added, 2 * widest) & added.buffer(widest / 4)))


def fill_bays(area: shapely.Geometry, wall: float) -> shapely.Geometry:
    """Fill the bays in which the material around the area would be thinner than the wall."""
    for _ in range(_ROUNDS):
        around = area.envelope.buffer(3 * wall) - area
        if _is_sturdy(around, wall):
            break
        limbs, burrs = thin_parts(around, wall)
        pockets = [core.buffer(_OVER_HALF * wall) for core in polygons_of(around.buffer(-wall / 2))[1:]]
        if not (limbs or burrs or pockets):
            break
        filling = shapely.union_all([*burrs, *(part.buffer(_FRINGE * wall) for part in limbs)])
        area = shapely.union_all([area, filling & closed(area, wall).buffer(_SKIN / 10 * wall), *pockets])
    return area


def widen_bays(area: shapely.Polygon, wall: float, own_wall: float) -> shapely.Polygon:
    """Shave the sides of each bay that is a little too narrow to stay open, such as the mouth of an e."""
    for bay in polygons_of(without_holes(fill_bays(area, wall)) - area.buffer(_FRINGE * wall)):
        if bay.area < _LEAST_BAY * area.area:
            continue
        for share in _SHAVINGS:
            shaved, *chips = polygons_of(area - bay.buffer(share * wall)) or [shapely.Polygon()]
            if chips or shaved.area < _KEPT * area.area or len(polygons_of(opened(shaved, own_wall))) != 1:
                break
            if (without_holes(fill_bays(shaved, wall)) & bay).area < _STILL_FILLED * bay.area:
                area = shaved
                break
    return area


def eased(area: shapely.Geometry, radius: float) -> shapely.Polygon:
    """The largest part, with no bend or corner tighter than the radius."""
    width = 2 * _SPARE_RADIUS * radius
    return polygons_of(opened(closed(area, width), width) if radius else area)[0]


def bridge(main: shapely.Geometry, island: shapely.Polygon, width: float) -> shapely.Geometry:
    """Both as one: the channel between them is filled, and at its narrowest at least that wide."""
    gap = main.distance(island)
    both = main | island
    channel = polygons_of(closed(both, _CHANNEL_GAPS * gap + _CHANNEL_WIDTHS * width) - both)
    between = [part for part in channel if shapely.dwithin(part, [main, island], _TOUCHING).all()]
    touching = [part.buffer(_SKIN / 2 * width) for part in between]
    joined = shapely.union_all([both, *touching])
    filled = sum(part.area for part in touching)
    return joined if touching and filled > gap * width else joined | strut(main, island, width)


def strut(main: shapely.Geometry, island: shapely.Polygon, width: float) -> shapely.Polygon:
    """A bar across the gap between them. Where that is level, the bar stands at the island's middle."""
    facing = (main.buffer(_FACING * main.distance(island) + (_FACING - 1) * width) & island).centroid
    return shapely.shortest_line(main, facing).buffer(width / 2)


def simplified(area: shapely.Geometry) -> shapely.Geometry:
    """With its rough lines smoothed. The same object comes back if it has none."""
    parts = polygons_of(area)
    if not any(map(is_rough, shapely.get_rings(parts))):
        return area
    smooth = [
        shapely.Polygon(_smooth(part.exterior), [_smooth(hole) for hole in part.interiors if _is_kept(hole)])
        for part in parts
        if part is parts[0] or _is_kept(part.exterior)
    ]
    return shapely.union_all(shapely.make_valid(smooth, method="structure", keep_collapsed=False))


def _is_kept(ring: shapely.LinearRing) -> bool:
    return shapely.Polygon(ring).area > _CRUMB


def is_rough(ring: shapely.LinearRing) -> bool:
    chords = np.diff(to_points(ring))
    turning = np.abs(np.angle(chords * np.roll(chords, 1).conj())).sum()
    return turning > max(2 * np.pi * _FEW_TURNS, _ROUGH * ring.length)


def _smooth(ring: shapely.LinearRing) -> shapely.LinearRing:
    for spread in _SPREADS:
        if not is_rough(ring):
            break
        points = smoothed_ring(evenly(to_points(ring), spread / _STEPS)[:-1], _STEPS, 2 * spread)
        ring = shapely.LinearRing(to_xy(points)).simplify(_FLATNESS)
    return ring
