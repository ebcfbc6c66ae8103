"""The numbers that a puzzle is held to."""

from dataclasses import dataclass
from typing import NamedTuple

SMALLEST_PIECE = 0.3  # of the median area
SAME_JOINT = 0.02  # mm: two joints that are closer are copies, which no puzzle may have
LEAST_OVERLAP = 0.05  # mm by which a joint must still hold once the play is taken off


class Needs(NamedTuple):
    """What a machine asks of ideal geometry, in millimetres."""

    wall: float
    play: float
    radius: float
    reach: float = 0  # as in `Limits`


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What ideal geometry must keep, in millimetres."""

    wall: float = 0
    whimsy_wall: float = 0
    gap: float = 0
    distinct: float = 0
    radius: float = 0  # of the tightest bend in an inner cut
    reach: float = 0  # the most that a limb may have, in widths of its root
    excuses_drawn: bool = True  # but a root within a figure or the outline is the maker's, and is only reported
    repeat: tuple[float, float] | None = None  # of an infinite puzzle, whose opposite sides must fit each other
    mirrors: bool = False  # joints must differ from mirror images too
    interlocks: bool = True  # joints must hold every piece; otherwise a tray does
    limbs: bool = True  # count as walls; not so in a puzzle from version 1, which did not measure them
    as_drawn: bool = False  # the maker chose the shapes, so small pieces and equal joints are meant
    precision: float = 0  # to which the shapes are known, if they were read from a drawing; doubt is in their favour

    @property
    def least_grip(self) -> float:
        return self.gap + LEAST_OVERLAP
