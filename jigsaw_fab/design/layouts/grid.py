"""Rows and columns that weave gently, as the rules of a puzzle die do."""

import math
from itertools import product

import numpy as np

from jigsaw_fab.design.layouts import Layout, LayoutInput, Seams
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.sizes import COUNT_TOLERANCE, DEFAULT_ASPECT, DEFAULT_PIECES, SizeRequest, Sizing, fit_sides
from jigsaw_fab.errors import DesignError, InputError
from jigsaw_fab.geometry.curve import Curve, Floats, Points
from jigsaw_fab.geometry.shapes import spline
from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.design import MOST_PIECES
from jigsaw_fab.options.units import show_size

_WANDER = 0.1  # of a cell: how far a corner strays at full irregularity
_UNEVEN = 0.05  # of a cell: how far a whole row or column does
_BOW = 0.052  # of a cell: how far an edge sags behind its knob
_ODD_ONES = 0.3  # the share of joints that break the two-knob, two-socket pattern
_BOW_VARIETY = 0.6  # of the bow, at full irregularity
_CROSSING_SLOPE = 0.7  # of the change of bow: how steeply a seam passes a corner where that changes sides
_ARCS_AN_EDGE = 4
_MOST_CROP = 4 / 3  # an exact count may take a quarter off the photo
_MOST_OBLONG_EXACT = 1.6  # a piece's long side over its short one, in a grid that is chosen
_MOST_OBLONG = 3.0  # and in one that is given
_ROUNDEST_CORNER = 0.6  # of the pitch: a larger radius takes whole pieces away
_MISS_COST, _WIDE_MISS_COST = 2, 0.3  # of a wrong count, against that of oblong pieces

Grid = tuple[int, int]


def nearest_grid(pieces: float, aspect: float) -> Grid:
    """The grid that best balances the count against square pieces."""
    columns, rows = math.sqrt(pieces * aspect), math.sqrt(pieces / aspect)
    across = {max(1, int(columns) + step) for step in (-1, 0, 1, 2)} | {max(2, round(pieces))}
    down = {max(1, int(rows) + step) for step in (-1, 0, 1, 2)} | {max(2, round(pieces))}

    def cost(grid: Grid) -> float:
        share = math.prod(grid) / pieces
        miss = _MISS_COST * abs(math.log(share)) + _WIDE_MISS_COST * (abs(share - 1) > COUNT_TOLERANCE)
        return miss + math.log(oblong(grid, aspect))

    return min((grid for grid in product(sorted(across), sorted(down)) if math.prod(grid) >= 2), key=cost)


def oblong(grid: Grid, aspect: float) -> float:
    """A cell's long side over its short one."""
    ratio = aspect * grid[1] / grid[0]
    return max(ratio, 1 / ratio)


def _seams(inputs: LayoutInput, rng: np.random.Generator) -> Seams:
    """One smooth seam for each row and column, bowed at every edge to cradle a knob."""
    (width, height), irregularity = inputs.plan.size, inputs.plan.irregularity
    columns, rows = inputs.plan.grid or nearest_grid(width * height / inputs.pitch**2, width / height)
    cell = min(width / columns, height / rows)
    x = _stations(width, columns, rows, irregularity, rng)
    y = _stations(height, rows, columns, irregularity, rng)
    corners = x + 1j * y.T
    seams = [
        _weave(line, direction, _sags(len(line) - 1, index, _BOW * cell, irregularity, rng))
        for lines, direction in ((corners.T, 1 + 0j), (corners, 1j))
        for index, line in enumerate(lines[1:-1])
    ]
    return Seams(seams)


