"""Further seams within a drawing's large regions. Their borders stay."""

import heapq
from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.design.division import divide
from jigsaw_fab.design.layouts import Ground
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.terrain.terrain import Terrain
from jigsaw_fab.geometry.curve import Curve, Floats
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.progress import Progress, track


def dividing_seams(
    regions: Tiling, count: int, plan: Plan, terrain: Terrain, wall: float, rng: np.random.Generator, progress: Progress
) -> list[Curve]:
    """For about that many pieces in all."""
    shares, seams = _shares(shapely.area(regions.polygons), count), list[Curve]()
    for region in track([region for region, share in enumerate(shares) if share > 1], "Laying out", progress):
        left, bottom, right, top = regions.polygons[region].bounds
        corner = complex(left, bottom)
        ground = Ground(
            plan=replace(plan, size=(right - left, top - bottom), whimsies=(), exact=True),
            outline=[loop.placed(-corner) for loop in regions.regions[region]],
            pieces=shares[region],
            terrain=Terrain(terrain.spots).placed(-corner),
        )
        seams += [edge.curve.placed(corner).rounded() for edge in divide(ground, wall, rng).plain.inner_edges]
    return seams


def _shares(areas: Floats, count: int) -> list[int]:
    """One piece each, and every further one to the region whose pieces would then be largest."""
    shares = [1] * len(areas)
    claims = [(-area / 1.5, region) for region, area in enumerate(areas.tolist())]
    heapq.heapify(claims)
    for _ in range(count - len(areas)):
        region = claims[0][1]
        shares[region] += 1
        heapq.heapreplace(claims, (-areas[region] / (shares[region] + 0.5), region))
    return shares
