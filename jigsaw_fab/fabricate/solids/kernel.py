"""Bodies as CadQuery solids, and STEP from those. Importing this module loads the CAD kernel."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import cadquery as cq
import numpy as np
from OCP.BRepBuilderAPI import (
    BRepBuilderAPI_MakeEdge,
    BRepBuilderAPI_MakeVertex,
    BRepBuilderAPI_MakeWire,
    BRepBuilderAPI_Sewing,
)
from OCP.BRepFill import BRepFill
from OCP.BRepPrimAPI import BRepPrimAPI_MakePrism
from OCP.GC import GC_MakeCircle
from OCP.gp import gp_Pnt
from OCP.Interface import Interface_Static
from OCP.Message import Message, Message_Gravity
from OCP.STEPControl import STEPControl_Controller
from OCP.TopoDS import TopoDS_Edge

from jigsaw_fab.fabricate.assembly import Member
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.solids.body import Body, Level, Loops, is_bent
from jigsaw_fab.fabricate.solids.plate import Plate
from jigsaw_fab.fabricate.solids.shaped_picture import ShapedPicture
from jigsaw_fab.geometry.arc_fit import fit_region
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.progress import track

_SEAM = 1e-4  # mm
_FIT = 0.015  # mm between a recess and its arcs


def assembly(name: str, solids: Mapping[str, cq.Solid]) -> cq.Assembly:
    whole = cq.Assembly(name=f"{name} (all)" if name in solids else name)  # it takes no name twice
    for piece, solid in solids.items():
        whole.add(solid, name=piece)
    return whole


def mounted(name: str, members: Sequence[Member]) -> cq.Assembly:
    """Each where it is once the thing is put together."""
    whole = cq.Assembly(name=name)
    for member in members:
        place = cq.Location(cq.Plane(*(tuple(map(float, each)) for each in member.mount)))
        whole.add(solid_of(member.body), name=member.body.name, loc=place)
    return whole


def write_solids(path: Path, plate: Plate, names: Sequence[str]) -> None:
    bodies = track(plate.bodies, "Building STEP solids", plate.progress)
    solids = plate.solids or [
        _shaped(body, *plate.pictures[at]) if plate.is_exact else solid_of(body) for at, body in enumerate(bodies)
    ]
    plate.progress("Writing STEP", 0, 1)
    write_assembly(path, assembly(path.stem, dict(zip(names, solids, strict=True))))
    plate.progress("Writing STEP", 1, 1)


def _shaped(body: Body, surface: ShapedPicture, pose: Pose) -> cq.Solid:
    place = cq.Location(cq.Vector(pose.shift.real, pose.shift.imag), cq.Vector(0, 0, 1), np.angle(pose.turn, deg=True))
    return surface.solid(body.placed(*pose.undone)).moved(place)


def scaled(shape: cq.Shape, across: float, upward: float, shift: Sequence[float]) -> cq.Shape:
    """Unless the two differ, planes and cylinders stay what they are."""
    if abs(across / upward - 1) > 1e-6:
        shape = shape.transformGeometry(cq.Matrix([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, upward / across, 0]]))
    return shape.scale(across).translate(cq.Vector(*shift))


def write_assembly(path: Path, whole: cq.Assembly) -> None:
    for printer in Message.DefaultMessenger_s().Printers():
        printer.SetTraceLevel(Message_Gravity.Message_Fail)
    STEPControl_Controller.Init_s()
    Interface_Static.SetCVal_s("write.step.schema", "AP214IS")
    if not cq.exporters.assembly.exportAssembly(whole, str(path), write_pcurves=False):
        raise OSError(f"the CAD kernel could not write {path.name}")


def solid_of(body: Body) -> cq.Solid:
    solid = _sloped(body) if body.chamfer or body.bevel else _prism(body.outline, 0, body.height)
    for recesses, level in ((body.below, 0), (body.above, body.height)):
        for recess in recesses:
            tools = [fit_region(part, _FIT) for part in polygons_of(recess.area)]
            [solid] = solid.cut(*(_prism(tool, level - recess.depth, level + recess.depth) for tool in tools)).Solids()
    return solid


def _sloped(body: Body) -> cq.Solid:
    """Sewn from its faces, since the kernel's own chamfer fails on outlines like these."""
    levels = body.levels
    faces = [_face(*levels[0]), _face(*levels[-1])]
    faces += [face for lower, upper in pairwise(levels) for face in _between(lower, upper)]
    sewing = BRepBuilderAPI_Sewing(_SEAM)
    for face in faces:
        sewing.Add(face.wrapped)
    sewing.Perform()
    return cq.Solid.makeSolid(cq.Shape.cast(sewing.SewedShape()).Shells()[0])


def _sides(loops: Loops, bottom: float, top: float) -> list[cq.Face]:
    rise = cq.Vector(0, 0, top - bottom).wrapped
    return [
        face
        for loop in loops
        for face in cq.Shape.cast(BRepPrimAPI_MakePrism(_wire(loop, bottom).wrapped, rise).Shape()).Faces()
    ]


def _between(lower: Level, upper: Level) -> list[cq.Face]:
    if lower.loops is upper.loops:
        return _sides(lower.loops, lower.z, upper.z)
    if lower.z == upper.z:
        inner, outer = sorted((_face(*lower), _face(*upper)), key=cq.Face.Area)
        return outer.cut(inner).Faces()
    return [
        cq.Face(BRepFill.Face_s(first, second))
        for below, above in zip(lower.loops, upper.loops, strict=True)
        for first, second in zip(_edges(below, lower.z), _edges(above, upper.z), strict=True)
    ]


def _prism(loops: Loops, bottom: float, top: float) -> cq.Solid:
    return cq.Solid.extrudeLinear(_face(loops, bottom), cq.Vector(0, 0, top - bottom))


def _face(loops: Loops, z: float) -> cq.Face:
    outer, *holes = (_wire(loop, z) for loop in loops)
    return cq.Face.makeFromWires(outer, holes)


def _wire(loop: Curve, z: float) -> cq.Wire:
    wire = BRepBuilderAPI_MakeWire()
    for edge in _edges(loop, z):
        wire.Add(edge)
    return cq.Wire(wire.Wire())


def _edges(loop: Curve, z: float) -> Iterator[TopoDS_Edge]:
    """Lines and circles, so that a CAD program sees planes and cylinders."""
    vertices = [BRepBuilderAPI_MakeVertex(_point(point, z)).Vertex() for point in loop.points[:-1]]
    bent = is_bent(loop)
    for index, middle in enumerate(loop.along(0.5)):
        ends = vertices[index], vertices[(index + 1) % len(vertices)]
        if not bent[index]:
            yield BRepBuilderAPI_MakeEdge(*ends).Edge()
        else:
            circle = GC_MakeCircle(_point(loop.points[index], z), _point(middle, z), _point(loop.points[index + 1], z))
            yield BRepBuilderAPI_MakeEdge(circle.Value(), *ends).Edge()


def _point(point: complex, z: float) -> gp_Pnt:
    return gp_Pnt(point.real, point.imag, z)
