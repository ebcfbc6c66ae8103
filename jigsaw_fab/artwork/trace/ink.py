"""Which pixels belong to a shape, and the area that they make. A cover is each pixel's share of ink, from 0 to 1."""

import itertools
from typing import Any

import contourpy
import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from jigsaw_fab.artwork.svg.renderer import Pixels
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Flags, Points
from jigsaw_fab.geometry.polylines import from_xy, to_xy
from jigsaw_fab.geometry.resampling import evenly, smoothed, smoothed_ring

Cover = NDArray[np.float32]

_FAINT = 8  # of 255: an area that differs less from the paper is not seen
_NEAR = np.ones((5, 5), np.uint8)  # from any pixel on an edge, this reaches both full ink and bare paper
_NEXT = np.ones((3, 3), np.uint8)
_LINE_ART_GAP = 0.004  # of the drawing's size: lines that end this near each other enclose an area
_BAND = 1 / 8  # of the drawing's size: a wider stroke is a shape, and not a line round one

_SPECK = 6  # square pixels
_BLUNTED, _SIDE = 3, 9  # steps from a corner: pixels round it off as far as the first, and a side is read to the second
_LEAST_TURN = np.radians(20)  # of a corner
_STRAIGHT = 0.2  # by which the middle of such a side may miss its chord
_FURTHEST_TIP = 6  # from the traced line
_SMOOTHING, _GRAIN = 6, 0.25  # the stretch that is averaged, and the most that this may move a point
_FLATNESS = 0.03


def cover_of(levels: Pixels) -> Cover:
    """Each pixel's level against the ink beside it, so that pale paint and hairlines count as fully as black."""
    flat = cv2.morphologyEx(levels, cv2.MORPH_OPEN, _NEAR)
    seen = np.asarray(cv2.subtract(levels, flat * (flat < _FAINT)))
    cover: Cover = np.divide(seen, np.maximum(cv2.dilate(seen, _NEAR), 1), dtype=np.float32)
    cover[cv2.erode(seen, _NEAR) > 0] = 1
    return cover


def opacity(image: Pixels) -> Pixels:
    return np.ascontiguousarray(image[..., 3])


def rim_color(image: NDArray[Any]) -> NDArray[Any]:
    """What most of the picture's rim shows, which is taken as its ground."""
    return np.asarray(np.median(np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]]), axis=0))


def contrast(image: Pixels, behind: Pixels) -> Pixels:
    """How much each pixel differs from a colour, or from another image, that it is laid over."""
    red, green, blue, _ = cv2.split(cv2.absdiff(image, np.broadcast_to(behind, image.shape).copy()))
    return np.asarray(cv2.multiply(cv2.max(cv2.max(red, green), blue), opacity(image), scale=1 / 255), np.uint8)


def with_holes_filled(cover: Cover) -> Cover:
    inside = _solid(cover >= 0.5)
    return np.maximum(cover, cv2.erode(inside.astype(np.uint8), _NEXT, borderValue=0))


def enclosed(lines: Flags, fills: Flags) -> Flags:
    """The areas that line art goes round. A hole in a filled shape is not one, though it may have a line too."""
    gap, band = (share * max(lines.shape) for share in (_LINE_ART_GAP, _BAND))
    if _grown(_shrunk(lines, band / 2), band / 2).sum() > lines.sum() / 2:
        return np.zeros_like(lines)
    sealed = _grown(lines, gap)
    inside, filled = _shrunk(_solid(sealed), gap + 1), _solid(fills)
    _, faces = cv2.connectedComponents((inside & ~lines & ~filled).astype(np.uint8), connectivity=4)
    roomy = np.unique(faces[~sealed])
    return _grown(np.isin(faces, roomy[roomy > 0]), gap) & inside


def _solid(mask: Flags) -> Flags:
    flooded = np.pad(mask, 1).astype(np.uint8)
    cv2.floodFill(flooded, None, (0, 0), 2)
    return flooded[1:-1, 1:-1] != 2


def _grown(mask: Flags, reach: float) -> Flags:
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5) <= reach


def _shrunk(mask: Flags, reach: float) -> Flags:
    return ~_grown(np.pad(~mask, 1, constant_values=True), reach)[1:-1, 1:-1]


def traced(cover: NDArray[np.floating]) -> shapely.Geometry:
    """Where the cover is over a half, with y up from the bottom of the last row."""
    contours = contourpy.contour_generator(z=np.pad(cover[::-1], 1), fill_type="OuterOffset")
    parts = []
    for points, starts in zip(*contours.filled(0.5, np.inf), strict=True):
        outer, *holes = np.split(np.asarray(points) - 0.5, np.asarray(starts)[1:-1])
        if _is_seen(outer):
            parts.append(shapely.Polygon(_redrawn(outer), [_redrawn(hole) for hole in holes if _is_seen(hole)]))
    area = shapely.MultiPolygon(parts).simplify(_FLATNESS, preserve_topology=False)
    return shapely.MultiPolygon(polygons_of(shapely.make_valid(area)))


def _is_seen(ring: NDArray[np.floating]) -> bool:
    return len(ring) > 3 and shapely.Polygon(ring).area > _SPECK


def _redrawn(xy: NDArray[np.floating]) -> NDArray[np.floating]:
    points = evenly(from_xy(xy), 1)[:-1]
    if len(points) < 4 * _SIDE:
        return xy
    if not (tips := _corners(points)):
        return to_xy(smoothed_ring(points, _SMOOTHING, _GRAIN))
    first, twice = min(tips), np.tile(points, 2)
    sides = []
    for start, end in itertools.pairwise([*tips, first + len(points)]):
        side = [tips[start], *twice[start + _BLUNTED : end - _BLUNTED + 1], tips[end % len(points)]]
        sides.append(smoothed(evenly(np.array(side), 1), _SMOOTHING, _GRAIN)[:-1])
    return to_xy(np.concatenate(sides))


def _corners(ring: Points) -> dict[int, complex]:
    """Where two straight sides meet, by the index of the nearest point, in order."""
    middle = (_BLUNTED + _SIDE) // 2
    before, after = ([np.roll(ring, way * steps) for steps in (_BLUNTED, middle, _SIDE)] for way in (1, -1))
    arriving, leaving = before[0] - before[2], after[2] - after[0]
    turns = np.abs(np.angle(leaving * arriving.conj()))
    bends = np.maximum(*(np.abs(mid - (near + far) / 2) for near, mid, far in (before, after)))
    inner_turns = np.abs(np.angle((after[0] - ring) * (ring - before[0]).conj()))
    sharpest = inner_turns >= np.max([np.roll(inner_turns, steps) for steps in range(-_SIDE, _SIDE + 1)], axis=0)
    tips: dict[int, complex] = {}
    # On a curve the sides turn four times as much as the points between them; at a corner, about as much.
    for index in np.flatnonzero(sharpest & (turns > _LEAST_TURN) & (bends < _STRAIGHT) & (inner_turns > turns / 2)):
        across = (arriving[index].conj() * leaving[index]).imag
        ahead = ((after[0][index] - before[0][index]).conj() * leaving[index]).imag
        if across and abs((tip := before[0][index] + arriving[index] * ahead / across) - ring[index]) < _FURTHEST_TIP:
            tips[int(index)] = tip
    return tips
