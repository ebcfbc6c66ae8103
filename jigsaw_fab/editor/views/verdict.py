"""Whether a puzzle is ready to make. If not: what is wrong, where, and what would mend it."""

import math
from collections.abc import Iterable, Sequence

from jigsaw_fab.editor.version import Version
from jigsaw_fab.editor.views import Json
from jigsaw_fab.editor.wording import on_page, remedy_button
from jigsaw_fab.errors import JigsawError, MachineLimitError
from jigsaw_fab.fabricate.paper.photo_sheet import LOW_DPI
from jigsaw_fab.jobs.extras import EXTRAS
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.notices import Flaw, notices_for
from jigsaw_fab.jobs.report import Measurements, measurements
from jigsaw_fab.messages import remedies_in
from jigsaw_fab.options.declaration import declared
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.options.values import Switch
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle

_MOST_PLACES = 200
_LEAST_PITCH = 18  # mm: a remedy that shrinks the puzzle takes pieces away to keep this
_CROPPED = 0.05  # of a photo
_LEAST_SCALE = 0.6
_SHARPER = {"label": "Choose a sharper photo…", "pick": "photo-file"}
_REFIT = {"label": "Draw it again for this machine", "change": "refit"}
_REDRAW = {"label": "Draw the cuts again", "change": "redraw"}


def verdict(job: Job, version: Version) -> Json:
    saved, notices, faults = job.saved, list(notices_for(job)), version.measured.faults
    problems = [_problem(f"{fault.message}.", [each.place for each in faults], [_REDRAW]) for fault in faults[:1]]
    missed = {each.parts[0].points.mean() for each, is_spared in job.keep_outs if not is_spared}
    for flaw in sorted((each for each in notices if isinstance(each, Flaw)), key=lambda flaw: not flaw.places):
        again = _ways_to_spare(version) if missed & set(flaw.places) else []
        problems.append(_problem(flaw, flaw.places, [*again, *_flaw_buttons(flaw, saved)]))
    profiles = [work.profile for work in job.works] or job.machines.named
    ready = " and ".join(dict.fromkeys("cut" if each.cuts else "print" for each in profiles))
    play, wall_needed = max(each.play for each in profiles), min(each.wall_needed for each in profiles)
    rows = figures(measurements(job.survey), play, wall_needed, in_tray=len(job.unheld))
    for name, dpi in saved.resolutions:
        about = f"How sharp the photo is at this size. A print is crisp from {LOW_DPI} dpi."
        rows.append(_figure(name, f"{dpi:.0f} dpi", about, is_bad=dpi < LOW_DPI))
    return {
        "level": "doubt" if problems else "ready",
        "headline": f"Look before you {ready}" if problems else f"Ready to {ready}",
        "problems": problems,
        "notes": [
            _sentence(each)
            for each in (*version.choices.notes, *notices)
            if on_page(each) and not isinstance(each, Flaw)
        ],
        "figures": rows,
    }


def refusal(error: JigsawError, saved: SavedPuzzle) -> Json:
    buttons = [*[_REFIT] * isinstance(error, MachineLimitError), *_buttons(error.template, saved)]
    if error.field in (*EXTRAS, "only") and error.field in declared(Fabrication):
        is_switch = isinstance(declared(Fabrication)[error.field].type, Switch)
        buttons.insert(0, remedy_button({error.field: "False" if is_switch else ""}))
    found = _problem(error.template, [] if error.place is None else [error.place], buttons)
    return {"level": "stop", "headline": "It cannot be made as it is", "problems": [found], "notes": [], "figures": []}


def _problem(message: str, places: Iterable[complex], buttons: Sequence[Json]) -> Json:
    spots = [(place.real, place.imag) for place in places][:_MOST_PLACES]
    return {"text": _sentence(message), "places": spots, "buttons": list(buttons)}


def figures(measured: Measurements, play: float, wall_needed: float, in_tray: int | None = None) -> list[Json]:
    """Each with a line that explains it. Loose pieces are a fault, unless a design knows how many a tray holds."""
    wall, twins, grip = measured.narrowest_wall_mm, measured.closest_twins_mm, measured.weakest_grip_mm
    rows = [
        _figure("Room between pieces", f"{play:g} mm", "What the cut takes away, or the gap that is left on purpose."),
        _figure(
            "Thinnest part",
            f"{wall:.2f} mm",
            f"The narrowest neck or limb of any piece, before cutting. Under {wall_needed:g} mm it could snap.",
            is_bad=round(wall, 2) < round(wall_needed, 2),
        ),
        _figure(
            "Longest limb",
            f"{measured.longest_reach:g} × its root",
            "How far a limb reaches, in widths of the place where it would snap. Plywood is held to 9.",
        ),
    ]
    if grip is not None:
        about = "How far the weakest knob overhangs its socket. It holds if that is more than the room between pieces."
        rows.append(_figure("Weakest hold", f"{grip:.2f} mm", about, is_bad=grip < play))
    if twins is not None:
        about = "No wrong piece fits while this is more than the room between pieces."
        rows.append(_figure("The two most alike joints differ by", f"{twins:.2f} mm", about, is_bad=twins < play))
    loose = measured.loose_pieces if in_tray is None else in_tray
    about = "No joints hold these, so they need a tray or a board."
    return [*rows, _figure("Loose pieces", f"{loose:,}", about, is_bad=in_tray is None and loose > 0)]


def _ways_to_spare(version: Version) -> list[Json]:
    plan, picture = version.saved.plan, version.picture
    uncropped = {"label": "Use the whole photo", "values": {"size": f"{max(plan.size):g}"}}
    is_cropped = bool(picture and plan.has_both_sides and picture.cropped_away > _CROPPED)
    return [uncropped] * is_cropped + [_REDRAW] * (version.is_by_hand or version.saved.design.focus != Design.focus)


def _figure(name: str, value: str, about: str, *, is_bad: bool = False) -> Json:
    return {"name": name, "value": value, "about": about, "isBad": is_bad}


def _sentence(message: str) -> str:
    """A machine's name at its start stays as it is spelt."""
    text = on_page(message)
    return text if ":" in text.partition(" ")[0] else text[:1].upper() + text[1:]


def _flaw_buttons(flaw: Flaw, saved: SavedPuzzle) -> list[Json]:
    """Only a soft photo is mended by a smaller puzzle. One that is far smaller would be another product."""
    scales = [_scale(changes, saved) for changes in remedies_in(flaw) if "size" in changes]
    if not scales or scales[0] >= 1:
        return _buttons(flaw, saved)
    return [*_buttons(flaw, saved) * (scales[0] > _LEAST_SCALE), _SHARPER]


def _scale(changes: dict[str, str], saved: SavedPuzzle) -> float:
    return max(map(float, changes["size"].split("x"))) / max(saved.plan.size)


def _buttons(message: str, saved: SavedPuzzle) -> list[Json]:
    return [remedy_button(_in_proportion(changes, saved)) for changes in remedies_in(message)]


def _in_proportion(changes: dict[str, str], saved: SavedPuzzle) -> dict[str, str]:
    """Another size keeps the puzzle's shape, and its pieces stay large enough to make."""
    if "size" not in changes:
        return changes
    scale, plan = _scale(changes, saved), saved.plan
    if plan.has_both_sides:
        changes = changes | {"size": "x".join(f"{round(side * scale, 1):g}" for side in plan.size)}
    if (share := scale * saved.tiling.pitch / min(saved.tiling.pitch, _LEAST_PITCH)) < 1 and saved.request.pieces:
        changes = changes | {"pieces": str(max(2, math.floor(saved.request.pieces * share**2)))}
    return changes
