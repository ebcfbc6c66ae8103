"""The ideal pieces that the lines of a cut file would give, with its bridges closed and its kerf allowance undone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.artwork.drawings.linework import Line
from jigsaw_fab.geometry.curve import Curve, Points
from jigsaw_fab.model.cut_map import CutMap, map_cuts
from jigsaw_fab.model.gaps import likely_bridges, stated_bridges
from jigsaw_fab.model.legend import BORDER_LAYER, FRAME_LAYER, LONGEST_RUN_OUT, PEG_LAYER, Legend
from jigsaw_fab.model.rims import ideal_rims
from jigsaw_fab.model.strands import SNAP
from jigsaw_fab.wording import counted

_FURTHEST = 100_000  # mm from the origin
_LONGEST_CUT = 2_000_000  # mm in all: a hundred sheets' worth
TOO_LARGE = "is too large: over 100 m across, or over 2 km of cut"


class CutPieces(NamedTuple):
    found: CutMap | None  # None if the lines enclose nothing
    legend: Legend  # moved as the cuts have been
    notices: list[str]


def is_too_large(lines: Sequence[Line]) -> bool:
    length = sum(np.abs(np.diff(line.points)).sum() for line in lines)
    return length > _LONGEST_CUT or any(np.abs(line.points).max() > _FURTHEST for line in lines)


def without_frame(lines: list[Line], stated: Legend | None) -> list[Line]:
    """A tray's frame that is cut round the puzzle is no piece of it."""
    return [line for line in lines if not (stated and FRAME_LAYER in line.layers)]


def cut_pieces(lines: Sequence[Line], stated: Legend | None) -> CutPieces:
    legend, notices = stated or Legend(), []
    on_rim = [legend.spread or not {BORDER_LAYER, PEG_LAYER}.isdisjoint(line.layers) for line in lines]
    rim = [line.points for line, is_rim in zip(lines, on_rim, strict=True) if is_rim]
    inner = [line.points for line, is_rim in zip(lines, on_rim, strict=True) if not is_rim]
    legend = legend.following(rim)
    rim += stated_bridges(rim, legend.rim_bridges)
    inner += stated_bridges(inner, legend.bridges)
    if lines and not stated and (guessed := likely_bridges(rim + inner)):
        inner += guessed
        usual = np.median([abs(last - first) for first, last in guessed])
        notices.append(f"{counted(len(guessed), 'gap')} of about {usual:.1f} mm were read as holding bridges.")
    return CutPieces(_pieces_between(rim, inner, legend.offset) if lines else None, legend, notices)


def _pieces_between(rim: list[Points], inner: list[Points], offset: float) -> CutMap | None:
    """The ideal pieces, for a rim that is drawn so far outside them."""
    rims = ideal_rims(rim, offset, mitred=bool(inner))
    if not (lines := rims.lines + inner) or not (found := map_cuts(lines)):
        return None
    solid = np.flatnonzero(~rims.is_waste(shapely.point_on_surface(found.tiling.polygons))).tolist()
    # A cut runs on from the ideal border to the drawn one.
    stray = [run for run in found.stray if Curve.through(run).length > LONGEST_RUN_OUT * abs(offset) + SNAP]
    return CutMap(found.tiling.part(solid), stray) if solid else None
