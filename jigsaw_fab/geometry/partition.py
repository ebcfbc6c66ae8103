"""Cells within an area of any shape, measured round its holes and not across them.

It is slow going near the rim, so one cell takes the whole of a narrow bay, and walls meet the rim squarely.
"""

from functools import cached_property

import numpy as np
import shapely

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import COINCIDENT, Curve, Floats, Ints, Points
from jigsaw_fab.geometry.polylines import to_points, to_xy

_PIXELS = 14  # across a cell
_SLOW = 3.0  # pixels from the rim, within which the going is slower
_QUICK = 0.01  # of the usual cost, where no wall may go
_EVENING = 0.2  # cells across, by which one that is twice its due size is held back in the next round
_SEARCH = 0.3  # cells across: how far from its pixels a wall may end on the rim
_SNAP = 0.42  # and at a corner
_TOUCHING = 0.05  # mm
_MOST_BOW = 0.35  # the bulge of a wall that must pass round something


class Partition:
    def __init__(self, area: shapely.Geometry, pitch: float, unparted: shapely.Geometry | None = None) -> None:
        """For cells that are about that far across. Each part of what is unparted goes to one of them."""
        self._area, self._pitch, self._step = area, pitch, pitch / _PIXELS
        shapely.prepare(area)
        low, high = np.divide(area.bounds, self._step).reshape(2, 2)
        x, y = (np.arange(first - 2, last + 3) for first, last in zip(low.round(), high.round(), strict=True))
        self._columns, self._places = len(x), (self._step * (x + 1j * y[:, None])).ravel()
        self._rim = to_points(shapely.segmentize(area.boundary, self._step / 2))
        is_open = shapely.contains_xy(area, self._places.real, self._places.imag)
        is_open[on_rim := np.unique(self._pixels_at(self._rim))] = False
        self._costs = is_open.astype(np.float32)
        self._open = np.flatnonzero(is_open)
        self._costs[self._open] = np.maximum(_SLOW / (self._flood(on_rim)[1][self._open] + 0.5), 1)
        if unparted:
            is_quick = shapely.contains_xy(unparted.buffer(2 * self._step), self.places.real, self.places.imag)
            self._costs[self._open[is_quick]] = _QUICK

    def spread(self, sites: Points, count: int) -> Points:
        """With more of them up to that count, each as far as can be from the others."""
        while len(sites) < count:
            away = self._flood(self._seeds(sites))[1][self._pixels_at(self._roomy)]
            sites = np.append(sites, self._roomy[away.argmax()])
        return sites

    def settled(self, sites: Points, rounds: int, weights: Floats | None = None) -> Points:
        """Each site moves to the middle of its cell, again and again. Cells get smaller where the weight is greater."""
        weights = np.ones(len(self._open)) if weights is None else weights
        places, count, handicaps = self.places, len(sites), np.zeros(len(sites))
        for _ in range(rounds):
            cells = self._flood(self._seeds(sites), handicaps)[0][self._open] + 1
            mass, x, y = (np.bincount(cells, weights * part, count + 1)[1:] for part in (1, places.real, places.imag))
            sites = np.where(mass > 0, (x + 1j * y) / np.maximum(mass, COINCIDENT), sites)
            # So sites crowd into a place that has too few, even through a narrow way.
            handicaps = np.clip(handicaps + _EVENING * _PIXELS * (mass / mass.mean() - 1), -_PIXELS / 3, _PIXELS / 3)
        is_astray = self._costs[self._pixels_at(sites)] != 1
        return np.where(is_astray, self._places[self._seeds(sites)], sites)

    @property
    def places(self) -> Points:
        """That have weights."""
        return self._places[self._open]

    def walls(self, sites: Points, corners: Points) -> list[Curve]:
        """Between the sites' cells. One that reaches the rim near one of the corners ends there."""
        labels = self._flood(self._seeds(sites))[0].reshape(-1, self._columns)
        runs = [self._places[0] + self._step * run for run in lines_between(labels)]
        if not runs:
            return []
        ends = np.array([run[[0, -1]] for run in runs])
        _, junction, meeting = np.unique(ends, return_inverse=True, return_counts=True)
        loose = np.argwhere(meeting[junction].reshape(-1, 2) == 1).tolist()
        placed, spare = ends.copy(), corners[shapely.dwithin(self._area, shapely.points(to_xy(corners)), _TOUCHING)]
        for run, end in sorted(loose, key=lambda at: np.abs(spare - ends[at[0], at[1]]).min(initial=np.inf)):
            near, far = ends[run, end], placed[run, 1 - end]
            corner = spare[np.abs(spare - near).argmin()] if len(spare) else np.inf
            if abs(corner - near) < _SNAP * self._pitch and self._is_clear(far, corner):
                placed[run, end], spare = corner, spare[spare != corner]
            else:
                placed[run, end] = self._landing(near, far, runs[run][1 if end == 0 else -2])
        return [self._wall(pair, run) for pair, run in zip(placed, runs, strict=True) if pair[0] != pair[1]]

    def _landing(self, near: complex, far: complex, before: complex) -> complex:
        """The place on the rim ahead of a wall's end that is nearest to its other end."""
        rim = self._rim[np.abs(self._rim - near) < _SEARCH * self._pitch]
        ahead = rim[((rim - near) * (near - (far + before) / 2).conjugate()).real > -self._step * abs(near - far)]
        rim = ahead if len(ahead) else rim if len(rim) else self._rim
        return complex(rim[(np.abs(rim - far) + np.abs(rim - near) / 4).argmin()])

    def _wall(self, ends: Points, run: Points) -> Curve:
        """Straight, unless it must bow as its pixels do."""
        if self._is_clear(*ends):
            return Curve.through(ends)
        bow = -2 * ((run[len(run) // 2] - ends.mean()) / (ends[1] - ends[0])).imag
        return Curve(ends, np.clip([bow], -_MOST_BOW, _MOST_BOW))

    def _is_clear(self, start: complex, end: complex) -> bool:
        step = (end - start) * min(_TOUCHING / (abs(end - start) + COINCIDENT) * 4, 0.4)
        return bool(self._area.contains(shapely.linestrings(to_xy(np.array([start + step, end - step])))))

    @cached_property
    def _roomy(self) -> Points:
        costs = self._costs[self._open]
        return self.places[costs <= np.median(costs)]

    def _seeds(self, sites: Points) -> Ints:
        """The pixel of each, or the nearest that has room."""
        seeds = self._pixels_at(sites)
        for astray in np.flatnonzero(self._costs[seeds] != 1):
            seeds[astray] = self._pixels_at(self._roomy[np.abs(self._roomy - sites[astray]).argmin()])
        return seeds

    def _pixels_at(self, places: Points) -> Ints:
        steps = np.round((places - self._places[0]) / self._step)
        return np.clip(steps.imag * self._columns + steps.real, 0, len(self._places) - 1).astype(int)

    def _flood(self, seeds: Ints, handicaps: Floats | None = None) -> tuple[Ints, Floats]:
        labels, distances = np.empty(len(self._costs), int), np.empty_like(self._costs)
        grid = {"costs": self._costs, "pixels": len(labels), "columns": self._columns}
        starts = {"seeds": seeds, "handicaps": np.zeros(len(seeds)) if handicaps is None else handicaps}
        kernels.run("flood", **grid, **starts, count=len(seeds), labels=labels, distances=distances)
        return labels, distances


def lines_between(labels: Ints) -> list[Points]:
    """Those that part pixels with different labels, from junction to junction. A label under 0 is none."""
    cracks = []
    for own, other, way in ((labels[:, :-1], labels[:, 1:], 1), (labels[:-1], labels[1:], 1j)):
        row, column = np.nonzero((own != other) & (own >= 0) & (other >= 0))
        cracks.append((column + 1j * row + way / 2)[:, None] + way * np.array([-0.5j, 0.5j]))
    ends, is_none = np.concatenate(cracks), np.pad(labels < 0, 1)
    # Two cracks that meet beside a pixel with no label part different pairs, so they are drawn back from each other.
    is_rim = is_none[:-1, :-1] | is_none[:-1, 1:] | is_none[1:, :-1] | is_none[1:, 1:]
    ends += is_rim[np.ceil(ends.imag).astype(int), np.ceil(ends.real).astype(int)] * (ends[:, ::-1] - ends) / 8
    merged = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(to_xy(ends))))
    return list(map(to_points, shapely.get_parts(merged)))
