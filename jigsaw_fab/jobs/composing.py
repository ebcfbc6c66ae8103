"""The step before the design: one picture from the layers that were given, which are kept to be composed again."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image

from jigsaw_fab.artwork.compose.collage import Box, Canvas, Frame, Shot
from jigsaw_fab.artwork.compose.enhancing import enhanced
from jigsaw_fab.artwork.compose.pages import decode_picture, first_page, page_ending
from jigsaw_fab.artwork.compose.pasting import in_pixels, pasted, tile
from jigsaw_fab.artwork.compose.seamless import made_to_repeat
from jigsaw_fab.artwork.photos.findings import Findings
from jigsaw_fab.artwork.photos.heads import Head
from jigsaw_fab.artwork.photos.photo import Photo, decode_photo, suffix_of
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.design.sources import free_name
from jigsaw_fab.errors import InputError
from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.design import Request
from jigsaw_fab.options.keep_outs import FACES, PETS, heads_asked_for
from jigsaw_fab.options.units import MM_PER_INCH
from jigsaw_fab.progress import Progress, track
from jigsaw_fab.storage.saved_puzzle import Attachment, Collage, attach_photo, digest_of

MOST_PHOTOS = 30
_PRINT_DENSITY = 12  # pixels to a millimetre, as the photo sheet has
_MOST_PIXELS = 60e6  # of a composed picture
_KEPT_PIXELS = 200e6  # of all a collage's photos together: each of thirty still prints 26 cm wide at 300 dpi
_JPEG = {"quality": 95, "subsampling": 0}
_USUAL_ASPECT = 1.5
_NO_DETECTOR = "The face detector could not be fetched, so faces were not looked for in arranging the picture."


class Composed(NamedTuple):
    picture: Attachment
    layers: tuple[Attachment, ...] = ()  # none if the picture is the one photo itself
    collage: Collage | None = None
    notices: tuple[str, ...] = ()


def attach_layers(
    files: Iterable[tuple[bytes, str]], count: int, present: Sequence[Attachment] = ()
) -> Iterator[Attachment]:
    """Each file's bytes and name, of that many with those that are present. Only one is decoded at a time."""
    if count > MOST_PHOTOS:
        raise InputError(f"A collage takes up to {MOST_PHOTOS} photos, not {count}.")
    names = dict.fromkeys((each.name for each in present), b"taken")
    for data, path in files:
        names[name := free_name(PurePath(path).name, b"", names)] = b"taken"
        if ending := page_ending(data, path):
            data = first_page(data, path) if ending == "pdf" else data
            yield Attachment(f"picture.{ending}", digest_of(data), name, data, decode_picture(data, path)).bare()
        elif count == 1:
            yield attach_photo(decode_photo(data, path), "picture", name)
        else:
            yield _for_collage(decode_photo(data, path), name, _KEPT_PIXELS / count)


def _for_collage(photo: Photo, name: str, most_pixels: float) -> Attachment:
    if (scale := math.sqrt(most_pixels / math.prod(photo.image.size))) < 1:
        width, height = (max(1, round(side * scale)) for side in photo.image.size)
        photo = _encoded(photo.image.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=2))
    return replace(attach_photo(photo, "picture", name), decoded=None)


