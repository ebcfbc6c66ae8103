import ast
import re

import pytest

from jigsaw_fab import Design, Fabrication, JigsawError, Puzzle, make
from jigsaw_fab.errors import DesignError

WING = '<svg viewBox="0 0 100 40"><path d="M2 30Q30 0 50 25Q70 0 98 30Q70 10 50 34Q30 10 2 30z"/></svg>'


def refusal_of(**options):
    with pytest.raises(DesignError) as refusal:
        Puzzle.create(None, Design(**{"seed": 1} | options))
    return str(refusal.value)


def remedies_in(message):
    offers = re.search(r"\nUse (.*?)\.( |$)", message)[1].split(", or ")
    return [{name: ast.literal_eval(value) for name, value in re.findall(r"(\w+)=(\S+)", offer)} for offer in offers]


@pytest.mark.parametrize(
    "options",
    [
        {"size": "40x30", "pieces": 48},
        {"size": "40x30", "grid": "8x6"},
        {"size": "100x75", "min_wall": 9},
        {"pieces": 20, "min_wall": 9},
        {"size": 50, "pieces": 40, "layout": "sierpinski"},
        {"size": 80, "pieces": 16, "layout": "hex", "lock": "heart", "outline": "wing.svg"},
    ],
    ids=str,
)
def test_every_remedy_works(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wing.svg").write_text(WING)
    for remedy in remedies_in(refusal_of(**options)):
        assert Puzzle.create(None, Design(seed=1, **options | remedy)).pieces


def test_a_remedy_names_the_seed_that_it_was_tried_with():
    with pytest.raises(DesignError) as refusal:
        Puzzle.create(None, Design(size="40x30", pieces=48))
    for remedy in remedies_in(str(refusal.value)):
        assert "seed" in remedy
        assert Puzzle.create(None, Design(**{"size": "40x30", "pieces": 48} | remedy)).pieces


def test_a_refusal_says_when_nothing_works():
    assert "No other size or count" in refusal_of(size="9000x6000", pieces=6, min_wall=1000, knob_size=1)


@pytest.mark.thorough
def test_whimsies_that_leave_no_room_are_blamed():
    assert "Round the figures" in refusal_of(size="90x52", pieces=6, whimsies="text:HI@50%,50%,34", seed=2)


@pytest.mark.parametrize(
    ("design", "fabrication", "cause"),
    [
        ({}, {"picture": "engrave"}, "photo"),
        ({}, {"formats": "photo"}, "photo"),
        ({"size": 3000}, {"tray": True, "profiles": "prusa-mk4"}, "tray"),
        ({"engrave": "text:\U00012400"}, {}, "font has no"),
        ({"seed": 2}, {}, "different puzzle"),
    ],
)
def test_what_needs_no_design_is_refused_before_any(tmp_path, design, fabrication, cause):
    make(None, Design(grid="2x2", seed=1), Fabrication(formats="svg"), out=tmp_path)
    steps, out = [], tmp_path if "seed" in design else tmp_path / "new"
    with pytest.raises(JigsawError, match=cause):
        make(
            None,
            Design(pieces=600, **design),
            Fabrication(**fabrication),
            out=out,
            progress=lambda *step: steps.append(step),
        )
    assert not steps


def test_the_cause_is_told_while_a_remedy_is_tried():
    steps = []
    with pytest.raises(DesignError):
        Puzzle.create(None, Design(size="40x30", pieces=48, seed=1), progress=lambda step, *_: steps.append(step))
    assert "too small" in steps[0]
