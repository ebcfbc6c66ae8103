"""Arranging photos in rows or columns to fill an outline, and placing each in its frame with every head whole.

A box is left, top, right and bottom, in shares of the whole picture from its top left.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Floats

Box = tuple[float, float, float, float]

GUTTER = 0.006  # of the picture's longer side
_GRID = 240  # cells along each side, in judging what the outline shows
_SHUFFLES, _LOOKED_AT = 60, 24  # orders that are tried for each number of rows; and the best, whose heads are placed
_UNEVEN, _OUT_OF_ORDER, _SHRUNK = 0.35, 0.01, 3.0  # what those cost, beside a cropped photo
_SLIDES = np.array([*itertools.product(np.linspace(0, 1, 11), repeat=2)])  # places of a photo in its frame
_SHRINKINGS = 0.93 ** np.arange(22)  # tried in turn, until its heads are whole
_USUAL_FOCUS = np.array([0.5, 0.45])  # what matters is more often above the middle


class Shot(NamedTuple):
    """A photo, as far as arranging it goes."""

    aspect: float
    heads: Sequence[Box]  # in shares of the photo


class Frame(NamedTuple):
    box: Box
    photo: Box  # where all of its photo lies


class Canvas:
    def __init__(self, aspect: float, outline: shapely.Geometry) -> None:
        """The outline is in shares of the picture too."""
        self.aspect, along = aspect, (np.arange(_GRID) + 0.5) / _GRID
        self._shown = shapely.contains_xy(outline, along, along[:, None])
        self._hidden = np.pad((~self._shown).cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))

    def arranged(self, shots: Sequence[Shot]) -> list[Frame]:
        """A frame for each. The same photos always get the same ones."""
        layouts = sorted(self._layouts([shot.aspect for shot in shots]), key=lambda layout: layout[0])[:_LOOKED_AT]
        framed = [(cost, list(map(self.framed, shots, boxes))) for cost, boxes in layouts]
        return min(framed, key=lambda each: each[0] + _SHRUNK * float(np.mean(list(map(_bare_share, each[1])))))[1]

    def framed(self, shot: Shot, box: Box) -> Frame:
        """It fills the box if its heads allow, and is otherwise made smaller."""
        corner, far = np.array(box[:2]), np.array(box[2:])
        cover = np.array([shot.aspect / self.aspect, 1])
        cover *= ((far - corner) / cover).max()
        heads = np.array(shot.heads).reshape(-1, 2, 2).clip(0, 1)
        focus = (heads.min(axis=(0, 1)) + heads.max(axis=(0, 1))) / 2 if len(heads) else _USUAL_FOCUS
        inset = GUTTER / 2 * np.array([max(1 / self.aspect, 1), max(self.aspect, 1)])
        for shrinking in _SHRINKINGS:
            size = shrinking * cover
            spare, middle = far - corner - size, (corner + far) / 2 - focus * size
            nearest = middle.clip(corner + spare.clip(max=0), corner + spare.clip(min=0))
            starts = np.vstack([nearest, corner + _SLIDES * spare])
            placed = starts[:, None, None] + heads * size
            is_at_rim = (heads == 0) | (heads == 1)  # the photo itself has cropped it there
            is_within = (
                ((placed >= corner + inset) & (placed <= far - inset))
                | (is_at_rim & (placed > corner - 1e-9) & (placed < far + 1e-9))
            ).all(axis=(1, 2, 3))
            if (is_whole := is_within & ~self._hides(placed).any(axis=1)).any():
                break
        start = starts[np.lexsort((np.linalg.norm(starts - middle, axis=1), ~is_whole))[0]]
        left, top, right, bottom = np.r_[start, start + size].round(5).tolist()
        return Frame(box, (left, top, right, bottom))

    def _hides(self, boxes: Floats) -> Floats:
        """How many cells of each lie beyond the outline. Its corners are spared, since a head has none."""
        middles = boxes.mean(axis=-2, keepdims=True)
        cells = np.clip((middles + 0.85 * (boxes - middles)) * _GRID, 0, _GRID).round().astype(int)
        left, top, right, bottom = np.moveaxis(cells.reshape(*boxes.shape[:2], 4), -1, 0)
        sums = self._hidden
        return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left])

    def _layouts(self, aspects: Sequence[float]) -> Iterator[tuple[float, list[Box]]]:
        """Each with its cost. Columns are the rows of the picture turned over its diagonal."""
        rng, count = np.random.default_rng(0), len(aspects)
        for in_columns in (False, True):
            widths = np.array(aspects) ** (-1 if in_columns else 1)
            aspect, shown = (1 / self.aspect, self._shown.T) if in_columns else (self.aspect, self._shown)
            ideal = math.sqrt(widths.sum() / aspect)
            for rows in sorted({min(max(int(ideal) + more, 1), count) for more in (0, 1, 2)}):
                seen = set[bytes]()
                for shuffle in range(_SHUFFLES):
                    order = rng.permutation(count) if shuffle else np.arange(count)
                    ends = widths[order].cumsum()
                    wanted = (np.arange(1, rows) + rng.uniform(-0.2, 0.2, rows - 1) * bool(shuffle)) / rows * ends[-1]
                    breaks = np.unique(abs(ends[:-1, None] - wanted).argmin(axis=0) + 1)
                    if (key := order.tobytes() + breaks.tobytes()) not in seen:
                        seen.add(key)
                        cost, boxes = _in_rows(np.split(order, breaks), widths, aspect, shown)
                        boxes = boxes[:, [1, 0, 3, 2]] if in_columns else boxes
                        yield cost + _OUT_OF_ORDER * bool(shuffle), list(map(tuple, boxes.round(5).tolist()))


def _in_rows(rows: Sequence[np.ndarray], widths: Floats, aspect: float, shown: np.ndarray) -> tuple[float, Floats]:
    """Each photo gets the share of what shows that it would have of a rectangle."""
    boxes, areas = np.zeros((len(widths), 4)), np.zeros(len(widths))
    heights = np.array([1 / widths[row].sum() for row in rows])
    for row, height, (top, bottom) in zip(rows, heights, _divided(shown.sum(axis=1), heights), strict=True):
        for photo, (left, right) in zip(row, _divided(shown[top:bottom].sum(axis=0), widths[row]), strict=True):
            used = np.flatnonzero(shown[top:bottom, left:right].any(axis=1))
            high, low = (top + used[0], top + used[-1] + 1) if len(used) else (top, top + 1)
            boxes[photo], areas[photo] = (left, high, max(right, left + 1), low), widths[photo] * height**2
    misfits = np.log(aspect * (boxes[:, 2] - boxes[:, 0]) / (boxes[:, 3] - boxes[:, 1]) / widths)
    return float(np.mean(misfits**2) + _UNEVEN * np.log(areas).var()), boxes / _GRID


def _divided(amounts: np.ndarray, shares: Floats) -> list[tuple[int, int]]:
    """The cells from the first that has anything to the last, in runs with those shares of the whole."""
    total = amounts.cumsum()
    ends = total.searchsorted(np.clip(np.append(0, shares.cumsum() / shares.sum()) * total[-1], 0.5, total[-1] - 0.5))
    return list(itertools.pairwise([*ends[:-1].tolist(), int(ends[-1]) + 1]))


def _bare_share(frame: Frame) -> float:
    box = shapely.box(*frame.box)
    return 1 - (box & shapely.box(*frame.photo)).area / box.area


def moved(frame: Frame, shift: complex) -> Frame:
    """Its photo goes only as far as keeps the frame filled, or itself within the frame."""
    low, high = np.subtract(frame.box, frame.photo).reshape(2, 2)
    x, y = np.clip([shift.real, shift.imag], np.minimum(low, high), np.maximum(low, high))
    left, top, right, bottom = np.add(frame.photo, (x, y, x, y)).round(5).tolist()
    return Frame(frame.box, (left, top, right, bottom))
