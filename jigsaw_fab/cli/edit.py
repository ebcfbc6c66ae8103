"""`jigsaw-fab edit`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

import jigsaw_fab


def edit(
    file: Annotated[Path | None, typer.Argument(help="A photo or a puzzle.json to start from.")] = None,
    port: Annotated[int | None, typer.Option(help="On 127.0.0.1. Default: 8642, or any that is free.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Shape a puzzle over its photo, in the browser.

    Example: jigsaw-fab edit photo.jpg
    """

    def announce(address: str, folder: Path) -> None:
        print(f"The editor is at {address}\nYour work is kept in {folder}. Ctrl-C stops it.", flush=True)

    with suppress(KeyboardInterrupt):
        jigsaw_fab.edit(file, port=port, browser=not no_browser, ready=announce)
