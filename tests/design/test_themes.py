import re

import numpy as np
import pytest
import shapely

from jigsaw_fab import Design, JigsawError, check
from jigsaw_fab.artwork.figures.themes import ThemeRequest, chosen_figures
from jigsaw_fab.catalogue import builtin_figures, figures_by_theme
from jigsaw_fab.design.cleanup import division
from jigsaw_fab.design.cleanup.merges import merge_crumbs
from jigsaw_fab.design.draft import inner_lines
from jigsaw_fab.design.edits import actions
from jigsaw_fab.design.edits.revision import Revision
from jigsaw_fab.storage.archive import load_puzzle
from tests.making import assert_guarantees, design, generated, made

SMALL = {"size": "200x150", "pieces": 52, "outline": "rectangle"}


def largest_over_median(tiling):
    areas = shapely.area(tiling.polygons)
    return areas.max() / np.median(areas)


def chosen(*themes, taken=(), seed=1):
    return chosen_figures([ThemeRequest(*each) for each in themes], taken, np.random.default_rng(seed))


def test_no_two_figures_or_themes_share_a_name():
    themes = figures_by_theme()
    assert len(list(builtin_figures()["cat"].parents[1].glob("*/*.svg"))) == len(builtin_figures()) >= 36
    assert min(len(themes[each]) for each in ("wedding", "birthday", "christmas")) >= 10
    assert not themes.keys() & builtin_figures().keys()


def test_figures_differ_and_follow_the_seed():
    names = chosen(("mixed", 20), ("animals", 12), taken={"cat"})
    assert len(set(names) - {"cat"}) == 32
    assert set(names[:12]) <= figures_by_theme()["animals"].keys()
    assert chosen(("sea", 5)) == chosen(("sea", 5)) != chosen(("sea", 5), seed=2)


def test_a_mixed_handful_has_every_everyday_theme_and_nothing_seasonal():
    themes = figures_by_theme().keys() - {"wedding", "birthday", "christmas"}
    assert {builtin_figures()[name].parent.name for name in chosen(("mixed", len(themes)))} == themes
    assert not {"witch", "fir", "snowman", "stocking", "bride"} & set(chosen(("mixed", 63)))


def test_two_themes_that_share_a_figure_take_it_once():
    assert len(set(chosen(("christmas", 12), ("celebration", 7)))) == 19


@pytest.mark.sweep(3)
@pytest.mark.parametrize("layout", ["grid", "voronoi", "hex", "rings"])
@pytest.mark.parametrize(("whimsies", "count"), [("mixed:6", 6), ("text:ANNA", 4)])
def test_neighbours_stay_near_the_usual_size(layout, whimsies, count):
    plan, tiling, measured = design(**SMALL, layout=layout, whimsies=whimsies)
    assert_guarantees(plan, tiling, measured)
    assert len(tiling.whimsies) == count
    assert largest_over_median(tiling) < 2.3


def test_a_theme_goes_with_names_and_is_saved_and_checked(tmp_path):
    made(tmp_path, None, Design(**SMALL, whimsies=["Birds:2", "owl", "text:Jo"], seed=2), formats="dxf")
    saved = load_puzzle(tmp_path / "puzzle.json")
    figures = {whimsy.figure for whimsy in saved.draft.whimsies}
    assert len(figures & figures_by_theme()["birds"].keys()) == 3
    assert not check(tmp_path).faults
    plain = Revision(saved.plan, saved.tiling, saved.draft).plain
    assert saved.draft.splits
    assert (len(plain.ids), len(inner_lines(plain))) == (
        len(saved.tiling.ids) - 5,
        sum(not {edge.left, edge.right} & saved.tiling.whimsies.keys() for edge in saved.tiling.inner_edges),
    )


def test_scattering_by_hand_leaves_no_slab_and_can_be_taken_back():
    found = generated(size="200x150", grid="8x6")
    revision = actions.add_theme(Revision(found.plan, found.tiling, found.draft), ThemeRequest("sea", 4))
    assert len(revision.tiling.whimsies) == 4
    assert largest_over_median(revision.tiling) < 2.5
    for _ in range(4):
        revision = actions.remove_whimsy(Revision(revision.plan, revision.tiling, revision.draft), 0)
    assert (len(revision.tiling.ids), revision.draft.splits) == (48, ())


def test_the_count_that_is_offered_fits():
    with pytest.raises(JigsawError, match="no room for mixed:30") as refusal:
        design(**SMALL, whimsies="mixed:30")
    offer, count = re.search(r"Ask for (mixed:(\d+))", str(refusal.value)).groups()
    assert len(design(**SMALL, whimsies=offer)[1].whimsies) == int(count) >= 4


@pytest.mark.parametrize(
    ("whimsies", "message"),
    [
        ("birds:99", r"has \d+ figures, so birds:99 is too many"),
        (["owl", f"birds:{len(figures_by_theme()['birds'])}"], "1 of them"),
        ("birds", "birds:6"),
        ("birds:0", "1 or more"),
        ("birds:2.5", "1 or more"),
        ("birds:2@50,50", "no place"),
        ("animal:3", "Did you mean 'animals'"),
    ],
)
def test_refusals(whimsies, message):
    with pytest.raises(JigsawError, match=message):
        design(**SMALL, whimsies=whimsies)


def test_a_disguised_border_leaves_no_slab_either():
    plan, tiling, measured = design(size="220x170", pieces=60, edge="disguised", whimsies="mixed:5")
    assert_guarantees(plan, tiling, measured)
    assert largest_over_median(tiling) < 2.3


def test_seams_that_strand_a_speck_are_drawn_again(monkeypatch):
    tried = []

    def stranding_at_first(drawn, *others):
        tried.append(drawn)
        by_size = np.argsort(shapely.area(drawn.polygons)).tolist()
        return merge_crumbs(drawn.part([by_size[0], *by_size[-2:]]) if len(tried) == 1 else drawn, *others)

    monkeypatch.setattr(division, "merge_crumbs", stranding_at_first)
    assert_guarantees(*design(size="200x150", grid="8x6", whimsies="heart@100,75,40"))
    assert tried[0].to_bytes() != tried[1].to_bytes()
