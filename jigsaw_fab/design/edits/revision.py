"""A puzzle after a change to its draft. Joints away from the change stay exactly as they were."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from jigsaw_fab.design.cleanup.merges import merge_crumbs
from jigsaw_fab.design.draft import Draft, Edit, inner_lines, middles
from jigsaw_fab.design.edits.draft_map import DraftMap, flip_sides, side_reached
from jigsaw_fab.design.ids import name_pieces, named_after
from jigsaw_fab.design.joints.interlock import mend, plan_ties
from jigsaw_fab.design.joints.joiner import Joiner, JointRules, LookAlikeError, joints_on
from jigsaw_fab.design.locks import LOCKS, joiner_for
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import joint_rules, limits_of, rules_of
from jigsaw_fab.design.shapes.whimsies import cuts_within
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.curve import Ints
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.measure.near_rows import pairs_within
from jigsaw_fab.measure.survey import Fault, faults_among
from jigsaw_fab.messages import counted
from jigsaw_fab.model.changes import changed_pieces
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.progress import silent

_EDIT_NAMES = {"merge": "merge", "flip": "flip", "corner": "moved corner"}
_SAME = 2e-3  # mm


@dataclass(frozen=True)
class Revision:
    """A puzzle that can be edited."""

    plan: Plan
    tiling: Tiling
    draft: Draft
    notices: tuple[str, ...] = ()  # of the edit that led to it
    known_map: DraftMap | None = None  # of the draft, if it has been worked out
    outer_rules: JointRules | None = None  # of the whole puzzle, if this is a window on one

    @cached_property
    def drawn(self) -> DraftMap:
        return self.known_map or DraftMap.of(self.draft)

    @property
    def plain(self) -> Tiling:
        return self.drawn.plain

    @property
    def limits(self) -> Limits:
        return replace(limits_of(self.plan, 0), wall=self.draft.wall)

    @property
    def rng(self) -> np.random.Generator:
        """The same edit of the same puzzle gives the same result, and a repeated one gives another."""
        return np.random.default_rng([self.plan.seed, zlib.crc32(self.tiling.to_bytes())])

    def joint_rules(self, plain: Tiling) -> JointRules:
        return self.outer_rules or joint_rules(self.plan, plain, plain.pitch, self.limits, self.draft.guides)

    def bare_joiner(self, drawn: DraftMap, plain: Tiling) -> Joiner:
        """A joiner on that map, which knows of the maker's flips."""
        rules = self.joint_rules(plain).unlike(cuts_within(drawn.draft.whimsies))
        joiner = joiner_for(self.plan.lock, plain, rules, self.rng)
        joiner.sides = dict(flip_sides(drawn, plain).values())
        return joiner

    def joiner(self, drawn: DraftMap, plain: Tiling) -> tuple[Joiner, list[int]]:
        """The same with every joint that the map shares with this revision, and the edges that are new."""
        joiner = self.bare_joiner(drawn, plain)
        fresh = set(plain.inner_indices) - _unchanged_edges(plain, self.plain)
        joints = joints_on(plain, [edge.curve for edge in self.tiling.inner_edges], LOCKS[self.plan.lock])
        joiner.keep({edge: joint for edge, joint in joints.items() if edge not in fresh})
        return joiner, sorted(fresh)


def revised(revision: Revision, drawn: DraftMap, lost: Sequence[Edit] = ()) -> Revision:
    """`lost` has the edits for which the new map had no place."""
    plain = _without_crumbs(revision, drawn, lambda tiling: changed_pieces(tiling, revision.plain))
    if len(plain.ids) + len(drawn.draft.whimsies) * revision.limits.as_drawn < 2:
        raise DesignError("A puzzle needs two pieces or more.")
    return join_and_mend(revision, drawn, *revision.joiner(drawn, plain), lost)


def _without_crumbs(revision: Revision, drawn: DraftMap, suspects: Callable[[Tiling], Ints] | None) -> Tiling:
    rules, draft = rules_of(revision.plan), drawn.draft
    if rules.may_merge or (suspects and rules.smallest_piece):
        return merge_crumbs(drawn.plain, draft.wall, draft.guides, suspects, rules.smallest_piece)
    return drawn.plain


