"""How large the things in a picture really are: as the maker says, or as a scanner has recorded."""

import math
from contextlib import suppress
from typing import NamedTuple

from PIL import ExifTags, Image

from jigsaw_fab.errors import InputError
from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.commands import ReplaceOptions
from jigsaw_fab.options.places import Point, Ruler
from jigsaw_fab.options.units import MM_PER_INCH
from jigsaw_fab.scans.pictures import Scan

_LEAST_SCANNED = 99  # dpi. Programs write 72 or 96 when they do not know, and no scan of a puzzle is that coarse
_FILM_DIAGONAL = 43.27  # mm, of the frame that a lens's equivalent length refers to
_SQUARE = 0.002  # the share by which the resolutions across and down may differ
_CAMERA_TAGS = (ExifTags.Base.FocalLength, ExifTags.Base.FNumber, ExifTags.Base.FocalLengthIn35mmFilm)
_SHORTEST_RULER = 20  # pixels
HOW_TO_SCALE = (
    f"For a scan, give its resolution with {option_ref('dpi')}. For a photo, give two points on a ruler and their "
    f"distance with {option_ref('scale')}, or the real width of all that it shows with {option_ref('width')}."
)


class Scale(NamedTuple):
    density: float  # pixels to a millimetre
    source: str  # in words
    ruler: tuple[complex, complex] | None = None  # the points that were measured, in a camera's picture
    focal_length: float | None = None  # in pixels


def scales_of(scans: list[Scan], options: ReplaceOptions) -> list[Scale | None]:
    """For each picture, None if it does not say. At least one does."""
    if len(ways := [option_ref(name) for name in ("dpi", "width", "scale") if getattr(options, name) is not None]) > 1:
        raise InputError(f"{ways[0]} and {ways[1]} both give the scale. Give one of the two.")
    if options.dpi is not None:
        return [Scale(options.dpi / MM_PER_INCH, f"{options.dpi:g} dpi")] * len(scans)
    if ways:
        return [_measured(scans[0].opened(), options), *[None] * (len(scans) - 1)]
    stated = [_stated(scan) for scan in scans]
    if not any(isinstance(each, Scale) for each in stated):
        raise InputError(f"The real size is not known: {scans[0].path} {stated[0]}.\n{HOW_TO_SCALE}")
    return [each if isinstance(each, Scale) else None for each in stated]


def _measured(image: Image.Image, options: ReplaceOptions) -> Scale:
    ruler = options.scale or Ruler((Point("0", "50%"), Point("100%", "50%")), options.width or 0)
    start, end = (point.within(*image.size, option_ref("scale")) for point in ruler.ends)
    if options.scale and abs(end - start) < _SHORTEST_RULER:
        raise InputError(f"The points of {option_ref('scale')} are too close to measure by. Choose two far apart.")
    film = _number(_details(image).get(ExifTags.Base.FocalLengthIn35mmFilm))
    source = f"{ruler.length:g} mm on the ruler" if options.scale else f"a picture {ruler.length:g} mm wide"
    focal_length = film / _FILM_DIAGONAL * math.hypot(*image.size) or None
    return Scale(abs(end - start) / ruler.length, source, (start, end), focal_length)


def _stated(scan: Scan) -> Scale | str:
    """Or why it has none."""
    image = scan.opened()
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


def _details(image: Image.Image) -> dict[int, object]:
    with suppress(OSError, ValueError, TypeError, SyntaxError):
        return dict(image.getexif().get_ifd(ExifTags.IFD.Exif))
    return {}


def _number(value: object) -> float:
    """0 for whatever a damaged tag holds."""
    with suppress(TypeError, ValueError, ZeroDivisionError):
        return number if math.isfinite(number := float(str(value))) and number > 0 else 0
    return 0
