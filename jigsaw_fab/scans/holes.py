"""The holes that some pictures show, whether of the assembled puzzle or of its loose pieces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from jigsaw_fab.errors import InputError, OutlineError
from jigsaw_fab.geometry.polylines import to_point
from jigsaw_fab.messages import counted, option_ref
from jigsaw_fab.options.places import Point
from jigsaw_fab.progress import Progress, track
from jigsaw_fab.scans.pictures import Scan, in_words
from jigsaw_fab.scans.scales import HOW_TO_SCALE, Scale
from jigsaw_fab.scans.solving import are_scraps, loose_pieces
from jigsaw_fab.solver import ring
from jigsaw_fab.solver.assemble.assembly import Assembly, assemble
from jigsaw_fab.solver.detect.readings import Reading
from jigsaw_fab.solver.holes.among_pieces import close_in
from jigsaw_fab.solver.holes.camera import Camera
from jigsaw_fab.solver.holes.hole import Hole
from jigsaw_fab.solver.holes.in_assembly import Places, holes_at, millimetres_across, places_in
from jigsaw_fab.solver.holes.in_picture import CUT_OFF, SeenHole, find_holes, hole_at
from jigsaw_fab.solver.holes.sighting import Sighting, straightened
from jigsaw_fab.solver.match.locks import clear_locks
from jigsaw_fab.solver.render.panels import as_found

MOST_HOLES = 50
_FEWEST_LOOSE = 3  # pieces can surround a place
_MOSTLY = 0.75  # of the loose pieces join, if that is what they are
_SAME_SIZE = 0.03  # the share by which pictures may disagree on the scale
_USUAL_PIECE, _SPECK = 22.0, 0.3  # mm across; and of a piece's size
_FOR_A_HOLE = (
    f"Show the whole hole and a piece all round it, on paper of a colour that the puzzle lacks. "
    f"Close a hole in the border with a straight strip of card. If it is small, point at it with {option_ref('holes')}."
)
_FOR_AN_OUTLINE = (
    "Paper of a colour that the puzzle lacks would help, and so would even light and a closer picture. "
    f"Or point at the hole with {option_ref('holes')}, or pull the outline into place in the editor."
)
_FOR_LOOSE = "Show every piece that touches the hole, those at its corners too, lying apart on a plain background."


class FoundHoles(NamedTuple):
    holes: list[Hole]
    notices: list[str]
    sightings: Sequence[Sighting] = ()  # in the first picture


@dataclass(frozen=True)
class HoleSearch:
    scans: list[Scan]
    scales: list[Scale | None]
    thickness: float  # of the puzzle, in millimetres
    progress: Progress

    def at(self, points: Sequence[Point], known: Sequence[Sighting] = ()) -> FoundHoles:
        """In the first picture."""
        (scan, *others), sightings = self.scans, list(known)
        if others:
            raise InputError(f"{option_ref('holes')} marks one picture, and {len(self.scans)} were given. Give one.")
        _require_few(len(points))
        image = scan.recorded_pixels()
        for point in points:
            place = point.within(image.shape[1], len(image), option_ref("holes"))
            if any(ring.polygon(each.outline).contains(to_point(place)) for each in sightings):
                continue
            if not (hole := hole_at(image, place, self._usual_size(0), self.progress)):
                raise InputError(f"No hole was found at {option_ref('holes', ','.join(point))}.\n{_FOR_A_HOLE}")
            sightings.append(Sighting.of(hole))
        return self._in_pictures([sightings])

    def anywhere(self) -> FoundHoles:
        if len(self.scans) == 1 and (evident := self._evident()):
            return self._in_pictures([evident])
        scans, pieces = self.scans, loose_pieces(self.scans, self.progress)
        may_be_loose = len(pieces) >= _FEWEST_LOOSE and not are_scraps(pieces)
        assembly = assemble(pieces, self.progress, close_in) if may_be_loose else None
        joined = int((assembly.placement.group_sizes >= _FEWEST_LOOSE).sum()) if assembly else 0
        # Several holes in a plain puzzle look like loose pieces, and so do some patches of a picture.
        if not assembly or (len(pieces) <= MOST_HOLES and joined < _MOSTLY * len(pieces)):
            numbers = track(range(len(scans)), "Finding holes", self.progress)
            if any(sightings := [self._sightings(number, pieces) for number in numbers]):
                return self._in_pictures(sightings)
        if not assembly:
            raise InputError(f"No hole was found in {in_words(scans)}, nor loose pieces round one.\n{_FOR_A_HOLE}")
        if (places := places_in(assembly)).empty:
            return _among_pieces(assembly, places, scans, self.scales)
        raise InputError(
            f"{len(pieces):,} loose pieces were found, of which {joined:,} join, and they leave no hole that is "
            f"surely empty. 'solve' shows how they lie.\n{_FOR_LOOSE}"
        )

    def _scale(self, number: int) -> Scale:
        return self.scales[number] or next(filter(None, self.scales))

    def _usual_size(self, number: int) -> float:
        return _USUAL_PIECE * self._scale(number).density

    def _evident(self) -> list[Sighting]:
        """A few holes of one clear colour, with cuts all round. No loose pieces look like that."""
        seen = find_holes(self.scans[0].recorded_pixels(), self._usual_size(0), self.progress, guess=False)
        is_evident = len(seen) <= _FEWEST_LOOSE and all(hole.signs.cuts > 2 and not hole.flaw for hole in seen)
        return list(map(Sighting.of, seen)) if is_evident else []

    def _sightings(self, number: int, loose: list[Reading]) -> list[Sighting]:
        copy = _only_piece([piece for piece in loose if piece.image == number]) if len(self.scans) == 1 else None
        image = self.scans[number].recorded_pixels()
        seen = find_holes(image, self._usual_size(number), self.progress, guess=not copy)
        if copy and not any(hole.is_among_cuts and not hole.flaw for hole in seen):
            return [Sighting.of_piece(image, copy.outline, self.progress)]
        return [] if not seen or _may_be_loose(seen, loose) else list(map(Sighting.of, seen))

    def _in_pictures(self, by_picture: list[list[Sighting]]) -> FoundHoles:
        holes, notices = list[Hole](), []
        is_any_sound = any(not each.flaw for own in by_picture for each in own)
        for number, (scan, own) in enumerate(zip(self.scans, by_picture, strict=True)):
            if flawed := [each for each in own if each.flaw and not (each.flaw == CUT_OFF and is_any_sound)]:
                raise OutlineError(
                    f"The outline that was found in {scan.path} {flawed[0].flaw}, so no piece is made.\n"
                    f"{_FOR_A_HOLE if flawed[0].flaw == CUT_OFF else _FOR_AN_OUTLINE}",
                    as_found(scan.pixels(), flawed[0]),
                    () if number else own,
                )
            if len(sound := [each for each in own if not each.flaw]) < len(own):
                notices.append(f"A hole runs off the edge of {scan.name}, and is left out.")
            elif not sound:
                notices.append(f"No hole was found in {scan.name}.")
            if sound:
                _require_few(len(holes) + len(sound))
                if self.scales[number] is None:
                    notices.append(f"{scan.name} is taken to have as many pixels to a millimetre as the first picture.")
                scale = self._scale(number)
                camera = scale.ruler and Camera(self.thickness * scale.density, scale.focal_length, scale.ruler)
                holes += straightened(sound, scan.pixels(), scale.density, camera)
        return FoundHoles(holes, notices, [each for each in by_picture[0] if not each.flaw])


def _only_piece(loose: list[Reading]) -> Reading | None:
    """One with knobs or sockets, beside which there are only specks."""
    if not loose:
        return None
    largest, *others = sorted(loose, key=lambda piece: -piece.size)
    if largest.is_incomplete or any(other.size > _SPECK * largest.size for other in others):
        return None
    return largest if clear_locks(largest.outline / largest.size) > 1 else None


def _among_pieces(assembly: Assembly, places: Places, scans: list[Scan], scales: list[Scale | None]) -> FoundHoles:
    left = f"{places.left_over:,} of the {len(assembly.pieces):,} pieces found no place"
    _require_few(len(places.empty))
    size = millimetres_across(assembly, [scale and scale.density for scale in scales])
    if math.isnan(size):
        raise InputError(f"No piece was found in a picture whose scale is known.\n{HOW_TO_SCALE}")
    notices = []
    if places.left_over:
        notices.append(f"{left}, so see that none of them belongs in a hole. 'solve' shows which they are.")
    if places.taken:
        notices.append(f"No piece is made for {counted(places.taken, 'hole')} that one of those nearly fits.")
    alone = (
        [scale.density if scale and n == own else None for n, scale in enumerate(scales)] for own in range(len(scans))
    )
    if any(abs(millimetres_across(assembly, one) / size - 1) > _SAME_SIZE for one in alone):
        notices.append(
            "The pictures disagree on the size of the pieces, so the scale of one is wrong. Measure the hole."
        )
    holes = holes_at(places.empty, assembly, size, lambda number: scans[number].pixels())
    return FoundHoles(holes, notices)


def _may_be_loose(seen: list[SeenHole], loose: list[Reading]) -> bool:
    """Plain loose pieces look like holes, but for the cuts that lead off from those, which a tight puzzle may hide."""
    is_alone = len(loose) <= 1 or (len(seen) == 1 and are_scraps(loose))
    return not is_alone and 2 * sum(hole.is_among_cuts for hole in seen) < len(seen)


def _require_few(count: int) -> None:
    if count > MOST_HOLES:
        raise InputError(
            f"There are {count:,} holes, and the limit is {MOST_HOLES}. Show one part of the puzzle at a time."
        )
