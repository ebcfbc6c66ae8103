"""Reading the files that a maker names."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePath

from jigsaw_fab.errors import InputError

LARGEST_FILE = 2_000_000_000  # bytes
PUZZLE_FILE = "puzzle.json"
ARCHIVE_ENDING = ".jigsaw"

# Unlike a Path's methods, these never raise: not for a name that is too long, nor for a folder that is locked.
exists, is_file, is_folder = os.path.exists, os.path.isfile, os.path.isdir


Photos = str | Path | Sequence[str | Path] | None
"""None, one, or several for a collage."""


def home_folder() -> Path:
    """Where a maker's own profiles are kept from one puzzle to the next."""
    import click

    return Path(os.environ.get("JIGSAW_FAB_HOME") or click.get_app_dir("jigsaw-fab"))


def puzzle_file(path: str | Path) -> Path:
    """A folder stands for the saved puzzle in it."""
    return Path(path) / PUZZLE_FILE if is_folder(path) else Path(path)


def is_archive_name(path: PurePath) -> bool:
    return path.suffix.lower() in (ARCHIVE_ENDING, ".zip")


def is_puzzle_name(path: PurePath) -> bool:
    return is_archive_name(path) or path.suffix.lower() == ".json"


def read_file(path: Path, what: str, largest: int = LARGEST_FILE) -> bytes:
    try:
        if not path.is_file() and path.exists():
            raise InputError(f"The {what} {path} is not a file. Name the file itself, not its folder.")
        if (size := path.stat().st_size) > largest:
            raise InputError(
                f"The {what} {path} is {size / 1e6:,.1f} MB, larger than the limit of {largest / 1e6:,g} MB.\n"
                "Check that it is the right file, or save a smaller one."
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"The {what} {path} cannot be read: {error.strerror}. Check the path.") from error
