"""What a maker can set out to make. A card gives good defaults, and names the few controls that matter for it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from jigsaw_fab.editor.choices import FIRST
from jigsaw_fab.editor.messages import Typed
from jigsaw_fab.options.design import SUBJECT, Request
from jigsaw_fab.options.keep_outs import FACES, PETS


class Card(NamedTuple):
    """Its picture is `static/cards/NAME.jpg`."""

    title: str
    about: str
    controls: tuple[str, ...] = ()  # options, and the page's own panels
    design: Mapping[str, Any] = {}
    of_drawing: Mapping[str, Any] = {}  # further design options, for when there are cuts of the maker's own
    making: Typed = {}  # noqa: RUF012 (a named tuple's default)
    words: str = ""  # to engrave
    prints: bool = False  # it is for a 3D printer
    needs: str = ""  # the option whose file it cannot do without
    view: str = "design"


_OF_A_PHOTO = ("photo", "spare", "size", "pieces")

CARDS = {
    "photo": Card(
        "A photo puzzle",
        "A classic cut that keeps off the faces",
        (*_OF_A_PHOTO, "zoom", "outline", "captions", "profiles"),
        {**FIRST, "spare": (FACES,)},
    ),
    "collage": Card(
        "A collage",
        "Up to thirty photos, in any shape",
        (*_OF_A_PHOTO, "outline", "captions", "profiles"),
        {"size": "360", "pieces": 150, "spare": (FACES,)},
    ),
    "pet": Card(
        "A pet",
        "Cut out in its own shape, with its eyes whole",
        ("photo", "subject", "spare", "size", "pieces", "outline", "profiles"),
        {"size": "300", "pieces": 50, "layout": "voronoi", "outline": SUBJECT, "spare": (PETS,)},
    ),
    "heirloom": Card(
        "An heirloom",
        "Branching pieces, with figures among them",
        (*_OF_A_PHOTO, "lock", "whimsies", "profiles"),
        {
            "size": "360",
            "pieces": 150,
            "layout": "voronoi",
            "lock": "coral",
            "whimsies": ("mixed:10",),
            "spare": (FACES,),
        },
    ),
    "map": Card(
        "A map",
        "A piece for each region, in a tray",
        ("cuts", "size", "pieces", "labels", "tray", "title", "profiles"),
        FIRST,
        of_drawing={"size": "300"},
        making={"labels": True, "tray": True},
        needs="cuts",
    ),
    "name": Card(
        "A name",
        "Letters that lift out of a board",
        ("names", "font", "size", "pegs", "whimsies", "profiles"),
        {"layout": "board", "whimsies": ("text:EMMA",)},
    ),
    "guest-book": Card(
        "A guest book",
        "A piece for each guest to sign",
        ("words", "font", "size", "pieces", "outline", "frame", "title", "profiles"),
        {"size": "360", "pieces": 24, "layout": "voronoi", "whimsies": ("heart@50%,50%,33%",)},
        words="Anna & Ben\n12 June",
    ),
    "gift": Card(
        "A boxed gift",
        "With a title on its lid, a proof and a price",
        (*_OF_A_PHOTO, "title", "font", "box", "profiles"),
        {"size": "280", "pieces": 100, "spare": (FACES,)},
        making={"box": True, "packaging": True},
    ),
    "magnets": Card(
        "Fridge magnets",
        "With a pocket for a magnet in each piece",
        (*_OF_A_PHOTO, "magnets", "profiles"),
        {"size": "150", "pieces": 20, "spare": (FACES,)},
        making={"magnets": "6x2"},
    ),
    "toddler": Card(
        "A toddler's tray",
        "A few large pieces, with pegs and guides",
        ("photo", "size", "pieces", "pegs", "title", "font", "profiles"),
        {"size": "200", "pieces": 9, "pegs": 6, "corner_radius": 8, "font": "rounded"},
        making={"tray": True},
    ),
    "favours": Card(
        "Favours",
        "A small puzzle for each name in a table",
        ("photo", "captions", "font", "size", "pieces", "table", "profiles"),
        {"size": "80x60", "pieces": 12, "font": "script"},
    ),
    "printed": Card(
        "A 3D-printed one",
        "With the photo on paper, in filament, or lit from behind",
        (*_OF_A_PHOTO, "picture", "colors", "profiles"),
        {"size": "180", "pieces": 48, "spare": (FACES,)},
        prints=True,
    ),
    "model": Card(
        "A terrain or a model",
        "Your own mountain or part, cut into pieces to print",
        ("model", "size", "height", "pieces", "colors", "profiles"),
        prints=True,
        needs="model",
    ),
    "lost-piece": Card("A lost piece", "For any puzzle, from a photo of the hole", view="replace"),
}

_UNCARDED = (*_OF_A_PHOTO, "layout", "lock", "outline", "profiles")  # for a puzzle that came from a file


def controls_for(card: Card | None, request: Request) -> list[str]:
    """With those for what the maker has chosen since."""
    controls = [
        *["cuts"] * bool(request.cuts),
        *["model"] * bool(request.model),
        *(card.controls if card else _UNCARDED),
    ]
    if request.has_subject_outline:
        controls.insert(1, "subject")
    return list(dict.fromkeys(controls))
