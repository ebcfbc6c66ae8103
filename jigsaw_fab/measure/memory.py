"""Measuring each shape once. Most pieces stay as they are from one round of mending, or one edit, to the next."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray

from jigsaw_fab.geometry.parallel import in_chunks
from jigsaw_fab.geometry.polylines import Geometries

_MOST_KEPT = 20_000  # shapes for each measure, at about 300 bytes each

Rows = TypeVar("Rows", bound=NDArray[Any])


def remembered(measure: Callable[..., Rows]) -> Callable[..., Rows]:
    """For a measure that gives a value or a row for each piece by itself. New pieces are measured on all cores."""
    known = dict[tuple[float, ...], Any]()

    @wraps(measure)
    def rows_of(pieces: Geometries, *settings: float) -> Any:
        if not 0 < len(pieces) <= _MOST_KEPT:
            return in_chunks(lambda some: measure(some, *settings), pieces)
        keys = [(hash(shapely.get_coordinates(piece).tobytes()), *settings) for piece in pieces]
        rows = list(map(known.get, keys))
        if new := [at for at, row in enumerate(rows) if row is None]:
            if len(known) + len(new) > _MOST_KEPT:
                known.clear()
            for at, row in zip(new, in_chunks(lambda some: measure(some, *settings), pieces[new]), strict=True):
                rows[at] = known[keys[at]] = row
        return np.array(rows)

    return rows_of
