"""Judging what was found by the puzzle itself: what is no piece, and which reading of an outline is right."""

import numpy as np

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.detect.readings import Reading
from jigsaw_fab.solver.match.fits import UNCALIBRATED
from jigsaw_fab.solver.match.locks import find_locks
from jigsaw_fab.solver.match.matches import Matches
from jigsaw_fab.solver.match.rims import piece_sizes, tabulate
from jigsaw_fab.solver.raster import Array

_CRUMB = 0.4  # of the typical area
_MERIT_WEIGHT = 18.0  # the score for each unit of merit in the picture
_TRUE_LOCK = 8.0  # what a lock with an ordinary true match adds; a bite out of the art must add nothing
_BEST_LOCK = _TRUE_LOCK + 2  # the most that one lock adds
_SAME_TIP = 0.05  # piece sizes from a tip to another reading that has it too
_FIRST_CHOICE = 1.0  # the score that the picture's own best reading has in hand


def vetted(found: list[list[Reading]]) -> list[Reading]:
    """Of each piece's readings, the one whose locks best fit those of other pieces.

    A thing without a lock is kept only if it might be a whole piece whose outline was misread.
    """
    if not found:
        return []
    readings = [reading for own in found for reading in own]
    counts = np.array([len(own) for own in found])
    firsts = np.cumsum(counts) - counts
    sizes = piece_sizes([own[0] for own in found])
    rims, pixels = tabulate(readings, np.repeat(sizes, counts))
    locks = find_locks(rims)
    if not len(locks):
        return []
    scores = _MERIT_WEIGHT * np.array([reading.merit for reading in readings])
    scores[firsts] += _FIRST_CHOICE
    if len(readings) > len(found):
        # One stray corner spoils a whole side, and a reading that has lost the lock would then do as well.
        support = _support(Matches(rims, locks, UNCALIBRATED, whole_sides=False), firsts)
        if locks.are_tips:
            support *= _are_disputed(locks.piece, pixels[locks.rows(rims, locks.lobe.mean(axis=1)[:, None])], found)
        scores += np.bincount(locks.piece, support, len(readings))
    chosen = firsts + np.array([own.argmax() for own in np.split(scores, firsts[1:])])
    return [
        readings[index]
        for index in chosen
        if index in locks.piece or (not readings[index].cut_off and ring.area(rims.of(index)) > _CRUMB)
    ]


def _are_disputed(readings: Array, tips: Array, found: list[list[Reading]]) -> Array:
    """Which of these readings' tips another reading of the same piece lacks.

    A grown piece has so many that the noise in those that are agreed would outweigh a bay that a shadow has closed.
    """
    rivals = [own for own in found for _ in own]
    return np.array(
        [
            any(abs(rival.outline - tip).min() > _SAME_TIP * rival.size for rival in rivals[reading])
            for reading, tip in zip(readings, tips, strict=True)
        ]
    )


def _support(matches: Matches, firsts: Array) -> Array:
    """What each lock's best match adds to its reading. `firsts` has each piece's first reading."""
    reading = matches.locks.piece[matches.pairs]
    piece = np.searchsorted(firsts, reading, "right")
    # Two misread outlines can fit each other, so only another piece's first reading is a witness.
    witnessed = np.isin(reading[:, ::-1], firsts) & (piece != piece[:, ::-1])
    adds = matches.scores[:, None] - matches.norms.typical + _TRUE_LOCK
    best = np.zeros(len(matches.locks))
    np.maximum.at(best, matches.pairs, adds * witnessed)
    return np.minimum(best, _BEST_LOCK)
