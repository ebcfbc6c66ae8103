"""The shape of a tray, and a cutter's frame and backing for it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.fabricate.arrange.loads import Frame, too_large
from jigsaw_fab.fabricate.arrange.page import Page, lay_page, usable_areas
from jigsaw_fab.fabricate.cut.drawing import Drawing, loops_round, make_drawing
from jigsaw_fab.geometry.arc_fit import fit_region
from jigsaw_fab.geometry.areas import closed, polygons_of, transformed, without_holes
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.geometry.polylines import to_polygon, to_polygons
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.legend import Legend
from jigsaw_fab.model.tiling import Tiling

FRAME, BACKING = "tray-frame", "backing"  # the names of files: a tray's frame, and what a board is glued to
CLEARANCE = 0.4  # mm between the puzzle and the rim, on every side
_NOTCH_RADIUS = 9.0  # mm: a fingertip
_NOTCH_DEPTH = 0.6  # of the rim
_NOTCH_WALL = 0.9  # of the rest of the rim: the least that the notch leaves standing anywhere
_NARROWEST_FINGER = 2.5  # mm: a thinner finger of the rim, reaching into the puzzle, would break
_NARROWEST_BAY = 3  # rims: a narrower bay in the outside is filled
_FILLET = 4.0  # mm²: a smaller tip of the rim is only the inside of a corner
_GUIDE_INSET, _GUIDE_FIT = 1.0, 0.03  # mm: a guide stays in sight, though the board is glued a little off
_FIT = 0.01  # mm between the tray's shape and the arcs that are cut


class Tray(NamedTuple):
    """On its page. A board's has only a backing."""

    page: Page
    outside: shapely.Polygon
    pocket: shapely.Geometry  # with its finger notches; empty for a board
    guides: tuple[Curve, ...] = ()  # engraved on the backing
    underside: shapely.Geometry | None = None  # engraved beneath it, as it lies when seen from above

    @property
    def has_frame(self) -> bool:
        return not self.pocket.is_empty

    @property
    def printed_name(self) -> str:
        return "tray-1" if self.has_frame else BACKING


def row_slack(tiling: Tiling, profile: Profile) -> float:
    """How much shorter the longest row gets when its pieces are pushed together."""
    longest = tiling.size.max()
    return max(round(longest / tiling.pitch) - 1, 0) * profile.play


def lay_tray(tiling: Tiling, profile: Profile) -> Tray:
    outside, pocket = _tray_shape(tiling, profile)
    return _on_a_page("The tray", outside, pocket, (), tiling, profile, profile.tray_rim + CLEARANCE)


def lay_backing(tiling: Tiling, profile: Profile, underside: shapely.Geometry) -> Tray:
    """For a board: its own shape, with the outline of each figure just within where that will lie."""
    figures = [[loop for loop in tiling.regions[piece] if not tiling.is_peg_hole(loop)] for piece in tiling.whimsies]
    inset = shapely.buffer(to_polygons(figures), -_GUIDE_INSET).tolist() if figures else []
    guides = [loop for area in inset for part in polygons_of(area) for loop in fit_region(part, _GUIDE_FIT)]
    outside = to_polygon([loop for loop in tiling.outline if not tiling.is_peg_hole(loop)], _FIT / 4)
    return _on_a_page("The backing", outside, shapely.Polygon(), guides, tiling, profile, 0, underside)


def frame_round(tiling: Tiling, profile: Profile) -> Frame:
    """The puzzle's own border is its inner edge, but for the notches, and for fingers that would break."""
    outline, (outside, _) = _footprint(tiling), _tray_shape(tiling, profile)
    fingers = [part for part in polygons_of(closed(outline, _NARROWEST_FINGER) - outline) if part.area > _FILLET]
    pocket = without_holes(shapely.union_all([outline, *shapely.buffer(fingers, _FIT)]))
    return Frame(outside, _notched(pocket, outside, profile.tray_rim))


