"""A model as the shape of the pieces: each is the model within its own walls, on a base if it needs one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
import shapely.ops
from PIL import Image, ImageColor

from jigsaw_fab.artwork.models.model import HEIGHT_MAP_ENDINGS
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.design.models import LaidModel
from jigsaw_fab.errors import UnavailableError
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.solids.body import Body, load_kernel
from jigsaw_fab.fabricate.solids.body_mesh import mesh_body
from jigsaw_fab.fabricate.solids.mesh import Mesh
from jigsaw_fab.fabricate.solids.relief import HeightField, relief_mesh
from jigsaw_fab.fabricate.solids.shaped_picture import Change, ShapedPicture, Volume
from jigsaw_fab.geometry.polylines import Geometries, to_lines, to_polygon, to_polygons
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.spools import Spool
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle

if TYPE_CHECKING:
    from jigsaw_fab.artwork.models.height_maps import HeightMap
    from jigsaw_fab.artwork.models.solids import Solid

_ABOVE = 1.0  # mm by which a piece's walls reach over the model
_SUNK = 0.0173  # mm of the model that lie in its base, so that the two are one
_MOST_POINTS = 1.2e6  # of a terrain's surface: a large one is meshed more coarsely than the nozzle
_CORNER, _NEARLY = 0.15, 0.95  # of a joint, at each end, that holds nothing; and of a wall, for rounding
_FULL_LIGHT = 225  # the grey of a level top in its shading
_MOSTLY_THICK = 0.3  # of a model may be too thin for the pockets in its back, before it gets a base


class ModelSurface(ShapedPicture):
    def __init__(self, laid: LaidModel, profile: Profile, spools: Sequence[Spool]) -> None:
        """The spools are bands of equal height, from the lowest up."""
        self.laid, self.model, self.profile, self.spools = laid, laid.model, profile, spools
        self.is_exact = laid.model.exact is not None
        levels = np.linspace(laid.base, laid.height, len(spools) + 1)[1:-1].tolist()
        tops = (round(profile.in_layers(level) + profile.layer_height, 4) for level in levels)
        by_top = dict(zip(tops, self.filaments[1:], strict=True))  # of two changes in one layer, the later counts
        self.changes = [Change(*each) for each in by_top.items()]
        self.swaps = len(self.changes)

    def mean_height(self, pieces: Geometries) -> float:
        return self.laid.base + self.laid.upward_scale * self.laid.model.mean_height

    def look(self, picture: Picture) -> Picture:
        """That is the model's own shading."""
        colors = [*(self.filaments[:1] or [self.profile.material_color]), *(each.color for each in self.changes)]
        bands = np.zeros(picture.image.size[::-1], np.uint8)
        if self.changes:
            starts = [each.height - self.profile.layer_height for each in self.changes]
            found = np.searchsorted(starts, np.nan_to_num(self.laid.tops(picture.density))).astype(np.uint8)
            bands = np.asarray(Image.fromarray(found).resize(picture.image.size, Image.Resampling.NEAREST))
        tints = np.array(list(map(ImageColor.getrgb, colors)))[bands]
        shaded = tints * (np.asarray(picture.image) / _FULL_LIGHT)
        return replace(picture, image=Image.fromarray(shaded.clip(0, 255).astype(np.uint8)))

    def solid(self, body: Body) -> Any:
        raise UnavailableError(f"{self.laid.model.name} is not a CAD solid, so its pieces are only meshes.")

    def _tall(self, body: Body) -> Body:
        return replace(body, height=self.laid.height + _ABOVE, bevel=None, above=())


class _Terrain(ModelSurface, HeightField):
    model: "HeightMap"

    def volumes(self, body: Body, pose: Pose) -> list[Volume]:
        return super().volumes(self._tall(body), pose)

    def mesh_over(self, face: shapely.Polygon, pose: Pose) -> Mesh:
        """As finely as the nozzle shows, or as the map knows."""
        laid, model = self.laid, self.model
        pixel = laid.scale * model.size[0] / model.heights.shape[1]
        finest = math.sqrt(math.prod(laid.plan.size) / _MOST_POINTS)
        step = max(self.profile.nozzle, min(pixel, 2 * self.profile.nozzle), finest)

        def heights(points: np.ndarray, _: np.ndarray) -> np.ndarray:
            own = (pose.undo(points) - laid.corner) / laid.scale
            return laid.base + laid.upward_scale * model.heights_at(own.real, own.imag, step / laid.scale)

        return relief_mesh(face, step, heights)


