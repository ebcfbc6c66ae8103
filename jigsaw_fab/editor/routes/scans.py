"""Uploaded scans as files, and pictures and archives as the text of a reply."""

import base64
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from werkzeug.utils import secure_filename

from jigsaw_fab.design.sources import free_name
from jigsaw_fab.errors import InputError

_SHOWN_PX = 2400  # along the longer side of a picture
_JPEG_QUALITY = 88


@contextmanager
def unnamed(folder: Path) -> Iterator[None]:
    """A refusal names a file in this folder as the maker knows it."""
    try:
        yield
    except InputError as error:
        raise InputError(error.unworded.replace(f"{folder}{os.sep}", ""), field=error.field) from error


def written(folder: Path, data: bytes, name: str) -> Path:
    folder.mkdir(exist_ok=True)
    taken = {path.name: b"" for path in folder.iterdir()}
    (path := folder / free_name(secure_filename(name) or "scan", b"new", taken)).write_bytes(data)
    return path


def shown(path: Path) -> bytes:
    with Image.open(path) as image:
        image.thumbnail((_SHOWN_PX, _SHOWN_PX))
        image.convert("RGB").save(jpeg := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return jpeg.getvalue()


def as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()
