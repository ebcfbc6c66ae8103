"""A honeycomb, as the cells of a triangular lattice. Cells at the border grow to fill it."""

import numpy as np
import shapely

from jigsaw_fab.geometry.cells import cell_seams
from jigsaw_fab.geometry.flatten import to_xy
from jigsaw_fab.layouts.brief import Brief, Seams
from jigsaw_fab.layouts.grid import nearest_grid

_ROW_STEP = np.sqrt(3) / 2  # of the distance between neighbours
_WANDER = 0.09  # of the pitch: how far a cell's centre strays at full irregularity
_INSET = 0.08  # of the pitch: a centre nearer the border would leave a crumb


def hex_seams(brief: Brief, rng: np.random.Generator) -> Seams:
    cells = brief.width * brief.height / brief.pitch**2
    columns, rows = nearest_grid(cells, brief.width / brief.height * _ROW_STEP)
    row, column = np.divmod(np.arange(columns * rows), columns)
    shift = 0.25 + 0.5 * (row % 2) if rows > 1 else 0.5
    sites = np.array((column + shift) * brief.width / columns + 1j * (row + 0.5) * brief.height / rows, complex)
    stray = rng.uniform(-1, 1, len(sites)) + 1j * rng.uniform(-1, 1, len(sites))
    sites += stray * brief.pitch * _WANDER * (0.1 + 0.9 * brief.irregularity)
    inside = shapely.contains_xy(brief.area.buffer(-_INSET * brief.pitch), to_xy(sites))
    return Seams(cell_seams(sites[inside] if inside.sum() > 1 else sites, brief.width, brief.height))
