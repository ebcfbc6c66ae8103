"""Design options, checked and made definite. A spec and nothing else decides a puzzle."""

import math
import secrets
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, PositiveFloat

from jigsaw_fab.errors import DesignError, InputError
from jigsaw_fab.generate.sizing import size_grid
from jigsaw_fab.layouts import LAYOUTS
from jigsaw_fab.locks import LOCKS
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.options import Design, choose, within
from jigsaw_fab.profile.machine import Profile
from jigsaw_fab.units import parse_grid, parse_length, parse_position, parse_size, show_size

MOST_PIECES = 100_000
LONGEST_SIDE = 10_000
SHORTEST_SIDE = 5
WALL_SHARE = 0.12  # of the pitch


class Spec(BaseModel):
    """Lengths are millimetres."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    size: tuple[PositiveFloat, PositiveFloat]
    pieces: int
    exact: bool
    grid: tuple[int, int]
    layout: str
    lock: str
    outline: str
    corner_radius: float
    focus: tuple[float, float]
    knob_size: float
    irregularity: float
    seed: int
    min_wall: float | None  # None: a share of the pitch
    distinct: float | None  # None: as distinct as it can be made
    machine_wall: float  # the most that any of the machines named at the time needs
    machine_gap: float
    machine_radius: float

    def limits(self, pitch: float) -> Limits:
        wall = WALL_SHARE * pitch if self.min_wall is None else self.min_wall
        return Limits(
            wall=max(wall, self.machine_wall),
            gap=self.machine_gap,
            distinct=self.distinct or 0,
            radius=self.machine_radius,
        )


def resolve(design: Design, profiles: Sequence[Profile], aspect: float | None = None) -> Spec:
    """The aspect is the photo's width over its height."""
    layout = choose(design.layout, LAYOUTS, "--layout")
    grid = None if design.grid is None else parse_grid(design.grid, "--grid")
    sides = () if design.size is None else parse_size(design.size, "--size")
    _check_numbers(design, grid)
    _check_sides(sides)
    width, height, grid = size_grid(sides, aspect, design.pieces, grid, exact=design.exact)
    _check_sides((width, height))
    if math.prod(grid) > MOST_PIECES:
        raise DesignError(f"That makes {math.prod(grid):,} pieces; the limit is {MOST_PIECES:,}. Ask for fewer.")
    radius = parse_length(design.corner_radius, "--corner-radius")
    if radius > min(width, height) / 2:
        raise DesignError(
            f"A corner radius of {radius:g} mm does not fit {show_size(width, height)}. "
            f"The most is {min(width, height) / 2:g} mm."
        )
    return Spec(
        size=(width, height),
        pieces=math.prod(grid),
        exact=design.exact,
        grid=grid,
        layout=layout,
        lock=choose(design.lock, LOCKS, "--lock"),
        outline=choose(str(design.outline or LAYOUTS[layout].outline), ["rectangle"], "--outline"),
        corner_radius=radius,
        focus=parse_position(design.focus, "--focus"),
        knob_size=design.knob_size,
        irregularity=design.irregularity,
        seed=secrets.randbelow(1_000_000) if design.seed is None else design.seed,
        min_wall=None if design.min_wall is None else parse_length(design.min_wall, "--min-wall"),
        distinct=None if design.distinct is None else parse_length(design.distinct, "--distinct"),
        machine_wall=max((profile.wall_needed for profile in profiles), default=0),
        machine_gap=max((profile.play for profile in profiles), default=0),
        machine_radius=max((profile.min_radius for profile in profiles), default=0),
    )


def _check_numbers(design: Design, grid: tuple[int, int] | None) -> None:
    within(design.knob_size, 0.6, 1.4, "--knob-size")
    within(design.irregularity, 0, 1, "--irregularity")
    for name, value, low, high in (
        ("--pieces", design.pieces, 2, MOST_PIECES),
        ("--seed", design.seed, 0, 2**63),
    ):
        if value is not None:
            within(value, low, high, name)
            if not isinstance(value, int):
                raise InputError(f"{name} {value} is not a whole number.")
    if grid:
        within(math.prod(grid), 2, MOST_PIECES, "The --grid's count of")
        if design.pieces not in (None, math.prod(grid)):
            raise InputError(
                f"--grid {grid[0]}x{grid[1]} has {math.prod(grid)} pieces, but --pieces says {design.pieces}. "
                "Give one of the two."
            )
    elif design.exact and design.pieces is None:
        raise InputError("--exact needs a count. Add --pieces N.")


def _check_sides(sides: tuple[float, ...]) -> None:
    for side in sides:
        if not SHORTEST_SIDE <= side <= LONGEST_SIDE:
            raise DesignError(
                f"A side of {side:g} mm is out of range: from {SHORTEST_SIDE} to {LONGEST_SIDE:,} mm.\n"
                "Give a --size in millimetres, or with its unit: 300x200, 30cm, 12x8in."
            )
