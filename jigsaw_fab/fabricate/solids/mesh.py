"""Pieces as triangle meshes, made directly from their outlines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.fabricate.solids.triangles import THINNEST, cross, triangulate_all
from jigsaw_fab.geometry.chunks import few_at_a_time
from jigsaw_fab.geometry.curve import Floats, Ints, Points
from jigsaw_fab.geometry.polylines import Geometries, Region, flatten_all, to_xy

MESH_FLATNESS = 0.01  # mm between an arc and its facets


class Mesh(NamedTuple):
    """Watertight, with triangles counter-clockwise from outside."""

    vertices: Floats  # (n, 3)
    triangles: Ints  # (m, 3)

    def facets_from_above(self) -> Geometries:
        """The triangles that face up, as polygons. Together they are its shadow."""
        facets = shapely.polygons(self.vertices[self.triangles][..., :2])
        return facets[shapely.is_ccw(shapely.get_exterior_ring(facets)) & (shapely.area(facets) > THINNEST**2)]


def concatenate(meshes: Sequence[Mesh]) -> Mesh:
    firsts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes])
    triangles = [mesh.triangles + first for mesh, first in zip(meshes, firsts, strict=False)]
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(triangles))


def extrude_regions(regions: Sequence[Region], height: float) -> Iterator[Mesh]:
    return (mesh for part in few_at_a_time(regions) for mesh in _extrude(flat_rings(part, MESH_FLATNESS), height))


def as_stored(points: Points) -> Points:
    """Rounded to the precision of a mesh file first, because rounding afterwards flips thin triangles."""
    return points.astype(np.complex64).astype(complex)


def flat_rings(regions: Sequence[Region], flatness: float) -> list[list[Points]]:
    """Each region's loops as points, without the repeated one and without any that add nothing."""
    points, owners = flatten_all([loop for region in regions for loop in region], flatness)
    points, idle = as_stored(points), np.append(np.diff(owners) > 0, True)
    while idle.any():
        points, owners = points[~idle], owners[~idle]
        ahead, behind = _following(np.bincount(owners)), np.empty(len(points), int)
        behind[ahead] = np.arange(len(points))
        span = points[ahead] - points[behind]
        idle = np.abs(cross(points - points[behind], span)) <= 2 * THINNEST * np.abs(span)
        idle &= ~idle[behind]
    rings = iter(np.split(points, np.flatnonzero(np.diff(owners)) + 1))
    return [[next(rings) for _ in region] for region in regions]


def _extrude(regions: Sequence[Sequence[Points]], height: float) -> Iterator[Mesh]:
    """Each point gives a vertex below, and next to that one above."""
    rings = [ring for region in regions for ring in region]
    points, counts = np.concatenate(rings), np.array([sum(map(len, region)) for region in regions])
    vertices = np.zeros((len(points), 2, 3))
    vertices[..., :2], vertices[:, 1, 2] = to_xy(points)[:, None], height
    firsts = np.cumsum(counts) - counts
    here, ahead = (2 * (each - np.repeat(firsts, counts)) for each in (np.arange(len(points)), following(rings)))
    walls = np.stack([here, ahead, ahead + 1, here, ahead + 1, here + 1], axis=-1, dtype=np.int32)
    for first, stop, cap in zip(firsts.tolist(), np.cumsum(counts).tolist(), triangulate_all(regions), strict=True):
        triangles = [(below := 2 * cap)[:, ::-1], walls[first:stop].reshape(-1, 3), below + 1]
        yield Mesh(vertices[first:stop].reshape(-1, 3), np.concatenate(triangles, dtype=np.int32))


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
