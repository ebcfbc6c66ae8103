"""The topology: which pieces lie between the strands."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
import shapely

from jigsaw_fab.geometry.chains import Chain, leaving_headings
from jigsaw_fab.geometry.curve import Curve, Flags, Floats, Ints, areas_of, join
from jigsaw_fab.geometry.groups import connected
from jigsaw_fab.geometry.polylines import Region, to_polygons, to_xy
from jigsaw_fab.model.strands import SNAP, Strand, split_seams
from jigsaw_fab.model.tiling import OUTSIDE, Edge, Tiling

_LOOK_AHEAD = 0.01  # mm along a strand, so that those which leave a corner together still sort
_JUST_INSIDE = 1e-6  # radians from the border: only enough to sort by


def build_map(outline: Region, seams: Sequence[Curve], known_corners: Sequence[complex] = ()) -> Tiling:
    """The pieces that the seams divide the outline into. Seams may cross, touch, overlap and overshoot."""
    return trace_pieces(split_seams(outline, seams, known_corners))


def without_edges(tiling: Tiling, removed: Collection[int]) -> Tiling:
    """The map in which the pieces on both sides of each of these edges are one."""
    return trace_pieces(
        [
            Strand(edge.curve, edge.start, edge.end, edge.on_border)
            for index, edge in enumerate(tiling.edges)
            if index not in removed
        ]
    )


def trace_pieces(strands: list[Strand]) -> Tiling:
    """The pieces between strands that meet only at their ends."""
    # A strand with the same piece on both sides is a loose end, or a bridge to an island.
    loop_of, loops = _find_loops(strands)
    while (idle := loop_of[0::2] == loop_of[1::2]).any():
        strands = [strand for strand, drop in zip(strands, idle, strict=True) if not drop]
        loop_of, loops = _find_loops(strands)
    fused = _fuse(strands)
    while any(map(_is_pinched_off, fused)):
        fused = _fuse([strand for strand in fused if not _is_pinched_off(strand)])
    if len(fused) < len(strands):
        strands, (loop_of, loops) = fused, _find_loops(fused)
    piece_of = _assign_pieces(strands, loop_of, loops)
    edges = tuple(
        Edge(strand.curve, strand.start, strand.end, left, right)
        for strand, (left, right) in zip(strands, piece_of[loop_of].reshape(-1, 2).tolist(), strict=True)
    )
    edges = tuple(edge.reversed() if edge.left == OUTSIDE else edge for edge in edges)
    return Tiling(edges, tuple(str(number + 1) for number in range(piece_of.max() + 1)))


def _is_pinched_off(strand: Strand) -> bool:
    """The tip of a needle in the border, whose two sides have snapped to one corner."""
    return strand.on_border and strand.start == strand.end and abs(strand.curve.area) < SNAP * strand.curve.length


def _find_loops(strands: list[Strand]) -> tuple[Ints, list[list[int]]]:
    """Follow each side of each strand, keeping left. Side 2k runs along strand k, and 2k + 1 against it."""
    corners = np.array([(strand.start, strand.end) for strand in strands]).ravel()
    on_border = np.repeat([strand.on_border for strand in strands], 2)
    angles = np.angle(leaving_headings([strand.curve for strand in strands], _LOOK_AHEAD))
    clockwise = _next_clockwise(_kept_inside(angles, corners, on_border), corners)
    sides = np.arange(len(corners))
    following = clockwise[sides ^ 1].tolist()

    loop_of, loops = [-1] * len(sides), list[list[int]]()
    for side in sides.tolist():
        loop = []
        while loop_of[side] < 0:
            loop_of[side] = len(loops)
            loop.append(side)
            side = following[side]
        if loop:
            loops.append(loop)
    return np.array(loop_of), loops


def _next_clockwise(angles: Floats, corners: Ints) -> Ints:
    """For each side, the next one clockwise that leaves the same corner."""
    order = np.lexsort((angles, corners))
    first, stop = (np.searchsorted(corners[order], corners[order], side=side) for side in ("left", "right"))
    places = np.arange(len(order))
    clockwise = np.empty_like(order)
    clockwise[order] = order[np.where(places == first, stop, places) - 1]
    return clockwise


def _kept_inside(angles: Floats, corners: Ints, on_border: Flags) -> Floats:
    """A seam that grazes the border may seem to leave it outward, once snapped. It sorts as just inside."""
    passes = np.bincount(corners[on_border], minlength=corners.max() + 1)
    ahead, behind = np.zeros((2, len(passes)))
    for wedge, side in ((ahead, 0), (behind, 1)):
        border = on_border[side::2]
        wedge[corners[side::2][border]] = angles[side::2][border]
    # The puzzle fills the wedge from the border ahead, counter-clockwise to the border behind.
    opening, turned = (behind - ahead)[corners] % math.tau, (angles - ahead[corners]) % math.tau
    outward = ~on_border & (passes[corners] == 2) & ((turned >= opening) | (turned == 0))
    nearer_behind = (turned > 0) & (turned - opening < math.tau - turned)
    mended = np.where(nearer_behind, behind[corners] - _JUST_INSIDE, ahead[corners] + _JUST_INSIDE)
    return np.where(outward, mended, angles) % math.tau


def _fuse(strands: list[Strand]) -> list[Strand]:
    """Join strands across the corners at which only two meet."""
    alive = dict(enumerate(strands))
    meeting = defaultdict[int, list[int]](list)
    for index, strand in alive.items():
        meeting[strand.start].append(index)
        meeting[strand.end].append(index)
    for corner, indices in meeting.items():
        if len(indices) != 2 or indices[0] == indices[1]:
            continue
        into, onward = sorted(indices, key=lambda index: alive[index].end != corner)
        first, second = alive[into], alive.pop(onward)
        first = first if first.end == corner else first.reversed()
        second = second if second.start == corner else second.reversed()
        alive[into] = Strand(join([first.curve, second.curve]), first.start, second.end, first.on_border)
        far = meeting[second.end]
        far[far.index(onward)] = into
    return list(alive.values())


def _assign_pieces(strands: list[Strand], loop_of: Ints, loops: list[list[int]]) -> Ints:
    """The piece that each loop bounds. A clockwise loop is a hole in the smallest piece around it."""
    walks = [[(side // 2, -1 if side % 2 else 1) for side in loop] for loop in loops]
    curves = Chain.of([strand.curve for strand in strands]).loops(walks).curves()
    areas = areas_of(curves)
    outside = np.zeros(len(loops), bool)
    outside[loop_of[1::2][[strand.on_border for strand in strands]]] = True
    shells = np.flatnonzero(~outside & (areas > 0))
    piece_of = np.full(len(loops), OUTSIDE)
    piece_of[shells] = np.arange(len(shells))
    if len(holes := np.flatnonzero(~outside & (areas <= 0))):
        polygons = to_polygons([[curves[shell]] for shell in shells])
        shapely.prepare(polygons)
        # What touches a loop, if only at a corner, lies within it and not around it.
        links = np.array([(strand.start, strand.end) for strand in strands])
        island_of = connected(links.max() + 1, links)[[links[loop[0] // 2, 0] for loop in loops]]
        for hole in holes:
            around = shapely.intersects_xy(polygons, *to_xy(curves[hole].points[0]))
            around &= island_of[shells] != island_of[hole]
            if around.any():
                piece_of[hole] = np.argmin(np.where(around, areas[shells], np.inf))
    return piece_of
