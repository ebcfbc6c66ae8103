"""Print the figures for pets and subjects in docs/measurements.md. It needs `JIGSAW_FAB_SAMPLES`."""

import json
import os
import statistics
import tempfile
from pathlib import Path

import shapely

from benchmarks.processes import JIGSAW_FAB, measure
from jigsaw_fab import Design, JigsawError, Puzzle
from tests.artworks import overlap_with_mask

EYE = 0.12  # its radius, over the distance between two
SAMPLES = Path(os.environ["JIGSAW_FAB_SAMPLES"])


def eyes_cut(photo: Path, eyes: list[list[int]], spare: tuple[str, ...]) -> list[bool]:
    puzzle = Puzzle.create(photo, Design(pieces=100, size=300, seed=1, spare=spare))
    picture = puzzle._saved.laid(puzzle._saved.picture)
    assert picture
    points = shapely.get_parts(picture.on_plane(shapely.MultiPoint(eyes)))
    cuts = shapely.union_all([piece.polygon.boundary for piece in puzzle.pieces])
    return shapely.dwithin(cuts, points, EYE * points[0].distance(points[-1])).tolist()


def overlap(photo: Path) -> float:
    try:
        puzzle = Puzzle.create(photo, Design(pieces=40, size=300, seed=1, outline="subject"))
    except JigsawError:
        return 0
    return overlap_with_mask(puzzle._saved, photo.with_suffix(".png"))


def main() -> None:
    truth = json.loads((SAMPLES / "pets/truth.json").read_bytes())
    unseen = {SAMPLES / "pets" / name: each["eyes"] for name, each in truth.items() if name.startswith("perro")}
    for spare in ((), ("pets",)):
        cut = [each for photo, eyes in unseen.items() for each in eyes_cut(photo, eyes, spare)]
        print(f"Sparing {spare}: {sum(cut)} of {len(cut)} eyes cut")
    with tempfile.TemporaryDirectory() as out:
        command = [*JIGSAW_FAB, "make", next(iter(unseen)), "--pieces", 100, "--size", 300, "--force", "--out", out]
        print(f"A whole make: {measure(command)}; sparing pets: {measure([*command, '--spare', 'pets'])}")
    for pattern in ("pets/n*.jpg", "subjects/*.jpg"):
        overlaps = {photo.stem: round(overlap(photo), 2) for photo in sorted(SAMPLES.glob(pattern))}
        print(f"{pattern}: mean overlap {statistics.mean(overlaps.values()):.3f}", overlaps)


if __name__ == "__main__":
    main()
