"""The picture as thickness: thick where it is dark, so that it shows against the light."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy
import shapely

from jigsaw_fab.artwork.photos.picture import Picture, Raster
from jigsaw_fab.artwork.photos.tones import in_grey
from jigsaw_fab.fabricate.paper.masks import area_mask
from jigsaw_fab.fabricate.solids.body import Body
from jigsaw_fab.fabricate.solids.body_mesh import mesh_body
from jigsaw_fab.fabricate.solids.filaments import Part
from jigsaw_fab.fabricate.solids.mesh import MESH_FLATNESS, Mesh
from jigsaw_fab.fabricate.solids.relief import relief_mesh
from jigsaw_fab.geometry.curve import Floats, Points
from jigsaw_fab.geometry.polylines import to_polygon

THINNEST = 0.8  # mm, where the picture is white
RIM, RIM_WIDTH = 1.6, 0.9  # mm: the least height of every edge, so that joints cannot ride over each other; and its run
_STEP, _MOST_POINTS = 0.33, 1.2e6  # mm between the points of the surface, unless the puzzle would have more than that
_DARKEST = 0.05  # of the light through the thinnest part, which the thickest lets through
_GAMMA = 2.2
_BLEED = 3.0  # mm
_OVERSHOOT = 0.05  # mm round a solid that is cut down to the picture


@dataclass(frozen=True)
class Lithophane:
    raster: Raster  # of tones
    thickest: float

    @classmethod
    def of(cls, picture: Picture, engraved: shapely.Geometry, thickest: float) -> "Lithophane":
        """What is engraved shows dark."""
        step = max(_STEP, math.sqrt(math.prod(picture.size) / _MOST_POINTS))
        raster = in_grey(picture).raster(1 / step, _BLEED)
        raster.image.paste(0, mask=area_mask(engraved, raster.image.size, raster.density, raster.corner))
        return cls(raster, thickest)

    @cached_property
    def heights(self) -> Floats:
        """For each pixel. Light falls off by the same share in each millimetre of plastic."""
        light = _DARKEST + (1 - _DARKEST) * (np.arange(256) / 255) ** _GAMMA
        by_tone = THINNEST + (self.thickest - THINNEST) * np.log(light) / math.log(_DARKEST)
        return by_tone[np.asarray(self.raster.image)]

    def light_through(self, heights: Floats) -> Floats:
        """As the eye sees it, from 0 to 1."""
        return (_DARKEST ** ((heights - THINNEST) / (self.thickest - THINNEST))) ** (1 / _GAMMA)

    def heights_at(self, points: Points) -> Floats:
        raster = self.raster
        pixels = raster.top_px - points.imag * raster.density - 0.5, points.real * raster.density - raster.left_px - 0.5
        return scipy.ndimage.map_coordinates(self.heights, pixels, order=1, mode="nearest")

    def parts(self, body: Body, shift: complex, turn: complex) -> list[Part]:
        if body.is_prism:
            return [Part(self._mesh(to_polygon(body.outline, MESH_FLATNESS), shift, turn))]
        return self.parts_of_mesh(mesh_body(body), shift, turn)

    def parts_of_mesh(self, mesh: Mesh, shift: complex, turn: complex) -> list[Part]:
        """The same for a solid of any form, by a Boolean operation."""
        from jigsaw_fab.fabricate.solids.booleans import from_mesh, to_mesh

        shadow = shapely.union_all(mesh.facets_from_above()).buffer(_OVERSHOOT, quad_segs=2).simplify(_OVERSHOOT / 4)
        relief = self._mesh(shadow, shift, turn)
        levels = relief.vertices[:, 2]
        levels -= np.where(levels, _OVERSHOOT / 10, 1)  # so that neither its top nor its bottom lies in the solid's
        return [Part(to_mesh(from_mesh(mesh) ^ from_mesh(relief)))]

    def _mesh(self, face: shapely.Polygon, shift: complex, turn: complex) -> Mesh:
        def heights(points: Points, inward: Floats) -> Floats:
            rim = np.interp(inward, (RIM_WIDTH / 2, RIM_WIDTH), (RIM, THINNEST))
            return np.maximum(self.heights_at((points - shift) / turn), rim)

        return relief_mesh(face, 1 / self.raster.density, heights)
