"""Drawings of cuts, as makers draw them and as maps come."""

import numpy as np
import shapely

_WAVES = ((0.05, 2.0), (0.15, 0.9), (0.5, 0.45), (1.3, 0.25), (3, 0.12))  # radians to the unit, and units high


def svg(path, body, width=200, height=140):
    """In millimetres."""
    page = f'width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}"'
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {page}>{body}</svg>', encoding="utf-8")
    return path


def strokes(path, *lines, border="M10 10H190V130H10Z"):
    paths = "".join(f'<path d="{line}"/>' for line in (border, *lines))
    return svg(path, f'<g fill="none" stroke="black">{paths}</g>')


def path_of(area):
    rings = (shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(shapely.get_parts(area)))
    return " ".join("M" + " ".join(f"{x:.3f},{y:.3f}" for x, y in ring) + "Z" for ring in rings)


def shapes(path, areas, colors=(), **page):
    """`areas` is by name, with y down."""
    paints = [f' fill="{color}"' for color in colors] or [""] * len(areas)
    paths = (
        f'<path name="{name}"{paint} fill-rule="evenodd" d="{path_of(area)}"/>'
        for (name, area), paint in zip(areas.items(), paints, strict=True)
    )
    return svg(path, "".join(paths), **page)


def ragged_regions(count, width=180, height=120, seed=1, slip=0.02):
    """By name. Each was traced by itself, so neighbours miss each other by about the slip."""
    rng, land = np.random.default_rng(seed), shapely.box(0, 0, width, height)
    sites = rng.random((count, 2)) * (width, height)
    for _ in range(4):
        cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(sites), extend_to=land)) & land
        sites = shapely.get_coordinates(shapely.centroid(cells))
    waves = [(rng.normal(size=2) * rate, rng.random(2) * 6, rise) for rate, rise in _WAVES for _ in range(3)]
    regions = {}
    for number, cell in enumerate(cells):
        xy = shapely.get_coordinates(shapely.segmentize(cell, 0.5))[:-1]
        xy = xy + 0.6 * sum(rise * np.sin((xy @ rate)[:, None] + phase) for rate, phase, rise in waves)
        name = f"Shire {chr(65 + number % 26)}{'aeiou'[number // 26 % 5]}n"
        regions[name] = shapely.Polygon(xy + rng.normal(0, slip, xy.shape) + 10).buffer(0)
    return regions
