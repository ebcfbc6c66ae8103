"""What a maker should know before spending material."""

from collections.abc import Iterator

from jigsaw_fab.artwork.picture import Picture
from jigsaw_fab.fabricate.photo_sheet import LOW_DPI
from jigsaw_fab.generate.saved import SavedPuzzle
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.profile.machine import Profile
from jigsaw_fab.workflow.machines import Machines
from jigsaw_fab.workflow.sides import Side

_NOTABLE_CROP = 0.05
_SLICERS_FUSE = 0.11  # mm: PrusaSlicer closes cracks narrower than about 0.1


def notices_for(saved: SavedPuzzle, measured: Survey, sides: list[Side], machines: Machines) -> Iterator[str]:
    yield from machines.notices
    for side in sides:
        yield from _picture_notices(side.picture, "back photo" if side.is_back else "photo")
    if saved.spec.is_plain_grid and (plain := sum(not edge.locked for edge in saved.puzzle.inner_edges)):
        yield f"{plain} of the edges had no room for a lock and stay plain. Every piece is still held."
    for profile in machines.writing:
        yield from _machine_notices(profile, measured)


def _picture_notices(picture: Picture, name: str) -> Iterator[str]:
    if picture.dpi < LOW_DPI:
        yield (
            f"Low resolution: the {name} gives {picture.dpi:.0f} dpi at this size, and will print soft. "
            f"It reaches {LOW_DPI} dpi at --size {max(picture.size) * picture.dpi / LOW_DPI:.0f}."
        )
    if picture.cropped_away > _NOTABLE_CROP and not picture.window:
        yield f"{picture.cropped_away:.0%} of the {name} is cropped away. --focus X,Y chooses the part that stays."


def _machine_notices(profile: Profile, measured: Survey) -> Iterator[str]:
    if measured.closest_twins is not None and measured.closest_twins < profile.play:
        yield (
            f"{profile.name}: two joints differ by only {measured.closest_twins:.2f} mm, less than the play of "
            f"{profile.play:g} mm, so a wrong piece may fit. Use larger pieces or less play."
        )
    if not profile.cuts and not profile.spread and profile.gap < _SLICERS_FUSE:
        yield (
            f"{profile.name}: slicers close gaps under {_SLICERS_FUSE} mm, so a gap of {profile.gap:g} mm "
            "will fuse the pieces. Use a larger --gap, or --arrange spread."
        )
