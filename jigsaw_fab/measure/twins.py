"""How alike two joints are: their Hausdorff distance, laid chord on chord either way round."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from jigsaw_fab.geometry.curve import Curve, Floats, Points, batches
from jigsaw_fab.geometry.distance import distances

# In chord lengths, around a joint whose knob is up: a lattice over the knob, and a ring that sees the ends.
_LATTICE = np.linspace(-0.3, 0.3, 7)[:, None] + 1j * np.array([-0.2, 0.02, 0.14, 0.42])
_PROBES = np.concatenate([_LATTICE.ravel(), 0.9 * np.exp(1j * np.linspace(-0.5, np.pi + 0.5, 8))])
_SPACING = 1 / 400  # of a joint's length, between the points at which the exact distance is taken


class Twins(NamedTuple):
    distance: float
    first: int
    second: int


def on_chord(joints: Curve) -> Curve:
    """Each joint with its chord centred on the x axis, turned so that it reaches furthest upward."""
    start, end = joints.points[..., 0], joints.points[..., -1]
    level = joints.placed(-(start + end) / 2).placed(turn=np.exp(-1j * np.angle(end - start)))
    heights = level.points.imag
    return level.placed(turn=np.where(heights.max(axis=-1) + heights.min(axis=-1) < 0, -1.0, 1.0))


def signatures(poses: Curve, scale: float) -> Floats:
    """Distances from fixed probes. No entry differs between two joints by more than they are apart."""
    probes: Points = scale * _PROBES
    step = max(1, 2000 // poses.bulges.shape[-1])  # small enough to stay in the processor's cache
    return np.concatenate([distances(probes, poses[low : low + step]) for low in range(0, len(poses.points), step)])


def closest_twins(joints: Sequence[Curve]) -> Twins | None:
    """The two joints that are most alike. Signatures rule out most pairs; the rest are measured."""
    if len(joints) < 2:
        return None
    scale = float(np.median([abs(joint.end - joint.start) for joint in joints]))
    turns = (1.0, -1.0)
    marks = np.empty((len(turns), len(joints), len(_PROBES)))
    for indices, batch in batches(joints):
        for pose, turn in enumerate(turns):
            marks[pose, indices] = signatures(on_chord(batch).placed(turn=turn), scale)
    tree = KDTree(marks.reshape(-1, len(_PROBES)))

    def measure(first: int, entry: int) -> Twins:
        pose, second = divmod(entry, len(joints))
        other = on_chord(joints[second]).placed(turn=turns[pose])
        return Twins(hausdorff(on_chord(joints[first]), other), first, second)

    sample = np.arange(min(len(joints), 200))
    bounds, nearest = tree.query(marks[0, sample], k=len(turns) + 1, p=np.inf)
    bounds[nearest % len(joints) == sample[:, None]] = np.inf
    rows, columns = np.unravel_index(np.argsort(bounds, axis=None)[: min(len(joints), 20)], bounds.shape)
    best = min(measure(int(row), int(nearest[row, column])) for row, column in zip(rows, columns, strict=True))
    if best.distance < 1e-4:
        return best

    pairs = KDTree(marks[0]).sparse_distance_matrix(tree, best.distance, p=np.inf, output_type="ndarray")
    for first, entry, bound in np.sort(pairs[pairs["i"] < pairs["j"] % len(joints)], order="v").tolist():
        if bound >= best.distance:
            break
        best = min(best, measure(first, entry))
    return best


def hausdorff(first: Curve, second: Curve) -> float:
    """The furthest that a point of either curve lies from the other."""
    return float(max(distances(_spaced(a), b).max() for a, b in ((first, second), (second, first))))


def _spaced(curve: Curve) -> Points:
    lengths = curve.lengths
    return curve.sampled(int(np.clip(lengths.max() / (_SPACING * lengths.sum()), 2, 4000 / len(lengths) + 2)))
