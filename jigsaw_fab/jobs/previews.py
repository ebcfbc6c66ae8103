"""The finished puzzle, as a job will leave it."""

import shapely
from PIL import Image

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.paper.looks import as_burnt, as_lit
from jigsaw_fab.fabricate.paper.preview import render_preview
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.lettering import engraved_on
from jigsaw_fab.machines.profile import Profile


def finished_picture(job: Job, profile: Profile | None = None) -> Picture | None:
    """On that machine's pieces. Without one, on those of the first machine that does not just print it."""
    size = job.saved.plan.size
    for each in [profile] if profile else job.machines.writing:
        if lithophane := job.lithophanes.get(each):
            return as_lit(lithophane, size)
        if sides := job.burnt_sides.get(each):
            return as_burnt(sides[0].picture)
    return job.paintings[profile].colors.as_picture(size) if profile in job.paintings else job.picture


def preview_of(job: Job, profile: Profile | None = None, longest_px: int | None = None) -> Image.Image:
    tiling, is_lit = job.saved.tiling, profile in job.lithophanes if profile else bool(job.lithophanes)
    tiling = job.without_details(tiling) if job.picture and not job.options.whimsy_details else tiling
    marks = [(spot.surround, is_spared) for spot, is_spared in job.spots if job.options.mark_spared]
    names = job.names[False].area if False in job.names else shapely.Polygon()
    engraved = None if is_lit else engraved_on(job.saved).front | names
    return render_preview(tiling, finished_picture(job, profile), longest_px, marks, engraved, is_lit=is_lit)
