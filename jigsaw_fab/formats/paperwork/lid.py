"""A label for the lid: the title and the picture, and under them the warnings."""

import math
from pathlib import Path

import numpy as np
from reportlab.pdfbase.pdfmetrics import stringWidth

from jigsaw_fab.formats.paperwork.order import Order, measures_of
from jigsaw_fab.formats.paperwork.page import CAPITAL, CENTRE, GREY, LEADING, SMALL, TEXT, Page, turned_to_suit
from jigsaw_fab.formats.pdf_canvas import BOLD, FONT, pdf_path
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.messages import counted
from jigsaw_fab.options.units import MM_PER_INCH

_LABEL, _EDGE = (148, 105), 6  # mm: A6, which label paper comes in
_TITLE, _TITLE_ROOM = 6.5, 13  # mm: a capital's height at most, and all its lines
_FINE = 2.2  # mm of type
# As 16 CFR 1500.19 prescribes, and then as Annex V of Directive 2009/48/EC does.
_US_WARNING = ("WARNING:", "CHOKING HAZARD--Small parts", "Not for children under 3 yrs.")
_EU_WARNING = "Warning. Not suitable for children under 36 months. Small parts. Choking hazard."
# The least capitals of those three lines, for a lid of up to so many square inches. All are in inches.
_US_TYPE = {100: (5 / 32, 7 / 64, 3 / 32), 400: (1 / 4, 5 / 32, 7 / 64), math.inf: (1 / 2, 1 / 4, 5 / 32)}


def write_lid(path: Path, order: Order) -> None:
    """Even a puzzle of large pieces has the warning, since a knob that breaks off is a small part."""
    capitals = next(sizes for most, sizes in _US_TYPE.items() if order.lid_area <= most * MM_PER_INCH**2)
    sizes, market = [capital * MM_PER_INCH / CAPITAL for capital in capitals], order.shop.market
    needed = (market != "eu") * stringWidth(_US_WARNING[1], BOLD, sizes[1]) + 2 * _EDGE
    width, height = turned_to_suit(_LABEL, order.size)
    page = Page(path, *(side * max(needed / width, 1) for side in (width, height)))
    room, top, level = page.width - 2 * _EDGE, page.height - _EDGE, float(_EDGE)
    notes, beside = [*[_EU_WARNING] * (market != "us"), *(f"Warning. {each}" for each in order.warnings)], 0.0
    if market != "eu":
        used, level = _us_warning(page, sizes)
        beside = used + _EDGE if 2 * used < room else 0
    text, start = "\n".join(notes), _EDGE if beside else level + _FINE * bool(market != "eu")
    ceiling = start + LEADING * _FINE * len(page.lines(text, room - beside, _FINE))
    page.paragraph(text, _EDGE + beside, ceiling, room - beside, _FINE)
    page.rule(level := max(level, ceiling) + _FINE, _EDGE, page.width - _EDGE)
    facts = "  ·  ".join(filter(None, [counted(order.pieces, "piece"), measures_of(order.size), order.shop.name]))
    level += TEXT / 2 + LEADING * SMALL * len(page.lines(facts, room, SMALL))
    page.paragraph(facts, _EDGE, level, room, SMALL, GREY, CENTRE)
    if order.title:
        top = page.title(order.title, order.font, _EDGE, top, (room, _TITLE_ROOM), _TITLE, CENTRE) - TEXT
    page.picture(order.picture, _EDGE, level + TEXT / 2, room, top - level - TEXT / 2)
    page.canvas.save()


def _us_warning(page: Page, sizes: list[float]) -> tuple[float, float]:
    """In the lower left corner, after a triangle with an exclamation mark. Gives its width, and the level above it."""
    level, side = float(_EDGE), 1.1 * sizes[0]
    for line, size, font in zip(_US_WARNING[:0:-1], sizes[:0:-1], (FONT, BOLD), strict=True):
        page.text(line, _EDGE, level, size, 0, is_bold=font == BOLD)
        level += 1.25 * size
    corners = complex(_EDGE, level) + side * np.array([0, 1, np.exp(1j * np.pi / 3), 0])
    page.canvas.drawPath(pdf_path(page.canvas, Curve.through(corners)), stroke=0, fill=1)
    page.text("!", _EDGE + side / 2, level + 0.09 * side, 0.7 * side, 1, align=CENTRE, is_bold=True)
    page.text(_US_WARNING[0], _EDGE + 1.25 * side, level, sizes[0], 0, is_bold=True)
    return stringWidth(_US_WARNING[1], BOLD, sizes[1]), level + 0.87 * side
