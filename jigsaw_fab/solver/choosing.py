"""Picking, of the outlines that different thresholds gave for one piece, the one most like a piece's."""

import cv2
import numpy as np
import shapely

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.evidence import Evidence
from jigsaw_fab.solver.raster import Array, box_around, draw_filled, sample, typical_area

_UNSEEN_COST = 2.0
_WOBBLE_COST = 60.0
_LARGEST_WORTH = 1.5  # typical areas: a larger outline is more likely two pieces than a better one


def best_outlines(outlines: list[Array], evidence: Evidence) -> list[Array]:
    if not outlines:
        return []
    polygons = np.array([shapely.Polygon(ring.as_pairs(outline[::4])).buffer(0) for outline in outlines])
    areas = shapely.area(polygons)
    typical = typical_area(areas)
    merits = [_merit(outline, evidence, typical) for outline in outlines]
    one, other = shapely.STRtree(polygons).query(polygons, "intersects")
    rivals = shapely.area(shapely.intersection(polygons[one], polygons[other])) > 0.3 * np.minimum(areas[one], areas[other])
    beaten = np.zeros(len(outlines), bool)
    chosen = []
    for index in np.argsort(merits)[::-1]:
        if not beaten[index]:
            chosen.append(outlines[index])
            beaten[other[rivals & (one == index)]] = True
    return chosen


def unseen_share(outline: Array, evidence: Evidence) -> float:
    """How much of an outline runs where the picture shows no edge."""
    box, origin = box_around(outline, 4)
    nearby = cv2.dilate(evidence.sharpness[box], np.ones((3, 3), np.uint8))
    return float(np.clip((2.5 - sample(nearby, outline[None] - origin)) / 1.5, 0, 1).mean())


def _merit(outline: Array, evidence: Evidence, typical: float) -> float:
    box, origin = box_around(outline, 1)
    strangeness = evidence.strangeness[box]
    inside = draw_filled(outline - origin, strangeness.shape) > 127
    mass = (np.clip(strangeness / 3 + evidence.broad_dark[box], 0.3, 1) * inside).sum() / typical
    worth = np.log(max(mass, 1e-3)) - 3 * max(np.log(max(inside.sum(), 1) / typical / _LARGEST_WORTH), 0)
    even = ring.resample(outline, max(round(100 * ring.length(outline) / np.sqrt(typical)), 32))
    once = ring.smooth(even, 3)
    wobble = abs(((even - 2 * once + ring.smooth(once, 3)) * ring.outward(once).conj()).real).mean()
    return float(worth - _UNSEEN_COST * unseen_share(outline, evidence) - _WOBBLE_COST * wobble / np.sqrt(typical))
