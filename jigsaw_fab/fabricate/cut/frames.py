"""The cuts of a tray's frame that lies round its puzzle."""

import shapely

from jigsaw_fab.fabricate.arrange.loads import Load
from jigsaw_fab.geometry.arc_fit import fit_arcs, fit_region
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.geometry.polylines import to_points, to_polygon

_FIT = 0.01  # mm between the frame's shape and the arcs that are cut
_SHORTEST = 0.3  # mm


def frame_cuts(load: Load) -> list[Curve]:
    """On the page and face up: from the border's cut round each notch, and last round the outside."""
    if not load.frame:
        return []
    within_border = to_polygon(load.tiling.outline).buffer(load.rim_offset + _FIT / 10)
    runs = shapely.get_parts(shapely.line_merge(load.frame.pocket.boundary - within_border))
    notches = [fit_arcs(to_points(run), _FIT) for run in runs if run.length > _SHORTEST]
    [outside] = offset_regions([fit_region(load.frame.outside, _FIT)], load.profile.kerf / 2)
    return [cut.placed(*load.poses[0]) for cut in (*notches, *outside)]
