"""`jigsaw-fab solve`."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import jigsaw_fab
from jigsaw_fab.cli.flags import OUTPUT, Out, flag
from jigsaw_fab.cli.terminal import print_wrapped, progress_bars

if TYPE_CHECKING:
    from jigsaw_fab import Solution

_SHOWN = 12  # pieces for each reason


def solve(
    images: Annotated[list[Path], typer.Argument(help="Scans or photos of the loose pieces, or a folder of them.")],
    out: Out = None,
    force: Annotated[bool, flag(OUTPUT, "Replace files that are there.", name="--force")] = False,
) -> None:
    """Assemble a puzzle from pictures of its loose pieces.

    The exit status is 1 if any are left or missing.

    Example: jigsaw-fab solve scan-1.jpg scan-2.jpg
    """
    with progress_bars() as progress:
        solution = jigsaw_fab.solve(images, out=out, force=force, progress=progress)
    _print_solution(solution)
    raise typer.Exit(0 if solution.complete else 1)


def _print_solution(solution: "Solution") -> None:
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
        print_wrapped(f"{len(pieces):,} left, {reason}.", "")
        named = ", ".join(f"{piece.id} ({piece.image})" for piece in pieces[:_SHOWN])
        print_wrapped(f"Pieces: {named}" + (f" and {len(pieces) - _SHOWN:,} more" if len(pieces) > _SHOWN else ""))
    for notice in solution.notices:
        print_wrapped(notice, "Note: ")
    print(f"\nOpen {solution.folder / 'assembled.png'}. On the numbered scans beside it, equal numbers join.")
