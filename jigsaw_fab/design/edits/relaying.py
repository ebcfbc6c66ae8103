"""Laying the pieces round whimsies afresh, where an edit has changed a whimsy or the cells that gave way to one."""

from dataclasses import replace
from itertools import compress

import numpy as np
import shapely

from jigsaw_fab.design.cleanup.clearings import Clearings
from jigsaw_fab.design.cleanup.oversized import splits_for_oversized
from jigsaw_fab.design.draft import Draft, inner_lines
from jigsaw_fab.design.edits.draft_map import DraftMap
from jigsaw_fab.design.shapes.cutouts import footprint
from jigsaw_fab.geometry.chains import all_rounded
from jigsaw_fab.geometry.polylines import to_lines, to_point
from jigsaw_fab.model.changes import NEW, changed_pieces, counterparts

_TOUCHING = 0.2  # mm
_SLAB = 2  # times the median area


def relaid(old: DraftMap, draft: Draft, pitch: float) -> Draft:
    """The pitch is as `Clearings.cuts_across` takes it."""
    before, after = Clearings.of(old.draft), Clearings.of(draft)
    cells = [
        one.cells[counterparts(one.cells, other.cells) == NEW] for one, other in ((before, after), (after, before))
    ]
    whimsies = (
        each
        for each in (*old.draft.whimsies, *draft.whimsies)
        if (each in draft.whimsies) != (each in old.draft.whimsies)
    )
    causes = shapely.union_all(
        [*shapely.make_valid(np.concatenate(cells)), *(footprint(each.parts) for each in whimsies)]
    )
    if causes.is_empty:
        return draft
    touched = old.plain.polygons[shapely.dwithin(old.plain.polygons, causes, _TOUCHING)]
    near = shapely.union_all([causes, *shapely.make_valid(touched)]).buffer(_TOUCHING / 4, quad_segs=1)
    stays = ~shapely.intersects(near.buffer(-_TOUCHING), to_lines(draft.splits))
    erased = tuple(point for point in draft.erased if not near.contains(to_point(point)))
    draft = replace(draft, erased=erased, splits=tuple(compress(draft.splits, stays)))
    if not len(after.cells):
        return draft
    base = DraftMap.of(draft).base
    faces = base.polygons[np.intersect1d(after.among(base), changed_pieces(base, old.base))]
    draft = replace(draft, splits=(*draft.splits, *after.cuts_across(faces, old.base.polygons, draft, pitch)))
    return _without_slabs(old, draft) if pitch else draft


def _without_slabs(old: DraftMap, draft: Draft) -> Draft:
    """A new design would be laid out again instead."""
    base = DraftMap.of(draft).base
    areas, is_new = shapely.area(base.polygons), np.isin(np.arange(len(base.ids)), changed_pieces(base, old.base))
    if not (is_slab := is_new & (areas > _SLAB * np.median(areas))).any():
        return draft
    cuts = splits_for_oversized(base, draft.wall, base.polygons[~is_slab], inner_lines(base), draft.guides)
    return replace(draft, splits=(*draft.splits, *all_rounded(cuts)))
