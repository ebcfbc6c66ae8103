"""GeoJSON and TopoJSON, as named regions on a plane."""

import json
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import shapely

from jigsaw_fab.artwork.cuts.earth import Earth, Projection, rasterio
from jigsaw_fab.artwork.cuts.names import LONGEST_NAME
from jigsaw_fab.artwork.cuts.regions import Region
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.geometry.polylines import to_xy

MAP_ENDINGS = (".geojson", ".topojson", ".json")
_LARGEST = 200_000_000  # bytes
_NAMING = ("name", "nom", "admin", "label", "title")  # a key that has one of these is likeliest to hold the name
_DISTINCT = 0.8  # of the regions, that a name tells apart
_LONGEST_STEP = 1.0  # degrees: a longer border is bent by the projection
_DIGITS = 6  # of a degree, so that two halves meet at 180°
_ON_A_SCREEN = 3000  # a projected topology with no larger numbers is in pixels, with y down


class _Feature(NamedTuple):
    polygons: list[list[Floats]]  # each as its rings
    properties: dict[str, Any]


class GeographicMap(NamedTuple):
    regions: list[Region]  # in metres, or in the file's own plane
    earth: Earth | None  # None if it does not say


@lru_cache(maxsize=2)
def read_map(data: bytes, name: str) -> GeographicMap:
    if len(data) > _LARGEST:
        raise InputError(f"{name} is over {_LARGEST / 1e6:g} MB. Simplify it.", field="cuts")
    try:
        document = json.loads(data)
        features = [each for each in _features(document) if each.polygons]
        if not features:
            raise InputError(f"{name} has no areas, only points or lines. Give a map of polygons.", field="cuts")
        features = _in_degrees(features, ((document.get("crs") or {}).get("properties") or {}).get("name"))
        points = np.concatenate([ring for each in features for rings in each.polygons for ring in rings])
        is_plane = bool((np.abs(points).max(axis=0) > (360.1, 90.1)).any())
        projection = None if is_plane else Projection.suiting(*points.T)
        way = -1 if document["type"] == "Topology" and np.abs(points).max() < _ON_A_SCREEN else 1
        areas = [_projected(each, projection) if projection else _on_plane(each, way) for each in features]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is not GeoJSON or TopoJSON, or is damaged: {error}.", field="cuts") from error
    regions = [Region(area, label) for area, label in zip(areas, _names(features), strict=True) if area.area]
    if not regions:
        raise InputError(f"{name} has no region with any area.", field="cuts")
    return GeographicMap(regions, projection and Earth(projection, tuple(shapely.total_bounds(areas).tolist())))


def _features(document: dict[str, Any]) -> Iterator[_Feature]:
    if document["type"] == "Topology":
        # Of its layers, such as states and the nation, the most divided is meant.
        layers = [each.get("geometries", [each]) for each in document["objects"].values()]
        arcs = list(map(_positions, document["arcs"]))
        if (packing := document.get("transform")) is not None:
            arcs = [arc.cumsum(axis=0) * packing.get("scale", 1) + packing.get("translate", 0) for arc in arcs]

        def ring(numbers: list[int]) -> Floats:
            return np.concatenate([arcs[each] if each >= 0 else arcs[~each][::-1] for each in numbers])

        layer = max(layers, key=lambda layer: sum("Polygon" in str(each["type"]) for each in layer))
        yield from (_feature(each, each, "arcs", ring) for each in layer)
        return
    for each in document.get("features") or document.get("geometries") or [document]:
        yield _feature(each, each.get("geometry", each), "coordinates", _positions)


def _positions(points: list[list[float]]) -> Floats:
    """Without any heights."""
    return np.array([point[:2] for point in points], float)


def _feature(feature: dict[str, Any], geometry: dict[str, Any] | None, key: str, ring: Any) -> _Feature:
    def polygons(shape: dict[str, Any]) -> list[Any]:
        if shape.get("type") == "GeometryCollection":
            return [polygon for each in shape["geometries"] for polygon in polygons(each)]
        return {"Polygon": [shape.get(key)], "MultiPolygon": shape.get(key)}.get(shape.get("type", "")) or []

    read = ([each for each in map(ring, rings) if len(each) > 2] for rings in polygons(geometry or {}))
    return _Feature(list(filter(None, read)), {**(feature.get("properties") or {}), "": feature.get("id")})


def _in_degrees(features: list[_Feature], crs: str | None) -> list[_Feature]:
    """The first edition of GeoJSON let a file name any system."""
    if not crs or crs.endswith(("CRS84", "4326", "4269", "4258")):
        return features
    moved = partial(rasterio().warp.transform, f"EPSG:{int(crs.rpartition(':')[2])}", "EPSG:4326")
    return [
        each._replace(polygons=[[np.transpose(moved(*ring.T)) for ring in rings] for rings in each.polygons])
        for each in features
    ]


def _on_plane(feature: _Feature, way_up: int) -> shapely.Geometry:
    return _joined([_polygon([ring * (1, way_up) for ring in rings]) for rings in feature.polygons])


def _projected(feature: _Feature, projection: Projection) -> shapely.Geometry:
    """Its parts are brought to the side of the largest, so that land which 180° divides is whole again."""

    def brought(area: shapely.Geometry, near: float) -> shapely.Geometry:
        return shapely.affinity.translate(area, 360 * round((near - area.centroid.x) / 360))

    parts = [part for rings in feature.polygons for part in polygons_of(_polygon(list(map(_unwrapped, rings))))]
    if not parts:
        return shapely.Polygon()
    middle = brought(max(parts, key=lambda part: part.area), projection.longitude).centroid.x
    whole = shapely.union_all([brought(part, middle) for part in parts], grid_size=10**-_DIGITS)
    whole = shapely.segmentize(shapely.set_precision(whole, 0), _LONGEST_STEP)
    return _joined([shapely.transform(whole, lambda xy: to_xy(projection.of(*xy.T)))])


def _unwrapped(ring: Floats) -> Floats:
    """One that steps across 180° runs on past it, unless it goes round a pole."""
    longitudes = np.unwrap(ring[:, 0].round(_DIGITS), period=360)
    is_cut_there = np.isclose(np.abs(np.diff(ring[:, 0])), 360).any()
    return ring if is_cut_there or abs(longitudes[0] - longitudes[-1]) > 180 else np.c_[longitudes, ring[:, 1]]


def _polygon(rings: list[Floats]) -> shapely.Geometry:
    return shapely.make_valid(shapely.Polygon(rings[0], rings[1:]), method="structure", keep_collapsed=False)


def _joined(parts: list[shapely.Geometry]) -> shapely.Geometry:
    return shapely.union_all(shapely.make_valid(parts, method="structure", keep_collapsed=False))


def _names(features: list[_Feature]) -> list[str]:
    """From the property that tells them apart and is most like a name."""
    keys = dict.fromkeys(key for each in features for key in each.properties)
    columns = {
        key: [" ".join(str(each.properties.get(key) or "").split())[:LONGEST_NAME] for each in features] for key in keys
    }
    telling = [key for key, names in columns.items() if len(set(names) - {""}) >= _DISTINCT * len(features)]

    def merit(key: str) -> tuple[bool, ...]:
        is_words = any(map(str.islower, "".join(columns[key])))
        return key.lower() in _NAMING, is_words, any(word in key.lower() for word in _NAMING), not key

    best = max(telling or [key for key in keys if key.lower() in _NAMING] or [""], key=merit)
    return columns[best] if any(merit(best)) else [""] * len(features)
