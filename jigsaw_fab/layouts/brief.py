"""What a layout is given."""

from dataclasses import dataclass

from jigsaw_fab.geometry.flatten import Region


@dataclass(frozen=True, kw_only=True)
class Brief:
    """The area to divide, whose bounds run from the origin to the width and height, and how finely."""

    outline: Region
    width: float
    height: float
    pieces: int
    grid: tuple[int, int]  # columns and rows over the bounds
    irregularity: float
