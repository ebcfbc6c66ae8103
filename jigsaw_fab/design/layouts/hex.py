"""A honeycomb, as the cells of a triangular lattice. Cells at the border grow to fill it."""

import numpy as np
import shapely

from jigsaw_fab.design.layouts import Layout, LayoutInput, Seams
from jigsaw_fab.design.layouts.grid import nearest_grid
from jigsaw_fab.geometry.cells import cell_seams, repeating_cell_seams
from jigsaw_fab.geometry.curve import Curve, Points
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.geometry.shapes import TRIANGLE_HEIGHT

_WANDER = 0.09  # of the pitch: how far a cell's centre strays at full irregularity
_LEAST_WANDER = 0.1  # of that, at none: perfect cells would have edges of just one length
_INSET = 0.08  # of the pitch: a centre nearer the border would leave a crumb


def _seams(inputs: LayoutInput, rng: np.random.Generator) -> Seams:
    (width, height), pitch = inputs.plan.size, inputs.pitch
    sites = _sites(inputs, *nearest_grid(width * height / pitch**2, width / height * TRIANGLE_HEIGHT), rng)
    inside = shapely.contains_xy(inputs.area.buffer(-_INSET * pitch), to_xy(sites))
    return Seams(cell_seams(sites[inside] if inside.sum() > 1 else sites, width, height, curved=inputs.is_curved))


def _tile(inputs: LayoutInput, rng: np.random.Generator) -> list[Curve]:
    """Staggered rows repeat only in pairs."""
    width, height = inputs.plan.size
    columns, pairs = nearest_grid(inputs.pieces / 2, 2 * width / height * TRIANGLE_HEIGHT)
    return repeating_cell_seams(_sites(inputs, columns, 2 * pairs, rng), width, height, curved=inputs.is_curved)


def _sites(inputs: LayoutInput, columns: int, rows: int, rng: np.random.Generator) -> Points:
    (width, height), (row, column) = inputs.plan.size, np.divmod(np.arange(columns * rows), columns)
    stagger = 0.25 + 0.5 * (row % 2) if rows > 1 else 0.5
    sites = np.array((column + stagger) * width / columns + 1j * (row + 0.5) * height / rows, complex)
    stray = rng.uniform(-1, 1, len(sites)) + 1j * rng.uniform(-1, 1, len(sites))
    return sites + stray * inputs.pitch * _WANDER * (_LEAST_WANDER + (1 - _LEAST_WANDER) * inputs.plan.irregularity)


LAYOUT = Layout(_seams, _tile)
