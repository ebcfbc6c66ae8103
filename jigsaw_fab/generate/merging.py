"""Giving pieces that cannot stand alone to their neighbours."""

from collections.abc import Iterable

import numpy as np
import shapely

from jigsaw_fab.measure.walls import thin_places
from jigsaw_fab.model.planar_map import without_edges
from jigsaw_fab.model.puzzle import Puzzle

_SMALLEST_PLAIN = 0.42  # of the median area, since sockets will take some more


def merge_crumbs(plain: Puzzle, wall: float) -> Puzzle:
    """Merge away small pieces, and those with thin walls or slivers, for as long as any are left."""
    while len(plain.ids) > 1:
        areas = shapely.area(plain.polygons)
        small = np.flatnonzero(areas < _SMALLEST_PLAIN * np.median(areas))
        walls, slivers = thin_places(plain.polygons, wall)
        unfit = [*small[np.argsort(areas[small])].tolist(), *(place.piece for place in walls + slivers)]
        if not unfit:
            break
        plain = merge(plain, unfit)
    return plain


def merge(plain: Puzzle, pieces: Iterable[int]) -> Puzzle:
    """Join each piece to the neighbour that it shares most with, for that one's size. None joins twice."""
    areas = shapely.area(plain.polygons)
    merged, removed = set[int](), set[int]()
    for piece in pieces:
        shared: dict[int, list[int]] = {}
        for index in plain.edges_of[piece]:
            if not (edge := plain.edges[index]).on_border:
                shared.setdefault(edge.left + edge.right - piece, []).append(index)
        appeal = {n: sum(plain.edges[e].curve.length for e in run) / areas[n] for n, run in shared.items()}
        neighbour = max(appeal, key=appeal.__getitem__)
        if merged.isdisjoint((piece, neighbour)):
            merged |= {piece, neighbour}
            removed.update(shared[neighbour])
    return without_edges(plain, removed)
