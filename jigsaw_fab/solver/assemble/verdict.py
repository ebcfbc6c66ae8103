"""What an assembly amounts to: its groups, its joints, its holes, and why each other piece is left."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree

from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.groups import connected
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.assemble.assembly import Assembly
from jigsaw_fab.solver.assemble.filling import placed_bodies
from jigsaw_fab.solver.assemble.placement import FREE
from jigsaw_fab.solver.match.locks import in_front
from jigsaw_fab.solver.raster import Array

# Lengths, in piece sizes.
_TOUCHING = 0.04  # between two rims
_COARSENESS = 0.003  # outlines are simplified by this much, for speed
_SHORTEST_JOINT = 0.45  # of shared rim
_GROUP_SPACING = 1e3  # along x, so that pieces of different groups never touch
_TO_NEIGHBOUR = 0.45  # from a lock's neck to the middle of the piece that closes it
_SAME_HOLE = 0.4  # between the places that two open locks face

_WINDING = 1.35  # a shared rim this much longer than it is wide has a lock
_USUAL_LOCKS = 0.02, 0.98  # quantiles of the closed locks' measures
_BELOW_USUAL, _ABOVE_USUAL = 0.88, 1.15  # factors by which an open lock may lie outside those
_LEAST_HOLE = 0.2  # of the typical area, once the pieces round it have been made to touch
_TOO_SMALL, _TOO_LARGE = 0.55, 1.7  # of the typical area


@dataclass(frozen=True)
class Joint:
    pieces: tuple[int, int]
    place: complex


@dataclass(frozen=True)
class Verdict:
    groups: Array  # for each piece; 0 is the largest
    joints: list[Joint]  # each in the frame of its group
    holes: int  # empty places that locks of the largest group face from several sides
    open_locks: int  # in the largest group
    reasons: dict[int, str]  # for each piece outside it


def judge(assembly: Assembly) -> Verdict:
    placement = assembly.placement
    _, back, sizes = np.unique(placement.group, return_inverse=True, return_counts=True)
    rank_by_size = np.argsort(np.argsort(-sizes, kind="stable"))
    groups = rank_by_size[back]
    bodies = placed_bodies(placement, assembly.rims)
    joints = _closed_joints(assembly)
    joints += _unnoticed_joints(bodies, groups, known={joint.pieces for joint in joints})
    if placement.locks.are_tips:
        holes, open_locks = _gaps_among_limbs(assembly, bodies, in_largest=groups == 0)
    else:
        empty = _empty_places(assembly, bodies, in_largest=groups == 0)
        holes, open_locks = _holes(empty), len(empty)
    left = np.flatnonzero((groups > 0) | (sizes.max() < 2)).tolist()
    return Verdict(groups, joints, holes, open_locks, {index: _reason(index, assembly) for index in left})


def _gaps_among_limbs(assembly: Assembly, bodies: Array, in_largest: Array) -> tuple[int, int]:
    """The holes and the open bays. A limb may point anywhere, so it does not say where a piece is missing."""
    placement, locks = assembly.placement, assembly.placement.locks
    covered = shapely.union_all(shapely.buffer(shapely.simplify(bodies[in_largest], _COARSENESS), _TOUCHING))
    holes = sum(shapely.Polygon(hole).area > _LEAST_HOLE for part in polygons_of(covered) for hole in part.interiors)
    bays = placement.place(locks.piece, locks.middles(assembly.rims))[~locks.is_knob & in_largest[locks.piece]]
    return holes, int(np.count_nonzero(~shapely.contains_xy(covered, bays.real, bays.imag)))


def _closed_joints(assembly: Assembly) -> list[Joint]:
    """One for each pair of pieces, however many locks they share."""
    placement, locks = assembly.placement, assembly.placement.locks
    middles = placement.place(locks.piece, locks.middles(assembly.rims))
    places = {tuple(sorted(locks.piece[joint].tolist())): middles[joint[1]] for joint in placement.joints}
    return [Joint((one, other), complex(place)) for (one, other), place in places.items()]


def _unnoticed_joints(bodies: Array, groups: Array, known: set[tuple[int, int]]) -> list[Joint]:
    """Neighbours whose shared rim winds as a lock does, though it was too small or too flawed to match."""
    offsets = _GROUP_SPACING * groups
    far_apart = [shapely.affinity.translate(body, offset) for body, offset in zip(bodies, offsets, strict=True)]
    bands = shapely.buffer(shapely.simplify(far_apart, _COARSENESS), _TOUCHING, quad_segs=2)
    found = []
    for one, other in shapely.STRtree(far_apart).query(bands, "intersects").T.tolist():
        if one < other and (one, other) not in known:
            shared = far_apart[other].boundary & bands[one]
            width = 2 * shapely.minimum_bounding_radius(shared)
            if shared.length > max(_SHORTEST_JOINT, _WINDING * width):
                found.append(Joint((one, other), complex(shared.centroid.x - offsets[one], shared.centroid.y)))
    return found


def _empty_places(assembly: Assembly, bodies: Array, in_largest: Array) -> Array:
    """The places that open locks of the largest group face, and that none of its pieces covers."""
    placement, locks = assembly.placement, assembly.placement.locks
    necks = placement.place(locks.piece[:, None], locks.along(assembly.rims, locks.lobe))
    is_open = (placement.mate == FREE) & (placement.group_sizes[locks.piece] > 1) & in_largest[locks.piece]
    if len(placement.joints):
        # A sharp corner of the border can pass for a knob, but it is not shaped like those that hold.
        length, width = np.diff(locks.lobe)[:, 0], abs(np.diff(necks)[:, 0])
        for measure in (length, length / width):
            low, high = np.quantile(measure[placement.mate != FREE], _USUAL_LOCKS)
            is_open &= (measure > _BELOW_USUAL * low) & (measure < _ABOVE_USUAL * high)
    places = in_front(necks[is_open], _TO_NEIGHBOUR)
    covered, _ = shapely.STRtree(bodies[in_largest]).query(shapely.points(to_xy(places)), "within")
    return np.delete(places, covered)


def _holes(places: Array) -> int:
    """How many spots more than one of these places share."""
    together = KDTree(to_xy(places)).query_pairs(_SAME_HOLE, output_type="ndarray")
    return int((np.bincount(connected(len(places), together)) > 1).sum())


def _reason(index: int, assembly: Assembly) -> str:
    piece = assembly.pieces[index]
    if assembly.placement.group_sizes[index] > 1:
        return "in a smaller group, with no certain joint to the largest"
    area = ring.area(assembly.rims.of(index))
    if piece.cut_off:
        return "cut off by the edge of the picture: leave a margin around the pieces"
    if piece.is_partly_unseen or area < _TOO_SMALL:
        return "outline partly invisible: scan it on a colour that the picture lacks, or scan all pieces face down"
    if area > _TOO_LARGE:
        return "too large for one piece: move touching pieces apart"
    if index not in assembly.placement.locks.piece:
        return "no knob or socket is seen on it: it may not be a piece"
    if index in assembly.look_alikes:
        return "cannot be told from another piece that fits the same place"
    return "no certain place: it is from another puzzle, its neighbours are missing, or its outline is unclear"
