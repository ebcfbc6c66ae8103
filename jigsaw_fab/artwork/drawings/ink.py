"""Which pixels of a rendered drawing belong to its shape. A cover is each pixel's share of ink, from 0 to 1."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from jigsaw_fab.artwork.drawings.renderer import Pixels

Cover = NDArray[np.float32]
Mask = NDArray[np.bool_]

_FAINT = 8  # of 255: an area that differs less from the paper is not seen
_NEAR = np.ones((5, 5), np.uint8)  # from any pixel on an edge, this reaches both full ink and bare paper
_NEXT = np.ones((3, 3), np.uint8)
_LINE_ART_GAP = 0.004  # of the drawing's size: lines that end this near each other enclose an area
_BAND = 1 / 8  # of the drawing's size: a wider stroke is a shape, and not a line round one


def cover_of(levels: Pixels) -> Cover:
    """Each pixel's level against the ink beside it, so that pale paint and hairlines count as fully as black."""
    flat = cv2.morphologyEx(levels, cv2.MORPH_OPEN, _NEAR)
    seen = np.asarray(cv2.subtract(levels, flat * (flat < _FAINT)))
    cover: Cover = np.divide(seen, np.maximum(cv2.dilate(seen, _NEAR), 1), dtype=np.float32)
    cover[cv2.erode(seen, _NEAR) > 0] = 1
    return cover


def opacity(image: Pixels) -> Pixels:
    return np.ascontiguousarray(image[..., 3])


def rim_color(image: NDArray[Any]) -> NDArray[Any]:
    """What most of the picture's rim shows, which is taken as its ground."""
    return np.asarray(np.median(np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]]), axis=0))


def contrast(image: Pixels, behind: Pixels) -> Pixels:
    """How much each pixel differs from a colour, or from another image, that it is laid over."""
    red, green, blue, _ = cv2.split(cv2.absdiff(image, np.broadcast_to(behind, image.shape).copy()))
    return np.asarray(cv2.multiply(cv2.max(cv2.max(red, green), blue), opacity(image), scale=1 / 255), np.uint8)


def with_holes_filled(cover: Cover) -> Cover:
    inside = _solid(cover >= 0.5)
    return np.maximum(cover, cv2.erode(inside.astype(np.uint8), _NEXT, borderValue=0))


def enclosed(lines: Mask, fills: Mask) -> Mask:
    """The areas that line art goes round. A hole in a filled shape is not one, though it may have a line too."""
    gap, band = (share * max(lines.shape) for share in (_LINE_ART_GAP, _BAND))
    if _grown(_shrunk(lines, band / 2), band / 2).sum() > lines.sum() / 2:
        return np.zeros_like(lines)
    sealed = _grown(lines, gap)
    inside, filled = _shrunk(_solid(sealed), gap + 1), _solid(fills)
    _, faces = cv2.connectedComponents((inside & ~lines & ~filled).astype(np.uint8), connectivity=4)
    roomy = np.unique(faces[~sealed])
    return _grown(np.isin(faces, roomy[roomy > 0]), gap) & inside


def _solid(mask: Mask) -> Mask:
    flooded = np.pad(mask, 1).astype(np.uint8)
    cv2.floodFill(flooded, None, (0, 0), 2)
    return flooded[1:-1, 1:-1] != 2


def _grown(mask: Mask, reach: float) -> Mask:
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5) <= reach


def _shrunk(mask: Mask, reach: float) -> Mask:
    return ~_grown(np.pad(~mask, 1, constant_values=True), reach)[1:-1, 1:-1]
