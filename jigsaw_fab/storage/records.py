"""The parts of `puzzle.json`: what each may hold, and what it is read as."""

from typing import Annotated, Any, Literal

import numpy as np
import shapely
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from jigsaw_fab.artwork.compose.collage import Box
from jigsaw_fab.artwork.cuts.names import LONGEST_NAME, is_id
from jigsaw_fab.design.draft import Draft, Edit
from jigsaw_fab.design.engravings import Engraving
from jigsaw_fab.design.guides.guides import CutGuides, KeepOut
from jigsaw_fab.design.layouts import Seams
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.shapes.cutouts import Cutout
from jigsaw_fab.design.shapes.whimsies import Whimsy
from jigsaw_fab.geometry.chains import Chain
from jigsaw_fab.geometry.curve import COINCIDENT, Curve
from jigsaw_fab.model.tiling import OUTSIDE, Edge, Tiling
from jigsaw_fab.options.declaration import declared
from jigsaw_fab.options.design import DEEPEST, LONGEST_SIDE, Design

_OVERSHOOT = 1.05  # of the design's size, that the edges may span
_FARTHEST_PHOTO = 100  # times the picture's side
_Coordinate = Annotated[float, Field(ge=-100 * LONGEST_SIDE, le=100 * LONGEST_SIDE)]
_Bulge = Annotated[float, Field(ge=-1000, le=1000)]
_Length = Annotated[float, Field(ge=0, le=LONGEST_SIDE)]
Point = tuple[_Coordinate, _Coordinate]
Path = Annotated[list[tuple[_Coordinate, _Coordinate, _Bulge]], Field(min_length=2)]
_Scalar = bool | int | float | str | None
_Given = dict[str, _Scalar | Annotated[list[_Scalar], AfterValidator(tuple)]]


# In `design`, an option goes by its public name. These are the other keys, and the fields of a plan that hold them.
_PLAN_KEYS = {
    "boxed": "has_both_sides",
    "keeps_cuts": "keeps_cuts",
    "window": "window",
    "repeat": "repeat",
    "model_box": "model_box",
    "machine_wall": "machine_wall",
    "machine_gap": "machine_gap",
    "machine_radius": "machine_radius",
    "machine_reach": "machine_reach",
}


def plan_record(plan: Plan) -> dict[str, Any]:
    return {key: getattr(plan, _PLAN_KEYS.get(key, key)) for key in (*declared(Design), *_PLAN_KEYS)}


def _by_field(record: Any) -> Any:
    return {_PLAN_KEYS.get(key, key): value for key, value in record.items()} if isinstance(record, dict) else record


StoredPlan = Annotated[Plan, BeforeValidator(_by_field)]


def curve_from(path: Path) -> Curve:
    return _curves([path])[0]


def _curves(paths: list[Path]) -> tuple[Curve, ...]:
    """Version 1 could hold a point twice in a row."""
    x, y, bulges = np.fromiter((number for path in paths for row in path for number in row), float).reshape(-1, 3).T
    chain = Chain(x + 1j * y, bulges.copy(), np.array([len(path) for path in paths], int))
    return tuple(chain.curves_without_repeats())


def _id(name: str) -> str:
    if not is_id(name):
        raise ValueError("it is not an id")
    return name


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class FileRecord(_Record):
    file: str = Field(pattern=r"^(sources/)?[\w-]+\.[\w-]+$")
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    name: str = ""
    was: str = ""


class _WhimsyPiece(_Record):
    piece: int
    engraving: list[Path]


class _EdgeRecord(_Record):
    corners: tuple[int, int]
    pieces: tuple[int | None, int | None]
    locked: bool
    path: Path

    def edge(self, curve: Curve) -> Edge:
        left, right = (OUTSIDE if piece is None else piece for piece in self.pieces)
        return Edge(curve, *self.corners, left, right, self.locked)


_Loop = Annotated[Path, Field(min_length=4)]


class _PartRecord(_Record):
    loop: Path
    engraving: list[Path]
    counters: list[Path] = []
    pegs: list[Path] = []
    cuts: list[Path] = []

    def part(self) -> Cutout:
        return Cutout(curve_from(self.loop), *map(_curves, (self.engraving, self.counters, self.pegs, self.cuts)))


class _WhimsyRecord(_Record):
    figure: str
    name: str
    middle: Point
    size: _Length
    angle: float
    clearing: _Length = 0
    parts: list[_PartRecord] = Field(min_length=1)

    def whimsy(self) -> Whimsy:
        parts = tuple(record.part() for record in self.parts)
        return Whimsy(self.figure, self.name, complex(*self.middle), self.size, self.angle, parts, self.clearing)


class _EngravingRecord(_Record):
    what: str
    name: str
    is_back: bool
    middle: Point
    size: _Length
    angle_deg: float
    loops: list[Annotated[Path, Field(min_length=3)]] = Field(min_length=1)

    def engraving(self) -> Engraving:
        middle, loops = complex(*self.middle), _curves(self.loops)
        if not all(loop.closed and loop.area for loop in loops):
            raise ValueError("an engraving's outline does not close")
        return Engraving(self.what, self.name, self.is_back, middle, self.size, self.angle_deg, loops)

    @model_validator(mode="after")
    def _is_whole(self) -> "_EngravingRecord":
        self.engraving()
        return self


class _EditRecord(_Record):
    kind: Literal["merge", "flip", "corner"]
    at: Point
    to: Point


class _KeepOutRecord(_Record):
    kind: Literal["face", "place", "thin"]
    parts: list[_Loop] = Field(min_length=1)
    surround: _Loop
    is_whole: bool
    features: list[_Loop] = []

    def spot(self) -> KeepOut:
        return KeepOut(self.kind, _curves(self.parts), curve_from(self.surround), self.is_whole, _curves(self.features))


