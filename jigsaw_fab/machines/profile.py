"""A profile's keys, their meaning and their ranges."""

import re
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from jigsaw_fab.errors import InputError
from jigsaw_fab.options.declaration import declared
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.fabrication import DRAWING_FORMATS, PLATE_FORMATS, PRINT, PRINT_FORMATS, Fabrication
from jigsaw_fab.options.units import parse_length, parse_size
from jigsaw_fab.options.values import Choice, Spools, ValueType


class Abilities(NamedTuple):
    """What sets the kinds of machine apart. No other code asks for a kind by its name."""

    cuts: bool = False  # sheets, from drawings
    steers: bool = False  # a tool along each cut, so it has a kerf and can leave bridges
    burns: bool = False
    stamps: bool = False  # all cuts at once, with bent rules
    prints: bool = False  # solids, on plates
    extrudes: bool = False  # filament, which comes in colours


MACHINE_KINDS = {
    "laser": Abilities(cuts=True, steers=True, burns=True),
    "knife": Abilities(cuts=True, steers=True),
    "die": Abilities(cuts=True, stamps=True),
    "fdm": Abilities(prints=True, extrudes=True),
    "resin": Abilities(prints=True),
}
_CORNERS = ("upper-left", "upper-right", "lower-left", "lower-right")
_LAYERS_IN_NOZZLE = 5  # the thinnest that it lays well
_LONGEST_INK = 41  # letters: at three bytes each, they fit the 127 of a name in a PDF


def _length(value: Any, info: ValidationInfo) -> float:
    return parse_length(value, str(info.field_name))


def _bed(value: Any) -> tuple[float, ...] | None:
    if value is None or value == []:
        return None
    if isinstance(value, list) and len(value) > 2:
        raise InputError(f"bed {value} has {len(value)} numbers, not 2. Write a decimal point, not a decimal comma.")
    if len(sides := parse_size(value, "bed")) != 2:
        raise InputError(f"bed {value} needs a width and a depth, like [495, 279].")
    return sides


def _read_as(kind: ValueType) -> BeforeValidator:
    return BeforeValidator(lambda value, info: None if value is None else kind.read(value, info.field_name))


def _as_option(name: str) -> BeforeValidator:
    """A key that an option overrides takes the same values as that."""
    return _read_as((declared(Design) | declared(Fabrication))[name].type)


def _color(value: str, info: ValidationInfo) -> str:
    if not re.fullmatch(r"#?[0-9a-f]{6}", value.strip().lower()):
        raise InputError(f"{info.field_name} '{value}' is not a colour. Write it like \"#FF0000\".")
    return "#" + value.strip()[-6:].upper()


def _ink(value: str, info: ValidationInfo) -> str:
    name = value.strip()
    if not (name and name.isprintable() and len(name) <= _LONGEST_INK) or "/" in name:
        raise InputError(f"{info.field_name} needs a name of 1 to {_LONGEST_INK} letters, on one line and with no /.")
    if name in ("All", "None"):
        raise InputError(f"In a PDF, '{name}' is not an ink of its own. Give {info.field_name} another name.")
    return name


def _rectangle(sides: tuple[float, ...]) -> tuple[float, ...]:
    """Any two opposite corners, as left, bottom, right and top."""
    (left, right), (bottom, top) = sorted(sides[::2]), sorted(sides[1::2])
    return left, bottom, right, top


Millimetres = Annotated[float, BeforeValidator(_length)]
Rectangle = Annotated[tuple[Millimetres, Millimetres, Millimetres, Millimetres], AfterValidator(_rectangle)]
Color = Annotated[str, AfterValidator(_color)]


