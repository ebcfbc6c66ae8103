"""The holes in a picture of an assembled puzzle: by their colour if that leaves no doubt, and otherwise by a model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.errors import UnavailableError
from jigsaw_fab.geometry.polylines import to_point
from jigsaw_fab.progress import Progress, silent, track
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.holes.cut_edge import edge_along
from jigsaw_fab.solver.holes.paper import CLOSE, Paper, Patch, even_patches
from jigsaw_fab.solver.holes.segmenting import SAME_GUESS, Guess, guesses_in, opening_of, promise_of
from jigsaw_fab.solver.holes.signs import FAINTEST_EDGE, Signs, signs_of
from jigsaw_fab.solver.holes.tracing import Opening, opening_at
from jigsaw_fab.solver.raster import Array, box_around, parts, sample, shrink

CUT_OFF = "is not closed in: it runs off the picture"
_VIEWS = (1200, 3000)  # pixels along the longer side; the second is for one small hole in a whole puzzle
_LEAST_SIZE = 36  # pixels across a piece
_WOBBLE_PX = 0.06  # the more that any traced outline has
# In piece sizes.
_MOST_WOBBLE, _LONGEST_GAP = 0.0009, 0.08
_ONE_PIECE, _STRAIGHT_SIDE = 1.8, 0.6  # the most area that one usually has; and the least length of such a side
_SMALLEST_SHARE = 0.55  # of the surest hole's piece size, for another in the same picture

_CLEAN_CONTRAST, _LEAST_CONTRAST = 0.98, 0.7
_BARE, _MOST_HUES = 3.5, 25  # levels of markings on plain paper; and Lab units of chroma on any, in any light
_PATTERNED = 4 * _BARE  # such a patch is a hole only if a cut runs all round it
_FEWEST_LOCKS, _FEWEST_CUTS, _SIDES = 3, 2, 4
_VIVID, _RARE = 0.25, 0.25  # a hole with fewer locks needs paper this saturated, and no more of its colour elsewhere
_RARITY_VIEW = 400  # pixels

_WINDOWS = (4, 9)  # usual piece sizes across what the model is shown round a place
_LEAST_OF_USUAL = 0.3  # of that size: what the model finds smaller is a detail of the art
_MOST_WINDOWS, _MOST_TRIES = 6, 3  # round even patches; and guesses that are traced in vain
_LEAST_PROMISE, _RIVAL_PROMISE = 0.4, 0.6  # for any guess; and of a found hole's, for another


class SeenHole(NamedTuple):
    opening: Opening
    signs: Signs

    @classmethod
    def of(cls, opening: Opening) -> "SeenHole":
        return cls(opening, signs_of(opening))

    def in_picture(self, points: Array) -> Array:
        return self.opening.origin + self.opening.zoom * points

    @property
    def outline(self) -> Array:
        return self.in_picture(self.opening.outline)

    @property
    def piece_size(self) -> float:
        return self.opening.zoom * self.opening.piece_size

    @property
    def is_among_cuts(self) -> bool:
        return self.signs.cuts >= _FEWEST_CUTS

    @property
    def dents(self) -> Array:
        """Dovetails and the hole of adjacent pieces have such corners by right, and a clear colour leaves no doubt."""
        is_several = (
            ring.area(self.outline) > _ONE_PIECE * self.piece_size**2
            and min(self.signs.locks, self.signs.cuts) > _SIDES
        )
        return self.signs.slits if is_several or self.signs.contrast > _CLEAN_CONTRAST else self.signs.dents

    @property
    def flaw(self) -> str | None:
        """Why its outline cannot be trusted, as it goes on from "The outline"."""
        flaws = {
            CUT_OFF: self.opening.is_cut_off,
            "does not follow a cut all round": self.signs.longest_gap > _LONGEST_GAP,
            "has a notch that no piece has": len(self.dents) > 0,
            "lacks a knob or a socket that its neighbours lead one to expect": self._lacks_a_lock,
            "is too ragged for a cut": self.signs.wobble - _WOBBLE_PX / self.opening.piece_size > _MOST_WOBBLE,
        }
        return next((flaw for flaw, applies in flaws.items() if applies), None)

    @property
    def marks(self) -> list[complex]:
        """Where its flaws are."""
        return list(map(complex, self.in_picture(np.append(self.signs.unfollowed, self.dents))))

    @property
    def _lacks_a_lock(self) -> bool:
        """Between the cuts that lead off, each side has one or is straight. Only a clear colour overrules that."""
        signs = self.signs
        return self.opening.is_guessed and 0 < signs.locks < min(signs.cuts, _SIDES) and signs.straight < _STRAIGHT_SIDE

    @property
    def is_like_a_hole(self) -> bool:
        """And not like a patch of the art, or a piece that is in its place."""
        signs = self.signs
        stands_out = signs.contrast > (_LEAST_CONTRAST if self.is_among_cuts else _CLEAN_CONTRAST)
        is_art = signs.hues >= _MOST_HUES or (signs.markings > _PATTERNED and signs.longest_gap >= _LONGEST_GAP)
        return signs.locks >= _FEWEST_LOCKS and stands_out and not is_art

    def holds(self, place: complex) -> bool:
        return bool(shapely.contains_xy(ring.polygon(self.outline), place.real, place.imag))


def find_holes(image: Array, usual_size: float, progress: Progress = silent, *, guess: bool = True) -> list[SeenHole]:
    """In reading order, with any flawed ones. A usual piece would be so many pixels across. `guess` uses the model."""
    patches = even_patches(image, _VIEWS[0])
    colored = _by_color(image, patches, [])
    if max(image.shape) > _VIEWS[0] * 4 / 3 and not any(hole.piece_size > max(image.shape) / 12 for hole in colored):
        colored = _by_color(image, patches := even_patches(image, _VIEWS[1]), colored)
    if sure := [hole for hole in colored if _is_beyond_doubt(hole, image)]:
        surest = max(sure, key=_promise)
        holes = [_surer(hole, image, progress) if guess else hole for hole in colored if _go_together(surest, hole)]
    else:
        holes = list(filter(_runs_off, colored))
        try:
            guesses = list(_guesses(image, usual_size, patches, colored, progress)) if guess else []
            guessed = _by_model(image, guesses, progress)
            holes = [hole for hole in guessed if hole.piece_size > _LEAST_OF_USUAL * usual_size] or holes
        except UnavailableError:
            if not holes:
                raise
    return sorted(holes, key=lambda hole: ring.reading_place(hole.outline, holes[0].piece_size))


def hole_at(image: Array, place: complex, usual_size: float, progress: Progress = silent) -> SeenHole | None:
    """The maker says that there is one, so only its outline is in question."""
    box, corner = box_around(np.array([place]), round(_WINDOWS[-1] * usual_size / 2))
    patches = [patch._replace(middle=patch.middle + corner) for patch in even_patches(image[box], _VIEWS[0])]
    near = sorted(patches, key=lambda patch: abs(patch.middle - place) - patch.radius)[:_MOST_TRIES]
    colored = [hole for hole in _by_color(image, near, []) if hole.holds(place)]
    if sure := [hole for hole in colored if _is_beyond_doubt(hole, image)]:
        return sure[0]
    sides = {min(share * usual_size, max(image.shape)) for share in _WINDOWS}
    windows = track(sorted(sides), "Looking for the hole", progress)
    around = place + usual_size / 8 * np.array([0, 1, 1j, -1, -1j])
    guesses = [
        guess for side in windows for guess in guesses_in(image, _framed(image, place, side), side, around.tolist())
    ]
    guesses = [each for each in (*guesses, *map(_as_guess, colored)) if each.area.contains(to_point(place))]
    found = list[SeenHole]()
    for guess in _distinct(guesses)[: _MOST_TRIES - 1]:
        if (hole := _traced(image, guess, progress)) and hole.holds(place):
            found.append(hole)
            if hole.is_like_a_hole and not hole.flaw:
                break
    return max(found or colored, key=lambda hole: (not hole.flaw, _promise(hole)), default=None)


def retraced_piece(image: Array, outline: Array, piece_size: float, progress: Progress) -> SeenHole | None:
    """A loose piece as the model sees it, if its outline by colour strays off the cut, as round a hard shadow."""
    if edge_along(image, outline, piece_size).min() >= FAINTEST_EDGE:
        return None
    return _traced(image, Guess(outline, piece_size, 0), progress)


def _by_color(image: Array, patches: Sequence[Patch], known: Sequence[SeenHole]) -> list[SeenHole]:
    holes, sure = list(known), [hole for hole in known if _is_beyond_doubt(hole, image)]
    for patch in patches:
        is_other_paper = not all(hole.opening.paper.may_be(patch.paper) for hole in sure)
        if is_other_paper or any(hole.holds(patch.middle) for hole in holes):
            continue
        if (found := opening_at(image, patch)) and found.zoom * found.piece_size > _LEAST_SIZE:
            hole = SeenHole.of(found)
            if is_sure := _is_beyond_doubt(hole, image):
                sure.append(hole)
            if is_sure or hole.signs.locks > 1:
                holes.append(hole)
    return holes


def _is_beyond_doubt(hole: SeenHole, image: Array) -> bool:
    signs = hole.signs
    if hole.flaw or len(signs.unfollowed) or signs.contrast < _CLEAN_CONTRAST:
        return False
    if hole.is_like_a_hole:
        return hole.is_among_cuts or signs.markings < _BARE
    is_plain = signs.cuts > _FEWEST_CUTS and signs.markings < _BARE / 2 and hole.opening.paper.saturation > _VIVID
    return is_plain and _elsewhere(hole, image) < _RARE


def _elsewhere(hole: SeenHole, image: Array) -> float:
    """The area of its colour in the art, over its own. The same paper may show round the puzzle."""
    is_like = hole.opening.paper.strangeness(shrink(image, _RARITY_VIEW / max(image.shape)), CLOSE) < 1
    labels, _ = parts(np.pad(is_like, 1, constant_values=True))
    within = is_like & (labels[1:-1, 1:-1] != labels[0, 0])
    return float(within.mean() * image.shape[0] * image.shape[1] / ring.area(hole.outline) - 1)


def _runs_off(hole: SeenHole) -> bool:
    signs = hole.signs
    is_plain = signs.markings < _BARE and signs.contrast > _LEAST_CONTRAST and not len(signs.dents)
    return hole.opening.is_cut_off and is_plain and hole.is_among_cuts and signs.locks > 1


def _go_together(surest: SeenHole, other: SeenHole) -> bool:
    is_alike = (
        surest.opening.paper.may_be(other.opening.paper) and other.piece_size > _SMALLEST_SHARE * surest.piece_size
    )
    return other is surest or (is_alike and (other.is_like_a_hole or _runs_off(other)))


def _surer(hole: SeenHole, image: Array, progress: Progress) -> SeenHole:
    if not hole.flaw or hole.opening.is_cut_off:
        return hole
    return _traced(image, _as_guess(hole), progress) or hole


def _guesses(
    image: Array, usual_size: float, patches: Sequence[Patch], colored: Sequence[SeenHole], progress: Progress
) -> Iterator[Guess]:
    """From the whole picture and, if its pieces are small in that, from round its even patches."""
    longest, side = max(image.shape), _WINDOWS[0] * usual_size
    yield from (_as_guess(hole) for hole in colored if not hole.opening.is_cut_off)
    progress("Looking for the hole", 0, 1)
    yield from guesses_in(image, _framed(image, 0, longest), longest)
    if longest > _WINDOWS[-1] * usual_size:
        fitting = [patch for patch in patches if patch.radius < usual_size][:_MOST_WINDOWS]
        for patch in track(fitting, "Looking for the hole", progress):
            yield from guesses_in(image, patch.middle, side, [patch.middle])
    progress("Looking for the hole", 1, 1)


def _by_model(image: Array, guesses: list[Guess], progress: Progress) -> list[SeenHole]:
    """Those that are sound, or else the likeliest that is not."""
    sound, flawed, least, tries = list[SeenHole](), list[SeenHole](), _LEAST_PROMISE, _MOST_TRIES
    for guess in _distinct(guesses):
        if guess.promise < least or not tries:
            break
        [[color]] = sample(image, np.array([[middle := guess.middle]]))
        if any(hole.holds(middle) or not hole.opening.paper.may_be(Paper(color, 0)) for hole in sound):
            continue
        hole = _traced(image, guess, progress)
        if hole and hole.is_like_a_hole and all(_go_together(other, hole) for other in sound):
            (flawed if hole.flaw else sound).append(hole)
        if sound and hole is sound[-1]:
            least = max(least, _RIVAL_PROMISE * _promise(hole))
        else:
            tries -= 1
    return sound or flawed[:1]


def _traced(image: Array, guess: Guess, progress: Progress) -> SeenHole | None:
    opening = opening_of(image, guess, progress)
    return SeenHole.of(opening) if opening else None


def _distinct(guesses: list[Guess]) -> list[Guess]:
    """The likeliest first, and none that is nearly an earlier one."""
    kept: dict[shapely.Geometry, Guess] = {}
    for guess in sorted(guesses, key=lambda guess: -guess.promise):
        area = guess.area
        if all((area & other).area < SAME_GUESS * (area | other).area for other in kept):
            kept[area] = guess
    return list(kept.values())


def _framed(image: Array, place: complex, side: float) -> complex:
    """The middle of a square round the place, moved into the picture as far as may be."""
    x, y = (
        np.clip(at, min(side, whole) / 2, whole - min(side, whole) / 2)
        for at, whole in zip((place.real, place.imag), image.shape[1::-1], strict=True)
    )
    return complex(x, y)


def _promise(hole: SeenHole) -> float:
    return promise_of(hole.opening.view, hole.opening.outline, hole.opening.piece_size)


def _as_guess(hole: SeenHole) -> Guess:
    return Guess(hole.outline, hole.piece_size, _promise(hole))