class _RegionRecord(_Record):
    id: Annotated[str, AfterValidator(_id)]
    area: list[Annotated[list[Annotated[list[Point], Field(min_length=4)]], Field(min_length=1)]]

    def region(self) -> tuple[str, shapely.Geometry]:
        return self.id, shapely.MultiPolygon([(shell, holes) for shell, *holes in self.area])


class _DraftRecord(_Record):
    outline: list[Path] = Field(min_length=1)
    seams: list[Path]
    sites: list[Point] | None
    wall: _Length
    whimsies: list[_WhimsyRecord]
    erased: list[Point]
    edits: list[_EditRecord]
    by_hand: bool = False
    partings: list[Path] = []
    spots: list[_KeepOutRecord] = []
    lines: list[Path] = []
    hand_cuts: list[Path] = []
    regions: list[_RegionRecord] = []

    def draft(self) -> Draft:
        sites = np.array([complex(*site) for site in self.sites]) if self.sites else None
        return Draft(
            _curves(self.outline),
            Seams(list(_curves(self.seams)), sites),
            self.wall,
            tuple(record.whimsy() for record in self.whimsies),
            tuple(complex(*point) for point in self.erased),
            tuple(Edit(edit.kind, complex(*edit.at), complex(*edit.to)) for edit in self.edits),
            self.by_hand,
            _curves(self.partings),
            CutGuides(tuple(record.spot() for record in self.spots), _curves(self.lines)),
            _curves(self.hand_cuts),
            tuple(record.region() for record in self.regions),
        )


def _box(box: Box) -> Box:
    if not (box[0] < box[2] and box[1] < box[3] and max(map(abs, box)) < _FARTHEST_PHOTO):
        raise ValueError("it is not a box")
    return box


def _area(text: str) -> shapely.Geometry:
    area = shapely.from_wkt(text, on_invalid="ignore")
    if not (isinstance(area, shapely.Polygon | shapely.MultiPolygon) and 0 < area.area < _FARTHEST_PHOTO):
        raise ValueError("it is not an area")
    return area


class _FrameRecord(_Record):
    box: Annotated[Box, AfterValidator(_box)]
    photo: Annotated[Box, AfterValidator(_box)]
    width_px: int = Field(ge=0)


class CollageRecord(_Record):
    shape: str
    frames: list[_FrameRecord] = Field(min_length=2)


class JobRecord(_Record):
    profile: dict[str, Any]
    options: _Given = {}
    modified: bool = False
    own: dict[str, Any] | None = None


class PuzzleRecord(_Record):
    format: str
    version: int
    origin: int
    request: _Given = {}
    design: StoredPlan
    picture: FileRecord | None = None
    layers: list[FileRecord] = []
    collage: CollageRecord | None = None
    found: dict[str, list[Annotated[list[Annotated[str, AfterValidator(_area)]], Field(min_length=1)]]] = {}
    back: FileRecord | None = None
    sources: list[FileRecord] = []
    jobs: list[JobRecord] = []
    whimsies: list[_WhimsyPiece] = []
    pieces: list[Annotated[str, AfterValidator(_id)]] = Field(min_length=1)
    names: dict[str, Annotated[str, Field(max_length=LONGEST_NAME)]] = {}
    engravings: list[_EngravingRecord] = []
    captions: list[_EngravingRecord] = []
    edges: list[_EdgeRecord]
    draft: _DraftRecord | None = None

    def tiling(self) -> Tiling:
        whimsies = {whimsy.piece: _curves(whimsy.engraving) for whimsy in self.whimsies}
        curves = _curves([edge.path for edge in self.edges])
        return Tiling(tuple(map(_EdgeRecord.edge, self.edges, curves)), tuple(self.pieces), whimsies)

    @model_validator(mode="after")
    def _has_a_frame_for_each(self) -> "PuzzleRecord":
        if len(self.collage.frames if self.collage else self.layers[:1]) != len(self.layers):
            raise ValueError("its collage does not match its layers")
        return self

    @field_validator("design")
    @classmethod
    def _in_range(cls, design: Plan) -> Plan:
        """The numbers that place the picture and size the walls. A mended cut-out may reach past its photo."""
        left, top, right, bottom = design.window or (0, 0, 1, 1)
        usable = {
            "size": 0 < min(design.size) <= max(design.size) <= 2 * LONGEST_SIDE,
            "focus": all(0 <= fraction <= 1 for fraction in design.focus),
            "window": all(-1 <= low < high - COINCIDENT <= 2 for low, high in ((left, right), (top, bottom))),
            "repeat": not design.repeat or 0 < min(design.repeat) <= max(design.repeat) <= max(design.size),
            "zoom": 1 <= design.zoom <= _FARTHEST_PHOTO,
            "model_box": not design.model or bool(design.model_box and design.model_box[0] < design.model_box[2]),
            "depth": 0 <= (design.depth or 0) <= 2 * DEEPEST,
        }
        for key, is_usable in usable.items():
            if not is_usable:
                raise ValueError(f"{key} {getattr(design, key)} is out of range")
        return design

    @field_validator("edges")
    @classmethod
    def _within_size(cls, edges: list[_EdgeRecord], info: ValidationInfo) -> list[_EdgeRecord]:
        if edges and (design := info.data.get("design")):
            spans = np.ptp([edge.path[end][:2] for edge in edges for end in (0, -1)], axis=0)
            if (spans > _OVERSHOOT * np.array(design.size)).any():
                raise ValueError(f"they reach beyond the design's size, {design.size}")
        return edges
