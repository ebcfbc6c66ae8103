"""What a printer is given for one plate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import shapely

from jigsaw_fab.fabricate.body import Body, Recess
from jigsaw_fab.fabricate.loads import Load
from jigsaw_fab.fabricate.mesh import Mesh, extrude_regions
from jigsaw_fab.fabricate.meshing import mesh_body
from jigsaw_fab.fabricate.tray import Tray
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.fit import fit_region
from jigsaw_fab.geometry.flatten import to_lines
from jigsaw_fab.profile.machine import Profile
from jigsaw_fab.progress import Progress, silent, track

LETTER_DEPTH = 0.4
_TRAY_FLOOR = 1.6


@dataclass(frozen=True)
class Plate:
    profile: Profile
    bodies: list[Body]
    progress: Progress = silent

    @cached_property
    def meshes(self) -> list[Mesh]:
        if all(body.is_prism for body in self.bodies):
            return extrude_regions([body.outline for body in self.bodies], self.bodies[0].height)
        return [mesh_body(body) for body in track(self.bodies, "Meshing", self.progress)]


def pieces_plate(load: Load, progress: Progress, *, labelled: bool) -> Plate:
    bodies = [
        Body(name, outline, load.profile.thickness)
        for name, outline in zip(load.puzzle.ids, load.outlines, strict=True)
    ]
    return Plate(load.profile, bodies, progress)


def tray_plate(tray: Tray, profile: Profile) -> Plate:
    pocket = Recess(tray.pocket, profile.thickness)
    return Plate(profile, [Body("tray", fit_region(tray.outside, 0.01), _TRAY_FLOOR + profile.thickness, above=pocket)])


def groove(strokes: Sequence[Curve], width: float) -> shapely.Geometry:
    """Single-stroke lettering as an area."""
    return shapely.multilinestrings(to_lines(strokes, 0.02)).buffer(width / 2, quad_segs=3)
