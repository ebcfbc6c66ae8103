"""Changing a drawn shape as little as it takes to be made: in one part, with nothing too thin."""

import shapely

from jigsaw_fab.geometry.areas import closed, opened, polygons_of

_REACH = 1.1  # wall widths that a thin part may stick out; a corner of 36° does just that
_SPARE_RADIUS = 1.25  # arcs fitted to a bend come out a little tighter in places
_LESSER_WALLS = [0.9**step for step in range(1, 20)]
_ROUNDS = 4


def thin_parts(area: shapely.Geometry, wall: float) -> list[shapely.Polygon]:
    """The necks and spikes narrower than the wall. Blunt corners are not among them."""
    body = opened(area, wall)
    if body.is_empty:
        return polygons_of(area)
    near = body.buffer(_REACH * wall)
    skin = body.buffer(wall / 100)
    # The heads of small necks part from the body only when it is shaved by less than a wall.
    shaved = (polygons_of(area.buffer(-share * wall / 2, quad_segs=4))[1:] for share in _LESSER_WALLS)
    heads = shapely.MultiPoint([core.point_on_surface() for cores in shaved for core in cores])
    shapely.prepare([near, heads])
    return [
        part
        for part in polygons_of(area - skin)
        if not near.contains(part) or heads.intersects(part) or len(polygons_of(part.buffer(wall / 50) & skin)) > 1
    ]


def thicken(area: shapely.Geometry, wall: float) -> shapely.Geometry:
    """Widen what is thinner than the wall, with fillets. The same object comes back if nothing is."""
    for _ in range(_ROUNDS):
        if not (thin := thin_parts(area, wall)):
            break
        added = shapely.union_all([part.buffer(wall * 0.52) for part in thin])
        area = area | added
        area = area | (closed(area, wall) & added.buffer(wall))
    return area


def fill_bays(area: shapely.Geometry, wall: float) -> shapely.Geometry:
    """Fill the bays in which the material around the area would be thinner than the wall."""
    for _ in range(_ROUNDS):
        if not (thin := thin_parts(area.envelope.buffer(3 * wall) - area, wall)):
            break
        area = shapely.union_all([area, *(part.buffer(wall / 200) for part in thin)])
    return area


def eased(area: shapely.Geometry, radius: float) -> shapely.Polygon:
    """The largest part, with no bend or corner tighter than the radius."""
    width = 2 * _SPARE_RADIUS * radius
    return polygons_of(opened(closed(area, width), width) if radius else area)[0]


def bridge(main: shapely.Geometry, island: shapely.Polygon, width: float) -> shapely.Geometry:
    """Both as one: the channel between them is filled, and at its narrowest at least that wide."""
    gap = main.distance(island)
    both = main | island
    channel = polygons_of(closed(both, 1.6 * gap + width / 4) - both)
    touching = [part.buffer(width / 200) for part in channel if part.dwithin(main, 0.01) and part.dwithin(island, 0.01)]
    joined = shapely.union_all([both, *touching])
    filled = sum(part.area for part in touching)
    return joined if touching and filled > gap * width else joined | strut(main, island, width)


def strut(main: shapely.Geometry, island: shapely.Polygon, width: float) -> shapely.Polygon:
    """A bar across the gap between them. Where that is level, the bar stands at the island's middle."""
    facing = (main.buffer(1.05 * main.distance(island) + width / 20) & island).centroid
    return shapely.shortest_line(main, facing).buffer(width / 2)
