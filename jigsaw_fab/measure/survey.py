"""All the guarantees, measured on a finished map, with each fault located."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Flags, Floats, segments_of
from jigsaw_fab.geometry.flatten import to_points
from jigsaw_fab.measure.grip import grips
from jigsaw_fab.measure.holding import Holding, holding
from jigsaw_fab.measure.twins import closest_twins
from jigsaw_fab.measure.walls import Wall, narrowest_wall, thin_places
from jigsaw_fab.model.limits import SMALLEST_PIECE, Limits
from jigsaw_fab.model.puzzle import Edge, Puzzle
from jigsaw_fab.progress import Progress, silent


class Fault(NamedTuple):
    """A place where a guarantee is broken."""

    kind: str
    message: str
    place: complex
    pieces: tuple[int, ...] = ()


class Bend(NamedTuple):
    radius: float
    place: complex


@dataclass(frozen=True)
class Survey:
    """What was measured, in millimetres of ideal geometry."""

    pieces: int
    joints: int
    narrowest_wall: Wall
    closest_twins: float | None
    weakest_grip: float | None
    tightest_radius: Bend | None
    smallest_piece: float  # over the median area
    loose_pieces: int
    locked_groups: int
    faults: tuple[Fault, ...]


def survey(puzzle: Puzzle, limits: Limits, progress: Progress = silent) -> Survey:
    step, inner = "Measuring", puzzle.inner_edges
    progress(step, 0, 4)
    areas = shapely.area(puzzle.polygons)
    shares = areas / np.median(areas)
    grip = grips([edge.curve for edge in inner])
    holds = grip > limits.gap
    held = holding(puzzle, holds)
    joints = [edge for edge, firm in zip(inner, holds, strict=True) if firm]
    progress(step, 1, 4)
    twins = closest_twins([edge.curve for edge in joints])
    progress(step, 2, 4)
    wall = narrowest_wall(puzzle.polygons)
    progress(step, 3, 4)
    radius, bend_faults = _bends(inner, limits.radius)
    faults = [
        *_tiling_faults(puzzle, shares),
        *_wall_faults(puzzle, limits.wall),
        *_holding_faults(puzzle, held, grip, holds),
        *bend_faults,
    ]
    if twins and twins.distance < limits.distinct:
        message = f"this joint is within {twins.distance:.2f} mm of another"
        faults += [_on_edge("twins", message, joints[index]) for index in (twins.first, twins.second)]
    progress(step, 4, 4)
    locks = grip[[edge.locked for edge in inner]]
    return Survey(
        pieces=len(puzzle.ids),
        joints=len(joints),
        narrowest_wall=wall,
        closest_twins=twins.distance if twins else None,
        weakest_grip=float(locks.min()) if len(locks) else None,
        tightest_radius=radius,
        smallest_piece=float(shares.min()),
        loose_pieces=len(held.loose),
        locked_groups=held.groups,
        faults=tuple(faults),
    )


def _tiling_faults(puzzle: Puzzle, shares: Floats) -> Iterator[Fault]:
    """Pieces share their edges, so they tile exactly when each is simple and runs counter-clockwise."""
    polygons = puzzle.polygons
    simple = shapely.is_valid(polygons) & shapely.is_ccw(shapely.get_exterior_ring(polygons))
    for piece in np.flatnonzero(~simple):
        yield _on_piece("crossing", "this piece's cuts cross", puzzle, piece)
    for piece in np.flatnonzero(shares < SMALLEST_PIECE):
        yield _on_piece("crumb", f"this piece has {shares[piece]:.0%} of the median area", puzzle, piece)


def _wall_faults(puzzle: Puzzle, least: float) -> Iterator[Fault]:
    walls, slivers = thin_places(puzzle.polygons, least)
    for wall in walls:
        yield Fault("wall", f"a wall is {wall.width:.2f} mm thick, under {least:.2f}", wall.place, (wall.piece,))
    for sliver in slivers:
        yield Fault("sliver", "a piece runs out to a sliver", sliver.place, (sliver.piece,))


def _holding_faults(puzzle: Puzzle, held: Holding, grip: Floats, holds: Flags) -> Iterator[Fault]:
    for edge, overlap, firm in zip(puzzle.inner_edges, grip, holds, strict=True):
        if edge.locked and not firm:
            yield _on_edge("grip", f"this lock lets go at a play of {overlap:.2f} mm", edge)
    for piece in held.loose:
        yield _on_piece("loose", "too few joints hold this piece", puzzle, piece)
    for piece in np.setdiff1d(held.adrift, held.loose):
        yield _on_piece("adrift", "no chain of joints ties this piece to the rest", puzzle, piece)


def _bends(inner: list[Edge], least: float) -> tuple[Bend | None, list[Fault]]:
    """The tightest radius in an inner cut, and the edges that bend tighter than allowed."""
    if not inner:
        return None, []
    segments, owners = segments_of([edge.curve for edge in inner])
    curvatures, middles = np.abs(segments.curvatures[:, 0]), segments.along(0.5)[:, 0]
    faults = {
        owners[index]: Fault(
            "bend",
            f"a bend has a radius of {1 / curvatures[index]:.2f} mm, under {least:.2f}",
            complex(middles[index]),
            (inner[owners[index]].left,),
        )
        for index in np.flatnonzero(curvatures * least > 1)
    }
    tightest = int(curvatures.argmax())
    bend = Bend(1 / float(curvatures[tightest]), complex(middles[tightest])) if curvatures.any() else None
    return bend, list(faults.values())


def _on_piece(kind: str, message: str, puzzle: Puzzle, piece: int | np.integer) -> Fault:
    return Fault(kind, message, complex(to_points(shapely.centroid(puzzle.polygons[piece]))[0]), (int(piece),))


def _on_edge(kind: str, message: str, edge: Edge) -> Fault:
    middle, _ = edge.curve.pose_at(np.array(edge.curve.length / 2))
    return Fault(kind, message, complex(middle), (edge.left, edge.right))
