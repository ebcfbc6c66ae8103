"""The way of printing a picture, and the spools, that suit it and the printer."""

import math
from collections.abc import Sequence

from jigsaw_fab.artwork.photos.palette import chosen_colors, in_colors, is_drawing
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.filaments.blend import Blend
from jigsaw_fab.fabricate.filaments.color_map import Canvas
from jigsaw_fab.fabricate.filaments.inlay import Inlay
from jigsaw_fab.fabricate.filaments.terraces import Terraces
from jigsaw_fab.fabricate.filaments.tones import Tones
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.profile_files import in_whole_layers
from jigsaw_fab.machines.spools import COMMON, Spool, spools_named

_FINEST_AREA = 120 * 90  # mm²: a larger photo is seen from further off, and in full detail would choke a slicer


def in_filament(
    picture: Picture, colors: int | Sequence[str], profile: Profile
) -> tuple[Blend | Inlay | Terraces, list[str]]:
    """With notices. A photo needs thinner layers, so the result has a profile of its own."""
    shelf = spools_named(profile.spools or list(COMMON))
    wanted = colors if isinstance(colors, int) else spools_named(colors, profile.spools)
    canvas = Canvas.of(picture, profile.nozzle)
    if profile.color_method == "inlay" or (profile.color_method != "blend" and is_drawing(canvas.raster.image)):
        return _in_flat_areas(canvas, wanted, shelf, profile), []
    profile, notices = in_whole_layers(profile.model_copy(update={"layer_height": profile.photo_layer}))
    tones = Tones.of(Canvas.of(picture, profile.nozzle, max(math.prod(picture.size) / _FINEST_AREA, 1) ** 0.25))
    kind = Blend if profile.inlays else Terraces
    spools = kind.spools_for(tones, shelf, wanted, profile.layer_height) if isinstance(wanted, int) else wanted
    surface = Blend(tones, spools, profile) if profile.inlays else Terraces.of_photo(tones, spools, profile)
    return surface, [f"for the photo, {each}" for each in notices]


def _in_flat_areas(
    canvas: Canvas, wanted: int | Sequence[Spool], shelf: Sequence[Spool], profile: Profile
) -> Inlay | Terraces:
    if isinstance(wanted, int):
        labels, taken = chosen_colors(canvas.raster.image, [each.color for each in shelf], wanted, canvas.nozzle_px)
        wanted = [shelf[index] for index in taken]
    else:
        labels = in_colors(canvas.raster.image, [each.color for each in wanted], canvas.nozzle_px)
    return (Inlay if profile.inlays else Terraces.of_drawing)(canvas.mapped(labels), wanted, profile)
