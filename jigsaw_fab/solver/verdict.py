"""What an assembly amounts to: its groups, its joints, its holes, and why each other piece is left."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.assembling import Assembly
from jigsaw_fab.solver.layout import FREE, connected
from jigsaw_fab.solver.raster import Array

_UNSEEN = 0.12  # of an outline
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
    labels, back, sizes = np.unique(layout.group, return_inverse=True, return_counts=True)
    groups = np.argsort(np.argsort(-sizes, kind="stable"))[back.reshape(-1)]
    middles = layout.place(locks.piece, locks.middles(assembly.rims))
    joints = {tuple(sorted(locks.piece[joint].tolist())): middles[joint[1]] for joint in layout.joints}
    facing_nothing = []
    for lock, place, neighbour in _open_locks(assembly):
        if neighbour != FREE:
            # Loops prove where both pieces lie, though a flaw in one outline hid its half of the lock.
            joints.setdefault(tuple(sorted((int(locks.piece[lock]), neighbour))), middles[lock])
        elif groups[locks.piece[lock]] == 0:
            facing_nothing.append(place)
    left = np.flatnonzero((groups > 0) | (sizes.max() < 2))
    return Verdict(
        groups,
        [Joint((one, other), complex(place)) for (one, other), place in joints.items()],
        _holes(np.array(facing_nothing)),
        len(facing_nothing),
        {int(index): _reason(int(index), assembly) for index in left},
    )


def _open_locks(assembly: Assembly) -> list[tuple[int, complex, int]]:
    """Each open lock in a group, where its neighbour's middle would be, and the piece that is there or FREE."""
    layout, locks, rims = assembly.layout, assembly.layout.locks, assembly.rims
    ends = layout.place(locks.piece[:, None], locks.along(rims, locks.lobe))
    neck = np.diff(ends)[:, 0]
    outward = -1j * neck / abs(neck)
    bodies = np.array([shapely.Polygon(ring.as_pairs(layout.place(p, rims.of(p)[::4]))) for p in np.arange(len(rims))])
    found = []
    for lock in np.flatnonzero((layout.mate == FREE) & (layout.group_sizes[locks.piece] > 1)).tolist():
        piece = locks.piece[lock]
        place = ends[lock].mean() + 0.45 * outward[lock]
        near = np.flatnonzero((layout.group == layout.group[piece]) & (abs(layout.shift - place) < 3))
        there = near[shapely.contains_xy(bodies[near], place.real, place.imag) & (near != piece)]
        found.append((lock, place, int(there[0]) if len(there) else FREE))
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
