"""A photo laid over a puzzle: cropped, never stretched."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from PIL import Image

from jigsaw_fab.artwork.photos.ink import Ink, Lettering, ink_for, print_on
from jigsaw_fab.artwork.photos.resampling import resampled
from jigsaw_fab.options.units import MM_PER_INCH

_ROUNDING = 1e-6  # pixels of error that must not add or lose a whole one
_FOCUS_DIGITS = 4  # decimals: about a pixel of a large photo
_GLANCE_PX = 800  # along the longer side, in judging the ground of a caption
_REDUCING_GAP = 2  # a photo is first shrunk cheaply to this many times the size, with no loss that shows


@dataclass(frozen=True)
class Raster:
    """Pixels on the puzzle's plane. Their grid passes through the origin."""

    image: Image.Image
    density: float  # pixels to a millimetre
    left_px: int
    top_px: int

    @property
    def corner(self) -> complex:
        """Its lower left."""
        return complex(self.left_px, self.top_px - self.image.height) / self.density

    def crop(self, left: int, bottom: int, right: int, top: int) -> Image.Image:
        """The part within these bounds, in pixels from the origin with y up."""
        return self.image.crop((left - self.left_px, self.top_px - top, right - self.left_px, self.top_px - bottom))


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    size: tuple[float, float]  # of the puzzle
    focus: tuple[float, float]  # kept as near the middle as the crop allows
    window: tuple[float, float, float, float] | None = None  # a fixed crop, in fractions from the top left
    alpha: Image.Image | None = None  # where the photo had clear parts
    zoom: float = 1
    lettering: tuple[Lettering, ...] = ()  # printed over it, as finely as it is drawn
    repeats: bool = False  # beyond its edges

    @property
    def density(self) -> float:
        """The photo's own pixels to a millimetre."""
        if self.window:
            return (self.window[2] - self.window[0]) * self.image.width / self.size[0]
        return min(self.image.width / self.size[0], self.image.height / self.size[1]) / self.zoom

    @property
    def dpi(self) -> float:
        return self.density * MM_PER_INCH

    @property
    def cropped_away(self) -> float:
        """The share of the photo that the puzzle leaves out."""
        return 1 - math.prod(self.size) * self.density**2 / math.prod(self.image.size)

    @property
    def _corner_px(self) -> tuple[float, float]:
        """Where in the photo the puzzle's upper left is."""
        if self.window:
            return self.window[0] * self.image.width, self.window[1] * self.image.height
        left, top = (
            float(np.clip(focus * pixels - side * self.density / 2, 0, max(pixels - side * self.density, 0)))
            for focus, pixels, side in zip(self.focus, self.image.size, self.size, strict=True)
        )
        return left, top

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The whole photo on the puzzle's plane: left, bottom, right and top."""
        (left, top), (width, height) = np.divide([self._corner_px, self.image.size], self.density).tolist()
        return -left, self.size[1] + top - height, width - left, self.size[1] + top

    def on_plane(self, area: shapely.Geometry) -> shapely.Geometry:
        """From the photo's pixels, counted from its top left."""
        left, _, _, top = self.bounds
        return shapely.transform(area, lambda xy: xy * (1, -1) / self.density + (left, top))

    def from_shares(self, area: shapely.Geometry) -> shapely.Geometry:
        """The same from shares of the photo."""
        return self.on_plane(shapely.transform(area, lambda xy: xy * self.image.size))

    def to_shares(self, place: complex) -> complex:
        left, bottom, right, top = self.bounds
        return complex((place.real - left) / (right - left), (top - place.imag) / (top - bottom))

    def focus_after(self, shift: complex) -> tuple[float, float]:
        """The focus that moves the photo by so much under the puzzle."""
        left, bottom, right, top = self.bounds
        x = (self.size[0] / 2 - left - shift.real) / (right - left)
        y = (top + shift.imag - self.size[1] / 2) / (top - bottom)
        return round(min(max(x, 0), 1), _FOCUS_DIGITS), round(min(max(y, 0), 1), _FOCUS_DIGITS)

    def raster(self, density: float, bleed: float = 0) -> Raster:
        """The picture with a bleed all round: more of the photo, and beyond that its reflection or its repeat."""
        margin = math.ceil(bleed * density)
        columns, rows = (math.ceil(side * density - _ROUNDING) + 2 * margin for side in self.size)
        # From here on, lengths are in the photo's own pixels.
        left, top = self._corner_px
        bottom, step = top + self.size[1] * self.density, self.density / density
        x, y = left - margin * step, bottom - (rows - margin) * step
        photo, box = self.image, np.array([x, y, x + columns * step, y + rows * step])
        if (factor := int(step / _REDUCING_GAP)) > 1:
            # In whole pixels, or a photo that repeats would gain a part of one each time.
            smaller = photo.resize((photo.width // factor or 1, photo.height // factor or 1), Image.Resampling.BOX)
            photo, box = smaller, box * np.tile(np.divide(smaller.size, photo.size), 2)
        image = resampled(photo, box, (columns, rows), repeats=self.repeats)
        raster = Raster(image, density, -margin, rows - margin)
        for lettering, ink in zip(self.lettering, self._inks, strict=True):
            print_on(image, lettering, ink, density, raster.corner)
        return raster

    @cached_property
    def _inks(self) -> list[Ink]:
        """They are chosen once, so that a preview has those of the print."""
        if not self.lettering:
            return []
        ground = replace(self, lettering=()).raster(_GLANCE_PX / max(self.size))
        return [ink_for(each, ground.image, ground.density, ground.corner) for each in self.lettering]
