"""The shape that a person sees in an SVG drawing or in a picture with transparency."""

from dataclasses import dataclass
from functools import lru_cache

import contourpy
import numpy as np
import shapely
from PIL import ImageFilter

from jigsaw_fab.artwork.photos.photo import decode_image
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.areas import filled, sides_of

_TRACED_PX = 1500
_OUTLINE_PX = 2048  # along a drawing's longer side: an edge is then true to 1 part in 10,000


@dataclass(frozen=True)
class Silhouette:
    """In any unit, y up. A picture's is in fractions of the picture's height."""

    area: shapely.Geometry
    name: str
    notices: tuple[str, ...] = ()
    markings: shapely.Geometry | None = None  # text and white paint within the area
    divisions: shapely.Geometry | None = None  # lines across it, at which it could fall into parts
    keeps_holes: bool = False  # those that the border leaves out are made in another way

    @property
    def aspect(self) -> float:
        width, height = sides_of(self.area)
        return width / height


def silhouette_of(data: bytes, name: str, pixels: int = _OUTLINE_PX, *, is_divided: bool = False) -> Silhouette:
    if name.lower().endswith(".svg"):
        return svg_silhouette(data, name, pixels, is_divided=is_divided)
    return picture_silhouette(data, name)


@lru_cache(maxsize=16)  # the editor asks again at every change
def svg_silhouette(data: bytes, name: str, pixels: int = _OUTLINE_PX, *, is_divided: bool = False) -> Silhouette:
    from jigsaw_fab.artwork.trace.foreground import find_foreground  # OpenCV is slow to load

    area, markings, divisions, notices = find_foreground(data, name, pixels, is_divided=is_divided)
    return Silhouette(area, name, notices, markings, divisions)


def picture_silhouette(data: bytes, name: str) -> Silhouette:
    image = decode_image(data, name)
    alpha = image.convert("RGBA").getchannel("A")
    clearest, densest = np.asarray(alpha).min(), np.asarray(alpha).max()
    if clearest >= densest / 2:
        raise InputError(
            f"{name} has no {'transparent' if densest else 'opaque'} part, so it shows no shape.\n"
            "Erase the background to transparency and save it as PNG, or use an SVG file."
        )
    alpha.thumbnail((_TRACED_PX, _TRACED_PX))
    # The blur turns a staircase of hard pixels into the slope that it stands for.
    levels = np.pad(np.asarray(alpha.filter(ImageFilter.GaussianBlur(0.9)), float)[::-1], 1)
    rings = contourpy.contour_generator(z=levels).lines(densest / 2)
    if not rings:
        raise InputError(f"{name} has only specks that are opaque, so it shows no shape.")
    paths = [((np.asarray(ring) - 0.5) / alpha.height) @ np.array([1, 1j]) for ring in rings]
    return Silhouette(filled(paths, even_odd=True).simplify(0.1 / alpha.height), name)
