"""A maker's regions as a plain tiling that the machines can make. A sound drawing keeps its shapes."""

from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.artwork.cuts.imported import ImportedCuts
from jigsaw_fab.artwork.cuts.regions import SMALLEST_REGION
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.regions.coverage import (
    Scrap,
    is_small,
    knitted,
    owners_at,
    parts_of_each,
    tiling_of,
    without_scraps,
)
from jigsaw_fab.design.regions.mending import Thinness, mended
from jigsaw_fab.design.shapes.repairs import is_rough, mending_wall
from jigsaw_fab.errors import DesignError, DrawingError
from jigsaw_fab.geometry.areas import fitting_scale, transformed
from jigsaw_fab.geometry.polylines import Geometries, to_point, to_points
from jigsaw_fab.measure.hold import grips
from jigsaw_fab.measure.survey import Fault, shape_faults
from jigsaw_fab.messages import counted, option_ref
from jigsaw_fab.model.limits import LEAST_OVERLAP, Limits
from jigsaw_fab.model.tiling import Tiling

_FIT, _DIE_FIT = 0.01, 0.004  # mm between a drawn line and its arcs
_BOLDER = 1.08  # of the wall, in each further round
_ROUNDS = 6
_GRAIN, _FINER_GRAIN = 0.22, 0.18  # mm: in a rough drawing, wiggles of about this size go, before mending and after
_ROUGH_SHARE = 0.5  # of a drawing's borders
_UNCHANGED = 0.01  # mm² by which knitting may change a region that was drawn true
_SLIT = 0.8  # mm: a narrower inlet is filled, as no machine keeps it open
_MITRE, _SQUARE_MITRE = 3.2, 1.5  # half walls: corners of 36° stay sharp; in a rough drawing, only those of 84°
_POND = 50  # mm²: a smaller hole in a rough drawing is a lake, which is filled
_SAMPLE, _SMOOTH = 20, np.radians(12)  # outlines that are looked at; and the usual turn between a curve's chords
_FEW_FAULTS, _FAULTY_SHARE = 5, 0.25  # a jigsaw with more faulty pieces than both together is not mended
_JOINTED = 0.5  # of its edges hold, if it is a jigsaw


class Fitted(NamedTuple):
    tiling: Tiling  # from the origin
    areas: Geometries  # of each region, as it is now
    shift: complex  # from the drawing: a place on it is scaled, and then shifted
    scale: float
    scraps: list[Scrap]
    is_mended: bool  # thin parts were changed


def fit_regions(cuts: ImportedCuts, plan: Plan, limits: Limits) -> Fitted:
    wall = mending_wall(limits.wall, limits.radius)
    drawn = np.array([region.area for region in cuts.regions], object)
    scale = _scale(drawn, plan, wall) if cuts.is_resized else 1
    drawn = transformed(drawn, turn=scale)
    is_broken = ~shapely.is_valid(drawn)  # rounding can cross a border that only just missed itself
    drawn[is_broken] = shapely.make_valid(drawn[is_broken], method="structure", keep_collapsed=False)
    true = knitted(drawn, cuts.hairline)
    areas, scraps = without_scraps(true, wall, reach=_SLIT)
    _require_pieces(areas, cuts)
    found = Fitted(Tiling((), ()), areas, 0j, scale, scraps, is_mended=False)
    rings = shapely.get_rings(parts_of_each(areas)[0])
    is_grainy = np.average([is_rough(ring) for ring in rings], weights=shapely.length(rings)) > _ROUGH_SHARE
    is_true = np.abs(shapely.area(true) - shapely.area(drawn)).max() < _UNCHANGED
    if is_true and not is_small(*parts_of_each(areas), wall).any():
        found = _mapped(found, plan, cuts, limits, is_curved=not is_grainy or _is_finely_drawn(rings))
        if not (faults := shape_faults(found.tiling, limits)):
            return found
        if _is_finely_drawn(rings) and _is_too_fine(found.tiling, faults):
            raise _unmakeable(cuts, found.tiling, faults, "too many to mend without spoiling the joints")
    if is_grainy and not limits.radius:
        found = found._replace(areas=_simplified(found.areas, _GRAIN))
    mitre = _MITRE if not is_grainy else 1 if limits.radius else _SQUARE_MITRE
    thinness = Thinness(wall, wall if limits.radius else _SLIT, _POND * is_grainy, mitre)
    return _mended(found, cuts, plan, limits, thinness, is_curved=not is_grainy or bool(limits.radius))


