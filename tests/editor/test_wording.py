"""No message speaks command line on the page, or uses a word that a seller would not know."""

import ast
import re
from pathlib import Path

import pytest

import jigsaw_fab
from jigsaw_fab.editor.wording import on_page
from jigsaw_fab.messages import option_ref, typed_or_shown
from tests.editor.asking import add, ask_for, change

PACKAGE = Path(jigsaw_fab.__file__).parent
SYNTAX = re.compile(
    r"(?<![\w-])--[a-z]|\b(text|word):\S|@X|X,Y|\b(mixed|animals):\d|\\n|jigsaw-fab (make|export|calibrate|profiles)"
)
JARGON = re.compile(r"\b(twins?|walls?|seeds?|masks?|sierpi\w+|voronoi|usual|play|remedy|pitch)\b", re.IGNORECASE)
# These are about what was typed as a flag, about a file's inner keys, or about a real wall.
NEVER_SHOWN = ("cli/", "options/places.py", "options/keep_outs.py", "jobs/job_sheet.py", "solver/assemble/lenses.py")
PLAIN_ENGLISH = ("plain wall", "Mask the picture", "mask *{", "# Measured with", "Puzzle x, seed")
CONSTANTS = {"TEXT": "text:", "WORD": "word:"}


def rendered(node):
    """With a letter for whatever is only known when it runs."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.JoinedStr(values=parts):
            return "".join(map(rendered, parts))
        case ast.FormattedValue(value=value):
            return rendered(value)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return rendered(left) + rendered(right)
        case ast.Call(func=ast.Name(id="typed_or_shown"), args=arguments):
            return typed_or_shown(*map(rendered, arguments))
        case ast.Call(func=ast.Name(id="option_ref"), args=arguments):
            return option_ref(*map(rendered, arguments))
        case ast.Name(id=name):
            return CONSTANTS.get(name, "x")
    return "x"


def sentences(node):
    """All texts of several words, but for docstrings, patterns and the help of options, which is looked at as it is sent."""
    is_call = isinstance(node, ast.Call)
    name = getattr(node.func, "id", getattr(node.func, "attr", "")) if is_call else ""
    if (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)) or name in (
        "compile",
        "option",
        "_option",
        "sub",
    ):
        return
    if name == "typed_or_shown" or isinstance(node, ast.JoinedStr | ast.Constant):
        yield from [text] if " " in (text := rendered(node)) else []
    else:
        for child in ast.iter_child_nodes(node):
            yield from sentences(child)


def offences(texts):
    return [
        text
        for text in texts
        if (SYNTAX.search(text) or JARGON.search(text)) and not any(each in text for each in PLAIN_ENGLISH)
    ]


def test_no_message_in_the_source_would_offend():
    paths = [path for path in PACKAGE.rglob("*.py") if not path.relative_to(PACKAGE).as_posix().startswith(NEVER_SHOWN)]
    texts = [on_page(text) for path in paths for text in sentences(ast.parse(path.read_bytes()))]
    assert len(texts) > 800
    assert offences(texts) == []


def test_nor_would_the_page_or_its_fields(client):
    fields = [field for some in client.get("/api/choices").json["fields"].values() for field in some]
    texts = [field[key] for field in fields for key in ("label", "help", "otherwise", "group")]
    texts += [field["words"].get(name, name) for field in fields for name in field["choices"]]
    texts += re.findall(r">([^<]+)<", client.get("/").text)
    for script in (PACKAGE / "editor/static").rglob("*.js"):
        texts += re.findall(r'"([A-Z][^"\n]* [^"\n]*)"', script.read_text(encoding="utf-8"))
    assert offences(texts) == []


def test_nor_would_those_that_are_put_together_as_they_are_told(client):
    ask_for(client, size="90", pieces="12")
    refusals = [
        change(client, "add", 422, kind="theme", value="mixed", count=60),
        change(client, "add", 422, kind="theme", value="sea", count=900),
        change(client, "add", 422, kind="words", value="long " * 300),
        change(client, "add", 422, kind="letters", value="WILHELMINA"),
        ask_for(client, 422, pieces="900"),
    ]
    texts = [each["error"] for each in refusals] + ask_for(client, layout="board", size="")["notices"]
    assert offences(texts) == []


@pytest.mark.parametrize("words", ["Meet @ 5,6", "me@50%,50%,9", r"C:\new", "A ♥ B"])
def test_typed_words_are_engraved_as_they_are(client, workspace, words):
    moved = change(client, "arrange", id=add(client, "words", words), shift=[0, 9], scale=0.9)
    assert (moved["placed"][0]["text"], moved["placed"][0]["name"]) == (words, words)
    assert workspace.saved.engravings[0].middle == pytest.approx(150 + 109j, abs=1)


def test_typed_letters_are_cut_as_they_are(client):
    assert change(client, "arrange", id=add(client, "letters", "♥@1,2"), scale=1.05)["placed"][0]["text"] == "♥@1,2"


def test_there_is_one_limit_on_pieces(client):
    assert all("5,000" in ask_for(client, 422, pieces=count, size="3000")["error"] for count in ("6000", "200000"))
