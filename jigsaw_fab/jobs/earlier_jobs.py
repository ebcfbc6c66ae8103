"""How a puzzle was last made. An export starts from that, and so a remade piece matches its set."""

import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from jigsaw_fab.design.rules import Support
from jigsaw_fab.errors import InputError, JigsawError
from jigsaw_fab.jobs.machines import Machine, Machines, Start, machines_from, named_profiles, selected_methods, set_up
from jigsaw_fab.jobs.pictures import methods_for
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.profile_files import build_profile, builtin_profiles, load_profile
from jigsaw_fab.messages import listed, option_ref
from jigsaw_fab.options.declaration import Lasts, Option, declared, given
from jigsaw_fab.options.fabrication import PRINT_FORMATS, PUZZLE_FORMATS, Fabrication, Settings
from jigsaw_fab.options.values import Sides
from jigsaw_fab.storage.commit import is_within
from jigsaw_fab.storage.saved_puzzle import EarlierJob, SavedPuzzle

REPORT_FILE = "report.json"
_FIRM = ("thickness", "magnets")  # without it a piece would not match, so a machine that cannot follow it refuses
_OF_THE_WHOLE = ("tray", "box", "frame", "packaging", "mark_spared")  # which a remade piece does without
# Keys of a profile that options change without naming them.
_CHANGED_BY = {
    "formats": {"formats", "picture", "colors"},
    "picture": {"colors"},
    "bed": {"stock"},
    "thickness": {"magnets"},
}

MachineEntry = dict[str, Any]
"""A `MachineReport`, as some release wrote it."""


def read_report(folder: Path, saved: SavedPuzzle) -> list[MachineEntry] | None:
    """The machines in the folder's report, if it has one of this puzzle."""
    try:
        report = json.loads((folder / REPORT_FILE).read_bytes())
        machines = [each for each in report["machines"] if is_within(each["profile"])]
        return machines if report["puzzle_id"] == saved.fingerprint else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def machines_as_before(
    options: Fabrication, saved: SavedPuzzle, folder: Path | None = None, *, fresh: bool = False
) -> Machines:
    """The machines and settings of the puzzle's earlier jobs, wherever the options are silent."""
    reported, settings = _reported_jobs(folder, saved) if folder else {}, Settings.of(options)
    earlier = {**{name: job for name, job in reported.items() if name not in saved.jobs}, **saved.jobs}
    profiles = sorted(map(own_profile, earlier.values()), key=lambda profile: not profile.cuts)
    if (are_named := "profiles" in given(options)) or not _can_serve(profiles, settings):
        profiles = named_profiles(settings)  # read afresh, since they may have been calibrated
    wanted = {each: _inherited(each, {} if fresh else earlier, saved, settings) for each in profiles}
    starts = [_followed(start, options, saved) for start in wanted.values()]
    machines = machines_from(starts, options, are_named=are_named)
    if not (are_named or settings.picture or selected_methods(settings)):
        latest = [each for each in machines.writing or machines.every if [each.profile.name] == [*earlier][-1:]]
        machines = replace(machines, shown=latest[0], settings=latest[0].settings) if latest else machines
    if settings.only is not None:
        notices = [_remake_notice(each.profile, earlier.get(each.profile.name)) for each in machines.writing]
    else:
        notices = _kept_notice(machines.writing, given(options))
    notices += (
        f"{machine.profile.name} cannot follow the last job in {listed(lost, 'and')}."
        for machine in machines.writing
        if (lost := _lost(wanted[machine.start.own].kept, machine, given(options)))
    )
    return replace(machines, notices=[*notices, *machines.notices])


def own_profile(job: EarlierJob) -> Profile:
    """Version 2 kept only the result, so there the options' keys come from the nearest built-in profile."""
    if job.own:
        return job.own
    known = builtin_profiles()
    usual = load_profile(known.get(job.profile.name) or known[job.profile.kind])
    usual = usual if usual.kind == job.profile.kind else load_profile(job.profile.kind)
    keys = {declared(Fabrication)[name].sets for name in job.options} - {""}
    keys |= {key for key, changers in _CHANGED_BY.items() if job.options.keys() & changers}
    return job.profile.model_copy(update={key: getattr(usual, key) for key in keys})


def _can_serve(profiles: list[Profile], settings: Settings) -> bool:
    writable = {name for profile in profiles for name in profile.writable}.union(PUZZLE_FORMATS)
    able = {method for profile in profiles for method in methods_for(profile)}
    methods = filter(None, (settings.picture, *selected_methods(settings).values()))
    return bool(profiles) and able.issuperset(methods) and writable.issuperset(settings.formats or ())


