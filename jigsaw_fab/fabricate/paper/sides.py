"""The picture on the front or on the back of a puzzle, ready to print."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import shapely
from PIL import ImageOps

from jigsaw_fab.artwork.photos.picture import Picture, Raster
from jigsaw_fab.artwork.photos.tones import in_grey
from jigsaw_fab.fabricate.paper.bleed import raster_with_bleed
from jigsaw_fab.fabricate.paper.photo_sheet import LOW_DPI


@dataclass(frozen=True)
class Side:
    picture: Picture  # as it is to be seen
    is_back: bool
    density: int
    bleed: float
    outline: shapely.Polygon  # of the whole puzzle
    rim: float = 0  # mm by which a frame on the same sheet reaches past the puzzle's bounds

    @cached_property
    def raster(self) -> Raster:
        """On the puzzle's plane, so the back's is as if seen through the pieces."""
        picture = self.picture
        if self.is_back:
            x, y = picture.focus
            alpha = picture.alpha and ImageOps.mirror(picture.alpha)
            picture = replace(picture, image=ImageOps.mirror(picture.image), focus=(1 - x, y), alpha=alpha)
        if not (picture.alpha and self.rim):
            return raster_with_bleed(picture, self.outline, self.density, self.bleed + self.rim)
        # A cut-out has nothing more to show on a frame.
        raster, margin = (
            raster_with_bleed(picture, self.outline, self.density, self.bleed),
            math.ceil(self.rim * self.density),
        )
        return Raster(
            ImageOps.expand(raster.image, margin, "white"),
            self.density,
            raster.left_px - margin,
            raster.top_px + margin,
        )

    def in_grey(self, density: int) -> "Side":
        """Toned for burning. Nothing is burnt far past the pieces, so a cut-out needs no bleed of its own."""
        return replace(self, picture=replace(in_grey(self.picture), alpha=None), density=density, rim=0)

    @property
    def ending(self) -> str:
        return "-photo-back" if self.is_back else "-photo"

    @property
    def note(self) -> str:
        soft = f" Low resolution: {self.picture.dpi:.0f} dpi." if self.picture.dpi < LOW_DPI else ""
        return f"{', back' * self.is_back}. Print at 100%.{soft}"
