"""What a job engraves as filled areas: the puzzle's own engravings, and with labels, its pieces' names."""

from typing import NamedTuple

import shapely

from jigsaw_fab.design.engravings import from_behind
from jigsaw_fab.fabricate.engraving import Engraved, clear_of, shares
from jigsaw_fab.fabricate.labels import is_number
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle


class Names(NamedTuple):
    area: shapely.Geometry
    missing: list[str]  # the ids of the pieces that could not take theirs


def engraved_on(saved: SavedPuzzle) -> Engraved:
    width = saved.plan.size[0]
    sides = ([each.area(width) for each in saved.engravings if each.is_back == back] for back in (False, True))
    return Engraved(*(shapely.union_all([shapely.Polygon(), *areas]) for areas in sides))


def names_on(tiling: Tiling, saved: SavedPuzzle, *, on_back: bool) -> Names:
    """On the front, a region that has been divided is named once."""
    regions = set() if on_back else set(saved.tiling.ids)

    def is_part(name: str) -> bool:
        region, _, number = name.rpartition("-")
        return number.isdigit() and region in regions

    if not (named := [piece for piece, name in enumerate(tiling.ids) if not (is_number(name) or is_part(name))]):
        return Names(shapely.Polygon(), [])
    from jigsaw_fab.fabricate.names import Font, name_label  # fonts are slow to load

    def seen(area: shapely.Geometry) -> shapely.Geometry:
        return from_behind(area, 0) if on_back else area

    faces, font = tiling.polygons[named], str(saved.request.font or "")
    clear = clear_of(faces, shares(engraved_on(saved)[on_back], faces))
    labels = {
        tiling.ids[piece]: name_label(tiling.ids[piece], seen(face), Font(saved.files.get(font), font))
        for piece, face in zip(named, clear, strict=True)
    }
    area = seen(shapely.union_all([shapely.Polygon(), *filter(None, labels.values())]))
    return Names(area, [name for name, label in labels.items() if label is None])
