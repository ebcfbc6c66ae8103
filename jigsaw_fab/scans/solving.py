"""Finding the loose pieces in some pictures, and assembling them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.progress import Progress, track
from jigsaw_fab.scans.pictures import Scan, in_words
from jigsaw_fab.scans.solution import Solution, SolvedPiece, write_solution
from jigsaw_fab.solver.assemble.assembly import Assembly, assemble
from jigsaw_fab.solver.assemble.verdict import Verdict, judge
from jigsaw_fab.solver.detect.finder import find_pieces
from jigsaw_fab.solver.detect.readings import Reading
from jigsaw_fab.solver.match.selection import vetted
from jigsaw_fab.solver.render.arrangement import Arrangement, arrange, in_reading_order

_MOST_PIECES = 5000
_SMALL_PIECE = 60  # pixels across; the locks of smaller pieces are too coarse to match well
_SPECK = 16  # pixels across; where most things are smaller, they are the grain of a picture that has no pieces
_ALIKE, _MOSTLY = 1.3, 0.7  # a puzzle's pieces are within this factor of their median size, or this share of them is
_OUTLINE_DIGITS, _TRANSFORM_DIGITS = 2, 6  # decimals: both place a point well within a pixel
_ADVICE = "Lay the pieces apart on a plain, matt background that contrasts with them, with a margin all round."


def solve_scans(scans: list[Scan], folder: Path, stage: Path, progress: Progress) -> Solution:
    """Its files are written to the stage, and will move to the folder."""
    pieces = loose_pieces(scans, progress)
    if len(pieces) < 2:
        raise _too_few(scans, "Only one piece" if pieces else "No piece")
    assembly = assemble(pieces, progress)
    verdict = judge(assembly)
    if not verdict.joints and are_scraps(pieces):
        raise _too_few(scans, "No piece")
    arrangement = arrange(assembly, verdict.groups)
    joints = in_reading_order(verdict, arrangement)
    solution = Solution(
        folder=folder,
        pieces=tuple(_solved_pieces(scans, assembly, verdict, arrangement)),
        joints=tuple(joint.pieces for joint in joints),
        missing=verdict.holes,
        notices=tuple(_notices(scans, assembly, verdict)),
    )
    size = arrangement.width, arrangement.height
    write_solution(stage, solution, scans, size, [joint.place for joint in joints], progress)
    return solution


def _solved_pieces(
    scans: list[Scan], assembly: Assembly, verdict: Verdict, arrangement: Arrangement
) -> Iterator[SolvedPiece]:
    for index, piece in enumerate(assembly.pieces):
        yield SolvedPiece(
            id=index,
            image=scans[piece.image].name,
            outline=to_xy(piece.outline[::2]).round(_OUTLINE_DIGITS).tolist(),
            group=int(verdict.groups[index]),
            transform=arrangement.transforms[index].round(_TRANSFORM_DIGITS).tolist(),
            left_over=verdict.reasons.get(index),
            doubles=assembly.repeats.doubles_of(index) if assembly.repeats else (),
        )


def loose_pieces(scans: list[Scan], progress: Progress) -> list[Reading]:
    found: list[list[Reading]] = []
    for number, scan in enumerate(track(scans, "Finding pieces", progress)):
        things = find_pieces(scan.recorded_pixels(), number)
        found += things if things and np.median([own[0].size for own in things]) > _SPECK else []
        if len(found) > _MOST_PIECES:
            raise InputError(
                f"There are more than {_MOST_PIECES:,} pieces, which is the limit. Solve one part at a time."
            )
    progress("Checking outlines", 0, 1)
    pieces = vetted(found)
    progress("Checking outlines", 1, 1)
    return pieces


def _too_few(scans: list[Scan], count: str) -> InputError:
    return InputError(
        f"{count} was found in {in_words(scans)}. Solving takes two or more loose pieces, "
        f"each about {_SMALL_PIECE} pixels across or larger.\n{_ADVICE}"
    )


def are_scraps(pieces: list[Reading]) -> bool:
    """Whether things that do not fit together are only patches of some picture: too small, or of all sizes."""
    sizes = np.array([piece.size for piece in pieces])
    usual = np.median(sizes)
    is_usual = np.maximum(sizes / usual, usual / sizes) < _ALIKE
    return bool(usual < _SMALL_PIECE / 2 or is_usual.mean() < _MOSTLY)


def _notices(scans: list[Scan], assembly: Assembly, verdict: Verdict) -> Iterator[str]:
    used = {piece.image for piece in assembly.pieces}
    yield from (f"No piece was found in {scan.name}. {_ADVICE}" for n, scan in enumerate(scans) if n not in used)
    if not verdict.joints:
        yield f"Nothing fits together, so these may not be the pieces of one puzzle. {_ADVICE}"
    size = np.median([piece.size for piece in assembly.pieces])
    if verdict.reasons and size < _SMALL_PIECE:
        yield f"The pieces are only {size:.0f} pixels across. Scan at a higher resolution, or from nearer."
    if verdict.open_locks and not verdict.reasons and not verdict.holes:
        yield (
            f"{verdict.open_locks} knobs and sockets on the rim are open. This is part of a larger puzzle, "
            "or some pieces were not seen: those have no numbers on the numbered scans."
        )
    if assembly.repeats:
        yield (
            "One die has cut this puzzle more than once, so its pieces have doubles of the same shape. Any of them "
            "fits, and only the picture can tell which is right. solution.json lists each piece's doubles."
        )
