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
from jigsaw_fab.fabricate.parts import Instruction, Part, Phase
from jigsaw_fab.fabricate.solids.mesh import Mesh
from jigsaw_fab.fabricate.solids.relief import HeightField, relief_mesh
from jigsaw_fab.formats.table import PLATES
from jigsaw_fab.geometry.curve import Floats, Points
from jigsaw_fab.geometry.polylines import Geometries
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.pictures import PictureMethod
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import option_ref, remedy
from jigsaw_fab.options.fabrication import Settings

_THINNEST = 0.8  # mm, where the picture is white
_RIM = 1.6  # mm: the least height of every edge, so that joints cannot ride over each other
_RIM_WIDTH = 0.9  # mm
_STEP, _MOST_POINTS = 0.33, 1.2e6  # mm between the points of the surface, unless the puzzle would have more than that
_DARKEST = 0.05  # of the light through the thinnest part, which the thickest lets through
_GAMMA = 2.2
_BLEED = 3.0  # mm
_LEAST_THICKNESS = 2.0  # mm: a thinner one has no shadows
_SPOTS = 90  # each way, at which its height is taken for its weight
_FULL_RIM = 0.75  # of its run, a rim is at its full height on average
_SHADOW, _GLOW, _LAMP = "#120a04", "#b07c42", "#fff8e6"


@dataclass(frozen=True, eq=False)
class _Relief(HeightField):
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

    def look(self, picture: Picture) -> Picture:
        """From the heights that are printed."""
        light = Image.fromarray((255 * self.light_through(self.heights)).astype(np.uint8))
        raster, size = replace(self.raster, image=ImageOps.colorize(light, _SHADOW, _LAMP, _GLOW)), picture.size
        return Picture(raster.crop(0, 0, *(round(length * raster.density) for length in size)), size, (0.5, 0.5))

    def mean_height(self, pieces: Geometries) -> float:
        left, bottom, right, top = shapely.total_bounds(pieces)
        spots = (np.linspace(left, right, _SPOTS) + 1j * np.linspace(bottom, top, _SPOTS)[:, None]).ravel()
        inside, _ = shapely.STRtree(pieces).query(shapely.points(spots.real, spots.imag), "intersects")
        heights = self.heights_at(spots[inside] if len(inside) else spots)
        rims = shapely.length(pieces).sum() * _RIM_WIDTH * _FULL_RIM * np.maximum(_RIM - heights, 0).mean()
        return float(heights.mean() + rims / shapely.area(pieces).sum())

    def mesh_over(self, face: shapely.Polygon, pose: Pose) -> Mesh:
        def heights(points: Points, inward: Floats) -> Floats:
            rim = np.interp(inward, (_RIM_WIDTH / 2, _RIM_WIDTH), (_RIM, _THINNEST))
            return np.maximum(self.heights_at(pose.undo(points)), rim)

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

    def instructions(self, work: MachineJob) -> Iterator[Instruction]:
        yield Instruction(
            Phase.AFTER,
            "Print the pieces solid, in white, as they lie. Each layer is one tone, so above the first, use the finest "
            "layers that the printer makes. Hold the finished puzzle to a window, on a sheet of glass or acrylic.",
        )


METHOD = Lithophane()
