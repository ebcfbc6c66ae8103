"""For docs/measurements.md: cutting a mesh of a million triangles, beside a plain loop over Manifold."""

import tempfile
import time
from pathlib import Path

import numpy as np
import shapely
from manifold3d import Manifold

from benchmarks.processes import JIGSAW_FAB, measure
from jigsaw_fab import Design, Puzzle
from jigsaw_fab.fabricate.solids.booleans import columns, from_mesh, to_mesh
from jigsaw_fab.fabricate.solids.carving import carved
from jigsaw_fab.fabricate.solids.mesh import Mesh
from jigsaw_fab.fabricate.solids.relief import relief_mesh
from jigsaw_fab.formats.plates.stl import write_meshes

SIDE, STEP = 400.0, 0.63  # mm, which give a million triangles


def seconds(solid: Manifold, pieces: int, *, is_plain: bool) -> float:
    puzzle = Puzzle.create(None, Design(size=(SIDE, SIDE), pieces=pieces, seed=1))
    plans = shapely.buffer([piece.polygon for piece in puzzle.pieces], -0.15)
    prisms = [to_mesh(columns(plan, -1, 40)) for plan in plans]
    start = time.perf_counter()
    if is_plain:
        assert all((solid ^ from_mesh(prism)).to_mesh64() for prism in prisms)
    else:
        assert all(carved(solid, prisms, plans))
    return time.perf_counter() - start


def hills() -> Mesh:
    return relief_mesh(
        shapely.box(0, 0, SIDE, SIDE), STEP, lambda at, _: 15 + 8 * np.sin(at.real / 9) * np.cos(at.imag / 13)
    )


def compare_cuts() -> None:
    solid = from_mesh(hills())
    plain, own, more = (
        seconds(solid, pieces, is_plain=is_plain) for pieces, is_plain in ((100, True), (100, False), (1000, False))
    )
    print(
        f"{solid.num_tri():,} triangles into 100 pieces: {own:.1f} s, which is {own / plain:.2f} of the plain loop's."
    )
    print(f"1,000 pieces take {more / own:.1f} times as long.")


def compare_makes() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_meshes(path := Path(scratch, "hills.stl"), [hills()])
        for pieces in (100, 1000):
            command = [
                "make",
                "--model",
                path,
                "--pieces",
                pieces,
                "--formats",
                "stl",
                "--out",
                Path(scratch, str(pieces)),
            ]
            print(f"A whole make of {pieces:,}: {measure([*JIGSAW_FAB, *command])}")


if __name__ == "__main__":
    compare_makes()  # first, as a process inherits its parent's peak of memory
    compare_cuts()
