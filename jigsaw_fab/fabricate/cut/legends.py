"""The legend of one sheet."""

from collections.abc import Sequence

import numpy as np
import shapely

from jigsaw_fab.fabricate.arrange.loads import Load
from jigsaw_fab.geometry.curve import Curve, Points
from jigsaw_fab.geometry.polylines import flatten, flatten_all, to_points
from jigsaw_fab.measure.hold import measure_hold
from jigsaw_fab.model.legend import Legend, box_of
from jigsaw_fab.model.limits import Needs


def legend_of(load: Load, rim: Sequence[Curve], uncut_inner: Sequence[Curve], uncut_border: Sequence[Curve]) -> Legend:
    """`rim` is the cuts round pieces, as they are written. What bridges leave uncut is still face up."""
    tiling, profile, whimsies = load.tiling, load.profile, list(load.tiling.whimsies)

    def as_cut(curve: Curve) -> Curve:
        return load.page.flip(curve) if profile.mirror_cut else curve

    def stretches(curves: Sequence[Curve]) -> tuple[Points, ...]:
        return tuple(flatten(as_cut(curve)) for curve in curves)

    shifts, turns = np.array(load.poses, complex)[whimsies].T
    spots = to_points(shapely.point_on_surface(tiling.polygons[whimsies])) * turns + shifts
    ordinary = shapely.area(np.delete(tiling.polygons, whimsies))
    hold = measure_hold(tiling, np.array([edge.locked for edge in tiling.inner_edges], bool))
    # A whimsy on the rim belongs to a part of a puzzle, whatever holds the rest.
    is_open = any(len(tiling.inner_edges_of(piece)) < len(tiling.edges_of[piece]) for piece in whimsies)
    return Legend(
        whimsies=tuple(as_cut(Curve.through(spots)).points.tolist()),
        interlocks=hold.is_whole and not (load.is_section or profile.spread or is_open),
        smallest_piece=round(float(ordinary.min()), 1) if len(ordinary) else 0,
        spread=profile.spread,
        offset=load.rim_offset,
        rim_bridges=stretches(uncut_inner if profile.spread else uncut_border),
        bridges=() if profile.spread else stretches(uncut_inner),
        box=box_of(flatten_all(rim)[0]),
        needs=Needs(profile.wall_needed, profile.play, profile.min_radius),
    )
