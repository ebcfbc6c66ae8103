"""What lies on one sheet of a cutter or plate of a printer, and where."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.nest.page import Page
from jigsaw_fab.fabricate.parts import Part
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.tiling import Tiling


@dataclass(frozen=True, eq=False)
class Placement:
    """Some or all of a part's pieces, on one sheet."""

    part: Part
    pieces: list[int]
    poses: list[Pose]  # from the puzzle's plane to each one's place on the page; all the same, unless some lie apart
    is_section: bool = False  # assembled, but only a part of the whole

    @cached_property
    def tiling(self) -> Tiling:
        whole = self.part.tiling
        return whole if len(self.pieces) == len(whole.ids) else whole.part(self.pieces)

    def lines(self, *, is_back: bool) -> dict[int, Sequence[Curve]]:
        place, part = {piece: index for index, piece in enumerate(self.pieces)}, self.part
        own = part.lines if is_back == part.profile.mirror_cut else part.lines_below
        return {place[piece]: lines for piece, lines in own.items() if piece in place}

    @property
    def tag(self) -> list[Curve]:
        """On the page. Pieces that lie apart have no place for one."""
        return [] if self.lies_apart or self.is_section else [line.placed(*self.poses[0]) for line in self.part.tag]

    @property
    def is_turned(self) -> bool:
        """As a whole."""
        return not self.lies_apart and self.poses[0].turn != 1

    @property
    def lies_apart(self) -> bool:
        """Whether any of its pieces do."""
        return self.part.profile.spread or len(set(self.poses)) > 1

    @property
    def shares_cuts(self) -> bool:
        return not self.part.profile.spread and len(self.part.tiling.ids) > 1

    @property
    def rim_offset(self) -> float:
        """How far outside the ideal shapes a cutter goes round them. What is made apart meets with the gap between."""
        profile = self.part.profile
        if self.is_section or profile.spread:
            return profile.piece_offset
        return 0 if self.part.limits.repeat else profile.kerf / 2  # opposite sides then meet as neighbours do

    @cached_property
    def compensated(self) -> list[tuple[Curve, ...]]:
        """Each piece as it is drawn to be made on its own, where it lies in the puzzle."""
        return offset_regions(self.tiling.regions, self.part.profile.piece_offset)

    @cached_property
    def outlines(self) -> list[tuple[Curve, ...]]:
        """The same on the page."""
        pieces = zip(self.compensated, self.poses, strict=True)
        return [tuple(loop.placed(*pose) for loop in loops) for loops, pose in pieces]

    def moved(self, by: Pose) -> "Placement":
        return replace(self, poses=[Pose(shift * by.turn + by.shift, turn * by.turn) for shift, turn in self.poses])


@dataclass(frozen=True, eq=False)
class Sheet:
    """One sheet of a cutter, or one plate of a printer."""

    profile: Profile
    page: Page
    placements: tuple[Placement, ...]
    name: str = ""

    @property
    def pieces(self) -> int:
        return sum(len(each.pieces) for each in self.placements)

    @property
    def stock(self) -> tuple[float, float]:
        """What the sheet must measure, or what is needed of the plate."""
        return (self.page.width, self.page.height) if self.profile.cuts else self.page.used

    @property
    def holds_puzzle(self) -> bool:
        return any(part.is_puzzle for part in self.parts)

    @property
    def parts(self) -> list[Part]:
        return [each.part for each in self.placements]
