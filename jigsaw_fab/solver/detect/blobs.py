"""From evidence to one rough outline for each piece, parting pieces that touch."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt, find_objects

from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.detect.evidence import Evidence, Strictness
from jigsaw_fab.solver.raster import Array, depth, filled, morph, parts, sample, typical_area

# Half widths, in piece sizes.
_WIDEST_BREAK = 0.012  # in a piece's edge, that is mended
_THREAD = 0.03  # a thinner link does not join two blobs, and a thinner gap does not part them
_BURR = 0.025  # anything thinner is trimmed off a blob
_THINNEST = 0.13  # less is a hair or the edge of the mat
_THINNEST_BUSHY, _BUSHY_LENGTH = 0.07, 3.2  # the same for a blob of a good area, and its whole length
_WIDEST_CONTACT = 0.13  # a piece's own waist is wider

# Areas, in typical areas.
_MOST_TYPICAL = 1.2  # of the first estimate, in case most blobs are several pieces
_SMALLEST_PIECE = 0.12  # less is dust
_BUSHY_AREA = 0.6
_MAY_BE_TWO = 1.45
_MOST_TOUCHING = 100  # more is some picture, such as an assembled puzzle's, and takes minutes to pick apart
_CUT_CORE = 0.55  # what a cut must leave on both sides
_WORN_CORE = 0.4  # the same for wear, of the area of a worn piece

_WEAR = 3.5  # pixels of size that a piece loses for each pixel worn off its edge
_LEAST_WORN = 0.4  # piece sizes

_CUSP = np.radians(75)
_CUSP_REACH = 0.06  # piece sizes over which that angle is measured
_CONTACT_STEP = 0.015  # piece sizes between the ends that are tried
_MOST_ENDS, _MOST_CHORDS, _MOST_CUTS = 900, 30_000, 10
_ALONG_CUT, _MOST_OF_CUT = np.linspace(0.1, 0.9, 17), 0.2  # where its edge is read, and the quantile that counts
_CLEAR_CONTACT = 2.0  # limits of noise
_LEAST_MERIT = 0.9  # a clear edge has 1, and so have two whole cusps
_LONGEST_CUT = 1.2  # piece sizes: a little over one side
_CUT_WIDTH = 3  # pixels
_SHORTEST_OUTLINE = 16  # pixels; a speck with less has no shape to trace


class _Blob(NamedTuple):
    mask: Array
    gaps: Array  # where the background may show through it
    sharpness: Array
    origin: complex  # of its first pixel, in the picture


def rough_outlines(evidence: Evidence, mat: Array, piece_size: float, strictness: Strictness) -> list[Array]:
    """Whatever the background cannot flow into is a piece, even where it has the background's colour."""
    closed = morph(evidence.barrier(strictness) & mat, cv2.MORPH_CLOSE, _WIDEST_BREAK * piece_size)
    labels, areas = parts(morph(filled(closed), cv2.MORPH_OPEN, _THREAD * piece_size))
    if not areas.any():
        return []
    typical = min(typical_area(areas), _MOST_TYPICAL * piece_size**2)
    gaps = ~evidence.darker & ~closed
    outlines, waiting = [], _blobs(labels, gaps, evidence.sharpness, 0, typical)[::-1]
    # Each part of a blob is smaller than it by a whole core, so this ends.
    while waiting:
        blob = waiting.pop()
        if (shares := _shares(blob, typical)) is not None:
            waiting += _blobs(shares, blob.gaps, blob.sharpness, blob.origin, typical)[::-1]
        elif _has_a_body(blob.mask, typical):
            outlines.append(ring.of_mask(blob.mask) + blob.origin)
    return [outline for outline in outlines if len(outline) >= _SHORTEST_OUTLINE]


def _has_a_body(mask: Array, typical: float) -> bool:
    """A grown piece may be all limbs, but it is as large as the others, and not drawn out as a hair is."""
    size = np.sqrt(typical)
    is_bushy = mask.sum() > _BUSHY_AREA * typical and max(mask.shape) < _BUSHY_LENGTH * size
    return bool(depth(mask).max() > (_THINNEST_BUSHY if is_bushy else _THINNEST) * size)


