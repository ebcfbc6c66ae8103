"""A large figure in several pieces, which lock together along the cuts that it was drawn with."""

from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.design.cleanup.merges import edge_near, merge, merge_crumbs
from jigsaw_fab.design.guides.guides import NO_GUIDES, CutGuides, KeepOut
from jigsaw_fab.design.joints.interlock import interlock
from jigsaw_fab.design.joints.joiner import JointRules
from jigsaw_fab.design.locks import LOCKS, joiner_for
from jigsaw_fab.design.shapes.cutouts import Cutout
from jigsaw_fab.geometry.curve import Curve, join
from jigsaw_fab.geometry.polylines import to_lines, to_point, to_polygon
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


def cut_up(part: Cutout, size: float, pitch: float, limits: Limits, lock: str) -> Cutout:
    """A cut that would leave too small, thin or fragile a piece is left out."""
    whole, wall = part._replace(cuts=()), _SPARE_WALL * limits.whimsy_wall
    body = to_polygon([part.loop])
    drawn = build_map([part.loop], [_run_on(_run_on(cut, body, size).reversed(), body, size) for cut in part.cuts])
    plain = merge_crumbs(drawn, wall, NO_GUIDES, least=max(_SMALLEST_PIECE * pitch**2, _LEAST_AREA))
    while len(plain.ids) > 1 and 0 < limits.reach < (weakest := max(longest_reaches(plain.polygons))).ratio:
        nearest = edge_near(plain, weakest.piece, weakest.place, 2 * size, NO_GUIDES)
        assert nearest is not None
        plain = merge(plain, [nearest])
    if len(plain.ids) < 2:
        return whole
    own = replace(limits, wall=wall, distinct=0, interlocks=False, as_drawn=True, excuses_drawn=False)
    eyes = CutGuides(tuple(_spared(line) for line in part.engraving if _is_eye(line, size)))
    rules = JointRules(limits=own, cell=min(pitch, plain.pitch), guides=eyes)
    lock = lock if LOCKS[lock].has_knobs or not LOCKS[lock].holds else _KNOBS
    if not (locked := interlock(joiner_for(lock, plain, rules, np.random.default_rng(0)), (), silent)):
        return whole
    near = shapely.multilinestrings(to_lines([edge.curve for edge in plain.inner_edges])).buffer(_ALONGSIDE * size)
    kept = (
        line
        for line in part.engraving
        if _is_eye(line, size) or (to_lines([line])[0] & near).length < _MOSTLY * line.length
    )
    return part._replace(engraving=tuple(kept), cuts=tuple(edge.curve for edge in locked.tiling.inner_edges))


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
