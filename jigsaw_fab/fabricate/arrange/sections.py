"""An assembled puzzle split along its joints into sections that fit a bed."""

import numpy as np

from jigsaw_fab.geometry.curve import Floats, Ints

_REACH_PARTS = 5  # a parting may move by one part in so many of a slab, to find a gap
_STRAY_COST = 0.25  # mm of gap given up for each millimetre that it moves


def sections(bounds: Floats, width: float, height: float) -> list[Ints] | None:
    """Few groups of neighbouring pieces, given each piece's bounds. None if a piece is too large."""
    if (bounds[:, 2:] - bounds[:, :2] > (width, height)).any():
        return None
    ways = [split(bounds, width, height, first, even=even) for even in (True, False) for first in (0, 1)]
    return min(ways, key=len)


def split(bounds: Floats, width: float, height: float, first: int, *, even: bool) -> list[Ints]:
    """Into slabs along the first axis, where 0 is x, and each of those along the other."""
    limits, extents, second = (width, height), (bounds[:, 0::2], bounds[:, 1::2]), 1 - first
    return [
        group
        for slab in _slabs(np.arange(len(bounds)), extents[first], limits[first], even)
        for group in _slabs(slab, extents[second], limits[second], even)
    ]


def _slabs(pieces: Ints, extents: Floats, limit: float, even: bool) -> list[Ints]:
    """Equal slabs part along straight rows. Filling each slab in turn is ragged, but may need fewer."""
    low, high = extents[pieces].T
    greedy, left = [], np.ones(len(pieces), bool)
    while left.any():
        taken = left & (high <= low[left].min() + limit)
        greedy.append(pieces[taken])
        left &= ~taken
    if not even or len(greedy) <= 1:
        return greedy
    middles = (low + high) / 2
    for count in (len(greedy), len(greedy) + 1):
        step = (high.max() - low.min()) / count
        cuts = [_widest_gap(middles, low.min() + step * k, step / _REACH_PARTS) for k in range(1, count)]
        slab_of = np.searchsorted(cuts, middles)
        slabs = [slab_of == slab for slab in np.unique(slab_of)]
        if all(high[slab].max() - low[slab].min() <= limit for slab in slabs):
            return [pieces[slab] for slab in slabs]
    return greedy


def _widest_gap(middles: Floats, wanted: float, reach: float) -> float:
    """A place near the wanted one that no piece's middle is near, as between two rows."""
    ordered = np.sort(middles)
    places = (ordered[1:] + ordered[:-1]) / 2
    away = np.abs(places - wanted)
    gaps = np.where(away < reach, np.diff(ordered), 0)
    return float(places[np.argmax(gaps - _STRAY_COST * away)])
