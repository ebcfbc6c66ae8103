"""All the guarantees, measured on a finished map, with each fault located."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Flags, Floats, Ints
from jigsaw_fab.geometry.parallel import in_background, in_chunks
from jigsaw_fab.geometry.polylines import Geometries, to_lines, to_point, to_points
from jigsaw_fab.measure.bends import Bend, tightest_bends
from jigsaw_fab.measure.hold import Hold, grips, measure_hold
from jigsaw_fab.measure.necks import Wall
from jigsaw_fab.measure.reach import Reach, longest_reaches
from jigsaw_fab.measure.twins import closest_twins
from jigsaw_fab.measure.walls import narrowest_walls, thin_walls
from jigsaw_fab.model.limits import SMALLEST_PIECE, Limits
from jigsaw_fab.model.tiling import Edge, Tiling
from jigsaw_fab.model.wrap import wrap_of
from jigsaw_fab.progress import Progress, silent

_NOISE = 0.01  # mm that flattening and rounding may add to a grip or take from a wall
_SAME_LENGTH = 0.002  # mm


class Fault(NamedTuple):
    """A place where a guarantee is broken."""

    kind: str
    message: str
    place: complex
    pieces: tuple[int, ...] = ()


@dataclass(frozen=True)
class Survey:
    """What was measured, in millimetres of ideal geometry."""

    pieces: int
    joints: int
    narrowest_wall: Wall
    narrowest_neck: Wall
    longest_reach: Reach
    closest_twins: float | None
    weakest_grip: float | None
    tightest_radius: Bend | None
    smallest_piece: float  # over the median area
    loose_pieces: int
    locked_groups: int
    unheld: tuple[int, ...]  # the pieces that are loose or adrift
    faults: tuple[Fault, ...]
    twins_at: tuple[complex, ...] = ()  # the middles of the closest twins


def survey(tiling: Tiling, limits: Limits, progress: Progress = silent) -> Survey:
    step, inner = "Measuring", tiling.inner_edges
    progress(step, 0, 4)
    shares = _shares(tiling)  # this makes the polygons, which on another thread could not reuse freed memory
    with in_background(lambda: narrowest_walls(tiling.polygons, limits.precision)) as walls:
        grip = grips([edge.curve for edge in inner])
        holds = grip > max(limits.gap, _NOISE)
        held = measure_hold(tiling, holds)
        joints = [edge for edge, firm in zip(inner, holds, strict=True) if firm]
        progress(step, 1, 4)
        across, wrap_faults = _across_wrap(tiling, limits)
        compared = [*filter(tiling.is_between_ordinary, joints), *_within_figures(tiling, joints), *across]
        twins = closest_twins([edge.curve for edge in compared], mirrors=limits.mirrors, within=limits.distinct)
        progress(step, 2, 4)
        radius, bend_faults = _bend_faults(tiling.edges, limits)
        reaches, pieces = longest_reaches(tiling.polygons), np.arange(len(shares))
        tiling_faults = list(_tiling_faults(tiling, pieces, limits))
    wall, neck = walls.result()
    progress(step, 3, 4)
    faults = [
        *tiling_faults,
        *_wall_faults(tiling, pieces, limits, wall.width),
        *_holding_faults(tiling, held, grip, holds, limits),
        *bend_faults,
        *wrap_faults,
        *_reach_faults(tiling, [each.piece for each in reaches if each.ratio > limits.reach], limits),
    ]
    if not any(fault.kind in ("wall", "sliver") for fault in faults):
        faults += _thinnest_fault(tiling, wall if limits.limbs else neck, limits)
    alike = {joint: pair.distance for pair in twins[::-1] for joint in pair[1:] if pair.distance < limits.distinct}
    for joint, distance in sorted(alike.items(), key=lambda item: item[1]):
        faults.append(on_edge("twins", f"this joint is within {distance:.2f} mm of another", compared[joint]))
    progress(step, 4, 4)
    # A cut file does not say which edges are meant to lock.
    locks = grip[locked] if (locked := np.array([edge.locked for edge in inner], bool)).any() else grip[holds]
    return Survey(
        pieces=len(tiling.ids),
        joints=len(joints),
        narrowest_wall=wall,
        narrowest_neck=neck,
        longest_reach=max(reaches, key=lambda each: each.ratio),
        closest_twins=twins[0].distance if twins else None,
        weakest_grip=float(locks.min()) if len(locks) else None,
        tightest_radius=radius,
        smallest_piece=float(shares.min()),
        loose_pieces=len(held.loose),
        locked_groups=held.groups,
        unheld=tuple(np.union1d(held.loose, held.adrift).tolist()),
        faults=tuple(faults),
        twins_at=tuple(_middle(compared[joint]) for pair in twins[:1] for joint in pair[1:]),
    )


def faults_among(tiling: Tiling, pieces: Ints, limits: Limits) -> list[Fault]:
    """The faults in the shapes of just these pieces, as after an edit."""
    edges = [tiling.edges[edge] for piece in pieces for edge in tiling.edges_of[piece]]
    bends = _bend_faults(edges, limits)[1] if edges else ()
    shapes = [*_tiling_faults(tiling, pieces, limits), *_wall_faults(tiling, pieces, limits)]
    return [*shapes, *bends, *_reach_faults(tiling, pieces.tolist(), limits)]


def shape_faults(tiling: Tiling, limits: Limits) -> list[Fault]:
    """The same for every piece, as strictly as a survey judges them."""
    if faults := faults_among(tiling, np.arange(len(tiling.ids)), limits):
        return faults
    wall, neck = narrowest_walls(tiling.polygons, limits.precision)
    return _thinnest_fault(tiling, wall if limits.limbs else neck, limits)


def _shares(tiling: Tiling) -> Floats:
    """Each piece's area over the median. Whimsies count as 1."""
    areas = shapely.area(tiling.polygons)
    ordinary = ~np.isin(np.arange(len(areas)), list(tiling.whimsies))
    return np.where(ordinary, areas / np.median(areas[ordinary] if ordinary.any() else areas), 1)


