"""A border whose opposite sides are one cut. It runs between the cells of a layout that repeats, with their locks."""

from collections.abc import Iterable

import numpy as np
import shapely

from jigsaw_fab.design.guides.guides import NO_GUIDES
from jigsaw_fab.design.joints.joiner import Joiner
from jigsaw_fab.design.layouts import LAYOUTS, LayoutInput
from jigsaw_fab.design.locks import joiner_for
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import joint_rules, limits_of
from jigsaw_fab.design.shapes.border import Border
from jigsaw_fab.errors import DesignError, InputError
from jigsaw_fab.geometry.areas import fitting_scale
from jigsaw_fab.geometry.chains import reaching
from jigsaw_fab.geometry.curve import SAVED_DIGITS, Curve
from jigsaw_fab.geometry.polylines import to_lines, to_points
from jigsaw_fab.geometry.shapes import rectangle
from jigsaw_fab.measure.survey import faults_among
from jigsaw_fab.messages import listed, option_ref
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.model.topology import build_map
from jigsaw_fab.model.wrap import Repeat, copies_among
from jigsaw_fab.options.design import Request
from jigsaw_fab.progress import silent

_Copies = list[list[tuple[int, complex]]]  # for each edge: those that repeat it, and the shift to each

_FEWEST_ACROSS = 1.9  # pieces: with fewer, one would lock to itself
_MARGIN = 3.2  # pitches of the copies that are drawn round the puzzle
_STANDING_OUT = 0.6  # pitches that are left for a lock on each side. Any that is not used is won back by scaling
_SPARE_WALL = 1.05  # the puzzle is scaled a little once its border is drawn
_TRIES = 12  # for a border that is one loop, with every edge matched and no seam crossed
_REPAIRS = 3
_FLATNESS = 0.001  # mm


def require_repeatable(request: Request) -> None:
    asked = option_ref("edge", request.edge)
    if request.layout not in LAYOUTS or not LAYOUTS[request.layout].tile:
        takers = (option_ref("layout", name) for name, layout in LAYOUTS.items() if layout.tile)
        raise InputError(f"{asked} is for {listed(takers)}.")
    for name in ("outline", "corner_radius", "model"):
        if getattr(request, name) not in (None, 0, "rectangle"):
            raise InputError(f"{asked} has no border, so it cannot go with {option_ref(name)}. Leave out one of them.")


def infinite_border(inputs: LayoutInput, allowance: float, rng: np.random.Generator) -> Border:
    """For an outline of the plan's size. It fits within that, and repeats after a rectangle of the same shape."""
    plan, tile = inputs.plan, LAYOUTS[inputs.plan.layout].tile
    assert tile
    if min(plan.grid or np.divide(plan.size, inputs.pitch)) < _FEWEST_ACROSS:
        raise DesignError(f"An infinite puzzle needs two pieces or more each way. Ask for more {option_ref('pieces')}.")
    for _ in range(_TRIES):
        plain, own = _among_copies(tile(inputs, rng), plan.size, inputs.pitch)
        sides = (
            np.ptp(shapely.total_bounds(plain.polygons[own]).reshape(2, 2), axis=0) + 2 * _STANDING_OUT * inputs.pitch
        )
        scale = fitting_scale(float(sides[0]), float(sides[1]), plan.sides_to_fit)
        plain = plain.redrawn(lambda curve: curve.placed(turn=scale))  # noqa: B023 (used at once)
        repeat = scale * plan.size[0], scale * plan.size[1]
        copies = _copies(plain, repeat)
        if len(plain.part(own).outline) == 1 and (half := _half_of_border(plain, own, copies)):
            limits = limits_of(plan, _SPARE_WALL * allowance * scale * inputs.pitch)
            rules = joint_rules(plan, plain.part(own), scale * inputs.pitch, limits, NO_GUIDES)
            _join_along(joiner := joiner_for(plan.lock, plain, rules, rng), half, copies)
            border = {*half, *(copy for edge in half for copy, _ in copies[edge])}
            _mend_along(joiner, [piece for piece in own if not border.isdisjoint(plain.edges_of[piece])], copies)
            puzzle = plain.with_joints(
                {edge: joiner.redrawn[edge] for edge in border & joiner.redrawn.keys()}, ()
            ).part(own)
            if shapely.is_valid(puzzle.polygons).all():
                return _filling(puzzle, plain.with_joints(joiner.redrawn, joiner.redrawn).part(own), plan, repeat)
    raise DesignError(f"No border that repeats was found. Try another {option_ref('seed')}, or more pieces.")


