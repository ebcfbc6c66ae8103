"""How sound and how varied the cuts are, over ten seeds. Run it as `python -m benchmarks.cuts`."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import ezdxf
import numpy as np
import shapely

from jigsaw_fab import Design, Fabrication, Puzzle, Report, make

_PHOTO = Path(__file__).parents[1] / "examples/balloons.jpg"
_CUT = Fabrication(formats="dxf", profiles="laser")
_SEEDS = 10
_GROWN = Design(layout="voronoi", pieces=150, size=300)
_DESIGNS = {
    "Grid, 150 of 20 mm": (Design(pieces=150, size=300), _CUT),
    "Grid, 1,000 of 20 mm": (Design(grid="40x25", size=800), _CUT),
    "Voronoi, 150 of 20 mm": (Design(layout="voronoi", pieces=150, size=300), _CUT),
    "Hex, 150 of 20 mm": (Design(layout="hex", pieces=150, size=300), _CUT),
    "Rings, 150 of 20 mm": (Design(layout="rings", pieces=150, size=277), _CUT),
    "Infinite grid, 150 of 20 mm": (Design(edge="infinite", pieces=150, size="312x212"), _CUT),
    **{f"{lock.title()}, 150 of 20 mm": (replace(_GROWN, lock=lock), _CUT) for lock in ("organic", "coral", "spiral")},
    "Coral, 250 of 21 mm, 20 figures": (replace(_GROWN, lock="coral", pieces=250, size=400, whimsies="mixed:20"), _CUT),
    "Die, 38 × 27 on 680 × 480": (Design(grid="38x27", size="680x480"), replace(_CUT, profiles="die")),
}


def runs(design: Design, fabrication: Fabrication, photo: Path | None = None, seeds: int = _SEEDS) -> Iterator[Report]:
    for seed in range(1, seeds + 1):
        with tempfile.TemporaryDirectory() as folder:
            yield make(photo, replace(design, seed=seed), fabrication, out=folder)


def travel(report: Report) -> float:
    """Moves between cuts, over the length of the cuts."""
    [machine] = report.machines
    lines = ezdxf.readfile(report.folder / machine.files[0]).modelspace().query("*[layer ? 'CUT.*']")
    ends = [(complex(*line[0][:2]), complex(*line[0 if line.closed else -1][:2])) for line in lines]
    return sum(abs(after[0] - before[1]) for before, after in pairwise(ends)) / machine.cut_length_mm


def windings(report: Report) -> float:
    """The median piece's perimeter over the root of its area."""
    polygons = [piece.polygon for piece in Puzzle.load(report.folder).pieces]
    return float(np.median(shapely.length(polygons) / np.sqrt(shapely.area(polygons))))


def row(name: str) -> str:
    twins, walls, reaches, loose, winding, moves = zip(
        *(
            (r.closest_twins_mm, r.narrowest_wall_mm, r.longest_reach, r.loose_pieces, windings(r), travel(r))
            for r in runs(*_DESIGNS[name])
        ),
        strict=True,
    )
    assert not any(loose)
    return (
        f"| {name} | {min(twins):.2f} | {min(walls):.2f} | {max(reaches):.1f} "
        f"| {min(winding):.1f} to {max(winding):.1f} | {max(moves):.2f} |"
    )


def main() -> None:
    with ProcessPoolExecutor() as pool:
        for line in pool.map(row, _DESIGNS):
            print(line, flush=True)
    spread = Fabrication(profiles="glowforge", arrange="spread", formats="svg")
    nests = [report.machines[0].used_mm for report in runs(Design(grid="25x20", size="550x440"), spread, _PHOTO, 3)]
    ratio = max(sum(width * height for width, height in nest) for nest in nests) / (550 * 440)
    print(f"Spread on a 495 × 279 bed, 500 pieces of 22 mm take {ratio:.2f} times the puzzle's area.")


if __name__ == "__main__":
    main()
