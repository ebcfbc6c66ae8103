"""The photo sheet as PDF and as PNG, both at 1:1."""

import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream, PDFString, PDFZCompress
from reportlab.pdfgen.canvas import Canvas

from jigsaw_fab.artwork.photos.color import Press
from jigsaw_fab.fabricate.paper.photo_sheet import CUT_LINES, TEXT_SIZE, Caption, PhotoSheet
from jigsaw_fab.formats.pdf_canvas import as_jpeg, draw_overlay, open_canvas, set_boxes
from jigsaw_fab.formats.png import write_page_png
from jigsaw_fab.formats.table import Format
from jigsaw_fab.formats.tiles import write_tiles
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import flatten, to_xy

_FINER = 8  # shapes are drawn this much larger and scaled down, so that a mark is true to a part of a pixel
_CUT_FLATNESS = 0.03  # mm between a printed cut and its chords: under half a pixel


def _write(stem: Path, sheet: PhotoSheet) -> list[Path]:
    paths = [Path(f"{stem}.pdf"), Path(f"{stem}.png")]
    _write_pdf(paths[0], sheet)
    if paper := sheet.profile.paper:
        paths.insert(0, Path(f"{stem}-{paper}.pdf"))
        write_tiles(paths[0], sheet, paper)
    write_page_png(paths[-1], _with_overlay(sheet), sheet.page)
    return paths


def _write_pdf(path: Path, sheet: PhotoSheet) -> None:
    page, press = sheet.page, sheet.press
    canvas = open_canvas(path, page.width, page.height)
    set_boxes(canvas, page, sheet.profile.bleed)
    canvas.drawImage(as_jpeg(press.separate(sheet.image) if press else sheet.image), 0, 0, page.width, page.height)
    if press:
        _name_the_press(canvas, press)
    draw_overlay(canvas, sheet)
    canvas.save()


def _name_the_press(canvas: Canvas, press: Press) -> None:
    profile = PDFStream(PDFDictionary({"N": 4}), press.data, [PDFZCompress])
    intent = {"Type": PDFName("OutputIntent"), "S": PDFName("GTS_PDFX"), "DestOutputProfile": profile}
    catalogue = canvas._doc.Catalog
    catalogue.__NoDefault__ = [*catalogue.__NoDefault__, "OutputIntents"]
    catalogue.OutputIntents = PDFArray([PDFDictionary(intent | {"OutputConditionIdentifier": PDFString(press.name)})])


def _with_overlay(sheet: PhotoSheet) -> Image.Image:
    """It is drawn onto the sheet's own picture, which is too large to copy, so this comes last."""
    image = sheet.image
    density = image.width / sheet.page.width
    for grey, width in CUT_LINES:
        for cut in sheet.cuts:
            pixels = to_xy(flatten(cut, _CUT_FLATNESS).conj() * density + 1j * image.height)
            ImageDraw.Draw(image).line(pixels.ravel().tolist(), (255 * grey,) * 3, max(1, round(width * density)))
    for shape in sheet.shapes:
        _fill(image, shape, density)
    for caption in sheet.captions:
        _letter(image, caption, density)
    return image


def _fill(image: Image.Image, shape: Curve, density: float) -> None:
    pixels = to_xy(flatten(shape).conj() * density + 1j * image.height)
    corner = np.floor(pixels.min(axis=0)).astype(int)
    width, height = np.ceil(pixels.max(axis=0)).astype(int) + 1 - corner
    mask = Image.new("L", (_FINER * int(width), _FINER * int(height)))
    ImageDraw.Draw(mask).polygon((_FINER * (pixels - corner)).ravel().tolist(), fill=255)
    image.paste("black", tuple(corner.tolist()), mask.reduce(_FINER))


def _letter(image: Image.Image, caption: Caption, density: float) -> None:
    size = math.ceil(TEXT_SIZE * density)
    font = ImageFont.load_default(size)
    mask = Image.new("L", (math.ceil(font.getlength(caption.text)), 2 * size))
    ImageDraw.Draw(mask).text((0, size), caption.text, 255, font, anchor="lm")
    mask = mask.rotate(float(np.angle(caption.heading, deg=True)), expand=True)
    x, y = round(caption.middle.real * density), image.height - round(caption.middle.imag * density)
    image.paste("black", (x - mask.width // 2, y - mask.height // 2), mask)


FORMAT = Format(_write)
