"""One machine's share of a job: its parts, nested onto sheets, and the outputs of those."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import ImageOps

from jigsaw_fab.artwork.photos.ink import Lettering
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.errors import UnavailableError
from jigsaw_fab.fabricate.assembly import Member, assemblies_of
from jigsaw_fab.fabricate.cut.drawing import Drawing
from jigsaw_fab.fabricate.cut.sheet import draw_sheet, draw_underside
from jigsaw_fab.fabricate.machine_limits import require_depth, require_machine_limits
from jigsaw_fab.fabricate.names import title_in
from jigsaw_fab.fabricate.nest.nesting import nest
from jigsaw_fab.fabricate.nest.sheets import Sheet
from jigsaw_fab.fabricate.paper.photo_sheet import photo_sheet, print_density, sides_on
from jigsaw_fab.fabricate.parts import Part
from jigsaw_fab.fabricate.solids.body import load_kernel
from jigsaw_fab.fabricate.solids.plate import plate_of
from jigsaw_fab.formats.png import write_page_png
from jigsaw_fab.formats.table import DRAWINGS, PLATES, PRINTS, write_all
from jigsaw_fab.jobs.assembly_views import view_of
from jigsaw_fab.jobs.extras import Extra, Rank, extras_for
from jigsaw_fab.jobs.machines import Machine
from jigsaw_fab.jobs.outputs import Output
from jigsaw_fab.jobs.pictures import PictureMethod
from jigsaw_fab.jobs.puzzle_part import puzzle_part
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import counted
from jigsaw_fab.options.fabrication import Settings
from jigsaw_fab.options.units import show_size

if TYPE_CHECKING:
    from jigsaw_fab.jobs.job import Job

REMAKES = "only-"  # starts the name of a folder of remade pieces
_LONGEST_NAME = 40  # characters of ids in that name


@dataclass(frozen=True, eq=False)
class MachineJob:
    job: "Job"
    machine: Machine

    @property
    def profile(self) -> Profile:
        return self.machine.profile

    @property
    def settings(self) -> Settings:
        return self.machine.settings

    @property
    def method(self) -> PictureMethod:
        return self.machine.method

    @property
    def extras(self) -> list[Extra]:
        return extras_for(self.settings, self.job.saved.plan)

    @cached_property
    def parts(self) -> list[Part]:
        job = self.job
        self.machine.require_able(job.saved.plan, any(not side.is_back for side in job.sides), job.saved.tiling)
        parts = [puzzle_part(job.saved, job.wanted, job.sides, self.profile, self.method, self.settings)]
        for extra in self.extras:
            if extra.rank > Rank.IN_THE_PIECES and self.method.may_stand_out:
                parts = self._pictured(parts)
            parts = extra.parts(parts, self)
        return self._pictured(parts)

    def _pictured(self, parts: list[Part]) -> list[Part]:
        return [self.method.apply(part, self) if part.sides and not part.surface else part for part in parts]

    @property
    def puzzle(self) -> Part:
        return self.parts[0]

    @cached_property
    def sheets(self) -> list[Sheet]:
        job = self.job
        measured = replace(job.survey, narrowest_wall=job.binding_wall)
        if not job.saved.rules.may_merge:
            measured = replace(measured, weakest_grip=None)  # it relies on a tray, and a notice says when it must
        require_machine_limits(measured, self.profile, job.saved.plan.size)
        require_depth(self.puzzle)
        return nest(self.parts, job.progress)

    @property
    def puzzle_sheets(self) -> list[Sheet]:
        return [sheet for sheet in self.sheets if sheet.holds_puzzle]

    @cached_property
    def outputs(self) -> list[Output]:
        assembled = (
            Output(
                name=f"{name}-assembled",
                write=partial(self._write_assembly, members),
                thumbnail=partial(view_of, members, self.method),
                caption="Put together",
            )
            for name, members in self.assemblies.items()
        )
        return [*(output for sheet in self.sheets for output in self._outputs_of(sheet)), *assembled]

    @cached_property
    def assemblies(self) -> dict[str, list[Member]]:
        return assemblies_of(self.parts)

    @property
    def puzzles(self) -> Sequence["MachineJob"]:
        """The share of each puzzle on its sheets."""
        return [self]

    @property
    def heading(self) -> str:
        """What is made, for the job sheet."""
        saved = self.job.saved
        whole = f"{counted(len(saved.tiling.ids), 'piece')}, {show_size(*saved.plan.size)}"
        return f"Puzzle {saved.fingerprint}, seed {saved.plan.seed}: {whole}."

    def title_in(self, width: float, height: float, tallest: float = math.inf) -> Lettering | None:
        title = self.settings.title
        return title_in(title, self.job.saved.font, width, height, tallest) if title else None

    @property
    def drawings(self) -> list[Drawing]:
        return [output.drawing for output in self.outputs if output.drawing]

    @property
    def prints(self) -> bool:
        """Whether photo sheets are written."""
        return any(name in PRINTS for name in self.puzzle.profile.formats) and bool(
            self.job.sides or self.profile.print_cuts
        )

    @property
    def folder(self) -> str:
        """Remade pieces get one of their own within the profile's."""
        if self.settings.only is None:
            return self.profile.name
        ids = self.job.wanted.ids
        if len(name := "+".join(ids)) > _LONGEST_NAME:
            name = f"{len(ids)}-pieces-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
        return f"{self.profile.name}/{REMAKES}{name}"

    def look(self, *, is_back: bool) -> Picture | None:
        """The picture on that side of the pieces, as this machine leaves it."""
        return next(
            (self.method.look(self.puzzle, side) for side in self.puzzle.sides if side.is_back == is_back), None
        )

    def _outputs_of(self, sheet: Sheet) -> Iterator[Output]:
        profile = sheet.profile
        if profile.cuts:
            yield self._cut(sheet, sheet.name, draw_sheet(sheet), is_underside=False)
        else:
            yield Output(name=sheet.name, write=partial(self._write_plate, sheet), sheet=sheet)
        pictured = [is_back for is_back in (False, True) if sides_on(sheet, is_back)]
        for is_back in pictured or [False] * profile.print_cuts:
            if any(name in PRINTS for name in profile.formats):
                name, write = (
                    f"{sheet.name}-photo{'-back' if is_back else ''}",
                    partial(self._write_photo, sheet, is_back),
                )
                yield Output(name=name, write=write, in_background=True)
        if pictured:
            yield from self.method.outputs(sheet, self)
        if profile.cuts:
            name = f"{sheet.name}-{'front' if profile.mirror_cut else 'back'}"
            underside = self._cut(sheet, name, draw_underside(sheet), is_underside=True)
            yield from [underside] if underside.drawing and not underside.drawing.is_blank else []

    def _cut(self, sheet: Sheet, name: str, drawing: Drawing, *, is_underside: bool) -> Output:
        is_back = drawing.profile.mirror_cut
        if raster := self.method.raster(sheet, is_back):
            drawing = replace(drawing, picture=ImageOps.mirror(raster) if is_back else raster)

        def write(stem: Path) -> list[Path]:
            files = write_all(DRAWINGS, sheet.profile.formats, stem, drawing, self.job.skip)
            return (
                [*files, write_page_png(Path(f"{stem}-engrave.png"), drawing.picture, drawing.page)]
                if drawing.picture
                else files
            )

        return Output(name=name, write=write, sheet=sheet, drawing=drawing, is_underside=is_underside)

    def _write_plate(self, sheet: Sheet, stem: Path) -> list[Path]:
        job, plate = self.job, plate_of(sheet, self.job.progress)
        if job.modify and self.puzzle in sheet.parts:
            plate = load_kernel("modification").modified(plate, sheet.placements[0], job.saved.tiling, job.modify)
        return write_all(PLATES, sheet.profile.formats, stem, plate, job.skip)

    def _write_assembly(self, members: list[Member], stem: Path) -> list[Path]:
        try:
            kernel = load_kernel()
        except UnavailableError as error:
            self.job.skip("step", error.template)
            return []
        kernel.write_assembly(path := stem.with_suffix(".step"), kernel.mounted(stem.name, members))
        return [path]

    def _write_photo(self, sheet: Sheet, is_back: bool, stem: Path) -> list[Path]:
        printed = photo_sheet(sheet, is_back, print_density(self.sheets, is_back), self.machine.press)
        return write_all(PRINTS, sheet.profile.formats, stem, printed)
