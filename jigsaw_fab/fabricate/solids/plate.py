"""What a printer is given for one plate."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

from jigsaw_fab.fabricate.engraving import Engraved
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.nest.sheets import Sheet
from jigsaw_fab.fabricate.solids.body import Body, Loops, Slope
from jigsaw_fab.fabricate.solids.body_mesh import mesh_body
from jigsaw_fab.fabricate.solids.mesh import Mesh, extrude_regions
from jigsaw_fab.fabricate.solids.recesses import with_engraving, with_labels
from jigsaw_fab.fabricate.solids.shaped_picture import Change, ShapedPicture, Volume
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.progress import Progress, silent, track

Hook = Callable[[str, Any], Any]
"""From a piece's id and its CadQuery solid to the solid that is to be printed."""


@dataclass(frozen=True)
class Plate:
    profile: Profile
    bodies: list[Body]
    progress: Progress = silent
    pictures: Sequence[tuple[ShapedPicture, Pose]] = ()  # for each body, or for none
    solids: Sequence[Any] = ()  # CadQuery's, where a hook has changed the bodies
    solid_meshes: Sequence[Mesh] = ()

    @cached_property
    def volumes(self) -> list[list[Volume]]:
        """Each body's meshes, one for each filament in it."""
        if not self.pictures:
            return [[Volume(mesh)] for mesh in self.meshes()]
        if self.solid_meshes:
            pairs = zip(self.pictures, self.solid_meshes, strict=True)
            made: Iterator[list[Volume]] = (each.volumes_of_mesh(mesh, pose) for (each, pose), mesh in pairs)
        else:
            groups = groupby(zip(self.pictures, self.bodies, strict=True), lambda pair: pair[0][0])
            made = (
                one for each, some in groups for one in each.volumes_of_all([(body, pose) for (_, pose), body in some])
            )
        return [next(made) for _ in track(self.bodies, "Shaping the pieces", self.progress)]

    @property
    def is_exact(self) -> bool:
        """Whether its solids are more than its bodies say."""
        return bool(self.solids) or any(each.is_exact for each, _ in self.pictures)

    def meshes(self) -> Iterable[Mesh]:
        """Each body whole: with its relief, but without an inlay's inner faces."""
        if self.pictures and not self.palette:
            return [volume.mesh for [volume] in self.volumes]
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
    def palette(self) -> Sequence[str]:
        """The colour of each filament, where the plate has several at once."""
        return next((picture.filaments for picture, _ in self.pictures if picture.is_inlay), ())

    @property
    def changes(self) -> Sequence[Change]:
        return next((picture.changes for picture, _ in self.pictures), ())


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


def plate_of(sheet: Sheet, progress: Progress) -> Plate:
    bodies, pictures = list[Body](), list[tuple[ShapedPicture, Pose]]()
    for placement in sheet.placements:
        part, poses = placement.part, placement.poses
        plain = zip(placement.pieces, _bodies(placement.tiling.ids, placement.compensated, part.profile), strict=True)
        own = [replace(body, above=part.pockets, below=part.sockets.get(piece, ())) for piece, body in plain]
        own = with_engraving(own, part.engraved, part.profile)
        own = with_labels(own, part.profile, part.hollow) if part.is_labelled else own
        bodies += [body.placed(*pose) for body, pose in zip(own, poses, strict=True)]
        pictures += [(part.surface, pose) for pose in poses] if part.surface else []
    return Plate(sheet.profile, bodies, progress, pictures)
