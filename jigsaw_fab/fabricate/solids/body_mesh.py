"""Bodies with sloped edges, recesses or a terraced top, as watertight meshes."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely

from jigsaw_fab.fabricate.solids.body import Body, Loops
from jigsaw_fab.fabricate.solids.mesh import MESH_FLATNESS, Mesh, delaunay_corners
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Floats, Points
from jigsaw_fab.geometry.polylines import Geometries, from_xy, to_points, to_polygon, to_xy

GRID = 1 / 1024  # mm: single precision holds every multiple of it exactly, so no triangle flips in a file
_ISLANDS = 0.03, 0.047, 0.071  # mm of radius, in turn: many steps of the grid, yet too small to print

Soup = Floats
"""Triangles as (n, 3, 3) coordinates."""


def top_face(body: Body) -> shapely.Polygon:
    return _plan(body.bevel.face if body.bevel else body.outline)


def mesh_body(body: Body) -> Mesh:
    if not body.above:
        return mesh_terraced(body, np.array([top_face(body)]), np.array([body.height]))
    faces = split(top_face(body), shapely.union_all([each.area.boundary for each in body.above]))
    spots = shapely.point_on_surface(faces)
    depths = np.max([each.depth * shapely.contains(each.area, spots) for each in body.above], axis=0)
    return mesh_terraced(body, faces, np.round(body.height - depths, 6))


def mesh_terraced(body: Body, faces: Geometries, heights: Floats) -> Mesh:
    """The body with these faces, which tile its top face, at those heights."""
    top = shapely.coverage_union_all(faces)
    side = _plan(body.outline) if body.bevel else top
    bottom = _plan(body.chamfer.face) if body.chamfer else side
    foot = body.chamfer.size if body.chamfer else 0.0
    rim = body.height if body.bevel else float(heights.min())
    shoulder = round(rim - body.bevel.size, 6) if body.bevel else rim
    soups = [walls(side, foot, shoulder), *terraces(faces, heights, rim)]
    if body.chamfer:
        soups.append(slope(side, bottom, foot, 0))
    if body.bevel:
        soups.append(slope(side, top, shoulder, rim))
    for area, depth in body.below:
        recess = snapped(area)
        soups += [walls(recess, depth, 0), flat(recess, depth, up=False)]
        bottom -= recess
    return weld([*soups, flat(bottom, 0, up=False)])


def _plan(loops: Loops) -> shapely.Polygon:
    return snapped(to_polygon(loops, MESH_FLATNESS))


def snapped(area: shapely.Geometry) -> shapely.Geometry:
    """On the grid, and free of it again, so that later operations add no rounding of their own."""
    return shapely.set_precision(shapely.set_precision(area, GRID), 0)


def weld(soups: Sequence[Soup]) -> Mesh:
    corners = np.concatenate(soups).reshape(-1, 3)
    _, plan = np.unique(corners[:, 0] + 1j * corners[:, 1], return_inverse=True)
    heights, level = np.unique(corners[:, 2], return_inverse=True)
    _, first, index = np.unique(plan * len(heights) + level, return_index=True, return_inverse=True)
    return Mesh(corners[first], index.reshape(-1, 3))


def flat(area: shapely.Geometry | Geometries, z: float, *, up: bool) -> Soup:
    corners = _triangles(area, up)
    return _lift(corners, np.full(corners.shape, z))


def slope(outer: shapely.Polygon, inner: shapely.Polygon, outer_z: float, inner_z: float) -> Soup:
    """The band between an outline and one within it. It faces up if the inner one is higher."""
    corners = _triangles(outer - inner, inner_z > outer_z)
    return _lift(corners, np.where(np.isin(corners, to_points(inner)), inner_z, outer_z))


def walls(area: shapely.Geometry, bottom: float, top: float) -> Soup:
    """Facing out of the area; or into it, if the heights are given the other way round."""
    starts, ends, _ = _edges(polygons_of(area))
    return _quads(starts, ends, bottom, top)


def prism(area: shapely.Geometry, bottom: float, top: float) -> list[Soup]:
    return [flat(area, bottom, up=False), walls(area, bottom, top), flat(area, top, up=True)]


def terraces(faces: Geometries, heights: Floats, rim: float) -> list[Soup]:
    """Faces that tile an area, each at its height, with the walls between them and to the rim's level."""
    starts, ends, owners = _edges(faces)
    mine = heights[owners]
    # The face across an edge has the same edge, the other way round.
    across = dict(zip(zip(ends.tolist(), starts.tolist(), strict=True), mine.tolist(), strict=True))
    theirs = np.array([across.get(edge, np.nan) for edge in zip(starts.tolist(), ends.tolist(), strict=True)])
    on_rim = np.isnan(theirs)
    theirs[on_rim] = rim
    soups = [flat(faces[heights == z], z, up=True) for z in np.unique(heights)]
    # Every wall is parted at every level, or its upright edges would not match its neighbours'.
    for low, high in pairwise(np.unique(np.append(heights, rim))):
        rising, falling = (theirs <= low) & (mine >= high), on_rim & (mine <= low) & (theirs >= high)
        soups += [_quads(starts[rising], ends[rising], low, high), _quads(starts[falling], ends[falling], high, low)]
    return soups


def split(area: shapely.Polygon, lines: shapely.Geometry) -> Geometries:
    """The faces into which the lines divide the area, on the grid. No more than three meet at a point."""
    for radius in _ISLANDS:
        noded = shapely.set_precision(shapely.union_all([area.boundary, lines], grid_size=GRID), 0)
        faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(noded)))
        faces = faces[shapely.contains(area, shapely.point_on_surface(faces))]
        corners, meeting = np.unique(_edges(faces)[0], return_counts=True)
        on_rim = np.isin(corners, to_points(shapely.coverage_union_all(faces)))  # where the outside is one more
        if not len(crowded := corners[meeting + on_rim > 3]):
            break
        # Where four meet, a solid could touch itself along a line. A tiny face of its own parts them.
        islands = shapely.multipoints(to_xy(crowded)).buffer(radius, quad_segs=2)
        lines = shapely.multilinestrings(shapely.get_parts([lines - islands.buffer(-GRID / 4), islands.boundary]))
    return faces


def _triangles(area: shapely.Geometry | Geometries, up: bool) -> Points:
    return delaunay_corners(area)[:, :: 1 if up else -1]


def _edges(polygons: Sequence[shapely.Polygon] | Geometries) -> tuple[Points, Points, np.ndarray]:
    """Each edge with its polygon on its left, and which polygon that is."""
    rings, owners = shapely.get_rings(shapely.orient_polygons(np.array(polygons, object)), return_index=True)
    xy, ring_of = shapely.get_coordinates(rings, return_index=True)
    points, within = from_xy(xy), np.diff(ring_of) == 0
    return points[:-1][within], points[1:][within], owners[ring_of[:-1][within]]


def _quads(starts: Points, ends: Points, bottom: float, top: float) -> Soup:
    corners = np.stack([starts, ends, ends, starts, ends, starts], axis=-1)
    heights = np.broadcast_to([bottom, bottom, top, bottom, top, top], corners.shape)
    return _lift(corners.reshape(-1, 3), heights.reshape(-1, 3))


def _lift(corners: Points, heights: Floats) -> Soup:
    return np.stack([corners.real, corners.imag, heights], axis=-1)
