"""The edits that a maker can make by hand. Each names its subject by a place on the puzzle."""

from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.artwork.figures.figure import Figure
from jigsaw_fab.artwork.figures.themes import ThemeRequest
from jigsaw_fab.design.cleanup.division import is_even
from jigsaw_fab.design.draft import Draft, Edit, inner_lines
from jigsaw_fab.design.edits.carrying import carried
from jigsaw_fab.design.edits.draft_map import flip_sides, flipped, side_reached
from jigsaw_fab.design.edits.relaying import relaid
from jigsaw_fab.design.edits.revision import Revision, join_and_mend, revised
from jigsaw_fab.design.edits.window import locally
from jigsaw_fab.design.ids import lost_regions
from jigsaw_fab.design.layouts import Seams
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.rules import rules_of
from jigsaw_fab.design.shapes.cutouts import footprint
from jigsaw_fab.design.shapes.placement import PlacementArea, place_whimsies, placement_area, require_clearance
from jigsaw_fab.design.shapes.scatter import scatter
from jigsaw_fab.design.shapes.whimsies import Whimsy, parts_of
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.cells import cell_seams_after
from jigsaw_fab.geometry.chains import ends_of
from jigsaw_fab.geometry.curve import SAVED_DIGITS, Curve, Floats, Points
from jigsaw_fab.geometry.polylines import to_lines, to_point, to_points, to_polygon, to_xy
from jigsaw_fab.messages import option_ref, some_of
from jigsaw_fab.model.strands import SNAP
from jigsaw_fab.progress import silent

_CLOSEST_SITES = 0.25  # of the pitch
_REACH = 0.35  # pitches within which a place names a joint, a corner or a cell's centre
_ON_RIM, _RIM_FLATNESS = 0.05, 0.001  # mm: a corner is on a rim within the first, and lands on it within the second
_ROUGH, _SITE_OVERHANG = 0.1, 1.0  # mm of flatness, and by which a cell's centre may lie off the puzzle
_TIE_BREAK = 0.001  # the weight of the place that was named, between two edges with the same ends


def redraw_joint(revision: Revision, at: complex, *, flip: bool) -> Revision:
    """Afresh on the same side, or on the other. If that needs room, the neighbouring joints give way."""
    if not LOCKS[revision.plan.lock].holds:
        cuts = "Your own cuts stay as they were drawn" if revision.plan.keeps_cuts else "This puzzle has plain edges"
        raise DesignError(f"{cuts}. To have joints that can be drawn again, choose them under {option_ref('lock')}.")
    plain, edge = revision.plain, _edge_at(revision, at)
    joiner, _ = revision.joiner(revision.drawn, plain)
    joiner.sides[edge] = side = (side_reached(joiner, edge) or 1) * (-1 if flip else 1)
    drawn = flipped(revision.drawn, edge, side) if flip else revision.drawn
    line = to_lines([plain.edges[edge].curve])[0]
    near = np.array(plain.inner_indices)[shapely.dwithin(inner_lines(plain), line, line.length)].tolist()
    beside = {*plain.edges_of[plain.edges[edge].left], *plain.edges_of[plain.edges[edge].right]} - {edge}
    neighbours = [other for other in near if other in beside and other in joiner.redrawn]
    for cleared in ([], neighbours):
        joiner.release([edge, *cleared])
        joiner.join([edge], silent)
        if edge in joiner.redrawn:
            return join_and_mend(revision, drawn.with_draft(by_hand=True), joiner, cleared)
    raise DesignError(f"There is no room for a knob there, between parts {revision.draft.wall:.1f} mm thick.")


def merge_pieces(revision: Revision, at: complex) -> Revision:
    drawn, plain = revision.drawn, revision.plain
    edge = plain.edges[_edge_at(revision, at)]
    shared = sorted(set(plain.edges_of[edge.left]) & set(plain.edges_of[edge.right]))
    stretches = drawn.stretches_along(to_lines([plain.edges[index].curve for index in shared]))
    merges = [Edit("merge", anchor, anchor) for anchor in drawn.anchors[stretches].tolist()]
    moot = [flip for flip, asked in flip_sides(drawn, plain).items() if asked.edge in shared]
    others = [edit for edit in drawn.draft.edits if edit not in moot]
    return revised(revision, drawn.with_draft(edits=(*others, *merges), by_hand=True))


