"""A layout's seams within a border, tried again and again until they give a sound puzzle of the right count."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from jigsaw_fab.artwork.photos.tones import detail_at
from jigsaw_fab.design.cleanup.division import divide, is_broken_up, is_even, oversize
from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.errors import safe_pitch, sure_distance, too_alike, too_fine, too_narrow
from jigsaw_fab.design.guides.guides import CutGuides
from jigsaw_fab.design.guides.reading import read_guides
from jigsaw_fab.design.joints.joiner import LookAlikeError
from jigsaw_fab.design.kinds import Attempt, PuzzleKind
from jigsaw_fab.design.layouts import LAYOUTS, LayoutInput, Seams
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.models import with_model_laid
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import Rules, Support, limits_of
from jigsaw_fab.design.shapes.border import Border, draw_border, is_disguised
from jigsaw_fab.design.shapes.disguise import disguised
from jigsaw_fab.design.shapes.infinite import infinite_border
from jigsaw_fab.design.shapes.placement import placement_area
from jigsaw_fab.design.shapes.scatter import set_out
from jigsaw_fab.design.shapes.whimsies import count_pieces
from jigsaw_fab.design.sizes import COUNT_TOLERANCE, Sizing, size_request
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.curve import Floats, Points
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.geometry.shapes import rectangle
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import option_ref
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.design import Request
from jigsaw_fab.progress import Progress

LAYING_OUT, BETTERING = "Laying out", "Looking for a more even layout"  # steps; the second follows a sound one

_ALLOWANCES = (1.04, 1.15, 1.35, 1.7)  # the pitch that walls are drawn for, over the planned one
_ROUGH = 0.1  # mm of flatness, in judging why an outline failed
_HOPELESS = 0.6  # of the pitch that is sure to work

_ATTEMPTS, _EXACT_ATTEMPTS = 3, 10
_RECOUNTS = 3  # further attempts, if those were sound but none had the count
_MOST_EVENED = 400  # pieces: among more, one is nearly always on the large side, so another attempt gains nothing


_OPTIONS = (
    *("size", "pieces", "exact", "layout", "outline", "edge", "corner_radius", "whimsies", "spare", "follow_picture"),
    *("model", "height", "pegs", "irregularity", "seed", "lock", "knob_size", "double_sided", "min_wall", "distinct"),
)


class _Miss(NamedTuple):
    """By how much an attempt is off, the worst fault first."""

    huge: float
    miscount: float
    large: float


def _size(request: Request, sources: Sources, profiles: Sequence[Profile]) -> Sizing:
    if request.distinct and not LOCKS[request.lock].holds:
        raise InputError(
            f"{option_ref('distinct')} compares joints, and {option_ref('lock', request.lock)} makes none."
        )
    layout = LAYOUTS[request.layout]
    asked = size_request(request, sources, profiles, layout.outline)
    return layout.sizing(asked)._replace(outline=asked.outline)


def _rules(plan: Plan) -> Rules:
    layout, lock = LAYOUTS[plan.layout], LOCKS[plan.lock]
    tolerance = math.inf if layout.is_fixed(plan) and not layout.is_whole(plan) else COUNT_TOLERANCE
    return Rules(
        pattern=plan.layout,
        support=Support.JOINTS if lock.holds else Support.TRAY,
        wall=lambda pitch: lock.wall_share * layout.cell(plan, pitch),
        cell=partial(layout.cell, plan),
        may_merge=True,
        is_woven=layout.woven,
        count_tolerance=0 if plan.exact or (_fills_outline(plan) and not plan.corner_radius) else tolerance,
        grid=plan.grid if layout.is_whole(plan) else None,
        piece_id=layout.piece_id,
    )


def _fills_outline(plan: Plan) -> bool:
    """Whether the layout's cells do so exactly, with none clipped or merged."""
    return (
        plan.edge in ("straight", "infinite")
        and not (plan.spare or plan.follow_picture)
        and LAYOUTS[plan.layout].is_whole(plan)
    )


def _draft(plan: Plan, sources: Sources, progress: Progress) -> Attempt:
    """A refusal names a request that can be met."""
    layout = LAYOUTS[plan.layout]
    rng = np.random.default_rng(plan.seed)
    # Merging raises the pitch, and with it the wall that is owed, so each round allows for more of that.
    for allowance in (1, *_ALLOWANCES) if _fills_outline(plan) else _ALLOWANCES:
        border = _border(plan, sources, allowance, rng)
        sized = _with_border(plan, border, sources)
        pitch = math.sqrt(sum(loop.area for loop in border.outline) / plan.pieces)
        shortfall = layout.cell(sized, pitch) / safe_pitch(sized, pitch)
        if shortfall < _HOPELESS:
            break
        limits = limits_of(sized, allowance * pitch)
        sized, guides, of_picture = read_guides(sized, sources, border.outline, pitch)
        blank = Draft(border.outline, Seams(list(border.seams)), limits.wall, guides=guides)
        try:
            if found := _best_attempt(
                sized, blank, sources, pitch, limits, border._replace(notices=border.notices + of_picture), progress
            ):
                return found
        except LookAlikeError:
            raise too_alike(sized, pitch) from None
        if shortfall < 1 and limits == limits_of(sized, _ALLOWANCES[1] * pitch):
            break  # the machine sets the wall, so a larger allowance would change nothing
    # Knobs that strain to differ grow wild, and run out of room though the pieces are large enough.
    if shortfall >= 1 and (plan.distinct or 0) > sure_distance(sized, pitch):
        raise too_alike(sized, pitch)
    if sources.silhouette and layout.cell(sized, pitch) == pitch:
        raise too_narrow(sized, pitch, to_polygon(border.outline, _ROUGH))
    raise too_fine(sized, pitch)


