"""The options that decide the shapes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jigsaw_fab.catalogue import builtin_figures, figures_by_theme, names_in
from jigsaw_fab.messages import option_ref, typed_or_shown
from jigsaw_fab.options.declaration import Affects, Usual, option, parse
from jigsaw_fab.options.keep_outs import FACES, PETS, KeepOuts
from jigsaw_fab.options.places import Point, read_point
from jigsaw_fab.options.units import Length, Size
from jigsaw_fab.options.values import (
    Choice,
    ColumnsByRows,
    File,
    Inscriptions,
    Millimetres,
    Number,
    Position,
    Sides,
    Switch,
    Texts,
    WholeNumber,
)

MOST_PIECES = 100_000
SHORTEST_SIDE, LONGEST_SIDE = 5, 10_000  # mm
SUBJECT = "subject"  # the outline that is read off the photo
FONTS = ("plain", "rounded", "script", "serif")
DEEPEST = 9  # levels of a gasket; one more is over MOST_PIECES in most outlines

_SIZE, _SHAPE, _FIGURES, _PICTURE, _GUARANTEES = "Size and count", "Shape", "Figures", "Picture", "Guarantees"
_ENGRAVING, _MODEL = "Engraving", "Model or terrain"
_DRAWINGS = (".svg", ".png")


def is_subject(outline: str) -> bool:
    """With or without its point. A file's name has an ending."""
    return bool(re.fullmatch(rf"\s*{SUBJECT}\s*(@[^/\\]*)?(?<!\.png)(?<!\.svg)", outline, re.IGNORECASE))


def _option(*declaration: Any, affects: Affects = Affects.PIECES, **more: Any) -> Any:
    return option(*declaration, affects=affects, **more)


