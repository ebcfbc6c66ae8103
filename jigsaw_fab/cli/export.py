"""`jigsaw-fab export`."""

from pathlib import Path
from typing import Annotated

import typer

import jigsaw_fab
from jigsaw_fab.cli import flags
from jigsaw_fab.cli.terminal import print_summary, progress_bars
from jigsaw_fab.options import Fabrication


@flags.with_fabrication
def export(
    puzzle: Annotated[Path, typer.Argument(help="A puzzle.json, or the folder that holds it.")],
    *,
    fabrication: Fabrication,
    out: flags.Out = None,
    force: flags.Force = False,
) -> None:
    """Write a saved puzzle's shapes for another machine.

    Example: jigsaw-fab export out/photo --profile glowforge
    """
    with progress_bars() as progress:
        report = jigsaw_fab.export(puzzle, fabrication, out=out, force=force, progress=progress)
    print_summary(report)
