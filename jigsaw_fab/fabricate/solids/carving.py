"""Cutting one solid with many upright prisms. Importing this module loads Manifold."""

from collections.abc import Iterator, Sequence

import numpy as np
from manifold3d import Manifold, OpType

from jigsaw_fab.geometry.curve import Floats, Ints

_FEW_PRISMS, _FEW_TRIANGLES = 3, 3000  # with no more of either, dividing the solid first gains nothing
_CLEAR = 0.0731  # mm round a group of prisms: no round number, so that no plane lies in a face of the model
_CRUMB = 1.0  # mm³ that a cut parts from a piece, and no printer would make
_FOOT, _STEPS = 4.0, 12  # mm² that a pillar has at least; and the levels at which that is looked for
_BITE = 0.01  # mm by which a pillar is narrower than what it holds up, so that no two faces lie in each other


def carved(solid: Manifold, prisms: Sequence[Manifold]) -> Iterator[tuple[int, Manifold]]:
    """What lies within each, in any order. The solid is halved again and again, so each cut meets only a little."""
    bounds = np.array([each.bounding_box() for each in prisms]).reshape(-1, 2, 3)
    return _halves(solid, prisms, bounds, np.arange(len(prisms)))


def _halves(solid: Manifold, prisms: Sequence[Manifold], bounds: Floats, some: Ints) -> Iterator[tuple[int, Manifold]]:
    if len(some) <= _FEW_PRISMS or solid.num_tri() < _FEW_TRIANGLES:
        yield from ((index, solid ^ prisms[index]) for index in some.tolist())
        return
    middles = bounds[some, :, :2].mean(axis=1)
    for half in np.array_split(some[np.argsort(middles[:, np.ptp(middles, axis=0).argmax()])], 2):
        low, high = bounds[half, 0].min(axis=0) - _CLEAR, bounds[half, 1].max(axis=0) + _CLEAR
        yield from _halves(solid ^ Manifold.cube(high - low).translate(low), prisms, bounds, half)


def in_one_body(piece: Manifold) -> Manifold:
    """A part that the cut has left in the air gets a pillar down to the piece. Crumbs and shut hollows go."""
    if len(parts := piece.decompose()) < 2:
        return piece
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
