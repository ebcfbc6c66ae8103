"""The picture as thickness: thick where it is dark, so that it shows against the light."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy
import shapely
from PIL import Image, ImageOps

from jigsaw_fab.artwork.photos.picture import Picture, Raster
from jigsaw_fab.artwork.photos.tones import in_grey
from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.engraving import Engraved
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.paper.pixels import area_mask
from jigsaw_fab.fabricate.paper.sides import Side
from jigsaw_fab.fabricate.parts import Instruction, Part, Phase
from jigsaw_fab.fabricate.solids.body import Body
from jigsaw_fab.fabricate.solids.body_mesh import mesh_body
from jigsaw_fab.fabricate.solids.mesh import MESH_FLATNESS, Mesh
from jigsaw_fab.fabricate.solids.relief import relief_mesh
from jigsaw_fab.fabricate.solids.shaped_picture import ShapedPicture, Volume
from jigsaw_fab.formats.table import PLATES
from jigsaw_fab.geometry.curve import Floats, Points
from jigsaw_fab.geometry.polylines import Geometries, to_polygon
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.pictures import PictureMethod
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import option_ref, remedy
from jigsaw_fab.options.fabrication import Settings

_THINNEST = 0.8  # mm, where the picture is white
_RIM, _RIM_WIDTH = (
    1.6,
    0.9,
)  # mm: the least height of every edge, so that joints cannot ride over each other; and its run
_STEP, _MOST_POINTS = 0.33, 1.2e6  # mm between the points of the surface, unless the puzzle would have more than that
_DARKEST = 0.05  # of the light through the thinnest part, which the thickest lets through
_GAMMA = 2.2
_BLEED = 3.0  # mm
_LEAST_THICKNESS = 2.0  # mm: a thinner one has no shadows
_SPOTS = 90  # each way, at which its height is taken for its weight
_FULL_RIM = 0.75  # of its run, a rim is at its full height on average
_SHADOW, _GLOW, _LAMP = "#120a04", "#b07c42", "#fff8e6"
_OVERSHOOT = 0.05  # mm round a solid that is cut down to the picture


@dataclass(frozen=True)
class _Relief(ShapedPicture):
    raster: Raster  # of tones
    thickest: float

    @classmethod
    def of(cls, picture: Picture, engraved: shapely.Geometry, thickest: float) -> "_Relief":
        """What is engraved shows dark."""
        step = max(_STEP, math.sqrt(math.prod(picture.size) / _MOST_POINTS))
        raster = in_grey(picture).raster(1 / step, _BLEED)
        raster.image.paste(0, mask=area_mask(engraved, raster.image.size, raster.density, raster.corner))
        return cls(raster, thickest)

    @cached_property
    def heights(self) -> Floats:
        """For each pixel. Light falls off by the same share in each millimetre of plastic."""
        light = _DARKEST + (1 - _DARKEST) * (np.arange(256) / 255) ** _GAMMA
        by_tone = _THINNEST + (self.thickest - _THINNEST) * np.log(light) / math.log(_DARKEST)
        return by_tone[np.asarray(self.raster.image)]

    def light_through(self, heights: Floats) -> Floats:
        """As the eye sees it, from 0 to 1."""
        return (_DARKEST ** ((heights - _THINNEST) / (self.thickest - _THINNEST))) ** (1 / _GAMMA)

    def heights_at(self, points: Points) -> Floats:
        raster = self.raster
        pixels = raster.top_px - points.imag * raster.density - 0.5, points.real * raster.density - raster.left_px - 0.5
        return scipy.ndimage.map_coordinates(self.heights, pixels, order=1, mode="nearest")

    def volumes(self, body: Body, pose: Pose) -> list[Volume]:
        if body.is_prism:
            return [Volume(self._mesh(to_polygon(body.outline, MESH_FLATNESS), pose))]
        return self.volumes_of_mesh(mesh_body(body), pose)

    def volumes_of_mesh(self, mesh: Mesh, pose: Pose) -> list[Volume]:
        """The same for a solid of any form, by a Boolean operation."""
        from jigsaw_fab.fabricate.solids.booleans import from_mesh, to_mesh

        shadow = shapely.union_all(mesh.facets_from_above()).buffer(_OVERSHOOT, quad_segs=2).simplify(_OVERSHOOT / 4)
        relief = self._mesh(shadow, pose)
        levels = relief.vertices[:, 2]
        levels -= np.where(levels, _OVERSHOOT / 10, 1)  # so that neither its top nor its bottom lies in the solid's
        return [Volume(to_mesh(from_mesh(mesh) ^ from_mesh(relief)))]

    def mean_height(self, pieces: Geometries) -> float:
        left, bottom, right, top = shapely.total_bounds(pieces)
        spots = (np.linspace(left, right, _SPOTS) + 1j * np.linspace(bottom, top, _SPOTS)[:, None]).ravel()
        inside, _ = shapely.STRtree(pieces).query(shapely.points(spots.real, spots.imag), "intersects")
        heights = self.heights_at(spots[inside] if len(inside) else spots)
        rims = shapely.length(pieces).sum() * _RIM_WIDTH * _FULL_RIM * np.maximum(_RIM - heights, 0).mean()
        return float(heights.mean() + rims / shapely.area(pieces).sum())

    def _mesh(self, face: shapely.Polygon, pose: Pose) -> Mesh:
        def heights(points: Points, inward: Floats) -> Floats:
            rim = np.interp(inward, (_RIM_WIDTH / 2, _RIM_WIDTH), (_RIM, _THINNEST))
            return np.maximum(self.heights_at((points - pose.shift) / pose.turn), rim)

        return relief_mesh(face, 1 / self.raster.density, heights)


class Lithophane(PictureMethod):
    machine, is_backlit, least_dpi = "fdm", True, 0

    def suits(self, profile: Profile) -> bool:
        return profile.can.prints

    def adapt(self, profile: Profile, settings: Settings) -> Profile:
        method, profile = option_ref("picture", "lithophane"), super().adapt(profile, settings)
        if settings.colors is not None:
            raise InputError(f"{method} is all of one pale filament, so leave out {option_ref('colors')}.")
        if profile.thickness < _LEAST_THICKNESS:
            raise InputError(f"{method} needs {remedy(thickness=_LEAST_THICKNESS)} or more, for its shadows.")
        kept = (name for name in profile.formats if name in (settings.formats or ()) or not PLATES[name].is_plain)
        return profile.model_copy(update={"formats": tuple(kept), "bevel": 0})

    def apply(self, part: Part, work: MachineJob) -> Part:
        """Nothing is sunk into it, as that would shine through."""
        relief = _Relief.of(part.sides[0].picture, part.engraved.front, part.profile.thickness)
        if part.is_labelled or part.engraved.back or part.sides[1:]:
            part = part.saying("the back of a lithophane stays blank, as anything there would shine through.")
        if work.settings.bevel:
            part = part.saying(f"{option_ref('bevel')} changes nothing here: a lithophane has no flat top.")
        return replace(part, surface=relief, sides=part.sides[:1], engraved=Engraved(), is_labelled=False)

    def look(self, part: Part, side: Side) -> Picture:
        """From the heights that are printed."""
        relief, size = part.surface, side.picture.size
        assert isinstance(relief, _Relief)
        light = Image.fromarray((255 * relief.light_through(relief.heights)).astype(np.uint8))
        raster = replace(relief.raster, image=ImageOps.colorize(light, _SHADOW, _LAMP, _GLOW))
        return Picture(raster.crop(0, 0, *(round(length * raster.density) for length in size)), size, (0.5, 0.5))

    def instructions(self, work: MachineJob) -> Iterator[Instruction]:
        yield Instruction(
            Phase.AFTER,
            "Print the pieces solid, in white, as they lie. Each layer is one tone, so above the first, use the finest "
            "layers that the printer makes. Hold the finished puzzle to a window, on a sheet of glass or acrylic.",
        )


METHOD = Lithophane()
