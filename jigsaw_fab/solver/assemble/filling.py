"""Filling the holes of an assembly by their whole shape: for whimsies, and for pieces with a misread lock."""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.assemble.placement import Placement
from jigsaw_fab.solver.assemble.proposals import meeting_locks, worth_in_place
from jigsaw_fab.solver.match.matches import Matches
from jigsaw_fab.solver.match.rims import STEP, Rims
from jigsaw_fab.solver.raster import Array

# Lengths, in piece sizes.
_SEAM = 0.03  # gaps of twice this between pieces are not holes
_COARSENESS = 0.001  # outlines are simplified by this much, for speed
_CLOSE, _CLOSE_SHARE = 0.03, 0.75  # so near its hole's must this share of a rim lie
_LOOSE_FIT = 0.003  # over twice a true joint's misfit; a worse fit is none
_NEAR_PERFECT = 0.002  # over a true joint's misfit; such a fit all round needs no locks to confirm it
_SAME_FIT = 0.002  # beyond the lead; colour chooses among the ways round that fit so alike
_NEARBY = 5  # between the middles of pieces that might touch

_AREA_SHARE, _AREA_SLACK = 0.96, 0.14  # of its hole that a piece fills, give or take
_LEAD = 1.6  # by this factor every other piece, and every other hole, must fit worse
_SOUND_JOINT = 3.0  # the worth of most of the locks that such a piece does have
_POINTS = 200  # around a piece
_NEARLY = 0.98  # of the best agreement, for another way round to be tried
_MOST_TRIED = 6  # pieces in one hole
_MOST_WAYS = 8
_ROUNDS = 10  # of closest points


class _Laid(NamedTuple):
    misfit: float  # the median distance between a piece's rim and its hole's
    turn: complex
    shift: complex


def fill_holes(placement: Placement, matches: Matches, kinds: Array) -> None:
    """Move loose pieces into the holes of the largest group that their kind alone fits. Doubles are of one kind."""
    rims, group = matches.rims, int(np.bincount(placement.group).argmax())
    loose = np.flatnonzero(placement.group_sizes == 1).tolist()
    if not loose or len(loose) == len(rims):
        return
    bodies = shapely.simplify(placed_bodies(placement, rims)[placement.group == group], _COARSENESS)
    holes = [ring.of_polygon(hole) for hole in holes_among(bodies, _SEAM)]
    ways = _try_all([rims.of(piece) for piece in loose], holes)
    tried, misfits = np.array(list(ways), int), np.array([min(way.misfit for way in own) for own in ways.values()])
    is_open = np.ones(len(tried), bool)
    for index in np.flatnonzero(misfits < 2 * matches.norms.misfit + _LOOSE_FIT):
        (row, column), misfit = tried[index].tolist(), misfits[index]
        piece, (same_hole, same_piece) = loose[column], (tried == tried[index]).T
        is_rival, of_its_kind = misfits <= _LEAD * misfit, kinds[loose] == kinds[piece]
        is_contested = (is_rival & same_hole & ~of_its_kind[tried[:, 1]]).any()
        if not is_open[index] or is_contested or (is_rival & same_piece).sum() > of_its_kind.sum():
            continue
        alike = [way for way in ways[row, column] if way.misfit < _LEAD * misfit + _SAME_FIT]
        trials = [_with(placement, piece, group, way) for way in alike]
        best = min(trials, key=lambda trial: _color_jump(trial, rims, piece)) if len(trials) > 1 else trials[0]
        if misfit < matches.norms.misfit + _NEAR_PERFECT or _locks_agree(best, matches, piece):
            placement.group, placement.turn, placement.shift = best.group, best.turn, best.shift
            is_open &= ~(same_hole | same_piece)


def nearly_fitting(outlines: list[Array], holes: list[Array]) -> set[int]:
    """The holes that one of these outlines follows for most of its length."""
    ways = _try_all(outlines, holes) if outlines else {}
    return {row for (row, _), own in ways.items() if any(np.isfinite(way.misfit) for way in own)}


def placed_bodies(placement: Placement, rims: Rims) -> Array:
    """Each piece as a polygon, where it lies in its group."""
    outlines = (placement.place(piece, rims.of(piece)[::2]) for piece in range(len(rims)))
    return shapely.buffer([ring.polygon(outline) for outline in outlines], 0)


