"""The stretch of a joint that holds: its lock, and a shoulder on either side.

A piece that is tried in a wrong place is caught by that stretch, however long the rest of the edge is. A joint holds
where it has turned furthest to the left and to the right, which for a knob is at the two sides of its neck. Those
places are found as weighted means, so that arcs, and the chords that a cut file may have for them, agree.
"""

import numpy as np

from jigsaw_fab import kernels
from jigsaw_fab.geometry.curve import Curve


def holding_stretches(joints: Curve) -> Curve:
    """For a batch: each stretch with its ends on the x axis, and its lock centred on the y axis."""
    new, count = joints.blank(), len(joints.bulges)
    kernels.run("holding_stretches", **joints.for_kernel(), count=count, new_points=new.points, new_bulges=new.bulges)
    return new


def with_tails(stretches: Curve, reach: float) -> Curve:
    """Each carried on along the x axis to that reach, so that no two differ only in where they end."""
    ends = np.full_like(stretches.points[..., :1], reach)
    straight = np.zeros(ends.shape)
    return Curve(
        np.concatenate([-ends, stretches.points, ends], axis=-1),
        np.concatenate([straight, stretches.bulges, straight], axis=-1),
    )
