"""Ids for pieces, in reading order."""

from collections import Counter

import numpy as np
import shapely

from jigsaw_fab.generate.spec import Spec
from jigsaw_fab.geometry.flatten import to_points
from jigsaw_fab.model.puzzle import Puzzle


def name_pieces(puzzle: Puzzle, plain: Puzzle, spec: Spec) -> Puzzle:
    """`r2c5` in a grid, counted from the top left; plain numbers elsewhere. Whimsies keep theirs, and come last."""
    width, height = spec.size
    columns, rows = spec.grid or (max(1, round(side / plain.pitch)) for side in spec.size)
    centres = to_points(shapely.centroid(plain.polygons))
    row = ((height - centres.imag) * rows / height).astype(int) + 1
    column = (centres.real * columns / width).astype(int) + 1
    order = np.lexsort((centres.real, row)).tolist()
    seen, ids = Counter[str](), []
    for number, piece in enumerate(order, 1):
        name = f"r{row[piece]}c{column[piece]}" if spec.layout == "grid" else str(number)
        seen[name] += 1
        ids.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    ordered = puzzle.part([*order, *puzzle.whimsies])
    return Puzzle(ordered.edges, (*ids, *ordered.ids[len(ids) :]), ordered.whimsies)
