"""The strong edges of a picture: the borders between its patches of colour."""

import cv2
import numpy as np
import scipy
import shapely

from jigsaw_fab.artwork.photos.lab import to_lab
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.geometry.curve import Floats, Ints, Points
from jigsaw_fab.geometry.groups import connected
from jigsaw_fab.geometry.polylines import to_points, to_xy
from jigsaw_fab.geometry.resampling import evenly, smoothed

_PIXELS_A_PITCH, _MOST_PIXELS = 50, 2400  # the second along the longer side
# Lengths are in those pixels.
_BLEED = 6  # so that the edges run past the border
_GRAIN = 5  # finer detail is taken out first, and edges are not blurred by it
_ACROSS = 2.5  # to either side of an edge, where its contrast is read
_NARROWEST_PATCH, _SMALLEST_PATCH = 5, 250  # of even colour; the second is an area
_SMOOTHING, _FURTHEST_SMOOTHED = 3, 1.2
_BROAD, _RAGGED = 10, 1.2  # a line that such smoothing shortens by more than this factor is no clear edge
_SHORTEST = 45  # of a run of edges that touch
# Colours are in CIELAB.
_EVEN, _EVEN_SHARE = 1.2, 60  # a change a pixel; in a busy photo, that percentile of the changes counts as even
_STRONG = 13  # across an edge, all along it


def strong_edges(picture: Picture, pitch: float) -> list[Points]:
    """On the puzzle's plane. They meet only at their ends."""
    density = min(_PIXELS_A_PITCH / pitch, _MOST_PIXELS / max(picture.size))
    raster = picture.raster(density, _BLEED / density)
    colors = cv2.medianBlur(np.ascontiguousarray(np.asarray(raster.image.convert("RGB"))[::-1]), _GRAIN)
    lab = to_lab(colors)
    borders = shapely.get_parts(shapely.line_merge(_borders(_patches(colors, lab))))
    strong = [line for line in borders if _is_clean(line) and _contrast(lab, _smooth(line)) > _STRONG]
    runs = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(strong)))
    corner = complex(raster.left_px, raster.top_px - len(colors))
    return [(_smooth(run) + corner) / density for run in _long_enough(runs)]


def _patches(colors: np.ndarray, lab: Floats) -> Ints:
    """A label for each pixel. Each even patch spreads until it meets another, which it does on an edge."""
    slopes = [cv2.Sobel(cv2.GaussianBlur(lab, (0, 0), 1), -1, *way, scale=1 / 8) for way in ((1, 0), (0, 1))]
    change = np.sqrt(sum(np.square(slope).sum(axis=-1) for slope in slopes))
    is_even = (change < max(_EVEN, np.percentile(change, _EVEN_SHARE))).astype(np.uint8)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_NARROWEST_PATCH,) * 2)
    cores = cv2.morphologyEx(is_even, cv2.MORPH_OPEN, disc)
    labels = cv2.connectedComponents(cores, connectivity=4)[1].astype(np.int32)
    labels[np.bincount(labels.ravel())[labels] < _SMALLEST_PATCH] = 0
    if not labels.any():
        return labels
    # OpenCV leaves a line of no label between patches, and round the picture.
    _, nearest = scipy.ndimage.distance_transform_edt(cv2.watershed(colors, labels) < 1, return_indices=True)
    return labels[tuple(nearest)]


def _borders(labels: Ints) -> shapely.MultiLineString:
    """The sides of pixels that lie between two labels."""
    rows, columns = np.nonzero(labels[:, 1:] != labels[:, :-1])
    upright = (columns + 1 + 1j * rows)[:, None] + np.array([0, 1j])
    rows, columns = np.nonzero(labels[1:] != labels[:-1])
    level = (columns + 1j * (rows + 1))[:, None] + np.array([0, 1])
    sides = np.concatenate([upright, level])
    return shapely.multilinestrings(shapely.linestrings(to_xy(sides))) if len(sides) else shapely.MultiLineString()


def _smooth(line: shapely.LineString) -> Points:
    return smoothed(evenly(to_points(line), 1), _SMOOTHING, _FURTHEST_SMOOTHED)


def _is_clean(line: shapely.LineString) -> bool:
    """Foliage and fur have ragged borders, which no saw would follow."""
    fine = _smooth(line)
    return bool(np.abs(np.diff(fine)).sum() <= _RAGGED * np.abs(np.diff(smoothed(fine, _BROAD, _BROAD))).sum())


def _contrast(lab: Floats, line: Points) -> float:
    across = _ACROSS * 1j * np.exp(1j * np.angle(np.gradient(line)))
    left, right = (
        lab[np.clip(side.imag.astype(int), 0, len(lab) - 1), np.clip(side.real.astype(int), 0, lab.shape[1] - 1)]
        for side in (line + across, line - across)
    )
    return float(np.median(np.linalg.norm(left - right, axis=-1)))


def _long_enough(runs: np.ndarray) -> np.ndarray:
    group_of = connected(len(runs), shapely.STRtree(runs).query(runs, "intersects").T)
    return runs[np.bincount(group_of, shapely.length(runs))[group_of] > _SHORTEST] if len(runs) else runs
