"""Figures and words that are pieces."""

import itertools
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.shapes.cutouts import Cutout
from jigsaw_fab.geometry.arc_fit import fit_arcs
from jigsaw_fab.geometry.chains import ends_of
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_lines, to_points, to_polygons, to_xy
from jigsaw_fab.model.strands import SNAP, split_at
from jigsaw_fab.model.tiling import OUTSIDE, Edge, Tiling
from jigsaw_fab.model.topology import build_map
from jigsaw_fab.options.values import with_place

_ROUGH = 0.1  # mm
_REMEMBERED = 2048  # curves of figures: most stay from one round of mending to the next
_OFF_CUT, _SHORTEST_LINE = 0.6, 2  # mm between an engraved line and a cut that it crossed; and of what is left


class Whimsy(NamedTuple):
    """A figure or a word in its place. It can be drawn again from its original."""

    figure: str  # as it is asked for: `cat`, `logo.svg` or `text:ANNA`
    name: str
    middle: complex
    size: float
    angle_deg: float
    parts: tuple[Cutout, ...]
    clearing: float = 0  # mm within which the layout's cells give way to it

    def moved(self, shift: complex, angle_deg: float = 0) -> "Whimsy":
        """Turned about its middle, and shifted."""
        turn, middle = np.exp(1j * math.radians(angle_deg)), self.middle + shift
        parts = tuple(part.placed(middle - turn * self.middle, turn) for part in self.parts)
        return self._replace(middle=middle, angle_deg=math.remainder(self.angle_deg + angle_deg, 360), parts=parts)

    def scaled(self, scale: float) -> "Whimsy":
        """About the origin."""
        parts = tuple(part.placed(0, scale) for part in self.parts)
        return self._replace(
            middle=scale * self.middle, size=scale * self.size, parts=parts, clearing=scale * self.clearing
        )

    def request(self, size: tuple[float, float]) -> str:
        return placed_request(self.figure, self.middle, self.size, self.angle_deg, size)


def placed_request(what: str, middle: complex, own_size: float, angle_deg: float, size: tuple[float, float]) -> str:
    """How to ask for a figure again, in shares of a puzzle of that size."""
    shares = middle.real / size[0], 1 - middle.imag / size[1], own_size / max(size)
    return with_place(what, f"{','.join(f'{100 * max(share, 0):.6g}%' for share in shares)},{round(angle_deg, 2):g}")


def parts_of(whimsies: Sequence[Whimsy]) -> list[Cutout]:
    return [part for whimsy in whimsies for part in whimsy.parts]


def cuts_within(whimsies: Sequence[Whimsy]) -> list[Curve]:
    return [cut for part in parts_of(whimsies) for cut in part.cuts]


def count_pieces(whimsies: Sequence[Whimsy]) -> int:
    return sum(len(_map_of(part).ids) if part.cuts else 1 for part in parts_of(whimsies))


def with_whimsies(tiling: Tiling, whimsies: Sequence[Whimsy], *, whole: bool = False) -> Tiling:
    """Turn the holes that stood for the whimsies into pieces, after all the others."""
    if not (parts := parts_of(whimsies)):
        return tiling
    tree = shapely.STRtree(to_polygons([[part.loop] for part in parts]))
    border = [index for index, edge in enumerate(tiling.edges) if edge.on_border]
    starts = shapely.points(to_xy(np.array([tiling.edges[index].curve.start for index in border])))
    edges, first = list(tiling.edges), len(tiling.ids)
    for which, part in tree.query(starts, predicate="dwithin", distance=_ROUGH).T.tolist():
        edges[border[which]] = edges[border[which]]._replace(right=first + part)
    pegs = [(first + number, peg) for number, part in enumerate(parts) for peg in part.pegs]
    for corner, (piece, peg) in enumerate(pegs, 1 + max(max(edge.start, edge.end) for edge in edges)):
        edges.append(Edge(peg.reversed(), corner, corner, piece, OUTSIDE))
    engravings = {first + number: part.engraving for number, part in enumerate(parts)}
    for piece, part in enumerate(parts, first):
        if part.cuts and not whole:
            edges = _cut_apart(edges, engravings, piece, part)
    return Tiling(tuple(edges), (*tiling.ids, *(f"w{number + 1}" for number in range(len(engravings)))), engravings)


def _cut_apart(edges: list[Edge], engravings: dict[int, tuple[Curve, ...]], piece: int, part: Cutout) -> list[Edge]:
    """The piece's further parts are numbered after all the others, and join the engravings. Edges keep their places."""
    own = _map_of(part)
    pieces = [piece, *range(max(engravings) + 1, max(engravings) + len(own.ids))]
    engravings.update(zip(pieces, _engravings_of(part), strict=True))
    rim, found = {index: edge for index, edge in enumerate(edges) if edge.right == piece}, edges.copy()
    corners = {
        place: at for edge in rim.values() for place, at in ((edge.curve.start, edge.start), (edge.curve.end, edge.end))
    }
    unused = itertools.count(1 + max(max(edge.start, edge.end) for edge in edges))

    def between(curve: Curve, left: int, right: int) -> Edge:
        start, end = (
            next((each for each in corners if abs(each - at) < 2 * SNAP), at) for at in (curve.start, curve.end)
        )
        curve = _from_to(curve, start, end)
        return Edge(curve, corners.setdefault(start, next(unused)), corners.setdefault(end, next(unused)), left, right)

    found += [between(edge.curve, pieces[edge.left], pieces[edge.right]) for edge in own.inner_edges]
    for index, edge in rim.items():
        beside = _stretches(edge.curve, part)
        found[index], *more = (between(stretch, edge.left, pieces[face]) for stretch, face in beside)
        found += more
    return found


@lru_cache(maxsize=_REMEMBERED)
def _stretches(rim: Curve, part: Cutout) -> list[tuple[Curve, int]]:
    """Each with the piece of the figure that it runs along."""
    own = _map_of(part)
    stretches = split_at(rim, ends_of([edge.curve for edge in own.inner_edges]).ravel())
    middles = shapely.line_interpolate_point(to_lines(stretches), 0.5, normalized=True)
    return list(zip(stretches, shapely.distance(middles[:, None], own.polygons).argmin(axis=1).tolist(), strict=True))


@lru_cache(maxsize=_REMEMBERED)
def _from_to(curve: Curve, start: complex, end: complex) -> Curve:
    return Curve(np.concatenate([[start], curve.points[1:-1], [end]]), curve.bulges)


@lru_cache(maxsize=64)
def _engravings_of(part: Cutout) -> list[tuple[Curve, ...]]:
    return [_lines_on(face, part.engraving) for face in _map_of(part).polygons]


@lru_cache(maxsize=64)
def _map_of(part: Cutout) -> Tiling:
    return build_map([part.loop], part.cuts)


def _lines_on(face: shapely.Polygon, lines: Sequence[Curve]) -> tuple[Curve, ...]:
    found, inner = list[Curve](), face.buffer(-_OFF_CUT)
    for curve, line in zip(lines, to_lines(lines), strict=True):
        if face.contains(line):
            found.append(curve)
        elif inner.intersects(line):
            runs = shapely.get_parts(shapely.line_merge(line & inner))
            found += [fit_arcs(to_points(run), SNAP) for run in runs if run.length > _SHORTEST_LINE]
    return tuple(found)
