"""The quote. It has prices, and nothing of how they come about."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from PIL import Image

from jigsaw_fab.formats.paperwork.order import Offer, Order
from jigsaw_fab.formats.paperwork.page import CENTRE, GREY, HEADING, MARGIN, RIGHT, SMALL, TEXT, Page

# In millimetres.
_GAP, _PICTURE, _PRICE_COLUMN = 9, 100, 45
_TITLE, _TITLE_ROOM = 7, 18


def write_quote(path: Path, order: Order, picture: Image.Image, offers: Sequence[Offer]) -> None:
    page, today = Page(path, min(order.paper), max(order.paper)), date.today()
    room, right = page.width - 2 * MARGIN, page.width - MARGIN
    note = f"{today.day} {today:%B %Y}  ·  {order.reference}"
    level = page.letterhead(order.shop, "Quote", note) - _GAP
    if order.title:
        level = page.title(order.title, order.font, MARGIN, level, (room, _TITLE_ROOM), _TITLE, CENTRE) - _GAP / 1.5
    height = min(_PICTURE, room * picture.height / picture.width)
    page.picture(picture, MARGIN, level - height, room, height)
    level -= height + 1.5 * _GAP
    page.text("Your order" if len(offers) == 1 else "Your order, in one of these ways", MARGIN, level, SMALL, GREY)
    page.text("Price", right, level, SMALL, GREY, align=RIGHT)
    page.rule(level := level - SMALL)
    for offer in offers:
        details = "\n".join(offer.details)
        if level - 2 * _GAP - 1.5 * TEXT * len(page.lines(details, room - _PRICE_COLUMN, TEXT)) < MARGIN:
            page.turn()
            level = page.letterhead(order.shop, "Quote", note)
        page.text(offer.heading, MARGIN, level := level - _GAP, 1.2 * TEXT, is_bold=True)
        page.text(order.shop.money(offer.price), right, level, HEADING, align=RIGHT, is_bold=True)
        page.rule(level := page.paragraph(details, MARGIN, level - TEXT, room - _PRICE_COLUMN, grey=GREY) - TEXT)
    terms = "\n".join(["We start once you have approved the proof.", *order.warnings])
    page.paragraph(terms, MARGIN, level - TEXT, room, SMALL, GREY)
    page.canvas.save()
