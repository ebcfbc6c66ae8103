"""Joining a plain tiling, and mending it until the survey finds no fault."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.cleanup.merges import bank_of, best_edge, edge_near, makes_huge, merge
from jigsaw_fab.design.guides.guides import CutGuides
from jigsaw_fab.design.joints.joiner import Joiner
from jigsaw_fab.design.shapes.whimsies import Whimsy, with_whimsies
from jigsaw_fab.geometry.chains import CurveCache
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_lines, to_point
from jigsaw_fab.measure.hold import Hold, grips, measure_hold
from jigsaw_fab.measure.survey import Fault, Survey, faults_among, on_edge, survey
from jigsaw_fab.model.changes import changed_pieces
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.progress import Progress

_INSPECTIONS = 12
_REDRAWS = 2  # for a loose piece, before it is merged instead
_REPAIRS = 4  # and for one with another fault
_DRAWN_REDRAWS = 5  # for a lock on the maker's own edge, before that is left plain
_FEWEST_KEPT = 0.6  # of the pieces
_FEW_TROUBLED, _TROUBLED_SHARE = 10, 1 / 3  # with more faulty pieces than both together, mending is hopeless

_TIES_BETWEEN = 2  # two patches of colour, so that one does not hang from the other by a single lock
_BEST_LENGTH = 0.9  # pitches: long enough for a lock, and no more of the line is lost than need be


class Interlocked(NamedTuple):
    plain: Tiling
    tiling: Tiling  # the same pieces with their joints, and then the whimsies
    survey: Survey


def interlock(joiner: Joiner, whimsies: Sequence[Whimsy], progress: Progress) -> Interlocked | None:
    """None if the pieces have too little room for their joints."""
    surveys, inspected, limits = list[Survey](), list[Tiling](), joiner.rules.limits

    def inspect(tiling: Tiling) -> Sequence[Fault]:
        """Where a fault is likely, the shapes that are new are looked at first, which is quicker than a survey."""
        before, inspected[:] = inspected[:], [tiling]
        if before or not joiner.keeps_walls:
            new = changed_pieces(tiling, *before) if before else np.arange(len(tiling.ids))
            if faults := faults_among(tiling, new, limits):
                return faults
        surveys.append(survey(tiling, limits, progress))
        return surveys[-1].faults

    plan_ties(joiner)
    if not joiner.join_all(progress):
        return None
    if joiner.rules.limits.as_drawn:  # a drawn edge that had no room may yet take a small lock
        bare = (edge for edge in joiner.plain.inner_indices if edge not in joiner.redrawn)
        joiner.join(joiner.wanting_locks(bare), progress, cramped=True)
    tiling = mend(joiner, whimsies, inspect, progress)
    return Interlocked(joiner.plain, tiling, surveys[-1]) if tiling else None


def mend(
    joiner: Joiner, whimsies: Sequence[Whimsy], inspect: Callable[[Tiling], Sequence[Fault]], progress: Progress
) -> Tiling | None:
    """Draw again around each fault, or merge there, until the inspection finds none."""
    wall, as_drawn = joiner.rules.limits.wall, joiner.rules.limits.as_drawn
    fewest = 0 if as_drawn else max(2, _FEWEST_KEPT * len(joiner.plain.ids))
    guides, repairs = joiner.rules.guides, Counter[frozenset[Curve]]()  # of each piece, which is known by its seams
    grips_of = CurveCache(lambda curves: grips(curves).tolist())  # most curves stay from one round to the next
    for attempt in range(_INSPECTIONS):
        if (held := _hold_every_piece(joiner, whimsies, fewest, grips_of, progress)) is None:
            return None
        plain = joiner.plain
        tiling = with_whimsies(plain.with_joints(joiner.redrawn, {*held, *joiner.promised}), whimsies).rounded()
        if not (faults := _trespasses(joiner) or inspect(tiling)):
            return tiling
        troubled = {piece: fault for fault in faults for piece in fault.pieces if piece < len(plain.ids)}
        if not troubled or (len(troubled) > _FEW_TROUBLED + _TROUBLED_SHARE * len(plain.ids) and not as_drawn):
            return None
        if as_drawn:
            if not _drawn_again(joiner, faults, progress, gives_up=attempt >= _DRAWN_REDRAWS):
                return None
            continue
        seams = {piece: frozenset(plain.edges[edge].curve for edge in plain.edges_of[piece]) for piece in troubled}
        repairs.update(seams.values())
        stubborn = {piece: troubled.pop(piece) for piece in seams if repairs[seams[piece]] > _REPAIRS}
        joiner.repair({piece: fault.place for piece, fault in troubled.items()}, progress)
        if edges := [_edge_to_erase(plain, piece, fault, wall, guides) for piece, fault in stubborn.items()]:
            joiner.rebase(merge(plain, edges), progress)
    return None


def _edge_to_erase(plain: Tiling, piece: int, fault: Fault, wall: float, guides: CutGuides) -> int:
    if fault.kind == "reach":  # merging anywhere else would only lengthen the limb
        return bank_of(plain, piece, fault.place)
    edge = edge_near(plain, piece, fault.place, wall, guides)
    return best_edge(plain, piece, guides) if edge is None or makes_huge(plain, [edge])[0] else edge


def _drawn_again(joiner: Joiner, faults: Sequence[Fault], progress: Progress, *, gives_up: bool) -> bool:
    """The maker's pieces are never merged: the lock nearest each fault is drawn again, or goes. False if none is."""
    plain, blamed = joiner.plain, set[int]()
    for fault in faults:
        pieces = [piece for piece in fault.pieces if piece < len(plain.ids)]
        if own := [edge for piece in pieces for edge in plain.inner_edges_of(piece) if edge in joiner.redrawn]:
            lines = to_lines([joiner.redrawn[edge] for edge in own])
            blamed.add(own[shapely.distance(lines, to_point(fault.place)).argmin()])
    joiner.release(sorted(blamed))
    if not gives_up:
        joiner.join(sorted(blamed), progress, cramped=True)
    return bool(blamed)