def tray_drawings(tray: Tray, profile: Profile) -> dict[str, Drawing]:
    """A frame to glue onto a backing, both compensated for the kerf."""
    openings = [fit_region(part, _FIT)[0].reversed() for part in polygons_of(tray.pocket)]
    [(outside, *inner)] = offset_regions([(*fit_region(tray.outside, _FIT), *openings)], profile.kerf / 2)
    if profile.can.stamps:
        profile = profile.model_copy(update={"arrange": "spread"})
    drawings = {
        FRAME: make_drawing(tray.page, profile, inner=inner, border=[outside]),
        "tray-backing": make_drawing(tray.page, profile, border=[outside]),
    }
    if not tray.has_frame:
        face_up = profile.model_copy(update={"mirror_cut": False})
        drawings = {BACKING: make_drawing(tray.page, face_up, inner=inner, border=[outside], engraved=tray.guides)}
    legend = Legend(interlocks=False, spread=True, offset=profile.kerf / 2)
    drawings = {name: replace(drawing, legend=legend) for name, drawing in drawings.items()}
    if tray.underside and profile.engraves:
        turned_over = profile.model_copy(update={"mirror_cut": True})
        fills = list(map(tray.page.flip, loops_round(tray.underside)))
        drawings[f"{BACKING}-back"] = make_drawing(tray.page, turned_over, fills=fills)
    return drawings


def _footprint(tiling: Tiling) -> shapely.Geometry:
    return without_holes(to_polygon(tiling.outline))


def _tray_shape(tiling: Tiling, profile: Profile) -> tuple[shapely.Polygon, shapely.Geometry]:
    """A cut puzzle's pocket takes up half its slack: the rest is the room to put the last piece in."""
    outline, rim = _footprint(tiling), profile.tray_rim
    shrink = row_slack(tiling, profile) / 2 / max(outline.bounds) if profile.cuts else 0
    pocket = shapely.union_all([_closed_up(island, shrink) for island in polygons_of(outline)])
    pocket = without_holes(closed(pocket.buffer(CLEARANCE), _NARROWEST_FINGER))
    # Islands need the sea between them.
    ground = pocket if outline.geom_type == "Polygon" else pocket.envelope
    outside = without_holes(closed(ground.buffer(rim), _NARROWEST_BAY * rim))
    return outside, _notched(pocket, outside, rim)


def _on_a_page(
    what: str,
    outside: shapely.Polygon,
    pocket: shapely.Geometry,
    guides: Sequence[Curve],
    tiling: Tiling,
    profile: Profile,
    rim: float,
    underside: shapely.Geometry | None = None,
) -> Tray:
    profile = profile.model_copy(update={"wipe_tower": None})  # a tray is of one filament
    for turn in (1, 1j):
        left, bottom, right, top = transformed(outside, turn=turn).bounds
        if page := lay_page(right - left, top - bottom, profile, pictured=False):
            shift = page.corner - complex(left, bottom)
            placed = tuple(guide.placed(shift, turn) for guide in guides)
            beneath = transformed(underside, shift, turn) if underside else None
            return Tray(page, transformed(outside, shift, turn), transformed(pocket, shift, turn), placed, beneath)
    size = tiling.size
    raise too_large(what, size, tiling, profile, usable_areas(profile, pictured=False), rim)


def _closed_up(outline: shapely.Polygon, shrink: float) -> shapely.Polygon:
    return transformed(outline, shrink * complex(*outline.centroid.coords[0]), 1 - shrink)


def _notched(pocket: shapely.Geometry, outside: shapely.Polygon, rim: float) -> shapely.Geometry:
    """An island gets a notch of its own, if a fingertip fits in it, and if that leaves a wall to the others."""
    main, *islands = polygons_of(pocket)
    notched = [main | _notch(main, outside, rim)]
    for island in islands:
        wider = island | _notch(island, outside, rim)
        others = [*notched, *(other for other in islands if other is not island)]
        is_fit = island.area > np.pi * _NOTCH_RADIUS**2 and not shapely.dwithin(wider, others, _NARROWEST_FINGER).any()
        notched.append(wider if is_fit else island)
    return without_holes(shapely.union_all(notched))


def _notch(pocket: shapely.Polygon, outside: shapely.Polygon, rim: float) -> shapely.Polygon:
    """A shallow bite from the rim, as near the middle of the front edge as the shape allows."""
    left, bottom, right, _ = pocket.bounds
    front = shapely.Point((left + right) / 2, bottom - 2 * rim)
    sunk = pocket.buffer(_NOTCH_DEPTH * rim - _NOTCH_RADIUS)
    centre = shapely.get_point(shapely.shortest_line(pocket.centroid if sunk.is_empty else sunk, front), 0)
    return centre.buffer(_NOTCH_RADIUS, quad_segs=32) & outside.buffer(-(1 - _NOTCH_DEPTH) * rim * _NOTCH_WALL)
