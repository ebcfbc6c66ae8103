"""A border that looks like the inner cuts. The lock is asked to join it to a frame, which is then thrown away."""

from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.design.cleanup.division import Division, divide, divided_by, is_broken_up
from jigsaw_fab.design.draft import Draft, erased_between, inner_lines
from jigsaw_fab.design.layouts import LayoutInput, Seams
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.rules import joint_rules
from jigsaw_fab.geometry.arc_fit import fit_region
from jigsaw_fab.geometry.areas import without_holes
from jigsaw_fab.geometry.curve import Curve, Points
from jigsaw_fab.geometry.polylines import to_polygon, to_xy
from jigsaw_fab.geometry.shapes import Stretch
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.model.topology import build_map, without_edges
from jigsaw_fab.progress import silent

_SPARE_WALL = 1.12  # the border is stretched to its size afterwards, and cannot be drawn again if a wall is too thin
_FRAME_FIT = 0.1  # mm


def disguised(inputs: LayoutInput, draft: Draft, limits: Limits, rng: np.random.Generator) -> tuple[Draft, Division]:
    """The draft's outline leaves a margin within the plan's size. The one that comes back has locks that fill it."""
    margin = to_polygon(draft.outline).bounds[0]
    seams, erased = _seams_within(inputs, draft, margin, rng)
    loop = _joined_border(inputs, draft, seams, margin, limits, rng)
    stretch = Stretch.fitting(loop, (0, 0, *inputs.plan.size))
    guides = replace(draft.guides, lines=tuple(map(stretch.of, draft.guides.lines)))
    draft = replace(draft, outline=tuple(map(stretch.of, (loop, *draft.outline[1:]))), guides=guides)
    # There are no sites, since the wall of a moved cell would not end where the border expects it.
    stretched = Seams([stretch.of(seam) for seam in seams])
    if is_broken_up(inputs.plan):  # whimsies and faces stay where they are, so the stretched seams leave other scraps
        final = replace(inputs, outline=draft.boundary, guides=guides)
        return draft, divided_by(stretched, final, draft, round(inputs.pieces))
    drawn = build_map(draft.boundary, stretched.curves)
    gone = shapely.STRtree(inner_lines(drawn)).nearest(shapely.points(to_xy(stretch.moved(erased))))
    plain = without_edges(drawn, {drawn.inner_indices[edge] for edge in gone})
    return draft, Division(stretched, drawn, plain)


def _seams_within(
    inputs: LayoutInput, draft: Draft, margin: float, rng: np.random.Generator
) -> tuple[list[Curve], Points]:
    """They end on the outline. Also gives a point on each edge that was merged away."""
    corner, (width, height) = complex(margin, margin), inputs.plan.size
    plan = replace(inputs.plan, size=(width - 2 * margin, height - 2 * margin))
    inner = draft.placed(-corner)
    division = divide(replace(inputs, plan=plan, outline=inner.boundary, guides=inner.guides), inner, rng)
    clipped = build_map(draft.outline, [seam.placed(corner) for seam in division.seams.curves])
    erased = np.array(erased_between(division.drawn, division.plain), complex) + corner
    return [edge.curve for edge in clipped.inner_edges], erased


def _joined_border(
    inputs: LayoutInput, draft: Draft, seams: list[Curve], margin: float, limits: Limits, rng: np.random.Generator
) -> Curve:
    limits = replace(limits, wall=_SPARE_WALL * limits.wall)
    outer, *holes = draft.boundary
    [rim] = fit_region(without_holes(to_polygon([outer]).buffer(margin + limits.wall)), _FRAME_FIT)
    framed = build_map([rim, *holes], [outer, *seams], [end for seam in seams for end in (seam.start, seam.end)])
    frame = max(range(len(framed.ids)), key=lambda piece: framed.regions[piece][0].area)
    rules = joint_rules(inputs.plan, framed, inputs.pitch, limits, inputs.guides)
    joiner = LOCKS[inputs.plan.lock].joiner(framed, rules, rng)
    # The other edges of the border's pieces join too, so that they are left their share of the room.
    joiner.join(_edges_beside(framed, frame), silent)
    inside = [piece for piece in range(len(framed.ids)) if piece != frame]
    return framed.with_joints(joiner.redrawn, ()).part(inside).outline[0]


def _edges_beside(tiling: Tiling, piece: int) -> list[int]:
    return sorted({edge for neighbour in tiling.neighbours_of(piece) for edge in tiling.inner_edges_of(neighbour)})
