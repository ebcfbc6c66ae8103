"""From pieces to groups that are certain: match, grow, take back, learn the pictures' distortions, repeat."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from jigsaw_fab.progress import Progress
from jigsaw_fab.solver.assemble.adjustment import FINAL_ROUNDS, adjust
from jigsaw_fab.solver.assemble.bodies import Bodies
from jigsaw_fab.solver.assemble.copies import join_copies
from jigsaw_fab.solver.assemble.doubts import look_alikes, take_back, undecided
from jigsaw_fab.solver.assemble.filling import fill_holes
from jigsaw_fab.solver.assemble.graphs import bridges
from jigsaw_fab.solver.assemble.growth import grow
from jigsaw_fab.solver.assemble.lenses import Lenses
from jigsaw_fab.solver.assemble.placement import Placement
from jigsaw_fab.solver.assemble.proposals import worth_in_place
from jigsaw_fab.solver.detect.readings import Reading
from jigsaw_fab.solver.match.fits import CALIBRATED, UNCALIBRATED
from jigsaw_fab.solver.match.locks import Locks, find_locks
from jigsaw_fab.solver.match.matches import Matches
from jigsaw_fab.solver.match.repeats import Repeats, find_repeats
from jigsaw_fab.solver.match.rims import Rims, piece_sizes, tabulate
from jigsaw_fab.solver.raster import Array

_PASSES = 3  # of matching and growing; the lenses are calibrated between them
_NEARLY_WHOLE = 0.995  # of the pieces: a further pass would gain nothing
_RETRIES = 4
_DISTRUST = 2.0  # a score, added each time that a joint has to be opened again
_WEAK = 3.5  # pieces whose joints average less worth are lifted, in case they keep the right ones out
_FIRST_UNSETTLED = 0.3  # of the sockets: the least that is assumed before any retry
_LEAST_UNSETTLED = 0.004  # and after one
_POOL_WEIGHT = 0.3  # of the share open before the retries, in a geometric mean with the share open after one

Finish = Callable[[Placement, Matches, Bodies], Placement]
"""Goes on from what is certain, for a caller who knows more about the pieces."""


@dataclass(frozen=True)
class Assembly:
    pieces: list[Reading]  # the one that was chosen for each
    placement: Placement
    rims: Rims  # each in its piece's own frame, which the placement moves
    tiles: Rims  # the same, moved to the middle of the cuts, so that neighbours meet
    pixels: Array  # each row of the rims, in its picture
    piece_size: float  # in the pixels of a typical picture
    look_alikes: Array  # pieces that fit a place no better than another piece does
    repeats: Repeats | None  # if one die has cut the puzzle several times


def assemble(pieces: list[Reading], progress: Progress, finish: Finish | None = None) -> Assembly:
    """After a `finish`, every joint is closed along its whole length, for shapes that are to be measured."""
    sizes = piece_sizes(pieces)
    rims, pixels = tabulate(pieces, sizes)
    places = np.add.reduceat(pixels, rims.start) / rims.count / sizes
    lenses = Lenses(rims, np.array([piece.image for piece in pieces]), places)
    repeats, joined = find_repeats(rims), None
    if repeats:
        once = assemble(repeats.one_of_each(pieces, rims), progress)
        joined = join_copies(once.placement, once.rims, repeats, lenses, progress)
    if joined:
        (placement, matches, bodies), alike = joined, np.zeros(0, int)
    else:
        repeats = None
        placement, matches, bodies = _grown(find_locks(rims), lenses, progress)
        placement, unsettled = _mended(placement, matches, bodies, progress)
        alike = _lift_look_alikes(placement, matches, bodies, unsettled)
    fill_holes(placement, matches, repeats.first if repeats else np.arange(len(pieces)))
    if finish:
        placement = finish(placement, matches, bodies)
        lenses.calibrate(placement, matches.rims, matches.slack, placement.joints)
    progress("Assembling", 1, 1)
    flat = rims.moved(lenses.flattened())
    return Assembly(pieces, placement, flat, lenses.rims(), pixels, float(np.median(sizes)), alike, repeats)


def _grown(locks: Locks, lenses: Lenses, progress: Progress) -> tuple[Placement, Matches, Bodies]:
    """Grow from loose pieces, calibrate the lenses by the sound joints, and start again with truer rims."""
    slack, looped = UNCALIBRATED, None
    for passes_left in reversed(range(_PASSES)):
        progress("Matching", 0, 1)
        rims = lenses.rims()
        matches, bodies = Matches(rims, locks, slack, looped), Bodies(rims, locks)
        progress("Matching", 1, 1)
        placement = Placement.loose(len(rims), locks)
        grow(placement, matches, bodies, progress)
        sound = placement.joints[worth_in_place(placement, matches, placement.joints) > _WEAK]
        is_nearly_whole = (placement.group_sizes.max() / len(rims)) > _NEARLY_WHOLE
        if not passes_left or not len(sound) or (slack is CALIBRATED and is_nearly_whole):
            break
        lenses.calibrate(placement.copy(), rims, slack, sound)
        slack, looped = CALIBRATED, placement.joints[~bridges(locks.piece[placement.joints])]
    return placement, matches, bodies


def _mended(placement: Placement, matches: Matches, bodies: Bodies, progress: Progress) -> tuple[Placement, float]:
    """The best of several tries, each of which lifts the weak pieces and grows again.

    With it comes the share of the locks that its weakest pieces were chosen from.
    """
    unsettled = max(placement.unsettled, _FIRST_UNSETTLED)
    take_back(placement, matches, bodies, unsettled=unsettled)
    times_opened: Counter[int] = Counter()
    tries = []
    while not placement.is_whole:
        tries.append((worth_in_place(placement, matches, placement.joints).sum(), placement.copy()))
        if len(tries) > _RETRIES:
            _, best = max(tries, key=lambda entry: entry[0])
            return best, unsettled
        take_back(placement, matches, bodies, unsettled=unsettled, weakest=_WEAK)
        if len(tries) == 1:
            pool = placement.unsettled
        distrust = {row: _DISTRUST * times for row, times in times_opened.items()}
        grow(placement, matches, bodies, progress, distrust)
        # That the pieces in doubt all find a place at once is itself evidence.
        unsettled = pool**_POOL_WEIGHT * max(placement.unsettled, _LEAST_UNSETTLED) ** (1 - _POOL_WEIGHT)
        opened = take_back(placement, matches, bodies, unsettled=unsettled)
        times_opened.update(matches.rows(opened).tolist())
    return placement, unsettled


def _lift_look_alikes(placement: Placement, matches: Matches, bodies: Bodies, unsettled: float) -> Array:
    """Take out each piece that another could replace, and whatever it held. Returns all that cannot be told apart."""
    twins = look_alikes(placement, matches)
    on_a_twin = np.isin(placement.locks.piece[placement.joints], twins[:, 0]).any(axis=1)
    placement.open(placement.joints[on_a_twin])
    take_back(placement, matches, bodies, unsettled=unsettled)
    adjust(placement, matches, rounds=FINAL_ROUNDS)
    return np.union1d(twins, undecided(placement, matches))