@dataclass(frozen=True, kw_only=True)
class Design:
    """The options that decide the shapes. docs/options.md describes each."""

    size: Size | None = _option(
        None,
        _SIZE,
        Sides(SHORTEST_SIDE, LONGEST_SIDE),
        "300x200, 12x8in, A4, or the longer side alone.",
        otherwise="to suit the pieces",
        leading=True,
    )
    pieces: int | None = _option(
        None, _SIZE, WholeNumber(2, MOST_PIECES), "About this many pieces.", otherwise="to suit the size", leading=True
    )
    exact: bool = _option(
        False, _SIZE, Switch(), "Exactly that many, cropping the photo if need be.", label="Exact count"
    )
    grid: str | tuple[int, int] | None = _option(None, _SIZE, ColumnsByRows(), "Columns by rows, such as 15x10.")
    layout: str = _option(
        Usual("grid"),
        _SHAPE,
        Choice(sorted([*names_in("jigsaw_fab.design.layouts"), "board"])),
        "The pattern of the pieces. A board is one piece, with names and figures lying loose in it.",
        label="Pattern",
        words={"grid": "rows", "hex": "honeycomb", "sierpinski": "triangles", "voronoi": "freeform"},
        leading=True,
        pictured=True,
    )
    depth: int | None = _option(
        None,
        _SIZE,
        WholeNumber(1, DEEPEST),
        "Levels of triangles within triangles: 4 gives 121 pieces.",
        label="Levels",
    )
    lock: str = _option(
        Usual("classic"),
        _SHAPE,
        Choice(names_in("jigsaw_fab.design.locks")),
        "How pieces hold each other.",
        label="Joints",
        words={"none": "plain"},
        leading=True,
        pictured=True,
        affects=Affects.JOINTS,
    )
    outline: str | Path | None = _option(
        None,
        _SHAPE,
        File(_DRAWINGS, (*names_in("jigsaw_fab.design.outlines"), SUBJECT), "NAME|FILE"),
        "The puzzle's shape: also a built-in figure, the photo's subject, an SVG, or a PNG with transparency."
        + typed_or_shown(" subject@X,Y is the one at that point of the photo."),
        otherwise="the layout's own",
        label="Shape",
        words={SUBJECT: "cut-out"},
        leading=True,
        pictured=True,
    )
    cuts: str | Path | None = _option(
        None,
        _SHAPE,
        File((".svg", ".dxf", ".geojson", ".topojson", ".json")),
        "Your own cuts, or a map as SVG, DXF or GeoJSON: its shapes, or the faces between its lines, are the pieces.",
        label="My own cuts",
        leading=True,
        selects="imported",
    )
    model: Any = _option(
        None,
        _MODEL,
        File((".stl", ".3mf", ".obj", ".step", ".stp", ".png", ".tif", ".tiff")),
        "Cut this into the pieces: STL, 3MF, OBJ or STEP, or a height map as PNG or GeoTIFF.",
    )
    height: Length | None = _option(
        None,
        _MODEL,
        Millimetres(1, 2000),
        "Of a model, from the bed to its highest point.",
        otherwise="in true proportion",
    )
    edge: str = _option(
        "straight",
        _SHAPE,
        Choice(("straight", "wavy", "disguised", "infinite")),
        "The border. Disguised, it looks like the inner cuts. Infinite, each side fits the opposite one.",
        label="Border",
        leading=True,
        pictured=True,
    )
    corner_radius: Length = _option(0, _SHAPE, Millimetres(), "Round the rectangle's corners.")
    whimsies: str | Path | Sequence[str | Path] = _option(
        (),
        _FIGURES,
        File(_DRAWINGS, builtin_figures(), "NAME|FILE", repeats=True),
        "A figure piece: cat, figure.svg, text:ANNA (a piece a letter) or word:ANNA (one piece), "
        "then optionally @X,Y,SIZE,ANGLE. "
        f"Or N figures of a theme, as in mixed:20. The themes are {', '.join(figures_by_theme())} and mixed.",
        flag="--whimsy",
        label="Figures",
    )
    pegs: Length | None = _option(
        None, _FIGURES, Millimetres(2, 20), "A hole this wide in each piece, or in each figure of a board, for a peg."
    )
    font: str | Path | None = _option(
        None,
        _FIGURES,
        File((".ttf", ".otf"), FONTS, "NAME|FILE"),
        "For letters, engraving, captions and names. Letters that are cut out need a bold one.",
        otherwise=FONTS[0],
        pictured=True,
        affects=Affects.FILES,
    )
    engrave: str | Path | Sequence[str | Path] = _option(
        (),
        _ENGRAVING,
        Inscriptions(_DRAWINGS, placeholder="TEXT|FILE", repeats=True),
        "Engrave text:WORDS, with \\n between its lines, or a logo; then optionally @X,Y,SIZE,ANGLE.",
        affects=Affects.FILES,
    )
    engrave_back: str | Path | Sequence[str | Path] = _option(
        (),
        _ENGRAVING,
        Inscriptions(_DRAWINGS, placeholder="TEXT|FILE", repeats=True),
        "The same on the back, placed as it is seen from there.",
        label="Engrave the back",
        affects=Affects.FILES,
    )
    spare: str | Path | Sequence[str | Path] = _option(
        (),
        _PICTURE,
        KeepOuts(_DRAWINGS, (FACES, PETS), "faces|pets|X,Y,SIZE|MASK", repeats=True),
        "Keep cuts, scattered figures and the crop off the faces, pets, a round place, or what a PNG or SVG marks.",
        label="Keep whole",
        affects=Affects.PIECES | Affects.PICTURE,
    )
    follow_picture: bool = _option(
        False,
        _PICTURE,
        Switch(),
        "Cut along the picture's strong edges.",
        label="Follow the picture",
        leading=True,
        affects=Affects.PIECES | Affects.PICTURE,
    )
    follow_detail: bool = _option(
        False, _PICTURE, Switch(), "Smaller pieces where the photo is busy.", affects=Affects.PIECES | Affects.PICTURE
    )
    focus: str | tuple[float, float] = _option(
        (0.5, 0.5),
        _SIZE,
        Position(),
        "The point of the photo that a crop keeps, from the left and the top.",
        affects=Affects.PICTURE,
    )
    zoom: float = _option(
        1,
        _PICTURE,
        Number(1, 10),
        "Show the photo this many times as close, about the focus.",
        leading=True,
        affects=Affects.PICTURE,
    )
    enhance: bool = _option(
        False, _PICTURE, Switch(), "Brighten and balance a dull photo for paper.", affects=Affects.FILES
    )
    caption: str | Sequence[str] = _option(
        (),
        _PICTURE,
        Texts(),
        "Words that are printed in the picture, with \\n between their lines; then optionally @X,Y,SIZE,ANGLE.",
        affects=Affects.FILES,
    )
    knob_size: float | None = _option(
        None,
        _SHAPE,
        Number(0.6, 1.4),
        "Knobs or grown limbs, against their normal size.",
        otherwise="the machine's, mostly 1",
        affects=Affects.JOINTS,
    )
    irregularity: float = _option(0.5, _SHAPE, Number(0, 1), "From neat to lively.", leading=True)
    seed: int | None = _option(
        None,
        _SHAPE,
        WholeNumber(0, 2**63),
        "The same number gives the same puzzle again.",
        otherwise="random",
        label="Cut number",
    )
    double_sided: bool = _option(
        False,
        _GUARANTEES,
        Switch(),
        "Joints also differ from mirror images.",
        label="Double-sided",
        affects=Affects.JOINTS,
    )
    back: str | Path | None = _option(
        None,
        _GUARANTEES,
        File(("image/*", ".heic", ".pdf"), placeholder="PHOTO"),
        "A second photo, for the back. It makes the puzzle double-sided.",
        label="Back photo",
        affects=Affects.FILES,
    )
    min_wall: Length | None = _option(
        None,
        _GUARANTEES,
        Millimetres(),
        "Thinnest neck or limb.",
        otherwise="12% of a piece's width; 10% if grown",
        label="Thinnest part",
        affects=Affects.JOINTS,
    )
    distinct: Length | None = _option(
        None,
        _GUARANTEES,
        Millimetres(),
        "Least difference between any two joints.",
        otherwise="what can be reached",
        label="Joints differ by",
        affects=Affects.JOINTS,
    )


