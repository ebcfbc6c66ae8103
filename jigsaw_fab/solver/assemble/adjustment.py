"""Moving all pieces at once so that every joint closes, which keeps error from piling up."""

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array
from scipy.sparse.linalg import splu

from jigsaw_fab.solver.assemble.placement import Placement
from jigsaw_fab.solver.match.matches import Matches
from jigsaw_fab.solver.raster import Array

POSE_TERMS = 3  # x, y and angle
FINAL_ROUNDS = 3  # once no joint will change
_SPREAD = 0.3  # piece sizes to each of the two points that stand for a joint: about the spread of a side
_TRUST_SCALE = 6  # a joint that scores this much under a typical one pulls 1/e as hard
_MOST_SHORTFALL = 16  # of score, so that even the worst joint still pulls
_OUTLIER = 0.05  # piece sizes: a joint that gapes more pulls less
_DAMPING = 1e-6  # holds each group where it is


def adjust(placement: Placement, matches: Matches, rounds: int = 1) -> None:
    if not len(placement.joints):
        return
    pieces, points, trust = _pins(placement.joints, matches)
    for _ in range(rounds):
        levers = placement.turn[pieces] * points
        apart = (levers + placement.shift[pieces]) @ [1, -1]
        weight = trust / np.sqrt(1 + (abs(apart) / _OUTLIER) ** 2)
        # Each pin gives two equations: first come all those along x, then all those along y.
        directions = np.repeat([1, 1j], len(apart))
        slopes = pose_slopes(np.tile(pieces, (2, 1)), np.tile(levers, (2, 1)), directions, len(placement.turn))
        residual = np.concatenate([apart.real, apart.imag])
        move(placement, least_squares(slopes, residual, np.tile(weight, 2), np.full(slopes.shape[1], _DAMPING)))


def _pins(joints: Array, matches: Matches) -> tuple[Array, Array, Array]:
    """Two rows for each joint: its pieces, a point in the frame of each that should coincide, and their weight."""
    rows = matches.rows(joints)
    fits, pieces = matches.fits[rows], matches.locks.piece[joints]
    on_knob = matches.middles[joints[:, 1:]] + _SPREAD * np.array([1, -1])
    on_socket = fits["turn"][:, None] * on_knob + fits["shift"][:, None]
    points = np.stack([on_socket.ravel(), on_knob.ravel()], axis=1)
    shortfall = np.clip(matches.norms.typical - matches.scores[rows], 0, _MOST_SHORTFALL)
    return np.repeat(pieces, 2, axis=0), points, np.repeat(np.exp(-shortfall / _TRUST_SCALE), 2)


def pose_slopes(pieces: Array, levers: Array, directions: Array, count: int) -> csr_array:
    """How the distance between two points, along each direction, changes with each piece's x, y and angle.

    `pieces` and `levers` have a row for each pair of points; a lever runs from a piece's middle to its point.
    """
    along = np.broadcast_to(directions[:, None], levers.shape)
    values = np.stack([along.real, along.imag, (1j * levers * along.conj()).real], axis=2) * [[1], [-1]]
    columns = POSE_TERMS * pieces[..., None] + np.arange(POSE_TERMS)
    rows = np.repeat(np.arange(len(pieces)), 2 * POSE_TERMS)
    return coo_array((values.ravel(), (rows, columns.ravel())), shape=(len(pieces), POSE_TERMS * count)).tocsr()


def least_squares(slopes: csr_array, residual: Array, weight: Array, damping: Array) -> Array:
    """The step that best cancels the residuals."""
    weighted = diags_array(weight**2) @ slopes
    matrix = (slopes.T @ weighted + diags_array(damping)).tocsc()
    # The matrix is symmetric and positive, so it needs no pivoting, which would fill it in.
    factors = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    return -factors.solve(weighted.T @ residual)


def move(placement: Placement, step: Array) -> None:
    x, y, angle = step.reshape(-1, POSE_TERMS).T
    placement.shift += x + 1j * y
    placement.turn *= np.exp(1j * angle)
