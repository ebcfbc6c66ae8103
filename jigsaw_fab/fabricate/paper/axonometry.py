"""A picture of an assembly, from in front and above."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import scipy
import shapely
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

from jigsaw_fab.fabricate.assembly import Member
from jigsaw_fab.fabricate.paper.preview import BURNT
from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.geometry.polylines import to_polygon

_TURN, _TILT = np.radians(24), np.radians(42)
_RIGHT = np.array([np.cos(_TURN), np.sin(_TURN), 0])
_TOWARD = np.array([np.sin(_TURN) * np.cos(_TILT), -np.cos(_TURN) * np.cos(_TILT), np.sin(_TILT)])
_VIEW = np.array([_RIGHT, -np.cross(_TOWARD, _RIGHT), _TOWARD])  # to the right, down, and nearer
_LAMP, _AMBIENT = np.array([-0.1, -0.45, 0.89]), 0.62
_FINER, _MARGIN = 2, 0.06  # it is drawn so much larger; and the share of it that is left round the thing
_SCORCH = 0.8  # of a burnt edge's colour, beside the material's
_STEP = 2.0  # mm of depth, from which a line is drawn behind an edge
_ROUGH = 0.1  # mm

Face = Callable[[Member, bool, float], tuple[Image.Image, complex]]
"""From a member, whether its back is meant, and pixels to a millimetre: that side's picture, and its upper left."""


def render_assembly(members: Sequence[Member], face: Face, longest_px: int) -> Image.Image:
    areas = [to_polygon(each.body.outline, _ROUGH) for each in members]
    spots = np.vstack(
        [
            _seen(each, shapely.get_coordinates(area), z)
            for each, area in zip(members, areas, strict=True)
            for z in (0, each.body.height)
        ]
    )[:, :2]
    margin = _MARGIN * np.ptp(spots, axis=0).max()
    corner, sides = spots.min(axis=0) - margin, np.ptp(spots, axis=0) + 2 * margin
    canvas = _Canvas(corner, sides, _FINER * longest_px / sides.max())
    for member, area in zip(members, areas, strict=True):
        is_back = bool(_TOWARD @ member.mount.normal < 0)
        plane = _seen(member, np.array([(0, 0), (1, 0), (0, 1)]), 0 if is_back else member.body.height)
        rings = [
            _seen(member, shapely.get_coordinates(ring), 0 if is_back else member.body.height)
            for ring in shapely.get_rings(area)
        ]
        canvas.paint(rings, plane, canvas.laid(*face(member, is_back, canvas.density), plane))
        color = np.array(ImageColor.getrgb(member.part.profile.material_color), float)
        color += member.part.profile.can.burns * _SCORCH * (ImageColor.getrgb(BURNT) - color)
        for wall in _walls(member, area):
            canvas.paint([wall], wall[[0, 1, 3]], color)
    return canvas.finished()


def _seen(member: Member, points: Floats, z: float) -> Floats:
    origin, right, out = map(np.array, member.mount)
    return (origin + points @ np.array([right, np.cross(out, right)]) + z * out) @ _VIEW.T


def _walls(member: Member, area: shapely.Polygon) -> Iterator[Floats]:
    """Those that face the eye."""
    for ring in shapely.get_rings(shapely.orient_polygons(area)):
        low, high = (_seen(member, shapely.get_coordinates(ring), z) for z in (0, member.body.height))
        walls = np.stack([low[:-1], low[1:], high[1:], high[:-1]], axis=1)
        yield from walls[np.cross(walls[:, 1] - walls[:, 0], walls[:, 3] - walls[:, 0])[:, 2] < -1e-6]


class _Canvas:
    def __init__(self, corner: Floats, sides: Floats, density: float) -> None:
        self._corner, self.density = corner, density
        shape = np.ceil(sides[::-1] * density).astype(int)
        self._colors, self._depths = np.zeros((*shape, 3), np.uint8), np.full(shape, -np.inf, np.float32)

    def laid(self, picture: Image.Image, upper_left: complex, plane: Floats) -> Floats:
        """Over the whole canvas, as it lies on the plane with that origin and those two unit points."""
        steps = np.linalg.inv((plane[1:, :2] - plane[0, :2]).T)
        start = steps @ (self._corner - plane[0, :2]) - (upper_left.real, upper_left.imag)
        mapping = np.c_[steps, start * self.density] * [[1], [-1]]
        size = self._depths.shape[::-1]
        return np.asarray(
            picture.transform(size, Image.Transform.AFFINE, mapping.ravel().tolist(), Image.Resampling.BILINEAR)
        )

    def paint(self, rings: Sequence[Floats], plane: Floats, colors: Floats) -> None:
        """A flat face, wherever nothing is nearer. It has one colour, or one for each pixel of the canvas."""
        pixels = [(ring[:, :2] - self._corner) * self.density for ring in rings]
        (left, top), (right, bottom) = pixels[0].min(axis=0).astype(int), pixels[0].max(axis=0).astype(int) + 1
        draw = ImageDraw.Draw(mask := Image.new("1", (right - left, bottom - top)))
        for number, ring in enumerate(pixels):
            draw.polygon((ring - (left, top)).ravel().tolist(), not number)
        normal = np.cross(plane[1] - plane[0], plane[2] - plane[0])
        normal *= np.sign(normal[2]) / np.linalg.norm(normal)
        y, x = np.ogrid[top:bottom, left:right]
        x, y = (
            np.add(each / self.density, start) for each, start in zip((x, y), self._corner - plane[0, :2], strict=True)
        )
        depths, view = plane[0, 2] - (normal[0] * x + normal[1] * y) / normal[2], np.s_[top:bottom, left:right]
        is_seen = np.asarray(mask) & (depths > self._depths[view])
        light = min(_AMBIENT + 0.45 * max(normal @ _VIEW @ _LAMP, 0), 1)
        self._colors[view][is_seen] = light * (colors[view][is_seen] if colors.ndim > 1 else colors)
        self._depths[view][is_seen] = depths[is_seen]

    def finished(self) -> Image.Image:
        """On white, with a soft shadow."""
        depths = np.nan_to_num(self._depths, neginf=-1e6)
        self._colors[scipy.ndimage.maximum_filter(depths, 2 * _FINER + 1) - depths > _STEP] //= 2
        cover = Image.fromarray(np.isfinite(self._depths)).convert("L").reduce(_FINER)
        reach = max(cover.size) // 70
        shadow = ImageChops.offset(cover, reach // 2, reach).filter(ImageFilter.GaussianBlur(reach))
        image = shadow.point(lambda dark: 255 - 0.3 * dark).resize(self._depths.shape[::-1]).convert("RGB")
        image.paste(Image.fromarray(self._colors), mask=Image.fromarray(np.isfinite(self._depths)))
        return image.reduce(_FINER)