def _tile(inputs: LayoutInput, rng: np.random.Generator) -> list[Curve]:
    (width, height), irregularity = inputs.plan.size, inputs.plan.irregularity
    columns, rows = inputs.plan.grid or nearest_grid(inputs.pieces, width / height)
    x = _stations(width, columns + 1, rows - 1, irregularity, rng)[1:-1] * (columns + 1) / columns
    y = _stations(height, rows + 1, columns - 1, irregularity, rng)[1:-1] * (rows + 1) / rows
    corners, bow, seams = (
        x - width / columns + 1j * (y.T - height / rows),
        _BOW * min(width / columns, height / rows),
        [],
    )
    for lines, period in ((corners.T, width + 0j), (corners, 1j * height)):
        for index, line in enumerate(lines):
            # It is woven with an edge more at each end, so that it passes the corner there as its copy will.
            longer = np.concatenate([line[-1:] - period, line, line[:2] + period])
            sags = np.pad(_sags(len(line), index, bow, irregularity, rng), 1, "wrap")
            woven = _weave(longer, period / abs(period), sags)
            seams.append(Curve(woven.points[_ARCS_AN_EDGE:-_ARCS_AN_EDGE], woven.bulges[_ARCS_AN_EDGE:-_ARCS_AN_EDGE]))
    return seams


def _stations(length: float, cells: int, across: int, irregularity: float, rng: np.random.Generator) -> Floats:
    """One coordinate of every corner, as (cells + 1, across + 1). The border's stay put."""
    stray = _UNEVEN * rng.uniform(-1, 1, (cells + 1, 1)) + _WANDER * rng.uniform(-1, 1, (cells + 1, across + 1))
    stray[[0, -1]] = 0
    return length * ((np.arange(cells + 1)[:, None] + irregularity * stray) / cells)


def _sags(edges: int, index: int, bow: float, irregularity: float, rng: np.random.Generator) -> Floats:
    """Of the edges of the row or the column with that index, to the left."""
    pattern = (-1.0) ** (np.arange(edges) + index)
    sides = np.where(rng.random(edges) < _ODD_ONES, -pattern, pattern)
    return sides * bow * (1 + _BOW_VARIETY * irregularity * rng.uniform(-1, 1, edges))


def _weave(corners: Points, direction: complex, sags: Floats) -> Curve:
    chords = np.diff(corners)
    points = np.empty(2 * len(corners) - 1, complex)
    points[0::2] = corners
    points[1::2] = corners[:-1] + chords / 2 + 1j * sags * chords / np.abs(chords)
    headings = np.empty_like(points)
    headings[1::2] = chords
    # Where the bow changes sides the seam crosses the corner at its steepest.
    through = points[3::2] - points[1:-2:2]
    headings[2:-1:2] = through + 1j * direction * _CROSSING_SLOPE * np.diff(sags)
    end_steps = np.diff(points)[[0, -1]]
    headings[[0, -1]] = direction + end_steps / np.abs(end_steps)
    return spline(points, headings)


def _sizing(asked: SizeRequest) -> Sizing:
    given = asked.request.grid
    grid: Grid | None
    if given:
        _require_usable(given, asked.request.pieces)
    if asked.outline == "rectangle":
        grid, size = _fill_rectangle(asked)
        count = math.prod(grid)
    else:
        grid, count = given, max(2, round(asked.fill * math.prod(given) if given else asked.pieces))
        size = asked.size_for(count)
    if grid is None:
        return Sizing(size, count)
    _require_stout_cells(grid, *size)
    pitch = math.sqrt(math.prod(size) / count)
    loses_pieces = asked.request.whimsies or asked.request.corner_radius > _ROUNDEST_CORNER * pitch
    if loses_pieces and not given:
        return Sizing(size, asked.request.pieces or count)
    # Sparing may add pieces or take some, and then it is what was asked for that the count must stay near.
    return Sizing(size, (asked.request.spare and asked.request.pieces) or count, {"grid": grid})


