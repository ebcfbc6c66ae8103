"""Undoing a camera's lean, which the walls of a hole give away."""

from typing import NamedTuple

import cv2
import numpy as np

from jigsaw_fab.geometry.polylines import from_xy, to_xy
from jigsaw_fab.solver.raster import Array

_WIDEST_LENS, _USUAL_LENS = 0.72, 1.1  # focal lengths over the longer side: a phone's, and one zoomed in a little
_MOST_LEAN = np.sin(np.radians(35))
_LEAST_LEAN = np.sin(np.radians(3))  # less changes no length by as much as its own error would


class Camera(NamedTuple):
    thickness: float  # of the puzzle, in the pixels of the picture
    focal_length: float | None  # in pixels, if the picture says


def lean_of(camera: Camera, shape: tuple[int, ...], place: complex, shift: complex) -> complex:
    """Its sine, pointing at the spot under the camera, from how far the paper appears shifted at this place."""
    off_centre, seen = place - _centre(shape), shift / camera.thickness
    # Walls also show off centre. Of the lenses that it may have been, take the one that needs the least lean.
    lenses = 1 / camera.focal_length if camera.focal_length else np.linspace(0, 1 / _WIDEST_LENS / max(shape), 12)
    leans = np.atleast_1d(off_centre * lenses - seen)
    lean = leans[abs(leans).argmin()]
    return complex(lean * min(1, _MOST_LEAN / abs(lean))) if shift and abs(lean) > _LEAST_LEAN else 0


def levelling(camera: Camera, shape: tuple[int, ...], lean: complex) -> Array:
    """The homography to what a level camera would see. The picture keeps its width, measured through its middle."""
    centre, focal_length = _centre(shape), camera.focal_length or _USUAL_LENS * max(shape)
    lens = np.array([[focal_length, 0, centre.real], [0, focal_length, centre.imag], [0, 0, 1]])
    axis = -1j * np.sign(lean) * np.arcsin(abs(lean))
    turned = lens @ cv2.Rodrigues(np.array([axis.real, axis.imag, 0.0]))[0] @ np.linalg.inv(lens)
    left, right = carried(centre + np.array([-0.5, 0.5]) * shape[1], turned)
    scale = shape[1] / abs(right - left)
    return np.diag([scale, scale, 1]) @ turned


def carried(points: Array, homography: Array) -> Array:
    return from_xy(cv2.perspectiveTransform(to_xy(points)[None].astype(float), homography)[0])


def _centre(shape: tuple[int, ...]) -> complex:
    return complex(shape[1] - 1, shape[0] - 1) / 2