def _trespasses(joiner: Joiner) -> list[Fault]:
    """Where a joint has entered what is spared. A seam does so only if the maker has moved it there."""
    guides, edges = joiner.rules.guides, [joiner.plain.edges[edge] for edge in joiner.redrawn]
    is_in = np.isinf(guides.costs(list(joiner.redrawn.values()))) & np.isfinite(
        guides.costs([each.curve for each in edges])
    )
    return [on_edge("spared", "a cut enters what is spared", edge) for edge in compress(edges, is_in)]


def _hold_every_piece(
    joiner: Joiner, whimsies: Sequence[Whimsy], fewest: float, grips_of: CurveCache[float], progress: Progress
) -> set[int] | None:
    """Draw again around the loose pieces, and merge those that stay loose. Gives the edges that then hold."""
    redraws, tried = _REDRAWS, set[Curve]()
    while len((plain := joiner.plain).ids) >= fewest:
        held, whole = _edges_that_hold(joiner, grips_of), with_whimsies(plain, whimsies, whole=True)
        hold = measure_hold(whole, np.array([edge in held for edge in whole.inner_indices], bool))
        if not joiner.rules.limits.interlocks or hold.is_whole:
            return held
        if ties := ties_to_try(joiner, hold, tried):
            tried.update(plain.edges[edge].curve for edge in ties)
            joiner.join(ties, progress)
        elif redraws and len(hold.loose):
            joiner.rejoin(hold.loose.tolist(), progress)
            redraws -= 1
        else:
            joiner.rebase(merge(plain, _edges_to_remove(plain, hold, joiner.rules.guides)), progress)
    return None


def _edges_that_hold(joiner: Joiner, grips_of: CurveCache[float]) -> set[int]:
    """However they were drawn."""
    plain = joiner.plain
    curves = [joiner.redrawn.get(edge, plain.edges[edge].curve) for edge in plain.inner_indices]
    holds = (grip >= joiner.least_grip for grip in grips_of(curves))
    return joiner.edges_at_rim() | set(compress(plain.inner_indices, holds))


def _edges_to_remove(plain: Tiling, hold: Hold, guides: CutGuides) -> list[int]:
    if len(hold.loose):
        smallest_first = hold.loose[np.argsort(shapely.area(plain.polygons[hold.loose]))]
        return [best_edge(plain, piece, guides) for piece in smallest_first.tolist()]
    edges, group_of = plain.edges, hold.group_of
    between = [edge for edge in plain.inner_indices if group_of[edges[edge].left] != group_of[edges[edge].right]]
    lengths = np.array([edges[edge].curve.length for edge in between])
    return [between[np.lexsort((-lengths, makes_huge(plain, between)))[0]]]


def plan_ties(joiner: Joiner) -> None:
    """Those that will surely be needed are joined with all the other edges, while there is still room for them."""
    if not joiner.followed or joiner.rules.limits.as_drawn:
        return
    plain, planned = joiner.plain, set[int]()
    would_hold = measure_hold(plain, np.array([edge not in joiner.followed for edge in plain.inner_indices], bool))
    for _ in range(_TIES_BETWEEN):
        planned.update(ties_to_try(joiner, would_hold, {plain.edges[edge].curve for edge in planned}))
    joiner.followed -= planned


def ties_to_try(joiner: Joiner, hold: Hold, tried: set[Curve]) -> list[int]:
    """One for each loose piece, and those that would connect the groups."""
    plain, best = joiner.plain, _BEST_LENGTH * joiner.rules.cell
    spare = [edge for edge in joiner.followed if edge not in joiner.redrawn and plain.edges[edge].curve not in tried]
    group_of, loose, chosen = hold.group_of.copy(), set(hold.loose.tolist()), []
    for edge in sorted(spare, key=lambda edge: abs(np.log(plain.edges[edge].curve.length / best))):
        pair = plain.edges[edge].left, plain.edges[edge].right
        one, other = group_of[list(pair)]
        if one != other or not loose.isdisjoint(pair):
            chosen.append(edge)
            loose.difference_update(pair)
            group_of[group_of == one] = other
    return chosen
