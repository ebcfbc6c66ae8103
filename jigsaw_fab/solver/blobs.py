"""From evidence to one rough outline for each piece, parting pieces that touch."""

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.evidence import Evidence
from jigsaw_fab.solver.raster import Array, borders, depth, filled, morph, parts, typical_area

SMALLEST_PIECE = 0.12  # of the typical area; less is dust
_THINNEST = 0.13  # half a width, in piece sizes; less is a hair or the edge of the mat
_MAY_BE_TWO = 1.45  # typical areas
_WIDEST_CONTACT = 0.13  # half of it, in piece sizes; a piece's own waist is wider


def rough_outlines(evidence: Evidence, mat: Array, piece_size: float, strictness: float) -> list[Array]:
    closed = morph(evidence.barrier(strictness) & mat, cv2.MORPH_CLOSE, 0.012 * piece_size)
    labels, boxes = parts(morph(filled(closed), cv2.MORPH_OPEN, 0.03 * piece_size))
    if len(boxes) < 2:
        return []
    typical = min(typical_area(boxes[:, 4]), 1.2 * piece_size**2)
    outlines = []
    for label in np.flatnonzero(boxes[:, 4] > SMALLEST_PIECE * typical):
        left, top, width, height, _ = boxes[label]
        box = slice(top, top + height), slice(left, left + width)
        blob, gaps = np.pad(labels[box] == label, 1), np.pad(~evidence.darker[box] & ~closed[box], 1)
        for piece in _parted(blob, gaps, typical):
            outline = ring.positive(max(borders(piece), key=cv2.contourArea)[:, 0] @ np.array([1, 1j]))
            if depth(piece).max() > _THINNEST * np.sqrt(typical):
                outlines.append(outline + complex(left - 1, top - 1))
    return outlines


def _parted(blob: Array, gaps: Array, typical: float) -> list[Array]:
    """A blob as the pieces that it is made of: it is worn away until it falls apart."""
    if blob.sum() < _MAY_BE_TWO * typical:
        return [blob]
    size = np.sqrt(typical)
    solid = blob & ~morph(gaps, cv2.MORPH_OPEN, 0.03 * size)
    inside = depth(solid)
    for radius in np.arange(1, _WIDEST_CONTACT * size):
        labels, boxes = parts(inside > radius)
        cores = np.flatnonzero(boxes[:, 4] > 0.4 * max(size - 3.5 * radius, 0.4 * size) ** 2)
        if len(cores) > 1:
            nearest = distance_transform_edt(~np.isin(labels, cores), return_distances=False, return_indices=True)
            owner = labels[tuple(nearest)]
            shares = [filled(morph(solid & (owner == core), cv2.MORPH_OPEN, 0.03 * size)) for core in cores]
            return [piece for share in shares if share.any() for piece in _parted(share, gaps, typical)]
    return [blob]
