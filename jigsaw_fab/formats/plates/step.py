"""STEP (AP214): one named solid a piece.

Plain pieces are written directly, as their walls are planes and cylinders that are known in closed form. That is
many times quicker than the CAD kernel, which all other pieces need, and the file is a third smaller.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TextIO

import numpy as np

from jigsaw_fab.fabricate.solids.body import STRAIGHT, Body, load_kernel
from jigsaw_fab.fabricate.solids.plate import Plate
from jigsaw_fab.formats.table import one_file
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.progress import track

_UP, _ACROSS, _RISE, _POINT, _PRODUCTS, _DESIGN = range(1, 7)
_HEAD = """\
ISO-10303-21;
HEADER;
FILE_DESCRIPTION(('Jigsaw pieces'),'2;1');
FILE_NAME('{name}','{time:%Y-%m-%dT%H:%M:%S}',(''),(''),'jigsaw-fab','jigsaw-fab','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN {{ 1 0 10303 214 1 1 1 1 }}'));
ENDSEC;
DATA;
#1=DIRECTION('',(0.,0.,1.));
#2=DIRECTION('',(1.,0.,0.));
#3=VECTOR('',#1,1.);
#4=CARTESIAN_POINT('',(0.,0.,0.));
#5=PRODUCT_CONTEXT('',#11,'mechanical');
#6=PRODUCT_DEFINITION_CONTEXT('part definition',#11,'design');
#7=UNCERTAINTY_MEASURE_WITH_UNIT(LENGTH_MEASURE(1.E-06),#8,'distance_accuracy_value','');
#8=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.));
#9=(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.));
#10=(NAMED_UNIT(*)SI_UNIT($,.STERADIAN.)SOLID_ANGLE_UNIT());
#11=APPLICATION_CONTEXT('core data for automotive mechanical design processes');
#12=APPLICATION_PROTOCOL_DEFINITION('international standard','automotive_design',2000,#11);
"""
_LAST_IN_HEAD = 12
_CONTEXT = (
    "(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT((#7))"
    "GLOBAL_UNIT_ASSIGNED_CONTEXT((#8,#9,#10))REPRESENTATION_CONTEXT('{name}','3D'))"
)
_TAIL = "ENDSEC;\nEND-ISO-10303-21;\n"


class _Entities:
    """Writes entities, and gives each one's number."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._count = file, _LAST_IN_HEAD

    def one(self, text: str) -> int:
        self._count += 1
        self._file.write(f"#{self._count}={text};\n")
        return self._count

    def many(self, template: str, *columns: np.ndarray) -> np.ndarray:
        """One for each row of the columns, which fill the template."""
        numbers = self._count + 1 + np.arange(len(columns[0]))
        rows = zip(numbers.tolist(), *(column.tolist() for column in columns), strict=True)
        line = f"#%d={template};\n"
        self._file.write("".join([line % row for row in rows]))
        self._count += len(numbers)
        return numbers

    def points(self, points: np.ndarray, z: float) -> np.ndarray:
        return self.many(f"CARTESIAN_POINT('',(%.7f,%.7f,{float(z):f}))", points.real, points.imag)

    def directions(self, directions: np.ndarray) -> np.ndarray:
        return self.many("DIRECTION('',(%.10f,%.10f,0.))", directions.real, directions.imag)


def _write(path: Path, plate: Plate) -> None:
    if not plate.solids and all(body.is_prism for body in plate.bodies):
        write_prisms(path, track(plate.bodies, "Writing STEP", plate.progress))
    else:
        load_kernel().write_solids(path, plate)


