"""Inner edges chained into as few strokes as run smoothly, and the order in which to cut them."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Curve, join
from jigsaw_fab.geometry.flatten import Region, to_lines, to_points, to_xy
from jigsaw_fab.model.puzzle import Edge, Puzzle


def chain_edges(puzzle: Puzzle) -> list[list[Edge]]:
    """Each inner edge once. A stroke takes the straightest way through a corner, and ends at the border."""
    edges = puzzle.inner_edges
    sides = [side for edge in edges for side in (edge, edge.reversed())]
    on_border = {edge.start for edge in puzzle.edges if edge.on_border}
    leaving = defaultdict[int, list[int]](list)
    for index, side in enumerate(sides):
        if side.start not in on_border:
            leaving[side.start].append(index)
    headings = [heading_at_start(side.curve) for side in sides]
    partner: dict[int, int] = {}
    for meeting in leaving.values():
        for a, b in sorted(combinations(meeting, 2), key=lambda pair: abs(headings[pair[0]] + headings[pair[1]])):
            if a not in partner and b not in partner:
                partner |= {a: b, b: a}
    done, strokes = set[int](), []
    for first in sorted(range(len(sides)), key=lambda index: index in partner):
        stroke, side_index = [], first
        while side_index >= 0 and side_index // 2 not in done:
            done.add(side_index // 2)
            stroke.append(sides[side_index])
            side_index = partner.get(side_index ^ 1, -1)
        if stroke:
            strokes.append(stroke)
    return strokes


def heading_at_start(curve: Curve) -> complex:
    chord, bulge = complex(curve.points[1] - curve.points[0]), float(curve.bulges[0])
    return chord / abs(chord) * (1 - 1j * bulge) / (1 + 1j * bulge)


def inner_strokes(puzzle: Puzzle, border: Region) -> list[Curve]:
    """The inner cuts in order: rows, then columns, each running out to the compensated border."""
    rim = shapely.multilinestrings(to_lines(border, 0.001))
    on_border = {edge.start for edge in puzzle.edges if edge.on_border}
    strokes = []
    for chain in chain_edges(puzzle):
        stroke = join([edge.curve for edge in chain])
        for corner in (chain[0].start, chain[-1].end):
            stroke = (_run_out(stroke, rim) if corner in on_border else stroke).reversed()
        strokes.append(stroke)
    rows = [stroke for stroke in strokes if is_horizontal(stroke)]
    ordered = nearest_first(rows, 0j)
    return ordered + nearest_first([s for s in strokes if not is_horizontal(s)], ordered[-1].end if ordered else 0j)


def is_horizontal(stroke: Curve) -> bool:
    return bool(np.ptp(stroke.points.real) >= np.ptp(stroke.points.imag))


def nearest_first(strokes: list[Curve], position: complex) -> list[Curve]:
    """Always go on to the nearest end of a stroke that is still to be cut."""
    ends = np.array([(stroke.start, stroke.end) for stroke in strokes]).reshape(-1, 2)
    ordered = []
    for _ in strokes:
        index, backwards = divmod(int(np.argmin(np.abs(ends - position))), 2)
        ordered.append(strokes[index].reversed() if backwards and not strokes[index].closed else strokes[index])
        position, ends[index] = ordered[-1].end, np.inf
    return ordered


def _run_out(stroke: Curve, rim: shapely.Geometry) -> Curve:
    """Carry the stroke's start straight back to the rim, or by the shortest way if it would only graze."""
    start = shapely.Point(stroke.start.real, stroke.start.imag)
    nearest = to_points(shapely.shortest_line(start, rim))[1]
    if (away := abs(nearest - stroke.start)) < 0.003:
        return stroke
    ray = stroke.start - heading_at_start(stroke) * np.array([0, 4 * away])
    hits = to_points(shapely.LineString(to_xy(ray)) & rim)
    end = hits[np.argmin(np.abs(hits - stroke.start))] if len(hits) else nearest
    return join([Curve.through([end, stroke.start]), stroke])
