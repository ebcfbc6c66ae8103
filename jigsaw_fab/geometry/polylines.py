"""Curves as points, as Shapely geometry, and as Béziers for the formats that have no arcs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import Curve, Floats, Ints, Points, arc_points, repeated, segments_of

Geometries = NDArray[Any]
Region = Sequence[Curve]
"""Closed curves with the material on their left: the outer loop, then any holes. An outline may have islands too."""

FLATNESS = 0.005  # mm between an arc and its chords: half of what the offsets promise

_WIDEST = np.pi / 4  # of one span; it then strays by four millionths of the radius
_DIGITS = 4  # decimals of a millimetre: finer than any machine


def to_xy(points: Points) -> Floats:
    return np.array(points, complex, order="C")[..., None].view(float)


def from_xy(xy: NDArray[Any]) -> Points:
    return np.array(xy, float, order="C").view(complex)[..., 0]


def to_point(place: complex) -> shapely.Point:
    return shapely.Point(place.real, place.imag)


def to_points(geometry: shapely.Geometry | Geometries) -> Points:
    points: Points = shapely.get_coordinates(geometry).view(complex)[:, 0]
    return points


def flatten_all(curves: Sequence[Curve], flatness: float = FLATNESS) -> tuple[Points, Ints]:
    """The points of all the curves in one array, and the curve that each is on."""
    return flatten_segments(*segments_of(curves), flatness)


def flatten_segments(segments: Curve, owners: Ints, flatness: float = FLATNESS) -> tuple[Points, Ints]:
    """The same, for a batch of one-segment curves in which those with one owner follow each other."""
    counts = np.empty(len(owners), int)
    given = {"ends": segments.points, "bulges": segments.bulges, "owners": owners, "count": len(owners)}
    points = np.empty(kernels.run("count_steps", **given, flatness=flatness, counts=counts), complex)
    kernels.run("flatten", **given, counts=counts, points=points)
    return points, np.repeat(owners, counts)


def flatten(curve: Curve, flatness: float = FLATNESS) -> Points:
    return flatten_all([curve], flatness)[0]


def to_lines(curves: Sequence[Curve], flatness: float = FLATNESS) -> Geometries:
    if not curves:
        return np.empty(0, object)
    points, owners = flatten_all(curves, flatness)
    return shapely.linestrings(to_xy(points), indices=owners)


def to_polygons(regions: Sequence[Region], flatness: float = FLATNESS) -> Geometries:
    points, owners = flatten_all([loop for region in regions for loop in region], flatness)
    rings = shapely.linearrings(to_xy(points), indices=owners)
    return shapely.polygons(rings, indices=np.repeat(np.arange(len(regions)), [len(r) for r in regions]))


def to_polygon(region: Region, flatness: float = FLATNESS) -> shapely.Polygon:
    """An outline with islands gives a MultiPolygon."""
    parts = to_polygons(islands_of(region), flatness)
    return parts[0] if len(parts) == 1 else shapely.multipolygons(parts)


def islands_of(region: Region) -> list[Region]:
    """Each counter-clockwise loop with its holes, where there are several such loops."""
    is_shell = np.array([True, *(loop.area > 0 for loop in region[1:])])
    if is_shell.sum() == 1:
        return [region]
    shells = [loop for loop, outer in zip(region, is_shell, strict=True) if outer]
    filled, islands = to_polygons([[shell] for shell in shells]), [[shell] for shell in shells]
    for hole in (loop for loop, outer in zip(region, is_shell, strict=True) if not outer):
        around = shapely.intersects_xy(filled, hole.start.real, hole.start.imag) & (shapely.area(filled) > -hole.area)
        islands[np.argmin(np.where(around, shapely.area(filled), np.inf))].append(hole)
    return list(islands)


def to_beziers(curve: Curve) -> list[list[float]]:
    """After the curve's start: x and y of each line's end, or of each cubic's two handles and its end."""
    parts = np.maximum(np.ceil(np.abs(curve.sweeps) / _WIDEST), 1).astype(int)
    segment, nth = repeated(parts)
    starts = arc_points(curve.points[segment], curve.chords[segment], curve.sweeps[segment], nth / parts[segment])
    spans = Curve(np.append(starts, curve.end), np.tan((curve.sweeps / parts)[segment] / 4))
    reach = np.abs(spans.chords) * (1 + spans.bulges**2) / 3  # of the handles, for the cubic to meet the arc midway
    ends = spans.points[1:]
    controls = np.stack([starts + reach * spans.headings(0), ends - reach * spans.headings(1), ends], axis=-1)
    rows = controls.view(float).round(_DIGITS).tolist()
    return [row if bulge else row[4:] for row, bulge in zip(rows, spans.bulges, strict=True)]
