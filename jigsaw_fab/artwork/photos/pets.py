"""Where the cats and dogs are in a photo, and their eyes and noses. `training/fit_pets.py` fits the probes."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy
import shapely
from PIL import Image

from jigsaw_fab.artwork.photos.heads import Head, oval
from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.pretrained.features import FEATURES, features_of
from jigsaw_fab.progress import Progress, silent

PROBES = Path(__file__).with_name("pets.json")
_GLANCE, _LOOK = 700, 1100  # patches: over the whole photo, and then over the heads that were seen
_LEAST_HINT, _LEAST_CHANCE = 0.12, 0.4  # of an eye or a nose: to look closer, and to be believed then
_AROUND = 4  # patches of the glance, that are looked at round what it has hinted at
_LIKENESS = 0.1  # the cosine over which one patch's vote for another falls to about a third
# In spans of a face, which is about the distance between its eyes.
_EYE, _NOSE, _HEAD = 0.46, 0.56, 2.8
_SPAN_OVER_DROP = 0.9  # of the way from an eye to the nose
_LEAST_FEATURE = 1.3  # patches across, which is as near as one can be placed
_NOSTRILS = 1.2  # times the two widths together: noses that are nearer are one
_FURTHEST = 7  # widths of an eye or a nose, between two of one face


class _Spot(NamedTuple):
    at: complex  # in the photo's pixels
    width: float


def chances(patches: Floats, probe: str) -> Floats:
    *weights, bias = _probes()[probe]
    return scipy.special.expit(patches @ np.array(weights, np.float32) + bias)


def pet_chances(patches: Floats) -> Floats:
    """Patches that look alike vote together, which fills a body in."""
    units = patches.reshape(-1, patches.shape[-1])
    units = units / np.linalg.norm(units, axis=1, keepdims=True)
    votes = np.exp((units @ units.T - 1) / _LIKENESS)
    return (votes @ chances(patches, "pet").ravel() / votes.sum(axis=1)).reshape(patches.shape[:2])


def find_pets(image: Image.Image, progress: Progress = silent) -> tuple[Head, ...]:
    FEATURES.path(progress)
    progress("Finding pets", 0, 1)
    glance = features_of(image, _GLANCE).patches
    progress("Finding pets", 1, 1)
    hints = np.maximum(chances(glance, "eye"), chances(glance, "nose")) > _LEAST_HINT
    if not hints.any():
        hints = pet_chances(glance) > 0.5
    if not hints.any():
        return ()
    rows, columns = np.nonzero(scipy.ndimage.maximum_filter(hints, 2 * _AROUND + 1))
    corners = np.array([(columns.min(), rows.min()), (columns.max() + 1, rows.max() + 1)])
    left, top, right, bottom = (corners * image.size / glance.shape[1::-1]).round().astype(int).ravel().tolist()
    look = features_of(image.crop((left, top, right, bottom)), _LOOK).patches
    patch, is_pet = complex((right - left) / look.shape[1], (bottom - top) / look.shape[0]), pet_chances(look) > 0.3
    eyes, noses = (_spots(chances(look, name) * is_pet, complex(left, top), patch) for name in ("eye", "nose"))
    return tuple(_head(*face, patch.real) for face in _faces(eyes, _without_nostrils(noses, eyes)))


def _spots(grid: Floats, corner: complex, patch: complex) -> list[_Spot]:
    """One for each blob. Two eyes of a distant pet run together, so a blob is parted at its valleys."""
    peaks = np.argwhere((grid == scipy.ndimage.maximum_filter(grid, 3)) & (grid > _LEAST_CHANCE))
    blobs, _ = scipy.ndimage.label(grid > _LEAST_CHANCE / 2, np.ones((3, 3)))
    is_core = grid > np.maximum(_LEAST_CHANCE, 0.6 * scipy.ndimage.maximum_filter(grid, 5))
    cores, _ = scipy.ndimage.label(is_core, np.ones((3, 3)))
    spots = []
    for core in sorted({cores[tuple(peak)] for peak in peaks} - {0}):
        grown = scipy.ndimage.binary_dilation(cores == core)
        rows, columns = np.nonzero(grown & (blobs > 0) & np.isin(cores, (0, core)))
        weights = grid[rows, columns]
        middle = corner + np.average((columns + 0.5) * patch.real + 1j * (rows + 0.5) * patch.imag, weights=weights)
        spots.append(_Spot(complex(middle), 2 * patch.real * float(np.sqrt(weights.sum() / np.pi))))
    return spots


def _without_nostrils(noses: list[_Spot], eyes: list[_Spot]) -> list[_Spot]:
    """A large nose may show as several spots. No two noses are nearer than an eye is wide."""
    whole, least = list[_Spot](), min((eye.width for eye in eyes), default=0)
    for nose in noses:
        near = [each for each in whole if abs(each.at - nose.at) < max(_NOSTRILS * (each.width + nose.width), least)]
        for other in near:
            whole.remove(other)
            nose = _Spot((nose.at + other.at) / 2, abs(nose.at - other.at) + (nose.width + other.width) / 2)
        whole.append(nose)
    return whole


def _faces(eyes: list[_Spot], noses: list[_Spot]) -> list[tuple[list[_Spot], list[_Spot]]]:
    """Each one's eyes and its nose, of which any may be hidden. The nearest are put together first."""
    faces: list[tuple[list[_Spot], list[_Spot]]] = [([], [nose]) for nose in noses] + [([eye], []) for eye in eyes]
    while True:
        pairs = [
            (_apart(one[0] + one[1], other[0] + other[1]), first, second)
            for first, one in enumerate(faces)
            for second, other in enumerate(faces[:first])
            if len(one[0] + other[0]) <= 2 and len(one[1] + other[1]) <= 1
        ]
        if not pairs or min(pairs)[0] > _FURTHEST:
            return faces
        _, first, second = min(pairs)
        for own, more in zip(faces[second], faces.pop(first), strict=True):
            own += more


def _apart(some: list[_Spot], others: list[_Spot]) -> float:
    return min(abs(a.at - b.at) / max(a.width, b.width) for a in some for b in others)


def _head(eyes: list[_Spot], noses: list[_Spot], patch: float) -> Head:
    spans = [abs(eyes[0].at - eyes[-1].at)] if eyes else []
    spans += [_SPAN_OVER_DROP * abs(eye.at - nose.at) for eye in eyes for nose in noses]
    span = spans[0] if spans and spans[0] > 0.6 * max(spans) else max([*spans, 0]) or 3 * (eyes or noses)[0].width
    widths = [(eye, _EYE * span) for eye in eyes] + [(nose, max(_NOSE * span, nose.width)) for nose in noses]
    features = tuple(oval(spot.at, *[max(width, _LEAST_FEATURE * patch)] * 2) for spot, width in widths)
    face = shapely.MultiPolygon(features).convex_hull
    return Head(face, oval(complex(*face.centroid.coords[0]), _HEAD * span, _HEAD * span), features)


@cache
def _probes() -> dict[str, list[float]]:
    return json.loads(PROBES.read_bytes())
