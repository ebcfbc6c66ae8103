"""The picture on the front or on the back of a puzzle, ready to print."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import scipy
import shapely
from PIL import Image, ImageOps

from jigsaw_fab.artwork.photos.picture import Picture, Raster
from jigsaw_fab.fabricate.paper.pixels import area_mask
from jigsaw_fab.geometry.curve import Flags

_FRINGE_PX = 2  # of the photo, next to a clear part, which resampling tints
_SLACK = 0.5  # mm by which a cut may lie off the picture's own edge, once it is smoothed and offset
_OPAQUE = 254  # of 255


@dataclass(frozen=True, eq=False)
class Side:
    picture: Picture  # as it is to be seen
    is_back: bool
    bleed: float
    outline: shapely.Polygon  # of the whole puzzle
    rim: float = 0  # mm past the puzzle's bounds, if it shows on a frame that is cut from the same sheet
    _last: dict[float, Raster] = field(default_factory=dict, init=False)

    def reaches(self, area: shapely.Geometry) -> bool:
        """Whether the photo itself covers all of it. A cut-out has nothing to show beyond its subject."""
        return not self.picture.alpha and shapely.box(*self._on_plane.bounds).contains(area)

    def raster(self, density: float) -> Raster:
        """On the puzzle's plane, so the back's is as if seen through the pieces. Only the last is kept."""
        if (raster := self._last.get(density)) is None:
            self._last.clear()
            self._last[density] = raster = raster_with_bleed(
                self._on_plane, self.outline, density, self.bleed + self.rim
            )
        return raster

    @cached_property
    def _on_plane(self) -> Picture:
        picture, (x, y) = self.picture, self.picture.focus
        if not self.is_back:
            return picture
        alpha = picture.alpha and ImageOps.mirror(picture.alpha)
        return replace(picture, image=ImageOps.mirror(picture.image), focus=(1 - x, y), alpha=alpha)


def raster_with_bleed(picture: Picture, outline: shapely.Polygon, density: float, bleed: float) -> Raster:
    """Round the outline, a cut-out's background takes the nearest colour of its subject."""
    raster = picture.raster(density, bleed)
    if not picture.alpha:
        return raster
    fringe = _FRINGE_PX / picture.density
    alpha = np.asarray(replace(picture, image=picture.alpha, lettering=()).raster(density, bleed).image)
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
