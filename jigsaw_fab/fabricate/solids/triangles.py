"""Flat faces as counter-clockwise triangles, which use every point of an outer ring and its holes."""

from collections.abc import Sequence

import mapbox_earcut
import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Flags, Floats, Ints, Points
from jigsaw_fab.geometry.polylines import Geometries, to_points, to_xy

THINNEST = 2e-4  # mm: a flatter triangle could flip when a slicer moves it in single precision


def triangulate_all(faces: Sequence[Sequence[Points]]) -> list[Ints]:
    """Ear clipping is quickest, but may leave a sliver between points in line, or run past a hole's corner."""
    found = [_ears(rings[0]) if len(rings) == 1 else np.empty((0, 3), np.int32) for rings in faces]
    corners = np.concatenate([rings[0].take(triangles) for rings, triangles in zip(faces, found, strict=True)])
    owners = np.repeat(np.arange(len(faces)), [len(triangles) for triangles in found])
    slivered = set(owners[_is_sliver(corners)].tolist())
    for index, rings in enumerate(faces):
        is_whole = len(found[index]) == len(rings[0]) - 2
        if not is_whole or (index in slivered and not _flip_slivers(found[index], rings[0])):
            found[index] = _delaunay(rings)
    return found


def _ears(ring: Points) -> Ints:
    triangles = mapbox_earcut.triangulate_float64(to_xy(ring), np.array([len(ring)], np.uint32))
    return triangles.view(np.int32).reshape(-1, 3)


def _is_sliver(corners: Points) -> Flags:
    a, b, c = corners.T
    longest = np.maximum(np.maximum(np.abs(b - a), np.abs(c - b)), np.abs(a - c))
    return cross(b - a, c - a) <= THINNEST * longest


def _flip_slivers(triangles: Ints, points: Points) -> bool:
    """Each sliver and the triangle across its longest side are divided the other way. Says if that mends them all."""
    for sliver in np.flatnonzero(_is_sliver(points.take(triangles))):
        a, b, c = triangles[sliver].tolist()
        start, end, tip = max((a, b, c), (b, c, a), (c, a, b), key=lambda way: abs(points[way[1]] - points[way[0]]))
        at_start, at_end = (set((np.flatnonzero(triangles == corner) // 3).tolist()) for corner in (start, end))
        for other in (at_start & at_end) - {sliver}:
            far = triangles[other].sum() - start - end
            triangles[sliver], triangles[other] = (start, far, tip), (far, end, tip)
    return not _is_sliver(points.take(triangles)).any()


def _delaunay(rings: Sequence[Points]) -> Ints:
    points = np.concatenate(rings)
    polygon = shapely.Polygon(to_xy(rings[0]), [to_xy(hole) for hole in rings[1:]])
    order = np.argsort(points)
    return order[np.searchsorted(points, delaunay_corners(polygon), sorter=order)]


def delaunay_corners(area: shapely.Geometry | Geometries) -> Points:
    """A row for each triangle."""
    corners = to_points(shapely.constrained_delaunay_triangles(area)).reshape(-1, 4)[:, :3]
    a, b, c = corners.T
    return np.where((cross(b - a, c - a) > 0)[:, None], corners, corners[:, ::-1])


def cross(first: Points, second: Points) -> Floats:
    return first.real * second.imag - first.imag * second.real