def move_corner(revision: Revision, at: complex, to: complex) -> Revision:
    """A corner on the border or on a whimsy slides along it."""
    drawn, plain, draft = revision.drawn, revision.plain, revision.draft
    corners = ends_of([edge.curve for edge in plain.inner_edges]).ravel()
    corner = complex(corners[_nearest(np.abs(corners - at), revision, "corner")])
    rim = min(to_lines(draft.boundary, _RIM_FLATNESS), key=to_point(corner).distance)
    if rim.distance(to_point(corner)) < _ON_RIM:
        to = complex(to_points(shapely.shortest_line(rim, to_point(to)))[0])
    elif not to_polygon(draft.boundary).buffer(-draft.wall).contains(to_point(to)):
        raise DesignError(f"A corner must stay {draft.wall:.1f} mm inside the border, and off the figures.")
    origin = next((start for start, place in drawn.corners.items() if abs(place - corner) < SNAP), corner)
    moves = [Edit("corner", start, place) for start, place in (drawn.corners | {origin: to}).items()]
    others = [edit for edit in draft.edits if edit.kind != "corner"]
    moved = drawn.with_draft(edits=(*others, *moves), by_hand=True)
    if abs(to - corner) > plain.pitch or len(moved.plain.ids) != len(plain.ids):
        raise DesignError("Cuts would cross there. Move it less far.")
    return revised(revision, moved)


def moved_sites(revision: Revision, at: complex, to: complex) -> Points:
    """The sites, with that of the cell at one place carried as far as the other."""
    sites = _sites(revision).copy()
    nearest = np.abs(sites - at).argmin()
    (width, height), site = revision.plan.size, sites[nearest] + to - at
    sites[nearest] = complex(np.clip(site.real, 0, width), np.clip(site.imag, 0, height))
    return sites


def walls_between(revision: Revision, sites: Points) -> tuple[list[Curve], list[Curve]]:
    """All of them, and those that the draft lacks."""
    walls = cell_seams_after(revision.draft.seams.curves, sites, *revision.plan.size)
    kept = set(revision.draft.seams.curves)
    return walls, [wall for wall in walls if wall not in kept]


def move_cell(revision: Revision, at: complex, to: complex) -> Revision:
    sites = moved_sites(revision, at, to)
    moved = np.abs(_sites(revision) - at).argmin()
    _require_room(revision, np.delete(sites, moved), sites[moved])
    return _with_sites(revision, sites)


def add_cell(revision: Revision, at: complex) -> Revision:
    _require_room(revision, _sites(revision), at)
    return _with_own_piece(_with_sites(revision, np.append(_sites(revision), at)), at)


def remove_cell(revision: Revision, at: complex) -> Revision:
    if len(sites := _sites(revision)) <= 2:
        raise DesignError("A puzzle needs two pieces or more.")
    return _with_sites(revision, np.delete(sites, _nearest(np.abs(sites - at), revision, "cell's centre")))


def add_whimsy(revision: Revision, figure: Figure, at: complex | None) -> Revision:
    whimsies = revision.draft.whimsies
    figure = figure if at is None else _placed(figure, at, revision)
    return _with_whimsies(revision, (*whimsies, *place_whimsies([figure], _room(revision), revision.rng, whimsies)))


def add_theme(revision: Revision, theme: ThemeRequest) -> Revision:
    whimsies = revision.draft.whimsies
    return _with_whimsies(
        revision, (*whimsies, *scatter([theme], _room(revision), whimsies, revision.plan.seed, revision.rng))
    )


def move_whimsy(revision: Revision, index: int, shift: complex, angle_deg: float) -> Revision:
    """Turned about its middle, and shifted."""
    whimsy, others = _taken_out(revision, index)
    require_clearance(moved := whimsy.moved(shift, angle_deg), _room(revision), others)
    return _with_whimsies(revision, (*others[:index], moved, *others[index:]))


def redraw_whimsy(revision: Revision, index: int, original: Figure, scale: float = 1) -> Revision:
    """In its place and at its angle, from its own original or from another."""
    whimsy, others = _taken_out(revision, index)
    figure = replace(original, size=f"{whimsy.size * scale}", angle_deg=whimsy.angle_deg)
    scaled = place_whimsies([_placed(figure, whimsy.middle, revision)], _room(revision), revision.rng, others)
    return _with_whimsies(revision, (*others[:index], *scaled, *others[index:]))


def remove_whimsy(revision: Revision, index: int) -> Revision:
    return _with_whimsies(revision, tuple(_taken_out(revision, index)[1]))


