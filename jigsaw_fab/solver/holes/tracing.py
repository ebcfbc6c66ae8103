"""From an even patch to the outline of all the paper that shows there, to a fraction of a pixel."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.detect.best_paths import STEP_PX, snap
from jigsaw_fab.solver.detect.edges import edge_merit
from jigsaw_fab.solver.detect.evidence import sharpness
from jigsaw_fab.solver.holes.paper import CLOSE, USUAL, Latitude, Paper, Patch, markings_in
from jigsaw_fab.solver.match.locks import clear_locks
from jigsaw_fab.solver.raster import (
    Array,
    blur,
    box_around,
    depth,
    filled,
    framed_depth,
    margins,
    mask_of,
    morph,
    overlap,
    parts,
    sample,
    window,
)

# No one latitude suits both a deep shadow and art that is nearly the paper's colour. True stops at sharp edges too.
_WAYS = (
    (CLOSE, False),
    (Latitude(0.04, 0.4, 0.2), False),
    (USUAL, False),
    (USUAL, True),
    (Latitude(0.08, 0.8, 0.5), False),
    (Latitude(0.08, 0.8, 0.5), True),
)
_ROUGH_RADIUS, _ROUGH_REACH = 18, 14  # pixels that a patch's radius is shrunk to; and radii within which a hole ends
_THREAD = 0.09  # radii: half the width of a cut that leads off from the hole
_LEAST_SHARP, _SHARP_QUANTILES = 1.5, 3  # an edge has these levels for each pixel, or this many times the paper's
_RAGGED = 0.0045  # piece sizes of wobble, beyond which a rough outline is not worth tracing
_MARKED, _PICTURED = 3.5, 9  # levels of markings that little paper has, and that none has
MOST_PIECES = 14  # in one hole
_SAME_OUTLINE = 0.985  # of their union that two rough outlines share

_SIZE_IN_RADII = 2.9  # a usual piece's size over the radius of the largest circle in it
WORKING_SIZE = 240  # pixels across a piece
_MARGIN = 0.35  # piece sizes round the outline
_MOVE, _LEAST_MOVE = 0.03, 3  # piece sizes, and pixels, that an outline may move either way
_STRAY_COST = 0.07  # merit, for each step of paper left outside, or of anything else taken in
_BLUR_STEPS = 3  # an edge's blur carries a colour this far across it
_SMOOTHING, _STIFFNESS = 1.5, 0.25  # as `snap` takes them

_JUST_OUTSIDE = np.linspace(0.015, 0.035, 5)  # piece sizes
_JUST_INSIDE = 0.03  # piece sizes
_CLEAR_EDGE = 2.2  # merit
_CUT_OFF_COST = 0.3  # merit: paper that leaks into the art often reaches the edge of the picture
_LEFT_OUT_COST, _CROSSED_COST, _WOBBLE_COST = 1.5, 1.0, 60.0  # for a share of the outline; or a piece size of wobble


@dataclass(frozen=True)
class Opening:
    """Paper that shows. Lengths are pixels of `view`, whose point `z` is at `origin + zoom * z` in the picture."""

    view: Array
    origin: complex
    zoom: float
    outline: Array
    piece_size: float
    paper: Paper
    is_cut_off: bool  # by the edge of the picture
    merit: float
    is_guessed: bool = False  # by the model, and not from its colour


def opening_at(image: Array, patch: Patch) -> Opening | None:
    """The outline that is most like a hole's, unless this colour goes on too far for one."""
    openings = [_traced(image, outline, size, patch.paper) for outline, size in _rough_outlines(image, patch)]
    return max(openings, key=lambda opening: opening.merit - _CUT_OFF_COST * opening.is_cut_off, default=None)


def _rough_outlines(image: Array, patch: Patch) -> Iterator[tuple[Array, float]]:
    """Those that differ, in the picture's pixels, each with the size of a piece that it suggests."""
    view, origin, zoom = window(
        image, np.array([patch.middle]), _ROUGH_REACH * patch.radius, patch.radius / _ROUGH_RADIUS
    )
    middle, radius = (patch.middle - origin) / zoom, patch.radius / zoom
    seed, _ = box_around(np.array([middle]), round(radius / 2))
    soft, sharp = blur(view, 0.7), sharpness(view)
    is_edge = sharp > _sharp_limit(sharp[seed])
    earlier: list[Array] = []
    for latitude, stops_at_edges in _WAYS:
        is_paper = (patch.paper.strangeness(soft, latitude) < 1) & ~(is_edge & stops_at_edges)
        labels, _ = parts(morph(is_paper, cv2.MORPH_OPEN, _THREAD * radius))
        if not (label := np.bincount(labels[seed].ravel()).argmax()):
            continue
        mask = filled(labels == label)
        if stops_at_edges:
            mask = morph(mask, cv2.MORPH_DILATE, 1)
        outline = ring.of_mask(mask)
        is_new = all(overlap(mask, other) < _SAME_OUTLINE for other in earlier)
        if is_new and abs(outline - middle).max() < (_ROUGH_REACH - 1) * radius:
            earlier.append(mask)
            inside = framed_depth(mask)
            size = piece_size_of(inside)
            if _may_be_a_hole(view, outline, inside, size):
                yield origin + zoom * outline, zoom * size


