"""Putting locks on a planar map: propose, test against the neighbours and all earlier joints, vary."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import shapely

from jigsaw_fab.design.joints.joiner import Joiner, JointRules, Lock, LookAlikeError
from jigsaw_fab.design.joints.knobs.candidates import (
    SAFETY,
    Candidates,
    Sites,
    draw_joints,
    knobs_of,
    least_pitch,
    shortest_site,
)
from jigsaw_fab.design.joints.knobs.form import Dice, Style
from jigsaw_fab.design.joints.uniqueness import joint_indexes
from jigsaw_fab.geometry.chains import Chain
from jigsaw_fab.geometry.curve import Curve, Flags, Floats, Ints, lengths_of, stack
from jigsaw_fab.geometry.near_lines import Lines, LineStore
from jigsaw_fab.geometry.polylines import flatten_all, to_xy
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.progress import Progress

_CROWDED_TRIES = 90  # candidates that lack room before an edge is left plain
_CRAMPED_START = _CROWDED_TRIES // 3  # such candidates that an edge is charged with when it is drawn again
_UNHURRIED_TO, _MOST_HASTE = 1000, 2.5  # edges; with more, such a candidate counts for more, up to that many
_FLIP_AFTER = 10  # such candidates before a knob may point the other way
_SMALLEST_AFTER = 0.6 * _CROWDED_TRIES  # such candidates before a knob may shrink by all of `_SHRINK`
_SHRINK = 0.6  # of its size
_PATIENCE = 220  # look-alike candidates before a joint settles for less than the aim
_PATIENT_TO = 2000  # joints; with more, each gets fewer tries
_WORST_OVER_MEAN = 5  # so patience also runs out when the edges fail that much less often, but all of them
_GIVING_UP = 1650  # look-alike candidates before a joint gives up on a limit
_REFUSING, _REFUSING_MEAN = 3000, 200  # the same for one that was asked for: at one edge, and on average
_WALL_MARGIN = 1.005

# How widely a knob's measures vary, where 1 is the range that its style gives.
_NEATEST, _PER_IRREGULARITY, _LIVELIEST = 0.15, 1.3, 1.1
_WIDEST, _FAILURES_TO_WIDEN = 1.15, 30  # by a whole 1
_WIDEST_ALIKE, _ALIKE_TO_WIDEN = 1.7, 60  # the same for look-alikes only, which go further
# A knob that keeps looking alike roams: after so many failures it bends, slides and grows or shrinks by these shares.
_FAILURES_TO_ROAM, _ROAMING_BEND, _ROAMING_SLIDE, _ROAMING_SIZE = 30, 0.5, 0.3, 0.12

_SMALLEST_BATCH, _LARGEST_BATCH, _BATCHES = 192, 2000, 2  # candidates; more would only take memory
_MOST_AT_ONCE = 16  # candidates for one edge in one batch
_STEPS = 10  # chords to an arc, in testing for room
_FULL_EDGE = 0.75  # of the median length: such an edge of a grid should have a knob
_FEW_STARVED, _STARVED_SHARE = 2, 0.25  # with more of those left plain than both together, the pieces are too small
_WOVEN_RETRIES, _RETRIES_TO_EASE = 7, 2
_LEAST_SEAT = 1.5  # times the shortest edge that takes a knob


def _as_lines(curves: Curve, edges: Ints) -> Lines:
    return Lines.of_rows(curves.sampled(_STEPS), edges)


class Placer(Joiner):
    """Puts a knob on each edge that has room. Many edges are tried at once, as arrays."""

    def __init__(self, style: Style, plain: Tiling, rules: JointRules, rng: np.random.Generator) -> None:
        super().__init__(plain, rules, rng)
        self._style, self._wall = style, _WALL_MARGIN * rules.limits.wall + SAFETY
        self._start()
        self._shortest, self._shortest_edge = shortest_site(style, rules.limits)
        self._patience = _PATIENCE * min(1, _PATIENT_TO / len(plain.inner_indices))
        # A small knob in a deep bow reaches as far down as up, so either way round may be its twin's.
        both_ways = bool(rules.floor) or rules.is_firm
        lengths = lengths_of([edge.curve for edge in plain.inner_edges])
        self._indexes = joint_indexes(lengths, rules, patience=self._patience, both_ways=both_ways)

    def _start(self) -> None:
        points, edges = flatten_all([edge.curve for edge in self.plain.edges], SAFETY / 3)
        self._plain_lines = Lines.of(points, counts := np.bincount(edges), np.arange(len(counts)))
        self._lines, self._knobs = LineStore(len(counts)), LineStore(len(counts))
        self._lines.put(self._plain_lines)

    def _renumber(self, plain: Tiling, kept: dict[int, int]) -> None:
        super()._renumber(plain, kept)
        self._start()
        self._put(self.redrawn)
        for joint_index in self._indexes:
            joint_index.renumber(kept)

    def _put(self, joints: Mapping[int, Curve]) -> None:
        if joints:
            edges, curves = np.array(list(joints)), stack(list(joints.values()))
            self._lines.put(_as_lines(curves, edges))
            self._knobs.put(_as_lines(knobs_of(curves), edges))

    def keep(self, redrawn: Mapping[int, Curve]) -> None:
        super().keep(redrawn)
        self._put(redrawn)
        for joint_index in self._indexes if redrawn else ():
            joint_index.add(redrawn, joint_index.signatures_of(stack(list(redrawn.values()))))

    def release(self, edges: list[int]) -> None:
        super().release(edges)
        self._lines.put(self._plain_lines.only(np.array(edges, int)))
        self._knobs.drop(edges)
        for joint_index in self._indexes:
            joint_index.drop(edges)

    def join_all(self, progress: Progress) -> bool:
        """A grid looks wrong with a plain edge, which can only have lost its room to its neighbours."""
        super().join_all(progress)
        plain = self.plain
        lengths = lengths_of([edge.curve for edge in plain.inner_edges])
        full = self.wanting_locks(np.array(plain.inner_indices)[lengths > _FULL_EDGE * np.median(lengths)].tolist())
        for retry in range(_WOVEN_RETRIES if self.rules.woven else 0):
            starved = [plain.edges[edge] for edge in full if edge not in self.redrawn]
            if len(starved) > _FEW_STARVED + _STARVED_SHARE * len(full):
                return False
            for joint_index in self._indexes if starved else ():  # or only wild knobs would differ enough
                joint_index.settle(self._patience * retry / _RETRIES_TO_EASE)
            self.rejoin({piece for edge in starved for piece in (edge.left, edge.right)}, progress)
        return True

    def join(self, edges: list[int], progress: Progress, *, cramped: bool = False) -> None:
        """Give each edge a lock if one fits, the shortest first. Cramped edges start small and unbent."""
        if not edges:
            return
        sites = Sites.find(
            self.plain, edges, _LEAST_SEAT * self._shortest * self.rules.limits.as_drawn, cramped=cramped
        )
        spans = sites.stops - sites.starts
        waiting = np.argsort(spans, kind="stable")
        has_room = (spans > self._shortest) & (sites.curves.lengths.sum(axis=-1) > self._shortest_edge)
        waiting = waiting[has_room[waiting]]
        sides = np.where(sites.bows > 0, 1.0, -1.0) if self.rules.woven else self._either_side(len(edges))
        wished = np.array([self.sides.get(edge, 0.0) for edge in edges])
        crowded = np.full(len(edges), _CRAMPED_START if cramped else 0, float)
        haste = np.clip(len(edges) / _UNHURRIED_TO, 1, _MOST_HASTE)
        alike = np.zeros((len(self._indexes), len(edges)), int)
        batch_size = min(max(_SMALLEST_BATCH, len(edges) // _BATCHES), _LARGEST_BATCH)
        while len(waiting):
            progress("Placing locks", len(edges) - len(waiting), len(edges))
            batch = np.resize(waiting, min(batch_size, _MOST_AT_ONCE * len(waiting)))
            free = np.where(crowded[batch] < _FLIP_AFTER, sides[batch], self._either_side(len(batch)))
            chosen = np.where(wished[batch], wished[batch], free)
            candidates = self._propose(sites[batch], chosen, crowded[batch], alike.sum(axis=0)[batch])
            no_room, too_alike = self._try(sites.edges[batch], candidates)
            np.add.at(crowded, batch[no_room], haste)
            plain = self._knobs.is_missing[sites.edges[waiting]]
            waiting = waiting[plain & (crowded[waiting] < _CROWDED_TRIES)]
            for joint_index, failures, failed in zip(self._indexes, alike, too_alike, strict=True):
                np.add.at(failures, batch[failed], 1)
                joint_index.settle(max(failures[waiting].max(initial=0), _WORST_OVER_MEAN * failures.mean()))
            if not self.rules.is_firm:
                waiting = waiting[alike[:, waiting].max(axis=0) <= _GIVING_UP]
            elif alike[:, waiting].max(initial=0) > _REFUSING or alike.sum() > _REFUSING + _REFUSING_MEAN * len(edges):
                raise LookAlikeError
        progress("Placing locks", len(edges), len(edges))

    def _either_side(self, count: int) -> Floats:
        return np.where(self.rng.random(count) < 0.5, 1.0, -1.0)

    def _propose(self, sites: Sites, sides: Floats, crowded: Floats, alike: Ints) -> Candidates:
        """Failures widen the variety; lack of room also shrinks and straightens."""
        rules, count = self.rules, len(sides)
        usual = min(_NEATEST + _PER_IRREGULARITY * rules.irregularity, _LIVELIEST)
        spread = np.minimum(usual + (crowded + alike) / _FAILURES_TO_WIDEN, _WIDEST)
        spread = np.clip(usual + alike / _ALIKE_TO_WIDEN, spread, _WIDEST_ALIKE)
        squeeze = np.clip(crowded / _SMALLEST_AFTER, 0, 1)
        roam = np.clip(alike / _FAILURES_TO_ROAM, 0, 1)
        size = rules.size + max(0, 1 - rules.size) * roam * self.rng.random(count)
        size *= Dice(self.rng, roam).around(1, _ROAMING_SIZE)
        return draw_joints(
            sites,
            self._style,
            rules.limits,
            Dice(self.rng, spread),
            sides=sides,
            sizes=size * (1 - _SHRINK * squeeze * self.rng.random(count)),
            bends=(1 - squeeze) * (1 + _ROAMING_BEND * roam),
            slides=1 + _ROAMING_SLIDE * roam,
        )

    def _try(self, edges: Ints, candidates: Candidates) -> tuple[Flags, Flags]:
        """Keep the candidates that can stand together. Says which lacked room, and which each index refused."""
        no_room, too_alike = ~candidates.sound, np.zeros((len(self._indexes), len(edges)), bool)
        left, signatures = np.flatnonzero(candidates.sound), list[Floats]()
        no_room[left] = self._crowds(_as_lines(candidates.knobs[left], edges[left]), self._lines)
        left = np.flatnonzero(~no_room)
        for joint_index, refused in zip(self._indexes, too_alike, strict=True):
            if not len(left):
                return no_room, too_alike
            signatures.append(joint_index.signatures_of(candidates.joints[left]))
            refused[left] = alike = joint_index.looks_alike(signatures[-1], mirrors=self.rules.limits.mirrors)
            left, signatures = left[~alike], [some[~alike] for some in signatures]

        lines = _as_lines(joints := candidates.joints[left], edges[left])
        no_room[left] = lacking = self._crowds(lines, self._knobs) | self._trespass(joints)
        left, signatures = left[~lacking], [some[~lacking] for some in signatures]
        if not len(left):
            return no_room, too_alike

        lines, knobs = lines.only(~lacking), _as_lines(candidates.knobs[left], edges[left])
        twins = [joint_index.alike_pairs(some) for joint_index, some in zip(self._indexes, signatures, strict=True)]
        kept = np.array(_first_of_rivals(edges[left], np.concatenate([*twins, knobs.pairs_near(lines, self._wall)])))
        done = edges[left[kept]].tolist()
        self.redrawn.update(zip(done, Chain.tidied(candidates.joints[left[kept]]).curves(), strict=True))
        self._lines.put(lines.only(kept))
        self._knobs.put(knobs.only(kept))
        for joint_index, some in zip(self._indexes, signatures, strict=True):
            joint_index.add(done, some[kept])
        return no_room, too_alike

    def _crowds(self, own: Lines, placed: LineStore) -> Flags:
        """Which of these would leave too thin a wall beside what is placed on another edge."""
        return np.bincount(own.pairs_near(placed.lines, self._wall)[:, 0], minlength=len(own.runs)) > 0

    def _trespass(self, joints: Curve) -> Flags | bool:
        guides = self.rules.guides
        return bool(guides.keep_outs) and guides.trespass(shapely.linestrings(to_xy(joints.sampled(_STEPS))))


def _first_of_rivals(edges: Ints, clashes: Ints) -> list[int]:
    """One candidate an edge, at most: those that clash with no earlier one that is kept."""
    rivals: list[list[int]] = [[] for _ in edges]
    for first, second in np.sort(clashes).tolist():
        rivals[second].append(first)
    kept, taken = set[int](), set[int]()
    for index, edge in enumerate(edges.tolist()):
        if edge not in taken and kept.isdisjoint(rivals[index]):
            kept.add(index)
            taken.add(edge)
    return sorted(kept)


def knob_lock(style: Style) -> Lock:
    return Lock(partial(Placer, style), partial(least_pitch, style), has_knobs=True)
