"""A mesh or a CAD solid, laid on the bed."""

import io
import tempfile
import zipfile
from dataclasses import dataclass
from functools import reduce
from importlib import import_module
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import shapely
import trimesh
from manifold3d import CrossSection, Manifold
from scipy.spatial.transform import Rotation

from jigsaw_fab.artwork.models.mending import solid_from
from jigsaw_fab.artwork.models.model import Model
from jigsaw_fab.errors import InputError, UnavailableError
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.geometry.depths import highest_over
from jigsaw_fab.geometry.polylines import to_points

MOST_TRIANGLES = 5_000_000
_BYTES_A_TRIANGLE = {".stl": 50, ".obj": 60, ".3mf": 100, ".step": 20, ".stp": 20}  # about, and unpacked
_BYTES_IN_WORDS = 200  # for one in an STL that is text
_LIKELY_MM = 25, 3000  # along its longest side, for a file with no unit
_THIN, _THINNER = 0.4, 0.5  # of its longest side, and of its height as it stands, for a model to be laid flat
_PLAINLY = 1.2  # times as thin, for a way that is none of its axes
_FIRMER = 3  # times the area that it stands on, for it to be turned over
_LEVEL = 0.9999  # the cosine, for a face
_STEEP, _NOTABLE = 0.75, 0.01  # the cosine of an overhang that needs support; and so much of the footprint
_SECTIONS = 5  # through what must be solid
_FINE, _FACET_TURN = 5e-5, 0.2  # of its size, and radians, for a CAD solid's facets


@dataclass(frozen=True, eq=False, kw_only=True)
class Solid(Model):
    body: Manifold

    def standing(self, height: float) -> shapely.Geometry:
        if height > self.size[2]:
            return shapely.Polygon()
        levels = height * (np.arange(_SECTIONS) + 0.9) / _SECTIONS
        return _area(reduce(CrossSection.__xor__, map(self.body.slice, levels)))

    def tops(self, x: Floats, y: Floats) -> Floats:
        mesh = self.body.to_mesh64()
        corners = np.asarray(mesh.vert_properties)[:, :3] - (x[0], y[0], 0)
        return highest_over(corners / (x[1] - x[0], y[1] - y[0], 1), np.asarray(mesh.tri_verts), (len(y), len(x)))


def read_solid(data: bytes, name: str) -> Solid:
    ending = PurePath(name).suffix.lower()
    _require_small(data, name, ending)
    exact = _cad_shape(data, name) if ending in (".step", ".stp") else None
    mesh, has_unit = (_facets(exact), True) if exact else _mesh(data, name, ending)
    body, notices = solid_from(mesh, name)
    turn = _laid_flat(mesh)
    if not np.allclose(turn, np.eye(3)):
        body = body.transform(np.c_[turn, np.zeros(3)])
        notices.append(f"{name} was turned, to lie flat.")
    low, high = np.reshape(body.bounding_box(), (2, 3))
    body, (width, depth, height) = body.translate(-low), (high - low).tolist()
    footprint = _area(body.project().simplify(_FINE * max(width, depth)))
    is_in_mm = has_unit or _LIKELY_MM[0] <= max(width, depth) <= _LIKELY_MM[1]
    return Solid(
        name=name,
        size=(width, depth, height),
        mean_height=body.volume() / footprint.area,
        footprint=footprint,
        is_in_mm=is_in_mm,
        needs_size=not is_in_mm,
        overhangs=_overhangs(mesh, turn[2], low[2], footprint.area),
        notices=notices,
        body=body,
        exact=exact and _moved(exact, turn, -low),
    )


def as_step(shape: Any) -> bytes:
    """Of a CadQuery shape, workplane or assembly."""
    cq = _cadquery()
    whole = shape.toCompound() if isinstance(shape, cq.Assembly) else shape
    shapes = whole.vals() if isinstance(whole, cq.Workplane) else [whole]
    if not all(isinstance(each, cq.Shape) for each in shapes):
        raise InputError(f"The model is {type(shape).__name__}. Give a file, or a CadQuery shape.", field="model")
    with tempfile.TemporaryDirectory() as folder:
        cq.Compound.makeCompound(shapes).exportStep(str(path := Path(folder, "model.step")))
        return path.read_bytes()


def _require_small(data: bytes, name: str, ending: str) -> None:
    """It is judged by its length, so that the refusal is quick."""
    is_packed, is_text = zipfile.is_zipfile(io.BytesIO(data)) and ending == ".3mf", b"facet normal" in data[:1000]
    length = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()) if is_packed else len(data)
    if length > (most := MOST_TRIANGLES * (_BYTES_IN_WORDS if is_text else _BYTES_A_TRIANGLE[ending]) + 84):
        raise InputError(
            f"{name} is over {most / 1e6:,.0f} MB, which is about {MOST_TRIANGLES:,} triangles. Simplify it.",
            field="model",
        )


