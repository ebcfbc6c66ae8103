"""One STL a piece."""

from pathlib import Path

from jigsaw_fab.fabricate.solids.plate import Plate
from jigsaw_fab.formats.plates.stl import write_meshes
from jigsaw_fab.formats.table import Format


def _write(stem: Path, plate: Plate) -> list[Path]:
    folder = stem.with_name("pieces")
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{body.name}.stl" for body in plate.bodies]
    for path, mesh in zip(paths, plate.meshes(), strict=True):
        write_meshes(path, [mesh])
    return paths


FORMAT = Format(_write)
