import io
import sys
import unicodedata
from pathlib import Path

import matplotlib
import pytest
import shapely
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from jigsaw_fab.artwork.figures.figure import load_figure
from jigsaw_fab.artwork.fonts import Font
from jigsaw_fab.artwork.letters import letter_shapes, runs_of
from jigsaw_fab.errors import InputError, UnavailableError

CAPITAL = 730
# Each glyph is a box: its character, its left, bottom, right and top, and its advance. Its top tells which it is.
GLYPHS = {
    ".notdef": (None, (0, 0, 9, 9), 500),
    "space": (" ", None, 300),
    "A": ("A", (0, 0, 500, 700), 500),
    "B": ("B", (0, 0, 500, 710), 500),
    "AB": (None, (0, 0, 900, 715), 900),
    "one": ("1", (50, 0, 450, 610), 500),
    "two": ("2", (50, 0, 450, 620), 500),
    "alef": ("א", (50, 0, 450, 510), 500),
    "bet": ("ב", (50, 0, 450, 520), 500),
    "beh": ("ب", (50, 0, 450, 300), 500),
    "beh.init": (None, (0, 0, 450, 310), 500),
    "beh.medi": (None, (0, 0, 500, 320), 500),
    "beh.fina": (None, (50, 0, 500, 330), 500),
    "ring": ("\u030a", (-50, 0, 50, 100), 0),
    "blank": ("C", None, 500),
}
FEATURES = """
languagesystem DFLT dflt; languagesystem latn dflt; languagesystem arab dflt;
markClass ring <anchor 0 0> @above;
feature init { sub beh by beh.init; } init;
feature medi { sub beh by beh.medi; } medi;
feature fina { sub beh by beh.fina; } fina;
feature liga { sub A B by AB; } liga;
feature mark { pos base A <anchor 250 800> mark @above; } mark;
"""


def box_font(flavor=None):
    builder, drawn = FontBuilder(1000), {}
    for name, (_, box, _) in GLYPHS.items():
        pen = TTGlyphPen(None)
        if box:
            first, *others = shapely.box(*box, ccw=False).exterior.coords[:-1]
            pen.moveTo(first)
            for corner in others:
                pen.lineTo(corner)
            pen.closePath()
        drawn[name] = pen.glyph()
    builder.setupGlyphOrder(list(GLYPHS))
    builder.setupCharacterMap({ord(letter): name for name, (letter, _, _) in GLYPHS.items() if letter})
    builder.setupGlyf(drawn)
    builder.setupHorizontalMetrics({name: (step, box[0] if box else 0) for name, (_, box, step) in GLYPHS.items()})
    builder.setupHorizontalHeader()
    builder.setupPost()
    builder.addOpenTypeFeatures(FEATURES)
    builder.font.flavor = flavor
    builder.save(data := io.BytesIO())
    return data.getvalue()


def shapes(text, flavor=None):
    return load_figure(f"text:{text}", {"boxes.ttf": box_font(flavor)}, "boxes.ttf").shapes


def tops(text, flavor=None):
    return [0 if shape.is_empty else round(shape.bounds[3] * CAPITAL) for shape in shapes(text, flavor)]


@pytest.mark.parametrize(
    ("text", "from_the_left"),
    [
        ("AB", [700, 710]),
        ("אב", [520, 510]),
        ("אב 12", [610, 620, 0, 520, 510]),
        ("A אב B", [700, 0, 520, 510, 0, 710]),
        ("א AB ב", [520, 0, 700, 710, 0, 510]),
        ("A\tB", [700, 0, 710]),
        ("\u200fאב\u200e", [520, 510]),
        ("بب ب", [300, 0, 330]),
        ("ب\u200cب", [300, 300]),
    ],
)
def test_letters_stand_in_the_order_of_their_script(text, from_the_left):
    assert tops(text) == from_the_left


def test_joined_letters_take_their_forms_and_are_one_piece():
    [word] = shapes("ببب")
    assert word.geom_type == "Polygon"
    heights = [(word & shapely.box(x / CAPITAL, 0, (x + 1) / CAPITAL, 9)).bounds[3] for x in (250, 750, 1250)]
    assert [round(height * CAPITAL) for height in heights] == [330, 320, 310]


def test_a_mark_sits_on_its_letter():
    letter, _ = letter_shapes("ÅB", Font(box_font(), "boxes.ttf"))
    ring = min(letter.geoms, key=lambda part: part.area)
    assert [round(side * CAPITAL) for side in ring.bounds] == [200, 800, 300, 900]


@pytest.mark.parametrize("font", ["plain", "rounded", "serif", "script"])
def test_dots_and_accents_are_part_of_their_letters_and_a_heart_is_at_hand(font):
    letters = load_figure("text:iéöñ♥", {}, font).shapes
    assert [letter.geom_type for letter in letters] == ["Polygon"] * (1 if font == "script" else 5)


def test_a_script_word_is_one_piece_with_no_bar():
    [word] = load_figure("word:Emma", {}, "script").shapes
    left, bottom, right, _ = word.bounds
    assert word.geom_type == "Polygon"
    assert (word & shapely.LineString([(left, bottom + 0.02), (right, bottom + 0.02)])).length < (right - left) / 2


def test_composed_and_decomposed_text_are_alike():
    composed, decomposed = (load_figure("text:" + unicodedata.normalize(form, "Zoë")) for form in ("NFC", "NFD"))
    assert (composed.name, composed.shapes) == (decomposed.name, decomposed.shapes)


def test_a_web_font_is_read():
    assert tops("AB", "woff") == [700, 710]


def test_each_script_is_shaped_by_its_own_rules():
    assert [(run.length, run.script) for run in runs_of("1 Ann & มิ้น")] == [(8, "Latn"), (4, "Thai")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A\nB", 'line break.*\n.*whimsies="text:A" and whimsies="text:B"'),
        ("AZ", r"no 'Z' \(U\+005A\)"),
        ("AC", "no outline for 'C'"),
        ("\u200d", "from 1 to 40 letters"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        shapes(text)


@pytest.mark.parametrize("length", [0, 11, 200])
def test_a_font_that_is_cut_short_is_refused(length):
    with pytest.raises(InputError, match="cannot be read"):
        load_figure("text:A", {"a.ttf": box_font()[:length]}, "a.ttf")


def test_without_harfbuzz_letters_say_what_they_need(monkeypatch):
    monkeypatch.setitem(sys.modules, "uharfbuzz", None)
    with pytest.raises(UnavailableError, match="pip install uharfbuzz"):
        load_figure("text:A")


def test_a_pair_of_brackets_goes_with_what_it_follows():
    text = "אב Dan (2027)!"
    assert [text[run.start : run.start + run.length] for run in runs_of(text)][:3] == ["!", "Dan (2027)", "אב "]


@pytest.mark.parametrize("name", ["DejaVuSerif-Bold", "STIXGeneralBol", "cmtt10"])
def test_a_capital_is_as_high_as_asked_in_any_font(name):
    data = (Path(matplotlib.get_data_path()) / f"fonts/ttf/{name}.ttf").read_bytes()
    assert load_figure("text:E", {"font": data}, "font").shapes[0].bounds[3] == pytest.approx(1, abs=0.012)
