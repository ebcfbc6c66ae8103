"""Keeping pieces near the usual size beside figures, keep-outs and the picture's edges.

Those leave scraps of the cells that they cross. They are merged, and a piece that grows too large is split.
"""

import math
from collections.abc import Sequence
from itertools import compress

import numpy as np
import shapely

from jigsaw_fab.design.cleanup.merges import bank_of, best_edge, merge
from jigsaw_fab.design.cleanup.splits import SplitRules, best_split, lock_room
from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.guides.guides import CutGuides
from jigsaw_fab.design.shapes.whimsies import parts_of
from jigsaw_fab.geometry.curve import Curve, Ints
from jigsaw_fab.geometry.polylines import Geometries, to_lines
from jigsaw_fab.measure.reach import longest_reaches
from jigsaw_fab.model.tiling import Tiling

_OVERSIZED, _OVERSIZED_WITH_GUIDES = 1.8, 1.45  # times the median area; among guides, more merging is to come
_GROWN = 1.1  # times the largest cell in it
_LOCK_WALLS = 3.8  # the length of edge that a lock needs
_SHORTEST_LOCK, _LONGEST_LOCK = 0.4, 0.55  # pitches, whatever the wall
_ELBOW = np.radians(100)  # a knob beside a sharper turn leaves a thin wall against its own edge
_STRIP = 7  # times as long as its root is wide: with locks in it, such a limb would reach too far
_TOUCHING = 0.1  # mm


def _beside(plain: Tiling, holes: Sequence[Curve]) -> Ints:
    """The pieces that touch these loops."""
    _, pieces = shapely.STRtree(plain.polygons).query(to_lines(holes, _TOUCHING / 2), "dwithin", _TOUCHING)
    return np.unique(pieces)


def without_awkward(plain: Tiling, draft: Draft) -> Tiling:
    """Pieces with no room for their locks are merged now, while what that makes can still be cut anew.

    So are those on both sides of an edge that merging has left with a sharp elbow, and strips between the
    picture's edges.
    """
    scale, edges = _scale(plain, draft.wall, guides := draft.guides), list[int]()
    pieces = _beside(plain, [*draft.boundary, *guides.lines])
    at_figures = set(_beside(plain, [part.loop for part in parts_of(draft.whimsies)]).tolist())
    for piece in pieces.tolist():
        curves = {edge: plain.edges[edge].curve for edge in plain.inner_edges_of(piece)}
        neighbours = len(curves) + (piece in at_figures) if curves else 0
        if sum(lock_room(curve) > scale.lock for curve in curves.values()) < min(2, neighbours):
            edges.append(best_edge(plain, piece, guides))
        elbows = [edge for edge, curve in curves.items() if np.abs(curve.kinks).max(initial=0) > _ELBOW]
        edges += compress(elbows, ~guides.follows([curves[edge] for edge in elbows]))
    reaches = longest_reaches(plain.polygons[pieces]) if guides.lines and len(pieces) > 1 else ()
    edges += [bank_of(plain, pieces[each.piece], each.place) for each in reaches if each.ratio > _STRIP]
    return merge(plain, edges) if edges else plain


def splits_for_oversized(
    plain: Tiling, wall: float, meant: Geometries, seams: Geometries, guides: CutGuides
) -> list[Curve]:
    """A cut across each piece that is too large, unless it is little more than a cell that is meant so."""
    scale, areas = _scale(plain, wall, guides), shapely.area(plain.polygons)
    large = np.flatnonzero(areas > (_OVERSIZED_WITH_GUIDES if guides else _OVERSIZED) * scale.pitch**2)
    owners, cells = shapely.STRtree(shapely.point_on_surface(meant)).query(plain.polygons[large], "contains")
    largest_cell = np.zeros(len(large))
    np.maximum.at(largest_cell, owners, shapely.area(meant[cells]))
    oversized = large[areas[large] > _GROWN * largest_cell].tolist()
    return [cut for piece in oversized for cut in best_split(plain, piece, scale, seams)]


def _scale(plain: Tiling, wall: float, guides: CutGuides) -> SplitRules:
    pitch = math.sqrt(np.median(shapely.area(plain.polygons)))
    return SplitRules(pitch, wall, min(max(_LOCK_WALLS * wall, _SHORTEST_LOCK * pitch), _LONGEST_LOCK * pitch), guides)
