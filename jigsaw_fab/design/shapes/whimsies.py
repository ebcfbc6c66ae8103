"""Figures that are pieces, and finding each a place."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
import shapely

from jigsaw_fab.artwork.figures.figure import Figure
from jigsaw_fab.design.guides.guides import NO_GUIDES, CutGuides
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import rules_of
from jigsaw_fab.design.shapes.cutouts import Cutout, Handling, cut_out, footprint
from jigsaw_fab.errors import DesignError, FigureError
from jigsaw_fab.geometry.areas import without_holes
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_polygon, to_xy
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import OUTSIDE, Edge, Tiling
from jigsaw_fab.options.values import with_place

_FIGURE_SIZE, _LETTER_SIZE = 1.9, 1.35  # pitches
_USUAL_FIGURE, _USUAL_LETTER = 35.0, 22.0  # mm at least, unless a size is given or there is no room
_LARGEST = 2.3  # times the area of a piece, unless a size is given
_SMALLEST, _SMALLEST_WALLS = 5.0, 4  # mm, and walls of the machine
_CLEARANCE, _SCATTERED_CLEARANCE = 1.3, 2  # walls, to the border and to other whimsies
_LEAN = 20  # degrees that a scattered figure may turn
_SPOTS = 300  # places tried for each
# A share of its usual size, and the pitches that it keeps clear: each is tried when there is no room for the last.
_SQUEEZES = ((1, 0.9), (1, 0.55), (0.8, 0.5), (0.64, 0.45), (0.5, 0.4))
_ROOMY = 1.7  # pitches: the very roomiest spot would put every first figure in the middle
_ROUGH = 0.1  # mm

T = TypeVar("T")


class Whimsy(NamedTuple):
    """A figure or a word in its place. It can be drawn again from its original."""

    figure: str  # as it is asked for: `cat`, `logo.svg` or `text:ANNA`
    name: str
    middle: complex
    size: float
    angle_deg: float
    parts: tuple[Cutout, ...]  # one piece each

    def moved(self, shift: complex, angle_deg: float = 0) -> "Whimsy":
        """Turned about its middle, and shifted."""
        turn, middle = np.exp(1j * math.radians(angle_deg)), self.middle + shift
        parts = tuple(part.placed(middle - turn * self.middle, turn) for part in self.parts)
        return self._replace(middle=middle, angle_deg=math.remainder(self.angle_deg + angle_deg, 360), parts=parts)

    def request(self, size: tuple[float, float]) -> str:
        return placed_request(self.figure, self.middle, self.size, self.angle_deg, size)


def placed_request(what: str, middle: complex, own_size: float, angle_deg: float, size: tuple[float, float]) -> str:
    """How to ask for a figure again, in shares of a puzzle of that size."""
    shares = middle.real / size[0], 1 - middle.imag / size[1], own_size / max(size)
    return with_place(what, f"{','.join(f'{100 * max(share, 0):.6g}%' for share in shares)},{round(angle_deg, 2):g}")


class PlacementArea(NamedTuple):
    """Where whimsies go."""

    area: shapely.Polygon
    pitch: float
    limits: Limits
    guides: CutGuides = NO_GUIDES
    handling: Handling = Handling()
    borders: shapely.Geometry = shapely.Polygon()  # of a map's regions: a figure across one may join the two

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
    return PlacementArea(to_polygon(outline), rules.whimsy_pitch(pitch), limits, guides, handling)


def parts_of(whimsies: Sequence[Whimsy]) -> list[Cutout]:
    return [part for whimsy in whimsies for part in whimsy.parts]


def place_whimsies(
    figures: Sequence[Figure], room: PlacementArea, rng: np.random.Generator, present: Sequence[Whimsy] = ()
) -> list[Whimsy]:
    """Those with a given place first, then words, then the rest, each where it has the most room."""
    placed = list[Whimsy]()
    for figure in sorted(figures, key=lambda figure: (figure.place is None, not figure.is_word)):
        others = [*present, *placed]
        anywhere = partial(_scattered, figure, others=others, rng=rng)
        placed.append(_at_its_place(figure, room, others) if figure.place else room.off_borders(anywhere))
    return placed


def require_clearance(whimsy: Whimsy, room: PlacementArea, others: Sequence[Whimsy]) -> None:
    clearance = _CLEARANCE * room.limits.wall
    if not (room.area - footprint(parts_of(others))).contains(footprint(whimsy.parts).buffer(clearance)):
        raise FigureError(
            f"The figure {whimsy.name} must stay {clearance:.1f} mm inside the border and clear of other figures,\n"
            "or it could slide out or leave a sliver. Move it, or make it smaller.",
            whimsy.figure,
            whimsy.middle,
        )


def with_whimsies(tiling: Tiling, whimsies: Sequence[Whimsy]) -> Tiling:
    """Turn the holes that stood for the whimsies into pieces, after all the others."""
    if not (parts := parts_of(whimsies)):
        return tiling
    tree = shapely.STRtree([to_polygon([part.loop]) for part in parts])
    border = [index for index, edge in enumerate(tiling.edges) if edge.on_border]
    starts = shapely.points(to_xy(np.array([tiling.edges[index].curve.start for index in border])))
    edges, first = list(tiling.edges), len(tiling.ids)
    for which, part in tree.query(starts, predicate="dwithin", distance=_ROUGH).T.tolist():
        edges[border[which]] = edges[border[which]]._replace(right=first + part)
    pegs = [(first + number, peg) for number, part in enumerate(parts) for peg in part.pegs]
    for corner, (piece, peg) in enumerate(pegs, 1 + max(max(edge.start, edge.end) for edge in edges)):
        edges.append(Edge(peg.reversed(), corner, corner, piece, OUTSIDE))
    ids = (*tiling.ids, *(f"w{number + 1}" for number in range(len(parts))))
    return Tiling(tuple(edges), ids, {first + number: part.engraving for number, part in enumerate(parts)})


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
        return round(max(_LETTER_SIZE * room.pitch, _USUAL_LETTER))
    usual = min(max(_FIGURE_SIZE * room.pitch, _USUAL_FIGURE), largest_size(figure, room))
    return round(max(usual, math.ceil(least_size(room))))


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
    return Whimsy(figure.what, figure.name, 0, size, 0, cut_out(figure, size, room.pitch, room.limits, room.handling))
