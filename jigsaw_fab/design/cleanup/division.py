"""Dividing an outline into about the right number of plain pieces."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.cleanup.clearings import Clearings
from jigsaw_fab.design.cleanup.merges import StrandedError, merge_crumbs, merge_down, merge_trespassers
from jigsaw_fab.design.cleanup.oversized import splits_for_oversized, without_awkward
from jigsaw_fab.design.draft import Draft, inner_lines, lie_on, middles
from jigsaw_fab.design.guides.bending import bent
from jigsaw_fab.design.guides.guides import CutGuides
from jigsaw_fab.design.layouts import LAYOUTS, LayoutInput, Seams
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.sizes import COUNT_TOLERANCE
from jigsaw_fab.geometry.chains import all_rounded
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_lines
from jigsaw_fab.model.changes import changed_pieces
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.model.topology import build_map, without_edges

_NEAR_ENOUGH = 0.05  # of the count, at the first try
_EASING = 0.25  # of that, added at each further try
_TRIES, _TRIES_FOR_EVENNESS = 12, 4
_EXACT_SURPLUS = 1.02  # an exact count is reached from above, by merging
_LARGE, _LARGE_WITH_GUIDES, _HUGE = 2.1, 2.7, 3  # times the median area
_PER_MEDIAN = 0.15  # the miscount that is as bad as a largest piece of one median more
_SPLITTING_ROUNDS, _MERGING_ROUNDS = 6, 4  # each splits every oversized piece; the first few merge awkward ones too
_MOST_EXTRA = 4  # pieces asked for, beyond twice those wanted


class Division(NamedTuple):
    seams: Seams
    drawn: Tiling  # as the seams and the splits make it
    plain: Tiling  # after merging
    splits: tuple[Curve, ...] = ()


def divide(inputs: LayoutInput, draft: Draft, rng: np.random.Generator) -> Division:
    """Clipping and merging change the count, so the layout is asked for more or fewer until it is near."""
    layout, exact, guides = LAYOUTS[inputs.plan.layout], inputs.plan.exact, inputs.guides
    wanted, is_fixed, found = round(inputs.pieces), bool(inputs.seams) or layout.is_fixed(inputs.plan), list[Division]()
    weighs_size = is_broken_up(inputs.plan) and is_even(inputs.plan)

    def miss(division: Division) -> float:
        if (count := len(division.plain.ids)) < 2:
            return math.inf
        error = count / wanted - 1
        excess = _PER_MEDIAN * oversize(division.plain, guides)[1] if weighs_size else 0
        return 1 - error if exact and error < 0 else abs(error) + excess

    def is_counted(division: Division) -> bool:
        near_enough = abs(len(division.plain.ids) / wanted - 1) <= _NEAR_ENOUGH and not exact
        return near_enough and not (weighs_size and oversize(division.plain, guides)[0])

    for attempt in range(_TRIES):
        try:
            seams = Seams(list(inputs.seams)) if inputs.seams else layout.seams(inputs, rng)
            found.append(divided_by(_follow_guides(seams, inputs), inputs, draft, wanted))
        except StrandedError:
            if found or attempt < _TRIES - 1:
                continue
            raise
        if is_fixed or miss(found[-1]) <= _NEAR_ENOUGH * (1 + _EASING * attempt):
            break
        if attempt >= _TRIES_FOR_EVENNESS - 1 and any(is_counted(each) for each in found):
            break
        aimed = wanted * _EXACT_SURPLUS + 0.5 if exact else wanted
        # A random part of the correction, so that the count does not swing between two values.
        asked = inputs.pieces * (aimed / len(found[-1].plain.ids)) ** rng.uniform(0.5, 1)
        inputs = replace(inputs, pieces=float(np.clip(asked, max(2, wanted / 2), 2 * wanted + _MOST_EXTRA)))
    best = min(found, key=miss)
    # A whole grid has too many only where it was split.
    may_merge = not layout.is_fixed(inputs.plan) or layout.is_whole(inputs.plan)
    if may_merge and (exact or abs(len(best.plain.ids) / wanted - 1) > COUNT_TOLERANCE):
        return best._replace(plain=merge_down(best.plain, wanted, guides))
    return best


def divided_by(seams: Seams, inputs: LayoutInput, draft: Draft, wanted: int) -> Division:
    """The draft has the outline, the whimsies and the wall."""
    guides, wall, clearings = inputs.guides, draft.wall, Clearings.of(draft := replace(draft, seams=seams))
    drawn, splits = build_map(inputs.outline, clearings.seams), tuple[Curve, ...]()
    if len(clearings.cells):
        faces = drawn.polygons[clearings.among(drawn)]
        splits = tuple(
            clearings.cuts_across(faces, clearings.cells, draft, inputs.pitch if is_even(inputs.plan) else 0)
        )
        drawn = build_map(inputs.outline, [*clearings.seams, *splits])
    plain = merge_crumbs(merge_trespassers(drawn, guides), wall, guides)
    if guides.lines:  # each cell that one crosses is two pieces, so there are too many whatever is asked for
        plain = merge_down(plain, wanted, guides)
    division = Division(seams, drawn, plain, splits)
    if is_broken_up(inputs.plan) or (is_even(inputs.plan) and oversize(plain, guides)[0]):
        division = _evened(division, clearings.seams, inputs, draft)
    if is_broken_up(inputs.plan) and not guides.lines:
        return division
    return division._replace(plain=merge_down(division.plain, max(wanted, len(plain.ids)), guides))


def _follow_guides(seams: Seams, inputs: LayoutInput) -> Seams:
    """Bent round the keep-outs, and with the picture's edges. They are then no longer the walls of any cells."""
    guides = inputs.guides
    if not guides:
        return seams._replace(curves=all_rounded(seams.curves))
    curves = (
        bent(seams.curves, inputs.outline[0], guides.keep_out_area, inputs.pitch) if guides.keep_outs else seams.curves
    )
    return Seams(all_rounded([*guides.lines, *curves]))


