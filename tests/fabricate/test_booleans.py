import numpy as np
import trimesh

from jigsaw_fab.fabricate.solids.booleans import _without_collapsed
from jigsaw_fab.fabricate.solids.mesh import Mesh


def test_an_edge_too_short_for_a_file_is_drawn_together():
    corners = np.array([(0, 0, 0), (9, 0, 0), (0, 9, 0), (0, 0, 9), (9 - 1e-8, 0, 0)], float) + 50
    faces = [(0, 2, 4), (4, 2, 1), (0, 4, 3), (4, 1, 3), (1, 2, 3), (2, 0, 3)]
    mesh = trimesh.Trimesh(*_without_collapsed(Mesh(corners, np.array(faces))), process=False)
    assert (len(mesh.faces), mesh.is_volume, round(mesh.volume, 3)) == (4, True, 121.5)
