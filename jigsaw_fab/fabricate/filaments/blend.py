"""A photo as flat stacks of thin layers, which tint each other. It needs a printer with several filaments."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.artwork.photos.patches import cheapest_patches
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.filaments.color_map import ColorMap, by_color
from jigsaw_fab.fabricate.filaments.optics import as_srgb, colors_of, covered
from jigsaw_fab.fabricate.filaments.tones import Tones, best_spools, dark_to_light
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.solids.body import Body
from jigsaw_fab.fabricate.solids.body_mesh import mesh_body, prism, snapped, top_face, weld
from jigsaw_fab.fabricate.solids.mesh import Mesh, concatenate
from jigsaw_fab.fabricate.solids.shaped_picture import ShapedPicture, Volume
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.spools import Spool

_LAYERS = 5  # a sixth gains under 0.3 in ΔE
_MOST_STACKS, _MOST_TRIED = 70_000, 4_000  # that are searched for the picture; and for each set of spools
_CHROMA = 0.6  # in the choice of spools: a dull white is noticed sooner than a hue that is off
_THRIFT = 0.4  # ΔE that a layer must gain to differ from the body: it saves islands that nobody would see
_BITE = 2e-4  # mm by which a layer reaches into the one below, so that no two faces lie in each other


class Blend(ShapedPicture):
    is_inlay = is_tinted = True

    def __init__(self, tones: Tones, spools: Sequence[Spool], profile: Profile) -> None:
        self.spools, self.profile, self.body = spools, profile, spools.index(dark_to_light(spools)[-1])
        self.layers = self._chosen_layers(tones)  # from the lowest up
        self.depth = round(len(self.layers) * profile.layer_height, 6)
        self.swaps = sum(len(layer.used) - 1 for layer in self.layers)
        self.inner_walls = 2 * profile.layer_height * sum(layer.border_share for layer in self.layers)

    @staticmethod
    def spools_for(tones: Tones, shelf: Sequence[Spool], count: int, layer: float) -> tuple[Spool, ...]:
        return best_spools(shelf, count, lambda spools: tones.error(_stacks(spools, layer, _MOST_TRIED), _CHROMA))

    def _chosen_layers(self, tones: Tones) -> list[ColorMap]:
        """From the top down. Each is made printable first, so that those below it make up for what that changed."""
        count, stacks = len(self.spools), _stacks(self.spools, self.profile.layer_height, _MOST_STACKS)
        extra = np.where(np.arange(count) == self.body, 0, _THRIFT).astype(np.float32)
        least = [tones.distances(stacks)]  # for each start of a stack and each tone, the error of its best ending
        while len(least[0]) > 1:
            options = least[0].reshape(-1, count, len(tones.colors))
            options += extra[:, None]
            least.insert(0, options.min(axis=1))
        start, layers = np.zeros(tones.pixels.shape, int), list[ColorMap]()
        for errors in least[1:]:
            costs = [errors[start * count + each, tones.pixels] ** 2 for each in range(count)]
            layers.insert(0, tones.canvas.mapped(cheapest_patches(costs, tones.canvas.nozzle_px)))
            start = start * count + layers[0].labels
        return layers

    def look(self, picture: Picture) -> Picture:
        colors = colors_of(self.spools)[self.body]
        for layer in self.layers:
            colors = covered(colors, self.spools, layer.labels, self.profile.layer_height)
        return self.layers[0].canvas.as_picture(as_srgb(colors))

    def volumes(self, body: Body, pose: Pose) -> list[Volume]:
        if body.above or body.bevel:
            return self.volumes_of_mesh(mesh_body(body), pose)
        face = top_face(body)
        return self._layered(mesh_body(replace(body, height=round(body.height - self.depth, 6))), lambda _: face, pose)

    def volumes_of_mesh(self, mesh: Mesh, pose: Pose) -> list[Volume]:
        """Each layer is the solid's section half-way up it, as a slicer takes it."""
        from jigsaw_fab.fabricate.solids.booleans import from_mesh, section, to_mesh

        solid, top = from_mesh(mesh), self.profile.thickness
        rest = solid.trim_by_plane((0, 0, -1), self.depth - top)
        if solid.bounding_box()[5] > top + self.profile.layer_height / 2:
            rest += solid.trim_by_plane((0, 0, 1), top - _BITE)
        return self._layered(to_mesh(rest), lambda level: snapped(section(solid, level)), pose)

    def _layered(self, rest: Mesh, section_at: Callable[[float], shapely.Geometry], pose: Pose) -> list[Volume]:
        step, shells = self.profile.layer_height, {self.body: [rest]}
        for index, layer in enumerate(self.layers):
            floor = round(self.profile.thickness - self.depth + index * step, 6)
            for face in polygons_of(section_at(floor + step / 2)):
                for color, area in by_color(*layer.paint(face, pose)).items():
                    shells.setdefault(color, []).append(weld(prism(area, floor - _BITE, round(floor + step, 6))))
        return [Volume(concatenate(some), color) for color, some in shells.items()]


def _stacks(spools: Sequence[Spool], layer: float, most: int) -> Floats:
    """The colour of every stack on a body of the lightest spool. Its number has a digit a layer, the top first."""
    colors = colors_of(dark_to_light(spools)[-1:])
    for _ in range(min(_LAYERS, int(math.log(most, max(len(spools), 2))))):
        colors = covered(colors, spools, np.arange(len(spools))[:, None], layer).reshape(-1, 3)
    return colors
