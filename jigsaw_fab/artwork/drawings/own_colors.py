"""A drawing's own colours, as the picture of the puzzle that was cut from it."""

import io

import shapely
from PIL import Image

from jigsaw_fab.artwork.drawings.own_cuts import OwnCuts
from jigsaw_fab.artwork.drawings.renderer import Frame, Renderer
from jigsaw_fab.artwork.photos.photo import Photo, decode_photo
from jigsaw_fab.geometry.areas import polygons_of

_DENSITY = 12  # pixels to a millimetre: 305 dpi
_MOST_PX = 6000  # along the longer side


def own_colors(cuts: OwnCuts, box: tuple[complex, complex], size: tuple[float, float]) -> Photo | None:
    """The part between two corners of the drawing, for a puzzle of that size. None if it is all of one colour."""
    if len({region.color for region in cuts.regions}) < 2 and not (cuts.regions[0].color and b"url(" in cuts.data):
        return None
    (low, high), page = box, cuts.page or box[1]
    drawing = Renderer(cuts.data if cuts.page else _as_svg(cuts, page), cuts.name)
    scale, span = drawing.page.width / page.real if cuts.page else 1, high - low
    frame = Frame(scale * low.real, scale * (page - high).imag, scale * span.real, scale * span.imag)
    pixels = drawing.render(frame, min(round(_DENSITY * max(size)), _MOST_PX))
    Image.fromarray(pixels).save(png := io.BytesIO(), "PNG", compress_level=1)
    return decode_photo(png.getvalue(), cuts.name)


def _as_svg(cuts: OwnCuts, page: complex) -> bytes:
    """A DXF's hatches, on a page whose upper right corner is there."""
    paths = []
    for region in cuts.regions:
        rings = (shapely.get_coordinates(ring) for ring in shapely.get_rings(polygons_of(region.area)))
        data = " ".join("M" + " ".join(f"{x:.3f},{page.imag - y:.3f}" for x, y in ring) + "Z" for ring in rings)
        paths.append(f'<path fill="{region.color}" fill-rule="evenodd" d="{data}"/>')
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1">{"".join(paths)}</svg>'.encode()
