"""A printed part as a CAD model would have it. Meshes and STEP solids are both made from this."""

import sys
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

import shapely

from jigsaw_fab.errors import UnavailableError
from jigsaw_fab.geometry.areas import transformed
from jigsaw_fab.geometry.curve import Curve

STRAIGHT = 1e-3  # mm: an arc that sags less is a line, as kernels lose precision on vast circles

Loops = tuple[Curve, ...]


class Slope(NamedTuple):
    """A 45° edge: the outline of the face that it leads to, and its height."""

    face: Loops
    size: float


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
    below: Recess | None = None
    above: Recess | None = None

    @property
    def is_prism(self) -> bool:
        return not (self.chamfer or self.bevel or self.below or self.above)

    def placed(self, shift: complex, turn: complex) -> "Body":
        def moved(loops: Loops) -> Loops:
            return tuple(loop.placed(shift, turn) for loop in loops)

        chamfer, bevel = (each and Slope(moved(each.face), each.size) for each in (self.chamfer, self.bevel))
        below, above = (
            each and Recess(transformed(each.area, shift, turn), each.depth) for each in (self.below, self.above)
        )
        return Body(self.name, moved(self.outline), self.height, chamfer, bevel, below, above)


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
