"""Writing one machine's files."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from jigsaw_fab.fabricate.drawing import Drawing, draw_sheet
from jigsaw_fab.fabricate.loads import Load
from jigsaw_fab.fabricate.mesh import extrude_regions
from jigsaw_fab.fabricate.photo_sheet import photo_sheet
from jigsaw_fab.progress import Progress
from jigsaw_fab.workflow.sides import Side


@dataclass(frozen=True)
class Output:
    """One load on its way to files. What several formats need is worked out once."""

    load: Load
    folder: Path
    sides: list[Side]
    progress: Progress

    @cached_property
    def drawing(self) -> Drawing:
        return draw_sheet(self.load)

    def path(self, ending: str) -> Path:
        return self.folder / f"{self.load.name}{ending}"


# Writers load on use: their libraries take longer to import than a small puzzle takes to make.


def _dxf(output: Output) -> None:
    from jigsaw_fab.writers.dxf import write_dxf

    write_dxf(output.path(".dxf"), output.drawing)


def _svg(output: Output) -> None:
    from jigsaw_fab.writers.svg import write_svg

    write_svg(output.path(".svg"), output.drawing)


def _pdf(output: Output) -> None:
    from jigsaw_fab.writers.pdf import write_pdf

    write_pdf(output.path(".pdf"), output.drawing)


def _eps(output: Output) -> None:
    from jigsaw_fab.writers.eps import write_eps

    write_eps(output.path(".eps"), output.drawing)


def _stl(output: Output) -> None:
    from jigsaw_fab.writers.stl import write_stl

    load = output.load
    write_stl(output.path(".stl"), extrude_regions(load.outlines, load.profile.thickness))


def _step(output: Output) -> None:
    from jigsaw_fab.writers.step import write_step

    load = output.load
    write_step(output.path(".step"), load.puzzle.ids, load.outlines, load.profile.thickness, output.progress)


def _photo(output: Output) -> None:
    from jigsaw_fab.writers.photo import write_photo_pdf, write_photo_png

    for side in output.sides:
        sheet = photo_sheet(output.load, side.raster, f"{output.load.name}{side.note}")
        sheet = sheet.mirrored() if side.is_back else sheet
        write_photo_pdf(output.path(f"{side.ending}.pdf"), sheet)
        write_photo_png(output.path(f"{side.ending}.png"), sheet)


WRITERS: dict[str, Callable[[Output], None]] = {
    "svg": _svg,
    "dxf": _dxf,
    "pdf": _pdf,
    "eps": _eps,
    "stl": _stl,
    "step": _step,
    "photo": _photo,
}
