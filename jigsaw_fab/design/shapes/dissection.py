"""A large figure in several pieces, which lock together along the cuts that it was drawn with."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import shapely

from jigsaw_fab.design.cleanup.merges import bank_of, merge, merge_crumbs
from jigsaw_fab.design.guides.guides import NO_GUIDES, CutGuides, KeepOut
from jigsaw_fab.design.joints.interlock import interlock
from jigsaw_fab.design.joints.joiner import JointRules
from jigsaw_fab.design.locks import LOCKS, joiner_for
from jigsaw_fab.design.shapes.cutouts import Cutout
from jigsaw_fab.design.shapes.whimsies import Whimsy, cuts_within
from jigsaw_fab.geometry.curve import Curve, join
from jigsaw_fab.geometry.polylines import to_lines, to_point, to_polygon, to_polygons
from jigsaw_fab.geometry.shapes import circle
from jigsaw_fab.measure.reach import longest_reaches
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.topology import build_map
from jigsaw_fab.progress import silent

_LARGE, _LEAST_SIZE = 2.8, 55  # pitches and mm: both are over the size that a figure has unless one is asked for
_SMALLEST_PIECE, _LEAST_AREA = 0.25, 90  # of a usual piece, and mm²
_ALONGSIDE, _MOSTLY = 0.03, 0.5  # of the figure's size; an engraved line that is so near a cut for so long gives way
_ROUND, _LARGEST_EYE, _EYE_MARGIN = 16, 0.08, 1.6  # its outline squared over its area; of the size; and of its radius
_RUN_ON = 0.06  # of the size
_KNOBS = "classic"  # in place of grown joints, which would hide the form
_SPARE_WALL = 1.05


def least_large(pitch: float) -> float:
    """The size from which a figure with cuts is several pieces."""
    return max(_LARGE * pitch, _LEAST_SIZE)


def cut_up(part: Cutout, size: float, pitch: float, limits: Limits) -> Cutout:
    """With plain cuts. One that would leave too small, thin or fragile a piece is left out."""
    body, wall = to_polygon([part.loop]), _SPARE_WALL * limits.whimsy_wall
    drawn = build_map([part.loop], [_run_on(_run_on(cut, body, size).reversed(), body, size) for cut in part.cuts])
    plain = merge_crumbs(drawn, wall, NO_GUIDES, least=max(_SMALLEST_PIECE * pitch**2, _LEAST_AREA))
    while len(plain.ids) > 1 and 0 < limits.reach < (weakest := max(longest_reaches(plain.polygons))).ratio:
        plain = merge(plain, [bank_of(plain, weakest.piece, weakest.place)])
    cuts = tuple(edge.curve for edge in plain.inner_edges)
    near = shapely.multilinestrings(to_lines(cuts)).buffer(_ALONGSIDE * size) if cuts else shapely.Polygon()
    kept = (
        line
        for line in part.engraving
        if _is_eye(line, size) or (to_lines([line])[0] & near).length < _MOSTLY * line.length
    )
    return part._replace(engraving=tuple(kept), cuts=cuts)


def with_locks(
    whimsies: Sequence[Whimsy], lock: str, pitch: float, limits: Limits, others: Sequence[Curve]
) -> list[Whimsy]:
    """The plain cuts of them all are joined at once, unlike each other and those other joints."""
    if not (large := [each for each in whimsies if each.parts[0].cuts]):
        return list(whimsies)
    loops = [each.parts[0].loop for each in large]
    plain, apart = build_map(loops, cuts_within(large)), LOCKS[lock].twins_aim.share * pitch
    wall = _SPARE_WALL * limits.whimsy_wall
    eyes = (line for each in large for line in each.parts[0].engraving if _is_eye(line, each.size))
    rules = JointRules(
        limits=replace(limits, wall=wall, interlocks=False, as_drawn=True, excuses_drawn=False, repeat=None),
        lock_aim=apart,
        edge_aim=apart,
        cell=min(pitch, plain.pitch),
        guides=CutGuides(tuple(map(_spared, eyes))),
    )
    knobs = lock if LOCKS[lock].has_knobs or not LOCKS[lock].holds else _KNOBS
    locked = interlock(joiner_for(knobs, plain, rules.unlike(others), np.random.default_rng(0)), (), silent)
    if not locked and len(large) > 1:  # so that only the one at fault stays in one piece
        done = list[Whimsy]()
        for each in whimsies:
            done += with_locks([each], lock, pitch, limits, [*others, *cuts_within(done)])
        return done
    cuts = [edge.curve for edge in locked.tiling.inner_edges] if locked else []
    owners = shapely.STRtree(to_polygons([[loop] for loop in loops])).nearest(to_lines(cuts))
    own = {each: tuple(compress(cuts, owners == number)) for number, each in enumerate(large)}
    return [
        each._replace(parts=(each.parts[0]._replace(cuts=own[each]),)) if each in own else each for each in whimsies
    ]


def _run_on(cut: Curve, body: shapely.Polygon, size: float) -> Curve:
    """An end that stops short, perhaps as the figure was thickened there, is carried on."""
    if cut.closed or not body.contains(to_point(cut.end)):
        return cut
    return join([cut, Curve.through([cut.end, cut.end + _RUN_ON * size * cut.headings(1)[-1]])])


def _is_eye(line: Curve, size: float) -> bool:
    return line.closed and line.length**2 < _ROUND * abs(line.area) and line.length < np.pi * _LARGEST_EYE * size


def _spared(eye: Curve) -> KeepOut:
    ring = circle(complex(eye.sampled(4).mean()), _EYE_MARGIN * eye.length / (2 * np.pi))
    return KeepOut("place", (ring,), ring)
