"""A picture of the finished product."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.paper.pixels import FINER, FLATNESS_PX, area_mask, in_pixels, usual_longest_px
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.chains import reaching
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_points, to_polygon
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.tiling import Tiling

BURNT = "#33200f"
_SUNK = 0.62  # of a material's brightness, in a recess or under a frame
_CUT_WIDTH = 0.014  # pitches, within the two limits in fine pixels
_THINNEST_CUT, _THICKEST_CUT = 2, 5
_FIGURE_CUT = 2  # times as wide round a whimsy and in a tray, or the shape could not be found among the cuts
_SHADE = 0.8  # the opacity of a cut
_LIGHT, _LIGHT_ON_BLACK = 0.5, 0.9  # and of its lit edge, which is all that shows of it on a dark photo
_COPIES_SHOWN, _VEIL = 0.38, 0.14  # of the shorter side; and by how much they are paler
_LIT_RIM_WIDTH = 0.9  # mm
_LIT_RIM, _LIT_GAP, _UNLIT = "#c79c68", "#fff8e6", "#15110d"
_SPARED_COLOR, _CUT_COLOR, _RING_LINE = "#2ee66b", "#d7191c", 6  # of a ring round a face; the last in pixels


class Scene(NamedTuple):
    """One side of the product, as it is seen. All lies on the puzzle's plane."""

    tiling: Tiling
    picture: Picture | None
    material: str  # its colour
    engraved: shapely.Geometry = shapely.Polygon()
    mark_color: str = BURNT  # of what is engraved
    lines: Sequence[Curve] = ()  # which are engraved too
    surround: Sequence[tuple[shapely.Geometry, str | None]] = ()  # areas from the lowest up, in a colour or the picture
    rings: Sequence[tuple[Curve, bool]] = ()  # each with whether what it holds was spared
    is_lit: bool = False  # from behind, so the cuts shine and all round is dark
    cover: Sequence[tuple[shapely.Geometry, str]] = ()  # areas over all that, in their colours
    copies: Sequence[complex] = ()  # the shifts to those that are shown round it

    @property
    def margin(self) -> float:
        """By which the surround, or what shows of the copies, reaches past the puzzle."""
        if not self.surround:
            return _COPIES_SHOWN * min(self.size) if self.copies else 0
        left, bottom, right, top = shapely.total_bounds([area for area, _ in self.surround]).tolist()
        return max(-left, -bottom, right - self.size[0], top - self.size[1], 0)

    @property
    def size(self) -> tuple[float, float]:
        width, height = self.picture.size if self.picture else self.tiling.size.tolist()
        return width, height


def in_shadow(color: str) -> str:
    return "#{:02X}{:02X}{:02X}".format(*(round(_SUNK * level) for level in ImageColor.getrgb(color)))


def mark_color(profile: Profile, material: str) -> str:
    """Of what is engraved."""
    return BURNT if profile.can.burns else in_shadow(material)


def render_preview(scene: Scene, longest_px: int | None = None, *, with_cuts: bool = True) -> Image.Image:
    """Lit from the upper left, on white."""
    longest = max(scene.size) + 2 * scene.margin
    density = (longest_px or usual_longest_px(longest, scene.tiling.pitch)) / longest
    if scene.picture:
        raster = scene.picture.raster(density, scene.margin)
        image, corner = raster.image, raster.corner
    else:
        width, height = (math.ceil((side + 2 * scene.margin) * density) for side in scene.size)
        image, corner = Image.new("RGB", (width, height), scene.material), -scene.margin * (1 + 1j)
    canvas = _Canvas(image, density, corner)
    stroke = int(np.clip(round(_CUT_WIDTH * scene.tiling.pitch * FINER * density), _THINNEST_CUT, _THICKEST_CUT))
    outline = to_polygon(scene.tiling.outline, FLATNESS_PX / FINER / density)
    if scene.engraved or scene.lines:
        marks = ImageChops.lighter(canvas.mask(scene.engraved), canvas.lines([(scene.lines, _THINNEST_CUT)]))
        image.paste(scene.mark_color, mask=marks)
    cuts = _cut_lines(scene, canvas, stroke) if with_cuts else None
    if cuts and scene.is_lit:
        _light_up(image, cuts, density)
    _draw_surround(scene, canvas, outline)
    if cuts and not scene.is_lit:
        image.paste("white", mask=_lit_edges(image, cuts, stroke))
        image.paste("black", mask=cuts.point(lambda value: value * _SHADE))
    for area, color in scene.cover:
        image.paste(color, mask=canvas.mask(area))
    for loop, is_spared in scene.rings:
        [ring] = in_pixels([loop.placed(-corner)], density, image.height)
        ImageDraw.Draw(image).line(ring, _SPARED_COLOR if is_spared else _CUT_COLOR, _RING_LINE, "curve")
    return image


