"""Limbs with no head. Shaving takes one off whole and parts nothing, so it is found by how far it sticks out."""

import numpy as np
import shapely

from jigsaw_fab.geometry.curve import Floats, Points
from jigsaw_fab.geometry.polylines import Geometries, to_points, to_xy
from jigsaw_fab.measure.facing import SHARPEST_CORNER
from jigsaw_fab.measure.memory import remembered
from jigsaw_fab.measure.necks import PRECISION, Wall, cores_of

_STICK_OUT = 0.5 / np.sin(SHARPEST_CORNER / 2) - 0.5  # widths by which that corner passes a disc within it
_SHORTEST = 2.0  # mm: a shorter nib is no limb, as nothing is lost if it breaks
_FLUSH = 0.5  # mm: a corner that sticks out less is not measured
_ROUGH_ERROR = 1 / 16  # of the width, in the outlines that rule most pieces out
_ROUGH_PASSES = 2
_SMALLEST_STEP = 0.97  # of the width, from one trial to the next
_SUSPICION = 0.85  # of the length at which a limb counts
_TAPERING = 0.6  # a limb that loses this share of its length at half the width runs to a point


def thin_limbs(pieces: Geometries, width: float, precision: float = 0) -> list[Wall]:
    """The thinnest limb of each piece that has one under the width, even if its sides are off by the precision."""
    widths = _widest_possible(pieces, width)
    # Where two sides meet at a sharp corner, an error in both moves that corner much further.
    doubt = 2 * precision / np.sin(SHARPEST_CORNER / 2)
    limbs = {int(piece): _thinnest(pieces[piece], widths[piece], doubt) for piece in np.flatnonzero(widths)}
    return [limb._replace(piece=piece) for piece, limb in limbs.items() if limb]


def limb_tips(area: shapely.Geometry, width: float) -> Points:
    """The corners that may lie on a limb under the width. It errs toward suspicion, for those who mend a shape."""
    tips = [np.empty(0, complex)]
    while width > PRECISION:  # a speck that lies apart sticks out at every width
        corners, beyond = _beyond(area, width)
        if beyond.max(initial=0) <= _SUSPICION * _SHORTEST:
            break
        tips.append(corners[beyond > _SUSPICION * max(_STICK_OUT * width, _SHORTEST)])
        width *= _SUSPICION
    return np.concatenate(tips)


@remembered
def _widest_possible(pieces: Geometries, width: float) -> Floats:
    """For each piece, a width that none of its limbs is over; 0 if it surely has none. Rough outlines are quick."""
    widths = np.full(len(pieces), width)
    for _ in range(_ROUGH_PASSES):
        suspects = np.flatnonzero(widths)
        tried, errors = widths[suspects], _ROUGH_ERROR * widths[suspects]
        rough = shapely.simplify(pieces[suspects], errors, preserve_topology=False)
        cores = shapely.buffer(rough, -tried / 2 - errors, quad_segs=2)
        longest = _furthest_corners(rough, cores, _SHORTEST + tried / 2 - errors) - tried / 2 + errors
        longest[~shapely.is_valid(rough)] = np.inf
        widths[suspects] = np.where(longest > _SHORTEST, np.minimum(tried, longest / _STICK_OUT), 0)
    return widths


def _furthest_corners(pieces: Geometries, cores: Geometries, least: Floats) -> Floats:
    """How far each piece reaches from its core, if that is over the least; without end, if it has no core."""
    corners, owners = shapely.get_coordinates(pieces, return_index=True)
    points, furthest = shapely.points(corners), np.zeros(len(pieces))
    shapely.prepare(cores)
    far = ~shapely.dwithin(cores[owners], points, least[owners])
    np.maximum.at(furthest, owners[far], np.nan_to_num(shapely.distance(cores[owners[far]], points[far])))
    return np.where(shapely.is_empty(cores), np.inf, furthest)


def _thinnest(piece: shapely.Polygon, width: float, doubt: float) -> Wall | None:
    """Nothing sticks out further at a smaller width, so each trial rules out all the widths down to the next."""

    def length_at(trial: float) -> float:
        return float(_beyond(piece, trial)[1].max(initial=0)) - doubt

    def is_limb(trial: float) -> bool:
        return length_at(trial) > max(_STICK_OUT * trial, _SHORTEST)

    found = 0.0
    while width > PRECISION and (length := length_at(width)) > _SHORTEST:
        if length > _STICK_OUT * width:
            found, width = width, width / 2
        else:
            width = min(_SMALLEST_STEP * width, length / _STICK_OUT)
    if not found:
        return None
    low, high = found / 2, found
    while high - low > PRECISION:
        middle = (low + high) / 2
        low, high = (low, middle) if is_limb(middle) else (middle, high)
    corners, beyond = _beyond(piece, high)
    tapers = length_at(high / 2) > (1 - _TAPERING) * beyond.max()
    return Wall(float(low), 0, complex(corners[beyond.argmax()]), "sliver" if tapers else "limb")


def _beyond(area: shapely.Geometry, width: float) -> tuple[Points, Floats]:
    """Each corner, and how far it lies from the nearest disc of that width within the area."""
    [core], corners = cores_of(np.array([area]), width), to_points(area)
    if core.is_empty:
        return corners[:0], np.empty(0)
    points, beyond = shapely.points(to_xy(corners)), np.zeros(len(corners))
    shapely.prepare(core)  # its index rules out most corners of a long coast, which are slow to measure
    far = ~shapely.dwithin(core, points, width / 2 + _FLUSH)
    beyond[far] = shapely.distance(core, points[far]) - width / 2
    return corners, beyond
