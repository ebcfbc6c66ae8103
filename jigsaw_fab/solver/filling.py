"""Filling the holes of an assembly by their whole shape: for whimsies, and for pieces with a misread lock."""

import numpy as np
import shapely
from scipy.spatial import KDTree

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.layout import Layout
from jigsaw_fab.solver.matches import Matches
from jigsaw_fab.solver.proposals import meeting_locks, worth_in_place
from jigsaw_fab.solver.raster import Array
from jigsaw_fab.solver.rims import STEP, Rims

_SEAM = 0.03  # gaps of twice this between pieces are not holes
_POINTS = 200
_CLOSE = 0.03  # three quarters of a rim must lie this near its hole's
_SOUND_JOINT = 3.0  # the worth of most of the locks that such a piece does have
_LEAD = 1.6  # by this factor every other piece, and every other hole, must fit worse


def fill_holes(layout: Layout, matches: Matches) -> list[int]:
    """Move loose pieces into the holes of the largest group that they alone fit. Returns those pieces."""
    rims = matches.rims
    loose = np.flatnonzero(layout.group_sizes == 1).tolist()
    group = np.bincount(layout.group).argmax()
    if not loose or len(loose) == len(rims):
        return []
    holes = _holes(placed_bodies(layout, rims)[layout.group == group])
    misfits = np.full((len(holes), len(loose)), np.inf)
    poses = {}
    areas = np.array([ring.area(rims.of(piece)) for piece in loose])
    for row, hole in enumerate(holes):
        for column in np.flatnonzero(abs(areas / ring.area(hole) - 0.96) < 0.14).tolist():
            misfits[row, column], *poses[row, column] = _laid_in(rims.of(loose[column]), hole)
    placed = []
    for row, column in np.argwhere(misfits < 2 * matches.norms.misfit + 0.003).tolist():
        rivals = np.concatenate([np.delete(misfits[row], column), np.delete(misfits[:, column], row)])
        if (rivals > _LEAD * misfits[row, column]).all():
            piece, trial = loose[column], layout.copy()
            trial.group[piece], (trial.turn[piece], trial.shift[piece]) = group, poses[row, column]
            joints = meeting_locks(trial, matches)
            joints = joints[(layout.locks.piece[joints] == piece).any(axis=1)]
            if not len(joints) or np.median(worth_in_place(trial, matches, joints)) > _SOUND_JOINT:
                layout.group, layout.turn, layout.shift = trial.group, trial.turn, trial.shift
                placed.append(piece)
    return placed


def placed_bodies(layout: Layout, rims: Rims) -> Array:
    """Each piece as a polygon, where it lies in its group."""
    outlines = (layout.place(piece, rims.of(piece)[::2]) for piece in range(len(rims)))
    return shapely.buffer([shapely.Polygon(ring.as_pairs(outline)) for outline in outlines], 0)


def _holes(bodies: Array) -> list[Array]:
    whole = shapely.union_all(shapely.buffer(shapely.simplify(bodies, 0.001), _SEAM, quad_segs=2))
    rings = [hole for part in shapely.get_parts(whole) for hole in part.interiors]
    grown = (shapely.Polygon(hole).buffer(_SEAM).exterior for hole in rings)
    outlines = (shapely.get_coordinates(hole)[:-1] @ np.array([1, 1j]) for hole in grown)
    return [ring.positive(outline) for outline in outlines]


def _laid_in(outline: Array, hole: Array) -> tuple[float, complex, complex]:
    """The median distance between the rims at the best pose, and that pose's turn and shift."""
    points, target = ring.resample(outline, _POINTS), ring.resample(hole, _POINTS)
    wall = ring.resample(hole, round(2 * ring.length(hole) / STEP))
    tree, normals = KDTree(ring.as_pairs(wall)), ring.outward(ring.smooth(wall, 2))
    agreement = np.fft.ifft(np.fft.fft(target - target.mean()) * np.fft.fft(points - points.mean()).conj())
    turn = np.exp(1j * np.angle(agreement[abs(agreement).argmax()]))
    shift, gap = target.mean() - turn * points.mean(), 0.0
    for _ in range(10):
        moved = turn * points + shift
        distance, nearest = tree.query(ring.as_pairs(moved))
        normal = normals[nearest]
        apart = ((moved - wall[nearest]) * normal.conj()).real
        slopes = np.stack([normal.real, normal.imag, (1j * (moved - shift) * normal.conj()).real, -np.ones(_POINTS)], 1)
        weight = 1 / (1 + (distance / _CLOSE) ** 2)
        x, y, angle, gap = np.linalg.lstsq(slopes * weight[:, None], -apart * weight)[0]
        turn, shift = turn * np.exp(1j * angle), shift + complex(x, y)
    fits = np.quantile(distance, 0.75) < _CLOSE
    return float(np.median(abs(apart - gap))) if fits else np.inf, complex(turn), complex(shift)
