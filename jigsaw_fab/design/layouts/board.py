"""One piece, with the whimsies lying loose in it: a name or shape puzzle. `design.boards` sizes and fills it."""

from jigsaw_fab.design.layouts import Layout, Seams

LAYOUT = Layout(lambda ground, rng: Seams([]), options=("pegs",), is_board=True)
