"""Areas that share their borders exactly. Each keeps its place in the array, though it may come to be empty."""

import numpy as np
import shapely

from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.arc_fit import fit_arcs
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Curve, Ints
from jigsaw_fab.geometry.polylines import Geometries, to_points
from jigsaw_fab.model.strands import Strand
from jigsaw_fab.model.tiling import OUTSIDE, Tiling
from jigsaw_fab.model.topology import trace_pieces
from jigsaw_fab.wording import mention

_SNAPS = (0.008, 0.005, 0.013, 0.001, 0)  # mm between two readings of one curve
_PROBE = 1.0  # mm round a point well inside an area
_NOTHING = shapely.Polygon()
_SEA = 100  # mm round the land: more than any mending reaches


def knitted(areas: Geometries, hairline: float) -> Geometries:
    """Borders that miss or overlap by under the hairline become one."""
    if shapely.coverage_is_valid(areas, gap_width=hairline):
        return areas
    whole = shapely.union_all(areas)
    closed = whole.buffer(hairline / 2, join_style="mitre").buffer(-hairline / 2, join_style="mitre")
    # Only a gap that is shut in gets merged, so the sea shuts those that open onto it.
    return without_gaps(np.append(areas, sea_round(closed | whole)), hairline)[:-1]


def without_gaps(areas: Geometries, widest: float) -> Geometries:
    """Each gap joins the area that it runs along for longest."""
    polygonal = np.array([shapely.MultiPolygon(polygons_of(area)) for area in areas])
    cores = shapely.buffer(shapely.point_on_surface(polygonal), _PROBE, quad_segs=1)
    is_stout = shapely.contains(polygonal, cores)
    for snap in _SNAPS:
        cleaned = shapely.coverage_clean(polygonal, gap_width=widest, snapping_distance=snap)
        cleaned = np.array([area or _NOTHING for area in cleaned], object)
        # At one distance or another, snapping may open a border and let a whole area drain into the next.
        if shapely.intersects(cleaned, cores)[is_stout].all():
            return cleaned
    raise DesignError(f"The drawing's borders could not be joined up. Try a slightly different {mention('size')}.")


def sea_round(land: shapely.Geometry) -> shapely.Geometry:
    return land.envelope.buffer(_SEA, join_style="mitre") - land


def parts_of_each(areas: Geometries) -> tuple[Geometries, Ints]:
    """Every separate polygon, and the area that it belongs to."""
    parts, owners = shapely.get_parts(areas, return_index=True)
    is_real = shapely.area(parts) > 0
    return parts[is_real], owners[is_real]


def gathered(faces: Geometries, owners: Ints, count: int) -> Geometries:
    """The area that each owner's faces make up."""
    shares = (faces[owners == owner] for owner in range(count))
    return np.array([share[0] if len(share) == 1 else shapely.union_all(share) or _NOTHING for share in shares])


def owners_at(areas: Geometries, spots: Geometries) -> Ints:
    owners = np.full(len(spots), OUTSIDE)
    area, spot = shapely.STRtree(spots).query(areas, "intersects")
    owners[spot] = area
    return owners


def tiling_of(areas: Geometries, tolerance: float, *, is_curved: bool) -> Tiling:
    """The planar map, with arcs or with lines."""
    areas = areas[~shapely.is_empty(areas)]
    runs = shapely.get_parts(shapely.line_merge(shapely.union_all(shapely.boundary(areas))))
    corners, strands = dict[complex, int](), []
    for run in runs:
        few = to_points(run.simplify(tolerance / 8 if is_curved else tolerance))
        curve = (fit_arcs(few, tolerance) if is_curved else Curve.through(few)).rounded()
        start, end = (corners.setdefault(point, len(corners)) for point in (curve.start, curve.end))
        if curve.chords.any():
            strands.append(Strand(curve, start, end, on_border=False))
    tiling = trace_pieces(strands)
    return tiling.part(np.flatnonzero(owners_at(areas, shapely.point_on_surface(tiling.polygons)) != OUTSIDE).tolist())
