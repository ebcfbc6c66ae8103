"""What a maker should know before spending material."""

import math
from collections.abc import Iterator, Sequence

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.rules import Support
from jigsaw_fab.fabricate.nest.nesting import size_that_fits
from jigsaw_fab.fabricate.paper.photo_sheet import LOW_DPI
from jigsaw_fab.fabricate.parts import Part
from jigsaw_fab.formats.table import PLATES
from jigsaw_fab.jobs.estimates import machine_report, use_of
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.report import reach_warning, twins_warning
from jigsaw_fab.jobs.safety import small_parts_warning
from jigsaw_fab.messages import counted, listed, option_ref, remedy, show_place, some_of, typed_or_shown
from jigsaw_fab.model.limits import LEAST_OVERLAP

_NOTABLE_CROP = 0.05
_SLICERS_FUSE = 0.11  # mm: PrusaSlicer closes cracks narrower than about 0.1
_TWINS_LEEWAY = 1.15  # over the size at which twins would just differ enough, since a new cut has other twins


class Flaw(str):
    """A notice of something that spoils the puzzle, though it can be made."""

    places: tuple[complex, ...]

    def __new__(cls, message: str, places: Sequence[complex] = ()) -> "Flaw":
        flaw = super().__new__(cls, message)
        flaw.places = tuple(places)
        return flaw


def notices_for(job: Job) -> Iterator[str]:
    yield from job.saved.notices
    yield from (side.photo.notice for side in job.saved.photos if side.photo and side.photo.notice)
    yield from job.machines.notices
    least_dpi = max((LOW_DPI if work.prints else work.method.least_dpi for work in job.works), default=0)
    for side in job.sides if not job.saved.plan.model else ():
        photos = [("back photo", side.picture.dpi)] if side.is_back else job.saved.resolutions
        yield from _picture_notices(side.picture, "back photo" if side.is_back else "photo", photos, least_dpi)
    yield from _keep_out_notices(job)
    yield from _joint_notices(job)
    for work in job.works:
        for notice in _machine_notices(work):
            named = f"{work.profile.name}: {notice}"
            yield Flaw(named, notice.places) if isinstance(notice, Flaw) else named
    if warning := small_parts_warning(job.saved, max(profile.play for profile in job.machines.named)):
        yield warning
    yield from dict.fromkeys(each for work in job.works for part in work.parts for each in part.warnings)
    yield from (f"No {name} file was written: {reason}" for name, reason in job.skipped.items())


def _keep_out_notices(job: Job) -> Iterator[str]:
    missed = [each for each, is_spared in job.keep_outs if not is_spared and each.kind != "thin"]  # a base mends those
    for kind, is_whole in dict.fromkeys((each.kind, each.is_whole) for each in missed):
        places = [each.parts[0].points.mean() for each in missed if (each.kind, each.is_whole) == (kind, is_whole)]
        if is_whole:
            yield Flaw(
                f"{counted(len(places), kind)} could not be spared, being on or past the border, or under a figure, an "
                f"engraving or a cut that was placed by hand. Another {option_ref('size')} or "
                f"{typed_or_shown(option_ref('focus'), 'crop')} may help.",
                places,
            )
        else:
            yield (
                f"On {counted(len(places), kind)}, an eye or the mouth is too large for one piece, so only its middle "
                f"is spared. With fewer {option_ref('pieces')} it would be whole."
            )


def _joint_notices(job: Job) -> Iterator[str]:
    tiling, unheld = job.saved.tiling, job.unheld
    # Pieces that are remade have somewhere to lie already.
    if unheld and job.saved.rules.support is not Support.BACKING and job.settings.only is None:
        which = "any of the pieces" if len(unheld) == len(tiling.ids) else some_of(unheld)
        cause = f"as no joints hold {which}. Plain pieces may also fit in each other's places."
        if job.shown.settings.tray:
            yield f"The tray keeps the puzzle together, {cause}"
        else:
            some = [tiling.polygons[piece].point_on_surface() for piece in job.survey.unheld]
            places = [] if len(unheld) == len(tiling.ids) else [complex(spot.x, spot.y) for spot in some]
            yield Flaw(f"You need a tray, {cause} Add {remedy(tray=True)} to make one.", places)
    plain = sum(not edge.locked for edge in tiling.inner_edges)
    if plain and not unheld and job.grid and LOCKS[job.saved.plan.lock].has_knobs:
        yield f"There was no room for a lock on {counted(plain, 'edge')}. Every piece is still held."


def _picture_notices(
    picture: Picture, name: str, photos: Sequence[tuple[str, float]], least_dpi: float
) -> Iterator[str]:
    """With the name and the resolution of each photo in it."""
    if soft := sorted((dpi, each) for each, dpi in photos if dpi < least_dpi):
        dpi, which = soft[0][0], f"the {name}" if len(photos) == 1 else some_of([each for _, each in soft])
        gives = f"give as little as {dpi:.0f}" if len(soft) > 1 else f"gives {dpi:.0f}"
        yield Flaw(
            f"Low resolution: {which} {gives} dpi at this size, and will print soft. "
            f"It reaches {least_dpi} dpi at {remedy(size=math.floor(max(picture.size) * dpi / least_dpi))}."
        )
    if picture.cropped_away > _NOTABLE_CROP and not picture.window and picture.zoom == 1:
        means = typed_or_shown(option_ref("focus"), "The Crop tool")
        yield f"{picture.cropped_away:.0%} of the {name} is cropped away. {means} chooses what stays."


