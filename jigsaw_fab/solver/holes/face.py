"""The picture for a missing piece, in the colours that its neighbours have."""

import cv2
import numpy as np

from jigsaw_fab.solver.detect.background import spread
from jigsaw_fab.solver.holes.hole import Hole
from jigsaw_fab.solver.raster import CHANNELS, WHITE, Array, blur, carried, depth, mask_of, morph

# Lengths, in piece sizes.
_WORN = 0.03  # the rim of a face, which is not the picture's colour
_BLUR = 0.03  # hides the dots of print, and what is left of any misalignment
_NEAR = 1.0  # colours further from the hole count for little
_LOCAL = 0.2  # over which what still differs at the rim is smoothed, and carried into the piece

_SAMPLE_STRIDE = 3  # pixels
_FIRMNESS = 60.0  # squared levels: where the neighbours show less variety, colours keep their contrast
_OUTLIER, _ROUNDS = 12.0, 4  # levels by which a cut or a gleam differs; and rounds of playing those down
_ALIASING = 0.45  # the blur before a picture is shrunk, in its new pixels


def face_from_box(hole: Hole, box: Array, homography: Array) -> Array:
    """The box's picture over the whole view."""
    zoom = abs(np.diff(carried(hole.outline.mean() + np.array([0, 1]), homography))[0])
    source = blur(box, _ALIASING * zoom) if zoom > 1.5 else box
    flags, size = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, hole.view.shape[1::-1]
    face = cv2.warpPerspective(source, homography, size, flags=flags, borderMode=cv2.BORDER_REFLECT).astype(np.float32)
    on_box = cv2.warpPerspective(np.ones(box.shape[:2], np.uint8), homography, size, flags=cv2.WARP_INVERSE_MAP) > 0
    if not (known := _faces(hole) & on_box).any():
        return _levels(face)
    weight = known.astype(np.float32)[..., None]
    share = np.maximum(blur(weight, _BLUR * hole.piece_size), 1e-3)[..., None]
    given, wanted = (blur(image * weight, _BLUR * hole.piece_size) / share for image in (face, hole.view))
    nearness = np.exp(-depth(~mask_of(hole.outline, known.shape)) / (_NEAR * hole.piece_size))
    grid = np.s_[::_SAMPLE_STRIDE, ::_SAMPLE_STRIDE]
    mixing = _mixing(*(each[grid][known[grid]] for each in (given, wanted, nearness)))
    rest = wanted - cv2.transform(given, mixing)
    is_usual = known & (np.linalg.norm(rest, axis=2) <= 2 * _OUTLIER + np.median(np.linalg.norm(rest[known], axis=1)))
    return _levels(cv2.transform(face, mixing) + spread(rest, is_usual, _halvings(hole)))


def face_from_neighbours(hole: Hole) -> Array:
    """Their colours, run together across the hole."""
    return _levels(spread(hole.view.astype(np.float32), _faces(hole), _halvings(hole) - 1))


def _faces(hole: Hole) -> Array:
    return morph(hole.seen, cv2.MORPH_ERODE, _WORN * hole.piece_size)


def _halvings(hole: Hole) -> int:
    return max(round(np.log2(_LOCAL * hole.piece_size)), 1)


def _mixing(given: Array, wanted: Array, nearness: Array) -> Array:
    """The 3 × 4 matrix that best takes these rows of colours to those."""
    weight = nearness
    for _ in range(_ROUNDS):
        share = (weight / weight.sum())[:, None]
        given_mean, wanted_mean = (share * given).sum(axis=0), (share * wanted).sum(axis=0)
        weighted, firm = (share * (given - given_mean)).T, _FIRMNESS * np.eye(CHANNELS)
        matrix = np.linalg.solve(weighted @ (given - given_mean) + firm, weighted @ (wanted - wanted_mean) + firm)
        offset = wanted_mean - given_mean @ matrix
        weight = nearness / (1 + ((given @ matrix + offset - wanted) ** 2).sum(axis=1) / _OUTLIER**2)
    return np.column_stack([matrix.T, offset])


def _levels(image: Array) -> Array:
    return np.rint(image).clip(0, WHITE).astype(np.uint8)
