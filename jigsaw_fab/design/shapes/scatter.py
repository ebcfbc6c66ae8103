"""The figures of a theme, of many sizes, strewn with room for pieces between them."""

import bisect
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.artwork.figures.figure import Figure, load_figure
from jigsaw_fab.artwork.figures.themes import ThemeRequest, chosen_figures
from jigsaw_fab.design.shapes.dissection import least_large
from jigsaw_fab.design.shapes.placement import PlacementArea, at_origin, largest_size, least_size, place_whimsies
from jigsaw_fab.design.shapes.whimsies import Whimsy
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.areas import sides_of, without_holes
from jigsaw_fab.geometry.curve import Floats, Points
from jigsaw_fab.geometry.parallel import on_all_cores
from jigsaw_fab.geometry.polylines import Geometries, from_xy, to_points, to_xy

_SIZE, _USUAL = 1.8, 42.0  # pitches, and mm at least, for a figure of the usual fill
_FILL, _EVENING = 0.25, 0.25  # of its square; a slender figure is larger by this power, since its limbs need that
_GRAND_FROM, _GRAND_SHARE = 190, 0.17  # with room for that many pieces, this share of the figures are of several
_GRAND_AREA, _GRANDEST = 3.6, 4.8  # pieces that such a figure covers, unless it would then be more pitches long
_SCALES, _GOLDEN = (0.72, 0.95, 1.4), (5**0.5 - 1) / 2  # of the usual size: the least, the median and the most
_CLEAR_WALLS = 3  # at least
_LEAN = 35  # degrees that a figure may turn
_SAMPLES, _RELAXED = 4000, 2  # points that stand for the free area; and rounds of evening out, as more make rows
_INSET = 0.4  # pitches of the free area's rim, which belong to the pieces along it
_STEPS = np.geomspace(0.8, 0.08, 10)  # pitches that a figure may move, in each round
_TRIALS = 24  # moves tried for a figure in a round
_REACH = 0.3  # pitches over which the push between two figures falls to about a third
_ENOUGH = 0.65, 1.7  # pitches at which it ends for a figure: if all kept one distance, they would settle into rows
_IN_LINE, _LINE_REACH = 0.7, 9  # pitches off a row within which a figure seems part of it, and along it
_ROW_PUSH = 0.06  # as a figure at 0.85 pitches does, for one other in its row; with more, it goes by their square
_NEAR = 6  # figures that push one
_PACKED = 0.85  # of the free area: figures with their margins never cover more
_ROUGH, _ROUGH_HULL = 0.3, 0.015  # mm, and of a figure's size


class _Squeeze(NamedTuple):
    share: float  # of the usual size
    clear: float  # pitches round each figure
    grand: int = 0  # figures that are large enough to be several pieces


_SQUEEZES = (_Squeeze(1, 0.55), _Squeeze(0.92, 0.5), _Squeeze(0.84, 0.45))  # each is tried if the last has no room


class _Pose(NamedTuple):
    size: float
    middle: complex
    angle_deg: float


def set_out(
    figures: Sequence[Figure], themes: Sequence[ThemeRequest], room: PlacementArea, seed: int, rng: np.random.Generator
) -> tuple[Whimsy, ...]:
    """The figures that are named, and then those of the themes."""
    named = place_whimsies(figures, room, rng)
    return (*named, *scatter(themes, room, named, seed, rng))


def scatter(
    themes: Sequence[ThemeRequest], room: PlacementArea, present: Sequence[Whimsy], seed: int, rng: np.random.Generator
) -> list[Whimsy]:
    """The seed alone chooses the figures, so they stay the same when the design changes."""
    if not themes:
        return []
    names = chosen_figures(themes, {whimsy.figure for whimsy in present}, np.random.default_rng(seed))
    figures = [load_figure(name) for name in names]
    return room.locked(room.off_borders(lambda room: _spread(themes, figures, room.free(present), room, rng)), present)


