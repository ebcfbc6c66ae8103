"""Laying pieces close together: the lowest hollow takes the piece that hugs it best, turned whichever way does."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import scipy
import shapely

from jigsaw_fab.fabricate.nest.footprints import CLASH, HALO, Footprint, feelers
from jigsaw_fab.geometry.curve import Floats, Points

_TRIALS, _LEAST_TRIALS = 52, 4  # for each hollow: the pieces next in line, times their turns
_TRIALS_HOLD_TO = 500  # pieces; with more, there are fewer trials
_GRAVITY = 0.35  # closeness given up to lie one piece lower
_PATIENCE = 0.002  # closeness granted for each place further ahead in the queue
_FEW = 12  # pieces: so few are turned only if they must be, as it would save next to nothing
_MOST_MISSES = 200  # places in one hollow that the cells allow and the shapes do not
_SPARE_ROWS = 3  # largest pieces above twice the rows that all would fill: a taller bin only wastes memory
_RESTING = 0.55  # of the smallest piece: the width of a hollow
_WINDOW = 1.6  # largest pieces across the part of the bin that is searched
_SINK = 3  # a piece may reach below its hollow by one part in so many, as a knob into a socket
_FFT_BLOCK = 16  # cells: windows are multiples of it, so that they transform fast and their kernels recur


class Pose(NamedTuple):
    """A piece is turned about the origin, and then shifted."""

    shift: complex
    turn: complex

    @property
    def undone(self) -> "Pose":
        return Pose(-self.shift / self.turn, 1 / self.turn)

    def undo(self, points: Points) -> Points:
        return (points - self.shift) / self.turn


def fill(
    pieces: Sequence[Footprint],
    queue: Sequence[int],
    width: float,
    height: float,
    quarters: Sequence[int],
    standing: Mapping[int, Pose] = {},
) -> dict[int, Pose]:
    """Poses for as many pieces from the front of the queue as fit in the rectangle, each with one of those turns.

    `standing` has the pieces that are there already, each shifted by whole cells.
    """
    cell = pieces[0].cell
    largest = max(max(pieces[i].cells.shape) for i in queue)
    area = sum(pieces[i].cells.size for i in (*queue, *standing))
    ample = cell * (2 * area * cell / max(width, cell) + _SPARE_ROWS * largest)
    bin_ = _Bin(width, min(height, ample), cell, quarters, turn_cost=CLASH if len(pieces) <= _FEW else _PATIENCE / 2)
    for index, (shift, turn) in standing.items():
        turns = [1, 1j, -1, -1j].index(turn)
        bin_.occupy(pieces[index], turns, (shift - pieces[index].shift_to(0, turns)) / cell)
    choice = max(_LEAST_TRIALS, min(_TRIALS, _TRIALS * _TRIALS_HOLD_TO // len(pieces))) // len(quarters)
    waiting, poses = list(queue), dict[int, Pose]()
    while choices := [pieces[index] for index in waiting[:choice]]:
        if not (hollow := bin_.lowest_hollow(smallest=min(min(piece.cells.shape) for piece in choices))):
            break
        if found := bin_.put_best(choices, *hollow):
            rank, pose = found
            poses[waiting.pop(rank)] = pose
    return poses


class _Bin:
    def __init__(self, width: float, height: float, cell: float, quarters: Sequence[int], turn_cost: float) -> None:
        self._size, self._quarters, self._turn_cost = (width, height), quarters, turn_cost
        self._taken = np.zeros([max(round(side / cell), 0) for side in (height, width)], bool)
        self._levels = np.zeros(self._taken.shape[1], int)
        self._shapes, self._bounds = list[shapely.Polygon](), np.empty((0, 4))

    def lowest_hollow(self, smallest: int) -> tuple[int, int, int] | None:
        """The row, the first column and the width of the lowest stretch that most of a piece could rest on."""
        rows, columns = self._taken.shape
        if min(rows, columns) < smallest:
            return None
        span = max(1, int(_RESTING * smallest))
        rests = np.lib.stride_tricks.sliding_window_view(self._levels, span).max(axis=1)
        column = int(rests.argmin())
        return (int(rests[column]), column, span) if rests[column] + span <= rows else None

    def put_best(self, choices: Sequence[Footprint], row: int, column: int, span: int) -> tuple[int, Pose] | None:
        """Which of the choices went into the hollow, and how. If none fits, the hollow is given up."""
        largest = max(max(piece.cells.shape) for piece in choices)
        side = _FFT_BLOCK * int(np.ceil((_WINDOW * largest + 2 * HALO) / _FFT_BLOCK))
        bottom = row - largest // _SINK - HALO
        centred, rightmost = column + span // 2 - side // 2, len(self._levels) + HALO + 2 - side
        left = max(min(centred, rightmost), -HALO)
        window = scipy.fft.rfft2(self._window(bottom, left, side))
        trials = list(product(range(len(choices)), self._quarters))
        scores = [
            _scores(window, choices[rank], quarters, largest) - _PATIENCE * rank - self._turn_cost * (quarters > 0)
            for rank, quarters in trials
        ]
        tops = np.array([each.max() for each in scores])
        for _ in range(_MOST_MISSES):
            if np.isinf(tops[best := int(tops.argmax())]):
                break
            (rank, quarters), (y, x) = trials[best], divmod(int(scores[best].argmax()), scores[best].shape[1])
            if self._take(choices[rank], quarters, place := complex(left + x + HALO, bottom + y + HALO)):
                return rank, Pose(choices[rank].shift_to(place, quarters), 1j**quarters)
            scores[best][y, x] = -np.inf
            tops[best] = scores[best].max()
        self._levels[column : column + span] = row + max(1, span // 2)
        return None

    def _take(self, piece: Footprint, quarters: int, place: complex) -> bool:
        """Unless its true shape leaves the bin or meets another."""
        shape = piece.shape_at(place, quarters)
        low, high = np.reshape(shape.bounds, (2, 2))
        near = np.flatnonzero(((self._bounds[:, :2] <= high) & (self._bounds[:, 2:] >= low)).all(axis=1))
        if low.min() < 0 or (high > self._size).any() or any(self._shapes[other].intersects(shape) for other in near):
            return False
        self.occupy(piece, quarters, place)
        return True

    def occupy(self, piece: Footprint, quarters: int, place: complex) -> None:
        """The place is that of its lower left cell. What overhangs the bin is left out."""
        shapely.prepare(shape := piece.shape_at(place, quarters))
        self._shapes.append(shape)
        self._bounds = np.vstack([self._bounds, shape.bounds])
        spots = np.argwhere(piece.cells_after(quarters)) + np.array([round(place.imag), round(place.real)])
        rows, columns = spots[((spots >= 0) & (spots < self._taken.shape)).all(axis=1)].T
        self._taken[rows, columns] = True
        np.maximum.at(self._levels, columns, rows + 1)

    def _window(self, bottom: int, left: int, side: int) -> Floats:
        """What is taken there. Beyond the bin, everything is."""
        window = np.ones((side, side), np.float32)
        inside = self._taken[max(bottom, 0) : bottom + side, max(left, 0) : left + side]
        window[max(-bottom, 0) :, max(-left, 0) :][: len(inside), : inside.shape[1]] = inside
        return window


def _scores(window: Points, piece: Footprint, quarters: int, largest: int) -> Floats:
    """How well the turned piece lies at each place in the window, whose spectrum is given."""
    side, (rows, columns) = len(window), np.add(piece.cells.shape[:: -1 if quarters % 2 else 1], 2 * HALO)
    # One axis at a time, so that the rows in which the piece has no room are never transformed.
    wanted = scipy.fft.ifft(window * feelers(piece, quarters, side), axis=0, overwrite_x=True)[: side - rows]
    closeness = scipy.fft.irfft(wanted, side)[:, : side - columns]
    middles = (np.arange(side - rows, dtype=np.float32)[:, None] + float(rows / 2)) / largest
    return np.where(closeness > -CLASH / 2, closeness - _GRAVITY * middles, -np.inf)