@dataclass(frozen=True, kw_only=True)
class Request(Design):
    """A design, parsed. Only the options that can be given in several forms stand here again."""

    size: tuple[float, ...] | None = None  # the longer side, or both
    grid: tuple[int, int] | None = None
    outline: str | None = None
    cuts: str | None = None
    model: str | None = None
    height: float | None = None
    corner_radius: float = 0.0
    whimsies: tuple[str, ...] = ()
    pegs: float | None = None
    font: str | None = None
    engrave: tuple[str, ...] = ()
    engrave_back: tuple[str, ...] = ()
    spare: tuple[str, ...] = ()
    caption: tuple[str, ...] = ()
    focus: tuple[float, float] = (0.5, 0.5)
    back: str | None = None
    min_wall: float | None = None  # None: a share of the pitch
    distinct: float | None = None  # None: as distinct as it can be made

    @staticmethod
    def of(design: Design) -> "Request":
        return parse(Request, vars(design))

    @property
    def has_subject_outline(self) -> bool:
        return is_subject(str(self.outline))

    @property
    def is_infinite(self) -> bool:
        return self.edge == "infinite"

    @property
    def has_joints_in_border(self) -> bool:
        return self.edge in ("disguised", "infinite")

    @property
    def subject_point(self) -> Point | None:
        _, at, place = str(self.outline).partition("@")
        return read_point(place, option_ref("outline")) if at and self.has_subject_outline else None

    @property
    def sees_picture(self) -> bool:
        """Whether its cuts depend on what the photo shows where."""
        return bool(self.spare or self.follow_picture) or self.has_subject_outline
