"""The warnings that go with a puzzle. Silence certifies nothing, and no puzzle here has been tested as a toy."""

import numpy as np
import shapely

from jigsaw_fab.geometry.polylines import to_points
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.messages import listed
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle

_CYLINDER = 31.75  # mm across the small-parts test cylinder of 16 CFR 1501.4
_SMALLEST_TRIED = 200  # pieces


def small_parts_warning(saved: SavedPuzzle, play: float) -> str | None:
    """It is the finished piece that is tested. A flat one goes into the cylinder if its narrowest width does."""
    across, polygons = np.exp(1j * np.radians(np.arange(0, 180, 2))), saved.tiling.polygons
    hulls = (to_points(piece.convex_hull) for piece in polygons[np.argsort(shapely.area(polygons))[:_SMALLEST_TRIED]])
    is_small = any(np.ptp((hull[:, None] * across).real, axis=0).min() - play <= _CYLINDER for hull in hulls)
    small = [f"pieces under {_CYLINDER} mm wide"] * is_small + ["pegs that come loose"] * bool(saved.plan.pegs)
    return (
        f"Small parts: {listed(small, 'and')} are a choking hazard. Keep them from children under three."
        if small
        else None
    )


def warnings_for(work: MachineJob) -> list[str]:
    small = small_parts_warning(work.job.saved, work.profile.play)
    return list(dict.fromkeys([*filter(None, [small]), *(each for part in work.parts for each in part.warnings)]))
