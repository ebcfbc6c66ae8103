"""A model as it lies on the bed, with the lower left of its bounds at the origin, in its own units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import shapely

from jigsaw_fab.geometry.curve import Floats

SOLID_ENDINGS = (".stl", ".3mf", ".obj", ".step", ".stp")
HEIGHT_MAP_ENDINGS = (".png", ".tif", ".tiff")


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    name: str
    size: tuple[float, float, float]
    mean_height: float  # its volume over its footprint
    footprint: shapely.Geometry | None = None  # None if it is a rectangle that may be cropped
    is_in_mm: bool = False
    needs_size: bool = False  # it is a thing of some real size, which it does not tell
    overhangs: bool = False
    is_under_map: bool = False  # so it has just that map's bounds
    exact: Any = None  # a CadQuery shape, lying the same way
    notices: Sequence[str] = ()

    def standing(self, height: float) -> shapely.Geometry:
        """Where it is solid from the bed up to that height."""
        return shapely.Polygon()

    def tops(self, x: Floats, y: Floats) -> Floats:
        """Its height over a grid with those even steps, a row for each y. NaN where there is nothing."""
        raise NotImplementedError