def _evened(division: Division, standing: list[Curve], inputs: LayoutInput, draft: Draft) -> Division:
    """Pieces with no room for locks are merged, and oversized ones are split."""
    seams, drawn, plain, splits = division
    plan, boundary, guides, wall = inputs.plan, inputs.outline, inputs.guides, draft.wall
    meant = drawn.polygons[:0] if is_even(plan) else drawn.polygons
    for turn in range(_SPLITTING_ROUNDS):
        if turn < _MERGING_ROUNDS:
            merged = without_awkward(plain, draft)
            plain = merge_crumbs(merged, wall, guides, partial(changed_pieces, before=plain))
        if not (cuts := splits_for_oversized(plain, wall, meant, inner_lines(drawn), guides)):
            break
        splits += tuple(cuts)
        drawn = build_map(boundary, [*standing, *splits])
        gone = ~lie_on(middles(inner_lines(drawn)), np.append(inner_lines(plain), to_lines(cuts)))
        parted = without_edges(drawn, set(np.array(drawn.inner_indices)[gone].tolist()))
        plain = merge_crumbs(parted, wall, guides, partial(changed_pieces, before=plain))
    return Division(seams, drawn, plain, splits)


def is_broken_up(plan: Plan) -> bool:
    """Whether something other than the border cuts into the layout's cells."""
    return bool(plan.whimsies or plan.spare or plan.follow_picture or plan.model)


def is_even(plan: Plan) -> bool:
    """Whether its pieces are meant to be of about one size."""
    return not plan.follow_detail and LAYOUTS[plan.layout].cell(plan, 1) == 1


def oversize(tiling: Tiling, guides: CutGuides) -> tuple[float, float]:
    """By how many medians the largest piece is over what is promised, and over what is hoped for.

    A whimsy does not count, nor a piece that holds a place of the maker's own choosing.
    """
    areas = shapely.area(tiling.polygons)
    places = CutGuides(tuple(spot for spot in guides.keep_outs if spot.kind == "place")).keep_out_area
    counts = ~shapely.intersects(places, tiling.polygons)
    counts[list(tiling.whimsies)] = False
    largest = float(areas[counts].max(initial=0) / np.median(areas))
    return max(largest - _HUGE, 0), max(largest - (_LARGE_WITH_GUIDES if guides else _LARGE), 0)
