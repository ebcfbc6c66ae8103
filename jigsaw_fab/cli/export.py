"""`jigsaw-fab export`."""

from pathlib import Path
from typing import Annotated

import typer

import jigsaw_fab
from jigsaw_fab.cli import flags
from jigsaw_fab.cli.terminal import print_summary, progress_bars
from jigsaw_fab.options import Fabrication


def export(
    puzzle: Annotated[Path, typer.Argument(help="A puzzle.json, or the folder that holds it.")],
    profile: flags.Profiles = None,
    arrange: flags.Arrange = None,
    kerf: flags.Kerf = None,
    gap: flags.Gap = None,
    thickness: flags.Thickness = None,
    formats: flags.Formats = None,
    out: flags.Out = None,
    force: flags.Force = False,
) -> None:
    """Write a saved puzzle's shapes for another machine.

    Example: jigsaw-fab export out/photo/puzzle.json --profile glowforge
    """
    fabrication = Fabrication(
        profiles=profile or (), arrange=arrange, kerf=kerf, gap=gap, thickness=thickness, formats=formats
    )
    with progress_bars() as progress:
        report = jigsaw_fab.export(puzzle, fabrication, out=out, force=force, progress=progress)
    print_summary(report)
