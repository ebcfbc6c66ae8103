"""Reading the files that a maker names."""

from pathlib import Path

from jigsaw_fab.errors import InputError

LARGEST_FILE = 2_000_000_000  # bytes
PUZZLE_FILE = "puzzle.json"


def puzzle_file(path: str | Path) -> Path:
    """A folder stands for the saved puzzle in it."""
    return Path(path) / PUZZLE_FILE if Path(path).is_dir() else Path(path)


def read_file(path: Path, what: str, largest: int = LARGEST_FILE) -> bytes:
    try:
        if not path.is_file() and path.exists():
            raise InputError(f"The {what} {path} is not a file.")
        if path.stat().st_size > largest:
            raise InputError(f"The {what} {path} is larger than the limit of {largest / 1e6:,g} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"The {what} {path} cannot be read: {error.strerror}. Check the path.") from error
