"""What each command prints: its progress on a terminal, and what it has done."""

import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import TYPE_CHECKING

from jigsaw_fab.jobs.report import MachineReport, Measurements, Report, material_in_words, price_in_words, work_in_words
from jigsaw_fab.messages import counted
from jigsaw_fab.options.units import show_size
from jigsaw_fab.progress import Progress, silent

if TYPE_CHECKING:
    from jigsaw_fab import Batch, CheckReport, Replacement, Solution

_FAULTS_SHOWN = 3  # of each kind
_PIECES_SHOWN = 12  # for each reason that they are left
_LINE_WIDTH = 100


def print_report(report: Report) -> None:
    pattern = "{} × {}".format(*report.grid) if report.grid else report.layout
    photo = f", photo at {report.photo_dpi} dpi" if len(report.photos) == 1 else ""
    size = show_size(*report.size_mm) + (
        f", repeating every {show_size(*report.repeat_mm)}" if report.repeat_mm else ""
    )
    print(f"{counted(report.pieces, 'piece')} ({pattern}), {size}, seed {report.seed}{photo}")
    for machine in report.machines:
        _print_machine(machine, report)
    print()
    _print_wrapped(_guarantees(report), "Measured: ")
    if len(report.photos) > 1:
        _print_wrapped(", ".join(f"{each.name} at {each.dpi} dpi" for each in report.photos), "Photos: ")
    if report.faces_found is not None:
        print(f"Faces: {report.faces_found} found, {report.faces_spared} spared")
    if report.model_files:
        print("Also written: " + ", ".join(str(report.folder / file) for file in report.model_files))
    if report.notices:
        print()
    for notice in report.notices:
        _print_wrapped(notice, "Note: ")
    print(f"\nOpen {report.folder / 'preview.png'} next, to see the cuts.")


def print_batch(batch: "Batch") -> None:
    print(f"{counted(len(batch.orders), 'order')}, {counted(batch.copies, 'puzzle')} in all")
    for machine in batch.machines:
        _print_machine(machine, batch)
    print()
    for notice in batch.notices:
        _print_wrapped(notice, "Note: ")
    print(f"\nOpen {batch.manifest} next, to see what lies where. Each order's folder has its preview.png.")


def _guarantees(report: Report) -> str:
    loose = f"{len(report.need_tray):,} held by a tray" if report.need_tray else "no loose pieces"
    told = [f"{name} {value:.2f} mm" for name, value in _lengths(report).items() if value is not None]
    return ", ".join([*told, loose])


def _lengths(measured: Measurements) -> dict[str, float | None]:
    return {
        "narrowest wall": measured.narrowest_wall_mm,
        "closest twins": measured.closest_twins_mm,
        "weakest grip": measured.weakest_grip_mm,
    }


def print_check(report: "CheckReport") -> None:
    print(f"{report.pieces:,} pieces, {show_size(*report.size_mm)}, judged at a play of {report.gap_mm:g} mm")
    _print_measurements(report)
    print(
        f"  {'cut length':<16}{report.cut_length_mm / 1000:.1f} m, {report.cut_length_over_needed:.2f} times the need"
    )
    for notice in report.notices:
        _print_wrapped(notice, "Note: ")
    print(f"\nFaults: {len(report.faults) or 'none'}")
    for kind, group in groupby(sorted(report.faults, key=lambda fault: fault.kind), lambda fault: fault.kind):
        faults = list(group)
        for fault in faults[:_FAULTS_SHOWN]:
            print(f"  {kind:<9}at x {fault.x_mm:g}, y {fault.y_mm:g}: {fault.message}")
        if len(faults) > _FAULTS_SHOWN:
            print(f"  {'':<9}and {len(faults) - _FAULTS_SHOWN} more")


