"""The pieces in one picture: find the background, outline what is not it, rank the outlines and settle them."""

import cv2
import numpy as np

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.detect.background import find_background
from jigsaw_fab.solver.detect.blobs import rough_outlines
from jigsaw_fab.solver.detect.edges import settle, trace
from jigsaw_fab.solver.detect.evidence import Evidence, Strictness, weigh
from jigsaw_fab.solver.detect.ranking import ranked_outlines, unlike_any, unseen_share
from jigsaw_fab.solver.detect.readings import Reading, looks_along
from jigsaw_fab.solver.raster import Array, margins, rescale, shrink

_WORKING_SIZE = 150  # pixels across a piece; more shows only the cardboard's fibres
# No one threshold suits glare, the JPEG noise around a bright piece, and a pale piece alike.
_STRICTNESS = (
    Strictness(8, 8),
    Strictness(4, 4),
    Strictness(20, 2.5),
    Strictness(2, 2),
    Strictness(1, 1),
    Strictness(1, 0.7, grey=True),
)
_SAME_OUTLINE = 0.025  # piece sizes; a rough outline this near an earlier one is not traced again
_ROW_HEIGHT = 1.5  # piece sizes; pieces are listed row by row
_AT_EDGE = 3  # pixels from the picture's edge
_CUT_OFF = 0.04  # of an outline along the picture's edge; less is a piece that just reaches it


def find_pieces(image: Array, number: int) -> list[list[Reading]]:
    """For each piece in the RGB picture of this number, the readings of its outline, the likeliest first."""
    background = find_background(image)
    if background is None:
        return []
    view = shrink(image, _WORKING_SIZE / background.piece_size)
    size = background.piece_size * len(view) / len(image)
    evidence = weigh(view, background, size)
    mat = cv2.resize(background.mat.astype(np.uint8), view.shape[1::-1]) > 0
    ranked = ranked_outlines(_traced(view, evidence, mat, size), evidence)
    ranked.sort(key=lambda own: ring.reading_place(own[0][0], _ROW_HEIGHT * size))

    outlines = [outline for own in ranked for outline, _ in own]
    likeliest = np.cumsum([0, *map(len, ranked)])[:-1].tolist()
    settled = iter(settle(view, evidence.plain, outlines, likeliest, size))

    def reading(outline: Array, merit: float) -> Reading:
        return Reading(
            image=number,
            outline=rescale(outline, view, image),
            looks=looks_along(view, outline, size),
            merit=merit,
            unseen=unseen_share(outline, evidence),
            cut_off=bool((margins(outline, view) < _AT_EDGE).mean() > _CUT_OFF),
        )

    found = [[reading(next(settled), merit) for _, merit in own] for own in ranked]
    # A sliver of some picture can turn inside out as it settles.
    return [own for own in found if all(ring.area(each.outline) > 0 for each in own)]


def _traced(view: Array, evidence: Evidence, mat: Array, piece_size: float) -> list[list[Array]]:
    """For each strictness, the outlines that no earlier one gave."""
    traced = []
    tried: list[Array] = []
    for strictness in _STRICTNESS:
        rough = rough_outlines(evidence, mat, piece_size, strictness)
        new = unlike_any(rough, tried, _SAME_OUTLINE * piece_size)
        tried += new
        traced.append(trace(view, evidence.strangeness / strictness.color, new, piece_size))
    return traced
