"""What comes with a request, and the files that go back."""

import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from flask import Response, abort, request, send_file
from pydantic import BaseModel
from werkzeug.utils import secure_filename

from jigsaw_fab.design.sources import free_name
from jigsaw_fab.editor.messages import FormMessage, Typed
from jigsaw_fab.errors import InputError
from jigsaw_fab.storage.folder_lock import LOCK

_LONGEST_NAME = 80  # characters

Message = TypeVar("Message", bound=BaseModel)


def sent(kind: type[Message]) -> Message:
    return kind.model_validate(request.json if request.content_length else {})


def typed_in(form: str) -> Typed:
    """A form that was sent beside the uploads."""
    return FormMessage.model_validate_json(request.form.get(form, "{}")).values


def uploads() -> list[tuple[bytes, str]]:
    """Each file's bytes, and its name, which is only ever shown as text."""
    files = request.files.getlist("file") or abort(400, "No file was sent.")
    return [(file.read(), (file.filename or "the file")[-_LONGEST_NAME:]) for file in files]


def written(folder: Path, data: bytes, name: str) -> Path:
    """Under a safe name that is free there."""
    folder.mkdir(exist_ok=True)
    taken = {path.name: b"" for path in folder.iterdir()}
    (path := folder / free_name(secure_filename(name) or "scan", b"new", taken)).write_bytes(data)
    return path


def without_folder(message: str, folder: Path) -> str:
    """It then names a file in that folder as the maker knows it."""
    return message.replace(f"{folder}{os.sep}", "")


@contextmanager
def hiding_folder(folder: Path) -> Iterator[None]:
    """The same for any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(without_folder(error.template, folder), field=error.field) from error


def zipped(folder: Path) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.name != LOCK:
                archive.write(path, path.relative_to(folder))
    return packed.getvalue()


def as_file(data: bytes, name: str) -> Response:
    return send_file(io.BytesIO(data), as_attachment=True, download_name=" ".join(name.split()))
