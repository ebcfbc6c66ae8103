"""Exact distances from points to lines and arcs."""

import numpy as np

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import COINCIDENT, Curve, Floats, Points, unit

_LEAST_CURVATURE = 1e-9  # per mm: a flatter arc is measured as a line
_SPACING = 1 / 400  # of a curve's length, between the points at which its distance from another is taken
_MOST_POINTS = 4000  # on one curve
_MOST_AT_ONCE = 4_000_000  # pairs of a point and a segment


def distances(points: Points, curves: Curve) -> Floats:
    """From points (p) or (..., p) to the nearest place on curves (...), as (..., p).

    Single precision halves the work, so keep the coordinates near the origin.
    """
    found = np.empty((*curves.bulges.shape[:-1], probes := points.shape[-1]), np.float32)
    assert points.shape in (found.shape, (probes,))
    kernels.run(
        "distances",
        xs=points.real,
        ys=points.imag,
        probes=probes,
        stride=probes * (points.ndim > 1),
        points=curves.points,
        bulges=curves.bulges,
        curves=curves.points[..., 0].size,
        segments=curves.bulges.shape[-1],
        found=found,
    )
    return found


def hausdorff(first: Curve, second: Curve, enough: float = np.inf) -> float:
    """The furthest that a point of either curve lies from the other; or any distance that shows it to be enough."""
    if enough < np.inf and (least := max(_furthest(first.points, second), _furthest(second.points, first))) >= enough:
        return least
    return max(_furthest(_spaced(first), second), _furthest(_spaced(second), first))


def _furthest(points: Points, curve: Curve) -> float:
    """A curve of thousands of segments, which only a faulty file has, is tried with fewer points."""
    step = len(points) * len(curve.bulges) // _MOST_AT_ONCE + 1
    return float(distances(points[::step], curve).max())


def _spaced(curve: Curve) -> Points:
    lengths = curve.lengths
    steps = lengths.max() / (_SPACING * lengths.sum())
    return curve.sampled(int(np.clip(steps, 2, _MOST_POINTS / len(lengths) + 2)))


def project(points: Points, segments: Curve) -> tuple[Floats, Floats]:
    """Each point against its own one-segment curve, continued without end.

    Gives the fraction of the segment at which the point is abreast, and how far to the right it lies.
    """
    curvature, length = segments.curvatures[..., 0], segments.lengths[..., 0]
    chords = segments.chords[..., 0]
    middles = segments.points[..., 0] + chords * (1 - 1j * segments.bulges[..., 0]) / 2
    local = (points - middles) * unit(chords).conj()
    right = _from_circle(curvature, np.abs(local) ** 2, local.imag)
    bent = np.abs(curvature) > _LEAST_CURVATURE
    angle = np.arctan2(curvature * local.real, 1 - curvature * local.imag)
    ahead = np.where(bent, angle / np.where(bent, curvature, 1), local.real)
    return 0.5 + ahead / np.maximum(length, COINCIDENT), right


def _from_circle(curvature: Floats, square: Floats, y: Floats) -> Floats:
    """How far right of a circle that leaves the origin along x a point lies, given its x² + y². Holds for a line."""
    power = curvature * square - 2 * y
    return power / (1 + np.sqrt(np.abs(1 + curvature * power)))
