"""Choosing the size, the columns and the rows from whichever of them were asked for."""

import math
from typing import NamedTuple

from jigsaw_fab.errors import DesignError
from jigsaw_fab.units import show_size

DEFAULT_PITCH = 25.0
DEFAULT_PIECES = 100
DEFAULT_ASPECT = 1.5
_MOST_CROP = 4 / 3  # an exact count may take a quarter off the photo
_MOST_OBLONG_EXACT = 1.6  # a piece's long side over its short one, in a grid that is chosen
_MOST_OBLONG = 3.0  # and in one that is given

Grid = tuple[int, int]


class Sizing(NamedTuple):
    width: float
    height: float
    grid: Grid


def size_grid(
    sides: tuple[float, ...], aspect: float | None, pieces: int | None, grid: Grid | None, *, exact: bool
) -> Sizing:
    """Sides holds no, one or two lengths; the aspect is the photo's width over its height, if there is one."""
    fixed = len(sides) == 2
    if fixed:
        aspect = sides[0] / sides[1]
    if grid is None:
        count = pieces or (None if sides else DEFAULT_PIECES)
        if count and (exact or aspect is None):
            # With nothing to give the proportions, a count that makes a good grid is met without asking.
            grid = _exact_grid(count, aspect or DEFAULT_ASPECT, fixed=fixed)
            if grid is None and exact:
                raise _no_exact_grid(count, aspect or DEFAULT_ASPECT, fixed=fixed)
            if grid and not fixed:
                aspect = _cropped(aspect, grid) if aspect else grid[0] / grid[1]
        aspect = aspect or DEFAULT_ASPECT
        grid = grid or nearest_grid(count or math.prod(fit_sides(sides, aspect)) / DEFAULT_PITCH**2, aspect)
    elif aspect is None or not sides:
        aspect = grid[0] / grid[1]
    width, height = fit_sides(sides, aspect, area=math.prod(grid) * DEFAULT_PITCH**2)
    if (oblong := _oblong(grid, aspect)) > _MOST_OBLONG:
        columns, rows = nearest_grid(max(math.prod(grid), aspect, 1 / aspect), aspect)
        raise DesignError(
            f"A {grid[0]} × {grid[1]} grid on {show_size(width, height)} makes pieces {oblong:.1f} times "
            f"as long as they are wide; the most is {_MOST_OBLONG:g}.\nUse --grid {columns}x{rows}, or another size."
        )
    return Sizing(width, height, grid)


def fit_sides(sides: tuple[float, ...], aspect: float, area: float = 0) -> tuple[float, float]:
    """Width and height: as given, from the longer side, or from the area."""
    if len(sides) == 2:
        return sides[0], sides[1]
    longer = sides[0] if sides else math.sqrt(area * max(aspect, 1 / aspect))
    width, height = (longer, longer / aspect) if aspect >= 1 else (longer * aspect, longer)
    return round(width, 2), round(height, 2)


def nearest_grid(pieces: float, aspect: float) -> Grid:
    """The grid that best balances the count against square pieces."""
    columns, rows = math.sqrt(pieces * aspect), math.sqrt(pieces / aspect)
    across = {max(1, int(columns) + step) for step in (-1, 0, 1, 2)} | {max(2, round(pieces))}
    down = {max(1, int(rows) + step) for step in (-1, 0, 1, 2)} | {max(2, round(pieces))}
    return min(
        ((c, r) for c in sorted(across) for r in sorted(down) if c * r >= 2),
        key=lambda grid: 2 * abs(math.log(math.prod(grid) / pieces)) + math.log(_oblong(grid, aspect)),
    )


def _oblong(grid: Grid, aspect: float) -> float:
    ratio = aspect * grid[1] / grid[0]
    return max(ratio, 1 / ratio)


def _cropped(aspect: float, grid: Grid) -> float:
    return min(max(grid[0] / grid[1], aspect / _MOST_CROP), aspect * _MOST_CROP)


def _exact_grid(pieces: int, aspect: float, *, fixed: bool) -> Grid | None:
    factors = [factor for factor in range(1, math.isqrt(pieces) + 1) if pieces % factor == 0]
    grids = [grid for few in factors for grid in ((pieces // few, few), (few, pieces // few))]
    best = min(grids, key=lambda grid: _oblong(grid, aspect))
    return best if _oblong(best, aspect if fixed else _cropped(aspect, best)) <= _MOST_OBLONG_EXACT else None


def _no_exact_grid(pieces: int, aspect: float, *, fixed: bool) -> DesignError:
    nearest = [
        next(
            (f"{n} ({grid[0]} × {grid[1]})" for n in counts if (grid := _exact_grid(n, aspect, fixed=fixed))),
            "",
        )
        for counts in (range(pieces - 1, 1, -1), range(pieces + 1, 2 * pieces + 1000))
    ]
    return DesignError(
        f"No grid of exactly {pieces} pieces has sensible proportions here.\n"
        f"The nearest counts that do: {' and '.join(filter(None, nearest))}. Or leave out --exact."
    )
