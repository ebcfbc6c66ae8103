"""A photo's subject: what is not clear in it, what stands on a plain ground, or else what the models find."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
import scipy
import shapely
from PIL import Image

from jigsaw_fab.artwork.photos.heads import Head
from jigsaw_fab.artwork.photos.photo import Photo
from jigsaw_fab.artwork.trace.any_ground import Subjects
from jigsaw_fab.artwork.trace.ink import traced
from jigsaw_fab.artwork.trace.plain_ground import is_crisp, on_plain_ground
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.curve import Flags
from jigsaw_fab.messages import option_ref, typed_or_shown
from jigsaw_fab.options.places import Point
from jigsaw_fab.progress import Progress

_PIXELS = 1000  # along the longer side
_GAP = 7  # pixels: a smaller break in a drawn line is closed
_SPECK = 0.02  # of the largest part
_SMALLEST = 0.01  # of the picture
_KEPT_OPEN = 0.02  # of the subject: a larger gap in it, as between two legs, is background
_POINTING = typed_or_shown(
    f"Point at it with {option_ref('outline', 'subject@X,Y')}", "Pick the subject by a click on it"
)


def subject_of(
    photo: Photo, point: Point | None, people: Callable[[], Sequence[Head]], progress: Progress
) -> shapely.Geometry:
    """In shares of the photo from its top left."""
    image = photo.image.convert("RGB")
    image.thumbnail((_PIXELS, _PIXELS))
    in_photo = None if point is None else point.within(*photo.image.size, option_ref("outline")) + 0.5 + 0.5j
    at = None if in_photo is None else in_photo * image.width / photo.image.width
    found = _without_models(photo, image, at)
    if found is None:
        subjects = Subjects(image, progress)
        found = _with_small_holes_filled(subjects.at([at]) if at else subjects.likeliest(people()))
    parts = shapely.get_parts(traced(scipy.ndimage.gaussian_filter(found.astype(np.float32), 1)))
    if (areas := shapely.area(parts)).sum() < _SMALLEST * found.size * (0.1 if at else 1):
        problem = "That point is on the background" if at else "No subject stands out from the photo's background"
        raise InputError(f"{problem}.\n{_POINTING}, or erase the background to transparency.", field="outline")
    area = shapely.MultiPolygon(list(parts[areas > _SPECK * areas.max()]))
    return shapely.transform(area, lambda xy: xy / image.size * (1, -1) + (0, 1))


def _without_models(photo: Photo, image: Image.Image, at: complex | None) -> Flags | None:
    """None in any doubt. Background that the subject encloses is part of it here, as an eye's white is."""
    pixels = np.asarray(image)
    rough = np.asarray(photo.alpha.resize(image.size)) > 127 if photo.alpha else None if at else on_plain_ground(pixels)
    if rough is None:
        return None
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_GAP, _GAP))
    whole = scipy.ndimage.binary_fill_holes(cv2.morphologyEx(rough.astype(np.uint8), cv2.MORPH_CLOSE, disc))
    if at:
        parts, count = scipy.ndimage.label(whole)
        own = parts[min(int(at.imag), image.height - 1), min(int(at.real), image.width - 1)]
        return parts == own if own and count > 1 else None
    return whole if photo.alpha or not whole.any() or is_crisp(whole, pixels) else None


def _with_small_holes_filled(found: Flags) -> Flags:
    holes, _ = scipy.ndimage.label(scipy.ndimage.binary_fill_holes(found) & ~found)
    return found | (np.bincount(holes.ravel()) < _KEPT_OPEN * found.sum())[holes] & (holes > 0)
