"""From any triangles to a solid. Small leaks are closed, and bodies that overlap become one."""

import numpy as np
import trimesh
from manifold3d import Manifold, ManifoldError, Mesh64, OpType

from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.curve import Floats, Ints
from jigsaw_fab.geometry.groups import connected
from jigsaw_fab.messages import counted

_SMALL_LEAK = 0.1  # of the model's size: a wider opening is only closed if it is flat
_FLAT = 0.08  # of its own width
_NEAR = 1e-5  # of the model's size, between two corners that are meant to be one
_NO_VOLUME = 1e-7  # of the model's size, cubed


def solid_from(mesh: trimesh.Trimesh, name: str) -> tuple[Manifold, list[str]]:
    """With notices. A hollow that is shut in is filled."""
    size, leaks = float(mesh.extents.max()), 0
    try:
        solid = _manifold(mesh.vertices, mesh.faces)
    except ManifoldError:
        solid, leaks = _mended(mesh, size, name)
    bodies = [each if each.volume() > 0 else _inside_out(each) for each in solid.decompose()]
    if not (bodies := [each for each in bodies if each.volume() > _NO_VOLUME * size**3]):
        raise InputError(f"{name} is only a surface, with nothing inside. Give it a thickness.", field="model")
    whole = bodies[0] if len(bodies) == 1 else Manifold.batch_boolean(bodies, OpType.Add)
    return whole, [f"{name} was not watertight: {counted(leaks, 'opening')} had to be closed."] * bool(leaks)


def _mended(mesh: trimesh.Trimesh, size: float, name: str) -> tuple[Manifold, int]:
    """With the count of the openings that were closed."""
    mesh.merge_vertices(digits_vertex=max(round(-np.log10(_NEAR * size)), 0))
    mesh.update_faces(mesh.unique_faces() & (mesh.faces != np.roll(mesh.faces, 1, axis=1)).all(axis=1))
    trimesh.repair.fix_winding(mesh)
    vertices, faces, leaks = _closed(np.array(mesh.vertices), np.array(mesh.faces), size, name)
    try:
        return _manifold(vertices, faces), leaks
    except ManifoldError:
        edges, counts = np.unique(trimesh.geometry.faces_to_edges(faces), axis=0, return_counts=True)
        fault = "more than two faces meet, or they face both ways"
        raise _unmendable(name, fault, vertices[edges[counts.argmax(), 0]]) from None


def _manifold(vertices: Floats, faces: Ints) -> Manifold:
    return Manifold(Mesh64(np.array(vertices, float, order="C"), np.array(faces, np.uint64, order="C")))


def _inside_out(body: Manifold) -> Manifold:
    mesh = body.to_mesh64()
    return _manifold(np.asarray(mesh.vert_properties)[:, :3], np.asarray(mesh.tri_verts)[:, ::-1])


def _closed(vertices: Floats, faces: Ints, size: float, name: str) -> tuple[Floats, Ints, int]:
    """Each opening gets a fan of triangles from its middle. Gives their count too."""
    edges = trimesh.geometry.faces_to_edges(faces)
    rims = edges[trimesh.grouping.group_rows(np.sort(edges), require_count=1)].reshape(-1, 2)
    _, opening = np.unique(connected(len(vertices), rims)[rims[:, 0]], return_inverse=True)
    middles = []
    for edges_of_one in trimesh.grouping.group(opening) if len(rims) else ():
        rim = vertices[rims[edges_of_one, 0]]
        middles.append(rim.mean(axis=0))
        width, _, depth = np.ptp((rim - middles[-1]) @ np.linalg.eigh(np.cov(rim.T, ddof=0))[1][:, ::-1], axis=0)
        if width > _SMALL_LEAK * size and depth > _FLAT * width:
            raise _unmendable(name, "it is open, too widely to be closed without guessing", rim[0])
    fans = np.c_[rims[:, ::-1], len(vertices) + opening]
    return np.vstack([vertices, *middles]), np.vstack([faces, fans]), len(middles)


def _unmendable(name: str, fault: str, place: Floats) -> InputError:
    where = ", ".join(f"{axis} {value:.4g}" for axis, value in zip("xyz", place, strict=True))
    return InputError(
        f"{name} cannot be mended: at {where}, {fault}.\nRepair it in a slicer or a mesh editor, and save it again.",
        field="model",
    )