class Composition:
    def __init__(self, layers: Sequence[Attachment], request: Request, findings: Findings, progress: Progress) -> None:
        self.layers, self._request, self._findings, self._progress = layers, request, findings, progress
        if self.is_collage and request.has_subject_outline:
            raise InputError(f"{option_ref('outline', 'subject')} needs one photo, and not a collage.")

    @property
    def is_collage(self) -> bool:
        return len(self.layers) > 1

    @property
    def stand_in(self) -> Photo | None:
        """It has the shape that the picture would like, from which the puzzle's follows."""
        if not self.is_collage:
            return self.layers[0].photo
        aspects = [width / height for width, height in map(_size_px, self.layers)]
        # Two or three look best in one row or one column, each uncropped.
        ways = sum(aspects), 1 / sum(1 / each for each in aspects)
        nearest = min(ways, key=lambda aspect: abs(math.log(aspect)))
        aspect = nearest if abs(math.log(nearest)) < math.log(1.8) else _USUAL_ASPECT
        return Photo(Image.new("RGB", (round(600 * aspect), 600)), b"", None)

    def subject(self) -> shapely.Geometry:
        [layer] = self.layers
        assert layer.photo
        return self._findings.subject(layer.sha256, layer.photo, self._request.subject_point)

    def drawn(
        self,
        size: tuple[float, float],
        outline: shapely.Geometry,
        earlier: Collage | None = None,
        *,
        is_settled: bool = False,
    ) -> Composed:
        """For a puzzle of that size. Its outline is in shares of that, from the top left.

        An earlier collage stays if it was arranged for the same shape, as it was if the cuts are settled.
        """
        layers = tuple(
            replace(each, file=f"sources/photo-{number}{PurePath(each.file).suffix}")
            for number, each in enumerate(self.layers, 1)
        )
        if self.is_collage:
            shape = earlier.shape if earlier and is_settled else f"{size[0] / size[1]:.2f} {outline.area:.2f}"
            stays = earlier and earlier.shape == shape and len(earlier.frames) == len(layers)
            frames = earlier.frames if earlier and stays else self._arranged(size, outline)
            return self._collage(layers, size, shape, frames)
        [layer] = self.layers
        if not (layer.photo and layer.data) or (photo := self._prepared(layer, layer.photo, size)) is layer.photo:
            return Composed(replace(layer, file=f"picture{PurePath(layer.file).suffix}"))
        name = f"{PurePath(layer.name).stem}.{suffix_of(photo.data)}"
        return Composed(attach_photo(photo, "picture", name), layers)

    def heads(self, kinds: Iterable[str], collage: Collage | None) -> tuple[Head, ...]:
        """In shares of the picture. A detector that is not there is refused."""
        found = list[Head]()
        for number, layer in enumerate(self.layers):
            heads = self._heads_in(layer, kinds)
            if collage:
                frame = collage.frames[number]
                heads = [head.mapped(lambda area: _within(area, frame.photo)) for head in heads]  # noqa: B023 (used at once)
                heads = [head for head in heads if shapely.box(*frame.box).contains(head.face.centroid)]
            found += heads
        return tuple(found)

    def as_shown(self, picture: Attachment | None) -> "Composition":
        """In which to look for heads. They lie elsewhere in a photo that was made to repeat."""
        if picture and self._request.is_infinite and not self.is_collage:
            return Composition([picture], self._request, self._findings, self._progress)
        return self

    @cached_property
    def known_kinds(self) -> list[str]:
        """Of heads: the people if they can be looked for, and the pets if they are to be spared."""
        has_detector = self._findings.people(self.layers[0].sha256, lambda: _decoded(self.layers[0])) is not None
        return [FACES] * has_detector + [PETS] * (PETS in heads_asked_for(self._request.spare))

    def shot(self, layer: Attachment) -> Shot:
        width, height = _size_px(layer)
        return Shot(width / height, [head.whole.bounds for head in self._heads_in(layer, self.known_kinds)])

    def _prepared(self, layer: Attachment, photo: Photo, size: tuple[float, float]) -> Photo:
        """The same one comes back if nothing is to be done to it."""
        if _is_page(layer):
            height = _PRINT_DENSITY * self._request.zoom * max(size[0] / photo.aspect, size[1]) / self._subject_share
            longest_px = round(max(photo.aspect, 1) * min(height, math.sqrt(_MOST_PIXELS / photo.aspect)))
            photo = decode_picture(layer.data or b"", layer.name, longest_px)
        if self._request.enhance:
            photo = replace(_encoded(enhanced(photo.image), photo.alpha), notice=photo.notice)
        return repeating(photo, size, self._request, self.shot(layer).heads) if self._request.is_infinite else photo

    @property
    def _subject_share(self) -> float:
        """A cut-out shows only so much of its page."""
        if not self._request.has_subject_outline:
            return 1
        left, top, right, bottom = self.subject().bounds
        return float(max(right - left, bottom - top))

    def _heads_in(self, layer: Attachment, kinds: Iterable[str]) -> list[Head]:
        """What passes for a pet's eyes in a person's face is left out."""
        found = list[Head]()
        for kind in sorted(kinds):
            people = shapely.union_all([head.face for head in found])
            heads = self._findings.heads(layer.sha256, lambda: _decoded(layer), kind)
            found += [head for head in heads if not shapely.contains(people, shapely.centroid(head.features)).all()]
        return found

    def _arranged(self, size: tuple[float, float], outline: shapely.Geometry) -> tuple[Frame, ...]:
        shots = [self.shot(layer) for layer in track(self.layers, "Arranging the photos", self._progress)]
        return tuple(Canvas(size[0] / size[1], outline).arranged(shots))

    def _collage(
        self, layers: tuple[Attachment, ...], size: tuple[float, float], shape: str, frames: tuple[Frame, ...]
    ) -> Composed:
        collage = Collage(shape, frames, tuple(0 if _is_page(each) else _size_px(each)[0] for each in layers))
        finest = max(dpi or math.inf for dpi in collage.dpi(size[0])) / MM_PER_INCH
        density = min(
            max(finest, _PRINT_DENSITY / 2),
            _PRINT_DENSITY * self._request.zoom,
            math.sqrt(_MOST_PIXELS / math.prod(size)),
        )
        pixels = round(size[0] * density), round(size[1] * density)
        tiles = [
            _tile(layer, frame, pixels, self._request.enhance)
            for layer, frame in track([*zip(layers, frames, strict=True)], "Drawing the collage", self._progress)
        ]
        picture = attach_photo(_encoded(pasted(tiles, frames, pixels)), "picture", "collage.jpg")
        return Composed(picture, layers, collage, () if FACES in self.known_kinds else (_NO_DETECTOR,))


