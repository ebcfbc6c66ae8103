"""Finding each whimsy a size and a place."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
import shapely

from jigsaw_fab.artwork.figures.figure import Figure
from jigsaw_fab.design.guides.guides import NO_GUIDES, CutGuides
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import rules_of
from jigsaw_fab.design.shapes.cutouts import LETTER_GAP, Handling, cut_out, footprint
from jigsaw_fab.design.shapes.dissection import cut_up, least_large, with_locks
from jigsaw_fab.design.shapes.whimsies import Whimsy, cuts_within, parts_of
from jigsaw_fab.errors import DesignError, FigureError
from jigsaw_fab.geometry.areas import sides_of, without_holes
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_polygon, to_xy
from jigsaw_fab.model.limits import Limits

_FIGURE_SIZE, _LARGEST_LETTER = 1.9, 2.1  # pitches
_LETTER_SHARE, _WORD_SHARE = 0.13, 0.55  # of the puzzle: a capital of its shorter side, and a word of its width
_SMALLEST_LETTER = 17  # mm: a smaller one loses its shape to the walls
_USUAL_FIGURE, _USUAL_LETTER = 35.0, 22.0  # mm at least, unless a size is given or there is no room
_LARGEST = 2.3  # times the area of a piece, unless a size is given
_SMALLEST, _SMALLEST_WALLS = 5.0, 4  # mm, and walls of the machine
_CLEARANCE, _SCATTERED_CLEARANCE = 1.3, 2  # walls, to the border and to other whimsies
_CLEARING = 0.2  # pitches: a cell that comes nearer to a figure would leave only a strip beside it
_LEAN = 20  # degrees that a scattered figure may turn
_SPOTS = 300  # places tried for each
# A share of its usual size, and the pitches that it keeps clear: each is tried when there is no room for the last.
_SQUEEZES = ((1, 0.9), (1, 0.55), (0.8, 0.5), (0.64, 0.45), (0.5, 0.4))
_ROOMY = 1.7  # pitches: the very roomiest spot would put every first figure in the middle
_ROUGH = 0.1  # mm

T = TypeVar("T")


class PlacementArea(NamedTuple):
    """Where whimsies go."""

    area: shapely.Polygon
    pitch: float
    limits: Limits
    guides: CutGuides = NO_GUIDES
    handling: Handling = Handling()
    clearing: float = 0  # as a whimsy has it
    lock: str = ""  # between the pieces of a large figure; with none, each is one piece
    borders: shapely.Geometry = shapely.Polygon()  # of a map's regions: a figure across one may join the two
    joints: Sequence[Curve] = ()  # that the puzzle has already

    def locked(self, new: Sequence[Whimsy], present: Sequence[Whimsy]) -> list[Whimsy]:
        """With locks between the pieces of each large figure."""
        return with_locks(new, self.lock, self.pitch, self.limits, [*self.joints, *cuts_within(present)])

    def free(self, present: Sequence["Whimsy"]) -> shapely.Geometry:
        """Roughly, for those that are scattered."""
        free = self.area - footprint(parts_of(present)).buffer(0) - self.guides.surrounds
        return (free - self.borders if self.borders else free).simplify(_ROUGH)

    def within(self, regions: Sequence[shapely.Geometry]) -> "PlacementArea":
        return self._replace(borders=shapely.union_all([each.boundary.buffer(_ROUGH, 1) for each in regions]).buffer(0))

    def off_borders(self, place: Callable[["PlacementArea"], T]) -> T:
        """Across them only if there is no other room."""
        if self.borders:
            with suppress(DesignError):
                return place(self)
        return place(self._replace(borders=shapely.Polygon()))


def placement_area(
    plan: Plan, outline: Sequence[Curve], pitch: float, limits: Limits, guides: CutGuides = NO_GUIDES
) -> PlacementArea:
    rules = rules_of(plan)
    handling = Handling(rules.lifts_whimsies, plan.pegs or 0)
    clearing, lock = (_CLEARING * rules.cell(pitch), plan.lock) if rules.may_merge else (0, "")
    return PlacementArea(to_polygon(outline), rules.whimsy_pitch(pitch), limits, guides, handling, clearing, lock)


def place_whimsies(
    figures: Sequence[Figure], room: PlacementArea, rng: np.random.Generator, present: Sequence[Whimsy] = ()
) -> list[Whimsy]:
    """Those with a given place first, then words, then the rest, each where it has the most room."""
    placed = list[Whimsy]()
    for figure in sorted(figures, key=lambda figure: (figure.place is None, not figure.is_word)):
        others = [*present, *placed]
        anywhere = partial(_scattered, figure, others=others, rng=rng)
        placed.append(_at_its_place(figure, room, others) if figure.place else room.off_borders(anywhere))
    return room.locked(placed, present)


def require_clearance(whimsy: Whimsy, room: PlacementArea, others: Sequence[Whimsy]) -> None:
    clearance = _CLEARANCE * room.limits.wall
    if not (room.area - footprint(parts_of(others))).contains(footprint(whimsy.parts).buffer(clearance)):
        raise FigureError(
            f"The figure {whimsy.name} must stay {clearance:.1f} mm inside the border and clear of other figures,\n"
            "or it could slide out or leave a sliver. Move it, or make it smaller.",
            whimsy.figure,
            whimsy.middle,
        )


def _at_its_place(figure: Figure, room: PlacementArea, others: Sequence[Whimsy]) -> Whimsy:
    middle = figure.middle_on(room.area, "whimsy")
    whimsy = at_origin(figure, _size(figure, room), room).moved(middle, figure.angle_deg or 0)
    require_clearance(whimsy, room, others)
    return whimsy


def _scattered(figure: Figure, room: PlacementArea, others: Sequence[Whimsy], rng: np.random.Generator) -> Whimsy:
    """As far from the border and the other whimsies as can be found, smaller if that is the only way."""
    size, (_, _, width, height) = _size(figure, room), room.area.bounds
    free = room.free(others)
    for shrink, margin in _SQUEEZES:
        lean = 0 if figure.is_word else rng.uniform(-_LEAN, _LEAN)
        whimsy = at_origin(figure, size if figure.size else size * shrink, room)
        whimsy = whimsy.moved(0, lean if figure.angle_deg is None else figure.angle_deg)
        hull = footprint(whimsy.parts).convex_hull.simplify(2 * _ROUGH)
        spots = width * rng.random(_SPOTS) + 1j * height * rng.random(_SPOTS)
        spots[0] = complex(width, height) / 2
        trials = shapely.polygons(shapely.get_coordinates(hull) + to_xy(spots)[:, None])
        clear = np.where(shapely.contains(free, trials), shapely.distance(free.boundary, trials), 0)
        if clear.max() >= max(margin * room.pitch, _SCATTERED_CLEARANCE * room.limits.wall):
            best = np.argmax(clear if figure.is_word else np.minimum(clear, _ROOMY * room.pitch))
            return whimsy.moved(complex(spots[best]))
    raise FigureError(
        f"There is no room for the figure {figure.name} at {size:.0f} mm, with pieces all round it.\n"
        "Use fewer or smaller figures, more pieces, or a larger puzzle.",
        figure.what,
    )


def _size(figure: Figure, room: PlacementArea) -> float:
    if size := round(figure.asked_size(room.area, "whimsy"), 3):
        return size
    if figure.is_word:
        return round(max(_letter_size(figure, room), _SMALLEST_LETTER, math.ceil(least_size(room))))
    usual = min(max(_FIGURE_SIZE * room.pitch, _USUAL_FIGURE), largest_size(figure, room))
    return round(max(usual, math.ceil(least_size(room))))


def _letter_size(word: Figure, room: PlacementArea) -> float:
    """In proportion to the puzzle, unless the word would then be too long, or its separate letters too large."""
    width, height = sides_of(room.area)
    span = sum(0.5 if shape.is_empty else sides_of(shape)[0] for shape in word.shapes)
    gaps = (len(word.shapes) - 1) * LETTER_GAP * room.pitch
    size = min(max(_LETTER_SHARE * min(width, height), _USUAL_LETTER), (_WORD_SHARE * width - gaps) / span)
    return min(size, max(_LARGEST_LETTER * room.pitch, _USUAL_LETTER)) if gaps else size


def largest_size(figure: Figure, room: PlacementArea) -> float:
    """At which a figure is still not much more than a piece."""
    return room.pitch * math.sqrt(_LARGEST / without_holes(figure.shapes[0]).area)


def least_size(room: PlacementArea) -> float:
    return max(_SMALLEST_WALLS * room.limits.whimsy_wall, _SMALLEST)


def at_origin(figure: Figure, size: float, room: PlacementArea) -> Whimsy:
    if not (least := least_size(room)) <= size <= max(room.area.bounds):
        raise FigureError(
            f"The figure {figure.name} cannot be {size:g} mm: it must fit the puzzle, "
            f"and be at least {least:.0f} mm to survive the machine.",
            figure.what,
        )
    is_divided = figure.divisions and room.lock and size >= least_large(room.pitch)
    drawn = figure if is_divided else replace(figure, divisions=None)
    parts = cut_out(drawn, size, room.pitch, room.limits, room.handling)
    if is_divided:
        parts = (cut_up(parts[0], size, room.pitch, room.limits),)
    return Whimsy(figure.what, figure.name, 0, size, 0, parts, round(room.clearing, 3))
