"""What makes a place across a rough outline the piece's true edge."""

import os
import cv2
import numpy as np
from scipy.spatial import KDTree

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.raster import Array, box_around, channel_sum, sample
from jigsaw_fab.solver.snapping import STEP, across, snap
E=lambda k,d:float(os.environ.get(k,d))
_STRANGE_COST = 0.1  # for each step of a piece's colour that is left outside
_BLUR_STEPS = 4  # an edge's blur carries a piece's colour this far out
_DIRECTIONS = 16
_NEIGHBOURS = 7
_OUTSIDE = np.arange(3, 19, 2)  # steps beyond the edge at which the surroundings are compared


def trace(image: Array, strangeness: Array, outlines: list[Array], piece_size: float) -> list[Array]:
    """Each outline on the strong edges that leave the least of a piece outside."""
    offsets = np.arange(-max(0.055 * piece_size, 4) - 1, 3.1, STEP)

    def merit(_: int, points: Array, normals: Array) -> Array:
        places = points[:, None] + normals[:, None] * offsets
        strange = np.clip(_read(strangeness, places) - 1, 0, 1)
        beyond = np.cumsum(strange[:, ::-1], axis=1)[:, ::-1]
        left_out = np.pad(beyond[:, _BLUR_STEPS:], ((0, 0), (0, _BLUR_STEPS)))
        return _edges(_read(image, places)) - _STRANGE_COST * left_out

    return snap(outlines, merit, offsets, smoothing=3.0, stiffness=E('S1',0.2))


def settle(image: Array, plain: Array, outlines: list[Array], piece_size: float) -> list[Array]:
    """Each outline where what lies outside it looks as it does outside the other edges that face that way.

    Beside a piece's face lie its cut wall and its shadow. The strongest edge jumps between the three as the
    art changes, but the wall and the shadow are the same for all pieces nearby.
    """
    if not outlines:
        return []
    reach = max(round(E('R',0.04) * piece_size / STEP), 6)
    looked_at = STEP * np.arange(-reach, int(E('O',5)) + 1 + _OUTSIDE[-1])
    offsets = looked_at[: -_OUTSIDE[-1]]
    middles = ring.as_pairs(np.array([outline.mean() for outline in outlines]))
    neighbours = KDTree(middles).query(middles, list(range(1, min(_NEIGHBOURS, len(outlines)) + 1)))[1]

    def merit(index: int, points: Array, normals: Array) -> Array:
        colors = _read(image, points[:, None] + normals[:, None] * looked_at)
        direction = np.angle(normals) / (2 * np.pi) * _DIRECTIONS
        usual, share = np.median(surroundings[neighbours[index]], axis=0), (direction % 1)[:, None, None]
        before, after = (usual[(np.floor(direction).astype(int) + k) % _DIRECTIONS] for k in (0, 1))
        expected = (before + share * (after - before)).astype(np.float32)
        unlike = sum(
            np.log1p(channel_sum((colors[:, step : step + len(offsets)] - expected[:, None, k]) ** 2) / (3 * E('T',8)**2))
            for k, step in enumerate(_OUTSIDE)
        )
        shadow = _read(plain, points[:, None] + normals[:, None] * (offsets - 2))
        taken_in = cv2.blur(np.clip(shadow, 0, 1), (5, 1))
        return _edges(colors)[:, : len(offsets)] - E('W',1) * unlike / len(_OUTSIDE) - E('W2',1) * taken_in - E('W3',0.04) * np.maximum(offsets, 0)

    for _ in range(int(E('N',3))):
        surroundings = np.stack([_surroundings(image, outline) for outline in outlines])
        outlines = snap(outlines, merit, offsets, smoothing=E('SM',3.0), stiffness=E('S2',0.3))
    return outlines


def _surroundings(image: Array, outline: Array) -> Array:
    """For each direction, the usual colours at each distance outside the edges that face it."""
    points, normals = across(outline, 2.0)
    colors = _read(image, points[:, None] + normals[:, None] * STEP * _OUTSIDE)
    directions = np.exp(-2j * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS)
    facing = np.argsort(-(directions[:, None] * normals).real, axis=1)[:, : len(points) // _DIRECTIONS + 1]
    return np.median(colors[facing], axis=1)


def _edges(colors: Array) -> Array:
    """The merit of the change of colour along each row. It is a logarithm, so that faint edges count too."""
    smooth = cv2.GaussianBlur(colors, (0, 0), 1.0, borderType=cv2.BORDER_REPLICATE)
    change = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, ksize=1, scale=0.5 / STEP, borderType=cv2.BORDER_REPLICATE)
    return np.log(np.sqrt(channel_sum(change * change) / 3) + 3)


def _read(image: Array, places: Array) -> Array:
    box, origin = box_around(places, 3)
    return sample(image[box].astype(np.float32), places - origin)
