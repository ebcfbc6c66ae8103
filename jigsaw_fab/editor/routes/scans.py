"""Routes for `check` and `solve`, which work on uploads and leave the puzzle alone."""

import io
from collections import Counter
from dataclasses import asdict

import shapely
from flask import Blueprint
from PIL import Image

from jigsaw_fab.editor.messages import option_values
from jigsaw_fab.editor.state import editor_state
from jigsaw_fab.editor.transfers import hiding_folder, typed_in, uploads, written, zipped
from jigsaw_fab.editor.user_profiles import profile_path
from jigsaw_fab.editor.views import Json, as_address, as_text, curves_data
from jigsaw_fab.editor.views.verdict import figures
from jigsaw_fab.editor.wording import lines_on_page
from jigsaw_fab.geometry.polylines import to_lines
from jigsaw_fab.options.commands import CheckOptions
from jigsaw_fab.options.declaration import parse
from jigsaw_fab.options.units import show_size

routes = Blueprint("scans", __name__)


@routes.post("/check")
def check() -> Json:
    values = option_values(CheckOptions, typed_in("form"))
    values["profile"] = profile_path(values["profile"]) if values.get("profile") else None
    with editor_state().tasks.running("check") as progress:
        from jigsaw_fab.checking.inspection import inspect

        inspection = inspect(*uploads()[0], parse(CheckOptions, values), progress)
    report, faults = inspection.report, inspection.report.faults
    lines = [f"x {each.x_mm}, y {each.y_mm} mm: {each.message}" for each in faults] + lines_on_page(report.notices)
    with editor_state().folder() as folder:
        (folder / "faults.png").write_bytes(inspection.png())
        (folder / "faults.txt").write_text("\n".join([*(lines or ["No faults."]), ""]), encoding="utf-8")
        archive = as_text(zipped(folder))
    return {
        "pieces": report.pieces,
        "sizeInWords": show_size(*report.size_mm),
        "faults": list(map(asdict, faults)),
        "figures": figures(report, report.gap_mm, inspection.wall_needed),
        "notices": lines_on_page(report.notices),
        "cuts": curves_data(inspection.lines),
        "box": shapely.total_bounds(to_lines(inspection.lines)).tolist(),
        "archive": archive,
    }


@routes.post("/solve")
def solve_uploads() -> Json:
    with editor_state().tasks.running("solve") as progress, editor_state().folder() as folder:
        from jigsaw_fab.api.solve import solve

        scans = [written(folder / "scans", data, name) for data, name in uploads()]
        with hiding_folder(folder / "scans"):
            solution = solve(scans, out=folder / "solved", progress=progress)
        return {
            "complete": solution.complete,
            "pieces": len(solution.pieces),
            "left": Counter(piece.left_over for piece in solution.pieces if piece.left_over),
            "missing": solution.missing,
            "notices": lines_on_page(solution.notices),
            "picture": as_address(Image.open(io.BytesIO((solution.folder / "assembled.png").read_bytes()))),
            "archive": as_text(zipped(solution.folder)),
        }
