"""Which pieces go on each sheet or plate, and where."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from jigsaw_fab.errors import FabricationError
from jigsaw_fab.fabricate.arrange.footprints import STEP
from jigsaw_fab.fabricate.arrange.nest import Pose
from jigsaw_fab.fabricate.arrange.page import CLEAR, Area, Page, lay_page, usable_areas
from jigsaw_fab.fabricate.arrange.sections import sections
from jigsaw_fab.fabricate.arrange.spread import spread
from jigsaw_fab.fabricate.arrange.tucking import tucked
from jigsaw_fab.geometry.areas import transformed
from jigsaw_fab.geometry.curve import Curve, Floats
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.geometry.polylines import from_xy, to_xy
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.design import SHORTEST_SIDE
from jigsaw_fab.options.units import show_size
from jigsaw_fab.progress import Progress, silent
from jigsaw_fab.wording import mention

_PIECE_LEEWAY = 0.15  # of the bed


class Frame(NamedTuple):
    """A tray's frame that is cut round the puzzle, from the same sheet."""

    outside: shapely.Polygon
    pocket: shapely.Geometry  # where it is larger than the puzzle, that is cut too


@dataclass(frozen=True)
class Load:
    """One sheet of a cutter, or one plate of a printer."""

    name: str
    profile: Profile
    tiling: Tiling  # its pieces, where they lie in the puzzle
    page: Page
    poses: list[Pose]  # from there to each one's place on the page; all the same, unless some lie apart
    is_section: bool  # assembled, but only a part of the whole
    frame: Frame | None = None

    @property
    def is_turned(self) -> bool:
        """As a whole."""
        return not self.lies_apart and self.poses[0].turn != 1

    @property
    def lies_apart(self) -> bool:
        """Whether any of its pieces do."""
        return self.profile.spread or len(set(self.poses)) > 1

    @property
    def rim_offset(self) -> float:
        """How far outside the ideal shapes a cutter goes round them. What is made apart meets with the gap between."""
        return self.profile.piece_offset if self.is_section or self.profile.spread else self.profile.kerf / 2

    @cached_property
    def compensated(self) -> list[tuple[Curve, ...]]:
        """Each piece as it is drawn to be made on its own, where it lies in the puzzle."""
        return offset_regions(self.tiling.regions, self.profile.piece_offset)

    @cached_property
    def outlines(self) -> list[tuple[Curve, ...]]:
        """The same on the page."""
        pieces = zip(self.compensated, self.poses, strict=True)
        return [tuple(loop.placed(*pose) for loop in loops) for loops, pose in pieces]


_Packing = list[dict[int, Pose]]  # for each load, by piece


def arrange(tiling: Tiling, profile: Profile, *, pictured: bool, progress: Progress = silent) -> list[Load]:
    """As few loads as can be found."""
    areas = usable_areas(profile, pictured=pictured)
    if profile.spread:
        roomiest = sorted(areas, key=lambda area: (not (area.above and area.beside), -area.width * area.height))
        nests = (spread(tiling.polygons, profile, area, progress) for area in roomiest)
        packing = next(filter(None, nests), None)
    else:
        profile = _with_bleed_that_fits(tiling, profile) if pictured else profile
        areas = usable_areas(profile, pictured=pictured)
        packings = filter(None, (_assemble(tiling, area, turn) for turn in (1, 1j) for area in areas))
        packing = min(packings, key=len, default=None)
        if packing and not profile.cuts and (fewer := _on_fewer_plates(tiling, profile, len(packing) - 1, pictured)):
            return fewer
    if packing is None:
        largest = shapely.bounds(tiling.polygons)
        raise too_large("The largest piece", (largest[:, 2:] - largest[:, :2]).max(axis=0), tiling, profile, areas)
    if profile.can.stamps and not profile.spread and len(packing) > 1:
        raise too_large("A die is not split, and the puzzle", tiling.size, tiling, profile, areas)
    return [_load(number, tiling, profile, packing, pictured) for number in range(len(packing))]


def _on_fewer_plates(tiling: Tiling, profile: Profile, most: int, pictured: bool) -> list[Load] | None:
    """Some pieces then lie loose, so all have only the bleed that a spread piece has."""
    profile = profile.model_copy(update={"bleed": min(profile.bleed, profile.piece_bleed)})
    area = max(usable_areas(profile, pictured=pictured), key=lambda area: area.width * area.height)
    packing = tucked(tiling.polygons, _on_lattice(shapely.bounds(tiling.polygons)), profile, area, most)
    return [_load(number, tiling, profile, packing, pictured) for number in range(len(packing))] if packing else None


