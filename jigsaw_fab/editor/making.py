"""The machines and the fabrication options, as the page has them. The latest machines are kept for later work too."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from jigsaw_fab.editor.choices import Aside, Choices
from jigsaw_fab.editor.messages import FormMessage, Typed, option_values
from jigsaw_fab.editor.shop import shop_path
from jigsaw_fab.editor.user_profiles import press_paths, profile_path, profile_paths, usable_profiles
from jigsaw_fab.editor.views.forms import typed_values
from jigsaw_fab.editor.wording import first_line
from jigsaw_fab.errors import FabricationError, InputError, OutputError
from jigsaw_fab.files import home_folder
from jigsaw_fab.jobs.earlier_jobs import own_profile
from jigsaw_fab.jobs.machines import Machines, choose_machines
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.profile_files import load_profile
from jigsaw_fab.messages import listed
from jigsaw_fab.options.declaration import Lasts, declared
from jigsaw_fab.options.fabrication import DEFAULT_PROFILES, Fabrication
from jigsaw_fab.storage.commit import write_whole
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle

SETTINGS_FILE = "settings.json"
CARRIED = "carried:"  # before the name of a machine as the puzzle brought it. No machine's own name has a colon
_OF_THE_SHOP = ("thickness", "paper")  # with those that last for a machine or its kind, they outlast an order
_TOLD = ("kerf", "gap", "thickness")


class Making(NamedTuple):
    machines: Machines
    aside: list[Aside]


def making_of(choices: Choices, saved: SavedPuzzle | None, firm: Collection[str] = ()) -> Making:
    """An option that these machines or this puzzle cannot follow is set aside, unless it is firm."""
    typed, aside = typed_making(choices, saved), list[Aside]()
    profiles = [_profile(name, saved) for name in _names(typed)]
    while True:
        is_set_up = False
        try:
            machines, is_set_up = _machines(typed, profiles), True
            if saved:
                with suppress(FabricationError):  # the verdict tells of it
                    machines.require_able(saved.plan, saved.picture is not None)
            return Making(machines, aside)
        except InputError as error:
            if error.field == "profiles" or not typed.get(error.field or "") or (error.field in firm and not is_set_up):
                raise
            aside.append(Aside(option=str(error.field), reason=first_line(error)))
            typed = typed | {str(error.field): None}


def typed_making(choices: Choices, saved: SavedPuzzle | None) -> Typed:
    """Less any machine that has gone since."""
    known = profile_paths()
    names = (name if name in known else _carried(name) for name in _names(choices.making))
    there = [name for name in names if name in known or (saved and name.removeprefix(CARRIED) in saved.jobs)]
    return choices.making | {"profiles": there or [DEFAULT_PROFILES[0]]}


def carried_machines(saved: SavedPuzzle) -> dict[str, Profile]:
    """Those of the puzzle's jobs that this computer lacks, or has otherwise."""
    known, own = usable_profiles() if saved.jobs else {}, {name: own_profile(job) for name, job in saved.jobs.items()}
    return {_carried(name): each for name, each in own.items() if not _is_same(known.get(name), each)}


def with_making(choices: Choices, saved: SavedPuzzle, typed: Typed) -> Choices:
    """What was typed for one machine, such as its kerf, stays with that."""
    before = typed_making(choices, saved)
    if not (names := _names(before | typed)):
        raise InputError("Choose a cutter or a printer.", field="profiles")
    for name in names:
        _profile(name, saved)
    making, by_machine = dict(before), dict(choices.by_machine)
    for name in set(_names(before)) - set(names):
        with suppress(InputError):
            own = _own_options(_profile(name, saved))
            by_machine[name] = {each: making.pop(each) for each in own if each in making}
    for name in set(names) - set(_names(before)):
        making |= by_machine.pop(name, {})
    making = {name: value for name, value in (making | typed).items() if value not in (None, "")}
    changed = choices.having(making=making, by_machine=by_machine)
    making_of(changed, saved, firm=typed)
    if "profiles" in typed:
        _remember(names)
    return changed


