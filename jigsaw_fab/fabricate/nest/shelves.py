"""Rectangles laid in rows, so that many puzzles on one sheet lie in order."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from jigsaw_fab.fabricate.nest.footprints import STEP
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.nest.page import Area
from jigsaw_fab.geometry.curve import Floats

_ASPECT = 1.5  # of the rows on a bed of any size
_NO_BED = 1e6  # mm: an area that is wider has no limit


def shelve(bounds: Floats, spacing: float, areas: Sequence[Area], *, turns: bool) -> list[dict[int, Pose]] | None:
    """For each sheet, its rectangles' poses. They keep to the page's lattice. None if one fits no area."""
    spacing, sides = STEP * math.ceil(spacing / STEP), bounds[:, 2:] - bounds[:, :2]
    is_tall = sides[:, 1] > sides[:, 0]
    ways = [is_tall & False, *([is_tall, ~is_tall] if turns else [])]
    tried = (_in_rows(bounds, spacing, area, way) for area, way in itertools.product(areas, ways))
    return min(filter(None, tried), key=len, default=None)


def _in_rows(bounds: Floats, spacing: float, area: Area, is_turned: np.ndarray) -> list[dict[int, Pose]] | None:
    """From the top left, the tallest first."""
    sides = bounds[:, 2:] - bounds[:, :2]
    sides = np.where(is_turned[:, None], sides[:, ::-1], sides) + spacing
    width, height = area.width + spacing, area.height + spacing
    if width > _NO_BED:
        width = max(math.sqrt(_ASPECT * sides.prod(axis=1).sum()), sides[:, 0].max())
    if (sides > (width, height)).any():
        return None
    sheets, depths, rows = list[dict[int, Pose]](), list[float](), list[tuple[int, complex]]()
    for index in np.argsort(-sides[:, 1], kind="stable").tolist():
        across, down = sides[index]
        row = next((row for row, (_, end) in enumerate(rows) if end.real + across <= width), len(rows))
        if row == len(rows):
            sheet = next((sheet for sheet, depth in enumerate(depths) if depth + down <= height), len(sheets))
            if sheet == len(sheets):
                sheets.append({})
                depths.append(0)
            rows.append((sheet, -1j * depths[sheet]))
            depths[sheet] += down
        (sheet, upper_left), (left, _, right, top) = rows[row], bounds[index]
        turn = 1j if is_turned[index] else 1
        sheets[sheet][index] = Pose(upper_left - turn * complex(right if is_turned[index] else left, top), turn)
        rows[row] = sheet, upper_left + across
    return sheets
