"""From a request to a measured puzzle: a plan, its kind's draft, and then joints, mending, the survey and names."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import shapely

from jigsaw_fab.artwork.figures.figure import notices_of
from jigsaw_fab.design.draft import Draft, erased_between
from jigsaw_fab.design.errors import not_exact
from jigsaw_fab.design.ids import as_named, lost_regions, name_pieces, named_after
from jigsaw_fab.design.joints.joiner import LookAlikeError
from jigsaw_fab.design.kinds import Attempt
from jigsaw_fab.design.layouts import LAYOUTS
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import KINDS, Rules, Support, kind_asked_for, rules_of
from jigsaw_fab.design.shapes.infinite import require_repeatable
from jigsaw_fab.design.shapes.whimsies import with_whimsies
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.errors import DesignError, InputError
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.measure.hold import touching_groups
from jigsaw_fab.measure.survey import Survey, survey
from jigsaw_fab.messages import counted, listed, option_ref, some_of
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.declaration import declared, given
from jigsaw_fab.options.design import MOST_PIECES, Request
from jigsaw_fab.options.units import show_size
from jigsaw_fab.progress import Progress, silent

if TYPE_CHECKING:
    from jigsaw_fab.artwork.cuts.colors import DrawingColors

_SEEDS = 1_000_000  # a random one is short enough to copy by hand
_MOST_NAMED = 8  # pieces in a notice


class Designed(NamedTuple):
    plan: Plan  # with the size and the count that came out
    tiling: Tiling
    survey: Survey
    notices: tuple[str, ...]
    draft: Draft | None
    own_picture: "DrawingColors | None"
    names: Mapping[str, str]  # of the regions, by their ids


def make_plan(
    request: Request, profiles: Sequence[Profile], sources: Sources, most_pieces: int = MOST_PIECES, kind: str = ""
) -> Plan:
    """Unless a kind is named, the options choose it."""
    kind = kind or kind_asked_for(request)
    require_honoured(request)
    for name, is_asked in (("follow_detail", request.follow_detail), ("follow_picture", request.follow_picture)):
        if is_asked and not sources.photo:
            raise InputError(f"{option_ref(name)} needs a photo.")
    sizing = KINDS[kind].size(request, sources, profiles)
    decided = {
        **sizing.settled,
        "size": sizing.size,
        "outline": sizing.outline,
        "pieces": (request.exact and request.pieces) or sizing.pieces,
        "whimsies": (*(figure.name for figure in sources.figures), *map(str, sources.themes)),
        "knob_size": float(request.knob_size or max((each.knob_size for each in profiles), default=1)),
        "seed": secrets.randbelow(_SEEDS) if request.seed is None else request.seed,
        "double_sided": request.double_sided or request.back is not None,
    }
    plan = Plan(
        **vars(request) | decided,
        kind=kind,
        has_both_sides=len(request.size or ()) == 2,
        machine_wall=max((each.wall_needed for each in profiles), default=0.0),
        machine_gap=max((each.play for each in profiles), default=0.0),
        machine_radius=float(max((each.min_radius for each in profiles), default=0)),
        machine_reach=float(min((each.max_reach for each in profiles), default=0)),
    )
    _require_within_limits(plan, most_pieces)
    return plan


def generate(plan: Plan, sources: Sources, progress: Progress = silent) -> Designed:
    """A puzzle that keeps the guarantees, or a refusal."""
    attempt, locked = KINDS[plan.kind].draft(plan, sources, progress), None
    with suppress(LookAlikeError):
        locked = attempt.locked
    if locked is None:
        raise _unsound(attempt)
    plan, rules = attempt.plan, rules_of(attempt.plan)
    tiling = name_pieces(locked.tiling, locked.plain, plan)
    tiling = named_after(tiling, attempt.regions) if attempt.regions else tiling
    notices = (*attempt.notices, *notices_of(sources.figures), *_notices(plan, rules, tiling))
    if attempt.draft.whimsies and (lost := lost_regions(tiling, attempt.draft.regions)):
        names = some_of([attempt.names[each] for each in lost])
        notices += (f"A figure leaves {names} with no piece of its own. Move the figure, or make it smaller.",)
    draft = replace(attempt.draft, erased=erased_between(attempt.drawn, locked.plain)) if rules.is_editable else None
    picture = None if sources.photo or sources.model else attempt.own_picture()
    plan = replace(plan, pieces=plan.pieces or len(tiling.ids), window=picture.window if picture else plan.window)
    return Designed(plan, tiling, as_named(locked.survey, locked.plain, plan), notices, draft, picture, attempt.names)


def require_honoured(request: Request) -> None:
    """By the kind that it asks for. It needs no file, so it comes before any is read."""
    kind, asked = KINDS[kind_asked_for(request)], given(request)
    for name in kind.refused(request):
        if name not in asked or (name, asked[name]) == ("lock", "none"):
            continue
        if takers := [option_ref("layout", taker) for taker, layout in LAYOUTS.items() if name in layout.options]:
            raise InputError(f"{option_ref(name)} is for {listed(takers)}. Leave it out here.")
        raise InputError(f"{option_ref(name)} cannot go with {kind.noun}. Leave it out.")
    if request.is_infinite:
        require_repeatable(request)
    if request.exact and not (request.pieces or request.grid):
        raise InputError(f"{option_ref('exact')} needs a count. Add {option_ref('pieces')}.")


def _require_within_limits(plan: Plan, most_pieces: int) -> None:
    declared(Request)["size"].read(plan.size)
    if plan.pieces > most_pieces:
        raise DesignError(
            f"That makes {plan.pieces:,} pieces; the limit is {most_pieces:,}. Ask for fewer.", field="pieces"
        )
    if plan.corner_radius and plan.outline != "rectangle":
        raise InputError(f"{option_ref('corner_radius')} is for the rectangle outline.")
    if (radius := plan.corner_radius) > (most := min(plan.size) / 2):
        raise DesignError(
            f"A corner radius of {radius:g} mm does not fit {show_size(*plan.size)}. The most is {most:g} mm.",
            field="corner_radius",
        )


def _notices(plan: Plan, rules: Rules, tiling: Tiling) -> Iterator[str]:
    count = len(tiling.ids)
    if plan.exact and count != plan.pieces:
        raise not_exact(plan, count)
    if plan.pieces and abs(count / plan.pieces - 1) > rules.count_tolerance:
        yield f"This design gives {count} sound pieces, not {plan.pieces}."
    if rules.support is Support.TRAY:
        _, *islands = sorted(touching_groups(tiling), key=lambda group: -shapely.area(tiling.polygons[group]).sum())
        if apart := some_of([tiling.ids[piece] for group in islands for piece in group], _MOST_NAMED):
            yield f"{counted(len(islands), 'island')} apart from the rest ({apart}): only a tray keeps each in place."


def _unsound(attempt: Attempt) -> DesignError:
    plan, larger = attempt.plan, f"Use a larger {option_ref('size')}"
    if plan.distinct:
        return DesignError(f"The joints are not all {plan.distinct:g} mm apart. Leave out {option_ref('distinct')}.")
    if not attempt.plain.inner_indices:
        for fault in survey(with_whimsies(attempt.plain, attempt.draft.whimsies).rounded(), attempt.limits).faults:
            return DesignError(f"In this design, {fault.message}.\n{larger}, or a bolder font.", place=fault.place)
    needs = [f"{plan.lock} locks"] * (plan.lock != "none") + ["the figures"] * bool(attempt.draft.whimsies)
    return DesignError(
        f"The pieces have no room for {' or for '.join(needs) or 'their cuts'}, between parts "
        f"{attempt.limits.wall:.2f} mm thick.\n{larger}"
        + ("." if plan.lock == "none" else f", or another {option_ref('lock')}.")
    )
