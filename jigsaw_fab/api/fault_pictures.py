"""The file of a picture of faults. It is signed, so that `check` can replace its own and leave anyone else's."""

import hashlib
import io
import itertools
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from jigsaw_fab.errors import DrawingError, OutputError
from jigsaw_fab.fabricate.paper.faults import render_faults
from jigsaw_fab.files import exists, is_file
from jigsaw_fab.measure.survey import Fault
from jigsaw_fab.wording import mention

_SIGNATURE = "jigsaw-fab faults"  # a text chunk, with the digest of the pixels: an editor may keep the chunk
_MARGIN = 0.1  # of a drawing, round it on both sides together
_LARGEST_PX = 4000  # along the longer side of any that was ever written

# The first release did not sign its pictures.
_FIRST_SMALLEST_PX = 1599
_FIRST_LINE = 0x44  # of 255: the grey of its cuts, and the darkest in it


def signed_png(image: Image.Image) -> bytes:
    notes = PngImagePlugin.PngInfo()
    notes.add_text(_SIGNATURE, _digest(image))
    image.save(png := io.BytesIO(), "PNG", pnginfo=notes)
    return png.getvalue()


def marked_drawing(refusal: DrawingError) -> bytes:
    points = np.concatenate([line.points for line in refusal.lines])
    margin = _MARGIN * max(np.ptp(points.real), np.ptp(points.imag))
    faults = [Fault(kind, "", place) for kind, place in refusal.marks]
    return signed_png(render_faults(list(refusal.lines), faults, margin))


def with_picture_written(refusal: DrawingError, path: Path) -> DrawingError:
    """The same refusal, naming its picture. Another's file of that name stays."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    path = next(each for each in itertools.chain([path], numbered) if not exists(each) or _is_own(each))
    write_picture(path, refusal.picture)
    told = DrawingError(f"{refusal.unworded}\n{path} marks each place.", refusal.lines, refusal.marks)
    told.picture = refusal.picture
    return told


def require_replaceable(path: Path) -> None:
    if is_file(path) and path.stat().st_size and not _is_own(path):
        raise OutputError(
            f"This would overwrite {path}, which you have made or changed.\n"
            f"Choose another {mention('picture')}, or add {mention('force', True)}."
        )


def write_picture(path: Path, png: bytes) -> None:
    from jigsaw_fab.jobs.folder import write_whole  # it loads the generator, which a cut file does not need

    try:
        write_whole(path, png)
    except OutputError as error:
        raise OutputError(f"{error.unworded}\nChoose another {mention('picture')}.") from error


def _is_own(path: Path) -> bool:
    try:
        with PngImagePlugin.PngImageFile(path) as image:
            if image.mode != "RGB" or max(image.size) > _LARGEST_PX:
                return False
            return image.info.get(_SIGNATURE) == _digest(image) or _is_from_first_release(image)
    except (OSError, SyntaxError, ValueError):
        return False


def _is_from_first_release(image: Image.Image) -> bool:
    """Lines of one grey on white, and none of the notes that drawing programs add."""
    if image.info or max(image.size) < _FIRST_SMALLEST_PX:
        return False
    pixels = np.asarray(image)
    return bool(np.median(pixels) == 255 and pixels.max(axis=-1).min() == _FIRST_LINE)


def _digest(image: Image.Image) -> str:
    return hashlib.sha256(image.tobytes()).hexdigest()
