"""Captions, which are printed in the picture, and finding a calm spot for them."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy
import shapely

from jigsaw_fab.artwork.figures.figure import TEXT, Figure, is_lettering
from jigsaw_fab.artwork.figures.inscription import asking_for, load_inscription, words_in
from jigsaw_fab.artwork.photos.heads import Head
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.engravings import Engraving, Side
from jigsaw_fab.design.guides.guides import NO_GUIDES
from jigsaw_fab.design.shapes.cutouts import footprint
from jigsaw_fab.design.shapes.whimsies import parts_of
from jigsaw_fab.design.sources import Files
from jigsaw_fab.geometry.areas import largest_box, sides_of
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.design import Request
from jigsaw_fab.options.values import with_place

CAPTION = "caption"
_CELLS = 200  # along the longer side, in judging the picture
_MARGIN = 0.035  # of the shorter side, that is kept from the border
_SIZES = 0.88 ** np.arange(12)  # of the usual one, which are tried
_LONGEST_LINE = 22  # capitals: a longer caption with no place is broken into lines
_FURTHER = 0.65  # of the first caption's size, for those under it
_MANY_LINES = 0.35  # the power of their count by which they are smaller
# What each costs, where the busiest tenth of the picture costs 1.
_OFF_CENTRE, _IN_THE_MIDDLE, _ON_A_FIGURE, _SMALLER = 0.25, 0.3, 0.6, 0.8
_ON_A_HEAD, _ON_A_FACE = 3, 30  # for touching one at all; a close-up leaves no other place


def load_captions(request: Request, files: Files) -> list[Figure]:
    """Words need no `text:` before them here, since a caption is never a file."""
    entries = (entry if is_lettering(entry) else TEXT + entry for entry in request.caption)
    return [_in_lines(load_inscription(entry, files, request.font, CAPTION), request, files) for entry in entries]


def captions_for(
    figures: Sequence[Figure], picture: Picture, heads: Sequence[Head], tiling: Tiling, draft: Draft | None
) -> tuple[Engraving, ...]:
    """The heads are on the puzzle's plane."""
    return tuple(_Printed(picture, heads, tiling, draft).engravings(figures))


def _in_lines(figure: Figure, request: Request, files: Files) -> Figure:
    words, lines = words_in(figure.what), math.ceil(sides_of(figure.shapes[0])[0] / _LONGEST_LINE)
    if figure.place or figure.size or lines == 1 or "\n" in words:
        return figure
    wrappings = (
        textwrap.wrap(words, width, break_long_words=False) for width in range(len(words) // lines, len(words) + 1)
    )
    broken = next(each for each in wrappings if len(each) <= lines)
    again = load_inscription(with_place(asking_for("\n".join(broken))), files, request.font, CAPTION)
    return replace(again, angle_deg=figure.angle_deg)


class _Printed(Side):
    noun = CAPTION

    def __init__(self, picture: Picture, heads: Sequence[Head], tiling: Tiling, draft: Draft | None) -> None:
        super().__init__(tiling, picture.size[0], (), NO_GUIDES, is_back=False)
        self.option, self._picture = CAPTION, replace(picture, lettering=())
        guides = draft.guides if draft else NO_GUIDES
        self._heads = shapely.union_all([guides.surrounds, *(head.whole for head in heads)])
        self._faces = shapely.union_all([guides.keep_out_area, *(head.face for head in heads)])
        self._figures = footprint(parts_of(draft.whimsies if draft else ()))

    def relative_size(self, figure: Figure, number: int) -> float:
        return (_FURTHER if number else 1) / len(words_in(figure.what).splitlines()) ** _MANY_LINES

    def roomiest(
        self, span: complex, least: float, angle: float | None, taken: shapely.Geometry
    ) -> tuple[complex, float, float]:
        """The calmest spot that is off the heads. It is smaller only where that gains much."""
        density = _CELLS / max(self._picture.size)
        costs = self._busyness(density)
        y, x = (np.indices(costs.shape) + 0.5) / density
        width, height = self._picture.size
        free = self.whole.buffer(-_MARGIN * min(width, height)) - taken
        touching = np.where(shapely.contains_xy(self._heads, x, y), _ON_A_HEAD, 0.0)
        touching[shapely.contains_xy(self._faces, x, y)] = _ON_A_FACE
        touching[~shapely.contains_xy(free, x, y)] = math.inf
        costs += _ON_A_FIGURE * shapely.contains_xy(self._figures, x, y) + touching.clip(max=_ON_A_FACE)
        placing = _OFF_CENTRE * abs(2 * x / width - 1) + _IN_THE_MIDDLE * (1 - abs(2 * y / height - 1))
        turn = np.exp(1j * math.radians(angle or 0))
        upright = np.abs([[turn.imag, turn.real], [turn.real, turn.imag]]) @ (span.real, span.imag)
        best: tuple[float, complex, float] = math.inf, 0j, 0.0
        for share in _SIZES[_SIZES * span.imag >= least]:
            cells = np.ceil(share * upright * density).astype(int) | 1
            total = scipy.ndimage.uniform_filter(costs, cells) + placing + _SMALLER * (1 - share)
            total += scipy.ndimage.maximum_filter(touching, cells, mode="constant", cval=math.inf)
            if total.min() < best[0]:
                best = total.min(), complex(x.flat[total.argmin()], y.flat[total.argmin()]), share * span.imag
        if best[2]:
            return self._on_axis(best[1], width / 2, 1 / density), best[2], angle or 0
        return *largest_box(free if free.area else self.whole, span.real / span.imag, angle or 0), angle or 0

    @staticmethod
    def _on_axis(middle: complex, axis: float, cell: float) -> complex:
        return complex(axis, middle.imag) if abs(middle.real - axis) <= cell else middle

    def _busyness(self, density: float) -> np.ndarray:
        """Of each cell, from the bottom row up: its edges and its texture."""
        colors = np.asarray(self._picture.raster(2 * density).image.convert("RGB"), float)[::-1]
        edges = scipy.ndimage.gaussian_gradient_magnitude(colors, 1, axes=(0, 1)).sum(axis=2)[::2, ::2]
        return np.asarray(np.sqrt(edges / max(np.percentile(edges, 90), 1)))
