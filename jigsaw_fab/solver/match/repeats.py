"""Pieces that one die has cut twice. A large puzzle is often struck in halves or quarters, by the same rules."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from jigsaw_fab.geometry.groups import connected
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.detect.readings import Reading
from jigsaw_fab.solver.match.matches import ranks
from jigsaw_fab.solver.match.rims import Rims
from jigsaw_fab.solver.raster import TINY, Array

_POINTS, _HARMONICS = 512, 12  # round a piece; and each way, by which look-alikes are found
_FINE, _LAYINGS = 2400, 5  # points of an outline that another is laid on; and rounds of that
_COMPARED, _MOST_STRIKES = 12, 4
_FEWEST_PIECES = 24
_APART = 1.5  # times as far as its doubles, that the next piece is from a usual piece
_SAME_COLOR = 5.0  # CIELAB. Doubles of different colours are told apart by their picture


class Repeats(NamedTuple):
    """For each piece. One that has no double is its own first."""

    first: Array  # of those that are alike
    rank: Array  # among them
    turn: Array  # that lays it on the first

    def doubles_of(self, piece: int) -> tuple[int, ...]:
        return tuple(other for other in np.flatnonzero(self.first == self.first[piece]).tolist() if other != piece)

    def one_of_each(self, pieces: list[Reading], rims: Rims) -> list[Reading]:
        return [self._mean_reading(pieces, rims, first) for first in np.unique(self.first).tolist()]

    def _mean_reading(self, pieces: list[Reading], rims: Rims, first: int) -> Reading:
        """The first one's, with the mean outline of them all, which has less noise."""
        outline = pieces[first].outline
        middle, size = ring.resample(outline, _POINTS).mean(), np.sqrt(ring.area(outline) / ring.area(rims.of(first)))
        own, doubles = (outline - middle) / size, np.flatnonzero((self.first == first) & (self.rank > 0))
        others = (_abreast(own, ring.resample(rims.of(each), _FINE) * self.turn[each]) for each in doubles.tolist())
        return replace(pieces[first], outline=middle + size * np.mean([own, *others], axis=0))


def _abreast(points: Array, outline: Array) -> Array:
    """The nearest on that outline to each, once it has been laid on them as well as it will go."""
    tree, laid = KDTree(to_xy(outline)), points
    for _ in range(_LAYINGS):
        nearest = outline[tree.query(to_xy(laid))[1]]
        laid = (laid - laid.mean()) * np.sign(np.vdot(laid - laid.mean(), nearest)) + nearest.mean()
    return points + (outline[tree.query(to_xy(laid))[1]] - laid) * np.sign(np.vdot(laid - laid.mean(), points))


def find_repeats(rims: Rims) -> Repeats | None:
    """None unless most pieces have some."""
    if (count := len(rims)) < _FEWEST_PIECES:
        return None
    spectra = np.fft.fft([ring.resample(rims.of(piece), _POINTS) for piece in range(count)]) / _POINTS
    spectra[:, 0] = 0
    sizes = abs(np.hstack([spectra[:, : _HARMONICS + 1], spectra[:, -_HARMONICS:]]))
    others = KDTree(sizes).query(sizes, _COMPARED + 1)[1]
    distances = np.array([_laid_on(spectra[own], spectra[piece])[0] for piece, own in enumerate(others)])
    distances[others == np.arange(count)[:, None]] = np.inf
    nearest = np.sort(distances, axis=1)
    gaps = np.median(nearest[:, 1:_MOST_STRIKES] / (nearest[:, : _MOST_STRIKES - 1] + TINY), axis=0)
    if gaps.max() < _APART:
        return None
    # Each must count the other among its nearest, and clearly so.
    is_double = distances < nearest[:, gaps.argmax() + 1, None]
    is_double &= distances < np.median(nearest[:, gaps.argmax() + 1])
    pairs = {(piece, int(others[piece, at])) for piece, at in np.argwhere(is_double).tolist()}
    links = np.array([pair for pair in pairs if pair[::-1] in pairs], int).reshape(-1, 2)
    colors = np.add.reduceat(rims.looks["color"], rims.start) / rims.count[:, None]
    if len(links) < count / 2 or np.median(np.linalg.norm(np.diff(colors[links], axis=1), axis=2)) > _SAME_COLOR:
        return None
    _, firsts, family = np.unique(connected(count, links), return_index=True, return_inverse=True)
    first = firsts[family]
    return Repeats(first, ranks(family, np.zeros(count)), _laid_on(spectra, spectra[first])[1])


def _laid_on(spectra: Array, targets: Array) -> tuple[Array, Array]:
    """For each outline: how far its points are from the target's at best, and the turn that gives that."""
    agreement = _POINTS * np.fft.ifft(targets * spectra.conj())
    best = agreement[np.arange(len(spectra)), abs(agreement).argmax(axis=1)]
    power = (abs(spectra) ** 2).sum(axis=-1) + (abs(targets) ** 2).sum(axis=-1)
    return np.sqrt(np.maximum(power - 2 * abs(best), 0)), np.sign(best)
