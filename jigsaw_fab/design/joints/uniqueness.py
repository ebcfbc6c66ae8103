"""Keeping new joints unlike those that a puzzle already has."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from jigsaw_fab.design.joints.joiner import JointRules
from jigsaw_fab.geometry.chains import CurveCache, ends_of
from jigsaw_fab.geometry.curve import Curve, Flags, Floats, Ints, stack
from jigsaw_fab.geometry.distance import distances
from jigsaw_fab.geometry.parallel import few_at_a_time
from jigsaw_fab.measure.near_rows import pairs_within
from jigsaw_fab.measure.stretches import holding_stretches
from jigsaw_fab.measure.twins import poses, signatures

# In chord lengths, around a whole edge whose knob is up: a lattice over the knob, and a ring that sees the ends.
_LATTICE = np.linspace(-0.3, 0.3, 7)[:, None] + 1j * np.array([-0.2, 0.02, 0.14, 0.42])
_EDGE_PROBES = np.concatenate([_LATTICE.ravel(), 0.9 * np.exp(1j * np.linspace(-0.5, np.pi + 0.5, 8))])
_TYPICAL_EDGE = 60  # the percentile of the lengths that probes are spaced for
_EASING = 0.85  # of the aim, each time that patience runs out
_ROUNDING_MARGIN = 1.001  # rounding for the saved file must not take a joint under the limit
_SIGNERS = 8  # whose signatures are kept

_Signing = Callable[..., Floats]


def lock_signatures(joints: Curve, width: float, *, mirrors: bool, both_ways: bool) -> Floats:
    """Signatures of the stretches that hold, as (joints, poses, probes)."""
    ways = poses(holding_stretches(joints), mirrors=mirrors)
    return np.stack([signatures(way, width) for way in ways[: None if both_ways else 1 + mirrors]], axis=1)


def edge_signatures(joints: Curve, chord: float, *, mirrors: bool, both_ways: bool) -> Floats:
    """The same for whole edges, laid corner on corner."""
    start, end = joints.points[..., 0], joints.points[..., -1]
    level = joints.placed(-(start + end) / 2).placed(turn=np.exp(-1j * np.angle(end - start)))
    ways = poses(level, mirrors=mirrors)
    return np.stack(
        [distances(chord * _EDGE_PROBES, way) for way in ways[: None if both_ways else 1 + mirrors]], axis=1
    )


class JointIndex:
    """The signatures of the joints so far, by edge. Joints are never closer than their signatures.

    It keeps new ones `aim` away from those. While an edge keeps failing that, it settles for less, down to `least`.
    """

    def __init__(
        self,
        signatures_of: Callable[[Curve], Floats],
        aim: float,
        least: float,
        *,
        patience: float,
        others: Sequence[Floats] = (),
    ) -> None:
        self.signatures_of, self._aim, self._patience = signatures_of, aim, patience
        self._least = _ROUNDING_MARGIN * least
        self.distance = max(aim, self._least)
        self._others = np.concatenate(others) if others else None  # of joints that are on no edge of this map
        self._rows: dict[int, int] = {}  # of the table, for each edge
        self._table, self._used = np.empty((0, 0, 0), np.float32), 0

    def add(self, edges: Iterable[int], signatures: Floats) -> None:
        first, self._used = self._used, self._used + len(signatures)
        if self._used > len(self._table):
            self._table = np.resize(self._table, (2 * self._used, *signatures.shape[1:]))
        self._table[first : self._used] = signatures
        self._rows.update(zip(edges, range(first, self._used), strict=True))

    def drop(self, edges: Iterable[int]) -> None:
        for edge in edges:
            self._rows.pop(edge, None)

    def renumber(self, old_of: Mapping[int, int]) -> None:
        self._rows = {new: self._rows[old] for new, old in old_of.items() if old in self._rows}

    def settle(self, failures: float) -> None:
        """After one edge has had that many candidates that looked alike. The closest pair is what counts."""
        eased = self._aim * _EASING ** max(failures / self._patience - 1, 0)
        self.distance = max(min(self.distance, eased), self._least)

    def looks_alike(self, signatures: Floats, *, mirrors: bool) -> Flags:
        """Which of these are too near a joint so far."""
        alike = np.zeros(len(signatures), bool)
        known = self._table[list(self._rows.values())] if self._rows else None
        for some in (each for each in (known, self._others) if each is not None):
            alike[pairs_within(signatures[:, 0], some.reshape(-1, some.shape[-1]), self.distance).these] = True
        if mirrors:
            # A joint that is its own mirror image would take its neighbour face down.
            alike |= np.abs(signatures[:, 0] - signatures[:, 1]).max(axis=-1) < self.distance
        return alike

    def alike_pairs(self, signatures: Floats) -> Ints:
        """Those of these that are too near each other, as rows of two indices."""
        entries = signatures.reshape(-1, signatures.shape[-1])
        _, first, second = pairs_within(entries, entries, self.distance)
        return np.stack([first, second], axis=-1)[first < second] // signatures.shape[1]


def joint_indexes(
    lengths: Floats, rules: JointRules, *, patience: float, both_ways: bool
) -> tuple[JointIndex, JointIndex]:
    """For edges of those lengths: one of the stretches that hold, and one of whole edges."""
    chord, others = float(np.percentile(lengths, _TYPICAL_EDGE)), rules.beyond.joints
    if rules.beyond.rim and others:  # in whole millimetres, so that their signatures serve the next edit too
        chord = math.ceil(np.percentile(np.abs(np.diff(ends_of(others))), _TYPICAL_EDGE))

    def joint_index(signing: _Signing, aim: float, least: float) -> JointIndex:
        signatures_of, remembered = _signer(signing, chord, rules.limits.mirrors, both_ways)
        return JointIndex(signatures_of, aim, least, patience=patience, others=remembered(others))

    least = rules.limits.distinct
    return joint_index(lock_signatures, rules.lock_aim, least), joint_index(
        edge_signatures, rules.edge_aim, max(least, rules.floor)
    )


@lru_cache(maxsize=_SIGNERS)
def _signer(
    signing: _Signing, chord: float, mirrors: bool, both_ways: bool
) -> tuple[Callable[[Curve], Floats], CurveCache[Floats]]:
    """For a batch, and for single joints that stay from one edit to the next."""

    def signatures_of(joints: Curve) -> Floats:
        return signing(joints, chord, mirrors=mirrors, both_ways=both_ways)

    return signatures_of, CurveCache(
        lambda joints: (row for some in few_at_a_time(joints) for row in signatures_of(stack(some)))
    )
