"""What a cut costs where. The layout, the merging, the locks and the whimsies all ask this."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Curve, Flags, Floats
from jigsaw_fab.geometry.polylines import Geometries, to_lines, to_polygon, to_polygons
from jigsaw_fab.model.tiling import Tiling

_FLATNESS = 0.03  # mm
_ON_LINE = 0.1  # mm
_SAMPLES = (np.arange(12) + 0.5) / 12  # along a cut
_MOSTLY = 0.4  # of an edge, for it to count as one of the picture's


class KeepOut(NamedTuple):
    """A face, or a place that the maker has named."""

    kind: Literal["face", "place", "thin"]  # the last is a model's hole, or a place too thin for a joint
    parts: tuple[Curve, ...]  # loops that no cut enters: the whole, or each feature
    surround: Curve  # the loop that scattered whimsies keep out of
    is_whole: bool = True  # otherwise it is too large for one piece, and its parts are only its middle
    features: tuple[Curve, ...] = ()  # a face's bare eyes and mouth


@dataclass(frozen=True)
class CutGuides:
    keep_outs: tuple[KeepOut, ...] = ()
    lines: tuple[Curve, ...] = ()  # the picture's edges, for cuts to follow

    def __bool__(self) -> bool:
        return bool(self.keep_outs or self.lines)

    def placed(self, shift: complex, scale: float = 1) -> "CutGuides":
        def moved(curves: tuple[Curve, ...]) -> tuple[Curve, ...]:
            return tuple(curve.placed(shift, scale) for curve in curves)

        keep_outs = (
            each._replace(
                parts=moved(each.parts), surround=each.surround.placed(shift, scale), features=moved(each.features)
            )
            for each in self.keep_outs
        )
        return CutGuides(tuple(keep_outs), moved(self.lines))

    @property
    def loops(self) -> list[Curve]:
        return [loop for each in self.keep_outs for loop in each.parts]

    @cached_property
    def keep_out_area(self) -> shapely.Geometry:
        return _area(self.loops)

    @cached_property
    def surrounds(self) -> shapely.Geometry:
        return _area([each.surround for each in self.keep_outs])

    def trespass(self, cuts: Geometries) -> Flags:
        return shapely.intersects(self.keep_out_area, cuts)

    def costs(self, cuts: Sequence[Curve]) -> Floats:
        """Of each: without limit if it enters a keep-out, 1 in the open, and down to 0 along the picture's edges."""
        if not (self and cuts):
            return np.ones(len(cuts))
        lines = to_lines(cuts, _FLATNESS)
        samples = shapely.line_interpolate_point(lines[:, None], _SAMPLES, normalized=True)
        along = shapely.dwithin(self._lines, samples, _ON_LINE).mean(axis=1)
        return np.where(self.trespass(lines), np.inf, 1 - along)

    def follows(self, cuts: Sequence[Curve]) -> Flags:
        return self.costs(cuts) < 1 - _MOSTLY if self.lines else np.zeros(len(cuts), bool)

    def spared(self, tiling: Tiling, engraved: shapely.Geometry) -> list[bool]:
        """For each keep-out, whether it lies on the puzzle with no cut through it and nothing engraved on it."""
        if not self.keep_outs:
            return []
        cuts = shapely.STRtree(to_lines([edge.curve for edge in tiling.inner_edges], _FLATNESS))
        whole = to_polygon(tiling.outline, _FLATNESS)

        def is_spared(spot: KeepOut) -> bool:
            # The parts have a margin, so a cut that only grazes one has missed what matters.
            area = _area(spot.parts).buffer(-_ON_LINE)
            # In a profile that is cut out, the nose reaches the border.
            within = shapely.centroid([_area([each]) for each in spot.features] or [area])
            is_marked = len(cuts.query(area, "intersects")) or area.intersects(engraved)
            return spot.is_whole and bool(shapely.contains(whole, within).all()) and not is_marked

        return list(map(is_spared, self.keep_outs))

    @cached_property
    def _lines(self) -> shapely.Geometry:
        lines = shapely.MultiLineString(list(to_lines(self.lines, _FLATNESS)))
        shapely.prepare(lines)
        return lines


NO_GUIDES = CutGuides()


def _area(loops: Sequence[Curve]) -> shapely.Geometry:
    area = shapely.union_all(shapely.make_valid(to_polygons([[loop] for loop in loops], _FLATNESS)) if loops else [])
    shapely.prepare(area)
    return area
