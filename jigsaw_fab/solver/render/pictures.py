"""The pictures that a solution is shown in, and that of new pieces lying in their holes."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver.holes.hole import Hole
from jigsaw_fab.solver.holes.sighting import Sighting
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

_PANEL = 900  # pixels each way, for one piece; those of several are smaller
_WIDEST = 2700  # pixels
_MARGIN = 0.75  # piece sizes round the hole
_PLAIN, _LINE, _MEASURE = (240, 226, 196), (20, 20, 20), (255, 225, 77)
_STAND_OFF = 0.12  # piece sizes between a piece and its measuring lines
_LETTERS, _PANEL_STROKES = 28, 400  # heights of a letter, and widths of a line, to a panel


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


class Laid(NamedTuple):
    name: str
    hole: Hole
    outline: Array  # as it is made, in the hole's view
    face: Array | None  # over that view


def in_place(pieces: Sequence[Laid]) -> Image.Image:
    columns = int(np.ceil(np.sqrt(len(pieces))))
    side = min(_PANEL, _WIDEST // columns)
    sheet = Image.new("RGB", (side * columns, side * -(-len(pieces) // columns)), _LINE)
    for index, piece in enumerate(pieces):
        sheet.paste(_panel(piece, side), (side * (index % columns), side * (index // columns)))
    return sheet


def _panel(piece: Laid, side: int) -> Image.Image:
    hole, low, high = piece.hole, to_xy(piece.outline).min(axis=0), to_xy(piece.outline).max(axis=0)
    zoom = side / ((high - low).max() + 2 * _MARGIN * hole.piece_size)
    shift = side / 2 - zoom * (low + high) / 2
    framing = np.column_stack([zoom * np.eye(2), shift])
    view = cv2.warpAffine(hole.view, framing, (side, side), flags=cv2.INTER_CUBIC)
    face = _PLAIN if piece.face is None else cv2.warpAffine(piece.face, framing, (side, side), flags=cv2.INTER_CUBIC)
    outline, stroke = zoom * piece.outline + complex(*shift), max(side // _PANEL_STROKES, 1)
    cover = draw_filled(outline, view.shape)[..., None] / WHITE
    view = np.rint(view + cover * (np.asarray(face, float) - view)).astype(np.uint8)
    cv2.polylines(view, [np.rint(to_xy(outline) * 2**4).astype(np.int32)], True, _LINE, 1, cv2.LINE_AA, 4)

    panel = Image.fromarray(view)
    draw, font = ImageDraw.Draw(panel), ImageFont.load_default(side // _LETTERS)
    (left, top), (right, bottom), off = zoom * low + shift, zoom * high + shift, zoom * _STAND_OFF * hole.piece_size
    below = [(left, bottom + off / 2), (left, bottom + off), (right, bottom + off), (right, bottom + off / 2)]
    beside = [(right + off / 2, top), (right + off, top), (right + off, bottom), (right + off / 2, bottom)]
    for line in (below, beside):
        draw.line(line, _LINE, 3 * stroke)
        draw.line(line, _MEASURE, stroke)
    width, height = (high - low) / hole.density
    for text, place, anchor in (
        (piece.name, (off / 2, off / 2), "la"),
        (f"{width:.1f} mm", (side / 2, bottom + 1.5 * off), "ma"),
        (f"{height:.1f} mm", (min(right + 1.5 * off, side - draw.textlength("000.0 mm", font)), side / 2), "lm"),
    ):
        draw.text(place, text, _MEASURE, font, anchor, stroke_width=stroke + 1, stroke_fill=_LINE)
    return panel


def as_found(image: Array, sighting: Sighting) -> Image.Image:
    """The picture round an outline, which is red where it is in doubt."""
    box, origin = box_around(sighting.outline, round(_MARGIN * sighting.piece_size))
    zoom = _PANEL / max(image[box].shape)
    view = cv2.resize(image[box], None, None, zoom, zoom, cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
    outline, marks = (
        np.rint(to_xy((np.array(each, complex) - origin + 0.5 + 0.5j) * zoom)).astype(np.int32)
        for each in (sighting.outline, sighting.marks)
    )
    for color, width in ((_LINE, 3), (_MEASURE, 1)):
        cv2.polylines(view, [outline], True, color, width, cv2.LINE_AA)
    for mark in marks.tolist():
        cv2.circle(view, mark, _PANEL // 150, _LEFT_OVER, cv2.FILLED, cv2.LINE_AA)
    return Image.fromarray(view)
