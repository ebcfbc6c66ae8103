"""The pieces in one picture."""

from itertools import islice

import cv2
import numpy as np

from jigsaw_fab.solver.background import find_background
from jigsaw_fab.solver.blobs import rough_outlines
from jigsaw_fab.solver.choosing import ranked_outlines, unlike_any, unseen_share
from jigsaw_fab.solver.evidence import weigh
from jigsaw_fab.solver.looks import looks_along
from jigsaw_fab.solver.pieces import Piece
from jigsaw_fab.solver.raster import Array, rescale, shrink
from jigsaw_fab.solver.tracing import settle, trace

_WORKING_SIZE = 150  # pixels across a piece; more shows only the cardboard's fibres
_STRICTNESS = (8.0, 4.0, 2.0, 1.0, 0.7)  # no one threshold suits both a pale piece and the JPEG noise around a bright one
_CUT_OFF = 0.04  # of an outline along the picture's edge; less is a piece that just reaches it


def find_pieces(image: Array, number: int) -> list[list[Piece]]:
    """For each piece in the RGB picture of this number, the readings of its outline, the likeliest first."""
    background = find_background(image)
    if background is None:
        return []
    view = shrink(image, _WORKING_SIZE / background.piece_size)
    size = background.piece_size * len(view) / len(image)
    evidence = weigh(view, background, size)
    mat = cv2.resize(background.mat.astype(np.uint8), view.shape[1::-1]) > 0
    traced, tried = [], []
    for strictness in _STRICTNESS:
        rough = unlike_any(rough_outlines(evidence, mat, size, strictness), tried, 0.025 * size)
        tried += rough
        traced.append(trace(view, evidence.strangeness / max(strictness, 1), rough, size))
    ranked = ranked_outlines(traced, evidence)
    ranked.sort(key=lambda outlines: (outlines[0].mean().imag // (1.5 * size), outlines[0].mean().real))
    readings = (
        Piece(
            number,
            rescale(outline, view, image),
            looks_along(view, outline, size),
            unseen_share(outline, evidence),
            _share_at_edge(outline, view) > _CUT_OFF,
        )
        for outline in settle(view, evidence.plain, [outline for outlines in ranked for outline in outlines], size)
    )
    return [list(islice(readings, len(outlines))) for outlines in ranked]


def _share_at_edge(outline: Array, image: Array) -> float:
    height, width = image.shape[:2]
    return float((np.minimum.reduce([outline.real, outline.imag, width - outline.real, height - outline.imag]) < 3).mean())
