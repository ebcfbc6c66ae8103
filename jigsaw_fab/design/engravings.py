"""Words and logos on a puzzle's two sides, and finding each a place."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.artwork.figures.figure import Figure, is_lettering, notices_of
from jigsaw_fab.artwork.figures.inscription import load_inscription
from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.guides.guides import NO_GUIDES, CutGuides
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import Support, rules_of
from jigsaw_fab.design.shapes.whimsies import Whimsy, placed_request
from jigsaw_fab.design.sources import Files
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.arc_fit import fit_region
from jigsaw_fab.geometry.areas import Box, largest_box, polygons_of, sides_of, transformed, without_holes
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_point, to_polygon
from jigsaw_fab.messages import option_ref, typed_or_shown
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.design import Request

OPTIONS = {False: "engrave", True: "engrave_back"}  # by whether it is on the back
_FIT = 0.015  # mm between a letter and its arcs
_SPECK = 0.01  # mm²
_LEAST_SIZE, _LEGIBLE = 1.0, 3.0  # mm: the least capital; and the least that is chosen to fit a whimsy
_USUAL_CAPITAL = 0.07  # of the puzzle's shorter side, at most
_LOGO, _LEADING = 4.0, 0.65  # capitals: a logo's longer side, and the space between one inscription and the next
_FILL = 0.88  # of the largest box, which leaves a margin
_CENTRED_SHARES = (1, 0.9, 0.8)  # of its size
_IN_A_FIGURE = 0.35  # of their usual size, that words must keep there
_ROUGH = 0.1  # mm
_WITH_BREAKS = typed_or_shown(r" with \n")


class Engraving(NamedTuple):
    """All of it is as it is seen from its own side."""

    what: str  # as it is asked for: `text:Anna` or `logo.svg`
    name: str
    is_back: bool
    middle: complex
    size: float  # a capital's height, or a logo's longer side
    angle_deg: float
    loops: tuple[Curve, ...]  # with what is engraved on their left

    def request(self, size: tuple[float, float]) -> str:
        return placed_request(self.what, self.middle, self.size, self.angle_deg, size)

    def area(self, width: float) -> shapely.Geometry:
        """On the plane of a puzzle that is so wide, which is seen from the front."""
        area = shapely.make_valid(to_polygon(self.loops), method="structure", keep_collapsed=False)
        return from_behind(area, width) if self.is_back else area


def from_behind(area: shapely.Geometry, width: float) -> shapely.Geometry:
    return shapely.transform(area, lambda xy: xy * (-1, 1) + (width, 0))


def require_inscriptions(request: Request, files: Files) -> None:
    """A letter that the font lacks is refused before the design."""
    for is_back in OPTIONS:
        _inscriptions(request, files, is_back)


def engravings_for(
    request: Request, files: Files, tiling: Tiling, plan: Plan, draft: Draft | None
) -> tuple[tuple[Engraving, ...], tuple[str, ...]]:
    """With notices. One that has no place keeps off what is spared, and goes into the largest figure if it fits."""
    found, notices = list[Engraving](), list[str]()
    for is_back in OPTIONS:
        if figures := _inscriptions(request, files, is_back):
            is_on_backing = is_back and rules_of(plan).support is Support.BACKING
            whimsies = draft.whimsies if draft and not is_on_backing else ()
            guides = draft.guides if draft and not is_back else NO_GUIDES
            found += Side(tiling, plan.size[0], whimsies, guides, is_back).engravings(figures)
            notices += notices_of(figures)
    return tuple(found), tuple(dict.fromkeys(notices))


def _inscriptions(request: Request, files: Files, is_back: bool) -> list[Figure]:
    entries = request.engrave_back if is_back else request.engrave
    return [load_inscription(entry, files, request.font, OPTIONS[is_back]) for entry in entries]


class Side:
    """Where words go on one side of the puzzle."""

    noun = "engraving"

    def __init__(
        self, tiling: Tiling, width: float, whimsies: Sequence[Whimsy], guides: CutGuides, is_back: bool
    ) -> None:
        def seen(area: shapely.Geometry) -> shapely.Geometry:
            return from_behind(area, width) if is_back else area

        outline = [loop for loop in tiling.outline if not tiling.is_peg_hole(loop)]
        self.is_back, self.whole = is_back, seen(to_polygon(outline, _ROUGH))
        faces = [(seen(to_polygon([part.loop], _ROUGH)), each) for each in whimsies for part in each.parts]
        self.figures = [
            (face, -each.angle_deg if is_back else each.angle_deg)
            for face, each in faces
            if not is_lettering(each.figure)
        ]
        self.clear = self.whole - shapely.union_all([face for face, _ in faces]).buffer(0)
        self.guides, self.option = guides, OPTIONS[is_back]

    def engravings(self, figures: Sequence[Figure]) -> list[Engraving]:
        """In the order in which they were asked for."""
        placed = {index: self._at_its_place(figure) for index, figure in enumerate(figures) if figure.place}
        if waiting := {index: figure for index, figure in enumerate(figures) if not figure.place}:
            taken = shapely.union_all([to_polygon(each.loops, _ROUGH).envelope for each in placed.values()]).buffer(0)
            placed |= zip(waiting, self._stacked(list(waiting.values()), taken), strict=True)
        return [placed[index] for index in sorted(placed)]

    def _at_its_place(self, figure: Figure) -> Engraving:
        middle, angle = figure.middle_on(self.whole, self.noun), figure.angle_deg or 0
        if not (size := self._asked_size(figure)):
            around = [face for face, _ in self.figures if face.contains(to_point(middle))]
            size = self._fitting_size(figure, middle, angle, around[0] if around else self.whole)
        return self._engraving(figure, middle, size, angle)

    def _fitting_size(self, figure: Figure, middle: complex, angle: float, room: shapely.Geometry) -> float:
        hull, usual = figure.shapes[0].convex_hull, self._usual_capital * self.relative_size(figure, 0)
        sizes = np.geomspace(usual, min(_LEAST_SIZE, usual), 40).tolist()
        turn = np.exp(1j * math.radians(angle)) / _FILL
        return next((size for size in sizes if room.contains(transformed(hull, middle, size * turn))), usual)

    def _stacked(self, figures: list[Figure], taken: shapely.Geometry) -> list[Engraving]:
        """One under the other, as a block."""
        spans = np.array([sides_of(each.shapes[0]) for each in figures])
        asked = np.array([self._asked_size(each) for each in figures])
        relative = [self.relative_size(each, number) for number, each in enumerate(figures)]
        capital = float(np.max(asked / relative)) or self._usual_capital
        sizes = np.where(asked, asked, capital * np.array(relative))
        heights = spans[:, 1] * sizes + _LEADING * capital
        width, height = (spans[:, 0] * sizes).max(), heights.sum() - _LEADING * capital
        least = 1 if asked.any() else min(_LEGIBLE / capital, 1)
        middle, room, angle = self.roomiest(
            complex(width, height) / _FILL, least * height / _FILL, figures[0].angle_deg, taken
        )
        scale = 1 if asked.any() else min(_FILL * room / height, 1)
        steps = 1j * scale * (heights.sum() / 2 - np.cumsum(heights) + heights / 2) * np.exp(1j * math.radians(angle))
        return [
            self._engraving(
                figure, middle + step, scale * size, angle if figure.angle_deg is None else figure.angle_deg
            )
            for figure, step, size in zip(figures, steps, sizes, strict=True)
        ]

    def relative_size(self, figure: Figure, number: int) -> float:
        """Of one in a block, in capitals."""
        return 1 if figure.is_word else _LOGO

    def roomiest(
        self, span: complex, least: float, angle: float | None, taken: shapely.Geometry
    ) -> tuple[complex, float, float]:
        """The middle, the height and the angle of a box of that shape: in a figure if it can be, else clear of them."""
        aspect, largest = span.real / span.imag, sorted(self.figures, key=lambda figure: -figure[0].area)[:1]
        heads, spared = (area.buffer(0) for area in (self.guides.surrounds, self.guides.keep_out_area))
        for room, usual in (*largest, (self.clear, 0.0), (self.whole, 0.0)):
            turned = usual if angle is None else angle
            # Words that would be squeezed into a figure are better beside it.
            needed = max(least, _IN_A_FIGURE * span.imag) if largest and room is largest[0][0] else least
            if (free := room - taken - heads - spared).area and (
                box := largest_box(free, aspect, turned)
            ).height >= needed:
                return *(box if turned else self._centred(box, aspect, free, least)), turned
        return *largest_box(self.whole - spared, aspect, angle or 0), angle or 0

    def _centred(self, box: Box, aspect: float, room: shapely.Geometry, least: float) -> Box:
        """Slid across to the middle of the puzzle, if it is nearly as large there."""
        x, y = self.whole.centroid.x, box.middle.imag
        for height in (share * box.height for share in _CENTRED_SHARES if share * box.height >= least):
            if room.contains(
                shapely.box(x - aspect * height / 2, y - height / 2, x + aspect * height / 2, y + height / 2)
            ):
                return Box(complex(x, y), height)
        return box

    @property
    def _usual_capital(self) -> float:
        return max(_USUAL_CAPITAL * min(self.whole.bounds[2:]), 2 * _LEGIBLE)

    def _asked_size(self, figure: Figure) -> float:
        return figure.asked_size(self.whole, self.noun)

    def _engraving(self, figure: Figure, middle: complex, size: float, angle: float) -> Engraving:
        option = self.option
        if size < _LEAST_SIZE:
            raise DesignError(
                f"The {self.noun} {figure.name} would be {size:.1f} mm high, and could not be read.\n"
                f"Break it into more lines{_WITH_BREAKS}, or give it {_LEAST_SIZE:g} mm or more.",
                field=option,
            )
        area = transformed(figure.shapes[0], middle, size * np.exp(1j * math.radians(angle)))
        if (area - without_holes(self.whole)).area > _SPECK:
            raise DesignError(
                f"The {self.noun} {figure.name} runs off the puzzle.\nMove it, or make it smaller"
                + typed_or_shown(f", with {option_ref(option, f'{figure.what}@X,Y,SIZE')}.", "."),
                field=option,
            )
        parts = (part.simplify(_FIT / 4) for part in polygons_of(area) if part.area > _SPECK)
        loops = tuple(
            loop.rounded() for part in parts for loop in fit_region(part, _FIT) if abs(loop.area) > _SPECK / 4
        )
        if not loops:
            raise DesignError(f"The {self.noun} {figure.name} is too fine to show at {size:.1f} mm.", field=option)
        return Engraving(figure.what, figure.name, self.is_back, complex(middle), round(float(size), 3), angle, loops)
