"""The page that goes to the machine with the files: what to load, and in what order."""

import textwrap
from collections.abc import Iterator
from pathlib import PurePosixPath

from jigsaw_fab.design.shapes.whimsies import parts_of
from jigsaw_fab.fabricate.cut.drawing import FILL_LAYER, PICTURE_LAYER
from jigsaw_fab.fabricate.paper.photo_sheet import bar_length
from jigsaw_fab.fabricate.tray import BACKING, FRAME
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.notices import small_parts_warning
from jigsaw_fab.jobs.report import MachineReport
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.legend import PEG_LAYER
from jigsaw_fab.options.fabrication import ENGRAVE, LITHOPHANE, UV
from jigsaw_fab.options.units import show_size
from jigsaw_fab.wording import counted

_SHARED_CUT = "The play equals the kerf, because neighbours share one cut. For less, spread the pieces."
_WIDTH = 88
_LISTED_LOADS = 12  # more would not fit on one page


def job_sheet(job: Job, profile: Profile, report: MachineReport) -> str:
    saved = job.saved
    whole = f"{counted(len(saved.tiling.ids), 'piece')}, {show_size(*saved.plan.size)}"
    play = f" Play {profile.play:g} mm; the longest row closes up by {report.row_slack_mm:g} mm." * bool(profile.play)
    lines = [
        f"JOB SHEET: {profile.name}",
        f"Puzzle {saved.fingerprint}, seed {saved.plan.seed}: {whole}.",
        f"{profile.arrange.capitalize()}, {profile.thickness:g} mm thick.{play}",
        *textwrap.wrap(_SHARED_CUT * bool(profile.kerf and not profile.spread), _WIDTH),
        "",
        *_loads(job, profile, report),
        "",
    ]
    steps = _cutting_steps(job, profile, report) if profile.cuts else _printing_steps(job, profile, report)
    for number, step in enumerate((*_picture_steps(job, profile), *steps, *_board_steps(job)), 1):
        lines.append(textwrap.fill(step, _WIDTH, initial_indent=f"{number}. ", subsequent_indent="   "))
    if warning := small_parts_warning(saved.tiling):
        lines += ["", textwrap.fill(warning, _WIDTH)]
    return "\n".join(lines) + "\n"


def _loads(job: Job, profile: Profile, report: MachineReport) -> Iterator[str]:
    loads, names = job.loads[profile], [PurePosixPath(file).name for file in report.files]
    yield "Load, in this order:"
    for load in loads[:_LISTED_LOADS]:
        file = next((name for name in names if name.startswith((f"{load.name}.", f"{load.name}-"))), load.name)
        left, bottom, right, top = (0, 0, load.page.width, load.page.height) if profile.cuts else load.page.trim
        size = show_size(right - left, top - bottom)
        yield f"  {file}: {counted(len(load.tiling.ids), 'piece')} on {size}{', turned' * load.is_turned}"
    if len(loads) > _LISTED_LOADS:
        yield f"  and so on, to {loads[-1].name}"
    if tray := job.trays.get(profile):
        stems = (FRAME, "tray-backing", BACKING, tray.printed_name)
        for file in dict.fromkeys(filter(None, (_first_file(names, stem) for stem in stems))):
            yield f"  {file}: on {show_size(tray.page.width, tray.page.height)}"


def _first_file(names: list[str], stem: str) -> str | None:
    return next((name for name in names if name.startswith(f"{stem}.")), None)


def _picture_steps(job: Job, profile: Profile) -> Iterator[str]:
    if profile.picture == UV:
        back = " Turn the sheet left for right, and do the same with the -back files." * (len(job.sides) > 1)
        yield f"On the bare sheet, print -uv-white.png in white ink and -uv.png over it, at 100% from one corner.{back}"
    elif profile.picture == ENGRAVE:
        yield (
            f"Use pale wood of even grain, sanded and with no tape. The picture is dithered already, for lines "
            f"{profile.line_spacing:g} mm apart: engrave it as it is (pass-through), and never resize it. "
            "It is in the SVG; beside a DXF, lay -engrave.png on the page's corner. Try your power on a scrap first."
        )
    if not job.prints(profile) or profile in job.paintings:
        return
    ending = f"-photo-{profile.paper}.pdf" if profile.paper else "-photo.pdf"
    if profile.can.stamps:
        press = job.machines.press
        yield f"The artwork is the {ending} file, " + (f"in CMYK for {press.name}." if press else "in RGB; not PDF/X.")
        return
    mirrored = " It is mirrored, for transfer paper." * profile.mirror_print
    yield f"Print each {ending} file at 100%, never fitted to the page.{_scale_check(job, profile)}{mirrored}"
    if profile.cuts:
        back = " Glue the -back print behind it, turning the sheet left for right." * (len(job.sides) > 1)
        yield f"Glue the print to the sheet and let it dry.{back}"


