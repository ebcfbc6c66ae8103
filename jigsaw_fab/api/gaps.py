"""The gaps that some pictures show, whether of the assembled puzzle or of its loose pieces."""

import math
from typing import NamedTuple

from jigsaw_fab.api.scans import Scan
from jigsaw_fab.api.solve import are_scraps, loose_pieces
from jigsaw_fab.api.true_scale import HOW_TO_SCALE, Scale
from jigsaw_fab.errors import InputError
from jigsaw_fab.progress import Progress, track
from jigsaw_fab.solver.assemble.assembly import Assembly, assemble
from jigsaw_fab.solver.detect.readings import Reading
from jigsaw_fab.solver.gaps.camera import Camera
from jigsaw_fab.solver.gaps.gap import Gap
from jigsaw_fab.solver.gaps.in_assembly import Places, gaps_at, millimetres_across, places_in
from jigsaw_fab.solver.gaps.in_picture import Hole, find_holes, gaps_of
from jigsaw_fab.solver.gaps.rings import close_in
from jigsaw_fab.wording import counted

MOST_GAPS = 50
_FEWEST_LOOSE = 3  # pieces can surround a place
_SAME_SIZE = 0.03  # the share by which pictures may disagree on the scale
_FOR_A_HOLE = (
    "Lay the assembled puzzle on plain paper of a colour that it lacks, with the whole hole and a piece all round it "
    "in the picture. Close a hole in the border with a straight strip of card."
)
_FOR_LOOSE = "Show every piece that touches the gap, those at its corners too, lying apart on a plain background."


class Found(NamedTuple):
    gaps: list[Gap]
    scale: str  # in words
    notices: list[str]


def find_gaps(scans: list[Scan], scales: list[Scale | None], thickness: float, progress: Progress) -> Found:
    """`thickness` is the puzzle's, in millimetres."""
    pieces = loose_pieces(scans, progress)
    assembly = None
    if len(pieces) >= _FEWEST_LOOSE and not are_scraps(pieces):
        assembly = assemble(pieces, progress, close_in)
        if (places := places_in(assembly)).empty:
            return _among_pieces(assembly, places, scans, scales)
    # Several holes in a plain puzzle look like loose pieces.
    if len(pieces) <= MOST_GAPS or not assembly:
        found = _in_pictures(scans, scales, thickness, progress, pieces)
        if found.gaps:
            return found
    if assembly:
        joined = assembly.placement.group_sizes.max()
        raise InputError(
            f"{len(pieces):,} loose pieces were found, of which {joined if joined > 1 else 0:,} join, but they close "
            f"no gap in. 'solve' shows how they lie.\n{_FOR_LOOSE}"
        )
    where = scans[0].path if len(scans) == 1 else f"the {len(scans)} pictures"
    raise InputError(f"No hole that is closed in was found in {where}, nor loose pieces round one.\n{_FOR_A_HOLE}")


def _among_pieces(assembly: Assembly, places: Places, scans: list[Scan], scales: list[Scale | None]) -> Found:
    left = f"{places.left_over:,} of the {len(assembly.pieces):,} pieces found no place"
    _require_few(len(places.empty))
    size = millimetres_across(assembly, [scale and scale.density for scale in scales])
    if math.isnan(size):
        raise InputError(f"No piece was found in a picture whose scale is known.\n{HOW_TO_SCALE}")
    notices = []
    if places.left_over:
        notices.append(f"{left}, so see that none of them belongs in a gap. 'solve' shows which they are.")
    if places.taken:
        notices.append(f"No piece is made for {counted(places.taken, 'gap')} that one of those nearly fits.")
    alone = (
        [scale.density if scale and n == own else None for n, scale in enumerate(scales)] for own in range(len(scans))
    )
    if any(abs(millimetres_across(assembly, one) / size - 1) > _SAME_SIZE for one in alone):
        notices.append(
            "The pictures disagree on the size of the pieces, so the scale of one is wrong. Measure the hole."
        )
    gaps = gaps_at(places.empty, assembly, size, lambda number: scans[number].pixels())
    return Found(gaps, _in_words(scales), notices)


def _in_pictures(
    scans: list[Scan], scales: list[Scale | None], thickness: float, progress: Progress, loose: list[Reading]
) -> Found:
    gaps, notices, cut_off = list[Gap](), [], []
    first = next(filter(None, scales))
    for scan, own in zip(track(scans, "Finding holes", progress), scales, strict=True):
        seen = find_holes(scan.recorded_pixels())
        seen = [] if not seen or _may_be_loose(seen, loose) else seen
        holes = [hole for hole in seen if not hole.opening.is_cut_off]
        if len(holes) < len(seen):
            cut_off.append(scan)
            notices.append(f"A hole runs off the edge of {scan.name}, and is left out.")
        elif not holes:
            notices.append(f"No hole was found in {scan.name}.")
        if holes:
            _require_few(len(gaps) + len(holes))
            if own is None:
                notices.append(f"{scan.name} is taken to have as many pixels to a millimetre as the first picture.")
            scale = own or first
            camera = Camera(thickness * scale.density, scale.focal_length) if scale.is_camera else None
            gaps += gaps_of(holes, scan.pixels(), scale.density, camera)
    if cut_off and not gaps:
        raise InputError(f"The hole in {cut_off[0].path} is not closed in: it runs off the picture.\n{_FOR_A_HOLE}")
    return Found(gaps, _in_words(scales), notices)


def _may_be_loose(seen: list[Hole], loose: list[Reading]) -> bool:
    """Plain loose pieces look like holes, but for the cuts that lead off from those, which a tight puzzle may hide."""
    is_alone = len(loose) <= 1 or (len(seen) == 1 and are_scraps(loose))
    return not is_alone and 2 * sum(hole.is_among_cuts for hole in seen) < len(seen)


def _in_words(scales: list[Scale | None]) -> str:
    return " and ".join(dict.fromkeys(scale.source for scale in scales if scale))


def _require_few(count: int) -> None:
    if count > MOST_GAPS:
        raise InputError(
            f"There are {count:,} gaps, and the limit is {MOST_GAPS}. Show one part of the puzzle at a time."
        )
