"""From a nested sheet to its drawing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.fabricate.cut.bridges import with_bridges
from jigsaw_fab.fabricate.cut.drawing import Drawing, make_drawing
from jigsaw_fab.fabricate.cut.order import nearest_first
from jigsaw_fab.fabricate.cut.strokes import inner_strokes
from jigsaw_fab.fabricate.engraving import clear_of, shares
from jigsaw_fab.fabricate.labels import backwards, is_number, labels
from jigsaw_fab.fabricate.nest.nesting import nest
from jigsaw_fab.fabricate.nest.page import Page
from jigsaw_fab.fabricate.nest.sheets import Placement, Sheet
from jigsaw_fab.fabricate.parts import Part
from jigsaw_fab.geometry.arc_fit import fit_arcs, fit_region
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.geometry.polylines import (
    flatten,
    flatten_all,
    islands_of,
    to_lines,
    to_point,
    to_points,
    to_polygon,
    to_polygons,
)
from jigsaw_fab.machines.profile_files import load_profile
from jigsaw_fab.measure.hold import measure_hold, touching_groups
from jigsaw_fab.model.limits import Needs
from jigsaw_fab.model.metadata import CutMetadata, box_of
from jigsaw_fab.model.tiling import Tiling

_FILL_BLEED, _FILL_FIT = 0.2, 0.015  # mm past a spread piece's edge; and between a fill and its arcs
_LABEL_MARGIN = 0.8  # mm from a label to a cut or an engraved line
_ENGRAVED_REACH = 0.1  # mm to each side of an engraved line: it needs an area for a label to avoid
_FRAME_FIT = 0.01  # mm between a frame's shape and the arcs that are cut
_SHORTEST_NOTCH = 0.3  # mm
_DESIGN_STROKE = 0.2  # mm: visible on a screen, as a hairline is not


def draw_sheet(sheet: Sheet) -> Drawing:
    """Of the engraving, it has the side that faces up."""
    profile, paths = sheet.profile, defaultdict[str, list[Curve]](list)
    page = shapely.box(0, 0, sheet.page.width, sheet.page.height)
    for placement in sheet.placements:
        inner, border = cuts_of(placement, sheet.page)
        if profile.bridges:
            (inner, uncut_inner), (border, uncut_border) = with_bridges(placement, inner, border)
            paths["bridges" if placement.shares_cuts else "rim_bridges"] += uncut_inner
            paths["rim_bridges"] += uncut_border
        pegs = _round_pegs(placement, border)
        paths["inner"] += inner
        paths["border"] += [path for path in border if path not in pegs]
        paths["pegs"] += pegs
        paths["frame"] += _frame_cuts(placement)
        paths["fills"] += fill_loops(placement, placement.part.engraved[profile.mirror_cut])
        paths["engraved"] += engraved_lines(placement, is_back=profile.mirror_cut)
        if placement.tag and shapely.contains(page, to_lines(placement.tag)).all():
            paths["engraved"] += backwards(placement.tag) if profile.mirror_cut else placement.tag
    if profile.mirror_cut:
        paths.update({name: list(map(sheet.page.flip, some)) for name, some in paths.items()})
    is_apart = not any(each.shares_cuts for each in sheet.placements)
    rim = paths["border"] + paths["inner"] if is_apart else paths["border"]
    metadata = _metadata(sheet, rim, paths.pop("bridges", []), paths.pop("rim_bridges", []))
    is_in_rules = profile.can.stamps and not is_apart
    return replace(make_drawing(sheet.page, profile, **paths, is_in_rules=is_in_rules), metadata=metadata)


def draw_underside(sheet: Sheet) -> Drawing:
    """The side that faces down while the sheet is cut, once it is turned over left for right."""
    profile = sheet.profile.model_copy(update={"mirror_cut": not sheet.profile.mirror_cut})
    loops = [loop for each in sheet.placements for loop in fill_loops(each, each.part.engraved[profile.mirror_cut])]
    lines = [line for each in sheet.placements for line in engraved_lines(each, is_back=profile.mirror_cut)]
    loops, lines = (list(map(sheet.page.flip, some)) if profile.mirror_cut else some for some in (loops, lines))
    return make_drawing(sheet.page, profile, fills=loops, engraved=lines)


def design_drawing(part: Part) -> Drawing:
    """Its ideal shapes, with what is engraved on the front, for no machine in particular."""
    profile = load_profile("laser").model_copy(update={"kerf": 0, "stroke_width": _DESIGN_STROKE})
    return draw_sheet(nest([replace(part, profile=profile, frame=None, sides=(), is_registered=False)])[0])


def cuts_of(placement: Placement, page: Page) -> tuple[list[Curve], list[Curve]]:
    """The inner cuts and the border, on the page and face up."""
    tiling, profile = placement.tiling, placement.part.profile
    if not placement.shares_cuts:
        # A piece's holes are cut while it is still held.
        holes = nearest_first([hole for region in placement.outlines for hole in region[1:]], 0j)
        rims = nearest_first([region[0] for region in placement.outlines], 0j)
        return (holes + rims, []) if profile.spread else (holes, rims)
    inner, border, pose = list[Curve](), list[Curve](), placement.poses[0]
    for group in touching_groups(tiling) if placement.is_section or len(islands_of(tiling.outline)) > 1 else [None]:
        some = tiling.part(group) if group else tiling
        [rim] = offset_regions([some.outline], placement.rim_offset)
        inner += inner_strokes(some, rim, (page.corner - pose.shift) / pose.turn, smooth=profile.can.stamps)
        inner += _partings(some, rim)
        border += reversed(rim)
    return [stroke.placed(*pose) for stroke in inner], [loop.placed(*pose) for loop in border]


def _partings(tiling: Tiling, rim: Sequence[Curve]) -> list[Curve]:
    """Where the offset shuts the mouth of a bay, a cut goes through it. Otherwise its two sides would be one."""
    if len(rim) <= len(tiling.outline):
        return []
    rings, holes = to_lines(rim), np.array([to_polygon([loop]) for loop in tiling.outline if loop.area < 0], object)
    bays = [at for at, loop in enumerate(rim) if loop.area < 0 and not shapely.contains(holes, rings[at]).any()]
    mouths = (shapely.shortest_line(rings[at], shapely.multilinestrings(np.delete(rings, at))) for at in bays)
    return [Curve.through(to_points(mouth)) for mouth in mouths]


def engraved_lines(placement: Placement, *, is_back: bool) -> list[Curve]:
    """The figures' lines and the labels that a cutter puts on that side. They are on the page, seen from the front."""
    part = placement.part
    details = placement.lines(is_back=is_back)
    ids = _labels(placement, details) if part.is_labelled and is_back == part.labels_behind else []
    return [
        line.placed(*placement.poses[piece]) for piece, lines in (*details.items(), *enumerate(ids)) for line in lines
    ]


