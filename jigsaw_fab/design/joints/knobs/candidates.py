"""Drawing candidate joints: a knob set on an edge, with shoulders that run smoothly into it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.joints.knobs.form import Dice, Knobs, Style, draw_knobs
from jigsaw_fab.geometry.curve import Curve, Flags, Floats, Ints, join, stack
from jigsaw_fab.geometry.shapes import biarc
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling

SAFETY = 0.03  # mm added to walls and grip, for the chords that stand in for arcs when they are measured
_SPARE_GRIP = 0.05  # mm, since a knob that leans holds by less than its overhang
_SPARE_RADIUS = 1.02  # over the machine's tightest bend
_INSIDE = 1e-6  # mm into a smooth run, so that its own heading is read and not its neighbour's
_STUB = 0.3  # mm
_CORNER = np.radians(12)  # a lock never straddles a sharper kink
_LARGEST_SCALE = 1.1  # of the smaller neighbour's girth
_STANCE = 0.19  # of the knob's scale: about how far each foot is from the middle
_STEEPEST_FOOT = 0.5  # radians by which a foot may rise to follow a bow
_GROWTH = 0.08  # of the knob's scale: how far its size varies
_SLIDE = 0.13  # of the edge: how far a knob sits off centre
_BEND = 0.045  # of the knob's scale: how far its feet lie off the seam
_SWING = np.radians(7)  # how far it is turned on the seam, one foot up and one down
_FLARE = np.radians(10)  # how far both feet rise or fall beyond the seam's own bow
_CLIMB = 4  # times the spare length of a shoulder: the largest scale at which it can climb in full
_LONGEST_SHOULDER = 0.6  # of the knob's scale; beyond that the seam stays as it was
_SHORTEST_SHOULDER = 0.06
_STEEPEST_SHOULDER = np.radians(50)  # the sweep of either of its arcs
_MOST_CURL, _JAW_MARGIN = 0.3, 1.25  # radians past half round that a jaw may turn; and walls across its fillet
_NEARER_CORNER = 0.03  # walls: a foot that is lifted off the seam is that much further from the corner
_TRIED_KNOBS = 40
_SEAT, _LONGEST_SEAT = 0.55, 22.0  # of the smaller neighbour's girth, and mm
_SMOOTH_ENOUGH = 0.8  # of a seat: an edge with such a run needs none
_ROOM_IN_SEATS = 2.2  # so that a knob between two vast regions still fits its seat

_PLACES = 60  # along the border, at which a seat may start
_LONGEST = 0.8  # of the border
_OFF_CENTRE = 0.06  # mm of straying that a seat may trade for each millimetre nearer the middle
_MOST_STRAYING = 0.22  # of its length


@dataclass(frozen=True)
class Sites:
    """The stretch of each edge that may take a lock."""

    edges: Ints
    curves: Curve
    starts: Floats  # distances along the edge
    stops: Floats
    scales: Floats  # the pitch for which its knob is drawn
    bows: Floats  # its mean curvature, positive where it is hollow on its left

    @classmethod
    def find(cls, tiling: Tiling, edges: list[int], least_seat: float = 0, *, cramped: bool = False) -> "Sites":
        """With a least seat, a ragged edge is given a straight stretch: of just that length, if it is cramped."""
        curves = stack([tiling.edges[edge].curve for edge in edges])
        starts, stops = _longest_smooth_runs(curves)
        girths = 4 * shapely.area(tiling.polygons) / shapely.length(tiling.polygons)
        room = np.array([min(girths[tiling.edges[e].left], girths[tiling.edges[e].right]) for e in edges])
        if least_seat:
            seats = np.maximum(np.minimum(_SEAT * room, 0 if cramped else _LONGEST_SEAT), least_seat)
            is_ragged = stops - starts < _SMOOTH_ENOUGH * np.minimum(seats, curves.lengths.sum(axis=-1))
            own = (tiling.edges[edge].curve for edge in edges)
            curves = stack(
                [seated(c, seat) if ragged else c for c, seat, ragged in zip(own, seats, is_ragged, strict=True)]
            )
            starts, stops = _longest_smooth_runs(curves)
            room = np.where(is_ragged, np.minimum(room, _ROOM_IN_SEATS * seats), room)
        scales = np.minimum(np.sqrt((stops - starts) * room), _LARGEST_SCALE * room)
        first, middle, last = (curves.pose_at(at)[0] for at in (starts, (starts + stops) / 2, stops))
        bows = 2 * np.angle((last - middle) * (middle - first).conj()) / (stops - starts)
        return cls(np.array(edges), curves, starts, stops, scales, bows)

    def __getitem__(self, index: Ints) -> "Sites":
        return Sites(
            self.edges[index],
            self.curves[index].tidied(),
            self.starts[index],
            self.stops[index],
            self.scales[index],
            self.bows[index],
        )


class Candidates(NamedTuple):
    joints: Curve  # whole edges
    knobs: Curve
    sound: Flags  # the knob fits on its edge, and no bend is too tight


def draw_joints(
    sites: Sites,
    style: Style,
    limits: Limits,
    dice: Dice,
    *,
    sides: Floats,
    sizes: Floats,
    bends: Floats,
    slides: Floats,
) -> Candidates:
    """One candidate a site, with its knob on that side (1 is left), no smaller than the limits allow."""
    rise = sides * sites.bows * _STANCE * sites.scales * sizes + bends * dice.around(0, _FLARE)
    knobs = draw_knobs(style, dice, np.clip(rise, -_STEEPEST_FOOT, _STEEPEST_FOOT))
    scales = np.maximum(sites.scales * sizes * dice.around(1, _GROWTH), least_scales(knobs, limits))
    shapes = knobs.curves.placed(turn=scales)
    points = np.where(sides[:, None] > 0, shapes.points, shapes.points.conj())
    shapes = Curve(points, sides[:, None] * shapes.bulges)

    span = sites.stops - sites.starts
    stance = shapes.points[:, -1].real
    slack = span / 2 - stance - _SHORTEST_SHOULDER * scales
    middles, lengths = sites.starts + span / 2, sites.curves.lengths.sum(axis=-1)
    clear_of_corners = np.minimum(middles, lengths - middles) - stance - limits.wall
    centres = middles + np.clip(np.minimum(slack, clear_of_corners), 0, slides * _SLIDE * span) * dice.around(0, 1)
    (behind, _), (ahead, _) = sites.curves.pose_at(centres - stance), sites.curves.pose_at(centres + stance)
    heading = np.exp(1j * np.angle(ahead - behind))
    # Short shoulders have no room to climb.
    freedom = bends * np.clip(_CLIMB * slack / scales, 0, 1)
    lift, swing = freedom * dice.around(0, _BEND) * scales, freedom * dice.around(0, _SWING)
    placed = shapes.placed((behind + ahead) / 2 + 1j * heading * lift, heading * np.exp(1j * swing))

    reach = stance + _LONGEST_SHOULDER * scales
    leave = np.where(centres - reach < sites.starts + stance, sites.starts, centres - reach)
    rejoin = np.where(centres + reach > sites.stops - stance, sites.stops, centres + reach)
    leave, rejoin = _at_near_vertex(sites.curves, leave), _at_near_vertex(sites.curves, rejoin)
    before = biarc(*sites.curves.pose_at(leave + _INSIDE), placed.points[:, 0], placed.headings(0)[:, 0])
    after = biarc(placed.points[:, -1], placed.headings(1)[:, -1], *sites.curves.pose_at(rejoin - _INSIDE))
    head = sites.curves.between(np.zeros_like(leave), leave)
    tail = sites.curves.between(rejoin, lengths)

    shoulders = join([before, after])
    sound = (
        (slack > 0)
        & (clear_of_corners > -_NEARER_CORNER * limits.wall)
        & _jaw_is_sound(placed, after, limits)
        & _jaw_is_sound(placed.reversed(), before.reversed(), limits)
        & (np.abs(shoulders.sweeps).max(axis=-1) < _STEEPEST_SHOULDER)
        & (np.abs(shoulders.curvatures).max(axis=-1) * _SPARE_RADIUS * limits.radius <= 1)
    )
    return Candidates(join([head, before, placed, after, tail]).tidied(), placed, sound)


def _jaw_is_sound(knobs: Curve, shoulders: Curve, limits: Limits) -> Flags:
    """A socket's jaw that turns further than half round has a neck of its own, nearly as wide as its fillet."""
    fillets = knobs.sweeps[:, -1]
    onward = np.cumsum(shoulders.sweeps * np.sign(fillets)[:, None], axis=-1).max(axis=-1).clip(min=0)
    beyond = np.abs(fillets) + onward - np.pi
    return (beyond < 0) | ((beyond < _MOST_CURL) & (np.abs(knobs.curvatures[:, -1]) * _JAW_MARGIN * limits.wall < 2))


