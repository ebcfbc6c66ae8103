"""Figures first: a layout's cells give way round each whimsy, and pieces are laid afresh in that clearing."""

from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.shapes.cutouts import footprint
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.chains import all_rounded, ends_of, reaching
from jigsaw_fab.geometry.curve import Curve, Ints, Points
from jigsaw_fab.geometry.partition import Partition
from jigsaw_fab.geometry.polylines import Geometries, to_lines, to_points
from jigsaw_fab.geometry.softening import softened
from jigsaw_fab.model.tiling import OUTSIDE, Tiling
from jigsaw_fab.model.topology import build_map

_ROUNDS = 10  # in which new cells settle
_SCRAP = 0.05  # of the largest share of a clearing that a piece had


class Clearings(NamedTuple):
    seams: list[Curve]  # those of the layout that still stand
    cells: Geometries  # that gave way
    corners: Points  # at which their walls ended

    @classmethod
    def of(cls, draft: Draft) -> "Clearings":
        seams = reaching(draft.seams.curves, shapely.total_bounds(to_lines(draft.outline)))
        if not (figures := [each for each in draft.whimsies if each.clearing]):
            return cls(seams, np.empty(0, object), np.empty(0, complex))
        cells = build_map(draft.outline, seams)
        reaches = [each.clearing for each in figures]
        _, near = shapely.STRtree(cells.polygons).query([footprint(each.parts) for each in figures], "dwithin", reaches)
        is_cleared = np.isin(np.arange(len(cells.ids)), near)
        curves = [edge.curve for edge in cells.inner_edges]
        is_gone = is_cleared[[(edge.left, edge.right) for edge in cells.inner_edges]].reshape(-1, 2).all(axis=1)
        is_gone &= ~draft.guides.follows(curves)
        standing = list(compress(curves, ~is_gone))
        # On a plain border, a wall does better to end squarely than where another did.
        ends = [edge.curve for edge in cells.edges if edge.right == OUTSIDE and edge.curve.bulges.any()]
        return cls(standing, cells.polygons[is_cleared], np.unique(ends_of([*standing, *ends])))

    def among(self, tiling: Tiling) -> Ints:
        """Its pieces that lie in a clearing."""
        return np.unique(shapely.STRtree(self.cells).query(shapely.point_on_surface(tiling.polygons), "intersects")[0])

    def cuts_across(self, faces: Geometries, before: Geometries, draft: Draft, pitch: float) -> list[Curve]:
        """They part the layout's own sites, if it has any. Otherwise the pieces are like those that were there before.

        With a pitch of 0, they are as large as the cells were.
        """
        cuts, tree, sites = list[Curve](), shapely.STRtree(self.cells), draft.seams.sites
        for face in (part for each in faces for part in polygons_of(shapely.make_valid(each))):
            own = None if sites is None else sites[shapely.contains_xy(face, sites.real, sites.imag)]
            usual = pitch**2 or np.median(shapely.area(self.cells[tree.query(face, "intersects")]))
            if (count := round(face.area / usual) if own is None else len(own)) > 1:
                partition = Partition(face, np.sqrt(face.area / count), draft.guides.keep_out_area)
                own = (
                    partition.settled(partition.spread(_middles(before, face)[:count], count), _ROUNDS)
                    if own is None
                    else own
                )
                cuts += partition.walls(own, self.corners)
        cuts = all_rounded(softened(cuts) if any(seam.bulges.any() for seam in draft.seams.curves) else cuts)
        return list(compress(cuts, ~draft.guides.trespass(to_lines(cuts))))


def _middles(pieces: Geometries, face: shapely.Polygon) -> Points:
    """Of their shares of the face, the largest first."""
    shares = shapely.intersection(shapely.make_valid(pieces[shapely.intersects(face, pieces)]), face)
    areas = shapely.area(shares)
    return to_points(
        shapely.centroid(shares[np.argsort(-areas)][: np.count_nonzero(areas > _SCRAP * areas.max(initial=0))])
    )
