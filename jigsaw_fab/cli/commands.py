"""The subcommands, grouped by task."""

import inspect
from importlib.metadata import version
from typing import Annotated

import typer

from jigsaw_fab.cli.calibrate import calibrate
from jigsaw_fab.cli.check import check
from jigsaw_fab.cli.edit import edit
from jigsaw_fab.cli.export import export
from jigsaw_fab.cli.make import make
from jigsaw_fab.cli.profiles import profiles
from jigsaw_fab.cli.solve import solve

_TASKS = (
    ("Make a puzzle", (make, edit, export)),
    ("Set up a machine", (profiles, calibrate)),
    ("Check or solve a puzzle", (check, solve)),
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for task, commands in _TASKS:
    for command in commands:
        summary, *_, example = (inspect.getdoc(command) or "").splitlines()
        # The backspace is Click's mark for keeping line breaks.
        listed = f"\b\n{summary}\n  {example.removeprefix('Example: ')}"
        app.command(rich_help_panel=task, short_help=listed)(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"jigsaw-fab {version('jigsaw-fab')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn a photo into a measured jigsaw puzzle for a laser, a die or a 3D printer."""