def _scale_check(job: Job, profile: Profile) -> str:
    """A small page has no room for a scale bar, and one without marks has none."""
    pages = {load.name: load.page for load in job.loads[profile]}
    barless = {name: page for name, page in pages.items() if not any(map(bar_length, page.strips))}
    if profile.paper or not barless:
        return " Measure its scale bar."
    spans = [f"{abs(page.marks[1] - page.marks[0]):.1f} mm on {name}" for name, page in barless.items() if page.marks]
    return f" Measure between the middles of the two marks: {', '.join(spans[:_LISTED_LOADS])}." if spans else ""


def _cutting_steps(job: Job, profile: Profile, report: MachineReport) -> Iterator[str]:
    metres = (report.cut_length_mm or 0) / 1000
    if profile.print_cuts:
        yield "Cut round the border, then along each long line, then across the strips."
    elif profile.can.stamps:
        radius = job.survey.tightest_radius
        view = "die" if profile.mirror_cut else "print"
        yield f"The dieline is in {view} view, in the spot colour {profile.spot_color}."
        yield (
            f"Quote {metres:.1f} m of rule, with centre lines as drawn. The tightest radius is "
            f"{radius.radius if radius else 0:.2f} mm and the closest spacing {job.survey.narrowest_wall.width:.2f} mm."
        )
    else:
        yield from _underside_steps(job, profile)
        yield from _machine_steps(job, profile)
        time = (
            f", about {report.cut_time_min:g} minutes a pass at {report.speed_mm_s:g} mm/s" if report.speed_mm_s else ""
        )
        has_lines = (
            job.options.labels or job.is_board or any(any(load.tiling.whimsies.values()) for load in job.loads[profile])
        )
        engraving = f"ENGRAVE ({profile.engrave_color}) as lines, then " * (profile.engraves and has_lines)
        engraving = f"{FILL_LAYER} as a fill, then " * _has_fills(job, profile) + engraving
        engraving = f"{PICTURE_LAYER}, then " * (profile.picture == ENGRAVE) + engraving
        last = "CUT_BORDER and CUT_FRAME" if job.loads[profile][0].frame else "CUT_BORDER"
        border = f", and {last} ({profile.border_color}) last" * (not profile.spread)
        inner = f"{PEG_LAYER} and CUT_INNER" if job.saved.plan.pegs and not profile.spread else "CUT_INNER"
        yield f"Run {engraving}{inner} ({profile.inner_color}){border}: {metres:.1f} m of cut{time}."
    if profile.bridges:
        yield f"Snap the pieces out of their {profile.bridges:g} mm bridges."
    if job.loads[profile][0].frame:
        yield "Glue the frame from round the puzzle onto its backing."
    elif job.trays and not job.is_board:
        yield "Glue the tray's frame onto its backing."


def _has_fills(job: Job, profile: Profile) -> bool:
    return profile.engraves and bool(job.engraved[profile][profile.mirror_cut])


def _underside_steps(job: Job, profile: Profile) -> Iterator[str]:
    has_picture = profile.picture == ENGRAVE and len(job.sides) > 1
    if has_picture or (profile.engraves and job.engraved[profile][not profile.mirror_cut]):
        yield _turning_step("each sheet", "front" if profile.mirror_cut else "back")
    if profile.engraves and profile in job.trays and job.trays[profile].underside:
        yield _turning_step("the backing's sheet", "back")


def _turning_step(sheet: str, side: str) -> str:
    return (
        f"Trim {sheet} to its page's width. Lay it {side} up against a stop, and engrave its -{side} file. "
        "Then turn it over, left for right, into the same place."
    )


