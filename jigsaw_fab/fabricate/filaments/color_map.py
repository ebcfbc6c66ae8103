"""The picture in filaments, as borders between colours on the puzzle's plane."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from PIL import Image

from jigsaw_fab.artwork.photos.picture import Picture, Raster
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.solids.body_mesh import GRID, split
from jigsaw_fab.fabricate.solids.mesh import Mesh
from jigsaw_fab.geometry.areas import transformed
from jigsaw_fab.geometry.curve import Flags, Ints, Points
from jigsaw_fab.geometry.polylines import Geometries, to_points

_NOZZLE_PX = 2  # pixels across a nozzle; where they must be coarser, so is the detail
_MOST_PIXELS = 6e6  # bounds time and memory
_BLEED = 2.0  # mm, so that every border runs past the pieces
_OVERSHOOT = 1  # mm that borders run past one piece, so that they surely cross its edge
_BRIM = 0.2  # mm
_ROUGHLY = 1 / 8  # nozzles to which a patch's roomiest circle is found
_SMOOTHING_ROUNDS = 3  # enough to hide a step of one pixel
_COARSENESS = 0.35  # pixels by which borders are simplified, to spare triangles


@dataclass(frozen=True)
class Canvas:
    """A picture, as finely as a nozzle can draw it."""

    raster: Raster
    size: tuple[float, float]
    nozzle: float

    @classmethod
    def of(cls, picture: Picture, nozzle: float, coarseness: float = 1) -> "Canvas":
        density = min(_NOZZLE_PX / nozzle / coarseness, math.sqrt(_MOST_PIXELS / math.prod(picture.size)))
        return cls(picture.raster(density, _BLEED), picture.size, nozzle)

    @property
    def nozzle_px(self) -> float:
        return max(self.nozzle * self.raster.density, _NOZZLE_PX)

    def mapped(self, labels: Ints) -> "ColorMap":
        return ColorMap(self, labels.astype(np.uint8))

    def as_picture(self, pixels: Ints) -> Picture:
        """Other pixels in the place of its own."""
        raster = replace(self.raster, image=Image.fromarray(pixels))
        return Picture(raster.crop(0, 0, *(round(side * raster.density) for side in self.size)), self.size, (0.5, 0.5))


@dataclass(frozen=True)
class ColorMap:
    canvas: Canvas
    labels: Ints  # for each of its pixels
    is_stepped: bool = False  # they are the steps of a slope, which may be narrow

    @property
    def used(self) -> Ints:
        return np.flatnonzero(np.bincount(self.labels.ravel()))

    @property
    def border_share(self) -> float:
        """Millimetres of border in a square millimetre. A staircase is longer than the curve that it stands for."""
        steps = sum(np.count_nonzero(np.diff(self.labels, axis=axis)) for axis in (0, 1))
        return steps / self.labels.size * self.canvas.raster.density * math.pi / 4

    def areas_over(self, mesh: Mesh, pose: Pose) -> dict[int, shapely.Geometry]:
        """Of each colour. They overshoot the solid, and so leave no slivers along its sides."""
        shadow = shapely.union_all(mesh.facets_from_above()).buffer(_BRIM).simplify(_BRIM / 2)
        return by_color(*self.paint(shadow, pose))

    def paint(self, face: shapely.Polygon, pose: Pose) -> tuple[Geometries, Ints]:
        """The patches that tile a piece's face, where it lies on its plate, and the colour of each."""
        home = transformed(face, *pose.undone).envelope.buffer(_OVERSHOOT, join_style="mitre")
        near = shapely.multilinestrings(self._borders.geometries[self._borders.query(home)])
        patches = split(face, transformed(shapely.clip_by_rect(near, *home.bounds), *pose))
        circles = shapely.maximum_inscribed_circle(patches, _ROUGHLY * self.canvas.nozzle)
        centres, rims = to_points(circles).reshape(-1, 2).T
        colors = self._colors_at(pose.undo(centres))
        # A crumb, such as the piece's edge cuts from a patch, is too thin to print.
        crumbs = np.abs(rims - centres) < self.canvas.nozzle / 2
        if self.is_stepped:
            crumbs &= shapely.dwithin(face.boundary, patches, GRID)
        _absorb(patches, colors, crumbs)
        return patches, colors

    def _colors_at(self, points: Points) -> Ints:
        raster = self.canvas.raster
        rows, columns = raster.top_px - points.imag * raster.density, points.real * raster.density - raster.left_px
        return self.labels[rows.astype(int), columns.astype(int)].astype(int)

    @cached_property
    def _borders(self) -> shapely.STRtree:
        """Pixel edges between colours, joined from junction to junction and smoothed."""
        labels, raster = self.labels, self.canvas.raster
        upright, level = np.argwhere(np.diff(labels, axis=1)), np.argwhere(np.diff(labels, axis=0))
        ends = np.concatenate([upright[:, None] + [(0, 1), (1, 1)], level[:, None] + [(1, 0), (1, 1)]])
        runs = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(ends[..., ::-1].astype(float))))
        xy, run_of = shapely.get_coordinates(runs, return_index=True)
        # A staircase becomes the curve that it stands for. The ends stay, as other borders meet there.
        inner = np.flatnonzero(run_of[:-2] == run_of[2:]) + 1
        for _ in range(_SMOOTHING_ROUNDS):
            xy[inner] = (xy[inner - 1] + 2 * xy[inner] + xy[inner + 1]) / 4
        lines = shapely.linestrings((xy * (1, -1) + (raster.left_px, raster.top_px)) / raster.density, indices=run_of)
        return shapely.STRtree(shapely.simplify(lines, _COARSENESS / raster.density))


def by_color(patches: Geometries, colors: Ints) -> dict[int, shapely.Geometry]:
    return {color: shapely.coverage_union_all(patches[colors == color]) for color in np.unique(colors).tolist()}


def _absorb(patches: Geometries, colors: Ints, crumbs: Flags) -> None:
    """Each crumb takes the colour of the patch with which it shares most of its border, and then counts as that."""
    some, others = shapely.STRtree(patches).query(patches[crumbs], "touches")
    some = np.flatnonzero(crumbs)[some]
    shared = shapely.length(shapely.intersection(patches[some], patches[others]))
    pairs = np.c_[some, others][np.argsort(-shared)[: np.count_nonzero(shared)]]
    while len(ready := pairs[crumbs[pairs[:, 0]] & ~crumbs[pairs[:, 1]]]):
        crumb, patch = ready[np.unique(ready[:, 0], return_index=True)[1]].T
        colors[crumb], crumbs[crumb] = colors[patch], False
