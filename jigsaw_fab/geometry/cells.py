"""The walls between the cells of a Voronoi diagram."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import shapely

from jigsaw_fab.geometry.chains import all_rounded, ends_of
from jigsaw_fab.geometry.curve import COINCIDENT, SAVED_DIGITS, Curve, Flags, Floats, Ints, Points, repeated
from jigsaw_fab.geometry.polylines import to_points, to_xy
from jigsaw_fab.geometry.softening import softened

_OVERSHOOT = 1  # mm
_CORNER_DIGITS = 3  # to which a wall that stays keeps its ends
_COPIES_REACH = 4  # cells
_ASIDE = 0.0137  # mm, so that no wall of a regular pattern has its middle just on the rectangle
_SITES_A_BIN = 1.3  # on average, in the squares by which points find their nearest site
_POINTS_AT_ONCE = 2000  # few enough to stay in the processor's cache


def cell_seams(sites: Points, width: float, height: float, *, curved: bool = False) -> list[Curve]:
    """The walls between the sites, reaching past the rectangle from the origin that holds them."""
    return _drawn(_walls(sites, width, height), curved)


def with_copies(sites: Points, width: float, height: float) -> Points:
    """The sites, and then their copies in the eight rectangles round theirs, as rows."""
    steps = np.array([0, -1, 1])
    return (width * steps + 1j * height * steps[:, None]).reshape(-1, 1) + sites


def repeating_cell_seams(sites: Points, width: float, height: float, *, curved: bool) -> list[Curve]:
    """The walls between sites that repeat after the rectangle that holds them, each once."""
    corner, copies = complex(width, height), with_copies(sites, width, height).ravel()
    beyond = np.abs(to_xy(copies - corner / 2)) - (width / 2, height / 2)
    near = copies[beyond.max(axis=1) < _COPIES_REACH * np.sqrt(width * height / len(sites))]
    walls = _walls(near + corner, 3 * width, 3 * height) - corner
    middles = to_xy(walls.mean(axis=1)) - _ASIDE
    return list(compress(_drawn(walls, curved), np.all((middles >= 0) & (middles < (width, height)), axis=1).tolist()))


def cell_seams_after(seams: Sequence[Curve], sites: Points, width: float, height: float) -> list[Curve]:
    """The same after a few sites have changed, rounded, and curved if the seams were. Most of those stay."""
    walls, is_curved = _walls(sites, width, height), any(seam.bulges.any() for seam in seams)
    corners = walls.round(_CORNER_DIGITS)
    known = dict(zip(map(tuple, ends_of(seams).round(_CORNER_DIGITS).tolist()), seams, strict=True))
    kept = [known.get(ends) for ends in map(tuple, corners.tolist())]

    def meeting(some: Flags) -> Flags:
        at_start, at_end = np.isin(corners, corners[some]).T
        return at_start | at_end

    # A wall's curve depends on the walls that it meets.
    is_new = np.array([seam is None for seam in kept], bool)
    is_stale = meeting(is_new) if is_curved else is_new
    is_needed = meeting(is_stale)
    fresh = iter(all_rounded(list(compress(_drawn(walls[is_needed], is_curved), is_stale[is_needed]))))
    return [next(fresh) if stale or seam is None else seam for seam, stale in zip(kept, is_stale, strict=True)]


def _walls(sites: Points, width: float, height: float) -> Points:
    """The two ends of each."""
    frame = shapely.box(-_OVERSHOOT, -_OVERSHOOT, width + _OVERSHOOT, height + _OVERSHOOT)
    walls = shapely.voronoi_polygons(shapely.multipoints(to_xy(sites)), extend_to=frame, only_edges=True)
    within = to_points(shapely.clip_by_rect(walls, *frame.bounds)).reshape(-1, 2)
    ends = np.sort(within.round(SAVED_DIGITS), axis=1)
    return ends[np.abs(ends[:, 1] - ends[:, 0]) > COINCIDENT]


def _drawn(walls: Points, curved: bool) -> list[Curve]:
    seams = list(map(Curve, walls, np.zeros((len(walls), 1))))
    return softened(seams) if curved else seams


def nearest_sites(sites: Points, points: Points) -> Ints:
    """For each of some points that lie among the sites. SciPy's trees take longer to load than this takes to run."""
    everything = np.append(sites, points)
    corner = complex(everything.real.min(), everything.imag.min())
    width, height = np.ptp(everything.real), np.ptp(everything.imag)
    side = np.sqrt(_SITES_A_BIN * width * height / len(sites))
    columns = int(width / side) + 3

    def bins_of(places: Points) -> Ints:
        x, y = (to_xy(places - corner) / side).astype(int).T + 1
        return y * columns + x

    # Each site is listed in its own square and in the eight round that.
    listed_in = (bins_of(sites)[:, None] + (np.arange(-1, 2) * columns + np.arange(-1, 2)[:, None]).ravel()).ravel()
    counts = np.bincount(listed_in, minlength=(int(height / side) + 3) * columns)
    table = np.zeros((len(counts), counts.max()), int)
    table[repeated(counts)] = np.argsort(listed_in, kind="stable") // 9
    found = []
    for some in np.array_split(points, 1 + len(points) // _POINTS_AT_ONCE):
        nearby = table[bins_of(some)]
        nearest = nearby[np.arange(len(some)), _squares(sites.take(nearby) - some[:, None]).argmin(axis=1)]
        unsure = np.abs(sites[nearest] - some) > side
        nearest[unsure] = _squares(sites - some[unsure, None]).argmin(axis=1)
        found.append(nearest)
    return np.concatenate(found)


def _squares(steps: Points) -> Floats:
    return steps.real**2 + steps.imag**2