def _taken_out(revision: Revision, index: int) -> tuple[Whimsy, list[Whimsy]]:
    whimsies = list(revision.draft.whimsies)
    return whimsies.pop(index), whimsies


def _placed(figure: Figure, at: complex, revision: Revision) -> Figure:
    return replace(figure, place=(f"{max(at.real, 0):.4f}", f"{max(revision.plan.size[1] - at.imag, 0):.4f}"))


def _with_whimsies(revision: Revision, whimsies: tuple[Whimsy, ...]) -> Revision:
    before = revision.draft.whimsies
    changed = [each for each in (*before, *whimsies) if (each in whimsies) != (each in before)]

    def edit(near: Revision) -> Revision:
        shown = tuple(each for each in whimsies if each in near.draft.whimsies or each in changed)
        return _redrawn(near, replace(near.draft, whimsies=shown))

    after = locally(revision, to_points(footprint(parts_of(changed))), edit, whimsies)
    if lost := [name for name in lost_regions(after.tiling, after.draft.regions) if name in revision.tiling.ids]:
        raise DesignError(f"There, the figure would leave {some_of(lost)} with no piece of its own. Try another place.")
    return after


def _redrawn(revision: Revision, draft: Draft) -> Revision:
    if rules_of(revision.plan).may_merge:
        pitch = revision.joint_rules(revision.plain).cell if is_even(revision.plan) else 0
        draft = relaid(revision.drawn, draft, pitch)
    return revised(revision, *carried(revision.drawn, draft))


def _room(revision: Revision) -> PlacementArea:
    draft = revision.draft
    room = placement_area(revision.plan, draft.outline, revision.tiling.pitch, revision.limits, draft.guides)
    joints = [edge.curve for edge in revision.tiling.edges if edge.locked]
    return room.within([area for _, area in draft.regions])._replace(joints=joints)


def _sites(revision: Revision) -> Points:
    if revision.draft.seams.sites is None:
        raise DesignError("Only a freeform pattern has cells to move, add and remove.")
    return revision.draft.seams.sites


def _with_sites(revision: Revision, sites: Points) -> Revision:
    sites = sites.round(SAVED_DIGITS)
    walls, new_walls = walls_between(revision, sites)

    def edit(near: Revision) -> Revision:
        return _redrawn(near, replace(near.draft, seams=Seams(walls, sites), by_hand=True))

    return locally(revision, ends_of(new_walls).mean(axis=1), edit)


def _with_own_piece(after: Revision, site: complex) -> Revision:
    """A new cell that is too small is merged away, and only its dot would be left."""
    cells = shapely.STRtree(after.plain.polygons).nearest(shapely.points(to_xy(_sites(after))))
    if np.sum(cells == cells[np.abs(_sites(after) - site).argmin()]) > 1:
        raise DesignError("A piece there would be too small. Keep further from the border and the other dots.")
    return after


def _require_room(revision: Revision, others: Points, site: complex) -> None:
    if not to_polygon(revision.draft.boundary, _ROUGH).buffer(_SITE_OVERHANG).contains(to_point(site)):
        raise DesignError("A cell's centre must lie on the puzzle, and off the figures.")
    if np.abs(others - site).min() < _CLOSEST_SITES * revision.tiling.pitch:
        raise DesignError("That is too near another cell's centre to leave two sound pieces.")


def _edge_at(revision: Revision, at: complex) -> int:
    """The plain edge under the finished edge that is nearest."""
    tiling, plain = revision.tiling, revision.plain
    nearest = tiling.inner_edges[_nearest(shapely.distance(inner_lines(tiling), to_point(at)), revision, "joint")]
    if nearest.left in tiling.whimsies or nearest.right in tiling.whimsies:
        raise DesignError("That is a figure's own edge, which stays as it is drawn.")
    lines, ends = inner_lines(plain), (nearest.curve.start, nearest.curve.end)
    apart = sum(shapely.distance(shapely.boundary(lines), to_point(end)) for end in ends)
    return plain.inner_indices[np.argmin(np.nan_to_num(apart) + _TIE_BREAK * shapely.distance(lines, to_point(at)))]


def _nearest(distances: Floats, revision: Revision, what: str) -> int:
    if distances.min(initial=np.inf) > _REACH * revision.tiling.pitch:
        raise DesignError(f"There is no {what} there.")
    return int(distances.argmin())