def holes_among(bodies: Array, seam: float) -> list[shapely.Polygon]:
    """What they close in, if gaps of up to twice the seam are sealed."""
    covered = shapely.union_all(shapely.buffer(bodies, seam, quad_segs=6))
    return [shapely.Polygon(hole).buffer(seam) for part in polygons_of(covered) for hole in part.interiors]


def _try_all(outlines: list[Array], holes: list[Array]) -> dict[tuple[int, int], list[_Laid]]:
    """By hole and outline: the ways in. Each hole is tried with the few outlines that are most like it."""
    areas = np.array([ring.area(outline) for outline in outlines])
    spectra = np.array([_spectrum(outline) for outline in outlines])
    ways = {}
    for row, hole in enumerate(holes):
        columns = np.flatnonzero(abs(areas / ring.area(hole) - _AREA_SHARE) < _AREA_SLACK)
        # For each way of pairing the points, the correlation tells how well they agree, and at what turn.
        agreement = np.fft.ifft(_spectrum(hole) * spectra[columns].conj())
        for index in np.argsort(-abs(agreement).max(axis=1, initial=0))[:_MOST_TRIED].tolist():
            ways[row, int(columns[index])] = _ways_in(outlines[columns[index]], hole, agreement[index])
    return ways


def _spectrum(outline: Array) -> Array:
    points = ring.resample(outline, _POINTS)
    spectrum = np.fft.fft(points - points.mean())
    return spectrum / np.linalg.norm(spectrum)


def _with(placement: Placement, piece: int, group: int, way: _Laid) -> Placement:
    trial = placement.copy()
    trial.group[piece], trial.turn[piece], trial.shift[piece] = group, way.turn, way.shift
    return trial


def _locks_agree(placement: Placement, matches: Matches, piece: int) -> bool:
    joints = meeting_locks(placement, matches)
    joints = joints[(placement.locks.piece[joints] == piece).any(axis=1)]
    return not len(joints) or bool(np.median(worth_in_place(placement, matches, joints)) > _SOUND_JOINT)


def _color_jump(placement: Placement, rims: Rims, piece: int) -> float:
    """Across a piece's whole rim. It tells which way round a star goes."""
    near = (placement.group == placement.group[piece]) & (abs(placement.shift - placement.shift[piece]) < _NEARBY)
    own, others = np.flatnonzero(rims.owner == piece), np.flatnonzero(near[rims.owner] & (rims.owner != piece))
    here, there = (to_xy(placement.place(rims.owner[rows], rims.points[rows])) for rows in (own, others))
    _, nearest = KDTree(there).query(here)
    colors = rims.looks["color"]
    return float(np.linalg.norm(colors[own] - colors[others[nearest]], axis=1).mean())


def _ways_in(outline: Array, hole: Array, agreement: Array) -> list[_Laid]:
    """The piece in the hole, each way round that it nearly goes."""
    points, target = ring.resample(outline, _POINTS), ring.resample(hole, _POINTS)
    size = abs(agreement)
    is_peak = size >= np.maximum(np.roll(size, 1), np.roll(size, -1))
    peaks = np.flatnonzero(is_peak & (size > _NEARLY * size.max()))
    turns = np.exp(1j * np.angle(agreement[peaks[:_MOST_WAYS]]))
    return [_settled(points, hole, turn, target.mean() - turn * points.mean()) for turn in turns]


def _settled(points: Array, hole: Array, turn: complex, shift: complex) -> _Laid:
    """Iterative closest points, with an even gap allowed all round."""
    wall = ring.resample(hole, round(2 * ring.length(hole) / STEP))
    tree, normals = KDTree(to_xy(wall)), ring.normals(wall)
    for _ in range(_ROUNDS):
        moved = turn * points + shift
        distance, nearest = tree.query(to_xy(moved))
        normal = normals[nearest]
        apart = ((moved - wall[nearest]) * normal.conj()).real
        by_angle = (1j * (moved - shift) * normal.conj()).real
        slopes = np.stack([normal.real, normal.imag, by_angle, -np.ones(_POINTS)], axis=1)
        weight = 1 / (1 + (distance / _CLOSE) ** 2)
        x, y, angle, gap = np.linalg.lstsq(slopes * weight[:, None], -apart * weight)[0]
        turn, shift = turn * np.exp(1j * angle), shift + complex(x, y)
    fits = np.quantile(distance, _CLOSE_SHARE) < _CLOSE
    return _Laid(float(np.median(abs(apart - gap))) if fits else np.inf, turn, shift)
