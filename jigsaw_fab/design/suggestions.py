"""Designing a puzzle for a request, and trying each suggestion before a refusal offers it."""

import itertools
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from jigsaw_fab.design.errors import ROOMY, CrampedError, Suggestion
from jigsaw_fab.design.kinds.generated import BETTERING, LAYING_OUT
from jigsaw_fab.design.pipeline import Designed, generate, make_plan
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.errors import DesignError, JigsawError
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.design import Request
from jigsaw_fab.progress import Progress

_MOST_TRIED = 200  # pieces: a larger puzzle would keep the maker waiting, so its suggestion is only calculated


class _NotAtOnceError(JigsawError):
    """A trial has begun its second layout."""


class _SoundError(Exception):
    """A trial has a sound puzzle, and need not look for a better one."""


def design_puzzle(
    request: Request, plan: Plan, profiles: Sequence[Profile], sources: Sources, most_pieces: int, progress: Progress
) -> Designed:
    def if_it_works(suggestion: Suggestion, cause: str, is_roomy: bool) -> Suggestion | None:
        """One that is mild must work at the first attempt, which bounds the search."""
        layouts = itertools.count()

        def watch(step: str, done: int, total: int) -> None:
            if step == BETTERING and not request.exact:
                raise _SoundError
            if step == LAYING_OUT and not done and next(layouts) and not is_roomy:
                raise _NotAtOnceError(step)
            progress(f"{cause} Looking for values that work", done, total)

        try:
            changed = Request.of(replace(request, seed=plan.seed, **suggestion))
            if (trial := make_plan(changed, profiles, sources, most_pieces)).pieces > _MOST_TRIED:
                return suggestion
            with suppress(_SoundError):
                generate(trial, sources, watch)
        except JigsawError:
            return None
        # Where room is short, another seed may fail.
        return {**suggestion, "seed": plan.seed} if request.seed is None else suggestion

    try:
        return generate(plan, sources, progress)
    except CrampedError as refusal:
        working = list[Suggestion]()
        for way in refusal.ways:
            tried = (
                if_it_works(_in_own_terms(each, request, refusal.plan), refusal.cause, each in way[-ROOMY:])
                for each in way
            )
            working += itertools.islice(filter(None, tried), 1)
        raise DesignError(refusal.offering(working)) from None


def _in_own_terms(suggestion: Suggestion, request: Request, plan: Plan) -> Suggestion:
    """In the request's own terms. A size or a count that was left out would follow the other, so it is pinned."""
    changes = dict(suggestion)
    if "size" in changes and not (request.pieces or request.grid or request.depth):
        changes.setdefault("pieces", plan.pieces)
    if changes.keys() & {"pieces", "depth"} and not request.size:
        changes.setdefault("size", "{}x{}".format(*map(math.ceil, plan.size)))
    if "pieces" in changes and request.grid and plan.grid:
        share = math.sqrt(changes.pop("pieces") / plan.pieces)
        columns, rows = (max(1, int(count * share)) for count in plan.grid)
        changes["grid"] = f"{columns}x{rows}"
        changes |= {"pieces": columns * rows} if request.pieces else {}
    if "depth" in changes and request.pieces:
        # A depth may not be given beside a count, so the count that leads to it is offered.
        changes["pieces"] = max(2, plan.pieces // 3 ** ((plan.depth or 1) - changes.pop("depth")))
    if "pieces" in changes and request.depth:
        del changes["pieces"]
    return changes
