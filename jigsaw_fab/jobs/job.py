"""A measured puzzle with its machines. Files, reports, job sheets, previews and the editor all read its outputs."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely

from jigsaw_fab.design.guides.guides import KeepOut
from jigsaw_fab.design.rules import Support
from jigsaw_fab.design.sources import free_name
from jigsaw_fab.errors import FabricationError
from jigsaw_fab.fabricate.paper.sides import Side
from jigsaw_fab.fabricate.solids.plate import Hook
from jigsaw_fab.formats.puzzles import PuzzleExport
from jigsaw_fab.formats.table import PUZZLE_EXPORTS
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.jobs.earlier_jobs import machines_as_before
from jigsaw_fab.jobs.extras import extras_for
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.machines import Machines, choose_machines
from jigsaw_fab.jobs.outputs import Output
from jigsaw_fab.jobs.selection import chosen_pieces
from jigsaw_fab.measure.necks import Wall
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.fabrication import Fabrication, Settings
from jigsaw_fab.progress import Progress
from jigsaw_fab.storage.saved_puzzle import EarlierJob, SavedPuzzle, attach_sources


@dataclass(frozen=True, eq=False)
class Job:
    saved: SavedPuzzle
    survey: Survey
    machines: Machines
    progress: Progress
    modify: Hook | None = None
    name: str = "puzzle"  # of its folder
    has_own_sheets: bool = True  # otherwise it shares them with a batch, and writes none
    skipped: dict[str, str] = field(default_factory=dict, init=False)  # the formats that cannot be written, and why

    @property
    def settings(self) -> Settings:
        return self.machines.settings

    @cached_property
    def works(self) -> list[MachineJob]:
        return [MachineJob(self, machine) for machine in self.machines.writing]

    @cached_property
    def shown(self) -> MachineJob:
        """The whole product, as the preview and the proof show it. Remaking some pieces does not change that."""
        if self.settings.only is None:
            shown = (work for work in self.works if work.machine is self.machines.shown)
            return next(shown, MachineJob(self, self.machines.shown))
        if self.saved.jobs:
            return replace(self, machines=machines_as_before(Fabrication(), self.saved)).shown
        whole = choose_machines(replace(self.machines.options, only=None), self.machines.own)
        return replace(self, machines=whole).shown

    @cached_property
    def outputs(self) -> list[Output]:
        """Those that belong to no machine."""
        formats = [name for name in self.machines.demanded if name in PUZZLE_EXPORTS]
        # What earlier jobs had comes again only with a new one.
        settings = [work.settings for work in self.works] or [Settings.of(self.machines.options)]
        extras = dict.fromkeys(extra for each in settings for extra in extras_for(each, self.saved.plan))
        return [*map(self.export_as, formats), *(output for extra in extras for output in extra.outputs(self))]

    @property
    def is_new(self) -> bool:
        """Whether it takes the place of a machine's last job. Remaking some pieces does not."""
        return bool(self.works) and self.settings.only is None

    @cached_property
    def sides(self) -> tuple[Side, ...]:
        bleed = max((max(each.profile.bleed, each.profile.piece_bleed) for each in self.machines.writing), default=0)
        pictures = ((self.saved.laid(self.saved.picture), False), (self.saved.laid(self.saved.back), True))
        outline = to_polygon(self.saved.tiling.outline)
        return tuple(Side(picture, is_back, bleed, outline) for picture, is_back in pictures if picture)

    @cached_property
    def wanted(self) -> Tiling:
        """The pieces to make."""
        tiling = self.saved.tiling
        if self.settings.only is None:
            return tiling
        return tiling.part(chosen_pieces(tiling.ids, list(map(self.saved.name_of, tiling.ids)), self.settings.only))

    @property
    def grid(self) -> tuple[int, int] | None:
        """Columns and rows, where the pieces are just those."""
        grid = self.saved.rules.grid
        return grid if grid and math.prod(grid) == len(self.saved.tiling.ids) else None

    @property
    def binding_wall(self) -> Wall:
        """Limbs were not measured when version 1 was released, so they cannot stop a puzzle that it made."""
        return self.survey.narrowest_wall if self.saved.kept_limits.limbs else self.survey.narrowest_neck

    @property
    def pieces_to_place(self) -> int:
        """As a customer counts them: a board, and what is glued to it, are none."""
        tiling = self.saved.tiling
        return len(tiling.whimsies if self.saved.rules.support is Support.BACKING else tiling.ids)

    @property
    def unheld(self) -> list[str]:
        """The ids of the pieces that need a tray. A board is the tray of all that lies in it."""
        tiling, support = self.saved.tiling, self.saved.rules.support
        if support is Support.BACKING:
            return np.delete(tiling.ids, shapely.area(shapely.envelope(tiling.polygons)).argmax()).tolist()
        return [] if support is Support.HOLES else [tiling.ids[piece] for piece in self.survey.unheld]

    @cached_property
    def keep_outs(self) -> list[tuple[KeepOut, bool]]:
        """Each with whether it is spared, as the cuts are now."""
        return list(zip(self.saved.guides.keep_outs, self.saved.spared, strict=True))

    @cached_property
    def kept(self) -> SavedPuzzle:
        """The puzzle with a record of this job. The machine that is shown comes last."""
        jobs, files = dict(self.saved.jobs), dict(self.saved.files)
        for each in sorted(self.machines.writing if self.is_new else (), key=lambda each: each is self.machines.shown):
            options, is_modified = dict(each.options), bool(self.modify) and not each.profile.cuts
            options.pop("shop", None)  # a puzzle may be passed on, and the rates may not
            if each.press:
                options["icc"] = free_name(Path(options["icc"]).name, each.press.data, files)
                files[options["icc"]] = each.press.data
            jobs.pop(each.profile.name, None)
            jobs[each.profile.name] = EarlierJob(each.profile, options, is_modified, each.start.own)
        presses = attach_sources(files, self.saved.photos)[len(self.saved.files) :] if files != self.saved.files else ()
        return replace(self.saved, jobs=jobs, sources=(*self.saved.sources, *presses))

    def export_as(self, name: str) -> Output:
        """The whole puzzle in one of its formats."""
        return Output(name=self.name, write=lambda stem: PUZZLE_EXPORTS[name].write(stem, self._export))

    @cached_property
    def _export(self) -> PuzzleExport:
        pictures = {"back" if side.is_back else "front": side.picture for side in self.sides}
        return PuzzleExport(self.kept, pictures, self.settings, self.binding_wall.width)

    def skip(self, name: str, reason: str) -> None:
        """Go on without a format, unless it was asked for by name."""
        if name in self.machines.demanded:
            raise FabricationError(f"No {name} file can be written: {reason}", field="formats")
        self.skipped[name] = reason
