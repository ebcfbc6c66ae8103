"""What a cutter is given for one sheet: layers of paths, in cutting order."""

from dataclasses import dataclass
from typing import NamedTuple

from jigsaw_fab.fabricate.loads import Load
from jigsaw_fab.fabricate.page import Page, mark
from jigsaw_fab.fabricate.strokes import inner_strokes, nearest_first
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.profile.machine import Profile


class Layer(NamedTuple):
    name: str
    color: str
    paths: list[Curve]

    @property
    def is_cut(self) -> bool:
        return self.name.startswith("CUT")


@dataclass(frozen=True)
class Drawing:
    page: Page
    profile: Profile
    layers: list[Layer]

    @property
    def cut_length(self) -> float:
        return sum(path.length for layer in self.layers if layer.is_cut for path in layer.paths)


def draw_sheet(load: Load) -> Drawing:
    profile = load.profile
    inner, border = _spread_cuts(load) if profile.spread else _assembled_cuts(load)
    engraving = [line.placed(load.shifts[piece]) for piece, lines in load.puzzle.whimsies.items() for line in lines]
    layers = [
        Layer("MARKS", profile.mark_color, [mark(centre) for centre in load.page.marks if profile.marks]),
        Layer("ENGRAVE", profile.engrave_color, engraving if profile.kind == "laser" else []),
        Layer("CUT_INNER", profile.inner_color, inner),
        Layer("CUT_BORDER", profile.border_color, border),
    ]
    return Drawing(load.page, profile, [layer for layer in layers if layer.paths])


def _assembled_cuts(load: Load) -> tuple[list[Curve], list[Curve]]:
    [border] = offset_regions([load.puzzle.outline], load.profile.kerf / 2)
    inner, shift = inner_strokes(load.puzzle, border), complex(load.shifts[0])
    return [stroke.placed(shift) for stroke in inner], [loop.placed(shift) for loop in reversed(border)]


def _spread_cuts(load: Load) -> tuple[list[Curve], list[Curve]]:
    """A piece's holes are cut while it is still held."""
    holes = nearest_first([hole for region in load.outlines for hole in region[1:]], 0j)
    return holes + nearest_first([region[0] for region in load.outlines], 0j), []
