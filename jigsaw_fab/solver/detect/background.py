"""What the pieces lie on: where it is, and its colour under the light of each place.

A surface is a connected stretch of flat colour, and whatever lies on it makes a hole in it. Surfaces are
sought at several limits of flatness, and the one with the most holes is the background.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from jigsaw_fab.solver.raster import TINY, Array, blur, borders, filled, morph, parts, shrink, slope, typical_area

BLACK_LIFT = 4  # levels added to a background, since black has no hue of its own

_VIEW_PX = 1000  # the longer side of the view in which the background is sought
_LEAST_PIECE_PX = 45  # smaller pieces blur into each other, and call for a larger view
_AMPLE_PIECE_PX = 1.5 * _LEAST_PIECE_PX  # what that view aims at
_MOST_ZOOM = 3.5  # of that view over the first

_NOISE_BLUR = 1.0  # pixels
_CALM_SHARE = 0.2  # the flattest share of a view shows its noise
_CALM_MARGIN = 3  # times that noise is still flat
_LEAST_CALM = 0.7  # levels per pixel, for a picture without noise
_LAXER = (1, 1.6, 2.5, 4, 6.5)  # multiples of the calm slope, each tried as the limit of flatness
_ABOUT_AS_GOOD = 0.9  # of the best surface's merit
_SMALLEST_SURFACE = 0.03  # of the view
_THINNEST_HOLE = 3  # half a width, in pixels; less is a line
_SMALLEST_HOLE = 4e-5  # of the view: a piece among 5,000 is larger
_LARGEST_HOLE = 0.4  # of the view: a mat on a table is larger
_CRUMB = 0.2  # of the typical hole's area
_MAT_MARGIN = 2  # pixels

_SPECK = 0.3  # piece sizes across; a smaller hole is part of the surface
_WIDEST_LEAK = 0.03  # half of it, in piece sizes
_HUE_BLUR = 1.5  # pixels
_HUE_SLACK, _HUE_MEDIANS = 4, 4  # bare background strays in hue by at most these levels plus these medians
_COLOR_HALVINGS = 3  # the light changes slowly, so the colour is kept at an eighth of the view
_COARSE_WEIGHT = 0.01  # against 1 for a known pixel: a coarser level counts only where little is known


@dataclass(frozen=True)
class Background:
    """The arrays cover the whole picture, at a low resolution."""

    color: Array  # as it would be without the pieces
    bare: Array  # where it is seen for certain
    mat: Array  # how far it reaches
    piece_size: float  # a first estimate, in the picture's own pixels


def find_background(image: Array) -> Background | None:
    """The even surface with the most things lying on it, if there is one."""
    scale = _VIEW_PX / max(image.shape)
    found = _find(image, scale)
    if found and scale < 1 and found.piece_size * scale < _LEAST_PIECE_PX:
        return _find(image, min(_AMPLE_PIECE_PX / found.piece_size, _MOST_ZOOM * scale))
    return found


def _find(image: Array, scale: float) -> Background | None:
    view = shrink(image, scale)
    steepness = slope(blur(view, _NOISE_BLUR))
    calm = max(_CALM_MARGIN * float(np.quantile(steepness, _CALM_SHARE)), _LEAST_CALM)
    surfaces = [surface for factor in _LAXER for surface in _surfaces(steepness < calm * factor)]
    holes = [_holes(surface) for surface in surfaces]
    merits = [np.sqrt(areas).sum() for areas in holes]
    if not any(merits):
        return None
    # The strictest limit that does about as well leaks least into pale pieces.
    best = next(index for index, merit in enumerate(merits) if merit >= _ABOUT_AS_GOOD * max(merits))
    size = np.sqrt(typical_area(holes[best]))
    bare = _of_one_hue(_without_leaks(surfaces[best], size), view, size)
    color = spread(view, bare, _COLOR_HALVINGS)
    return Background(color, bare, _mat(surfaces[best]), size * len(image) / len(view))


def _surfaces(flat: Array) -> list[Array]:
    """The two largest flat parts, since a table may be larger than the mat on it."""
    labels, areas = parts(flat)
    return [labels == label for label in np.argsort(-areas)[:2] if areas[label] > _SMALLEST_SURFACE * flat.size]


def _holes(surface: Array) -> Array:
    """The areas of the solid things that a surface surrounds."""
    _, areas = parts(morph(filled(surface) & ~surface, cv2.MORPH_OPEN, _THINNEST_HOLE))
    areas = areas[(areas > _SMALLEST_HOLE * surface.size) & (areas < _LARGEST_HOLE * surface.size)]
    return areas[areas > _CRUMB * typical_area(areas)] if len(areas) else areas


def _mat(surface: Array) -> Array:
    hull = cv2.convexHull(np.concatenate(borders(surface)))
    mat = cv2.fillConvexPoly(np.zeros(surface.shape, np.uint8), hull, (1,))
    return morph(mat, cv2.MORPH_DILATE, _MAT_MARGIN)


def _without_leaks(surface: Array, piece_size: float) -> Array:
    """Less the smooth art that it reached through a faint stretch of some piece's edge."""
    holes, hole_areas = parts(~surface)
    with_specks = (hole_areas < (_SPECK * piece_size) ** 2)[holes]
    labels, areas = parts(morph(with_specks, cv2.MORPH_ERODE, _WIDEST_LEAK * piece_size))
    is_large = areas >= min(piece_size**2, areas.max())
    wide = is_large[labels] & (labels > 0) & surface
    return wide if wide.any() else surface


def _of_one_hue(surface: Array, view: Array, piece_size: float) -> Array:
    """Less the places whose hue differs from that of the surface within half a piece of them."""
    halvings = round(np.log2(piece_size)) - 1
    bare = surface
    for _ in range(2):  # the second time, those places no longer taint their surroundings
        broad = spread(view, bare, halvings) + BLACK_LIFT
        difference = view - broad + BLACK_LIFT
        hue = np.linalg.norm(np.cross(difference, broad), axis=2) / np.linalg.norm(broad, axis=2)
        hue = blur(hue, _HUE_BLUR)
        bare = surface & (hue <= _HUE_SLACK + _HUE_MEDIANS * np.median(hue[surface]))
    return bare


def spread(view: Array, known: Array, halvings: int) -> Array:
    """The known colours, smoothed by halving the view this often, and carried on under whatever hides them."""
    weight = known.astype(np.float32)
    levels: list[Array] = [np.dstack([view * weight[..., None], weight])]
    while min(levels[-1].shape[:2]) > 2:
        levels.append(cv2.pyrDown(levels[-1]))
    total = levels[-1].sum(axis=(0, 1), keepdims=True)
    color = total[..., :-1] / np.maximum(total[..., -1:], TINY)
    for level in reversed(levels[halvings:]):
        coarse = cv2.resize(color, level.shape[1::-1])
        color = (level[..., :-1] + _COARSE_WEIGHT * coarse) / (level[..., -1:] + _COARSE_WEIGHT)
    return cv2.resize(color, view.shape[1::-1])
