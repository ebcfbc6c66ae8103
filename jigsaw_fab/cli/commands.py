"""The commands, grouped by task. Each hands its flags to the function of the same name."""

import json
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import jigsaw_fab
from jigsaw_fab.cli import summaries
from jigsaw_fab.cli.flags import command, typed
from jigsaw_fab.cli.summaries import print_replacement, progress_bars
from jigsaw_fab.options.commands import (
    CalibrateOptions,
    CheckOptions,
    Destination,
    EditOptions,
    ExportOptions,
    ReplaceOptions,
)
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.fabrication import Fabrication

_FOUND_WANTING = 1  # the exit status for a fault, or for pieces left over
_INTERRUPTED = 130


@command(Design, Fabrication, Destination)
@click.argument("photo", nargs=-1)
def make(photo: tuple[str, ...], **_: Any) -> None:
    """Design a puzzle and write the files to make it.

    PHOTO is a JPEG, PNG, HEIC, AVIF, WebP, TIFF, SVG or PDF file, and may be left out. Several make a collage.

    Example: jigsaw-fab make photo.jpg --pieces 150 --size 300
    """
    design, fabrication = Design(**typed(Design)), Fabrication(**typed(Fabrication))
    with progress_bars() as progress:
        report = jigsaw_fab.make(photo, design, fabrication, **typed(Destination), progress=progress)
    summaries.print_report(report)


@command(Design, Fabrication, Destination)
@click.argument("table")
@click.argument("photo", nargs=-1)
def batch(table: str, photo: tuple[str, ...], **_: Any) -> None:
    """Make a puzzle for each row of a table, on shared sheets.

    TABLE is a CSV or XLSX file. Its columns are name, photo, copies, title and any design option. PHOTO and the
    options serve where a cell is empty. In any words, {name} stands for the row's name.

    Example: jigsaw-fab batch guests.csv photo.jpg --size 80x60 --caption "{name}"
    """
    design, fabrication = Design(**typed(Design)), Fabrication(**typed(Fabrication))
    with progress_bars() as progress:
        made = jigsaw_fab.batch(table, design, fabrication, photo=photo, **typed(Destination), progress=progress)
    summaries.print_batch(made)


@command(EditOptions)
@click.argument("file", required=False)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def edit(file: str | None, no_browser: bool, **_: Any) -> None:
    """Shape a puzzle over its photo, in the browser.

    FILE is a photo or a saved puzzle to start from.

    Example: jigsaw-fab edit photo.jpg
    """

    def announce(address: str, folder: Path) -> None:
        print(f"The editor is at {address}\nYour work is kept in {folder}. Ctrl-C stops it.", flush=True)

    with suppress(KeyboardInterrupt):
        jigsaw_fab.edit(file, **typed(EditOptions), browser=not no_browser, ready=announce)


@command()
def shortcut() -> None:
    """Make an icon that opens the editor, with no terminal.

    Example: jigsaw-fab shortcut
    """
    from jigsaw_fab.editor.launcher import work_folder

    print(*(f"Made {path}" for path in jigsaw_fab.shortcut()), sep="\n")
    print(f"Open jigsaw-fab from your applications. It keeps your work in {work_folder()}.")


@command(Fabrication, ExportOptions, Destination)
@click.argument("puzzle")
def export(puzzle: str, **_: Any) -> None:
    """Write a saved puzzle's shapes for another machine.

    PUZZLE is a puzzle.json, the folder that holds it, or a .jigsaw file.

    Example: jigsaw-fab export out/photo --profile glowforge
    """
    fabrication = Fabrication(**typed(Fabrication))
    with progress_bars() as progress:
        report = jigsaw_fab.export(puzzle, fabrication, **typed(ExportOptions), **typed(Destination), progress=progress)
    summaries.print_report(report)


@command()
@click.argument("name", required=False)
def profiles(name: str | None) -> None:
    """List the machine profiles, or print one.

    With a NAME, it prints that profile as TOML, to copy and edit.

    Example: jigsaw-fab profiles glowforge > my-laser.toml
    """
    if name is None:
        summaries.print_profiles()
    else:
        print(jigsaw_fab.profile_toml(name), end="")


@command(CalibrateOptions, Destination)
def calibrate(profile: str | None, **_: Any) -> None:
    """Write test pieces, and from their sizes your own profile.

    Example: jigsaw-fab calibrate --profile glowforge
    """
    if profile is None:
        raise click.UsageError("Name the machine to test with --profile.")
    result = jigsaw_fab.calibrate(**typed(CalibrateOptions), **typed(Destination))
    print("".join(f"Wrote {file}\n" for file in result.files))
    print(result.instructions, end="")


@command(CheckOptions)
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every fault.")
def check(file: str, as_json: bool, **_: Any) -> None:
    """Measure a puzzle and locate its faults.

    FILE is a saved puzzle, or an SVG or DXF cut file from any generator. The exit status is 1 if it has a fault.

    Example: jigsaw-fab check cuts.svg --picture faults.png
    """
    with progress_bars() as progress:
        report = jigsaw_fab.check(file, **typed(CheckOptions), progress=progress)
    if as_json:
        print(json.dumps(asdict(report), indent=2))
    else:
        summaries.print_check(report)
    sys.exit(_FOUND_WANTING if report.faults else 0)


@command(Destination)
@click.argument("images", nargs=-1, required=True)
def solve(images: tuple[str, ...], **_: Any) -> None:
    """Assemble a puzzle from pictures of its loose pieces.

    IMAGES are scans or photos, or a folder of them. The exit status is 1 if any piece is left or missing.

    Example: jigsaw-fab solve scan-1.jpg scan-2.jpg
    """
    with progress_bars() as progress:
        solution = jigsaw_fab.solve(images, **typed(Destination), progress=progress)
    summaries.print_solution(solution)
    sys.exit(0 if solution.complete else _FOUND_WANTING)


@command(ReplaceOptions, Fabrication, Destination)
@click.argument("images", nargs=-1, required=True)
def replace(images: tuple[str, ...], **_: Any) -> None:
    """Make a piece that any puzzle has lost.

    IMAGES show the assembled puzzle round the hole, the loose pieces round it, or one piece to copy.

    Example: jigsaw-fab replace hole.png --thickness 2 --photo box.jpg
    """
    fabrication = Fabrication(**typed(Fabrication))
    with progress_bars() as progress:
        made = jigsaw_fab.replace(images, fabrication, **typed(ReplaceOptions), **typed(Destination), progress=progress)
    print_replacement(made)


_TASKS = {
    "Make a puzzle": (make, batch, edit, export),
    "Set up": (shortcut, profiles, calibrate),
    "Check, solve or mend a puzzle": (check, solve, replace),
}


class _ByTask(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)  # Click would print a line of its own

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        """Each command with its first line and its example."""
        for task, commands in _TASKS.items():
            with formatter.section(task):
                for each in commands:
                    summary, *_, example = (each.help or "").strip().splitlines()
                    formatter.write(f"  {each.name:<11}{summary}\n{'':<15}{example.split(': ', 1)[1]}\n")


@click.group(
    cls=_ByTask,
    commands=[each for commands in _TASKS.values() for each in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="jigsaw-fab", message="%(package)s %(version)s")
def app() -> None:
    """Turn a photo into a measured jigsaw puzzle for a laser, a die or a 3D printer."""
