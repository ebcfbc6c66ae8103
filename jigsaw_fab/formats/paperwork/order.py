"""What the papers say."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from jigsaw_fab.artwork.fonts import Font
from jigsaw_fab.machines.shop import Shop
from jigsaw_fab.options.units import MM_PER_INCH, show_size


class Order(NamedTuple):
    title: str
    font: Font
    picture: Image.Image  # to solve from
    pieces: int
    size: tuple[float, float]
    facts: str  # all that the customer gets
    lid_area: float  # mm², of the least box
    warnings: Sequence[str]  # beside the one that the law prescribes
    reference: str
    paper: tuple[float, float]
    shop: Shop


class Offer(NamedTuple):
    """One way to make an order."""

    heading: str
    details: Sequence[str]
    price: float


def measures_of(size: tuple[float, float]) -> str:
    return f"{show_size(*size)} ({size[0] / MM_PER_INCH:.1f} × {size[1] / MM_PER_INCH:.1f} in)"
