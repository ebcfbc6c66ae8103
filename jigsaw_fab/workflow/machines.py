"""The profiles of one job, with the fabrication options applied."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jigsaw_fab.artwork.press import Press, load_press
from jigsaw_fab.errors import InputError
from jigsaw_fab.options import DEFAULT_PROFILES, Fabrication, choose, split_list
from jigsaw_fab.profile.loading import build_profile, load_profile
from jigsaw_fab.profile.machine import ARRANGEMENTS, FORMATS, PAPERS, Profile
from jigsaw_fab.units import parse_length

_CUTTERS, _TOOLS = ("laser", "knife", "die"), ("laser", "knife")
# The options that override a profile's key of the same name on some kinds of machine only.
_APPLIES_TO = {"kerf": _TOOLS, "bridges": _TOOLS, "mirror_cut": _CUTTERS}
_LENGTHS = ("kerf", "gap", "thickness", "bridges")


@dataclass(frozen=True)
class Machines:
    options: Fabrication
    named: list[Profile]  # a new puzzle is shaped for all of these
    writing: list[Profile]  # those that take one of the formats
    demanded: tuple[str, ...]  # formats asked for by name, which may not be skipped
    press: Press | None

    @property
    def notices(self) -> Iterator[str]:
        for key, kinds in _APPLIES_TO.items():
            if getattr(self.options, key) is not None and not any(p.kind in kinds for p in self.named):
                yield f"--{key.replace('_', '-')} changes nothing here: it is for a {' or a '.join(kinds)}."
        if self.options.gap is not None and all(profile.cuts and not profile.spread for profile in self.named):
            yield "--gap changes nothing here: a cutter reaches it only with --arrange spread."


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
    return Machines(options, named, writing, demanded, load_press(Path(options.icc)) if options.icc else None)


def _override(profile: Profile, options: Fabrication, demanded: tuple[str, ...]) -> Profile:
    asked: dict[str, Any] = {
        "arrange": options.arrange and choose(options.arrange, ARRANGEMENTS, "--arrange"),
        "paper": options.paper and choose(options.paper, PAPERS, "--paper"),
        "formats": [name for name in demanded if name in profile.writable] or None,
        "print_marks": options.marks,
        "mirror_cut": options.mirror_cut,
        "mirror_print": options.mirror_print,
    }
    asked |= {key: parse_length(value, f"--{key}") for key in _LENGTHS if (value := getattr(options, key)) is not None}
    if options.only is not None:
        asked["arrange"] = "spread"
    changes = {
        key: value
        for key, value in asked.items()
        if value is not None and profile.kind in _APPLIES_TO.get(key, (profile.kind,))
    }
    try:
        return build_profile(profile.model_dump() | changes)
    except InputError as error:
        raise InputError(f"For {profile.name}: {error}") from error
