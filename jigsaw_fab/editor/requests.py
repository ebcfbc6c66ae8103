"""The request that the page's form stands for, as the maker moves between kinds of puzzle."""

from dataclasses import replace

from jigsaw_fab.design.layouts import LAYOUTS
from jigsaw_fab.design.planner import NOT_WITH_CUTS
from jigsaw_fab.options.declaration import declared, read_options
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.kinds import split_place

FIRST_REQUEST = Design(size="300", pieces=150)
_GIVEN_BY_CUTS = ("size", "pieces", "exact", "layout", "lock", "whimsies", *NOT_WITH_CUTS)


def settled(request: Design, before: Design) -> Design:
    """A drawing and a board have a size of their own, and what was asked of the last puzzle would only spoil it."""
    fresh, usual = list[str](), Design()
    is_board, was_board = (LAYOUTS[read_options(each)["layout"]].is_board for each in (request, before))
    if (request.cuts or None) != (before.cuts or None):
        fresh, usual = list(_GIVEN_BY_CUTS), Design() if request.cuts else FIRST_REQUEST
    elif is_board != was_board:
        fresh, usual = ["size", "pieces", "exact"], Design() if is_board else FIRST_REQUEST
        request = replace(request, whimsies=tuple(split_place(each)[0] for each in read_options(request)["whimsies"]))
    return _for_its_layout(replace(request, **{name: getattr(usual, name) for name in fresh}))


def _for_its_layout(request: Design) -> Design:
    """The page hides the options of other layouts, so they do not count."""
    taken = LAYOUTS[read_options(request)["layout"]].options
    others = {name: each.default for name, each in declared(Design).items() if each.per_layout and name not in taken}
    return replace(request, **others)
