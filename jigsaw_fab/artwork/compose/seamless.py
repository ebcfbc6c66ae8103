"""Making a picture repeat. Its opposite sides overlap, and join where they are most alike. Nothing is mirrored."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from jigsaw_fab.artwork.compose.collage import Box

_Pixels = NDArray[np.uint8]

_OVERLAP = 0.17  # of the photo's side
_SAME_SHAPE = 0.02  # by this share, a picture that repeats is stretched rather than cropped
_GLANCE_PX = 600  # along the longer side, in judging the edges and finding the join
_USUAL_STEP, _STEP_LEEWAY, _NOISE = 98, 1.15, 1.0  # the percentile of the steps between rows; and levels of 255
_FACE_COST, _MIDDLE_PULL = 60, 50  # levels: for each pixel of a face that would be lost, and at the overlap's sides
_BLURS = (0.012, 0.05, 0.2)  # of the overlap: each coarser band of detail fades across a wider stretch
_FADE = 1.3  # times the blur


def made_to_repeat(image: Image.Image, aspect: float, crop: Box, faces: Sequence[Box]) -> Image.Image:
    """The crop has that aspect. It and the faces are in shares of the image, which comes back if it needs no change."""
    box = np.multiply(crop, image.size * 2).round().astype(int)
    is_whole = min(crop[2] - crop[0], crop[3] - crop[1]) > 1 - _SAME_SHAPE
    shown = image if is_whole else image.crop(tuple(box))
    glance = shown.resize(_fitted(shown.size, _GLANCE_PX), Image.Resampling.BOX)
    repeats = [_repeats(np.asarray(each)) for each in (glance, glance.transpose(Image.Transpose.TRANSPOSE))]
    if not all(repeats):
        mask = Image.new("L", image.size)
        for face in faces:
            mask.paste(255, tuple(np.multiply(face, image.size * 2).astype(int)))
        pixels = np.dstack([np.asarray(shown), np.asarray(mask if is_whole else mask.crop(tuple(box)))])
        # Both sides are shortened, even one that did repeat, so that the shape is kept.
        shown = Image.fromarray(_joined(_joined(pixels).swapaxes(0, 1)).swapaxes(0, 1)[..., :3])
    height = max(round(shown.width / aspect), 1)
    return shown if shown.height == height else shown.resize((shown.width, height), Image.Resampling.LANCZOS)


def _fitted(size: tuple[int, int], longest: int) -> tuple[int, int]:
    scale = min(longest / max(size), 1)
    return max(round(size[0] * scale), 2), max(round(size[1] * scale), 2)


def _repeats(pixels: _Pixels) -> bool:
    """Whether the step from its right edge round to its left is like those within it."""
    steps = np.abs(pixels.astype(np.int16) - np.roll(pixels, 1, axis=1)).mean(axis=(0, 2))
    return bool(steps[0] <= _STEP_LEEWAY * np.percentile(steps[1:], _USUAL_STEP) + _NOISE)


def _joined(pixels: _Pixels) -> _Pixels:
    """Left to right, for rows of colours with the faces in a fourth channel. The middle stays in the middle."""
    overlap = max(round(_OVERLAP * pixels.shape[1]), 1)
    ending, starting = pixels[:, -overlap:], pixels[:, :overlap]
    past_join = np.arange(overlap, dtype=np.float32) - _join(ending, starting)[:, None].astype(np.float32)
    # The fade must be over by each side of the overlap.
    room = np.where(past_join < 0, -past_join[:, :1], past_join[:, -1:]) + 1
    blended, finer = np.zeros(ending.shape, np.float32), (ending, starting)
    for blur in (*_BLURS, 0):
        coarser = [_blurred(each, blur * overlap) if blur else np.zeros_like(each) for each in (ending, starting)]
        share = np.clip(past_join / np.minimum(_FADE * (blur or 1) * overlap, room), -1, 1)[..., None]
        share = 0.5 + share * (3 - share**2) / 4
        old, new = (fine.astype(np.float32) - coarse for fine, coarse in zip(finer, coarser, strict=True))
        blended, finer = blended + old + share * (new - old), (coarser[0], coarser[1])
    strip = blended.round().clip(0, 255).astype(np.uint8)
    return np.hstack([strip[:, overlap // 2 :], pixels[:, overlap:-overlap], strip[:, : overlap // 2]])


def _blurred(pixels: _Pixels, radius: float) -> _Pixels:
    """CMYK is four plain channels to Pillow."""
    image = Image.frombytes("CMYK", pixels.shape[1::-1], pixels.tobytes())
    return np.asarray(image.filter(ImageFilter.GaussianBlur(radius)))


def _join(ending: _Pixels, starting: _Pixels) -> NDArray[np.floating]:
    """For each row, the column up to which the first strip shows. It starts and ends at the same one."""
    step = max(1, len(ending) // _GLANCE_PX)
    old, new = (each[::step, ::step].astype(np.float32) for each in (ending, starting))
    across = np.linspace(-1, 1, old.shape[1])
    unlike = (old - new)[..., :3]
    lost = (np.cumsum(new[..., 3], axis=1) + np.cumsum(old[:, ::-1, 3], axis=1)[:, ::-1]) / 255
    costs = (
        np.abs(unlike - unlike.mean(axis=1, keepdims=True)).mean(axis=2) + _MIDDLE_PULL * across**4 + _FACE_COST * lost
    )
    start = int((costs[0] + costs[-1]).argmin())
    totals = [np.where(np.arange(len(across)) == start, 0, np.inf)]
    for row in costs[1:]:
        padded = np.pad(totals[-1], 1, constant_values=np.inf)
        totals.append(row + np.minimum(np.minimum(padded[:-2], padded[2:]), totals[-1]))
    path = [start]
    for total in totals[-2::-1]:
        low = max(path[-1] - 1, 0)
        path.append(low + int(total[low : path[-1] + 2].argmin()))
    return np.interp(np.arange(len(ending)) / step, np.arange(len(path)), step * np.array(path[::-1], float))