def write_prisms(path: Path, bodies: Iterable[Body]) -> None:
    """An assembly, named as the file is, of one named solid for each body."""
    with path.open("w", encoding="ascii") as file:
        file.write(_HEAD.format(name=path.name, time=datetime.now()))
        add = _Entities(file)
        whole_origin, context = _space(add, path.stem)
        whole, whole_shape = _product(add, path.stem, f"SHAPE_REPRESENTATION('',(#{whole_origin}),#{context})")
        for body in bodies:
            body = replace(body, name=_in_ascii(body.name))
            origin, context = _space(add, body.name)
            shape = f"ADVANCED_BREP_SHAPE_REPRESENTATION('',(#{origin},#{_solid(add, body)}),#{context})"
            part, part_shape = _product(add, body.name, shape)
            in_place = add.one(f"ITEM_DEFINED_TRANSFORMATION('','',#{origin},#{whole_origin})")
            use = add.one(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('{body.name}','{body.name}','',#{whole},#{part},$)")
            placed = add.one(
                f"(REPRESENTATION_RELATIONSHIP('','',#{part_shape},#{whole_shape})"
                f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#{in_place})SHAPE_REPRESENTATION_RELATIONSHIP())"
            )
            use_shape = add.one(f"PRODUCT_DEFINITION_SHAPE('','',#{use})")
            add.one(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#{placed},#{use_shape})")
        file.write(_TAIL)


def _in_ascii(name: str) -> str:
    """As ISO 10303-21 spells other letters."""
    return re.sub(r"[^ -~]+", lambda run: f"\\X2\\{run[0].encode('utf-16-be').hex().upper()}\\X0\\", name)


def _space(add: _Entities, name: str) -> tuple[int, int]:
    """An origin and a context. ISO 10303-43 lets a transformation join only shapes whose contexts differ."""
    return add.one(f"AXIS2_PLACEMENT_3D('',#{_POINT},#{_UP},#{_ACROSS})"), add.one(_CONTEXT.format(name=name))


def _product(add: _Entities, name: str, representation: str) -> tuple[int, int]:
    """Its definition and its shape."""
    product = add.one(f"PRODUCT('{name}','{name}','',(#{_PRODUCTS}))")
    add.one(f"PRODUCT_RELATED_PRODUCT_CATEGORY('part',$,(#{product}))")
    formation = add.one(f"PRODUCT_DEFINITION_FORMATION('','',#{product})")
    definition = add.one(f"PRODUCT_DEFINITION('design','',#{formation},#{_DESIGN})")
    shape, defined = add.one(representation), add.one(f"PRODUCT_DEFINITION_SHAPE('','',#{definition})")
    add.one(f"SHAPE_DEFINITION_REPRESENTATION(#{defined},#{shape})")
    return definition, shape


def _solid(add: _Entities, body: Body) -> int:
    walls, bottoms, tops = zip(*(_walls(add, loop, body.height) for loop in body.outline), strict=True)
    caps = _cap(add, bottoms, 0, up=False), _cap(add, tops, body.height, up=True)
    shell = add.one(f"CLOSED_SHELL('',({_listed(np.concatenate([*walls, caps]))}))")
    return add.one(f"MANIFOLD_SOLID_BREP('{body.name}',#{shell})")


def _walls(add: _Entities, loop: Curve, height: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A face for each segment, and the edges along the bottom and the top, which run as the loop does."""
    starts, chords = loop.points[:-1], loop.chords
    bent = np.abs(loop.bulges * chords) / 2 >= STRAIGHT
    bulges, headings = loop.bulges[bent], chords[~bent] / np.abs(chords[~bent])
    centres = starts[bent] + chords[bent] * (0.5 + 0.25j * (1 / bulges - bulges))
    radii, sense = np.abs(starts[bent] - centres), np.where(bent & (loop.bulges < 0), ".F.", ".T.")
    # A circle's seam is put opposite its arc, so that no face is cut by it.
    seams, along = add.directions((centres - loop.along(0.5)[bent]) / radii), add.directions(headings)
    vectors = add.many("VECTOR('',#%d,1.)", along)
    surfaces, levels = np.empty(len(starts), int), []
    for z in (height, 0):
        points, curves = add.points(starts, z), np.empty(len(starts), int)
        axes = add.many(f"AXIS2_PLACEMENT_3D('',#%d,#{_UP},#%d)", add.points(centres, z), seams)
        curves[bent] = add.many("CIRCLE('',#%d,%.7f)", axes, radii)
        curves[~bent] = add.many("LINE('',#%d,#%d)", points[~bent], vectors)
        corners = add.many("VERTEX_POINT('',#%d)", points)
        levels.append(
            (corners, add.many("EDGE_CURVE('',#%d,#%d,#%d,%s)", corners, np.roll(corners, -1), curves, sense))
        )
    (upper, top), (lower, bottom) = levels
    posts = add.many("EDGE_CURVE('',#%d,#%d,#%d,.T.)", lower, upper, add.many(f"LINE('',#%d,#{_RISE})", points))
    surfaces[bent] = add.many("CYLINDRICAL_SURFACE('',#%d,%.7f)", axes, radii)
    frames = add.many("AXIS2_PLACEMENT_3D('',#%d,#%d,#%d)", points[~bent], add.directions(-1j * headings), along)
    surfaces[~bent] = add.many("PLANE('',#%d)", frames)
    sides = (bottom, True), (np.roll(posts, -1), True), (top, False), (posts, False)
    rims = add.many("EDGE_LOOP('',(#%d,#%d,#%d,#%d))", *(_oriented(add, *side) for side in sides))
    bounds = add.many("FACE_OUTER_BOUND('',#%d,.T.)", rims)
    return add.many("ADVANCED_FACE('',(#%d),#%d,%s)", bounds, surfaces, sense), bottom, top


def _cap(add: _Entities, loops: Iterable[np.ndarray], z: float, *, up: bool) -> int:
    bounds = []
    for index, edges in enumerate(loops):
        rim = add.one(f"EDGE_LOOP('',({_listed(_oriented(add, edges if up else edges[::-1], up))}))")
        bounds.append(add.one(f"{'FACE_BOUND' if index else 'FACE_OUTER_BOUND'}('',#{rim},.T.)"))
    frame = add.one(f"AXIS2_PLACEMENT_3D('',#{add.points(np.zeros(1, complex), z)[0]},#{_UP},#{_ACROSS})")
    plane = add.one(f"PLANE('',#{frame})")
    return add.one(f"ADVANCED_FACE('',({_listed(bounds)}),#{plane},{_flag(up)})")


def _oriented(add: _Entities, edges: np.ndarray, forward: bool) -> np.ndarray:
    return add.many(f"ORIENTED_EDGE('',*,*,#%d,{_flag(forward)})", edges)


def _flag(value: bool) -> str:
    return ".T." if value else ".F."


def _listed(numbers: Iterable[int]) -> str:
    return ",".join(f"#{number}" for number in numbers)


FORMAT = one_file(".step", _write, is_plain=True)
