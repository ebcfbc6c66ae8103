"""From pictures of holes to the files for the pieces that fill them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from jigsaw_fab.artwork.photos.photo import load_photo
from jigsaw_fab.errors import FabricationError, InputError, MachineLimitError
from jigsaw_fab.jobs.delivery import deliver
from jigsaw_fab.jobs.folder import staged
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.machines import Machines
from jigsaw_fab.jobs.report import Report
from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.commands import ReplaceOptions
from jigsaw_fab.progress import Progress, track
from jigsaw_fab.scans.holes import HoleSearch
from jigsaw_fab.scans.new_pieces import NewPiece, as_puzzle, laid_out
from jigsaw_fab.scans.pictures import list_scans
from jigsaw_fab.scans.scales import HOW_TO_SCALE, scales_of
from jigsaw_fab.solver.holes.box import BoxPicture
from jigsaw_fab.solver.holes.face import face_from_box, face_from_neighbours
from jigsaw_fab.solver.holes.hole import Hole
from jigsaw_fab.solver.holes.sighting import Sighting
from jigsaw_fab.solver.raster import Array
from jigsaw_fab.solver.render.panels import Laid, in_place

IN_PLACE = "in-place.png"
_CARDBOARD = 2.0  # mm: the thickness of a usual puzzle
_POSSIBLE_SIZES, _USUAL_SIZES = (5, 400), (10, 90)  # mm across a piece
_COARSE = 80  # pixels across a piece; with fewer, its outline may be out by more than the play


@dataclass(frozen=True)
class MissingPiece:
    id: str
    size_mm: tuple[float, float]  # over its knobs, as it lies in the picture, before the gap is taken off
    place_is_certain: bool | None  # in the box's picture; None without one


@dataclass(frozen=True)
class Replacement:
    """The result of `replace`."""

    pieces: tuple[MissingPiece, ...]
    scale: str  # what the sizes rest on, in words
    picture: Path  # of the pieces in their holes
    report: Report


def replace_for(
    machines: Machines,
    images: str | Path | Sequence[str | Path],
    options: ReplaceOptions,
    folder: Path,
    force: bool,
    progress: Progress,
    known: Sequence[Sighting] = (),
) -> tuple[Replacement, Sequence[Sighting]]:
    """With the outlines in the first picture. If those are known already, they are not sought again."""
    if machines.settings.tray:
        raise InputError(f"A missing piece needs no tray. Leave out {option_ref('tray')}.")
    if machines.settings.colors is not None and not options.photo:
        raise InputError(f"{option_ref('colors')} needs a picture. Give the box's with {option_ref('photo')}.")
    scans = list_scans(images)
    scales = scales_of(scans, options)
    box = load_photo(Path(options.photo)) if options.photo else None
    search = HoleSearch(scans, scales, machines.settings.thickness or _CARDBOARD, progress)
    holes, notices, sightings = search.at(options.holes, known) if options.holes or known else search.anywhere()
    scale = " and ".join(dict.fromkeys(each.source for each in scales if each))
    _require_possible(holes, scale)
    pieces = laid_out([hole.mirrored() if options.backs else hole for hole in holes])
    notices += [notice for piece in pieces for notice in _doubts(piece, scale)]
    faces, certain = None, [None if box is None else False] * len(pieces)
    if not (box or options.backs) and any(sighting.is_piece for sighting in sightings):
        faces = [piece.hole.view for piece in pieces]
    elif box and options.backs:
        notices.append(
            f"Backs do not show where a piece is in {option_ref('photo')}, so it has no picture. Show the fronts."
        )
    elif box:
        faces, certain, doubts = _faces(pieces, np.asarray(box.image), progress)
        notices += [*filter(None, [box.notice]), *doubts]
    if machines.settings.thickness is None:
        notices.append(
            f"Measure a piece of the puzzle, and give its {option_ref('thickness')}: cardboard has about 2 mm."
        )
    saved, measured = as_puzzle(pieces, faces, machines.named)
    saved = replace(saved, notices=tuple(notices))
    try:
        report = deliver(Job(saved, measured, machines, progress), folder, force=force)
    except MachineLimitError as error:
        raise FabricationError(
            f"{error.template.splitlines()[0]}\nCheck the scale, which is from {scale}. "
            f"If it is right, use a finer machine or a smaller {option_ref('gap')}."
        ) from error
    with staged(folder, lambda name: False, force=force) as stage:
        laid = [
            Laid(piece.name, piece.hole, piece.in_view, faces[n] if faces else None) for n, piece in enumerate(pieces)
        ]
        in_place(laid).save(stage / IN_PLACE, compress_level=3)
    missing = (
        MissingPiece(piece.name, (round(piece.size[0], 2), round(piece.size[1], 2)), is_certain)
        for piece, is_certain in zip(pieces, certain, strict=True)
    )
    return Replacement(tuple(missing), scale, folder / IN_PLACE, report), sightings


def _require_possible(holes: list[Hole], scale: str) -> None:
    for size in (hole.piece_size / hole.density for hole in holes):
        if not _POSSIBLE_SIZES[0] <= size <= _POSSIBLE_SIZES[1]:
            raise InputError(
                f"By {scale}, a piece would be {size:.1f} mm across, so that scale is wrong.\n{HOW_TO_SCALE}"
            )


def _doubts(piece: NewPiece, scale: str) -> Iterator[str]:
    hole = piece.hole
    yield from (f"{piece.name} {doubt}." for doubt in hole.doubts)
    if not _USUAL_SIZES[0] <= (size := hole.piece_size / hole.density) <= _USUAL_SIZES[1]:
        yield f"{piece.name} is of an unusual size: by {scale}, a piece is {size:.0f} mm across. {HOW_TO_SCALE}"
    if hole.piece_size < _COARSE:
        yield f"{piece.name} was traced at only {hole.piece_size:.0f} pixels to a piece. A closer picture fits better."


def _faces(
    pieces: list[NewPiece], image: Array, progress: Progress
) -> tuple[list[Array], list[bool | None], list[str]]:
    """Each piece's picture, whether its place on the box is certain, and notices."""
    box, faces, certain, notices = BoxPicture(image), [], list[bool | None](), []
    for piece in track(pieces, "Finding the place on the box", progress):
        place = box.place_of(piece.hole)
        faces.append(face_from_box(piece.hole, image, place.homography) if place else face_from_neighbours(piece.hole))
        certain.append(bool(place and place.is_certain))
        doubt = f"The place of {piece.name} in the box's picture is not certain"
        if place is None:
            notices.append(
                f"{doubt}: none is like its surroundings. It has its neighbours' colours instead, run together."
            )
        elif not place.is_certain:
            notices.append(f"{doubt}. It has the likeliest: see in {IN_PLACE} whether the picture carries on.")
    return faces, certain, notices
