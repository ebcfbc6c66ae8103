"""Ranking the outlines that different thresholds gave for one piece, by how like a piece's they are.

A merit is the logarithm of how much of a piece an outline holds, less costs for its flaws.
"""

import numpy as np
import shapely

from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.detect.evidence import Evidence
from jigsaw_fab.solver.raster import Array, box_around, mask_of, sample, typical_area

_STRIDE = 4  # every such point is enough to compare outlines
_RIVALS = 0.3  # of the smaller area: outlines that share more cannot both be pieces
_SAME_PIECE = 0.6  # of the larger area: outlines that share more are readings of one piece
_DIFFERENT = 0.05  # piece sizes between two readings that are worth telling apart
_HOPELESS = 0.5  # a reading with this much less merit than the best is not tried

_UNSEEN_COST = 2.0  # for an outline that shows no edge at all
_LAXNESS_COST = 0.02  # for each lower threshold, which lets more shadow and noise in
_WOBBLE_COST = 25.0  # for each piece size of mean wobble
_LOSS_COST = 1.5  # for the logarithm of the area by which the piece's fullest outline is larger
_SHADOW_SHARE = 0.08  # of the area: a lax outline can gain this much from shadow alone
_LARGEST_WORTH = 1.5  # typical areas: a larger outline is more likely two pieces than a better one
_OVERSIZE_COST = 3  # for the logarithm of the area beyond that

_BARE_COUNT, _SHADOW_COUNT = 0.1, 0.3  # what any pixel counts for, and the more if it may be a shadow
_FAINT = 0.3  # strangeness that counts for nothing
_LEAST_MASS = 1e-3  # typical areas: keeps the logarithm finite

_PROFILE = np.arange(-5, 6)  # pixels outward from an outline
_WITHIN, _AT_EDGE, _BEYOND = np.s_[:, :3], np.s_[:, 4:7], np.s_[:, -2:]  # columns of that profile
_CLEAR_EDGE = 2.2  # limits of noise at which an edge is fully seen
_CLEAR_OUTSIDE = 1.5  # strangeness beyond the edge that is not yet more of the piece
_BLEED = 0.2  # of the strangeness within, which is allowed beyond the edge as well


def ranked_outlines(by_strictness: list[list[Array]], evidence: Evidence) -> list[list[tuple[Array, float]]]:
    """For each piece, its outlines that really differ, best first, with their merits. Give the strictest first."""
    outlines = [outline for level in by_strictness for outline in level]
    if not outlines:
        return []
    polygons = np.array([ring.polygon(outline[::_STRIDE]).buffer(0) for outline in outlines])
    areas = shapely.area(polygons)
    typical = typical_area(areas)
    rivals, same_piece = _overlaps(polygons, areas)

    laxness = np.repeat(np.arange(len(by_strictness)), [len(level) for level in by_strictness])
    merits = np.array([_merit(outline, evidence, typical) for outline in outlines])
    merits -= _LAXNESS_COST * laxness
    merits -= _LOSS_COST * _lost_area(areas, same_piece)

    taken, ranked = np.zeros(len(outlines), bool), []
    for best in np.argsort(-merits):
        if taken[best]:
            continue
        others = sorted(_partners(same_piece, [best]), key=lambda index: -merits[index])
        kept = _distinct([best, *others], polygons, _DIFFERENT * np.sqrt(typical))
        taken[_partners(rivals, kept)] = True
        hopeful = [index for index in kept if merits[index] > merits[best] - _HOPELESS]
        ranked.append([(outlines[index], float(merits[index])) for index in hopeful])
    return ranked


def unlike_any(outlines: list[Array], others: list[Array], distance: float) -> list[Array]:
    """The outlines that are somewhere more than `distance` from each of the others."""
    if not outlines or not others:
        return outlines
    new, old = _lines(outlines), _lines(others)
    one, other = shapely.STRtree(shapely.centroid(old)).query(shapely.centroid(new), "dwithin", distance)
    repeated = set(one[shapely.hausdorff_distance(new[one], old[other]) < distance].tolist())
    return [outline for index, outline in enumerate(outlines) if index not in repeated]


def unseen_share(outline: Array, evidence: Evidence) -> float:
    """How much of an outline has no visible edge, or has more of the piece outside it."""
    box, origin = box_around(outline, _PROFILE.max() + 2)
    places = (outline - origin)[:, None] + ring.normals(outline)[:, None] * _PROFILE
    strangeness, sharpness = sample(evidence.strangeness[box], places), sample(evidence.sharpness[box], places)
    inside, outside = strangeness[_WITHIN].mean(axis=1), strangeness[_BEYOND].min(axis=1)
    seen = np.maximum(sharpness[_AT_EDGE].max(axis=1), inside - np.maximum(outside, 0))
    left_out = outside - _CLEAR_OUTSIDE - _BLEED * inside
    return float(np.clip(np.maximum(_CLEAR_EDGE - seen, left_out), 0, 1).mean())


def _lines(outlines: list[Array]) -> Array:
    return np.array([shapely.LineString(to_xy(outline[::_STRIDE])) for outline in outlines])


def _overlaps(polygons: Array, areas: Array) -> tuple[Array, Array]:
    """Rows of two outlines that are rivals, and rows of two that read one piece. Each pair comes both ways round."""
    pairs = shapely.STRtree(polygons).query(polygons).T
    shared = shapely.area(shapely.intersection(*polygons[pairs].T))
    smaller, larger = areas[pairs].min(axis=1), areas[pairs].max(axis=1)
    return pairs[shared > _RIVALS * smaller], pairs[shared > _SAME_PIECE * larger]


def _partners(pairs: Array, indices: list[int]) -> Array:
    return pairs[np.isin(pairs[:, 0], indices), 1]


def _distinct(indices: list[int], polygons: Array, distance: float) -> list[int]:
    """Less each outline that stays within `distance` of one kept before it."""
    kept = indices[:1]
    for index in indices[1:]:
        if shapely.hausdorff_distance(polygons[kept], polygons[index]).min() > distance:
            kept.append(index)
    return kept


def _lost_area(areas: Array, same_piece: Array) -> Array:
    """A line in the art makes a clearer outline than the true edge does, but it cuts much of the piece away."""
    fullest = areas.copy()
    np.maximum.at(fullest, same_piece[:, 0], areas[same_piece[:, 1]])
    return np.maximum(np.log((fullest + 1) / (areas + 1)) - _SHADOW_SHARE, 0)


def _merit(outline: Array, evidence: Evidence, typical: float) -> float:
    wobble = ring.wobble(outline, np.sqrt(typical))
    unseen = unseen_share(outline, evidence)
    return float(_content(outline, evidence, typical) - _UNSEEN_COST * unseen - _WOBBLE_COST * wobble)


def _content(outline: Array, evidence: Evidence, typical: float) -> float:
    """The logarithm of how much of one piece an outline holds."""
    box, origin = box_around(outline, 1)
    strangeness = evidence.strangeness[box]
    inside = mask_of(outline - origin, strangeness.shape)
    # A pixel counts in full if it cannot be the background, for less if it may be a shadow, and barely if it is bare.
    least = _BARE_COUNT + _SHADOW_COUNT * evidence.darker[box]
    counts_for = np.clip(strangeness - _FAINT + evidence.broad_dark[box], least, 1)
    mass = counts_for[inside].sum() / typical
    oversize = np.log(max(inside.sum(), 1) / typical / _LARGEST_WORTH)
    return np.log(max(mass, _LEAST_MASS)) - _OVERSIZE_COST * max(oversize, 0)
