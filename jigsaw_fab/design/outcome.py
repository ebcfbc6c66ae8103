"""What the generator gives."""

from typing import NamedTuple

from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.model.tiling import Tiling


class Generated(NamedTuple):
    plan: Plan  # with the size and the count that came out
    tiling: Tiling
    survey: Survey
    notices: tuple[str, ...]
    draft: Draft
    drawn_box: tuple[complex, complex] | None = None  # its lower left and upper right in the maker's own drawing
