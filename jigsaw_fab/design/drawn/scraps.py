"""Regions and islands that are too small to handle: they join a neighbour, or are dropped."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.drawn.coverage import gathered, parts_of_each
from jigsaw_fab.geometry.curve import Flags, Ints
from jigsaw_fab.geometry.polylines import Geometries
from jigsaw_fab.model.tiling import OUTSIDE

SMALLEST_REGION = 30.0  # mm²: fingers cannot pick up less
SMALLEST_ISLAND = 100.0  # mm², of a region's further parts
_NARROWEST = 3.0  # mm, of the roomiest circle in a region


class Scrap(NamedTuple):
    region: int
    heir: int  # the region that it has joined; OUTSIDE if it was dropped
    area: float
    is_whole: bool  # it was all of its region that was left


def is_small(parts: Geometries, owners: Ints, wall: float) -> Flags:
    areas, largest = shapely.area(parts), np.zeros(owners.max(initial=0) + 1)
    np.maximum.at(largest, owners, areas)
    least = np.where(areas == largest[owners], SMALLEST_REGION, SMALLEST_ISLAND)
    width = max(_NARROWEST, 2 * wall)
    return (areas < least) | shapely.is_empty(shapely.buffer(shapely.simplify(parts, width / 20), -width / 2))


def without_scraps(areas: Geometries, wall: float, *, reach: float = 0) -> tuple[Geometries, list[Scrap]]:
    """The smallest go first, so several may make a piece together. One within the reach of its own region stays."""
    parts, owners = parts_of_each(areas)
    small, scraps = is_small(parts, owners, wall), list[Scrap]()
    if not small.any():
        return areas, scraps
    tree, groups = shapely.STRtree(parts), np.arange(len(parts))
    for part in np.flatnonzero(small)[np.argsort(shapely.area(parts[small]))].tolist():
        own, region = groups == part, owners[part]
        shape = shapely.union_all(parts[own])
        if own.sum() > 1 and not is_small(np.array([shape]), np.zeros(1, int), wall)[0]:
            continue
        near = np.array([each for each in tree.query(shape, "dwithin", reach) if not own[each]], int)
        near = near[owners[near] != OUTSIDE]
        shared = np.bincount(groups[near], shapely.length(shapely.intersection(parts[near], shape.boundary)), 1)
        if not shared.any() and (~small[near] & (owners[near] == region)).any():
            continue
        heir = int(shared.argmax()) if shared.any() else None
        groups[own], owners[own] = (part, OUTSIDE) if heir is None else (heir, owners[heir])
        if owners[part] != region:
            scraps.append(Scrap(int(region), int(owners[part]), shape.area, not (owners == region).any()))
    return gathered(parts, owners, len(areas)), scraps