def _labels(placement: Placement, details: Mapping[int, Sequence[Curve]]) -> list[list[Curve]]:
    """For each piece, on the puzzle's plane, to be read from their own side."""
    polygons, is_back = placement.tiling.polygons, placement.part.labels_behind
    faces = clear_of(polygons, shares(placement.part.engraved[is_back], polygons))
    for piece in (piece for piece in placement.tiling.whimsies if details.get(piece)):
        faces[piece] -= shapely.multilinestrings(to_lines(details[piece])).buffer(_ENGRAVED_REACH)
    written = labels(placement.tiling.ids, faces, _LABEL_MARGIN)
    if not (is_back or all(map(is_number, placement.part.tiling.ids))):  # a figure's number would spoil a map's face
        written = [[] if piece in placement.tiling.whimsies else each for piece, each in enumerate(written)]
    return [backwards(each) if is_back else each for each in written]


def _round_pegs(placement: Placement, border: Sequence[Curve]) -> list[Curve]:
    """Those that make holes in pieces. They are cut first, while the pieces are still held."""
    tiling, poses = placement.tiling, placement.poses
    pieces = range(len(tiling.ids)) if placement.part.is_drilled else tiling.whimsies
    if not (holes := [[loop.placed(*poses[piece])] for piece in pieces for loop in tiling.regions[piece][1:]]):
        return []
    areas = shapely.multipolygons(to_polygons(holes))
    return [path for path in border if areas.distance(to_point(path.start)) <= abs(placement.rim_offset) + _FILL_FIT]


