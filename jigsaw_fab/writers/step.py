"""STEP through CadQuery: one named solid a piece. Importing this module loads the CAD kernel."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import cadquery as cq
import numpy as np
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeEdge, BRepBuilderAPI_MakeWire
from OCP.Geom import Geom_BSplineCurve
from OCP.gp import gp_Pnt
from OCP.Interface import Interface_Static
from OCP.Message import Message, Message_Gravity
from OCP.STEPControl import STEPControl_Controller
from OCP.TColgp import TColgp_Array1OfPnt
from OCP.TColStd import TColStd_Array1OfInteger, TColStd_Array1OfReal

from jigsaw_fab.geometry.curve import KINK, Curve
from jigsaw_fab.geometry.flatten import Region
from jigsaw_fab.progress import Progress, track


def write_step(
    path: Path, names: Sequence[str], regions: Sequence[Region], height: float, progress: Progress
) -> None:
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
    """An edge for each smooth run. A face for each arc would make the file several times larger."""
    curved = loop.bulges != 0
    breaks = np.flatnonzero((np.abs(loop.kinks) > KINK) | ~curved[1:] | ~curved[:-1]) + 1
    stops = [0, *(breaks.tolist() or [len(curved) // 2]), len(curved)]
    wire = BRepBuilderAPI_MakeWire()
    for low, high in pairwise(stops):
        wire.Add(_edge(Curve(loop.points[low : high + 1], loop.bulges[low:high])).wrapped)
    return cq.Wire(wire.Wire())


def _edge(run: Curve) -> cq.Edge:
    start, end = ((point.real, point.imag, 0) for point in (run.start, run.end))
    if len(run.bulges) > 1:
        return cq.Edge(BRepBuilderAPI_MakeEdge(_exact_spline(run)).Edge())
    if abs(run.bulges[0]) < 1e-5:
        return cq.Edge.makeLine(start, end)
    middle = run.along(0.5)[0]
    return cq.Edge.makeThreePointArc(start, (middle.real, middle.imag, 0), end)


def _exact_spline(run: Curve) -> Geom_BSplineCurve:
    """Arcs as one rational quadratic, which is exact. Knots a chord apart keep its speed continuous."""
    parts = 2 if np.abs(run.sweeps).max() > 2.8 else 1  # a weight falls to zero at half a turn
    arcs = Curve(run.sampled(parts), np.repeat(np.tan(run.sweeps / parts / 4), parts))
    halves, count = arcs.sweeps / 2, len(arcs.bulges)
    apexes = arcs.points[:-1] + arcs.chords / 2 * (1 - 1j * np.tan(halves))
    poles, weights = TColgp_Array1OfPnt(1, 2 * count + 1), TColStd_Array1OfReal(1, 2 * count + 1)
    knots, repeats = TColStd_Array1OfReal(1, count + 1), TColStd_Array1OfInteger(1, count + 1)
    for index, (point, knot) in enumerate(
        zip(arcs.points, np.cumsum([0, *np.abs(arcs.chords)]), strict=True)
    ):
        poles.SetValue(2 * index + 1, gp_Pnt(point.real, point.imag, 0))
        weights.SetValue(2 * index + 1, 1.0)
        knots.SetValue(index + 1, knot)
        repeats.SetValue(index + 1, 3 if index in (0, count) else 2)
    for index, (apex, weight) in enumerate(zip(apexes, np.cos(halves), strict=True)):
        poles.SetValue(2 * index + 2, gp_Pnt(apex.real, apex.imag, 0))
        weights.SetValue(2 * index + 2, weight)
    return Geom_BSplineCurve(poles, weights, knots, repeats, 2)
