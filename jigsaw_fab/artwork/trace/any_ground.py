"""The subject of a photo on any background. One model says roughly where it is, and another finds its edge."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
import scipy
import shapely
from PIL import Image

from jigsaw_fab.artwork.photos.heads import Head
from jigsaw_fab.artwork.photos.pets import chances, pet_chances
from jigsaw_fab.geometry.curve import Flags, Floats
from jigsaw_fab.pretrained.features import FEATURES, Features, features_of
from jigsaw_fab.pretrained.segmenter import SEGMENTER, SIDE, WHOLE, Segmenter
from jigsaw_fab.progress import Progress

_STEP = "Finding the subject"
_IF_MISSING = {"purpose": _STEP, "otherwise": "Or erase the background to transparency.", "field": "outline"}
_PATCHES = 700
_FINE_SIDE = 2 * SIDE  # pixels at which the edge is found: a tail is then a few wide
_SMALL = 0.33  # of the picture, under which a subject is looked at again
_AROUND = 0.2  # of the subject, that is then round it
_FACE_REACH = 4  # patches round an eye or a nose: the segmenter would take a point on one for the eye alone
_SAME = 0.75  # the overlap of the two looks, for the closer one to count
_POINTS = 3  # within a subject, that tell the segmenter of it
_SURE = 0.5  # that a patch is of a pet, or of its eye or nose
_FIRM = 0.7  # the area that the segmenter is sure of, over the area that it allows
_NOTICED = 0.6  # of the model's attention lies on the subject
_MOST_RIM = 0.6  # of the picture's rim: what covers more is its background
_SMALLEST_PART = 0.03  # of the largest, for a part that something hides the way to
_BYSTANDER = 0.3  # of the largest face's area


class Subjects:
    def __init__(self, image: Image.Image, progress: Progress) -> None:
        self._image, self._pixels, self._progress = image, np.asarray(image), progress

    def at(self, points: Sequence[complex]) -> Flags:
        """The whole thing, and not just the part of it that lies there. Nothing, if that is the background."""
        found = _whole_at(self._segmenter, points, self._image.size)
        inset = min(found.shape) // 50  # the segmenter is unsure at the very edge
        rim = np.r_[found[[inset, ~inset]].ravel(), found[:, [inset, ~inset]].ravel()]
        if not found.any() or rim.mean() > _MOST_RIM:
            return np.zeros_like(found)
        rows, columns = np.nonzero(found)
        if (longer := max(np.ptp(rows), np.ptp(columns))) < _SMALL * max(self._image.size):
            reach = round(_AROUND * longer) + 1
            top, left = max(rows.min() - reach, 0), max(columns.min() - reach, 0)
            view = np.s_[top : rows.max() + reach, left : columns.max() + reach]
            segmenter = Segmenter(self._pixels[view], _FINE_SIDE)
            closer = _whole_at(segmenter, _points_within(found[view]), found[view].shape[::-1])
            if (closer & found[view]).sum() > _SAME * (closer | found[view]).sum():
                found[view] = closer
        return found

    def likeliest(self, people: Sequence[Head]) -> Flags:
        """A pet; or else the people; or else what draws the eye. Their heads are in shares of the photo."""
        FEATURES._replace(**_IF_MISSING).path(self._progress)
        self._progress(_STEP, 0, 2)
        features, size = features_of(self._image, _PATCHES), self._image.size
        body, faces = pet_chances(features.patches), _pets_faces(features, people)
        parts, _ = scipy.ndimage.label(body > _SURE, np.ones((3, 3)))
        if (pets := np.setdiff1d(parts[faces], [0])).size:
            # Someone who holds a pet passes for more of it, so then only its face is pointed at.
            nearest = parts == pets[np.bincount(parts.ravel())[pets].argmax()]
            head = scipy.ndimage.binary_dilation(faces & nearest, mask=nearest, iterations=_FACE_REACH)
            rough = head if people else body * scipy.ndimage.binary_dilation(np.isin(parts, pets))
        elif people:
            near = [head for head in people if head.face.area > _BYSTANDER * max(each.face.area for each in people)]
            middles = shapely.get_coordinates(shapely.centroid([head.face for head in near])) * size
            return np.any([_whole_at(self._segmenter, [complex(*each)], size) for each in middles], axis=0)
        else:
            shares = scipy.ndimage.gaussian_filter(features.notice, 1)
            ranked = np.sort(shares, axis=None)[::-1]
            rough = shares >= ranked[np.searchsorted(ranked.cumsum(), _NOTICED * ranked.sum())]
        largest = _parts_over(_enlarged(rough, size) > _SURE, 1)
        return self.at(_points_within(largest)) if largest.any() else largest

    @cached_property
    def _segmenter(self) -> Segmenter:
        SEGMENTER._replace(**_IF_MISSING).path(self._progress)
        self._progress(_STEP, 1, 2)
        segmenter = Segmenter(self._pixels, _FINE_SIDE)
        self._progress(_STEP, 2, 2)
        return segmenter


def _pets_faces(features: Features, people: Sequence[Head]) -> Flags:
    """The patches of an eye or a nose that is no person's."""
    rows, columns = np.indices(features.notice.shape) + 0.5
    heads = shapely.union_all([head.whole for head in people])
    is_human = shapely.contains_xy(heads, columns / columns.shape[1], rows / len(rows))
    return (np.maximum(*(chances(features.patches, name) for name in ("eye", "nose"))) > _SURE) & ~is_human


def _whole_at(segmenter: Segmenter, points: Sequence[complex], size: Sequence[int]) -> Flags:
    """If it wavers about the whole, the answer that it is firmest about serves better."""
    answers = segmenter.segments(points)
    firmness = [(odds > 1).sum() / max((odds > -1).sum(), 1) for odds in answers]
    odds = answers[WHOLE if firmness[WHOLE] > _FIRM else int(np.argmax(firmness))]
    return _parts_over(_enlarged(odds, size) > 0, _SMALLEST_PART)


def _parts_over(mask: Flags, share: float) -> Flags:
    """Those with at least that share of the largest one's area."""
    parts, _ = scipy.ndimage.label(mask)
    areas = np.bincount(parts.ravel())[1:]
    return np.isin(parts, 1 + np.flatnonzero(areas >= share * areas.max(initial=0)))


def _points_within(mask: Flags) -> list[complex]:
    """A few, well inside it and well apart, the deepest first."""
    depth = scipy.ndimage.distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1]
    rows, columns = np.nonzero(depth >= 0.4 * depth.max())
    spots, chosen = columns + 1j * rows, [complex(*np.unravel_index(depth.argmax(), depth.shape)[::-1])]
    for _ in range(_POINTS - 1):
        chosen.append(complex(spots[abs(spots[:, None] - chosen).min(axis=1).argmax()]))
    return chosen


def _enlarged(grid: Floats | Flags, size: Sequence[int]) -> Floats:
    return np.asarray(cv2.resize(grid.astype(np.float32), tuple(size), interpolation=cv2.INTER_CUBIC))
