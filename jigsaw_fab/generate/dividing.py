"""Dividing an outline into about the right number of plain pieces."""

import math
from dataclasses import replace

import numpy as np

from jigsaw_fab.generate.merging import merge_crumbs, merge_down
from jigsaw_fab.layouts import Layout
from jigsaw_fab.layouts.brief import Brief
from jigsaw_fab.model.planar_map import build_map
from jigsaw_fab.model.puzzle import Puzzle

_NEAR_ENOUGH = 0.05
_TRIES = 12


def divide(layout: Layout, brief: Brief, wall: float, rng: np.random.Generator, *, exact: bool) -> Puzzle:
    """Clipping and merging change the count, so the layout is asked for more or fewer until it is near."""
    wanted, found = round(brief.pieces), list[Puzzle]()

    def miss(plain: Puzzle) -> float:
        error = len(plain.ids) / wanted - 1
        return math.inf if len(plain.ids) < 2 else (1 - error if exact and error < 0 else abs(error))

    for attempt in range(1 if brief.grid or brief.depth else _TRIES):
        found.append(merge_crumbs(build_map(brief.outline, layout.seams(brief, rng)), wall))
        if miss(found[-1]) <= _NEAR_ENOUGH * (1 + attempt / 4):
            break
        aimed = wanted * 1.02 + 0.5 if exact else wanted
        asked = brief.pieces * (aimed / len(found[-1].ids)) ** rng.uniform(0.5, 1)
        brief = replace(brief, pieces=float(np.clip(asked, max(2, wanted / 2), 2 * wanted + 4)))
    best = min(found, key=miss)
    return merge_down(best, wanted) if exact and not brief.grid else best
