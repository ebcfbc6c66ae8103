"""A printed part as a CAD model would have it. Meshes and STEP solids are both made from this."""

import sys
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.errors import UnavailableError
from jigsaw_fab.geometry.areas import transformed
from jigsaw_fab.geometry.curve import Curve, Flags
from jigsaw_fab.geometry.polylines import to_polygon, to_xy

_STRAIGHT = 1e-3  # mm: an arc that sags less is a line, as kernels lose precision on vast circles
_LONGEST_MITRE = 4  # times a slope: a corner that moves further has met another

Loops = tuple[Curve, ...]


class Slope(NamedTuple):
    """A 45° edge: the outline of the face that it leads to, and its height."""

    face: Loops
    size: float


class Level(NamedTuple):
    """A section through a body. From one to the next runs a wall, a slope or a flat ledge."""

    loops: Loops
    z: float


class Recess(NamedTuple):
    area: shapely.Geometry
    depth: float


@dataclass(frozen=True)
class Body:
    """On its plate, standing on z = 0."""

    name: str
    outline: Loops
    height: float
    chamfer: Slope | None = None
    bevel: Slope | None = None
    below: tuple[Recess, ...] = ()  # which lie apart
    above: tuple[Recess, ...] = ()  # where they overlap, the deepest counts

    @property
    def is_prism(self) -> bool:
        return not (self.chamfer or self.bevel or self.below or self.above)

    @property
    def levels(self) -> list[Level]:
        """From the bottom up, without the recesses."""
        below = _sloping(self.outline, self.chamfer)
        above = [Level(loops, self.height - depth) for loops, depth in _sloping(self.outline, self.bevel)]
        return below + above[::-1]

    def placed(self, shift: complex, turn: complex) -> "Body":
        def moved(loops: Loops) -> Loops:
            return tuple(loop.placed(shift, turn) for loop in loops)

        chamfer, bevel = (each and Slope(moved(each.face), each.size) for each in (self.chamfer, self.bevel))
        below, above = (
            tuple(Recess(transformed(each.area, shift, turn), each.depth) for each in side)
            for side in (self.below, self.above)
        )
        return Body(self.name, moved(self.outline), self.height, chamfer, bevel, below, above)


def is_bent(loop: Curve) -> Flags:
    """Which of its segments a solid has as arcs."""
    return np.abs(loop.bulges * loop.chords) / 2 >= _STRAIGHT


def _sloping(outline: Loops, slope: Slope | None) -> list[Level]:
    """From a face to the wall. Where the slope swallows a detail of the outline, it is a step of the same volume."""
    if not slope:
        return [Level(outline, 0)]
    face = _in_the_order_of(outline, slope.face)
    is_matched = [len(loop.bulges) for loop in outline] == [len(loop.bulges) for loop in face] and all(
        np.abs(outer.points - inner.points).max() < _LONGEST_MITRE * slope.size
        for outer, inner in zip(outline, face, strict=True)
    )
    step = [] if is_matched else [Level(face, slope.size / 2), Level(outline, slope.size / 2)]
    return [Level(face, 0), *step, Level(outline, slope.size)]


def _in_the_order_of(outline: Loops, face: Loops) -> Loops:
    """An offset may list the holes in any order. Each of the face's lies round one of the outline's."""

    def first_within(hole: Curve) -> int:
        return int(shapely.contains_xy(to_polygon([hole]), *starts.T).argmax())

    starts = to_xy(np.array([hole.start for hole in outline[1:]]))
    return (face[0], *sorted(face[1:], key=first_within)) if len(outline) > 2 else face


def load_kernel(module: str = "kernel") -> ModuleType:
    """A module that needs the CAD kernel, which takes seconds to load and wants libraries that a server may lack."""
    try:
        return import_module(f"jigsaw_fab.fabricate.solids.{module}")
    except ImportError as error:
        if error.name == "cadquery":
            raise UnavailableError(
                "CadQuery is not installed. It has no wheels for Python 3.15, for 3.14 on an Intel Mac or for Windows "
                "on ARM. Use Python 3.13 (on Windows, its x64 build), and run: pip install cadquery"
            ) from error
        remedy = "On Debian or Ubuntu: apt install libgl1 libx11-6 libxrender1"
        raise UnavailableError(
            f"CadQuery does not load ({error}). {remedy if sys.platform == 'linux' else 'Install it again'}."
        ) from error
