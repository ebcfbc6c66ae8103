"""The plain map of a draft: its seams, with their corners moved, less what was merged away."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.cleanup.clearings import Clearings
from jigsaw_fab.design.draft import Draft, Edit, inner_lines, lie_on, middles
from jigsaw_fab.design.joints.joiner import Joiner
from jigsaw_fab.geometry.chains import ends_of, reaching
from jigsaw_fab.geometry.curve import COINCIDENT, SAVED_DIGITS, Curve, Points, join
from jigsaw_fab.geometry.polylines import Geometries, to_lines, to_point, to_xy
from jigsaw_fab.geometry.shapes import spline
from jigsaw_fab.model.strands import SNAP
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.model.topology import build_map, without_edges

_SMOOTH = 0.01  # radians: a curve with a sharper kink is a chain of separate strokes


@dataclass(frozen=True)
class DraftMap:
    """Edits are tied to the stretches of the base map, which they never change. So one cannot dislodge another.

    A stretch is an inner edge of the base map, and is known by its place among those.
    """

    draft: Draft
    base: Tiling  # as the seams make it
    known_plain: Tiling | None = None

    @classmethod
    def of(cls, draft: Draft) -> "DraftMap":
        further = reaching([*draft.splits, *draft.hand_cuts], shapely.total_bounds(to_lines(draft.outline)))
        return cls(draft, build_map(draft.boundary, [*Clearings.of(draft).seams, *further]))

    def with_draft(self, **changes: Any) -> "DraftMap":
        """For changes that leave the seams and the whimsies alone."""
        return DraftMap(replace(self.draft, **changes), self.base)

    def erased_as(self, old: "DraftMap", cuts: Sequence[Curve]) -> "DraftMap":
        """The old map lacked those cuts. They divide its stretches, and all the parts of an erased one stay erased."""
        was_erased = lie_on(self.anchors, old.base_lines[old.stretches_at(old.draft.erased)])
        is_wanted = lie_on(middles(self.lines), np.append(inner_lines(old.plain), to_lines(cuts)))
        return self.with_draft(erased=tuple(self.anchors[was_erased & ~is_wanted].tolist()))

    def with_merges(self, plain: Tiling, without: Sequence[Edit]) -> "DraftMap":
        """With the merges that led from its plain map to this one, and without those edits."""
        gone: set[int] = set()
        if len(plain.ids) < len(self.plain.ids):
            gone = set(self.stretches_along(inner_lines(self.plain))) - set(self.stretches_along(inner_lines(plain)))
        erased = (*self.draft.erased, *(complex(self.anchors[stretch]) for stretch in sorted(gone)))
        edits = tuple(edit for edit in self.draft.edits if edit not in without)
        return DraftMap(replace(self.draft, erased=erased, edits=edits), self.base, plain)

    @cached_property
    def plain(self) -> Tiling:
        if self.known_plain:
            return self.known_plain
        gone = {*self.stretches_at(self.draft.erased), *self.stretches_of(self.draft.edits_of("merge"))}
        if self.corners:
            left = [curve for stretch, curve in enumerate(self.curves) if stretch not in gone]
            return build_map(self.draft.boundary, left, [end for curve in left for end in (curve.start, curve.end)])
        return without_edges(self.base, {self.base.inner_indices[at] for at in gone}) if gone else self.base

    @cached_property
    def corners(self) -> dict[complex, complex]:
        """Where each moved corner is, by where the layout put it. A corner may have been moved several times."""
        places: dict[complex, complex] = {}
        for move in self.draft.edits_of("corner"):
            origin = next((start for start, end in places.items() if abs(end - move.at) < SNAP), move.at)
            places[origin] = move.to
        return places

    @cached_property
    def curves(self) -> list[Curve]:
        """The stretches, with their corners moved."""
        curves = [edge.curve for edge in self.base.inner_edges]
        ends = ends_of(curves)
        for old, new in self.corners.items():
            for stretch, end in np.argwhere(np.abs(ends - old) < SNAP).tolist():
                curve = curves[stretch]
                curves[stretch] = _with_end_at(curve, new) if end else _with_end_at(curve.reversed(), new).reversed()
        return curves

    @cached_property
    def lines(self) -> Geometries:
        return to_lines(self.curves) if self.corners else self.base_lines

    @cached_property
    def base_lines(self) -> Geometries:
        return inner_lines(self.base)

    @cached_property
    def anchors(self) -> Points:
        """The point by which an edit names each stretch."""
        return middles(self.base_lines).round(SAVED_DIGITS)

    def stretches_along(self, lines: Geometries) -> list[int]:
        """Those that make up these edges of the plain map."""
        return np.flatnonzero(lie_on(middles(self.lines), lines)).tolist()

    def stretches_at(self, points: Sequence[complex]) -> list[int]:
        """A point that is on no stretch any more gives none."""
        if not (points and self.base.inner_indices):
            return []
        _, found = shapely.STRtree(self.base_lines).query_nearest(_spots(points), SNAP, all_matches=False)
        return found.tolist()

    def stretches_of(self, edits: Sequence[Edit]) -> list[int]:
        """One for each. Version 1 named a merge by where its edge was after the corners had moved."""
        if not edits:
            return []
        either = shapely.STRtree(np.concatenate([self.base_lines, self.lines]))
        return (either.nearest(_spots([edit.at for edit in edits])) % len(self.lines)).tolist()

    def flip(self, stretch: int, side: float) -> Edit:
        """The edit that wants a stretch's lock on that side of it: 1 is left."""
        anchor = complex(self.anchors[stretch])
        return Edit("flip", anchor, anchor + 1j * side * heading_of(self.base.inner_edges[stretch].curve))

    def side_of(self, flip: Edit, stretch: int) -> float:
        heading = heading_of(self.base.inner_edges[stretch].curve)
        return 1.0 if ((flip.to - flip.at) / heading).imag > 0 else -1.0


