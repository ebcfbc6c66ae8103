"""What may keep groups apart: a rectangular puzzle's border, and clashes. Holes are filled in near linear time."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.assemble import filling
from jigsaw_fab.solver.assemble.bodies import Bodies
from jigsaw_fab.solver.assemble.border import StraightBorder
from jigsaw_fab.solver.assemble.placement import Placement
from jigsaw_fab.solver.assemble.proposals import meeting_locks, propose
from jigsaw_fab.solver.detect.readings import LOOK, Reading
from jigsaw_fab.solver.match.fits import CALIBRATED
from jigsaw_fab.solver.match.locks import find_locks
from jigsaw_fab.solver.match.matches import Matches
from jigsaw_fab.solver.match.rims import tabulate
from tests.making import design


def solved(**options):
    """The exact rims, with every piece in its place but in a group of its own."""
    tiling = design(**options)[1]
    outlines = [ring.resample(shapely.get_coordinates(each.exterior)[:-1] @ (1, 1j), 600) for each in tiling.polygons]
    readings = [Reading(0, outline, np.zeros(600, LOOK), 0, 0, False) for outline in outlines]
    rims, points = tabulate(readings, np.full(len(readings), tiling.pitch))
    placement = Placement.loose(len(rims), find_locks(rims))
    placement.shift = np.add.reduceat(points, rims.start) / rims.count / tiling.pitch
    return rims, placement


def test_a_block_may_not_lie_with_its_border_facing_inward():
    rims, placement = solved(grid="6x5", size="120x100")
    border, block = StraightBorder(rims, placement.locks), [1, 2, 7, 8]
    placement.group[:] = 0
    placement.group[block] = 1
    assert border.crossed(placement, 1, 0, 1 + 0j, 0j) == 0
    assert border.crossed(placement, 1, 0, 1 + 0j, -2j) >= 2  # two rows further in
    assert border.crossed(placement, 1, 0, 1 + 0j, -5j) >= 2  # beyond the far border


def test_a_heart_has_pieces_in_front_of_its_border():
    rims, placement = solved(pieces=40, size=180, outline="heart")
    placement.group = (placement.shift.real > np.median(placement.shift.real)).astype(int)
    assert StraightBorder(rims, placement.locks).crossed(placement, 1, 0, 1 + 0j, 0j) == 0


@pytest.mark.parametrize("lock", ["classic", "coral", "organic"])
def test_no_piece_clashes_with_its_true_neighbour(lock):
    rims, placement = solved(pieces=30, size="180x120", layout="voronoi", lock=lock)
    guests, hosts = np.triu_indices(len(rims), 1)
    turn, shift = np.ones(len(guests), complex), placement.shift[guests] - placement.shift[hosts]
    assert not Bodies(rims, placement.locks).clash(guests, hosts, turn, shift, np.zeros(len(guests))).any()


def test_many_joints_outweigh_a_few_clashes_along_a_long_seam():
    rims, placement = solved(grid="8x2", size="160x40")
    placement.group = (placement.shift.imag > placement.shift.imag.mean()).astype(int)
    matches, bodies = Matches(rims, placement.locks, CALIBRATED), Bodies(rims, placement.locks)
    joints = meeting_locks(replace(placement, group=np.zeros(len(rims), int)), matches)
    pieces = placement.locks.piece[joints]
    across = placement.group[pieces[:, 0]] != placement.group[pieces[:, 1]]
    flawed = np.sort(pieces[across][:4]) @ (len(rims), 1)
    bodies.clash = lambda guests, hosts, *_, **__: np.isin(np.sort(np.c_[guests, hosts]) @ (len(rims), 1), flawed)
    assert (propose(placement, matches, bodies, matches.rows(joints[across]), reach=10).total > 0).all()


def test_each_hole_is_tried_with_only_a_few_pieces_and_its_own_is_among_them():
    rims, _ = solved(grid="10x8", size="200x160")
    outlines = [rims.of(piece) for piece in range(len(rims))]
    tried = filling._try_all(outlines, [1.02j * outline + 5 for outline in outlines[:10]])
    assert {(own, own) for own in range(10)} <= tried.keys()
    assert len(tried) <= 6 * 10
