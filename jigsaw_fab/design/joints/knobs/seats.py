"""A smooth stretch for a knob to sit on, in a border that is ragged all along."""

import numpy as np

from jigsaw_fab.geometry.curve import Curve, join

_PLACES = 60  # along the border, at which a seat may start
_LONGEST = 0.8  # of the border
_OFF_CENTRE = 0.06  # mm of straying that a seat may trade for each millimetre nearer the middle
_MOST_STRAYING = 0.22  # of its length


def seated(edge: Curve, length: float) -> Curve:
    """With its straightest stretch of about that length made quite straight, if it has one."""
    distances = np.linspace(0, edge.length, _PLACES + 1)
    points = edge.pose_at(distances)[0]
    apart = np.abs(points - points[:, None])
    length = min(length, _LONGEST * apart.max())
    reaches = np.triu(apart >= length)
    seats = [(first, int(reaches[first].argmax())) for first in range(1, _PLACES) if reaches[first, :-1].any()]
    if not seats:
        return edge
    strayings = np.array([_straying(points[first : last + 1]) for first, last in seats])
    off_centre = np.abs(distances[np.array(seats)].mean(axis=1) - edge.length / 2)
    best = int(np.argmin(strayings + _OFF_CENTRE * off_centre))
    if strayings[best] > _MOST_STRAYING * length:
        return edge
    start, stop = distances[list(seats[best])]
    head, tail = edge.between(0, start).tidied(), edge.between(stop, edge.length).tidied()
    return join([head, Curve.through([head.end, tail.start]), tail])


def _straying(points: np.ndarray) -> float:
    chord = points[-1] - points[0]
    return float(np.abs(((points - points[0]) * abs(chord) / chord).imag).max())
