"""A puzzle's ideal geometry, as a planar map. Kerf and gap belong to machines."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.chains import Chain, all_rounded
from jigsaw_fab.geometry.curve import Curve, Floats
from jigsaw_fab.geometry.parallel import few_at_a_time
from jigsaw_fab.geometry.polylines import Geometries, flatten_all, to_polygons, to_xy

OUTSIDE = -1  # stands for a piece beyond the border or in a hole

_TOPOLOGY = ("edges_of", "inner_indices", "_known_walks")
_Walk = list[tuple[int, int]]  # edges in order, each with 1, or with -1 if it is walked back


class Edge(NamedTuple):
    """The whole run of border between two pieces, from one corner to the next. It is stored once."""

    curve: Curve
    start: int  # corners
    end: int
    left: int  # pieces
    right: int
    locked: bool = False  # it is meant to hold, so the survey faults it if it does not

    @property
    def on_border(self) -> bool:
        return OUTSIDE in (self.left, self.right)

    def across_from(self, piece: int) -> int:
        return self.left + self.right - piece

    def reversed(self) -> "Edge":
        return Edge(self.curve.reversed(), self.end, self.start, self.right, self.left, self.locked)


@dataclass(frozen=True)
class Tiling:
    """Edges, and the ids of the pieces between them. The outline's bounds start at the origin."""

    edges: tuple[Edge, ...]
    ids: tuple[str, ...]
    whimsies: Mapping[int, tuple[Curve, ...]] = field(default_factory=dict)  # each one's engraved lines

    @cached_property
    def edges_of(self) -> list[list[int]]:
        """The edges of each piece, and last those of the outside."""
        found: list[list[int]] = [[] for _ in range(len(self.ids) + 1)]
        for index, edge in enumerate(self.edges):
            found[edge.left].append(index)
            found[edge.right].append(index)
        return found

    @cached_property
    def regions(self) -> list[tuple[Curve, ...]]:
        """Each piece's loops: the outer one counter-clockwise, then any holes."""
        parts = few_at_a_time(range(len(self.ids)))
        return [_outer_first(loops) for pieces in parts for loops in self._loops(pieces)]

    @cached_property
    def outline(self) -> tuple[Curve, ...]:
        """The border's loops: the outer one and any islands counter-clockwise, then any holes."""
        return _outer_first([loop.reversed() for loop in self._loops([OUTSIDE])[0]])

    @cached_property
    def polygons(self) -> Geometries:
        return self._polygons_after(np.empty(0, object))

    def with_polygons(self, known: Geometries) -> "Tiling":
        """Itself, spared from flattening its first pieces, whose polygons are these."""
        vars(self)["polygons"] = self._polygons_after(known)
        return self

    def _polygons_after(self, known: Geometries) -> Geometries:
        return np.concatenate([known, *map(self._polygons_of, few_at_a_time(range(len(known), len(self.ids))))])

    def _polygons_of(self, pieces: Sequence[int]) -> Geometries:
        """An edge between two of them is flattened once."""
        curves, walks = self._edges_round(pieces)
        points, owners = flatten_all(curves)
        rings = Chain(points, np.zeros(len(points)), np.bincount(owners)).loops(walks)
        holes = np.array([len(self._walks(piece)) - 1 for piece in pieces])
        if rings.counts.min() <= 3:  # a speck, which only arcs give an area
            return to_polygons([self.regions[piece] for piece in pieces])
        stops = np.cumsum(rings.counts)
        rings.points[stops - 1] = rings.points[stops - rings.counts]
        shells = shapely.linearrings(to_xy(rings.points), indices=np.repeat(np.arange(len(walks)), rings.counts))
        polygons = shapely.polygons(shells[np.cumsum(holes + 1) - 1])
        for index in np.flatnonzero(holes).tolist():
            [polygons[index]] = to_polygons([_outer_first(self._loops([pieces[index]])[0])])
        return polygons

    @cached_property
    def inner_indices(self) -> list[int]:
        return [index for index, edge in enumerate(self.edges) if not edge.on_border]

    @property
    def inner_edges(self) -> list[Edge]:
        return [self.edges[index] for index in self.inner_indices]

    def inner_edges_of(self, piece: int) -> list[int]:
        return [index for index in self.edges_of[piece] if not self.edges[index].on_border]

    def is_between_ordinary(self, edge: Edge) -> bool:
        """Whether it has no whimsy on either side."""
        return edge.left not in self.whimsies and edge.right not in self.whimsies

    def is_within_figure(self, edge: Edge) -> bool:
        """Whether it parts two pieces of a large one."""
        return edge.left in self.whimsies and edge.right in self.whimsies

    def neighbours_of(self, piece: int) -> list[int]:
        return sorted({self.edges[edge].across_from(piece) for edge in self.inner_edges_of(piece)})

    @property
    def size(self) -> Floats:
        """Its width and its height."""
        return shapely.total_bounds(self.polygons)[2:]

    @property
    def pitch(self) -> float:
        return float(np.sqrt(shapely.area(self.polygons).mean()))

    def with_joints(self, redrawn: Mapping[int, Curve], joints: Collection[int]) -> "Tiling":
        """The same map with some edges redrawn, and with those that are meant to hold."""
        edges = list(self.edges)
        for index in {*redrawn, *joints}:
            curve, start, end, left, right, _ = edges[index]
            if new := redrawn.get(index):
                curve = Curve(np.concatenate([curve.points[:1], new.points[1:-1], curve.points[-1:]]), new.bulges)
            edges[index] = Edge(curve, start, end, left, right, locked=index in joints)
        return self._sharing_topology(replace(self, edges=tuple(edges)))

    def with_loops(self, loops: Mapping[int, Sequence[Curve]]) -> "Tiling":
        """With further borders for those pieces. A hole runs clockwise."""
        first = max((max(edge.start, edge.end) for edge in self.edges), default=-1) + 1
        owned = ((piece, loop) for piece, some in loops.items() for loop in some)
        more = (Edge(loop, at, at, piece, OUTSIDE) for at, (piece, loop) in enumerate(owned, first))
        return replace(self, edges=(*self.edges, *more))

    def is_peg_hole(self, loop: Curve) -> bool:
        borders = (self.edges[edge] for piece in self.whimsies for edge in self.edges_of[piece])
        return loop.area < 0 and any(edge.on_border and edge.curve.start == loop.start for edge in borders)

    def part(self, pieces: Sequence[int]) -> "Tiling":
        """Only these pieces, in this order, where they are."""
        index = {old: new for new, old in enumerate(pieces)}
        edges = []
        for number in sorted({number for piece in pieces for number in self.edges_of[piece]}):
            edge = self.edges[number]
            curve, start, end, left, right, locked = edge if edge.left in index else edge.reversed()
            edges.append(Edge(curve, start, end, index[left], index.get(right, OUTSIDE), locked))
        whimsies = {index[piece]: lines for piece, lines in self.whimsies.items() if piece in index}
        return self._sharing_polygons(
            Tiling(tuple(edges), tuple(self.ids[piece] for piece in pieces), whimsies), pieces
        )

    def without_whimsies(self) -> "Tiling":
        """With holes in their places."""
        if not self.whimsies:
            return self
        return self.part([piece for piece in range(len(self.ids)) if piece not in self.whimsies])

    def renamed(self, ids: Sequence[str]) -> "Tiling":
        return self._sharing_polygons(self._sharing_topology(replace(self, ids=tuple(ids))), range(len(ids)))

    def _sharing_topology(self, other: "Tiling") -> "Tiling":
        """The other has the same edges between the same pieces, so it need not find the way round them again."""
        vars(other).update({name: known for name, known in vars(self).items() if name in _TOPOLOGY})
        return other

    def _sharing_polygons(self, other: "Tiling", pieces: Sequence[int]) -> "Tiling":
        """The other has just these pieces, so it need not flatten them again."""
        return other.with_polygons(self.polygons[list(pieces)]) if "polygons" in vars(self) else other

    def redrawn(self, change: Callable[[Curve], Curve]) -> "Tiling":
        """With the same change made to every curve. It must keep left and right."""
        edges = tuple(edge._replace(curve=change(edge.curve)) for edge in self.edges)
        return Tiling(edges, self.ids, {piece: tuple(map(change, lines)) for piece, lines in self.whimsies.items()})

    def rounded(self) -> "Tiling":
        curves = all_rounded([edge.curve for edge in self.edges])
        edges = tuple(Edge(curve, *edge[1:]) for edge, curve in zip(self.edges, curves, strict=True))
        whimsies = {piece: tuple(all_rounded(lines)) for piece, lines in self.whimsies.items()}
        return self._sharing_topology(Tiling(edges, self.ids, whimsies))

    def to_bytes(self) -> bytes:
        """Equal for equal shapes."""
        return b"".join(edge.curve.points.tobytes() + edge.curve.bulges.tobytes() for edge in self.edges)

    def _loops(self, pieces: Sequence[int]) -> list[list[Curve]]:
        curves, walks = self._edges_round(pieces)
        loops = iter(Chain.of(curves).loops(walks).curves() if walks else ())
        return [list(islice(loops, len(self._walks(piece)))) for piece in pieces]

    def _edges_round(self, pieces: Sequence[int]) -> tuple[list[Curve], list[_Walk]]:
        """Their edges' curves, each once, and all their walks along those."""
        places: dict[int, int] = {}
        walks = [
            [(places.setdefault(edge, len(places)), way) for edge, way in walk]
            for piece in pieces
            for walk in self._walks(piece)
        ]
        return [self.edges[edge].curve for edge in places], walks

    def _walks(self, piece: int) -> list[_Walk]:
        """Round each loop of a piece, or of the outside."""
        if piece not in self._known_walks:
            self._known_walks[piece] = self._walks_round(piece)
        return self._known_walks[piece]

    @cached_property
    def _known_walks(self) -> dict[int, list[_Walk]]:
        return {}

    def _walks_round(self, piece: int) -> list[_Walk]:
        leaving: dict[int, list[tuple[int, int, int]]] = {}
        for index in self.edges_of[piece]:
            edge = self.edges[index]
            start, end, way = (edge.start, edge.end, 1) if edge.left == piece else (edge.end, edge.start, -1)
            leaving.setdefault(start, []).append((index, way, end))
        walks = []
        for corner in leaving:
            walk = []
            while leaving.get(corner):
                index, way, corner = leaving[corner].pop()
                walk.append((index, way))
            if walk:
                walks.append(walk)
        return walks


def _outer_first(loops: list[Curve]) -> tuple[Curve, ...]:
    return tuple(loops if len(loops) == 1 else sorted(loops, key=lambda loop: -loop.area))