def _among_copies(seams: list[Curve], repeat: Repeat, pitch: float) -> tuple[Tiling, list[int]]:
    """The cells with their copies round them, and which of them are the puzzle's own."""
    (width, height), margin = repeat, _MARGIN * pitch
    frame = rectangle(width + 2 * margin, height + 2 * margin).placed(-margin * (1 + 1j))
    steps = np.arange(-2, 3) if min(repeat) < 2 * margin else np.arange(-1, 2)
    copies = [seam.placed(shift) for shift in (width * steps + 1j * height * steps[:, None]).ravel() for seam in seams]
    plain = build_map([frame], reaching(copies, (-margin, -margin, width + margin, height + margin)))
    middles = to_points(shapely.centroid(plain.polygons))
    return plain, np.flatnonzero(shapely.contains_xy(shapely.box(0, 0, *repeat), middles.real, middles.imag)).tolist()


def _copies(plain: Tiling, repeat: Repeat) -> _Copies:
    found: _Copies = [[] for _ in plain.edges]
    for one, other, shift in zip(*copies_among([edge.curve for edge in plain.edges], repeat), strict=True):
        found[one].append((int(other), shift))
        found[other].append((int(one), -shift))
    return found


def _half_of_border(plain: Tiling, own: list[int], copies: _Copies) -> list[int]:
    """The edges along the right side and the top. None, unless each of the others repeats one of those."""
    inside = set(own)
    border = {index for index, edge in enumerate(plain.edges) if (edge.left in inside) != (edge.right in inside)}
    half = [
        edge
        for edge in sorted(border)
        for copy, shift in copies[edge]
        if copy in border and shift.real + shift.imag / 9 < 0
    ]
    return half if 2 * len(half) == len(border) else []


def _join_along(joiner: Joiner, half: list[int], copies: _Copies) -> None:
    """Each edge of the pieces beside those is joined once, and copied.

    Edges are joined together only if none shares a piece with the copy of another, which it could not see.
    """
    plain, done = joiner.plain, set[int]()

    def pieces_at(edges: Iterable[int]) -> set[int]:
        return {piece for edge in edges for piece in (plain.edges[edge].left, plain.edges[edge].right)}

    def edges_round(edges: Iterable[int]) -> list[int]:
        return sorted({edge for piece in pieces_at(edges) for edge in plain.inner_edges_of(piece)} - done)

    while waiting := [edge for edge in (*half, *edges_round(half)) if edge not in done]:
        now, near, far = list[int](), set[int](), set[int]()
        for edge in dict.fromkeys(waiting):
            here, there = pieces_at([edge]), pieces_at(copy for copy, _ in copies[edge])
            if far.isdisjoint(here) and near.isdisjoint(there):
                now.append(edge)
                near, far = near | here, far | there
        done.update(now)
        # The other edges of their pieces join too for a moment, so that those are left their share of the room.
        joiner.join(now + (others := edges_round(now)), silent)
        joiner.release(others)
        done.update(copy for edge in now for copy, _ in copies[edge])
        _copy(joiner, now, copies)


def _mend_along(joiner: Joiner, beside: list[int], copies: _Copies) -> None:
    """In those pieces, while the border can still be drawn again."""
    for _ in range(_REPAIRS):
        before, joined = dict(joiner.redrawn), joiner.plain.with_joints(joiner.redrawn, ()).part(beside)
        if not (faults := faults_among(joined, np.arange(len(beside)), joiner.rules.limits)):
            return
        joiner.repair({beside[fault.pieces[0]]: fault.place for fault in faults}, silent)
        changed = {edge for edge in {*before, *joiner.redrawn} if joiner.redrawn.get(edge) is not before.get(edge)}
        originals = [
            edge for edge in sorted(changed) if not any(copy in changed and copy < edge for copy, _ in copies[edge])
        ]
        _copy(joiner, originals, copies)


def _copy(joiner: Joiner, edges: list[int], copies: _Copies) -> None:
    joiner.release([copy for edge in edges for copy, _ in copies[edge]])
    joints = {edge: joiner.redrawn[edge] for edge in edges if edge in joiner.redrawn}
    made = ((copy, joint.placed(shift)) for edge, joint in joints.items() for copy, shift in copies[edge])
    joiner.keep({copy: _along(joint, joiner.plain.edges[copy].curve) for copy, joint in made})


def _along(joint: Curve, seam: Curve) -> Curve:
    return joint if abs(joint.start - seam.start) < abs(joint.end - seam.start) else joint.reversed()


def _filling(puzzle: Tiling, joined: Tiling, plan: Plan, repeat: Repeat) -> Border:
    left, bottom, right, top = to_lines(joined.outline, _FLATNESS)[0].bounds
    scale = fitting_scale(right - left, top - bottom, plan.sides_to_fit)
    puzzle, joined = (
        each.redrawn(lambda curve: curve.placed(-scale * complex(left, bottom), scale)).rounded()
        for each in (puzzle, joined)
    )
    return Border(
        joined.outline,
        (round(scale * (right - left), 2), round(scale * (top - bottom), 2)),
        seams=tuple(edge.curve for edge in puzzle.inner_edges),
        joints=tuple(edge.curve for edge in joined.inner_edges if edge.locked),
        repeat=(round(scale * repeat[0], SAVED_DIGITS), round(scale * repeat[1], SAVED_DIGITS)),
    )
