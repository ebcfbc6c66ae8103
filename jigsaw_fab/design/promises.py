"""The guarantees as numbers, for one plan."""

import math
from dataclasses import replace

from jigsaw_fab.design.joints.joiner import JointRules
from jigsaw_fab.design.layouts import LAYOUTS
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.sizes import COUNT_TOLERANCE
from jigsaw_fab.design.terrain.terrain import Terrain
from jigsaw_fab.model.limits import SAME_JOINT, Limits
from jigsaw_fab.model.tiling import Tiling

# The distance to try for, in pitches, and the count of joints up to which there is room for it.
_LOCK_AIM, _EDGE_AIM = (0.0165, 300), (0.026, 700)
_WAYS_TO_DIFFER = 4.5  # so the distance that can be kept falls with this root of the count
_PROMISED_PIECES, _PROMISED_PITCH = 230, 19  # each a little beyond the guarantee
_BOARD_WALL = 3.0  # mm: a child handles it
_LARGEST_DRAWN_CELL = 45.0  # mm: limbs that are grown for a larger one would swallow the drawing
_FLOOR = 0.305  # mm between the whole edges of such a puzzle


def own_limits(plan: Plan) -> Limits:
    """What a puzzle keeps on any machine."""
    if is_as_drawn(plan):
        # With no play at all, any wiggle would pass for a joint.
        return Limits(mirrors=plan.double_sided, interlocks=False, as_drawn=True, gap=plan.machine_gap)
    return Limits(mirrors=plan.double_sided, interlocks=LOCKS[plan.lock].holds)


def is_as_drawn(plan: Plan) -> bool:
    """Whether the maker chose its pieces, which are then never merged to even them out or to hold them."""
    return bool(plan.cuts) or LAYOUTS[plan.layout].is_board


def limits_of(plan: Plan, pitch: float) -> Limits:
    layout = LAYOUTS[plan.layout]
    usual = (
        0 if plan.cuts else _BOARD_WALL if layout.is_board else LOCKS[plan.lock].wall_share * layout.cell(plan, pitch)
    )
    wall = usual if plan.min_wall is None else plan.min_wall
    return replace(
        own_limits(plan),
        wall=max(wall, plan.machine_wall),
        whimsy_wall=max(wall * layout.is_board, plan.machine_wall),
        gap=plan.machine_gap,
        distinct=max(plan.distinct or 0, 0 if is_as_drawn(plan) else SAME_JOINT),
        radius=plan.machine_radius,
    )


def joint_rules(plan: Plan, plain: Tiling, pitch: float, limits: Limits, terrain: Terrain) -> JointRules:
    layout = LAYOUTS[plan.layout]
    cell = min(pitch, _LARGEST_DRAWN_CELL) if plan.cuts else layout.cell(plan, pitch)
    joints = max(len(plain.inner_indices), 1)
    return JointRules(
        limits=limits,
        lock_aim=twins_aim(cell, joints) if plan.distinct is None else 0,
        is_firm=bool(plan.distinct),
        edge_aim=twins_aim(cell, joints, _EDGE_AIM) if plan.distinct is None else 0,
        floor=_FLOOR if _has_floor(plan, len(plain.ids), plain.pitch) else 0,
        cell=cell,
        size=plan.knob_size,
        irregularity=plan.irregularity,
        woven=layout.woven and not plan.cuts,
        terrain=terrain,
    )


def twins_aim(pitch: float, joints: int, aim: tuple[float, int] = _LOCK_AIM) -> float:
    share, holds_to = aim
    return share * pitch * min(1, (holds_to / joints) ** (1 / _WAYS_TO_DIFFER))


def _has_floor(plan: Plan, count: int, pitch: float) -> bool:
    """Whether the guarantee names a distance between whole edges for this puzzle."""
    return plan.distinct is None and not plan.cuts and count <= _PROMISED_PIECES and pitch >= _PROMISED_PITCH


def fills_outline(plan: Plan) -> bool:
    """Whether the layout's cells do so exactly, with none clipped or merged."""
    return plan.edge == "straight" and not (plan.spare or plan.follow_picture) and LAYOUTS[plan.layout].is_whole(plan)


def count_tolerance(plan: Plan) -> float:
    """The share by which the count may miss."""
    layout = LAYOUTS[plan.layout]
    if plan.exact or (fills_outline(plan) and not plan.corner_radius):
        return 0
    return math.inf if layout.is_fixed(plan) and not layout.is_whole(plan) else COUNT_TOLERANCE
