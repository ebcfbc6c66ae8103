"""Layouts divide an outline with seams. A new one is one file and one row here."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.layouts.brief import Brief
from jigsaw_fab.layouts.grid import grid_seams


class Layout(NamedTuple):
    seams: Callable[[Brief, np.random.Generator], list[Curve]]
    outline: str = "rectangle"  # unless another is asked for
    woven: bool = False  # its seams are bowed to cradle their knobs


LAYOUTS = {"grid": Layout(grid_seams, woven=True)}