def _inherited(profile: Profile, earlier: Mapping[str, EarlierJob], saved: SavedPuzzle, asked: Settings) -> Start:
    """From the machine's own last job, if it has one. Else the product is that of the last job of all."""
    # A cutter leaves the gap only round pieces that it cuts on their own.
    fills_holes, own = saved.rules.support is Support.HOLES, earlier.get(profile.name)
    kept: dict[str, Any] = {"arrange": "spread"} if fills_holes else {}
    akin = [job for job in earlier.values() if job.profile.kind == profile.kind or fills_holes]
    last, last_akin = (jobs[-1] if jobs else None for jobs in (list(earlier.values()), akin))
    sources = {Lasts.MACHINE: own, Lasts.KIND: own or last_akin, Lasts.PRODUCT: own or last, Lasts.FOLDER: last}
    for name, option in declared(Fabrication).items():
        job = sources.get(option.lasts)
        if not job or name not in job.options or option.is_turned_off(job.options[name]):
            continue
        is_overruled = option.selects and asked.picture not in (None, option.selects)
        if _heeds(job.profile, option) and not (is_overruled or (asked.only and name in _OF_THE_WHOLE)):
            kept[name] = job.options[name]
    if asked.only is not None:
        return Start(profile, kept, own.profile.formats if own and not asked.picture else (), saved.files)
    further = [name for name in own.profile.formats if name not in (*profile.formats, *PRINT_FORMATS)] if own else []
    return Start(profile, kept, (*profile.formats, *further), saved.files)


def _heeds(profile: Profile, option: Option) -> bool:
    return (not option.needs or getattr(profile.can, option.needs)) and option.selects in ("", profile.picture)


def _followed(start: Start, options: Fabrication, saved: SavedPuzzle) -> Start:
    """With as many of the kept options as the machine can follow, beside those that are given."""
    kept = {name: value for name, value in start.kept.items() if name in _FIRM}
    for name, option in declared(Fabrication).items():
        if name not in start.kept or name in given(options) or (name == "icc" and start.kept[name] not in start.files):
            continue
        with suppress(JigsawError):
            machine = set_up(start._replace(kept=kept | {name: start.kept[name]}), options)
            machine.require_able(saved.plan, saved.picture is not None, saved.tiling)
            if machine.is_able and _heeds(machine.profile, option):
                kept[name] = start.kept[name]
    return start._replace(kept=kept)


def _kept_notice(machines: Sequence[Machine], asked: Collection[str]) -> list[str]:
    """One line for them all."""
    names: dict[str, list[str]] = {}
    for machine in machines:
        if kept := [_as_typed(name, value) for name, value in machine.options.items() if name not in asked]:
            names.setdefault(listed(kept, "and"), []).append(machine.profile.name)
    told = "; ".join(f"{kept} for {listed(some, 'and')}" for kept, some in names.items())
    return [f"Kept from the last job: {told}. {option_ref('fresh', True)} drops that."] if told else []


def _lost(wanted: Mapping[str, Any], machine: Machine, asked: Collection[str]) -> list[str]:
    return [_as_typed(name, value) for name, value in wanted.items() if name not in (*machine.start.kept, *asked)]


def _as_typed(name: str, value: Any) -> str:
    if isinstance(value, list | tuple):
        value = ("x" if isinstance(declared(Fabrication)[name].type, Sides) else ",").join(map(str, value))
    return option_ref(name, f"{value:g}" if isinstance(value, float) else value)


def _remake_notice(profile: Profile, job: EarlierJob | None) -> str:
    now = f"{profile.thickness:g} mm thick"
    if job is None:
        return f"There is no record of a set made for {profile.name}. Check that yours is {now}."
    other = f" The set itself is {job.profile.thickness:g} mm thick." * (job.profile.thickness != profile.thickness)
    return f"Remade with the settings of the {profile.name} set, {now}.{other}"


def _reported_jobs(folder: Path, saved: SavedPuzzle) -> Mapping[str, EarlierJob]:
    """Version 1 kept no jobs, but its report has each machine's name, thickness, kerf and play."""
    jobs = {}
    for entry in read_report(folder, saved) or ():
        try:
            jobs[entry["profile"]] = _reported_job(entry)
        except (LookupError, TypeError, InputError):
            continue
    return jobs


def _reported_job(entry: MachineEntry) -> EarlierJob:
    known = builtin_profiles()
    base = load_profile(known.get(entry["profile"]) or known[entry["kind"]])
    options = {"thickness": entry["thickness_mm"], "kerf": entry["kerf_mm"], "arrange": entry["arrange"]}
    if not base.cuts or entry["arrange"] == "spread":  # otherwise the play is just the kerf
        options["gap"] = entry["play_mm"]
    own = base.model_copy(update={"name": entry["profile"]})
    changed = {name: value for name, value in options.items() if value != getattr(own, name)}
    return EarlierJob(build_profile(own.model_dump() | changed), changed, own=own)
