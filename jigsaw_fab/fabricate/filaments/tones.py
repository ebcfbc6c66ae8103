"""A photo as the colours that filaments are to match, and the spools that match them best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage, spatial
from scipy.cluster.vq import kmeans

from jigsaw_fab.artwork.photos.emphasis import skin_likeness
from jigsaw_fab.artwork.photos.lab import linear_to_lab, to_lab
from jigsaw_fab.fabricate.filaments.color_map import Canvas
from jigsaw_fab.fabricate.filaments.optics import colors_of
from jigsaw_fab.geometry.curve import Floats, Ints
from jigsaw_fab.machines.spools import Spool

_TONES, _SAMPLES = 600, 12_000  # colours that stand for all, and pixels that choose them
_BLUR = 0.3  # nozzles: evens out what is too fine to print
_SKIN_WEIGHT = 4.0  # more say in the choice of spools
_FEATURE, _FEATURE_GAIN = 2.5, 1.6  # nozzles across an eye or a lip; and how much darker those get on skin
_GRAIN = 1.5  # of lightness: less is only noise
_WORTH = 0.97  # of the error: a further spool that leaves more is not worth loading
_SETTLED = 0.02  # ΔE by which a round of clustering must improve


@dataclass(frozen=True)
class Tones:
    canvas: Canvas
    colors: Floats  # in Lab
    weights: Floats  # of each, which add up to 1
    pixels: Ints  # the colour of each

    @classmethod
    def of(cls, canvas: Canvas) -> "Tones":
        rgb, nozzle_px = np.asarray(canvas.raster.image, np.float32), canvas.nozzle_px
        lab = to_lab(cv2.GaussianBlur(rgb, (0, 0), _BLUR * nozzle_px))
        skin, lightness = skin_likeness(lab, nozzle_px), lab[..., 0]
        # Eyes and lips are about as thin as a printed line, and would fade.
        darker = np.minimum(lightness - ndimage.gaussian_filter(lightness, _FEATURE * nozzle_px) + _GRAIN, 0)
        lightness += _FEATURE_GAIN * skin * darker
        lightness.clip(0, 100, out=lightness)
        say, rng = (1 + _SKIN_WEIGHT * skin).ravel().astype(float), np.random.default_rng(0)
        samples = lab.reshape(-1, 3)[rng.choice(len(say), _SAMPLES, p=say / say.sum())]
        colors, _ = kmeans(samples, samples[:_TONES], thresh=_SETTLED)
        _, pixels = spatial.KDTree(colors).query(lab, workers=-1)
        return cls(canvas, colors.astype(np.float32), np.bincount(pixels.ravel(), say, len(colors)) / say.sum(), pixels)

    def distances(self, colors: Floats, chroma: float = 1) -> Floats:
        """From each of those, in linear RGB, to each tone. Hue may count for less than lightness."""
        scale = (1, chroma, chroma)
        return spatial.distance.cdist(linear_to_lab(colors) * scale, self.colors * scale).astype(np.float32)

    def error(self, colors: Floats, chroma: float) -> float:
        """Of the photo in just those colours. It is squared, so that one vivid coat is not given up."""
        scale = (1, chroma, chroma)
        return float(self.weights @ spatial.KDTree(linear_to_lab(colors) * scale).query(self.colors * scale)[0] ** 2)


def dark_to_light(spools: Sequence[Spool]) -> tuple[Spool, ...]:
    return tuple(spools[index] for index in np.argsort(linear_to_lab(colors_of(spools))[:, 0], kind="stable"))


def best_spools(shelf: Sequence[Spool], count: int, error: Callable[[Sequence[Spool]], float]) -> tuple[Spool, ...]:
    """From dark to light. The darkest and the lightest start, the most useful join, and then each may be replaced."""
    shelf = dark_to_light(shelf)

    def with_one_more(kept: Sequence[Spool]) -> tuple[Spool, ...]:
        return min((dark_to_light([*kept, each]) for each in shelf if each not in kept), key=error)

    chosen = tuple(dict.fromkeys((shelf[0], shelf[-1])))
    while len(chosen) < min(count, len(shelf)) and error(more := with_one_more(chosen)) < _WORTH * error(chosen):
        chosen = more
    for spool in chosen:
        chosen = with_one_more([each for each in chosen if each != spool])
    return chosen
