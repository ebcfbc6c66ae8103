"""Taking hand edits over to a new base map, when a cell or a whimsy has changed what lies under them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely

from jigsaw_fab.design.draft import Draft, Edit, lie_on
from jigsaw_fab.design.edits.draft_map import DraftMap, heading_of
from jigsaw_fab.geometry.polylines import to_lines, to_point, to_polygon
from jigsaw_fab.model.strands import SNAP
from jigsaw_fab.model.tiling import OUTSIDE, Tiling

_CORNER_DRIFT = 0.5  # pitches: a corner that has gone further is another one
_BESIDE = 0.1  # mm: more than a chord strays from its arc
_SHARED_FACES = 2  # of those round a corner, for it to be the same one


def carried(old: DraftMap, draft: Draft) -> tuple[DraftMap, list[Edit]]:
    """The map of a draft that has the old one's edits, and those of them that have no place on it."""
    new = DraftMap.of(replace(draft, edits=()))
    new = new.with_draft(erased=tuple(point for point in draft.erased if new.stretches_at([point])))
    heirs, edits, lost = _Heirs(old, new), list[Edit](), list[Edit]()
    merges, flips = old.draft.edits_of("merge"), old.draft.edits_of("flip")
    # Two cells that meet on both sides of a whimsy have a merge on each, and either keeps them together.
    joined, asked = set[frozenset[int]](), dict[frozenset[int], Edit]()
    for merge, stretch in zip(merges, old.stretches_of(merges), strict=True):
        anchors = new.anchors[[heir for heir, _ in heirs.of_stretch(stretch)]].tolist()
        edits += [Edit("merge", anchor, anchor) for anchor in anchors]
        asked[cells := heirs.cells_beside(stretch)] = merge
        joined |= {cells} if anchors else set()
    lost += [merge for cells, merge in asked.items() if cells not in joined]
    for flip, stretch in zip(flips, old.stretches_of(flips), strict=True):
        found = [new.flip(heir, way * old.side_of(flip, stretch)) for heir, way in heirs.of_stretch(stretch)]
        edits += found[:1]
        lost += [] if found else [flip]
    moves = {Edit("corner", origin, place): heirs.of_corner(origin, place) for origin, place in old.corners.items()}
    new, crossing = _with_moves(new.with_draft(edits=tuple(dict.fromkeys(edits))), [*filter(None, moves.values())])
    return new, lost + [before for before, after in moves.items() if after is None or after in crossing]


def _with_moves(unmoved: DraftMap, moves: list[Edit]) -> tuple[DraftMap, list[Edit]]:
    """With as many as cross no cut, and the others. Cuts that cross change the number of pieces."""

    def tried(some: list[Edit]) -> DraftMap | None:
        moved = unmoved.with_draft(edits=(*unmoved.draft.edits, *some))
        return moved if len(moved.plain.ids) == len(unmoved.plain.ids) else None

    if whole := tried(moves) if moves else unmoved:
        return whole, []
    best, kept = unmoved, list[Edit]()
    for move in moves:
        if moved := tried([*kept, move]):
            best, kept = moved, [*kept, move]
    return best, [move for move in moves if move not in kept]


class _Heirs:
    """What has become of the faces, stretches and corners of the old base map."""

    def __init__(self, old: DraftMap, new: DraftMap) -> None:
        self.old, self.new = old, new
        self._taken: set[complex] = set()

    def of_face(self, face: int) -> int | None:
        """The two must be each other's best match, or a removed cell would pass its edits to a neighbour."""
        if face == OUTSIDE:
            return OUTSIDE
        heir = _most_overlapped(self.old.base.polygons[face], self.new.base)
        return heir if _most_overlapped(self.new.base.polygons[heir], self.old.base) == face else None

    def cells_beside(self, stretch: int) -> frozenset[int]:
        """As the old seams make them with no whimsy in the way."""
        spot = to_point(complex(self.old.anchors[stretch]))
        return frozenset(np.flatnonzero(shapely.dwithin(self._cells.polygons, spot, _BESIDE)).tolist())

    @cached_property
    def _cells(self) -> Tiling:
        draft = self.old.draft
        return DraftMap.of(replace(draft, whimsies=(), splits=())).base if draft.whimsies else self.old.base

    def of_stretch(self, stretch: int) -> list[tuple[int, float]]:
        """What is left of it, or else what lies between the same faces: longest first, with -1 if it is reversed."""
        edge, edges = self.old.base.inner_edges[stretch], self.new.base.inner_edges
        found = set(np.flatnonzero(lie_on(self.new.anchors, self.old.base_lines[[stretch]])).tolist())
        faces = {self.of_face(edge.left), self.of_face(edge.right)}
        found |= {index for index, each in enumerate(edges) if {each.left, each.right} == faces}
        ways = {index: np.sign((heading_of(edges[index].curve) / heading_of(edge.curve)).real) for index in found}
        return sorted(ways.items(), key=lambda entry: -edges[entry[0]].curve.length)

    def of_corner(self, origin: complex, place: complex) -> Edit | None:
        """The move that brings the corner's heir to the same place."""
        old_faces = next((faces for at, faces in _corners(self.old.base) if abs(at - origin) < SNAP), set())
        faces = set(map(self.of_face, old_faces))
        candidates = [
            at
            for at, around in _corners(self.new.base)
            if abs(at - origin) < _CORNER_DRIFT * self.new.base.pitch
            and (abs(at - origin) < SNAP or len(around & faces) >= _SHARED_FACES)
            and at not in self._taken
            and self._can_go(at, place)
        ]
        if not candidates:
            return None
        self._taken.add(heir := min(candidates, key=lambda at: abs(at - origin)))
        return Edit("corner", heir, place)

    def _can_go(self, corner: complex, place: complex) -> bool:
        """A corner on a rim stays on it, and any other stays inside."""
        for rim in to_lines(self.new.draft.boundary):
            if rim.distance(to_point(corner)) < SNAP:
                return rim.distance(to_point(place)) < SNAP
        return self._inside.contains(to_point(place))

    @cached_property
    def _inside(self) -> shapely.Geometry:
        return to_polygon(self.new.draft.boundary).buffer(-self.new.draft.wall)


def _most_overlapped(polygon: shapely.Polygon, tiling: Tiling) -> int:
    near = np.flatnonzero(shapely.intersects(tiling.polygons, polygon))
    areas = shapely.area(shapely.intersection(shapely.make_valid(tiling.polygons[near]), shapely.make_valid(polygon)))
    return int(near[areas.argmax()]) if len(near) else OUTSIDE


def _corners(tiling: Tiling) -> Iterator[tuple[complex, set[int]]]:
    """Each with the faces round it."""
    places, faces = dict[int, complex](), dict[int, set[int]]()
    for edge in tiling.edges:
        for corner, place in ((edge.start, edge.curve.start), (edge.end, edge.curve.end)):
            places[corner] = complex(place)
            faces.setdefault(corner, set()).update((edge.left, edge.right))
    return ((place, faces[corner]) for corner, place in places.items())
