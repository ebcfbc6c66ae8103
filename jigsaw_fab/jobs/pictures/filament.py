"""The picture in plastic: a flush inlay for several filaments, or a stepped relief for one nozzle."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import shapely

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.nest.sheets import Sheet
from jigsaw_fab.fabricate.parts import Instruction, Part, Phase
from jigsaw_fab.fabricate.solids.body import Body
from jigsaw_fab.fabricate.solids.body_mesh import mesh_body, mesh_terraced, prism, top_face, weld
from jigsaw_fab.fabricate.solids.color_map import ColorMap
from jigsaw_fab.fabricate.solids.mesh import Mesh
from jigsaw_fab.fabricate.solids.shaped_picture import Change, ShapedPicture, Volume
from jigsaw_fab.formats.table import PLATES
from jigsaw_fab.geometry.polylines import Geometries
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.outputs import Output, png_output
from jigsaw_fab.jobs.pictures import PictureMethod, opened_first
from jigsaw_fab.jobs.previews import preview_of
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import remedy
from jigsaw_fab.options.fabrication import Settings

_INLAY_DEPTH = 0.6  # mm: enough to hide the colour beneath
_USUAL_COLORS = 4
_RELIEF_STEP = 0.4  # mm
_OVERSHOOT = 0.2  # mm
_HAIR = 0.005  # mm: it keeps faces from lying exactly in each other
_TALL = 1000.0  # mm: above any piece
_SWAPS = {
    "prusa": " The 3MF has these changes. With the STL, add each on the layer slider.",
    "bambu": " After slicing, right-click the layer slider at each and choose Add Pause. "
    "Change Filament does nothing without an AMS.",
    "plain": " Add a pause before each of those layers in the slicer.",
}


class _FilamentPicture(ShapedPicture):
    def __init__(self, colors: ColorMap, profile: Profile) -> None:
        self.colors, self.profile, self._step = colors, profile, profile.in_layers(_RELIEF_STEP)
        self.filaments, self.is_inlay = colors.palette, profile.inlays
        if self.is_inlay:
            self.depth = profile.in_layers(_INLAY_DEPTH)
        else:  # it starts in the first colour, and each further one stands a step higher
            first = profile.thickness + profile.layer_height
            self.changes = [Change(round(first + k * self._step, 4), each) for k, each in enumerate(colors.palette[1:])]

    def look(self, picture: Picture) -> Picture:
        return self.colors.as_picture(picture.size)

    def mean_height(self, pieces: Geometries) -> float:
        relief = 0 if self.is_inlay else self._step * float(np.mean(np.asarray(self.colors.raster.image)))
        return self.profile.thickness + relief

    def volumes(self, body: Body, pose: Pose) -> list[Volume]:
        if body.above:
            return self.volumes_of_mesh(mesh_body(body), pose)
        patches, colors = self.colors.paint(top_face(body), *pose)
        if not self.is_inlay:
            return [Volume(mesh_terraced(body, patches, np.round(body.height + self._step * colors, 6)))]
        base, floor = self.colors.commonest, round(body.height - self.depth, 6)
        volumes = [Volume(mesh_terraced(body, patches, np.where(colors == base, body.height, floor)), base)]
        for color in sorted(set(colors.tolist()) - {base}):
            volumes.append(
                Volume(weld(prism(shapely.coverage_union_all(patches[colors == color]), floor, body.height)), color)
            )
        return volumes

    def volumes_of_mesh(self, mesh: Mesh, pose: Pose) -> list[Volume]:
        """The same for a solid of any form, by Boolean operations."""
        from jigsaw_fab.fabricate.solids.booleans import columns, from_mesh, to_mesh

        solid, top = from_mesh(mesh), self.profile.thickness
        # Patches that overshoot the piece leave no slivers along its sides.
        shadow = shapely.union_all(mesh.facets_from_above()).buffer(_OVERSHOOT).simplify(_OVERSHOOT / 2)
        patches, colors = self.colors.paint(shadow, *pose)
        areas = {color: shapely.coverage_union_all(patches[colors == color]) for color in sorted(set(colors.tolist()))}
        if not self.is_inlay:
            foot = top - self.profile.layer_height / 2
            on_top = solid.slice(top - _HAIR).offset(-_HAIR).extrude(_TALL)
            for color in filter(None, areas):
                solid += columns(areas[color].buffer(_HAIR), foot, top + self._step * color) ^ on_top
            return [Volume(to_mesh(solid))]
        base, floor = self.colors.commonest, top - self.depth
        volumes = []
        for color, area in areas.items():
            if color != base:
                inlay, solid = solid.split(columns(area, floor, _TALL))
                volumes += [] if inlay.is_empty() else [Volume(to_mesh(inlay), color)]
        return [Volume(to_mesh(solid), base), *volumes]


class Filament(PictureMethod):
    machine = "fdm"

    def suits(self, profile: Profile) -> bool:
        return profile.can.extrudes

    def adapt(self, profile: Profile, settings: Settings) -> Profile:
        count = len(settings.colors) if isinstance(settings.colors, tuple) else settings.colors or _USUAL_COLORS
        if profile.inlays and 1 < profile.filaments < count:
            raise InputError(
                f"{profile.name} holds {profile.filaments} filaments, not {count}. "
                f"Use fewer, or {remedy(color_method='relief')}.",
                field="colors",
            )
        # A plain 3MF tells a slicer no filaments, and some slicers scatter its pieces.
        tells = profile.slicer != "plain"
        return opened_first(
            super().adapt(profile, settings), lambda name: tells and name in PLATES and PLATES[name].holds_filaments
        )

    def needs_wipe_tower(self, profile: Profile) -> bool:
        return profile.inlays

    def depth(self, profile: Profile) -> float:
        return profile.in_layers(_INLAY_DEPTH) * profile.inlays

    def apply(self, part: Part, work: MachineJob) -> Part:
        work.job.progress("Choosing colours", 0, 1)
        colors = ColorMap.of(part.sides[0].picture, work.settings.colors or _USUAL_COLORS, part.profile.nozzle)
        work.job.progress("Choosing colours", 1, 1)
        return replace(part, surface=_FilamentPicture(colors, part.profile))

    def outputs(self, sheet: Sheet, work: MachineJob) -> Iterator[Output]:
        if sheet is work.puzzle_sheets[-1]:
            yield png_output("colors-preview", partial(preview_of, work))

    def instructions(self, work: MachineJob) -> Iterator[Instruction]:
        return (Instruction(Phase.AFTER, text) for text in _steps(work.puzzle.surface, work.profile))


def _steps(picture: ShapedPicture | None, profile: Profile) -> Iterator[str]:
    assert picture
    if not picture.is_inlay:
        changes = "; ".join(f"to {color} for the layer at {height:g} mm" for height, color in picture.changes)
        yield f"Start with {picture.filaments[0]}. Swap the spool {changes or 'nowhere'}.{_SWAPS[profile.slicer]}"
        return
    yield "Load " + ", ".join(f"{color} as filament {k}" for k, color in enumerate(picture.filaments, 1)) + "."
    if "stl" in profile.formats:
        when = "A plain 3MF names no filaments, so" if profile.slicer == "plain" else "If the 3MF's are dropped,"
        yield f"{when} open a plate's -color-N.stl files together, as one object, and give each its filament."
    if profile.wipe_tower:
        left, bottom, right, top = profile.wipe_tower
        yield f"Put the wipe tower, turned if need be, within x {left:g} to {right:g}, y {bottom:g} to {top:g}."


METHOD = Filament()
