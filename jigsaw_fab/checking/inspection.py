"""The guarantees, measured on the content of a saved puzzle or of anyone's cut file. No file is written."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import shapely

from jigsaw_fab.artwork.cuts.cut_file import LARGEST_CUT_FILES
from jigsaw_fab.checking.fault_pictures import faults_png
from jigsaw_fab.checking.subjects import Subject, drawn_subject, saved_subject
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import LARGEST_FILE, is_archive_name, is_puzzle_name
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import FLATNESS
from jigsaw_fab.jobs.report import Measurements, measurements, reach_warning, twins_warning
from jigsaw_fab.machines.profile_files import load_profile
from jigsaw_fab.measure.survey import Fault, Survey, survey
from jigsaw_fab.messages import counted, option_ref
from jigsaw_fab.model.limits import SAME_JOINT, Limits, Needs
from jigsaw_fab.model.strands import SNAP
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.commands import CheckOptions
from jigsaw_fab.options.names import Notice
from jigsaw_fab.progress import Progress, silent

_USUAL_MACHINE = "laser"
_REACH_AS_READ = 1.05  # a rim is measured at points along it, which fall elsewhere in a drawing
_AREA_AS_READ = 0.97  # of a small piece's true area: the least that its drawn cuts enclose


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A fault, placed in millimetres from the lower left of the file's page."""

    kind: str
    message: str
    x_mm: float
    y_mm: float


@dataclass(frozen=True, kw_only=True)
class CheckReport(Measurements):
    """The result of `check`. The puzzle is sound if there are no faults."""

    size_mm: tuple[float, float]
    gap_mm: float
    cut_length_mm: float
    cut_length_over_needed: float
    faults: tuple[Finding, ...]
    notices: tuple[str, ...]


@dataclass(frozen=True)
class Inspection:
    report: CheckReport
    wall_needed: float
    _subject: Subject
    _faults: list[Fault]

    @property
    def lines(self) -> list[Curve]:
        return list(self._subject.cuts) or [edge.curve for edge in self._subject.tiling.edges]

    def png(self) -> bytes:
        """The cuts, with each fault circled."""
        return faults_png(self.lines, self._faults, self._subject.tiling.pitch)


def largest_size(name: str) -> int:
    """The most bytes that a file of this name may have. Refuses a name that is of no file to check."""
    path = Path(name)
    if is_puzzle_name(path):
        from jigsaw_fab.storage.archive import LARGEST_JSON

        return LARGEST_FILE if is_archive_name(path) else LARGEST_JSON
    if path.suffix.lower() not in LARGEST_CUT_FILES:
        raise InputError(f"{name} cannot be checked. Give a .jigsaw file, a puzzle.json, an .svg or a .dxf file.")
    return LARGEST_CUT_FILES[path.suffix.lower()]


def inspect(data: bytes, name: str, options: CheckOptions | None = None, progress: Progress = silent) -> Inspection:
    """The name's ending says what the data is. The options for output are not used: ask the result for its `png`."""
    options = options or CheckOptions()
    if len(data) > (largest := largest_size(name)):
        raise InputError(f"{name} is larger than the limit of {largest / 1e6:,g} MB. Save a smaller one.")
    needs = _machine_needs(options)
    progress("Reading the cuts", 0, 1)
    subject = (saved_subject if is_puzzle_name(Path(name)) else drawn_subject)(data, name, options)
    progress("Reading the cuts", 1, 1)
    if subject.needs and options.profile is None and options.gap is None:
        needs = subject.needs
    limits = _limits(subject, needs, options)
    measured, notices = _excused(survey(subject.tiling, limits, progress), subject, limits)
    if subject.own and options.distinct is None and (warning := twins_warning(measured.closest_twins, needs.play)):
        notices.insert(0, warning[0].upper() + warning[1:])
    faults = subject.faults + [_as_crossing(fault, subject.tiling) for fault in measured.faults]
    report = _report(subject, measured, needs.play, faults, subject.notices + notices)
    return Inspection(report, limits.wall, subject, faults)


def _machine_needs(options: CheckOptions) -> Needs:
    machine = load_profile(options.profile or _USUAL_MACHINE)
    play = machine.play if options.gap is None else options.gap
    return Needs(max(machine.min_wall + play, machine.min_spacing), play, machine.min_radius, machine.max_reach)


