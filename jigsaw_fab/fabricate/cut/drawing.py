"""What a cutter is given for one sheet: layers of paths, in cutting order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image

from jigsaw_fab.fabricate.arrange.loads import Load, arrange
from jigsaw_fab.fabricate.arrange.page import Page, mark
from jigsaw_fab.fabricate.cut.bridges import with_bridges
from jigsaw_fab.fabricate.cut.frames import frame_cuts
from jigsaw_fab.fabricate.cut.legends import legend_of
from jigsaw_fab.fabricate.cut.order import is_horizontal, nearest_first
from jigsaw_fab.fabricate.cut.strokes import inner_strokes
from jigsaw_fab.fabricate.engraving import Engraved, clear_of, shares
from jigsaw_fab.fabricate.labels import backwards, labels
from jigsaw_fab.geometry.arc_fit import fit_region
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.geometry.polylines import Geometries, islands_of, to_lines, to_point, to_polygon, to_polygons
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.profile_files import load_profile
from jigsaw_fab.measure.hold import touching_groups
from jigsaw_fab.model.legend import BORDER_LAYER, FRAME_LAYER, PEG_LAYER, Legend
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling

FILL_LAYER, PICTURE_LAYER = "ENGRAVE_FILL", "ENGRAVE_PICTURE"
_MARKS = "MARKS"
_FILL, _SECOND_FILL = "#000000", "#0000A0"  # both dark, so that a program that engraves by tone burns them fully
_FILL_BLEED, _FILL_FIT = 0.2, 0.015  # mm past a spread piece's edge; and between a fill and its arcs
_USUAL, _BLANK = Limits(), Engraved()
_LABEL_MARGIN = 0.8  # mm from a label to a cut or an engraved line
_ENGRAVED_REACH = 0.1  # mm to each side of an engraved line: it needs an area for a label to avoid
_DESIGN_STROKE = 0.2  # mm: visible on a screen, as a hairline is not


class Layer(NamedTuple):
    name: str
    color: str
    width: float  # of the stroke
    paths: list[Curve]
    is_filled: bool = False  # its paths are the loops of one area, and have no stroke

    @property
    def is_cut(self) -> bool:
        return self.name.startswith("CUT")

    @property
    def shapes(self) -> list[list[Curve]]:
        """Each path by itself; or of a fill, each outer loop with the holes that follow it."""
        shapes = list[list[Curve]]()
        for path in self.paths:
            if self.is_filled and path.area * self.paths[0].area < 0:
                shapes[-1].append(path)
            else:
                shapes.append([path])
        return shapes


@dataclass(frozen=True)
class Drawing:
    page: Page
    profile: Profile
    layers: list[Layer]
    legend: Legend | None = None
    picture: Image.Image | None = None  # to be burnt in; it covers the page exactly

    @property
    def cuts(self) -> list[Curve]:
        return [path for layer in self.layers if layer.is_cut for path in layer.paths]

    @property
    def is_blank(self) -> bool:
        return not self.picture and all(layer.name == _MARKS for layer in self.layers)

    @property
    def cut_length(self) -> float:
        return sum(path.length for path in self.cuts)

    @property
    def travel(self) -> float:
        return sum(abs(after.start - before.end) for before, after in pairwise(self.cuts))


def make_drawing(
    page: Page,
    profile: Profile,
    *,
    inner: Sequence[Curve] = (),
    border: Sequence[Curve] = (),
    engraved: Sequence[Curve] = (),
    fills: Sequence[Curve] = (),
    frame: Sequence[Curve] = (),
    pegs: Sequence[Curve] = (),
) -> Drawing:
    """Marks, then engraving, then holes for pegs, then inner cuts, then the border, and last a frame round that."""
    marks = [mark(centre) for centre in page.marks if profile.marks]
    marks = [page.flip(path) for path in marks] if profile.mirror_cut else marks
    cut, drawn = profile.stroke_width, profile.engrave_width or profile.stroke_width
    cuts = [Layer("CUT_INNER", profile.inner_color, cut, list(inner))]
    if profile.can.stamps and not profile.spread:
        rows = [path for path in inner if is_horizontal(path)]
        columns = [path for path in inner if not is_horizontal(path)]
        cuts = [
            Layer("CUT_INNER_HORIZONTAL", profile.inner_color, cut, rows),
            Layer("CUT_INNER_VERTICAL", profile.vertical_color, cut, columns),
        ]
    # To most programs a colour is an operation, and fills need another than lines do.
    fill_color = _SECOND_FILL if engraved and profile.engrave_color == _FILL else _FILL
    layers = [
        Layer(_MARKS, profile.mark_color, drawn, marks),
        Layer(FILL_LAYER, fill_color, drawn, list(fills) if profile.engraves else [], is_filled=True),
        Layer("ENGRAVE", profile.engrave_color, drawn, list(engraved) if profile.engraves else []),
        Layer(PEG_LAYER, profile.inner_color, cut, list(pegs)),
        *cuts,
        Layer(BORDER_LAYER, profile.border_color, cut, list(border)),
        Layer(FRAME_LAYER, profile.border_color, cut, list(frame)),
    ]
    return Drawing(page.flipped() if profile.mirror_cut else page, profile, [layer for layer in layers if layer.paths])


def draw_sheet(load: Load, *, labelled: bool = False, own: Limits = _USUAL, fills: Engraved = _BLANK) -> Drawing:
    """`own` has what the puzzle was made to keep, for the legend. Of the fills, it has the side that faces up."""
    profile, page, tiling = load.profile, load.page, load.tiling
    inner, border = cuts_of(load)
    uncut_inner, uncut_border = list[Curve](), list[Curve]()
    if profile.bridges:
        (inner, uncut_inner), (border, uncut_border) = with_bridges(load, inner, border)
    engraved = [line.placed(*load.poses[piece]) for piece, lines in tiling.whimsies.items() for line in lines]
    upward = fills.back if profile.mirror_cut else fills.front
    if labelled:
        ids = labels(tiling.ids, _free_of_engraving(tiling, upward), _LABEL_MARGIN)
        for strokes, pose in zip(ids, load.poses, strict=True):
            engraved += [stroke.placed(*pose) for stroke in (backwards(strokes) if profile.mirror_cut else strokes)]
    pegs = _round_pegs(load, border)
    border = [path for path in border if path not in pegs]
    paths = {"inner": inner, "border": border, "pegs": pegs, "engraved": engraved}
    paths |= {"fills": _fill_loops(load, upward), "frame": frame_cuts(load)}
    if profile.mirror_cut:
        paths = {name: [page.flip(path) for path in some] for name, some in paths.items()}
    legend = legend_of(load, paths["border"] or paths["inner"], uncut_inner, uncut_border)
    return replace(make_drawing(page, profile, **paths), legend=legend._replace(limbs=own.limbs, as_drawn=own.as_drawn))


def _round_pegs(load: Load, border: Sequence[Curve]) -> list[Curve]:
    """Those that make holes in figures. They are cut first, while the figures are still held."""
    holes = [
        [loop.placed(*load.poses[piece])] for piece in load.tiling.whimsies for loop in load.tiling.regions[piece][1:]
    ]
    if not holes:
        return []
    areas = shapely.multipolygons(to_polygons(holes))
    return [path for path in border if areas.distance(to_point(path.start)) <= abs(load.rim_offset) + _FILL_FIT]


def draw_underside(load: Load, fills: Engraved) -> Drawing:
    """The side that faces down while the sheet is cut, once it is turned over left for right."""
    profile = load.profile.model_copy(update={"mirror_cut": not load.profile.mirror_cut})
    loops = _fill_loops(load, fills.back if profile.mirror_cut else fills.front)
    return make_drawing(load.page, profile, fills=list(map(load.page.flip, loops)) if profile.mirror_cut else loops)


def _fill_loops(load: Load, area: shapely.Geometry) -> list[Curve]:
    """On the page and face up. A piece that is made apart takes its share along, and a little to spare."""
    if area.is_empty:
        return []
    faces = np.array([to_polygon(load.tiling.outline)])
    if load.profile.spread:
        faces = shapely.buffer(load.tiling.polygons, _FILL_BLEED, quad_segs=2)
    placed = zip(shares(area, faces), load.poses, strict=False)
    return [loop.placed(*pose) for share, pose in placed for loop in loops_round(share)]


def loops_round(fill: shapely.Geometry) -> list[Curve]:
    return [loop for part in polygons_of(fill) for loop in fit_region(part.simplify(_FILL_FIT / 4), _FILL_FIT)]


def _free_of_engraving(tiling: Tiling, filled: shapely.Geometry) -> Geometries:
    faces = clear_of(tiling.polygons, shares(filled, tiling.polygons))
    for piece, lines in tiling.whimsies.items():
        faces[piece] -= (
            shapely.multilinestrings(to_lines(lines)).buffer(_ENGRAVED_REACH) if lines else shapely.Polygon()
        )
    return faces


def design_drawing(tiling: Tiling) -> Drawing:
    """The ideal shapes, for no machine in particular."""
    profile = load_profile("laser").model_copy(update={"kerf": 0, "stroke_width": _DESIGN_STROKE})
    return draw_sheet(arrange(tiling, profile, pictured=False)[0])


def cuts_of(load: Load) -> tuple[list[Curve], list[Curve]]:
    """The inner cuts and the border, on the page and face up."""
    if load.profile.spread:
        # A piece's holes are cut while it is still held.
        holes = nearest_first([hole for region in load.outlines for hole in region[1:]], 0j)
        return holes + nearest_first([region[0] for region in load.outlines], 0j), []
    inner, border, pose = list[Curve](), list[Curve](), load.poses[0]
    for group in (
        touching_groups(load.tiling) if load.is_section or len(islands_of(load.tiling.outline)) > 1 else [None]
    ):
        part = load.tiling.part(group) if group else load.tiling
        [rim] = offset_regions([part.outline], load.rim_offset)
        inner += inner_strokes(part, rim, (load.page.corner - pose.shift) / pose.turn, smooth=load.profile.can.stamps)
        border += reversed(rim)
    return [stroke.placed(*pose) for stroke in inner], [loop.placed(*pose) for loop in border]
