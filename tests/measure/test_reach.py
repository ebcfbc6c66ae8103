"""Limbs that are long for their roots."""

import numpy as np
import pytest
import shapely

from jigsaw_fab import Design, Fabrication, check, export
from jigsaw_fab.measure.reach import longest_reaches
from tests.making import design, made


def paddle(length, width):
    return shapely.box(0, 0, 60, 60) | shapely.box(60, 30, 60 + length, 30 + width)


@pytest.mark.parametrize(("length", "width"), [(30, 2.5), (20, 4), (24, 8)])
def test_a_straight_limb_measures_its_length_over_its_width(length, width):
    [reach] = longest_reaches(np.array([paddle(length, width)]))
    assert (reach.ratio, reach.root) == pytest.approx((length / width, width), rel=0.08)
    assert abs(reach.place - complex(60, 30 + width / 2)) < 1.5


def test_check_reports_a_long_limb_on_a_thin_root_in_anyones_file(tmp_path):
    (path := tmp_path / "cuts.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="120mm" height="60mm" viewBox="0 0 120 60">'
        '<path fill="none" stroke="red" d="M0 0H120V60H0ZM60 0V28H90V30.5H60V60"/></svg>'
    )
    report = check(path)
    assert report.longest_reach == pytest.approx(12, abs=0.6)
    assert [(round(each.x_mm), each.message[:14]) for each in report.faults if each.kind == "reach"] in (
        [(60, "a limb reaches")],
        [(61, "a limb reaches")],
    )


def test_a_weaker_material_gets_shorter_limbs(tmp_path):
    (brittle := tmp_path / "brittle.toml").write_text('kind = "laser"\nmax_reach = 6.5\n')
    options = {"size": "200x150", "pieces": 48, "layout": "voronoi", "lock": "coral", "whimsies": "flamingo"}
    usual, held = (design(profiles=[each], **options)[2].longest_reach.ratio for each in ("laser", brittle))
    assert held <= 6.5 < usual <= 9
    made(tmp_path / "made", None, Design(seed=1, **options), profiles="laser", formats="svg")
    assert "may snap" in " ".join(export(tmp_path / "made", Fabrication(profiles=brittle, formats="svg")).notices)
    assert not check(tmp_path / "made/brittle/sheet-1.svg").faults
