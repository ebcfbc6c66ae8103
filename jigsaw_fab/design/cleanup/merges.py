"""Giving pieces that cannot stand alone to their neighbours."""

from collections.abc import Callable, Iterable

import numpy as np
import shapely

from jigsaw_fab.design.guides.guides import CutGuides
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.curve import Flags, Ints
from jigsaw_fab.geometry.polylines import Geometries, to_lines
from jigsaw_fab.measure.walls import thin_walls
from jigsaw_fab.messages import option_ref
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.model.topology import without_edges

_SMALLEST_PLAIN = 0.42  # of the median area, since sockets will take some more
_HUGE = 2.75  # of the mean area, which is a little over the median
_LEAST_COST = 0.02  # so that among edges which all follow the picture, the best is still chosen
_CONVEX, _LONGEST_SIDE = 0.9, 0.3  # of its hull, which a plain cell fills; and mm, for any other piece


class StrandedError(DesignError):
    """A seam that only grazes a rim can leave a speck with no neighbour to join."""


def merge_crumbs(
    plain: Tiling, wall: float, guides: CutGuides, suspects: Callable[[Tiling], Ints] | None = None, least: float = 0
) -> Tiling:
    """Merge away small pieces, then thin walls and slivers, for as long as that mends any.

    A piece is small under the least area, if one is given, or else beside the median.
    """
    while len(plain.ids) > 1:
        areas = shapely.area(plain.polygons)
        among = suspects(plain) if suspects else np.arange(len(areas))
        small = among[areas[among] < (least or _SMALLEST_PLAIN * np.median(areas))]
        edges = [best_edge(plain, piece, guides) for piece in small[np.argsort(areas[small])].tolist()]
        if not edges:
            walls = thin_walls(_with_long_sides_divided(plain.polygons[among]), wall)
            near = (edge_near(plain, among[thin.piece], thin.place, 2 * wall, guides) for thin in walls)
            if not (edges := [edge for edge in near if edge is not None]):
                break
        plain = merge(plain, edges)
    return plain


def _with_long_sides_divided(pieces: Geometries) -> Geometries:
    """A limb is measured at its corners. In a piece that wraps round a figure, its worst place may be between two."""
    wraps = shapely.area(pieces) < _CONVEX * shapely.area(shapely.convex_hull(pieces))
    divided = pieces.copy()
    divided[wraps] = shapely.segmentize(pieces[wraps], _LONGEST_SIDE)
    return divided


def merge_down(plain: Tiling, count: int, guides: CutGuides) -> Tiling:
    """Merge the smallest pieces until that many are left."""
    while (surplus := len(plain.ids) - count) > 0:
        smallest = np.argsort(shapely.area(plain.polygons))[:surplus].tolist()
        plain = merge(plain, (best_edge(plain, piece, guides) for piece in smallest))
    return plain


def merge(plain: Tiling, edges: Iterable[int]) -> Tiling:
    """Join the two pieces at each edge, unless one of them has just been joined."""
    merged, removed = set[int](), set[int]()
    for index in edges:
        pair = {plain.edges[index].left, plain.edges[index].right}
        if merged.isdisjoint(pair):
            merged |= pair
            removed |= set.intersection(*(set(plain.edges_of[piece]) for piece in pair))
    return without_edges(plain, removed)


def merge_trespassers(plain: Tiling, guides: CutGuides) -> Tiling:
    """Merge across every edge that enters what is spared."""
    inner = np.array(plain.inner_indices, int)
    doomed = inner[np.isinf(guides.costs([edge.curve for edge in plain.inner_edges]))]
    return without_edges(plain, set(doomed.tolist())) if len(doomed) else plain


def best_edge(plain: Tiling, piece: int, guides: CutGuides) -> int:
    """The edge to the neighbour that shares most with the piece, for that neighbour's size and the cut's cost."""
    if not (inner := plain.inner_edges_of(piece)):
        raise StrandedError(
            f"A cut only grazes a figure or the border. Move it a little, or try another {option_ref('seed')}."
        )
    edges = [plain.edges[index] for index in inner]
    shares = [edge.curve.length / plain.polygons[edge.across_from(piece)].area for edge in edges]
    merits = shares * (_LEAST_COST + guides.costs([edge.curve for edge in edges]))
    return inner[np.lexsort((-merits, makes_huge(plain, inner)))[0]]


def makes_huge(plain: Tiling, edges: list[int]) -> Flags:
    """Whether merging across each would give a piece that is larger than is promised."""
    pairs = plain.polygons[[(plain.edges[edge].left, plain.edges[edge].right) for edge in edges]]
    return shapely.area(pairs).sum(axis=1) > _HUGE * plain.pitch**2


def bank_of(plain: Tiling, piece: int, root: complex) -> int:
    """The inner edge along a long limb, nearest to its root."""
    inner = plain.inner_edges_of(piece)
    lines = to_lines([plain.edges[edge].curve for edge in inner])
    return inner[shapely.distance(lines, shapely.Point(root.real, root.imag)).argmin()]


def edge_near(plain: Tiling, piece: int, place: complex, reach: float, guides: CutGuides) -> int | None:
    """The piece's nearest inner edge within the reach of the place. One that follows the picture comes last."""
    inner = plain.inner_edges_of(piece)
    curves = [plain.edges[edge].curve for edge in inner]
    away = shapely.distance(to_lines(curves), shapely.Point(place.real, place.imag))
    ranks = np.where(away <= reach, away + reach * guides.follows(curves), np.inf)
    return inner[ranks.argmin()] if inner and away.min() <= reach else None
