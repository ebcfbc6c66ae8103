"""Letters as pieces: each with its dot seated on it, or all as one."""

import itertools
from collections.abc import Sequence

import numpy as np
import shapely

from jigsaw_fab.geometry.areas import closed, polygons_of, sides_of, transformed
from jigsaw_fab.geometry.polylines import to_points

# In heights of a capital.
_BAR, _BAR_RISE = 0.17, 0.03  # the bar that a word stands on, and how far it reaches into the letters
_LETTER_SPACE = 0.1  # added between the letters of such a word, so that their sides stay open
_TOUCHING, _STEP = 0.01, 0.008
_JOIN = 0.11  # across the stroke in which two letters of a script meet
_FURTHEST = 0.9  # that a letter is drawn toward the one before
_MARK = 0.7  # across a dot or an accent, at most

_SQUARISH, _SOLID = 1.45, 0.7  # a dot's longer side over its shorter, and the share of its bounds that it fills
_DOT = 1.14  # of a dot's own width, so that it stands out from its stem
_UPRIGHT = 0.95  # the cosine, from which a mark comes straight down
_SEATED = 0.13  # of its width, by which a dot sinks into its letter


def with_marks_seated(letter: shapely.Geometry) -> shapely.Geometry:
    """A dot becomes a round head, and an accent comes down onto its letter."""
    if len(parts := polygons_of(letter)) < 2:
        return letter
    body, *marks = parts
    return shapely.union_all([body, *(mark if max(sides_of(mark)) > _MARK else _seated(mark, body) for mark in marks)])


def _seated(mark: shapely.Geometry, body: shapely.Geometry) -> shapely.Geometry:
    """With the fillets between the two."""
    width, height = sides_of(mark)
    if max(width / height, height / width) < _SQUARISH and mark.area > _SOLID * width * height:
        mark = mark.centroid.buffer(_DOT * max(width, height) / 2)
    size = min(sides_of(mark))
    start, end = to_points(shapely.shortest_line(mark.centroid, body))
    way = (end - start) / abs(end - start)
    way = 1j * np.sign(way.imag) if abs(way.imag) > _UPRIGHT else way
    steps = (transformed(mark, way * far) for far in np.arange(0, _FURTHEST, _STEP))
    seated = next((each for each in steps if each.buffer(-_SEATED * size).intersects(body)), mark)
    return seated | (closed(body | seated, size / 3) & seated.buffer(size / 4))


def in_one_piece(letters: Sequence[shapely.Geometry], *, flows: bool) -> shapely.Geometry:
    """A script joins by its own strokes. Other letters stand on a bar."""
    shown = [letter for letter in letters if letter.area]
    pairs = list(itertools.pairwise(shown))
    if flows or 2 * sum(one.dwithin(other, _TOUCHING) for one, other in pairs) > len(pairs) or not pairs:
        return _run_together(shown)
    spaced = [
        transformed(with_marks_seated(letter), index * _LETTER_SPACE)
        for index, letter in enumerate(letters)
        if letter.area
    ]
    left, _, right, _ = shapely.total_bounds(spaced)
    return shapely.union_all([*spaced, shapely.box(left, -_BAR, right, _BAR_RISE)])


def _run_together(letters: Sequence[shapely.Geometry]) -> shapely.Geometry:
    """One that stands apart, as after a capital or a space, is drawn up to the last."""
    word, shift = with_marks_seated(letters[0]), 0.0
    for letter in map(with_marks_seated, letters[1:]):
        for further in np.arange(0, _FURTHEST, _STEP).tolist():
            joined = word | transformed(letter, -shift - further)
            if _holds(joined, word, transformed(letter, -shift - further)):
                word, shift = joined, shift + further
                break
        else:
            word |= transformed(letter, -shift)
    return word


def _holds(joined: shapely.Geometry, *parts: shapely.Geometry) -> bool:
    return parts[0].intersects(parts[1]) and any(
        all(core.intersects(part - other) for part, other in (parts, parts[::-1]))
        for core in polygons_of(joined.buffer(-_JOIN / 2, quad_segs=2))
    )
