"""`Puzzle` and `Piece`: a puzzle's geometry, for use in Python."""

import io
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import shapely

from jigsaw_fab.errors import InputError, OutputError
from jigsaw_fab.fabricate.engraving import Engraved, engraved_on
from jigsaw_fab.fabricate.paper.preview import Scene, render_preview
from jigsaw_fab.fabricate.solids.body import load_kernel
from jigsaw_fab.fabricate.solids.model_surface import surface_of
from jigsaw_fab.fabricate.solids.plate import bodies_in_place
from jigsaw_fab.fabricate.solids.recesses import printable
from jigsaw_fab.files import ARCHIVE_ENDING, Photos, exists, puzzle_file
from jigsaw_fab.jobs.machines import choose_machines, machines_for
from jigsaw_fab.machines.profile_files import load_profile
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.options.units import show_size
from jigsaw_fab.progress import Progress, silent
from jigsaw_fab.storage.archive import load_puzzle, pack
from jigsaw_fab.storage.commit import write_whole
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle, recheck

if TYPE_CHECKING:
    import cadquery

_NOTEBOOK_PX = 900

Modify = Callable[["Piece", "cadquery.Solid"], Any]
"""Given a piece and its solid, in the puzzle's own millimetres, it gives the solid to print."""


class Piece:
    """One piece of a `Puzzle`. Lengths are millimetres from the puzzle's lower left, with y up."""

    def __init__(self, saved: SavedPuzzle, index: int) -> None:
        self._saved, self._tiling, self._index = saved, saved.tiling, index

    @property
    def id(self) -> str:
        return self._tiling.ids[self._index]

    @property
    def name(self) -> str:
        """As the drawing calls its region, with any sign that an id cannot hold. For other pieces, the id."""
        return self._saved.name_of(self.id)

    @property
    def neighbours(self) -> tuple[str, ...]:
        """The ids of the pieces that share an edge with it."""
        return tuple(self._tiling.ids[other] for other in self._tiling.neighbours_of(self._index))

    @property
    def polygon(self) -> shapely.Polygon:
        """Its ideal shape, with no gap or kerf."""
        return self._tiling.polygons[self._index]

    def solid(self, profile: str | Path = "fdm") -> "cadquery.Solid":
        """In its place on z = 0, as that machine leaves it: with its play, its thickness and its sloped edges."""
        return _solids(self._tiling.part([self._index]), self._saved, profile)[0]

    def __repr__(self) -> str:
        return f"<Piece {self.id}>"


class Puzzle:
    """A finished puzzle. Get one from `create` or `load`; it never changes."""

    def __init__(self, saved: SavedPuzzle, *, source: Path | None = None, survey: Survey | None = None) -> None:
        self._saved, self._source, self._survey = saved, source, survey

    @classmethod
    def create(
        cls,
        photo: Photos = None,
        design: Design | None = None,
        fabrication: Fabrication | None = None,
        *,
        progress: Progress = silent,
    ) -> "Puzzle":
        """The puzzle that `make` would give, with nothing written. It is shaped for the fabrication's machines."""
        from jigsaw_fab.jobs.creation import create_from_paths  # `export` is quicker without the generator

        machines = machines_for(design or Design(), fabrication)
        saved, survey = create_from_paths(photo, design or Design(), machines.named, progress)
        return cls(saved, survey=survey)

    @classmethod
    def load(cls, file: str | Path) -> "Puzzle":
        """From a `.jigsaw` file, a `puzzle.json`, or the folder that holds one."""
        path = puzzle_file(file)
        return cls(load_puzzle(path), source=path)

    def save(self, file: str | Path, *, force: bool = False) -> Path:
        """As one `.jigsaw` file. It replaces a saved puzzle of that name, but any other file only with `force`."""
        path = Path(file)
        if path.suffix.lower() != ARCHIVE_ENDING:
            raise InputError(f"A puzzle is saved as NAME{ARCHIVE_ENDING}, not as {path}. 'export' writes a folder.")
        if exists(path) and not force:
            try:
                load_puzzle(path)
            except InputError:
                raise OutputError(f"{path} holds something else. Choose another name, or add force=True.") from None
        write_whole(path, pack(self._saved))
        return path

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """In reading order, and the whimsies last."""
        return tuple(Piece(self._saved, index) for index in range(len(self._saved.tiling.ids)))

    @property
    def size(self) -> tuple[float, float]:
        """Its width and height in millimetres."""
        return self._saved.plan.size

    def assembly(self, profile: str | Path = "fdm") -> "cadquery.Assembly":
        """Every piece's solid, in its place and named by its id."""
        tiling = self._saved.tiling
        return load_kernel().assembly(
            "puzzle", dict(zip(tiling.ids, _solids(tiling, self._saved, profile), strict=True))
        )

    def __repr__(self) -> str:
        return f"<Puzzle of {len(self.pieces):,} pieces, {show_size(*self.size)}>"

    def _repr_png_(self) -> bytes:
        """A notebook shows this."""
        saved = self._saved
        lines = [line for lines in saved.tiling.whimsies.values() for line in lines]
        wood = load_profile("laser").material_color
        scene = Scene(saved.tiling, saved.laid(saved.picture), wood, engraved_on(saved).front, lines=lines)
        render_preview(scene, _NOTEBOOK_PX).save(png := io.BytesIO(), "PNG")
        return png.getvalue()

    def _measured(self, progress: Progress) -> Survey:
        self._survey = self._survey or recheck(self._saved, str(self._source), progress)
        return self._survey


def _solids(tiling: Tiling, saved: SavedPuzzle, profile: str | Path) -> list["cadquery.Solid"]:
    [machine] = choose_machines(Fabrication(profiles=[profile])).named
    bodies = bodies_in_place(tiling, machine, Engraved(*(printable(side, machine) for side in engraved_on(saved))))
    if saved.plan.model:
        return list(map(surface_of(saved, machine).solid, bodies))
    return list(map(load_kernel().solid_of, bodies))
