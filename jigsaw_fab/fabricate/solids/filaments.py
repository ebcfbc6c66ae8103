"""The picture in plastic: a flush inlay for several filaments, or a stepped relief for one nozzle."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.fabricate.solids.body import Body
from jigsaw_fab.fabricate.solids.body_mesh import mesh_body, mesh_terraced, top_face
from jigsaw_fab.fabricate.solids.color_map import ColorMap
from jigsaw_fab.fabricate.solids.mesh import Mesh
from jigsaw_fab.fabricate.solids.surfaces import prism, weld
from jigsaw_fab.machines.profile import Profile

INLAY_DEPTH = 0.6  # mm: enough to hide the colour beneath
_RELIEF_STEP = 0.4
_OVERSHOOT = 0.2  # mm
_HAIR = 0.005  # mm: it keeps faces from lying exactly in each other
_TALL = 1000.0  # mm: above any piece


class Part(NamedTuple):
    """A watertight share of a body, and the filament that prints it, from 0."""

    mesh: Mesh
    filament: int = 0


class Change(NamedTuple):
    """Load this colour for the layer whose top is at this height."""

    height: float
    color: str


@dataclass(frozen=True)
class Painting:
    colors: ColorMap
    profile: Profile

    @property
    def is_inlay(self) -> bool:
        return self.profile.inlays

    @property
    def changes(self) -> list[Change]:
        """A relief starts in the first colour, and each further one stands a step higher."""
        if self.is_inlay:
            return []
        first = self.profile.thickness + self.profile.layer_height
        return [Change(round(first + k * self._step, 4), color) for k, color in enumerate(self.colors.palette[1:])]

    @property
    def mean_relief(self) -> float:
        return 0 if self.is_inlay else self._step * float(np.mean(np.asarray(self.colors.raster.image)))

    @property
    def _step(self) -> float:
        return self.profile.in_layers(_RELIEF_STEP)

    def parts(self, body: Body, shift: complex, turn: complex) -> list[Part]:
        if body.above:
            return self.parts_of_mesh(mesh_body(body), shift, turn)
        patches, colors = self.colors.paint(top_face(body), shift, turn)
        if not self.is_inlay:
            return [Part(mesh_terraced(body, patches, np.round(body.height + self._step * colors, 6)))]
        base, floor = self.colors.commonest, round(body.height - self.profile.in_layers(INLAY_DEPTH), 6)
        parts = [Part(mesh_terraced(body, patches, np.where(colors == base, body.height, floor)), base)]
        for color in sorted(set(colors.tolist()) - {base}):
            parts.append(
                Part(weld(prism(shapely.coverage_union_all(patches[colors == color]), floor, body.height)), color)
            )
        return parts

    def parts_of_mesh(self, mesh: Mesh, shift: complex, turn: complex) -> list[Part]:
        """The same for a solid of any form, by Boolean operations."""
        from jigsaw_fab.fabricate.solids.booleans import columns, from_mesh, to_mesh

        solid, top = from_mesh(mesh), self.profile.thickness
        # Patches that overshoot the piece leave no slivers along its sides.
        shadow = shapely.union_all(mesh.facets_from_above()).buffer(_OVERSHOOT).simplify(_OVERSHOOT / 2)
        patches, colors = self.colors.paint(shadow, shift, turn)
        areas = {color: shapely.coverage_union_all(patches[colors == color]) for color in sorted(set(colors.tolist()))}
        if not self.is_inlay:
            foot = top - self.profile.layer_height / 2
            on_top = solid.slice(top - _HAIR).offset(-_HAIR).extrude(_TALL)
            for color in filter(None, areas):
                solid += columns(areas[color].buffer(_HAIR), foot, top + self._step * color) ^ on_top
            return [Part(to_mesh(solid))]
        base, floor = self.colors.commonest, top - self.profile.in_layers(INLAY_DEPTH)
        parts = []
        for color, area in areas.items():
            if color != base:
                inlay, solid = solid.split(columns(area, floor, _TALL))
                parts += [] if inlay.is_empty() else [Part(to_mesh(inlay), color)]
        return [Part(to_mesh(solid), base), *parts]
