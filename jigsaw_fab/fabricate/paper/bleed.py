"""Bleed for a cut-out picture, whose own background would leave a rim wherever the cut slips."""

import math
from dataclasses import replace

import numpy as np
import scipy
import shapely
from PIL import Image

from jigsaw_fab.artwork.photos.picture import Picture, Raster
from jigsaw_fab.fabricate.paper.masks import area_mask
from jigsaw_fab.geometry.curve import Flags

_FRINGE_PX = 2  # of the photo, next to a clear part, which resampling tints
_SLACK = 0.5  # mm by which a cut may lie off the picture's own edge, once it is smoothed and offset
_OPAQUE = 254  # of 255


def raster_with_bleed(picture: Picture, outline: shapely.Polygon, density: float, bleed: float) -> Raster:
    """Round the outline, a cut-out's background takes the nearest colour of its subject."""
    raster = picture.raster(density, bleed)
    if not picture.alpha:
        return raster
    fringe = _FRINGE_PX / picture.density
    alpha = np.asarray(replace(picture, image=picture.alpha).raster(density, bleed).image)
    opaque = scipy.ndimage.minimum_filter(alpha, 2 * math.ceil(fringe * density) + 1) >= _OPAQUE
    kept = opaque | _covered(raster, outline.buffer(-fringe - _SLACK))
    background = np.argwhere(_covered(raster, outline.buffer(bleed + _SLACK)) & ~kept)
    rim = np.argwhere(kept & ~scipy.ndimage.binary_erosion(kept, border_value=1))
    if not len(rim):
        return raster
    nearest = rim[scipy.spatial.KDTree(rim).query(background)[1]]
    pixels = np.array(raster.image)
    pixels[tuple(background.T)] = pixels[tuple(nearest.T)]
    return replace(raster, image=Image.fromarray(pixels))


def _covered(raster: Raster, area: shapely.Geometry) -> Flags:
    return np.asarray(area_mask(area, raster.image.size, raster.density, raster.corner)) > 0