def in_frame(tiling: Tiling, profile: Profile, frame: Frame, *, pictured: bool) -> Load | None:
    """The whole puzzle on one sheet, with its frame round it, if the bed has room."""
    for turn in (1, 1j):
        left, bottom, right, top = _on_lattice(np.array(transformed(frame.outside, turn=turn).bounds))
        if page := lay_page(right - left, top - bottom, profile, pictured=pictured):
            poses = [Pose(page.corner - complex(left, bottom), turn)] * len(tiling.ids)
            return Load("sheet-1", profile, tiling, page, poses, is_section=False, frame=frame)
    return None


def _with_bleed_that_fits(tiling: Tiling, profile: Profile) -> Profile:
    """A narrower bleed is better than a split puzzle. A die's is the print shop's, and stays."""
    left, bottom, right, top = _on_lattice(shapely.total_bounds(tiling.polygons))
    sizes = (right - left, top - bottom), (top - bottom, right - left)
    for bleed in () if profile.can.stamps else np.arange(profile.bleed, CLEAR - STEP / 2, -STEP).tolist():
        narrowed = profile.model_copy(update={"bleed": bleed})
        if any(lay_page(*size, narrowed, pictured=True) for size in sizes):
            return narrowed
    return profile


def size_that_fits(tiling: Tiling, profile: Profile, *, pictured: bool) -> str:
    """The largest at which the assembled puzzle goes on the bed whole."""
    size = tiling.size
    return "{}x{}".format(*_shrunk(size, _scale_to_fit(size, usable_areas(profile, pictured=pictured), 2 * STEP)))


def _scale_to_fit(size: Floats, areas: list[Area], margin: float, *, turns: bool = True) -> float:
    ways = (size, size[::-1]) if turns else (size,)
    scales = (min((area.width - margin) / x, (area.height - margin) / y) for area in areas for x, y in ways)
    return max(scales, default=0)


def _shrunk(size: Floats, scale: float) -> list[int]:
    return np.floor(size * scale).astype(int).tolist()


def _assemble(tiling: Tiling, area: Area, turn: complex) -> _Packing | None:
    bounds = _on_lattice(shapely.bounds(tiling.polygons))
    groups = sections(bounds, *((area.width, area.height) if turn == 1 else (area.height, area.width)))
    return [dict.fromkeys(group.tolist(), Pose(0, turn)) for group in groups] if groups else None


def _on_lattice(bounds: Floats) -> Floats:
    """Bounds rounded outward to the page's lattice. A hair over is not worth a whole step."""
    return STEP * np.concatenate([np.floor(bounds[..., :2] / STEP + 0.05), np.ceil(bounds[..., 2:] / STEP - 0.05)], -1)


def _load(number: int, tiling: Tiling, profile: Profile, packing: _Packing, pictured: bool) -> Load:
    pieces = sorted(packing[number])
    part = tiling if len(pieces) == len(tiling.ids) else tiling.part(pieces)
    shifts, turns = np.array([packing[number][piece] for piece in pieces], complex).T
    corners = from_xy(_on_lattice(shapely.bounds(tiling.polygons[pieces])).reshape(-1, 2, 2))
    placed = to_xy(corners * turns[:, None] + shifts[:, None]).reshape(-1, 2)
    (left, bottom), (right, top) = placed.min(axis=0), placed.max(axis=0)
    page = lay_page(right - left, top - bottom, profile, pictured=pictured)
    assert page, "the plan was made for one of the areas"
    poses = list(map(Pose, (shifts + page.corner - complex(left, bottom)).tolist(), turns.tolist()))
    name = f"{'sheet' if profile.cuts else 'plate'}-{number + 1}"
    return Load(name, profile, part, page, poses, is_section=len(packing) > 1 and not profile.spread)


def too_large(
    what: str, size: Floats, tiling: Tiling, profile: Profile, areas: list[Area], rim: float = 0
) -> FabricationError:
    """The size is that of the part which grows with the puzzle; the rim adds to it on every side."""
    assert profile.bed
    exact = rim or profile.can.stamps  # a remade puzzle's pieces differ, but its outline does not
    margin = 2 * rim + (2 * STEP if exact else _PIECE_LEEWAY * min(profile.bed))
    scale = _scale_to_fit(size, areas, margin, turns=bool(exact))
    width, height = _shrunk(tiling.size, scale)
    smaller = mention("size", f"{width}x{height}")
    remedy = f"Make it with {smaller}" if min(width, height) >= SHORTEST_SIDE else "Check the profile's bed"
    if rim:
        remedy = (
            f"Leave out {mention('tray')}, or use a machine with a larger bed. "
            f"A tray fits this one up to {smaller}; a design that is refused at that size can have none here"
        )
    return FabricationError(
        f"{what}, {show_size(*(size + 2 * rim))}, does not fit the {show_size(*profile.bed)} bed of {profile.name} "
        f"with its margins.\n{remedy}.",
        field="tray" if rim else None,
    )
