"""What the pieces lie on: where it is, and its colour under the light of each place."""

from dataclasses import dataclass

import cv2
import numpy as np

from jigsaw_fab.solver.raster import Array, blur, borders, filled, morph, parts, shrink, slope, typical_area

_VIEW_PX = 1000  # the longer side of the view in which the background is sought
_SMALLEST_HOLE = 1.2e-4  # of the view: a piece among 2,000 is larger
_LARGEST_HOLE = 0.4  # of the view: a mat on a table is larger


@dataclass(frozen=True)
class Background:
    """The arrays cover the whole picture, at a low resolution."""

    color: Array  # as it would be without the pieces
    bare: Array  # where it is seen for certain
    mat: Array  # how far it reaches
    piece_size: float  # a first estimate, in the picture's own pixels


def find_background(image: Array) -> Background | None:
    """The even surface with the most things lying on it, if there is one."""
    view = shrink(image, _VIEW_PX / max(image.shape))
    steepness = slope(blur(view, 1.0))
    surfaces = [surface for limit in _flatness_limits(steepness) for surface in _surfaces(steepness < limit)]
    holes = [_holes(surface) for surface in surfaces]
    merits = [np.sqrt(areas).sum() for areas in holes]
    if not any(merits):
        return None
    # The strictest limit that does about as well leaks least into pale pieces.
    best = next(index for index, merit in enumerate(merits) if merit >= 0.9 * max(merits))
    bare = morph(surfaces[best], cv2.MORPH_ERODE, 1)
    hull = cv2.convexHull(np.concatenate(borders(surfaces[best])))
    mat = cv2.fillConvexPoly(np.zeros(bare.shape, np.uint8), hull, (1,))
    size = np.sqrt(typical_area(holes[best])) * image.shape[0] / view.shape[0]
    return Background(_spread(view, bare), bare, morph(mat, cv2.MORPH_DILATE, 2), float(size))


def _flatness_limits(steepness: Array) -> list[float]:
    calm = max(2.5 * float(np.quantile(steepness, 0.2)), 0.7)
    return [calm * factor for factor in (1, 1.6, 2.5, 4, 6.5)]


def _surfaces(flat: Array) -> list[Array]:
    labels, boxes = parts(flat)
    return [labels == label for label in np.argsort(-boxes[:, 4])[:2] if boxes[label, 4] > 0.03 * flat.size]


def _holes(surface: Array) -> Array:
    """The areas of the solid things that a surface surrounds."""
    areas = parts(morph(filled(surface) & ~surface, cv2.MORPH_OPEN, 3))[1][:, 4]
    areas = areas[(areas > _SMALLEST_HOLE * surface.size) & (areas < _LARGEST_HOLE * surface.size)]
    return areas[areas > 0.2 * typical_area(areas)] if len(areas) else areas


def _spread(view: Array, known: Array) -> Array:
    """The known colours, smoothed, and carried on under whatever hides them."""
    weight = known.astype(np.float32)
    levels = [np.dstack([view * weight[..., None], weight])]
    while min(levels[-1].shape[:2]) > 2:
        levels.append(cv2.pyrDown(levels[-1]))
    total = levels[-1].sum(axis=(0, 1))
    color = np.full((1, 1, 3), total[:3] / max(total[3], 1e-9), np.float32)
    for level in levels[:2:-1]:
        coarse = cv2.resize(color, level.shape[1::-1])
        color = (level[..., :3] + 0.1 * coarse) / (level[..., 3:] + 0.1)
    return cv2.resize(color, view.shape[1::-1])
