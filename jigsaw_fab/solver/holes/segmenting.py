"""Holes that no one colour gives away. A pretrained model says what belongs together, and the cut's edge says where."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from jigsaw_fab.geometry.polylines import to_points, to_xy
from jigsaw_fab.pretrained.segmenter import SIDE, Segmenter
from jigsaw_fab.progress import Progress, track
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.holes.cut_edge import contrast_along, dents_of, edge_along, onto_cut, variety_in
from jigsaw_fab.solver.holes.paper import paper_at
from jigsaw_fab.solver.holes.tracing import MOST_PIECES, WORKING_SIZE, Opening, piece_size_of, reaches_edge
from jigsaw_fab.solver.match.locks import clear_locks
from jigsaw_fab.solver.raster import Array, borders, carried, depth, filled, mask_of, morph, overlap, parts, window

_GRID = 7  # points each way that are asked about in a whole picture
_LEAST_SIZE = 35  # pixels of the model's input across a piece; a smaller one is lost in its grid
SAME_GUESS = 0.75  # of their union, that two share
_THREAD = 0.016  # piece sizes: half the width of what is trimmed off an answer
_SOLID = 0.45, 0.97  # of its convex hull, that a piece fills at least and at most
_USUAL_HUES, _USUAL_TONES, _USUAL_WOBBLE = 10, 40, 0.001  # Lab units, and piece sizes: each halves the promise
_MOST_LOCKS = 4  # that count

_VIEWS = 6  # each is turned further, and every other has its local contrast raised. The model errs differently in each
_FRAMING = 1.18  # a view's side, over the diameter of the hole
_MARGIN = 0.5  # piece sizes
_SUREST = 4.0  # of the odds: no one view may outvote all the others
_LEVELS = (1, 0, -1, -2)  # of the odds, at which an outline is tried
_EDGES = 0.3, 6.0  # Lab units for each pixel: none, and a clear one
_LOCK_WORTH, _DENT_COST, _WOBBLE_COST = 0.05, 0.1, 60.0  # against half the mean logarithm of its edge


class Guess(NamedTuple):
    outline: Array  # in the picture's pixels
    piece_size: float
    promise: float

    @property
    def area(self) -> shapely.Geometry:
        return ring.polygon(self.outline).buffer(0)

    @property
    def middle(self) -> complex:
        return complex(to_points(shapely.maximum_inscribed_circle(self.area))[0])


def guesses_in(image: Array, middle: complex, side: float, places: Sequence[complex] | None = None) -> list[Guess]:
    """What is shaped like a piece, in a square of the picture: at these places, or anywhere."""
    view, framing = _square(image, middle, side, 0)
    along = (np.arange(_GRID) + 0.5) / _GRID * SIDE
    asked = (along + 1j * along[:, None]).ravel() if places is None else carried(np.array(places), framing)
    segmenter, seen, guesses = Segmenter(view), list[Array](), list[Guess]()
    for point in asked[(to_xy(asked) > 0).all(axis=1) & (to_xy(asked) < SIDE - 1).all(axis=1)]:
        for answer in segmenter.segments([point]):
            belongs = answer > 0
            if belongs.mean() * SIDE**2 < _LEAST_SIZE**2 or any(overlap(belongs, each) > SAME_GUESS for each in seen):
                continue
            if guess := _as_guess(view, _one_part(cv2.resize(answer, (SIDE, SIDE)) > 0, point)):
                seen.append(belongs)
                outline = carried(guess.outline, cv2.invertAffineTransform(framing))
                guesses.append(Guess(outline, guess.piece_size * side / SIDE, guess.promise))
    return guesses


def _as_guess(view: Array, mask: Array) -> Guess | None:
    if not mask.any() or mask[[0, -1]].any() or mask[:, [0, -1]].any():
        return None
    rough = ring.of_mask(mask)
    size, solidity = piece_size_of(depth(mask)), mask.sum() / ring.polygon(rough).convex_hull.area
    if size < _LEAST_SIZE or not _SOLID[0] < solidity < _SOLID[1] or mask.sum() > MOST_PIECES * size**2:
        return None
    outline = onto_cut(view, ring.smooth(rough, size / 50), size)
    return Guess(outline, size, promise_of(view, outline, size))


def promise_of(view: Array, outline: Array, size: float) -> float:
    """A hole has locks and a smooth outline, is of about one colour, and differs from what lies beside it."""
    hues, tones = variety_in(view, outline, size)
    flaws = (1 + hues / _USUAL_HUES) * (1 + tones / _USUAL_TONES) * (1 + ring.wobble(outline, size) / _USUAL_WOBBLE)
    return ((0.5 + min(clear_locks(outline / size), _MOST_LOCKS)) * contrast_along(view, outline, size)) ** 2 / flaws


def opening_of(image: Array, guess: Guess, progress: Progress) -> Opening | None:
    view, origin, zoom = window(image, guess.outline, _MARGIN * guess.piece_size, guess.piece_size / WORKING_SIZE)
    mask = mask_of((guess.outline - origin) / zoom, view.shape)
    odds, deepest = _odds(view.astype(np.uint8), mask, progress), _deepest(mask)
    mask = _one_part(odds > 0, deepest)
    if (size := piece_size_of(inside := depth(mask))) * zoom < guess.piece_size / 2:
        return None
    rough = [ring.of_mask(part) for level in _LEVELS if (part := _one_part(odds > level, deepest)).any()]
    outlines = [onto_cut(view, ring.smooth(each, size / 100), size) for each in rough]
    outlines += [onto_cut(view, outline, size) for outline in outlines]  # a stray part may need to go further
    merit, outline = max(((_merit(view, outline, size), outline) for outline in outlines), key=lambda each: each[0])
    paper = paper_at(view, _deepest(mask), inside.max() / 2)
    is_cut_off = reaches_edge(image, origin + zoom * outline, size * zoom)
    return Opening(view, origin, zoom, outline, size, paper, is_cut_off, merit, is_guessed=True)


def _merit(view: Array, outline: Array, size: float) -> float:
    on_edges = np.log(np.clip(edge_along(view, outline, size), *_EDGES)).mean() / 2
    shape = _LOCK_WORTH * min(clear_locks(outline / size), _MOST_LOCKS) - _DENT_COST * len(dents_of(outline, size))
    return float(on_edges + shape - _WOBBLE_COST * ring.wobble(outline, size))


def _odds(view: Array, mask: Array, progress: Progress) -> Array:
    """The mean of all views. In each, the answer that counts is the one most like what they all agree on."""
    answers, point = list(_answers(view, mask, progress)), _deepest(mask)
    for _ in range(2):
        chosen = np.array([max(own, key=lambda odds: overlap(odds > 0, mask)) for own in answers])
        mask = _one_part(chosen.mean(axis=0) > 0, point)
    return chosen.mean(axis=0)


def _answers(view: Array, mask: Array, progress: Progress) -> Iterator[list[Array]]:
    centre, radius = cv2.minEnclosingCircle(max(borders(mask), key=len))
    lab = cv2.cvtColor(view, cv2.COLOR_RGB2Lab)
    lab[..., 0] = cv2.createCLAHE(3, (4, 4)).apply(lab[..., 0].copy())
    looks = view, cv2.cvtColor(lab, cv2.COLOR_Lab2RGB)
    for number in track(range(_VIEWS), "Tracing the hole", progress):
        turned, framing = _square(looks[number % 2], complex(*centre), 2 * _FRAMING * radius, 360 * number / _VIEWS)
        found = Segmenter(turned).segments(carried(np.array([_deepest(mask)]), framing).tolist())
        odds = (cv2.resize(each, (SIDE, SIDE)).clip(-_SUREST, _SUREST) for each in found)
        back, size = cv2.invertAffineTransform(framing), mask.shape[::-1]
        yield [cv2.warpAffine(each, back, size, borderValue=(-_SUREST,)) for each in odds]


def _square(image: Array, middle: complex, side: float, degrees: float) -> tuple[Array, Array]:
    """As the model takes it, with the transform from the picture's pixels."""
    near, origin, zoom = window(image, np.array([middle]), side, side / SIDE)
    local = (middle - origin) / zoom
    framing = cv2.getRotationMatrix2D((local.real, local.imag), degrees, SIDE * zoom / side)
    framing[:, 2] += (SIDE - 1) / 2 - np.array([local.real, local.imag])
    view = cv2.warpAffine(near.astype(np.uint8), framing, (SIDE, SIDE), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    return view, framing @ np.array([[1, 0, -origin.real], [0, 1, -origin.imag], [0, 0, zoom]]) / zoom


def _deepest(mask: Array) -> complex:
    row, column = np.unravel_index(depth(mask).argmax(), mask.shape)
    return complex(column, row)


def _one_part(mask: Array, point: complex) -> Array:
    """The one at the point, or else the largest."""
    labels, areas = parts(morph(mask, cv2.MORPH_OPEN, _THREAD * np.sqrt(mask.sum())))
    return filled((labels > 0) & (labels == (labels[int(point.imag), int(point.real)] or areas.argmax())))
