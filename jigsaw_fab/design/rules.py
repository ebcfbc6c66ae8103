"""What a puzzle's kind allows, and the guarantees as numbers. Later steps read these, and never ask for the kind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import compress
from typing import TYPE_CHECKING

from jigsaw_fab.catalogue import Catalogue
from jigsaw_fab.design.guides.guides import CutGuides
from jigsaw_fab.design.joints.joiner import Beyond, JointRules, TwinsAim
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.sizes import COUNT_TOLERANCE
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.measure.hold import grips
from jigsaw_fab.model.limits import LEAST_OVERLAP, SAME_JOINT, Limits
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.model.wrap import wrap_of
from jigsaw_fab.options.declaration import declared
from jigsaw_fab.options.design import Request

if TYPE_CHECKING:
    from jigsaw_fab.design.kinds import PuzzleKind

_EDGE_AIM = TwinsAim(0.026, 700)  # between whole edges
_PROMISED_PIECES, _PROMISED_PITCH = 230, 19  # each a little beyond the guarantee
_FLOOR = 0.305  # mm between the whole edges of such a puzzle

KINDS: "Catalogue[PuzzleKind]" = Catalogue("jigsaw_fab.design.kinds", "KIND")


class Support(Enum):
    """What keeps the pieces in their places."""

    JOINTS = auto()
    TRAY = auto()  # for those that no joints hold
    BACKING = auto()  # the largest piece is glued to one, and the others lie in that
    HOLES = auto()  # in another puzzle


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The defaults are for pieces that the maker has chosen. Each function is given the mean pitch."""

    pattern: str  # what the report calls it
    support: Support
    wall: Callable[[float], float] = lambda pitch: 0  # unless one is asked for
    cell: Callable[[float], float] = lambda pitch: pitch  # that locks are sized for
    whimsy_pitch: Callable[[float], float] = lambda pitch: pitch  # and whimsies
    lifts_whimsies: bool = False  # they are the pieces to play with: they keep the whole wall, and their counters
    may_merge: bool = False  # pieces, to even them out or to hold them
    smallest_piece: float = 0  # mm², under which one that an edit cuts into is merged all the same
    is_editable: bool = True
    is_woven: bool = False  # the seams are bowed to cradle their knobs
    count_tolerance: float = COUNT_TOLERANCE
    grid: tuple[int, int] | None = None  # columns and rows, if the pieces are meant to be just those
    # A piece's id, from its number, its row and its column, each counted from 1 at the top left
    piece_id: Callable[[int, int, int], str] = lambda number, row, column: str(number)
    inherits_names: bool = False  # a piece that an edit makes is named after the one that was there


def kind_asked_for(request: Request) -> str:
    """An option selects it, or a layout of its name."""
    selected = (each.selects for name, each in declared(Request).items() if each.selects and getattr(request, name))
    return next(selected, request.layout if request.layout in KINDS else Plan.kind)


def rules_of(plan: Plan) -> Rules:
    return KINDS[plan.kind].rules(plan)


def own_limits(plan: Plan) -> Limits:
    """What a puzzle keeps on any machine."""
    if (rules := rules_of(plan)).may_merge:
        return Limits(mirrors=plan.double_sided, interlocks=rules.support is Support.JOINTS, repeat=plan.repeat)
    # With no play at all, any wiggle would pass for a joint.
    return Limits(mirrors=plan.double_sided, interlocks=False, as_drawn=True, gap=plan.machine_gap)


def limits_of(plan: Plan, pitch: float) -> Limits:
    rules = rules_of(plan)
    wall = rules.wall(pitch) if plan.min_wall is None else plan.min_wall
    return replace(
        own_limits(plan),
        wall=max(wall, plan.machine_wall),
        whimsy_wall=max(wall if rules.lifts_whimsies else 0, plan.machine_wall),
        gap=plan.machine_gap,
        distinct=max(plan.distinct or 0, SAME_JOINT if rules.may_merge else 0),
        radius=plan.machine_radius,
        reach=plan.machine_reach,
    )


def joint_rules(plan: Plan, plain: Tiling, pitch: float, limits: Limits, guides: CutGuides) -> JointRules:
    rules, joints, is_free = rules_of(plan), max(len(plain.inner_indices), 1), plan.distinct is None
    is_promised = rules.may_merge and len(plain.ids) <= _PROMISED_PIECES and plain.pitch >= _PROMISED_PITCH
    return JointRules(
        limits=limits,
        lock_aim=LOCKS[plan.lock].twins_aim.at(rules.cell(pitch), joints) if is_free else 0,
        is_firm=bool(plan.distinct),
        edge_aim=_EDGE_AIM.at(rules.cell(pitch), joints) if is_free else 0,
        floor=_FLOOR if is_free and is_promised else 0,
        cell=rules.cell(pitch),
        size=plan.knob_size,
        irregularity=plan.irregularity,
        seed=plan.seed,
        woven=rules.is_woven,
        guides=guides,
        beyond=Beyond(_wrap_joints(plain, limits)),
    )


def _wrap_joints(plain: Tiling, limits: Limits) -> list[Curve]:
    curves = [edge.curve for edge in wrap_of(plain, limits.repeat).edges] if limits.repeat else []
    return list(compress(curves, grips(curves) > LEAST_OVERLAP))
