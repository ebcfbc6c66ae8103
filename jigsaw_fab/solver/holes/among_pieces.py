"""The empty places in an assembly, each with the outline of the piece that would fill it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.progress import silent
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.assemble.adjustment import adjust
from jigsaw_fab.solver.assemble.bodies import Bodies
from jigsaw_fab.solver.assemble.filling import holes_among, placed_bodies
from jigsaw_fab.solver.assemble.growth import grow
from jigsaw_fab.solver.assemble.placement import Placement
from jigsaw_fab.solver.assemble.proposals import worth_in_place
from jigsaw_fab.solver.holes.frame import Span, spans_across_bays
from jigsaw_fab.solver.match.matches import Matches
from jigsaw_fab.solver.match.plain_sides import plain_sides
from jigsaw_fab.solver.match.rims import STEP, Rims
from jigsaw_fab.solver.raster import Array

# Lengths, in piece sizes.
_SEAMS = (0.03, 0.05)  # half the widest that is sealed; the second is for a hole that leaks at the first
_COARSENESS = 0.0005  # outlines are simplified by this much, for speed
_WALL = 0.1  # the thickness that is given to a span
_WALL_OVERLAP = 0.1  # by which it runs on along the border
_BESIDE = 0.2  # a piece that comes as near to a hole is its neighbour
_LEAST_HOLE = 0.25  # of the typical area; less is a flaw in some outline
_FEWEST_ROUND = 3  # pieces that can surround a place: those at a corner

_MOST_IN_RING = 16  # pieces; more have loops enough to prove their joints
_TRIES = 40
_DOUBT = 3.5  # a score: the spread of the handicaps that make each try differ
_RING_WORTH = 14.0  # a score, for all the pieces being beside one hole
_LARGER_COST = 7.0  # a score, for each piece more that such a hole lacks
_ONE_PIECE = 1.3  # typical areas


class EmptyPlace(NamedTuple):
    outline: Array  # in the frame of its group, along the middle of the cuts
    neighbours: Array  # the pieces beside it
    is_guessed: bool  # part of it is a curved border, carried on


def empty_places(placement: Placement, tiles: Rims) -> list[EmptyPlace]:
    """Those of every group that pieces, or pieces and the border, close in."""
    bodies = shapely.simplify(placed_bodies(placement, tiles), _COARSENESS)
    sides = plain_sides(tiles, placement.locks)
    places = []
    for group in np.flatnonzero(np.bincount(placement.group) >= _FEWEST_ROUND):
        members = np.flatnonzero(placement.group == group)
        own_sides = [placement.place(piece, points) for piece, points in sides if placement.group[piece] == group]
        covered = shapely.union_all(shapely.buffer(bodies[members], _SEAMS[-1], quad_segs=2))
        spans = list(spans_across_bays(polygons_of(covered)[0], own_sides))
        guesses = [shapely.LineString(to_xy(span.points)) for span in spans if not span.is_straight]
        for hole in _enclosed(np.array([*bodies[members], *map(_wall, spans)])):
            outline = ring.resample(ring.of_polygon(hole), round(2 * hole.exterior.length / STEP))
            neighbours = members[shapely.dwithin(bodies[members], hole, _BESIDE)]
            places.append(EmptyPlace(outline, neighbours, any(guess.distance(hole) < _BESIDE for guess in guesses)))
    return places


def _wall(span: Span) -> shapely.Geometry:
    """A strip along the outside of a span."""
    points = span.points
    ends = [end + _WALL_OVERLAP * np.sign(end - inner) for end, inner in (points[:2], points[:-3:-1])]
    line = shapely.LineString(to_xy(np.concatenate([ends[:1], points, ends[1:]])))
    return line.buffer(-_WALL, single_sided=True, join_style="mitre")


def _enclosed(bodies: Array) -> list[shapely.Polygon]:
    found: list[shapely.Polygon] = []
    for seam in _SEAMS:
        found += [
            hole
            for hole in holes_among(bodies, seam)
            if hole.area > _LEAST_HOLE and not shapely.contains(found, hole.representative_point()).any()
        ]
    return found


def close_in(placement: Placement, matches: Matches, bodies: Bodies) -> Placement:
    """With the likely joints closed as well as the certain ones."""
    grow(placement, matches, bodies, silent)
    if len(placement.group) > _MOST_IN_RING:
        return placement
    tries = {each.mate.tobytes(): each for each in (placement, *_other_ways(placement, matches, bodies))}
    return max(tries.values(), key=lambda each: _merit(each, matches))


def _other_ways(first: Placement, matches: Matches, bodies: Bodies) -> Iterator[Placement]:
    random = np.random.default_rng(0)
    for _ in range(_TRIES):
        placement = Placement.loose(len(first.group), first.locks)
        with matches.swayed(random.normal(_DOUBT / 2, _DOUBT, len(matches.scores))):
            grow(placement, matches, bodies, silent)
        yield placement


def _merit(placement: Placement, matches: Matches) -> float:
    adjust(placement, matches)
    merit = worth_in_place(placement, matches, placement.joints).sum()
    for place in empty_places(placement, matches.rims):
        if len(place.neighbours) == len(placement.group):
            merit += _RING_WORTH - _LARGER_COST * max(ring.area(place.outline) - _ONE_PIECE, 0)
    return float(merit)
