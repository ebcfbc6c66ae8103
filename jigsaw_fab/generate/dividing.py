"""Dividing an outline into about the right number of plain pieces."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jigsaw_fab.generate.merging import merge_crumbs, merge_down
from jigsaw_fab.layouts import Layout
from jigsaw_fab.layouts.brief import COUNT_TOLERANCE, Brief, Seams
from jigsaw_fab.model.planar_map import build_map
from jigsaw_fab.model.puzzle import Puzzle

_NEAR_ENOUGH = 0.05
_TRIES = 12


class Division(NamedTuple):
    seams: Seams
    drawn: Puzzle  # as the seams make it
    plain: Puzzle  # after merging


def divide(layout: Layout, brief: Brief, wall: float, rng: np.random.Generator, *, exact: bool) -> Division:
    """Clipping and merging change the count, so the layout is asked for more or fewer until it is near."""
    wanted, found = round(brief.pieces), list[Division]()

    def miss(division: Division) -> float:
        plain = division.plain
        error = len(plain.ids) / wanted - 1
        return math.inf if len(plain.ids) < 2 else (1 - error if exact and error < 0 else abs(error))

    for attempt in range(1 if brief.grid or brief.depth else _TRIES):
        curves, sites = layout.seams(brief, rng)
        seams = Seams([curve.rounded() for curve in curves], sites)
        drawn = build_map(brief.outline, seams.curves)
        found.append(Division(seams, drawn, merge_crumbs(drawn, wall)))
        if miss(found[-1]) <= _NEAR_ENOUGH * (1 + attempt / 4):
            break
        aimed = wanted * 1.02 + 0.5 if exact else wanted
        asked = brief.pieces * (aimed / len(found[-1].plain.ids)) ** rng.uniform(0.5, 1)
        brief = replace(brief, pieces=float(np.clip(asked, max(2, wanted / 2), 2 * wanted + 4)))
    best = min(found, key=miss)
    return (
        best._replace(plain=merge_down(best.plain, wanted))
        if (exact or miss(best) > COUNT_TOLERANCE) and not (brief.grid or brief.depth)
        else best
    )
