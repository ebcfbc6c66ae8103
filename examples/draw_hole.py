"""Draw examples/hole.jpg, a scan of a puzzle of balloons.jpg with a piece lost, and the picture of its repair.

Run it as `python examples/draw_hole.py`.
"""

import tempfile
from pathlib import Path

import cv2
import numpy as np
import shapely
from PIL import Image, ImageOps

from jigsaw_fab import Design, Fabrication, Puzzle, replace

HERE = Path(__file__).parent
PHOTO, HOLE, REPLACED = HERE / "balloons.jpg", HERE / "hole.jpg", HERE.parent / "docs/images/replaced.jpg"
DPI, FINE = 300, 2  # it is drawn so many times finer, for soft edges
DENSITY = FINE * DPI / 25.4  # pixels to a millimetre
PUZZLE, PIECES, SCAN = (240, 160), 96, (104, 78)  # mm, but for the count
LOST_AT, TURN = (0.45, 0.44), 3  # shares of the picture's width and height; degrees askew on the glass
CUT, BEVEL = 0.1, 0.25  # mm: the slit between two pieces, and the rim that the die pressed down
SHADOW_FALL, SHADOW_BLUR = (0.25, 0.7), 0.5  # mm
SHADOW, SHEEN = 0.45, 0.5  # shares of the light: that a shadow takes, and that a rim facing the lamp gains
PAPER, SLIT = (38, 160, 84), (52, 42, 36)
INK_GAIN, INK_LIFT = (0.9, 0.88, 0.84), (12, 11, 13)  # print is duller and warmer than the file
GRAIN, NOISE = 5.0, 1.5  # levels, of the paper and of the sensor
SUBPIXEL = 4  # bits
PANEL, GUTTER = 520, 12  # pixels: the height of the scan and of the result, side by side; and between them


def blurred(image: np.ndarray, millimetres: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), millimetres * DENSITY)


def scan_with_hole() -> Image.Image:
    random, size = np.random.default_rng(0), (round(SCAN[0] * DPI / 25.4) * FINE, round(SCAN[1] * DPI / 25.4) * FINE)
    puzzle = Puzzle.create(PHOTO, Design(pieces=PIECES, size="{}x{}".format(*PUZZLE), seed=1))
    pieces = shapely.transform([piece.polygon for piece in puzzle.pieces], lambda xy: xy * (1, -1) + (0, PUZZLE[1]))
    lost = pieces[shapely.distance(pieces, shapely.Point(np.multiply(LOST_AT, PUZZLE))).argmin()]
    to_scan = cv2.getRotationMatrix2D(lost.centroid.coords[0], TURN, DENSITY)
    to_scan[:, 2] += np.divide(size, 2) - lost.centroid.coords[0]

    def cover(polygons: np.ndarray) -> np.ndarray:
        rings = [shapely.get_coordinates(polygon.exterior) @ to_scan[:, :2].T + to_scan[:, 2] for polygon in polygons]
        corners = [np.int32(ring * 2**SUBPIXEL) for ring in rings]
        return cv2.fillPoly(np.zeros(size[::-1], np.float32), corners, 1, shift=SUBPIXEL)[..., None]

    picture = np.asarray(Image.open(PHOTO).convert("RGB"), np.float32)
    from_picture = to_scan * [PUZZLE[0] / picture.shape[1], PUZZLE[1] / picture.shape[0], 1]
    art = cv2.warpAffine(picture, from_picture, size, flags=cv2.INTER_CUBIC) * INK_GAIN + INK_LIFT
    # Filling takes in every pixel that an outline touches.
    faces, hole = cover(shapely.buffer(pieces[pieces != lost], -CUT / 2 - 0.5 / DENSITY)), cover([lost])
    height = blurred(faces, BEVEL)
    light = (0.6 + 0.4 * height + SHEEN * BEVEL * DENSITY * np.gradient(height, axis=0))[..., None]
    fall = np.rint(np.multiply(SHADOW_FALL[::-1], DENSITY)).astype(int)
    shade = 1 - SHADOW * np.roll(blurred(1 - hole, SHADOW_BLUR), fall, (0, 1))[..., None]
    fibres = blurred(random.standard_normal(size[::-1]), CUT)[..., None]
    paper = (PAPER + GRAIN / 2 * fibres / fibres.std()) * shade
    fine = np.where(faces, art * light, np.where(hole, paper, SLIT))
    scan = cv2.GaussianBlur(cv2.resize(fine, None, None, 1 / FINE, 1 / FINE, cv2.INTER_AREA), (0, 0), 0.6)
    scan += random.normal(0, NOISE, scan.shape)
    return Image.fromarray(scan.clip(0, 255).astype(np.uint8))


def before_and_after() -> Image.Image:
    with tempfile.TemporaryDirectory() as out:
        made = replace(HOLE, Fabrication(thickness=2), photo=PHOTO, out=out)
        before, after = (
            ImageOps.contain(Image.open(path), (2 * PANEL, PANEL), Image.Resampling.LANCZOS)
            for path in (HOLE, made.picture)
        )
    sheet = Image.new("RGB", (before.width + GUTTER + after.width, PANEL), "white")
    sheet.paste(before)
    sheet.paste(after, (before.width + GUTTER, 0))
    return sheet


def main() -> None:
    scan_with_hole().save(HOLE, quality=82, dpi=(DPI, DPI), optimize=True)
    before_and_after().save(REPLACED, quality=82, optimize=True)


if __name__ == "__main__":
    main()
