"""Inner edges chained into as few strokes as run smoothly."""

from collections import defaultdict
from itertools import combinations, pairwise

import numpy as np
import shapely

from jigsaw_fab.fabricate.cut.order import Stroke, enclosing_last, rows_then_columns
from jigsaw_fab.geometry.chains import leaving_headings
from jigsaw_fab.geometry.curve import Curve, join
from jigsaw_fab.geometry.polylines import Region, to_points, to_polygon, to_xy
from jigsaw_fab.model.metadata import LONGEST_RUN_OUT
from jigsaw_fab.model.tiling import Edge, Tiling

_RULE_KINK = np.radians(1)  # a steel rule ends where its line turns more sharply
_MOSTLY = 0.8  # of the inner edges: with so many in strokes from border to border, there are rows and columns
_RIM_FLATNESS = 0.001  # mm between the border and the chords that strokes run out to
_AT_THE_RIM = 0.003  # mm: a stroke that ends nearer needs no run-out


def chain_edges(tiling: Tiling) -> list[list[Edge]]:
    """Each inner edge once. A stroke takes the straightest way through a corner, and ends at the border."""
    edges = tiling.inner_edges
    partner = _straightest_pairs(edges, _border_corners(tiling))
    done, strokes = set[int](), []
    # Sides with no partner go first, so that only a closed stroke starts in its middle.
    for first in sorted(range(2 * len(edges)), key=lambda index: index in partner):
        stroke, side_index = [], first
        while side_index >= 0 and side_index // 2 not in done:
            done.add(side_index // 2)
            stroke.append(edges[side_index // 2].reversed() if side_index % 2 else edges[side_index // 2])
            side_index = partner.get(side_index ^ 1, -1)
        if stroke:
            strokes.append(stroke)
    return strokes


def _straightest_pairs(edges: list[Edge], on_border: set[int]) -> dict[int, int]:
    """For each side that leaves an inner corner, the one that leaves it most nearly the opposite way.

    Side 2k runs along edge k, and 2k + 1 against it.
    """
    leaving = defaultdict[int, list[int]](list)
    for side, corner in enumerate(corner for edge in edges for corner in (edge.start, edge.end)):
        if corner not in on_border:
            leaving[corner].append(side)
    headings = leaving_headings([edge.curve for edge in edges]).tolist() if edges else []
    partner: dict[int, int] = {}
    for meeting in leaving.values():
        for a, b in sorted(combinations(meeting, 2), key=lambda pair: abs(headings[pair[0]] + headings[pair[1]])):
            if a not in partner and b not in partner:
                partner |= {a: b, b: a}
    return partner


def _border_corners(tiling: Tiling) -> set[int]:
    return {edge.start for edge in tiling.edges if edge.on_border}


def inner_strokes(tiling: Tiling, border: Region, position: complex, *, smooth: bool) -> list[Curve]:
    """The inner cuts in order, each running out to the compensated border. Smooth ones end at every kink."""
    within = to_polygon(border, _RIM_FLATNESS)
    rim = within.boundary
    on_border = _border_corners(tiling)
    strokes, across, waiting = [], 0, set(on_border)
    for chain in chain_edges(tiling):
        curve, ends = join([edge.curve for edge in chain]), (chain[0].start, chain[-1].end)
        for corner in ends:
            # Where the gap is wider than the kerf, the rim lies inside the border, and a stroke crosses it already.
            falls_short = corner in waiting and shapely.contains_xy(within, curve.start.real, curve.start.imag)
            curve = (_run_out(curve, rim) if falls_short else curve).reversed()
            waiting.discard(corner)  # a second run-out from there would cut a chip
        across += len(chain) * on_border.issuperset(ends)
        strokes.append(Stroke(curve, (ends[0], *(edge.end for edge in chain))))
    if smooth:
        return rows_then_columns([rule for stroke in strokes for rule in _between_kinks(stroke.curve)], position)
    if across >= _MOSTLY * len(tiling.inner_indices):
        return rows_then_columns([stroke.curve for stroke in strokes], position)
    return enclosing_last(strokes, position)


def _between_kinks(curve: Curve) -> list[Curve]:
    stops = [0, *(np.flatnonzero(np.abs(curve.kinks) > _RULE_KINK) + 1), len(curve.bulges)]
    return [Curve(curve.points[low : high + 1], curve.bulges[low:high]) for low, high in pairwise(stops)]


def _run_out(stroke: Curve, rim: shapely.Geometry) -> Curve:
    """Carry the stroke's start straight back to the rim, or by the shortest way if it would only graze."""
    start = shapely.Point(stroke.start.real, stroke.start.imag)
    nearest = to_points(shapely.shortest_line(start, rim))[1]
    if (away := abs(nearest - stroke.start)) < _AT_THE_RIM:
        return stroke
    ray = stroke.start - stroke.headings(0)[0] * np.array([0, LONGEST_RUN_OUT * away])
    hits = to_points(shapely.LineString(to_xy(ray)) & rim)
    end = hits[np.argmin(np.abs(hits - stroke.start))] if len(hits) else nearest
    return join([Curve.through([end, stroke.start]), stroke])
