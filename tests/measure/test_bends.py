import numpy as np
import pytest

from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import flatten
from jigsaw_fab.geometry.shapes import circle
from jigsaw_fab.measure.bends import tightest_bends


@pytest.mark.parametrize("radius", [0.4, 1.5, 12])
def test_chords_are_read_as_the_arc_that_they_trace(radius):
    [bend] = tightest_bends([Curve.through(flatten(circle(0j, radius)))]).values()
    assert bend.radius == pytest.approx(radius, rel=0.02)


@pytest.mark.parametrize("split", [[], [0.01 * np.exp(0.15j)]], ids=["at one point", "at two"])
def test_a_slight_corner_between_short_chords_is_no_bend(split):
    steps = [0.2] * 8 + split + [0.2 * np.exp(0.3j)] * 8
    assert not tightest_bends([Curve.through(np.cumsum(steps))])
