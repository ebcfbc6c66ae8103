"""How alike two joints are: the Hausdorff distance of the stretches that hold, lock on lock and either way round."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Curve, Floats, Points, batches, stack
from jigsaw_fab.geometry.distance import distances, hausdorff
from jigsaw_fab.geometry.parallel import few_at_a_time
from jigsaw_fab.geometry.polylines import to_lines, to_points
from jigsaw_fab.measure.near_rows import nearest_others, pairs_within
from jigsaw_fab.measure.stretches import holding_stretches, with_tails

# In stretch widths: a ring that sees a joint from all round, and a spiral of points within it that see its bays.
_RING = 0.08j + 0.62 * np.exp(2j * np.pi * np.arange(16) / 16)
_PROBES: Points = np.append(_RING, 0.07j + 0.42 * np.linspace(0.01, 1, 48) ** 0.7 * np.exp(2.39996j * np.arange(48)))
_TAIL = 3  # widths: beyond the reach of any probe
_EQUAL = 1e-4  # mm
_MOST_LISTED, _MOST_TRIED = 50, 1000  # pairs, beside those that may be the closest
_SAMPLE, _FIRST_MEASURED = 200, 20  # joints, and then pairs, that set the distance to search within
_JOINTS_TO_A_PAIR = 10  # among few joints a wider search costs less than measuring more pairs
_MOST_SEGMENTS = 300  # of joints that are compared many at once: longer ones would slow the rest
_LOOP_POINTS = 512  # so a closed joint is turned in steps of under a degree


class Twins(NamedTuple):
    distance: float
    first: int
    second: int


def poses(stretches: Curve, *, mirrors: bool) -> list[Curve]:
    """Each reaching upward; then its mirror image, if those count; then all of these turned half round."""
    heights = stretches.points.imag
    is_down = (heights.max(axis=-1) + heights.min(axis=-1) < 0)[:, None]
    turned = _half_turned(stretches)
    upright = Curve(
        np.where(is_down, turned.points, stretches.points), np.where(is_down, turned.bulges, stretches.bulges)
    )
    ways = [upright, _half_turned(upright.mirrored())] if mirrors else [upright]
    return ways + [_half_turned(way) for way in ways]


def _half_turned(stretches: Curve) -> Curve:
    """Still running from left to right."""
    return stretches.placed(turn=-1.0).reversed()


def signatures(posed: Curve, width: float) -> Floats:
    """For stretches of about that width: no entry differs between two of them by more than they are apart."""
    return distances(width * _PROBES, with_tails(posed, _TAIL * width))


def closest_twins(joints: Sequence[Curve], *, mirrors: bool = False, within: float = 0) -> list[Twins]:
    """The two joints that are most alike, then more pairs that are within the distance, up to a limit."""
    found = []
    for is_closed, search in ((False, _closest_open), (True, _closest_closed)):
        some = [index for index, joint in enumerate(joints) if joint.closed == is_closed]
        if len(some) > 1:
            pairs = search([joints[index] for index in some], mirrors, within)
            found += [Twins(distance, some[first], some[second]) for distance, first, second in pairs]
    return [twins for rank, twins in enumerate(sorted(set(found))) if not rank or twins.distance < within]


def _closest_open(joints: Sequence[Curve], mirrors: bool, within: float) -> list[Twins]:
    """Signatures rule out most pairs; the rest are measured. An entry is one joint in one pose."""
    count = len(joints)
    posed = [(rows, poses(holding_stretches(batch), mirrors=mirrors)) for rows, batch in batches(joints)]
    home = {joint: (ways, row) for rows, ways in posed for row, joint in enumerate(rows.tolist())}
    width = float(np.median(np.concatenate([np.ptp(ways[0].points.real, axis=-1) for _, ways in posed])))
    marks = np.empty((len(posed[0][1]), count, len(_PROBES)))
    for rows, ways in posed:
        marks[:, rows] = [signatures(way, width) for way in ways]
    entries = marks.reshape(-1, len(_PROBES))

    def curves_of(first: int, entry: int) -> tuple[Curve, Curve]:
        pose, second = divmod(entry, count)
        (ways, row), (other_ways, other_row) = home[first], home[second]
        return ways[0][row], other_ways[pose][other_row]

    def measure(first: int, entry: int, enough: float = np.inf) -> Twins:
        return Twins(_apart(*curves_of(first, entry), enough), first, entry % count)

    nearest, bounds = nearest_others(marks[0, :_SAMPLE], entries, count)
    likeliest = np.argsort(bounds)[: min(1 + count // _JOINTS_TO_A_PAIR, _FIRST_MEASURED)].tolist()
    likeliest_row = likeliest[_least_apart([curves_of(row, int(nearest[row])) for row in likeliest]).argmin()]
    found = [measure(likeliest_row, int(nearest[likeliest_row]))]
    enough_to_list = float(np.sort(bounds)[:_MOST_LISTED][-1]) + _EQUAL
    pairs = pairs_within(marks[0], entries, max(found[0].distance, min(within, enough_to_list)) + _EQUAL)
    once = np.flatnonzero(pairs.these < pairs.those % count)
    in_order = once[np.lexsort([each[once] for each in pairs[::-1]])]
    candidates = list(zip(*(each[in_order].tolist() for each in pairs), strict=True))
    closer_bounds = (
        bound for some in few_at_a_time(candidates) for bound in _least_apart([curves_of(*each[1:]) for each in some])
    )
    best, flagged = found[0].distance, {found[0].first, found[0].second}
    for tried, ((bound, first, entry), closer_bound) in enumerate(zip(candidates, closer_bounds, strict=True)):
        may_be_closest = bound < best - _EQUAL
        if not may_be_closest and (bound >= within or len(found) >= _MOST_LISTED or tried > _MOST_TRIED):
            break
        if closer_bound < max(within, best) and (may_be_closest or not flagged.issuperset((first, entry % count))):
            twins = measure(first, entry, max(within, best))
            if twins.distance < max(within, best):
                found.append(twins)
                best, flagged = min(best, twins.distance), flagged | {twins.first, twins.second}
    return found


def _least_apart(pairs: Sequence[tuple[Curve, Curve]]) -> Floats:
    """For pairs of stretches: how far the corners and middles of either one's segments stray from the other."""
    if max(len(curve.bulges) for pair in pairs for curve in pair) > _MOST_SEGMENTS:
        return np.zeros(len(pairs))
    these, those = (stack(side) for side in zip(*pairs, strict=True))
    reach = max(np.abs(side.points.real).max() for side in (these, those))
    strays = (distances(own.sampled(2), with_tails(other, reach)) for own, other in ((these, those), (those, these)))
    return np.maximum(*(each.max(axis=-1) for each in strays)) - _EQUAL


