"""Routes for `replace`. The page shows the photo and the outlines, and hands those back with each change."""

import io
import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from flask import Blueprint, request
from PIL import Image

from jigsaw_fab.artwork.photos.photo import decode_photo
from jigsaw_fab.editor.messages import FormMessage, OutlinesMessage, Typed, option_values
from jigsaw_fab.editor.routes.scans import as_text, shown, unnamed, written
from jigsaw_fab.editor.state import editor_state, uploads
from jigsaw_fab.editor.tasks import zipped
from jigsaw_fab.editor.user_profiles import profile_path
from jigsaw_fab.editor.views.forms import Json
from jigsaw_fab.editor.wording import on_page
from jigsaw_fab.errors import OutlineError
from jigsaw_fab.geometry.polylines import from_xy, to_xy
from jigsaw_fab.jobs.folder import output_folder
from jigsaw_fab.jobs.machines import Machines, choose_machines
from jigsaw_fab.machines.profile_files import load_profile
from jigsaw_fab.messages import listed
from jigsaw_fab.options.commands import ReplaceOptions
from jigsaw_fab.options.declaration import parse
from jigsaw_fab.options.fabrication import Fabrication

if TYPE_CHECKING:
    from jigsaw_fab.solver.holes.sighting import Sighting

routes = Blueprint("replacing", __name__)


@routes.post("/replace/photo")
def show_photo() -> Json:
    """Upright, and in a format that any browser shows."""
    image = decode_photo(*uploads()[0]).image
    return {"size": image.size, "photo": as_text(shown(image))}


@routes.post("/replace")
def replace_piece() -> Json:
    values, machines = option_values(ReplaceOptions, _typed("form")), _machines(_typed("making"))
    with (
        editor_state().tasks.running("replace") as progress,
        editor_state().folder() as folder,
        unnamed(folder / "scans"),
        output_folder(folder / "replacement") as out,
    ):
        # Within the task, or requests that wait for it would start out of turn, and cancel the latest.
        from jigsaw_fab.scans.replacing import replace_for

        scans = [written(folder / "scans", data, name) for data, name in uploads()]
        box = request.files.get("box")
        # Only an upload is ever the box: the page cannot name a file.
        values["photo"] = written(folder / "scans", box.read(), "box") if box else None
        try:
            made, found = replace_for(
                machines, scans, parse(ReplaceOptions, values), out, False, progress, _known(scans[0])
            )
        except OutlineError as refusal:
            return {
                "outlines": _outlines(refusal.sightings),
                "refusal": on_page(refusal.template).replace(f"{folder / 'scans'}{os.sep}", ""),
            }
        return {
            "outlines": _outlines(found if len(scans) == 1 else ()),
            "pieces": list(map(asdict, made.pieces)),
            "scale": made.scale,
            "machines": listed((profile.name for profile in machines.named), "and"),
            "notices": list(map(on_page, made.report.notices)),
            "picture": as_text(shown(Image.open(io.BytesIO(made.picture.read_bytes())))),
            "archive": as_text(zipped(made.report.folder)),
        }


def _known(scan: Path) -> list["Sighting"]:
    from jigsaw_fab.scans.pictures import Scan
    from jigsaw_fab.solver.holes.sighting import Sighting

    message = OutlinesMessage.model_validate_json(request.form.get("outlines", "{}"))
    known = [
        Sighting(
            from_xy(np.array(each.points)), each.size, complex(*each.shift), each.flaw, (), each.doubts, each.is_piece
        )
        for each in message.outlines
    ]
    if message.pull and known:
        start, end = (complex(*point) for point in message.pull)
        nearest = int(np.argmin([abs(each.outline - start).min() for each in known]))
        known[nearest] = known[nearest].pulled(Scan(scan, scan.name).pixels(), start, end)
    return known


def _outlines(sightings: Sequence["Sighting"]) -> list[Json]:
    return [
        {
            "points": to_xy(each.outline).round(2).tolist(),
            "size": each.piece_size,
            "shift": (each.shift.real, each.shift.imag),
            "flaw": each.flaw,
            "doubts": each.doubts,
            "is_piece": each.is_piece,
        }
        for each in sightings
    ]


def _typed(form: str) -> Typed:
    return FormMessage.model_validate_json(request.form.get(form, "{}")).values


def _machines(typed: Typed) -> Machines:
    """Those of the page, less the options that only suit the puzzle on show."""
    with editor_state().lock:
        usual = editor_state().workspace.machines
    own = option_values(Fabrication, {name: typed[name] for name in ("thickness", "gap") if typed.get(name)})
    options = replace(usual.options, **own, arrange="spread", only=None, tray=False)
    options = options if "box" in request.files else replace(options, colors=None)
    chosen = typed.get("machine")
    return choose_machines(options, [load_profile(profile_path(str(chosen)))] if chosen else usual.own)
