"""What the page is sent to draw. Paths are SVG data in millimetres with y up, which the page turns over."""

import base64
import io
from collections.abc import Iterable
from typing import Any

import shapely
from PIL import Image, ImageOps

from jigsaw_fab.formats.drawings.svg import paths_data
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_points

Json = dict[str, Any]

DIGITS = 3  # decimals of a millimetre: finer than any zoom shows
_JPEG_QUALITY = 88
_LONGEST_PX = 4100  # of a picture to zoom into


def curves_data(curves: Iterable[Curve]) -> str:
    return " ".join(paths_data(list(curves), DIGITS))


def area_data(area: shapely.Geometry) -> str:
    return curves_data(Curve.through(to_points(ring)) for ring in shapely.get_rings(shapely.get_parts(area)))


def as_jpeg(image: Image.Image, longest_px: int) -> bytes:
    """No larger than that, and on white."""
    longest = min(longest_px, max(image.size))
    small = ImageOps.contain(image, (longest, longest)).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", small.size, "white"), small).convert("RGB")
    on_white.save(jpeg := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return jpeg.getvalue()


def as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def as_address(image: Image.Image, longest_px: int = _LONGEST_PX) -> str:
    return f"data:image/jpeg;base64,{as_text(as_jpeg(image, longest_px))}"
