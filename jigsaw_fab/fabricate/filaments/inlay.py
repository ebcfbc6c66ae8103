"""A drawing as flush areas of one filament each, deep enough to hide the body."""

from collections.abc import Sequence

import numpy as np

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.filaments.color_map import ColorMap, by_color
from jigsaw_fab.fabricate.filaments.optics import as_srgb, colors_of, covered
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.solids.body import Body
from jigsaw_fab.fabricate.solids.body_mesh import mesh_body, mesh_terraced, prism, top_face, weld
from jigsaw_fab.fabricate.solids.mesh import Mesh
from jigsaw_fab.fabricate.solids.shaped_picture import ShapedPicture, Volume
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.spools import Spool

DEPTH = 0.6  # mm
_TALL = 1000.0  # mm: above any piece


class Inlay(ShapedPicture):
    is_inlay = True

    def __init__(self, areas: ColorMap, spools: Sequence[Spool], profile: Profile) -> None:
        self.areas, self.spools, self.profile, self.depth = areas, spools, profile, profile.in_layers(DEPTH)
        self.body = int(np.bincount(areas.labels.ravel()).argmax())
        self.swaps = (len(areas.used) - 1) * round(self.depth / profile.layer_height)
        self.inner_walls = 2 * self.depth * areas.border_share

    def look(self, picture: Picture) -> Picture:
        colors = covered(colors_of(self.spools)[self.body], self.spools, np.arange(len(self.spools)), self.depth)
        return self.areas.canvas.as_picture(as_srgb(colors)[self.areas.labels])

    def volumes(self, body: Body, pose: Pose) -> list[Volume]:
        if body.above:
            return self.volumes_of_mesh(mesh_body(body), pose)
        (patches, colors), floor = self.areas.paint(top_face(body), pose), round(body.height - self.depth, 6)
        volumes = [Volume(mesh_terraced(body, patches, np.where(colors == self.body, body.height, floor)), self.body)]
        inlays = by_color(patches[colors != self.body], colors[colors != self.body])
        return volumes + [Volume(weld(prism(area, floor, body.height)), color) for color, area in inlays.items()]

    def volumes_of_mesh(self, mesh: Mesh, pose: Pose) -> list[Volume]:
        """By Boolean operations."""
        from jigsaw_fab.fabricate.solids.booleans import columns, from_mesh, to_mesh

        solid, volumes = from_mesh(mesh), list[Volume]()
        for color, area in self.areas.areas_over(mesh, pose).items():
            if color != self.body:
                inlay, solid = solid.split(columns(area, self.profile.thickness - self.depth, _TALL))
                volumes += [] if inlay.is_empty() else [Volume(to_mesh(inlay), color)]
        return [Volume(to_mesh(solid), self.body), *volumes]
