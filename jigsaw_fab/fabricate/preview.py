"""A picture of the finished puzzle."""

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from jigsaw_fab.artwork.picture import Picture
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.flatten import flatten_all
from jigsaw_fab.model.puzzle import Puzzle

_PIECE_PX = 60  # across a piece, within the two limits on the longer side
_SMALLEST_PX, _LARGEST_PX = 1600, 4000
_FINER = 2  # lines are drawn this much larger and scaled down, to smooth them
_WOODS = ("#e8c99b", "#dfb987", "#efd6ae", "#d6ad78", "#e4c291")


def render_preview(puzzle: Puzzle, picture: Picture | None, longest_px: int | None = None) -> Image.Image:
    """The cuts over the photo, lit from the upper left. Without a photo, the pieces are plain wood."""
    width, height = picture.size if picture else shapely.total_bounds(puzzle.polygons)[2:]
    longest = max(width, height)
    density = (longest_px or np.clip(_PIECE_PX * longest / puzzle.pitch, _SMALLEST_PX, _LARGEST_PX)) / longest
    if picture:
        image = picture.raster(density).image
    else:
        image = Image.new("RGB", (int(np.ceil(width * density)), int(np.ceil(height * density))), _WOODS[0])
        draw = ImageDraw.Draw(image)
        for index, outline in enumerate(_pixels([r[0] for r in puzzle.regions], density, image.height)):
            draw.polygon(outline, _WOODS[index * index % 11 % len(_WOODS)])

    fine, scale = (_FINER * image.width, _FINER * image.height), _FINER * density
    cuts, inside = Image.new("L", fine), Image.new("L", fine)
    stroke = int(np.clip(round(0.014 * puzzle.pitch * scale), 2, 5))
    draw = ImageDraw.Draw(cuts)
    for line in _pixels([edge.curve for edge in puzzle.edges], scale, fine[1]):
        draw.line(line, 255, stroke)
    for index, loop in enumerate(_pixels(list(puzzle.outline), scale, fine[1])):
        ImageDraw.Draw(inside).polygon(loop, 0 if index else 255)
    cuts = cuts.reduce(_FINER)
    soft, step = cuts.filter(ImageFilter.BoxBlur(stroke / 4)), max(1, stroke // 2)
    image.paste("white", mask=ImageChops.offset(soft, step).point(lambda value: value * 0.5))
    image.paste("black", mask=cuts.point(lambda value: value * 0.8))
    image.paste("white", mask=ImageChops.invert(inside.reduce(_FINER)))
    return image


def _pixels(curves: list[Curve], density: float, height_px: int) -> list[list[float]]:
    points, owners = flatten_all(curves, 0.2 / density)
    pixels = np.stack([points.real * density, height_px - points.imag * density], axis=-1)
    return [part.ravel().tolist() for part in np.split(pixels, np.flatnonzero(np.diff(owners)) + 1)]
