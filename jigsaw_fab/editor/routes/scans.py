"""Routes for `check` and `solve`, which work on uploads and leave the puzzle alone."""

import base64
import io
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import shapely
from flask import Blueprint, request
from PIL import Image
from werkzeug.utils import secure_filename

from jigsaw_fab.design.sources import free_name
from jigsaw_fab.editor.messages import FormMessage, option_values
from jigsaw_fab.editor.state import editor_state, uploads
from jigsaw_fab.editor.tasks import zipped
from jigsaw_fab.editor.user_profiles import profile_path
from jigsaw_fab.editor.views import curves_data
from jigsaw_fab.editor.views.forms import Json
from jigsaw_fab.editor.views.verdict import figures
from jigsaw_fab.editor.wording import on_page
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.polylines import to_lines
from jigsaw_fab.options.commands import CheckOptions
from jigsaw_fab.options.declaration import parse
from jigsaw_fab.options.units import show_size

routes = Blueprint("uploads", __name__)


_SHOWN_PX = 4100  # along the longer side of a picture
_JPEG_QUALITY = 88


@routes.post("/check")
def check() -> Json:
    values = option_values(CheckOptions, FormMessage.model_validate_json(request.form.get("form", "{}")).values)
    values["profile"] = profile_path(values["profile"]) if values.get("profile") else None
    with editor_state().tasks.running("check") as progress:
        from jigsaw_fab.checking.inspection import inspect

        inspection = inspect(*uploads()[0], parse(CheckOptions, values), progress)
    report, faults = inspection.report, inspection.report.faults
    lines = [f"x {each.x_mm}, y {each.y_mm} mm: {each.message}" for each in faults] + list(map(on_page, report.notices))
    with editor_state().folder() as folder:
        (folder / "faults.png").write_bytes(inspection.png())
        (folder / "faults.txt").write_text("\n".join([*(lines or ["No faults."]), ""]), encoding="utf-8")
        archive = as_text(zipped(folder))
    return {
        "pieces": report.pieces,
        "sizeInWords": show_size(*report.size_mm),
        "faults": list(map(asdict, faults)),
        "figures": figures(report, report.gap_mm, inspection.wall_needed),
        "notices": list(map(on_page, report.notices)),
        "cuts": curves_data(inspection.lines),
        "box": shapely.total_bounds(to_lines(inspection.lines)).tolist(),
        "archive": archive,
    }


@routes.post("/solve")
def solve_uploads() -> Json:
    with editor_state().tasks.running("solve") as progress, editor_state().folder() as folder:
        from jigsaw_fab.api.solve import solve

        scans = [written(folder / "scans", data, name) for data, name in uploads()]
        with unnamed(folder / "scans"):
            solution = solve(scans, out=folder / "solved", progress=progress)
        return {
            "complete": solution.complete,
            "pieces": len(solution.pieces),
            "left": Counter(piece.left_over for piece in solution.pieces if piece.left_over),
            "missing": solution.missing,
            "notices": list(map(on_page, solution.notices)),
            "picture": as_text(shown(Image.open(io.BytesIO((solution.folder / "assembled.png").read_bytes())))),
            "archive": as_text(zipped(solution.folder)),
        }


@contextmanager
def unnamed(folder: Path) -> Iterator[None]:
    """A refusal names a file in this folder as the maker knows it."""
    try:
        yield
    except InputError as error:
        raise InputError(error.template.replace(f"{folder}{os.sep}", ""), field=error.field) from error


def written(folder: Path, data: bytes, name: str) -> Path:
    folder.mkdir(exist_ok=True)
    taken = {path.name: b"" for path in folder.iterdir()}
    (path := folder / free_name(secure_filename(name) or "scan", b"new", taken)).write_bytes(data)
    return path


def shown(image: Image.Image) -> bytes:
    small = image.convert("RGB")
    small.thumbnail((_SHOWN_PX, _SHOWN_PX))
    small.save(jpeg := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return jpeg.getvalue()


def as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()