def knobs_of(joints: Curve) -> Curve:
    """The knob within each finished joint: from fillet to fillet, which turn further than any shoulder."""
    steep, reached = np.abs(joints.sweeps) > _STEEPEST_SHOULDER, np.cumsum(joints.lengths, axis=-1)
    starts = np.where(steep, reached - joints.lengths, reached[:, -1:] / 2).min(axis=-1)
    return joints.between(starts, np.where(steep, reached, reached[:, -1:] / 2).max(axis=-1))


def _at_near_vertex(curves: Curve, distances: Floats) -> Floats:
    """Leaving the seam just beside one of its vertices would leave a stub too short to have a heading."""
    away = np.cumsum(curves.lengths, axis=-1) - distances[:, None]
    nearest = away[np.arange(len(away)), np.abs(away).argmin(axis=-1)]
    return np.where((np.abs(nearest) < _STUB) & (distances > 0), distances + nearest, distances)


def shortest_site(style: Style, limits: Limits) -> tuple[float, float]:
    """The least length of smooth run, and of whole edge, on which one of the style's smaller knobs fits.

    Other edges start at the corners, so its feet must be a wall away from those.
    """
    knobs = draw_knobs(style, Dice(np.random.default_rng(0), np.ones(_TRIED_KNOBS)), np.zeros(_TRIED_KNOBS))
    scales, stances = least_scales(knobs, limits), knobs.curves.points[:, -1].real
    run = 2 * ((stances + _SHORTEST_SHOULDER) * scales).min()
    return float(run), float(2 * ((stances * scales).min() + (1 - _NEARER_CORNER) * limits.wall))


