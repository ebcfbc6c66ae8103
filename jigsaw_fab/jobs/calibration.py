"""Test pieces for a machine, and then the user's own profile from what they showed."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from jigsaw_fab.design.pipeline import generate, make_plan
from jigsaw_fab.design.sources import Sources
from jigsaw_fab.errors import InputError, OutputError
from jigsaw_fab.fabricate.calibration import (
    PAIR_SIZE,
    STRIPS,
    WEDGE_FLOOR_LAYERS,
    corner_ladder,
    cutter_ladder,
    kerf_gauge,
    printer_ladder,
    step_wedge,
)
from jigsaw_fab.files import exists
from jigsaw_fab.formats.table import DRAWINGS, PLATES, write_all
from jigsaw_fab.jobs.folder import staged
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.profile_files import build_profile, builtin_profiles
from jigsaw_fab.machines.toml_files import toml_text
from jigsaw_fab.messages import option_ref, typed_or_shown, with_option_names
from jigsaw_fab.options.design import Request
from jigsaw_fab.options.names import as_flag
from jigsaw_fab.options.units import Length, parse_length

_MOST_MEASURED = 1.0  # mm
_HEADER = "# Measured with jigsaw-fab calibrate. It holds for one material and one setting."
_CUTTER = """\
1. Cut kerf-gauge from your real material, with the settings that you will use and the machine's own
   kerf offset OFF.
2. Put the {strips} strips back in their frame, push them to one end, and measure the opening.
   It is {cuts} kerfs wide. {give_opening}
3. Cut joint-ladder too, which is drawn for a kerf of {kerf:g} mm. Each pair is engraved with its gap, smallest
   on the left. Join each, and choose the one that holds snugly and still parts by hand. {give_both}
4. For a box, cut box-corner. Each pair is engraved with the kerf that it is drawn for. Choose the one that
   goes together by hand and stays, and use that kerf.
"""
_PRINTER = """\
1. Print gap-ladder in your real material, with no brim and the slicer's XY size compensation OFF.
   Leave its elephant-foot compensation as you will have it for the puzzle.
2. Each pair shows its gap. Choose the smallest that parts and joins again by hand. {give_gap}
"""
_WEDGE = """\
3. For a photo in filament, print step-wedge once for each spool, solid, in layers of {layer:g} mm. Start in
   black, or in white for a dark spool, and change to the spool for the layer at {change:g} mm.
4. In daylight, find the first step that looks the same as the rail in the middle. Its figure is the spool's
   transmission distance. Put it after the colour, like white:4.3.
"""


@dataclass(frozen=True)
class Calibration:
    """The result of `calibrate`."""

    files: tuple[Path, ...]
    instructions: str


def instructions_for(machine: Profile, named: str) -> str:
    """As a message, which each front end words."""
    quoted = named if re.fullmatch(r"[\w./-]+", named) else f'"{named}"'

    enter = "Enter that in the editor, under My machines."
    return (_CUTTER if machine.cuts else _PRINTER + _WEDGE * machine.can.extrudes).format(
        layer=machine.photo_layer,
        change=machine.photo_layer * (WEDGE_FLOOR_LAYERS + 1),
        strips=STRIPS,
        cuts=STRIPS + 1,
        kerf=machine.kerf,
        give_opening=typed_or_shown(f"Then:\n       jigsaw-fab calibrate --profile {quoted} --opening MM", enter),
        give_both=typed_or_shown(
            f"Then give both:\n       jigsaw-fab calibrate --profile {quoted} --opening MM --gap LABEL", enter
        ),
        give_gap=typed_or_shown(f"Then:\n       jigsaw-fab calibrate --profile {quoted} --gap LABEL", enter),
    )


def write_test_pieces(machine: Profile, instructions: str, folder: Path, force: bool) -> Calibration:
    pair = generate(make_plan(Request(grid=(1, 2), size=PAIR_SIZE, seed=1), [], Sources()), Sources()).tiling
    with staged(folder, lambda name: False, force=force) as stage:
        if machine.cuts:
            formats = [name for name in machine.formats if name in DRAWINGS] or ["svg"]
            files = write_all(DRAWINGS, formats, stage / "kerf-gauge", kerf_gauge(machine))
            files += write_all(DRAWINGS, formats, stage / "joint-ladder", cutter_ladder(pair, machine))
            files += write_all(DRAWINGS, formats, stage / "box-corner", corner_ladder(machine))
        else:
            formats = [name for name in machine.formats if name in PLATES and not PLATES[name].is_plain] or ["stl"]
            files = write_all(PLATES, formats, stage / "gap-ladder", printer_ladder(pair, machine))
            if machine.can.extrudes:
                files += write_all(PLATES, formats, stage / "step-wedge", step_wedge(machine))
        files.append(stage / "instructions.txt")
        files[-1].write_text(instructions, encoding="utf-8", errors="replace")
    return Calibration(tuple(folder / file.name for file in files), instructions)


def measured_values(
    machine: Profile, opening: Length | None, kerf: Length | None, gap: Length | None, drawn_for: float | None = None
) -> dict[str, float]:
    """The keys of a profile that follow from what was measured, on test pieces for its own kerf or for another."""
    if opening is not None and kerf is not None:
        raise InputError(f"{option_ref('opening')} and {option_ref('kerf')} say the same thing. Give one of the two.")
    values = {}
    if opening is not None:
        values["kerf"] = round(parse_length(opening, option_ref("opening")) / (STRIPS + 1), 3)
    if kerf is not None:
        values["kerf"] = parse_length(kerf, option_ref("kerf"))
    if gap is not None:
        # The ladder was drawn for the old kerf, so a wider beam left that much more play than its labels say.
        wider = values.get("kerf", machine.kerf) - (machine.kerf if drawn_for is None else drawn_for)
        values["gap"] = round(max(parse_length(gap, option_ref("gap")) + wider, 0), 3)
    for key, value in values.items():
        if value > _MOST_MEASURED:
            raise InputError(
                f"That makes a {key} of {value:g} mm, where 0.1 to 0.4 is common. Check the decimal point."
            )
    build_profile(machine.model_dump() | values)
    return values


def _only_measured(path: Path) -> bool:
    """Whether a profile holds just what an earlier measurement wrote, which a new one may replace."""
    lines = toml_text(path).splitlines()
    return lines[:1] == [_HEADER] and all(line.startswith(("extends =", "kerf =", "gap =")) for line in lines[1:])


def write_profile(machine: Profile, source: Path, folder: Path, values: dict[str, float], force: bool) -> Calibration:
    target = folder / f"my-{machine.name}.toml"
    if exists(target) and not force and not _only_measured(target):
        raise OutputError(
            f"{target} exists, and has been edited.\n"
            f"Choose another {option_ref('out')}, or add {option_ref('force', True)} to replace it."
        )
    parent = machine.name if source in builtin_profiles().values() else Path(os.path.relpath(source, folder)).as_posix()
    lines = [
        f"extends = {json.dumps(parent, ensure_ascii=False)}",
        *(f"{key} = {value:g}" for key, value in values.items()),
    ]
    with staged(folder, lambda name: False, force=force, own=[target.name]) as stage:
        text = "\n".join([_HEADER, *lines, ""])
        (stage / target.name).write_text(text, encoding="utf-8", errors="replace")
    summary = ", ".join(f"{key} {value:g} mm" for key, value in values.items())
    return Calibration(
        (target,),
        with_option_names(f"Your profile has {summary}. Use it with {option_ref('profiles', target)}\n", as_flag),
    )