def _spread(
    themes: Sequence[ThemeRequest],
    figures: Sequence[Figure],
    free: shapely.Geometry,
    room: PlacementArea,
    rng: np.random.Generator,
) -> list[Whimsy]:
    grand = round(_GRAND_SHARE * len(figures)) if room.lock and free.area > _GRAND_FROM * room.pitch**2 else 0
    squeezes = [_SQUEEZES[0]._replace(grand=grand), _SQUEEZES[1]._replace(grand=grand)] if grand else []
    for squeeze in (
        *squeezes,
        *sorted(2 * _SQUEEZES, reverse=True),
    ):  # where they start is chance, so each has two tries
        if poses := _arranged(figures, free, room, squeeze, rng):
            drawn = on_all_cores(lambda each: at_origin(each[0], each[1].size, room), zip(figures, poses, strict=True))
            return [each.moved(pose.middle, pose.angle_deg) for each, pose in zip(drawn, poses, strict=True)]
    raise _no_room(themes, figures, free, room, rng)


def _arranged(
    figures: Sequence[Figure],
    free: shapely.Geometry,
    room: PlacementArea,
    squeeze: _Squeeze,
    rng: np.random.Generator,
) -> list[_Pose] | None:
    share, clear = squeeze.share, max(squeeze.clear * room.pitch, _CLEAR_WALLS * room.limits.wall)
    # By the golden ratio, any first few of them are spread over the whole range.
    scales = np.interp((0.5 + _GOLDEN * np.arange(len(figures))) % 1, (0, 0.5, 1), _SCALES)
    sizes = [_size(figure, room, share, scale) for figure, scale in zip(figures, scales.tolist(), strict=True)]
    for at in [at for at, figure in enumerate(figures) if figure.divisions][: squeeze.grand]:
        pitches = min(math.sqrt(_GRAND_AREA / without_holes(figures[at].shapes[0]).area), _GRANDEST)
        sizes[at] = max(sizes[at], math.ceil(pitches * room.pitch))
    hulls = [size * _hull(figure) for figure, size in zip(figures, sizes, strict=True)]
    needed = sum(shapely.Polygon(to_xy(hull)).buffer(clear / 2).area for hull in hulls)
    if needed > _PACKED * free.buffer(-clear / 2).area:
        return None
    if (middles := _even_spots(free.buffer(-_INSET * room.pitch), len(figures), rng)) is None:
        return None
    angles = rng.uniform(-_LEAN, _LEAN, len(figures))
    placed = _jostled(hulls, middles, angles, free, room.pitch, rng)
    crowded = shapely.STRtree(placed).query(placed, "dwithin", clear).shape[1] > len(placed)
    if crowded or not shapely.contains(free.buffer(-clear), placed).all():
        return None
    return list(map(_Pose, sizes, middles.tolist(), angles.round().tolist()))


def _size(figure: Figure, room: PlacementArea, share: float, scale: float) -> float:
    slenderness = (_FILL / without_holes(figure.shapes[0]).area) ** _EVENING
    size = min(share * scale * slenderness * max(_SIZE * room.pitch, _USUAL), largest_size(figure, room))
    size = min(size, least_large(room.pitch) - 1) if figure.divisions else size
    return math.ceil(max(size, least_size(room)))


def _hull(figure: Figure) -> Points:
    """About the middle of its bounds, as a whimsy is."""
    hull = figure.shapes[0].convex_hull
    return to_points(hull.simplify(_ROUGH_HULL)) - to_points(hull.envelope.centroid)


def _even_spots(area: shapely.Geometry, count: int, rng: np.random.Generator) -> Points | None:
    """The middles of equal shares of the area."""
    if area.is_empty:
        return None
    xy = rng.uniform(area.bounds[:2], area.bounds[2:], (_SAMPLES, 2))
    if len(samples := from_xy(xy[shapely.contains_xy(area, xy)])) < count:
        return None
    spots = samples[:count].copy()
    for _ in range(_RELAXED):
        nearest = np.abs(samples[:, None] - spots).argmin(axis=1)
        for spot in np.unique(nearest):
            spots[spot] = samples[nearest == spot].mean()
    # The middle of a share may lie in a hole.
    return samples[np.abs(samples[:, None] - spots).argmin(axis=0)]


