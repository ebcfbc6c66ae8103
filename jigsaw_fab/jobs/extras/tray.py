"""A tray: for a cutter, a frame to glue onto a backing; for a printer, one body with a pocket."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import Support, rules_of
from jigsaw_fab.errors import FabricationError
from jigsaw_fab.fabricate.engraving import Engraved
from jigsaw_fab.fabricate.machine_limits import row_slack
from jigsaw_fab.fabricate.nest.footprints import STEP
from jigsaw_fab.fabricate.nest.nesting import beyond_the_bed, fits_the_bed, in_frame, size_that_fits
from jigsaw_fab.fabricate.parts import Instruction, Part, Phase, TrayFrame
from jigsaw_fab.fabricate.solids.body import Recess
from jigsaw_fab.fabricate.solids.recesses import LETTER_DEPTH, as_printed, groove, groove_width
from jigsaw_fab.geometry.arc_fit import fit_region
from jigsaw_fab.geometry.areas import closed, largest_box, polygons_of, sides_of, transformed, without_holes
from jigsaw_fab.geometry.polylines import to_points, to_polygon
from jigsaw_fab.jobs.extras import Extra, Rank
from jigsaw_fab.jobs.loads import bottom_of, require_on_bed
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import option_ref, remedy
from jigsaw_fab.model.tiling import Tiling

_CLEARANCE = 0.4  # mm between the puzzle and the rim, on every side
_NOTCH_RADIUS = 9.0  # mm: a fingertip
_NOTCH_DEPTH = 0.6  # of the rim
_NOTCH_WALL = 0.9  # of the rest of the rim: the least that the notch leaves standing anywhere
_STRAIGHT_ENOUGH = 0.3  # by so much the room in a notch may differ from that on a straight edge
_CLEAR = 1.35  # its convex hull over that room: with more, a tip of land is in the finger's way
_ROUGH = 0.5  # mm
_NARROWEST_FINGER = 2.5  # mm: a thinner finger of the rim, reaching into the puzzle, would break
_NARROWEST_BAY = 3  # rims: a narrower bay in the outside is filled
_FILLET = 4.0  # mm²: a smaller tip of the rim is only the inside of a corner
_FIT = 0.01  # mm between the tray's shape and the arcs that are cut
_SURE = 0.95  # of the size that was asked for: no border comes out smaller
_CONVEX = 0.98  # of the area within a string round it
_MOST_GUIDED = 60  # pieces: under more, their outlines would help no toddler, and take long to engrave
_TITLE, _LEAST_TITLE = 0.05, 6.0  # a capital's height: of the puzzle's longer side, and in mm
_IN_THE_SEA = 0.7  # of that size
_FLOOR = 1.6  # mm, of a printed one


class _Shape(NamedTuple):
    outside: shapely.Polygon
    pocket: shapely.Geometry
    title: shapely.Geometry


class Tray(Extra):
    rank, noun = Rank.UNDER, "a tray"

    def require_room(self, plan: Plan, profile: Profile, tiling: Tiling | None) -> None:
        if not profile.bed or rules_of(plan).support is Support.BACKING:
            return
        size = tiling.size if tiling else np.array(plan.size)
        width, height = sides_of(_tray_shape(tiling, plan, profile).outside) if tiling else size + 2 * profile.tray_rim
        least = (width, height) if tiling else _SURE * np.array(plan.least_size) + 2 * profile.tray_rim
        if not fits_the_bed(list(least), _plain(profile)):
            smaller = size_that_fits(size, _plain(profile), pictured=False, rim=profile.tray_rim + _CLEARANCE + STEP)
            raise FabricationError(
                f"{beyond_the_bed('The tray', (width, height), profile)}\n"
                f"Leave out {option_ref('tray')}, or use a machine with a larger bed. A tray fits this one up to "
                f"{remedy(size=smaller)}.",
                field="tray",
            )

    def parts(self, parts: list[Part], work: MachineJob) -> list[Part]:
        (puzzle, *others), profile, saved = parts, work.profile, work.job.saved
        if saved.rules.support is Support.BACKING:
            return [puzzle.saying(f"{option_ref('tray')} changes nothing here: a board has its own backing."), *others]
        outside, pocket, title = _tray_shape(saved.tiling, saved.plan, profile, work)
        rim, bottom = fit_region(outside, _FIT), bottom_of(parts)
        guides = [edge.curve for edge in saved.tiling.inner_edges] if len(saved.tiling.ids) <= _MOST_GUIDED else []
        if not profile.cuts:
            floor = profile.in_layers(_FLOOR)
            deeper = profile.model_copy(update={"thickness": round(floor + profile.thickness, 6)})
            grooves = groove(guides, groove_width(profile)) & pocket.buffer(-_NARROWEST_FINGER / 2)
            pockets = (
                Recess(pocket, profile.thickness),
                Recess(grooves, profile.thickness + profile.in_layers(LETTER_DEPTH)),
            )
            tray = Part.plain("tray", "tray-{}", rim, deeper, level=-floor, pockets=pockets[: 1 + bool(grooves)])
            require_on_bed(tray, "tray", saved.plan)
            return [*parts, replace(tray, engraved=as_printed(Engraved(title), profile))]
        backing = Part.plain("tray's backing", "tray-backing", rim, profile, level=bottom - profile.thickness)
        backing = replace(backing, lines={0: guides} if profile.engraves else {})
        require_on_bed(backing, "tray", saved.plan)
        if (
            profile.can.steers
            and not (profile.spread or profile.print_cuts)
            and in_frame(puzzle, frame := _frame_round(saved.tiling, outside, profile))
        ):
            reach = max(np.abs(np.subtract(outside.bounds, (0, 0, *saved.plan.size))))
            # A title is burnt into bare wood.
            sides = tuple(replace(side, rim=reach * (side.reaches(outside) and not title)) for side in puzzle.sides)
            gluing = Instruction(Phase.ASSEMBLY, "Glue the frame from round the puzzle onto its backing.")
            engraved = puzzle.engraved.with_more(title, on_back=False)
            return [replace(puzzle, frame=frame, sides=sides, engraved=engraved), *others, backing.saying(gluing)]
        openings = (fit_region(part, _FIT)[0].reversed() for part in polygons_of(pocket))
        gluing = Instruction(Phase.ASSEMBLY, "Glue the tray's frame onto its backing.")
        ring = Part.plain(
            "tray's frame", "tray-frame", (*rim, *openings), profile, level=bottom, engraved=Engraved(title)
        )
        return [*parts, ring, backing.saying(gluing)]


def _plain(profile: Profile) -> Profile:
    """A tray is of one filament."""
    return profile.model_copy(update={"wipe_tower": None})


def _frame_round(tiling: Tiling, outside: shapely.Polygon, profile: Profile) -> TrayFrame:
    """The puzzle's own border is its inner edge, but for the notches, and for fingers that would break."""
    outline = _footprint(tiling)
    fingers = [part for part in polygons_of(closed(outline, _NARROWEST_FINGER) - outline) if part.area > _FILLET]
    pocket = without_holes(shapely.union_all([outline, *shapely.buffer(fingers, _FIT)]))
    return TrayFrame(outside, _notched(pocket, outside, profile.tray_rim))


