"""Whether a puzzle survives a machine: walls and grip, once the kerf or the gap is taken off."""

import math

from jigsaw_fab.errors import FabricationError, MachineLimitError
from jigsaw_fab.fabricate.parts import Part
from jigsaw_fab.fabricate.solids.recesses import LETTER_DEPTH
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.messages import option_ref, remedy, show_place, typed_or_shown
from jigsaw_fab.model.limits import LEAST_OVERLAP
from jigsaw_fab.model.tiling import Tiling

_LEAST_FACE = 0.3  # mm of a wall's top or bottom face


def require_machine_limits(measured: Survey, profile: Profile, size: tuple[float, float]) -> None:
    cause = "kerf" if profile.cuts and not profile.spread else "gap"
    wall, grip, radius = measured.narrowest_wall, measured.weakest_grip, measured.tightest_radius

    def refuse(problem: str, shortfall: float, place: complex | None = None) -> FabricationError:
        width, height = (math.ceil(1.05 * shortfall * side) for side in size)
        again = typed_or_shown(
            f"Make it again with {option_ref('profiles', profile.name)} and this {cause}, which shapes it for them",
            "Draw it again for this machine",
        )
        return MachineLimitError(f"{problem}\n{again}, or with {remedy(size=f'{width}x{height}')}.", place=place)

    if not (profile.gap or profile.cuts or profile.spread):
        raise FabricationError(
            f"A gap of 0 would weld the pieces into one on {profile.name}.\n"
            f"Use {remedy(gap=0.3)}, or {remedy(arrange='spread')}."
        )
    if wall.width < profile.wall_needed:
        needs = (
            f"its rules must be {profile.min_spacing:g} mm apart"
            if wall.width < profile.min_spacing
            else f"it needs {profile.min_wall:g} mm left after a {cause} of {profile.play:g} mm"
        )
        raise refuse(
            f"The part at {show_place(wall.place)} is {wall.width:.2f} mm thick, too thin for {profile.name}: {needs}.",
            profile.wall_needed / max(wall.width, 0.1),
            wall.place,
        )
    if not profile.cuts and (face := wall.width - profile.gap - 2 * max(profile.chamfer, profile.bevel)) < _LEAST_FACE:
        raise FabricationError(
            f"The chamfer or bevel would leave the part at {show_place(wall.place)} {face:.2f} mm wide.\n"
            f"The most that this puzzle takes is {max(wall.width - profile.gap - _LEAST_FACE, 0) / 2:.2f} mm."
        )
    if grip is not None and grip < profile.play + LEAST_OVERLAP:
        raise refuse(
            f"The weakest lock overlaps by {grip:.2f} mm, so the {profile.play:g} mm {cause} of {profile.name} "
            "would let its pieces slide apart.",
            (profile.play + LEAST_OVERLAP) / max(grip, 0.1),
        )
    if radius is not None and radius.radius < profile.min_radius:
        raise refuse(
            f"The bend at {show_place(radius.place)} has a radius of {radius.radius:.2f} mm; "
            f"{profile.name} needs {profile.min_radius:g} mm.",
            profile.min_radius / max(radius.radius, 0.1),
            radius.place,
        )


def require_depth(part: Part) -> None:
    """A printed piece needs a solid layer between what is sunk into its bottom and into its top."""
    profile, letters = part.profile, part.profile.in_layers(LETTER_DEPTH)
    sockets = (each.depth for some in part.sockets.values() for each in some)
    below = max(profile.chamfer, letters if part.is_labelled or part.engraved.back else 0, *sockets)
    above = max(profile.bevel, letters if part.engraved.front else 0, part.surface.depth if part.surface else 0)
    if not profile.cuts and profile.thickness < (least := below + above + profile.layer_height) - 1e-6:
        raise FabricationError(
            f"Pieces {profile.thickness:g} mm thick have no room for all that is sunk into their two sides.\n"
            f"Use {remedy(thickness=round(least, 2))} or more."
        )


def row_slack(tiling: Tiling, profile: Profile) -> float:
    """How much shorter the longest row gets when its pieces are pushed together."""
    longest = tiling.size.max()
    return max(round(longest / tiling.pitch) - 1, 0) * profile.play
