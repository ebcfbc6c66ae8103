"""PDF cut file, for machines that are driven through a print driver; or a die maker's dieline."""

from pathlib import Path

from reportlab.lib.colors import CMYKColorSep
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import FILL_EVEN_ODD, Canvas

from jigsaw_fab.fabricate.cut.drawing import Drawing
from jigsaw_fab.formats.pdf_canvas import FONT, open_canvas, pdf_path, set_boxes
from jigsaw_fab.formats.table import one_file

_LABEL_SIZE = 2.0  # mm: it fits in the bleed
_LABEL_DROP = 1.2 * _LABEL_SIZE


def _write(path: Path, drawing: Drawing) -> None:
    canvas = open_canvas(path, drawing.page.width, drawing.page.height)
    (_draw_dieline if drawing.profile.can.stamps else _draw_layers)(canvas, drawing)
    canvas.save()


def _draw_layers(canvas: Canvas, drawing: Drawing) -> None:
    canvas.setLineJoin(1)
    if drawing.picture:
        canvas.drawImage(ImageReader(drawing.picture.convert("L")), 0, 0, drawing.page.width, drawing.page.height)
    for layer in drawing.layers:
        canvas.setLineWidth(layer.width)
        canvas.setStrokeColor(layer.color)
        canvas.setFillColor(layer.color)
        if layer.is_filled:
            canvas.drawPath(pdf_path(canvas, *layer.paths), stroke=0, fill=1, fillMode=FILL_EVEN_ODD)
        for curve in () if layer.is_filled else layer.paths:
            canvas.drawPath(pdf_path(canvas, curve))


def _draw_dieline(canvas: Canvas, drawing: Drawing) -> None:
    """The rules in one overprinting spot colour, with page boxes and the view named."""
    page, profile = drawing.page, drawing.profile
    set_boxes(canvas, page, profile.bleed)
    # A name in a PDF is UTF-8, and ReportLab writes each letter as one byte.
    ink = profile.spot_color.encode().decode("latin-1")
    canvas.setStrokeColor(CMYKColorSep(0, 1, 0, 0, spotName=ink))
    canvas.setFillColorCMYK(0, 0, 0, 1)  # for the caption: whatever is in the rules' ink gets cut
    canvas.setStrokeOverprint(True)
    canvas.setFillOverprint(True)
    canvas.setOverprintMask(True)
    canvas.setLineWidth(profile.stroke_width)
    for curve in drawing.cuts:
        canvas.drawPath(pdf_path(canvas, curve))
    view = "DIE VIEW: the mirror image of the print" if profile.mirror_cut else "PRINT VIEW: seen from the printed side"
    canvas.setFont(FONT, _LABEL_SIZE)
    canvas.drawString(page.trim[0], page.trim[1] - _LABEL_DROP, f"{view}. Scale 1:1.")


FORMAT = one_file(".pdf", _write, holds_picture=True)
