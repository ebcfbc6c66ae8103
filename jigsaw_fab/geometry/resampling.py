"""Curves as evenly spaced points, which can be smoothed and moved freely."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import Curve, Flags, Floats, Ints, Points, repeated
from jigsaw_fab.geometry.polylines import flatten_all
from jigsaw_fab.geometry.shapes import spline

_KERNEL_REACH = 3  # spreads each way: a bell curve has no weight beyond

_FLATNESS = 0.02  # of the spacing
_POINTS_A_SPAN = 2  # of a finished curve; each span is two arcs


def evenly(line: Points, step: float) -> Points:
    """Points along it at equal distances of about that step, with both ends."""
    along = np.append(0, np.cumsum(np.abs(np.diff(line))))
    return np.interp(np.linspace(0, along[-1], max(round(along[-1] / step), 1) + 1), along, line)


def smoothed(line: Points, spread: float, furthest: float) -> Points:
    """Evenly spaced points, averaged over a spread of that many. The ends stay, and no point goes further than that."""
    blurred = _blurred(line, spread)
    # Blurring shrinks a bend, and blurring what it took gives that back.
    moves = blurred + _blurred(line - blurred, spread) - line
    return line + moves * furthest / np.maximum(np.abs(moves), furthest)


def smoothed_ring(ring: Points, spread: float, furthest: float) -> Points:
    """The same for a ring, whose first point is not repeated."""
    overlap = round(2 * _KERNEL_REACH * spread)
    return smoothed(np.pad(ring, overlap, "wrap"), spread, furthest)[overlap:-overlap]


def _blurred(line: Points, spread: float) -> Points:
    reach = round(_KERNEL_REACH * spread)
    weights = np.exp(-((np.arange(-reach, reach + 1) / spread) ** 2) / 2)
    return np.convolve(np.pad(line, reach, "reflect", reflect_type="odd"), weights / weights.sum(), "valid")


@dataclass(frozen=True)
class Polylines:
    points: Points
    owners: Ints  # the curve that each point is on, ascending
    along: Floats  # from its start
    ahead: Floats  # to its end

    @classmethod
    def of(cls, curves: Sequence[Curve], spacing: float) -> "Polylines":
        if not curves:
            return cls(np.empty(0, complex), np.empty(0, int), np.empty(0), np.empty(0))
        return spaced(*flatten_all(curves, _FLATNESS * spacing), spacing)

    @classmethod
    def filled_by(cls, kernel: Callable[..., int], room: int) -> "Polylines":
        """It runs again if it has more points than there was room for."""
        new = cls(np.empty(room, complex), np.empty(room, int), np.empty(room), np.empty(room))
        count = kernel(
            new_points=new.points, new_owners=new.owners, new_along=new.along, new_ahead=new.ahead, room=room
        )
        if count > room:
            return cls.filled_by(kernel, count)
        return cls(new.points[:count], new.owners[:count], new.along[:count], new.ahead[:count])

    def of_owners(self, is_wanted: Flags) -> "Polylines":
        kept = np.flatnonzero(is_wanted[self.owners])
        return Polylines(self.points[kept], self.owners[kept], self.along[kept], self.ahead[kept])

    def apart(self) -> list[Points]:
        return np.split(self.points, np.flatnonzero(np.diff(self.owners)) + 1)

    def moved_to(self, points: Points) -> "Polylines":
        return replace(self, points=points)

    @cached_property
    def from_corner(self) -> Floats:
        return np.minimum(self.along, self.ahead)

    def curves(self) -> list[Curve]:
        """Smooth arcs through every other point of each line."""
        counts = np.unique(self.owners, return_counts=True)[1]
        firsts, spans = np.cumsum(counts) - counts, np.maximum(np.round((counts - 1) / _POINTS_A_SPAN), 1).astype(int)
        line, nth = repeated(spans + 1)
        kept = firsts[line] + np.round(nth * (counts - 1)[line] / spans[line]).astype(int)
        points, lasts = self.points, firsts + counts - 1
        headings = np.gradient(points)
        for ends, way in ((firsts, 1), (lasts, -1)):
            headings[ends] = way * (4 * points[ends + way] - 3 * points[ends] - points[ends + 2 * way])
        with np.errstate(invalid="ignore", divide="ignore"):  # in the steps from one line to the next
            whole = spline(points[kept], headings[kept])
        starts = (2 * (np.cumsum(spans + 1) - spans - 1)).tolist()
        return [
            Curve(whole.points[start : start + 2 * count + 1], whole.bulges[start : start + 2 * count])
            for start, count in zip(starts, spans.tolist(), strict=True)
        ]


def spaced(points: Points, owners: Ints, spacing: float) -> Polylines:
    """The lines through the points of each owner."""
    is_inner = owners[1:] == owners[:-1]
    room = int(np.abs(np.diff(points))[is_inner].sum() / spacing + 3 * (len(points) - np.count_nonzero(is_inner))) + 1
    given = {"points": points, "owners": owners, "count": len(points), "spacing": spacing, "is_smooth": False}
    return Polylines.filled_by(partial(kernels.run, "respace", **given), room)
