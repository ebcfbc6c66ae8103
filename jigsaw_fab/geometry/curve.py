"""The one curve type: a chain of lines and circular arcs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jigsaw_fab import kernels
from jigsaw_fab.geometry.parallel import few_at_a_time

Points = NDArray[np.complexfloating[Any, Any]]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

COINCIDENT = 1e-6  # mm: far below any machine, far above rounding error
SHORTEST_SEGMENT = 10 * COINCIDENT  # mm: a shorter one is only padding
SAVED_DIGITS = 5  # after the point, of the millimetres in a saved puzzle; a bulge keeps two more
_LEAST_BULGE = 1e-7  # a flatter arc adds only rounding error to an area
_NEARLY_ZERO = 1e-20  # radians: its sine is itself, so a ratio of sines takes its limit


@dataclass(frozen=True, eq=False)
class Curve:
    """Lines and arcs, end to end. A closed curve repeats its first point.

    Leading axes make a batch of curves with equally many segments, and all methods work on
    batches unless they say otherwise. A segment may have no length, which pads a batch.
    """

    points: Points  # (..., n + 1)
    bulges: Floats  # (..., n): tan(sweep / 4), positive counter-clockwise, as DXF stores it

    @classmethod
    def through(cls, points: ArrayLike) -> "Curve":
        """Straight lines through the points."""
        array = np.asarray(points, complex)
        return cls(array, np.zeros(array[..., 1:].shape))

    def __getitem__(self, index: int | slice | Ints | Flags) -> "Curve":
        """Some curves of a batch."""
        return Curve(self.points[index], self.bulges[index])

    @property
    def start(self) -> complex:
        """The first point of a single curve."""
        return complex(self.points[0])

    @property
    def end(self) -> complex:
        """The last point of a single curve."""
        return complex(self.points[-1])

    @property
    def closed(self) -> bool:
        """Whether a single curve ends where it starts."""
        return abs(self.end - self.start) < COINCIDENT

    @property
    def chords(self) -> Points:
        return self.points[..., 1:] - self.points[..., :-1]

    @cached_property
    def sweeps(self) -> Floats:
        return 4 * np.arctan(self.bulges)

    @cached_property
    def lengths(self) -> Floats:
        chords, bulges = self.chords, _not_zero(self.bulges)
        return np.sqrt(chords.real**2 + chords.imag**2) * (1 + bulges**2) * (_not_zero(self.sweeps / 4) / bulges)

    @property
    def length(self) -> float:
        """The length of a single curve, or of a whole batch."""
        return float(self.lengths.sum())

    @property
    def curvatures(self) -> Floats:
        """One over each segment's radius, positive counter-clockwise."""
        return self.sweeps / np.maximum(self.lengths, COINCIDENT)

    @property
    def area(self) -> float:
        """The area within a single closed curve, positive counter-clockwise."""
        return float(_swept(Curve(self.points - self.points[0], self.bulges)).sum())

    def headings(self, fraction: float | Floats) -> Points:
        """The unit direction of travel at that fraction of each segment."""
        turns = self.sweeps * (fraction - 0.5)
        return unit(self.chords) * (np.cos(turns) + 1j * np.sin(turns))

    @cached_property
    def kinks(self) -> Floats:
        """The turn to the left between each segment and the next."""
        chords, halves = self.chords, self.sweeps / 2
        turns = np.diff(np.arctan2(chords.imag, chords.real)) - halves[..., 1:] - halves[..., :-1]
        return np.pi - (np.pi - turns) % (2 * np.pi)

    def along(self, fraction: float | Floats) -> Points:
        """The point at that fraction of each segment."""
        return arc_points(self.points[..., :-1], self.chords, self.sweeps, fraction)

    def pose_at(self, distance: Floats) -> tuple[Points, Points]:
        """The point and the heading at one distance along each curve."""
        rows, distances = np.broadcast_arrays(np.arange(self._count).reshape(self.bulges.shape[:-1]), distance)
        places, headings = np.empty(rows.shape, complex), np.empty(rows.shape, complex)
        kernels.run(
            "poses",
            **self.for_kernel(),
            rows=rows,
            distances=distances,
            count=rows.size,
            places=places,
            headings=headings,
        )
        return places, headings

    def between(self, start: float | Floats, stop: float | Floats) -> "Curve":
        """The stretch between two distances along the curve. Segments outside it lose their length."""
        new, (starts, stops, _) = self.blank(), np.broadcast_arrays(start, stop, self.bulges[..., 0])
        kernels.run(
            "stretches",
            **self.for_kernel(),
            count=self._count,
            starts=starts,
            stops=stops,
            new_points=new.points,
            new_bulges=new.bulges,
        )
        return new

    def sampled(self, steps: int) -> Points:
        """Points that divide every segment into equal steps."""
        *batch, segments = self.bulges.shape
        found = np.empty((*batch, segments * steps + 1), complex)
        kernels.run(
            "samples",
            points=self.points,
            bulges=self.bulges,
            segments=segments,
            count=self._count,
            steps=steps,
            found=found,
        )
        return found

    @property
    def _count(self) -> int:
        return math.prod(self.bulges.shape[:-1])

    def for_kernel(self) -> dict[str, Any]:
        return {
            "points": self.points,
            "bulges": self.bulges,
            "lengths": self.lengths,
            "segments": self.bulges.shape[-1],
        }

    def blank(self) -> "Curve":
        """One of the same shape, for a kernel to fill."""
        return Curve(np.empty(self.points.shape, complex), np.empty(self.bulges.shape))

    def reversed(self) -> "Curve":
        return Curve(self.points[..., ::-1], -self.bulges[..., ::-1])

    def mirrored(self) -> "Curve":
        """The reflection in the x axis."""
        return Curve(self.points.conj(), -self.bulges)

    def placed(self, shift: complex | Points = 0, turn: complex | Points | Floats = 1) -> "Curve":
        """Multiplied by `turn`, which rotates and scales, then shifted. Both may vary over a batch."""
        return Curve(self.points * np.asarray(turn)[..., None] + np.asarray(shift)[..., None], self.bulges)

    def rounded(self) -> "Curve":
        """With no more digits than a saved puzzle keeps, so that saving changes nothing. No point repeats."""
        rounded = Curve(self.points.round(SAVED_DIGITS) + 0, self.bulges.round(SAVED_DIGITS + 2) + 0)
        return rounded if (chords := rounded.chords).all() or not chords.any() else rounded.tidied(0)

    def tidied(self, shortest: float = SHORTEST_SEGMENT) -> "Curve":
        """Without the segments that are shorter than that in every curve of the batch."""
        long = np.abs(self.chords) > shortest
        keep = long.reshape(-1, long.shape[-1]).any(axis=0)
        points = self.points[..., np.concatenate([[True], keep])]
        points[..., -1] = self.points[..., -1]
        return Curve(points, self.bulges[..., keep])


