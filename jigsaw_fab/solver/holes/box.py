"""Finding a hole's surroundings in the picture on the box, at any size, turn and slant.

Distinctive spots are matched first. Where the art is too soft for those, the surroundings are slid over the box at
each size and quarter turn. Every guess is then refined, and judged by how well the two pictures agree.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.holes.hole import Hole
from jigsaw_fab.solver.raster import TINY, Array, blur, carried, morph, shrink

_BOX_PX = 2400  # along the longer side, in which spots are sought
_SPOT_SIZES = (110, 45)  # pixels across a piece
_FAINTEST_SPOT, _MOST_SPOTS = 0.012, 30_000  # as SIFT takes them
_CLEARLY_NEAREST = 0.85  # of the distance to the second most alike
_FEWEST_SPOTS, _SPOT_ERROR = 4, 4.0  # that agree; and pixels of the box
_SPOTS_FOR_SLANT = 20

_SLID_SIZE = 9  # pixels across a piece
_PIECES_ALONG = np.geomspace(2.5, 90, 44)  # the box's longer side, in piece sizes
_SLID_REACH = 1.6  # piece sizes round the hole
_MOST_SLID = 12  # of the best places are refined

_JUDGED_SIZE = 28  # pixels across a piece
_DETAIL = (0.035, 0.5)  # piece sizes: finer is the cuts and the printer's dots, and coarser is the light
_LEAST_OVERLAP = 0.6  # of the surroundings must be on the box
_MOST_SKEW = 1.6  # the longer axis of a circle on the box, over the shorter
_REFINING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 40, 1e-4)
_ELSEWHERE = 0.3  # piece sizes between two places
_LIKELY, _CERTAIN = 0.45, 0.6  # correlations
_LEAD = 1.6  # by this factor any other place must fall further short of a perfect one


class Place(NamedTuple):
    homography: Array  # from the hole's view to the box
    is_certain: bool


class BoxPicture:
    def __init__(self, image: Array) -> None:
        self._image = image
        self._small = shrink(image, _BOX_PX / max(image.shape))
        self._sift = cv2.SIFT.create(_MOST_SPOTS, contrastThreshold=_FAINTEST_SPOT)
        self._spots = self._sift.detectAndCompute(_grey(self._small), None)

    def place_of(self, hole: Hole) -> Place | None:
        """The likeliest, unless no place is likely."""
        judged = [
            _refined(hole, self._small, guess) for guess in (*self._by_spots(hole), *_by_sliding(hole, self._small))
        ]
        likeness, best = max(judged, key=lambda entry: entry[0], default=(0, np.eye(3)))
        if likeness < _LIKELY:
            return None
        outline = carried(hole.outline, best)
        apart = _ELSEWHERE * hole.piece_size * _zoom_at(hole, best)
        rivals = [other for other, way in judged if abs(carried(hole.outline, way) - outline).mean() > apart]
        is_certain = likeness > _CERTAIN and 1 - max(rivals, default=0) > _LEAD * (1 - likeness) + (1 - _CERTAIN) / 20
        return Place(_resizing(self._small, self._image) @ best, is_certain)

    def _by_spots(self, hole: Hole) -> Iterator[Array]:
        there, described = self._spots
        for size in _SPOT_SIZES if len(there) > _FEWEST_SPOTS else ():
            view = shrink(hole.view, size / hole.piece_size)
            here, wanted = self._sift.detectAndCompute(_grey(view), _seen(hole, view).astype(np.uint8))
            pairs = cv2.BFMatcher().knnMatch(wanted, described, 2) if here else []
            clear = [first for first, second in pairs if first.distance < _CLEARLY_NEAREST * second.distance]
            # Many spots that all choose one would agree on shrinking to a point.
            clear = list({match.trainIdx: match for match in sorted(clear, key=lambda each: -each.distance)}.values())
            if len(clear) < _FEWEST_SPOTS:
                continue
            source = np.array([here[match.queryIdx].pt for match in clear])
            target = np.array([there[match.trainIdx].pt for match in clear])
            affine, agree = cv2.estimateAffinePartial2D(source, target, None, cv2.RANSAC, 2 * _SPOT_ERROR, 20_000)
            if affine is not None and agree.sum() >= _FEWEST_SPOTS:
                yield np.vstack([affine, [0, 0, 1]]) @ _resizing(hole.view, view)
            slanted, agree = cv2.findHomography(source, target, cv2.RANSAC, _SPOT_ERROR)
            if slanted is not None and agree.sum() >= _SPOTS_FOR_SLANT:
                yield slanted @ _resizing(hole.view, view)


def _by_sliding(hole: Hole, box: Array) -> list[Array]:
    (x, y), *_ = cv2.minAreaRect(to_xy(hole.outline).astype(np.float32))
    heading = np.diff(hole.outline[:: max(round(len(hole.outline) / 150), 1)])
    degrees = np.degrees(np.angle((heading**4 / (abs(heading) ** 3 + TINY)).sum()) / 4)  # of the hole's sides
    view = shrink(hole.view, _SLID_SIZE / hole.piece_size)
    to_view, seen = _resizing(hole.view, view), _seen(hole, view)
    side = round(_SLID_SIZE * (2 * _SLID_REACH + np.sqrt(ring.area(hole.outline)) / hole.piece_size))
    middle, detail, turned = (to_view @ [x, y, 1])[:2], _detail(view, seen, _SLID_SIZE), []
    for quarter in range(4):
        turn = cv2.getRotationMatrix2D(middle.tolist(), degrees + 90 * quarter, 1)
        turn[:, 2] += (side - 1) / 2 - middle
        pattern, weight = (cv2.warpAffine(each, turn, (side, side)) for each in (detail, seen.astype(np.float32)))
        turned.append((np.vstack([turn, [0, 0, 1]]) @ to_view, pattern, weight))
    found = []
    for along in _PIECES_ALONG[max(box.shape) >= _PIECES_ALONG * _SLID_SIZE]:
        small = shrink(box, along * _SLID_SIZE / max(box.shape))
        ground = np.pad(_detail(small, np.ones(small.shape[:2], bool), _SLID_SIZE), [(side // 2,) * 2] * 2 + [(0, 0)])
        energy = (ground**2).sum(axis=2)
        for way, pattern, weight in turned:
            own = (pattern**2).sum()
            spread = cv2.matchTemplate(energy, weight, cv2.TM_CCORR).clip(0) + own / 20  # a blank place matches nothing
            likeness = cv2.matchTemplate(ground, pattern, cv2.TM_CCORR) / np.sqrt(own * spread + TINY)
            for _ in range(2):  # the second shows whether the art repeats
                _, best, _, (left, top) = cv2.minMaxLoc(likeness)
                cv2.circle(likeness, (left, top), _SLID_SIZE, (0,), cv2.FILLED)
                shift = np.array([[1, 0, left - side // 2], [0, 1, top - side // 2], [0, 0, 1]])
                found.append((best, _resizing(small, box) @ shift @ way))
    return [way for _, way in sorted(found, key=lambda entry: -entry[0])[:_MOST_SLID]]


def _refined(hole: Hole, box: Array, guess: Array) -> tuple[float, Array]:
    """How well the pictures agree at the best place near this one, and that place."""
    if not (zoom := _zoom_at(hole, guess)):
        return 0, guess
    view = shrink(hole.view, _JUDGED_SIZE / hole.piece_size)
    small = shrink(box, _JUDGED_SIZE / hole.piece_size / zoom)
    to_view, from_small, seen = _resizing(hole.view, view), _resizing(small, box), _seen(hole, view)
    way = np.linalg.inv(from_small) @ guess @ np.linalg.inv(to_view)

    def laid(way: Array) -> tuple[Array, Array]:
        """The detail of the box as the view would show it, and where both are known."""
        flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, view.shape[1::-1]
        known = seen & (cv2.warpPerspective(np.ones(small.shape[:2], np.uint8), way, size, flags=flags) > 0)
        shown = cv2.warpPerspective(small, way, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return shown, known

    def likeness(way: Array) -> float:
        shown, known = laid(way)
        one, other = (_detail(each, known, _JUDGED_SIZE) for each in (view, shown))
        agreement = (one * other).sum() / np.sqrt((one**2).sum() * (other**2).sum() + TINY)
        return float(agreement) if known.sum() > _LEAST_OVERLAP * seen.sum() else 0

    ways = [way]
    for motion, rows in ((cv2.MOTION_AFFINE, 2), (cv2.MOTION_HOMOGRAPHY, 3)):
        shown, known = laid(ways[-1])
        whole = _detail(shown, np.ones_like(known), _JUDGED_SIZE).mean(axis=2)
        own, step = _detail(view, seen, _JUDGED_SIZE).mean(axis=2), np.eye(3, dtype=np.float32)
        try:
            step[:rows] = cv2.findTransformECC(
                whole, own, step[:rows].copy(), motion, _REFINING, known.astype(np.uint8), 3
            )[1]
        except cv2.error:  # they have nothing in common
            break
        ways.append(ways[-1] @ np.linalg.inv(step))
    rated = [(likeness(each), from_small @ each @ to_view) for each in ways]
    return max((entry for entry in rated if _zoom_at(hole, entry[1])), key=lambda entry: entry[0], default=(0, guess))


def _zoom_at(hole: Hole, homography: Array) -> float:
    """At the hole. It is 0 for a map that mirrors or crushes the view, as no photo does."""
    at, across, down = carried(hole.outline.mean() + np.array([0, 1, 1j]), homography)
    slopes = to_xy(np.array([across - at, down - at]))
    longer, shorter = np.linalg.svd(slopes, compute_uv=False)
    is_sound = (
        np.linalg.det(slopes) > 0 and longer < _MOST_SKEW * shorter and shorter * hole.piece_size > _SLID_SIZE / 2
    )
    return float(np.sqrt(longer * shorter)) if is_sound else 0


def _detail(image: Array, known: Array, piece_size: float) -> Array:
    """0 where it is not known."""
    weight = known.astype(np.float32)[..., None]
    fine, broad = (blur(np.dstack([image * weight, weight]), share * piece_size) for share in _DETAIL)
    return (fine[..., :-1] / (fine[..., -1:] + TINY) - broad[..., :-1] / (broad[..., -1:] + TINY)) * weight


def _seen(hole: Hole, view: Array) -> Array:
    """In a smaller view, without the rim of the hole."""
    seen = morph(hole.seen, cv2.MORPH_CLOSE, _DETAIL[0] * hole.piece_size).astype(np.float32)
    return cv2.resize(seen, view.shape[1::-1], interpolation=cv2.INTER_AREA) > 1 - 1e-3


def _resizing(source: Array, target: Array) -> Array:
    """The homography between two sizes of one picture."""
    y, x = np.divide(target.shape[:2], source.shape[:2])
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def _grey(image: Array) -> Array:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