def _shares(blob: _Blob, typical: float) -> Array | None:
    """Labels for the parts that a blob falls into, or None if it is one thing."""
    if not _MAY_BE_TWO * typical < blob.mask.sum() < _MOST_TOUCHING * typical:
        return None
    size = np.sqrt(typical)
    solid = blob.mask & ~morph(blob.gaps, cv2.MORPH_OPEN, _THREAD * size)
    cores = _worn_apart(solid, size)
    if cores is None:
        cores = _cut_at_contact(solid, blob.sharpness, size)
    if cores is None:
        return None
    nearest = distance_transform_edt(cores == 0, return_distances=False, return_indices=True)
    return solid * cores[tuple(nearest)]


def _blobs(labels: Array, gaps: Array, sharpness: Array, origin: complex, typical: float) -> list[_Blob]:
    """Each trimmed and filled. One that lies round another does not take that in again."""
    blobs = []
    for label, box in enumerate(find_objects(labels), 1):
        if box is None:
            continue
        within = np.pad(labels[box], 1)
        if (own := within == label).sum() > _SMALLEST_PIECE * typical:
            mask = filled(morph(own, cv2.MORPH_OPEN, _BURR * np.sqrt(typical))) & (own | (within == 0))
            corner = origin + complex(box[1].start - 1, box[0].start - 1)
            blobs.append(_Blob(mask, np.pad(gaps[box], 1), np.pad(sharpness[box], 1), corner))
    return blobs


def _worn_apart(solid: Array, size: float) -> Array | None:
    """What is left when a blob is worn away until it falls apart, as it does where pieces barely touch."""
    inside = depth(solid)
    for radius in np.arange(1, _WIDEST_CONTACT * size):
        worn_size = max(size - _WEAR * radius, _LEAST_WORN * size)
        if (cores := _large_parts(inside > radius, _WORN_CORE * worn_size**2)) is not None:
            return cores
    return None


def _cut_at_contact(solid: Array, sharpness: Array, size: float) -> Array | None:
    """Where pieces lie side by side, a straight edge crosses the blob, or it has a sharp notch at each end."""
    if not solid.any() or len(rough := ring.of_mask(solid)) < _SHORTEST_OUTLINE:
        return None
    outline = ring.stepped(ring.smooth(rough, 1), max(_CONTACT_STEP * size, len(rough) / _MOST_ENDS))
    bend = ring.turning(outline, max(round(_CUSP_REACH * size * len(outline) / len(rough)), 1))
    swept = np.cumsum(np.append(0, (outline.conj() * np.roll(outline, -1)).imag)) / 2
    one, other = np.nonzero(np.triu(abs(outline[:, None] - outline) < _LONGEST_CUT * size, 1))
    cut_off = swept[other] - swept[one] + (outline[other].conj() * outline[one]).imag / 2
    is_even = np.minimum(cut_off, swept[-1] - cut_off) > _CUT_CORE * size**2
    if not is_even.any():
        return None
    one, other = (each[is_even][:: is_even.sum() // _MOST_CHORDS + 1] for each in (one, other))
    along = outline[one, None] + (outline[other] - outline[one])[:, None] * _ALONG_CUT
    seen = np.quantile(sample(sharpness * solid, along), _MOST_OF_CUT, axis=1) / _CLEAR_CONTACT
    merits = seen.clip(0, 1) + sum((-bend[end] / _CUSP).clip(-1, 1) for end in (one, other)) / 2
    for best in np.argsort(-merits)[:_MOST_CUTS]:
        if merits[best] < _LEAST_MERIT:
            break
        start, end = outline[[one[best], other[best]]]
        ends = to_xy(np.array([start, end]) + _CUT_WIDTH * np.sign(end - start) * np.array([-1, 1])).round().astype(int)
        severed = cv2.line(solid.astype(np.uint8), ends[0].tolist(), ends[1].tolist(), (0,), _CUT_WIDTH)
        if (cores := _large_parts(severed, _CUT_CORE * size**2)) is not None:
            return cores
    return None


def _large_parts(mask: Array, area: float) -> Array | None:
    """Labels for the parts above this area, and 0 elsewhere. None unless there are several."""
    labels, areas = parts(mask)
    kept = areas > area
    return np.where(kept, np.cumsum(kept), 0)[labels] if kept.sum() > 1 else None
