"""Ids for pieces, in reading order."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import rules_of
from jigsaw_fab.geometry.polylines import to_points
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.model.tiling import Tiling

_ROUGHLY = 1.0  # mm to which the middle of a piece is found
_LONGEST_STEM = 52  # letters, so that an id with its number has at most 60


def name_pieces(tiling: Tiling, plain: Tiling, plan: Plan) -> Tiling:
    """As the layout names them. Whimsies keep theirs, and come last."""
    order, ids = reading_order(plain, plan)
    ordered = tiling.part([*order, *tiling.whimsies])
    return ordered.renamed([*ids, *ordered.ids[len(ids) :]])


def as_named(measured: Survey, plain: Tiling, plan: Plan) -> Survey:
    """With the pieces that it names counted in that order too."""
    place = np.argsort(reading_order(plain, plan)[0]).tolist()
    return replace(measured, unheld=tuple(sorted(place[piece] for piece in measured.unheld)))


def reading_order(plain: Tiling, plan: Plan) -> tuple[list[int], list[str]]:
    """The pieces, and their ids."""
    width, height = plan.size
    columns, rows = plan.grid or (max(1, round(side / plain.pitch)) for side in plan.size)
    centres = to_points(shapely.centroid(plain.polygons))
    row = ((height - centres.imag) * rows / height).astype(int) + 1
    column = (centres.real * columns / width).astype(int) + 1
    order = np.lexsort((centres.real, row)).tolist()
    seen, ids, piece_id = Counter[str](), [], rules_of(plan).piece_id
    for number, piece in enumerate(order, 1):
        name = piece_id(number, row[piece], column[piece])
        seen[name] += 1
        ids.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return order, ids


def lost_regions(tiling: Tiling, regions: Sequence[tuple[str, shapely.Geometry]]) -> list[str]:
    """The ids of those that no piece is named after."""
    ids = set(tiling.ids)
    return [name for name in dict(regions) if name not in ids]


def named_after(tiling: Tiling, regions: Sequence[tuple[str, shapely.Geometry]]) -> Tiling:
    """Each piece takes the name of the region that it shares most with. Those with none keep their own.

    Where several take one name, the largest has it as it is, and the others get a number after it.
    """
    names, parents = zip(*regions, strict=True)
    ordinary = [piece for piece in range(len(tiling.ids)) if piece not in tiling.whimsies]
    spots = shapely.get_point(shapely.maximum_inscribed_circle(tiling.polygons[ordinary], _ROUGHLY), 0)
    wanted = dict(enumerate(tiling.ids))
    nearest = shapely.STRtree(parents).nearest(spots)
    wanted |= (named := {piece: names[at] for piece, at in zip(ordinary, nearest, strict=True) if names[at]})
    largest_first = sorted(ordinary, key=lambda piece: (piece not in named, -shapely.area(tiling.polygons[piece])))
    holders = {wanted[piece].casefold(): piece for piece in reversed([*tiling.whimsies, *largest_first])}
    for piece, name in wanted.items():
        numbered = (f"{name[:_LONGEST_STEM]}-{number}" for number in itertools.count(2))
        while holders.setdefault(wanted[piece].casefold(), piece) != piece:
            wanted[piece] = next(numbered)
    return tiling.renamed(list(wanted.values()))
