"""What a cutter is given in one job."""

from dataclasses import replace

from PIL import Image

from jigsaw_fab.fabricate.cut.drawing import Drawing, draw_sheet, draw_underside
from jigsaw_fab.fabricate.paper.direct import burnt_sheet
from jigsaw_fab.fabricate.tray import FRAME, tray_drawings
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.machines.profile import Profile


def drawings_of(job: Job, profile: Profile) -> dict[str, Drawing]:
    """By the names of their files: the sheets of pieces, each with its underside, and then the tray's."""
    own, fills = job.saved.kept_limits, job.engraved[profile]
    sheets = {}
    for load in job.loads[profile]:
        burnt = {side.is_back: burnt_sheet(load, side.raster) for side in job.burnt_sides.get(profile, ())}
        sheet = draw_sheet(load, labelled=job.options.labels, own=own, fills=fills)
        sheets[load.name] = replace(sheet, picture=burnt.get(False))
        back = burnt[True].transpose(Image.Transpose.FLIP_LEFT_RIGHT) if True in burnt else None
        if not (underside := replace(draw_underside(load, fills), picture=back)).is_blank:
            sheets[f"{load.name}-{'front' if profile.mirror_cut else 'back'}"] = underside
    tray = tray_drawings(job.trays[profile], profile) if profile in job.trays else {}
    return sheets | {name: each for name, each in tray.items() if not (name == FRAME and job.loads[profile][0].frame)}
