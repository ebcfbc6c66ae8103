"""A board: one piece, with rows of letters and figures lying loose in it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.artwork.figures.figure import WORD, Figure, load_figure
from jigsaw_fab.artwork.figures.themes import ThemeRequest, chosen_figures
from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.kinds import Attempt, PuzzleKind
from jigsaw_fab.design.layouts import Seams
from jigsaw_fab.design.outlines import OUTLINES
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import Rules, Support, limits_of
from jigsaw_fab.design.shapes.border import draw_border
from jigsaw_fab.design.shapes.cutouts import BOARD_GAP, LETTER_GAP, footprint
from jigsaw_fab.design.shapes.placement import PlacementArea, at_origin, place_whimsies, placement_area
from jigsaw_fab.design.shapes.whimsies import Whimsy, parts_of
from jigsaw_fab.design.sizes import Sizing, size_request
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.areas import largest_box, sides_of
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import option_ref, typed_or_shown
from jigsaw_fab.options.design import Request
from jigsaw_fab.progress import Progress

_UNLESS_ASKED = ThemeRequest("animals", 4)
# In heights of a capital.
FIGURE_SIZE, _GAP, MARGIN = 1.3, BOARD_GAP, 0.32
_CAPITAL, _LEAST_CAPITAL = 52.0, 36.0  # mm: as a small hand likes it; and on a board that would otherwise be too wide
_WIDEST, _LEAST_FOR_A_BED = 380.0, 24.0  # mm: of a board; and of a capital, if the machine is small
_STROKE, _ROUND_A_PEG = 0.235, 6.0  # capitals across a bold letter's stem; and mm of wall, on both sides together
_SURE = 0.9  # of a thinner stroke, such as a hyphen, that is left once it is mended and placed
_CORNER = 0.06  # of the shorter side: the radius of a rectangle's corners, unless one is asked for
_ROW_ASPECT = 1.5  # of a block of figures
_RECTANGULAR = 0.96  # of its bounds, which such a board fills
_WALL = 3.0  # mm: a child handles it
_BED_MARGINS = 26  # mm: room at both ends for a bleed and marks
_OPTIONS = (
    *("layout", "size", "outline", "edge", "corner_radius", "whimsies", "pegs"),
    *("irregularity", "seed", "double_sided", "min_wall"),
)
_PIECES = 4  # for the waves of a border, and the bridges of an outline
_SHRINKINGS = (1, 0.95, 0.9, 0.8)  # mending makes the figures a little larger than they are drawn


class _Block(NamedTuple):
    """The figures that have no place of their own, in heights of a capital."""

    rows: list[list[Figure]]
    width: float
    height: float


def _size(request: Request, sources: Sources, profiles: Sequence[Profile]) -> Sizing:
    """What is not given follows from the letters, and from the longest side that the machines take."""
    asked, figures = size_request(request, sources, profiles, "rectangle"), _figures(sources, request.seed or 0)
    block = _block(figures)
    longest = min((max(each.bed) - _BED_MARGINS for each in profiles if each.bed), default=math.inf)
    capital = float(np.clip(_WIDEST / block.width, _LEAST_CAPITAL, _CAPITAL))
    capital = min(capital, max(longest / block.width, _LEAST_FOR_A_BED))
    if request.pegs:
        letters = [shape for figure in figures if figure.is_word for shape in figure.shapes if shape.area]
        stems = 2 * _SURE * shapely.length(shapely.maximum_inscribed_circle(np.array(letters, object), 0.002))
        capital = max(capital, (request.pegs + _ROUND_A_PEG) / stems.min(initial=_STROKE))
    if asked.outline == "rectangle":
        asked = asked._replace(aspect=asked.photo_aspect or block.width / block.height)
        shape, room = shapely.box(0, 0, asked.aspect, 1), min(1, asked.aspect * block.height / block.width)
    else:
        drawn = sources.silhouette
        shape = drawn.area if drawn else to_polygon([OUTLINES[asked.outline].draw(asked.aspect, 1)], 1e-3)
        room = largest_box(shape, block.width / block.height).height
    scale = capital * block.height / room
    asked = asked._replace(sides=asked.sides or (round(scale * max(sides_of(shape))),))
    return Sizing(asked.size_for(_PIECES), _PIECES, {"lock": "none"}, asked.outline)


def _rules(plan: Plan) -> Rules:
    return Rules(
        pattern="board",
        support=Support.BACKING,
        wall=lambda pitch: _WALL,
        whimsy_pitch=lambda pitch: _GAP * _CAPITAL / LETTER_GAP,
        lifts_whimsies=True,
    )


def _draft(plan: Plan, sources: Sources, progress: Progress) -> Attempt:
    if plan.outline == "rectangle" and plan.edge == "straight" and not plan.corner_radius:
        plan = replace(plan, corner_radius=max(round(_CORNER * min(plan.size)), plan.machine_radius))
    border, figures = draw_border(plan, sources.silhouette, 1), _figures(sources, plan.seed)
    limits, rng, notices = limits_of(plan, 0), np.random.default_rng(plan.seed), border.notices
    progress("Laying out", 0, 1)
    whimsies = _laid_out(figures, placement_area(plan, border.outline, 0, limits), rng)
    progress("Laying out", 1, 1)
    if not (sources.figures or sources.themes):
        notices += (
            typed_or_shown(
                f"The board has {_UNLESS_ASKED}. For a name, add {option_ref('whimsies', 'text:EMMA')}.",
                "The board has some animals, until you add a name or a figure.",
            ),
        )
    draft = Draft(border.outline, Seams([]), limits.wall, tuple(whimsies))
    plan = replace(plan, size=border.size, pieces=0, whimsies=tuple(whimsy.name for whimsy in whimsies))
    return Attempt.as_drawn(plan, draft, limits, progress, notices=notices)


def _figures(sources: Sources, seed: int) -> list[Figure]:
    themes = sources.themes or ([] if sources.figures else [_UNLESS_ASKED])
    names = chosen_figures(themes, {figure.what for figure in sources.figures}, np.random.default_rng(seed))
    return [*sources.figures, *map(load_figure, names)]


def _block(figures: Sequence[Figure]) -> _Block:
    """A row for each word, and the other figures in rows under those. Each has a square, so any seed's will fit."""
    rows = [[figure] for figure in figures if figure.is_word]
    widest = max((_extent(word).real for [word] in rows), default=0)
    if others := [figure for figure in figures if not figure.is_word]:
        columns = max(math.ceil(math.sqrt(_ROW_ASPECT * len(others))), int((widest + _GAP) / (FIGURE_SIZE + _GAP)))
        lines = np.array_split(np.arange(len(others)), math.ceil(len(others) / columns))
        rows += [[others[index] for index in line] for line in lines]
    width = max(sum(_extent(figure).real + _GAP for figure in row) for row in rows)
    height = sum(_extent(row[0]).imag + _GAP for row in rows)
    return _Block(rows, width - _GAP + 2 * MARGIN, height - _GAP + 2 * MARGIN)


