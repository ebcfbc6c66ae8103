"""Routes for `replace`. The page shows the photo and the outlines, and hands those back with each change."""

import io
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from flask import Blueprint, request
from PIL import Image

from jigsaw_fab.artwork.photos.photo import decode_photo
from jigsaw_fab.editor.messages import OutlinesMessage, Typed, option_values
from jigsaw_fab.editor.state import editor_state
from jigsaw_fab.editor.transfers import hiding_folder, typed_in, uploads, without_folder, written, zipped
from jigsaw_fab.editor.user_profiles import profile_path
from jigsaw_fab.editor.views import Json, as_address, as_text
from jigsaw_fab.editor.wording import lines_on_page, on_page
from jigsaw_fab.errors import OutlineError
from jigsaw_fab.geometry.polylines import from_xy, to_xy
from jigsaw_fab.jobs.extras import EXTRAS
from jigsaw_fab.jobs.folder import output_folder
from jigsaw_fab.jobs.machines import Machines, choose_machines
from jigsaw_fab.machines.profile_files import load_profile
from jigsaw_fab.messages import listed
from jigsaw_fab.options.commands import ReplaceOptions
from jigsaw_fab.options.declaration import given, parse
from jigsaw_fab.options.fabrication import Fabrication

if TYPE_CHECKING:
    from jigsaw_fab.solver.holes.sighting import Sighting

routes = Blueprint("replacing", __name__)

_OF_THE_PRODUCT = ("only", "title", *EXTRAS)


@routes.post("/replace/photo")
def show_photo() -> Json:
    """Upright, and in a format that any browser shows."""
    image = decode_photo(*uploads()[0]).image
    return {"size": image.size, "photo": as_address(image)}


@routes.post("/replace")
def replace_piece() -> Json:
    values, machines = option_values(ReplaceOptions, typed_in("form")), _machines(typed_in("making"))
    with (
        editor_state().tasks.running("replace") as progress,
        editor_state().folder() as folder,
        hiding_folder(folder / "scans"),
        output_folder(folder / "replacement") as out,
    ):
        # Within the task, or requests that wait for it would start out of turn, and cancel the latest.
        from jigsaw_fab.scans.replacing import replace_for

        scans = [written(folder / "scans", data, name) for data, name in uploads()]
        box = request.files.get("box")
        # Only an upload is ever the box: the page cannot name a file.
        values["photo"] = written(folder / "scans", box.read(), "box") if box else None
        options = parse(ReplaceOptions, values)
        try:
            made, found = replace_for(machines, scans, options, out, False, progress, _known(scans[0]))
        except OutlineError as refusal:
            told = without_folder(on_page(refusal.template), folder / "scans")
            return {"outlines": _outlines(refusal.sightings), "refusal": told}
        return {
            "outlines": _outlines(found if len(scans) == 1 else ()),
            "pieces": list(map(asdict, made.pieces)),
            "scale": made.scale,
            "machines": listed((profile.name for profile in machines.named), "and"),
            "notices": lines_on_page(made.report.notices),
            "picture": as_address(Image.open(io.BytesIO(made.picture.read_bytes()))),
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


def _machines(typed: Typed) -> Machines:
    """Those of the page, less the options that only suit the puzzle on show."""
    with editor_state().lock:
        usual = editor_state().workspace.machines
    own = option_values(Fabrication, {name: typed[name] for name in ("thickness", "gap") if typed.get(name)})
    unwanted = _OF_THE_PRODUCT if "box" in request.files else (*_OF_THE_PRODUCT, "picture", "colors")
    kept = {name: value for name, value in given(usual.options).items() if name not in unwanted}
    options = replace(Fabrication(**kept | own), arrange="spread")
    chosen = typed.get("machine")
    return choose_machines(options, [load_profile(profile_path(str(chosen)))] if chosen else usual.own)
