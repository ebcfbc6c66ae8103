"""How alike two joints are: their Hausdorff distance, laid chord on chord either way round."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from jigsaw_fab.geometry.curve import Curve, Floats, Points, batches
from jigsaw_fab.geometry.distance import distances

# In chord lengths, around a joint whose knob is up: a lattice over the knob, and a ring that sees the ends.
_LATTICE = np.linspace(-0.3, 0.3, 7)[:, None] + 1j * np.array([-0.2, 0.02, 0.14, 0.42])
_PROBES = np.concatenate([_LATTICE.ravel(), 0.9 * np.exp(1j * np.linspace(-0.5, np.pi + 0.5, 8))])
_EQUAL = 1e-4  # mm
_MOST_LISTED = 50
_MOST_AT_ONCE = 4_000_000  # pairs of a point and a segment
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


def _posed(joints: Curve, pose: int) -> Curve:
    """On the chord; odd poses are turned half round, and poses 2 and 3 are mirror images."""
    return on_chord(joints.mirrored() if pose >= 2 else joints).placed(turn=(-1.0) ** pose)


def closest_twins(joints: Sequence[Curve], *, mirrors: bool = False, within: float = 0) -> list[Twins]:
    """The two joints that are most alike, then more pairs that are within the distance, up to a limit.

    Signatures rule out most pairs; the rest are measured.
    """
    if len(joints) < 2:
        return []
    scale = float(np.median([abs(joint.end - joint.start) for joint in joints]))
    poses = 4 if mirrors else 2
    marks = np.empty((poses, len(joints), len(_PROBES)))
    for indices, batch in batches(joints):
        for pose in range(poses):
            marks[pose, indices] = signatures(_posed(batch, pose), scale)
    tree = scipy.spatial.KDTree(marks.reshape(-1, len(_PROBES)))

    def measure(first: int, entry: int) -> Twins:
        pose, second = divmod(entry, len(joints))
        other = _posed(joints[second], pose)
        return Twins(hausdorff(on_chord(joints[first]), other), first, second)

    sample = np.arange(min(len(joints), 200))
    bounds, nearest = tree.query(marks[0, sample], k=poses + 1, p=np.inf)
    bounds[nearest % len(joints) == sample[:, None]] = np.inf
    rows, columns = np.unravel_index(np.argsort(bounds, axis=None)[: min(len(joints), 20)], bounds.shape)
    best = min(measure(int(row), int(nearest[row, column])) for row, column in zip(rows, columns, strict=True))
    found, flagged = {best}, {best.first, best.second}
    reach = max(best.distance, min(within, float(np.sort(bounds.min(axis=1))[:_MOST_LISTED][-1]) + _EQUAL))
    pairs = _pairs_within(tree, marks[0], reach)
    for tried, (bound, first, entry) in enumerate(sorted(pair for pair in pairs if pair[1] < pair[2] % len(joints))):
        may_be_closest = bound < best.distance - _EQUAL
        if not may_be_closest and (bound >= within or len(found) >= _MOST_LISTED or tried > 20 * _MOST_LISTED):
            break
        if may_be_closest or not flagged.issuperset((first, entry % len(joints))):
            best = min(best, twins := measure(first, entry))
            if twins.distance < within:
                found.add(twins)
                flagged |= {twins.first, twins.second}
    return sorted({best, *(twins for twins in found if twins.distance < within)})


def _pairs_within(tree: "scipy.spatial.KDTree", marks: Floats, reach: float) -> Iterator[tuple[float, int, int]]:
    """The distance, row and entry of each. Asking for a few nearest is many times quicker than asking for all."""
    rows, count = np.arange(len(marks)), 8
    while len(rows):
        bounds, entries = tree.query(marks[rows], count, p=np.inf, distance_upper_bound=reach + _EQUAL)
        crowded = np.isfinite(bounds[:, -1])
        found = np.isfinite(bounds) & ~crowded[:, None]
        yield from zip(bounds[found].tolist(), rows[found.nonzero()[0]].tolist(), entries[found].tolist(), strict=True)
        rows, count = rows[crowded], min(8 * count, tree.n + 1)


def hausdorff(first: Curve, second: Curve) -> float:
    """The furthest that a point of either curve lies from the other."""
    return max(_furthest(_spaced(first), second), _furthest(_spaced(second), first))


def _furthest(points: Points, curve: Curve) -> float:
    """A curve of thousands of segments, which only a faulty file has, is tried with fewer points."""
    return float(distances(points[:: len(points) * len(curve.bulges) // _MOST_AT_ONCE + 1], curve).max())


def _spaced(curve: Curve) -> Points:
    lengths = curve.lengths
    return curve.sampled(int(np.clip(lengths.max() / (_SPACING * lengths.sum()), 2, 4000 / len(lengths) + 2)))
