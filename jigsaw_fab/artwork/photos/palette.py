"""A picture reduced to a few filaments, with no detail finer than a nozzle."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor
from scipy import ndimage
from scipy.cluster.vq import kmeans2, vq
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from jigsaw_fab.artwork.photos.emphasis import emphasised, skin_likeness, with_full_range
from jigsaw_fab.artwork.photos.lab import to_lab
from jigsaw_fab.artwork.photos.patches import cheapest_patches
from jigsaw_fab.geometry.curve import Floats, Ints

_FLAT = 0.9  # of a drawing's pixels are just like the next one
_SAMPLES = 20_000  # pixels that are clustered
_RESTARTS = 6  # of the clustering, which can settle badly
_SPARSE = np.s_[::3, ::3]  # enough of the pixels for statistics
_BLUR = 0.4  # nozzles: evens out what is too fine to print
_CHROMA = 1.3  # hue tells a subject from its ground more than its share of Lab says
_SKIN_WEIGHT = 2.0  # more say in the palette
_BUSY_BLUR = 3  # sparse pixels, so that the colours on both sides of an edge count
_LEAST_BUSY = 1e-6  # keeps a blank picture from dividing by 0
_FLAT_WEIGHT = 0.35  # a smooth sky's say in the palette, against the average pixel's
_VIVID = 90  # the percentile of a photo's chroma that the most vivid filament stands for
_TONES = 3, 50, 97  # percentiles of lightness: dark, middle and light, without the stray extremes

# Differences in Lab.
_NOISE = 0.01  # lets a picture with fewer colours than asked for be clustered too
_SAME_COLOR = 2  # the eye hardly tells closer colours apart
_LEAST_RANGE = 5  # a picture with less has no tones to stretch
_TONE_STEP = 0.1  # keeps the middle tone between the other two


def is_drawing(image: Image.Image) -> bool:
    """A map or a cartoon has few colours already, and keeps them as they are."""
    return bool((np.diff(np.asarray(image)[::3], axis=1) == 0).all(axis=-1).mean() > _FLAT)


def chosen_colors(image: Image.Image, shelf: Sequence[str], count: int, nozzle_px: float) -> tuple[Ints, list[int]]:
    """Each pixel's colour of at most so many, from dark to light; and the one on the shelf that stands for each."""
    lab, skin, is_flat = _prepared(image, nozzle_px)
    drawn = lab if is_flat else emphasised(lab, skin, nozzle_px)
    centres = _choose(drawn, skin, min(count, len(shelf)))
    used, labels = np.unique(_printable(drawn, centres, nozzle_px), return_inverse=True)
    typical, offered = [np.median(lab[labels == index], axis=0) for index in range(len(used))], _swatches(shelf)
    _, taken = linear_sum_assignment(cdist(typical, offered, "sqeuclidean"))
    order = np.argsort(offered[taken, 0], kind="stable")
    return np.argsort(order)[labels], taken[order].tolist()


def in_colors(image: Image.Image, colors: Sequence[str], nozzle_px: float) -> Ints:
    """Each pixel's index into those."""
    (lab, skin, is_flat), centres = _prepared(image, nozzle_px), _swatches(colors)
    lab = _matched(lab, centres)
    lab = lab if is_flat else emphasised(lab, skin, nozzle_px)
    # Filaments are more vivid than a photo, in which everything would otherwise be nearest to white.
    filament_chroma = np.linalg.norm(centres[:, 1:], axis=1).max()
    photo_chroma = np.percentile(np.linalg.norm(lab[_SPARSE][..., 1:], axis=-1), _VIVID)
    centres[:, 1:] *= min(1, photo_chroma / max(filament_chroma, 1))
    return _printable(lab, centres, nozzle_px)


def _prepared(image: Image.Image, nozzle_px: float) -> tuple[Floats, Floats, bool]:
    """In Lab; how like skin each pixel is; and whether it is a drawing."""
    is_flat = is_drawing(image)
    lab = ndimage.gaussian_filter(_weighted_lab(np.asarray(image)), _BLUR * nozzle_px, axes=(0, 1))
    toned = lab if is_flat else with_full_range(lab)
    return toned, skin_likeness(toned / (1, _CHROMA, _CHROMA), nozzle_px) * (not is_flat), is_flat


def _printable(lab: Floats, centres: Floats, nozzle_px: float) -> Ints:
    nearest = vq(lab.reshape(-1, 3), centres, check_finite=False)[0].reshape(lab.shape[:2])
    return cheapest_patches([nearest != index for index in range(len(centres))], nozzle_px)


def _swatches(colors: Sequence[str]) -> Floats:
    return _weighted_lab([list(map(ImageColor.getrgb, colors))])[0]


def _weighted_lab(pixels: ArrayLike) -> Floats:
    return to_lab(pixels) * np.array([1, _CHROMA, _CHROMA], np.float32)


def _choose(lab: Floats, skin: Floats, count: int) -> Floats:
    """Cluster the colours, heeding most the places where the picture changes, and skin."""
    rng = np.random.default_rng(0)
    coarse = lab[_SPARSE]
    edges = np.linalg.norm(ndimage.gaussian_gradient_magnitude(coarse, 1, axes=(0, 1)), axis=-1)
    busy = ndimage.gaussian_filter(edges, _BUSY_BLUR)
    heed = 1 + _SKIN_WEIGHT * skin[_SPARSE]
    weights = ((busy / max(busy.mean(), _LEAST_BUSY) + _FLAT_WEIGHT) * heed).ravel().astype(float)
    samples = coarse.reshape(-1, 3)[rng.choice(len(weights), _SAMPLES, p=weights / weights.sum())]
    samples = samples + rng.normal(0, _NOISE, samples.shape)
    tries = [kmeans2(samples, count, minit="++", seed=rng)[0] for _ in range(_RESTARTS)]
    best = min(tries, key=lambda centres: (vq(samples, centres)[1] ** 2).sum())
    best = best[np.argsort(best[:, 0])]
    distinct = [(np.linalg.norm(best[:k] - best[k], axis=1) > _SAME_COLOR).all() for k in range(count)]
    return best[distinct].astype(np.float32)


def _matched(lab: Floats, centres: Floats) -> Floats:
    """The picture's tones stretched over the filaments', or a dim photo would come out all in the darkest."""
    lightness = lab[..., 0]
    low, median, high = np.percentile(lightness[_SPARSE], _TONES)
    if high - low < _LEAST_RANGE:
        return lab
    middle = np.clip((median + (low + high) / 2) / 2, low + _TONE_STEP, high - _TONE_STEP)
    darkest, lightest = centres[:, 0].min(), centres[:, 0].max()
    stretched = np.interp(lightness, (low, middle, high), (darkest, (darkest + lightest) / 2, lightest))
    return np.dstack([stretched, lab[..., 1], lab[..., 2]]).astype(np.float32)
