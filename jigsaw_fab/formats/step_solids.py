"""The numbered lines of a STEP file (ISO 10303-21), and a body as its faces: planes, cylinders and ruled surfaces."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, TextIO

import numpy as np

from jigsaw_fab.fabricate.solids.body import Body, is_bent
from jigsaw_fab.geometry.curve import Curve, Ints, Points, repeated

UP, ACROSS, RISE, POINT, PRODUCTS, DESIGN = range(1, 7)
HEAD = """\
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

_WIDEST_SWEEP = 2.0  # radians: one span of a rational spline holds less than a half turn
_RULED = (
    "(BOUNDED_SURFACE()B_SPLINE_SURFACE(2,1,((#%d,#%d),(#%d,#%d),(#%d,#%d)),.UNSPECIFIED.,.F.,.F.,.F.)"
    "B_SPLINE_SURFACE_WITH_KNOTS((3,3),(2,2),(0.,1.),(0.,1.),.UNSPECIFIED.)GEOMETRIC_REPRESENTATION_ITEM()"
    "RATIONAL_B_SPLINE_SURFACE(((1.,1.),(%.10f,%.10f),(1.,1.)))REPRESENTATION_ITEM('')SURFACE())"
)


class Entities:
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
        return self.many(f"CARTESIAN_POINT('',(%.9f,%.9f,{float(z):f}))", points.real, points.imag)

    def directions(self, directions: np.ndarray) -> np.ndarray:
        return self.many("DIRECTION('',(%.10f,%.10f,0.))", directions.real, directions.imag)


class _Ring(NamedTuple):
    """One loop at one height, with the numbers of its entities."""

    loop: Curve
    z: float
    points: Ints
    corners: Ints
    edges: Ints  # they run as the loop does
    axes: Ints  # of its arcs


def is_direct(body: Body) -> bool:
    """Whether it can be written without the CAD kernel."""
    return not (body.below or body.above) and len({len(level.loops) for level in body.levels}) == 1


def add_solid(add: Entities, body: Body) -> int:
    levels, faces = body.levels, list[int]()
    heights, bottoms, tops = [level.z for level in levels], [], []
    for index, loops in enumerate(zip(*(level.loops for level in levels), strict=True)):
        drawn = loops if body.is_prism else _in_short_arcs(loops)
        rings = [_ring(add, loop, z) for loop, z in zip(drawn, heights, strict=True)]
        for (lower, upper), (below, above) in zip(pairwise(rings), pairwise(loops), strict=True):
            if lower.z == upper.z:
                faces.append(_ledge(add, lower, upper, is_hole=index > 0))
            else:
                faces += (_walls if below is above else _slopes)(add, lower, upper).tolist()
        bottoms.append(rings[0])
        tops.append(rings[-1])
    faces += [_flat(add, [(ring, up) for ring in rings], up=up) for rings, up in ((bottoms, False), (tops, True))]
    shell = add.one(f"CLOSED_SHELL('',({_listed(faces)}))")
    return add.one(f"MANIFOLD_SOLID_BREP('{body.name}',#{shell})")


