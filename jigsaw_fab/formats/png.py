"""PNG. libdeflate packs the differences between rows four times as fast as Pillow writes a photo, and as small."""

import struct
from collections.abc import Mapping
from pathlib import Path

import deflate
import numpy as np
from PIL import Image

from jigsaw_fab.fabricate.nest.page import Page

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_KINDS = {"1": (1, 0), "L": (8, 0), "RGB": (8, 2), "LA": (8, 4), "RGBA": (8, 6)}  # the bits, and the colour type
_UP, _IN_METRES = 2, 1  # the filter, and the unit of a density
_ROWS_AT_ONCE = 64


def write_page_png(path: Path, image: Image.Image, page: Page) -> Path:
    """For a picture that covers a page. It states its true size."""
    densities = (
        round(1000 * pixels / side) for pixels, side in zip(image.size, (page.width, page.height), strict=True)
    )
    return write_png(path, image, {b"sRGB": b"\0", b"pHYs": struct.pack(">IIB", *densities, _IN_METRES)})


def write_png(path: Path, image: Image.Image, chunks: Mapping[bytes, bytes]) -> Path:
    header = struct.pack(">IIBB3x", *image.size, *_KINDS[image.mode])
    pixels = bytes(deflate.zlib_compress(_filtered(image).data, 1))
    with path.open("wb") as file:
        file.write(_SIGNATURE)
        for name, data in [(b"IHDR", header), *chunks.items(), (b"IDAT", pixels), (b"IEND", b"")]:
            file.write(struct.pack(">I4s", len(data), name))
            file.write(data)
            file.write(struct.pack(">I", deflate.crc32(data, deflate.crc32(name))))
    return path


def _filtered(image: Image.Image) -> np.ndarray:
    filtered = np.empty((image.height, 1 + len(image.crop((0, 0, image.width, 1)).tobytes())), np.uint8)
    filtered[:, 0] = _UP
    for top in range(0, image.height, _ROWS_AT_ONCE):
        band = image.crop((0, top - 1, image.width, min(top + _ROWS_AT_ONCE, image.height)))  # black above the first
        rows = np.frombuffer(band.tobytes(), np.uint8).reshape(band.height, -1)
        np.subtract(rows[1:], rows[:-1], out=filtered[top : top + _ROWS_AT_ONCE, 1:])
    return filtered
