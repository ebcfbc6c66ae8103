"""Pieces as triangle meshes, made directly from their outlines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import mapbox_earcut
import numpy as np
import shapely

from jigsaw_fab.geometry.chunks import few_at_a_time
from jigsaw_fab.geometry.curve import Floats, Ints, Points
from jigsaw_fab.geometry.polylines import Geometries, Region, flatten_all, to_points, to_xy

MESH_FLATNESS = 0.01  # mm between an arc and its facets
_THINNEST = 2e-4  # mm: a flatter triangle could flip when a slicer moves it in single precision


class Mesh(NamedTuple):
    """Watertight, with triangles counter-clockwise from outside."""

    vertices: Floats  # (n, 3)
    triangles: Ints  # (m, 3)

    def facets_from_above(self) -> Geometries:
        """The triangles that face up, as polygons. Together they are its shadow."""
        facets = shapely.polygons(self.vertices[self.triangles][..., :2])
        return facets[shapely.is_ccw(shapely.get_exterior_ring(facets)) & (shapely.area(facets) > _THINNEST**2)]


def concatenate(meshes: Sequence[Mesh]) -> Mesh:
    firsts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes])
    triangles = [mesh.triangles + first for mesh, first in zip(meshes, firsts, strict=False)]
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(triangles))


def extrude_regions(regions: Sequence[Region], height: float) -> Iterator[Mesh]:
    return (_extrude(rings, height) for part in few_at_a_time(regions) for rings in flat_rings(part, MESH_FLATNESS))


def flat_rings(regions: Sequence[Region], flatness: float) -> list[list[Points]]:
    """Each region's loops as points, without the repeated one and without any that add nothing."""
    points, owners = flatten_all([loop for region in regions for loop in region], flatness)
    # Rounded first to the precision of a mesh file, because rounding afterwards flips thin triangles.
    points, idle = points.astype(np.complex64).astype(complex), np.append(np.diff(owners) > 0, True)
    while idle.any():
        points, owners = points[~idle], owners[~idle]
        ahead, behind = _following(np.bincount(owners)), np.empty(len(points), int)
        behind[ahead] = np.arange(len(points))
        span = points[ahead] - points[behind]
        idle = np.abs(_cross(points - points[behind], span)) <= 2 * _THINNEST * np.abs(span)
        idle &= ~idle[behind]
    rings = iter(np.split(points, np.flatnonzero(np.diff(owners)) + 1))
    return [[next(rings) for _ in region] for region in regions]


def _extrude(rings: Sequence[Points], height: float) -> Mesh:
    points = np.concatenate(rings)
    count, cap = len(points), triangulate(rings)
    walls = prism_walls(following(rings), count)
    vertices = np.column_stack([np.tile(to_xy(points), (2, 1)), np.repeat([0.0, height], count)])
    return Mesh(vertices, np.concatenate([cap[:, ::-1], walls, cap + count], dtype=np.int32))


def prism_walls(ahead: Ints, above: int) -> Ints:
    """Between the first points, each with its successor, and those that come so many later."""
    here = np.arange(len(ahead))
    return np.stack([here, ahead, ahead + above, here, ahead + above, here + above], axis=-1).reshape(-1, 3)


def following(rings: Sequence[Points]) -> Ints:
    """For the rings' points in one array, the index of each one's successor."""
    return _following(np.array([len(ring) for ring in rings]))


def _following(sizes: Ints) -> Ints:
    stops = np.cumsum(sizes)
    ahead = np.arange(stops[-1]) + 1
    ahead[stops - 1] = stops - sizes
    return ahead


def triangulate(rings: Sequence[Points]) -> Ints:
    """Counter-clockwise triangles that use every point of an outer ring and its holes."""
    points = np.concatenate(rings)
    if len(rings) == 1:
        ears = mapbox_earcut.triangulate_float64(to_xy(points), np.array([len(points)], np.uint32))
        triangles = ears.reshape(-1, 3).astype(int)
        a, b, c = points[triangles].T
        longest = np.maximum.reduce([np.abs(b - a), np.abs(c - b), np.abs(a - c)])
        if len(triangles) == len(points) - 2 and (_cross(b - a, c - a) > _THINNEST * longest).all():
            return triangles
    # Ear clipping is quicker, but leaves slivers between points in line and may run past a hole's corner.
    polygon = shapely.Polygon(to_xy(rings[0]), [to_xy(hole) for hole in rings[1:]])
    corners = to_points(shapely.constrained_delaunay_triangles(polygon)).reshape(-1, 4)[:, :3]
    order = np.argsort(points)
    triangles = order[np.searchsorted(points, corners, sorter=order)]
    a, b, c = corners.T
    return np.where((_cross(b - a, c - a) > 0)[:, None], triangles, triangles[:, ::-1])


def _cross(first: Points, second: Points) -> Floats:
    return (first.conj() * second).imag
