"""Which pieces of a map have changed, and making in a whole map the change that was made to a part of it."""

from itertools import count

import numpy as np
import shapely

from jigsaw_fab.geometry.chains import ends_of
from jigsaw_fab.geometry.curve import Curve, Ints
from jigsaw_fab.geometry.polylines import Geometries, to_points
from jigsaw_fab.model.tiling import OUTSIDE, Edge, Tiling

NEW = -2  # stands for the counterpart of a piece that has none
_SAME = 2e-4  # mm
_AREA_SCALE = 50  # mm: about the outline along which rounding changes an area

_SAME_CORNER = 2e-3  # mm


def counterparts(pieces: Geometries, earlier: Geometries) -> Ints:
    """A piece with the centroid and the area of an earlier one is that piece."""
    own, other = shapely.STRtree(shapely.centroid(earlier)).query(shapely.centroid(pieces), "dwithin", _SAME)
    is_same = np.abs(shapely.area(pieces[own]) - shapely.area(earlier[other])) < _SAME * _AREA_SCALE
    found = np.full(len(pieces), NEW)
    found[own[is_same]] = other[is_same]
    return found


def changed_pieces(tiling: Tiling, before: Tiling) -> Ints:
    return np.flatnonzero(counterparts(tiling.polygons, before.polygons) == NEW)


def with_change(whole: Tiling, near: Ints, before: Tiling, after: Tiling) -> tuple[Tiling, bool] | None:
    """The changed whole, and whether each new piece has an old one's id. The copy showed the pieces that are `near`.

    None if nothing changed, or if a changed piece or one beside it is not in the whole as it was in the copy.
    """
    old, new = changed_pieces(before, after), changed_pieces(after, before)
    if not (len(old) and len(new)):
        return None
    sides = {side for edge in _edges_round(after, new) for side in (after.edges[edge].left, after.edges[edge].right)}
    neighbours = sorted(sides - {*new.tolist(), OUTSIDE})
    found = counterparts(np.append(before.polygons[old], after.polygons[neighbours]), whole.polygons[near])
    if NEW in found:
        return None
    gone, in_whole = near[found[: len(old)]], np.zeros(len(after.ids), int)
    in_whole[new], in_whole[neighbours] = NEW, near[found[len(old) :]]
    return _without(_spliced(whole, gone, after, in_whole), gone, whole.ids)


def _without(joined: Tiling, gone: Ints, ids: tuple[str, ...]) -> tuple[Tiling, bool]:
    """The pieces that were added after those ids take over from the ones that are gone, if they pair off."""
    order, added = np.arange(len(ids)), np.arange(len(ids), len(joined.ids))
    new_centres, old_centres = (to_points(shapely.centroid(joined.polygons[some])) for some in (added, gone))
    nearest = gone[np.abs(new_centres[:, None] - old_centres).argmin(axis=1)]
    if np.array_equal(np.sort(nearest), np.sort(gone)):
        order[nearest] = added
        return joined.part(order.tolist()).renamed(ids), True
    return joined.part([*np.delete(order, gone).tolist(), *added.tolist()]), False


def _spliced(whole: Tiling, gone: Ints, patch: Tiling, in_whole: Ints) -> Tiling:
    """With the new pieces of the patch last, and no edges left to those that are gone."""
    new = np.flatnonzero(in_whole == NEW)
    index = np.append(in_whole, OUTSIDE)
    index[new] = len(whole.ids) + np.arange(len(new))
    dropped, added = _edges_round(whole, gone), [patch.edges[edge] for edge in _edges_round(patch, new)]
    edges = [edge for number, edge in enumerate(whole.edges) if number not in dropped]

    old = [whole.edges[edge] for edge in dropped]
    old_corners = [corner for edge in old for corner in (edge.start, edge.end)]
    old_places = ends_of([edge.curve for edge in old]).ravel()
    unused = count(1 + max(max(edge.start, edge.end) for edge in whole.edges))
    corners: dict[int, tuple[int, complex]] = {}
    for edge in added:
        for corner, place in ((edge.start, edge.curve.start), (edge.end, edge.curve.end)):
            nearest = np.abs(old_places - place).argmin()
            is_old = abs(old_places[nearest] - place) < _SAME_CORNER
            corners.setdefault(corner, (old_corners[nearest], old_places[nearest]) if is_old else (next(unused), place))
        (start, first), (end, last) = corners[edge.start], corners[edge.end]
        curve = Curve(np.concatenate([[first], edge.curve.points[1:-1], [last]]), edge.curve.bulges)
        edges.append(Edge(curve, start, end, int(index[edge.left]), int(index[edge.right]), edge.locked))
    ids = (*whole.ids, *(patch.ids[piece] for piece in new))
    return Tiling(tuple(edges), ids).with_polygons(whole.polygons)


def _edges_round(tiling: Tiling, pieces: Ints) -> dict[int, None]:
    """Each once, in order."""
    return dict.fromkeys(sorted(edge for piece in pieces.tolist() for edge in tiling.edges_of[piece]))
