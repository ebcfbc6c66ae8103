"""What an assembly amounts to: its groups, its joints, its holes, and why each other piece is left."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.assembling import Assembly
from jigsaw_fab.solver.filling import placed_bodies
from jigsaw_fab.solver.graphs import connected
from jigsaw_fab.solver.layout import FREE
from jigsaw_fab.solver.raster import Array

_TOUCHING = 0.04
_SHORTEST_JOINT = 0.6
_LEAST_LOCK = 0.05  # the area that a shared stretch must span; a plain edge spans next to none
_UNSEEN = 0.15  # of an outline
_ODD_AREAS = 0.55, 1.7  # of the placed pieces' median


@dataclass(frozen=True)
class Joint:
    pieces: tuple[int, int]
    place: complex  # in the frame of their group


@dataclass(frozen=True)
class Verdict:
    groups: Array  # for each piece; 0 is the largest
    joints: list[Joint]
    holes: int  # empty places that locks of the largest group face from several sides
    open_locks: int  # in the largest group
    reasons: dict[int, str]  # for each piece outside it


def judge(assembly: Assembly) -> Verdict:
    layout, locks = assembly.layout, assembly.layout.locks
    _, back, sizes = np.unique(layout.group, return_inverse=True, return_counts=True)
    groups = np.argsort(np.argsort(-sizes, kind="stable"))[back.reshape(-1)]
    middles = layout.place(locks.piece, locks.middles(assembly.rims))
    joints = {tuple(sorted(locks.piece[joint].tolist())): middles[joint[1]] for joint in layout.joints}
    bodies, facing_nothing = placed_bodies(layout, assembly.rims), []
    suspects = set(assembly.filled)
    for lock, place in _open_locks(assembly):
        piece = int(locks.piece[lock])
        suspects.add(piece)
        near = (groups == groups[piece]) & (abs(layout.shift - place) < 4)
        if groups[piece] == 0 and not shapely.contains_xy(bodies[near], place.real, place.imag).any():
            facing_nothing.append(place)
    for piece in sorted(suspects):
        # Loops prove where both pieces lie, even if a flaw in one outline hid its half of the lock.
        for neighbour, place in _held_by(piece, bodies, groups):
            joints.setdefault(tuple(sorted((piece, neighbour))), place)
    left = np.flatnonzero((groups > 0) | (sizes.max() < 2))
    return Verdict(
        groups,
        [Joint((one, other), complex(place)) for (one, other), place in joints.items()],
        _holes(np.array(facing_nothing)),
        len(facing_nothing),
        {int(index): _reason(int(index), assembly) for index in left},
    )


def _open_locks(assembly: Assembly) -> list[tuple[int, complex]]:
    """Each open lock in a group, and where the middle of the piece that closes it would be."""
    layout, locks = assembly.layout, assembly.layout.locks
    ends = layout.place(locks.piece[:, None], locks.along(assembly.rims, locks.lobe))
    neck, length = np.diff(ends)[:, 0], np.diff(locks.lobe)[:, 0]
    is_open = (layout.mate == FREE) & (layout.group_sizes[locks.piece] > 1)
    # A sharp corner of the border can pass for a knob, but it is not shaped like those that hold.
    for measure in (length, length / abs(neck)) if len(layout.joints) else ():
        low, high = np.quantile(measure[layout.mate != FREE], [0.02, 0.98])
        is_open &= (measure > 0.88 * low) & (measure < 1.15 * high)
    places = ends.mean(axis=1) - 0.45j * neck / abs(neck)
    return [(lock, places[lock]) for lock in np.flatnonzero(is_open).tolist()]


def _held_by(piece: int, bodies: Array, groups: Array) -> list[tuple[int, complex]]:
    """The neighbours that share a long and winding stretch of rim with a piece, and that stretch's middle."""
    band, found = bodies[piece].buffer(_TOUCHING), []
    for other in np.flatnonzero((groups == groups[piece]) & shapely.intersects(bodies, band)).tolist():
        shared = bodies[other].boundary & band
        if other != piece and shared.length > _SHORTEST_JOINT and shapely.convex_hull(shared).area > _LEAST_LOCK:
            found.append((other, complex(*shared.centroid.coords[0])))
    return found


def _holes(places: Array) -> int:
    if not len(places):
        return 0
    together = KDTree(ring.as_pairs(places)).query_pairs(0.4, output_type="ndarray")
    return int((np.bincount(connected(len(places), together)) > 1).sum())


def _reason(index: int, assembly: Assembly) -> str:
    piece = assembly.pieces[index]
    if assembly.layout.group_sizes[index] > 1:
        return "in a smaller group, with no certain joint to the largest"
    area = ring.area(assembly.rims.of(index))
    if piece.cut_off:
        return "cut off by the edge of the picture: leave a margin around the pieces"
    if piece.unseen > _UNSEEN or area < _ODD_AREAS[0]:
        return "outline partly invisible: scan it on a colour that the picture lacks, or scan all pieces face down"
    if area > _ODD_AREAS[1]:
        return "too large for one piece: move touching pieces apart"
    if index not in assembly.layout.locks.piece:
        return "no knob or socket is seen on it: it may not be a piece"
    if index in assembly.look_alikes:
        return "cannot be told from another piece that fits the same place"
    return "no certain place: it is from another puzzle, its neighbours are missing, or its outline is unclear"
