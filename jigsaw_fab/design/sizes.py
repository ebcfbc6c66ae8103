"""Choosing the size and the count from whichever of them were asked for."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from jigsaw_fab.artwork.models.model import Model
from jigsaw_fab.catalogue import builtin_figures
from jigsaw_fab.design.outlines import OUTLINES
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.areas import fitting_scale
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import option_ref, remedy
from jigsaw_fab.options.design import Request
from jigsaw_fab.options.units import Paper
from jigsaw_fab.options.values import choose

COUNT_TOLERANCE = 0.15  # the share by which a count that is not exact may miss
DEFAULT_PITCH = 25.0  # mm
DEFAULT_PIECES = 100
_LIKELY_SIDE = 200  # mm
DEFAULT_ASPECT = 1.5  # that of most photos


class Sizing(NamedTuple):
    size: tuple[float, float]
    pieces: int
    settled: Mapping[str, Any] = {}  # further fields of the plan
    outline: str = "rectangle"


class SizeRequest(NamedTuple):
    """What was asked for, and what is known of the outline."""

    request: Request
    outline: str
    sides: tuple[float, ...]  # none, the longer one, or width and height
    photo_aspect: float | None
    aspect: float  # the outline's width over its height
    fill: float  # its share of its bounds
    rigid: bool  # it fits within a width and a height, and is not stretched to them
    pitch: float  # from which a missing size or count follows

    @property
    def pieces(self) -> float:
        if self.request.pieces or not self.sides:
            return self.request.pieces or DEFAULT_PIECES
        return self.fill * math.prod(self.size_for(0)) / self.pitch**2

    def size_for(self, pieces: float) -> tuple[float, float]:
        if self.rigid and len(self.sides) == 2:
            width = min(self.sides[0], self.sides[1] * self.aspect)
            return width, width / self.aspect
        width, height = fit_sides(self.sides, self.aspect, area=pieces * self.pitch**2 / self.fill)
        return (width, width / self.aspect) if self.rigid and self.aspect >= 1 else (width, height)


def size_request(request: Request, sources: Sources, profiles: Sequence[Profile], usual_outline: str) -> SizeRequest:
    photo_aspect = sources.photo.aspect if sources.photo else None
    if model := sources.model:
        photo_aspect = model.size[0] / model.size[1]
        request = replace(request, size=_sides_for(model, request))
    if drawn := sources.silhouette:
        outline, aspect, fill, rigid = drawn.name, drawn.aspect, drawn.area.area / drawn.area.envelope.area, True
    else:
        builtin = OUTLINES[
            outline := choose(request.outline or usual_outline, [*OUTLINES, *builtin_figures()], option_ref("outline"))
        ]
        aspect, fill, rigid = builtin.aspect or photo_aspect or DEFAULT_ASPECT, builtin.draw(1, 1).area, builtin.rigid
    pitch = max((each.pitch for each in profiles), default=DEFAULT_PITCH)
    sides = request.size[::-1] if isinstance(request.size, Paper) and aspect < 1 else request.size
    return SizeRequest(request, outline, sides or (), photo_aspect, aspect, fill, rigid, pitch)


def _sides_for(model: Model, request: Request) -> tuple[float, ...] | None:
    """A solid keeps its size unless one is given, and is never cropped to that. A terrain is as a photo is."""
    width, depth, _ = model.size
    if not request.size and model.needs_size:
        raise InputError(
            f"{model.name} has no unit, and is {width:.4g} by {depth:.4g}, which is unlikely in millimetres.\n"
            f"Give its longer side, as in {remedy(size=_LIKELY_SIDE)}."
        )
    if not request.size:
        return (width, depth) if model.is_in_mm else None
    if request.outline or not model.footprint:
        return request.size
    scale = fitting_scale(width, depth, request.size)
    return scale * width, scale * depth


def size_by_count(asked: SizeRequest) -> Sizing:
    """For a layout that can make any number of pieces."""
    count = max(2, round(asked.pieces))
    return Sizing(asked.size_for(count), count)


def fit_sides(sides: tuple[float, ...], aspect: float, area: float = 0) -> tuple[float, float]:
    """Width and height: as given, from the longer side, or from the area."""
    if len(sides) == 2:
        return sides[0], sides[1]
    longer = sides[0] if sides else math.sqrt(area * max(aspect, 1 / aspect))
    width, height = (longer, longer / aspect) if aspect >= 1 else (longer * aspect, longer)
    return round(width, 2), round(height, 2)
