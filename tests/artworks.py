"""Flat-coloured pictures whose edges are known exactly. Lengths are millimetres on 300 x 200, with y up."""

import numpy as np
import shapely
from PIL import Image, ImageDraw

PAGE = shapely.box(0, 0, 300, 200)
_ACROSS = np.linspace(-5, 305, 100)
_FINE = 8  # pixels to a millimetre, before the picture is halved


def _hill(level, height, length):
    return shapely.Polygon([*zip(_ACROSS, level + height * np.sin(_ACROSS / length), strict=True), (305, -5), (-5, -5)])


SUN = shapely.Point(55, 155).buffer(26)
FARM = [
    (PAGE, "#8ecdf0"),
    (SUN, "#ffd23e"),
    (shapely.affinity.scale(shapely.Point(235, 150).buffer(30), 0.85, 1.1), "#d8452f"),
    (_hill(85, 14, 38), "#74b84f"),
    (_hill(36, 10, 27), "#2f7a3c"),
    (shapely.box(110, 55, 185, 112), "#f3e6c8"),
    (shapely.Polygon([(98, 112), (197, 112), (147, 158)]), "#93412b"),
]


def painted(layers, path):
    image = Image.new("RGB", (300 * _FINE, 200 * _FINE))
    for shape, color in layers:
        ImageDraw.Draw(image).polygon([(x * _FINE, (200 - y) * _FINE) for x, y in shape.exterior.coords], color)
    image.reduce(2).save(path)
    return path


def color_edges(layers):
    """Those that show."""
    shapes = [shape for shape, _ in layers]
    edges = [shape.exterior - shapely.union_all(shapes[index + 1 :]).buffer(0.01) for index, shape in enumerate(shapes)]
    return shapely.union_all(edges) & PAGE.buffer(-0.1)


def followed_share(layers, pieces):
    """Of the length of the colour edges, what lies within 1 mm of a cut."""
    edges = color_edges(layers)
    points = shapely.line_interpolate_point(edges, np.arange(0, edges.length, 1))
    near, _ = shapely.STRtree(shapely.boundary(pieces)).query(points, "dwithin", 1)
    return len(np.unique(near)) / len(points)


def overlap_with_mask(saved, path):
    """Of a puzzle's outline and a true mask of its photo: what they share, over what they cover."""
    truth = np.asarray(Image.open(path).convert("L")) > 127
    rows, columns = np.indices(truth.shape) + 0.5
    left, bottom, right, top = saved.laid(saved.picture).bounds
    x, y = left + columns / truth.shape[1] * (right - left), top - rows / len(truth) * (top - bottom)
    found = shapely.contains_xy(shapely.union_all(saved.tiling.polygons), x, y)
    return (found & truth).sum() / (found | truth).sum()
