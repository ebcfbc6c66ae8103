"""Joining by growth: grow the edges, and grow again those that came out like another."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import partial

import numpy as np
import shapely

from jigsaw_fab.design.joints.growth.growth import Growth
from jigsaw_fab.design.joints.growth.style import Grain, GrowthSetup, GrowthStyle, RateScale
from jigsaw_fab.design.joints.joiner import Joiner, JointRules, Lock, LookAlikeError, TwinsAim
from jigsaw_fab.design.joints.uniqueness import JointIndex, joint_indexes
from jigsaw_fab.geometry.curve import Curve, Floats, Ints, batches, lengths_of
from jigsaw_fab.geometry.polylines import to_lines, to_point
from jigsaw_fab.measure.hold import grips
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.progress import Progress, silent

_WALL_SHARE = 0.1  # of the pitch
_LEANEST = 0.05  # pitches of flesh, where a piece has no room to be held otherwise
_LEAST_OVER_WALL = 1.25  # limbs press each other thinner than their width
_KEPT_OVER_WALL = 1.22  # nearer than this, they push back hard
_FIRM_GRIP = 0.12  # limb widths; an edge that holds by less is not counted on
_LEAST_GRIP = 0.05  # mm: an edge that holds by more may pass for a joint, so it must have no twin
_USUAL, _HOOKED, _STILL = RateScale(), RateScale(curl=1.3, swirl=0), RateScale(0, 0, 0)
# Each time that an edge is repaired: the width of its limbs over the usual, and how they grow.
_REPAIRS = ((1.2, RateScale(depth=0.6)), (1.32, RateScale(depth=0.45)), (1.5, RateScale(depth=0.25)), (1.5, _STILL))
_AMONG_EDGES = 1.2  # times as wide are tapered limbs where cuts follow the picture, since pieces are longer there
_TWINS_APART = 0.041  # pitches
_LIVELIEST = 1.7  # a look-alike is grown again more freely than any irregularity asks for
_REGROWTHS, _FIRM_REGROWTHS = 5, 20  # of look-alikes; the second where a distance was asked for
_ONE_FOLD = 4  # limb widths: a shorter edge comes out much the same each time
_FLATNESS = 0.05  # mm


class Grower(Joiner):
    keeps_walls = False

    def __init__(self, style: GrowthStyle, plain: Tiling, rules: JointRules, rng: np.random.Generator) -> None:
        super().__init__(plain, rules, rng)
        self._style, self._width = style, _limb_width(style, style.flesh * rules.size, rules)
        self._lean_width = _limb_width(style, min(style.flesh * rules.size, _LEANEST), rules)
        if rules.guides.lines and style.stages[-1].taper:
            self._width, self._lean_width = (
                max(each, min(_AMONG_EDGES * each, style.widest * rules.cell))
                for each in (self._width, self._lean_width)
            )
        lengths = lengths_of([edge.curve for edge in plain.inner_edges])
        self._indexes = joint_indexes(lengths, rules, patience=1, both_ways=True)
        self._waiting: set[int] = set()
        self._repairs = Counter[Curve]()  # of each seam

    @property
    def least_grip(self) -> float:
        return max(super().least_grip, _FIRM_GRIP * self._width)

    @property
    def promised(self) -> Collection[int]:
        return ()

    def keep(self, redrawn: Mapping[int, Curve]) -> None:
        """One that lies across a new seam or a new whimsy is grown again with the next."""
        edges, plain = np.array(list(redrawn), int), self.plain
        seams = to_lines([edge.curve for edge in plain.edges], _FLATNESS)
        ends = shapely.buffer(shapely.boundary(seams[edges]), self._width, quad_segs=2)
        bodies = shapely.difference(to_lines(list(redrawn.values()), _FLATNESS), ends)
        own, other = shapely.STRtree(seams).query(bodies, "dwithin", _FLATNESS)
        self._waiting = set(edges[own[edges[own] != other]].tolist()) - self.edges_at_rim()
        kept = {edge: curve for edge, curve in redrawn.items() if edge not in self._waiting}
        super().keep(kept)
        joints, signatures = self._signatures(list(kept))
        for joint_index, some in signatures.items():
            joint_index.add(joints.tolist(), some)

    def release(self, edges: list[int]) -> None:
        super().release(edges)
        for joint_index in self._indexes:
            joint_index.drop(edges)

    def _renumber(self, plain: Tiling, kept: dict[int, int]) -> None:
        super()._renumber(plain, kept)
        for joint_index in self._indexes:
            joint_index.renumber(kept)

    def join_all(self, progress: Progress) -> bool:
        width = _limb_width(self._style, self._style.flesh * min(self.rules.size, 1), self.rules)
        return width <= self._style.widest * self.rules.cell and super().join_all(progress)

    def join(self, edges: list[int], progress: Progress, *, cramped: bool = False) -> None:
        edges, self._waiting = sorted({*edges, *self._waiting}), set()
        if not edges:
            return
        width, rates = (self._lean_width, _HOOKED) if cramped else (self._width, _USUAL)
        self._grow_unlike(edges, width, rates, progress)

    def repair(self, troubled: Mapping[int, complex], progress: Progress) -> None:
        """The edges at a thin place are grown again: stouter and shallower each time."""
        edges = set[int]()
        for piece, place in troubled.items():
            own = np.array([edge for edge in self.plain.inner_edges_of(piece) if edge in self.redrawn], int)
            away = shapely.distance(to_lines([self.redrawn[edge] for edge in own], _FLATNESS), to_point(place))
            edges.update(own[away <= away.min(initial=np.inf) + self._width].tolist())
        self.release(sorted(edges))
        least = 2 if self._repairs else 1  # a fault that outlasts the first round needs more
        due = defaultdict[int, list[int]](list)
        for edge in sorted(edges):
            self._repairs[seam := self.plain.edges[edge].curve] += 1
            due[min(max(self._repairs[seam], least), len(_REPAIRS))].append(edge)
        for nth, some in sorted(due.items()):
            stoutness, rates = _REPAIRS[nth - 1]
            self._grow_unlike(some, stoutness * self._width, rates, progress)

    def _grow_unlike(self, edges: list[int], width: float, rates: RateScale, progress: Progress) -> None:
        self._grow(edges, self._setup(width, self.rules.irregularity, rates), progress)
        edges, hopeless = self._look_alikes(edges), list[int]()
        for _ in range(_FIRM_REGROWTHS if self.rules.is_firm else _REGROWTHS):
            if not edges:
                break
            self._grow(edges, self._setup(max(width, self._width), _LIVELIEST, _USUAL), silent)
            edges, shortest = self._look_alikes(edges), 0 if self.rules.is_firm else _ONE_FOLD * width
            hopeless += [edge for edge in edges if self.plain.edges[edge].curve.length < shortest]
            edges = sorted(set(edges).difference(hopeless))
        if edges := sorted(edges + hopeless):
            # An edge that does not hold is no joint, and so has no twin.
            self._grow(edges, self._setup(self._width, 0, _STILL), silent)
            if self._look_alikes(edges) and self.rules.is_firm:
                raise LookAlikeError

    def _setup(self, width: float, liveliness: float, rates: RateScale) -> GrowthSetup:
        rules = self.rules
        grain, wall = Grain.of(rules.seed, rules.cell, rules.irregularity), _KEPT_OVER_WALL * rules.limits.wall
        return GrowthSetup(self.plain, rules.guides.loops, self._style, grain, wall, width, liveliness, rates)

    def _grow(self, edges: list[int], setup: GrowthSetup, progress: Progress) -> None:
        sides = np.array([self.sides.get(edge, 0.0) for edge in edges])
        self.redrawn.update(
            zip(edges, Growth(setup, edges, sides, self.rng).grown(self.redrawn, progress), strict=True)
        )

    def _look_alikes(self, edges: list[int]) -> list[int]:
        """Those that are too like an earlier joint, or a firmer one among them. The others are registered."""
        joints, signatures = self._signatures(edges)
        refused = np.zeros(len(joints), bool)
        for joint_index, some in signatures.items():
            refused |= joint_index.looks_alike(some, mirrors=self.rules.limits.mirrors)
            for first, second in sorted(np.sort(joint_index.alike_pairs(some)).tolist()):
                refused[second] |= first != second and not refused[first]
        for joint_index, some in signatures.items():
            joint_index.add(joints[~refused].tolist(), some[~refused])
        return joints[refused].tolist()

    def _signatures(self, edges: list[int]) -> tuple[Ints, dict[JointIndex, Floats]]:
        """The edges that hold, the firmest first, and their signatures in each index."""
        grip = grips([self.redrawn[edge] for edge in edges])
        joints = np.array(edges, int)[np.argsort(-grip, kind="stable")[: np.count_nonzero(grip > _LEAST_GRIP)]]
        if not len(joints):
            return joints, {}
        rows, stacks = zip(*batches([self.redrawn[edge] for edge in joints]), strict=True)
        order = np.argsort(np.concatenate(rows))
        return joints, {each: np.concatenate(list(map(each.signatures_of, stacks)))[order] for each in self._indexes}


def _limb_width(style: GrowthStyle, flesh: float, rules: JointRules) -> float:
    return max(rules.limits.wall + flesh * rules.cell, _least_width(style, rules.limits))


def _least_width(style: GrowthStyle, limits: Limits) -> float:
    return max(_LEAST_OVER_WALL * limits.wall, limits.radius / style.tightest_bend)


def _least_pitch(style: GrowthStyle, limits: Limits) -> float:
    width = max(_least_width(style, limits), limits.least_grip / _FIRM_GRIP)
    return max(limits.wall / (style.widest - style.flesh), width / style.widest)


def grown_lock(style: GrowthStyle) -> Lock:
    aim = TwinsAim(_TWINS_APART, style.variety)
    return Lock(partial(Grower, style), partial(_least_pitch, style), aim, wall_share=_WALL_SHARE)