def _border(plan: Plan, sources: Sources, allowance: float, rng: np.random.Generator) -> Border:
    if not plan.is_infinite:
        return draw_border(plan, sources.silhouette, allowance)
    inputs = LayoutInput(plan=plan, outline=[rectangle(*plan.size)], pieces=plan.pieces)
    return infinite_border(
        replace(inputs, detail=_detail(replace(plan, zoom=1), sources, inputs.pitch)), allowance, rng
    )


def _detail(plan: Plan, sources: Sources, pitch: float) -> Callable[[Points], Floats] | None:
    return partial(detail_at, plan.picture(sources.photo), pitch) if sources.photo and plan.follow_detail else None


def _with_border(plan: Plan, border: Border, sources: Sources) -> Plan:
    """With the size that the border really has, and the part of a cut-out photo that it covers."""
    window = None
    if sources.cut_out and sources.photo and border.source:
        left, bottom, right, top = border.source
        window = (left / sources.photo.aspect, 1 - top, right / sources.photo.aspect, 1 - bottom)
    if border.repeat:  # the picture lies in the middle, and goes on round it
        across, down = ((side / period - 1) / 2 for side, period in zip(border.size, border.repeat, strict=True))
        window = (-across, -down, 1 + across, 1 + down)
    plan = replace(plan, size=border.size, window=window, repeat=border.repeat)
    return with_model_laid(plan, sources, border.source if sources.is_model_outlined else None)


def _best_attempt(
    plan: Plan,
    blank: Draft,
    sources: Sources,
    pitch: float,
    limits: Limits,
    border: Border,
    progress: Progress,
) -> Attempt | None:
    """The first that is sound and has the right count, or else the one that is nearest."""
    rng, guides = np.random.default_rng(plan.seed), blank.guides
    detail = _detail(plan, sources, pitch)
    attempt_of = partial(
        Attempt,
        plan=plan,
        limits=limits,
        pitch=pitch,
        rng=rng,
        progress=progress,
        notices=border.notices,
        joints=border.joints,
    )

    def pays_its_wall(draft: Draft, count: int) -> bool:
        """Whether the limits cover the wall that is owed at the pitch of that many pieces."""
        return limits_of(plan, math.sqrt(sum(loop.area for loop in draft.outline) / count)).wall <= limits.wall

    found, merged_away = list[tuple[_Miss, Attempt]](), 0
    can_recount = not (blank.seams.curves or LAYOUTS[plan.layout].is_fixed(plan))
    usual = _EXACT_ATTEMPTS if plan.exact and can_recount else _ATTEMPTS
    for number in range(usual + _RECOUNTS * can_recount):
        if number >= usual and not (found and all(miss.miscount for miss, _ in found)):
            break
        progress(BETTERING if found else LAYING_OUT, 0, 1)
        room = placement_area(plan, blank.outline, pitch, limits, guides)
        draft = replace(blank, whimsies=set_out(sources.figures, sources.themes, room, plan.seed, rng))
        figure_pieces = count_pieces(draft.whimsies)
        wanted = max(2, plan.pieces - figure_pieces + merged_away)
        inputs = LayoutInput(
            plan=plan,
            outline=draft.boundary,
            pieces=wanted,
            detail=detail,
            guides=guides,
            seams=tuple(blank.seams.curves),
        )
        if is_disguised(plan):
            draft, (seams, drawn, plain, splits) = disguised(inputs, draft, limits, rng)
        else:
            seams, drawn, plain, splits = divide(inputs, draft, rng)
        progress(BETTERING if found else LAYING_OUT, 1, 1)
        count = len(plain.ids) + figure_pieces
        attempt = attempt_of(draft=replace(draft, seams=seams, splits=splits), drawn=drawn, plain=plain)
        if len(plain.ids) < 2 or not pays_its_wall(draft, count) or not attempt.locked:
            continue
        tiling = attempt.locked.tiling
        merged_away = count - len(tiling.ids)
        if pays_its_wall(draft, len(tiling.ids)):
            found.append((miss := _miss(plan, tiling, draft.guides), attempt))
            if not (miss.huge or miss.miscount or (miss.large and plan.pieces <= _MOST_EVENED)):
                break
    return min(found, key=lambda each: each[0])[1] if found else None


def _miss(plan: Plan, tiling: Tiling, guides: CutGuides) -> _Miss:
    huge, large = oversize(tiling, guides) if is_broken_up(plan) and is_even(plan) else (0, 0)
    miscount = max(abs(len(tiling.ids) / plan.pieces - 1) - _rules(plan).count_tolerance, 0)
    return _Miss(0 if plan.exact else huge, miscount, large)


KIND = PuzzleKind(
    noun="a puzzle that is drawn by a layout",
    options=lambda request: (*_OPTIONS, *LAYOUTS[request.layout].options),
    size=_size,
    rules=_rules,
    draft=_draft,
)
