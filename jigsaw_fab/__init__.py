"""Turn a photo into a measured jigsaw puzzle for a laser, a die or a 3D printer.

The names here are the public API. The modules below are private and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from jigsaw_fab.errors import JigsawError
from jigsaw_fab.options import Design, Fabrication

if TYPE_CHECKING:
    from jigsaw_fab.editor.serving import edit
    from jigsaw_fab.profile.catalogue import profile_toml, profiles
    from jigsaw_fab.workflow.calibration import Calibration, calibrate
    from jigsaw_fab.workflow.checking import CheckReport, check
    from jigsaw_fab.workflow.exporting import export
    from jigsaw_fab.workflow.making import make
    from jigsaw_fab.workflow.report import Report
    from jigsaw_fab.workflow.solution import Solution
    from jigsaw_fab.workflow.solving import solve

__all__ = [
    "Calibration",
    "CheckReport",
    "Design",
    "Fabrication",
    "JigsawError",
    "Report",
    "Solution",
    "calibrate",
    "check",
    "edit",
    "export",
    "make",
    "profile_toml",
    "profiles",
    "solve",
]

# Loaded on use, so that `--help` does not wait for NumPy.
_HOMES = {
    "Calibration": "workflow.calibration",
    "calibrate": "workflow.calibration",
    "CheckReport": "workflow.checking",
    "check": "workflow.checking",
    "Report": "workflow.report",
    "edit": "editor.serving",
    "export": "workflow.exporting",
    "make": "workflow.making",
    "profile_toml": "profile.catalogue",
    "profiles": "profile.catalogue",
    "Solution": "workflow.solution",
    "solve": "workflow.solving",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'jigsaw_fab' has no attribute '{name}'")
    return getattr(import_module(f"jigsaw_fab.{_HOMES[name]}"), name)
