"""Pictures of holes: with the new pieces lying in them, or with an outline as it was found."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver.holes.hole import Hole
from jigsaw_fab.solver.holes.sighting import Sighting
from jigsaw_fab.solver.raster import WHITE, Array, box_around, draw_filled

_PANEL = 900  # pixels each way, for one piece; those of several are smaller
_WIDEST = 2700  # pixels
_MARGIN = 0.75  # piece sizes round the hole
_PLAIN, _LINE, _MEASURE, _IN_DOUBT = (240, 226, 196), (20, 20, 20), (255, 225, 77), (230, 30, 40)
_STAND_OFF = 0.12  # piece sizes between a piece and its measuring lines
_LETTERS, _PANEL_STROKES = 28, 400  # heights of a letter, and widths of a line, to a panel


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
        cv2.circle(view, mark, _PANEL // 150, _IN_DOUBT, cv2.FILLED, cv2.LINE_AA)
    return Image.fromarray(view)
