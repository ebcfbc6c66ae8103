"""The options that decide the files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from jigsaw_fab.catalogue import names_in
from jigsaw_fab.options.declaration import Lasts, Usual, option, parse
from jigsaw_fab.options.units import Length, Size
from jigsaw_fab.options.values import (
    Choice,
    Colors,
    Disc,
    File,
    Line,
    Millimetres,
    PieceNames,
    SheetSize,
    Switch,
    ValueType,
    Words,
)


class Detail(NamedTuple):
    flatness: float  # pitches between a curve and its facets
    texture_px: int  # the longer side, at most


DEFAULT_PROFILES = ("laser", "fdm")
PRINT = "print"  # the usual picture method
PAPERS = {"a4": (210.0, 297.0), "a3": (297.0, 420.0), "letter": (215.9, 279.4)}
DETAILS = {"low": Detail(0.008, 2048), "medium": Detail(0.002, 4096), "high": Detail(0.0005, 8192)}
DRAWING_FORMATS, PLATE_FORMATS, PRINT_FORMATS, PUZZLE_FORMATS = (
    tuple(names_in(f"jigsaw_fab.formats.{content}")) for content in ("drawings", "plates", "prints", "puzzles")
)

_MACHINE, _CUTTING, _PRINTING = "Machine", "Cutting", "3D printing"
_PICTURE, _EXTRAS, _GIFT, _OUTPUT = "Printed picture", "Extras", "The finished gift", "Output"


def _setting(key: str, group: str, kind: ValueType, help: str, **more: Any) -> Any:
    """An option that overrides a key of each profile."""
    return option(None, group, kind, help, sets=key, **{"otherwise": "the machine's"} | more)


@dataclass(frozen=True, kw_only=True)
class Fabrication:
    """The options that decide the files. docs/options.md describes each.

    None leaves a value to each profile, or in an export to the last job. False turns off what that job had.
    """

    profiles: str | Path | Sequence[str | Path] = option(
        DEFAULT_PROFILES,
        _MACHINE,
        File((".toml",), placeholder="NAME|FILE", repeats=True),
        "A built-in profile or a TOML file.",
        flag="--profile",
        label="Machine",
        otherwise=" and ".join(DEFAULT_PROFILES),
    )
    arrange: str | None = _setting(
        "arrange",
        _MACHINE,
        Choice(("assembled", "spread")),
        "Pieces in place, or apart for a snug fit.",
        label="Arrangement",
        words={"assembled": "in place", "spread": "spread apart"},
        leading=True,
        lasts=Lasts.KIND,
    )
    keep_grain: bool | None = _setting(
        "keep_grain",
        _MACHINE,
        Switch(),
        "Turn spread pieces only by half turns, so that the grain runs one way.",
        lasts=Lasts.KIND,
    )
    picture: str | None = _setting(
        "picture",
        _MACHINE,
        Choice(names_in("jigsaw_fab.jobs.pictures")),
        "How the photo gets onto the pieces: on paper, burnt in, in filament, as a lithophane, or in UV ink.",
        label="The picture",
        otherwise="paper, as a rule",
        words={"print": "on paper", "engrave": "burnt in", "filament": "in filament", "uv": "in UV ink"},
        leading=True,
        lasts=Lasts.PRODUCT,
    )
    stock: Size | None = option(
        None,
        _MACHINE,
        SheetSize(20, 10_000),
        "The sheets in hand, such as 300x200, when they are smaller than the bed.",
        needs="cuts",
        label="My sheets",
        otherwise="the bed",
        leading=True,
        lasts=Lasts.KIND,
    )
    kerf: Length | None = _setting(
        "kerf",
        _MACHINE,
        Millimetres(high=20),
        "Full width that the laser or knife removes.",
        needs="steers",
        lasts=Lasts.MACHINE,
    )
    gap: Length | None = _setting(
        "gap",
        _MACHINE,
        Millimetres(high=20),
        "Room between pieces. A cutter reaches it only when spread.",
        lasts=Lasts.KIND,
    )
    thickness: Length | None = _setting(
        "thickness", _MACHINE, Millimetres(0.001, 200), "Of the pieces.", lasts=Lasts.PRODUCT
    )
    formats: str | Sequence[str] | None = option(
        None,
        _OUTPUT,
        Words(DRAWING_FORMATS + PLATE_FORMATS + PRINT_FORMATS + PUZZLE_FORMATS),
        "Write only these.",
        otherwise="the machine's",
    )
    only: str | Sequence[str] | None = option(
        None, _EXTRAS, PieceNames(), "Remake just these pieces, such as r2c5,r3c1.", label="Only these pieces"
    )
    tray: bool | None = option(None, _EXTRAS, Switch(), "A tray to hold the puzzle.", leading=True, lasts=Lasts.PRODUCT)
    box: bool | None = option(
        None, _GIFT, Switch(), "A box with a lid, to suit what goes into it.", leading=True, lasts=Lasts.PRODUCT
    )
    frame: bool | None = option(
        None,
        _GIFT,
        Switch(),
        "A frame to hang the puzzle in.",
        label="Frame to hang",
        leading=True,
        lasts=Lasts.PRODUCT,
    )
    magnets: Size | None = option(
        None,
        _GIFT,
        Disc(0.5, 50),
        "A pocket for such a disc, as in 6x2, in the back of each piece.",
        otherwise="none",
        lasts=Lasts.PRODUCT,
    )
    title: str | None = option(
        None,
        _GIFT,
        Line(120),
        "On the lid, the box, the frame, the tray and the proof.",
        leading=True,
        lasts=Lasts.FOLDER,
    )
    shop: str | Path | None = option(
        None, _GIFT, File((".toml",)), "Your shop's name and rates, for a price and a quote."
    )
    labels: bool | None = option(
        None, _EXTRAS, Switch(), "Each piece's id on it, and a solution map.", leading=True, lasts=Lasts.PRODUCT
    )
    packaging: bool | None = option(
        None,
        _EXTRAS,
        Switch(),
        "A poster, a lid label, a proof and any quote, as PDF.",
        leading=True,
        lasts=Lasts.FOLDER,
    )
    mark_spared: bool | None = option(
        None, _EXTRAS, Switch(), "Ring the spared faces and places in the preview.", lasts=Lasts.FOLDER
    )
    paper: str | None = _setting(
        "paper",
        _PICTURE,
        Choice(PAPERS),
        "Also tile the picture over such pages.",
        label="Tile on",
        leading=True,
        lasts=Lasts.PRODUCT,
    )
    marks: bool | None = _setting(
        "print_marks", _PICTURE, Switch(), "Registration marks and scale bars.", lasts=Lasts.PRODUCT
    )
    icc: str | Path | None = option(
        None,
        _PICTURE,
        File((".icc", ".icm")),
        "Make its PDF CMYK with this press profile.",
        label="Press profile",
        lasts=Lasts.KIND,
    )
    mirror_cut: bool | None = _setting(
        "mirror_cut", _CUTTING, Switch(), "Mirror the cut, to cut face down.", needs="cuts", lasts=Lasts.KIND
    )
    mirror_print: bool | None = _setting(
        "mirror_print", _PICTURE, Switch(), "Mirror it, for transfer paper.", lasts=Lasts.PRODUCT
    )
    bridges: Length | None = _setting(
        "bridges",
        _CUTTING,
        Millimetres(high=5),
        "Leave holding bridges this wide; 0.3 snaps by hand.",
        needs="steers",
        lasts=Lasts.KIND,
    )
    whimsy_details: bool | None = option(
        None,
        _CUTTING,
        Switch(),
        "Engrave the lines within figures, even on a photo. Letters always keep theirs.",
        otherwise="on a side with no photo",
        label="Lines within figures",
        lasts=Lasts.PRODUCT,
    )
    chamfer: Length | None = _setting(
        "chamfer",
        _PRINTING,
        Millimetres(high=10),
        "Slope the bottom edge, against elephant foot.",
        needs="prints",
        lasts=Lasts.MACHINE,
    )
    bevel: Length | None = _setting(
        "bevel", _PRINTING, Millimetres(high=10), "Slope the top edge.", needs="prints", lasts=Lasts.PRODUCT
    )
    colors: int | str | Sequence[str] | None = option(
        None,
        _PRINTING,
        Colors(2, 16),
        "The picture in N filaments, or in these: black,red,white,#0086D6:3.5. A colon adds its transmission distance.",
        label="Filament colours",
        selects="filament",
        lasts=Lasts.PRODUCT,
    )
    color_method: str | None = _setting(
        "color_method",
        _PRINTING,
        Choice(("blend", "inlay", "relief")),
        "Mixed in thin layers, or in flat areas, from several filaments; or stepped, from one nozzle.",
        label="Colour method",
        needs="prints",
        lasts=Lasts.MACHINE,
    )
    detail: str = option(
        Usual("medium"),
        _OUTPUT,
        Choice(DETAILS),
        "Of the glb and obj models.",
        label="Model detail",
        lasts=Lasts.FOLDER,
    )


@dataclass(frozen=True, kw_only=True)
class Settings(Fabrication):
    """A fabrication, parsed. Only the options that can be given in several forms stand here again."""

    profiles: tuple[str, ...] = DEFAULT_PROFILES
    stock: tuple[float, float] | None = None
    kerf: float | None = None
    gap: float | None = None
    thickness: float | None = None
    formats: tuple[str, ...] | None = None
    magnets: tuple[float, float] | None = None
    shop: str | None = None
    icc: str | None = None
    bridges: float | None = None
    chamfer: float | None = None
    bevel: float | None = None
    colors: int | tuple[str, ...] | None = None

    @staticmethod
    def of(fabrication: Fabrication) -> "Settings":
        return parse(Settings, vars(fabrication))
