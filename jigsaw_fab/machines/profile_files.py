"""Finding and reading profiles, built-in or the user's own."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from jigsaw_fab.errors import InputError, suggest
from jigsaw_fab.files import home_folder, is_file
from jigsaw_fab.machines.profile import MACHINE_KINDS, Profile
from jigsaw_fab.machines.toml_files import read_toml, toml_text
from jigsaw_fab.messages import typed_or_shown
from jigsaw_fab.options.values import choose

_KEYS = ("extends", *(key for key in Profile.model_fields if key != "name"))


@cache
def builtin_profiles() -> dict[str, Path]:
    package = Path(__file__).parents[1]
    # A wheel carries the folder within the package; a checkout has it at the top.
    folder = package / "profiles" if (package / "profiles").is_dir() else package.parent / "profiles"
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def own_profiles() -> dict[str, Path]:
    """Those that the maker has saved in the editor."""
    return {path.stem: path for path in sorted((home_folder() / "profiles").glob("*.toml"))}


def find_profile(name: str | Path, beside: Path = Path()) -> Path:
    """The file behind a built-in name, in any case; a path; or the name of one of the maker's own."""
    known = builtin_profiles()
    if (builtin := re.sub(r"[ _]", "-", str(name).strip().lower())) in known:
        return known[builtin]
    path = beside / os.path.expanduser(name)  # noqa: PTH111 (Path's own raises for a name like ~old.toml)
    for candidate in (path, Path(f"{path}.toml")):
        if is_file(candidate):
            return candidate
    if own := own_profiles().get(str(name)):
        return own
    if is_file(f"{path}.txt"):
        raise InputError(f"There is no {path}, but there is {path.name}.txt. Remove the .txt that the editor added.")
    if path.suffix.lower() == ".toml":
        raise InputError(
            f"There is no profile file {path}." + typed_or_shown(" 'jigsaw-fab profiles' lists the built-in ones.")
        )
    raise InputError(f"There is no profile '{name}'. {suggest(str(name), known)}")


def load_profile(name: str | Path) -> Profile:
    """A built-in profile by name, or a TOML file, with all that it extends."""
    path = find_profile(name)
    values = _read_chain(path, ())
    try:
        if "kind" not in values:
            raise InputError(f'It has no kind. Add extends = "laser", or a kind: {", ".join(MACHINE_KINDS)}.')
        defaults = _read(builtin_profiles()[choose(values["kind"], MACHINE_KINDS, "kind")])
        return build_profile(defaults | {"description": ""} | values | {"name": _name_of(path)})
    except InputError as error:
        raise InputError(f"In the profile {path}: {error.template}") from error


def _name_of(path: Path) -> str:
    """It names a folder and is written in files, so it must be text, and must not mean another folder."""
    if not path.stem.strip(". "):
        raise InputError("Its file needs a name before the .toml. Rename it.")
    return os.fsencode(path.stem).decode(errors="replace")


def build_profile(values: dict[str, Any]) -> Profile:
    """A profile from its keys, each checked, and then checked against each other."""
    try:
        profile = Profile(**values)
    except ValidationError as error:
        first = error.errors()[0]
        key = str(first["loc"][0])
        raise InputError(f"{key} = {values.get(key)} is not usable: {first['msg'].replace('Input', 'it')}.") from error
    if foreign := [name for name in profile.formats if name not in profile.writable]:
        raise InputError(f"A {profile.kind} takes no {foreign[0]}. Its formats: {', '.join(profile.writable)}.")
    if profile.kerf and not profile.cuts:
        raise InputError(f"A printer has no kerf, but {profile.kerf:g} mm is given. Give a gap in its place.")
    if profile.closed_paths and (profile.bridges or not profile.spread):
        raise InputError("It takes closed paths only, so pieces must be spread and have no bridges.")
    if profile.bridges and profile.can.stamps:
        raise InputError("A die has no bridges in its drawing: the die maker places the nicks.")
    if not profile.cuts and profile.chamfer + profile.bevel >= profile.thickness:
        raise InputError(
            f"A chamfer of {profile.chamfer:g} mm and a bevel of {profile.bevel:g} mm leave no upright side on pieces "
            f"{profile.thickness:g} mm thick. Make them smaller."
        )
    cut_colors = (profile.inner_color, profile.border_color, profile.vertical_color if profile.can.stamps else "")
    for what, key, switch in (("marks", "mark_color", "marks"), ("engraving", "engrave_color", "engraves")):
        if profile.cuts and getattr(profile, switch) and getattr(profile, key) in cut_colors:
            raise InputError(
                f"The {what} would be cut, because {getattr(profile, key)} is a cut's colour too. "
                f"Give another {key}, or set {switch} = false."
            )
    return profile


def in_whole_layers(asked: Profile) -> tuple[Profile, list[str]]:
    """With a notice for each height that changes."""
    heights = {key: asked.in_layers(getattr(asked, key)) for key in ("thickness", "chamfer", "bevel")}
    return build_profile(asked.model_dump() | heights), [
        f"the {key} is {height:g} mm, to be whole layers of {asked.layer_height:g} mm."
        for key, height in heights.items()
        if height != getattr(asked, key)
    ]


def _read_chain(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in children:
        loop = " extends ".join(link.name for link in (*children, path))
        raise InputError(f"Profiles extend each other in a loop: {loop}. Remove one 'extends'.")
    values = _read(path)
    if "extends" not in values:
        return values
    try:
        parent = find_profile(str(values.pop("extends")), path.parent)
    except InputError as error:
        raise InputError(f"In the profile {path}, extends: {error.template}") from error
    return _read_chain(parent, (*children, path.resolve())) | values


def _read(path: Path) -> dict[str, Any]:
    return read_toml(path, "profile", _KEYS)


def profiles() -> dict[str, str]:
    """The name and the description of each built-in profile."""
    return {name: load_profile(name).description for name in builtin_profiles()}


def profile_toml(name: str | Path) -> str:
    """A profile's text, with its comments, to copy and edit. A faulty one is refused."""
    load_profile(name)
    return toml_text(find_profile(name))
