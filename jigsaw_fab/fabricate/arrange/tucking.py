"""Saving a printer one plate: the smallest section's pieces lie loose in the room that the others leave."""

from itertools import product

import numpy as np

from jigsaw_fab.fabricate.arrange.footprints import STEP, Footprint, footprints
from jigsaw_fab.fabricate.arrange.nest import Pose, fill
from jigsaw_fab.fabricate.arrange.page import Area
from jigsaw_fab.fabricate.arrange.sections import split
from jigsaw_fab.fabricate.arrange.spread import quarters_for, spacing_for
from jigsaw_fab.geometry.curve import Floats, Ints
from jigsaw_fab.geometry.polylines import Geometries, from_xy, to_xy
from jigsaw_fab.machines.profile import Profile

_MOST_PLATES = 12  # with more, one fewer is not worth the search
_MOST_LOOSE = 0.15  # of the pieces: each must have its picture glued on by itself


def tucked(
    polygons: Geometries, bounds: Floats, profile: Profile, area: Area, most: int
) -> list[dict[int, Pose]] | None:
    """For each plate, its pieces' poses; or None if so few plates will not do."""
    if not 1 < most <= _MOST_PLATES or (bounds[:, 2:] - bounds[:, :2] > (area.width, area.height)).any():
        return None
    splits = (groups for groups in _lopsided_splits(bounds, area) if len(groups) <= most + 1)
    ways = [groups for groups in splits if len(groups[0]) <= _MOST_LOOSE * len(polygons)]
    pieces = footprints(polygons, spacing_for(profile)) if ways else []
    for smallest, *others in sorted(ways, key=lambda groups: len(groups[0])):
        waiting, plates = smallest.tolist(), []
        for section in others:
            # It has most room beside it when its ragged sides face the free corner.
            turns = [1j**quarters for quarters in quarters_for(profile)] if waiting else [1]
            tried = (_plate(pieces, bounds[section], section, turn, waiting, profile, area) for turn in turns)
            plates.append(max(tried, key=len))
            waiting = [piece for piece in waiting if piece not in plates[-1]]
        if not waiting:
            return plates
    return None


def _lopsided_splits(bounds: Floats, area: Area) -> list[list[Ints]]:
    """From each corner, with every section as full as it can be. Each has its smallest section first."""
    ways = []
    for signs, first in product(product((1, -1), repeat=2), (0, 1)):
        mirrored = np.sort(bounds.reshape(-1, 2, 2) * signs, axis=1).reshape(-1, 4)
        ways.append(sorted(split(mirrored, area.width, area.height, first, even=False), key=len))
    return ways


def _plate(
    pieces: list[Footprint],
    bounds: Floats,
    section: Ints,
    turn: complex,
    waiting: list[int],
    profile: Profile,
    area: Area,
) -> dict[int, Pose]:
    """The turned section in the lower left corner, and what fits beside it. It is empty if the section does not fit."""
    spacing, cell = spacing_for(profile), pieces[0].cell
    corners = to_xy(from_xy(bounds.reshape(-1, 2)) * turn)
    if (np.ptp(corners, axis=0) > (area.width, area.height)).any():
        return {}
    shift = complex(*np.floor((spacing / 2 - corners.min(axis=0)) / cell) * cell)
    standing = dict.fromkeys(section.tolist(), Pose(shift, turn))
    # The padding may overhang the area, but the section may start up to a cell early.
    width, height = (side + spacing - STEP - cell for side in (area.width, area.height))
    return standing | (fill(pieces, waiting, width, height, quarters_for(profile), standing) if waiting else {})
