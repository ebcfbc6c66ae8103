"""Layouts divide an outline with seams. Each is one file here, which has the layout's name and holds a `LAYOUT`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.catalogue import Catalogue
from jigsaw_fab.design.guides.guides import NO_GUIDES, CutGuides
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.sizes import SizeRequest, Sizing, size_by_count
from jigsaw_fab.geometry.curve import Curve, Floats, Points
from jigsaw_fab.geometry.polylines import Region, to_polygon

_AREA_FLATNESS = 0.05  # mm: a layout needs the outline only roughly
_FEWEST_SUGGESTED = 4  # pieces
_COUNT_MARGIN = 1.1  # a layout may make a few more pieces than it is asked for


class Seams(NamedTuple):
    curves: list[Curve]  # they may cross, touch, overlap, and overshoot the outline
    sites: Points | None = None  # where the seams are the walls between cells that a maker may move


@dataclass(frozen=True, kw_only=True)
class LayoutInput:
    """The area to divide, whose bounds run from the origin to the plan's size, and how finely."""

    plan: Plan
    outline: Region  # whimsies are holes in it
    pieces: float  # to draw; it is adjusted until the count that is left after merging is right
    detail: Callable[[Points], Floats] | None = None  # from 0 to 1: where pieces should be smaller
    guides: CutGuides = NO_GUIDES  # a layout may ignore it, as its seams are fitted to it afterwards
    seams: tuple[Curve, ...] = ()  # that the border has settled already, so the layout is not asked

    @cached_property
    def area(self) -> shapely.Polygon:
        polygon = to_polygon(self.outline, _AREA_FLATNESS)
        shapely.prepare(polygon)
        return polygon

    @property
    def is_curved(self) -> bool:
        """Whether seams that could be straight are to look cut by hand."""
        return LOCKS[self.plan.lock].has_knobs

    @property
    def pitch(self) -> float:
        return math.sqrt(self.area.area / self.pieces)


def fewer_pieces(plan: Plan, growth: float) -> dict[str, int]:
    fewer = int(plan.pieces / growth**2 / _COUNT_MARGIN)
    return {"pieces": fewer} if fewer >= _FEWEST_SUGGESTED else {}


@dataclass(frozen=True)
class Layout:
    """Only the seams are needed. The defaults suit a layout that makes any count of similar pieces."""

    seams: Callable[[LayoutInput, np.random.Generator], Seams]
    # For an infinite puzzle: seams that join up when they are repeated after the plan's size, each given once
    tile: Callable[[LayoutInput, np.random.Generator], list[Curve]] | None = None
    outline: str = "rectangle"  # unless another is asked for
    options: tuple[str, ...] = ()  # that it takes, beyond those of every layout
    sizing: Callable[[SizeRequest], Sizing] = size_by_count
    # Whether the plan fixes its seams, so that asking for more or fewer pieces changes nothing
    is_fixed: Callable[[Plan], bool] = lambda plan: False
    # Whether its cells fill the outline exactly, so that none is clipped or merged
    is_whole: Callable[[Plan], bool] = lambda plan: False
    # The pitch to size walls and locks for, given the mean one
    cell: Callable[[Plan, float], float] = lambda plan, pitch: pitch
    # The options to change, to get pieces larger by a factor; none if nothing does that
    coarser: Callable[[Plan, float], dict[str, int]] = fewer_pieces
    # A piece's id, from its number, its row and its column, each counted from 1 at the top left
    piece_id: Callable[[int, int, int], str] = lambda number, row, column: str(number)
    woven: bool = False  # its seams are bowed to cradle their knobs
    room_needed: float = 1.5  # its least cell, over the least pitch of a lock


LAYOUTS = Catalogue[Layout](__name__, "LAYOUT")
