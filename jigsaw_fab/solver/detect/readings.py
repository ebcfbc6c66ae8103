"""What detection hands on about a piece."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from jigsaw_fab.solver import ring
from jigsaw_fab.solver.raster import WHITE, Array, blur, box_around, framed_depth, gradient, mask_of, sample

_MOST_UNSEEN = 0.15  # of an outline that can still be trusted


@dataclass(frozen=True)
class Reading:
    """One reading of a piece's outline. A piece may have several until matching has chosen among them."""

    image: int  # the number of its picture
    outline: Array  # evenly spaced, in the picture's pixels
    looks: Array  # for each point of the outline
    merit: float  # how much the picture favours this reading over others of the same piece
    unseen: float  # the share of the outline that shows no edge
    cut_off: bool  # by the edge of the picture

    @property
    def is_partly_unseen(self) -> bool:
        return self.unseen > _MOST_UNSEEN

    @property
    def is_incomplete(self) -> bool:
        return self.is_partly_unseen or self.cut_off

    @property
    def size(self) -> float:
        """The root of its area, in pixels."""
        return float(np.sqrt(ring.area(self.outline)))


class _Probe(NamedTuple):
    """Where values are read, in insets."""

    depths: tuple[float, ...]
    spread: float  # of the blur
    margin: float  # nothing nearer the edge is taken in


_INSET = 0.028  # piece sizes: past the bevel and the worn white of the edge
_LEAST_INSET = 2.0  # pixels
_COLOR_PROBE = _Probe(depths=(1, 3), spread=0.5, margin=0.75)  # as far apart as the two sides of a joint
_GRAIN_PROBE = _Probe(depths=(2,), spread=1.2, margin=1.5)  # deeper, since the edge itself is a streak
_LEAST_KNOWN = 1e-4  # of a blur's weight: keeps a thin place from dividing by 0
_GRAIN_BLUR = 0.8  # pixels
_CALM = 6.0  # squared levels for each pixel; a weaker grain is noise

LOOK = np.dtype(
    [
        ("color", np.float32, 3),  # CIELAB
        ("change", np.float32),  # how much the colour differs as far inside again: what to expect across a joint
        ("grain", np.complex64),  # the direction of streaks against the outline, as twice its angle; at most 1 long
    ]
)


def looks_along(image: Array, outline: Array, piece_size: float) -> Array:
    """A `LOOK` for each point of the outline."""
    box, origin = box_around(outline, 2)
    crop, local = image[box].astype(np.float32), outline - origin
    inset = max(_INSET * piece_size, _LEAST_INSET)
    inside = framed_depth(mask_of(local, crop.shape))
    normals = ring.normals(local)

    def averaged(values: Array, probe: _Probe) -> Array:
        """For each of the probe's depths, the values all round the outline."""
        known = (inside > probe.margin * inset).astype(np.float32)
        weighted = blur(np.dstack([values * known[..., None], known]), probe.spread * inset)
        seen = sample(weighted, local - inset * np.array(probe.depths)[:, None] * normals)
        return seen[..., :-1] / np.maximum(seen[..., -1:], _LEAST_KNOWN)

    near, far = cv2.cvtColor(np.clip(averaged(crop, _COLOR_PROBE) / WHITE, 0, 1), cv2.COLOR_RGB2Lab)
    real, imag, strength = averaged(_streaks(crop), _GRAIN_PROBE)[0].T
    looks = np.empty(len(outline), LOOK)
    looks["color"] = near
    looks["change"] = np.linalg.norm(near - far, axis=1)
    looks["grain"] = (real + 1j * imag) * normals.conj() ** 2 / (abs(strength) + _CALM)
    return looks


def _streaks(image: Array) -> Array:
    """The gradient squared, so that both sides of a streak agree: its two parts and its size."""
    across, down = gradient(blur(image.mean(axis=2), _GRAIN_BLUR))
    squared = (across + 1j * down) ** 2
    return np.dstack([squared.real, squared.imag, abs(squared)])
