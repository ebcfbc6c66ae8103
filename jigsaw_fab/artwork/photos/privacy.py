"""A picture's file with only what it needs to look right: no location, author, comment, thumbnail or trailer.

JPEG, PNG, WebP, HEIC and AVIF keep their compressed pixels as they are. Other formats are saved again without loss.
"""

import base64
import io
import re
import struct
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress

from PIL import ExifTags, Image

from jigsaw_fab.artwork.photos import jpeg
from jigsaw_fab.artwork.photos.photo import DECODING_FAULTS, decode_image, open_photo
from jigsaw_fab.artwork.photos.tags import ADOBE_RULE, exif_color_codes
from jigsaw_fab.errors import InputError

_PNG = b"\x89PNG\r\n\x1a\n"
_PNG_CHUNKS = (b"IHDR", b"PLTE", b"IDAT", b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"sBIT", b"pHYs")
_PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")
_JPEG_NOTES = (b"ICC_PROFILE\0", b"Adobe")
_JFIF, _JFIF_FIELDS = b"JFIF\0", 12  # it tells how the channels are coded; and its bytes before the thumbnail's size
_WEBP_CHUNKS = (b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ICCP", b"ANIM", b"ANMF")
_WEBP_FLAGS, _HAS_EXIF, _HAS_XMP = 20, 0x08, 0x04  # the place of that byte in the file, and two of its bits
_HEIF_BOXES = (b"ftyp", b"meta", b"mdat", b"moov")
_HEIF_NOTES = (b"Exif", b"mime", b"uri ")
_EXIF = b"Exif\0\0"
_NO_TAGS = b"MM\0*\0\0\0\x08" + bytes(6)
# Of a TIFF: the size and layout of its pixels, their density and their colour profile.
_TIFF_TAGS = {*range(254, 260), 262, 273, *range(277, 280), *range(282, 285), 296, 317, 320, 338, 339, 34675}
_EMBEDDED = re.compile(rb"(data:image/(?:jpe?g|png|webp);base64,)((?:[A-Za-z0-9+/=\s]+|&#1[03];)++)")
_GEO_TAGS, _SAMPLE_FORMAT = (33550, 34264, 34735), 339  # of a TIFF


def without_metadata(data: bytes) -> bytes:
    """Any other file comes back as it is, but for pictures that are embedded in it. Doing it twice changes nothing."""
    with (
        suppress(InputError, LookupError, Image.DecompressionBombError, *DECODING_FAULTS),
        warnings.catch_warnings(action="ignore"),
    ):
        if data.startswith(jpeg.START):
            return _bare_jpeg(data)
        if holds_heights(image := open_photo(data)):
            return data
        cleaners = {"PNG": _bare_png, "WEBP": _bare_webp, "HEIF": _bare_heif, "AVIF": _bare_heif}
        return cleaners.get(image.format or "", _saved_again)(data, image)
    return _with_embedded(without_metadata, data)


def holds_heights(image: Image.Image) -> bool:
    """Whether it is a TIFF of measurements, and no photo: it has a place on a map, or numbers with a sign."""
    tags = getattr(image, "tag_v2", {})
    return any(tag in tags for tag in _GEO_TAGS) or max(tags.get(_SAMPLE_FORMAT, (1,))) > 1


def only_shapes(data: bytes) -> bytes:
    """A picture as a black PNG with the same transparent parts. Any other file is treated as above."""
    try:
        alpha = decode_image(data, "").convert("RGBA").getchannel("A")
    except InputError:
        return _with_embedded(only_shapes, data)
    Image.merge("LA", [Image.new("L", alpha.size), alpha]).save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _with_embedded(change: Callable[[bytes], bytes], data: bytes) -> bytes:
    def changed(found: re.Match[bytes]) -> bytes:
        with suppress(ValueError):
            old = base64.b64decode(re.sub(rb"&#1[03];", b"", found[2]))
            if (new := change(old)) != old:
                return (b"data:image/png;base64," if new.startswith(_PNG) else found[1]) + base64.b64encode(new)
        return found[0]

    return _EMBEDDED.sub(changed, data)


def _needed_tags(image: Image.Image) -> bytes:
    """As EXIF, without its heading: which way is up, and a colour space that is not sRGB. Empty if neither."""
    needed, names = Image.Exif(), ExifTags.Base
    with suppress(LookupError, AttributeError, *DECODING_FAULTS):
        tags = image.getexif()
        if tags.get(names.Orientation) in range(2, 9):
            needed[names.Orientation] = int(tags[names.Orientation])
        code, rule = exif_color_codes(tags)
        colors: dict[int, object] = {names.ColorSpace: code} if code else {}
        if rule == ADOBE_RULE:
            colors[ExifTags.IFD.Interop] = {ExifTags.Interop.InteropIndex: rule}
        needed.update({ExifTags.IFD.Exif: colors} if colors else {})
    return needed.tobytes().removeprefix(_EXIF) if needed else b""


def _bare_jpeg(data: bytes) -> bytes:
    def note(marker: bytes, content: bytes) -> bytes:
        return marker + (len(content) + 2).to_bytes(2) + content

    segments, is_ended = jpeg.sound_segments(data)
    tags = _needed_tags(open_photo(jpeg.START + b"".join(each.data for each in segments)))
    jfif = [each.content[:_JFIF_FIELDS] + bytes(2) for each in segments if each.content.startswith(_JFIF)]
    head = [note(b"\xff\xe0", each) for each in jfif[:1]] + [note(b"\xff\xe1", _EXIF + tags)] * bool(tags)
    body = [each.data for each in segments if not each.is_note or each.content.startswith(_JPEG_NOTES)]
    return b"".join([jpeg.START, *head, *body, jpeg.END * is_ended])


def _bare_png(data: bytes, image: Image.Image) -> bytes:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return len(content).to_bytes(4) + kind + content + zlib.crc32(kind + content).to_bytes(4)

    kept, position, has_notes = [], len(_PNG), False
    while (kind := data[position + 4 : position + 8]) not in (b"IEND", b""):
        end = position + 12 + int.from_bytes(data[position : position + 4])
        kept += [data[position:end]] * (kind in _PNG_CHUNKS)
        position, has_notes = end, has_notes or kind not in _PNG_CHUNKS
    tags = _needed_tags(image) if has_notes else b""  # to look for them, Pillow may decode all the pixels
    return b"".join([_PNG, kept[0], chunk(b"eXIf", tags) * bool(tags), *kept[1:], chunk(b"IEND", b"")])


def _bare_webp(data: bytes, image: Image.Image) -> bytes:
    bare, position, tags = bytearray(data[:12]), 12, _needed_tags(image)
    while position < len(data):
        size = int.from_bytes(data[position + 4 : position + 8], "little")
        end = position + 8 + size + size % 2
        bare += data[position:end] if data[position : position + 4] in _WEBP_CHUNKS else b""
        position = end
    if bare.startswith(b"VP8X", 12):
        bare[_WEBP_FLAGS] = bare[_WEBP_FLAGS] & ~(_HAS_EXIF | _HAS_XMP) | _HAS_EXIF * bool(tags)
        bare += (b"EXIF" + len(tags).to_bytes(4, "little") + tags + bytes(len(tags) % 2)) * bool(tags)
    bare[4:8] = (len(bare) - 8).to_bytes(4, "little")
    return bytes(bare)


def _bare_heif(data: bytes, image: Image.Image) -> bytes:
    """Notes are wiped where they lie, since the pixels are found by their place in the file (ISO 14496-12)."""
    bare, boxes = bytearray(data), list(_boxes(data, 0, len(data)))
    for kind, start, end in boxes:
        if kind not in _HEIF_BOXES:
            bare[start:end] = bytes(end - start)
    [(start, end)] = [(start, end) for kind, start, end in boxes if kind == b"meta"]
    meta = {kind: (start, end) for kind, start, end in _boxes(data, start + 4, end)}
    (start, end), notes = meta[b"iinf"], dict[int, bytes]()
    for _, entry, _ in _boxes(data, start + (8 if data[start] else 6), end):
        item, _, kind = struct.unpack_from(">IH4s" if data[entry] > 2 else ">HH4s", data, entry + 4)
        notes |= {item: kind} if kind in _HEIF_NOTES else {}
    for item, is_inline, start, length in _item_places(data, meta[b"iloc"][0]):
        if item in notes:
            start += meta[b"idat"][0] if is_inline else 0
            tags = bytes(4) + (_needed_tags(image) or _NO_TAGS) if notes[item] == b"Exif" else b""
            bare[start : start + length] = tags.ljust(length, b"\0" if tags else b" ")[:length]
    return bytes(bare[: max(end for kind, _, end in boxes if kind in _HEIF_BOXES)])


def _boxes(data: bytes, start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """Each one's type, and the span of its content."""
    while start + 8 <= end:
        size, kind = struct.unpack_from(">I4s", data, start)
        head, size = (16, int.from_bytes(data[start + 8 : start + 16])) if size == 1 else (8, size or end - start)
        yield kind, start + head, min(start + max(size, head), end)
        start += max(size, head)


def _item_places(data: bytes, start: int) -> Iterator[tuple[int, bool, int, int]]:
    """From an iloc box: an item, whether it lies in the idat box, and the start and length of each part of it."""
    (box := io.BytesIO(data)).seek(start)

    def number(size: int) -> int:
        return int.from_bytes(box.read(size))

    version = number(4) >> 24
    (offset_size, length_size), (base_size, index_size) = divmod(number(1), 16), divmod(number(1), 16)
    for _ in range(number(id_size := 4 if version > 1 else 2)):
        item, method, _, base = number(id_size), number(2 * bool(version)) % 16, number(2), number(base_size)
        for _ in range(number(2)):
            number(index_size * bool(version))
            yield item, method == 1, base + number(offset_size), number(length_size)


def _saved_again(data: bytes, image: Image.Image) -> bytes:
    if image.format == "BMP" or (image.format == "TIFF" and _is_bare_tiff(image)):
        return data
    tags, upright = Image.Exif(), decode_image(data, "").copy()
    tags.load(_needed_tags(image))
    tags.pop(ExifTags.Base.Orientation, None)
    upright.info = {key: value for key, value in upright.info.items() if key in ("icc_profile", "transparency")}
    if upright.mode in _PNG_MODES:
        upright.save(saved := io.BytesIO(), "PNG", compress_level=1, exif=tags.tobytes() if tags else None)
        return without_metadata(saved.getvalue())
    upright.save(saved := io.BytesIO(), "TIFF", compression="tiff_adobe_deflate")
    return saved.getvalue()


def _is_bare_tiff(image: Image.Image) -> bool:
    return image.getexif().keys() <= _TIFF_TAGS and not getattr(image, "is_animated", False)
