"""The page that goes to the machine with the files: what to load, and in what order."""

import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from jigsaw_fab.fabricate.cut.drawing import OPERATIONS, PICTURE_LAYER
from jigsaw_fab.fabricate.parts import Instruction, Phase
from jigsaw_fab.jobs.estimates import use_of
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.outputs import Output
from jigsaw_fab.jobs.report import MachineReport, work_in_words
from jigsaw_fab.jobs.safety import warnings_for
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import counted
from jigsaw_fab.options.units import show_size

JOB_SHEET = "job-sheet.txt"
_SHARED_CUT = "The play equals the kerf, because neighbours share one cut. For less, spread the pieces."
_WIDTH = 88
_WRAPPING: dict[str, Any] = {"subsequent_indent": "   ", "break_on_hyphens": False}  # a file's name stays whole
_LISTED_SHEETS = 12  # more would not fit on one page


def job_sheet(work: MachineJob, report: MachineReport, files: Mapping[Output, list[Path]]) -> str:
    profile = work.profile
    play = (
        f" Play {profile.play:g} mm; the longest row closes up by {report.row_slack_mm:g} mm." if profile.play else ""
    )
    lines = [
        f"JOB SHEET: {profile.name}",
        work.heading,
        f"{profile.arrange.capitalize()}, {report.thickness_mm:g} mm thick.{play}",
        *(textwrap.wrap(_SHARED_CUT, _WIDTH) if profile.kerf and not profile.spread else ()),
        "",
        *_loading(work, files),
        "",
    ]
    machine = _cutting_steps(work, report) if profile.cuts else _printing_steps(work, report)
    steps = [
        *work.method.instructions(work),
        *_turning_steps(work),
        *(Instruction(Phase.MACHINE, text) for text in machine),
    ]
    steps += [step for part in work.parts for step in part.instructions]
    steps += [step for extra in work.extras for step in extra.instructions(work)]
    for number, step in enumerate(sorted(dict.fromkeys(steps), key=lambda step: step.stage), 1):
        lines.append(textwrap.fill(step.text, _WIDTH, initial_indent=f"{number}. ", **_WRAPPING))
    for warning in warnings_for(work):
        lines += ["", textwrap.fill(warning, _WIDTH)]
    return "\n".join([*lines, *_costing(work, report)]) + "\n"


def _costing(work: MachineJob, report: MachineReport) -> Iterator[str]:
    if not (shop := work.machine.shop):
        return
    costs = shop.costs(use := use_of(work, report))
    taken = {"{:.3f} m² of sheet": use.sheet_m2, "{:.3f} kg": use.filament_kg, "{:.3f} m² of print": use.print_m2}
    materials = [text.format(amount) for text, amount in taken.items() if amount]
    rows = {
        "Set-up": costs.setup,
        f"Machine time: {use.minutes:g} min": costs.time,
        f"Material: {', '.join(materials)}, {shop.waste:.0%} waste": costs.material,
        f"Markup: {shop.markup:.0%}": costs.markup,
        "Price": costs.price,
    }
    yield "\nCosts, which are not for the customer:"
    yield from (f"  {name:<{_WIDTH - 22}}{shop.money(amount):>20}" for name, amount in rows.items())


def _loading(work: MachineJob, files: Mapping[Output, list[Path]]) -> Iterator[str]:
    yield "Load, in this order:"
    unlisted, names = work.puzzle_sheets[_LISTED_SHEETS:], [path.name for paths in files.values() for path in paths]
    for output in work.outputs:
        if not (sheet := output.sheet) or output.is_underside or sheet in unlisted[:-1]:
            continue
        file = next((name for name in names if name.startswith((f"{sheet.name}.", f"{sheet.name}-"))), sheet.name)
        count = f"{counted(sheet.pieces, 'piece')} " if sheet.holds_puzzle else ""
        turned = ", turned" if count and sheet.placements[0].is_turned else ""
        yield (
            f"  and so on, to {sheet.name}"
            if sheet in unlisted
            else f"  {file}: {count}on {show_size(*sheet.stock)}{turned}"
        )


def _turning_steps(work: MachineJob) -> Iterator[Instruction]:
    for sheet in (output.sheet for output in work.outputs if output.sheet and output.is_underside):
        which = "each sheet" if sheet.holds_puzzle else f"the {sheet.parts[0].name}'s sheet"
        side = "front" if sheet.profile.mirror_cut else "back"
        yield Instruction(
            Phase.UNDERSIDE,
            f"Trim {which} to its page's width. Lay it {side} up against a stop, and engrave its -{side} file. "
            "Then turn it over, left for right, into the same place.",
        )


