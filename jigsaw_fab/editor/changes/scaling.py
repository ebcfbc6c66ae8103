"""The same pieces at another size, with all that was done to them by hand."""

from collections.abc import Sequence
from dataclasses import replace

from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.guides.guides import CutGuides
from jigsaw_fab.design.layouts import Seams
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import rules_of
from jigsaw_fab.geometry.chains import all_rounded
from jigsaw_fab.geometry.curve import Curve

_SAME_SHAPE = 0.1  # mm by which a side may miss its proportion, as sizes are rounded


def scale_between(old: Plan, new: Plan) -> float | None:
    """None if they differ in shape or count, or have anything with a size of its own."""
    scale = max(new.size) / max(old.size)
    is_similar = all(abs(scale * one - other) < _SAME_SHAPE for one, other in zip(old.size, new.size, strict=True))
    has_fixed_sizes = new.cuts or new.model or new.corner_radius or new.has_joints_in_border
    return (
        scale if is_similar and old.pieces == new.pieces and rules_of(new).may_merge and not has_fixed_sizes else None
    )


def scaled(draft: Draft, scale: float) -> Draft:
    def curves(some: Sequence[Curve]) -> tuple[Curve, ...]:
        return tuple(all_rounded([each.placed(0, scale) for each in some]))

    whimsies = (
        each._replace(
            middle=scale * each.middle,
            size=scale * each.size,
            parts=tuple(part.placed(0, scale) for part in each.parts),
            clearing=scale * each.clearing,
        )
        for each in draft.whimsies
    )
    keep_outs = (
        each._replace(parts=curves(each.parts), surround=each.surround.placed(0, scale), features=curves(each.features))
        for each in draft.guides.keep_outs
    )
    return replace(
        draft,
        outline=curves(draft.outline),
        seams=Seams(list(curves(draft.seams.curves)), None if draft.seams.sites is None else scale * draft.seams.sites),
        whimsies=tuple(whimsies),
        erased=tuple(scale * place for place in draft.erased),
        edits=tuple(each._replace(at=scale * each.at, to=scale * each.to) for each in draft.edits),
        splits=curves(draft.splits),
        guides=CutGuides(tuple(keep_outs), curves(draft.guides.lines)),
        hand_cuts=curves(draft.hand_cuts),
    )