def fill_loops(placement: Placement, area: shapely.Geometry) -> list[Curve]:
    """On the page and face up. A piece that is made apart takes its share along, and a little to spare."""
    if area.is_empty:
        return []
    faces = np.array([frame.outside if (frame := placement.part.frame) else to_polygon(placement.tiling.outline)])
    if placement.part.profile.spread:
        faces = shapely.buffer(placement.tiling.polygons, _FILL_BLEED, quad_segs=2)
    return [
        loop.placed(*pose)
        for share, pose in zip(shares(area, faces), placement.poses, strict=False)
        for fill in polygons_of(share)
        for loop in fit_region(fill.simplify(_FILL_FIT / 4), _FILL_FIT)
    ]


def _frame_cuts(placement: Placement) -> list[Curve]:
    """On the page and face up: from the border's cut round each notch, and last round the outside."""
    if not (frame := placement.part.frame):
        return []
    within_border = to_polygon(placement.tiling.outline).buffer(placement.rim_offset + _FRAME_FIT / 10)
    runs = shapely.get_parts(shapely.line_merge(frame.pocket.boundary - within_border))
    notches = [fit_arcs(to_points(run), _FRAME_FIT) for run in runs if run.length > _SHORTEST_NOTCH]
    [outside] = offset_regions([fit_region(frame.outside, _FRAME_FIT)], placement.part.profile.kerf / 2)
    return [cut.placed(*placement.poses[0]) for cut in (*notches, *outside)]


def _metadata(sheet: Sheet, rim: list[Curve], bridges: list[Curve], rim_bridges: list[Curve]) -> CutMetadata:
    """The curves are as they are written."""
    profile, (first, *others), spots, areas = sheet.profile, sheet.placements, list[complex](), list[float]()
    for placement in sheet.placements:
        polygons, whimsies = placement.tiling.polygons, list(placement.tiling.whimsies)
        shifts, turns = np.array(placement.poses, complex)[whimsies].T
        spots += (to_points(shapely.point_on_surface(polygons[whimsies])) * turns + shifts).tolist()
        areas += shapely.area(np.delete(polygons, whimsies)).tolist()
    tiling = first.tiling
    hold = measure_hold(tiling, np.array([edge.locked for edge in tiling.inner_edges], bool))
    # A whimsy on the rim belongs to a part of a puzzle, whatever holds the rest.
    is_open = any(len(tiling.inner_edges_of(piece)) < len(tiling.edges_of[piece]) for piece in tiling.whimsies)
    # A puzzle that was designed for a stronger material has had its notice, and a tray has no limbs.
    is_held_to_reach = all(0 < part.limits.reach <= profile.max_reach for part in sheet.parts if part.is_puzzle)
    return CutMetadata(
        whimsies=tuple(sheet.page.width - spot.conjugate() if profile.mirror_cut else spot for spot in spots),
        interlocks=hold.is_whole and first.shares_cuts and not (others or first.is_section or is_open),
        limbs=all(part.limits.limbs for part in sheet.parts),
        as_drawn=any(part.limits.as_drawn for part in sheet.parts),
        smallest_piece=round(min(areas, default=0), 1),
        spread=not any(each.shares_cuts for each in sheet.placements),
        offset=first.rim_offset,
        rim_bridges=tuple(map(flatten, rim_bridges)),
        bridges=tuple(map(flatten, bridges)),
        box=box_of(flatten_all(rim)[0]),
        needs=Needs(
            profile.wall_needed, profile.play, profile.min_radius, profile.max_reach if is_held_to_reach else 0
        ),
    )
