"""A hole in each piece, for a peg that a toddler lifts it by. A board's figures are drawn with theirs."""

import math
from dataclasses import replace

from jigsaw_fab.design.rules import Support
from jigsaw_fab.fabricate.drilling import spots_in
from jigsaw_fab.fabricate.parts import Instruction, Part, Phase
from jigsaw_fab.geometry.shapes import circle
from jigsaw_fab.jobs.extras import Extra, Rank
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.messages import remedy

_HEIGHT = 15.0  # mm above a piece: enough for a finger and a thumb
_THINNEST = 2  # mm


class Pegs(Extra):
    rank, noun = Rank.THROUGH_THE_PIECES, "pegs"

    def parts(self, parts: list[Part], work: MachineJob) -> list[Part]:
        (puzzle, *others), saved = parts, work.job.saved
        width = saved.plan.pegs or 0
        if saved.rules.support is not Support.BACKING:
            avoided = saved.guides.keep_out_area | puzzle.engraved.front
            spots = spots_in(puzzle, saved.plan, width, avoided, f"a peg of {width:g} mm", _thinner)
            holes = {piece: [circle(spot, width / 2).reversed()] for piece, spot in enumerate(spots)}
            puzzle = replace(puzzle, tiling=puzzle.tiling.with_loops(holes), is_drilled=True)
        gluing = f"Glue a peg of {width:g} mm firmly into each hole, to stand {_HEIGHT:g} mm out."
        return [replace(puzzle, standing=puzzle.standing + _HEIGHT).saying(Instruction(Phase.FITTING, gluing)), *others]


def _thinner(widest: float) -> str:
    return remedy(pegs=math.floor(widest)) if widest >= _THINNEST else ""


EXTRA = Pegs()