def repeating(photo: Photo, size: tuple[float, float], request: Request, heads: Sequence[Box] = ()) -> Photo:
    """Cropped to the shape of that size as is asked, and with no seam when it is repeated."""
    picture = Picture(photo.image, size, request.focus, zoom=request.zoom)
    low, high = picture.to_shares(1j * size[1]), picture.to_shares(size[0])
    image = made_to_repeat(photo.image, size[0] / size[1], (low.real, low.imag, high.real, high.imag), heads)
    return photo if image is photo.image else replace(_encoded(image), notice=photo.notice)


def _is_page(layer: Attachment) -> bool:
    return PurePath(layer.file).suffix in (".svg", ".pdf")


def _decoded(layer: Attachment) -> Photo:
    """It is not kept, or thirty would fill the memory."""
    return layer.decoded or decode_picture(layer.data or b"", layer.name, is_stored=True)


_sizes_px: dict[str, tuple[int, int]] = {}  # by digest


def _size_px(layer: Attachment) -> tuple[int, int]:
    if layer.sha256 not in _sizes_px:
        _sizes_px[layer.sha256] = _decoded(layer).image.size
    return _sizes_px[layer.sha256]


@lru_cache(maxsize=MOST_PHOTOS + 2)  # the editor changes one or two at a time
def _tile(layer: Attachment, frame: Frame, size: tuple[int, int], enhances: bool) -> Image.Image:
    left, top, right, bottom = in_pixels(frame.photo, size)
    photo = decode_picture(layer.data or b"", layer.name, max(right - left, bottom - top), is_stored=True)
    return tile(enhanced(photo.image) if enhances else photo.image, frame, size)


def _within(area: shapely.Geometry, box: Sequence[float]) -> shapely.Geometry:
    return shapely.transform(area, lambda xy: box[:2] + xy * np.subtract(box[2:], box[:2]))


def _encoded(image: Image.Image, alpha: Image.Image | None = None) -> Photo:
    if alpha:
        Image.merge("RGBA", [*image.split(), alpha]).save(data := io.BytesIO(), "PNG", compress_level=1)
    else:
        image.save(data := io.BytesIO(), "JPEG", **_JPEG)
    return decode_photo(data.getvalue(), "")
