"""The maker's own machines and press profiles, which outlast any one puzzle."""

import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import tomlkit
from tomlkit.exceptions import TOMLKitError

from jigsaw_fab.artwork.photos.color import load_press
from jigsaw_fab.design.sources import free_name
from jigsaw_fab.editor import kerf_records
from jigsaw_fab.editor.messages import ProfileMessage
from jigsaw_fab.errors import InputError, JigsawError
from jigsaw_fab.files import home_folder
from jigsaw_fab.jobs.calibration import measured_values
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.profile_files import builtin_profiles, load_profile, own_profiles
from jigsaw_fab.machines.toml_files import toml_text
from jigsaw_fab.options.units import parse_length
from jigsaw_fab.storage.commit import write_whole

T = TypeVar("T")

_NAME = re.compile(r"\w([\w .+-]{0,38}\w)?")  # it names a file and a folder, on any system


def profile_paths() -> dict[str, Path]:
    return own_profiles() | builtin_profiles()


def profile_path(name: str) -> Path:
    if name not in (known := profile_paths()):
        raise InputError(f"There is no machine '{name}' here. Choose another.", field="profiles")
    return known[name]


def usable_profiles() -> dict[str, Profile]:
    """One that has been spoilt by hand is left out, and can still be opened and mended."""
    found = {}
    for name, path in profile_paths().items():
        with suppress(InputError):
            found[name] = load_profile(path)
    return found


def save_profile(message: ProfileMessage) -> tuple[str, list[str]]:
    """Gives its name, and the keys that were typed or measured."""
    name = message.name.strip()
    _require_free(name, message.replaces)
    document = _parsed(message.text)
    document.update({key: _as_toml(value) for key, value in message.values.items() if value.strip()})
    for key in (key for key, value in message.values.items() if not value.strip()):
        document.pop(key, None)
    _require_no_path(document)
    profile = _read_upload(tomlkit.dumps(document).encode(), name, load_profile)
    drawn_for = parse_length(message.drawn_for, "The test pieces' kerf") if message.drawn_for.strip() else profile.kerf
    measured = measured_values(profile, message.opening or None, None, message.best_gap or None, drawn_for)
    document.update(measured)
    write_whole(home_folder() / "profiles" / f"{name}.toml", tomlkit.dumps(document).encode())
    if measured or message.was_tested:
        kerf_records.remember(name, drawn_for)
    return name, [*message.values, *measured]


def import_profile(data: bytes, file_name: str) -> str:
    """It is saved under its own name, or a free one like it."""
    text, stem = _read_upload(data, file_name, toml_text), _safe_stem(file_name)
    names = [stem, *(f"{stem}-{number}" for number in range(2, len(profile_paths()) + 3))]
    same = next((name for name in names if name in own_profiles() and toml_text(own_profiles()[name]) == text), "")
    return save_profile(ProfileMessage(name=same or next(filter(_is_free, names)), replaces=same, text=text))[0]


def remove_profile(name: str) -> None:
    """Its file is only renamed, so that a slip loses nothing."""
    if path := own_profiles().get(name):
        path.replace(path.with_suffix(".removed"))


def restore_profile(name: str) -> None:
    _require_free(name, "")
    if (path := home_folder() / "profiles" / f"{name}.removed").is_file():
        path.replace(path.with_suffix(".toml"))


def press_paths() -> dict[str, Path]:
    return {path.name: path for path in sorted((home_folder() / "presses").glob("*.icc"))}


def import_press(data: bytes, file_name: str) -> str:
    _read_upload(data, file_name, load_press)
    kept = {name: path.read_bytes() for name, path in press_paths().items()}
    name = free_name(f"{_safe_stem(file_name)}.icc", data, kept)
    write_whole(home_folder() / "presses" / name, data)
    return name


def _safe_stem(file_name: str) -> str:
    found = _NAME.search(re.sub(r"[^\w .+-]+", "-", Path(file_name).stem))
    return found[0] if found else "mine"


def _is_free(name: str) -> bool:
    def plain(word: str) -> str:
        return re.sub(r"[ _]", "-", word.lower())

    return plain(name) not in map(plain, profile_paths())


def _require_free(name: str, replaces: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError("Give it a name of up to 40 letters, digits, spaces and hyphens.", field="name")
    if not _is_free(name) and not (name == replaces and name not in builtin_profiles()):
        raise InputError(f"There is a machine named {name} already. Choose another name.", field="name")


def _parsed(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text.replace("\N{NO-BREAK SPACE}", " "))
    except TOMLKitError as error:
        raise InputError(f"That is not valid TOML: {error}.", field="text") from error


def _require_no_path(document: tomlkit.TOMLDocument) -> None:
    """The page may not name a file."""
    if "extends" in document and str(document["extends"]).strip().lower() not in builtin_profiles():
        raise InputError(
            f"It extends {document['extends']}, but here only a built-in machine can be extended. "
            "Copy that profile's lines into this one.",
            field="text",
        )


def _as_toml(typed: str) -> float | str:
    """A profile reads units and decimal commas itself."""
    return float(typed) if re.fullmatch(r"\d+(\.\d+)?", typed.strip()) else typed.strip()


def _read_upload(data: bytes, name: str, read: Callable[[Path], T]) -> T:
    """By way of a file. A refusal names what the maker gave, and not that copy."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "upload.toml")).write_bytes(data)
        try:
            return read(path)
        except JigsawError as error:
            raise InputError(error.template.replace(str(path), name), field=error.field) from error
