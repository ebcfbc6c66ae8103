"""Finding rows of numbers that are alike. Two are as far apart as the most that any of their entries differ."""

from typing import NamedTuple

import numpy as np

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import Floats, Ints

_PAIRS_A_ROW = 8  # that there is room for at first


class Pairs(NamedTuple):
    apart: Floats
    these: Ints
    those: Ints


def nearest_others(these: Floats, those: Floats, period: int) -> tuple[Ints, Floats]:
    """For each of a few rows: the nearest of those, and how near. Its own are those a whole number of periods on."""
    nearest, apart = np.empty(len(these), int), np.empty(len(these))
    kernels.run("nearest_rows", **_tables(these, those), period=period, nearest=nearest, apart=apart)
    return nearest, apart


def pairs_within(these: Floats, those: Floats, reach: float) -> Pairs:
    """Every pair of a row from each that is less than the reach apart."""
    rows = np.append(np.arange(len(these)), np.arange(len(those)))
    own, other = kernels.pairs(
        "near_rows", _PAIRS_A_ROW * len(these), **_tables(these, those), reach=reach, rows=rows
    ).T
    return Pairs(np.abs(these[own] - those[other]).max(axis=1, initial=0), own, other)


def _tables(these: Floats, those: Floats) -> dict[str, object]:
    return {"these": these, "own": len(these), "those": those, "others": len(those), "columns": these.shape[1]}
