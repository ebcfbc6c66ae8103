"""How tightly cuts bend, which a steel rule limits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jigsaw_fab.geometry.curve import Curve, Flags, Floats, Ints, segments_of

_CORNER = np.radians(25)  # a sharper turn between chords is a join of two rules, not a bend in one
_SPECK = 0.2  # of the chords beside it: a shorter one is only a point
_FEWEST_CHORDS = 12  # of a curve that stands in for a smooth one


class Bend(NamedTuple):
    radius: float
    place: complex


def tightest_bends(curves: Sequence[Curve]) -> dict[int, Bend]:
    """The tightest bend of each curve that has one. A curve of many chords is read as the arcs that it traces."""
    segments, owners = segments_of(curves)
    curvatures = np.abs(segments.curvatures[:, 0])
    traced = (np.bincount(owners, curvatures) == 0) & (np.bincount(owners) >= _FEWEST_CHORDS)
    if traced.any():
        curvatures = _with_traced(curvatures, segments, owners, traced[owners])
    order = np.lexsort((curvatures, owners))
    tightest = order[np.append(np.diff(owners[order]) != 0, True)]
    return {
        int(owners[index]): Bend(1 / float(curvatures[index]), complex(place))
        for index, place in zip(tightest, segments[tightest].along(0.5)[:, 0], strict=True)
        if curvatures[index] > 1e-6
    }


def _with_traced(curvatures: Floats, segments: Curve, owners: Ints, is_traced: Flags) -> Floats:
    """A chord of a traced curve bends by the turns at its two ends."""
    lengths, turns = segments.lengths[:, 0], np.angle(segments.chords[1:, 0] * segments.chords[:-1, 0].conj())
    smooth = is_traced[1:] & (owners[1:] == owners[:-1]) & (np.abs(turns) < _CORNER)
    # Two turns over three chords, so that one short chord makes no bend of its own.
    bends = np.abs(turns[1:] + turns[:-1]) / (lengths[1:-1] + (lengths[2:] + lengths[:-2]) / 2)
    # A slight corner is no bend. It turns at one point, or at two that are next to each other.
    at_points = 2 * np.abs(turns) / (lengths[1:] + lengths[:-1])
    bends = np.minimum(bends, np.minimum(at_points[1:], at_points[:-1]))
    is_chord = lengths[1:-1] > _SPECK * np.minimum(lengths[2:], lengths[:-2])
    inner = np.where(smooth[1:] & smooth[:-1] & is_chord, bends, curvatures[1:-1])
    return np.concatenate([curvatures[:1], inner, curvatures[-1:]])