def _in_short_arcs(loops: Sequence[Curve]) -> list[Curve]:
    """Loops with equally many segments are divided alike, so that their segments still pair off."""
    divided = []
    for loop in loops:
        sweeps = np.abs([other.sweeps for other in loops if len(other.bulges) == len(loop.bulges)]).max(axis=0)
        parts = (sweeps // _WIDEST_SWEEP).astype(int) + 1
        segment, part = repeated(parts)
        whole = Curve(loop.points[segment[:, None] + (0, 1)], loop.bulges[segment, None])
        starts = whole.along((part / parts[segment])[:, None])[:, 0]
        divided.append(Curve(np.append(starts, loop.end), np.tan(loop.sweeps / parts / 4)[segment]))
    return divided


def _centres(loop: Curve) -> Points:
    """Of its arcs."""
    bent = is_bent(loop)
    bulges = loop.bulges[bent]
    return loop.points[:-1][bent] + loop.chords[bent] * (0.5 + 0.25j * (1 / bulges - bulges))


def _senses(loop: Curve) -> np.ndarray:
    return np.where(is_bent(loop) & (loop.bulges < 0), ".F.", ".T.")


def _ring(add: Entities, loop: Curve, z: float) -> _Ring:
    starts, bent, centres = loop.points[:-1], is_bent(loop), _centres(loop)
    points, curves, radii = add.points(starts, z), np.empty(len(starts), int), np.abs(starts[bent] - centres)
    # A circle's seam is put opposite its arc, so that no face is cut by it.
    seams = add.directions((centres - loop.along(0.5)[bent]) / radii)
    axes = add.many(f"AXIS2_PLACEMENT_3D('',#%d,#{UP},#%d)", add.points(centres, z), seams)
    curves[bent] = add.many("CIRCLE('',#%d,%.9f)", axes, radii)
    vectors = add.many("VECTOR('',#%d,1.)", add.directions(loop.headings(0.5)[~bent]))
    curves[~bent] = add.many("LINE('',#%d,#%d)", points[~bent], vectors)
    corners = add.many("VERTEX_POINT('',#%d)", points)
    edges = add.many("EDGE_CURVE('',#%d,#%d,#%d,%s)", corners, np.roll(corners, -1), curves, _senses(loop))
    return _Ring(loop, z, points, corners, edges, axes)


def _walls(add: Entities, lower: _Ring, upper: _Ring) -> Ints:
    loop, bent = lower.loop, is_bent(lower.loop)
    surfaces, headings = np.empty(len(bent), int), loop.headings(0.5)[~bent]
    radii = np.abs(loop.points[:-1][bent] - _centres(loop))
    surfaces[bent] = add.many("CYLINDRICAL_SURFACE('',#%d,%.9f)", lower.axes, radii)
    outward, along = add.directions(-1j * headings), add.directions(headings)
    frames = add.many("AXIS2_PLACEMENT_3D('',#%d,#%d,#%d)", lower.points[~bent], outward, along)
    surfaces[~bent] = add.many("PLANE('',#%d)", frames)
    posts = add.many(f"LINE('',#%d,#{RISE})", lower.points)
    return _band(add, lower, upper, posts, surfaces, _senses(loop))


def _slopes(add: Entities, lower: _Ring, upper: _Ring) -> Ints:
    """Each is ruled between two arcs. It is part of a cone, but for the mitre at a corner."""
    weights, handles = [], []
    for ring in (lower, upper):
        halves = np.where(is_bent(ring.loop), ring.loop.sweeps / 2, 0)
        weights.append(np.cos(halves))
        handles.append(add.points(ring.loop.points[:-1] + ring.loop.chords * (1 - 1j * np.tan(halves)) / 2, ring.z))
    ends = np.roll(lower.points, -1), np.roll(upper.points, -1)
    surfaces = add.many(_RULED, lower.points, upper.points, *handles, *ends, *weights)
    lean = (upper.loop.points - lower.loop.points)[:-1] / (upper.z - lower.z)
    directions = add.many("DIRECTION('',(%.9f,%.9f,1.))", lean.real, lean.imag)
    posts = add.many("LINE('',#%d,#%d)", lower.points, add.many("VECTOR('',#%d,1.)", directions))
    return _band(add, lower, upper, posts, surfaces, np.full(len(surfaces), ".T."))


def _band(add: Entities, lower: _Ring, upper: _Ring, lines: Ints, surfaces: Ints, senses: np.ndarray) -> Ints:
    """A face for each segment, between the lines that join the two rings' corners."""
    posts = add.many("EDGE_CURVE('',#%d,#%d,#%d,.T.)", lower.corners, upper.corners, lines)
    sides = (lower.edges, True), (np.roll(posts, -1), True), (upper.edges, False), (posts, False)
    rims = add.many("EDGE_LOOP('',(#%d,#%d,#%d,#%d))", *(_oriented(add, *side) for side in sides))
    bounds = add.many("FACE_OUTER_BOUND('',#%d,.T.)", rims)
    return add.many("ADVANCED_FACE('',(#%d),#%d,%s)", bounds, surfaces, senses)


def _ledge(add: Entities, lower: _Ring, upper: _Ring, *, is_hole: bool) -> int:
    narrows = upper.loop.area < lower.loop.area
    bounds = [(lower, True), (upper, False)]
    return _flat(add, bounds if narrows != is_hole else bounds[::-1], up=narrows)


def _flat(add: Entities, bounds: Sequence[tuple[_Ring, bool]], *, up: bool) -> int:
    """A level face. Its outer ring comes first, and each says whether it is walked forward."""
    numbers = []
    for index, (ring, forward) in enumerate(bounds):
        edges = _oriented(add, ring.edges if forward else ring.edges[::-1], forward)
        rim = add.one(f"EDGE_LOOP('',({_listed(edges)}))")
        numbers.append(add.one(f"{'FACE_BOUND' if index else 'FACE_OUTER_BOUND'}('',#{rim},.T.)"))
    [origin] = add.points(np.zeros(1, complex), bounds[0][0].z)
    frame = add.one(f"AXIS2_PLACEMENT_3D('',#{origin},#{UP},#{ACROSS})")
    plane = add.one(f"PLANE('',#{frame})")
    return add.one(f"ADVANCED_FACE('',({_listed(numbers)}),#{plane},{_flag(up)})")


def _oriented(add: Entities, edges: Ints, forward: bool) -> Ints:
    return add.many(f"ORIENTED_EDGE('',*,*,#%d,{_flag(forward)})", edges)


def _flag(value: bool) -> str:
    return ".T." if value else ".F."


def _listed(numbers: Iterable[int]) -> str:
    return ",".join(f"#{number}" for number in numbers)
