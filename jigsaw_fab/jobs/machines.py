"""The profiles of one job, with the fabrication options applied."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from jigsaw_fab.artwork.photos.color import Press, load_press
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.errors import FabricationError, InputError
from jigsaw_fab.jobs.extras import extras_for
from jigsaw_fab.jobs.pictures import PICTURE_METHODS, PictureMethod, methods_for
from jigsaw_fab.machines.profile import MACHINE_KINDS, Profile
from jigsaw_fab.machines.profile_files import build_profile, in_whole_layers, load_profile
from jigsaw_fab.machines.shop import Shop, load_shop
from jigsaw_fab.messages import listed, option_ref
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.declaration import declared, given, parse
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.fabrication import DEFAULT_PROFILES, PRINT, PRINT_FORMATS, PUZZLE_FORMATS, Fabrication, Settings
from jigsaw_fab.options.units import show_size

_TITLED = ("box", "frame", "tray", "packaging")


class Start(NamedTuple):
    """What a machine's job starts from, before the options that are given."""

    own: Profile
    kept: Mapping[str, Any] = {}  # options of an earlier job
    formats: tuple[str, ...] = ()  # in place of the profile's
    files: Mapping[str, bytes] = {}  # which those options name


@dataclass(frozen=True, eq=False)
class Machine:
    start: Start
    options: Mapping[str, Any]  # those that count: as they were given, now or before
    settings: Settings
    profile: Profile  # with those applied
    notices: tuple[str, ...]

    @property
    def method(self) -> PictureMethod:
        return PICTURE_METHODS[self.profile.picture]

    @property
    def is_able(self) -> bool:
        return self.method.suits(self.profile)

    @cached_property
    def press(self) -> Press | None:
        if not (name := self.settings.icc):
            return None
        return load_press(Path(name), self.start.files.get(name) if name == self.start.kept.get("icc") else None)

    @cached_property
    def shop(self) -> Shop | None:
        return load_shop(Path(self.settings.shop)) if self.settings.shop else None

    def require_able(self, plan: Plan, has_picture: bool, tiling: Tiling | None = None) -> None:
        """Refuses what can be told from the plan alone, before there is a design."""
        if self.method.needs_photo and not has_picture:
            methods = selected_methods(self.settings)
            asking = [option_ref(name) for name, method in methods.items() if method == self.profile.picture]
            asked = asking[0] if asking else option_ref("picture", self.profile.picture)
            raise InputError(f"{asked} needs the puzzle's photo, and there is none.")
        for extra in extras_for(self.settings, plan):
            extra.require_room(plan, self.profile, tiling)


@dataclass(frozen=True)
class Machines:
    options: Fabrication  # as they were given
    settings: Settings  # for the files that belong to no machine
    every: list[Machine]  # a new puzzle is shaped for all of these
    writing: list[Machine]  # those that take one of the formats
    shown: Machine  # in the preview and the proof
    notices: list[str]

    @property
    def named(self) -> list[Profile]:
        return [each.profile for each in self.every]

    @property
    def own(self) -> list[Profile]:
        return [each.start.own for each in self.every]

    @property
    def demanded(self) -> tuple[str, ...]:
        """The formats that were asked for by name, which may not be skipped."""
        return self.settings.formats or ()

    def require_able(self, plan: Plan, has_picture: bool) -> None:
        for machine in self.writing:
            machine.require_able(plan, has_picture)
        if not (has_picture or any(each.profile.print_cuts for each in self.writing)):
            for name in set(self.demanded) & set(PRINT_FORMATS):
                raise FabricationError(f"No {name} file can be written: this puzzle has no photo.", field="formats")


def choose_machines(options: Fabrication, at_hand: Sequence[Profile] = ()) -> Machines:
    """Profiles that are at hand stand in for those that the options name."""
    starts = [Start(profile) for profile in at_hand or named_profiles(Settings.of(options))]
    return machines_from(starts, options, are_named=bool(at_hand) or "profiles" in given(options))


def machines_for(design: Design, options: Fabrication | None) -> Machines:
    """Of the usual machines, only the printer makes a model."""
    options = options or Fabrication()
    is_for_printer = design.model is not None and "profiles" not in given(options)
    return choose_machines(replace(options, profiles=DEFAULT_PROFILES[1]) if is_for_printer else options)


def named_profiles(settings: Settings) -> list[Profile]:
    return list(dict.fromkeys(map(load_profile, settings.profiles or DEFAULT_PROFILES)))


def machines_from(starts: Sequence[Start], options: Fabrication, *, are_named: bool) -> Machines:
    settings = Settings.of(options)
    if len({start.own.name.lower() for start in starts}) < len(starts):
        raise InputError(
            "Two different profiles have the same name, and would share a folder. Rename one file.", field="profiles"
        )
    demanded = settings.formats or ()
    _require_writable(demanded, [start.own for start in starts])
    every = [set_up(start, options) for start in starts]
    writing = [each for each in every if not demanded or set(demanded) & set(each.profile.formats)]
    notices, writing = _unable(writing, are_named=are_named), [each for each in writing if each.is_able]
    for name, method in selected_methods(settings).items():
        if all(each.profile.picture != method for each in writing):
            able = option_ref("profiles", PICTURE_METHODS[method].machine)
            raise InputError(f"{option_ref(name)} is for a {method} printer. Add {able}, and one of its formats.")
    for machine in writing:
        notices += machine.notices
        _ = machine.press, machine.shop  # a wrong file is refused before the design
    notices += _idle_options(settings, every)
    # One that makes the picture itself has the most to show.
    shown = next((each for each in writing if each.profile.picture != PRINT), (writing or every)[0])
    return Machines(options, shown.settings, every, writing, shown, notices)