def print_solution(solution: "Solution") -> None:
    left = defaultdict(list)
    for piece in solution.pieces:
        if piece.left_over:
            left[piece.left_over].append(piece)
    placed = len(solution.pieces) - sum(map(len, left.values()))
    state = "Solved" if solution.complete else "Not complete"
    print(
        f"{state}: {placed:,} of {len(solution.pieces):,} pieces in one group, {len(solution.joints):,} joints in all"
    )
    if solution.missing:
        print(f"  Empty places in that group: {solution.missing:,}")
    for reason, pieces in left.items():
        print()
        _print_wrapped(f"{len(pieces):,} left, {reason}.", "")
        named = ", ".join(f"{piece.id} ({piece.image})" for piece in pieces[:_PIECES_SHOWN])
        _print_wrapped(
            f"Pieces: {named}" + (f" and {len(pieces) - _PIECES_SHOWN:,} more" if len(pieces) > _PIECES_SHOWN else "")
        )
    for notice in solution.notices:
        _print_wrapped(notice, "Note: ")
    print(f"\nOpen {solution.folder / 'assembled.png'}. On the numbered scans beside it, equal numbers join.")


def print_profiles() -> None:
    from jigsaw_fab.machines.profile_files import builtin_profiles, load_profile

    machines = [load_profile(name) for name in builtin_profiles()]
    rows = [("name", "kind", "bed (mm)", "description")]
    # Cutters come first, and each kind starts with its generic profile.
    for profile in sorted(machines, key=lambda each: (not each.cuts, each.kind, each.name != each.kind)):
        bed = "{:g} x {:g}".format(*profile.bed) if profile.bed else "any"
        rows.append((profile.name, profile.kind, bed, profile.description))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _print_measurements(measured: Measurements) -> None:
    for name, value in _lengths(measured).items():
        print(f"  {name:<16}{'none' if value is None else f'{value:.2f} mm'}")
    print(f"  {'longest limb':<16}{measured.longest_reach:g} times its root")
    print(f"  {'loose pieces':<16}{measured.loose_pieces}")
    print(f"  {'smallest piece':<16}{measured.smallest_piece_over_median:.0%} of the median")


def _print_wrapped(text: str, first: str = "  ") -> None:
    print(textwrap.fill(text, _LINE_WIDTH, initial_indent=first, subsequent_indent="  ", break_on_hyphens=False))


def _print_machine(machine: MachineReport, report: "Report | Batch") -> None:
    print(f"\n{machine.profile}: load {report.folder / machine.files[0]}; the steps are in job-sheet.txt beside it")
    _print_wrapped(material_in_words(machine))
    _print_wrapped(work_in_words(machine))
    _print_wrapped(f"{machine.arrange}, play {machine.play_mm:g} mm, finished walls {machine.finished_wall_mm:.2f} mm")
    if machine.box_inside_mm:
        _print_wrapped("Box: {:g} × {:g} × {:g} mm inside".format(*machine.box_inside_mm))
    if machine.price is not None:
        _print_wrapped(f"Price: {price_in_words(machine)}")
    if machine.filaments:
        _print_wrapped(f"Filaments, in order: {', '.join(machine.filaments)}. See colors-preview.png.")
    if machine.filament_changes_mm:
        _print_wrapped(f"Change filament at {', '.join(f'{height:g}' for height in machine.filament_changes_mm)} mm.")


def print_replacement(made: "Replacement") -> None:
    report = made.report
    print(f"{counted(len(made.pieces), 'missing piece')}, measured by {made.scale}")
    for piece in made.pieces:
        place = ", with its picture from the box" if piece.place_is_certain else ""
        width, height = piece.size_mm
        print(f"  {piece.id:<5}{width:.1f} × {height:.1f} mm over its knobs{place}")
    for machine in report.machines:
        _print_machine(machine, report)
    if report.model_files:
        print("\nAlso written: " + ", ".join(str(report.folder / file) for file in report.model_files))
    print()
    for notice in report.notices:
        _print_wrapped(notice, "Note: ")
    print(f"\nOpen {made.picture} next, and check its sizes against the hole with a ruler.")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar for each step that is under way, on a terminal only."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress as rich
    from rich.console import Console

    columns = rich.SpinnerColumn(), rich.TextColumn("{task.description}", markup=False), rich.BarColumn()
    with rich.Progress(*columns, rich.TimeElapsedColumn(), console=Console(stderr=True), transient=True) as bars:
        tasks: dict[str, rich.TaskID] = {}

        def show(step: str, done: int, total: int) -> None:
            if step not in tasks:
                tasks[step] = bars.add_task(step)
            bars.update(tasks[step], completed=done, total=total, visible=done < total)

        yield show
