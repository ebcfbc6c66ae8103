"""Terrain from a grey PNG or a GeoTIFF. GDAL reads both, by way of Rasterio."""

import warnings
from dataclasses import dataclass
from typing import Any

import contourpy
import numpy as np
import scipy
import shapely

from jigsaw_fab.artwork.cuts.earth import Earth, Projection, rasterio
from jigsaw_fab.artwork.models.model import Model
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.areas import filled, polygons_of
from jigsaw_fab.geometry.curve import Flags, Floats

MOST_PIXELS = 400e6
_KEPT_PX = 2400  # along the longer side: a nozzle's width on a puzzle of a metre
_ON_EARTH = -11_500, 9_000  # metres: any other value stands for no data
_USUAL_RELIEF = 0.08  # of the longer side, where the file does not say how high it is
_VOID = 0.002  # of the map: a smaller patch with no data is filled in from round it
_COLORFUL = 0.04  # of its range, by which the channels of a grey picture may differ
_LEAST_COVERED = 0.25  # of a map's bounds


@dataclass(frozen=True, eq=False, kw_only=True)
class HeightMap(Model):
    heights: Floats  # from its lowest point, and from the bottom row up

    def heights_at(self, x: Floats, y: Floats, step: float) -> Floats:
        """Averaged over about that step."""
        rows, columns = self.heights.shape
        pixels = y / self.size[1] * rows - 0.5, x / self.size[0] * columns - 0.5
        return scipy.ndimage.map_coordinates(self._smoothed(step), pixels, order=3, mode="nearest", prefilter=False)

    def tops(self, x: Floats, y: Floats) -> Floats:
        return self.heights_at(*np.meshgrid(x, y), x[1] - x[0])

    def _smoothed(self, step: float) -> Floats:
        known = vars(self).setdefault("_by_step", {})
        if step not in known:
            spread = 0.4 * step * np.divide(self.heights.shape, self.size[1::-1])
            known[step] = scipy.ndimage.gaussian_filter(self.heights, spread * (spread > 0.5), mode="nearest")
        return known[step]


def read_height_map(data: bytes, name: str, earth: Earth | None) -> HeightMap:
    gdal = rasterio()
    try:
        # With only these drivers, no file can lead GDAL to another file or to an address.
        with (
            warnings.catch_warnings(action="ignore"),
            gdal.MemoryFile(data) as file,
            file.open(driver=["GTiff", "PNG"]) as source,
        ):
            heights, sides = _heights(source, name), _ground_sides(source)
            is_under_map = bool(earth and source.crs)
            if earth and is_under_map:
                heights, sides = _under(earth, heights, source, name), earth.sides
    except (gdal.errors.RasterioError, gdal.errors.CRSError, ValueError) as error:
        raise InputError(
            f"{name} cannot be read as a height map. Save it again, as a PNG or a GeoTIFF.", field="model"
        ) from error
    is_known, heights = np.isfinite(heights[::-1]), heights[::-1]
    if not is_known.any() or not (relief := float(np.ptp(heights[is_known]))):
        raise InputError(f"{name} is flat, or has no data.", field="model")
    nearest = scipy.ndimage.distance_transform_edt(~is_known, return_distances=False, return_indices=True)
    heights = heights[tuple(nearest)] - heights[is_known].min()
    if not sides:
        sides, scale = heights.shape[::-1], _USUAL_RELIEF * max(heights.shape) / relief
        heights, relief = scale * heights, scale * relief
    return HeightMap(
        name=name,
        size=(sides[0], sides[1], relief),
        mean_height=float(heights[is_known].mean()),
        footprint=None if is_under_map else _footprint(is_known, sides),
        heights=heights,
        is_under_map=is_under_map,
    )