def _footprint(tiling: Tiling) -> shapely.Geometry:
    return without_holes(to_polygon(tiling.outline))


def _tray_shape(tiling: Tiling, plan: Plan, profile: Profile, titled: MachineJob | None = None) -> _Shape:
    """A cut puzzle's pocket takes up half its slack: the rest is the room to put the last piece in."""
    outline, rim, title = _footprint(tiling), profile.tray_rim, shapely.Polygon()
    shrink = row_slack(tiling, profile) / 2 / max(outline.bounds) if profile.cuts else 0
    pocket = shapely.union_all([_closed_up(island, shrink) for island in polygons_of(outline)])
    pocket = without_holes(closed(pocket.buffer(_CLEARANCE), _NARROWEST_FINGER))
    # A coast lies in a sea, and so do islands.
    is_coast = (
        rules_of(plan).support is Support.TRAY and plan.cuts and outline.area < _CONVEX * outline.convex_hull.area
    )
    ground = pocket.envelope if is_coast or outline.geom_type != "Polygon" else pocket
    if titled and titled.settings.title:
        title = _title(pocket, rim, titled)
        ground = (ground | title.envelope).envelope
    outside = without_holes(closed(ground.buffer(rim), _NARROWEST_BAY * rim))
    return _Shape(outside, _notched(pocket, outside, rim), title)


def _title(pocket: shapely.Geometry, rim: float, work: MachineJob) -> shapely.Geometry:
    """In the sea, if that has room for it; or else under the puzzle."""
    (left, bottom, right, _), tallest = pocket.bounds, max(_TITLE * max(sides_of(pocket)), _LEAST_TITLE)
    title = work.title_in(right - left, 3 * tallest, tallest)
    assert title
    width, height = sides_of(title.area)
    if (sea := pocket.envelope - pocket.buffer(rim)).area:
        middle, room = largest_box(sea, width / height)
        if room > _IN_THE_SEA * height:
            return transformed(title.area, middle, min(room / height, 1))
    return transformed(title.area, complex((left + right) / 2, bottom - rim - height / 2))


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
    """A shallow bite from the rim, as near the middle of the front edge as a fairly straight coast allows."""
    left, bottom, right, _ = pocket.bounds
    front, depth = shapely.Point((left + right) / 2, bottom - 2 * rim), _NOTCH_DEPTH * rim
    sunk = pocket.buffer(depth - _NOTCH_RADIUS)
    nearest = shapely.get_point(shapely.shortest_line(pocket.centroid if sunk.is_empty else sunk, front), 0)
    along = shapely.points(shapely.get_coordinates(sunk.simplify(_ROUGH).segmentize(_NOTCH_RADIUS / 2)))
    centres = np.array([nearest, *along[np.argsort(shapely.distance(along, front), kind="stable")]])
    tip = shapely.Point(0, 0).buffer(_NOTCH_RADIUS, quad_segs=32)
    usual = (tip & shapely.box(_NOTCH_RADIUS - depth, -_NOTCH_RADIUS, _NOTCH_RADIUS, _NOTCH_RADIUS)).area
    room, bites = outside.buffer(-(1 - _NOTCH_DEPTH) * rim * _NOTCH_WALL), []
    for centre in to_points(shapely.multipoints(centres)):
        bite = transformed(tip, centre) & room
        free = max((part.area for part in polygons_of(bite - pocket)), default=0)
        if abs(free / usual - 1) < _STRAIGHT_ENOUGH and (bite - pocket).convex_hull.area < _CLEAR * free:
            return bite
        bites.append(bite)
    return bites[0]


EXTRA = Tray()
