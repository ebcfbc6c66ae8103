"""The kerf that each machine's latest test pieces were drawn for. Their labels hold only for that."""

import json
from contextlib import suppress

from jigsaw_fab.files import home_folder
from jigsaw_fab.storage.commit import write_whole

_FILE = "test-pieces.json"


def drawn_for(machine: str) -> float | None:
    return _records().get(machine)


def remember(machine: str, kerf: float) -> None:
    write_whole(home_folder() / _FILE, json.dumps(_records() | {machine: kerf}).encode())


def _records() -> dict[str, float]:
    with suppress(OSError, ValueError, TypeError, AttributeError):
        return {name: float(kerf) for name, kerf in json.loads((home_folder() / _FILE).read_bytes()).items()}
    return {}
