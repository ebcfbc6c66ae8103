"""The route for `replace`, which works on uploads and leaves the puzzle alone."""

from dataclasses import asdict, replace

from flask import Blueprint, request

from jigsaw_fab.editor.desk import desk, uploads
from jigsaw_fab.editor.downloads import zipped
from jigsaw_fab.editor.guards import on_page
from jigsaw_fab.editor.messages import FormMessage, Typed, option_values
from jigsaw_fab.editor.routes.scans import as_text, shown, unnamed, written
from jigsaw_fab.editor.shelf import profile_path
from jigsaw_fab.editor.views.forms import Json
from jigsaw_fab.jobs.machines import Machines, choose_machines
from jigsaw_fab.machines.profile_files import load_profile
from jigsaw_fab.options.commands import ReplaceOptions
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.wording import listed

routes = Blueprint("replacing", __name__)


@routes.post("/replace")
def replace_piece() -> Json:
    from jigsaw_fab.api.replace import replace_for

    values, machines = option_values(ReplaceOptions, _typed("form")), _machines(_typed("making"))
    with desk().tasks.running("replace") as progress, desk().folder() as folder, unnamed(folder / "scans"):
        scans = [written(folder / "scans", data, name) for data, name in uploads()]
        box = request.files.get("box")
        # Only an upload is ever the box: the page cannot name a file.
        values["photo"] = written(folder / "scans", box.read(), "box") if box else None
        made = replace_for(machines, scans, ReplaceOptions(**values), folder / "replacement", False, progress)
        return {
            "pieces": list(map(asdict, made.pieces)),
            "scale": made.scale,
            "machines": listed((profile.name for profile in machines.named), "and"),
            "notices": list(map(on_page, made.report.notices)),
            "picture": as_text(shown(made.picture)),
            "archive": as_text(zipped(made.report.folder)),
        }


def _typed(form: str) -> Typed:
    return FormMessage.model_validate_json(request.form.get(form, "{}")).values


def _machines(typed: Typed) -> Machines:
    """Those of the page, less the options that only suit the puzzle on show."""
    with desk().lock:
        usual = desk().workspace.machines
    own = option_values(Fabrication, {name: typed[name] for name in ("thickness", "gap") if typed.get(name)})
    options = replace(usual.options, **own, arrange="spread", only=None, tray=False)
    options = options if "box" in request.files else replace(options, colors=None)
    chosen = typed.get("machine")
    return choose_machines(options, [load_profile(profile_path(str(chosen)))] if chosen else usual.named)
