"""The numbered lines of a STEP file (ISO 10303-21), and a body as its faces: planes, cylinders and ruled surfaces."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple, TextIO

import numpy as np

from jigsaw_fab.fabricate.solids.body import Body, Level, is_bent
from jigsaw_fab.formats.rows import format_rows
from jigsaw_fab.geometry.curve import Curve, Flags, Ints, Points, repeated, segments_of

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
        self._file.write(format_rows(f"#%d={template};\n", np.column_stack([numbers, *columns])))
        self._count += len(numbers)
        return numbers

    def points(self, points: np.ndarray, z: float) -> np.ndarray:
        return self.many(f"CARTESIAN_POINT('',(%.9f,%.9f,{float(z):f}))", points.real, points.imag)

    def directions(self, directions: np.ndarray) -> np.ndarray:
        return self.many("DIRECTION('',(%.10f,%.10f,0.))", directions.real, directions.imag)


class _Loops(NamedTuple):
    """Many loops as one batch of segments."""

    segments: Curve
    following: Ints  # for each, the next on its loop
    firsts: Ints  # of each loop, and then the count of all

    @classmethod
    def of(cls, loops: Sequence[Curve]) -> "_Loops":
        segments, owners = segments_of(loops)
        firsts, following = np.append(0, np.cumsum(np.bincount(owners))), np.arange(len(owners)) + 1
        following[firsts[1:] - 1] = firsts[:-1]
        return cls(segments, following, firsts)

    @property
    def starts(self) -> Points:
        return self.segments.points[:, 0]

    @property
    def bent(self) -> Flags:
        return is_bent(self.segments)[:, 0]

    @property
    def centres(self) -> Points:
        """Of its arcs."""
        arcs = self.segments[self.bent]
        return arcs.points[:, 0] + (arcs.chords * (0.5 + 0.25j * (1 / arcs.bulges - arcs.bulges)))[:, 0]

    @property
    def senses(self) -> Ints:
        return np.where(self.bent & (self.segments.bulges[:, 0] < 0), ord("F"), ord("T"))


class _Ring(NamedTuple):
    """Loops at one height, with the numbers of their entities."""

    loops: _Loops
    z: float
    points: Ints
    corners: Ints
    edges: Ints  # they run as the loops do
    axes: Ints  # of the arcs


def is_direct(body: Body) -> bool:
    """Whether it can be written without the CAD kernel."""
    return not (body.below or body.above) and len({len(level.loops) for level in body.levels}) == 1


def add_solids(add: Entities, bodies: Sequence[Body]) -> Iterator[int]:
    """Bodies that follow each other and have the same levels are written together."""

    def build(levels: list[Level]) -> list[tuple[float, bool]]:
        return [(upper.z, lower.loops is upper.loops) for lower, upper in pairwise(levels)]

    for _, alike in groupby(((body, body.levels) for body in bodies), lambda each: build(each[1])):
        some, levels = zip(*alike, strict=True)
        for body, faces in zip(some, _faces(add, levels, is_prism=some[0].is_prism), strict=True):
            shell = add.one(f"CLOSED_SHELL('',({_listed(faces)}))")
            yield add.one(f"MANIFOLD_SOLID_BREP('{body.name}',#{shell})")


def _faces(add: Entities, bodies: Sequence[list[Level]], *, is_prism: bool) -> list[list[int]]:
    """For the levels of each."""
    stacks = [loops for levels in bodies for loops in zip(*(level.loops for level in levels), strict=True)]
    owners = [number for number, levels in enumerate(bodies) for _ in levels[0].loops]
    drawn = zip(*(stacks if is_prism else map(_in_short_arcs, stacks)), strict=True)
    rings = [_ring(add, _Loops.of(loops), level.z) for loops, level in zip(drawn, bodies[0], strict=True)]
    faces: list[list[int]] = [[] for _ in bodies]
    for at, (lower, upper) in enumerate(pairwise(rings)):
        if lower.z == upper.z:
            for loop, owner in enumerate(owners):
                narrows, is_hole = stacks[loop][at + 1].area < stacks[loop][at].area, owners[loop - 1 : loop] == [owner]
                bounds = [_rim(add, lower, loop, forward=True), _rim(add, upper, loop, forward=False)]
                faces[owner].append(_flat(add, bounds if narrows != is_hole else bounds[::-1], lower.z, up=narrows))
        else:
            band = (_walls if bodies[0][at].loops is bodies[0][at + 1].loops else _slopes)(add, lower, upper)
            for owner, own in zip(owners, np.split(band, lower.loops.firsts[1:-1]), strict=True):
                faces[owner] += own.tolist()
    for owner, loops in groupby(range(len(owners)), owners.__getitem__):
        own_loops = list(loops)
        for ring, up in ((rings[0], False), (rings[-1], True)):
            faces[owner].append(_flat(add, [_rim(add, ring, loop, forward=up) for loop in own_loops], ring.z, up=up))
    return faces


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


def _ring(add: Entities, loops: _Loops, z: float) -> _Ring:
    starts, bent, centres = loops.starts, loops.bent, loops.centres
    points, curves, radii = add.points(starts, z), np.empty(len(starts), int), np.abs(starts[bent] - centres)
    # A circle's seam is put opposite its arc, so that no face is cut by it.
    seams = add.directions((centres - loops.segments.along(0.5)[bent, 0]) / radii)
    axes = add.many(f"AXIS2_PLACEMENT_3D('',#%d,#{UP},#%d)", add.points(centres, z), seams)
    curves[bent] = add.many("CIRCLE('',#%d,%.9f)", axes, radii)
    vectors = add.many("VECTOR('',#%d,1.)", add.directions(loops.segments[~bent].headings(0.5)[:, 0]))
    curves[~bent] = add.many("LINE('',#%d,#%d)", points[~bent], vectors)
    corners = add.many("VERTEX_POINT('',#%d)", points)
    edges = add.many("EDGE_CURVE('',#%d,#%d,#%d,.%c.)", corners, corners[loops.following], curves, loops.senses)
    return _Ring(loops, z, points, corners, edges, axes)


def _walls(add: Entities, lower: _Ring, upper: _Ring) -> Ints:
    loops, bent = lower.loops, lower.loops.bent
    surfaces, headings = np.empty(len(bent), int), loops.segments[~bent].headings(0.5)[:, 0]
    surfaces[bent] = add.many(
        "CYLINDRICAL_SURFACE('',#%d,%.9f)", lower.axes, np.abs(loops.starts[bent] - loops.centres)
    )
    outward, along = add.directions(-1j * headings), add.directions(headings)
    frames = add.many("AXIS2_PLACEMENT_3D('',#%d,#%d,#%d)", lower.points[~bent], outward, along)
    surfaces[~bent] = add.many("PLANE('',#%d)", frames)
    posts = add.many(f"LINE('',#%d,#{RISE})", lower.points)
    return _band(add, lower, upper, posts, surfaces, loops.senses)


def _slopes(add: Entities, lower: _Ring, upper: _Ring) -> Ints:
    """Each is ruled between two arcs. It is part of a cone, but for the mitre at a corner."""
    weights, handles = [], []
    for loops, z, *_ in (lower, upper):
        halves = np.where(loops.bent, loops.segments.sweeps[:, 0] / 2, 0)
        weights.append(np.cos(halves))
        handles.append(add.points(loops.starts + loops.segments.chords[:, 0] * (1 - 1j * np.tan(halves)) / 2, z))
    ends = (ring.points[ring.loops.following] for ring in (lower, upper))
    surfaces = add.many(_RULED, lower.points, upper.points, *handles, *ends, *weights)
    lean = (upper.loops.starts - lower.loops.starts) / (upper.z - lower.z)
    directions = add.many("DIRECTION('',(%.9f,%.9f,1.))", lean.real, lean.imag)
    posts = add.many("LINE('',#%d,#%d)", lower.points, add.many("VECTOR('',#%d,1.)", directions))
    return _band(add, lower, upper, posts, surfaces, np.full(len(surfaces), ord("T")))


def _band(add: Entities, lower: _Ring, upper: _Ring, lines: Ints, surfaces: Ints, senses: Ints) -> Ints:
    """A face for each segment, between the lines that join the two rings' corners."""
    posts = add.many("EDGE_CURVE('',#%d,#%d,#%d,.T.)", lower.corners, upper.corners, lines)
    sides = (lower.edges, True), (posts[lower.loops.following], True), (upper.edges, False), (posts, False)
    rims = add.many("EDGE_LOOP('',(#%d,#%d,#%d,#%d))", *(_oriented(add, *side) for side in sides))
    bounds = add.many("FACE_OUTER_BOUND('',#%d,.T.)", rims)
    return add.many("ADVANCED_FACE('',(#%d),#%d,.%c.)", bounds, surfaces, senses)