def _board_steps(job: Job) -> Iterator[str]:
    if job.is_board and job.trays:
        parts = parts_of(job.saved.draft.whimsies) if job.saved.draft else []
        counters = " Put the letters in, glue the small pieces within them down too, and lift the letters out."
        yield "Glue the board onto its backing, round the guides." + counters * any(part.counters for part in parts)
        if any(part.pegs for part in parts):
            yield f"Glue a peg of {job.saved.plan.pegs:g} mm into each hole. A loose peg is a choking hazard."


def _machine_steps(job: Job, profile: Profile) -> Iterator[str]:
    if profile.can.burns and profile.picture == UV:
        yield "Mask the picture with low-tack tape."
    elif profile.can.burns and job.sides and job.prints(profile):
        yield "Mask the picture with low-tack tape. Never laser PVC or vinyl, which many sticker films are."
    marked = profile.marks and profile.print_marks and job.needs_marks(profile)
    if marked and profile.mirror_cut:
        yield "Drill a 1 mm hole through the middle of each printed mark, to find them from the back."
    face = "face down, turned left for right: the cut file is mirrored" if profile.mirror_cut else "face up"
    marks = " Line up on the two marks, and do not cut their layer." if marked else ""
    yield f"Lay the sheet {face}. {_placing(profile)}{marks}"
    yield f"Turn the machine's own kerf offset OFF. The files allow for a kerf of {profile.kerf:g} mm."


def _placing(profile: Profile) -> str:
    # Excluded parts of the bed are measured from its lower left, and the page was laid out around them.
    if corner := "lower-left" if profile.excluded else profile.origin:
        return "The page's {0} corner goes in the {0} corner of the bed.".format(corner.replace("-", " "))
    return "Place the drawing over it in the machine's software, and trace its frame before you cut."


def _opening_steps(job: Job, profile: Profile, report: MachineReport) -> Iterator[str]:
    """What a slicer does to a 3MF unless it is told otherwise."""
    if not any(file.endswith(".3mf") for file in report.files):
        return
    painting = job.paintings.get(profile)
    if profile.slicer == "prusa" and painting and painting.changes:
        yield "Open the 3MF as a project: importing only its geometry drops the filament changes."
    if profile.one_object:
        return
    if profile.slicer == "prusa":
        yield "If PrusaSlicer offers to load the pieces as one object with parts, answer No."
    elif profile.slicer == "bambu":
        yield "Print by layer. By object, the slicer finds the pieces too close to each other."
    else:
        yield "Cura 5.7 and later scatters a 3MF's pieces. For it, use the STL, or a profile with one_object = true."


def _printing_steps(job: Job, profile: Profile, report: MachineReport) -> Iterator[str]:
    yield from _opening_steps(job, profile, report)
    yield "Slice at 100%, with no brim, and with the slicer's XY size compensation OFF: the gap is in the model."
    foot = "Turn the slicer's elephant-foot compensation off: the model has a chamfer. " * bool(profile.chamfer)
    layers = f"Use layers of {profile.layer_height:g} mm, the first too. " * (profile.picture != LITHOPHANE)
    yield f"{layers}{foot}Do not rearrange or merge the pieces."
    painting = job.paintings.get(profile)
    if profile.picture == LITHOPHANE:
        yield (
            "Print the pieces solid, in white, as they lie. Each layer is one tone, so above the first, use the finest "
            "layers that the printer makes. Hold the finished puzzle to a window, on a sheet of glass or acrylic."
        )
    elif painting and painting.is_inlay:
        yield (
            "Load " + ", ".join(f"{color} as filament {k}" for k, color in enumerate(painting.colors.palette, 1)) + "."
        )
        if "stl" in profile.formats:
            when = "A plain 3MF names no filaments, so" if profile.slicer == "plain" else "If the 3MF's are dropped,"
            yield f"{when} open a plate's -color-N.stl files together, as one object, and give each its filament."
    elif painting:
        changes = "; ".join(f"to {color} for the layer at {height:g} mm" for height, color in painting.changes)
        yield f"Start with {painting.colors.palette[0]}. Change filament {changes or 'nowhere'}."
    elif job.prints(profile):
        yield "Stick the print to the pieces as they lie, and trim along the joints with a knife."
    if painting and painting.is_inlay and profile.wipe_tower:
        left, bottom, right, top = profile.wipe_tower
        yield f"Put the wipe tower, turned if need be, within x {left:g} to {right:g}, y {bottom:g} to {top:g}."
