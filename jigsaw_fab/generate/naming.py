"""Ids for pieces, in reading order."""

from collections import Counter
from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.generate.spec import Spec
from jigsaw_fab.geometry.flatten import to_points
from jigsaw_fab.model.puzzle import OUTSIDE, Puzzle


def name_pieces(puzzle: Puzzle, spec: Spec) -> Puzzle:
    """`r2c5` in a grid, counted from the top left; plain numbers elsewhere."""
    (width, height), (columns, rows) = spec.size, spec.grid
    centres = to_points(shapely.centroid(puzzle.polygons))
    row = ((height - centres.imag) * rows / height).astype(int) + 1
    column = (centres.real * columns / width).astype(int) + 1
    order = np.lexsort((centres.real, row)).tolist()
    seen = Counter[str]()
    ids = []
    for number, piece in enumerate(order, 1):
        name = f"r{row[piece]}c{column[piece]}" if spec.layout == "grid" else str(number)
        seen[name] += 1
        ids.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    index = {old: new for new, old in enumerate(order)} | {OUTSIDE: OUTSIDE}
    edges = (replace(edge, left=index[edge.left], right=index[edge.right]) for edge in puzzle.edges)
    return Puzzle(tuple(edges), tuple(ids))
