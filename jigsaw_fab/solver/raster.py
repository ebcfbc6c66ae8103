"""Small operations on pictures and masks."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from jigsaw_fab.geometry.polylines import from_xy, to_xy

Array = NDArray[Any]

CHANNELS = 3
WHITE = 255  # levels
TINY = 1e-9  # keeps a divisor from being 0
_SOBEL_GAIN = 8  # what the kernel gives for a slope of 1
_FRACTION_BITS = 4  # OpenCV draws between pixels in fixed point
_AREA_POWER = 0.75  # under 1, so that one huge part does not outweigh all the others


def shrink(image: Array, factor: float) -> Array:
    """Smaller by `factor`; a picture is never enlarged."""
    if factor >= 1:
        return image
    height, width = image.shape[:2]
    size = max(round(width * factor), 1), max(round(height * factor), 1)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def rescale(points: Array, source: Array, target: Array) -> Array:
    """The same places in a picture of another size."""
    x = (points.real + 0.5) * target.shape[1] / source.shape[1] - 0.5
    y = (points.imag + 0.5) * target.shape[0] / source.shape[0] - 0.5
    return x + 1j * y


def carried(points: Array, matrix: Array) -> Array:
    """By a 3 × 3 homography, or by a 2 × 3 affine map."""
    homography = matrix if len(matrix) == 3 else np.vstack([matrix, [0, 0, 1]])
    return from_xy(cv2.perspectiveTransform(to_xy(points)[None], homography)[0])


def margins(points: Array, image: Array) -> Array:
    """Each point's distance from the edge of the picture."""
    height, width = image.shape[:2]
    return np.min([points.real, points.imag, width - points.real, height - points.imag], axis=0)


def blur(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image.astype(np.float32, copy=False), (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)


def channel_sum(image: Array) -> Array:
    return cv2.transform(image, np.ones((1, CHANNELS), np.float32))


def gradient(image: Array) -> list[Array]:
    """The change across and the change down, in levels per pixel."""
    return [cv2.Sobel(image, cv2.CV_32F, dx, dy, scale=1 / _SOBEL_GAIN) for dx, dy in ((1, 0), (0, 1))]


def slope(image: Array) -> Array:
    """How fast the colour changes, in levels per pixel."""
    across, down = gradient(image)
    return np.sqrt(channel_sum(across * across + down * down) / CHANNELS)


def morph(mask: Array, operation: int, radius: float) -> Array:
    width = 2 * max(round(radius), 1) + 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))
    return cv2.morphologyEx(mask.astype(np.uint8), operation, disc) > 0


def borders(mask: Array) -> list[Array]:
    """The outer border of each part, as OpenCV's contours."""
    return list(cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0])


def filled(mask: Array) -> Array:
    return cv2.drawContours(np.zeros(mask.shape, np.uint8), borders(mask), -1, (1,), cv2.FILLED) > 0


def parts(mask: Array) -> tuple[Array, Array]:
    """A label for each pixel, 0 outside the mask, and each label's area, which is 0 for that one."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    areas = stats[:, cv2.CC_STAT_AREA]
    areas[0] = 0
    return labels, areas


def overlap(one: Array, other: Array) -> float:
    """The share of their union that two masks have in common."""
    return float((one & other).sum() / max((one | other).sum(), 1))


def depth(mask: Array) -> Array:
    """Each pixel's distance from the outside of the mask."""
    return cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)


def framed_depth(mask: Array) -> Array:
    """The same, with all beyond the picture outside too."""
    return depth(np.pad(mask, 1))[1:-1, 1:-1]


def sample(image: Array, points: Array) -> Array:
    """The colours at a two-dimensional array of points, between pixels too."""
    x, y = points.real.astype(np.float32), points.imag.astype(np.float32)
    return cv2.remap(image, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def box_around(points: Array, margin: int) -> tuple[tuple[slice, slice], complex]:
    """The rows and columns that hold these points, and the place of their first pixel."""
    left, top = (max(int(axis.min()) - margin, 0) for axis in (points.real, points.imag))
    right, bottom = (max(int(axis.max()), 0) + margin + 1 for axis in (points.real, points.imag))
    return (slice(top, bottom), slice(left, right)), complex(left, top)


def window(image: Array, points: Array, margin: float, zoom: float) -> tuple[Array, complex, float]:
    """The picture round these points, about `zoom` times smaller. With it, its origin and its exact zoom."""
    box, corner = box_around(points, round(margin))
    zoom = max(zoom, 1)
    view = image[box] if zoom == 1 else cv2.resize(image[box], None, None, 1 / zoom, 1 / zoom, cv2.INTER_AREA)
    return view.astype(np.float32), corner + (zoom - 1) / 2 * (1 + 1j), zoom


def draw_filled(outline: Array, shape: tuple[int, ...]) -> Array:
    """From 0 outside to `WHITE` inside, with soft edges."""
    corners = np.rint(to_xy(outline) * 2**_FRACTION_BITS).astype(np.int32)
    return cv2.fillPoly(np.zeros(shape[:2], np.uint8), [corners], (WHITE,), cv2.LINE_AA, _FRACTION_BITS)


def mask_of(outline: Array, shape: tuple[int, ...]) -> Array:
    return draw_filled(outline, shape) > WHITE // 2


def typical_area(areas: Array) -> float:
    """A median in which large parts count for more, so that dust does not count."""
    ordered = np.sort(areas)
    weight = np.cumsum(ordered**_AREA_POWER)
    return float(ordered[np.searchsorted(weight, weight[-1] / 2)])
