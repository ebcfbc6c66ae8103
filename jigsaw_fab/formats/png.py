"""PNG. ISA-L packs the differences between rows six times as fast as Pillow writes a photo, and about as small."""

import itertools
import struct
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from isal import isal_zlib
from PIL import Image

from jigsaw_fab.fabricate.nest.page import Page
from jigsaw_fab.geometry.parallel import on_all_cores

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_KINDS = {"1": (1, 0), "L": (8, 0), "RGB": (8, 2), "LA": (8, 4), "RGBA": (8, 6)}  # the bits, and the colour type
_UP, _IN_METRES = 2, 1  # the filter, and the unit of a density
_ZLIB_START, _LAST_BLOCK = b"\x78\x01", b"\x03\x00"  # the second is empty
_ROWS_AT_ONCE = 128


def write_page_png(path: Path, image: Image.Image, page: Page) -> Path:
    """For a picture that covers a page. It states its true size."""
    densities = (
        round(1000 * pixels / side) for pixels, side in zip(image.size, (page.width, page.height), strict=True)
    )
    return write_png(path, image, {b"sRGB": b"\0", b"pHYs": struct.pack(">IIB", *densities, _IN_METRES)})


def write_png(path: Path, image: Image.Image, chunks: Mapping[bytes, bytes] = {}) -> Path:
    header = struct.pack(">IIBB3x", *image.size, *_KINDS[image.mode])
    pixels = ((b"IDAT", data) for data in _packed(image))
    with path.open("wb") as file:
        file.write(_SIGNATURE)
        for name, data in itertools.chain([(b"IHDR", header)], chunks.items(), pixels, [(b"IEND", b"")]):
            file.write(struct.pack(">I4s", len(data), name))
            file.write(data)
            file.write(struct.pack(">I", isal_zlib.crc32(name + data)))
    return path


def _packed(image: Image.Image) -> Iterator[bytes]:
    """One zlib stream, of bands that are packed on all cores."""
    yield _ZLIB_START
    checksum = isal_zlib.adler32(b"")
    for rows, packed in on_all_cores(partial(_band, image), range(0, image.height, _ROWS_AT_ONCE)):
        checksum = isal_zlib.adler32(rows, checksum)
        yield packed
    yield _LAST_BLOCK + struct.pack(">I", checksum)


def _band(image: Image.Image, top: int) -> tuple[memoryview, bytes]:
    band = image.crop((0, top - 1, image.width, min(top + _ROWS_AT_ONCE, image.height)))  # black above the first
    rows = np.frombuffer(band.tobytes(), np.uint8).reshape(band.height, -1)
    filtered = np.full((len(rows) - 1, 1 + rows.shape[1]), _UP, np.uint8)
    np.subtract(rows[1:], rows[:-1], out=filtered[:, 1:])
    packer = isal_zlib.compressobj(wbits=-isal_zlib.MAX_WBITS)  # with no header or checksum
    return filtered.data, packer.compress(filtered.data) + packer.flush(isal_zlib.Z_SYNC_FLUSH)