def _is_finely_drawn(rings: Geometries) -> bool:
    """Whether its chords stand for curves, and are not the drawing's own lines."""
    turns = [np.abs(np.angle(np.diff(ring)[1:] / np.diff(ring)[:-1])) for ring in map(to_points, rings[:_SAMPLE])]
    return bool(np.nanmedian(np.concatenate(turns)) < _SMOOTH)


def _is_too_fine(tiling: Tiling, faults: list[Fault]) -> bool:
    """A jigsaw that was drawn for a finer machine would lose its knobs."""
    holds = grips([edge.curve for edge in tiling.inner_edges]) > LEAST_OVERLAP
    return len(faults) > _FEW_FAULTS + _FAULTY_SHARE * len(tiling.ids) and holds.mean() > _JOINTED


def _simplified(areas: Geometries, grain: float) -> Geometries:
    fewer, is_there = areas.copy(), ~shapely.is_empty(areas)
    fewer[is_there] = shapely.coverage_simplify(areas[is_there], grain)
    return fewer


def _scale(areas: Geometries, plan: Plan, wall: float) -> float:
    """Islets that will be dropped do not count toward the size."""
    parts, owners = parts_of_each(areas)
    large = parts[~is_small(parts, owners, wall)]
    return _filling(parts[shapely.STRtree(parts).query(large, "dwithin", wall)[1]], plan) if len(large) else 1


def _filling(areas: Geometries, plan: Plan) -> float:
    left, bottom, right, top = shapely.total_bounds(areas).tolist()
    return fitting_scale(right - left, top - bottom, plan.sides_to_fit)


def _mended(
    found: Fitted, cuts: ImportedCuts, plan: Plan, limits: Limits, thinness: Thinness, *, is_curved: bool
) -> Fitted:
    faults, suspects = list[Fault](), np.arange(len(found.areas))
    for _ in range(_ROUNDS):
        places = np.array([to_point(fault.place) for fault in faults], object)
        areas, is_seen = mended(found.areas, suspects, thinness, places)
        areas, scraps = without_scraps(areas if is_curved else _simplified(areas, _FINER_GRAIN), thinness.wall)
        _require_pieces(areas, cuts)
        found = found._replace(areas=areas, scraps=found.scraps + scraps, is_mended=found.is_mended or is_seen)
        found = _mapped(found, plan, cuts, limits, is_curved=is_curved)
        if not (faults := shape_faults(found.tiling, limits)):
            return found
        faulty = found.tiling.polygons[[fault.pieces[0] for fault in faults]]
        suspects = np.unique(owners_at(found.areas, shapely.point_on_surface(faulty)).clip(0))
        thinness = thinness._replace(wall=_BOLDER * thinness.wall)
    raise _unmakeable(cuts, found.tiling, faults, "and they could not be mended")


def _unmakeable(cuts: ImportedCuts, tiling: Tiling, faults: list[Fault], why: str) -> DrawingError:
    return DrawingError(
        f"{cuts.name} has {counted(len(faults), 'place')} that the machines cannot make, {why}. "
        f"At one, {faults[0].message}.\nRedraw each, or use a larger {option_ref('size')} or a finer machine.",
        [edge.curve for edge in tiling.edges],
        [(fault.kind, fault.place) for fault in faults],
    )


def _mapped(found: Fitted, plan: Plan, cuts: ImportedCuts, limits: Limits, *, is_curved: bool) -> Fitted:
    """From the origin, and at just the size that was asked for."""
    tiling = tiling_of(found.areas, _DIE_FIT if limits.radius else _FIT, is_curved=is_curved)
    growth = _filling(tiling.polygons, plan) if cuts.is_resized else 1
    shift = -growth * complex(*shapely.total_bounds(tiling.polygons)[:2])
    return found._replace(
        tiling=tiling.redrawn(lambda curve: curve.placed(shift, growth).rounded()),
        areas=transformed(found.areas, shift, growth),
        shift=growth * found.shift + shift,
        scale=growth * found.scale,
    )


def _require_pieces(areas: Geometries, cuts: ImportedCuts) -> None:
    if shapely.is_empty(areas).all():
        raise DesignError(
            f"Every region of {cuts.name} is under {SMALLEST_REGION:g} mm², and too small to handle.\n"
            f"Give a larger {option_ref('size')}."
        )
