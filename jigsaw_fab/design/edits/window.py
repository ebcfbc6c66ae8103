"""Editing a large puzzle through a window round the place, which takes as long as editing a small one.

The window is a puzzle of its own, with cut-off pieces at its rim. The pieces that the edit changes in it are put into
the whole, and measured there. Wherever that is in doubt the edit is made on the whole, so a window only saves time.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import shapely

from jigsaw_fab.design.draft import Draft, Edit
from jigsaw_fab.design.edits.draft_map import DraftMap
from jigsaw_fab.design.edits.revision import Revision
from jigsaw_fab.design.ids import name_pieces
from jigsaw_fab.design.joints.joiner import Beyond, joints_on
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.rules import joint_rules
from jigsaw_fab.design.shapes.cutouts import footprint
from jigsaw_fab.design.shapes.whimsies import Whimsy, with_whimsies
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.chains import ends_of
from jigsaw_fab.geometry.curve import Curve, Flags, Ints, Points
from jigsaw_fab.geometry.polylines import to_point, to_points, to_xy
from jigsaw_fab.measure.hold import measure_hold
from jigsaw_fab.measure.survey import faults_among
from jigsaw_fab.model.changes import NEW, counterparts, with_change
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.model.topology import build_map

_MARGIN = 3.6  # pitches round an edit: room for the pieces that give way to it, and for their neighbours
_LARGEST_SHARE = 0.4  # of the puzzle's area: a larger window saves nothing
_ROUND_WHIMSIES = 0.3  # mm by which the rim passes a whimsy: less than any wall


def locally(
    revision: Revision,
    places: Sequence[complex] | Points,
    edit: Callable[[Revision], Revision],
    whimsies: tuple[Whimsy, ...] | None = None,
) -> Revision:
    """The same as `edit(revision)`, for an edit at those places. One that changes the whimsies must say to what."""
    if len(places) and not (revision.limits.as_drawn or revision.limits.repeat):
        window = _Window(revision, _area_round(np.array(places), revision))
        with suppress(DesignError):
            if window.is_usable and (whole := window.put_back(edit(window.before), whimsies)):
                return whole
    return edit(revision)


def _area_round(places: Points, revision: Revision) -> shapely.Geometry:
    """It has each whimsy whole, or not at all."""
    near = shapely.multipoints(to_xy(places)).convex_hull.buffer(_MARGIN * revision.tiling.pitch, quad_segs=4)
    around = near.buffer(max((whimsy.size for whimsy in revision.draft.whimsies), default=0))
    figures = (footprint(each.parts) for each in revision.draft.whimsies if around.contains(to_point(each.middle)))
    return shapely.union_all([near, *(each.buffer(_ROUND_WHIMSIES) for each in figures if each.intersects(near))])


@dataclass(frozen=True)
class _Window:
    whole: Revision
    area: shapely.Geometry

    @property
    def is_usable(self) -> bool:
        """A moved corner near the rim would move edges across it."""
        tiling, rim = self.whole.tiling, self.area.boundary
        moved = np.array([place for edit in self.whole.draft.edits_of("corner") for place in edit[1:]], complex)
        is_small = self.area.area < _LARGEST_SHARE * shapely.area(tiling.polygons).sum()
        is_simple = isinstance(self.area, shapely.Polygon) and not self.area.interiors
        is_clear = not shapely.dwithin(shapely.points(to_xy(moved)), rim, tiling.pitch).any()
        return is_small and is_simple and is_clear and len(self._pieces) > 1

    @cached_property
    def before(self) -> Revision:
        whole, tiling = self.whole, self.whole.tiling
        drawn = DraftMap.of(self._narrowed(whole.draft))
        near = self._ordinary.part(self._pieces.tolist())
        joints = joints_on(drawn.plain, [edge.curve for edge in near.inner_edges], LOCKS[whole.plan.lock])
        shown = with_whimsies(drawn.plain.with_joints(joints, joints.keys()), drawn.draft.whimsies)
        locks = [edge.curve for edge in tiling.edges if edge.locked or tiling.is_within_figure(edge)]
        has_start, has_end = self._has(ends_of(locks)).T
        others = list(compress(locks, ~(has_start & has_end)))
        rules = joint_rules(whole.plan, self._ordinary, self._ordinary.pitch, whole.limits, whole.draft.guides)
        rules = replace(rules, beyond=Beyond(others, self.area.boundary))
        return Revision(whole.plan, shown, drawn.draft, known_map=drawn, outer_rules=rules)

    def put_back(self, after: Revision, whimsies: tuple[Whimsy, ...] | None) -> Revision | None:
        """None if the edit reached too far, had something to tell of the whole, or leaves a fault there."""
        before, now = self.before.tiling.without_whimsies(), after.tiling.without_whimsies()
        if after.notices or (patched := with_change(self._ordinary, self._pieces, before, now)) is None:
            return None
        draft = self._widened(after.draft, whimsies)
        plan = replace(self.whole.plan, whimsies=tuple(whimsy.name for whimsy in draft.whimsies))
        ordinary, keeps_ids = patched
        tiling = with_whimsies(ordinary, draft.whimsies).with_polygons(ordinary.polygons)
        if not self._is_sound(tiling):
            return None
        return Revision(plan, tiling if keeps_ids else name_pieces(tiling, ordinary, plan), draft)

    @cached_property
    def _ordinary(self) -> Tiling:
        return self.whole.tiling.without_whimsies()

    @cached_property
    def _pieces(self) -> Ints:
        shapely.prepare(self.area)
        return np.flatnonzero(shapely.intersects(self.area, self._ordinary.polygons))

    def _has(self, places: Points) -> Flags:
        return shapely.contains_xy(self.area, places.real, places.imag)

    def _divided(self, draft: Draft, *, inside: bool) -> tuple[tuple[complex, ...], tuple[Edit, ...]]:
        """What is erased and edited in the window, or else outside it."""
        erased, edited = np.array(draft.erased, complex), np.array([edit.at for edit in draft.edits], complex)
        return (
            tuple(compress(draft.erased, self._has(erased) == inside)),
            tuple(compress(draft.edits, self._has(edited) == inside)),
        )

    def _narrowed(self, draft: Draft) -> Draft:
        faces = build_map(draft.outline, [Curve.through(to_points(self.area.exterior))])
        within = np.flatnonzero(self._has(to_points(shapely.point_on_surface(faces.polygons))))
        whimsies = tuple(each for each in draft.whimsies if self._has(np.array(each.parts[0].loop.start)))
        erased, edits = self._divided(draft, inside=True)
        return replace(
            draft, outline=faces.part(within.tolist()).outline, whimsies=whimsies, erased=erased, edits=edits
        )

    def _widened(self, near: Draft, whimsies: tuple[Whimsy, ...] | None) -> Draft:
        draft = self.whole.draft
        erased, edits = self._divided(draft, inside=False)
        return replace(
            near,
            outline=draft.outline,
            whimsies=draft.whimsies if whimsies is None else whimsies,
            erased=erased + near.erased,
            edits=edits + near.edits,
        )

    def _is_sound(self, tiling: Tiling) -> bool:
        limits, near = self.whole.limits, np.flatnonzero(shapely.intersects(self.area, tiling.polygons))
        new = near[counterparts(tiling.polygons[near], self._ordinary.polygons[self._pieces]) == NEW]
        hold = measure_hold(tiling, np.array([edge.locked for edge in tiling.inner_edges], bool))
        return (hold.is_whole or not limits.interlocks) and not faults_among(tiling, new, limits)
