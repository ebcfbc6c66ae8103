"""A way of joining. The simplest keeps every edge as it was drawn; others redraw edges so that they hold."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.guides.guides import NO_GUIDES, CutGuides
from jigsaw_fab.geometry.chains import ends_of
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.measure.hold import grips
from jigsaw_fab.measure.near_rows import pairs_within
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.strands import SNAP
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.progress import Progress

_WAYS_TO_DIFFER = 4.5  # so the distance that can be kept falls with this root of the count
_SAME = 2e-3  # mm
_CORNER, _MOST_CORNERS = np.radians(25), 8  # an edge with more is ragged, and holds only by chance


class TwinsAim(NamedTuple):
    """The distance between joints to try for."""

    share: float  # of the pitch
    joints: int  # up to which there is room for it

    def at(self, pitch: float, joints: int) -> float:
        return self.share * pitch * min(1, (self.joints / joints) ** (1 / _WAYS_TO_DIFFER))


_KNOBS_APART = TwinsAim(0.0258, 420)


class Beyond(NamedTuple):
    """What lies outside the map that is being joined: figures, an infinite border, or all round a window."""

    joints: Sequence[Curve] = ()  # that new ones must not resemble
    rim: shapely.Geometry | None = None  # of the window: the pieces there count as held


@dataclass(frozen=True, kw_only=True)
class JointRules:
    """How the joints of one puzzle are to look."""

    limits: Limits
    lock_aim: float = 0  # the distance between joints to try for; `limits.distinct` is the least to accept
    is_firm: bool = False  # that limit was asked for, so a miss is a refusal; otherwise the edge stays plain
    edge_aim: float = 0  # the same two for whole edges, which also differ in length and in where the lock sits
    floor: float = 0
    cell: float  # the pitch that locks are sized for
    size: float = 1
    irregularity: float = 0.5
    seed: int = 0
    woven: bool = False  # the seams are bowed to cradle their knobs
    guides: CutGuides = NO_GUIDES
    beyond: Beyond = field(default_factory=Beyond)

    def unlike(self, joints: Sequence[Curve]) -> "JointRules":
        """With further joints that new ones must not resemble."""
        return replace(self, beyond=self.beyond._replace(joints=[*self.beyond.joints, *joints]))


class LookAlikeError(Exception):
    """The joints cannot all be as distinct as the limits demand."""


class Joiner:
    """The edges of one plain tiling that have been redrawn so far. It never says whether they hold."""

    keeps_walls = True  # it tests each joint for room, so a fault is rare

    def __init__(self, plain: Tiling, rules: JointRules, rng: np.random.Generator) -> None:
        self.plain, self.rules, self.rng = plain, rules, rng
        self.redrawn: dict[int, Curve] = {}
        self.sides: dict[int, float] = {}  # the way that an edge's lock must reach: 1 is left
        self.followed = _followed(plain, rules)

    @property
    def least_grip(self) -> float:
        """With which an edge counts as a joint."""
        return self.rules.limits.least_grip

    @property
    def promised(self) -> Collection[int]:
        """The edges that it is a fault not to hold."""
        return self.redrawn.keys()

    def join(self, edges: list[int], progress: Progress, *, cramped: bool = False) -> None:
        """Redraw each of these edges, if there is room."""

    def wanting_locks(self, edges: Iterable[int]) -> list[int]:
        """Those that do not follow the picture, which get a lock only if the puzzle needs it."""
        return [edge for edge in edges if edge not in self.followed]

    def join_all(self, progress: Progress) -> bool:
        """False if the tiling has too little room to be worth mending."""
        self.join(self.wanting_locks(edge for edge in self.plain.inner_indices if edge not in self.redrawn), progress)
        return True

    def edges_at_rim(self) -> set[int]:
        """Of the pieces that a window cuts off. They count as sound, since the rest of each is out of sight."""
        rim = self.rules.beyond.rim
        pieces = np.flatnonzero(shapely.dwithin(self.plain.polygons, rim, SNAP)).tolist() if rim else []
        return {edge for piece in pieces for edge in self.plain.inner_edges_of(piece)}

    def keep(self, redrawn: Mapping[int, Curve]) -> None:
        """Take over edges that were redrawn earlier."""
        self.redrawn |= redrawn

    def release(self, edges: list[int]) -> None:
        for edge in edges:
            self.redrawn.pop(edge, None)

    def rejoin(self, pieces: Iterable[int], progress: Progress) -> None:
        """Draw the edges of these pieces afresh, smaller, starting with those that were plain."""
        inner = {edge for piece in pieces for edge in self.plain.inner_edges_of(piece)}
        redrawn = sorted(inner & self.redrawn.keys())
        self.release(redrawn)
        for edges in (self.wanting_locks(sorted(inner.difference(redrawn))), redrawn):
            self.join(edges, progress, cramped=True)

    def repair(self, troubled: Mapping[int, complex], progress: Progress) -> None:
        """Draw again in these pieces, each of which has a fault at its place."""
        self.rejoin(troubled, progress)

    def rebase(self, plain: Tiling, progress: Progress) -> None:
        """Go on with a tiling in which pieces were merged. Edges that it still has stay as they are."""
        old = {edge.curve: index for index, edge in enumerate(self.plain.edges)}
        kept = {new: old[edge.curve] for new, edge in enumerate(plain.edges) if edge.curve in old}
        self._renumber(plain, kept)
        self.join(self.wanting_locks(edge for edge in plain.inner_indices if edge not in kept), progress, cramped=True)

    def _renumber(self, plain: Tiling, kept: dict[int, int]) -> None:
        """`kept` gives the old index of each edge that the new tiling has too."""
        self.plain, self.followed = plain, _followed(plain, self.rules)
        self.redrawn = {new: self.redrawn[old] for new, old in kept.items() if old in self.redrawn}
        self.sides = {new: self.sides[old] for new, old in kept.items() if old in self.sides}


def _followed(plain: Tiling, rules: JointRules) -> set[int]:
    """The edges that want no lock: they follow the picture, or the maker has drawn one into them."""
    curves = [edge.curve for edge in plain.inner_edges]
    stays = rules.guides.follows(curves)
    if rules.limits.as_drawn:
        is_meant = [curve.closed or (np.abs(curve.kinks) > _CORNER).sum() <= _MOST_CORNERS for curve in curves]
        stays |= (grips(curves) > rules.limits.least_grip) & np.array(is_meant, bool)
    return set(np.array(plain.inner_indices, int)[stays].tolist())


@dataclass(frozen=True)
class Lock:
    joiner: Callable[[Tiling, JointRules, np.random.Generator], Joiner]
    least_pitch: Callable[[Limits], float]  # at which it can keep those limits
    twins_aim: TwinsAim = _KNOBS_APART
    holds: bool = True  # every piece must be held by joints; otherwise a tray will do
    has_knobs: bool = False  # it keeps most of each seam, so the seam is what shows
    wall_share: float = 0.12  # of the pitch, unless a wall is asked for


def joints_on(plain: Tiling, drawn: Sequence[Curve], lock: Lock) -> dict[int, Curve]:
    """Those of the curves that are joints, for the edges of the plain map that have the same two ends."""
    curves = [curve for each in drawn for curve in (each, each.reversed())]
    seams = [edge.curve for edge in plain.inner_edges]
    if not (curves and seams):
        return {}
    _, sought, found = pairs_within(ends_of(seams).view(float), ends_of(curves).view(float), _SAME)
    rivals = defaultdict[int, list[Curve]](list)
    for seam, curve in sorted(zip(sought.tolist(), found.tolist(), strict=True)):
        rivals[seam].append(curves[curve])
    joints = {}
    for at, some in rivals.items():
        seam, joint = seams[at], some[0]
        if len(some) > 1:
            joint = some[np.abs([each.points.mean() for each in some] - seam.sampled(4).mean()).argmin()]
        # An edge that holds as it was drawn has no joint to keep. One that has hardly grown is known by its arcs.
        has_grown = lock.holds and not lock.has_knobs and len(joint.bulges) != len(seam.bulges)
        if has_grown or abs(joint.length - seam.length) > _SAME:
            joints[plain.inner_indices[at]] = joint
    return joints
