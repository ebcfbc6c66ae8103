"""What ten times the pieces cost, for each feature. Run it as `python -m benchmarks.scaling [PIECES [FEATURE...]]`."""

import json
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
import shapely

from benchmarks.processes import JIGSAW_FAB, Cost, measure
from benchmarks.random_requests import island

_EXAMPLES = Path(__file__).parents[1] / "examples"
_PITCH, _ASPECT = 22, 1.5  # mm; the pieces keep their size, so the puzzle grows
_PIECES_A_FIGURE, _PIECES_A_FAVOUR = 16, 12
_PUZZLE = "--pieces {pieces} --size {size}"
_CUT, _PRINTED = f"{_PUZZLE} --profile laser", f"{_PUZZLE} --profile fdm --formats 3mf"
_JOBS = {
    "coral": f"make {_CUT} --layout voronoi --lock coral",
    "figures": f"make {_CUT} --layout voronoi --whimsy mixed:{{figures}}",
    "infinite": f"make {{photo}} {_CUT} --edge infinite",
    "infinite-coral": f"make {_CUT} --edge infinite --layout voronoi --lock coral",
    "collage": f"make {{photo}} {{examples}}/portrait.jpg {_CUT} --caption Summer --enhance",
    "uv": f"make {{photo}} {_CUT} --picture uv",
    "box": f"make {{photo}} {_CUT} --box --tray --packaging --title Summer --shop {{examples}}/shop.toml",
    "frame": f"make {{photo}} {_CUT} --frame --labels",
    "magnets": f"make {_PRINTED} --magnets 4x2",
    "pegs": f"make {_PRINTED} --pegs 4",
    "blend": f"make {{photo}} {_PRINTED} --colors 4 --color-method blend",
    "terrain": f"make {_PRINTED} --model {{examples}}/mountain.png",
    "map": "make --cuts {folder}/map.svg --size {size} --profile laser",
    "geojson": "make --cuts {folder}/map.geojson --size {size} --profile laser",
    "batch": "batch {folder}/guests.csv {photo} --size 80x60 --pieces 12 --caption {{name}} --profile glowforge",
}


def _write_inputs(folder: Path, pieces: int) -> None:
    (folder / "map.svg").write_text(island(random.Random(1), regions=pieces, style="shapes"), encoding="utf-8")
    guests = (f"Guest {number}\n" for number in range(pieces // _PIECES_A_FAVOUR))
    (folder / "guests.csv").write_text("".join(["name\n", *guests]), encoding="utf-8")
    land = shapely.box(0, 0, _ASPECT, 1)
    sites = shapely.multipoints(np.random.default_rng(1).random((pieces, 2)) * (_ASPECT, 1))
    cells = shapely.get_parts(shapely.voronoi_polygons(sites, extend_to=land)) & land
    features = [
        {"type": "Feature", "properties": {"name": f"Parish {number}"}, "geometry": shapely.geometry.mapping(cell)}
        for number, cell in enumerate(cells)
    ]
    (folder / "map.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}), "utf-8")


def _cost(job: str, pieces: int) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        _write_inputs(folder := Path(name), pieces)
        height = _PITCH * (pieces / _ASPECT) ** 0.5
        values = {
            "pieces": pieces,
            "size": f"{_ASPECT * height:.0f}x{height:.0f}",
            "figures": pieces // _PIECES_A_FIGURE,
        }
        values |= {"folder": folder, "examples": _EXAMPLES, "photo": _EXAMPLES / "balloons.jpg"}
        return measure(
            [*JIGSAW_FAB, *(word.format(**values) for word in job.split()), "--seed", 1, "--out", folder / "out"]
        )


def main(pieces: str = "100", *features: str) -> None:
    for feature in features or _JOBS:
        few, many = (_cost(_JOBS[feature], times * int(pieces)) for times in (1, 10))
        ratios = f"{many.seconds / few.seconds:4.1f} times the time, {many.megabytes / few.megabytes:4.1f} the memory"
        print(f"{feature:<16}{few} to {many}: {ratios}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