def piece_size_of(inside: Array) -> float:
    """From each pixel's depth within a hole, which may be of several pieces."""
    return float(min(np.sqrt(np.count_nonzero(inside)), _SIZE_IN_RADII * inside.max()))


def _may_be_a_hole(view: Array, outline: Array, inside: Array, size: float) -> bool:
    """A first look, to save tracing most patches of the art."""
    if ring.wobble(outline, size) > _RAGGED or ring.area(outline) > MOST_PIECES * size**2:
        return False
    markings = markings_in(view, inside, size)
    return markings < _MARKED or (markings < _PICTURED and clear_locks(outline / size) > 1)


def _sharp_limit(on_paper: Array) -> float:
    return max(_LEAST_SHARP, _SHARP_QUANTILES * float(np.quantile(on_paper, 0.9)))


def _traced(image: Array, rough: Array, size: float, paper: Paper) -> Opening:
    view, origin, zoom = window(image, rough, _MARGIN * size, size / WORKING_SIZE)
    outline, size = (rough - origin) / zoom, size / zoom
    strange = np.clip(paper.strangeness(view) - 0.5, 0, 1)
    move = max(_MOVE * size, _LEAST_MOVE)
    offsets = np.arange(-move, move, STEP_PX)

    def merit(_: int, points: Array, normals: Array) -> Array:
        places = points[:, None] + normals[:, None] * offsets
        other = sample(strange, places).clip(0, 1)
        taken_in, left_out = np.cumsum(other, axis=1), np.cumsum(1 - other[:, ::-1], axis=1)[:, ::-1]
        stray = np.pad(taken_in[:, :-_BLUR_STEPS], ((0, 0), (_BLUR_STEPS, 0)))
        stray += np.pad(left_out[:, _BLUR_STEPS:], ((0, 0), (0, _BLUR_STEPS)))
        return edge_merit(sample(view, places)) - _STRAY_COST * stray

    # The second time the normals are truer, and the outline needs no smoothing that would blunt its corners.
    for smoothing in (2 * _SMOOTHING, _SMOOTHING):
        [outline] = snap([outline], merit, offsets, smoothing=smoothing, stiffness=_STIFFNESS)
    rating = _rating(view, strange, outline, size) - _CROSSED_COST * _crossed(view, outline, size)
    return Opening(view, origin, zoom, outline, size, paper, reaches_edge(image, rough, size * zoom), rating)


def reaches_edge(image: Array, outline: Array, piece_size: float) -> bool:
    """As nearly as a rough outline can tell."""
    return bool(margins(outline, image).min() < max(_MOVE * piece_size, _LEAST_MOVE))


def _crossed(view: Array, outline: Array, size: float) -> float:
    """The length of the edges within an outline, over its own."""
    inside, sharp = depth(mask_of(outline, view.shape)), sharpness(view)
    within = inside > min(max(_JUST_INSIDE * size, _LEAST_MOVE), inside.max() / 2)
    if not within.any():
        return 1
    on_edges = (sharp > 2 * _sharp_limit(sharp[inside > inside.max() / 2])) & within
    return float(on_edges.sum() / _LEAST_MOVE / ring.length(outline))  # an edge shows about that wide


def _rating(view: Array, strange: Array, outline: Array, size: float) -> float:
    """An outline should lie on edges, leave no paper outside, and be smooth."""
    normals = ring.normals(outline)[:, None]
    edges = edge_merit(sample(view, outline[:, None] + normals * STEP_PX * np.arange(-3, 4)))[:, 3]
    left_out = 1 - sample(strange, outline[:, None] + normals * size * _JUST_OUTSIDE).clip(0, 1).max(axis=1)
    wobble = ring.wobble(outline, size)
    return float(np.minimum(edges - _CLEAR_EDGE, 0).mean() - _LEFT_OUT_COST * left_out.mean() - _WOBBLE_COST * wobble)
