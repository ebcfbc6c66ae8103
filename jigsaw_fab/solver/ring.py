"""Closed outlines as arrays of points."""

import cv2
import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from jigsaw_fab.geometry.polylines import from_xy, to_points, to_xy
from jigsaw_fab.solver.raster import TINY, Array, borders

_FEWEST_POINTS = 32  # so that even a crumb has a shape
_NORMAL_BLUR = 2  # points: evens out the steps between pixels
_WOBBLE_POINTS, _WOBBLE_BLUR = 100, 3  # points to a piece size, and those that wobble is measured over
_PEAK_WINDOW = 9  # points: closer peaks count as one


def of_mask(mask: Array) -> Array:
    """Round its largest part."""
    return _positive(from_xy(max(borders(mask), key=cv2.contourArea)[:, 0]))


def of_polygon(shape: shapely.Polygon) -> Array:
    return _positive(to_points(shape.exterior)[:-1])


def polygon(ring: Array) -> shapely.Polygon:
    return shapely.Polygon(to_xy(ring))


def area(ring: Array) -> float:
    return float((ring.conj() * np.roll(ring, -1)).imag.sum() / 2)


def length(ring: Array) -> float:
    return float(abs(np.roll(ring, -1) - ring).sum())


def resample(ring: Array, count: int) -> Array:
    closed = np.append(ring, ring[0])
    along = np.append(0, np.cumsum(abs(np.diff(closed))))
    return np.interp(np.linspace(0, along[-1], count, endpoint=False), along, closed)


def stepped(ring: Array, step: float) -> Array:
    """With its points about that far apart."""
    return resample(ring, max(round(length(ring) / step), _FEWEST_POINTS))


def smooth(ring: Array, sigma: float) -> Array:
    return gaussian_filter1d(ring, sigma, axis=0, mode="wrap")


def smooth_unshrunk(ring: Array, sigma: float) -> tuple[Array, Array]:
    """The points, and the way out at each. Smoothing twice and adding back the loss keeps a knob's size."""
    once = smooth(ring, sigma)
    return 2 * once - smooth(once, sigma), outward(once)


def tangents(ring: Array) -> Array:
    step = np.roll(ring, -1) - np.roll(ring, 1)
    return step / np.maximum(abs(step), TINY)


def outward(ring: Array) -> Array:
    return -1j * tangents(ring)


def normals(ring: Array) -> Array:
    """The way out of a ring that may be rough."""
    return outward(smooth(ring, _NORMAL_BLUR))


def wobble(ring: Array, piece_size: float) -> float:
    """The mean distance from a smoothed ring, in piece sizes. A die or a laser leaves next to none."""
    points = stepped(ring, piece_size / _WOBBLE_POINTS)
    smoothed, ways_out = smooth_unshrunk(points, _WOBBLE_BLUR)
    return float(abs(((points - smoothed) * ways_out.conj()).real).mean() / piece_size)


def reading_place(ring: Array, row_height: float) -> tuple[float, float]:
    """Its row and its x, by which rings are listed."""
    middle = ring.mean()
    return middle.imag // row_height, middle.real


def turning(ring: Array, reach: int) -> Array:
    """The angle between the chords to the points `reach` before and after each point; convex is positive."""
    return np.angle((np.roll(ring, -reach) - ring) * (ring - np.roll(ring, reach)).conj())


def peaks(values: Array) -> Array:
    """Which of the values around a ring are the highest in their neighbourhood."""
    return values == maximum_filter1d(values, _PEAK_WINDOW, mode="wrap")


def _positive(ring: Array) -> Array:
    """Turned, if need be, so that its area is positive."""
    return ring if area(ring) > 0 else ring[::-1]
