"""The numbers that a puzzle is held to."""

from dataclasses import dataclass

SMALLEST_PIECE = 0.3  # of the median area
GRIP_MARGIN = 0.1  # mm by which a lock must still overlap once the gap is taken off


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What ideal geometry must keep, in millimetres."""

    wall: float = 0
    whimsy_wall: float = 0
    gap: float = 0
    distinct: float = 0
    radius: float = 0  # of the tightest bend in an inner cut
    mirrors: bool = False  # joints must differ from mirror images too

    @property
    def grip(self) -> float:
        return self.gap + GRIP_MARGIN
