"""A maker's own cuts, or a map: made fit, and then divided, given whimsies and locked, as asked."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import shapely

from jigsaw_fab.artwork.cuts.colors import drawing_colors
from jigsaw_fab.artwork.cuts.names import ids_for
from jigsaw_fab.design.cleanup.division import divide
from jigsaw_fab.design.cleanup.merges import merge_crumbs
from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.guides.guides import CutGuides
from jigsaw_fab.design.guides.reading import read_guides
from jigsaw_fab.design.kinds import Attempt, PuzzleKind
from jigsaw_fab.design.layouts import LAYOUTS, LayoutInput, Seams
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.models import with_model_laid
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.regions.fitting import fit_regions
from jigsaw_fab.design.regions.notices import drawing_notices
from jigsaw_fab.design.rules import Rules, Support, limits_of
from jigsaw_fab.design.shapes.placement import placement_area
from jigsaw_fab.design.shapes.scatter import set_out
from jigsaw_fab.design.shapes.whimsies import parts_of
from jigsaw_fab.design.sizes import Sizing
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.errors import DesignError, InputError
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Curve, Floats
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import option_ref, remedy
from jigsaw_fab.model.changes import changed_pieces
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.model.topology import build_map
from jigsaw_fab.options.declaration import Usual
from jigsaw_fab.options.design import Request
from jigsaw_fab.options.units import Paper
from jigsaw_fab.progress import Progress, track

_ROOM_NEEDED = 1.5  # a piece's pitch, over the least that its lock needs


_DIVIDER = "voronoi"  # its cells suit any shape
_LARGEST_CELL = 45.0  # mm: limbs that are grown for a larger one would swallow the drawing
_WHIMSY_PITCH = 25.0  # mm: figures are sized for pieces no larger, however large the regions are
_SMALLEST_PIECE = 80.0  # mm² that is left of a region, once something cuts into it
_ROUGH = 0.3  # mm: near enough to tell which region a piece lies in
_OPTIONS = (
    *("cuts", "size", "pieces", "exact", "layout", "whimsies", "spare", "irregularity", "seed"),
    *("model", "height", "pegs", "lock", "knob_size", "double_sided", "min_wall", "distinct"),
)


def _size(request: Request, sources: Sources, profiles: Sequence[Profile]) -> Sizing:
    """Only the cells that divide a region get locks that nobody asked for."""
    assert sources.cuts
    layout = _DIVIDER if isinstance(request.layout, Usual) else request.layout
    if layout not in LAYOUTS or "depth" in LAYOUTS[layout].options:
        raise InputError(f"{option_ref('layout', layout)} cannot divide a drawing. Use {remedy(layout=_DIVIDER)}.")
    keeps_cuts, divides = isinstance(request.lock, Usual), (request.pieces or 0) > len(sources.cuts.regions)
    settled = {
        "layout": layout,
        "lock": "none" if keeps_cuts and not divides else request.lock,
        "keeps_cuts": keeps_cuts,
    }
    sides, (width, height) = request.size or (), sources.cuts.size
    sides = sides[::-1] if isinstance(sides, Paper) and height > width else sides
    return Sizing(sides if len(sides) == 2 else sources.cuts.size, request.pieces or 0, settled)


def _rules(plan: Plan) -> Rules:
    return Rules(
        pattern="own cuts",
        support=Support.TRAY,
        cell=partial(min, _LARGEST_CELL),
        whimsy_pitch=partial(min, _WHIMSY_PITCH),
        smallest_piece=_SMALLEST_PIECE,
        inherits_names=True,
    )


def _draft(plan: Plan, sources: Sources, progress: Progress) -> Attempt:
    cuts = sources.cuts
    assert cuts
    limits, rng = limits_of(plan, 0), np.random.default_rng(plan.seed)
    progress("Fitting the drawing", 0, 1)
    fit = fit_regions(cuts, plan, replace(limits, distinct=0))
    progress("Fitting the drawing", 1, 1)
    regions, asked = fit.tiling, plan.pieces
    width, height = regions.size.round(2).tolist()
    plan = replace(plan, size=(width, height), pieces=max(asked, len(regions.ids)))
    pitch = math.sqrt(shapely.area(regions.polygons).sum() / plan.pieces)
    box = -fit.shift / fit.scale, (complex(width, height) - fit.shift) / fit.scale
    on_earth = (
        (box[0].real, box[0].imag, box[1].real, box[1].imag) if sources.model and sources.model.is_under_map else ()
    )
    plan = with_model_laid(plan, sources, [side / cuts.scale for side in on_earth])
    plan, guides, of_picture = read_guides(plan, sources, regions.outline, pitch)
    ids = ids_for(region.name for region in cuts.regions)
    areas = [(ids[region.name], area) for region, area in zip(cuts.regions, fit.areas, strict=True) if area]
    named = tuple((name, _roughly(area)) for name, area in areas if name)
    room = placement_area(plan, regions.outline, pitch, limits, guides).within([area for _, area in named])
    whimsies = set_out(sources.figures, sources.themes, room, plan.seed, rng)

    borders, further = [edge.curve for edge in regions.inner_edges], []
    if (count := asked - len(parts_of(whimsies))) > len(regions.ids):
        _require_room(plan, pitch, limits)
        further = _dividing_seams(regions, count, plan, guides, limits.wall, rng, progress)
    if plan.keeps_cuts and further:
        guides = replace(guides, lines=tuple(borders))
    elif plan.keeps_cuts:
        plan = replace(plan, lock="none")
    draft = Draft(regions.outline, Seams(borders + further), limits.wall, whimsies, guides=guides, regions=named)
    drawn = plain = regions
    if further or whimsies:
        drawn = build_map(draft.boundary, draft.seams.curves, [edge.curve.start for edge in regions.edges])
        plain = merge_crumbs(drawn, draft.wall, guides, partial(changed_pieces, before=regions), _SMALLEST_PIECE)
    if len(plain.ids) + len(whimsies) < 2:
        raise DesignError(f"{cuts.name} has only one region, so it is no puzzle yet. Add {option_ref('pieces')}.")
    return Attempt(
        plan=replace(plan, pieces=asked),
        draft=draft,
        drawn=drawn,
        plain=plain,
        limits=limits,
        pitch=plain.pitch,
        rng=rng,
        progress=progress,
        notices=(*drawing_notices(cuts, fit, limits.wall), *of_picture),
        regions=areas,
        names={ids[name]: name for name in ids if name},
        own_picture=partial(drawing_colors, cuts, box, plan.size),
    )


def _roughly(area: shapely.Geometry) -> shapely.Geometry:
    return shapely.MultiPolygon(polygons_of(shapely.transform(area.simplify(_ROUGH), lambda xy: xy.round(2))))


def _require_room(plan: Plan, pitch: float, limits: Limits) -> None:
    if pitch < (least := _ROOM_NEEDED * LOCKS[plan.lock].least_pitch(limits)):
        fewer, larger = int(plan.pieces * (pitch / least) ** 2), math.ceil(max(plan.size) * least / pitch) + 1
        raise DesignError(
            f"Pieces of {pitch:.1f} mm are too small for parts at least {limits.wall:.2f} mm thick.\n"
            f"Use {remedy(size=larger)}, or {remedy(pieces=max(fewer, 2))}."
        )


def _dividing_seams(
    regions: Tiling,
    count: int,
    plan: Plan,
    guides: CutGuides,
    wall: float,
    rng: np.random.Generator,
    progress: Progress,
) -> list[Curve]:
    """For about that many pieces in all."""
    shares, seams = _shares(shapely.area(regions.polygons), count), list[Curve]()
    for region in track([region for region, share in enumerate(shares) if share > 1], "Laying out", progress):
        left, bottom, right, top = regions.polygons[region].bounds
        corner = complex(left, bottom)
        inputs = LayoutInput(
            plan=replace(plan, size=(right - left, top - bottom), whimsies=(), exact=True),
            outline=[loop.placed(-corner) for loop in regions.regions[region]],
            pieces=shares[region],
            guides=CutGuides(guides.keep_outs).placed(-corner),
        )
        plain = divide(inputs, Draft(tuple(inputs.outline), Seams([]), wall), rng).plain
        seams += [edge.curve.placed(corner).rounded() for edge in plain.inner_edges]
    return seams


def _shares(areas: Floats, count: int) -> list[int]:
    """One piece each, and every further one to the region whose pieces would then be largest."""
    shares = [1] * len(areas)
    claims = [(-area / 1.5, region) for region, area in enumerate(areas.tolist())]
    heapq.heapify(claims)
    for _ in range(count - len(areas)):
        region = claims[0][1]
        shares[region] += 1
        heapq.heapreplace(claims, (-areas[region] / (shares[region] + 0.5), region))
    return shares


KIND = PuzzleKind(
    noun=f"{option_ref('cuts')}, which gives the shapes",
    options=lambda request: _OPTIONS,
    size=_size,
    rules=_rules,
    draft=_draft,
    decides=("size", "pieces", "exact", "layout", "lock"),
)
