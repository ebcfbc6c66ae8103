"""A picture of the cuts with their faults circled. It is signed, so that `check` replaces its own and no other."""

import hashlib
import io
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, PngImagePlugin

from jigsaw_fab.errors import DrawingError, InputError, OutlineError, OutputError
from jigsaw_fab.fabricate.paper.pixels import FINER, in_pixels, usual_longest_px
from jigsaw_fab.files import exists, is_file
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.measure.survey import Fault
from jigsaw_fab.messages import option_ref
from jigsaw_fab.storage.commit import write_whole

_FAULTS = "faults.png"
_FAULT_COLORS = {
    **dict.fromkeys(("crossing", "crumb"), "#d7191c"),
    **dict.fromkeys(("wall", "sliver", "reach"), "#e66101"),
    "twins": "#7b3294",
}
_OTHER_FAULT_COLOR, _LINE_COLOR = "#2c7bb6", "#444444"

# In fine pixels.
_LINE, _RING_LINE, _RING_RADIUS, _NAME_SIZE, _HALO = 3, 6, 44, 28, 4
# How far below its fault a name is. Kinds that often share a place get different rows.
_NAME_DROPS, _USUAL_DROP = {"crossing": -60, "crumb": -60, "twins": -60, "doubled": -60, "loose": 86}, 60

_SIGNATURE = "jigsaw-fab faults"  # a text chunk, with the digest of the pixels: an editor may keep the chunk
_MARGIN = 0.1  # of a drawing, round it on both sides together
_LARGEST_PX = 4000  # along the longer side of any that was ever written


def faults_png(lines: list[Curve], faults: list[Fault], pitch: float) -> bytes:
    """The cuts on white, with a named circle at each fault."""
    points = np.concatenate([line.points for line in lines])
    corner = complex(points.real.min(), points.imag.min()) - pitch * (1 + 1j) / 2
    width, height = np.ptp(points.real) + pitch, np.ptp(points.imag) + pitch
    longest = max(width, height)
    density = FINER * usual_longest_px(longest, pitch) / longest
    image = Image.new("RGB", (int(width * density), int(height * density)), "white")
    draw = ImageDraw.Draw(image)
    for line in in_pixels([line.placed(-corner) for line in lines], density, image.height):
        draw.line(line, _LINE_COLOR, _LINE)
    for fault in faults:
        x, y = (fault.place - corner).real * density, image.height - (fault.place - corner).imag * density
        color = _FAULT_COLORS.get(fault.kind, _OTHER_FAULT_COLOR)
        draw.circle((x, y), _RING_RADIUS, outline=color, width=_RING_LINE)
        at = x, y + _NAME_DROPS.get(fault.kind, _USUAL_DROP)
        draw.text(at, fault.kind, color, anchor="mm", font_size=_NAME_SIZE, stroke_width=_HALO, stroke_fill="white")
    return _signed_png(image.reduce(FINER))


def _signed_png(image: Image.Image) -> bytes:
    notes = PngImagePlugin.PngInfo()
    notes.add_text(_SIGNATURE, _digest(image))
    image.save(png := io.BytesIO(), "PNG", pnginfo=notes)
    return png.getvalue()


def marked_drawing(refusal: DrawingError) -> bytes:
    points = np.concatenate([line.points for line in refusal.lines])
    margin = _MARGIN * max(np.ptp(points.real), np.ptp(points.imag))
    faults = [Fault(kind, "", place) for kind, place in refusal.marks]
    return faults_png(list(refusal.lines), faults, margin)


@contextmanager
def faults_shown(folder: Path, *, is_named: bool) -> Iterator[None]:
    """Writes the picture of a refusal that has one. Once the fault is mended, that picture goes."""
    try:
        yield
    except (DrawingError, OutlineError) as refusal:
        raise _with_picture_written(refusal, folder, is_named=is_named) from None
    if _is_own(folder / _FAULTS):
        (folder / _FAULTS).unlink()


def _with_picture_written(refusal: DrawingError | OutlineError, folder: Path, *, is_named: bool) -> InputError:
    """The same refusal, naming its picture. Another's file stays, and a folder that was not named stays fresh."""
    path = folder / _FAULTS if is_named else folder.with_name(f"{folder.name}-{_FAULTS}")
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    path = next(each for each in itertools.chain([path], numbered) if not exists(each) or _is_own(each))
    message = f"{refusal.template}\n{path} marks each place."
    if isinstance(refusal, DrawingError):
        write_picture(path, marked_drawing(refusal))
        return DrawingError(message, refusal.lines, refusal.marks)
    write_picture(path, _signed_png(refusal.picture))
    return OutlineError(message, refusal.picture, refusal.sightings)


def require_replaceable(path: Path) -> None:
    if is_file(path) and path.stat().st_size and not _is_own(path):
        raise OutputError(
            f"This would overwrite {path}, which you have made or changed.\n"
            f"Choose another {option_ref('picture')}, or add {option_ref('force', True)}."
        )


def write_picture(path: Path, png: bytes) -> None:
    try:
        write_whole(path, png)
    except OutputError as error:
        raise OutputError(f"{error.template}\nChoose another {option_ref('picture')}.") from error


def _is_own(path: Path) -> bool:
    try:
        with PngImagePlugin.PngImageFile(path) as image:
            if image.mode != "RGB" or max(image.size) > _LARGEST_PX:
                return False
            return image.info.get(_SIGNATURE) == _digest(image)
    except (OSError, SyntaxError, ValueError):
        return False


def _digest(image: Image.Image) -> str:
    return hashlib.sha256(image.tobytes()).hexdigest()
