"""The whole road from a spec to a measured puzzle."""

import math
from dataclasses import replace

from jigsaw_fab.artwork.drawings.figure import notices_of
from jigsaw_fab.design.attempts import Attempt, best_attempt
from jigsaw_fab.design.boards import generate_board
from jigsaw_fab.design.ids import as_named, name_pieces
from jigsaw_fab.design.joints.joiner import LookAlikeError
from jigsaw_fab.design.layouts import LAYOUTS
from jigsaw_fab.design.outcome import Generated
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.promises import count_tolerance, fills_outline, limits_of
from jigsaw_fab.design.refusals import not_exact, safe_pitch, sure_distance, too_alike, too_fine, too_narrow
from jigsaw_fab.design.shapes.border import Border, draw_border
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.design.terrain.reading import read_terrain
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.progress import Progress, silent

_ALLOWANCES = (1.04, 1.15, 1.35, 1.7)  # the pitch that walls are drawn for, over the planned one
_ROUGH = 0.1  # mm of flatness, in judging why an outline failed
_HOPELESS = 0.6  # of the pitch that is sure to work


def generate(plan: Plan, sources: Sources, progress: Progress = silent) -> Generated:
    """A puzzle that keeps the guarantees, or a refusal that names a request that can."""
    layout = LAYOUTS[plan.layout]
    if sources.cuts:
        from jigsaw_fab.design.drawn.generator import generate_drawn  # few designs need all that it loads

        return generate_drawn(plan, sources, progress)
    if layout.is_board:
        return generate_board(plan, sources, progress)
    # Merging raises the pitch, and with it the wall that is owed, so each round allows for more of that.
    for allowance in (1, *_ALLOWANCES) if fills_outline(plan) else _ALLOWANCES:
        border = draw_border(plan, sources.silhouette, allowance)
        settled = _settled(plan, border, sources)
        pitch = math.sqrt(sum(loop.area for loop in border.outline) / plan.pieces)
        shortfall = layout.cell(settled, pitch) / safe_pitch(settled, pitch)
        if shortfall < _HOPELESS:
            break
        limits = limits_of(settled, allowance * pitch)
        settled, terrain, of_picture = read_terrain(settled, sources, border.outline, pitch)
        try:
            found = best_attempt(settled, border, terrain, sources, pitch, limits, progress)
        except LookAlikeError:
            raise too_alike(settled, pitch) from None
        if found:
            of_figures = notices_of(sources.figures)
            return _finished(settled, found, (*border.notices, *of_figures, *of_picture))
        if shortfall < 1 and limits == limits_of(settled, _ALLOWANCES[1] * pitch):
            break  # the machine sets the wall, so a larger allowance would change nothing
    # Knobs that strain to differ grow wild, and run out of room though the pieces are large enough.
    if shortfall >= 1 and (plan.distinct or 0) > sure_distance(settled, pitch):
        raise too_alike(settled, pitch)
    if sources.silhouette and layout.cell(settled, pitch) == pitch:
        raise too_narrow(settled, pitch, to_polygon(border.outline, _ROUGH))
    raise too_fine(settled, pitch)


def _finished(plan: Plan, attempt: Attempt, notices: tuple[str, ...]) -> Generated:
    found = attempt.locked
    count = len(found.tiling.ids)
    if plan.exact and count != plan.pieces:
        raise not_exact(plan, count)
    if abs(count / plan.pieces - 1) > count_tolerance(plan):
        notices += (f"This design gives {count} sound pieces, not {plan.pieces}.",)
    tiling, measured = name_pieces(found.tiling, found.plain, plan), as_named(found.survey, found.plain, plan)
    return Generated(plan, tiling, measured, notices, attempt.draft)


def _settled(plan: Plan, border: Border, sources: Sources) -> Plan:
    """With the size that the border really has, and the part of a cut-out photo that it covers."""
    window = None
    if sources.cut_out and sources.photo and border.source:
        left, bottom, right, top = border.source
        window = (left / sources.photo.aspect, 1 - top, right / sources.photo.aspect, 1 - bottom)
    return replace(plan, size=border.size, window=window)
