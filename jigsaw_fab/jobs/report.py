"""What was made and what was measured: the content of `report.json`."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from jigsaw_fab.messages import counted, show_place, some_of
from jigsaw_fab.options.units import show_size

if TYPE_CHECKING:  # `--help` need not wait for NumPy
    from jigsaw_fab.measure.reach import Reach
    from jigsaw_fab.measure.survey import Survey

MM2_PER_M2 = 1e6
_MOST_SIZES = 3


@dataclass(frozen=True, kw_only=True)
class MachineReport:
    """The files for one profile, and the puzzle as that machine leaves it."""

    profile: str
    kind: str
    arrange: str
    loads: int
    used_mm: tuple[tuple[float, float], ...]  # the rectangle that the pieces take on each sheet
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
    print_time_min: float | None = None
    print_speed_mm_s: float | None = None
    filament_td_mm: tuple[float, ...] = ()  # the transmission distance of each
    filament_changes: int | None = None  # on all the plates
    purged_g: float | None = None  # at those changes; `filament_g` includes it
    layer_height_mm: float | None = None  # of the pieces
    face: str | None = None  # which way the picture lies on the plate
    height_mm: float | None = None  # of the pieces, where that is not their thickness: a model, a relief or two layers
    base_mm: float | None = None
    box_inside_mm: tuple[float, float, float] | None = None
    magnet_wall_mm: float | None = None  # the least, from a finished pocket to its piece's edge
    price: float | None = None
    currency: str | None = None


@dataclass(frozen=True, kw_only=True)
class Measurements:
    """The guarantees, measured on the ideal geometry."""

    pieces: int
    joints: int
    narrowest_wall_mm: float
    longest_reach: float  # of any limb, in widths of its root
    closest_twins_mm: float | None
    weakest_grip_mm: float | None
    tightest_radius_mm: float | None
    smallest_piece_over_median: float
    loose_pieces: int
    locked_groups: int


@dataclass(frozen=True, kw_only=True)
class PhotoReport:
    name: str
    dpi: int  # at the size that it has on the puzzle


@dataclass(frozen=True, kw_only=True)
class Report(Measurements):
    """The result of `make` or `export`."""

    folder: Path
    puzzle_id: str
    seed: int
    layout: str
    grid: tuple[int, int] | None
    size_mm: tuple[float, float]
    repeat_mm: tuple[float, float] | None = None  # of an infinite puzzle
    pitch_mm: float
    photo_dpi: int | None  # of a collage, the least
    machines: tuple[MachineReport, ...]
    model_files: tuple[str, ...]
    photos: tuple[PhotoReport, ...] = ()
    need_tray: tuple[str, ...] = ()  # the ids of the pieces that no joints hold
    faces_found: int | None = None  # None unless they were asked for
    faces_spared: int | None = None
    notices: tuple[str, ...]


def measurements(measured: "Survey") -> Measurements:
    return Measurements(
        pieces=measured.pieces,
        joints=measured.joints,
        narrowest_wall_mm=round(measured.narrowest_wall.width, 3),
        longest_reach=round(measured.longest_reach.ratio, 1),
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
        f"two locks differ by only {twins:.2f} mm, less than the {play:g} mm between pieces, "
        "so one may fit the other's socket. Larger pieces or a closer fit would prevent that."
    )


def reach_warning(reach: "Reach", most: float) -> str | None:
    if not 0 < most < reach.ratio:
        return None
    return f"at {show_place(reach.place)}, {reach.in_words(most)}, so it may snap. Handle that piece gently."


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)


def material_in_words(machine: MachineReport) -> str:
    count = counted(len(machine.sheets_mm), "sheet" if machine.filament_g is None else "plate")
    sizes = Counter(machine.sheets_mm)
    if len(sizes) > _MOST_SIZES:
        told = f"up to {show_size(*(max(sides) for sides in zip(*sizes, strict=True)))}"
    else:
        told = some_of([f"{number} of " * (number > 1) + show_size(*size) for size, number in sizes.items()])
    in_all = f", {machine.material_mm2 / MM2_PER_M2:.3f} m² in all" if machine.material_mm2 else ""
    thick = f"{machine.thickness_mm:g} mm thick{in_all}"
    if machine.height_mm:
        thick = f"{thick}; " * bool(in_all) + f"the puzzle is {machine.height_mm:g} mm high"
    return f"{count}: {told}; {thick}"


def work_in_words(machine: MachineReport) -> str:
    if machine.filament_g is not None:
        speed = f" at {machine.print_speed_mm_s:g} mm/s" if machine.print_speed_mm_s else ""
        weight = f"{machine.filament_g:,.0f} g of {'filament' if speed else 'resin'}"
        return f"about {weight}, printed solid, and {_minutes(machine.print_time_min)}{speed}"
    work = f"{(machine.cut_length_mm or 0) / 1000:.1f} m of {'rule' if machine.rule_length_mm else 'cut'}"
    if machine.speed_mm_s:
        work += f", about {_minutes(machine.cut_time_min)} at {machine.speed_mm_s:g} mm/s"
    if machine.engrave_speed_mm_s:
        work += f"; about {_minutes(machine.engrave_time_min)} to engrave at {machine.engrave_speed_mm_s:g} mm/s"
    return work


def price_in_words(machine: MachineReport) -> str:
    return "" if machine.price is None else f"{machine.price:,.2f} {machine.currency}".strip()


def _minutes(minutes: float | None) -> str:
    hours, rest = divmod(max(round(minutes or 0), 1), 60)
    return f"{hours:,} h {rest} min" if hours > 1 else f"{60 * hours + rest} min"