def _fill_rectangle(asked: SizeRequest) -> tuple[Grid, tuple[float, float]]:
    """The grid and the size, which may give way a little to each other."""
    sides, grid, exact = asked.sides, asked.request.grid, asked.request.exact
    fixed = len(sides) == 2
    aspect = sides[0] / sides[1] if fixed else asked.photo_aspect
    count = asked.request.pieces or (None if sides else DEFAULT_PIECES)
    if grid and (aspect is None or not sides):
        aspect = grid[0] / grid[1]
    elif not grid and count and (exact or aspect is None):
        # With nothing to give the proportions, a count that makes a good grid is met without asking.
        grid = _exact_grid(count, aspect or DEFAULT_ASPECT, fixed=fixed)
        if grid is None and exact:
            raise _no_exact_grid(count, aspect or DEFAULT_ASPECT, fixed=fixed)
        if grid and not fixed:
            aspect = _cropped(aspect, grid) if aspect else grid[0] / grid[1]
    aspect = aspect or DEFAULT_ASPECT
    grid = grid or nearest_grid(count or math.prod(fit_sides(sides, aspect)) / asked.pitch**2, aspect)
    return grid, fit_sides(sides, aspect, area=math.prod(grid) * asked.pitch**2)


def _cropped(aspect: float, grid: Grid) -> float:
    return min(max(grid[0] / grid[1], aspect / _MOST_CROP), aspect * _MOST_CROP)


def _exact_grid(pieces: int, aspect: float, *, fixed: bool) -> Grid | None:
    factors = [factor for factor in range(1, math.isqrt(pieces) + 1) if pieces % factor == 0]
    grids = [grid for few in factors for grid in ((pieces // few, few), (few, pieces // few))]
    best = min(grids, key=lambda grid: oblong(grid, aspect))
    return best if oblong(best, aspect if fixed else _cropped(aspect, best)) <= _MOST_OBLONG_EXACT else None


def _no_exact_grid(pieces: int, aspect: float, *, fixed: bool) -> DesignError:
    nearest = []
    for counts in (range(pieces - 1, 1, -1), range(pieces + 1, MOST_PIECES)):
        if grid := next(filter(None, (_exact_grid(count, aspect, fixed=fixed) for count in counts)), None):
            nearest.append(f"{math.prod(grid)} ({grid[0]} × {grid[1]})")
    return DesignError(
        f"No grid of exactly {pieces} pieces has sensible proportions here.\n"
        f"The nearest counts that do: {' and '.join(nearest)}. Or leave out {option_ref('exact')}."
    )


def _require_usable(grid: Grid, pieces: int | None) -> None:
    count = math.prod(grid)
    has = f"{_grid_ref(grid)} has a count of {count:,}"
    if not 2 <= count <= MOST_PIECES:
        raise InputError(f"{has}, which is out of range: from 2 to {MOST_PIECES:,}.")
    if pieces not in (None, count):
        raise InputError(f"{has}, but {option_ref('pieces')} says {pieces}. Give one of the two.")


def _require_stout_cells(grid: Grid, width: float, height: float) -> None:
    aspect = width / height
    if (ratio := oblong(grid, aspect)) > _MOST_OBLONG:
        better = nearest_grid(max(math.prod(grid), aspect, 1 / aspect), aspect)
        raise DesignError(
            f"A {grid[0]} × {grid[1]} grid on {show_size(width, height)} makes pieces {ratio:.1f} times "
            f"as long as they are wide; the most is {_MOST_OBLONG:g}.\nUse {_grid_ref(better)}, or another size."
        )


def _grid_ref(grid: Grid) -> str:
    return option_ref("grid", f"{grid[0]}x{grid[1]}")


def _is_whole(plan: Plan) -> bool:
    return plan.grid is not None and plan.outline == "rectangle" and not (plan.whimsies or plan.follow_picture)


LAYOUT = Layout(
    _seams,
    _tile,
    options=("grid",),
    sizing=_sizing,
    is_fixed=lambda plan: plan.grid is not None,
    is_whole=_is_whole,
    piece_id=lambda number, row, column: f"r{row}c{column}",
    woven=True,
    room_needed=1.25,
)
