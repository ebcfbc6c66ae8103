"""What the PDF writers share: a page in millimetres, curves and pictures."""

import io
import threading
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image
from reportlab import rl_config
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from jigsaw_fab.fabricate.nest.page import Page
from jigsaw_fab.fabricate.paper.photo_sheet import CUT_LINES, TEXT_SIZE, PhotoSheet
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_beziers

rl_config.useA85 = 0  # spelling pictures out in ASCII is slow and makes them a quarter larger

FONT = "Vera"  # it comes with ReportLab and is embedded, as print shops ask; Helvetica would not be
registerFont(TTFont(FONT, str(files("reportlab") / "fonts" / "Vera.ttf")))
BOLD = "VeraBd"
registerFont(TTFont(BOLD, str(files("reportlab") / "fonts" / "VeraBd.ttf")))

_JPEG_QUALITY = 95  # no loss shows in print


class _Canvas(Canvas):  # type: ignore[misc]
    _saving = threading.Lock()  # all documents read their letters from one open font

    def save(self) -> None:
        with self._saving:
            super().save()
        self._doc.__dict__.clear()  # it holds its pictures in a cycle, and sheets would pile up


def open_canvas(path: Path, width: float, height: float) -> Canvas:
    size = width * mm, height * mm
    canvas = _Canvas(str(path), pagesize=size, invariant=True, pdfVersion=(1, 6), initialFontName=FONT)
    canvas.setTitle(path.stem)
    canvas.setCreator("jigsaw-fab")
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.scale(mm, mm)
    return canvas


def set_boxes(canvas: Canvas, page: Page, bleed: float) -> None:
    left, bottom, right, top = page.trim
    bled = max(left - bleed, 0), max(bottom - bleed, 0), min(right + bleed, page.width), min(top + bleed, page.height)
    canvas.setTrimBox([side * mm for side in page.trim])
    canvas.setBleedBox([side * mm for side in bled])


def pdf_path(canvas: Canvas, *curves: Curve) -> PDFPathObject:
    path = canvas.beginPath()
    for curve in curves:
        path.moveTo(curve.start.real, curve.start.imag)
        for span in to_beziers(curve):
            (path.lineTo if len(span) == 2 else path.curveTo)(*span)
        if curve.closed:
            path.close()
    return path


def draw_overlay(canvas: Canvas, sheet: PhotoSheet) -> None:
    """All of a photo sheet but its picture."""
    for grey, width in CUT_LINES:
        canvas.setStrokeGray(grey)
        canvas.setLineWidth(width)
        for cut in sheet.cuts:
            canvas.drawPath(pdf_path(canvas, cut))
    for shape in sheet.shapes:
        canvas.drawPath(pdf_path(canvas, shape), stroke=0, fill=1)
    canvas.setFont(FONT, TEXT_SIZE)
    for caption in sheet.captions:
        canvas.saveState()
        canvas.translate(caption.middle.real, caption.middle.imag)
        canvas.rotate(np.angle(caption.heading, deg=True))
        canvas.drawCentredString(0, -TEXT_SIZE / 3, caption.text)
        canvas.restoreState()


class _Jpeg(ImageReader):  # type: ignore[misc]
    """ReportLab embeds a JPEG as it is, but would decode it only to name it by a digest of its pixels."""

    _dataA = None  # noqa: N815 (it has no alpha)

    def __init__(self, data: io.BytesIO) -> None:
        super().__init__(data)
        del self.jpeg_fh  # a method bound to itself: that cycle would keep the picture

    def jpeg_fh(self) -> io.BytesIO:
        return io.BytesIO(self.getRGBData())

    def getRGBData(self) -> bytes:  # noqa: N802
        return bytes(self.fp.getvalue())


def as_jpeg(image: Image.Image) -> ImageReader:
    data = io.BytesIO()
    image.save(data, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    data.seek(0)
    return _Jpeg(data)
