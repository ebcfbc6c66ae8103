"""STEP through CadQuery: one named solid a piece. Importing this module loads the CAD kernel."""

from collections.abc import Sequence
from pathlib import Path

import cadquery as cq
import numpy as np
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeEdge, BRepBuilderAPI_MakeVertex, BRepBuilderAPI_MakeWire
from OCP.GC import GC_MakeCircle
from OCP.gp import gp_Pnt
from OCP.Interface import Interface_Static
from OCP.Message import Message, Message_Gravity
from OCP.STEPControl import STEPControl_Controller

from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.flatten import Region
from jigsaw_fab.progress import Progress, track

_STRAIGHT = 1e-3  # mm: an arc that sags less is a line, as the kernel loses precision on vast circles


def write_step(path: Path, names: Sequence[str], regions: Sequence[Region], height: float, progress: Progress) -> None:
    assembly = cq.Assembly(name=path.stem)
    for name, (outer, *holes) in zip(names, track(regions, "Building STEP solids", progress), strict=False):
        face = cq.Face.makeFromWires(_wire(outer), [_wire(hole) for hole in holes])
        assembly.add(cq.Solid.extrudeLinear(face, cq.Vector(0, 0, height)), name=name)
    for printer in Message.DefaultMessenger_s().Printers():
        printer.SetTraceLevel(Message_Gravity.Message_Fail)
    STEPControl_Controller.Init_s()
    Interface_Static.SetCVal_s("write.step.schema", "AP214IS")
    progress("Writing STEP", 0, 1)
    if not cq.exporters.assembly.exportAssembly(assembly, str(path), write_pcurves=False):
        raise OSError(f"the CAD kernel could not write {path.name}")
    progress("Writing STEP", 1, 1)


def _wire(loop: Curve) -> cq.Wire:
    """Lines and circles, so that a CAD program sees planes and cylinders."""
    wire = BRepBuilderAPI_MakeWire()
    vertices = [BRepBuilderAPI_MakeVertex(_point(point)).Vertex() for point in loop.points[:-1]]
    sags = np.abs(loop.bulges * loop.chords) / 2
    for index, middle in enumerate(loop.along(0.5)):
        ends = vertices[index], vertices[(index + 1) % len(vertices)]
        if sags[index] < _STRAIGHT:
            wire.Add(BRepBuilderAPI_MakeEdge(*ends).Edge())
        else:
            circle = GC_MakeCircle(_point(loop.points[index]), _point(middle), _point(loop.points[index + 1]))
            wire.Add(BRepBuilderAPI_MakeEdge(circle.Value(), *ends).Edge())
    return cq.Wire(wire.Wire())


def _point(point: complex) -> gp_Pnt:
    return gp_Pnt(point.real, point.imag, 0)
