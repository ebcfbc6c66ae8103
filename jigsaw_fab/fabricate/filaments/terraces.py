"""A picture from one nozzle: the filament changes with height, so each height has one colour."""

import itertools
from collections.abc import Sequence

import numpy as np
import shapely

from jigsaw_fab.artwork.photos.lab import linear_to_lab
from jigsaw_fab.artwork.photos.patches import printable_levels
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.filaments.color_map import ColorMap
from jigsaw_fab.fabricate.filaments.optics import as_srgb, colors_of, covered
from jigsaw_fab.fabricate.filaments.tones import Tones, best_spools
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.solids.body import Body
from jigsaw_fab.fabricate.solids.body_mesh import mesh_body, mesh_terraced, top_face
from jigsaw_fab.fabricate.solids.mesh import Mesh
from jigsaw_fab.fabricate.solids.shaped_picture import Change, ShapedPicture, Volume
from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.geometry.polylines import Geometries
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.spools import Spool

_FLAT_STEP = 0.4  # mm from one of a drawing's colours to the next
_MOST_LAYERS, _LEAST_GAIN = 8, 2.0  # of one filament in a photo; and the ΔE that each must add
_CHROMA = 0.3  # a few colours in a row cannot follow a photo's hues, but can follow its tones
_HAIR = 0.005  # mm: it keeps faces from lying exactly in each other
_TALL = 1000.0  # mm: above any piece


class Terraces(ShapedPicture):
    def __init__(
        self, steps: ColorMap, spools: Sequence[Spool], bands: Sequence[int], levels: Sequence[int], profile: Profile
    ) -> None:
        """`bands` has the layers of each spool after the first, and `levels` those under each of the map's steps."""
        self.steps, self.spools, self.profile, self.is_tinted = steps, spools, profile, steps.is_stepped
        self.colors = _ramp(spools, bands, profile.layer_height)[list(levels)]
        self.rises = profile.layer_height * np.array(levels)
        self.rise = round(float(self.rises[steps.labels.max()]), 6)
        starts = (profile.thickness + profile.layer_height * each for each in itertools.accumulate(bands, initial=1))
        self.changes = [Change(round(z, 4), spool.color) for z, spool in zip(starts, spools[1:], strict=False)]
        self.swaps, self.inner_walls = len(self.changes), profile.layer_height * steps.border_share

    @classmethod
    def of_drawing(cls, areas: ColorMap, spools: Sequence[Spool], profile: Profile) -> "Terraces":
        """A step for each spool."""
        band = round(profile.in_layers(_FLAT_STEP) / profile.layer_height)
        return cls(areas, spools, [band] * (len(spools) - 1), range(0, band * len(spools), band), profile)

    @classmethod
    def of_photo(cls, tones: Tones, spools: Sequence[Spool], profile: Profile) -> "Terraces":
        """A step for each layer. The changes depend on the spools alone, so several puzzles can share a plate."""
        bands = _bands(spools, profile.layer_height)
        errors = tones.distances(_ramp(spools, bands, profile.layer_height), _CHROMA)
        levels = printable_levels(errors.argmin(axis=0)[tones.pixels], tones.canvas.nozzle_px)
        return cls(ColorMap(tones.canvas, levels, is_stepped=True), spools, bands, range(len(errors)), profile)

    @staticmethod
    def spools_for(tones: Tones, shelf: Sequence[Spool], count: int, layer: float) -> tuple[Spool, ...]:
        return best_spools(shelf, count, lambda some: tones.error(_ramp(some, _bands(some, layer), layer), _CHROMA))

    def look(self, picture: Picture) -> Picture:
        return self.steps.canvas.as_picture(as_srgb(self.colors)[self.steps.labels])

    def mean_height(self, pieces: Geometries) -> float:
        return self.profile.thickness + float(self.rises[self.steps.labels].mean())

    def volumes(self, body: Body, pose: Pose) -> list[Volume]:
        if body.above:
            return self.volumes_of_mesh(mesh_body(body), pose)
        patches, steps = self.steps.paint(top_face(body), pose)
        return [Volume(mesh_terraced(body, patches, np.round(body.height + self.rises[steps], 6)))]

    def volumes_of_mesh(self, mesh: Mesh, pose: Pose) -> list[Volume]:
        """By Boolean operations."""
        from jigsaw_fab.fabricate.solids.booleans import columns, from_mesh, to_mesh

        solid, top = from_mesh(mesh), self.profile.thickness
        foot, on_top = top - self.profile.layer_height / 2, solid.slice(top - _HAIR).offset(-_HAIR).extrude(_TALL)
        for step, area in self.steps.areas_over(mesh, pose).items():
            if step:
                solid += columns(shapely.buffer(area, _HAIR, quad_segs=1), foot, top + self.rises[step]) ^ on_top
        return [Volume(to_mesh(solid))]


def _ramp(spools: Sequence[Spool], bands: Sequence[int], layer: float) -> Floats:
    """The body's colour, and that on top of each layer."""
    colors = [colors_of(spools[:1])]
    for index, count in enumerate(bands, 1):
        colors.append(covered(colors[-1][-1], spools, index, layer * np.arange(1, count + 1)))
    return np.concatenate(colors)


def _bands(spools: Sequence[Spool], layer: float) -> list[int]:
    """Each spool is laid for as long as another layer of it shows."""
    bands, below = list[int](), colors_of(spools)[0]
    for index in range(1, len(spools)):
        colors = covered(below, spools, index, layer * np.arange(_MOST_LAYERS + 1))
        bands.append(max(int((np.linalg.norm(np.diff(linear_to_lab(colors), axis=0), axis=1) > _LEAST_GAIN).sum()), 1))
        below = colors[bands[-1]]
    return bands