class _Canvas(NamedTuple):
    image: Image.Image
    density: float
    corner: complex  # its lower left

    @property
    def _fine(self) -> tuple[int, int]:
        return FINER * self.image.width, FINER * self.image.height

    def mask(self, area: shapely.Geometry) -> Image.Image:
        return area_mask(area, self._fine, FINER * self.density, self.corner).reduce(FINER)

    def lines(self, strokes: Sequence[tuple[Sequence[Curve], int]]) -> Image.Image:
        """Some curves for each width, which is in fine pixels."""
        draw = ImageDraw.Draw(mask := Image.new("L", self._fine))
        for curves, width in strokes:
            moved = [curve.placed(-self.corner) for curve in curves] if self.corner else list(curves)
            for line in in_pixels(moved, FINER * self.density, mask.height):
                draw.line(line, 255, width, "curve" if width > _THICKEST_CUT else None)
        return mask.reduce(FINER)


def _draw_surround(scene: Scene, canvas: _Canvas, outline: shapely.Geometry) -> None:
    outside = ImageChops.invert(canvas.mask(outline))
    if not outside.getbbox():
        return
    ground = Image.new("RGB", canvas.image.size, _UNLIT if scene.is_lit else "white")
    if scene.copies:
        ground = Image.blend(canvas.image, ground, _VEIL)
    for area, color in scene.surround:
        ground.paste(color or canvas.image, mask=canvas.mask(area))
    canvas.image.paste(ground, mask=outside)


def _cut_lines(scene: Scene, canvas: _Canvas, stroke: int) -> Image.Image:
    tiling = scene.tiling
    rings = [ring for area, _ in scene.surround for ring in shapely.get_rings(polygons_of(area))]
    cuts = [*(edge.curve for edge in tiling.edges), *(Curve.through(to_points(ring)) for ring in rings)]
    figures = [*(tiling.regions[piece][0] for piece in tiling.whimsies), *(tiling.outline if rings else ())]
    box = -scene.margin, -scene.margin, *np.add(scene.size, scene.margin)
    cuts, figures = (
        [*some, *reaching([curve.placed(shift) for shift in scene.copies for curve in some], box)]
        for some in (cuts, figures)
    )
    return canvas.lines([(cuts, stroke), (figures, _FIGURE_CUT * stroke)])


def _light_up(image: Image.Image, cuts: Image.Image, density: float) -> None:
    """The edges are thicker, and so darker, and the gaps between them shine."""
    rims = cuts.filter(ImageFilter.BoxBlur(float(_LIT_RIM_WIDTH * density / 2))).point(lambda cover: 255 * (cover > 0))
    darker = ImageChops.darker(image, Image.new("RGB", image.size, _LIT_RIM))
    image.paste(darker, mask=rims.filter(ImageFilter.BoxBlur(1)))
    image.paste(_LIT_GAP, mask=cuts.point(lambda value: value * _SHADE))


def _lit_edges(image: Image.Image, cuts: Image.Image, stroke: int) -> Image.Image:
    beside = ImageChops.offset(cuts.filter(ImageFilter.BoxBlur(stroke / 4)), max(1, stroke // 2))
    light = image.convert("L").point(lambda grey: _LIGHT_ON_BLACK * 255 - (_LIGHT_ON_BLACK - _LIGHT) * grey)
    return ImageChops.multiply(beside, light)
