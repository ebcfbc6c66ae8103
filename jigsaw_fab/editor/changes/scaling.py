"""The same pieces at another size, with all that was done to them by hand."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from jigsaw_fab.design.edits.revision import Revision, rejoined
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import limits_of, rules_of
from jigsaw_fab.editor.changes import words
from jigsaw_fab.editor.version import Version
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.curve import SAVED_DIGITS
from jigsaw_fab.jobs.creation import Pictured, recomposed
from jigsaw_fab.options.design import Design, Request
from jigsaw_fab.progress import Progress

_SAME_SHAPE = 0.1  # mm by which a side may miss its proportion, as sizes are rounded


def at_other_size(
    version: Version, design: Design, plan_for: Callable[[Request], Plan], progress: Progress
) -> Version | None:
    """The same pieces, with their joints drawn again. None if more than the scale changes, or they would be unsound."""
    saved, request = version.saved, Request.of(design)
    if not saved.draft or request == saved.request or replace(request, size=saved.request.size) != saved.request:
        return None
    with suppress(DesignError):
        wanted = plan_for(request)
        if not (scale := _scale_between(plan_for(saved.request), wanted)):
            return None
        width, height = (round(scale * side, SAVED_DIGITS) for side in saved.plan.size)
        plan = replace(saved.plan, size=(width, height), has_both_sides=wanted.has_both_sides)
        draft = replace(saved.draft.placed(scale=scale), wall=limits_of(plan, scale * saved.tiling.pitch).wall)
        new = version.with_saved(design=design).after(rejoined(Revision(plan, saved.tiling, draft), plan))
        if len(new.saved.tiling.ids) == len(saved.tiling.ids) and not new.measured.faults:
            new = new.with_picture_of(recomposed(new.saved, Pictured.of(saved), progress)) if saved.layers else new
            return words.carried(version, new).saying("Your pieces are kept at the new size, with new joints.")
    return None


def _scale_between(old: Plan, new: Plan) -> float | None:
    """None if they differ in shape or count, or have anything with a size of its own."""
    scale = max(new.size) / max(old.size)
    is_similar = all(abs(scale * one - other) < _SAME_SHAPE for one, other in zip(old.size, new.size, strict=True))
    has_fixed_sizes = new.cuts or new.model or new.corner_radius or new.pegs or new.has_joints_in_border
    return (
        scale if is_similar and old.pieces == new.pieces and rules_of(new).may_merge and not has_fixed_sizes else None
    )
