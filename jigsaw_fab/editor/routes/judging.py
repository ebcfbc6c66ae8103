"""Routes for `check` and `solve`, which work on uploads and leave the puzzle alone."""

from collections import Counter
from dataclasses import asdict

from flask import Blueprint, request

from jigsaw_fab.editor.desk import desk, uploads
from jigsaw_fab.editor.downloads import zipped
from jigsaw_fab.editor.guards import on_page
from jigsaw_fab.editor.messages import FormMessage, option_values
from jigsaw_fab.editor.routes.scans import as_text, shown, unnamed, written
from jigsaw_fab.editor.shelf import profile_path
from jigsaw_fab.editor.views.forms import Json
from jigsaw_fab.options.commands import CheckOptions

routes = Blueprint("judging", __name__)


@routes.post("/check")
def check() -> Json:
    from jigsaw_fab.api.inspection import inspect

    values = option_values(CheckOptions, FormMessage.model_validate_json(request.form.get("form", "{}")).values)
    values["profile"] = profile_path(values["profile"]) if values.get("profile") else None
    with desk().tasks.running("check") as progress:
        inspection = inspect(*uploads()[0], CheckOptions(**values), progress)
    notices = list(map(on_page, inspection.report.notices))
    return asdict(inspection.report) | {"notices": notices, "picture": as_text(inspection.png())}


@routes.post("/solve")
def solve_scans() -> Json:
    from jigsaw_fab.api.solve import solve

    with desk().tasks.running("solve") as progress, desk().folder() as folder:
        scans = [written(folder / "scans", data, name) for data, name in uploads()]
        with unnamed(folder / "scans"):
            solution = solve(scans, out=folder / "solved", progress=progress)
        return {
            "complete": solution.complete,
            "pieces": len(solution.pieces),
            "left": Counter(piece.left_over for piece in solution.pieces if piece.left_over),
            "missing": solution.missing,
            "notices": list(map(on_page, solution.notices)),
            "picture": as_text(shown(solution.folder / "assembled.png")),
            "archive": as_text(zipped(solution.folder)),
        }
