"""Undoing what each picture did to its pieces, as the joints between them reveal it.

A picture has its own scale, stretch and tilt. Its outlines also lie a little outside or inside the true
edges, by an amount that depends on which way an edge faces the light.
"""

import numpy as np
from scipy.sparse import coo_array, csr_array, hstack, vstack

from jigsaw_fab.solver.assemble.adjustment import POSE_TERMS, least_squares, move, pose_slopes
from jigsaw_fab.solver.assemble.placement import Placement
from jigsaw_fab.solver.match.fits import Slack, align
from jigsaw_fab.solver.match.rims import Rims
from jigsaw_fab.solver.raster import Array

# How far each term is expected to be from 0.
_WARPS = {"scale": 0.05, "stretch": 0.01, "shear": 0.01, "tilt x": 0.002, "tilt y": 0.002, "barrel": 0.00005}
_OFFSETS = {"all round": 0.02, "along x": 0.004, "diagonal": 0.004, "walls seen from the middle": 0.001}
_EXPECTED = np.array([*_WARPS.values(), *_OFFSETS.values()])
_NOISE = 0.012  # piece sizes, of one point, allowing for its neighbours being wrong with it
_OUTLIER_MEDIANS, _LEAST_OUTLIER = 3, 0.003  # a point that gapes by more medians, and piece sizes, pulls less
_MEAN_SCALE_WEIGHT = 1e5  # so great that the mean scale is in effect fixed
_ROUNDS = 3


class Lenses:
    """A row of terms for each picture, all 0 until they are calibrated."""

    def __init__(self, rims: Rims, images: Array, places: Array) -> None:
        """`places` are the pieces' middles in their pictures, in piece sizes."""
        self._rims = rims
        self._image = np.unique(images, return_inverse=True)[1]
        middles = np.array([places[self._image == image].mean() for image in range(self._image.max() + 1)])
        self._place = places - middles[self._image]
        self._terms = np.zeros((len(middles), len(_EXPECTED)))

    def rims(self) -> Rims:
        """The rims as they would be in one perfect picture."""
        return self._rims.moved(self._corrected(len(_EXPECTED)))

    def flattened(self) -> Array:
        """The same, but with each outline left where it was found on its piece."""
        return self._corrected(len(_WARPS))

    def calibrate(self, placement: Placement, rims: Rims, slack: Slack, joints: Array) -> None:
        """Fit the pictures' terms and the pieces' poses together, so that these joints close."""
        if not len(joints):
            return
        _, contact = align(rims, placement.locks, joints, slack)
        rows = np.stack([contact.socket, contact.knob], axis=2)[contact.weight > 0]
        pieces = self._rims.owner[rows]
        effects = self._effects(rows)
        for _ in range(_ROUNDS):
            own = self._rims.points[rows] + (effects * self._terms[self._image[pieces]]).sum(axis=2)
            levers = placement.turn[pieces] * own
            normals = -1j * placement.turn[pieces[:, 1]] * self._rims.tangents[rows[:, 1]]
            apart = ((levers + placement.shift[pieces]) @ [1, -1] * normals.conj()).real
            by_poses = pose_slopes(pieces, levers, normals, len(self._rims))
            widening = placement.turn[pieces] * normals.conj()[:, None] * [1, -1]
            by_terms = self._term_slopes(pieces, (effects * widening[..., None]).real)
            self._step(placement, hstack([by_poses, by_terms]), apart)

    def _term_slopes(self, pieces: Array, values: Array) -> coo_array:
        """Values (pairs of points, 2, terms), each in the column of that term of its piece's picture."""
        columns = len(_EXPECTED) * self._image[pieces][..., None] + np.arange(len(_EXPECTED))
        rows = np.repeat(np.arange(len(pieces)), 2 * len(_EXPECTED))
        return coo_array((values.ravel(), (rows, columns.ravel())), shape=(len(pieces), self._terms.size))

    def _step(self, placement: Placement, slopes: csr_array, apart: Array) -> None:
        """Solve three kinds of equation together: the joints close, each term is near 0, the mean scale is 0."""
        poses, terms = POSE_TERMS * len(self._rims), self._terms.size
        outlier = max(_OUTLIER_MEDIANS * float(np.median(abs(apart))), _LEAST_OUTLIER)
        joint_weights = 1 / _NOISE / np.sqrt(1 + (apart / outlier) ** 2)

        prior = coo_array((np.ones(terms), (np.arange(terms), poses + np.arange(terms))))
        prior_weights = np.tile(1 / _EXPECTED, len(self._terms))

        # Without this row, shrinking every picture would seem to close the joints.
        scales = poses + len(_EXPECTED) * np.arange(len(self._terms))
        share = np.bincount(self._image) / len(self._image)
        mean_scale = coo_array((share, (np.zeros_like(scales), scales)), shape=(1, poses + terms))

        matrix = vstack([slopes, prior, mean_scale]).tocsr()
        residual = np.concatenate([apart, self._terms.ravel(), [share @ self._terms[:, 0]]])
        weight = np.concatenate([joint_weights, prior_weights, [_MEAN_SCALE_WEIGHT]])
        step = least_squares(matrix, residual, weight, damping=np.ones(poses + terms))
        move(placement, step[:poses])
        self._terms += step[poses:].reshape(self._terms.shape)

    def _corrected(self, terms: int) -> Array:
        points = self._rims.points.copy()
        for image, own in enumerate(self._terms):
            rows = np.flatnonzero(self._image[self._rims.owner] == image)
            points[rows] += self._effects(rows)[:, :terms] @ own[:terms]
        return points

    def _effects(self, rows: Array) -> Array:
        """How far one unit of each term moves each of these points, in the order of `_EXPECTED`."""
        point, normal = self._rims.points[rows], self._rims.normals(rows)
        middle = self._place[self._rims.owner[rows]]
        there = middle + point
        tilts = there * there.real - middle * middle.real, there * there.imag - middle * middle.imag
        barrel = there * abs(there) ** 2 - middle * abs(middle) ** 2
        warps = point, point.conj(), 1j * point.conj(), *tilts, barrel
        offsets = 1, (normal**2).real, (normal**2).imag, abs((normal * middle.conj()).real)
        return np.stack([*warps, *(normal * offset for offset in offsets)], axis=-1)
