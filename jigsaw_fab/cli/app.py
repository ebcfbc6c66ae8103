"""The `jigsaw-fab` command: its subcommands, and how a refusal reaches the terminal."""

import io
import sys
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
from jigsaw_fab.errors import JigsawError

REFUSED = 2

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (make, edit, export, check, profiles, calibrate, solve):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"jigsaw-fab {version('jigsaw-fab')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn a photo into a measured jigsaw puzzle for a laser, a die or a 3D printer."""


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(arguments, prog_name="jigsaw-fab")
    except JigsawError as error:
        print(f"jigsaw-fab: {error}", file=sys.stderr)
        sys.exit(REFUSED)
    except MemoryError:
        print("jigsaw-fab: There is not enough memory. Use a smaller photo or fewer pieces.", file=sys.stderr)
        sys.exit(REFUSED)
