"""A collage as pixels."""

import itertools
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from jigsaw_fab.artwork.compose.collage import GUTTER, Box, Frame

_BACKDROP_PX, _BACKDROP_BLUR = 48, 3  # a photo that leaves its frame bare lies on a blur of itself


def in_pixels(box: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    left, top, right, bottom = np.multiply(box, size * 2).round().astype(int).tolist()
    return left, top, max(right, left + 1), max(bottom, top + 1)


def tile(photo: Image.Image, frame: Frame, size: tuple[int, int]) -> Image.Image:
    """What its frame shows, in a picture of that size."""
    box, lies = np.array(in_pixels(frame.box, size)), np.array(in_pixels(frame.photo, size))
    seen = np.r_[np.maximum(box, lies)[:2], np.minimum(box, lies)[2:]]
    source = (seen.reshape(2, 2) - lies[:2]) / (lies[2:] - lies[:2]) * photo.size
    part = photo.resize(tuple(seen[2:] - seen[:2]), Image.Resampling.LANCZOS, tuple(source.ravel()), reducing_gap=3)
    if part.size == (whole := tuple(box[2:] - box[:2])):
        return part
    small = ImageOps.fit(photo, ImageOps.contain(Image.new("1", whole), (_BACKDROP_PX,) * 2).size, Image.Resampling.BOX)
    backdrop = small.filter(ImageFilter.GaussianBlur(_BACKDROP_BLUR)).resize(whole, Image.Resampling.BICUBIC)
    backdrop.paste(part, tuple(seen[:2] - box[:2]))
    return backdrop


def pasted(tiles: Sequence[Image.Image], frames: Sequence[Frame], size: tuple[int, int]) -> Image.Image:
    """With a white line between the frames. Beyond them their edges run on, for the bleed."""
    boxes, half = [in_pixels(frame.box, size) for frame in frames], max(1, round(GUTTER * max(size) / 2))
    picture, reach = Image.new("RGB", size, "white"), 8 * half
    for image, (left, top, _, _) in zip(tiles, boxes, strict=True):
        wider = np.pad(np.asarray(image), ((reach, reach), (reach, reach), (0, 0)), "edge")
        picture.paste(Image.fromarray(wider), (left - reach, top - reach))
    for image, box in zip(tiles, boxes, strict=True):
        picture.paste(image, box[:2])
    for one, other in itertools.combinations(boxes, 2):
        (left, top), (right, bottom) = np.maximum(one, other)[:2] - half, np.minimum(one, other)[2:] + half
        if left < right and top < bottom:
            picture.paste("white", (left, top, right, bottom))
    return picture
