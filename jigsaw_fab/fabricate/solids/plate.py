"""What a printer is given for one plate."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from jigsaw_fab.fabricate.arrange.loads import Load
from jigsaw_fab.fabricate.engraving import Engraved
from jigsaw_fab.fabricate.solids.body import Body, Loops, Recess, Slope
from jigsaw_fab.fabricate.solids.body_mesh import mesh_body
from jigsaw_fab.fabricate.solids.filaments import Painting, Part
from jigsaw_fab.fabricate.solids.lithophane import Lithophane
from jigsaw_fab.fabricate.solids.mesh import Mesh, extrude_regions
from jigsaw_fab.fabricate.solids.recesses import (
    LETTER_DEPTH,
    groove,
    groove_width,
    printable,
    with_engraving,
    with_labels,
)
from jigsaw_fab.fabricate.tray import Tray
from jigsaw_fab.geometry.arc_fit import fit_region
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.progress import Progress, silent, track

_TRAY_FLOOR = 1.6  # mm
_FIT = 0.01  # mm between a tray and its arcs
_BLANK = Engraved()

Hook = Callable[[str, Any], Any]
"""From a piece's id and its CadQuery solid to the solid that is to be printed."""


@dataclass(frozen=True)
class Plate:
    profile: Profile
    bodies: list[Body]
    progress: Progress = silent
    painting: Painting | None = None
    lithophane: Lithophane | None = None
    paint: Callable[[int], list[Part]] | None = None  # a body's parts, where there is either of those
    solids: Sequence[Any] = ()  # CadQuery's, where a hook has changed the bodies
    solid_meshes: Sequence[Mesh] = ()

    @cached_property
    def parts(self) -> list[list[Part]]:
        """Each body's meshes, one for each filament in it."""
        if self.paint:
            return [self.paint(index) for index in track(range(len(self.bodies)), "Adding the picture", self.progress)]
        return [[Part(mesh)] for mesh in self.meshes()]

    def meshes(self) -> Iterable[Mesh]:
        """Each body whole: with its relief, but without an inlay's inner faces."""
        if self.paint and not self.palette:
            return [part.mesh for [part] in self.parts]
        if self.solid_meshes:
            return self.solid_meshes
        if all(body.is_prism for body in self.bodies):
            # These are quick to make again, and a large puzzle's would fill the memory.
            return extrude_regions([body.outline for body in self.bodies], self.bodies[0].height)
        return self._shaped_meshes

    @cached_property
    def _shaped_meshes(self) -> list[Mesh]:
        return [mesh_body(body) for body in track(self.bodies, "Meshing", self.progress)]

    @property
    def palette(self) -> list[str]:
        """The colour of each filament, where the plate has several at once."""
        return self.painting.colors.palette if self.painting and self.painting.is_inlay else []


def bodies_in_place(tiling: Tiling, profile: Profile, engraved: Engraved) -> list[Body]:
    """Each piece as the machine leaves it, where it lies in the puzzle."""
    bodies = _bodies(tiling.ids, offset_regions(tiling.regions, -profile.play / 2), profile)
    return with_engraving(bodies, engraved, profile)


def _bodies(ids: Sequence[str], outlines: Sequence[Loops], profile: Profile) -> list[Body]:
    chamfers, bevels = (
        [Slope(face, size) for face in offset_regions(outlines, -size)] if size else [None] * len(ids)
        for size in (profile.chamfer, profile.bevel)
    )
    return [
        Body(name, outline, profile.thickness, chamfer, bevel)
        for name, outline, chamfer, bevel in zip(ids, outlines, chamfers, bevels, strict=True)
    ]


def pieces_plate(
    load: Load,
    picture: Painting | Lithophane | None,
    progress: Progress,
    *,
    labelled: bool,
    engraved: Engraved = _BLANK,
) -> Plate:
    """Nothing is sunk into a lithophane, as it would shine through."""
    profile = load.profile
    bodies = _bodies(load.tiling.ids, load.compensated, profile)
    if not isinstance(picture, Lithophane):
        bodies = with_engraving(bodies, engraved, profile)
        bodies = with_labels(bodies, profile) if labelled else bodies
    bodies = [body.placed(*pose) for body, pose in zip(bodies, load.poses, strict=True)]
    if not picture:
        return Plate(profile, bodies, progress)
    plate = Plate(profile, bodies, progress, paint=lambda k: picture.parts(bodies[k], *load.poses[k]))
    return replace(plate, lithophane=picture) if isinstance(picture, Lithophane) else replace(plate, painting=picture)


def tray_plate(tray: Tray, profile: Profile) -> Plate:
    outside, floor = fit_region(tray.outside, _FIT), profile.in_layers(_TRAY_FLOOR)
    if tray.has_frame:
        height = round(floor + profile.thickness, 6)
        return Plate(profile, [Body("tray", outside, height, above=Recess(tray.pocket, profile.thickness))])
    guides = Recess(groove(tray.guides, groove_width(profile)), profile.in_layers(LETTER_DEPTH))
    below = Recess(printable(tray.underside, profile), guides.depth) if tray.underside else None
    return Plate(profile, [Body("base", outside, floor, below=below, above=guides if tray.guides else None)])
