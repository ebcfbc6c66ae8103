"""What a board is glued to: its own shape, with the outline of each figure just within where that will lie."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from jigsaw_fab.design.shapes.whimsies import parts_of
from jigsaw_fab.fabricate.engraving import Engraved
from jigsaw_fab.fabricate.parts import Instruction, Part, Phase
from jigsaw_fab.fabricate.solids.recesses import groove, groove_width
from jigsaw_fab.geometry.arc_fit import fit_region
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_polygons
from jigsaw_fab.jobs.extras import Extra, Rank
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle

_GUIDE_INSET, _GUIDE_FIT = 1.0, 0.03  # mm: a guide stays in sight, though the board is glued a little off
_PRINTED = 1.6  # mm thick


class Backing(Extra):
    rank = Rank.UNDER

    def parts(self, parts: list[Part], work: MachineJob) -> list[Part]:
        """The board's back is glued down, so the backing takes that engraving. Remade pieces need none."""
        (board, *others), saved, profile = parts, work.job.saved, work.profile
        tiling, beneath = saved.tiling, board.engraved.back
        board = replace(board, engraved=Engraved(board.engraved.front))
        if work.settings.only is not None:
            return [board, *others]
        outline, guides = [loop for loop in tiling.outline if not tiling.is_peg_hole(loop)], _guides(tiling)
        if profile.cuts:
            lines, engraved = {0: guides}, Engraved(back=beneath)
        else:
            profile = profile.model_copy(update={"thickness": profile.in_layers(_PRINTED)})
            lines, engraved = {}, Engraved(groove(guides, groove_width(profile)), beneath)
        level = -profile.thickness
        backing = Part.plain("backing", "backing", outline, profile, level=level, lines=lines, engraved=engraved)
        return [board, *others, backing.saying(*(Instruction(Phase.ASSEMBLY, text) for text in _steps(saved)))]


def _guides(tiling: Tiling) -> list[Curve]:
    figures = [[loop for loop in tiling.regions[piece] if not tiling.is_peg_hole(loop)] for piece in tiling.whimsies]
    inset = shapely.buffer(to_polygons(figures), -_GUIDE_INSET).tolist() if figures else []
    return [loop for area in inset for part in polygons_of(area) for loop in fit_region(part, _GUIDE_FIT)]


def _steps(saved: SavedPuzzle) -> Iterator[str]:
    cutouts = parts_of(saved.draft.whimsies) if saved.draft else []
    yield "Glue the board onto its backing, round the guides."
    if any(each.counters for each in cutouts):
        yield "Put the letters in, glue the small pieces within them down too, and lift the letters out."


EXTRA = Backing()
