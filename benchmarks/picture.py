"""Print the figures in docs/measurements.md. It needs the folder `faces` of `JIGSAW_FAB_SAMPLES`."""

import json
import os
import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from benchmarks.processes import JIGSAW_FAB, measure
from jigsaw_fab import Design
from jigsaw_fab.jobs.creation import create_from_paths
from jigsaw_fab.jobs.machines import choose_machines
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.progress import silent
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle
from tests.artworks import FARM, followed_share, painted

DESIGN = Design(pieces=100, size=300)
STYLES = (("grid", "classic"), ("voronoi", "classic"), ("voronoi", "coral"))
SEEDS, TIMED_SEEDS = range(1, 6), range(1, 4)


def puzzles(photo: Path, design: Design) -> Iterator[SavedPuzzle]:
    machines = choose_machines(Fabrication()).named
    return (create_from_paths(photo, replace(design, seed=seed), machines, silent).saved for seed in SEEDS)


def cuts_of(saved: SavedPuzzle) -> shapely.Geometry:
    return shapely.multilinestrings(shapely.get_exterior_ring(saved.tiling.polygons))


def sizes(made: list[SavedPuzzle]) -> str:
    areas = [shapely.area(saved.tiling.polygons) for saved in made]
    counts, largest = list(map(len, areas)), max(each.max() / np.median(each) for each in areas)
    return f"{min(counts)} to {max(counts)} | {largest:.1f}"


def spared(folder: Path, design: Design) -> str:
    made, is_cut = list[SavedPuzzle](), list[bool]()
    for name, faces in json.loads((folder / "truth.json").read_bytes()).items():
        features = [shapely.MultiPoint(each).convex_hull for face in faces for each in (*face["eyes"], face["mouth"])]
        for saved in puzzles(folder / name, design):
            assert saved.picture
            assert saved.picture.photo
            made.append(saved)
            picture = saved.plan.picture(saved.picture.photo)
            is_cut += shapely.intersects(cuts_of(saved), list(map(picture.on_plane, features))).tolist()
    return f"{sum(is_cut)} of {len(is_cut)} eyes and mouths cut | {sizes(made)}"


def followed(art: Path, design: Design) -> str:
    made = list(puzzles(art, design))
    least = min(followed_share(FARM, saved.tiling.polygons) for saved in made)
    return f"{least:.0%} of the edges within 1 mm of a cut | {sizes(made)}"


def time_ratio(photo: Path, flags: list[str], scratch: Path) -> float:
    """Of a whole `make` with those flags over one without, as the median of the seeds."""

    def seconds(seed: int, *more: str) -> float:
        options = ["--pieces", 100, "--size", 300, "--seed", seed, "--force", "--out", scratch]
        return measure([*JIGSAW_FAB, "make", photo, *options, *more]).seconds

    return statistics.median(seconds(seed, *flags) / seconds(seed) for seed in TIMED_SEEDS)


def main() -> None:
    faces = Path(os.environ["JIGSAW_FAB_SAMPLES"], "faces")
    with tempfile.TemporaryDirectory() as scratch:
        art, out = painted(FARM, Path(scratch, "farm.png")), Path(scratch, "out")
        print("| Option | Cut | Worst result | Pieces | Largest over median |\n|---|---|---|---|---|")
        for layout, lock in STYLES:
            design = replace(DESIGN, layout=layout, lock=lock)
            print(f"| `--spare faces` | {layout}, {lock} | {spared(faces, replace(design, spare='faces'))} |")
            print(f"| `--follow-picture` | {layout}, {lock} | {followed(art, replace(design, follow_picture=True))} |")
        balloons = Path(__file__).parents[1] / "examples/balloons.jpg"
        portrait = faces / "2008_001322.jpg"
        for photo, flags in ((portrait, "--spare faces"), (art, "--follow-picture"), (balloons, "--follow-picture")):
            print(f"{flags} on {photo.name} takes {time_ratio(photo, flags.split(), out):.1f} times as long.")


if __name__ == "__main__":
    main()
