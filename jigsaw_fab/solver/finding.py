"""The pieces in one picture."""

import cv2
import numpy as np

from jigsaw_fab.solver.background import find_background
from jigsaw_fab.solver.blobs import rough_outlines
from jigsaw_fab.solver.choosing import best_outlines, unseen_share
from jigsaw_fab.solver.evidence import weigh
from jigsaw_fab.solver.pieces import Piece, edge_colors
from jigsaw_fab.solver.raster import Array, rescale, shrink
from jigsaw_fab.solver.tracing import settle, trace

_WORKING_SIZE = 150  # pixels across a piece; more shows only the cardboard's fibres
_STRICTNESS = (4.0, 2.0, 1.0)  # no one threshold suits both a pale piece and the JPEG noise around a bright one
_CUT_OFF = 0.04  # of an outline along the picture's edge; less is a piece that just reaches it


def find_pieces(image: Array, number: int) -> list[Piece]:
    """The pieces in the RGB picture of this number, in reading order."""
    background = find_background(image)
    if background is None:
        return []
    view = shrink(image, _WORKING_SIZE / background.piece_size)
    size = background.piece_size * len(view) / len(image)
    evidence = weigh(view, background, size)
    mat = cv2.resize(background.mat.astype(np.uint8), view.shape[1::-1]) > 0
    traced = []
    for strictness in _STRICTNESS:
        rough = rough_outlines(evidence, mat, size, strictness)
        traced += trace(view, evidence.strangeness / strictness, rough, size)
    outlines = settle(view, evidence.shadowy, best_outlines(traced, evidence), size)
    outlines.sort(key=lambda outline: (outline.mean().imag // (1.5 * size), outline.mean().real))
    return [
        Piece(
            number,
            rescale(outline, view, image),
            edge_colors(view, outline, size),
            unseen_share(outline, evidence),
            _share_at_edge(outline, view) > _CUT_OFF,
        )
        for outline in outlines
    ]


def _share_at_edge(outline: Array, image: Array) -> float:
    height, width = image.shape[:2]
    return float((np.minimum.reduce([outline.real, outline.imag, width - outline.real, height - outline.imag]) < 3).mean())
