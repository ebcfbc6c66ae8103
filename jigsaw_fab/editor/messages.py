"""What the page may ask for. Nothing here can name a file on this machine."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from jigsaw_fab.errors import InputError
from jigsaw_fab.options.declaration import Option, declared
from jigsaw_fab.options.design import LONGEST_SIDE
from jigsaw_fab.options.values import WholeNumber

_Coordinate = Annotated[float, Field(ge=-10 * LONGEST_SIDE, le=10 * LONGEST_SIDE)]
Point = tuple[_Coordinate, _Coordinate]
PIECES = WholeNumber(2, 5000)  # a page draws more too slowly
_Text = Annotated[str, Field(max_length=400)]
Typed = dict[str, bool | int | float | _Text | Annotated[list[_Text], Field(max_length=100)] | None]
"""Options as they are typed. An empty one has its default."""


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class FormMessage(_Message):
    values: Typed = {}


def page_options(record: type) -> dict[str, Option]:
    return {name: replace(each, type=PIECES) if name == "pieces" else each for name, each in declared(record).items()}


def option_values(record: type, typed: Typed) -> dict[str, Any]:
    """As a program would give them. The name of a file is then looked up among those that were uploaded."""
    options = page_options(record)
    for name in typed.keys() - options.keys():
        raise InputError(f"There is no option '{name}'.")
    return {name: options[name].typed(value) for name, value in typed.items()}


class ProfileMessage(_Message):
    name: _Text
    replaces: _Text = ""  # the one of the maker's own that was opened
    text: str = Field(max_length=100_000)
    values: dict[str, _Text] = {}  # keys to set in that text
    opening: _Text = ""  # what was measured on the test pieces
    best_gap: _Text = ""
    drawn_for: _Text = ""  # the kerf that those were drawn for
    was_tested: bool = False  # so that is on record, and not only taken to be the machine's own


class PrintMessage(_Message):
    paper: _Text
    cuts: bool


class EditMessage(_Message):
    """Places are in the puzzle's millimetres, with y up."""

    action: Literal["flip", "redraw", "merge", "split", "corner", "move-cell", "add-cell", "remove-cell"]
    at: Point = (0, 0)
    to: Point = (0, 0)
    stroke: list[Point] = Field([], max_length=5000)


class CropMessage(_Message):
    at: Point
    to: Point


class PhotoMessage(_Message):
    name: _Text = ""  # of one in a collage


class SubjectMessage(_Message):
    action: Literal["pick", "add", "remove"]
    stroke: list[Point] = Field(min_length=1, max_length=5000)
    radius: float = Field(1, gt=0, le=LONGEST_SIDE)


class CardMessage(_Message):
    card: _Text


class AsideMessage(_Message):
    option: _Text
    entry: str = ""


class VariationMessage(_Message):
    turn: int = Field(ge=0, le=10_000)
    index: int = Field(ge=0)


_Words = Annotated[str, Field(max_length=10_000)]  # the product's own limits are lower, and are told in its words


class AddMessage(_Message):
    """`letters` are cut out one by one, a `word` in one piece, and `words` are engraved."""

    kind: Literal["figure", "theme", "letters", "word", "words", "logo", "caption"]
    value: _Words  # the name of a figure, a theme or an upload; or else the text itself
    count: int = Field(default=1, ge=1, le=1000)  # of a theme
    at: Point | None = None
    on_back: bool = False


class ArrangeMessage(_Message):
    """A shift and a turn are as they are seen from the front."""

    id: _Text
    action: Literal["move", "level", "retype", "remove"] = "move"
    shift: Point = (0, 0)
    turn: float = Field(0, ge=-360, le=360)
    scale: float = Field(1, gt=0, le=10)
    text: _Words = ""


class SpareMessage(_Message):
    action: Literal["faces", "no-faces", "pets", "no-pets", "place", "no-places"]
    at: Point = (0, 0)
    radius: float = Field(0, ge=0, le=LONGEST_SIDE)  # 0 for a click, which also takes a place away


class _Outline(_Message):
    """In the photo's pixels."""

    points: list[Point] = Field(min_length=32, max_length=50_000)
    size: float = Field(ge=10, le=LONGEST_SIDE)
    shift: Point
    flaw: _Text | None
    doubts: tuple[_Text, ...]
    is_piece: bool


class OutlinesMessage(_Message):
    outlines: list[_Outline] = Field([], max_length=100)
    pull: tuple[Point, Point] | None = None
