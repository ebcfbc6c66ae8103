"""Brightening and balancing a dull photo for paper. Each step is as strong as the photo's lack, so a good one stays."""

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from jigsaw_fab.geometry.curve import Floats

_JUDGED_PX, _TABLE = 400, 41  # along the longer side; and steps of each channel in the table of colours
_LUMA = np.array([0.299, 0.587, 0.114])
_STRAYS = 0.3  # percent of the pixels, at each end, that may be lost
# Levels run from 0 to 1.
_BLACK, _WHITE = 0.04, 0.93  # that a good photo reaches
_MOST_HAZE, _MOST_GAIN = 0.35, 4.0  # more would only show noise
_MOST_CAST = 0.12  # by which a channel is corrected, and only where the whole photo is dim
_LIT, _LIT_LEVEL, _LEAST_POWER = 85, 0.52, 0.6  # a percentile, the level that it is raised to, and the limit of that
_DULL, _MOST_COLOR = 0.16, 0.25  # the colourfulness of the most colourful tenth, and how much may be added
_SKIN = np.array([0.75, -0.2, -0.63])  # which way skin lies from grey


def enhanced(image: Image.Image) -> Image.Image:
    glance = ImageOps.contain(image, (_JUDGED_PX,) * 2, Image.Resampling.BOX).convert("RGB")
    table = np.stack(np.meshgrid(*[np.linspace(0, 1, _TABLE)] * 3, indexing="ij")[::-1], axis=-1)
    seen: Floats = np.asarray(glance).reshape(-1, 3) / 255
    colors: Floats = table.reshape(-1, 3)
    for step in (_stretched, _lifted, _livened):
        colors, seen = step(colors, seen), step(seen, seen)
    return image.convert("RGB").filter(ImageFilter.Color3DLUT(_TABLE, colors.astype(np.float32)))


def _stretched(colors: Floats, seen: Floats) -> Floats:
    """Over the whole range. Where nothing is bright, the brightest parts are also drawn toward white."""
    top = float(np.percentile(seen.max(axis=1), 100 - _STRAYS))
    haze = np.clip(np.percentile(seen.min(axis=1), _STRAYS) - _BLACK * top**2, 0, _MOST_HAZE)
    top = max(top, haze + 0.05)
    gain = min(max(_WHITE, top) / (top - haze), _MOST_GAIN)
    tops = np.percentile(seen, 100 - _STRAYS, axis=0) + 0.01
    balance = np.clip(tops.max() / tops, 1, 1 + _MOST_CAST * min(gain - 1, 1))
    return ((colors - haze) * gain * balance).clip(0, 1)


def _lifted(colors: Floats, seen: Floats) -> Floats:
    """All three channels alike, so that no hue changes."""
    lit = np.clip(np.percentile(seen @ _LUMA, _LIT), 0.02, _LIT_LEVEL)
    level = np.maximum(colors.max(axis=1, keepdims=True), 1e-3)
    return colors * level ** (max(np.log(_LIT_LEVEL) / np.log(lit), _LEAST_POWER) - 1)


def _livened(colors: Floats, seen: Floats) -> Floats:
    """But for skin, which would turn orange."""
    lack = 1 - np.percentile(np.ptp(seen, axis=1), 90) / _DULL
    away = colors - (colors @ _LUMA)[:, None]
    skin = ((away @ _SKIN) / (np.linalg.norm(away, axis=1) + 1e-6)).clip(0, 1) ** 4
    return (colors + away * (np.clip(lack, 0, _MOST_COLOR) * (1 - skin))[:, None]).clip(0, 1)
