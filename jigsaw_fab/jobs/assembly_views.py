"""A box or a frame as it will look."""

import math
from collections.abc import Sequence
from functools import partial

import shapely
from PIL import Image

from jigsaw_fab.fabricate.assembly import Member
from jigsaw_fab.fabricate.paper.axonometry import render_assembly
from jigsaw_fab.fabricate.paper.pixels import area_mask
from jigsaw_fab.fabricate.paper.preview import mark_color
from jigsaw_fab.geometry.areas import sides_of
from jigsaw_fab.geometry.polylines import to_lines, to_polygon
from jigsaw_fab.jobs.pictures import PictureMethod

_LINE = 0.15  # mm to each side of an engraved one


def view_of(members: Sequence[Member], method: PictureMethod, longest_px: int) -> Image.Image:
    return render_assembly(members, partial(_face, method), longest_px)


def _face(method: PictureMethod, member: Member, is_back: bool, density: float) -> tuple[Image.Image, complex]:
    part, area = member.part, to_polygon(member.body.outline).buffer(1)
    if part.sides:
        raster = method.look(part, part.sides[0]).raster(density, 1)
        image, corner = raster.image.convert("RGB"), raster.corner
    else:
        width, height = (math.ceil(side * density) for side in sides_of(area))
        image, corner = Image.new("RGB", (width, height), part.profile.material_color), complex(*area.bounds[:2])
    lines = [line for some in part.lines.values() for line in some]
    marks = [part.engraved[is_back], *(each.buffer(_LINE, quad_segs=1) for each in (to_lines(lines) if lines else ()))]
    if part.profile.engraves or not part.profile.cuts:
        mask = area_mask(shapely.GeometryCollection(marks), image.size, density, corner)
        image.paste(mark_color(part.profile, part.profile.material_color), mask=mask)
    return image, corner + 1j * image.height / density
