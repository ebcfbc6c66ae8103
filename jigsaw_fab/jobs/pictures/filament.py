"""The picture in plastic: blended or inlaid from several filaments, or a stepped relief for one nozzle."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.filaments import inlay
from jigsaw_fab.fabricate.nest.sheets import Sheet
from jigsaw_fab.fabricate.parts import Instruction, Part, Phase
from jigsaw_fab.formats.table import PLATES
from jigsaw_fab.jobs.estimates import filament_changes, purged_grams
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.outputs import Output, png_output
from jigsaw_fab.jobs.pictures import PictureMethod, opened_first
from jigsaw_fab.jobs.previews import preview_of
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import counted, remedy
from jigsaw_fab.options.fabrication import Settings

_USUAL_COLORS = 4
_SOLID_TOP = 1  # mm, through which no infill shows
_SWAPS = {
    "prusa": " The 3MF has these changes. With the STL, add each on the layer slider.",
    "bambu": " After slicing, right-click the layer slider at each and choose Add Pause. "
    "Change Filament does nothing without an AMS.",
    "plain": " Add a pause before each of those layers in the slicer.",
}


class Filament(PictureMethod):
    machine, may_stand_out = "fdm", True

    def suits(self, profile: Profile) -> bool:
        return profile.can.extrudes

    def adapt(self, profile: Profile, settings: Settings) -> Profile:
        wanted = _wanted(profile, settings)
        count = wanted if isinstance(wanted, int) else len(wanted)
        if profile.inlays and 1 < profile.filaments < count:
            raise InputError(
                f"{profile.name} holds {profile.filaments} filaments, not {count}. "
                f"Use fewer, or {remedy(color_method='relief')}.",
                field="colors",
            )
        # A plain 3MF tells a slicer no filaments, and some slicers scatter its pieces.
        tells = profile.slicer != "plain"
        return opened_first(
            super().adapt(profile, settings), lambda name: tells and name in PLATES and PLATES[name].holds_filaments
        )

    def needs_wipe_tower(self, profile: Profile) -> bool:
        return profile.inlays

    def depth(self, profile: Profile) -> float:
        return profile.in_layers(inlay.DEPTH) * profile.inlays

    def apply(self, part: Part, work: MachineJob) -> Part:
        from jigsaw_fab.fabricate.filaments.choice import in_filament  # slow to import, and seldom needed

        work.job.progress("Choosing colours", 0, 1)
        surface, notices = in_filament(part.sides[0].picture, _wanted(part.profile, work.settings), part.profile)
        work.job.progress("Choosing colours", 1, 1)
        profile = surface.profile
        if surface.is_inlay and surface.is_tinted and not work.settings.formats and _names_filaments(profile):
            # A blend's STL files are four times the size of its 3MF, and hold no more.
            profile = profile.model_copy(update={"formats": tuple(name for name in profile.formats if name != "stl")})
        if surface.is_inlay and profile.filaments == 1:
            notices.append(f"this needs {len(surface.spools)} filaments at once, and the profile holds only one.")
        if surface.rise:
            height = round(profile.thickness + surface.rise, 2)
            part = replace(
                part, standing=max(part.standing, surface.rise), measures={**part.measures, "height_mm": height}
            )
        return replace(part, surface=surface, profile=profile).saying(*notices)

    def outputs(self, sheet: Sheet, work: MachineJob) -> Iterator[Output]:
        if sheet is work.puzzle_sheets[-1]:
            yield png_output("colors-preview", partial(preview_of, work))

    def instructions(self, work: MachineJob) -> Iterator[Instruction]:
        return (Instruction(Phase.AFTER, text) for text in _steps(work))


def _names_filaments(profile: Profile) -> bool:
    return profile.slicer != "plain" and any(PLATES[name].holds_filaments for name in profile.formats if name in PLATES)


def _wanted(profile: Profile, settings: Settings) -> int | tuple[str, ...]:
    return settings.colors or (min(profile.filaments, _USUAL_COLORS) if profile.filaments > 1 else _USUAL_COLORS)


def _steps(work: MachineJob) -> Iterator[str]:
    picture, profile = work.puzzle.surface, work.puzzle.profile
    assert picture
    names = {each.color: each.name for each in picture.spools}
    if picture.is_tinted:
        yield (
            f"Fill the top {_SOLID_TOP:g} mm solid, and keep to the layer height: each layer is a step of colour. "
            "The colours are simulated, so print one piece first."
        )
    if len(picture.spools) == 1:
        yield f"Print it all in {picture.spools[0].name}."
        return
    if not picture.is_inlay:
        changes = "; ".join(f"to {names[color]} for the layer at {height:g} mm" for height, color in picture.changes)
        yield f"Start with {picture.spools[0].name}. Swap the spool {changes}.{_SWAPS[profile.slicer]}"
        return
    yield "Load " + ", ".join(f"{each.name} as filament {k}" for k, each in enumerate(picture.spools, 1)) + "."
    changes = counted(filament_changes(work.sheets), "change")
    yield f"About {changes} of filament purge {purged_grams(work.sheets):.1f} g, which the weight above includes."
    if "stl" in profile.formats:
        when = "A plain 3MF names no filaments, so" if profile.slicer == "plain" else "If the 3MF's are dropped,"
        yield f"{when} open a plate's -color-N.stl files together, as one object, and give each its filament."
    if profile.wipe_tower:
        left, bottom, right, top = profile.wipe_tower
        yield f"Put the wipe tower, turned if need be, within x {left:g} to {right:g}, y {bottom:g} to {top:g}."


METHOD = Filament()
