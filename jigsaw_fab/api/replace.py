"""`replace`: pictures of a puzzle that lacks a piece in, the files to make that piece out."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jigsaw_fab.api.gaps import find_gaps
from jigsaw_fab.api.new_pieces import NewPiece, as_puzzle, laid_out
from jigsaw_fab.api.scans import list_scans
from jigsaw_fab.api.true_scale import HOW_TO_SCALE, scales_of
from jigsaw_fab.artwork.photos.photo import load_photo
from jigsaw_fab.errors import FabricationError, InputError, UnfitError
from jigsaw_fab.jobs.delivery import deliver
from jigsaw_fab.jobs.folder import output_folder, staged
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.machines import Machines, choose_machines
from jigsaw_fab.jobs.report import Report
from jigsaw_fab.jobs.soundness import measure_again
from jigsaw_fab.options.commands import ReplaceOptions
from jigsaw_fab.options.declaration import read_options
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.options.units import Length
from jigsaw_fab.progress import Progress, silent, track
from jigsaw_fab.solver.gaps.box import Box
from jigsaw_fab.solver.gaps.face import face_from_box, face_from_neighbours
from jigsaw_fab.solver.gaps.gap import Gap
from jigsaw_fab.solver.raster import Array
from jigsaw_fab.solver.render.in_place import Laid, in_place
from jigsaw_fab.wording import mention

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


def replace(
    images: str | Path | Sequence[str | Path],
    fabrication: Fabrication | None = None,
    *,
    dpi: float | None = None,
    width: Length | None = None,
    backs: bool = False,
    photo: str | Path | None = None,
    out: str | Path | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Replacement:
    """Make the pieces that a puzzle lacks, from pictures of it round each hole, or of the loose pieces round them."""
    options = ReplaceOptions(dpi=dpi, width=width, backs=backs, photo=photo)
    making = fabrication or Fabrication()
    # A cutter leaves the gap only round pieces that it cuts on their own.
    machines = choose_machines(dataclasses.replace(making, arrange=making.arrange or "spread"))
    return replace_for(machines, images, options, out, force, progress)


def replace_for(
    machines: Machines,
    images: str | Path | Sequence[str | Path],
    options: ReplaceOptions,
    out: str | Path | None,
    force: bool,
    progress: Progress,
) -> Replacement:
    values = read_options(options)
    if machines.options.tray:
        raise InputError(f"A missing piece needs no tray. Leave out {mention('tray')}.")
    if machines.values["colors"] is not None and not values["photo"]:
        raise InputError(f"{mention('colors')} needs a picture. Give the box's with {mention('photo')}.")
    scans = list_scans(images)
    scales = scales_of(scans, values["dpi"], values["width"])
    box = load_photo(Path(values["photo"])) if values["photo"] else None
    with output_folder(out, "replacement") as folder:
        gaps, scale, notices = find_gaps(scans, scales, machines.values["thickness"] or _CARDBOARD, progress)
        _require_possible(gaps, scale)
        pieces = laid_out([gap.mirrored() if values["backs"] else gap for gap in gaps])
        notices += [notice for piece in pieces for notice in _doubts(piece, scale)]
        faces, certain = None, [None if box is None else False] * len(pieces)
        if box and values["backs"]:
            notices.append(
                f"Backs do not show where a piece is in {mention('photo')}, so it has no picture. Show the fronts."
            )
        elif box:
            faces, certain, doubts = _faces(pieces, np.asarray(box.image), progress)
            notices += [*filter(None, [box.notice]), *doubts]
        if machines.values["thickness"] is None:
            notices.append(
                f"Measure a piece of the puzzle, and give its {mention('thickness')}: cardboard has about 2 mm."
            )
        saved = dataclasses.replace(as_puzzle(pieces, faces, machines.named), notices=tuple(notices))
        # It is the puzzle that holds these pieces, so they need no tray.
        measured = dataclasses.replace(measure_again(saved, "The outline", progress), unheld=(), loose_pieces=0)
        try:
            report = deliver(Job(saved, measured, machines, progress), folder, force=force)
        except UnfitError as error:
            raise FabricationError(
                f"{error.unworded.splitlines()[0]}\nCheck the scale, which is from {scale}. "
                f"If it is right, use a finer machine or a smaller {mention('gap')}."
            ) from error
        with staged(folder, lambda name: False, force=force) as stage:
            laid = [
                Laid(piece.name, piece.gap, piece.in_view, faces[n] if faces else None)
                for n, piece in enumerate(pieces)
            ]
            in_place(laid).save(stage / IN_PLACE, compress_level=3)
    missing = (
        MissingPiece(piece.name, (round(piece.size[0], 2), round(piece.size[1], 2)), is_certain)
        for piece, is_certain in zip(pieces, certain, strict=True)
    )
    return Replacement(tuple(missing), scale, folder / IN_PLACE, report)


def _require_possible(gaps: list[Gap], scale: str) -> None:
    for size in (gap.piece_size / gap.density for gap in gaps):
        if not _POSSIBLE_SIZES[0] <= size <= _POSSIBLE_SIZES[1]:
            raise InputError(
                f"By {scale}, a piece would be {size:.1f} mm across, so that scale is wrong.\n{HOW_TO_SCALE}"
            )


def _doubts(piece: NewPiece, scale: str) -> Iterator[str]:
    gap = piece.gap
    yield from (f"{piece.name} {doubt}." for doubt in gap.doubts)
    if not _USUAL_SIZES[0] <= (size := gap.piece_size / gap.density) <= _USUAL_SIZES[1]:
        yield f"{piece.name} is of an unusual size: by {scale}, a piece is {size:.0f} mm across. {HOW_TO_SCALE}"
    if gap.piece_size < _COARSE:
        yield f"{piece.name} was traced at only {gap.piece_size:.0f} pixels to a piece. A closer picture fits better."


def _faces(
    pieces: list[NewPiece], image: Array, progress: Progress
) -> tuple[list[Array], list[bool | None], list[str]]:
    """Each piece's picture, whether its place on the box is certain, and notices."""
    box, faces, certain, notices = Box(image), [], list[bool | None](), []
    for piece in track(pieces, "Finding the place on the box", progress):
        place = box.place_of(piece.gap)
        faces.append(face_from_box(piece.gap, image, place.homography) if place else face_from_neighbours(piece.gap))
        certain.append(bool(place and place.is_certain))
        doubt = f"The place of {piece.name} in the box's picture is not certain"
        if place is None:
            notices.append(
                f"{doubt}: none is like its surroundings. It has its neighbours' colours instead, run together."
            )
        elif not place.is_certain:
            notices.append(f"{doubt}. It has the likeliest: see in {IN_PLACE} whether the picture carries on.")
    return faces, certain, notices