def set_up(start: Start, options: Fabrication) -> Machine:
    declarations = declared(Fabrication)
    values = {
        name: value
        for name, value in {**start.kept, **given(options)}.items()
        if name != "profiles" and not declarations[name].is_turned_off(value)
    }
    settings = parse(Settings, values)
    asked = _overridden(start.own.model_copy(update={"formats": start.formats or start.own.formats}), settings)
    if (method := PICTURE_METHODS[asked.picture]).suits(asked):
        asked = method.adapt(asked, settings)
    for extra in extras_for(settings):
        asked = extra.adapt(asked, settings)
    if not method.needs_wipe_tower(asked):
        asked = asked.model_copy(update={"wipe_tower": None})
    profile, rounded = (asked, []) if asked.cuts else in_whole_layers(asked)
    return Machine(start, values, settings, profile, tuple(f"{profile.name}: {each}" for each in rounded))


def selected_methods(settings: Settings) -> dict[str, str]:
    """The picture methods that other options ask for, by those options."""
    return {name: each.selects for name, each in declared(Settings).items() if each.selects and getattr(settings, name)}


def _unable(machines: list[Machine], *, are_named: bool) -> list[str]:
    """Of the usual machines, one that cannot put the picture on is left out with a notice. Any other is refused."""
    unable, able = ([each.profile for each in machines if each.is_able == is_able] for is_able in (False, True))
    for profile in unable if are_named or not able else ():
        methods = listed(option_ref("picture", name) for name in methods_for(profile))
        other = option_ref("profiles", PICTURE_METHODS[profile.picture].machine)
        way = f"Leave {profile.name} out, since {able[0].name} can" if able else f"Use another machine, such as {other}"
        asked = option_ref("picture", profile.picture)
        raise InputError(f"{profile.name} cannot make {asked}.\n{way}. Or use {methods}.")
    return [f"No files for {each.name}, which cannot make {option_ref('picture', each.picture)}." for each in unable]


def _overridden(profile: Profile, settings: Settings) -> Profile:
    changes = {
        option.sets: getattr(settings, name)
        for name, option in declared(Fabrication).items()
        if option.sets
        and getattr(settings, name) is not None
        and (not option.needs or getattr(profile.can, option.needs))
    }
    if formats := [name for name in settings.formats or () if name in profile.writable]:
        usual = [name for name in profile.formats if name in formats]  # first, as the first file is the one to load
        changes["formats"] = list(dict.fromkeys(usual + formats))
    if settings.stock and profile.cuts:
        changes["bed"] = _within(settings.stock, profile.bed)
    for method in selected_methods(settings).values():
        if changes.get("picture", profile.picture) == PRINT and PICTURE_METHODS[method].suits(profile):
            changes["picture"] = method
    if settings.only:
        changes["arrange"] = "spread"
    try:
        return build_profile(profile.model_dump() | changes)
    except InputError as error:
        raise InputError(f"For {profile.name}: {error.template}") from error


def _within(stock: tuple[float, float], bed: tuple[float, float] | None) -> list[float]:
    """As much of a sheet as the machine reaches, with the sheet laid whichever way gives more."""
    ways = ([min(pair) for pair in zip(sheet, bed or sheet, strict=True)] for sheet in (stock, stock[::-1]))
    return max(ways, key=math.prod)


def _require_writable(formats: tuple[str, ...], profiles: list[Profile]) -> None:
    for name in formats:
        if name not in PUZZLE_FORMATS and not any(name in profile.writable for profile in profiles):
            other = option_ref("profiles", "fdm" if profiles[0].cuts else "laser")
            raise InputError(
                f"No {name} can be written for {listed(profile.name for profile in profiles)}.\n"
                f"Add {other}, or leave it out of {option_ref('formats')}.",
                field="formats",
            )


def _idle_options(settings: Settings, machines: list[Machine]) -> Iterator[str]:
    profiles = [each.profile for each in machines]
    for name, option in declared(Fabrication).items():
        if option.needs and getattr(settings, name) is not None:
            kinds = [kind for kind, abilities in MACHINE_KINDS.items() if getattr(abilities, option.needs)]
            if not any(profile.kind in kinds for profile in profiles):
                yield f"{option_ref(name)} changes nothing here: it is for the kind {listed(kinds)}."
    for profile in profiles:
        if settings.stock and profile.bed and profile.cuts and sorted(profile.bed) != sorted(settings.stock):
            yield f"{profile.name} reaches only {show_size(*profile.bed)} of each sheet."
    if settings.title and not any(getattr(each.settings, name) for each in machines for name in _TITLED):
        yield f"{option_ref('title')} is on nothing here: it is for {listed(map(option_ref, _TITLED))}."
    if settings.gap is not None and all(profile.cuts and not profile.spread for profile in profiles):
        spread = option_ref("arrange", "spread")
        yield f"{option_ref('gap')} changes nothing here: a cutter reaches it only with {spread}."