class Profile(BaseModel):
    """One machine. The generic profile of each kind holds the defaults; those here mean "does not apply"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    kind: Annotated[str, _read_as(Choice(MACHINE_KINDS))]
    description: str = ""
    bed: Annotated[tuple[float, float] | None, BeforeValidator(_bed)] = None
    arrange: Annotated[str, _as_option("arrange")]
    formats: Annotated[tuple[str, ...], _as_option("formats")]
    gap: Annotated[float, _as_option("gap")] = 0
    thickness: Annotated[float, _as_option("thickness")]
    material_color: Color = "#E6CB9C"  # birch
    min_wall: Millimetres = Field(le=200)
    max_reach: float = Field(9, ge=5, le=100)
    spacing: Millimetres = Field(ge=0.5, le=100)
    keep_grain: bool = False
    tray_rim: Millimetres = Field(8, ge=3, le=100)
    pitch: Millimetres = Field(25, ge=5, le=500)
    knob_size: Annotated[float, _as_option("knob_size")] = 1

    # The printed picture
    picture: Annotated[str, _as_option("picture")] = PRINT
    bleed: Millimetres = Field(3, le=20)
    piece_bleed: Millimetres = Field(0.75, le=10)
    print_marks: bool = True
    print_cuts: bool = False
    mirror_print: bool = False
    paper: Annotated[str | None, _as_option("paper")] = None

    # Cutters
    kerf: Annotated[float, _as_option("kerf")] = 0
    speed: float | None = Field(None, ge=0.001, le=10_000)
    line_spacing: Millimetres = Field(0.1, ge=0.02, le=1)
    engrave_speed: float = Field(200, ge=0.001, le=10_000)
    bridges: Annotated[float, _as_option("bridges")] = 0
    mirror_cut: bool = False
    origin: Annotated[str | None, _read_as(Choice(_CORNERS))] = None
    keeps_page: bool = True
    closed_paths: bool = False
    engraves: bool = False
    marks: bool = True
    stroke_width: Millimetres = Field(0.1, gt=0, le=5)
    engrave_width: Millimetres = Field(0, le=5)
    inner_color: Color = "#FF0000"
    border_color: Color = "#FF0000"
    engrave_color: Color = "#000000"
    mark_color: Color = "#0000FF"
    svg_ppi: float | None = Field(None, ge=1, le=2400)
    svg_compound: bool = False
    dxf_version: Annotated[str, _read_as(Choice(("r2000", "r12")))] = "r2000"

    # Dies
    min_radius: Millimetres = Field(0, le=50)
    min_spacing: Millimetres = Field(0, le=200)
    vertical_color: Color = "#00A000"
    spot_color: Annotated[str, AfterValidator(_ink)] = "CutContour"

    # Printers
    excluded: tuple[Rectangle, ...] = Field((), max_length=6)
    wipe_tower: Rectangle | None = None
    slicer: Annotated[str, _read_as(Choice(("plain", "prusa", "bambu")))] = "plain"
    one_object: bool = False
    layer_height: Millimetres = Field(0.2, ge=0.01, le=2)
    nozzle: Millimetres = Field(0.4, ge=0.05, le=3)
    chamfer: Annotated[float, _as_option("chamfer")] = 0
    bevel: Annotated[float, _as_option("bevel")] = 0
    density: float = Field(1.24, ge=0.1, le=25)
    filaments: int = Field(1, ge=1, le=64)
    spools: Annotated[tuple[str, ...], _read_as(Spools())] = ()
    color_layer_height: Millimetres | None = Field(None, ge=0.01, le=2)
    purge: float = Field(140, ge=0, le=5000)  # mm³ at each change, as PrusaSlicer has it
    color_method: Annotated[str | None, _as_option("color_method")] = None

    def in_layers(self, height: float) -> float:
        """The nearest whole number of layers, but at least one if there is any height."""
        nearest = int(round(height / self.layer_height, 4) + 0.5)  # a half goes up
        return round(max(nearest, 1) * self.layer_height, 6) if height else 0

    @property
    def photo_layer(self) -> float:
        """The layers of a photo in filament."""
        return self.color_layer_height or min(round(self.nozzle / _LAYERS_IN_NOZZLE, 4), self.layer_height)

    @property
    def inlays(self) -> bool:
        """Whether one layer may have several filaments."""
        return self.color_method != "relief" if self.color_method else self.filaments > 1

    @property
    def can(self) -> Abilities:
        return MACHINE_KINDS[self.kind]

    @property
    def cuts(self) -> bool:
        return self.can.cuts

    @property
    def spread(self) -> bool:
        return self.arrange == "spread"

    @property
    def writable(self) -> tuple[str, ...]:
        """The formats that make sense for this kind of machine."""
        return (DRAWING_FORMATS if self.cuts else PLATE_FORMATS) + PRINT_FORMATS

    @property
    def play(self) -> float:
        """The gap that finished neighbours really have. A cut that they share leaves the kerf."""
        return self.kerf if self.cuts and not self.spread else self.gap

    @property
    def piece_offset(self) -> float:
        """How far outside its ideal outline a piece that is made on its own is drawn."""
        return (self.kerf - self.gap) / 2

    @property
    def wall_needed(self) -> float:
        """The thinnest ideal wall that survives this machine."""
        return max(self.min_wall + self.play, self.min_spacing)