def heading_of(curve: Curve) -> complex:
    """At its middle."""
    return complex(curve.pose_at(np.array(curve.length / 2))[1])


def _spots(points: Sequence[complex]) -> Geometries:
    return shapely.points(to_xy(np.array(points)))


def _with_end_at(curve: Curve, new: complex) -> Curve:
    """A smooth curve keeps its headings at both ends, so that its row still flows through the corners."""
    if not curve.bulges.any() or np.abs(curve.kinks).max(initial=0) > _SMOOTH or curve.closed:
        return Curve(np.append(curve.points[:-1], new), curve.bulges)
    middle, heading = curve.pose_at(np.array(curve.length / 2))
    swing = (new - curve.start) / (curve.end - curve.start)
    points = np.array([curve.start, curve.start + (middle - curve.start) * swing, new])
    return spline(points, np.array([curve.headings(0)[0], heading * swing, curve.headings(1)[-1]]))


class FlipSide(NamedTuple):
    edge: int  # of the plain map
    side: float  # 1 is left


def flip_sides(drawn: DraftMap, plain: Tiling) -> dict[Edit, FlipSide]:
    """For each flip whose edge is still on that map."""
    flips, found = drawn.draft.edits_of("flip"), {}
    lines = inner_lines(plain) if flips else ()
    for flip, stretch in zip(flips, drawn.stretches_of(flips), strict=True):
        away = shapely.distance(lines, to_point(complex(middles(drawn.lines[[stretch]])[0])))
        if away.min() < SNAP:
            edge = plain.inner_indices[away.argmin()]
            found[flip] = FlipSide(edge, drawn.side_of(flip, stretch) * _way(drawn, stretch, plain, edge))
    return found


def flipped(drawn: DraftMap, edge: int, side: float) -> DraftMap:
    """With the wish that this edge of its plain map has its lock on that side, in place of any earlier one."""
    plain = drawn.plain
    earlier = [flip for flip, asked in flip_sides(drawn, plain).items() if asked.edge == edge]
    stretches = drawn.stretches_along(to_lines([plain.edges[edge].curve]))
    longest = max(stretches, key=lambda stretch: drawn.curves[stretch].length)
    flip = drawn.flip(longest, side * _way(drawn, longest, plain, edge))
    return drawn.with_draft(edits=(*(edit for edit in drawn.draft.edits if edit not in earlier), flip))


def side_reached(joiner: Joiner, edge: int) -> float:
    """1 if the edge's lock reaches left, -1 if right, and 0 if it has none."""
    if edge not in joiner.redrawn:
        return 0
    return 1 if join([joiner.plain.edges[edge].curve, joiner.redrawn[edge].reversed()]).area > -COINCIDENT else -1


def _way(drawn: DraftMap, stretch: int, plain: Tiling, edge: int) -> float:
    """1 if a stretch runs the same way as the edge that it is part of, and -1 if against it."""
    curve, middle = plain.edges[edge].curve, complex(middles(drawn.lines[[stretch]])[0])
    along = to_lines([curve])[0].project(to_point(middle), normalized=True)
    heading = complex(curve.pose_at(np.array(along * curve.length))[1])
    return 1.0 if (heading / heading_of(drawn.curves[stretch])).real > 0 else -1.0
