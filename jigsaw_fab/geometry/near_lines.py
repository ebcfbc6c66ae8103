"""Many polylines in one array, and the pairs of them that come near each other."""

from typing import Any, NamedTuple

import numpy as np

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import Flags, Ints, Points, repeated

_PAIRS_A_LINE = 4  # that there is room for at first


class Lines(NamedTuple):
    points: Points
    runs: Any  # each line's place among the points, its bounds and its owner

    @classmethod
    def of(cls, points: Points, counts: Ints, owners: Ints) -> "Lines":
        columns = {"first": np.cumsum(counts) - counts, "count": counts, "owner": owners}
        runs = kernels.records("Line", columns)
        kernels.run("bound_lines", lines=runs, count=len(runs), points=points)
        return cls(points, runs)

    @classmethod
    def of_rows(cls, rows: Points, owners: Ints) -> "Lines":
        return cls.of(rows.ravel(), np.full(len(rows), rows.shape[-1]), owners)

    def only(self, some: Ints | Flags) -> "Lines":
        return Lines(self.points, self.runs[some])

    def pairs_near(self, others: "Lines", reach: float) -> Ints:
        """Rows of one of these and one of the others, with different owners."""
        order = np.argsort(others.runs["left"], kind="stable")
        those = others.runs[order]
        starts = np.searchsorted(np.maximum.accumulate(those["right"]), self.runs["left"] - reach)
        own = {"these": self.runs, "own": len(self.runs), "these_points": self.points}
        other = {"those": those, "others": len(those), "those_points": others.points}
        pairs = kernels.pairs("near_lines", _PAIRS_A_LINE * len(self.runs), **own, **other, starts=starts, reach=reach)
        return np.column_stack([pairs[:, 0], order[pairs[:, 1]]])


class LineStore:
    """A line for each of so many owners, or none. A line that is replaced keeps its room, so that none must move."""

    def __init__(self, owners: int) -> None:
        self._points, self._used = np.empty(0, complex), 0
        self._runs = kernels.records("Line", {"owner": np.arange(owners)})

    @property
    def is_missing(self) -> Flags:
        missing: Flags = self._runs["count"] == 0
        return missing

    @property
    def lines(self) -> Lines:
        return Lines(self._points, self._runs[~self.is_missing])

    def put(self, lines: Lines) -> None:
        runs = lines.runs.copy()
        line, nth = repeated(runs["count"])
        if (needed := self._used + len(line)) > len(self._points):
            self._points = np.concatenate([self._points[: self._used], np.empty(2 * needed - self._used, complex)])
        self._points[self._used : needed] = lines.points[runs["first"][line] + nth]
        runs["first"] = self._used + np.cumsum(runs["count"]) - runs["count"]
        self._runs[runs["owner"]], self._used = runs, needed

    def drop(self, owners: list[int]) -> None:
        self._runs["count"][owners] = 0
