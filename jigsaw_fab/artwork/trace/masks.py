"""A drawing that marks a part of a photo."""

import numpy as np
import shapely

from jigsaw_fab.artwork.photos.photo import decode_image
from jigsaw_fab.artwork.svg.renderer import Renderer
from jigsaw_fab.artwork.trace.ink import rim_color, traced
from jigsaw_fab.errors import InputError

_PIXELS = 1000  # along the longer side
_OTHER_SHAPE = 0.03  # by this share, a mask's proportions may differ from the photo's
_MARKED = 0.25  # of the way from black to white, or from clear to opaque: the least by which a mark shows


def masked(data: bytes, name: str, aspect: float | None) -> shapely.Geometry:
    """What it marks, in fractions of its page from the top left. The page must have those proportions, if given.

    A mark is what differs from the ground, which is whatever most of the page's rim shows: clear, white or black.
    """
    pixels = _pixels(data, name) / 255
    rows, columns, _ = pixels.shape
    if aspect and abs(columns / rows / aspect - 1) > _OTHER_SHAPE:
        raise InputError(
            f"{name} is {columns / rows:.2f} times as wide as it is high, and the photo {aspect:.2f} times.\n"
            "Draw your marks on a page of the photo's own shape.",
            field="spare",
        )
    pixels[..., :3] *= pixels[..., 3:]
    ground = rim_color(pixels)
    difference = np.abs(pixels - ground).max(axis=-1)
    area = traced(difference[::-1] / max(difference.max(), 2 * _MARKED))
    if area.is_empty:
        raise InputError(f"{name} marks nothing. Paint what is to be spared on a plain or clear ground.", field="spare")
    return shapely.transform(area, lambda xy: xy / (columns, rows))


def _pixels(data: bytes, name: str) -> np.ndarray:
    if name.lower().endswith(".svg"):
        drawing = Renderer(data, name)
        return drawing.render(drawing.page, _PIXELS)
    image = decode_image(data, name).convert("RGBA")
    image.thumbnail((_PIXELS, _PIXELS))
    return np.asarray(image)