def _heights(source: Any, name: str) -> Floats:
    """NaN for no data."""
    if (pixels := source.width * source.height) > MOST_PIXELS:
        raise InputError(
            f"{name} has {pixels / 1e6:,.0f} megapixels; the limit is {MOST_PIXELS / 1e6:g}.", field="model"
        )
    shape = [max(round(side * min(_KEPT_PX / max(source.shape), 1)), 1) for side in source.shape]
    average, bands = rasterio().enums.Resampling.average, [1, 2, 3] if source.count > 2 else [1]
    read = source.read(bands, out_shape=(len(bands), *shape), masked=True, resampling=average, out_dtype="float32")
    if source.colorinterp[0].name == "palette":
        colors = np.array([*source.colormap(1).values()], np.float32)[source.read(1, out_shape=shape)]
        read = np.ma.array(np.moveaxis(colors[..., :3], -1, 0), mask=np.broadcast_to(colors[..., 3] == 0, (3, *shape)))
    if len(read) > 1 and np.ptp(read.filled(0), axis=0).mean() > _COLORFUL * np.ptp(read.filled(0)):
        raise InputError(
            f"{name} is in colour. A height map is grey, from black for low to white for high.", field="model"
        )
    heights = read[0].filled(np.nan) * source.scales[0] + source.offsets[0]
    is_on_earth = (heights > _ON_EARTH[0]) & (heights < _ON_EARTH[1]) & (heights != -9999)
    heights = np.where(is_on_earth if source.crs else np.abs(heights) < 1e30, heights, np.nan)
    return heights[::-1] if source.crs and source.transform.e > 0 else heights


def _ground_sides(source: Any) -> tuple[float, float] | None:
    """In metres, as they are at its middle."""
    if not source.crs:
        return None
    x, y = source.transform * (source.width / 2 + np.array([0, 1, 0]), source.height / 2 + np.array([0, 0, 1]))
    longitudes, latitudes = map(np.array, rasterio().warp.transform(source.crs, "EPSG:4326", x, y))
    middle, right, down = Projection(longitudes[0], latitudes[0], is_world=False).of(longitudes, latitudes)
    return float(abs(right - middle) * source.width), float(abs(down - middle) * source.height)


def _under(earth: Earth, heights: Floats, source: Any, name: str) -> Floats:
    """In the map's own projection. What it does not cover lies at its lowest."""
    gdal = rasterio()
    width, height = np.round(np.multiply(earth.sides, max(heights.shape) / max(earth.sides))).astype(int)
    laid = np.full((max(height, 2), max(width, 2)), np.nan, np.float32)
    gdal.warp.reproject(
        heights[::-1] if source.transform.e > 0 else heights,
        laid,
        src_transform=source.transform * gdal.Affine.scale(*np.divide(source.shape, heights.shape)[::-1]),
        src_crs=source.crs,
        src_nodata=np.nan,
        dst_transform=gdal.transform.from_bounds(*earth.bounds, *laid.shape[::-1]),
        dst_crs=earth.projection.crs,
        dst_nodata=np.nan,
        resampling=gdal.enums.Resampling.bilinear,
    )
    if (covered := np.isfinite(laid).mean()) < _LEAST_COVERED:
        raise InputError(
            f"{name} covers only {covered:.0%} of the map. Give a height map of the same place.", field="model"
        )
    return np.where(np.isfinite(laid), laid, np.nanmin(laid))


def _footprint(is_known: Flags, sides: tuple[float, ...]) -> shapely.Geometry | None:
    voids, _ = scipy.ndimage.label(~is_known)
    is_land = is_known | (np.bincount(voids.ravel()) < _VOID * is_known.size)[voids]
    if is_land.all():
        return None
    levels = np.pad(scipy.ndimage.gaussian_filter(is_land.astype(np.float32), 1, mode="nearest"), 1)
    rings = [
        (np.asarray(ring) - 0.5) * np.divide(sides, is_land.shape[::-1])
        for ring in contourpy.contour_generator(z=levels).lines(0.5)
    ]
    area = filled([ring @ np.array([1, 1j]) for ring in rings], even_odd=True)
    return shapely.MultiPolygon(polygons_of(area.simplify(0.3 * sides[0] / is_land.shape[1])))