def _extent(figure: Figure) -> complex:
    if not figure.is_word:
        return FIGURE_SIZE * (1 + 1j)
    bounds = np.array([shape.bounds for shape in figure.shapes if shape.area])
    spaces = 0 if figure.what.lower().startswith(WORD) else (len(figure.shapes) - len(bounds)) / 2
    width = (bounds[:, 2] - bounds[:, 0] + _GAP).sum() - _GAP + spaces
    return complex(width, bounds[:, 3].max() - bounds[:, 1].min())


def _laid_out(figures: Sequence[Figure], room: PlacementArea, rng: np.random.Generator) -> list[Whimsy]:
    """Those with a place of their own first. The others stand in rows, in the largest room that is left."""
    _, _, width, height = room.area.bounds
    usual = min(_CAPITAL, min(width, height) / (FIGURE_SIZE + 2 * MARGIN))
    sized = [replace(each, size=each.size or f"{usual * (1 if each.is_word else FIGURE_SIZE)}") for each in figures]
    placed = place_whimsies([figure for figure in sized if figure.place], room, rng)
    if not (waiting := [figure for figure in figures if not figure.place]):
        return placed
    block, free = _block(waiting), room.area - footprint(parts_of(placed)).buffer(0)
    box = largest_box(free, block.width / block.height)
    if not placed and room.area.area > _RECTANGULAR * width * height:
        box = box._replace(middle=complex(width, height) / 2, height=min(height, width * block.height / block.width))
    for share in _SHRINKINGS:
        capital = share * box.height / block.height
        rows = _in_rows(block, box.middle, capital, room)
        if free.contains(footprint(parts_of(rows)).buffer(room.limits.wall)):
            return placed + rows
    raise DesignError(
        f"The names and figures do not fit the board.\nUse a larger {option_ref('size')}, or fewer or smaller ones.",
        field="whimsies",
    )


def _in_rows(block: _Block, middle: complex, capital: float, room: PlacementArea) -> list[Whimsy]:
    gap, whimsies, level = max(_GAP * capital, 2 * room.limits.wall), list[Whimsy](), 0.0
    for row in block.rows:
        drawn = [_upright(figure, capital, room) for figure in row]
        spans = np.array([sides_of(footprint(each.parts)) for each in drawn])
        widths = np.maximum(spans[:, 0], 0 if row[0].is_word else FIGURE_SIZE * capital) + gap
        across = np.cumsum(widths) - widths / 2 - widths.sum() / 2
        tallest = spans[:, 1].max() + gap
        whimsies += [each.moved(complex(x, level - tallest / 2)) for each, x in zip(drawn, across, strict=True)]
        level -= tallest
    return [whimsy.moved(middle - 1j * level / 2) for whimsy in whimsies]


def _upright(figure: Figure, capital: float, room: PlacementArea) -> Whimsy:
    asked = figure.asked_size(room.area, "whimsy")
    size = asked or round(capital * (1 if figure.is_word else FIGURE_SIZE), 1)
    return at_origin(figure, size, room).moved(0, figure.angle_deg or 0)


KIND = PuzzleKind(
    noun="a board, whose figures are its pieces",
    options=lambda request: _OPTIONS,
    size=_size,
    rules=_rules,
    draft=_draft,
    decides=("size", "pieces", "exact"),
)
