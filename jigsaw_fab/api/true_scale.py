"""How large the things in a picture really are: from what the maker says, or from a scan's own resolution."""

import math
from contextlib import suppress
from typing import NamedTuple

from PIL import ExifTags, Image

from jigsaw_fab.api.scans import Scan
from jigsaw_fab.artwork.photos.photo import decode_image
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import read_file
from jigsaw_fab.options.units import MM_PER_INCH
from jigsaw_fab.wording import mention

_LEAST_SCANNED = 99  # dpi. Programs write 72 or 96 when they do not know, and no scan of a puzzle is that coarse
_FILM_DIAGONAL = 43.27  # mm, of the frame that a lens's equivalent length refers to
_SQUARE = 0.002  # the share by which the resolutions across and down may differ
_CAMERA_TAGS = (ExifTags.Base.FocalLength, ExifTags.Base.FNumber, ExifTags.Base.FocalLengthIn35mmFilm)
HOW_TO_SCALE = (
    f"For a scan, give its resolution with {mention('dpi')}. For a photo, give the real width of all that the first "
    f"picture shows with {mention('width')}: lay a ruler across it to read that off."
)


class Scale(NamedTuple):
    density: float  # pixels to a millimetre
    source: str  # in words
    is_camera: bool = False
    focal_length: float | None = None  # in pixels


def scales_of(scans: list[Scan], dpi: float | None, width: float | None) -> list[Scale | None]:
    """For each picture, None if it does not say. At least one does."""
    if dpi is not None and width is not None:
        raise InputError(f"{mention('dpi')} and {mention('width')} both give the scale. Give one of the two.")
    if dpi is not None:
        return [Scale(dpi / MM_PER_INCH, f"{dpi:g} dpi")] * len(scans)
    if width is not None:
        image = _opened(scans[0])
        film = _number(_details(image).get(ExifTags.Base.FocalLengthIn35mmFilm))
        focal_length = film / _FILM_DIAGONAL * math.hypot(*image.size) or None
        return [
            Scale(image.width / width, f"a picture {width:g} mm wide", True, focal_length),
            *[None] * (len(scans) - 1),
        ]
    stated = [_stated(scan) for scan in scans]
    if not any(isinstance(each, Scale) for each in stated):
        raise InputError(f"The real size is not known: {scans[0].path} {stated[0]}.\n{HOW_TO_SCALE}")
    return [each if isinstance(each, Scale) else None for each in stated]


def _stated(scan: Scan) -> Scale | str:
    """Or why it has none."""
    image = _opened(scan)
    across, down = map(_number, image.info.get("dpi", (0, 0)))
    if any(_number(_details(image).get(tag)) for tag in _CAMERA_TAGS):
        return "is from a camera, which cannot know it"
    if not across or not down or across <= 1:
        return "states no resolution"
    if across < _LEAST_SCANNED:
        return f"states {across:.0f} dpi, which programs write when they do not know"
    if abs(across / down - 1) > _SQUARE:
        return f"has {across:.0f} dpi one way and {down:.0f} the other, so scan it again with both the same"
    return Scale(across / MM_PER_INCH, f"the scan's {across:.0f} dpi")


def _opened(scan: Scan) -> Image.Image:
    return decode_image(read_file(scan.path, "picture"), str(scan.path))


def _details(image: Image.Image) -> dict[int, object]:
    with suppress(OSError, ValueError, TypeError, SyntaxError):
        return dict(image.getexif().get_ifd(ExifTags.IFD.Exif))
    return {}


def _number(value: object) -> float:
    """0 for whatever a damaged tag holds."""
    with suppress(TypeError, ValueError, ZeroDivisionError):
        return number if math.isfinite(number := float(str(value))) and number > 0 else 0
    return 0