def rejoined(revision: Revision, plan: Plan) -> Revision:
    """The same pieces, with all their joints drawn again for a plan that differs only in those."""
    # The share of the pitch that is owed stays as the design made it, even when merging has raised the pitch.
    is_same_wall = (plan.min_wall, plan.machine_wall) == (revision.plan.min_wall, revision.plan.machine_wall)
    wall = revision.draft.wall if is_same_wall else limits_of(plan, revision.tiling.pitch).wall
    drawn = revision.drawn.with_draft(wall=wall)
    bare = Revision(plan, revision.tiling, drawn.draft, known_map=drawn)
    joiner = bare.bare_joiner(drawn, _without_crumbs(bare, drawn, None))
    plan_ties(joiner)
    return join_and_mend(bare, drawn, joiner, joiner.plain.inner_indices, everywhere=True)


def join_and_mend(
    revision: Revision,
    drawn: DraftMap,
    joiner: Joiner,
    fresh: list[int],
    lost: Sequence[Edit] = (),
    *,
    everywhere: bool = False,
) -> Revision:
    """Lock the fresh edges, and mend what that breaks. Only pieces that change are inspected, unless told."""
    seen: list[Fault] = []

    def inspect(tiling: Tiling) -> list[Fault]:
        pieces = np.arange(len(tiling.ids)) if everywhere else changed_pieces(tiling, revision.tiling)
        seen[:] = faults_among(tiling, pieces, revision.limits)
        return seen

    try:
        # A flipped lock has only one side to choose from, so it chooses first.
        joiner.join([edge for edge in fresh if edge in joiner.sides], silent)
        joiner.join(joiner.wanting_locks(edge for edge in fresh if edge not in joiner.sides), silent)
        tiling = mend(joiner, drawn.draft.whimsies, inspect, silent)
    except LookAlikeError:
        raise DesignError("No new joint there differs enough from the others.") from None
    if tiling is None:
        fault = seen[0].message if seen else "a piece would be loose"
        raise DesignError(
            f"That would leave a fault, so nothing has changed: {fault}.\nTry a little to one side, or a smaller step.",
            place=seen[0].place if seen else None,
        )
    plain, merged = joiner.plain, len(drawn.plain.ids) - len(joiner.plain.ids)
    honoured = [
        flip for flip, asked in flip_sides(drawn, plain).items() if side_reached(joiner, asked.edge) == asked.side
    ]
    undone = [flip for flip in drawn.draft.edits_of("flip") if flip not in honoured]
    drawn = drawn.with_merges(plain, without=undone)
    plan = replace(revision.plan, whimsies=tuple(whimsy.name for whimsy in drawn.draft.whimsies))
    notices = tuple(_notices(merged, [*lost, *undone], len(tiling.ids)))
    named = name_pieces(tiling, plain, plan)
    if rules_of(plan).inherits_names:
        before = revision.tiling.without_whimsies()
        # What a whimsy had parted or hidden takes its region's id again.
        is_new = drawn.draft.regions and drawn.draft.whimsies != revision.draft.whimsies
        named = named_after(
            named, drawn.draft.regions if is_new else list(zip(before.ids, before.polygons, strict=True))
        )
    return Revision(plan, named, drawn.draft, notices, drawn)


def _notices(merged: int, lost: list[Edit], count: int) -> Iterator[str]:
    if merged:
        yield f"Parts too small or thin to stand alone have joined their neighbours. There are now {count:,} pieces."
    for kind, name in _EDIT_NAMES.items():
        if number := sum(edit.kind == kind for edit in lost):
            yield f"{counted(number, name)} of yours had to go. Undo brings {'it' if number == 1 else 'them'} back."


def _unchanged_edges(plain: Tiling, before: Tiling) -> set[int]:
    if not (plain.inner_indices and before.inner_indices):
        return set()
    now, then = (np.c_[to_xy(middles(lines)), shapely.length(lines)] for lines in map(inner_lines, (plain, before)))
    return set(np.array(plain.inner_indices)[pairs_within(now, then, _SAME).these].tolist())
