"""Undoing a camera's lean. The cut walls suggest one, and it is believed only if the puzzle's rows bear it out."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from jigsaw_fab.solver.holes.signs import thin_lines
from jigsaw_fab.solver.raster import TINY, Array, blur, carried, gradient, window

_WIDEST_LENS, _LENSES = 0.72, (1.1, 1.9, 3.2)  # focal lengths over the longer side: a phone's, and zoomed or cropped
_MOST_LEAN = np.sin(np.radians(35))
_LEAST_LEAN = np.sin(np.radians(3))  # less changes no length by as much as its own error would

_SIZE, _REACH = 100, 4  # pixels across a piece at which rows are read; and piece sizes round the hole
_MOST_POINTS, _ON_A_CUT = 6000, 0.93  # the second is a quantile of how thin a line each pixel is on
_ALONG = 2.5  # pixels over which a cut's heading is read
_ASLANT = np.radians(15)  # how far that may stray from a row's
_BIN, _PILES = 0.0075, (2, 20)  # piece sizes; and bins of blur, for a row and for what lies round it
_TURNS = np.radians(np.arange(-8, 8.1, 0.5))  # at which rows are sought, about their rough heading
_BORNE_OUT = 1.07  # times as straight, that the rows must become


class Camera(NamedTuple):
    thickness: float  # of the puzzle, in the pixels of the picture
    focal_length: float | None  # in pixels, if the picture says
    ruler: tuple[complex, complex]  # two points whose real distance is known


def lean_of(camera: Camera, shape: tuple[int, ...], place: complex, shift: complex) -> complex:
    """Its sine, pointing at the spot under the camera, from how far the paper appears shifted at this place."""
    off_centre, seen = place - _centre(shape), shift / camera.thickness
    # Walls also show off centre. Of the lenses that it may have been, take the one that needs the least lean.
    lenses = 1 / camera.focal_length if camera.focal_length else np.linspace(0, 1 / _WIDEST_LENS / max(shape), 12)
    leans = np.atleast_1d(off_centre * lenses - seen)
    lean = leans[abs(leans).argmin()]
    return complex(lean * min(1, _MOST_LEAN / abs(lean))) if abs(lean) > _LEAST_LEAN else 0


def levelling(camera: Camera, image: Array, lean: complex, place: complex, piece_size: float) -> Array | None:
    """The homography to what a level camera would see, if it makes the cuts round a place line up better."""
    lenses = [camera.focal_length] if camera.focal_length else [lens * max(image.shape) for lens in _LENSES]
    ways = [_turned(camera, image.shape, lean, lens) for lens in lenses]
    points, normals = _on_cuts(image, place, piece_size)
    if len(points) < 2:
        return None
    levelled = (carried(points, way) for way in ways)
    merits = [_in_rows(each * points.std() / each.std() / piece_size, normals) for each in levelled]
    return ways[np.argmax(merits)] if max(merits) > _BORNE_OUT * _in_rows(points / piece_size, normals) else None


def _turned(camera: Camera, shape: tuple[int, ...], lean: complex, focal_length: float) -> Array:
    """The ruler keeps its length."""
    centre = _centre(shape)
    lens = np.array([[focal_length, 0, centre.real], [0, focal_length, centre.imag], [0, 0, 1]])
    axis = -1j * np.sign(lean) * np.arcsin(abs(lean))
    turned = lens @ cv2.Rodrigues(np.array([axis.real, axis.imag, 0.0]))[0] @ np.linalg.inv(lens)
    [scale] = abs(np.diff(camera.ruler) / np.diff(carried(np.array(camera.ruler), turned)))
    return np.diag([scale, scale, 1]) @ turned


def _centre(shape: tuple[int, ...]) -> complex:
    return complex(shape[1] - 1, shape[0] - 1) / 2


def _on_cuts(image: Array, place: complex, piece_size: float) -> tuple[Array, Array]:
    """Points on the thin lines round a place, and the way across each line."""
    view, origin, zoom = window(image, np.array([place]), _REACH * piece_size, piece_size / _SIZE)
    thin = blur(thin_lines(view, piece_size / zoom), 1)
    across, down = gradient(thin)
    doubled = (across + 1j * down) ** 2
    rows, columns = np.nonzero(thin > np.quantile(thin, _ON_A_CUT))
    rows, columns = (each[:: len(each) // _MOST_POINTS + 1] for each in (rows, columns))
    normals = np.sqrt(blur(doubled.real, _ALONG) + 1j * blur(doubled.imag, _ALONG))[rows, columns]
    return origin + zoom * (columns + 1j * rows), normals / (abs(normals) + TINY)


def _in_rows(points: Array, normals: Array) -> float:
    """How much they pile up when seen along the rows and along the columns."""
    heading, piles = np.exp(1j * np.angle((normals**4).sum()) / 4), np.zeros(len(_TURNS))
    for way in (heading, 1j * heading):
        own = points[abs((normals / way).real) > np.cos(_ASLANT)]
        for number, turn in enumerate(_TURNS if len(own) else ()):
            levels = (own / way * np.exp(1j * turn)).real / _BIN
            counts = np.bincount(np.rint(levels - levels.min()).astype(int)).astype(float)
            fine, broad = (gaussian_filter1d(counts, width, mode="constant") for width in _PILES)
            piles[number] += (np.maximum(fine - broad, 0) ** 2).sum()
    return float(piles.max())
