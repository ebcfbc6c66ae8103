"""The lines at which a drawn figure falls into parts: strokes across it, and changes of colour."""

import cv2
import numpy as np
import shapely

from jigsaw_fab.artwork.svg.renderer import Pixels
from jigsaw_fab.artwork.trace.ink import Cover
from jigsaw_fab.geometry.partition import lines_between
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.geometry.resampling import evenly, smoothed

_SHARP = 20  # of 255, between pixels that touch: a gradient changes more slowly
_THICKEST_LINE, _OVERSHOOT = 0.035, 0.02  # of the figure's size; the second is how far a division runs on past its edge
_SMALLEST_PART = 0.02  # of its area
_SMOOTHING = 0.006  # of its size


def divisions(image: Pixels, shape: Cover) -> shapely.MultiLineString:
    """In pixels, as `traced` has them. A patch within one part, such as an eye, divides nothing."""
    size, inside = max(shape.shape), shape > 0.5
    is_even = cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=-1) < _SHARP
    cores = (inside & is_even).astype(np.uint8)
    count, patches, measures, _ = cv2.connectedComponentsWithStats(cores, connectivity=4)
    stout = patches[cv2.distanceTransform(np.pad(cores, 1), cv2.DIST_L2, 3)[1:-1, 1:-1] > _THICKEST_LINE * size / 2]
    is_part = np.isin(np.arange(count), stout) & (measures[:, cv2.CC_STAT_AREA] > _SMALLEST_PART * inside.sum())
    if is_part.sum() < 2:
        return shapely.MultiLineString()
    margin = round(_OVERSHOOT * size)
    bare = np.pad(~is_part[patches], margin, constant_values=True).astype(np.uint8)
    _, nearest = cv2.distanceTransformWithLabels(bare, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_CCOMP)
    is_near = (
        cv2.distanceTransform(np.pad(~inside, margin, constant_values=True).astype(np.uint8), cv2.DIST_L2, 3) < margin
    )
    lines = (line + (0.5 - margin) * (1 + 1j) for line in lines_between(np.where(is_near, nearest, -1)[::-1]))
    spread = _SMOOTHING * size
    return shapely.MultiLineString(
        [to_xy(smoothed(evenly(line, 1), spread, spread / 2)) for line in lines if line[0] != line[-1]]
    )
