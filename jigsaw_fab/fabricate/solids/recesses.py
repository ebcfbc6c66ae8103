"""What is sunk into a printed piece: its label, and its share of the engraving."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.fabricate.engraving import Engraved, clear_of, shares
from jigsaw_fab.fabricate.labels import backwards, labels
from jigsaw_fab.fabricate.solids.body import Body, Recess
from jigsaw_fab.geometry.areas import closed, opened
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import Geometries, to_lines, to_polygons
from jigsaw_fab.machines.profile import Profile

LETTER_DEPTH = 0.4  # mm
_LABEL_MARGIN = 0.5  # mm from a groove to the edge of the bottom face
_LIP = 0.3  # mm of face that stay round an engraving where it cannot run out over the edge
_OVERSHOOT = 0.1  # mm past the edge where it can, so that no two faces lie in each other
_GROOVE, _FINEST_GROOVE = 1.25, 0.3  # nozzles wide, so that a slicer keeps it; and mm
_HAIRLINE = 0.1  # of a groove: a thinner ridge between two strokes is left out
_MOSTLY = 0.85  # of an engraving must be a groove wide, or it is made bolder
_BOLDENINGS = (0, 0.15, 0.3, 0.45)  # grooves, added on each side
_ROUGH = 0.02  # mm between the curves of a label and their chords


def groove_width(profile: Profile) -> float:
    return max(_GROOVE * profile.nozzle, _FINEST_GROOVE)


def groove(strokes: Sequence[Curve], width: float) -> shapely.Geometry:
    """Single-stroke lettering as an area, with no hairline left between strokes."""
    lines = shapely.multilinestrings(to_lines(strokes, _ROUGH)) if strokes else shapely.Polygon()
    widened = lines.buffer(width / 2 + _HAIRLINE * width, quad_segs=4)
    return widened.buffer(-_HAIRLINE * width, quad_segs=2).simplify(_ROUGH / 2.5)


def printable(area: shapely.Geometry, profile: Profile) -> shapely.Geometry:
    """Bolder, if a slicer would close its strokes. The same object comes back if it would not."""
    width, bolder = groove_width(profile), area
    for share in _BOLDENINGS:
        bolder = area.buffer(share * width, quad_segs=3) if share else area
        if opened(bolder, width).area >= _MOSTLY * bolder.area:
            break
    return bolder


def as_printed(engraved: Engraved, profile: Profile) -> Engraved:
    """A cutter's stays as it is."""
    return engraved if profile.cuts else Engraved(*(printable(side, profile) for side in engraved))


def with_engraving(bodies: list[Body], engraved: Engraved, profile: Profile) -> list[Body]:
    """The bodies are where they lie in the puzzle."""
    if not engraved.front.is_empty:
        tops = to_polygons([body.bevel.face if body.bevel else body.outline for body in bodies])
        sunk = _recesses(_shares(engraved.front, tops, -_LIP if profile.bevel else _OVERSHOOT, profile), tops, profile)
        bodies = [replace(body, above=body.above + more) for body, more in zip(bodies, sunk, strict=True)]
    if not engraved.back.is_empty:
        bottoms = to_polygons([body.chamfer.face if body.chamfer else body.outline for body in bodies])
        taken = [_sunk_below(body).buffer(_LIP) for body in bodies]
        sunk = _recesses(shapely.difference(_shares(engraved.back, bottoms, -_LIP, profile), taken), bottoms, profile)
        bodies = [replace(body, below=body.below + more) for body, more in zip(bodies, sunk, strict=True)]
    return bodies


def _shares(area: shapely.Geometry, faces: Geometries, margin: float, profile: Profile) -> Geometries:
    smooth = closed(area, _HAIRLINE * groove_width(profile)).simplify(_ROUGH / 2.5)
    return shares(smooth, shapely.buffer(faces, margin, quad_segs=2))


def _recesses(areas: Geometries, faces: Geometries, profile: Profile) -> list[tuple[Recess, ...]]:
    """One for each face, or none if too little of its area lies on it to print."""
    depth = profile.in_layers(LETTER_DEPTH)
    shows = shapely.area(shapely.intersection(areas, faces)) >= groove_width(profile) ** 2 / 4
    return [(Recess(area, depth),) if is_seen else () for area, is_seen in zip(areas, shows, strict=True)]


def with_labels(bodies: list[Body], profile: Profile, hollow: shapely.Geometry) -> list[Body]:
    """Mirrored, to read from below."""
    width, depth = groove_width(profile), profile.in_layers(LETTER_DEPTH)
    faces = to_polygons([body.chamfer.face if body.chamfer else body.outline for body in bodies], _ROUGH)
    taken, faces = np.array(list(map(_sunk_below, bodies))), shapely.difference(faces, hollow) if hollow else faces
    lettering = labels([body.name for body in bodies], clear_of(faces, taken), width / 2 + _LABEL_MARGIN)
    return [
        _with_sunk(body, Recess(groove(backwards(strokes), width) & face.buffer(-_LABEL_MARGIN / 2), depth))
        if strokes
        else body
        for body, strokes, face in zip(bodies, lettering, faces, strict=True)
    ]


def _sunk_below(body: Body) -> shapely.Geometry:
    return shapely.union_all([shapely.Polygon(), *(each.area for each in body.below)])


def _with_sunk(body: Body, recess: Recess) -> Body:
    """It joins what is as deep, and keeps off the rest."""
    others = replace(body, below=tuple(each for each in body.below if each.depth != recess.depth))
    area = (recess.area | _sunk_below(body)) - _sunk_below(others).buffer(_LIP)
    return replace(body, below=(*others.below, recess._replace(area=area))) if area.area else body
