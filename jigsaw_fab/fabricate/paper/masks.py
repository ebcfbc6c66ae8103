"""Areas as pixels."""

import shapely
from PIL import Image, ImageDraw

from jigsaw_fab.geometry.areas import polygons_of


def area_mask(area: shapely.Geometry, size: tuple[int, int], density: float, corner: complex = 0) -> Image.Image:
    """White within it. The picture's lower left is at the corner, and it has so many pixels to a millimetre."""
    mask = Image.new("L", size)
    draw = ImageDraw.Draw(mask)
    # An island in a hole is drawn after that hole.
    for polygon in sorted(polygons_of(area), key=lambda polygon: -polygon.envelope.area):
        for index, ring in enumerate(shapely.get_rings(polygon)):
            pixels = (shapely.get_coordinates(ring) - (corner.real, corner.imag)) * (density, -density) + (0, size[1])
            draw.polygon(pixels.ravel().tolist(), fill=0 if index else 255)
    return mask