def least_pitch(style: Style, limits: Limits) -> float:
    """At which the style's usual knobs keep the limits."""
    knobs = draw_knobs(style, Dice(np.random.default_rng(0), np.zeros(_TRIED_KNOBS)), np.zeros(_TRIED_KNOBS))
    return float(least_scales(knobs, limits).max())


def least_scales(knobs: Knobs, limits: Limits) -> Floats:
    """The smallest scale at which each knob keeps its neck, its grip and its bends within the limits."""
    return np.maximum.reduce(
        [
            (limits.wall + SAFETY) / knobs.necks,
            (limits.least_grip + _SPARE_GRIP + SAFETY) / knobs.overhangs,
            _SPARE_RADIUS * limits.radius * np.abs(knobs.curves.curvatures).max(axis=-1),
        ]
    )


def _longest_smooth_runs(curves: Curve) -> tuple[Floats, Floats]:
    lengths = curves.lengths
    reached = np.cumsum(lengths, axis=-1)
    corners = np.where((np.abs(curves.kinks) > _CORNER) & (lengths[:, 1:] > 0), reached[:, :-1], 0)
    run_starts = np.maximum.accumulate(np.pad(corners, ((0, 0), (1, 0))), axis=-1)
    longest = np.arange(len(lengths)), np.argmax(reached - run_starts, axis=-1)
    return run_starts[longest], reached[longest]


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
