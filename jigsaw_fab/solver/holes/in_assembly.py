"""The holes among loose pieces that have been assembled, each with a picture of the pieces round it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.assemble.assembly import Assembly
from jigsaw_fab.solver.assemble.filling import nearly_fitting
from jigsaw_fab.solver.holes.among_pieces import EmptyPlace, empty_places
from jigsaw_fab.solver.holes.hole import VIEW_REACH, VIEW_SIZE, Hole
from jigsaw_fab.solver.raster import Array, carried, mask_of
from jigsaw_fab.solver.render.arrangement import squaring, transforms_to
from jigsaw_fab.solver.render.pictures import blank_table, paint_piece

_SEVERAL, _PART = 1.65, 0.4  # typical areas
_FEW = 16  # pieces; so few have no loops that prove their joints


class Places(NamedTuple):
    empty: list[EmptyPlace]
    taken: int  # more that a piece which is left over nearly fits
    left_over: int  # pieces in no group that has a place, nor in the largest


def places_in(assembly: Assembly) -> Places:
    placement = assembly.placement
    places = empty_places(placement, assembly.tiles)
    groups = [np.bincount(placement.group).argmax(), *(placement.group[place.neighbours[0]] for place in places)]
    left = np.flatnonzero(~np.isin(placement.group, groups)).tolist()
    taken = nearly_fitting([assembly.tiles.of(piece) for piece in left], [place.outline for place in places])
    # Pieces that touch, and one that is partly unseen, have no outline to try. Any hole might be theirs.
    areas = [ring.area(assembly.tiles.of(piece)) for piece in left]
    is_unread = [assembly.pieces[piece].is_incomplete for piece in left]
    if any(area > _SEVERAL or (unread and area > _PART) for area, unread in zip(areas, is_unread, strict=True)):
        taken = set(range(len(places)))
    return Places([place for index, place in enumerate(places) if index not in taken], len(taken), len(left))


def millimetres_across(assembly: Assembly, densities: Sequence[float | None]) -> float:
    """One piece size, by the pictures whose pixels to a millimetre are known. NaN if those show no piece."""
    sizes = [
        np.sqrt(ring.area(piece.outline) / ring.area(assembly.rims.of(index))) / density
        for index, piece in enumerate(assembly.pieces)
        if (density := densities[piece.image])
    ]
    return float(np.mean(sizes)) if sizes else np.nan


def holes_at(
    places: list[EmptyPlace], assembly: Assembly, size_mm: float, picture: Callable[[int], Array]
) -> list[Hole]:
    """`picture` gives the one of that number, in true colours."""
    placement, rims, size = assembly.placement, assembly.rims, min(assembly.piece_size, VIEW_SIZE)
    placed, holes, painting = placement.place(rims.owner, rims.points), [], []
    for place in places:
        in_group = placement.group == placement.group[place.neighbours[0]]
        turn = size * squaring(placed[in_group[rims.owner]])
        outline, margin = turn * place.outline, VIEW_REACH * size
        shift = margin * (1 + 1j) - complex(outline.real.min(), outline.imag.min())
        width, height = (np.ptp(to_xy(outline), axis=0) + 2 * margin).astype(int).tolist()
        view, seen = blank_table(width, height), np.zeros((height, width), bool)
        holes.append(Hole(outline + shift, view, seen, size / size_mm, size, _doubts(place, assembly)))
        middles = to_xy(turn * placement.shift + shift)
        in_view = in_group & shapely.contains_xy(shapely.box(0, 0, width, height), *middles.T)
        shown = np.union1d(np.flatnonzero(in_view), place.neighbours)
        transforms = transforms_to(assembly, turn * placed + shift, shown)
        painting += [(assembly.pieces[piece], holes[-1], way) for piece, way in zip(shown, transforms, strict=True)]
    for number in sorted({piece.image for piece, *_ in painting}):
        image = picture(number)
        for piece, hole, transform in painting:
            if piece.image == number:
                paint_piece(hole.view, image, piece.outline, transform)
                hole.seen[mask_of(carried(piece.outline, transform), hole.seen.shape)] = True
    return holes


def _doubts(place: EmptyPlace, assembly: Assembly) -> tuple[str, ...]:
    area = ring.area(place.outline)
    doubts = {
        f"takes the place of about {area:.0f} pieces": area > _SEVERAL,
        "lies on a curved border, so its outer side is a guess": place.is_guessed,
        "has a neighbour whose outline is partly invisible. A scan of the backs gives a surer shape": any(
            assembly.pieces[piece].is_incomplete for piece in place.neighbours
        ),
        "was found from few pieces, whose joints cannot be proved. See that they lie as they do in your puzzle": (
            len(assembly.pieces) <= _FEW and len(place.neighbours) == len(assembly.pieces)
        ),
    }
    return tuple(doubt for doubt, applies in doubts.items() if applies)
