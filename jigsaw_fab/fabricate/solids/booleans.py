"""Meshes to and from Manifold, which does Boolean operations that stay watertight."""

import numpy as np
import shapely
from manifold3d import CrossSection, Manifold, Mesh64

from jigsaw_fab.fabricate.solids.mesh import Mesh
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.groups import connected

_FINEST = 1e-4  # mm: a smaller detail would collapse in a file's single precision


def from_mesh(mesh: Mesh) -> Manifold:
    return Manifold(Mesh64(np.ascontiguousarray(mesh.vertices, float), mesh.triangles.astype(np.uint64)))


def to_mesh(solid: Manifold) -> Mesh:
    mesh = solid.as_original().simplify(_FINEST).to_mesh64()
    return _without_collapsed(Mesh(np.array(mesh.vert_properties)[:, :3], np.array(mesh.tri_verts, int)))


def _without_collapsed(mesh: Mesh) -> Mesh:
    """An edge with no length in single precision is drawn together, or a slicer would have to repair its facets."""
    edges = mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    starts, ends = mesh.vertices.astype(np.float32)[edges.T]
    if not len(collapsed := edges[(starts == ends).all(axis=1)]):
        return mesh
    _, kept, number = np.unique(connected(len(mesh.vertices), collapsed), return_index=True, return_inverse=True)
    triangles = number[mesh.triangles]
    return Mesh(mesh.vertices[kept], triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)])


def columns(area: shapely.Geometry, bottom: float, top: float) -> Manifold:
    rings = shapely.get_rings(shapely.orient_polygons(polygons_of(area)))
    plan = CrossSection([shapely.get_coordinates(ring)[:-1] for ring in rings])
    return plan.extrude(top - bottom).translate((0, 0, bottom))


def section(solid: Manifold, level: float) -> shapely.Geometry:
    islands = (
        sorted(map(shapely.Polygon, each.to_polygons()), key=shapely.area) for each in solid.slice(level).decompose()
    )
    return shapely.union_all(
        [shapely.make_valid(outer) - shapely.union_all(shapely.make_valid(holes)) for *holes, outer in islands]
    )
