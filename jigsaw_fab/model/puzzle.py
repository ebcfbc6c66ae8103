"""A puzzle's ideal geometry, as a planar map. Kerf and gap belong to machines."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from jigsaw_fab.geometry.curve import Curve, join
from jigsaw_fab.geometry.flatten import Geometries, to_polygons

OUTSIDE = -1  # stands for a piece beyond the border or in a hole


@dataclass(frozen=True)
class Edge:
    """The whole run of border between two pieces, from one corner to the next. It is stored once."""

    curve: Curve
    start: int  # corners
    end: int
    left: int  # pieces
    right: int
    locked: bool = False

    @property
    def on_border(self) -> bool:
        return OUTSIDE in (self.left, self.right)

    def reversed(self) -> "Edge":
        return Edge(self.curve.reversed(), self.end, self.start, self.right, self.left, self.locked)


@dataclass(frozen=True)
class Puzzle:
    """Edges, and the ids of the pieces between them. The outline's bounds start at the origin."""

    edges: tuple[Edge, ...]
    ids: tuple[str, ...]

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
        return [_outer_first(self._loops(piece)) for piece in range(len(self.ids))]

    @cached_property
    def outline(self) -> tuple[Curve, ...]:
        """The border's loops: the outer one counter-clockwise, then any holes."""
        return _outer_first([loop.reversed() for loop in self._loops(OUTSIDE)])

    @cached_property
    def polygons(self) -> Geometries:
        return to_polygons(self.regions)

    @property
    def inner_edges(self) -> list[Edge]:
        return [edge for edge in self.edges if not edge.on_border]

    @property
    def pitch(self) -> float:
        return float(np.sqrt(sum(loop.area for loop in self.outline) / len(self.ids)))

    def with_joints(self, joints: Mapping[int, Curve]) -> "Puzzle":
        """The same map, with these edges redrawn as joints."""
        edges = list(self.edges)
        for index, joint in joints.items():
            ends = edges[index].curve.points
            points = np.concatenate([ends[:1], joint.points[1:-1], ends[-1:]])
            edges[index] = replace(edges[index], curve=Curve(points, joint.bulges), locked=True)
        return Puzzle(tuple(edges), self.ids)

    def rounded(self) -> "Puzzle":
        """With no more digits than a saved puzzle keeps, so that saving changes nothing."""
        edges = (
            replace(edge, curve=Curve(edge.curve.points.round(5) + 0, edge.curve.bulges.round(7) + 0))
            for edge in self.edges
        )
        return Puzzle(tuple(edges), self.ids)

    def _loops(self, piece: int) -> list[Curve]:
        leaving: dict[int, list[Edge]] = {}
        for index in self.edges_of[piece]:
            edge = self.edges[index]
            edge = edge if edge.left == piece else edge.reversed()
            leaving.setdefault(edge.start, []).append(edge)
        loops = []
        for corner in leaving:
            run = []
            while leaving.get(corner):
                edge = leaving[corner].pop()
                run.append(edge.curve)
                corner = edge.end
            if run:
                loops.append(join(run))
        return loops


def _outer_first(loops: list[Curve]) -> tuple[Curve, ...]:
    return tuple(loops if len(loops) == 1 else sorted(loops, key=lambda loop: -loop.area))
