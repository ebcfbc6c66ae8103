"""The quick bound on walls may only rule out pieces that the slow measurement would pass."""

import numpy as np
import pytest
import shapely

from jigsaw_fab.measure.facing import least_walls
from jigsaw_fab.measure.limbs import thin_limbs
from jigsaw_fab.measure.necks import thin_necks
from tests.making import generated

WIDTH = 4  # mm: most of the pieces here have a wall under it


def blobs():
    """Random walks, thickened, with holes and sharp corners."""
    walks = np.random.default_rng(0).normal(0, 7, (60, 7, 2)).cumsum(axis=1)
    return shapely.buffer(shapely.linestrings(walks), np.linspace(0.6, 3, 60), join_style="mitre")


def pieces_of(**options):
    return lambda: generated(size=160, pieces=35, **options).tiling.polygons


@pytest.mark.parametrize("make", [blobs, pieces_of(lock="dovetail"), pieces_of(layout="voronoi", whimsies=["fish"])])
def test_no_wall_is_under_its_bound(make):
    pieces = make()
    least, necks = least_walls(pieces, WIDTH), thin_necks(pieces, WIDTH)
    assert len(necks) > 5
    assert all(least.necks[neck.piece] <= neck.width + 0.05 for neck in necks)  # necks are found to that precision
    neckless = np.setdiff1d(np.arange(len(pieces)), [neck.piece for neck in necks])
    assert all(least.limbs[neckless[limb.piece]] <= limb.width + 0.05 for limb in thin_limbs(pieces[neckless], WIDTH))
    assert np.median(least.necks) > 1
