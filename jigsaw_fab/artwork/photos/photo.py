"""Reading a photo: upright, in sRGB, whatever it was saved as."""

import io
import struct
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from PIL import Image, ImageOps, PngImagePlugin, UnidentifiedImageError

from jigsaw_fab.artwork.photos import jpeg
from jigsaw_fab.artwork.photos.color import to_srgb
from jigsaw_fab.artwork.photos.tags import RAW_SUFFIXES, is_raw_preview, png_code, stated_space
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import read_file

MOST_PIXELS = 400_000_000
_SUFFIXES = {
    "JPEG": "jpg",
    "PNG": "png",
    "WEBP": "webp",
    "AVIF": "avif",
    "HEIF": "heic",
    "TIFF": "tiff",
    "BMP": "bmp",
    "GIF": "gif",
    "JPEG2000": "jp2",
    "PPM": "ppm",
    "PSD": "psd",
}
PHOTO_SUFFIXES = {f".{suffix}" for suffix in (*_SUFFIXES.values(), "jpeg", "jfif", "tif", "heif")}
DECODING_FAULTS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, OverflowError, struct.error)
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")
_LONGEST_HEADER = 64  # bytes of a HEIC's first box, which lists the brands
# The first has wheels for more systems, but they hold an encoder under the GPL. So only the second is a dependency.
_HEIC_READERS = ("pillow_heif", "pi_heif")
_NO_HEIC_READER = (
    "is a HEIC photo, and no reader for that is installed.\n"
    'Save it as JPEG, or run "pip install pillow-heif" where jigsaw-fab is installed.'
)
_LAST_BLOCKS, _SLIVER = 18, 0.03  # rows, and a share of them: a JPEG that lacks its last few bytes loses no more
_RAW = "is a camera's RAW file, which cannot be read. Export it from a photo program as JPEG or TIFF."

# Pillow's own limit would refuse a 200-megapixel phone photo.
if Image.MAX_IMAGE_PIXELS:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MOST_PIXELS)
# Photoshop's notes outgrow the limit on one chunk. That on all of them together still holds.
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, PngImagePlugin.MAX_TEXT_MEMORY)


@dataclass(frozen=True)
class Photo:
    image: Image.Image
    data: bytes  # the file as it came
    notice: str | None
    alpha: Image.Image | None = None  # of a photo that had clear parts, which are now white

    @property
    def aspect(self) -> float:
        return self.image.width / self.image.height


def load_photo(path: Path) -> Photo:
    return decode_photo(read_file(path, "photo"), str(path))


def decode_photo(data: bytes, name: str, *, is_stored: bool = False) -> Photo:
    """One that is stored with a puzzle is not refused for being cut short."""
    image, notices = _decode(data, name, is_stored)
    if png_code(image, data):
        image.info.pop("icc_profile", None)
    space = None
    with warnings.catch_warnings(action="ignore"), suppress(*DECODING_FAULTS, KeyError, AttributeError):
        space = stated_space(image, data)
    converted = to_srgb(image, space)
    notice = " ".join(filter(None, (*notices, converted.notice)))
    return Photo(converted.image, data, notice or None, converted.alpha)


def decode_image(data: bytes, name: str) -> Image.Image:
    """The pixels, upright but otherwise as they were saved."""
    return _decode(data, name, False)[0]


def _decode(data: bytes, name: str, is_stored: bool) -> tuple[Image.Image, list[str]]:
    """With a notice of any way in which they fall short of the photo that was taken."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image, notices = _load(data, is_stored)
            # Pillow turns the pixels and then rewrites the tags, which fails on the odd ones that some cameras write.
            with suppress(TypeError, AttributeError, struct.error):
                if not is_stored and is_raw_preview(image, data):
                    raise InputError(f"{name} {_RAW}")
                ImageOps.exif_transpose(image, in_place=True)
    except Image.DecompressionBombError:
        raise InputError(f"{name} has more than {MOST_PIXELS // 10**6} megapixels. Scale it down first.") from None
    except DECODING_FAULTS as error:
        if data and name.lower().endswith(RAW_SUFFIXES):
            raise InputError(f"{name} {_RAW}") from error
        if _is_heic(data) and not _has_heic_reader():
            raise InputError(f"{name} {_NO_HEIC_READER}") from error
        if isinstance(error, UnidentifiedImageError):
            cause = "is not a picture that can be read" if data else "is empty"
            raise InputError(f"{name} {cause}. Use JPEG, PNG, WebP, AVIF, HEIC or TIFF.") from error
        raise InputError(f"{name} is damaged: {str(error).strip()}.\nCopy or export the picture again.") from error
    return image, notices


def open_photo(data: bytes) -> Image.Image:
    """Without decoding its pixels."""
    image = Image.open(io.BytesIO(data), formats=["JPEG"] if data.startswith(jpeg.START) else _readable_kinds())
    if image.width * image.height > MOST_PIXELS:
        raise Image.DecompressionBombError
    return image


def suffix_of(data: bytes) -> str:
    """Of a photo that has been read before."""
    return "jpg" if data.startswith(jpeg.START) else _SUFFIXES[open_photo(data).format or ""]


def _load(data: bytes, is_stored: bool) -> tuple[Image.Image, list[str]]:
    try:
        (image := open_photo(data)).load()
        if not jpeg.may_be_padded(image):
            return image, []
    except OSError:
        if not data.startswith(jpeg.START):
            raise
    image, lost = jpeg.repaired(data)
    if lost > min(_LAST_BLOCKS, _SLIVER * image.height) and not is_stored:
        raise OSError("it is cut short, and has lost a part of its picture")
    return image, ["The photo's file is cut short, so it lacks the end of its picture."] * bool(lost)


def _readable_kinds() -> list[str]:
    """Their readers are slow to load."""
    Image.init()
    _has_heic_reader()
    return [kind for kind in _SUFFIXES if kind in Image.OPEN]


@cache
def _has_heic_reader() -> bool:
    for name in _HEIC_READERS:
        with suppress(ImportError):
            import_module(name).register_heif_opener()
            return True
    return False


def _is_heic(data: bytes) -> bool:
    return data.startswith(b"ftyp", 4) and any(brand in data[:_LONGEST_HEADER] for brand in _HEIC_BRANDS)
