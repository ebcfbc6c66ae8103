"""Limbs with no head. Shaving takes one off whole and parts nothing, so it is found by how far it sticks out."""

import numpy as np
import shapely

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import Floats, Points
from jigsaw_fab.geometry.polylines import Geometries, from_xy, to_points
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
    furthest, owners = np.zeros(len(pieces)), np.repeat(np.arange(len(pieces)), shapely.get_num_coordinates(pieces))
    np.maximum.at(furthest, owners, _from_cores(pieces, cores, least))
    return np.where(shapely.is_empty(cores), np.inf, furthest)


def _from_cores(pieces: Geometries, cores: Geometries, least: Floats) -> Floats:
    """How far every corner lies from its piece's core. 0 stands for any distance up to that piece's least."""
    rings, core_of = shapely.get_parts(shapely.boundary(cores), return_index=True)
    xy, ring_of = shapely.get_coordinates(rings, return_index=True)
    points, starts = from_xy(xy), np.flatnonzero(ring_of[1:] == ring_of[:-1])
    found = np.empty(len(corners := to_points(pieces)))
    kernels.run(
        "far_corners",
        corners=corners,
        corner_counts=shapely.get_num_coordinates(pieces),
        sides=points[starts[:, None] + (0, 1)],
        side_counts=np.bincount(core_of[ring_of[starts]], minlength=len(pieces)),
        leasts=least,
        shapes=len(pieces),
        found=found,
    )
    return found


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
    cores, corners = cores_of(areas := np.array([area]), width), to_points(area)
    if cores[0].is_empty:
        return corners[:0], np.empty(0)
    return corners, np.maximum(_from_cores(areas, cores, np.array([width / 2 + _FLUSH])) - width / 2, 0)
