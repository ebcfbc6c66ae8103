"""Speed and memory, as whole processes side by side. Run it as `python -m benchmarks.speed`.

It needs OpenSCAD, and takes about ten minutes.
"""

import random
import sys
import tempfile
from pathlib import Path

from PIL import Image

from benchmarks import rivals
from benchmarks.processes import JIGSAW_FAB, Cost, measure
from benchmarks.random_requests import island

_PHOTO = Path(__file__).parents[1] / "examples/balloons.jpg"
_FILES = "--formats stl,dxf,svg"
_GRID = f"--pieces 1000 --size 800x500 {_FILES}"
_GAP, _THICKNESS = 0.3, 3.0  # the fdm profile's
_CHAMFER = 0.4  # mm
_REPEATS = 3  # of the short jobs, of which the best counts


def best_of(command: list, repeats: int = _REPEATS) -> Cost:
    return min(measure(command) for _ in range(repeats))


def make(options: str, folder: Path, *more: object, repeats: int = _REPEATS) -> Cost:
    """Each run has a fresh folder, so that none is spared the saved puzzle and the preview."""
    command = [*JIGSAW_FAB, "make", *more, *options.split(), "--seed", "1", "--out"]
    return min(measure([*command, f"{folder}-{run}"]) for run in range(repeats))


def show(job: str, own: Cost, comparison: str) -> None:
    print(f"{job:<38}{own}   {comparison}", flush=True)


def against_rivals(scratch: Path, grid: Cost) -> None:
    puzzle, scad, outlines = scratch / "grid-0/puzzle.json", scratch / "pieces.scad", scratch / "pieces.json"
    rivals.write_inputs(puzzle, _GAP, _THICKNESS, scad, outlines)
    openscad = best_of(["openscad", "-q", "-o", scratch / "scad.stl", "--export-format", "binstl", scad])
    cadquery, export = [sys.executable, rivals.__file__, outlines], [*JIGSAW_FAB, "export", puzzle, "--formats"]

    def compare(job: str, own: Cost, rival: str, theirs: Cost) -> None:
        show(job, own, f"{theirs.seconds / own.seconds:5.1f} times as fast as {rival} ({theirs})")

    compare("export to STL", best_of([*export, "stl"]), "OpenSCAD", openscad)
    compare("make to STL, DXF and SVG", grid, "OpenSCAD", openscad)
    for chamfer in (_CHAMFER, 0):
        own, theirs = (
            best_of([*export, "step", "--chamfer", chamfer]),
            measure([*cadquery, scratch / "cq.step", chamfer]),
        )
        compare(f"export to STEP, chamfer {chamfer}", own, "CadQuery", theirs)
    print(f"STEP takes {(puzzle.parent / 'fdm/plate-1.step').stat().st_size / 1e6:.0f} kB a piece")


def against_the_grid(scratch: Path, grid: Cost) -> None:
    jobs = {
        "Voronoi": (f"{_GRID} --layout voronoi", _REPEATS),
        "Gasket of depth 7 to EPS": ("--layout sierpinski --depth 7 --size 3200 --formats eps", _REPEATS),
        "10,000 pieces": (f"--pieces 10000 --size 2500x1600 {_FILES}", 1),
        "40,000 pieces": (f"--pieces 40000 --size 5000x3200 {_FILES}", 1),
    }
    for number, (job, (options, repeats)) in enumerate(jobs.items()):
        own = make(options, scratch / f"job-{number}", repeats=repeats)
        show(job, own, f"{own.seconds / grid.seconds:5.1f} times the grid's time")


def grown(scratch: Path) -> None:
    few, many = "--pieces 150 --size 360x240", "--pieces 1000 --size 930x620"
    usual = "--layout voronoi --formats dxf,svg"
    classic = make(f"{usual} {few}", scratch / "classic")
    for lock in ("organic", "coral", "spiral"):
        small = make(f"{usual} {few} --lock {lock}", scratch / lock)
        large = make(f"{usual} {many} --lock {lock}", scratch / f"large-{lock}", repeats=1)
        show(f"150 {lock} pieces", small, f"{small.seconds / classic.seconds:5.1f} times the time of classic locks")
        show(f"1,000 {lock} pieces", large, f"{large.seconds / small.seconds:5.1f} times the time of 150")


def side_by_side(job: str, own: Cost, other: str, theirs: Cost) -> None:
    show(job, own, f"{own.seconds / theirs.seconds:5.1f} times the time of {other} ({theirs})")


def gifts(scratch: Path) -> None:
    (scratch / "map.svg").write_text(island(random.Random(1), regions=100, style="traced"), encoding="utf-8")
    regions = make(f"--cuts {scratch}/map.svg --size 400", scratch / "map")
    for name, photo in (("with a photo", [_PHOTO]), ("blank", [])):  # the map's colours are its picture
        grid = make("--pieces 100 --size 400", scratch / name, *photo)
        side_by_side("A map of 100 regions", regions, f"a grid, {name}", grid)
    printed = "--pieces 100 --size 200x150 --profile prusa-mk4"
    plain, lit = (make(f"{printed} --picture {way}", scratch / way, _PHOTO) for way in ("print", "lithophane"))
    side_by_side("A lithophane of 100 pieces", lit, "plain pieces", plain)
    print(f"Its 3MF takes {(scratch / 'lithophane-0/prusa-mk4/plate-1.3mf').stat().st_size / 1e6:.0f} MB")
    sheets = "--grid 25x20 --size 550x440 --profile glowforge --formats svg --arrange"
    whole, apart = (make(f"{sheets} {how}", scratch / how) for how in ("assembled", "spread"))
    side_by_side("500 pieces, spread", apart, "the same assembled", whole)


def photo_memory(scratch: Path) -> None:
    photo = scratch / "large.jpg"
    Image.open(_PHOTO).resize((8660, 5774)).save(photo)
    options = "--pieces 300 --size 1200x800 --formats svg,photo --profile"
    whole, split = (make(f"{options} {name}", scratch / name, photo, repeats=1) for name in ("laser", "glowforge"))
    sheets = len(list(scratch.glob("glowforge-0/glowforge/*.svg")))
    show(
        f"50 megapixels over {sheets} sheets", split, f"{split.megabytes / whole.megabytes:5.2f} of one sheet's memory"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch, bare = Path(name), best_of([sys.executable, "-c", "pass"])
        for words in ("--help", "profiles"):
            own = best_of([*JIGSAW_FAB, words])
            show(words, own, f"{own.seconds / bare.seconds:5.1f} times starting Python ({1000 * own.seconds:.0f} ms)")
        grid = make(_GRID, scratch / "grid")
        against_rivals(scratch, grid)
        against_the_grid(scratch, grid)
        grown(scratch)
        gifts(scratch)
        photo_memory(scratch)


if __name__ == "__main__":
    main()
