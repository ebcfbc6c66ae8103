"""Making a net of seams look cut by hand."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from jigsaw_fab.geometry.chains import ends_of, leaving_headings
from jigsaw_fab.geometry.curve import Curve, Floats, Points, lengths_of
from jigsaw_fab.geometry.shapes import biarc

_DIGITS = 3  # to which the ends at one corner agree
_MOST_BENT = np.radians(27)  # either of two seams, to flow into the other
_MOST_A_MM = 0.08  # radians, for each millimetre of a seam: it then bends no tighter than 3 mm
_SWAY = np.radians(11)
_SCRAMBLE = 1.7 + 2.9j  # radians a millimetre: neighbouring corners sway independently


def softened(seams: Sequence[Curve]) -> list[Curve]:
    """Each seam is one line or arc from corner to corner, and gets a gentle curve.

    A saw runs on through a corner and the third cut ends on it, so one piece there is round. A seam's curve depends
    only on the seams that it meets, so changing a few leaves the rest as they were.
    """
    if not seams:
        return []
    ends = ends_of(seams).ravel()
    leaving = leaving_headings(seams)
    lengths = np.repeat(lengths_of(seams), 2)
    meeting = defaultdict[complex, list[int]](list)
    for end, corner in enumerate(ends.round(_DIGITS).tolist()):
        meeting[corner].append(end)
    turns = _SWAY * np.sin((ends * _SCRAMBLE).real)
    if forks := [some for some in meeting.values() if len(some) == 3]:
        turns[forks] += _flowing(leaving[forks], lengths[forks])
    leaving = leaving * np.exp(1j * np.clip(turns, -_MOST_A_MM * lengths, _MOST_A_MM * lengths))
    curves = biarc(ends[0::2], leaving[0::2], ends[1::2], -leaving[1::2])
    return [curves[index] for index in range(len(seams))]


def _flowing(leaving: Points, lengths: Floats) -> Floats:
    """For rows of three seams: the turns that bring the two most nearly opposite into line. The longer gives more."""
    following, next_lengths = np.roll(leaving, -1, axis=1), np.roll(lengths, -1, axis=1)
    kinks = np.angle(-following / leaving)
    is_chosen = np.arange(3) == np.abs(kinks).argmin(axis=1, keepdims=True)
    share = lengths / (lengths + next_lengths)
    own, other = (np.clip(is_chosen * kinks * part, -_MOST_BENT, _MOST_BENT) for part in (share, share - 1))
    return own + np.roll(other, 1, axis=1)
