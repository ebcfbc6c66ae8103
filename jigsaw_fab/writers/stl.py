"""Binary STL, in millimetres."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from jigsaw_fab.fabricate.mesh import Mesh
from jigsaw_fab.fabricate.plate import Plate

_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])
_MESHES_AT_ONCE = 100


def write_stl(path: Path, plate: Plate) -> None:
    write_meshes(path, plate.meshes)


def write_meshes(path: Path, meshes: Sequence[Mesh]) -> None:
    with path.open("wb") as file:
        file.write(b"jigsaw-fab, millimetres".ljust(80))
        file.write(sum(len(mesh.triangles) for mesh in meshes).to_bytes(4, "little"))
        for first in range(0, len(meshes), _MESHES_AT_ONCE):
            corners = np.concatenate([m.vertices[m.triangles] for m in meshes[first : first + _MESHES_AT_ONCE]])
            normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
            facets = np.zeros(len(corners), _FACET)
            facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
            facets["corners"] = corners
            file.write(facets.tobytes())
