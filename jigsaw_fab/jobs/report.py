"""What was made and what was measured: the content of `report.json`."""

from dataclasses import dataclass
from pathlib import Path

from jigsaw_fab.measure.survey import Survey


@dataclass(frozen=True, kw_only=True)
class MachineReport:
    """The files for one profile, and the puzzle as that machine leaves it."""

    profile: str
    kind: str
    arrange: str
    loads: int
    used_mm: tuple[tuple[float, float], ...]  # the rectangle that the pieces take on each load
    thickness_mm: float
    kerf_mm: float
    play_mm: float
    row_slack_mm: float
    finished_wall_mm: float
    finished_grip_mm: float | None
    cut_length_mm: float | None
    rule_length_mm: float | None
    cut_time_min: float | None
    filaments: tuple[str, ...]
    filament_changes_mm: tuple[float, ...]  # of a relief: the top of the first layer in each later filament
    files: tuple[str, ...]  # within the output folder; the first is the one to open
    picture: str = "print"
    sheets_mm: tuple[tuple[float, float], ...] = ()  # what each sheet or plate must measure, the tray's too
    material_mm2: float | None = None  # of those sheets
    filament_g: float | None = None
    speed_mm_s: float | None = None  # that the cutting time assumes
    engrave_time_min: float | None = None
    engrave_speed_mm_s: float | None = None


@dataclass(frozen=True, kw_only=True)
class Measurements:
    """The guarantees, measured on the ideal geometry."""

    pieces: int
    joints: int
    narrowest_wall_mm: float
    closest_twins_mm: float | None
    weakest_grip_mm: float | None
    tightest_radius_mm: float | None
    smallest_piece_over_median: float
    loose_pieces: int
    locked_groups: int


@dataclass(frozen=True, kw_only=True)
class Report(Measurements):
    """The result of `make` or `export`."""

    folder: Path
    puzzle_id: str
    seed: int
    layout: str
    grid: tuple[int, int] | None
    size_mm: tuple[float, float]
    pitch_mm: float
    photo_dpi: int | None
    machines: tuple[MachineReport, ...]
    model_files: tuple[str, ...]
    need_tray: tuple[str, ...] = ()  # the ids of the pieces that no joints hold
    faces_found: int | None = None  # None unless they were asked for
    faces_spared: int | None = None
    notices: tuple[str, ...]


def measurements(measured: Survey) -> Measurements:
    return Measurements(
        pieces=measured.pieces,
        joints=measured.joints,
        narrowest_wall_mm=round(measured.narrowest_wall.width, 3),
        closest_twins_mm=_rounded(measured.closest_twins),
        weakest_grip_mm=_rounded(measured.weakest_grip),
        tightest_radius_mm=_rounded(measured.tightest_radius.radius if measured.tightest_radius else None),
        smallest_piece_over_median=round(measured.smallest_piece, 3),
        loose_pieces=measured.loose_pieces,
        locked_groups=measured.locked_groups,
    )


def twins_warning(twins: float | None, play: float) -> str | None:
    if twins is None or twins >= play:
        return None
    return (
        f"two locks differ by only {twins:.2f} mm, less than the play of {play:g} mm, "
        "so one may fit the other's socket. Larger pieces or less play would prevent that."
    )


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)