def _limits(subject: Subject, needs: Needs, options: CheckOptions) -> Limits:
    own, wall = subject.own, needs.wall if options.min_wall is None else options.min_wall
    # As in `make`, look-alikes that were measured then, and are no copies, get only a notice.
    usual_distance = (0 if own.as_drawn else SAME_JOINT) if own else needs.play
    distinct = usual_distance if options.distinct is None else options.distinct
    return Limits(
        wall=wall,
        whimsy_wall=min(wall, needs.wall),
        # A drawing is read to within SNAP, so a lock that misses the gap by less cannot be called loose.
        gap=max(needs.play - SNAP, SNAP) if subject.cuts else needs.play,
        # Its curves are read as chords, which may bring two joints that much closer.
        distinct=max(distinct - FLATNESS, 0) if subject.cuts else distinct,
        radius=needs.radius,
        reach=needs.reach * (_REACH_AS_READ if subject.cuts else 1),
        excuses_drawn=bool(own),
        mirrors=options.double_sided or bool(own and own.mirrors),
        interlocks=own.interlocks if own else True,
        limbs=own.limbs if own and options.min_wall is None else True,
        as_drawn=bool(own and own.as_drawn),
        precision=SNAP if subject.cuts else 0,
    )


def _excused(measured: Survey, subject: Subject, limits: Limits) -> tuple[Survey, list[str]]:
    """Without the faults that the file cannot show or was never meant to avoid, and with notices in their place."""
    tiling, faults, notices = subject.tiling, measured.faults, []
    if measured.unheld and not limits.interlocks and tiling.inner_edges:
        notices.append(
            f"No joints hold {counted(len(measured.unheld), 'piece')}: they need a tray, or the other sheets."
        )
    if len(tiling.ids) > 1 and not tiling.inner_edges:
        notices.append(
            "The pieces lie apart, so only their thin parts are measured. Check the saved puzzle for the joints."
        )
        measured = replace(measured, loose_pieces=0)
        if subject.own:  # its bends were measured when it was made, and a blunt corner now looks like a tight one
            faults = tuple(fault for fault in faults if fault.kind != "bend")
        faults = tuple(fault for fault in faults if fault.kind not in ("loose", "adrift"))
    if not limits.limbs and (wall := measured.narrowest_wall).form != "neck" and wall.width < limits.wall:
        notices.append(
            f"A limb is only {wall.width:.2f} mm thick, as the version that made this puzzle did not measure limbs. "
            f"To locate it, use {option_ref('min_wall', round(limits.wall, 2))}."
        )
    warning = reach_warning(measured.longest_reach, limits.reach)
    if warning and not any(fault.kind == "reach" for fault in faults):
        notices.append(warning[0].upper() + warning[1:])
    if subject.smallest_piece:
        is_meant = shapely.area(tiling.polygons) > _AREA_AS_READ * subject.smallest_piece
        faults = tuple(fault for fault in faults if fault.kind != "crumb" or not is_meant[fault.pieces[0]])
    return replace(measured, faults=faults), notices


def _as_crossing(fault: Fault, tiling: Tiling) -> Fault:
    """A crumb with only two edges lies between two cuts that cross twice."""
    if fault.kind == "crumb" and len(tiling.edges_of[fault.pieces[0]]) <= 2:
        return fault._replace(kind="crossing", message="cuts cross here and leave a crumb")
    return fault


def _report(subject: Subject, measured: Survey, play: float, faults: list[Fault], notices: list[str]) -> CheckReport:
    left, bottom, right, top = shapely.total_bounds(subject.tiling.polygons).tolist()
    needed = sum(edge.curve.length for edge in subject.tiling.edges)
    cut = sum(curve.length for curve in subject.cuts) or needed
    return CheckReport(
        **asdict(measurements(measured)),
        size_mm=(round(right - left, 2), round(top - bottom, 2)),
        gap_mm=play,
        cut_length_mm=round(cut, 1),
        cut_length_over_needed=round(cut / needed, 3),
        faults=tuple(
            Finding(kind=kind, message=message, x_mm=round(place.real, 1), y_mm=round(place.imag, 1))
            for kind, message, place, _ in faults
        ),
        notices=tuple(map(Notice, notices)),
    )