def _wall_faults(tiling: Tiling, pieces: Ints, limits: Limits, thinnest: float = 0) -> Iterator[Fault]:
    """`thinnest` is a width that no wall is under, if that is known."""
    figures = np.isin(pieces, list(tiling.whimsies))
    for some, least in ((pieces[~figures], limits.wall), (pieces[figures], limits.whimsy_wall)):
        if least > thinnest:
            for wall in thin_walls(tiling.polygons[some], least, limits.precision):
                if limits.limbs or wall.form == "neck":
                    yield _wall_fault(wall, some[wall.piece], least)


def _tiling_faults(tiling: Tiling, pieces: Ints, limits: Limits) -> Iterator[Fault]:
    """Pieces share their edges, so they tile exactly when each is simple and runs counter-clockwise."""
    shares = _shares(tiling)
    for piece in pieces[~in_chunks(_is_simple, tiling.polygons[pieces])]:
        yield Fault("crossing", "this piece's cuts cross", _crossing_in(tiling.polygons[piece]), (int(piece),))
    for piece in pieces[shares[pieces] < (0 if limits.as_drawn else SMALLEST_PIECE)]:
        yield _on_piece("crumb", f"this piece has {shares[piece]:.0%} of a typical one's area", tiling, piece)


def _is_simple(pieces: Geometries) -> Flags:
    return shapely.is_valid(pieces) & shapely.is_ccw(shapely.get_exterior_ring(pieces))


def _crossing_in(piece: shapely.Polygon) -> complex:
    """One that only runs the wrong way round has none, and gives its middle."""
    if found := re.search(r"\[(\S+) (\S+)\]", shapely.is_valid_reason(piece)):
        return complex(*map(float, found.groups()))
    return complex(to_points(piece.centroid)[0])


def _thinnest_fault(tiling: Tiling, wall: Wall, limits: Limits) -> list[Fault]:
    least = limits.whimsy_wall if wall.piece in tiling.whimsies else limits.wall
    return [_wall_fault(wall, wall.piece, least)] if wall.width < least - max(_NOISE, limits.precision) else []


