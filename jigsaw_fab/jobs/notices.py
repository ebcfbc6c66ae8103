"""What a maker should know before spending material."""

from collections.abc import Iterator

import numpy as np
import shapely

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.terrain.notices import spot_notices
from jigsaw_fab.fabricate.arrange.loads import size_that_fits
from jigsaw_fab.fabricate.fitness import show_place
from jigsaw_fab.fabricate.paper.photo_sheet import LOW_DPI
from jigsaw_fab.fabricate.solids.recesses import groove_width, printable
from jigsaw_fab.formats.table import PLATES
from jigsaw_fab.geometry.polylines import to_points
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.lettering import engraved_on
from jigsaw_fab.jobs.report import twins_warning
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.limits import LEAST_OVERLAP
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.fabrication import ENGRAVE, LITHOPHANE
from jigsaw_fab.wording import counted, mention, some_of

_NOTABLE_CROP = 0.05
_SLICERS_FUSE = 0.11  # mm: PrusaSlicer closes cracks narrower than about 0.1
_CYLINDER = 31.75  # mm across the small-parts test cylinder
_MOST_NAMED = 6
_SMALLEST_TRIED = 200  # pieces


def notices_for(job: Job) -> Iterator[str]:
    yield from job.saved.notices
    yield from (side.photo.notice for side in job.saved.photos if side.photo and side.photo.notice)
    yield from job.machines.notices
    is_printed = any(job.prints(profile) or profile.picture != LITHOPHANE for profile in job.machines.writing)
    for side in job.sides:
        yield from _picture_notices(side.picture, "back photo" if side.is_back else "photo", is_printed)
    yield from spot_notices(job.spots)
    yield from _joint_notices(job)
    if nameless := list(dict.fromkeys(name for names in job.names.values() for name in names.missing)):
        yield (
            f"No name is engraved on {some_of(nameless, _MOST_NAMED)}: the piece is too small, or the font lacks a "
            "letter. solution-map.pdf has them all."
        )
    for profile in job.machines.writing:
        yield from (f"{profile.name}: {notice}" for notice in _machine_notices(job, profile))
    if warning := small_parts_warning(job.saved.tiling):
        yield warning
    yield from (f"No {name} file was written: {reason}" for name, reason in job.skipped.items())


def small_parts_warning(tiling: Tiling) -> str | None:
    """A flat piece goes into the cylinder only if its narrowest overall width does. Silence certifies nothing."""
    across = np.exp(1j * np.radians(np.arange(0, 180, 2)))
    smallest = tiling.polygons[np.argsort(shapely.area(tiling.polygons))[:_SMALLEST_TRIED]]
    hulls = (to_points(piece.convex_hull) for piece in smallest)
    if all(np.ptp((hull[:, None] * across).real, axis=0).min() > _CYLINDER for hull in hulls):
        return None
    return f"Small parts: pieces under {_CYLINDER} mm wide are a choking hazard. Keep them from children under three."


def _joint_notices(job: Job) -> Iterator[str]:
    tiling, has_knobs = job.saved.tiling, LOCKS[job.saved.plan.lock].has_knobs
    if job.is_board:
        yield from [f"{mention('tray')} changes nothing here: a board has its own backing."] * job.options.tray
    elif unheld := job.unheld:
        # Pieces that are remade, or made for another puzzle's holes, have somewhere to lie already.
        if job.options.only is None and (tiling.inner_edges or job.saved.plan.cuts):
            which = "any of the pieces" if len(unheld) == len(tiling.ids) else some_of(unheld)
            advice = "" if job.options.tray else f" Add {mention('tray', True)} to make one."
            warning = "Plain pieces may also fit in each other's places."
            yield f"You need a tray, as no joints hold {which}. {warning}{advice}"
    elif job.grid and has_knobs and (plain := sum(not edge.locked for edge in tiling.inner_edges)):
        yield f"There was no room for a lock on {counted(plain, 'edge')}. Every piece is still held."


def _picture_notices(picture: Picture, name: str, is_printed: bool) -> Iterator[str]:
    if picture.dpi < LOW_DPI and is_printed:
        yield (
            f"Low resolution: the {name} gives {picture.dpi:.0f} dpi at this size, and will print soft. "
            f"It reaches {LOW_DPI} dpi at {mention('size', round(max(picture.size) * picture.dpi / LOW_DPI))}."
        )
    if picture.cropped_away > _NOTABLE_CROP and not picture.window:
        yield f"{picture.cropped_away:.0%} of the {name} is cropped away. {mention('focus')} chooses what stays."