def _machine_notices(work: MachineJob) -> Iterator[str]:
    job, profile, grip = work.job, work.profile, work.job.survey.weakest_grip
    if (wall := job.survey.narrowest_wall).width < profile.wall_needed:
        yield Flaw(
            f"the limb at {show_place(wall.place)} is {wall.width:.2f} mm wide, under the {profile.wall_needed:g} mm "
            "that it needs, and may break. This puzzle was made before limbs were measured.",
            [wall.place],
        )
    if warning := reach_warning(job.survey.longest_reach, profile.max_reach):
        yield Flaw(warning, [job.survey.longest_reach.place])
    if warning := twins_warning(twins := job.survey.closest_twins, profile.play):
        larger = math.ceil(_TWINS_LEEWAY * max(job.saved.plan.size) * profile.play / max(twins or 0, profile.play / 5))
        count = {} if job.saved.request.pieces or job.saved.request.grid else {"pieces": job.saved.plan.pieces}
        advice = f" Try {remedy(size=larger, **count)}." * job.saved.rules.may_merge
        yield Flaw(warning + advice, job.survey.twins_at)
    if job.modify and profile.cuts:
        yield "its cut files are as they were, as modify changes only a printer's solids."
    if not (job.modify or profile.cuts) and any(each.modified for each in job.saved.jobs.values()):
        yield "earlier solids of this puzzle went through modify, and these have not."
    if grip is not None and grip < profile.play + LEAST_OVERLAP and not (job.unheld or work.settings.tray):
        yield Flaw(f"some joints let go with {profile.play:g} mm between pieces. Add {remedy(tray=True)} to hold them.")
    if job.has_own_sheets:
        yield from _bed_notices(work)
        yield from price_notices(work)
    yield from (notice for part in work.parts for notice in part.notices)
    if profile.cuts and not profile.engraves and (lost := list(dict.fromkeys(_engraving_of(work.parts)))):
        notice = f"it engraves nothing, so it leaves out {listed(lost, 'and')}."
        yield Flaw(notice) if job.saved.engravings else notice
    if not profile.cuts and not profile.spread and profile.gap < _SLICERS_FUSE:
        yield Flaw(
            f"slicers close gaps under {_SLICERS_FUSE} mm, so a gap of {profile.gap:g} mm will fuse the pieces. "
            f"Use a larger {option_ref('gap')}, or {remedy(arrange='spread')}."
        )
    if job.machines.options.paper and not work.prints:
        yield f"{option_ref('paper')} tiles the photo sheet, and none is written."
    if work.puzzle.surface and not work.puzzle.surface.is_exact:
        plain = (name for name in work.puzzle.profile.formats if name in PLATES and PLATES[name].is_plain)
        yield from (f"the {name.upper()} solids are plain; the picture is in the other files." for name in plain)
    if profile.can.stamps and job.sides and not work.machine.press:
        yield f"the artwork is RGB and not PDF/X. For CMYK, give the print shop's profile with {option_ref('icc')}."


def price_notices(work: MachineJob) -> Iterator[str]:
    if (shop := work.machine.shop) and (unpriced := shop.unpriced(use_of(work, machine_report(work)))):
        yield f"the price leaves out {listed(unpriced, 'and')}, for which your shop has no rate."


def _engraving_of(parts: Sequence[Part]) -> Iterator[str]:
    for part in parts:
        is_inked = part.profile.print_cuts  # its front is, with the cuts
        found = {
            "the engraving": part.engraved.back or (part.engraved.front and not is_inked),
            "the guides": any(part.lines.values()),
            "the labels": part.is_labelled and (part.labels_behind or not is_inked),
        }
        yield from (what for what, is_there in found.items() if is_there)


def _bed_notices(work: MachineJob) -> Iterator[str]:
    profile, sheets, puzzle = work.profile, work.puzzle_sheets, work.puzzle
    first, room = sheets[0].placements[0], "sheet" if work.settings.stock and profile.cuts else "bed"
    if first.is_section:
        whole = remedy(size=size_that_fits(puzzle.tiling.size, profile, pictured=puzzle.is_registered))
        yield (
            f"the puzzle is larger than the {room} allows, so it is split along its joints into {len(sheets)} "
            f"sections. It would fit whole at {whole}."
        )
        if any(each.lies_apart for sheet in sheets for each in sheet.placements):
            yield "some pieces lie loose beside the sections, which saves a plate."
    elif first.is_turned:
        yield f"the puzzle is turned a quarter to fit the {room}."
    if (bleed := sheets[0].profile.bleed) < profile.bleed and not first.is_section:
        yield f"the picture's bleed is {bleed:g} mm, not {profile.bleed:g}, so that it fits whole."
