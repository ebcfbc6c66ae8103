"""A hole's outline in a picture: what a maker may pull into place, and the same as seen from straight above."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.progress import Progress
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.detect.best_paths import untangled
from jigsaw_fab.solver.holes.camera import Camera, lean_of, levelling
from jigsaw_fab.solver.holes.cut_edge import onto_cut
from jigsaw_fab.solver.holes.hole import VIEW_REACH, VIEW_SIZE, Hole
from jigsaw_fab.solver.holes.in_picture import SeenHole, retraced_piece
from jigsaw_fab.solver.holes.tracing import WORKING_SIZE
from jigsaw_fab.solver.holes.walls import beyond_walls
from jigsaw_fab.solver.raster import Array, blur, carried, mask_of, window

_NOTABLE_LEAN = 12  # degrees
# In piece sizes.
_STEP, _LEAST_PULLED = 0.005, 0.06  # between points; and along which a pull is felt
_PULLED = 0.8  # of a pull's own length, along which it is felt too


@dataclass(frozen=True)
class Sighting:
    """In the picture's pixels."""

    outline: Array  # along the faces
    piece_size: float
    shift: complex = 0  # of the paper's edge from that, where walls are seen
    flaw: str | None = None  # why it cannot be trusted
    marks: Sequence[complex] = ()  # where
    doubts: tuple[str, ...] = ()  # each goes on from the piece's name
    is_piece: bool = False  # one to copy, and no hole

    @classmethod
    def of(cls, hole: SeenHole) -> "Sighting":
        opening, signs = hole.opening, hole.signs
        walls = beyond_walls(opening.view, opening.outline, opening.piece_size)
        doubts = {
            "has no cuts round it that can be seen. If that shape is a loose piece and no hole, this is a copy of it": (
                not hole.is_among_cuts
            ),
            "has hardly a knob or socket. See that it is a hole, and no part of the picture": signs.locks < 2,
        }
        return cls(
            hole.in_picture(walls.outline),
            hole.piece_size,
            opening.zoom * walls.shift,
            hole.flaw,
            hole.marks,
            tuple(doubt for doubt, applies in doubts.items() if applies),
        )

    @classmethod
    def of_piece(cls, image: Array, outline: Array, progress: Progress) -> "Sighting":
        """A loose one, from the outline that its colour gave."""
        size = float(np.sqrt(ring.area(outline)))
        copy = cls(outline, size, doubts=("is a copy of the one piece in the picture",), is_piece=True)
        if not (seen := retraced_piece(image, outline, size, progress)):
            return copy
        return replace(copy, outline=seen.outline, flaw=seen.flaw, marks=seen.marks)

    def pulled(self, image: Array, start: complex, end: complex) -> "Sighting":
        """Its nearest point goes to `end`. What follows along settles on a cut, and the maker is now its judge."""
        size, points = self.piece_size, ring.stepped(self.outline, _STEP * self.piece_size)
        grip = int(abs(points - start).argmin())
        along = _STEP * size * abs((np.arange(len(points)) - grip + len(points) / 2) % len(points) - len(points) / 2)
        reach = max(_LEAST_PULLED * size, _PULLED * abs(end - points[grip]))
        moved = untangled(points + (end - points[grip]) * np.exp(-((along / reach) ** 2) / 2))
        view, origin, zoom = window(image, moved, size / 4, size / WORKING_SIZE)
        settled = ring.stepped(origin + zoom * onto_cut(view, (moved - origin) / zoom, size / zoom), _STEP * size)
        nearest = settled[abs(moved[:, None] - settled).argmin(axis=1)]
        # The rest has been right until now, and where the maker has put it, it stays.
        has_moved = abs(moved[:, None] - points).min(axis=1) > _STEP * size
        freed = has_moved * (1 - np.exp(-((abs(moved - end) / reach) ** 2)))
        outline = ring.smooth(moved + ring.smooth(freed * (nearest - moved), 2), 1)
        return replace(self, outline=untangled(outline), flaw=None, marks=())


def straightened(sightings: Sequence[Sighting], image: Array, density: float, camera: Camera | None) -> list[Hole]:
    """The picture is in true colours, at so many pixels to a millimetre. A scanner has no camera."""
    lean, level, first = 0j, np.eye(3), sightings[0]
    if camera and (walled := [each for each in sightings if each.shift]):
        mean = complex(np.mean([lean_of(camera, image.shape, each.outline.mean(), each.shift) for each in walled]))
        if mean and (way := levelling(camera, image, mean, first.outline.mean(), first.piece_size)) is not None:
            lean, level = mean, way
    degrees = np.degrees(np.arcsin(abs(lean)))
    aside = [f"was photographed from about {degrees:.0f}° aside. That is allowed for, but straight above is surer"]
    outlines, found = [carried(each.outline, level) for each in sightings], []
    for sighting, outline in zip(sightings, outlines, strict=True):
        zoom, reach = min(VIEW_SIZE / sighting.piece_size, 1), VIEW_REACH * sighting.piece_size
        low, high = (bound(to_xy(outline), axis=0) for bound in (np.min, np.max))
        (left, top), extent = zoom * (low - reach), (zoom * (high - low + 2 * reach)).astype(int).tolist()
        framing = np.array([[zoom, 0, -left], [0, zoom, -top], [0, 0, 1]])
        source = image if zoom > 2 / 3 else blur(image, 0.4 / zoom).astype(np.uint8)  # or it would alias
        view = cv2.warpPerspective(source, framing @ level, extent, flags=cv2.INTER_CUBIC)
        seen = cv2.warpPerspective(np.ones(image.shape[:2], np.uint8), framing @ level, extent) > 0
        for other in outlines:
            seen &= ~mask_of(carried(other, framing), seen.shape)
        doubts = (*sighting.doubts, *aside * bool(degrees > _NOTABLE_LEAN))
        found.append(Hole(carried(outline, framing), view, seen, zoom * density, zoom * sighting.piece_size, doubts))
    return found
