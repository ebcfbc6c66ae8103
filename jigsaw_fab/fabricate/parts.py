"""What a machine is to make: the puzzle's pieces, and each thing that goes with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from typing import Any, NamedTuple

import shapely

from jigsaw_fab.fabricate.engraving import Engraved
from jigsaw_fab.fabricate.paper.sides import Side
from jigsaw_fab.fabricate.solids.body import Recess
from jigsaw_fab.fabricate.solids.shaped_picture import ShapedPicture
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.fabrication import PRINT, PRINT_FORMATS


class Mount(NamedTuple):
    """Where a part's plane lies in space."""

    origin: Sequence[float]
    x_axis: Sequence[float] = (1, 0, 0)
    normal: Sequence[float] = (0, 0, 1)


class Phase(IntEnum):
    """The order of a job sheet."""

    PICTURE = auto()
    UNDERSIDE = auto()
    MASKING = auto()
    MACHINE = auto()
    AFTER = auto()
    ASSEMBLY = auto()
    FITTING = auto()
    PACKING = auto()


class Instruction(NamedTuple):
    stage: Phase
    text: str


class TrayFrame(NamedTuple):
    """A frame that is cut round the puzzle, from the same sheet."""

    outside: shapely.Polygon
    pocket: shapely.Geometry  # where it is larger than the puzzle, that is cut too


@dataclass(frozen=True, eq=False, kw_only=True)
class Part:
    """All of it lies on the puzzle's plane, in ideal shapes."""

    name: str  # as in "the tray"
    stem: str  # of its sheets' files, with {} for their numbers. Parts that have one stem and material share sheets
    tiling: Tiling
    profile: Profile  # the machine, with this part's own material
    limits: Limits = field(default_factory=Limits)  # that it was drawn to keep
    lines: Mapping[int, Sequence[Curve]] = field(default_factory=dict)  # that a cutter engraves, by piece
    lines_below: Mapping[int, Sequence[Curve]] = field(default_factory=dict)  # the same on the side that faces down
    engraved: Engraved = field(default_factory=Engraved)
    is_labelled: bool = False  # each piece with its id
    labels_behind: bool = True
    is_puzzle: bool = False
    level: float | None = None  # mm from the pieces' underside up to its own, if it lies under, round or over them
    assembly: str = ""  # the thing that its pieces are put together into
    mounts: Sequence[Mount] = ()  # for each piece, in that
    standing: float = 0  # mm by which something that is glued in stands above it
    pockets: tuple[Recess, ...] = ()  # in its top, for a printer; the first is the one that holds something
    sockets: Mapping[int, tuple[Recess, ...]] = field(default_factory=dict)  # the same in the pieces' backs
    hollow: shapely.Geometry = field(default_factory=shapely.Polygon)  # where nothing can be sunk into it
    is_drilled: bool = False  # any piece may have a hole, which is cut first
    tag: Sequence[Curve] = ()  # engraved beside it, to tell it from others on its sheet
    frame: TrayFrame | None = None
    sides: tuple[Side, ...] = ()  # its pictures, the front's first
    is_registered: bool = False  # another machine prints those, so its pages need a bleed and marks
    prepared: tuple[Side, ...] = ()  # the sides, as the picture method has made them ready
    surface: ShapedPicture | None = None  # the picture as a printer builds it
    instructions: tuple[Instruction, ...] = ()
    notices: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()  # for whoever gets the puzzle
    measures: Mapping[str, Any] = field(default_factory=dict)  # for the machine's report, by its fields

    @classmethod
    def plain(cls, name: str, stem: str, outline: Sequence[Curve], profile: Profile, **more: Any) -> "Part":
        """One piece with no picture, made to its size: without the play, bridges and slopes that a puzzle has."""
        return cls.of_panels(name, stem, {name: outline}, profile, **more)

    @classmethod
    def of_panels(
        cls, name: str, stem: str, outlines: Mapping[str, Sequence[Curve]], profile: Profile, **more: Any
    ) -> "Part":
        """The same for several, by their names."""
        formats = [each for each in profile.formats if each not in PRINT_FORMATS]
        # What is cut by hand needs lines that can be printed.
        formats += ["pdf"] if profile.print_cuts and "pdf" not in formats else []
        changes: dict[str, Any] = {
            "arrange": "spread" if len(outlines) > 1 else "assembled",
            "picture": PRINT,
            "formats": tuple(formats),
            "mirror_cut": False,
        }
        changes |= {"wipe_tower": None, **dict.fromkeys(("gap", "bridges", "chamfer", "bevel"), 0)}
        tiling = Tiling((), tuple(outlines)).with_loops(dict(enumerate(outlines.values())))
        return cls(name=name, stem=stem, tiling=tiling, profile=profile.model_copy(update=changes), **more)

    def saying(self, *told: str | Instruction) -> "Part":
        """With further notices and instructions."""
        instructions = [each for each in told if isinstance(each, Instruction)]
        notices = [each for each in told if isinstance(each, str)]
        return replace(self, instructions=(*self.instructions, *instructions), notices=(*self.notices, *notices))
