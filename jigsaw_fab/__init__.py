"""Turn a photo into a measured jigsaw puzzle for a laser, a die or a 3D printer.

The names here are the public API. The modules below are private and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from jigsaw_fab.errors import JigsawError
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.fabrication import Fabrication

if TYPE_CHECKING:
    from jigsaw_fab.api.batch import batch
    from jigsaw_fab.api.check import check
    from jigsaw_fab.api.export import export
    from jigsaw_fab.api.make import make
    from jigsaw_fab.api.puzzle import Piece, Puzzle
    from jigsaw_fab.checking.inspection import CheckReport
    from jigsaw_fab.editor.server import edit
    from jigsaw_fab.editor.shortcuts import shortcut
    from jigsaw_fab.jobs.calibration import Calibration
    from jigsaw_fab.jobs.report import Report
    from jigsaw_fab.machines.profile_files import profile_toml, profiles
    from jigsaw_fab.orders.batches import Batch
    from jigsaw_fab.scans.replacing import Replacement
    from jigsaw_fab.scans.solution import Solution

__all__ = [
    "Batch",
    "Calibration",
    "CheckReport",
    "Design",
    "Fabrication",
    "JigsawError",
    "Piece",
    "Puzzle",
    "Replacement",
    "Report",
    "Solution",
    "batch",
    "calibrate",
    "check",
    "edit",
    "export",
    "make",
    "profile_toml",
    "profiles",
    "replace",
    "shortcut",
    "solve",
]

# Loaded on use, so that `--help` does not wait for NumPy.
_HOMES = {
    "Batch": "orders.batches",
    "batch": "api.batch",
    "Calibration": "jobs.calibration",
    "calibrate": "api.calibrate",
    "CheckReport": "checking.inspection",
    "check": "api.check",
    "Piece": "api.puzzle",
    "Puzzle": "api.puzzle",
    "Report": "jobs.report",
    "edit": "editor.server",
    "export": "api.export",
    "make": "api.make",
    "profile_toml": "machines.profile_files",
    "profiles": "machines.profile_files",
    "Replacement": "scans.replacing",
    "replace": "api.replace",
    "shortcut": "editor.shortcuts",
    "Solution": "scans.solution",
    "solve": "api.solve",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'jigsaw_fab' has no attribute '{name}'")
    return getattr(import_module(f"jigsaw_fab.{_HOMES[name]}"), name)
