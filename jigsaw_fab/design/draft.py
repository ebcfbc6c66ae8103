"""What a puzzle was drawn from, kept so that it can be edited."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.guides.guides import NO_GUIDES, CutGuides
from jigsaw_fab.design.layouts import Seams
from jigsaw_fab.design.shapes.whimsies import Whimsy, parts_of
from jigsaw_fab.geometry.chains import all_rounded
from jigsaw_fab.geometry.curve import SAVED_DIGITS, Curve, Flags, Points
from jigsaw_fab.geometry.polylines import Geometries, to_lines, to_points, to_xy
from jigsaw_fab.model.strands import SNAP
from jigsaw_fab.model.tiling import Tiling


class Edit(NamedTuple):
    """What a maker did by hand, by its place on the seams as the layout drew them.

    A merge and a flip are `at` a point on an edge, and a flip reaches `to` a point on one side of it.
    A corner was moved from the one place to the other.
    """

    kind: Literal["merge", "flip", "corner"]
    at: complex
    to: complex


@dataclass(frozen=True)
class Draft:
    outline: tuple[Curve, ...]
    seams: Seams
    wall: float  # that its joints were drawn for
    whimsies: tuple[Whimsy, ...] = ()
    erased: tuple[complex, ...] = ()  # a point on each edge that went because a piece could not stand alone
    edits: tuple[Edit, ...] = ()  # in order
    by_hand: bool = False  # its cuts have been worked on, so its request alone would not give them again
    splits: tuple[Curve, ...] = ()  # further seams: in the clearings round whimsies, and across oversized pieces
    guides: CutGuides = NO_GUIDES
    hand_cuts: tuple[Curve, ...] = ()  # further seams, which the maker drew across pieces
    regions: tuple[tuple[str, shapely.Geometry], ...] = ()  # a map's, roughly: each piece takes the id of one

    def edits_of(self, kind: str) -> list[Edit]:
        return [edit for edit in self.edits if edit.kind == kind]

    def placed(self, shift: complex = 0, scale: float = 1) -> "Draft":
        """Scaled and then shifted. It is for one that has no regions."""

        def moved(curves: Sequence[Curve]) -> tuple[Curve, ...]:
            return tuple(all_rounded([curve.placed(shift, scale) for curve in curves]))

        sites = None if self.seams.sites is None else scale * self.seams.sites + shift
        return replace(
            self,
            outline=moved(self.outline),
            seams=Seams(list(moved(self.seams.curves)), sites),
            whimsies=tuple(each.scaled(scale).moved(shift) for each in self.whimsies),
            erased=tuple(scale * place + shift for place in self.erased),
            edits=tuple(each._replace(at=scale * each.at + shift, to=scale * each.to + shift) for each in self.edits),
            splits=moved(self.splits),
            guides=self.guides.placed(shift, scale),
            hand_cuts=moved(self.hand_cuts),
        )

    @property
    def boundary(self) -> tuple[Curve, ...]:
        """The outline, with a hole for each whimsy, and an island in that for each counter."""
        return self.outline + tuple(
            loop for part in parts_of(self.whimsies) for loop in (part.loop.reversed(), *part.counters)
        )


def inner_lines(plain: Tiling) -> Geometries:
    return to_lines([edge.curve for edge in plain.inner_edges])


def middles(lines: Geometries) -> Points:
    return to_points(shapely.line_interpolate_point(lines, 0.5, normalized=True))


def lie_on(points: Points, lines: Geometries) -> Flags:
    found, _ = shapely.STRtree(lines).query(shapely.points(to_xy(points)), "dwithin", SNAP)
    return np.isin(np.arange(len(points)), found)


def erased_between(before: Tiling, after: Tiling) -> tuple[complex, ...]:
    """The middle of each edge that is gone."""
    if len(before.ids) == len(after.ids):
        return ()
    points = middles(inner_lines(before))
    return tuple(points[~lie_on(points, inner_lines(after))].round(SAVED_DIGITS).tolist())
