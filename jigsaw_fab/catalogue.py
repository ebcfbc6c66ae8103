"""Packages in which each file is one choice: a layout, a lock, an outline, a figure or a format.

The names are those of the files, so that they can be listed without loading NumPy.
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
_FIGURES = Path(__file__).parent / "artwork/figures"


@cache
def names_in(package: str) -> dict[str, str]:
    """Each choice's name, and its module. `stl_pieces.py` is `stl-pieces`, and `_3mf.py` is `3mf`."""
    folder = Path(__file__).parents[1].joinpath(*package.split("."))
    stems = sorted(path.stem for path in folder.glob("[!.]*.py") if path.stem != "__init__")
    return {stem.lstrip("_").replace("_", "-"): f"{package}.{stem}" for stem in stems}


@cache
def builtin_figures() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FIGURES.glob("*/[!.]*.svg"))}


def figures_by_theme() -> dict[str, dict[str, Path]]:
    """Each folder is a theme, and each drawing in it a figure. A theme may borrow more."""
    figures, themes = builtin_figures(), dict[str, dict[str, Path]]()
    for name, path in figures.items():
        themes.setdefault(path.parent.name, {})[name] = path
    for theme, names in _theme_notes()["borrowed"].items():
        themes[theme] |= {name: figures[name] for name in names}
    return themes


def everyday_figures() -> dict[str, list[str]]:
    """Those of each folder that suit any picture."""
    seasonal, themes = _theme_notes()["seasonal"], dict[str, list[str]]()
    for name, path in builtin_figures().items():
        if name not in seasonal and path.parent.name not in seasonal:
            themes.setdefault(path.parent.name, []).append(name)
    return themes


def _theme_notes() -> dict[str, Any]:
    return tomllib.loads((_FIGURES / "themes.toml").read_text(encoding="utf-8"))


class Catalogue(Mapping[str, T]):
    """The value of one constant in each file of a package. A file is loaded when it is first asked for."""

    def __init__(self, package: str, constant: str) -> None:
        self._modules, self._constant = names_in(package), constant

    def __getitem__(self, name: str) -> T:
        return getattr(import_module(self._modules[name]), self._constant)

    def __contains__(self, name: object) -> bool:
        return name in self._modules

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)