def _apart(first: Curve, second: Curve, enough: float) -> float:
    reach = max(np.abs(first.points.real).max(), np.abs(second.points.real).max())
    return hausdorff(with_tails(first.tidied(), reach), with_tails(second.tidied(), reach), enough)


def _closest_closed(joints: Sequence[Curve], mirrors: bool, within: float) -> list[Twins]:
    """A closed joint holds all round, so two are laid centre on centre and turned until they fit best."""
    loops = [joint if joint.area > 0 else joint.reversed() for joint in joints]
    loops = [loop.placed(-_evenly(loop).mean()) for loop in loops]
    radii = np.array([np.abs(_evenly(loop)).max() for loop in loops])
    order, found, best = np.argsort(radii).tolist(), list[Twins](), np.inf
    for place, first in enumerate(order):
        for second in order[place + 1 :]:
            # Two loops are at least as far apart as their radii.
            if radii[second] - radii[first] + _EQUAL >= max(best, within if len(found) < _MOST_LISTED else 0):
                break
            ways = [loops[second], loops[second].mirrored().reversed()][: 1 + mirrors]
            distance = min(hausdorff(loops[first], _turned_onto(way, loops[first])) for way in ways)
            if distance < max(best, within):
                found.append(Twins(distance, first, second))
                best = min(best, distance)
    return found


def _turned_onto(loop: Curve, other: Curve) -> Curve:
    """The correlation of their points, over every choice of starting point, gives the turn."""
    agreement = np.fft.ifft(np.fft.fft(_evenly(other)) * np.fft.fft(_evenly(loop)).conj())
    return loop.placed(turn=np.exp(1j * np.angle(agreement[np.abs(agreement).argmax()])))


def _evenly(loop: Curve) -> Points:
    [line] = to_lines([loop])
    return to_points(shapely.line_interpolate_point(line, np.arange(_LOOP_POINTS) / _LOOP_POINTS, normalized=True))