def _cutting_steps(work: MachineJob, report: MachineReport) -> Iterator[str]:
    profile, survey, metres = work.profile, work.job.survey, (report.cut_length_mm or 0) / 1000
    if profile.print_cuts:
        yield "Cut round the border, then along each long line, then across the strips."
    elif profile.can.stamps:
        radius = survey.tightest_radius.radius if survey.tightest_radius else 0
        view = "die" if profile.mirror_cut else "print"
        yield f"The dieline is in {view} view, in the spot colour {profile.spot_color}."
        yield (
            f"Quote {metres:.1f} m of rule, with centre lines as drawn. The tightest radius is "
            f"{radius:.2f} mm and the closest spacing {survey.narrowest_wall.width:.2f} mm."
        )
    else:
        yield from _setting_up(work)
        time = (
            f", about {report.cut_time_min:g} minutes a pass at {report.speed_mm_s:g} mm/s" if report.speed_mm_s else ""
        )
        yield f"Run {', then '.join(_operations(work))}: {metres:.1f} m of cut{time}."
    if profile.bridges:
        yield f"Snap the pieces out of their {profile.bridges:g} mm bridges."


def _operations(work: MachineJob) -> Iterator[str]:
    """The layers that the drawings have, in the order in which they are run."""
    drawings = [output.drawing for output in work.outputs if output.drawing and not output.is_underside]
    layers = {layer.name: layer for drawing in drawings for layer in drawing.layers}
    if any(drawing.picture for drawing in drawings):
        yield PICTURE_LAYER
    for layer in (layers[name] for name in OPERATIONS if name in layers):
        how = " as a fill" if layer.is_filled else "" if layer.is_cut else " as lines"
        yield f"{layer.name} ({layer.color}){how}"


def _setting_up(work: MachineJob) -> Iterator[str]:
    profile = work.profile
    marked = profile.marks and any(sheet.page.marks for sheet in work.sheets)
    if marked and profile.mirror_cut:
        yield "Drill a 1 mm hole through the middle of each printed mark, to find them from the back."
    face = "face down, turned left for right: the cut file is mirrored" if profile.mirror_cut else "face up"
    marks = " Line up on the two marks, and do not cut their layer." if marked else ""
    yield f"Lay the sheet {face}. {_placing(profile)}{marks}{_offsets(work)}"
    yield f"Turn the machine's own kerf offset OFF. The files allow for a kerf of {profile.kerf:g} mm."


def _placing(profile: Profile) -> str:
    # Excluded parts of the bed are measured from its lower left, and the page was laid out around them.
    if corner := "lower-left" if profile.excluded else profile.origin:
        return "The page's {0} corner goes in the {0} corner of the bed.".format(corner.replace("-", " "))
    return "Place the drawing over it in the machine's software, and trace its frame before you cut."


def _offsets(work: MachineJob) -> str:
    """With no marks to go by, the print lines up only if the cut keeps its place on the page."""
    if work.profile.keeps_page or not work.prints:
        return ""
    told = "; ".join(
        f"{sheet.page.trim[0]:g} mm across and {sheet.page.height - sheet.page.trim[3]:g} down for {sheet.name}"
        for sheet in work.puzzle_sheets[:_LISTED_SHEETS]
    )
    return f" The software drops the page. In its preview, move the cut to start {told}, measured from that corner."


def _printing_steps(work: MachineJob, report: MachineReport) -> Iterator[str]:
    profile = work.profile
    if any(file.endswith(".3mf") for file in report.files):
        yield from _opening_steps(profile, report)
    yield f"It takes {work_in_words(report)}."
    yield "Slice at 100%, with no brim, and with the slicer's XY size compensation OFF: the gap is in the model."
    foot = "Turn the slicer's elephant-foot compensation off: the model has a chamfer. " if profile.chamfer else ""
    layers = "" if work.method.is_backlit else _layers(work)
    yield f"{layers}{foot}Do not rearrange or merge the pieces."


def _layers(work: MachineJob) -> str:
    own, others = work.puzzle.profile.layer_height, work.profile.layer_height
    if own == others:
        return f"Use layers of {own:g} mm, the first too. "
    rest = f" The other plates take {others:g} mm." if work.sheets != work.puzzle_sheets else ""
    return f"Use layers of {own:g} mm for the pieces, with a first layer of {own:g} or {2 * own:g} mm.{rest} "


def _opening_steps(profile: Profile, report: MachineReport) -> Iterator[str]:
    """What a slicer does to a 3MF unless it is told otherwise."""
    if profile.slicer == "prusa" and report.filament_changes_mm:
        yield "Open the 3MF as a project: importing only its geometry drops the filament changes."
    if profile.slicer == "bambu":
        yield "If Bambu Studio says that the 3MF has an invalid config, go on: it has the shapes and the filaments."
    if profile.one_object:
        return
    if profile.slicer == "prusa":
        yield "If PrusaSlicer offers to load the pieces as one object with parts, answer No."
    elif profile.slicer == "bambu":
        yield "Print by layer. By object, the slicer finds the pieces too close to each other."
    else:
        yield "Cura 5.7 and later scatters a 3MF's pieces. For it, use the STL, or a profile with one_object = true."
