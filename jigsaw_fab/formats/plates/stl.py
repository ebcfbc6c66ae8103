"""Binary STL, in millimetres."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jigsaw_fab import kernels
from jigsaw_fab.fabricate.solids.mesh import Mesh, concatenate
from jigsaw_fab.fabricate.solids.plate import Plate
from jigsaw_fab.formats.table import Format
from jigsaw_fab.geometry.parallel import in_background

_HEADER_BYTES, _COUNT_BYTES, _FACET_BYTES = 80, 4, 50
_MESHES_AT_ONCE = 100  # written while the next are made


def _write(stem: Path, plate: Plate) -> list[Path]:
    """For an inlay, a file for each filament, all with the same origin; and the whole plate."""
    files = dict[Path, list[Mesh]]()
    parts = [part for parts in plate.volumes for part in parts] if plate.palette else []
    for part in sorted(parts, key=lambda part: part.filament):
        files.setdefault(Path(f"{stem}-color-{part.filament + 1}.stl"), []).append(part.mesh)
    every_file = {**files, Path(f"{stem}.stl"): plate.meshes()}
    for path, meshes in every_file.items():
        write_meshes(path, meshes)
    return list(every_file)


def write_meshes(path: Path, meshes: Iterable[Mesh]) -> None:
    waiting, count = iter(meshes), 0
    with path.open("wb") as file:

        def append(some: list[Mesh]) -> int:
            return file.write(_facets(some).data) // _FACET_BYTES

        file.seek(_HEADER_BYTES + _COUNT_BYTES)
        batch = list(islice(waiting, _MESHES_AT_ONCE))
        while batch:
            with in_background(partial(append, batch)) as writing:
                batch = list(islice(waiting, _MESHES_AT_ONCE))
            count += writing.result()
        file.seek(0)
        file.write(b"jigsaw-fab, millimetres".ljust(_HEADER_BYTES) + count.to_bytes(_COUNT_BYTES, "little"))


def _facets(meshes: list[Mesh]) -> NDArray[np.uint8]:
    vertices, triangles = concatenate(meshes)
    facets = np.empty(len(triangles) * _FACET_BYTES, np.uint8)
    kernels.run("facets", vertices=vertices, triangles=triangles, count=len(triangles), found=facets)
    return facets


FORMAT = Format(_write)
