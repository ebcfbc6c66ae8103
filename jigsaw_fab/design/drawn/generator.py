"""From a maker's own cuts to a measured puzzle: made fit, and then divided, given whimsies and locked, as asked."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import shapely

from jigsaw_fab.artwork.drawings.figure import notices_of
from jigsaw_fab.design.draft import Draft, erased_between
from jigsaw_fab.design.drawn.dividing import dividing_seams
from jigsaw_fab.design.drawn.fitting import fitted
from jigsaw_fab.design.drawn.notices import drawing_notices
from jigsaw_fab.design.ids import as_named, name_pieces, named_after
from jigsaw_fab.design.joints.interlock import Interlocked, interlock
from jigsaw_fab.design.joints.joiner import Joiner, LookAlikeError
from jigsaw_fab.design.layouts import Seams
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.merges import SMALLEST_DRAWN, merge_crumbs
from jigsaw_fab.design.outcome import Generated
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.promises import count_tolerance, joint_rules, limits_of
from jigsaw_fab.design.refusals import not_exact
from jigsaw_fab.design.shapes.scatter import scatter
from jigsaw_fab.design.shapes.whimsies import DRAWN_PITCH, Room, parts_of, place_whimsies
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.design.terrain.reading import read_terrain
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.model.counterparts import changed_pieces
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.model.topology import build_map
from jigsaw_fab.progress import Progress
from jigsaw_fab.wording import mention

_ROOM_NEEDED = 1.5  # a piece's pitch, over the least that its lock needs


def generate_drawn(plan: Plan, sources: Sources, progress: Progress) -> Generated:
    cuts = sources.cuts
    assert cuts
    limits, rng = limits_of(plan, 0), np.random.default_rng(plan.seed)
    progress("Fitting the drawing", 0, 1)
    fit = fitted(cuts, plan, replace(limits, distinct=0))
    progress("Fitting the drawing", 1, 1)
    regions, asked = fit.tiling, plan.pieces
    width, height = regions.size.round(2).tolist()
    plan = replace(plan, size=(width, height), pieces=max(asked, len(regions.ids)))
    pitch = math.sqrt(shapely.area(regions.polygons).sum() / plan.pieces)
    plan, terrain, of_picture = read_terrain(plan, sources, regions.outline, pitch)
    room = Room(to_polygon(regions.outline), min(pitch, DRAWN_PITCH), limits, terrain)
    whimsies = place_whimsies(sources.figures, room, rng)
    whimsies += scatter(sources.handfuls, room, whimsies, plan.seed, rng)
    borders, further = [edge.curve for edge in regions.inner_edges], []
    if (count := asked - len(parts_of(whimsies))) > len(regions.ids):
        _require_room(plan, pitch, limits)
        further = dividing_seams(regions, count, plan, terrain, limits.wall, rng, progress)
    if plan.keeps_cuts and further:
        terrain = replace(terrain, lines=tuple(borders))
    elif plan.keeps_cuts:
        plan = replace(plan, lock="none")
    draft = Draft(regions.outline, Seams(borders + further), limits.wall, tuple(whimsies), terrain=terrain)
    plain, draft = _plain(draft, regions) if further or whimsies else (regions, draft)
    if len(plain.ids) + len(whimsies) < 2:
        raise DesignError(f"{cuts.name} has only one region, so it is no puzzle yet. Add {mention('pieces')}.")
    locked = _locked(plain, draft, plan, limits, rng, progress)
    is_there = ~shapely.is_empty(fit.areas)
    names = [region.name for region, there in zip(cuts.regions, is_there, strict=True) if there]
    tiling = named_after(name_pieces(locked.tiling, locked.plain, plan), fit.areas[is_there], names)
    of_figures = notices_of(sources.figures)
    notices = (
        *drawing_notices(cuts, fit, tiling, limits.wall),
        *of_figures,
        *of_picture,
        *_miscount(plan, asked, tiling),
    )
    box = -fit.shift / fit.scale, (complex(width, height) - fit.shift) / fit.scale
    measured = as_named(locked.survey, locked.plain, plan)
    return Generated(replace(plan, pieces=asked or len(tiling.ids)), tiling, measured, notices, draft, box)


def _require_room(plan: Plan, pitch: float, limits: Limits) -> None:
    if pitch < (least := _ROOM_NEEDED * LOCKS[plan.lock].least_pitch(limits)):
        fewer, larger = int(plan.pieces * (pitch / least) ** 2), math.ceil(max(plan.size) * least / pitch) + 1
        raise DesignError(
            f"Pieces of {pitch:.1f} mm are too small for walls of {limits.wall:.2f} mm.\n"
            f"Use {mention('size', larger)}, or {mention('pieces', max(fewer, 2))}."
        )


def _plain(draft: Draft, regions: Tiling) -> tuple[Tiling, Draft]:
    """Without the scraps that whimsies leave of the regions."""
    drawn = build_map(draft.boundary, draft.seams.curves, [edge.curve.start for edge in regions.edges])
    suspects = partial(changed_pieces, before=regions)
    plain = merge_crumbs(drawn, draft.wall, draft.terrain, suspects, SMALLEST_DRAWN)
    return plain, replace(draft, erased=erased_between(drawn, plain))


def _locked(
    plain: Tiling, draft: Draft, plan: Plan, limits: Limits, rng: np.random.Generator, progress: Progress
) -> Interlocked:
    rules = joint_rules(plan, plain, plain.pitch, limits, draft.terrain)
    joiner = (LOCKS[plan.lock].joiner if plain.inner_indices else Joiner)(plain, rules, rng)
    try:
        locked = interlock(joiner, draft.whimsies, progress)
    except LookAlikeError:
        locked = None
    if locked:
        return locked
    if plan.distinct:
        raise DesignError(
            f"The joints of {plan.cuts} are not all {plan.distinct:g} mm apart. Leave out {mention('distinct')}."
        )
    raise DesignError(
        f"The pieces of {plan.cuts} have no room for {plan.lock} locks or for the whimsies, between walls of "
        f"{limits.wall:.2f} mm.\nUse a larger {mention('size')}, or another {mention('lock')}."
    )


def _miscount(plan: Plan, asked: int, tiling: Tiling) -> list[str]:
    count = len(tiling.ids)
    if plan.exact and count != asked:
        raise not_exact(replace(plan, pieces=asked), count)
    misses = asked and abs(count / asked - 1) > count_tolerance(plan)
    return [f"This drawing gives {count} sound pieces, not {asked}."] if misses else []
