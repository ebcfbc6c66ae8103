"""A maker's own drawing as regions: its filled shapes, or else the faces between its lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

import numpy as np
import shapely

from jigsaw_fab.artwork.cuts.choice import choose_cuts, on_cut_layers
from jigsaw_fab.artwork.cuts.cut_file import (
    GUESSES,
    LARGEST_CUT_FILES,
    TOO_LARGE,
    cut_pieces,
    is_too_large,
    read_lines,
    without_frame,
)
from jigsaw_fab.artwork.cuts.earth import Earth
from jigsaw_fab.artwork.cuts.geographic import MAP_ENDINGS, read_map
from jigsaw_fab.artwork.cuts.loose_ends import WIDEST_MISS, closing_links, open_ends
from jigsaw_fab.artwork.cuts.regions import Overlap, Region, drawn_gap, is_closed, regions_of, unstacked
from jigsaw_fab.artwork.linework import Line, Linework
from jigsaw_fab.errors import DrawingError, InputError
from jigsaw_fab.geometry.areas import fitting_scale, transformed
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.messages import counted, option_ref, some_of
from jigsaw_fab.model.metadata import CutMetadata, box_of
from jigsaw_fab.options.units import show_size

MOST_REGIONS = 20_000
_HAIRLINE, _LEAST_HAIRLINE = 0.003, 0.4  # of the longer side, and mm: by so much, borders may miss or overlap
_WIDEST_GAP = 0.01  # of the longer side: an even gap that is wider is water, and no drawn border
_GAP_AT_CORNERS = 1.6  # times its width, where four regions meet
_READ_AGAIN = 2  # a drawing that grows more than this would show the chords that its curves were read as
_USUAL_MAP, _UNSEEN = 300, 0.02  # mm: along a geographic map, and of its detail
_MOSTLY = 0.5  # of the drawing: fills that cover less are ornament on the pieces


@dataclass(frozen=True, eq=False)
class ImportedCuts:
    """In millimetres from the lower left of the drawing's page, at about the size that was asked for."""

    name: str
    data: bytes
    regions: tuple[Region, ...]
    page: complex  # its upper right corner; 0 for a DXF
    hairline: float
    is_resized: bool
    notices: tuple[str, ...]
    earth: Earth | None = None  # whose bounds then start at the origin
    scale: float = 1  # millimetres to a metre of that

    @property
    def is_colored(self) -> bool:
        """Whether it has a picture of its own."""
        has_gradient = bool(self.regions[0].color and b"Gradient" in self.data)
        return has_gradient or len({region.color for region in self.regions}) > 1

    @property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = shapely.total_bounds([region.area for region in self.regions]).tolist()
        return right - left, top - bottom


@lru_cache(maxsize=4)  # the editor asks again at every change
def read_imported_cuts(data: bytes, name: str, sides: tuple[float, ...] = ()) -> ImportedCuts:
    if (ending := PurePath(name).suffix.lower()) in MAP_ENDINGS:
        return _of_map(data, name, sides)
    if ending not in LARGEST_CUT_FILES:
        raise InputError(f"{name} cannot give the cuts. Give an SVG, a DXF, GeoJSON or TopoJSON.", field="cuts")
    drawing = _at_size(data, name, sides)
    metadata = CutMetadata.from_text(drawing.note)
    lines = without_frame(drawing.lines, metadata)
    if is_too_large(lines):
        raise InputError(
            f"{name} {TOO_LARGE}.\nIf its scale is wrong, give the real {option_ref('size')}.", field="cuts"
        )
    width, height = _extent(lines, name)
    hairline, notices = max(_HAIRLINE * max(width, height), _LEAST_HAIRLINE), list[str]()
    if drawing.guessed_units and not (sides or metadata):
        notices.append(
            f"it does not state its scale, so its units were taken as {GUESSES[drawing.guessed_units]}. "
            f"If {show_size(width, height)} is wrong, give {option_ref('size')}."
        )
    regions, left_out = (None if metadata else _shapes(lines, name, hairline)) or _faces(lines, metadata, name)
    _require_few(len(regions), name)
    if not metadata:
        gap = drawn_gap(np.array([region.area for region in regions], object), _WIDEST_GAP * max(width, height))
        hairline = max(hairline, _GAP_AT_CORNERS * gap)
    told = tuple(f"{name}: {notice}" for notice in notices + left_out)
    return ImportedCuts(name, data, tuple(regions), drawing.page, hairline, bool(sides), told)


