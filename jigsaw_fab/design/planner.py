"""Checking design options, and filling in those that were left out."""

import math
import secrets
from collections.abc import Sequence
from typing import Any

from jigsaw_fab.design.boards import board_sizing
from jigsaw_fab.design.layouts import LAYOUTS
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.outlines import OUTLINES
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.sizes import DEFAULT_ASPECT, DEFAULT_PITCH, Sizing, Wish
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.errors import DesignError, InputError
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.declaration import Usual, declared, given, read_options
from jigsaw_fab.options.design import MOST_PIECES, Design
from jigsaw_fab.options.kinds import choose
from jigsaw_fab.options.units import show_size
from jigsaw_fab.wording import listed, mention

_SEEDS = 1_000_000  # a random one is short enough to copy by hand
NOT_WITH_CUTS = ("outline", "edge", "corner_radius", "grid", "depth", "follow_picture", "follow_detail")
_BED_MARGINS = 26  # mm: room at both ends for a bleed and marks
_DIVIDER = "voronoi"


def make_plan(design: Design, profiles: Sequence[Profile], sources: Sources, most_pieces: int = MOST_PIECES) -> Plan:
    options = read_options(design)
    options |= _for_own_cuts(design, options, sources) if sources.cuts else {}
    layout = LAYOUTS[options["layout"]]
    if layout.is_board:
        options |= {"lock": "none", "distinct": None}
    if sources.silhouette:
        options["outline"] = sources.silhouette.name
    else:
        options["outline"] = choose(options["outline"] or layout.outline, OUTLINES, mention("outline"))
    _require_compatible(options, sources)
    wish = _wish(options, sources, max((each.pitch for each in profiles), default=DEFAULT_PITCH))
    if sources.cuts:
        sizing = Sizing(wish.sides if len(wish.sides) == 2 else sources.cuts.size, options["pieces"] or 0)
    else:
        sizing = board_sizing(wish, sources, _longest_side(profiles)) if layout.is_board else layout.sizing(wish)
    _require_within_limits(sizing, options["corner_radius"], most_pieces)
    decided = {
        **sizing.settled,
        "size": sizing.size,
        "pieces": (options["exact"] and options["pieces"]) or sizing.pieces,
        "whimsies": (*(figure.name for figure in sources.figures), *map(str, sources.handfuls)),
        "knob_size": float(options["knob_size"] or max((each.knob_size for each in profiles), default=1)),
        "seed": secrets.randbelow(_SEEDS) if options["seed"] is None else options["seed"],
        "double_sided": options["double_sided"] or options["back"] is not None,
    }
    return Plan(
        **options | decided,
        keeps_cuts=bool(sources.cuts) and isinstance(design.lock, Usual),
        boxed=len(options["size"] or ()) == 2,
        machine_wall=max((each.wall_needed for each in profiles), default=0.0),
        machine_gap=max((each.play for each in profiles), default=0.0),
        machine_radius=float(max((each.min_radius for each in profiles), default=0)),
    )


def _for_own_cuts(design: Design, options: dict[str, Any], sources: Sources) -> dict[str, Any]:
    """A drawing is divided into cells, which suit any shape, and only those get locks that nobody asked for."""
    assert sources.cuts
    asked, usual = given(design), read_options(Design())
    for name in NOT_WITH_CUTS:
        if options[name] != usual[name]:
            raise InputError(f"{mention(name)} cannot go with {mention('cuts')}, which gives the shapes. Leave it out.")
    layout = options["layout"] if "layout" in asked else _DIVIDER
    if LAYOUTS[layout].is_board or "depth" in LAYOUTS[layout].options:
        raise InputError(f"{mention('layout', layout)} cannot divide a drawing. Use {mention('layout', _DIVIDER)}.")
    divides = (options["pieces"] or 0) > len(sources.cuts.regions)
    return {"layout": layout, "lock": options["lock"] if "lock" in asked or divides else "none"}


def _wish(options: dict[str, Any], sources: Sources, pitch: float) -> Wish:
    photo_aspect = sources.photo.aspect if sources.photo else None
    if drawn := sources.silhouette:
        aspect, fill, rigid = drawn.aspect, drawn.area.area / drawn.area.envelope.area, True
    else:
        builtin = OUTLINES[options["outline"]]
        aspect, fill, rigid = builtin.aspect or photo_aspect or DEFAULT_ASPECT, builtin.draw(1, 1).area, builtin.rigid
    return Wish(options, options["size"] or (), photo_aspect, aspect, fill, rigid, pitch)


def _longest_side(profiles: Sequence[Profile]) -> float:
    return min((max(each.bed) - _BED_MARGINS for each in profiles if each.bed), default=math.inf)


def _require_compatible(options: dict[str, Any], sources: Sources) -> None:
    for name, option in declared(Design).items():
        if option.per_layout and options[name] and name not in LAYOUTS[options["layout"]].options:
            takers = listed(mention("layout", taker) for taker, layout in LAYOUTS.items() if name in layout.options)
            raise InputError(f"{mention(name)} is for {takers}. Leave it out for {options['layout']}.")
    if options["exact"] and not (options["pieces"] or options["grid"]):
        raise InputError(f"{mention('exact')} needs a count. Add {mention('pieces')}.")
    if options["distinct"] and not (LOCKS[options["lock"]].holds or sources.cuts):
        raise InputError(f"{mention('distinct')} compares joints, and {mention('lock', options['lock'])} makes none.")
    if options["corner_radius"] and options["outline"] != "rectangle":
        raise InputError(f"{mention('corner_radius')} is for the rectangle outline.")
    for name in ("follow_detail", "follow_picture"):
        if options[name] and not sources.photo:
            raise InputError(f"{mention(name)} needs a photo.")


def _require_within_limits(sizing: Sizing, corner_radius: float, most_pieces: int) -> None:
    declared(Design)["size"].read(sizing.size)
    if sizing.pieces > most_pieces:
        raise DesignError(
            f"That makes {sizing.pieces:,} pieces; the limit is {most_pieces:,}. Ask for fewer.", field="pieces"
        )
    if corner_radius > (most := min(sizing.size) / 2):
        raise DesignError(
            f"A corner radius of {corner_radius:g} mm does not fit {show_size(*sizing.size)}. The most is {most:g} mm.",
            field="corner_radius",
        )
