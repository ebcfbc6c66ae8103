"""What detection hands on about a piece."""

from dataclasses import dataclass

from jigsaw_fab.solver.raster import Array

_MOST_UNSEEN = 0.15  # of an outline that can still be trusted


@dataclass(frozen=True)
class Reading:
    """One reading of a piece's outline. A piece may have several until matching has chosen among them."""

    image: int  # the number of its picture
    outline: Array  # evenly spaced, in the picture's pixels
    looks: Array  # for each point of the outline
    merit: float  # how much the picture favours this reading over others of the same piece
    unseen: float  # the share of the outline that shows no edge
    cut_off: bool  # by the edge of the picture

    @property
    def is_partly_unseen(self) -> bool:
        return self.unseen > _MOST_UNSEEN
