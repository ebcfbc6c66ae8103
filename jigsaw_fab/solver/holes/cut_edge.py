"""The edge of a cut, whatever the colours on its two sides. It is sharp, and the edge of a shadow is soft."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.detect.best_paths import STEP_PX, snap
from jigsaw_fab.solver.raster import TINY, WHITE, Array, blur, depth, mask_of, rescale, sample, shrink

_SIZE = 125  # pixels across a piece, for which the other lengths hold
_FINE, _BROAD, _ALONG = 0.9, 3.5, 2.0  # pixels of blur: across a cut's edge, across a shadow's, and along either
_SOFT = np.array([1.2, 0.4, 0.4])  # of the broad slope is taken off. A JPEG blurs colour, so less of that is
_ALL_SOFT = np.array([1.2, 1.0, 1.0])  # the same in judging, where a soft edge must count for nothing
_CHROMA, _MIDDLE_GREY, _DARKEST = 1.7, 70, 20  # chroma's weight; and lightnesses by which a shadow leaves it as it is
_FAINT, _CLEAR, _BEYOND_CLEAR = 0.5, 6.0, 0.15  # Lab units a pixel; an edge that is more than clear gains so little
_LEAD = 16  # steps that the broad blur needs on each side
_BANDS = ((6, 8, 4), (3, 3, 3))  # pixels inward and outward that an outline may move in each pass, and its smoothing
_STIFFNESS = 0.3
_NEAR, _GRAIN = 2.0, 1.5  # pixels from an outline; and of a blur that takes out grain
_BESIDE, _UNLIKE = 0.05, 10.0  # piece sizes to each side of an outline; and Lab units between the colours there
_SHADED, _MOST = 0.6, 0.9  # what lightness counts for, since a shadow changes it; and a quantile
_DENT, SLIT, _DENT_STEP = (75, 3), (120, 6), 0.01  # degrees that an outline turns, over so many steps of a piece size


def _in_lab(view: Array, piece_size: float) -> Array:
    """At the working size and in CIELAB, with chroma scaled so that a shadow hardly changes it."""
    lab: Array = cv2.cvtColor(shrink(view, _SIZE / piece_size).astype(np.float32) / WHITE, cv2.COLOR_RGB2Lab)
    lab[..., 1:] *= _CHROMA * _MIDDLE_GREY / (lab[..., :1] + _DARKEST)
    return lab


def onto_cut(view: Array, outline: Array, piece_size: float) -> Array:
    lab = _in_lab(view, piece_size)
    outline, unit = rescale(outline, view, lab), min(piece_size / _SIZE, 1)
    for inward, outward, smoothing in _BANDS:
        offsets = np.arange(-inward * unit, outward * unit, STEP_PX)

        def merit(_: int, points: Array, normals: Array, offsets: Array = offsets) -> Array:
            edge = np.log(_sharp_slopes(lab, points, normals, offsets, _SOFT) + _FAINT)
            return np.minimum(edge, np.log(_CLEAR)) + _BEYOND_CLEAR * edge

        [outline] = snap([outline], merit, offsets, smoothing=smoothing, stiffness=_STIFFNESS)
    return rescale(outline, lab, view)


def edge_along(view: Array, outline: Array, piece_size: float) -> Array:
    """At each point of an outline, in Lab units for each pixel."""
    lab = _in_lab(view, piece_size)
    points = rescale(outline, view, lab)
    offsets = np.arange(-_NEAR, _NEAR + STEP_PX, STEP_PX)
    return _sharp_slopes(lab, points, ring.normals(points), offsets, _ALL_SOFT).max(axis=1)


def contrast_along(view: Array, outline: Array, piece_size: float) -> float:
    """The share of an outline that has different colours on its two sides. Across a cut, the art carries on."""
    lab = blur(_in_lab(view, piece_size), _GRAIN)
    sides = outline + ring.normals(outline) * piece_size * np.array([[-_BESIDE], [_BESIDE]])
    within, beyond = sample(lab, rescale(sides, view, lab))
    return float((np.linalg.norm((within - beyond) * (_SHADED, 1, 1), axis=1) > _UNLIKE).mean())


def variety_in(view: Array, outline: Array, piece_size: float) -> tuple[float, float]:
    """How far most of what it holds strays from its usual chroma, and from its usual lightness."""
    lab = blur(_in_lab(view, piece_size), _GRAIN)
    inside = depth(mask_of(rescale(outline, view, lab), lab.shape))
    colors = lab[inside >= min(_BESIDE * min(piece_size, _SIZE), inside.max() / 2)]
    strays = colors - np.median(colors, axis=0)
    return float(np.quantile(np.hypot(*strays[:, 1:].T), _MOST)), float(np.quantile(abs(strays[:, 0]), _MOST))


def dents_of(outline: Array, piece_size: float, kind: tuple[float, int] = _DENT) -> Array:
    """Its sharp corners that point inward. A usual piece has none."""
    angle, reach = kind
    points = ring.stepped(outline, _DENT_STEP * piece_size)
    bend = -ring.turning(points, reach)
    return points[ring.peaks(bend) & (bend > np.radians(angle))]


def _sharp_slopes(lab: Array, points: Array, normals: Array, offsets: Array, soft: Array) -> Array:
    wider = offsets[0] + STEP_PX * np.arange(-_LEAD, len(offsets) + _LEAD)
    colors = ring.smooth(sample(lab, points[:, None] + normals[:, None] * wider), _ALONG)
    fine, broad = (
        gaussian_filter1d(colors, blur / STEP_PX, 1, order=1, mode="nearest") / STEP_PX for blur in (_FINE, _BROAD)
    )
    sharp = (fine * (fine - soft * broad)).sum(axis=2) / np.sqrt((fine * fine).sum(axis=2) + TINY)
    return np.maximum(sharp, 0)[:, _LEAD:-_LEAD]
