"""Which pieces go on each sheet or plate, and where."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from jigsaw_fab.errors import FabricationError
from jigsaw_fab.fabricate.page import Area, Page, lay_page, snap_up, usable_areas
from jigsaw_fab.geometry.curve import Curve, Points
from jigsaw_fab.geometry.flatten import Geometries
from jigsaw_fab.geometry.nest import Skyline, silhouettes
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.model.puzzle import Puzzle
from jigsaw_fab.profile.machine import Profile
from jigsaw_fab.units import show_size

_SPREAD_WIDTH = 1.35  # of the puzzle's own, where no bed decides


@dataclass(frozen=True)
class Load:
    """One sheet of a cutter, or one plate of a printer."""

    name: str
    profile: Profile
    puzzle: Puzzle
    page: Page
    shifts: Points  # from each piece's place in the puzzle to its place on the page

    @cached_property
    def outlines(self) -> list[tuple[Curve, ...]]:
        """Each piece on the page, compensated to be made on its own."""
        regions = offset_regions(self.puzzle.regions, self.profile.piece_offset)
        return [
            tuple(loop.placed(shift) for loop in region) for region, shift in zip(regions, self.shifts, strict=True)
        ]


def arrange(puzzle: Puzzle, profile: Profile, *, pictured: bool) -> list[Load]:
    if not (laid := _lay(puzzle.polygons, profile, pictured)):
        raise _too_large(puzzle, profile, pictured)
    return [Load(f"{'sheet' if profile.cuts else 'plate'}-1", profile, puzzle, *laid)]


def _lay(polygons: Geometries, profile: Profile, pictured: bool) -> tuple[Page, Points] | None:
    areas = usable_areas(profile, pictured=pictured)
    trials = (
        (_spread(polygons, profile, area) for area in areas) if profile.spread else [np.zeros(len(polygons), complex)]
    )
    for shifts in trials:
        if shifts is None:
            continue
        bounds = shapely.bounds(polygons) + np.tile(np.stack([shifts.real, shifts.imag], axis=-1), 2)
        left, bottom = (-snap_up(-side - 0.01) for side in bounds.min(axis=0)[:2])
        right, top = bounds.max(axis=0)[2:]
        if page := lay_page(right - left, top - bottom, profile, pictured=pictured):
            return page, shifts + page.corner - complex(left, bottom)
    return None


def _spread(polygons: Geometries, profile: Profile, area: Area) -> Points | None:
    spacing = max(profile.spacing + 2 * profile.kerf - profile.gap, 2 * profile.piece_bleed + 0.4, profile.spacing)
    pieces = silhouettes(polygons, spacing)
    width = area.width if profile.bed else _SPREAD_WIDTH * shapely.total_bounds(polygons)[2] + 2 * spacing + 2
    skyline = Skyline(width + spacing - 1, area.height + spacing - 1)
    shifts = [skyline.drop(piece) for piece in pieces]
    return None if None in shifts else np.array(shifts)


def _too_large(puzzle: Puzzle, profile: Profile, pictured: bool) -> FabricationError:
    assert profile.bed
    width, height = shapely.total_bounds(puzzle.polygons)[2:]
    areas = usable_areas(profile, pictured=pictured)
    scale = min(1, max((min(area.width / width, area.height / height) for area in areas), default=0))
    while profile.spread and scale > 0.05:
        scale *= 0.95
        # Another puzzle of that size will nest a little differently.
        if _lay(shapely.transform(puzzle.polygons, lambda xy, k=1.04 * scale: xy * k), profile, pictured):
            break
    remedy = f"--size {math.floor(width * scale)}x{math.floor(height * scale)} fits"
    most = int(len(puzzle.ids) * (scale * puzzle.pitch * 0.16 / max(profile.wall_needed, 0.1)) ** 2)
    if most < len(puzzle.ids):
        remedy += f", with at most {most} pieces"
    return FabricationError(
        f"{show_size(width, height)}, {profile.arrange}, does not fit the {show_size(*profile.bed)} bed of "
        f"{profile.name}{' with its bleed and marks' if pictured else ''}.\n{remedy}."
    )
