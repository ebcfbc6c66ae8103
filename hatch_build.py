"""Compiles the kernels into the wheel, which then suits any Python on this kind of machine."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


class KernelsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        library = runpy.run_path(str(Path(self.root, "jigsaw_fab/kernels/build.py")))["compile_library"]()
        build_data["artifacts"].append(library.relative_to(self.root).as_posix())
        build_data.update(pure_python=False, tag=f"py3-none-{next(iter(platform_tags()))}")