def _wall_fault(wall: Wall, piece: int | np.integer, least: float) -> Fault:
    if wall.form == "sliver":
        return Fault("sliver", "a piece runs out to a sliver", wall.place, (int(piece),))
    what = "limb" if wall.form == "limb" else "neck"
    return Fault("wall", f"a {what} is {wall.width:.2f} mm thick, under {least:.2f} mm", wall.place, (int(piece),))


def _reach_faults(tiling: Tiling, pieces: list[int], limits: Limits) -> Iterator[Fault]:
    if not (limits.reach and pieces) or (limits.as_drawn and limits.excuses_drawn):
        return
    for reach in longest_reaches(tiling.polygons[pieces]):
        if reach.ratio > limits.reach:
            piece = pieces[reach.piece]
            edges = (tiling.edges[edge] for edge in tiling.inner_edges_of(piece))
            joints = to_lines([edge.curve for edge in edges if tiling.is_between_ordinary(edge)])
            if not limits.excuses_drawn or shapely.dwithin(joints, to_point(reach.place), reach.root).any():
                yield Fault("reach", reach.in_words(limits.reach), reach.place, (piece,))


def _within_figures(tiling: Tiling, joints: Sequence[Edge]) -> list[Edge]:
    """A figure that is used twice fits either of its places, and is meant to. So each drawn cut counts once."""
    inner = sorted(filter(tiling.is_within_figure, joints), key=lambda edge: edge.curve.length)
    return list(compress(inner, np.diff([edge.curve.length for edge in inner], prepend=0) > _SAME_LENGTH))


def _across_wrap(tiling: Tiling, limits: Limits) -> tuple[list[Edge], list[Fault]]:
    """The joints between an infinite puzzle's opposite sides, and the faults there."""
    if not limits.repeat:
        return [], []
    edges, shifts, unmatched = wrap_of(tiling, limits.repeat)
    holds = grips([edge.curve for edge in edges]) > max(limits.gap, _NOISE)
    faults = [Fault("wrap", "nothing on the opposite side fits this edge", _middle(edge)) for edge in unmatched]
    if limits.interlocks and not (shifts[holds].real.any() and shifts[holds].imag.any()):
        faults.append(Fault("wrap", "no joint holds two opposite sides together", 0))
    return list(compress(edges, holds)), faults


def _holding_faults(tiling: Tiling, held: Hold, grip: Floats, holds: Flags, limits: Limits) -> Iterator[Fault]:
    for edge, overlap, firm in zip(tiling.inner_edges, grip, holds, strict=True):
        if edge.locked and not firm:
            yield on_edge("grip", f"this lock lets go with {overlap:.2f} mm between the pieces", edge)
    if not limits.interlocks:
        return
    for piece in tiling.whimsies:
        if len(tiling.inner_edges_of(piece)) < len(tiling.edges_of[piece]):
            yield _on_piece("loose", "this figure reaches the border, and can slide out", tiling, piece)
    for piece in held.loose:
        yield _on_piece("loose", "too few joints hold this piece", tiling, piece)
    for piece in np.setdiff1d(held.adrift, held.loose):
        yield _on_piece("adrift", "no chain of joints ties this piece to the rest", tiling, piece)


def _bend_faults(edges: Sequence[Edge], limits: Limits) -> tuple[Bend | None, list[Fault]]:
    """The tightest bend of all, and the edges that bend tighter than allowed."""
    bends, least = tightest_bends([edge.curve for edge in edges]), limits.radius
    faults = [
        Fault(
            "bend", f"a bend has a radius of {bend.radius:.2f} mm, under {least:.2f}", bend.place, (edges[edge].left,)
        )
        for edge, bend in bends.items()
        if bend.radius < least - limits.precision
    ]
    return min(bends.values(), key=lambda bend: bend.radius, default=None), faults


def _on_piece(kind: str, message: str, tiling: Tiling, piece: int | np.integer) -> Fault:
    return Fault(kind, message, complex(to_points(shapely.centroid(tiling.polygons[piece]))[0]), (int(piece),))


def on_edge(kind: str, message: str, edge: Edge) -> Fault:
    return Fault(kind, message, _middle(edge), (edge.left, edge.right))


def _middle(edge: Edge) -> complex:
    return complex(edge.curve.pose_at(np.array(edge.curve.length / 2))[0])
