"""Closed outlines as arrays of points."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from jigsaw_fab.solver.raster import Array


def area(ring: Array) -> float:
    return float((ring.conj() * np.roll(ring, -1)).imag.sum() / 2)


def length(ring: Array) -> float:
    return float(abs(np.roll(ring, -1) - ring).sum())


def resample(ring: Array, count: int) -> Array:
    closed = np.append(ring, ring[0])
    along = np.append(0, np.cumsum(abs(np.diff(closed))))
    return np.interp(np.linspace(0, along[-1], count, endpoint=False), along, closed)


def smooth(ring: Array, sigma: float) -> Array:
    return gaussian_filter1d(ring, sigma, axis=0, mode="wrap")


def tangents(ring: Array) -> Array:
    step = np.roll(ring, -1) - np.roll(ring, 1)
    return step / np.maximum(abs(step), 1e-9)


def outward(ring: Array) -> Array:
    return -1j * tangents(ring)


def wobble(ring: Array, sigma: float) -> Array:
    """Each point's distance from a smoothed ring that has not shrunk."""
    once = smooth(ring, sigma)
    return abs(((ring - 2 * once + smooth(once, sigma)) * outward(once).conj()).real)


def turning(ring: Array, reach: int) -> Array:
    """The angle between the chords to the points `reach` before and after each point; convex is positive."""
    return np.angle((np.roll(ring, -reach) - ring) * (ring - np.roll(ring, reach)).conj())


def positive(ring: Array) -> Array:
    """Turned, if need be, so that its area is positive."""
    return ring if area(ring) > 0 else ring[::-1]
