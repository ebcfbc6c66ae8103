"""Nesting: which parts go on each sheet of a cutter or plate of a printer, and where."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.errors import FabricationError
from jigsaw_fab.fabricate.nest.footprints import STEP
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.nest.page import CLEAR, Area, Page, lay_page, usable_areas
from jigsaw_fab.fabricate.nest.sections import fill_spare_room, sections
from jigsaw_fab.fabricate.nest.sheets import Placement, Sheet
from jigsaw_fab.fabricate.nest.shelves import shelve
from jigsaw_fab.fabricate.nest.spread import spacing_for, spread
from jigsaw_fab.fabricate.parts import Part, TrayFrame
from jigsaw_fab.geometry.areas import transformed
from jigsaw_fab.geometry.curve import Floats
from jigsaw_fab.geometry.polylines import Geometries, from_xy, to_lines, to_xy
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import remedy
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.design import SHORTEST_SIDE
from jigsaw_fab.options.units import show_size
from jigsaw_fab.progress import Progress, silent

_PIECE_LEEWAY = 0.15  # of the bed

_Packing = list[dict[int, Pose]]  # for each sheet, by piece


def nest(parts: Sequence[Part], progress: Progress = silent) -> list[Sheet]:
    """On as few sheets as can be found, in the order of the parts."""
    alike: dict[tuple[object, ...], list[Part]] = {}
    for part in parts:
        alike.setdefault((part.stem, part.profile, part.surface and part.surface.filaments), []).append(part)
    sheets, numbers = [], Counter[str]()
    for first, *others in alike.values():
        found = [sheet for part in (first, *others) for sheet in _arrange(part, progress)]
        for sheet in _combined(found) if others or first.tag else found:
            numbers[first.stem] += 1
            sheets.append(replace(sheet, name=first.stem.format(numbers[first.stem])))
    return sheets


def _combined(sheets: list[Sheet]) -> list[Sheet]:
    """What lies on each is kept as one block, and the blocks are spread over fewer."""
    profile = min((sheet.profile for sheet in sheets), key=lambda profile: profile.bleed)
    pictured = any(part.is_registered for sheet in sheets for part in sheet.parts)
    blocks = np.array(list(map(_block, sheets)))
    spacing = spacing_for(profile.model_copy(update={"piece_bleed": profile.bleed * pictured}))
    areas = usable_areas(profile, pictured=pictured)
    if not (packing := shelve(shapely.bounds(blocks), spacing, areas, turns=not profile.keep_grain)):
        return sheets
    combined = []
    for poses in packing:
        page, poses = _on_a_page(blocks, poses, profile, pictured)
        placements = (each.moved(pose) for block, pose in poses.items() for each in sheets[block].placements)
        combined.append(Sheet(profile, page, tuple(placements)))
    return combined


def _block(sheet: Sheet) -> shapely.Polygon:
    tags = [line for each in sheet.placements for line in each.tag]
    whole = shapely.GeometryCollection([shapely.box(*sheet.page.trim), *to_lines(tags)])
    return shapely.box(*_on_lattice(np.array(whole.bounds)))


def _arrange(part: Part, progress: Progress) -> list[Sheet]:
    tiling, profile, pictured = part.tiling, part.profile, part.is_registered
    if part.frame and (framed := in_frame(part, part.frame)):
        return [framed]
    if profile.spread:
        packing = _spread(tiling.polygons, profile, pictured, progress)
    else:
        profile = _with_bleed_that_fits(tiling, profile) if pictured else profile
        areas = usable_areas(profile, pictured=pictured)
        packings = filter(None, (_assemble(tiling, area, turn) for turn in (1, 1j) for area in areas))
        packing = min(packings, key=len, default=None)
        if packing and not profile.cuts and (fewer := _on_fewer_plates(part, profile, len(packing) - 1)):
            return fewer
    if packing is None:
        what = "The largest piece" if len(tiling.ids) > 1 else f"The {part.name}"
        spans = np.diff(shapely.bounds(tiling.polygons).reshape(-1, 2, 2), axis=1)
        raise _too_large(what, spans.max(axis=0)[0], part)
    if profile.can.stamps and not profile.spread and len(packing) > 1:
        raise _too_large("A die is not split, and the puzzle", tiling.size, part)
    return _sheets(part, profile, packing)


def _spread(shapes: Geometries, profile: Profile, pictured: bool, progress: Progress) -> _Packing | None:
    areas = usable_areas(profile, pictured=pictured)
    roomiest = sorted(areas, key=lambda area: (not (area.above and area.beside), -area.width * area.height))
    close = next(filter(None, (spread(shapes, profile, area, progress) for area in roomiest)), None)
    # A panel that nearly fills the bed is too large for the packer's coarse cells.
    bounds = _on_lattice(shapely.bounds(shapes))
    return close or shelve(bounds, spacing_for(profile), areas, turns=not profile.keep_grain)


def _on_fewer_plates(part: Part, profile: Profile, most: int) -> list[Sheet] | None:
    """Some pieces then lie loose, so all have only the bleed that a spread piece has."""
    profile = profile.model_copy(update={"bleed": min(profile.bleed, profile.piece_bleed)})
    polygons = part.tiling.polygons
    area = max(usable_areas(profile, pictured=part.is_registered), key=lambda area: area.width * area.height)
    packing = fill_spare_room(polygons, _on_lattice(shapely.bounds(polygons)), profile, area, most)
    return _sheets(part, profile, packing) if packing else None


def in_frame(part: Part, frame: TrayFrame) -> Sheet | None:
    """The whole part on one sheet, with that frame round it, if the bed has room."""
    pieces = list(range(len(part.tiling.ids)))
    for turn in (1, 1j):
        left, bottom, right, top = _on_lattice(np.array(transformed(frame.outside, turn=turn).bounds))
        if page := lay_page(right - left, top - bottom, part.profile, pictured=part.is_registered):
            poses = [Pose(page.corner - complex(left, bottom), turn)] * len(pieces)
            return Sheet(part.profile, page, (Placement(part, pieces, poses),))
    return None


def _sheets(part: Part, profile: Profile, packing: _Packing) -> list[Sheet]:
    laid = (_on_a_page(part.tiling.polygons, poses, profile, part.is_registered) for poses in packing)
    is_section = len(packing) > 1 and not profile.spread
    return [Sheet(profile, page, (Placement(part, [*poses], [*poses.values()], is_section),)) for page, poses in laid]


def _on_a_page(
    shapes: Geometries, poses: dict[int, Pose], profile: Profile, pictured: bool
) -> tuple[Page, dict[int, Pose]]:
    """The page that these shapes need, and their poses on it, in order."""
    some = sorted(poses)
    shifts, turns = np.array([poses[index] for index in some], complex).T
    corners = from_xy(_on_lattice(shapely.bounds(shapes[some])).reshape(-1, 2, 2))
    placed = to_xy(corners * turns[:, None] + shifts[:, None]).reshape(-1, 2)
    (left, bottom), (right, top) = placed.min(axis=0), placed.max(axis=0)
    page = lay_page(right - left, top - bottom, profile, pictured=pictured)
    assert page, "the packing was made for one of the areas"
    moved = map(Pose, (shifts + page.corner - complex(left, bottom)).tolist(), turns.tolist())
    return page, dict(zip(some, moved, strict=True))


def _with_bleed_that_fits(tiling: Tiling, profile: Profile) -> Profile:
    """A narrower bleed is better than a split puzzle. A die's is the print shop's, and stays."""
    left, bottom, right, top = _on_lattice(shapely.total_bounds(tiling.polygons))
    sizes = (right - left, top - bottom), (top - bottom, right - left)
    for bleed in () if profile.can.stamps else np.arange(profile.bleed, CLEAR - STEP / 2, -STEP).tolist():
        narrowed = profile.model_copy(update={"bleed": bleed})
        if any(lay_page(*size, narrowed, pictured=True) for size in sizes):
            return narrowed
    return profile


def fits_the_bed(size: Sequence[float], profile: Profile, *, pictured: bool = False) -> bool:
    """Either way round. A page keeps to a lattice, which may add a step."""
    return any(lay_page(x + STEP, y + STEP, profile, pictured=pictured) for x, y in (size, size[::-1]))


def size_that_fits(size: Sequence[float] | Floats, profile: Profile, *, pictured: bool, rim: float = 0) -> str:
    """The largest of these proportions that goes on the bed whole, with a rim round it."""
    scale = _scale_to_fit(np.array(size), usable_areas(profile, pictured=pictured), 2 * (rim + STEP))
    return "{}x{}".format(*_shrunk(np.array(size), scale))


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


def _too_large(what: str, size: Floats, part: Part) -> FabricationError:
    profile = part.profile
    assert profile.bed
    # A remade puzzle's pieces differ, but its outline does not.
    margin = 2 * STEP if profile.can.stamps else _PIECE_LEEWAY * min(profile.bed)
    scale = _scale_to_fit(size, usable_areas(profile, pictured=part.is_registered), margin, turns=profile.can.stamps)
    width, height = _shrunk(part.tiling.size, scale)
    smaller = remedy(size=f"{width}x{height}")
    advice = f"Make it with {smaller}" if min(width, height) >= SHORTEST_SIDE else "Check the profile's bed"
    return FabricationError(f"{beyond_the_bed(what, size, profile)}\n{advice}.")


def beyond_the_bed(what: str, size: Sequence[float] | Floats, profile: Profile) -> str:
    assert profile.bed
    bed = f"the {show_size(*profile.bed)} bed of {profile.name}"
    return f"{what}, {show_size(*size)}, does not fit {bed} with its margins."
