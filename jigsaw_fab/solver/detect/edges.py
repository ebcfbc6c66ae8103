"""What makes a place across a rough outline the piece's true edge."""

from functools import partial

import cv2
import numpy as np
from scipy.spatial import KDTree

from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver.detect.best_paths import STEP_PX, across, snap
from jigsaw_fab.solver.raster import CHANNELS, Array, blur, box_around, channel_sum, sample

_EDGE_BLUR = 1.0  # steps
_FAINT_EDGE = 3  # levels for each pixel; weaker edges all have about the same merit
_STRONG_EDGE = 40.0  # levels for each pixel; a line in the art gains little by being stronger
_SMOOTHING = 3.0  # points, of an outline before it is moved
_SAMPLE_MARGIN = 3  # pixels that cubic interpolation needs

_TRACE_INWARD, _LEAST_TRACE_INWARD = 0.055, 4  # piece sizes, and pixels, that an outline may move
_TRACE_OUTWARD = 3.1  # pixels; a rough outline is seldom too small
_TRACE_STIFFNESS = 0.2  # merit for each step sideways
_STRANGE_COST = 0.1  # for each step of a piece's colour that is left outside
_BLUR_STEPS = 4  # an edge's blur carries a piece's colour this far out

_SETTLE_ROUNDS = 3  # each learns the surroundings from better outlines
_SETTLE_INWARD, _LEAST_SETTLE_INWARD = 0.04, 6  # piece sizes, and steps, that an outline may move in a round
_SETTLE_OUTWARD = 3  # steps
_SETTLE_STIFFNESS = 0.45  # merit for each step sideways
_OUTWARD_COST = 0.04  # for each pixel: it keeps an outline from creeping into the shadow
_JUST_INSIDE, _INSIDE_STEPS = 2, 5  # the depth in pixels, and the width, of a strip that must not be background
_NEIGHBOURS = 7  # pieces whose surroundings are pooled
_DIRECTIONS = 16  # that an edge may face
_EXAMPLE_SMOOTHING = 2.0  # points
_OUTSIDE = np.arange(3, 19, 2)  # steps beyond the edge at which the surroundings are compared
_OUTSIDE_WEIGHTS = np.linspace(15, 1, len(_OUTSIDE), dtype=np.float32) / 64  # the nearest count most; they sum to 1
_ALIKE = 8.0  # levels; a greater difference counts only by its logarithm


def trace(image: Array, strangeness: Array, outlines: list[Array], piece_size: float) -> list[Array]:
    """Each outline on the strong edges that leave the least of a piece outside."""
    inward = max(_TRACE_INWARD * piece_size, _LEAST_TRACE_INWARD) + 1
    offsets = np.arange(-inward, _TRACE_OUTWARD, STEP_PX)

    def merit(_: int, points: Array, normals: Array) -> Array:
        places = points[:, None] + normals[:, None] * offsets
        strange = np.clip(_read(strangeness, places) - 1, 0, 1)
        beyond = np.cumsum(strange[:, ::-1], axis=1)[:, ::-1]
        left_out = np.pad(beyond[:, _BLUR_STEPS:], ((0, 0), (0, _BLUR_STEPS)))
        return edge_merit(_read(image, places)) - _STRANGE_COST * left_out

    return snap(outlines, merit, offsets, smoothing=_SMOOTHING, stiffness=_TRACE_STIFFNESS)


def settle(image: Array, plain: Array, outlines: list[Array], examples: list[int], piece_size: float) -> list[Array]:
    """Each outline where what lies outside it looks as it does outside the other edges that face that way.

    Beside a piece's face lie its cut wall and its shadow. The strongest edge jumps between the three as the
    art changes, but the wall and the shadow are the same for all pieces nearby. They are learnt from
    the outlines that `examples` lists.
    """
    if not outlines:
        return []
    inward = max(round(_SETTLE_INWARD * piece_size / STEP_PX), _LEAST_SETTLE_INWARD)
    looked_at = STEP_PX * np.arange(-inward, _SETTLE_OUTWARD + 1 + _OUTSIDE[-1])
    offsets = looked_at[: -_OUTSIDE[-1]]
    middles = to_xy(np.array([outline.mean() for outline in outlines]))
    ranks = list(range(1, min(_NEIGHBOURS, len(examples)) + 1))
    _, neighbours = KDTree(middles[examples]).query(middles, ranks)

    def merit(surroundings: Array, index: int, points: Array, normals: Array) -> Array:
        colors = _read(image, points[:, None] + normals[:, None] * looked_at)
        usual = np.median(surroundings[neighbours[index]], axis=0)
        unlike = _unlikeness(colors, _expected(usual, normals))
        just_inside = _read(plain, points[:, None] + normals[:, None] * (offsets - _JUST_INSIDE))
        taken_in = cv2.blur(np.clip(just_inside, 0, 1), (_INSIDE_STEPS, 1))
        return edge_merit(colors)[:, : len(offsets)] - unlike - taken_in - _OUTWARD_COST * np.maximum(offsets, 0)

    for _ in range(_SETTLE_ROUNDS):
        learnt = np.stack([_surroundings(image, outlines[index]) for index in examples])
        outlines = snap(outlines, partial(merit, learnt), offsets, smoothing=_SMOOTHING, stiffness=_SETTLE_STIFFNESS)
    return outlines


def _surroundings(image: Array, outline: Array) -> Array:
    """For each direction, the usual colours at each distance outside the edges that face it."""
    points, normals = across(outline, _EXAMPLE_SMOOTHING)
    colors = _read(image, points[:, None] + normals[:, None] * STEP_PX * _OUTSIDE)
    directions = np.exp(-2j * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS)
    agreement = (directions[:, None] * normals).real
    facing = np.argsort(-agreement, axis=1)[:, : len(points) // _DIRECTIONS + 1]
    return np.median(colors[facing], axis=1)


def _expected(surroundings: Array, normals: Array) -> Array:
    """The surroundings for each normal, blended from those of the two nearest directions."""
    direction = np.angle(normals) / (2 * np.pi) * _DIRECTIONS
    whole, share = np.floor(direction).astype(int), (direction % 1)[:, None, None]
    before, after = surroundings[whole % _DIRECTIONS], surroundings[(whole + 1) % _DIRECTIONS]
    return (before + share * (after - before)).astype(np.float32)


def _unlikeness(colors: Array, expected: Array) -> Array:
    """For an edge at each place along each row: how far the colours beyond it are from those expected."""
    places = colors.shape[1] - _OUTSIDE[-1]
    unlike = np.zeros((len(colors), places), np.float32)
    for k, (step, weight) in enumerate(zip(_OUTSIDE, _OUTSIDE_WEIGHTS, strict=True)):
        difference = colors[:, step : step + places] - expected[:, None, k]
        unlike += weight * np.log1p(channel_sum(difference * difference) / (CHANNELS * _ALIKE**2))
    return unlike


def edge_merit(colors: Array) -> Array:
    """The merit of the change of colour along each row. It is a logarithm, so that faint edges count too."""
    smooth = blur(colors, _EDGE_BLUR)
    change = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, ksize=1, scale=0.5 / STEP_PX, borderType=cv2.BORDER_REPLICATE)
    edge = np.sqrt(channel_sum(change * change) / CHANNELS)
    return np.log(edge / (1 + edge / _STRONG_EDGE) + _FAINT_EDGE)


def _read(image: Array, places: Array) -> Array:
    box, origin = box_around(places, _SAMPLE_MARGIN)
    return sample(image[box].astype(np.float32), places - origin)
