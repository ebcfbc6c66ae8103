"""The pictures that a solution is shown in."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver.raster import CHANNELS, WHITE, Array, box_around, carried, draw_filled

_TABLE = (58, 60, 66)
_LEFT_OVER, _LEFT_OVER_TEXT = (230, 30, 40), "#ff8080"
_LABEL_COLORS = ("#ffe14d", "#7dffb0", "#8fd3ff", "#ffb3e6", "#ffc08a", "#ffffff")
_LEGIBLE_PIECE = 220  # pixels; a picture of smaller pieces is enlarged to carry its numbers
_LARGEST_ENLARGED = 50e6  # pixels, to bound memory
_NUMBER_SIZE, _NOTE_SIZE, _NOTE_DROP = 0.15, 0.085, 0.125  # piece sizes
_SMALLEST_FONT = 8  # pixels
_STROKES = 70  # widths of a line to a piece size
_SOURCE_MARGIN, _TARGET_MARGIN = 6, 2  # pixels, for the Lanczos kernel and for a piece's soft edge


class Label(NamedTuple):
    place: complex
    number: int
    note: str  # a smaller second line, or nothing


def blank_table(width: int, height: int) -> Array:
    return np.full((height, width, CHANNELS), _TABLE, np.uint8)


def paint_piece(table: Array, image: Array, outline: Array, transform: Array) -> None:
    """Copy a piece from its picture in one step, so that it is resampled only once."""
    placed = carried(outline, transform)
    source, source_origin = box_around(outline, _SOURCE_MARGIN)
    target, origin = box_around(placed, _TARGET_MARGIN)
    local = transform.copy()
    local[:, 2] += transform[:, :2] @ [source_origin.real, source_origin.imag] - [origin.real, origin.imag]
    under = table[target]
    pixels = cv2.warpAffine(image[source], local, under.shape[1::-1], flags=cv2.INTER_LANCZOS4)
    cover = draw_filled(placed - origin, under.shape)[..., None] / np.float32(WHITE)
    under[:] = np.rint(under + cover * (pixels.astype(np.float32) - under))


def numbered(image: Array, piece_size: float, labels: Sequence[Label], left_over: dict[int, Array]) -> Image.Image:
    """A picture with these joint numbers, and with the pieces that are left ringed and named."""
    scale = max(min(_LEGIBLE_PIECE / piece_size, np.sqrt(CHANNELS * _LARGEST_ENLARGED / image.size)), 1)
    picture = Image.fromarray(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC))
    draw, size = ImageDraw.Draw(picture), piece_size * scale
    large, small = (
        ImageFont.load_default(max(round(size * share), _SMALLEST_FONT)) for share in (_NUMBER_SIZE, _NOTE_SIZE)
    )
    stroke = max(round(size / _STROKES), 1)

    def write(place: complex, text: str, font: ImageFont.FreeTypeFont | ImageFont.ImageFont, color: str) -> None:
        draw.text((place.real, place.imag), text, color, font, "mm", stroke_width=stroke, stroke_fill="black")

    for piece, outline in left_over.items():
        draw.line(to_xy(np.append(outline, outline[0]) * scale).ravel().tolist(), _LEFT_OVER, stroke)
        write(outline.mean() * scale, f"piece {piece}", large, _LEFT_OVER_TEXT)
    for place, number, note in labels:
        color = _LABEL_COLORS[number % len(_LABEL_COLORS)]
        write(place * scale, str(number), large, color)
        write(place * scale + 1j * _NOTE_DROP * size, note, small, color)
    return picture
