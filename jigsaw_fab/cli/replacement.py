"""What `replace` prints when it is done."""

from typing import TYPE_CHECKING

from jigsaw_fab.cli.summaries import _print_machine, _print_wrapped
from jigsaw_fab.wording import counted

if TYPE_CHECKING:
    from jigsaw_fab import Replacement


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
