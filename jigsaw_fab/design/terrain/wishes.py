"""What `--spare` asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import shapely

from jigsaw_fab.artwork.photos.photo import Photo
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.options.spared import FACES, Circle, is_faces, parse_circle
from jigsaw_fab.wording import mention

if TYPE_CHECKING:
    from jigsaw_fab.artwork.photos.faces import Face


@dataclass(frozen=True)
class Wishes:
    faces: "tuple[Face, ...] | None" = None  # None if they were not asked for
    circles: tuple[Circle, ...] = ()
    masks: tuple[shapely.Polygon, ...] = ()  # in fractions of the photo from its top left; without one, of the puzzle


def read_wishes(entries: Sequence[str], files: Mapping[str, bytes], photo: Photo | None) -> Wishes:
    faces, circles, masks = None, [], []
    for entry in entries:
        circle = None if entry in files else parse_circle(entry, mention("spare"))
        if (is_faces(entry) or (circle and circle.on_photo)) and not photo:
            raise InputError(f"{mention('spare', entry)} needs a photo.")
        if is_faces(entry) and photo:
            faces = _faces_in(photo)
        elif circle:
            circles.append(circle)
        elif entry in files:
            from jigsaw_fab.artwork.drawings.masks import masked  # OpenCV is slow to load

            masks += polygons_of(masked(files[entry], entry, photo.aspect if photo else None))
        else:
            raise InputError(f"{mention('spare')} '{entry}' is not known. Give {FACES}, X,Y,SIZE, or a mask.")
    return Wishes(faces, tuple(circles), tuple(masks))


def _faces_in(photo: Photo) -> "tuple[Face, ...]":
    from jigsaw_fab.artwork.photos.faces import find_faces

    return find_faces(photo.image)