def _of_map(data: bytes, name: str, sides: tuple[float, ...]) -> ImportedCuts:
    regions, earth = read_map(data, name)
    _require_few(len(regions), name)
    left, bottom, right, top = shapely.total_bounds([each.area for each in regions])
    scale = fitting_scale(right - left, top - bottom, sides or (_USUAL_MAP,))
    hairline = max(_HAIRLINE * scale * max(right - left, top - bottom), _LEAST_HAIRLINE)
    areas = (transformed(each.area, -scale * complex(left, bottom), scale).simplify(_UNSEEN) for each in regions)
    regions = [each._replace(area=area) for each, area in zip(regions, areas, strict=True)]
    # Borders that two sources dispute may overlap. Knitting gives each overlap to one side.
    regions, _, markers = unstacked(regions, hairline)
    notices = tuple(f"{name}: {notice}" for notice in _uncut(markers))
    return ImportedCuts(name, data, tuple(regions), 0j, hairline, True, notices, earth, scale)


def _require_few(regions: int, name: str) -> None:
    if regions > MOST_REGIONS:
        raise InputError(f"{name} has {regions:,} regions; the limit is {MOST_REGIONS:,}.", field="cuts")


def _at_size(data: bytes, name: str, sides: tuple[float, ...]) -> Linework:
    drawing = read_lines(data, name)
    _require_few(len({line.shape.number for line in drawing.lines if line.shape.fill and is_closed(line)}), name)
    zoom = fitting_scale(*_extent(on_cut_layers(drawing.lines), name), sides) if sides else 1
    if zoom > _READ_AGAIN:
        return read_lines(data, name, zoom=zoom)
    lines = [line._replace(points=zoom * line.points) for line in drawing.lines]
    return drawing._replace(lines=lines, page=zoom * drawing.page)


def _extent(lines: Sequence[Line], name: str) -> tuple[float, float]:
    low, high = box_of(np.concatenate([line.points for line in lines])) if lines else (0j, 0j)
    if not min((high - low).real, (high - low).imag):
        raise InputError(f"{name} has no shapes, and no lines that enclose a piece.", field="cuts")
    return (high - low).real, (high - low).imag


def _shapes(lines: list[Line], name: str, hairline: float) -> tuple[list[Region], list[str]] | None:
    """None if its lines, and not its shapes, make the pieces."""
    lines = on_cut_layers(lines)
    fills = [line for line in lines if line.shape.fill and is_closed(line)]
    others = [line for line in lines if line.color and not (line.shape.fill and is_closed(line))]
    regions = regions_of(fills)
    if len(regions) > 1 and _covers_most(regions, others):
        regions, overlaps, markers = unstacked(regions, hairline)
        if overlaps:
            raise _overlapping(name, overlaps, fills)
        return regions, _left_out(others, regions, hairline) + _uncut(markers)
    if len(regions) == 1 and not others:
        return regions, []
    if not fills and others and all(map(is_closed, others)):
        # Outlines that cross are pen strokes like any others.
        regions, overlaps, markers = unstacked(regions_of(others), hairline)
        return None if overlaps or not regions else (regions, _uncut(markers))
    return None


def _uncut(markers: Sequence[Region]) -> list[str]:
    names = list(dict.fromkeys(marker.name for marker in markers if marker.name))
    which = f" ({some_of(names)})" if names else ""
    return [f"{counted(len(markers), 'marker')}{which} too small to be a piece went uncut."] if markers else []


