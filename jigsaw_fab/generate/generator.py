"""The whole road from a spec to a measured puzzle."""

import math
from typing import NamedTuple

import numpy as np

from jigsaw_fab.errors import DesignError
from jigsaw_fab.generate.merging import merge_crumbs
from jigsaw_fab.generate.naming import name_pieces
from jigsaw_fab.generate.placing import Locking, LookAlikeError, Placer
from jigsaw_fab.generate.spec import Spec
from jigsaw_fab.geometry.shapes import rectangle
from jigsaw_fab.layouts import LAYOUTS
from jigsaw_fab.layouts.brief import Brief
from jigsaw_fab.locks import LOCKS
from jigsaw_fab.measure.survey import Survey, survey
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.planar_map import build_map
from jigsaw_fab.model.puzzle import Puzzle
from jigsaw_fab.progress import Progress, silent

_AIM = 0.026  # of the pitch, between joints: 2.5% and a little for those who measure it coarsely
_AIM_HOLDS_TO = 2000  # joints; there is no room for more at that distance
_ATTEMPTS = 3
_REPAIRS = 5
_HOPELESS = 0.65  # of the pitch that is sure to work


class Generated(NamedTuple):
    puzzle: Puzzle
    survey: Survey


def generate(spec: Spec, progress: Progress = silent) -> Generated:
    """A puzzle that keeps the guarantees, or a refusal that names a request that can."""
    width, height = spec.size
    outline = (rectangle(width, height, spec.corner_radius),)
    brief = Brief(
        outline=outline,
        width=width,
        height=height,
        pieces=spec.pieces,
        grid=spec.grid,
        irregularity=spec.irregularity,
    )
    pitch = math.sqrt(outline[0].area / spec.pieces)
    if pitch < _HOPELESS * _safe_pitch(spec.limits(pitch)):
        raise _too_fine(spec, pitch)
    rng = np.random.default_rng(spec.seed)
    for _ in range(_ATTEMPTS):
        progress("Laying out", 0, 1)
        plain = build_map(outline, LAYOUTS[spec.layout].seams(brief, rng))
        plain = merge_crumbs(plain, spec.limits(pitch).wall)
        progress("Laying out", 1, 1)
        if spec.exact and len(plain.ids) != spec.pieces:
            raise DesignError(
                f"Corners of radius {spec.corner_radius:g} mm leave {len(plain.ids)} pieces, not {spec.pieces}.\n"
                f"Use a radius of at most {pitch / 2:.0f} mm, or leave out --exact."
            )
        try:
            if len(plain.ids) > 1 and (found := _lock(name_pieces(plain, spec), spec, rng, progress)):
                return found
        except LookAlikeError:
            raise _too_alike(spec, pitch) from None
    raise _too_fine(spec, pitch)


def _lock(plain: Puzzle, spec: Spec, rng: np.random.Generator, progress: Progress) -> Generated | None:
    """Lock every inner edge, then draw again around whatever the survey faults."""
    limits = spec.limits(plain.pitch)
    edges = [index for index, edge in enumerate(plain.edges) if not edge.on_border]
    locking = Locking(
        style=LOCKS[spec.lock],
        limits=limits,
        aim=_aim(plain.pitch, len(edges)) if spec.distinct is None else spec.distinct,
        size=spec.knob_size,
        spread=min(0.15 + 1.3 * spec.irregularity, 1.1),
        woven=LAYOUTS[spec.layout].woven,
    )
    placer = Placer(plain, locking, rng)
    placer.lock(edges, progress)
    for _ in range(_REPAIRS if locking.woven else 0):
        # Every edge of a grid is long enough, so a plain one only lost its room to its neighbours.
        starved = [plain.edges[edge] for edge in edges if edge not in placer.joints]
        if len(starved) > 2 + len(edges) / 4:
            return None
        placer.relock({piece for edge in starved for piece in (edge.left, edge.right)}, progress)
    for _ in range(_REPAIRS):
        puzzle = plain.with_joints(placer.joints).rounded()
        measured = survey(puzzle, limits, progress)
        if not measured.faults:
            return Generated(puzzle, measured)
        troubled = {piece for fault in measured.faults for piece in fault.pieces}
        if len(troubled) > 10 + len(plain.ids) / 3:
            break
        placer.relock(troubled, progress)
    return None


def _aim(pitch: float, joints: int) -> float:
    return _AIM * pitch * min(1, (_AIM_HOLDS_TO / joints) ** (1 / 5))


def _safe_pitch(limits: Limits) -> float:
    """A pitch at which knobs of the usual size keep the limits with room to spare."""
    return max(limits.wall / 0.16, limits.grip / 0.045, limits.radius / 0.065)


def _too_fine(spec: Spec, pitch: float) -> DesignError:
    limits = spec.limits(pitch)
    growth = max(_safe_pitch(limits) / pitch, 1.25)
    width, height = (math.ceil(side * growth) for side in spec.size)
    fewer = int(spec.pieces / growth**2 / 1.1)
    needs = f"walls of {limits.wall:.2f} mm and locks that hold at a play of {limits.gap:.2f} mm"
    if limits.radius:
        needs += f", with no bend under {limits.radius:g} mm"
    remedy = f"--size {width}x{height}" + (f", or --pieces {fewer}" if fewer >= 4 else "")
    return DesignError(
        f"{spec.pieces:,} pieces of {pitch:.1f} mm are too small for {needs}.\n"
        f"Use {remedy}. The numbers come from --min-wall, the kerf, the gap and the profiles."
    )


def _too_alike(spec: Spec, pitch: float) -> DesignError:
    assert spec.distinct
    sure = 0.7 * _aim(pitch, 2 * spec.pieces)
    width, height = (math.ceil(side * max(spec.distinct / sure, 1.25)) for side in spec.size)
    return DesignError(
        f"The joints of {spec.pieces:,} pieces of {pitch:.1f} mm cannot all be {spec.distinct:g} mm apart.\n"
        f"Use --distinct {sure:.2f}, or --size {width}x{height}, or leave the option out to get what can be reached."
    )
