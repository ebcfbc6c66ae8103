"""What goes with an order: a poster to solve from, a label for the lid, and a proof for the customer."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import shapely
from PIL import Image

from jigsaw_fab.design.engravings import from_behind
from jigsaw_fab.fabricate.paper.looks import as_burnt
from jigsaw_fab.fabricate.paper.preview import render_preview, without_cuts
from jigsaw_fab.geometry.areas import sides_of
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.lettering import engraved_on
from jigsaw_fab.jobs.notices import small_parts_warning
from jigsaw_fab.jobs.previews import finished_picture, preview_of
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.fabrication import PAPERS

if TYPE_CHECKING:
    from jigsaw_fab.formats.packaging import Order

_DENSITY, _MOST_PX = 10, 6000  # pixels to a millimetre of the poster, and along its longer side
_PROOF_PX = 1900  # along its longer side: 175 dpi on A4. With more, the cuts would be too fine to see
_LOOSE_FILL = 0.3  # of a box, that pieces take when they are poured in
_BOX_SHAPE = np.array([4, 3, 1])
_BOX_STEP, _SLACK = 5, 3  # mm that a box is rounded up to; and left round what lies flat in it
_THICKNESS = 3.0  # mm, where no machine says
_NO_TOY = "Not tested as a toy. A knob that breaks off is a choking hazard: keep it from children under three."


def write_packaging(job: Job, folder: Path) -> list[Path]:
    from jigsaw_fab.formats.packaging import PAGES  # ReportLab is slow to load

    job.progress("Writing the packaging", 0, 1)
    order, paths = order_of(job), [folder / f"{name}.pdf" for name in PAGES]
    for path, write in zip(paths, PAGES.values(), strict=True):
        write(path, order)
    job.progress("Writing the packaging", 1, 1)
    return paths


def order_of(job: Job, most_px: int = _MOST_PX) -> "Order":
    from jigsaw_fab.formats.packaging import Order

    saved, machine = job.saved, next(iter(job.paintings), None)
    size, proof_px = saved.plan.size, min(_PROOF_PX, most_px)
    front, picture = preview_of(job, machine, proof_px), finished_picture(job, machine)
    poster_px = min(round(_DENSITY * max(size)), most_px)
    return Order(
        picture=without_cuts(saved.tiling, picture, poster_px, engraved_on(saved).front) if picture else front,
        sides=[front, *_back(job, proof_px)],
        pieces=len(saved.tiling.ids),
        size=size,
        thickness=_thickness(job),
        box=least_box(job),
        warning=small_parts_warning(saved.tiling) or _NO_TOY,
        reference=saved.fingerprint,
        paper=PAPERS[job.machines.values["paper"] or "a4"],
    )


def least_box(job: Job) -> tuple[int, int, int]:
    """Inside. A tray lies flat in it with the puzzle; else the pieces lie loose."""
    polygons, thickness = job.saved.tiling.polygons, _thickness(job)
    if job.trays:
        spans = np.array([sides_of(tray.outside) for tray in job.trays.values()])
        sides = [*(np.sort(spans).max(axis=0)[::-1] + _SLACK), 2 * thickness + _SLACK]
    else:
        volume = shapely.area(polygons).sum() * thickness / _LOOSE_FILL
        spans = np.sort(np.ptp(shapely.bounds(polygons).reshape(-1, 2, 2), axis=1))
        floor = np.maximum(_BOX_SHAPE[:2] * np.cbrt(volume / _BOX_SHAPE.prod()), spans.max(axis=0)[::-1] + _SLACK)
        sides = [*floor, max(volume / floor.prod(), thickness + _SLACK)]
    length, width, depth = (_BOX_STEP * math.ceil(side / _BOX_STEP) for side in sides)
    return length, width, depth


def _thickness(job: Job) -> float:
    return max((profile.thickness for profile in job.machines.writing), default=_THICKNESS)


def _back(job: Job, longest_px: int) -> list[Image.Image]:
    """As it is seen, if it is not blank."""
    burnt = [as_burnt(side.picture) for sides in job.burnt_sides.values() for side in sides if side.is_back]
    picture = next(iter(burnt + [side.picture for side in job.sides if side.is_back]), None)
    width, engraved = job.saved.plan.size[0], engraved_on(job.saved).back
    if not (picture or engraved):
        return []
    tiling = job.saved.tiling
    edges = (edge._replace(curve=edge.curve.mirrored().placed(width, -1)) for edge in tiling.edges)
    turned = Tiling(tuple(edge._replace(left=edge.right, right=edge.left) for edge in edges), tiling.ids)
    return [render_preview(turned, picture, longest_px, engraved=from_behind(engraved, width))]
