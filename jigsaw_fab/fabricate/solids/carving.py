"""Cutting one solid with many upright prisms. Importing this module loads Manifold."""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy
import shapely
from manifold3d import Manifold, OpType

from jigsaw_fab.fabricate.solids.booleans import from_mesh
from jigsaw_fab.fabricate.solids.mesh import Mesh, concatenate
from jigsaw_fab.geometry.polylines import Geometries

_CRUMB = 1.0  # mm³ that a cut parts from a piece, and no printer would make
_FOOT, _STEPS = 4.0, 12  # mm² that a pillar has at least; and the levels at which that is looked for
_BITE = 0.01  # mm by which a pillar is narrower than what it holds up, so that no two faces lie in each other


def carved(solid: Manifold, prisms: Sequence[Mesh], plans: Geometries) -> Iterator[list[Mesh]]:
    """The separate parts within each, whose shadows are those plans. The prisms lie apart, so one cut serves all."""
    cut = (solid ^ from_mesh(concatenate(prisms))).to_mesh64()
    vertices, triangles = np.asarray(cut.vert_properties)[:, :3], np.asarray(cut.tri_verts).astype(np.int32)
    if not len(triangles):
        return ([] for _ in prisms)
    links = scipy.sparse.coo_array(
        (np.ones(2 * len(triangles), bool), (triangles[:, :2].ravel(), triangles[:, 1:].ravel())), (len(vertices),) * 2
    )
    count, part_of = scipy.sparse.csgraph.connected_components(links, directed=False)
    own_vertices, own_triangles = (
        np.split(np.argsort(parts, kind="stable"), np.bincount(parts, minlength=count).cumsum()[:-1])
        for parts in (part_of, part_of[triangles[:, 0]])
    )
    numbers, parts = np.empty(len(vertices), np.int32), [list[int]() for _ in prisms]
    for some in own_vertices:
        numbers[some] = np.arange(len(some))
    spots = shapely.points(vertices[[some[0] for some in own_vertices], :2])
    for part, owner in enumerate(shapely.STRtree(plans).nearest(spots)):
        parts[owner].append(part)
    return (
        [Mesh(vertices[own_vertices[part]], numbers[triangles[own_triangles[part]]]) for part in some] for some in parts
    )


def in_one_body(parts: list[Manifold]) -> Manifold:
    """A part that the cut has left in the air gets a pillar down to the piece. Crumbs and shut hollows go."""
    if len(parts) > 1:
        parts = Manifold.batch_boolean([part for part in parts if part.volume() > 0], OpType.Add).decompose()
    if len(parts) == 1:
        return parts[0]
    main, *others = sorted(parts, key=lambda part: (part.bounding_box()[2] > _BITE, -part.volume()))
    floating = [part for part in others if part.volume() > _CRUMB]
    whole = Manifold.batch_boolean([main, *floating, *map(_pillar, floating)], OpType.Add)
    return max(whole.decompose(), key=Manifold.volume)


def _pillar(part: Manifold) -> Manifold:
    _, _, bottom, _, _, top = part.bounding_box()
    sections = [(level, part.slice(level).offset(-_BITE)) for level in np.linspace(bottom, top, _STEPS + 2)[1:-1]]
    enough = min(_FOOT, max(section.area() for _, section in sections))
    level, section = next(each for each in sections if each[1].area() >= enough)
    return section.extrude(level - _BITE).translate((0, 0, _BITE))
