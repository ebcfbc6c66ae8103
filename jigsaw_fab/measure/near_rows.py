"""Finding rows of numbers that are alike. Two are as far apart as the most that any of their entries differ."""

from typing import NamedTuple

import numpy as np

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import Floats, Ints

_PAIRS_AT_ONCE = 100_000  # few enough to stay in the processor's cache
_PAIRS_A_ROW = 8  # that there is room for at first


class Pairs(NamedTuple):
    apart: Floats
    these: Ints
    those: Ints


def all_apart(these: Floats, those: Floats) -> Floats:
    """From each of a few rows to each of the others, in single precision."""
    apart, columns = np.zeros((len(these), len(those)), np.float32), those.T.astype(np.float32, order="C")
    step = max(1, _PAIRS_AT_ONCE // len(those))
    for first in range(0, len(these), step):
        block = apart[first : first + step]
        for own, column in zip(these[first : first + step].T.astype(np.float32), columns, strict=True):
            np.maximum(block, np.abs(own[:, None] - column), out=block)
    return apart


def pairs_within(these: Floats, those: Floats, reach: float) -> Pairs:
    """Every pair of a row from each that is less than the reach apart."""
    tables = {"these": these, "own": len(these), "those": those, "others": len(those), "columns": these.shape[1]}
    rows = np.append(np.arange(len(these)), np.arange(len(those)))
    own, other = kernels.pairs("near_rows", _PAIRS_A_ROW * len(these), **tables, reach=reach, rows=rows).T
    return Pairs(np.abs(these[own] - those[other]).max(axis=1, initial=0), own, other)
