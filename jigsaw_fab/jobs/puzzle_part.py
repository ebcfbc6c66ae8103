"""The puzzle itself, as the first of a machine's parts."""

from dataclasses import replace

import shapely

from jigsaw_fab.artwork.figures.figure import is_lettering
from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.shapes.whimsies import parts_of
from jigsaw_fab.fabricate.engraving import engraved_on
from jigsaw_fab.fabricate.paper.sides import Side
from jigsaw_fab.fabricate.parts import Part
from jigsaw_fab.fabricate.solids.recesses import as_printed, groove_width
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.jobs.pictures import PictureMethod
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import remedy
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.fabrication import Settings
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle


def puzzle_part(
    saved: SavedPuzzle,
    wanted: Tiling,
    sides: tuple[Side, ...],
    profile: Profile,
    method: PictureMethod,
    settings: Settings,
) -> Part:
    drawn = engraved_on(saved)
    part = Part(
        name="puzzle",
        stem="sheet-{}" if profile.cuts else "plate-{}",
        tiling=wanted,
        is_puzzle=True,
        level=0,
        profile=profile,
        limits=saved.kept_limits,
        lines=wanted.whimsies if profile.engraves else {},
        engraved=as_printed(drawn, profile),
        sides=sides,
        is_registered=(bool(saved.photos) and method.is_registered) or profile.can.stamps,
    )
    if any(printed is not side for printed, side in zip(part.engraved, drawn, strict=True)):
        part = part.saying(f"the engraving is made bolder, as a groove under {groove_width(profile):g} mm would close.")
    # Unless they are asked for, the lines within figures would spoil a photo.
    above, below = (saved.back, saved.picture) if profile.mirror_cut else (saved.picture, saved.back)
    if not above if settings.whimsy_details is None else settings.whimsy_details:
        return part
    figures = {piece: lines for piece in _figures(saved.draft, wanted) if (lines := part.lines.get(piece))}
    part = replace(part, lines={piece: lines for piece, lines in part.lines.items() if piece not in figures})
    if settings.whimsy_details is False or not figures:
        return part
    if below:
        asking = remedy(whimsy_details=True)
        return part.saying(f"the lines within figures are not burnt into the photos. {asking} engraves them.")
    return replace(part, lines_below=figures).saying(
        f"the lines within figures go on the bare side, in a second pass. {remedy(whimsy_details=False)} spares that."
    )


def _figures(draft: Draft | None, tiling: Tiling) -> set[int]:
    """The whimsies that are known not to be letters, which cannot be read without their lines."""
    drawn = parts_of([whimsy for whimsy in (draft.whimsies if draft else ()) if not is_lettering(whimsy.figure)])
    areas = [to_polygon([each.loop]) for each in drawn]
    return {
        piece for piece in tiling.whimsies if shapely.contains(areas, tiling.polygons[piece].point_on_surface()).any()
    }
