"""What a job takes: material and time. The tray counts too."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import shapely
from PIL import ImageOps

from jigsaw_fab.fabricate.cut.drawing import Drawing
from jigsaw_fab.fabricate.solids.lithophane import RIM, RIM_WIDTH
from jigsaw_fab.fabricate.solids.plate import tray_plate
from jigsaw_fab.geometry.curve import areas_of, lengths_of
from jigsaw_fab.geometry.polylines import flatten_all
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.machines.profile import Profile

USUAL_SPEED = 15  # mm/s, where a profile has none: a hobby laser in 3 mm plywood
_MM3_PER_CM3 = 1000
_SPOTS = 90  # each way, at which a lithophane's height is taken
_FULL_RIM = 0.75  # of its run, a rim is at its full height on average


class Minutes(NamedTuple):
    cutting: float
    engraving: float


def speed_of(profile: Profile) -> float | None:
    """None for a die and for scissors, unless the profile has one."""
    return profile.speed or (USUAL_SPEED if profile.can.steers and not profile.print_cuts else None)


def minutes_for(drawings: Collection[Drawing], profile: Profile) -> Minutes | None:
    """Lines at the cutting speed, between the cuts too. Fills and pictures are swept line by line."""
    if not (speed := speed_of(profile)):
        return None
    cut = sum(drawing.cut_length + drawing.travel for drawing in drawings)
    layers = [layer for drawing in drawings for layer in drawing.layers if layer.name.startswith("ENGRAVE")]
    lines = sum(path.length for layer in layers if not layer.is_filled for path in layer.paths)
    spans = [flatten_all(layer.paths)[0] for layer in layers if layer.is_filled]
    swept = sum(np.ptp(points.real) * np.ptp(points.imag) for points in spans) + sum(map(_burnt_area, drawings))
    return Minutes(cut / speed / 60, float(lines / speed + swept / profile.line_spacing / profile.engrave_speed) / 60)


def _burnt_area(drawing: Drawing) -> float:
    if not drawing.picture:
        return 0
    left, top, right, bottom = ImageOps.invert(drawing.picture.convert("L")).getbbox() or (0, 0, 0, 0)
    return (right - left) * (bottom - top) * drawing.profile.line_spacing**2


def grams_for(job: Job, profile: Profile) -> float:
    """Printed solid, and without what is purged between colours."""
    loops = [loop for load in job.loads[profile] for outline in load.compensated for loop in outline]
    area, height = areas_of(loops).sum(), profile.thickness
    if lithophane := job.lithophanes.get(profile):
        heights = lithophane.heights_at(_spots_on(job))
        rims = lengths_of(loops).sum() * RIM_WIDTH * _FULL_RIM * np.maximum(RIM - heights, 0).mean()
        height = heights.mean() + rims / area
    elif painting := job.paintings.get(profile):
        height += painting.mean_relief
    volume = area * height
    for body in tray_plate(job.trays[profile], profile).bodies if profile in job.trays else ():
        volume += sum(loop.area for loop in body.outline) * body.height
        volume -= body.above.area.area * body.above.depth if body.above else 0
    return float(volume * profile.density / _MM3_PER_CM3)


def _spots_on(job: Job) -> np.ndarray:
    """Spread evenly over the pieces that are made."""
    pieces = job.wanted.polygons
    left, bottom, right, top = shapely.total_bounds(pieces)
    spots = (np.linspace(left, right, _SPOTS) + 1j * np.linspace(bottom, top, _SPOTS)[:, None]).ravel()
    inside, _ = shapely.STRtree(pieces).query(shapely.points(spots.real, spots.imag), "intersects")
    return spots[inside] if len(inside) else spots