def _mesh(data: bytes, name: str, ending: str) -> tuple[trimesh.Trimesh, bool]:
    """In millimetres if it has a unit, and whether it has."""
    try:
        scene = trimesh.load_scene(io.BytesIO(data), ending[1:], process=False, skip_materials=True)
        unit = scene.units or next((each.units for each in scene.geometry.values()), None)
        meshes = [
            trimesh.Trimesh(each.vertices, each.faces) for each in scene.dump() if isinstance(each, trimesh.Trimesh)
        ]
    except Exception as error:  # each of its readers fails in its own way
        raise InputError(f"{name} is damaged, or is not {ending[1:].upper()}. Save it again.", field="model") from error
    if not (meshes := [each for each in meshes if len(each.faces) and each.extents.max()]):
        raise InputError(f"{name} has no triangles, or is cut short. Save it again.", field="model")
    mesh = meshes[0] if len(meshes) == 1 else trimesh.util.concatenate(meshes)
    return mesh.apply_scale(trimesh.units.unit_conversion(unit, "mm")) if unit else mesh, bool(unit)


def _cadquery() -> Any:
    try:
        return import_module("cadquery")
    except ImportError as error:
        raise UnavailableError(
            f"A STEP needs CadQuery, which does not load here ({error}). Save it as STL.", field="model"
        ) from error


def _cad_shape(data: bytes, name: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "model.step")).write_bytes(data)
        try:
            first, *others = _cadquery().importers.importStep(str(path)).solids().vals()
        except ValueError as error:
            raise InputError(f"{name} is damaged, or has no solid. Save it again, as solids.", field="model") from error
    return first.fuse(*others).clean() if others else first


def _moved(shape: Any, turn: Floats, shift: Floats) -> Any:
    cq = _cadquery()
    return shape.moved(cq.Location(cq.Plane(tuple(shift), tuple(turn[:, 0]), tuple(turn[:, 2]))))


def _facets(shape: Any) -> trimesh.Trimesh:
    copy = shape.copy()  # or the shape would keep the facets, and be measured by them
    import_module("OCP.BRepMesh").BRepMesh_IncrementalMesh(
        copy.wrapped, _FINE * copy.BoundingBox().DiagonalLength, False, _FACET_TURN
    )
    vertices, triangles = copy.tessellate(np.inf)
    return trimesh.Trimesh(np.round([each.toTuple() for each in vertices], 6), triangles)


def _laid_flat(mesh: trimesh.Trimesh) -> Floats:
    """The turn that does it. Any other model stays as it stands, unless it is plainly upside down."""
    normals, areas = mesh.face_normals, mesh.area_faces
    _, facing = np.unique((50 * normals + 50.5).astype(int) @ (1, 101, 101**2), return_inverse=True)
    commonest = facing == np.bincount(facing, areas).argmax()
    ways = np.vstack([np.eye(3)[::-1], normals[commonest][areas[commonest].argmax()]])
    spans = np.ptp(mesh.vertices @ ways.T, axis=0)
    best = int((spans * (1, 1, 1, _PLAINLY)).round(4).argmin())
    is_lying = spans[best] < min(_THIN * spans.max(), _THINNER * spans[0])
    up = ways[best * is_lying]
    levels, tilts = mesh.vertices[mesh.faces[:, 0]] @ up, np.abs(normals @ up)
    bottom, top = (
        areas[(tilts > _LEVEL) & (np.abs(levels - end) < 1e-3 * spans.max())].sum()
        for end in (levels.min(), levels.max())
    )
    is_upside_down = top > bottom * (1.001 if is_lying else _FIRMER) and (is_lying or top > _THIN * areas @ tilts / 2)
    turn = Rotation.align_vectors((0, 0, 1), -up if is_upside_down else up)[0]
    if np.count_nonzero(up) > 1:  # it was askew, so it is squared up too
        sides = np.diff(to_points(shapely.LineString(turn.apply(np.array(mesh.vertices))[:, :2]).oriented_envelope))
        turn = Rotation.from_euler("z", -np.angle(sides[np.abs(sides).argmax()])) * turn
    return np.asarray(turn.as_matrix()).round(12)


def _overhangs(mesh: trimesh.Trimesh, up: Floats, bed: float, footprint: float) -> bool:
    is_in_air = (mesh.face_normals @ up < -_STEEP) & (mesh.vertices[mesh.faces[:, 0]] @ up > bed + 1e-3 * mesh.scale)
    return bool(mesh.area_faces[is_in_air].sum() > _NOTABLE * footprint)


def _area(section: CrossSection) -> shapely.Geometry:
    parts = ([shapely.Polygon(ring) for ring in part.to_polygons()] for part in section.decompose())
    rings = ([each.exterior for each in sorted(part, key=lambda each: -each.area)] for part in parts if part)
    whole = shapely.MultiPolygon([shapely.Polygon(outer, holes) for outer, *holes in rings])
    return shapely.union_all([shapely.Polygon(), *polygons_of(shapely.make_valid(whole))])