def _covers_most(regions: Sequence[Region], others: Sequence[Line]) -> bool:
    if not others:
        return True
    strokes = shapely.MultiLineString([to_xy(line.points) for line in others])
    return sum(region.area.area for region in regions) > _MOSTLY * strokes.convex_hull.area or not any(
        shapely.get_num_interior_rings(shapely.get_parts(strokes.buffer(WIDEST_MISS, quad_segs=1))) > 1
    )


def _left_out(strokes: Sequence[Line], regions: Sequence[Region], hairline: float) -> list[str]:
    """Lines that only trace the borders are not worth a word."""
    middles = shapely.points(to_xy(np.array([line.points[len(line.points) // 2] for line in strokes], complex)))
    on_borders, _ = shapely.STRtree([region.area.boundary for region in regions]).query(middles, "dwithin", hairline)
    count = len(strokes) - len(set(on_borders.tolist()))
    return [f"its filled shapes are the pieces, so {counted(count, 'other line')} went uncut."] if count else []


def _overlapping(name: str, overlaps: list[Overlap], lines: list[Line]) -> DrawingError:
    first, second, _ = overlaps[0]
    which = f"{first.name} and {second.name}" if first.name and second.name else "two regions"
    more = f", and so do {counted(len(overlaps) - 1, 'more pair')}" * (len(overlaps) > 1)
    return DrawingError(
        f"In {name}, {which} overlap{more}.\nTrim one to the other, so that they share a border.",
        [Curve.through(line.points) for line in lines],
        [("overlap", overlap.place) for overlap in overlaps],
    )


def _faces(lines: list[Line], metadata: CutMetadata | None, name: str) -> tuple[list[Region], list[str]]:
    cuts, _ = choose_cuts(lines, name, None, None)
    if not metadata:
        cuts += _ground_of(cuts, on_cut_layers(lines))
    found, _, notices, _ = cut_pieces(cuts, metadata)
    if (not found or found.stray) and (links := closing_links([line.points for line in cuts])):
        found, _, notices, _ = cut_pieces([*cuts, *(Line(link, (), None) for link in links)], metadata)
        notices.append(f"lines that miss each other by under {WIDEST_MISS} mm were joined.")
    pieces = found.tiling.polygons if found else np.empty(0, object)
    stray = found.stray if found else [line.points for line in cuts]
    if (ends := open_ends(stray, pieces)) or not found:
        raise DrawingError(
            f"The lines of {name} do not close: {counted(len(ends), 'end')} met no other line.\n"
            "Draw each on to the line that it should meet, or delete it. The border must be drawn too.",
            [Curve.through(line.points) for line in cuts],
            [("open", end) for end in ends],
        )
    if stray:
        notices.append(f"{counted(len(stray), 'line')} overshot or parted nothing, and went uncut.")
    if not metadata and (unused := len(lines) - len(cuts)) > 0:
        notices.append(f"{counted(unused, 'shape')} went uncut, being filled or on a layer that is not for cutting.")
    return [Region(polygon) for polygon in pieces], notices


def _ground_of(cuts: list[Line], lines: list[Line]) -> list[Line]:
    """A filled shape with no stroke of its own is the border, if the strokes were drawn across it."""
    drawn = shapely.multipoints(to_xy(np.concatenate([line.points for line in cuts]))).convex_hull
    taken = {line.shape.number for line in cuts}
    fills = [line for line in lines if line.shape.number not in taken and line.shape.fill and is_closed(line)]
    areas = [shapely.make_valid(shapely.Polygon(to_xy(line.points))) for line in fills]
    crossed = [area.area > _MOSTLY * drawn.area and not area.buffer(-WIDEST_MISS).contains(drawn) for area in areas]
    return [line for line, is_ground in zip(fills, crossed, strict=True) if is_ground]