class _Carving(ModelSurface):
    model: "Solid"

    def volumes_of_all(self, placed: Sequence[tuple[Body, Pose]]) -> Iterator[list[Volume]]:
        from jigsaw_fab.fabricate.solids.booleans import from_mesh, to_mesh
        from jigsaw_fab.fabricate.solids.carving import carved, in_one_body

        laid, at_home = self.laid, [self._tall(body.placed(*pose.undone)) for body, pose in placed]
        whole = self.model.body.scale((laid.scale, laid.scale, laid.upward_scale)).translate(self._shift)
        cut = carved(whole, list(map(mesh_body, at_home)), to_polygons([body.outline for body in at_home]))
        for parts, body, (_, pose) in zip(cut, at_home, placed, strict=True):
            parts += [mesh_body(replace(body, height=laid.base))] if laid.base else []
            piece = in_one_body(list(map(from_mesh, parts))).rotate((0, 0, float(np.angle(pose.turn, deg=True))))
            yield [Volume(to_mesh(piece.translate((pose.shift.real, pose.shift.imag, 0))))]

    def solid(self, body: Body) -> Any:
        if not self.is_exact:
            return super().solid(body)
        kernel = load_kernel()
        piece = self._exact.intersect(kernel.solid_of(self._tall(body)))
        if self.laid.base:
            piece = kernel.solid_of(replace(self._tall(body), height=self.laid.base)).fuse(piece).clean()
        if len(solids := piece.Solids()) != 1 or not solids[0].isValid():
            raise UnavailableError(
                f"the cut leaves the piece {body.name} in parts, which only the meshes hold together."
            )
        return solids[0]

    @cached_property
    def _exact(self) -> Any:
        return load_kernel().scaled(self.model.exact, self.laid.scale, self.laid.upward_scale, self._shift)

    @property
    def _shift(self) -> tuple[float, float, float]:
        return self.laid.corner.real, self.laid.corner.imag, max(self.laid.base - _SUNK, 0)


def surface_of(
    saved: SavedPuzzle, profile: Profile, spools: Sequence[Spool] = (), *, has_sockets: bool = False
) -> ModelSurface:
    """It gets a base, as thick as the machine's pieces, unless its own material holds."""
    laid, outline = LaidModel.of(saved.plan, saved.files), to_polygon(saved.tiling.outline)
    is_weak = not _holds(saved.tiling, laid.thin(outline), profile.wall_needed)
    if is_weak or (has_sockets and laid.thin(outline, profile.thickness).area > _MOSTLY_THICK * outline.area):
        laid = laid.on_base(profile.thickness)
    return (_Terrain if laid.model.name.lower().endswith(HEIGHT_MAP_ENDINGS) else _Carving)(laid, profile, spools)


def _holds(tiling: Tiling, thin: shapely.Geometry, wall: float) -> bool:
    """Whether the joints and the walls are sound in what is left. A cut may pass through a hole beside a joint."""
    joints = to_lines([edge.curve for edge in tiling.inner_edges if edge.locked] or [tiling.outline[0]])
    holding = [
        shapely.ops.substring(line, _CORNER, 1 - _CORNER, normalized=True) for line in joints if not line.is_closed
    ]
    pieces = tiling.polygons[shapely.dwithin(tiling.polygons, thin, wall)]
    left = shapely.difference(pieces, thin)
    before, after = (shapely.get_num_geometries(shapely.buffer(each, -_NEARLY * wall / 2)) for each in (pieces, left))
    is_whole = (
        (after == before) & (shapely.get_num_geometries(left) == 1) & (shapely.area(left) > shapely.area(pieces) / 2)
    )
    return bool(is_whole.all() and not shapely.dwithin(thin, holding, _NEARLY * wall).any())
