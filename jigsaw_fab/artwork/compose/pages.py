"""An SVG drawing, or a PDF's first page, as a picture of any fineness."""

import io
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

from PIL import Image

from jigsaw_fab.artwork.photos.photo import Photo, decode_photo
from jigsaw_fab.errors import InputError
from jigsaw_fab.messages import listed

_HEAD = 4096  # bytes in which a file shows what it is
_USUAL_PX = 1600  # along the longer side: enough to judge it by
_PDFIUM = threading.Lock()  # it serves one thread at a time
# A JPEG lies in a PDF as it is. Its notes are a marker, their length, and then one of these headings.
_JPEG_NOTES = re.compile(rb"\xff[\xe1\xed](..)(?=Exif\0\0|http://ns\.adobe\.com/x|Photoshop 3)", re.DOTALL)
_STAMPS = re.compile(rb"(?<=/CreationDate\(D:)\d+|(?<=/ID\[<)[0-9A-F]+><[0-9A-F]+")


def page_ending(data: bytes, name: str) -> str | None:
    """None for a photo."""
    if data.startswith(b"%PDF-") or (name.lower().endswith(".pdf") and b"%PDF-" in data[:_HEAD]):
        return "pdf"
    return "svg" if name.lower().endswith(".svg") and not data.startswith((b"\xff\xd8", b"\x89PNG")) else None


def decode_picture(data: bytes, name: str, longest_px: int = _USUAL_PX, *, is_stored: bool = False) -> Photo:
    """A photo as it is, or a page with that many pixels along its longer side."""
    if not (ending := page_ending(data, name)):
        return decode_photo(data, name, is_stored=is_stored)
    image, notice = (_pdf_page if ending == "pdf" else _svg_page)(data, name, longest_px)
    image.save(png := io.BytesIO(), "PNG", compress_level=1)
    return replace(decode_photo(png.getvalue(), name), notice=notice)


def first_page(data: bytes, name: str) -> bytes:
    """Of a PDF, with nothing of its other pages or of its author, and none of its photos' notes."""
    import pypdfium2

    with _opened(data, name) as whole, closing(pypdfium2.PdfDocument.new()) as alone:
        alone.import_pages(whole, [0])
        alone.save(kept := io.BytesIO())
    # All is blanked in place, since a PDF counts its bytes.
    blanked = bytearray(_STAMPS.sub(lambda stamp: re.sub(rb"\w", b"0", stamp[0]), kept.getvalue()))
    for notes in _JPEG_NOTES.finditer(kept.getvalue()):
        length = max(int.from_bytes(notes[1]) - 2, 0)
        blanked[notes.end() : notes.end() + length] = bytes(length)
    return bytes(blanked)


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[Any]:
    import pypdfium2

    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        cause = "is locked with a password" if "password" in str(error).lower() else "is damaged, or has no page"
        raise InputError(f"{name} {cause}. Save it again, or export it as a picture.") from error


def _pdf_page(data: bytes, name: str, longest_px: int) -> tuple[Image.Image, str | None]:
    with _opened(data, name) as document:
        page = document[0]
        return page.render(scale=longest_px / max(page.get_size())).to_pil().convert("RGB"), None


def _svg_page(data: bytes, name: str, longest_px: int) -> tuple[Image.Image, str | None]:
    from jigsaw_fab.artwork.svg.renderer import Renderer  # slow to load

    renderer = Renderer(data, name)
    if not renderer.has_page:
        raise InputError(f"{name} does not say how large its page is. Save it again with a width and a height.")
    image = Image.fromarray(renderer.render(renderer.page, longest_px, has_effects=True))
    if not image.getchannel("A").getbbox():
        raise InputError(f"{name} shows nothing on its page.")
    notice = f"{name} uses {listed(renderer.missing, 'and')}, which cannot be drawn here." if renderer.missing else None
    return image, notice