def _machine_notices(job: Job, profile: Profile) -> Iterator[str]:
    twins = job.survey.closest_twins
    if (wall := job.survey.narrowest_wall).width < profile.wall_needed:
        yield (
            f"the limb at {show_place(wall.place)} is {wall.width:.2f} mm wide, under the {profile.wall_needed:g} mm "
            "that it needs, and may break. This puzzle was made before limbs were measured."
        )
    if not job.is_board and (warning := twins_warning(twins, profile.play)):
        yield warning
    if job.modify and profile.cuts:
        yield "its cut files are as they were, as modify changes only a printer's solids."
    grip = job.survey.weakest_grip
    if grip is not None and grip < profile.play + LEAST_OVERLAP and not (job.unheld or job.options.tray):
        yield f"some joints let go at its play of {profile.play:g} mm. Add {mention('tray', True)} to hold the pieces."
    yield from _bed_notices(job, profile)
    yield from _engraving_notices(job, profile)
    if profile.engraves and job.options.whimsy_details is None and _lacks_details(job, profile):
        yield f"the lines within figures are not burnt into the photo. {mention('whimsy_details', True)} engraves them."
    if not profile.cuts and not profile.spread and profile.gap < _SLICERS_FUSE:
        yield (
            f"slicers close gaps under {_SLICERS_FUSE} mm, so a gap of {profile.gap:g} mm will fuse the pieces. "
            f"Use a larger {mention('gap')}, or {mention('arrange', 'spread')}."
        )
    if profile.picture == LITHOPHANE:
        if job.options.labels or job.saved.back or any(each.is_back for each in job.saved.engravings):
            yield "the back of a lithophane stays blank, as anything there would shine through."
    elif job.options.labels and profile.picture == ENGRAVE:
        yield "labels are engraved on the side that faces up, over the picture."
    elif job.options.labels and profile.cuts and not profile.engraves:
        yield "it engraves nothing, so its pieces have no labels."
    elif job.options.labels and len(job.sides) > 1:
        yield "both sides have a picture, so the labels mark one of them."
    elif job.options.labels and profile.cuts and job.sides and not profile.mirror_cut:
        yield (
            "labels are engraved on the side that faces up. "
            f"Add {mention('mirror_cut', True)} and cut face down to spare the picture."
        )
    if job.options.paper and not job.prints(profile):
        yield f"{mention('paper')} tiles the photo sheet, and none is written."
    if profile in job.paintings or profile in job.lithophanes:
        for name in (name for name in profile.formats if name in PLATES and PLATES[name].is_plain):
            yield f"the {name.upper()} solids are plain; the picture is in the other files."
    if profile.can.stamps and job.sides and not job.machines.press:
        yield f"the artwork is RGB and not PDF/X. For CMYK, give the print shop's profile with {mention('icc')}."


def _engraving_notices(job: Job, profile: Profile) -> Iterator[str]:
    if profile.cuts and not profile.engraves:
        if job.saved.engravings or job.is_board:
            lost = "the engraving is" if job.saved.engravings else "the guides are"
            yield f"it engraves nothing, so {lost} left out."
    elif (
        not profile.cuts
        and profile.picture != LITHOPHANE
        and any(printable(side, profile) is not side for side in engraved_on(job.saved))
    ):
        yield f"the engraving is made bolder, as a groove under {groove_width(profile):g} mm would close."


def _bed_notices(job: Job, profile: Profile) -> Iterator[str]:
    (first, *others), room = job.loads[profile], "sheet" if job.options.stock and profile.cuts else "bed"
    if first.is_section:
        whole = mention("size", size_that_fits(job.wanted, profile, pictured=job.needs_marks(profile)))
        yield (
            f"the puzzle is larger than the {room} allows, so it is split along its joints into {1 + len(others)} "
            f"sections. It would fit whole at {whole}."
        )
        if any(load.lies_apart for load in job.loads[profile]):
            yield "some pieces lie loose beside the sections, which saves a plate."
    elif first.is_turned:
        yield f"the puzzle is turned a quarter to fit the {room}."
    if first.profile.bleed < profile.bleed and not first.is_section:
        yield f"the picture's bleed is {first.profile.bleed:g} mm, not {profile.bleed:g}, so that it fits whole."


def _lacks_details(job: Job, profile: Profile) -> bool:
    return not job.engraves_details(profile) and job.without_details(job.wanted) is not job.wanted
