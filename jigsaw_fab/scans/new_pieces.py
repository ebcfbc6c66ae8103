"""Holes as a saved puzzle: their outlines in lines and arcs, side by side, over one picture of their faces."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
import shapely
from PIL import Image

from jigsaw_fab.artwork.photos.photo import decode_photo
from jigsaw_fab.design.pipeline import generate, make_plan
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.geometry.arc_fit import fit_region
from jigsaw_fab.geometry.areas import opened, polygons_of
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import flatten, to_xy
from jigsaw_fab.jobs.creation import Created
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.design import Design, Request
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.holes.hole import Hole
from jigsaw_fab.solver.raster import CHANNELS, WHITE, Array
from jigsaw_fab.storage.saved_puzzle import Attachment, SavedPuzzle, attach_photo

# Lengths, in piece sizes.
_STEP, _SMOOTHING = 0.005, 0.009  # between an outline's points; and the blur that takes out the cardboard's fibres
_THINNEST = 0.035  # a thinner tip is the start of a cut between two neighbours
_TOLERANCE = 0.0012  # of the arcs

_BLEED = 4.0  # mm of picture round each piece
_LEAST_DENSITY, _MOST_PIXELS = 12.0, 40e6  # pixels to a millimetre of that picture, about 300 dpi; and in all


class NewPiece(NamedTuple):
    name: str
    hole: Hole
    loop: Curve  # in the puzzle's millimetres
    origin: complex  # of the hole's view, in the same

    @property
    def size(self) -> tuple[float, float]:
        width, height = np.ptp(to_xy(flatten(self.loop)), axis=0).tolist()
        return width, height

    @property
    def in_view(self) -> Array:
        return (flatten(self.loop) - self.origin).conj() * self.hole.density


def laid_out(holes: Sequence[Hole]) -> list[NewPiece]:
    """In rows from the top left, each turned as in its view."""
    loops = [_fitted(hole) for hole in holes]
    lows, highs = (np.array([bound(to_xy(flatten(loop)), axis=0) for loop in loops]) for bound in (np.min, np.max))
    cell, columns = (highs - lows).max(axis=0) + 2 * _BLEED, int(np.ceil(np.sqrt(len(holes))))
    rows, across = np.divmod(np.arange(len(holes)), columns)
    shifts = (np.stack([across, rows.max() - rows], axis=1) * cell - lows) @ [1, 1j]
    return [
        NewPiece(f"m{number}", hole, loop.placed(shift).rounded(), shift)
        for number, (hole, loop, shift) in enumerate(zip(holes, loops, shifts, strict=True), 1)
    ]


def _fitted(hole: Hole) -> Curve:
    size = hole.piece_size / hole.density
    points, _ = ring.smooth_unshrunk(ring.stepped(hole.outline / hole.density, _STEP * size), _SMOOTHING / _STEP)
    area = ring.polygon(points.conj()).buffer(0)
    body = shapely.Polygon(polygons_of(opened(area, _THINNEST * size))[0].exterior)
    return fit_region(body, _TOLERANCE * size)[0]


def as_puzzle(pieces: Sequence[NewPiece], faces: Sequence[Array] | None, profiles: Sequence[Profile]) -> Created:
    design, sources = Design(lock="none", seed=0), Sources(lost_pieces={piece.name: piece.loop for piece in pieces})
    made = generate(make_plan(Request.of(design), profiles, sources, kind="replacement"), sources)
    picture, window = _picture(pieces, faces, *made.plan.size) if faces else (None, None)
    return Created(SavedPuzzle(replace(made.plan, window=window), made.tiling, picture, design=design), made.survey)


def _picture(
    pieces: Sequence[NewPiece], faces: Sequence[Array], width: float, height: float
) -> tuple[Attachment, tuple[float, float, float, float]]:
    """With the part of it that the pieces span."""
    extent = np.array([width, height]) + 2 * _BLEED
    density = min(max(_LEAST_DENSITY, *(piece.hole.density for piece in pieces)), np.sqrt(_MOST_PIXELS / extent.prod()))
    columns, rows = np.ceil(extent * density).astype(int).tolist()
    sheet = np.full((rows, columns, CHANNELS), WHITE, np.uint8)
    for piece, face in zip(pieces, faces, strict=True):
        zoom = density / piece.hole.density
        origin = density * complex(piece.origin.real + _BLEED, height + _BLEED - piece.origin.imag) - (0.5 + 0.5j)
        xy, margin = to_xy(zoom * piece.in_view + origin), _BLEED * density
        left, top = (xy.min(axis=0) - margin).clip(0).astype(int)
        right, bottom = (xy.max(axis=0) + margin + 2).astype(int)
        cell = sheet[top:bottom, left:right]
        framing = np.array([[zoom, 0, origin.real - left], [0, zoom, origin.imag - top]])
        cell[:] = cv2.warpAffine(face, framing, cell.shape[1::-1], None, cv2.INTER_CUBIC, cv2.BORDER_REFLECT)
    Image.fromarray(sheet).save(png := io.BytesIO(), "PNG")
    across, down = density / columns, density / rows
    window = _BLEED * across, _BLEED * down, (_BLEED + width) * across, (_BLEED + height) * down
    return attach_photo(decode_photo(png.getvalue(), "replacement.png"), "picture", "replacement.png"), window