def unit(steps: Points) -> Points:
    """Their directions. One of no length runs along x."""
    lengths = np.sqrt(steps.real**2 + steps.imag**2)
    return (steps + (lengths == 0)) * (1 / (lengths + (lengths == 0)))


def sinc(angle: Floats) -> Floats:
    angle = _not_zero(angle)
    return np.sin(angle) / angle


def arc_points(starts: Points, chords: Points, sweeps: Floats, fraction: float | Floats) -> Points:
    """Points part of the way along arcs, by a formula that holds for straight lines too."""
    half = _not_zero(sweeps / 2)
    turn, reach = sweeps / 2 * (fraction - 1), np.sin(fraction * half) / np.sin(half)
    return starts + chords * (reach * np.cos(turn) + 1j * (reach * np.sin(turn)))


def _not_zero(angle: Floats) -> Floats:
    return np.where(angle == 0, _NEARLY_ZERO, angle)


def join(curves: Sequence[Curve]) -> Curve:
    """Curves that follow each other, as one."""
    points = [curve.points[..., :-1] for curve in curves] + [curves[-1].points[..., -1:]]
    return Curve(np.concatenate(points, axis=-1), np.concatenate([c.bulges for c in curves], axis=-1))


def stack(curves: Sequence[Curve]) -> Curve:
    """Single curves as one batch, padded at their ends."""
    counts = np.array([len(curve.bulges) for curve in curves])
    columns = np.arange(counts.max() + 1)
    firsts = np.cumsum(counts + 1) - (counts + 1)
    points = np.concatenate([curve.points for curve in curves])
    bulges = np.zeros((len(curves), counts.max()))
    bulges[columns[:-1] < counts[:, None]] = np.concatenate([curve.bulges for curve in curves])
    return Curve(points[firsts[:, None] + np.minimum(columns, counts[:, None])], bulges)


def batches(curves: Sequence[Curve], segments: int = 8000) -> list[tuple[Ints, Curve]]:
    """Stacks of similar curves, each of about that many segments, with the curves' indices."""
    counts = np.array([len(curve.bulges) for curve in curves])
    groups: list[list[int]] = []
    for index in np.argsort(counts, kind="stable").tolist():
        if not groups or (len(groups[-1]) + 1) * counts[index] > segments:
            groups.append([])
        groups[-1].append(index)
    return [(np.array(group), stack([curves[index] for index in group])) for group in groups]


def repeated(counts: Ints) -> tuple[Ints, Ints]:
    """Each index as many times as its count, and which time that is, from 0."""
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) - np.repeat(np.cumsum(counts) - counts, counts)


def segments_of(curves: Sequence[Curve]) -> tuple[Curve, Ints]:
    """Every segment of single curves, as a batch of one-segment curves, and the curve that each is from."""
    starts = np.concatenate([curve.points[:-1] for curve in curves])
    ends = np.concatenate([curve.points[1:] for curve in curves])
    bulges = np.concatenate([curve.bulges for curve in curves])
    owners = np.repeat(np.arange(len(curves)), [len(curve.bulges) for curve in curves])
    return Curve(np.stack([starts, ends], axis=-1), bulges[:, None]), owners


def lengths_of(curves: Sequence[Curve]) -> Floats:
    def lengths(some: Sequence[Curve]) -> Floats:
        segments, owners = segments_of(some)
        return np.bincount(owners, segments.lengths[:, 0], len(some)).astype(float)

    return np.concatenate([lengths(some) for some in few_at_a_time(curves)])


def areas_of(loops: Sequence[Curve]) -> Floats:
    """The same as each one's `area`."""

    def areas(some: Sequence[Curve]) -> Floats:
        segments, owners = segments_of(some)
        origins = np.array([loop.points[0] for loop in some])
        return np.bincount(owners, _swept(segments.placed(-origins[owners]))[:, 0], len(some)).astype(float)

    return np.concatenate([areas(some) for some in few_at_a_time(loops)])


def _swept(curve: Curve) -> Floats:
    """The area between each segment and the origin, positive counter-clockwise."""
    triangles = (curve.points[..., :-1].conj() * curve.points[..., 1:]).imag
    is_bent = np.abs(curve.bulges) > _LEAST_BULGE
    sweeps = np.where(is_bent, curve.sweeps, 1)
    return (triangles + is_bent * (curve.lengths / sweeps) ** 2 * (sweeps - np.sin(sweeps))) / 2
