"""The options of the smaller commands. Their functions take them as keywords, and `parse` gives these types."""

from dataclasses import dataclass

from jigsaw_fab.options.declaration import option
from jigsaw_fab.options.places import Point, PointList, Ruler, TwoPointsAndLength
from jigsaw_fab.options.units import DRAWING_UNITS
from jigsaw_fab.options.values import Choice, ColorList, File, Millimetres, Names, Number, Position, Switch, WholeNumber

_LIMITS, _READING, _MEASURED, _OUTPUT = "Limits", "Reading a cut file", "What you measured", "Output"
_PICTURES = "The pictures"
_PROFILE = File((".toml",), placeholder="NAME|FILE")


@dataclass(frozen=True, kw_only=True)
class Destination:
    out: str | None = option(None, _OUTPUT, File(placeholder="DIR"), "The folder to write to.")
    force: bool = option(False, _OUTPUT, Switch(), "Replace what is in that folder.")


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    fresh: bool = option(False, _OUTPUT, Switch(), "Start from the machine's own settings, and not from the last job.")
    photo: str | None = option(
        None, _OUTPUT, File(), "Another picture on the same cut, as a new puzzle in another folder.", label="Photo"
    )
    focus: tuple[float, float] | None = option(
        None,
        _OUTPUT,
        Position(),
        "The point of that photo that a crop keeps, from the left and the top.",
        label="Focus",
    )


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    profile: str | None = option(
        None,
        _LIMITS,
        _PROFILE,
        "The machine to judge by.",
        otherwise="the one that the file was made for, or laser",
        label="Machine",
    )
    gap: float | None = option(None, _LIMITS, Millimetres(), "Room between pieces.", otherwise="the machine's")
    min_wall: float | None = option(
        None, _LIMITS, Millimetres(), "Thinnest neck or limb.", otherwise="the machine's", label="Thinnest part"
    )
    distinct: float | None = option(
        None, _LIMITS, Millimetres(), "Least difference between joints.", otherwise="the gap", label="Joints differ by"
    )
    double_sided: bool = option(False, _LIMITS, Switch(), "Compare mirror images too.", label="Double-sided")
    units: str | None = option(
        None, _READING, Choice(DRAWING_UNITS), "What its numbers are in.", otherwise="what it says, or a guess"
    )
    width: float | None = option(
        None, _READING, Millimetres(low=1), "Scale it so that the cuts are this wide.", label="Real width"
    )
    cut_layers: tuple[str, ...] | None = option(
        None, _READING, Names(), "Read only this layer or group.", flag="--cut-layer", otherwise="by their names"
    )
    cut_colors: tuple[str, ...] | None = option(
        None,
        _READING,
        ColorList(),
        "Read only lines of these colours: red,#0000FF.",
        flag="--cut-color",
        label="Cut colours",
        otherwise="all",
    )
    picture: str | None = option(None, _OUTPUT, File(placeholder="FILE.png"), "Draw the cuts with each fault circled.")
    force: bool = option(False, _OUTPUT, Switch(), "Replace a file of yours with that picture.")


@dataclass(frozen=True, kw_only=True)
class CalibrateOptions:
    profile: str | None = option(None, "Machine", _PROFILE, "The machine to test.", label="Machine")
    opening: float | None = option(None, _MEASURED, Millimetres(), "The opening in the kerf gauge.")
    kerf: float | None = option(None, _MEASURED, Millimetres(), "The kerf itself, if you know it.")
    gap: float | None = option(None, _MEASURED, Millimetres(), "The label of the pair that fitted best.")


@dataclass(frozen=True, kw_only=True)
class ReplaceOptions:
    dpi: float | None = option(
        None, _PICTURES, Number(20, 20_000), "Of the scans.", otherwise="their own", label="Scan's dpi", leading=True
    )
    width: float | None = option(
        None,
        _PICTURES,
        Millimetres(low=1),
        "The real width of all that the first picture shows, for a camera.",
        label="Real width",
        leading=True,
    )
    scale: Ruler | None = option(
        None, _PICTURES, TwoPointsAndLength(), "Two points of the first picture and their real distance.", label="Ruler"
    )
    holes: tuple[Point, ...] = option(
        (), _PICTURES, PointList(), "A point in a hole of the first picture, in pixels or percentages.", flag="--hole"
    )
    backs: bool = option(False, _PICTURES, Switch(), "The pictures show the backs of the pieces.", leading=True)
    photo: str | None = option(
        None, _PICTURES, File(), "The box's picture, from which the piece's own is taken.", label="Box's picture"
    )


@dataclass(frozen=True, kw_only=True)
class EditOptions:
    port: int | None = option(
        None, "Server", WholeNumber(0, 65535), "On 127.0.0.1.", otherwise="8642, or any that is free"
    )
