"""A watertight mesh with a flat bottom, upright sides, and a top of any heights."""

from collections.abc import Callable

import numpy as np
import scipy
import shapely

from jigsaw_fab.errors import FabricationError
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.solids.body import Body
from jigsaw_fab.fabricate.solids.body_mesh import mesh_body
from jigsaw_fab.fabricate.solids.mesh import MESH_FLATNESS, Mesh, as_stored, following, prism_walls
from jigsaw_fab.fabricate.solids.shaped_picture import ShapedPicture, Volume
from jigsaw_fab.geometry.curve import Floats, Ints, Points
from jigsaw_fab.geometry.polylines import to_points, to_polygon, to_xy
from jigsaw_fab.geometry.shapes import TRIANGLE_HEIGHT
from jigsaw_fab.messages import option_ref

_CLEAR = 0.7  # steps from the edge to the nearest inner point, so that every stretch of the edge is a triangle's side
_SHORTEST = 0.01  # mm of edge
_OVERSHOOT = 0.05  # mm round a solid that is cut down to a relief
_REFINEMENTS = 8
_SPARSE = 37  # one inner point in so many is kept for the bottom, whose triangles would else be needles
_REACH = 4  # steps from the edge, beyond which the distance does not matter


class HeightField(ShapedPicture):
    """A top with one height at each point."""

    def mesh_over(self, face: shapely.Polygon, pose: Pose) -> Mesh:
        raise NotImplementedError

    def volumes(self, body: Body, pose: Pose) -> list[Volume]:
        if body.is_prism:
            return [Volume(self.mesh_over(to_polygon(body.outline, MESH_FLATNESS), pose))]
        return self.volumes_of_mesh(mesh_body(body), pose)

    def volumes_of_mesh(self, mesh: Mesh, pose: Pose) -> list[Volume]:
        """By a Boolean operation."""
        from jigsaw_fab.fabricate.solids.booleans import from_mesh, to_mesh

        shadow = shapely.union_all(mesh.facets_from_above()).buffer(_OVERSHOOT, quad_segs=2).simplify(_OVERSHOOT / 4)
        relief = self.mesh_over(shadow, pose)
        levels = relief.vertices[:, 2]
        levels -= np.where(levels, _OVERSHOOT / 10, 1)  # so that neither its top nor its bottom lies in the solid's
        return [Volume(to_mesh(from_mesh(mesh) ^ from_mesh(relief)))]


def relief_mesh(face: shapely.Polygon, step: float, heights: Callable[[Points, Floats], Floats]) -> Mesh:
    """`heights` is given points, and how far each is within the edge."""
    face = shapely.orient_polygons(shapely.remove_repeated_points(face, _SHORTEST)).segmentize(step)
    shapely.prepare(face)
    rings = [as_stored(to_points(ring)[:-1]) for ring in shapely.get_rings(face)]
    inner = _lattice(face, step)
    edge_tree = scipy.spatial.KDTree(to_xy(np.concatenate(rings)))
    inward, _ = edge_tree.query(to_xy(inner), distance_upper_bound=_REACH * step)
    inner, inward = inner[inward > _CLEAR * step], inward[inward > _CLEAR * step]
    for _ in range(_REFINEMENTS):
        edge, ahead = np.concatenate(rings), following(rings)
        upper, lower = np.append(edge, inner), np.append(edge, inner[::_SPARSE])
        top, bottom = _triangles(upper, face), _triangles(lower, face)
        if not (missing := ~(_has_sides(top, ahead) & _has_sides(bottom, ahead))).any():
            levels = heights(upper, np.append(np.zeros(len(edge)), inward)).astype(np.float32)
            vertices = np.c_[to_xy(np.append(lower, upper)), np.append(np.zeros(len(lower)), levels)]
            triangles = [bottom[:, ::-1], prism_walls(ahead, len(lower)), top + len(lower)]
            return Mesh(vertices, np.concatenate(triangles, dtype=np.int32))
        # In a sharp corner or a narrow slit, the other side is too near. Shorter stretches keep clear of it.
        flags = np.split(missing, np.cumsum([len(ring) for ring in rings])[:-1])
        rings = [_halved(ring, np.flatnonzero(some)) for ring, some in zip(rings, flags, strict=True)]
    raise FabricationError(
        f"A piece has a corner too sharp to carry a relief. Try another {option_ref('seed')}, or a larger gap."
    )


def _lattice(face: shapely.Polygon, step: float) -> Points:
    left, bottom, right, top = face.bounds
    x, y = np.arange(left, right, step), np.arange(bottom, top, step * TRIANGLE_HEIGHT)
    points = (x + 1j * y[:, None] + step / 2 * (np.arange(len(y)) % 2)[:, None]).ravel()
    return as_stored(points[shapely.contains_xy(face, points.real, points.imag)])


def _triangles(points: Points, face: shapely.Polygon) -> Ints:
    """Counter-clockwise. Four far points keep the face's own straight sides off the hull, where slivers form."""
    local = points - points.mean()
    far = 3 * np.abs(local).max() * 1j ** np.arange(4)
    triangles = scipy.spatial.Delaunay(to_xy(np.append(local, far))).simplices
    triangles = triangles[(triangles < len(points)).all(axis=1)]
    middles = points[triangles].mean(axis=1)
    return triangles[shapely.contains_xy(face, middles.real, middles.imag)]


def _has_sides(triangles: Ints, ahead: Ints) -> np.ndarray:
    """For each point of the edge, whether the stretch from it to the next is a side of just one triangle."""
    starts, ends = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    on_edge = starts < len(ahead)
    starts, ends = starts[on_edge], ends[on_edge]
    return np.bincount(starts[ahead[starts] == ends], minlength=len(ahead)) == 1


def _halved(ring: Points, stretches: Ints) -> Points:
    middles = (ring[stretches] + np.roll(ring, -1)[stretches]) / 2
    return np.insert(ring, stretches + 1, as_stored(middles))
