"""The solver when many pieces are left over. Run it as `python -m benchmarks.solving_coarse [PIECES ...]`.

The backs of generated puzzles are scanned coarsely, and every fourth scan so coarsely that its joints cannot be proved.
One resolution for all will not do: it leaves either a few pieces over or nearly all.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import shapely

from jigsaw_fab import Solution, solve
from jigsaw_fab.geometry.groups import connected
from jigsaw_fab.model.tiling import Tiling
from tests.making import design
from tests.missing import assembled
from tests.scanning import Scanner, own_pieces, scan, true_joints

PIECES = 1000, 3000
SCANNER = Scanner(photo=None, piece_px=64, scales=(1, 1, 1, 0.33))
PITCH, ASPECT = 20, 1.6  # mm; and the puzzle's width over its height


def blocks_facing_inward(solution: Solution, own: list[int | None], tiling: Tiling) -> int:
    """Rightly joined blocks with a part of the border, whose group has a piece beyond that part."""
    true, frame = true_joints(tiling), shapely.total_bounds(tiling.polygons)
    right = [joint for joint in solution.joints if frozenset(own[piece] for piece in joint) in true]
    blocks = connected(len(own), np.array(right, int).reshape(-1, 2))
    groups = np.array([piece.group for piece in solution.pieces])
    laid = shapely.get_coordinates(shapely.centroid(assembled(solution))) @ (1, -1j)
    count = 0
    for block in np.flatnonzero(np.bincount(blocks) > 1):
        members = np.flatnonzero(blocks == block)
        polygons = tiling.polygons[[own[piece] for piece in members]]
        turn, shift = np.polyfit(laid[members], shapely.get_coordinates(shapely.centroid(polygons)) @ (1, 1j), 1)
        others = turn * laid[(groups == groups[members[0]]) & (blocks != block)] + shift
        is_beyond = [others.real < frame[0], others.imag < frame[1], others.real > frame[2], others.imag > frame[3]]
        count += bool(np.any(is_beyond, axis=1)[np.isclose(shapely.total_bounds(polygons), frame)].any())
    return count


def main() -> None:
    for count in map(int, sys.argv[1:] or PIECES):
        height = round(PITCH * (count / ASPECT) ** 0.5)
        tiling = design(pieces=count, size=f"{round(ASPECT * height)}x{height}")[1]
        with tempfile.TemporaryDirectory() as scratch:
            truth = scan(tiling, Path(scratch, "scans"), SCANNER)
            start = time.process_time()
            solution = solve(Path(scratch, "scans"), out=Path(scratch, "out"))
            seconds = time.process_time() - start
        own, left = own_pieces(solution, truth), sum(bool(piece.left_over) for piece in solution.pieces)
        wrong = {frozenset(own[piece] for piece in joint) for joint in solution.joints} - true_joints(tiling)
        print(
            f"{len(own):>5} pieces: {left} left over, {len(wrong)} of {len(solution.joints)} joints "
            f"wrong, {blocks_facing_inward(solution, own, tiling)} borders facing inward, {seconds:.0f} s of CPU",
            flush=True,
        )


if __name__ == "__main__":
    main()