def _jostled(
    hulls: Sequence[Points],
    middles: Points,
    angles: Floats,
    free: shapely.Geometry,
    pitch: float,
    rng: np.random.Generator,
) -> Geometries:
    """Each in turn takes the small move that most relieves it. The middles and the angles are changed in place."""

    def posed(hull: Points, spots: Points, turns: Floats) -> Geometries:
        return shapely.polygons(to_xy(spots[:, None] + hull * np.exp(1j * np.radians(turns))[:, None]))

    beyond = free.envelope.buffer(max(sides_of(free)), join_style="mitre") - free
    placed = np.concatenate([posed(hull, middles[[at]], angles[[at]]) for at, hull in enumerate(hulls)])
    enough = rng.permutation(np.geomspace(*_ENOUGH, len(hulls)))
    for step in _STEPS:
        for at in rng.permutation(len(hulls)).tolist():
            shifts = step * pitch * rng.random(_TRIALS) * np.exp(2j * np.pi * rng.random(_TRIALS))
            spots = np.append(middles[at], middles[at] + shifts)
            turns = np.append(angles[at], angles[at] + step * _LEAN * rng.uniform(-1, 1, _TRIALS)).clip(-_LEAN, _LEAN)
            trials = posed(hulls[at], spots, turns)
            others = np.append(placed[np.argsort(np.abs(middles - middles[at]))[1 : _NEAR + 1]], beyond)
            in_line = _alignment((spots[:, None] - np.delete(middles, at)) / pitch)
            best = (_push(trials, others, pitch, enough[at]) + in_line).argmin()
            middles[at], angles[at], placed[at] = spots[best], turns[best], trials[best]
    return placed


def _push(trials: Geometries, others: Geometries, pitch: float, enough: float) -> Floats:
    """How hard the others press on each trial. An overlap counts as a distance under zero."""
    apart = shapely.distance(trials[:, None], others)
    trial, other = np.nonzero(apart == 0)
    apart[trial, other] = -np.sqrt(shapely.area(shapely.intersection(trials[trial], others[other])))
    return np.exp(-np.minimum(apart / pitch, enough) / _REACH).sum(axis=1)


def _alignment(steps: Points) -> Floats:
    """For rows of steps from a trial to the other figures, in pitches: how much it lines up with them."""
    across, up = np.abs(steps.real), np.abs(steps.imag)
    row, column = (
        np.exp(-((off / _IN_LINE) ** 2) - along / _LINE_REACH).sum(axis=1)
        for off, along in ((up, across), (across, up))
    )
    return _ROW_PUSH * (row**2 + column**2)


def _no_room(
    themes: Sequence[ThemeRequest],
    figures: Sequence[Figure],
    free: shapely.Geometry,
    room: PlacementArea,
    rng: np.random.Generator,
) -> DesignError:
    """The count that is offered fits at full size, so it is sure to fit when it may be squeezed."""

    def is_too_many(count: int) -> bool:
        return _arranged(figures[:count], free, room, _SQUEEZES[0], rng) is None

    fitting = bisect.bisect_left(range(1, len(figures)), True, key=is_too_many)
    fewer = [each._replace(number=each.number * fitting // len(figures)) for each in themes]
    offer = " and ".join(each.in_words for each in fewer if each.number)
    return DesignError(
        f"There is no room for {' and '.join(each.in_words for each in themes)}, with pieces of {room.pitch:.0f} mm "
        f"all round each figure.\nAsk for {f'{offer}, or for ' if offer else ''}more pieces on a larger puzzle.",
        field="whimsies",
    )
