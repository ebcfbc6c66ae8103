"""The kinds of puzzle. Each is one file here, which holds a `KIND`: it gives a draft, and its rules."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.joints.interlock import Interlocked, interlock
from jigsaw_fab.design.joints.joiner import joints_on
from jigsaw_fab.design.locks import LOCKS, joiner_for
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import Rules, joint_rules
from jigsaw_fab.design.shapes.whimsies import cuts_within
from jigsaw_fab.design.sizes import Sizing
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.geometry.curve import Curve, areas_of
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.model.topology import build_map
from jigsaw_fab.options.declaration import Affects, affecting
from jigsaw_fab.options.design import Request
from jigsaw_fab.progress import Progress

if TYPE_CHECKING:
    from jigsaw_fab.artwork.cuts.colors import DrawingColors

_UNCOVERED = 3.0  # mm² of the outline that snapping may take or add; any more is a lost piece


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """A draft, with what the pipeline needs to finish it."""

    plan: Plan  # with the size that came out
    draft: Draft
    drawn: Tiling  # as the seams make it
    plain: Tiling  # the same after merging
    limits: Limits
    pitch: float  # that the locks are sized for
    rng: np.random.Generator
    progress: Progress
    notices: tuple[str, ...] = ()
    joints: Sequence[Curve] = ()  # that are drawn already, for the edges that have their ends
    regions: Sequence[tuple[str, shapely.Geometry]] = ()  # whose ids the pieces take
    names: Mapping[str, str] = field(default_factory=dict)  # of those regions, by their ids
    own_picture: "Callable[[], DrawingColors | None]" = lambda: None  # for a puzzle with no photo

    @classmethod
    def as_drawn(
        cls, plan: Plan, draft: Draft, limits: Limits, progress: Progress, plain: Tiling | None = None, **more: Any
    ) -> "Attempt":
        """For a draft whose pieces are just those that its seams make."""
        plain, rng = plain or build_map(draft.boundary, draft.seams.curves), np.random.default_rng(plan.seed)
        maps = partial(cls, drawn=plain, plain=plain, pitch=plain.pitch)
        return maps(plan=plan, draft=draft, limits=limits, rng=rng, progress=progress, **more)

    @cached_property
    def locked(self) -> Interlocked | None:
        """Joined, mended and measured, or None if it cannot be. A kind that tries several may look at this first."""
        if abs(sum(areas_of(self.draft.boundary)) - sum(areas_of(self.plain.outline))) > _UNCOVERED:
            return None
        rules = joint_rules(self.plan, self.plain, self.pitch, self.limits, self.draft.guides)
        joiner = joiner_for(self.plan.lock, self.plain, rules.unlike(cuts_within(self.draft.whimsies)), self.rng)
        if self.joints:
            joiner.keep(joints_on(self.plain, self.joints, LOCKS[self.plan.lock]))
        return interlock(joiner, self.draft.whimsies, self.progress)


@dataclass(frozen=True, kw_only=True)
class PuzzleKind:
    noun: str  # as in "… cannot go with a board"
    options: Callable[[Request], Collection[str]]  # of those that affect pieces or joints; any other is refused
    size: Callable[[Request, Sources, Sequence[Profile]], Sizing]
    rules: Callable[[Plan], Rules]
    draft: Callable[[Plan, Sources, Progress], Attempt]
    decides: tuple[str, ...] = ()  # the options that it works out for itself, unless they are given

    def refused(self, request: Request) -> list[str]:
        """The options that it cannot honour, whether they are given or not."""
        return [
            name for name in affecting(Request, Affects.PIECES | Affects.JOINTS) if name not in self.options(request)
        ]
