"""A printer's pieces where they lie in the puzzle, as one mesh for the page to turn."""

import numpy as np
import shapely

from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.nest.sheets import Placement, Sheet
from jigsaw_fab.fabricate.solids.mesh import concatenate
from jigsaw_fab.fabricate.solids.plate import plate_of
from jigsaw_fab.jobs.job import Job


def packed_mesh(job: Job) -> bytes:
    """Two counts, each vertex with its piece's middle, and the triangles. Each number has four bytes."""
    if not (work := next((each for each in job.works if not each.profile.cuts), None)):
        raise InputError("Choose a 3D printer to see its pieces.")
    count = len(work.puzzle.tiling.ids)
    in_place = Placement(work.puzzle, list(range(count)), [Pose(0, 1)] * count)
    plate = plate_of(Sheet(work.puzzle.profile, work.sheets[0].page, (in_place,)), job.progress)
    meshes = list(plate.meshes())
    middles = shapely.get_coordinates(shapely.centroid(work.puzzle.tiling.polygons))
    vertices, triangles = concatenate(meshes)
    rows = np.c_[vertices, middles.repeat([len(each.vertices) for each in meshes], axis=0)]
    return b"".join(
        each.tobytes()
        for each in (np.array([len(rows), len(triangles)], "<u4"), rows.astype("<f4"), triangles.astype("<u4"))
    )
