"""The profiles of one job, with the fabrication options applied."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jigsaw_fab.artwork.photos.press import Press, load_press
from jigsaw_fab.errors import InputError
from jigsaw_fab.jobs.ways import able_machines, for_its_way
from jigsaw_fab.machines.profile import KINDS, Profile
from jigsaw_fab.machines.profile_files import build_profile, load_profile
from jigsaw_fab.options.declaration import declared, given, read_options
from jigsaw_fab.options.fabrication import DEFAULT_PROFILES, LITHOPHANE, PUZZLE_FORMATS, Fabrication
from jigsaw_fab.options.units import show_size
from jigsaw_fab.wording import listed, mention

_HEIGHTS = ("thickness", "chamfer", "bevel")


@dataclass(frozen=True)
class Machines:
    options: Fabrication  # as they were given
    values: dict[str, Any]  # the same, made definite
    named: list[Profile]  # a new puzzle is shaped for all of these
    writing: list[Profile]  # those that take one of the formats
    press: Press | None
    notices: list[str]

    @property
    def demanded(self) -> tuple[str, ...]:
        """The formats that were asked for by name, which may not be skipped."""
        return self.values["formats"] or ()


def choose_machines(options: Fabrication, at_hand: Sequence[Profile] = ()) -> Machines:
    """Profiles that are at hand stand in for those that the options name."""
    values = read_options(options)
    loaded = list(dict.fromkeys(at_hand or map(load_profile, values["profiles"] or DEFAULT_PROFILES)))
    if len({profile.name.lower() for profile in loaded}) < len(loaded):
        raise InputError(
            "Two different profiles have the same name, and would share a folder. Rename one file.", field="profiles"
        )
    demanded = values["formats"] or ()
    _require_writable(demanded, loaded)
    asked = [overridden(profile, values) for profile in loaded]
    asked = [for_its_way(profile, values) for profile in asked]
    named = [profile if profile.cuts else _in_whole_layers(profile) for profile in asked]
    writing = [profile for profile in named if not demanded or set(demanded) & set(profile.formats)]
    writing, left_out = able_machines(writing, are_named=bool(at_hand) or "profiles" in given(options))
    if values["colors"] is not None:
        _require_filaments(values["colors"], writing)
    rounded = [
        f"{after.name}: the {key} is {getattr(after, key):g} mm, to be whole layers of {after.layer_height:g} mm."
        for before, after in zip(asked, named, strict=True)
        for key in _HEIGHTS
        if after in writing and getattr(before, key) != getattr(after, key)
    ]
    press = load_press(Path(values["icc"])) if values["icc"] else None
    return Machines(options, values, named, writing, press, [*left_out, *rounded, *_idle_options(values, named)])


def overridden(profile: Profile, values: dict[str, Any]) -> Profile:
    changes = {
        option.sets: values[name]
        for name, option in declared(Fabrication).items()
        if option.sets and values[name] is not None and (not option.needs or getattr(profile.can, option.needs))
    }
    if formats := [name for name in values["formats"] or () if name in profile.writable]:
        usual = [name for name in profile.formats if name in formats]  # first, as the first file is the one to load
        changes["formats"] = list(dict.fromkeys(usual + formats))
    if values["stock"] and profile.cuts:
        changes["bed"] = _within(values["stock"], profile.bed)
    if values["only"]:
        changes["arrange"] = "spread"
    try:
        return build_profile(profile.model_dump() | changes)
    except InputError as error:
        raise InputError(f"For {profile.name}: {error.unworded}") from error


def _within(stock: tuple[float, float], bed: tuple[float, float] | None) -> list[float]:
    """As much of a sheet as the machine reaches, with the sheet laid whichever way gives more."""
    ways = ([min(pair) for pair in zip(sheet, bed or sheet, strict=True)] for sheet in (stock, stock[::-1]))
    return max(ways, key=math.prod)


def _in_whole_layers(profile: Profile) -> Profile:
    return build_profile(profile.model_dump() | {key: profile.in_layers(getattr(profile, key)) for key in _HEIGHTS})


def _require_writable(formats: tuple[str, ...], profiles: list[Profile]) -> None:
    for name in formats:
        if name not in PUZZLE_FORMATS and not any(name in profile.writable for profile in profiles):
            other = mention("profiles", "fdm" if profiles[0].cuts else "laser")
            raise InputError(
                f"No {name} can be written for {listed(profile.name for profile in profiles)}.\n"
                f"Add {other}, or leave it out of {mention('formats')}.",
                field="formats",
            )


def _require_filaments(colors: int | tuple[str, ...], profiles: list[Profile]) -> None:
    count = colors if isinstance(colors, int) else len(colors)
    if not (printers := [profile for profile in profiles if profile.can.extrudes]):
        raise InputError(
            f"{mention('colors')} is for a filament printer. Add {mention('profiles', 'fdm')}, and one of its formats."
        )
    for profile in printers:
        if profile.inlays and 1 < profile.filaments < count:
            raise InputError(
                f"{profile.name} holds {profile.filaments} filaments, not {count}. "
                f"Use fewer, or {mention('color_method', 'relief')}.",
                field="colors",
            )


def _idle_options(values: dict[str, Any], profiles: list[Profile]) -> Iterator[str]:
    for name, option in declared(Fabrication).items():
        if option.needs and values[name] is not None:
            kinds = [kind for kind, abilities in KINDS.items() if getattr(abilities, option.needs)]
            if not any(profile.kind in kinds for profile in profiles):
                yield f"{mention(name)} changes nothing here: it is for the kind {listed(kinds)}."
    for profile in profiles:
        if values["stock"] and profile.bed and profile.cuts and sorted(profile.bed) != sorted(values["stock"]):
            yield f"{profile.name} reaches only {show_size(*profile.bed)} of each sheet."
        if values["bevel"] and profile.picture == LITHOPHANE:
            yield f"{mention('bevel')} changes nothing here: a lithophane has no flat top."
    if values["gap"] is not None and all(profile.cuts and not profile.spread for profile in profiles):
        yield f"{mention('gap')} changes nothing here: a cutter reaches it only with {mention('arrange', 'spread')}."
