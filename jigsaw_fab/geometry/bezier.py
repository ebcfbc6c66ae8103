"""Arcs as cubic Béziers, for the formats that have no arcs."""

import numpy as np

from jigsaw_fab.geometry.curve import Curve, arc_points

_WIDEST = np.pi / 4  # of one span; it then strays by four millionths of the radius


def to_beziers(curve: Curve) -> list[list[float]]:
    """After the curve's start: x and y of each line's end, or of each cubic's two handles and its end."""
    parts = np.maximum(np.ceil(np.abs(curve.sweeps) / _WIDEST), 1).astype(int)
    segment = np.repeat(np.arange(len(parts)), parts)
    fractions = (np.arange(len(segment)) - (np.cumsum(parts) - parts)[segment]) / parts[segment]
    starts = arc_points(curve.points[segment], curve.chords[segment], curve.sweeps[segment], fractions)
    spans = Curve(np.append(starts, curve.end), np.tan((curve.sweeps / parts)[segment] / 4))
    reach = np.abs(spans.chords) * (1 + spans.bulges**2) / 3
    ends = spans.points[1:]
    controls = np.stack([starts + reach * spans.headings(0), ends - reach * spans.headings(1), ends], axis=-1)
    rows = controls.view(float).round(4).tolist()
    return [row if bulge else row[4:] for row, bulge in zip(rows, spans.bulges, strict=True)]