def _rim(add: Entities, ring: _Ring, loop: int, *, forward: bool) -> int:
    edges = ring.edges[ring.loops.firsts[loop] : ring.loops.firsts[loop + 1]]
    return add.one(f"EDGE_LOOP('',({_listed(_oriented(add, edges if forward else edges[::-1], forward).tolist())}))")


def _flat(add: Entities, rims: Sequence[int], z: float, *, up: bool) -> int:
    """A level face. Its outer rim comes first."""
    bounds = [
        add.one(f"{'FACE_BOUND' if index else 'FACE_OUTER_BOUND'}('',#{rim},.T.)") for index, rim in enumerate(rims)
    ]
    origin = add.one(f"CARTESIAN_POINT('',(0.,0.,{float(z):f}))")
    frame = add.one(f"AXIS2_PLACEMENT_3D('',#{origin},#{UP},#{ACROSS})")
    plane = add.one(f"PLANE('',#{frame})")
    return add.one(f"ADVANCED_FACE('',({_listed(bounds)}),#{plane},{_flag(up)})")


def _oriented(add: Entities, edges: Ints, forward: bool) -> Ints:
    return add.many(f"ORIENTED_EDGE('',*,*,#%d,{_flag(forward)})", edges)


def _flag(value: bool) -> str:
    return ".T." if value else ".F."


def _listed(numbers: Iterable[int]) -> str:
    return "#" + ",#".join(map(str, numbers))
