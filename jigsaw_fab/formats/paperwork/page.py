"""A page with type and pictures on it. Lengths are millimetres from its lower left, and so are the sizes of type."""

from pathlib import Path

import shapely
from PIL import Image
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase.pdfmetrics import getFont, stringWidth

from jigsaw_fab.artwork.compose.pages import decode_picture
from jigsaw_fab.artwork.fonts import Font, any_font_for
from jigsaw_fab.artwork.letters import letter_shapes
from jigsaw_fab.fabricate.names import title_in
from jigsaw_fab.formats.pdf_canvas import BOLD, FONT, as_jpeg, open_canvas, pdf_path
from jigsaw_fab.geometry.areas import fitting_scale, polygons_of, sides_of, transformed
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_points
from jigsaw_fab.machines.shop import Shop

MARGIN, HEADING, TEXT, SMALL = 16, 5.2, 3.2, 2.5
LEADING = 1.4  # of the size of the type
CAPITAL = 0.729  # the same, of a capital's height
INK, GREY, _RULE = 0.1, 0.4, 0.8
LEFT, CENTRE, RIGHT = 0, 0.5, 1
_LOGO, _LOGO_PX = (45, 15), 900
_UNSEEN = 3  # a PDF's mode for text that can only be searched for


class Page:
    def __init__(self, path: Path, width: float, height: float) -> None:
        self.canvas, self.width, self.height = open_canvas(path, width, height), width, height

    def turn(self) -> None:
        self.canvas.showPage()
        self.canvas.scale(mm, mm)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = TEXT,
        grey: float = INK,
        *,
        align: float = LEFT,
        is_bold: bool = False,
    ) -> None:
        """On one line. What the page's own type lacks is drawn in a font that has it."""
        font = BOLD if is_bold else FONT
        self.canvas.setFillGray(grey)
        if all(ord(letter) in getFont(font).face.charToGlyph for letter in text):
            self.canvas.setFont(font, size)
            self.canvas.drawString(x - align * stringWidth(text, font, size), y, text)
        else:
            letters = letter_shapes(text, any_font_for(text, Font()) or Font())
            line = transformed(shapely.union_all(letters), 0, CAPITAL * size)
            self._drawn(text, transformed(line, complex(x - align * line.bounds[2], y)))

    def lines(self, text: str, width: float, size: float) -> list[str]:
        return list(simpleSplit(text, FONT, size, width))

    def paragraph(
        self, text: str, x: float, top: float, width: float, size: float = TEXT, grey: float = INK, align: float = LEFT
    ) -> float:
        """Gives the level under it."""
        for line in self.lines(text, width, size):
            self.text(line, x + align * width, top - size, size, grey, align=align)
            top -= LEADING * size
        return top

    def title(
        self,
        text: str,
        font: Font,
        x: float,
        top: float,
        room: tuple[float, float],
        tallest: float,
        align: float = LEFT,
    ) -> float:
        """In the puzzle's own font. Gives the level under it."""
        area = title_in(text, font, *room, tallest).area
        width, height = sides_of(area)
        self.canvas.setFillGray(INK)
        self._drawn(text, transformed(area, complex(x + align * (room[0] - width) + width / 2, top - height / 2)))
        return top - height

    def picture(self, image: Image.Image, left: float, bottom: float, width: float, height: float) -> None:
        self.canvas.drawImage(as_jpeg(image), left, bottom, width, height, preserveAspectRatio=True)

    def rule(self, y: float, left: float = MARGIN, right: float | None = None, grey: float = _RULE) -> None:
        self.canvas.setStrokeGray(grey)
        self.canvas.setLineWidth(0.2)
        self.canvas.line(left, y, right or self.width - MARGIN, y)

    def letterhead(self, shop: Shop, kind: str, note: str) -> float:
        """The shop on the left, and what this is on the right. Gives the level under it."""
        top, left, right = self.height - MARGIN, float(MARGIN), self.width - MARGIN
        self.text(kind, right, top - CAPITAL * 1.3 * HEADING, 1.3 * HEADING, align=RIGHT, is_bold=True)
        self.text(note, right, top - 2 * HEADING, SMALL, GREY, align=RIGHT)
        if shop.logo_data:
            logo = decode_picture(shop.logo_data, shop.logo, _LOGO_PX).image.convert("RGB")
            logo.thumbnail((_LOGO_PX, _LOGO_PX))
            width, height = (side * fitting_scale(*logo.size, _LOGO) for side in logo.size)
            self.canvas.drawImage(ImageReader(logo), left, top - height, width, height)
            left += width + TEXT * 1.5
        room = right - left - stringWidth(note, FONT, SMALL) - HEADING
        size = min(HEADING, room / max(stringWidth(shop.name, BOLD, 1), 1))
        self.text(shop.name.replace("\n", " "), left, top - CAPITAL * HEADING, size, is_bold=True)
        level = self.paragraph(shop.contact, left, top - 1.1 * HEADING, room, SMALL, GREY)
        self.rule(level := min(level, top - _LOGO[1]) - TEXT)
        return level

    def _drawn(self, text: str, area: shapely.Geometry) -> None:
        loops = (Curve.through(to_points(ring)) for ring in shapely.get_rings(polygons_of(area)))
        self.canvas.drawPath(pdf_path(self.canvas, *loops), stroke=0, fill=1)
        self.canvas.saveState()
        self.canvas.setFont(FONT, SMALL)
        self.canvas.drawString(*area.bounds[:2], " ".join(text.split()), mode=_UNSEEN)
        self.canvas.restoreState()


def turned_to_suit(page: tuple[float, float], size: tuple[float, float]) -> tuple[float, float]:
    return (max(page), min(page)) if size[0] >= size[1] else (min(page), max(page))
