"""What has been found in photos. A saved puzzle keeps it, so that no model is needed again for the same question."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import shapely
from PIL import Image

from jigsaw_fab.artwork.photos.heads import Head
from jigsaw_fab.artwork.photos.photo import Photo
from jigsaw_fab.errors import UnavailableError
from jigsaw_fab.options.keep_outs import FACES
from jigsaw_fab.options.places import Point
from jigsaw_fab.progress import Progress, silent

Found = Mapping[str, tuple[tuple[shapely.Geometry, ...], ...]]
"""By a photo's digest and a question: the areas of each thing, in shares of the photo from its top left."""

_DIGITS = 5  # decimals of a share: a tenth of a pixel


class Findings:
    def __init__(self, known: Found, progress: Progress = silent) -> None:
        self._known, self.progress = dict(known), progress

    def heads(self, digest: str, photo: Callable[[], Photo], kind: str) -> tuple[Head, ...]:
        """Those of `faces` or of `pets`. The photo is only decoded if it must be."""
        if (key := f"{digest}:{kind}") not in self._known:
            image = photo().image
            heads = (head.mapped(_in_shares(image)) for head in self._detected(image, kind))
            self._known[key] = tuple((head.face, head.whole, *head.features) for head in heads)
        return tuple(Head(face, whole, tuple(features)) for face, whole, *features in self._known[key])

    def people(self, digest: str, photo: Callable[[], Photo]) -> tuple[Head, ...] | None:
        """For what can do without them: None if there is no detector."""
        with suppress(UnavailableError):
            return self.heads(digest, photo, FACES)
        return None

    def subject(self, digest: str, photo: Photo, point: Point | None) -> shapely.Geometry:
        if (key := subject_key(digest, point)) not in self._known:
            from jigsaw_fab.artwork.trace.subject import subject_of  # OpenCV is slow to load

            area = subject_of(photo, point, lambda: self.people(digest, lambda: photo) or (), self.progress)
            self._known[key] = ((shapely.set_precision(area, 10**-_DIGITS),),)
        return self._known[key][0][0]

    def about(self, digests: Sequence[str]) -> Found:
        return {key: things for key, things in self._known.items() if key.partition(":")[0] in digests}

    def _detected(self, image: Image.Image, kind: str) -> Sequence[Head]:
        from jigsaw_fab.artwork.photos import faces, pets  # OpenCV is slow to load

        if kind == FACES:
            return list(map(faces.head_of, faces.find_faces(image)))
        return pets.find_pets(image, self.progress)


def subject_key(digest: str, point: Point | None) -> str:
    return f"{digest}:subject" + (f"@{point.x},{point.y}" if point else "")


def _in_shares(image: Image.Image) -> Callable[[shapely.Geometry], shapely.Geometry]:
    return lambda area: shapely.transform(area, lambda xy: (xy / image.size).round(_DIGITS))
