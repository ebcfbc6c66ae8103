"""A magnet in the back of each piece: in a pocket, or for a cutter in a second layer with holes."""

import math
from dataclasses import replace
from functools import partial

import shapely

from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import Support, rules_of
from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.drilling import spots_in
from jigsaw_fab.fabricate.engraving import Engraved
from jigsaw_fab.fabricate.parts import Instruction, Part, Phase
from jigsaw_fab.fabricate.solids.body import Recess
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.geometry.polylines import to_polygon, to_polygons
from jigsaw_fab.geometry.shapes import circle
from jigsaw_fab.jobs.extras import Extra, Rank
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.pictures import PICTURE_METHODS
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import option_ref, remedy
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.fabrication import PRINT, PRINT_FORMATS, Settings

_WIDER, _DEEPER = 0.5, 0.4  # mm: a printed hole comes out small, and its roof sags
_ROOF = 0.6  # mm over a pocket
_NARROWEST = 3  # mm: a smaller disc holds nothing up
_WARNING = (
    "Not a toy. It contains strong magnets. Swallowed magnets can stick together inside the body, and cause serious "
    "injury or death. Keep it away from children. If a magnet is swallowed or inhaled, get medical help at once."
)


class Magnets(Extra):
    rank, noun = Rank.IN_THE_PIECES, "magnets"

    def adapt(self, profile: Profile, settings: Settings) -> Profile:
        """A printer makes the pieces as thick as they need to be, unless a thickness is given."""
        assert settings.magnets
        method, height = PICTURE_METHODS[profile.picture], settings.magnets[1]
        if method.is_backlit:
            raise InputError(f"{option_ref('magnets')} would show through {option_ref('picture', profile.picture)}.")
        least = height if profile.cuts else round(_depth(height, profile) + _ROOF + method.depth(profile), 4)
        if profile.thickness >= least - 1e-6:
            return profile
        if profile.cuts or settings.thickness:
            raise InputError(
                f"Magnets {height:g} mm high need {remedy(thickness=least)} or more on {profile.name}.", field="magnets"
            )
        return profile.model_copy(update={"thickness": least})

    def require_room(self, plan: Plan, profile: Profile, tiling: Tiling | None) -> None:
        if rules_of(plan).support is Support.BACKING:
            raise InputError(f"{option_ref('magnets')} cannot go with a board, which is glued to its backing.")
        if plan.back:
            raise InputError(f"{option_ref('magnets')} would spoil the photo on the back. Leave one of them out.")

    def parts(self, parts: list[Part], work: MachineJob) -> list[Part]:
        assert work.settings.magnets
        (puzzle, *others), profile, (width, height) = parts, work.profile, work.settings.magnets
        wider, disc = 0 if profile.cuts else _WIDER, f"{width:g} × {height:g} mm"
        narrower = partial(_narrower, wider, height)
        spots = spots_in(
            puzzle, work.job.saved.plan, width + wider, puzzle.engraved.back, f"a magnet of {disc}", narrower
        )
        loops = [circle(spot, (width + wider) / 2) for spot in spots]
        pockets = [to_polygon([loop]) for loop in loops]
        backs = to_polygons(offset_regions(puzzle.tiling.regions, -profile.play / 2 - profile.chamfer))
        wall = shapely.distance(shapely.boundary(backs), pockets).min()
        gluing = f"Glue a magnet of {disc} firmly into the back of each piece, flush, and all with the same pole out."
        puzzle = replace(puzzle, warnings=(_WARNING,), measures={"magnet_wall_mm": round(float(wall), 2)})
        puzzle = puzzle.saying(Instruction(Phase.FITTING, gluing))
        if not profile.cuts:
            sockets = {piece: (Recess(pocket, _depth(height, profile)),) for piece, pocket in enumerate(pockets)}
            return [replace(puzzle, sockets=sockets), *others]
        # What was to be on the back of the pieces goes on the back of this layer.
        formats = tuple(each for each in profile.formats if each not in PRINT_FORMATS or profile.print_cuts)
        layer = Part(
            name="layer for the magnets",
            stem="backing-{}",
            tiling=puzzle.tiling.with_loops({piece: [loop.reversed()] for piece, loop in enumerate(loops)}),
            profile=profile.model_copy(update={"picture": PRINT, "formats": formats}),
            limits=puzzle.limits,
            level=-profile.thickness,
            engraved=Engraved(back=puzzle.engraved.back),
            is_labelled=puzzle.is_labelled and puzzle.labels_behind,
            is_drilled=True,
        ).saying(Instruction(Phase.ASSEMBLY, "Glue each piece onto its match from the backing, which has the hole."))
        front = replace(
            puzzle, engraved=Engraved(puzzle.engraved.front), is_labelled=puzzle.is_labelled and not layer.is_labelled
        )
        return [replace(front, measures={**front.measures, "height_mm": 2 * profile.thickness}), *others, layer]


def _depth(height: float, profile: Profile) -> float:
    return round(math.ceil((height + _DEEPER) / profile.layer_height - 1e-6) * profile.layer_height, 6)


def _narrower(wider: float, height: float, widest: float) -> str:
    return remedy(magnets=f"{math.floor(widest - wider)}x{height:g}") if widest - wider >= _NARROWEST else ""


EXTRA = Magnets()
