"""Many puzzles on one machine's sheets."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.design.engravings import from_behind
from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.assembly import Member
from jigsaw_fab.fabricate.engraving import clear_of, shares
from jigsaw_fab.fabricate.labels import labels, write
from jigsaw_fab.fabricate.nest.nesting import nest
from jigsaw_fab.fabricate.nest.sheets import Sheet
from jigsaw_fab.fabricate.parts import Instruction, Part, Phase
from jigsaw_fab.fabricate.solids.recesses import groove, groove_width
from jigsaw_fab.geometry.areas import transformed
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.messages import counted, option_ref
from jigsaw_fab.orders.rows import Row

MANIFEST = "manifest.csv"
_TAG, _TAG_GAP, _TAG_MARGIN = 2.5, 1.0, 1.0  # mm: its height, and from it to the puzzle or to a piece's edge
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_HEADINGS = ("name", "folder", "row", "copy", "part", "pieces", "profile", "sheet")
_PLACE_HEADINGS = ("x_mm", "y_mm", "width_mm", "height_mm")


class Share(NamedTuple):
    """One copy of an order, for one machine."""

    row: Row
    copy: int
    work: MachineJob


@dataclass(frozen=True, eq=False)
class SharedJob(MachineJob):
    """Its own job is that of one order, which stands for them all in the steps."""

    shares: Sequence[Share]

    @classmethod
    def of(cls, shares: Sequence[Share]) -> "SharedJob":
        typical = max(
            (each.work for each in shares),
            key=lambda work: (len(work.puzzle.sides), -work.job.survey.narrowest_wall.width),
        )
        if len({(part.surface.filaments, part.profile) for each in shares if (part := each.work.puzzle).surface}) > 1:
            raise InputError(
                f"These puzzles share plates, so they need the same filaments. Name them in {option_ref('colors')}."
            )
        return cls(typical.job, typical.machine, shares)

    @cached_property
    def owners(self) -> dict[Part, Share]:
        return {_marked(part, share.row.number): share for share in self.shares for part in share.work.parts}

    @cached_property
    def parts(self) -> list[Part]:
        return sorted(self.owners, key=lambda part: (not part.is_puzzle, self.owners[part].work.job is not self.job))

    @cached_property
    def sheets(self) -> list[Sheet]:
        return nest(list(self.owners), self.job.progress)

    @cached_property
    def assemblies(self) -> dict[str, list[Member]]:
        return {}

    @property
    def puzzles(self) -> Sequence[MachineJob]:
        return [each.work for each in self.shares]

    @property
    def heading(self) -> str:
        return f"{counted(len(self.shares), 'puzzle')}. {MANIFEST} says what lies where."


def _marked(part: Part, number: int) -> Part:
    """With the number of its row: beside it for a cutter, and for a printer in the back of its largest piece."""
    profile, faces = part.profile, part.tiling.polygons
    if not part.is_puzzle or not (profile.engraves if profile.cuts else not part.surface or part.surface.filaments):
        return replace(part)
    if profile.cuts:
        left, bottom, right, _ = shapely.total_bounds(part.frame.outside if part.frame else faces)
        gap = _TAG_GAP + profile.bleed * part.is_registered
        tag = write([str(number)], complex((left + right) / 2, bottom - gap - _TAG / 2), _TAG)
        told = "The number under each puzzle is its row in the table. Bag each one before you lift the next."
        return replace(part, tag=tag).saying(Instruction(Phase.AFTER, told))
    sockets = shapely.union_all([each.area for some in part.sockets.values() for each in some])
    free = clear_of(faces, shares(part.engraved.back | sockets, faces))
    [strokes] = labels([str(number)], from_behind(free[[shapely.area(free).argmax()]], 0), _TAG_MARGIN)
    engraved = part.engraved.with_more(from_behind(groove(strokes, groove_width(profile)), 0), on_back=True)
    told = "The number in the back of one piece of each puzzle is its row in the table."
    return replace(part, engraved=engraved).saying(Instruction(Phase.AFTER, told))


def write_manifest(path: Path, works: Sequence[SharedJob]) -> None:
    """With the mark by which Excel knows it for UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        lines = (
            [f"'{cell}" if str(cell).startswith(_FORMULA_STARTS) else cell for cell in line]
            for work in works
            for line in _lines(work)
        )
        csv.writer(file).writerows([_HEADINGS + _PLACE_HEADINGS, *lines])


def _lines(work: SharedJob) -> Iterator[list[object]]:
    """Places are from the lower left of the sheet, as it is seen from the front."""
    order = {part: index for index, part in enumerate(work.owners)}
    placed = [(placement, sheet) for sheet in work.sheets for placement in sheet.placements]
    for placement, sheet in sorted(placed, key=lambda each: order[each[0].part]):
        row, copy, _ = work.owners[placement.part]
        areas = [
            transformed(face, *pose) for face, pose in zip(placement.tiling.polygons, placement.poses, strict=True)
        ]
        corner, far = shapely.total_bounds(areas).reshape(2, 2)
        place = np.r_[corner, far - corner].round(1).tolist()
        what = row.name, row.folder, row.number, copy, placement.part.name, len(areas)
        yield [*what, work.profile.name, sheet.name, *place]
