"""The guides of one plan, from its picture."""

from dataclasses import replace
from typing import NamedTuple

import shapely

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.design.guides.guides import CutGuides
from jigsaw_fab.design.guides.keep_outs import best_focus, keep_out, keep_outs_of
from jigsaw_fab.design.models import thin_places
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import limits_of
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.arc_fit import fit_arcs
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import Region, to_points, to_polygon, to_xy
from jigsaw_fab.messages import option_ref, typed_or_shown
from jigsaw_fab.options.design import Design

_FIT = 0.007  # pitches between an edge of the picture and its arcs
_MOST_SPARED = 0.6  # of the puzzle
_SHORTEST = 0.01  # pitches
_CLEARANCE = 0.1  # pitches between such an edge and a spot


class Guided(NamedTuple):
    plan: Plan  # with the crop that keeps the spots, unless one was asked for
    guides: CutGuides
    notices: tuple[str, ...]


def read_guides(plan: Plan, sources: Sources, border: Region, pitch: float) -> Guided:
    outline = to_polygon(border)
    if sources.photo and plan.spare and plan.focus == Design.focus and not plan.window:
        plan = replace(plan, focus=best_focus(sources.keep_out, plan.picture(sources.photo), outline))
    picture = plan.picture(sources.photo) if sources.photo else None
    guides, notices = CutGuides(tuple(keep_outs_of(sources.keep_out, picture, plan.size, pitch))), list[str]()
    if sources.model:
        thin = thin_places(plan, sources.model, outline, pitch, limits_of(plan, pitch).wall)
        guides = CutGuides((*guides.keep_outs, *(keep_out("thin", [place], place) for place in thin)))
        notices += sources.model.notices
    _require_on_puzzle(sources, plan, outline)
    if (share := (guides.keep_out_area & outline).area / outline.area) > _MOST_SPARED:
        raise InputError(
            f"{option_ref('spare')} covers {share:.0%} of the puzzle, which leaves too little to cut. Mark less."
        )
    if sources.keep_out.heads == ():
        notices.append(
            typed_or_shown(
                f"No face was found. For a pet, use {option_ref('spare', 'pets')}. "
                f"For anything else, name its place with {option_ref('spare', 'X,Y,SIZE')}."
            )
        )
    if picture and plan.follow_picture:
        guides = replace(guides, lines=_lines(picture, guides.keep_out_area, pitch))
        if not guides.lines:
            notices.append("The picture has no clear edges to follow, so this is an ordinary puzzle.")
    return Guided(plan, guides, tuple(notices))


def _require_on_puzzle(sources: Sources, plan: Plan, outline: shapely.Polygon) -> None:
    """One that misses was most likely given in the photo's pixels."""
    for circle in (circle for circle in sources.keep_out.circles if not circle.on_photo):
        x, y, across = circle.within(*plan.size)
        if not outline.dwithin(shapely.Point(x, plan.size[1] - y), across / 2):
            raise InputError(
                f"{option_ref('spare', ','.join(circle.fields))} is off the puzzle.\n"
                "Give its middle from the puzzle's left and top, in millimetres or as percentages, and then its width."
            )


def _lines(picture: Picture, keep_out: shapely.Geometry, pitch: float) -> tuple[Curve, ...]:
    from jigsaw_fab.artwork.photos.contours import strong_edges  # OpenCV is slow to load

    edges = [shapely.LineString(to_xy(edge)) for edge in strong_edges(picture, pitch)]
    clear = shapely.get_parts(shapely.difference(edges, keep_out.buffer(_CLEARANCE * pitch))) if edges else []
    fewer = shapely.simplify([line for line in clear if line.length > _SHORTEST * pitch], _FIT * pitch / 4)
    return tuple(fit_arcs(to_points(line), _FIT * pitch).rounded() for line in fewer)
