"""Refusals of a design, each naming a request that can be met."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import shapely

from jigsaw_fab.design.layouts import LAYOUTS
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import limits_of
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.areas import opened
from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.messages import option_ref, remedy
from jigsaw_fab.options.design import LONGEST_SIDE
from jigsaw_fab.options.units import show_size

_LIMB = 0.7  # of the pitch: a limb this wide takes a lock
_MOSTLY = 0.85  # of an outline's area
_LEAST_GROWTH = 1.3  # a suggestion that changes less may well fail again
_GROWTHS = 1.2 ** np.arange(25)  # tried for a narrow outline
_SPARE_PITCH, _FINEST_PITCH = 1.1, 10  # over the safe one, and in mm, for the pieces of such an outline
_SURE_SHARE = 0.65  # of the distance between joints that is aimed at: this much is always reached
_EASIER = 0.8  # of a distance that was not reached
_JOINTS_A_PIECE = 3  # at most
_BOLDNESS = np.array([1, 1.15, 1.35, 1.7])  # by which a suggestion is overdone, each time that the last did not work
ROOMY = 2  # of those, the last are likely to work: each is given a full trial, and a narrow outline no other

Suggestion = Mapping[str, Any]
"""Options to change, and their new values."""


class CrampedError(DesignError):
    """The pieces lack room. Each of its ways out is a list of suggestions, from the mildest to the boldest."""

    def __init__(self, cause: str, plan: Plan, ways: Sequence[Sequence[Suggestion]], note: str = "") -> None:
        self.cause, self.plan, self.note = cause, plan, note
        self.ways = [suggestions for way in ways if (suggestions := list(filter(None, way)))]
        super().__init__(self.offering([way[0] for way in self.ways]))

    def offering(self, suggestions: Sequence[Suggestion]) -> str:
        """The message, with these suggestions."""
        offers = [remedy(**suggestion) for suggestion in suggestions]
        advice = f"Use {', or '.join(offers)}." if offers else "No other size or count was found that works."
        return f"{self.cause}\n{advice} {self.note}".rstrip()


def safe_pitch(plan: Plan, pitch: float) -> float:
    """A pitch at which the plan's locks keep its limits with room to spare."""
    return LOCKS[plan.lock].least_pitch(limits_of(plan, pitch)) * LAYOUTS[plan.layout].room_needed


def too_fine(plan: Plan, pitch: float) -> CrampedError:
    layout, limits = LAYOUTS[plan.layout], limits_of(plan, pitch)
    cell = layout.cell(plan, pitch)
    needed = safe_pitch(plan, pitch) / cell
    growths = max(needed, _LEAST_GROWTH) * _BOLDNESS
    needs = f"parts at least {limits.wall:.2f} mm thick"
    if limits.interlocks:
        needs += f" and {plan.lock} locks that hold with {limits.gap:.2f} mm between pieces"
    if limits.radius:
        needs += f", with no bend under {limits.radius:g} mm"
    larger, coarser = _larger(plan, growths), [layout.coarser(plan, growth) for growth in growths]
    if plan.whimsies and needed < 1:
        cause = f"Round the figures, pieces of {cell:.1f} mm have no room for {needs}."
        note = f"It may also do to move them or make them smaller, with {option_ref('whimsies')}."
        return CrampedError(cause, plan, [larger], note)
    note = f"The numbers come from {option_ref('min_wall')}, the kerf, the gap and the machines."
    return CrampedError(f"Pieces of {cell:.1f} mm are too small for {needs}.", plan, [larger, coarser], note)


def too_narrow(plan: Plan, pitch: float, outline: shapely.Polygon) -> CrampedError:
    """A drawn outline needs both: pieces large enough for their locks, and limbs nearly as wide as a piece."""
    finest = max(_SPARE_PITCH * safe_pitch(plan, 0), _FINEST_PITCH)
    roomy = (growth for growth in _GROWTHS if opened(outline, _LIMB * finest / growth).area > _MOSTLY * outline.area)
    growth = float(next(roomy, _GROWTHS[-1]))
    if growth == 1 and (pitch < finest or plan.whimsies):
        return too_fine(plan, pitch)
    pieces = max(2, int(outline.area * (growth / finest) ** 2))
    return CrampedError(
        f"{plan.outline} is too narrow at {show_size(*plan.size)} for {plan.pieces} pieces: its limbs have no room "
        f"for a lock between parts {limits_of(plan, pitch).wall:.2f} mm thick.",
        plan,
        [[{**size, "pieces": pieces} for size in _larger(plan, growth * _BOLDNESS[-ROOMY:])]],
    )


def sure_distance(plan: Plan, pitch: float) -> float:
    """Joints can always be kept this far apart."""
    cell = LAYOUTS[plan.layout].cell(plan, pitch)
    return _SURE_SHARE * LOCKS[plan.lock].twins_aim.at(cell, _JOINTS_A_PIECE * plan.pieces)


def too_alike(plan: Plan, pitch: float) -> CrampedError:
    assert plan.distinct
    sure = sure_distance(plan, pitch)
    smaller = [{"distinct": round(float(apart), 2)} for apart in min(sure, _EASIER * plan.distinct) / _BOLDNESS]
    return CrampedError(
        f"The joints of {plan.pieces:,} pieces of {pitch:.1f} mm cannot all be {plan.distinct:g} mm apart.",
        plan,
        [smaller, _larger(plan, max(plan.distinct / sure, _LEAST_GROWTH) * _BOLDNESS)],
        f"Without {option_ref('distinct')} you get what can be reached.",
    )


def not_exact(plan: Plan, reached: int) -> DesignError:
    return DesignError(
        f"This design gives {reached} sound pieces, not exactly {plan.pieces}.\n"
        f"Leave out {option_ref('exact')}, or try another {option_ref('seed')} or {option_ref('layout')}."
    )


def _larger(plan: Plan, growths: Floats) -> list[Suggestion]:
    allowed = growths[max(plan.size) * growths <= LONGEST_SIDE]
    return [{"size": "{}x{}".format(*(math.ceil(side * growth) for side in plan.size))} for growth in allowed]
