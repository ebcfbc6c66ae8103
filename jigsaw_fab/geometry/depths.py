"""Triangles seen from above, as a grid of heights."""

import numpy as np

from jigsaw_fab.geometry.curve import Floats, Ints

_AT_ONCE = 100_000  # triangles, which bounds memory


def highest_over(vertices: Floats, triangles: Ints, shape: tuple[int, int]) -> Floats:
    """At each whole x and y of the grid; NaN where there is none. Only triangles that face up count."""
    tops = np.full(shape, -np.inf)
    for start in range(0, len(triangles), _AT_ONCE):
        corners = vertices[triangles[start : start + _AT_ONCE]]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        corners, normals = corners[normals[:, 2] > 1e-9], normals[normals[:, 2] > 1e-9]
        owner, y = _whole_numbers(corners[..., 1].min(axis=1), corners[..., 1].max(axis=1), shape[0])
        starts, steps = corners[owner], np.roll(corners[owner], -1, axis=1) - corners[owner]
        rises = steps[..., 1]
        crossings = starts[..., 0] + (y[:, None] - starts[..., 1]) * steps[..., 0] / np.where(rises, rises, 1)
        # Counter-clockwise, a side that falls is on the left.
        left, right = np.where(rises < 0, crossings, -np.inf).max(1), np.where(rises > 0, crossings, np.inf).min(1)
        row, x = _whole_numbers(left, right, shape[1])
        first, normal, y = corners[owner[row], 0], normals[owner[row]], y[row]
        z = first[:, 2] - (normal[:, 0] * (x - first[:, 0]) + normal[:, 1] * (y - first[:, 1])) / normal[:, 2]
        np.maximum.at(tops, (y, x), z)
    return np.where(np.isinf(tops), np.nan, tops)


def _whole_numbers(lows: Floats, highs: Floats, count: int) -> tuple[Ints, Ints]:
    """All from 0 to under the count that lie in each span, after the span that each is in."""
    firsts = np.ceil(lows).clip(0, count).astype(int)
    lengths = (np.floor(highs).clip(-1, count - 1).astype(int) + 1 - firsts).clip(0)
    spans = np.repeat(np.arange(len(lows)), lengths)
    return spans, firsts[spans] + np.arange(len(spans)) - (np.cumsum(lengths) - lengths)[spans]
