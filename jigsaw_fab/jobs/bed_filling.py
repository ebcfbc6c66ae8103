"""The fewest pieces into which a model that is larger than the bed can be cut."""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.design.pipeline import Designed, generate, make_plan
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.errors import DesignError
from jigsaw_fab.fabricate.nest.footprints import STEP
from jigsaw_fab.fabricate.nest.page import usable_areas
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.design import Request
from jigsaw_fab.progress import Progress

_KNOB_SIZE, _KNOB = 0.6, 0.13  # the smallest there is; and pitches by which such a knob stands out at least
_NEAT = 0.1  # an irregularity with which no piece is much larger than another
_OBLONG = 3.0  # the most that a grid takes
_MOST_TRIED = 25


def in_fewest_pieces(
    request: Request, plan: Plan, profiles: Sequence[Profile], sources: Sources, progress: Progress
) -> Designed | None:
    """None if that is not what is wanted."""
    if not (sources.model and (beds := [_room_on(each) for each in profiles if each.bed and not each.cuts])):
        return None
    for trial in _counts_to_try(request, plan, bed := np.min(beds, axis=0)):
        with suppress(DesignError):
            made = generate(make_plan(trial, profiles, sources), sources, progress)
            if (np.sort(np.ptp(shapely.bounds(made.tiling.polygons).reshape(-1, 2, 2), axis=1)) <= bed).all():
                return made
    return None


def _room_on(profile: Profile) -> list[float]:
    area = max(usable_areas(profile, pictured=False), key=lambda area: area.width * area.height)
    return sorted((area.width - 2 * STEP, area.height - 2 * STEP))


def _counts_to_try(request: Request, plan: Plan, bed: np.ndarray) -> Iterator[Request]:
    """The fewest first. None, if a count is given or the whole fits."""
    if request.pieces or request.grid or request.depth or request.cuts or (np.sort(plan.size) <= bed).all():
        return
    most = 2 * math.ceil(max(plan.size) / bed[0]) + 1
    grids = [grid for grid in itertools.product(range(1, most + 1), repeat=2) if _may_fit(np.array(grid), plan, bed)]
    grids.sort(key=lambda grid: (math.prod(grid), np.ptp(np.divide(plan.size, grid))))
    request = replace(
        request,
        knob_size=request.knob_size or _KNOB_SIZE,
        seed=plan.seed,
        irregularity=min(request.irregularity, _NEAT),
    )
    if plan.layout == "grid":
        yield from (replace(request, grid=(columns, rows)) for columns, rows in grids[:_MOST_TRIED])
    else:
        fewest = math.prod(grids[0])
        yield from (
            replace(request, pieces=count)
            for count in np.unique(np.geomspace(fewest, 6 * fewest, _MOST_TRIED).astype(int)).tolist()
        )


def _may_fit(grid: np.ndarray, plan: Plan, bed: np.ndarray) -> bool:
    cell = plan.size / grid
    return bool(cell.max() <= _OBLONG * cell.min() and (np.sort(cell + _KNOB * cell.min() * (grid > 1)) <= bed).all())
