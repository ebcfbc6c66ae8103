"""The border of an infinite puzzle, each stretch of which is the same cut as one on the opposite side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.chains import ends_of
from jigsaw_fab.geometry.curve import Curve, Ints, Points
from jigsaw_fab.geometry.polylines import to_lines, to_points, to_xy
from jigsaw_fab.model.strands import SNAP, split_at
from jigsaw_fab.model.tiling import Edge, Tiling

Repeat = tuple[float, float]
"""The width and the height after which a cut repeats."""

_SAME = 3 * SNAP  # mm
_STUB = 0.3  # mm: a shorter stretch lies within a corner


class Wrap(NamedTuple):
    edges: list[Edge]  # each once. The piece on its right lies across the puzzle, and its corners mean nothing
    shifts: Points  # from each to where that piece has it
    unmatched: list[Edge]


def shifts_of(repeat: Repeat) -> Points:
    """To the eight copies round a puzzle. The last four are the first four reversed."""
    width, height = repeat
    onward = np.array([width, 1j * height, width + 1j * height, width - 1j * height])
    return np.append(onward, -onward)


def copies_among(curves: Sequence[Curve], repeat: Repeat) -> tuple[Ints, Ints, Points]:
    """The pairs that are one cut, whichever way each runs: the first, the second, and the shift between them."""
    lines, shifts = to_lines(curves), shifts_of(repeat)[:4]
    middles = to_points(shapely.line_interpolate_point(lines, 0.5, normalized=True))
    moved = shapely.points(to_xy((middles[:, None] + shifts).ravel()))
    sought, second = shapely.STRtree(shapely.points(to_xy(middles))).query(moved, "dwithin", _SAME)
    first, way = np.divmod(sought, len(shifts))
    is_same = np.abs(shapely.length(lines[first]) - shapely.length(lines[second])) < 2 * _SAME
    return first[is_same], second[is_same], shifts[way[is_same]]


def wrap_of(tiling: Tiling, repeat: Repeat) -> Wrap:
    border = [edge for edge in tiling.edges if edge.on_border and edge.left not in tiling.whimsies]
    ends = ends_of([edge.curve for edge in border])
    rim, steps = tiling.outline[0].points[:-1], shifts_of(repeat)
    vertices = shapely.STRtree(shapely.points(to_xy(rim)))
    is_outer = np.isin(np.arange(len(border)), vertices.query(shapely.points(to_xy(ends[:, 0])), "dwithin", SNAP)[0])
    # Three copies of the puzzle meet at a vertex that is on its border at two other places.
    found = np.unique(vertices.query(shapely.points(to_xy((rim[:, None] + steps).ravel())), "dwithin", SNAP)[0])
    meetings = rim[np.bincount(found // len(steps), minlength=len(rim)) > 1]
    corners = np.append(ends[is_outer, :1] + steps, meetings)
    outer = (edge for edge, is_wanted in zip(border, is_outer, strict=True) if is_wanted)
    stretches = [edge._replace(curve=each) for edge in outer for each in split_at(edge.curve, corners)]
    first, second, shifts = copies_among([each.curve for each in stretches], repeat)
    alone = (stretches[at] for at in np.setdiff1d(np.arange(len(stretches)), [first, second]))
    return Wrap(
        [stretches[one]._replace(right=stretches[other].left) for one, other in zip(first, second, strict=True)],
        shifts,
        [edge for edge in alone if edge.curve.length > _STUB],
    )
