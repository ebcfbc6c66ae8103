"""A model on the puzzle's plane: where it lies, where it is too thin for a joint, and how it looks."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np
import scipy
import shapely
from PIL import Image

from jigsaw_fab.artwork.models.model import Model
from jigsaw_fab.artwork.models.reading import read_model
from jigsaw_fab.artwork.photos.photo import Photo
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.sources import Files, Sources
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.areas import opened, polygons_of, transformed
from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.messages import option_ref, remedy

SHADED = ".shaded"  # ends the name of a model's own picture
JOINT_HEIGHT = 2.0  # mm of material, from the bed up, that a joint needs
_RIM, _HAIR = 8.0, 0.2  # mm along the border where a rounded edge does no harm; and of a gap that is only rounding
_MOST_THIN, _WIDEST_THIN = 0.2, 1.2  # of the puzzle, and pitches: more cannot be kept clear of
_DENSITY, _MOST_PX = 6, 2400  # pixels to a millimetre of its picture, and along that
_LAMP = np.array([-0.55, 0.55, 0.63])
_SHADOW, _HOLLOW, _GROUND = 0.3, 0.25, 90  # the light in full shade; what a hollow loses; and the grey under a hole
_STEEPEST = 4.0  # mm of rise for each of run, that are shaded


@dataclass(frozen=True, eq=False)
class LaidModel:
    model: Model
    plan: Plan
    base: float = 0  # mm by which it is lifted

    @classmethod
    def of(cls, plan: Plan, files: Files) -> "LaidModel":
        from jigsaw_fab.artwork.cuts.geographic import MAP_ENDINGS, read_map

        for name in (name for name in (plan.model, plan.cuts) if name and name not in files):
            raise InputError(f"The file {name} is not with this puzzle. Put it back in its folder sources.")
        assert plan.model
        is_mapped = plan.cuts and plan.cuts.lower().endswith(MAP_ENDINGS)
        earth = read_map(files[plan.cuts], plan.cuts).earth if plan.cuts and is_mapped else None
        return cls(read_model(files[plan.model], plan.model, earth), plan)

    @property
    def corner(self) -> complex:
        assert self.plan.model_box
        return complex(*self.plan.model_box[:2])

    @property
    def scale(self) -> float:
        assert self.plan.model_box
        return (self.plan.model_box[2] - self.plan.model_box[0]) / self.model.size[0]

    @property
    def height(self) -> float:
        return self.plan.height or self.base + self.scale * self.model.size[2]

    @property
    def upward_scale(self) -> float:
        return (self.height - self.base) / self.model.size[2]

    def on_base(self, base: float) -> "LaidModel":
        if self.plan.height and self.plan.height <= base:
            raise InputError(
                f"{option_ref('height')} leaves nothing above the base of {base:g} mm. "
                f"Use {remedy(height=math.ceil(3 * base))}."
            )
        return replace(self, base=base)

    def thin(self, outline: shapely.Geometry, height: float = JOINT_HEIGHT) -> shapely.Geometry:
        """Where it is not solid from the bed up to that height, without a base."""
        standing = transformed(self.model.standing(height / self.upward_scale), self.corner, self.scale)
        inner = outline.buffer(-min(self.height, _RIM))
        missing = polygons_of(opened(outline - standing, _HAIR))
        return shapely.MultiPolygon([each for each in missing if inner.is_empty or each.intersects(inner)])

    def tops(self, density: float) -> Floats:
        """In millimetres, for each pixel of the puzzle's picture from its top row down. NaN where there is nothing."""
        x, y = ((np.arange(max(round(side * density), 2)) + 0.5) / density for side in self.plan.size)
        own = self.model.tops((x - self.corner.real) / self.scale, (y - self.corner.imag) / self.scale)
        return self.base + self.upward_scale * (np.nan_to_num(own) if self.base else own)[::-1]

    def shaded(self) -> tuple[str, Photo]:
        """From above, and lit from the upper left. With its name."""
        tops = self.tops(density := min(_DENSITY, _MOST_PX / max(self.plan.size)))
        levels = np.nan_to_num(tops)
        down, right = (
            each.clip(-_STEEPEST, _STEEPEST)
            for each in np.gradient(scipy.ndimage.gaussian_filter(levels, 0.6), 1 / density)
        )
        lit = (_LAMP[2] - right * _LAMP[0] + down * _LAMP[1]) / np.sqrt(1 + right**2 + down**2) / (1.25 * _LAMP[2])
        sunk = (scipy.ndimage.uniform_filter(levels, round(8 * density)) - levels).clip(0) / (1 + 0.1 * self.height)
        light = (
            (_SHADOW + (1 - _SHADOW) * lit.clip(0, 1))
            * (1 - _HOLLOW * np.tanh(sunk))
            * (0.85 + 0.15 * levels / self.height)
        )
        image = Image.fromarray(np.where(np.isnan(tops), _GROUND, 255 * light.clip(0, 1)).astype(np.uint8)).convert(
            "RGB"
        )
        image.save(png := io.BytesIO(), "PNG", compress_level=1)
        return PurePath(self.model.name).stem + SHADED, Photo(image, png.getvalue(), None)


def with_model_laid(plan: Plan, sources: Sources, shown: Sequence[float] | None) -> Plan:
    """The puzzle is that part of its model. Otherwise the model covers the puzzle, as a photo would."""
    if not (model := sources.model):
        return plan
    sides = np.array(model.size[:2])
    if shown:
        scale = plan.size[0] / (shown[2] - shown[0])
        corner = -scale * np.array(shown[:2])
    else:
        scale = max(plan.size / sides)
        scale = 1 if sources.keeps_model_size and scale < 1 else scale
        focus = np.array([plan.focus[0], 1 - plan.focus[1]])
        corner = (np.divide(plan.size, 2) - focus * scale * sides).clip(plan.size - scale * sides, 0)
    left, bottom, right, top = np.r_[corner, corner + scale * sides].round(6).tolist()
    return replace(plan, model_box=(left, bottom, right, top))


def thin_places(
    plan: Plan, model: Model, outline: shapely.Geometry, pitch: float, wall: float
) -> Iterator[shapely.Polygon]:
    """With a wall round each, for cuts to keep out of. None if there are too many, and it will need a base."""
    thin = LaidModel(model, plan).thin(outline)
    places = polygons_of(thin.buffer(wall + 2 * _HAIR, quad_segs=4))
    is_avoidable = all(2 * shapely.minimum_bounding_radius(each) < _WIDEST_THIN * pitch + 2 * wall for each in places)
    return iter(places if is_avoidable and shapely.area(places).sum() < _MOST_THIN * outline.area else ())
