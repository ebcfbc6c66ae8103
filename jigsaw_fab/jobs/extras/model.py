"""A model or a terrain, as the shape of a printer's pieces. A cutter's are flat, with its shading as their picture."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from jigsaw_fab.design.models import JOINT_HEIGHT
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.parts import Instruction, Part, Phase
from jigsaw_fab.fabricate.solids.model_surface import ModelSurface, surface_of
from jigsaw_fab.formats.table import PLATES
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.jobs.extras import Extra, Rank
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.pictures import PICTURE_METHODS
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.spools import Spool, spools_named
from jigsaw_fab.messages import option_ref
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.fabrication import PRINT

_BANDS = ("green", "yellow", "beige", "orange", "brown", "grey", "white")  # as an atlas has them
_USUAL_BANDS = 4
_LEAST_GAP = 0.01  # mm: all the pieces are cut at once, so none may touch another


class ModelPieces(Extra):
    rank = Rank.THE_PIECES

    def require_room(self, plan: Plan, profile: Profile, tiling: Tiling | None) -> None:
        if PICTURE_METHODS[profile.picture].is_backlit:
            raise InputError(f"{option_ref('picture', profile.picture)} cannot go with {option_ref('model')}.")

    def parts(self, parts: list[Part], work: MachineJob) -> list[Part]:
        (puzzle, *others), job, profile = parts, work.job, work.profile
        for name in {"glb", "obj"} & set(job.machines.demanded):
            job.skip(name, "it would have flat pieces. For a model's, use the STL or the 3MF.")
        if profile.cuts:
            return [puzzle.saying("it cuts flat pieces, with the model's shading as their picture."), *others]
        if job.modify:
            raise InputError("modify cannot change the pieces of a model. Change the model, and give that.")
        surface = surface_of(job.saved, profile, _bands(work), has_sockets=bool(work.settings.magnets))
        laid, kept = surface.laid, [name for name in profile.formats if name in PLATES]
        if not surface.is_exact:
            for name in (name for name in kept if PLATES[name].is_plain):
                job.skip(name, f"{laid.model.name} is not a CAD solid.")
            kept = [name for name in kept if name not in job.skipped]
        thickness = min(profile.thickness, laid.height)
        gap = max(profile.gap, _LEAST_GAP)
        changes = {"formats": tuple(kept), "wipe_tower": None, "thickness": thickness, "bevel": 0, "gap": gap}
        shaped = replace(
            puzzle,
            profile=profile.model_copy(update=changes),
            surface=surface,
            standing=laid.height - thickness,
            is_registered=False,
            measures={"height_mm": round(laid.height, 2), "base_mm": laid.base},
        )
        if not laid.base:
            depth = thickness if work.settings.magnets else JOINT_HEIGHT
            shaped = replace(shaped, hollow=laid.thin(to_polygon(job.saved.tiling.outline), depth))
        return [shaped.saying(*_notices(surface, work)), *others]


def _bands(work: MachineJob) -> tuple[Spool, ...]:
    colors = work.settings.colors or _USUAL_BANDS * (work.profile.picture != PRINT)
    if isinstance(colors, int):
        colors = tuple(_BANDS[each] for each in np.linspace(0, len(_BANDS) - 1, colors).round().astype(int))
    return spools_named(colors, work.profile.spools)


def _notices(surface: ModelSurface, work: MachineJob) -> Iterator[str | Instruction]:
    laid, model = surface.laid, surface.laid.model
    if laid.base:
        yield f"the model stands on a base of {laid.base:g} mm, for the joints. It is {laid.height:.1f} mm high in all."
    elif work.settings.thickness:
        yield f"{option_ref('thickness')} is that of a model's base, and this one needs none."
    if work.settings.bevel:
        yield f"{option_ref('bevel')} changes nothing here: a model has a top of its own."
    if model.overhangs:
        yield "the model overhangs, so slice it with supports. What a cut leaves in the air stands on a pillar."
        yield Instruction(Phase.MACHINE, "Slice with supports, because the model overhangs.")


EXTRA = ModelPieces()