def taken_up(choices: Choices, saved: SavedPuzzle) -> tuple[Typed, list[str]]:
    """That of an opened puzzle's latest run, with notices."""
    if not saved.jobs:
        return for_new_order(choices), []
    options, carried, known = [*saved.jobs.values()][-1].options, carried_machines(saved), usable_profiles()
    names = list({job.profile.cuts: name for name, job in saved.jobs.items() if job.options == options}.values())
    typed = typed_values(Fabrication(**options))
    if typed.get("icc") not in press_paths():
        typed.pop("icc", None)
    notices = [
        _differs(carried[_carried(name)], known[name]) for name in names if _carried(name) in carried and name in known
    ]
    return typed | {"profiles": [_carried(name) if _carried(name) in carried else name for name in names]}, notices


def for_new_order(choices: Choices, *, prints: bool = False) -> Typed:
    """The maker's latest machine of the kind, with what was typed about it and its material."""
    known = usable_profiles()
    latest = [name for name in _names(read_making(home_folder() / SETTINGS_FILE)) if name in known]
    suiting = [name for name in latest if known[name].cuts != prints] or ([] if prints else latest)
    names = suiting[:1] or [DEFAULT_PROFILES[prints]]
    lasting = [name for name, each in declared(Fabrication).items() if each.lasts in (Lasts.MACHINE, Lasts.KIND)]
    typed = choices.making if names == _names(choices.making) else {}
    return {name: value for name, value in typed.items() if name in (*lasting, *_OF_THE_SHOP)} | {"profiles": names}


def read_making(path: Path) -> Typed:
    try:
        typed = FormMessage(values=json.loads(path.read_bytes())).values
    except (OSError, ValueError):
        return {}
    return {name: value for name, value in typed.items() if name in declared(Fabrication)}


def _remember(names: list[str]) -> None:
    """The latest cutter and the latest printer."""
    known, path = usable_profiles(), home_folder() / SETTINGS_FILE
    latest = {known[name].cuts: name for name in (*_names(read_making(path)), *names) if name in known}
    with suppress(OutputError):  # a home folder that cannot be written must not stop the work
        write_whole(path, json.dumps({"profiles": list(latest.values())}).encode())


def _names(typed: Typed) -> list[str]:
    names = typed.get("profiles")
    return names if isinstance(names, list) else []


def _carried(name: str) -> str:
    return CARRIED + name.removeprefix(CARRIED)


def _profile(name: str, saved: SavedPuzzle | None) -> Profile:
    job = saved.jobs.get(name.removeprefix(CARRIED)) if saved else None
    return own_profile(job) if job and name.startswith(CARRIED) else load_profile(profile_path(name))


def _is_same(one: Profile | None, other: Profile) -> bool:
    return one == other.model_copy(update={"description": one and one.description})


def _differs(carried: Profile, local: Profile) -> str:
    told = [
        f"{key} {getattr(carried, key):g} mm where yours has {getattr(local, key):g}"
        for key in _TOLD
        if getattr(carried, key) != getattr(local, key)
    ]
    return (
        f"This puzzle was saved with another {carried.name} than yours{': ' + listed(told, 'and') if told else ''}. "
        "It keeps its own until you choose yours."
    )


def _own_options(profile: Profile) -> list[str]:
    options = declared(Fabrication).items()
    return [name for name, each in options if each.lasts is Lasts.MACHINE and getattr(profile.can, each.needs)]


def _machines(typed: Typed, profiles: list[Profile]) -> Machines:
    values = option_values(Fabrication, typed | {"profiles": None})
    values["shop"] = shop_path()
    if press := values.get("icc"):
        if press not in press_paths():
            raise InputError(f"The press profile {press} is not here. Choose its file again.", field="icc")
        values["icc"] = press_paths()[press]
    return choose_machines(Fabrication(**values), profiles)
