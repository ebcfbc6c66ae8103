"""Trying layouts within one border until one is sound and has the count and the variety that are promised."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from jigsaw_fab.artwork.detail import detail_at
from jigsaw_fab.generate.dividing import divide
from jigsaw_fab.generate.draft import Draft, erased_between
from jigsaw_fab.generate.interlocking import Interlocked, interlock
from jigsaw_fab.generate.outline import Border
from jigsaw_fab.generate.placing import Locking, Placer
from jigsaw_fab.generate.sources import Sources
from jigsaw_fab.generate.spec import Spec
from jigsaw_fab.generate.whimsies import Field, place_whimsies
from jigsaw_fab.geometry.flatten import to_polygon
from jigsaw_fab.layouts import LAYOUTS
from jigsaw_fab.layouts.brief import COUNT_TOLERANCE, Brief, Seams
from jigsaw_fab.locks import LOCKS
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.puzzle import Puzzle
from jigsaw_fab.progress import Progress

_AIM = 0.026  # of the pitch, between joints: 2.5% and a little for those who measure it coarsely
_AIM_HOLDS_TO = 2000  # joints; there is no room for more at that distance
_ATTEMPTS, _EXACT_ATTEMPTS = 3, 10
_PROMISED_TWINS, _PROMISED_PIECES, _PROMISED_PITCH = 0.32, 230, 19  # each a little beyond the guarantee
_FLOOR = 0.305


class Attempt(NamedTuple):
    locked: Interlocked
    draft: Draft


def best_attempt(
    spec: Spec, border: Border, sources: Sources, pitch: float, limits: Limits, progress: Progress
) -> Attempt | None:
    """The first sound puzzle that falls short in nothing, or else the one that does so least."""
    rng, layout = np.random.default_rng(spec.seed), LAYOUTS[spec.layout]
    picture = spec.picture(sources.photo) if sources.photo and spec.follow_detail else None
    brief = Brief(
        outline=border.outline,
        width=spec.size[0],
        height=spec.size[1],
        pieces=spec.pieces,
        irregularity=spec.irregularity,
        grid=spec.grid,
        depth=spec.depth or 0,
        detail=partial(detail_at, picture, pitch) if picture else None,
    )
    found, lost = list[Attempt](), 0
    for _ in range(_EXACT_ATTEMPTS if spec.exact and spec.takes_count else _ATTEMPTS):
        progress("Laying out", 0, 1)
        whimsies = place_whimsies(sources.figures, Field(to_polygon(border.outline), pitch, limits), rng)
        draft = Draft(border.outline, Seams([]), limits.wall, tuple(whimsies))
        around = replace(brief, outline=draft.boundary, pieces=max(2, spec.pieces - len(whimsies) + lost))
        seams, drawn, plain = divide(layout, around, limits.wall, rng, exact=spec.exact)
        progress("Laying out", 1, 1)
        count = len(plain.ids) + len(whimsies)
        if len(plain.ids) < 2 or not _pays_its_wall(spec, pitch, count, limits):
            continue
        locked = interlock(Placer(plain, locking_for(spec, plain, pitch, limits), rng), whimsies, progress)
        if locked and _pays_its_wall(spec, pitch, len(locked.puzzle.ids), limits):
            found.append(Attempt(locked, replace(draft, seams=seams, erased=erased_between(drawn, locked.plain))))
            if not any(_shortcomings(spec, found[-1])):
                break
        lost = count - len(locked.puzzle.ids) if locked else lost
    return min(found, key=partial(_shortcomings, spec), default=None)


def _shortcomings(spec: Spec, attempt: Attempt) -> tuple[float, float]:
    """By how much the joints miss the distance that is promised, and the count its tolerance."""
    locked = attempt.locked
    count, twins = len(locked.puzzle.ids), locked.survey.closest_twins
    promised = _is_promised(spec, count, locked.puzzle.pitch)
    alike = max(_PROMISED_TWINS - twins, 0) if promised and twins is not None else 0
    return alike, max(abs(count / spec.pieces - 1) - count_tolerance(spec), 0)


def _is_promised(spec: Spec, count: int, pitch: float) -> bool:
    """Whether the guarantee names a distance between joints for this puzzle."""
    return spec.distinct is None and count <= _PROMISED_PIECES and pitch >= _PROMISED_PITCH


def _pays_its_wall(spec: Spec, pitch: float, count: int, limits: Limits) -> bool:
    """Whether the limits cover the wall that is owed at the pitch of that many pieces."""
    return spec.limits(pitch * math.sqrt(spec.pieces / count)).wall <= limits.wall


def locking_for(spec: Spec, plain: Puzzle, pitch: float, limits: Limits) -> Locking:
    return Locking(
        style=LOCKS[spec.lock],
        limits=limits,
        aim=twins_aim(spec.cell(pitch), len(plain.inner_indices)) if spec.distinct is None else spec.distinct,
        floor=_FLOOR if _is_promised(spec, len(plain.ids), plain.pitch) else 0,
        size=spec.knob_size,
        spread=min(0.15 + 1.3 * spec.irregularity, 1.1),
        woven=LAYOUTS[spec.layout].woven,
    )


def twins_aim(pitch: float, joints: int) -> float:
    return _AIM * pitch * min(1, (_AIM_HOLDS_TO / joints) ** (1 / 5))


def count_tolerance(spec: Spec) -> float:
    """The share by which the count may miss."""
    whole_gasket = spec.depth and spec.outline == "triangle" and not spec.whimsies
    if spec.exact or whole_gasket or (spec.is_plain_grid and not spec.corner_radius):
        return 0
    return COUNT_TOLERANCE if spec.takes_count else math.inf
