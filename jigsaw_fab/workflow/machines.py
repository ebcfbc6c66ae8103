"""The profiles of one job, with the fabrication options applied."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jigsaw_fab.errors import InputError
from jigsaw_fab.options import DEFAULT_PROFILES, Fabrication, choose, split_list
from jigsaw_fab.profile.loading import build_profile, load_profile
from jigsaw_fab.profile.machine import ARRANGEMENTS, FORMATS, Profile
from jigsaw_fab.units import parse_length


@dataclass(frozen=True)
class Machines:
    named: list[Profile]  # a new puzzle is shaped for all of these
    writing: list[Profile]  # those that take one of the formats
    demanded: tuple[str, ...]  # formats asked for by name, which may not be skipped
    notices: list[str]


def choose_machines(options: Fabrication) -> Machines:
    names = [options.profiles] if isinstance(options.profiles, str | Path) else options.profiles
    loaded = list(dict.fromkeys(load_profile(name) for name in names or DEFAULT_PROFILES))
    if len({profile.name.lower() for profile in loaded}) < len(loaded):
        raise InputError("Two different profiles have the same name, and would share a folder. Rename one file.")
    demanded = tuple(choose(word, FORMATS, "--formats") for word in split_list(options.formats or ()))
    if options.formats is not None and not demanded:
        raise InputError(f"--formats is empty. Choose from: {', '.join(FORMATS)}.")
    for name in demanded:
        if not any(name in profile.writable for profile in loaded):
            raise InputError(
                f"No {name} can be written for {' or '.join(profile.name for profile in loaded)}.\n"
                f"Add --profile {'fdm' if loaded[0].cuts else 'laser'}, or leave it out of --formats."
            )
    named = [_override(profile, options, demanded) for profile in loaded]
    writing = [profile for profile in named if not demanded or set(demanded) & set(profile.formats)]
    notices = []
    if options.kerf is not None and not any(_has_kerf(profile) for profile in named):
        notices.append("--kerf changes nothing here: only lasers and knives have one.")
    if options.gap is not None and all(profile.cuts and not profile.spread for profile in named):
        notices.append("--gap changes nothing here: a cutter reaches it only with --arrange spread.")
    return Machines(named, writing, demanded, notices)


def _has_kerf(profile: Profile) -> bool:
    return profile.kind in ("laser", "knife")


def _override(profile: Profile, options: Fabrication, demanded: tuple[str, ...]) -> Profile:
    lengths = {"kerf": options.kerf, "gap": options.gap, "thickness": options.thickness}
    changes: dict[str, Any] = {
        key: parse_length(value, f"--{key}") for key, value in lengths.items() if value is not None
    }
    if not _has_kerf(profile):
        changes.pop("kerf", None)
    if options.arrange is not None:
        changes["arrange"] = choose(options.arrange, ARRANGEMENTS, "--arrange")
    if formats := [name for name in demanded if name in profile.writable]:
        changes["formats"] = formats
    try:
        return build_profile(profile.model_dump() | changes)
    except InputError as error:
        raise InputError(f"For {profile.name}: {error}") from error
