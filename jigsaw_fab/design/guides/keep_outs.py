"""What `--spare` asks for: faces and named places, as keep-outs of a size that one piece can hold."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import shapely

from jigsaw_fab.artwork.photos.heads import Head
from jigsaw_fab.artwork.photos.photo import Photo
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.design.guides.guides import KeepOut
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.areas import closed, polygons_of, transformed
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_point, to_points
from jigsaw_fab.messages import option_ref, typed_or_shown
from jigsaw_fab.options.keep_outs import FACES, PETS, Circle, is_heads, needs_photo, parse_circle

_BARE = 0.7  # of a feature with its allowance, across: the feature itself
_MARGIN = 0.7  # mm round a feature, for a print that is not quite in register
# In pitches.
_LARGEST_FACE, _LONGEST_FACE = 1.35, 1.6  # an area, and a length
_LARGEST_PART, _LONGEST_PART = 1.35, 1.9
_PASSAGE = 0.15  # between two faces, for a cut
_STROKES = 0.25  # a mask's marks that are closer are one keep-out, as the letters of a signature are
_FLATNESS = 0.05  # mm
_CROPS = 41  # tried along the side that is cropped


@dataclass(frozen=True)
class KeepOutRequest:
    heads: tuple[Head, ...] | None = None  # in shares of the photo; None if they were not asked for
    circles: tuple[Circle, ...] = ()
    masks: tuple[shapely.Polygon, ...] = ()  # in fractions of the photo from its top left; without one, of the puzzle


def read_keep_out_request(
    entries: Sequence[str], files: Mapping[str, bytes], photo: Photo | None, heads: tuple[Head, ...] | None = None
) -> KeepOutRequest:
    circles, masks = [], []
    for entry in entries:
        circle = None if entry in files else parse_circle(entry, option_ref("spare"))
        if entry not in files and needs_photo(entry) and not photo:
            raise InputError(
                f"{typed_or_shown(option_ref('spare', entry), 'Keeping faces and places whole')} needs a photo."
            )
        if circle:
            circles.append(circle)
        elif entry in files:
            from jigsaw_fab.artwork.trace.masks import masked  # OpenCV is slow to load

            masks += polygons_of(masked(files[entry], entry, photo.aspect if photo else None))
        elif not is_heads(entry):
            raise InputError(
                f"{option_ref('spare')} '{entry}' is not known."
                + typed_or_shown(f" Give {FACES}, {PETS}, X,Y,SIZE, or a mask.")
            )
    return KeepOutRequest(heads, tuple(circles), tuple(masks))


def keep_outs_of(
    asked: KeepOutRequest, picture: Picture | None, size: tuple[float, float], pitch: float
) -> Iterator[KeepOut]:
    if picture and asked.heads:
        yield from _face_keep_outs([head.mapped(picture.from_shares) for head in asked.heads], pitch)
    places = [_disc(circle, picture, size) for circle in asked.circles]
    places += polygons_of(closed(_masked(asked, picture, size), _STROKES * pitch))
    for place in places:
        yield keep_out("place", [place.buffer(2 * _FLATNESS)], place)


def best_focus(asked: KeepOutRequest, picture: Picture, outline: shapely.Polygon) -> tuple[float, float]:
    """That of the crop which keeps the most of what is spared, and of those the nearest to the picture's own."""
    on_photo = [_disc(circle, picture, picture.size) for circle in asked.circles if circle.on_photo]
    heads = [picture.from_shares(head.whole) for head in asked.heads or ()]
    areas = np.array([*heads, *on_photo, *polygons_of(_masked(asked, picture, picture.size))])
    left, bottom, right, top = picture.bounds
    is_wide = right - left - picture.size[0] > top - bottom - picture.size[1]
    x, y = picture.focus

    def kept(focus: tuple[float, float]) -> float:
        moved = replace(picture, focus=focus).bounds
        window = transformed(outline, complex(left - moved[0], bottom - moved[1]))
        shares = shapely.area(shapely.intersection(areas, window)) / shapely.area(areas)
        return round(float(np.sum(np.sqrt(shapely.area(areas)) * shares**4)), 1)  # half a head is worth next to nothing

    choices = [(along, y) if is_wide else (x, along) for along in np.linspace(0, 1, _CROPS).round(3).tolist()]
    if picture.zoom > 1:
        choices = list(itertools.product(np.linspace(0, 1, _CROPS // 2 + 1).round(3).tolist(), repeat=2))
    return max(sorted([(x, y), *choices], key=lambda focus: abs(focus[0] - x) + abs(focus[1] - y)), key=kept)


def _face_keep_outs(heads: Sequence[Head], pitch: float) -> Iterator[KeepOut]:
    features = [[part.buffer(_MARGIN) for part in head.features] for head in heads]
    masks = [shapely.MultiPolygon(parts).convex_hull for parts in features]
    wholes = np.array([(head.face | mask).convex_hull for head, mask in zip(heads, masks, strict=True)])
    for head, parts, mask, whole in zip(heads, features, masks, wholes, strict=True):
        with_neighbours = shapely.union_all(wholes[shapely.dwithin(wholes, whole, _PASSAGE * pitch)]).convex_hull
        if _fitting_scale(with_neighbours, pitch, _LARGEST_FACE, _LONGEST_FACE) >= 1:
            found = keep_out("face", [whole], head.whole)
        elif _fitting_scale(mask, pitch, _LARGEST_FACE, _LONGEST_FACE) >= 1:
            found = keep_out("face", [mask], head.whole)
        else:
            scales = [min(_fitting_scale(part, pitch, _LARGEST_PART, _LONGEST_PART), 1) for part in parts]
            is_whole = bool(min(scales) >= _BARE)
            shrunk = [shapely.affinity.scale(part, scale, scale) for part, scale in zip(parts, scales, strict=True)]
            found = keep_out("face", shrunk, head.whole)._replace(is_whole=is_whole)
        bare = (shapely.affinity.scale(part, _BARE, _BARE) for part in head.features)
        yield found._replace(features=tuple(map(_loop, bare)))


def _fitting_scale(area: shapely.Geometry, pitch: float, largest: float, longest: float) -> float:
    return min(pitch * np.sqrt(largest / area.area), longest * pitch / (2 * shapely.minimum_bounding_radius(area)))


def _disc(circle: Circle, picture: Picture | None, size: tuple[float, float]) -> shapely.Polygon:
    middle, across = circle.placed(picture.bounds if picture else None, size)
    return to_point(middle).buffer(across / 2)


def _masked(asked: KeepOutRequest, picture: Picture | None, size: tuple[float, float]) -> shapely.Geometry:
    left, bottom, right, top = picture.bounds if picture else (0, 0, *size)
    return shapely.transform(shapely.union_all(asked.masks), lambda xy: xy * (right - left, bottom - top) + (left, top))


def keep_out(
    kind: Literal["face", "place", "thin"], parts: list[shapely.Polygon], surround: shapely.Polygon
) -> KeepOut:
    return KeepOut(kind, tuple(map(_loop, parts)), _loop(surround))


def _loop(area: shapely.Polygon) -> Curve:
    return Curve.through(to_points(shapely.orient_polygons(area.simplify(_FLATNESS)).exterior)).rounded()
