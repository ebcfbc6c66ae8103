"""Where on Earth a map lies, and the projection that suits the place. Both of those keep areas true."""

from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from jigsaw_fab.errors import UnavailableError
from jigsaw_fab.geometry.curve import Floats, Points

_RADIUS = 6_371_000  # metres
_WIDEST = np.radians(75)  # from its middle: a map that reaches further is one of the world
_WORLD_MIDDLE = 11  # degrees east, so that its edges run through the Bering Strait
_EQUAL_EARTH = np.poly1d([0.003796, 0, 0.000893, 0, 0, 0, -0.081106, 0, 1.340264, 0])  # Šavrič et al.


class Projection(NamedTuple):
    """Lambert's azimuthal one about that point, or for the world Equal Earth."""

    longitude: float
    latitude: float
    is_world: bool

    @classmethod
    def suiting(cls, longitudes: Floats, latitudes: Floats) -> "Projection":
        """Its middle is opposite the widest stretch of longitudes with nothing in it."""
        around = np.unique(longitudes.round(2) % 360)
        gaps = np.diff(around, append=around[0] + 360)
        longitude = (around[gaps.argmax()] + gaps.max() / 2) % 360 - 180
        latitude = (latitudes.min() + latitudes.max()) / 2
        choices = [cls(float(longitude), float(latitude), False), cls(0, float(np.copysign(90, latitude)), False)]
        reaches = [np.arccos(each._nearness(longitudes, latitudes).min().clip(-1, 1)) for each in choices]
        return choices[int(np.argmin(reaches))] if min(reaches) < _WIDEST else cls(_WORLD_MIDDLE, 0, True)

    @property
    def crs(self) -> str:
        kind = "eqearth" if self.is_world else "laea"
        return f"+proj={kind} +lon_0={self.longitude} +lat_0={self.latitude} +R={_RADIUS}"

    def of(self, longitudes: Floats, latitudes: Floats) -> Points:
        """In metres. On a map of the world, a longitude may run on past the edge."""
        east, north, middle = np.radians(longitudes - self.longitude), np.radians(latitudes), np.radians(self.latitude)
        if self.is_world:
            angle = np.arcsin(np.sqrt(3) / 2 * np.sin(north))
            return _RADIUS * (
                2 / np.sqrt(3) * east * np.cos(angle) / _EQUAL_EARTH.deriv()(angle) + 1j * _EQUAL_EARTH(angle)
            )
        y = np.cos(middle) * np.sin(north) - np.sin(middle) * np.cos(north) * np.cos(east)
        return (
            _RADIUS * np.sqrt(2 / (1 + self._nearness(longitudes, latitudes))) * (np.cos(north) * np.sin(east) + 1j * y)
        )

    def _nearness(self, longitudes: Floats, latitudes: Floats) -> Floats:
        """The cosine of the angle from the middle."""
        east, north, middle = np.radians(longitudes - self.longitude), np.radians(latitudes), np.radians(self.latitude)
        return np.sin(middle) * np.sin(north) + np.cos(middle) * np.cos(north) * np.cos(east)


class Earth(NamedTuple):
    projection: Projection
    bounds: tuple[float, float, float, float]  # of the map, in that

    @property
    def sides(self) -> tuple[float, float]:
        return self.bounds[2] - self.bounds[0], self.bounds[3] - self.bounds[1]


def rasterio() -> Any:
    try:
        import_module("rasterio.warp")
    except ImportError as error:
        raise UnavailableError(
            "This file needs Rasterio, which has no wheels for Python 3.15 or for Windows on ARM. Use Python 3.13."
        ) from error
    return import_module("rasterio")
