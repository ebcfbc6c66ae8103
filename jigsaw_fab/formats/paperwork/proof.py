"""The proof, for the customer to approve; and the poster, to solve from."""

import math
from collections.abc import Mapping
from pathlib import Path

from PIL import Image

from jigsaw_fab.formats.paperwork.order import Order
from jigsaw_fab.formats.paperwork.page import CENTRE, GREY, MARGIN, SMALL, TEXT, Page, turned_to_suit
from jigsaw_fab.formats.pdf_canvas import as_jpeg
from jigsaw_fab.geometry.areas import fitting_scale
from jigsaw_fab.messages import counted
from jigsaw_fab.options.units import show_size

# In millimetres.
_POSTER_MARGIN, _GAP = 10, 6
_TITLE, _TITLE_ROOM = 5.5, 12
_FOOT, _SIGNING = 22, 70  # high, and long
_CHECKING = (
    "The lines show the cuts. Please check the crop, the faces and the spelling. "
    "Colours will differ a little from a screen's."
)


def write_poster(path: Path, order: Order) -> None:
    """At the puzzle's true size, so that a piece can be laid on it."""
    page = Page(path, *(side + 2 * _POSTER_MARGIN for side in order.size))
    page.canvas.drawImage(as_jpeg(order.picture), _POSTER_MARGIN, _POSTER_MARGIN, *order.size)
    facts = [" ".join(order.title.split()), counted(order.pieces, "piece"), show_size(*order.size)]
    page.text(", ".join(filter(None, facts)), _POSTER_MARGIN, _POSTER_MARGIN / 2, SMALL, GREY)
    page.canvas.save()


def write_proof(path: Path, order: Order, views: Mapping[str, Image.Image]) -> None:
    """The first of the views has a page to itself, and the others share one."""
    page, (front, *others) = Page(path, *turned_to_suit(order.paper, order.size)), views
    room = page.width - 2 * MARGIN
    top = page.letterhead(order.shop, "Proof", f"Puzzle {order.reference}") - _GAP
    if order.title:
        top = page.title(order.title, order.font, MARGIN, top, (room, _TITLE_ROOM), _TITLE, CENTRE) - _GAP
    bottom = MARGIN + _FOOT + TEXT * len(page.lines(order.facts, room, TEXT))
    page.picture(views[front], MARGIN, bottom + TEXT, room, top - bottom - TEXT)
    level = page.paragraph(order.facts, MARGIN, bottom, room, align=CENTRE)
    page.paragraph(_CHECKING, MARGIN, level - 1, room, SMALL, GREY, CENTRE)
    for left, words in ((MARGIN, "Approved by"), (page.width - MARGIN - _SIGNING, "Date")):
        page.rule(MARGIN, left, left + _SIGNING, GREY)
        page.text(words, left, MARGIN - 1.3 * SMALL, SMALL, GREY)
    if others:
        page.turn()
        top = page.letterhead(order.shop, "Proof", f"Puzzle {order.reference}") - _GAP
        _side_by_side(page, {name: views[name] for name in others}, top)
    page.canvas.save()


def _side_by_side(page: Page, views: Mapping[str, Image.Image], top: float) -> None:
    def cell(columns: int) -> tuple[float, float]:
        return (page.width - 2 * MARGIN + _GAP) / columns, (top - MARGIN + _GAP) / math.ceil(len(views) / columns)

    columns = max(
        range(1, len(views) + 1),
        key=lambda count: sum(fitting_scale(*each.size, cell(count)) for each in views.values()),
    )
    width, height = cell(columns)
    for index, (name, image) in enumerate(views.items()):
        row, column = divmod(index, columns)
        unfilled = max((row + 1) * columns - len(views), 0)
        left, room = MARGIN + (column + unfilled / 2) * width, (width - _GAP, height - 2 * _GAP)
        high = image.height * fitting_scale(*image.size, room)
        bottom = top - row * height - (room[1] + high) / 2
        page.picture(image, left, bottom, room[0], high)
        page.text(name, left + room[0] / 2, bottom - _GAP, grey=GREY, align=CENTRE)
