"""Growing some edges of a plain tiling, among others that stay as they are. `kernels/growth.c` moves the points."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import shapely

from jigsaw_fab import kernels
from jigsaw_fab.design.joints.growth.strips import Strip, divided
from jigsaw_fab.design.joints.growth.style import GrowthSetup, Stage
from jigsaw_fab.geometry.chains import ends_of
from jigsaw_fab.geometry.curve import Curve, Floats, Points
from jigsaw_fab.geometry.parallel import on_all_cores
from jigsaw_fab.geometry.polylines import to_lines, to_points, to_xy
from jigsaw_fab.geometry.resampling import Polylines
from jigsaw_fab.progress import Progress, show

_Columns = dict[str, Any]


class _Keeping(NamedTuple):
    """How a line that stays keeps the growing ones off."""

    distance: float  # limb widths
    opening: float  # of the way round a corner that the two share
    firmness: float  # over that of a growing line, which gives way too


_EDGE = _Keeping(1, 0.68, 1.3)  # the opening leaves room for a right angle on both sides
_RIM = _Keeping(1.15, 0.68, 1.3)  # a limb along the border has support on one side only
_PLAIN = _Keeping(1.4, 0.68, 1.3)  # what is left along an edge of the picture is long, and must be stout
_SEAM = _Keeping(0.55, 0.55, 2.5)
_SKETCH_SPACING = 1  # mm
_POST_SPACING = 0.4  # limb widths
_KEEP_OUT = _Keeping(0.55, 10, 2)  # no corner gives leave

# Each pair runs from the calmest puzzle to the liveliest.
_STRENGTHS, _SPREADS = (0.75, 1.25), (0.1, 0.4)  # of any current, and by what share one differs from the next
_SLIDES = 0.048, 0.16  # of an edge: how far its curl is off centre
_RADIUS_SPREADS = 0.04, 0.2
_SWIRLS = 0, 2
_CURL_SHARE = 0.54  # of an edge: the largest radius of its curl
_SWEEP = 0.12  # of a curl, on an edge that is too short for one
_ROUGHNESS_SPAN = 1  # limb widths from a corner, over which the first kinks reach their size


class Growth:
    """A growing edge never crosses another edge's seam, so any edge can be made plain and grown again by itself."""

    def __init__(self, setup: GrowthSetup, edges: list[int], sides: Floats, rng: np.random.Generator) -> None:
        """`sides` has the side that each edge must lean to, or 0."""
        self._setup, self._edges, self._sides, self._rng = setup, edges, sides, rng
        self._seams = [setup.plain.edges[edge].curve for edge in edges]
        pairs = [(setup.plain.edges[edge].left, setup.plain.edges[edge].right) for edge in edges]
        self._pieces, self._pairs = np.unique(pairs, return_inverse=True)

    def grown(self, redrawn: Mapping[int, Curve], progress: Progress) -> list[Curve]:
        """Among those edges as they stand."""
        setup, (fixed, post_columns) = self._setup, self._posts(redrawn)
        given = {"seams": kernels.records("Seam", self._seam_columns())}
        given["cells"], posts = kernels.records("Cell", self._cell_columns()), kernels.records("Post", post_columns)
        spells = kernels.records("Spell", self._spell_columns())
        lines = self._roughened(Polylines.of(self._seams, spells["spacing"][0]))
        strips = [
            Strip(own, near, fixed[is_near], posts[is_near], lines.of_owners(own))
            for own, near, is_near in divided(self._pairs, self._seams, fixed, setup.width)
        ]
        turns = np.split(spells, len(spells) if len(strips) > 1 else 1)  # strips see each other after every round
        for done, turn in enumerate(turns, 1):
            strips = list(on_all_cores(partial(Strip.grown, among=strips, spells=turn, given=given), strips))
            if 2 * len(self._edges) > len(setup.plain.inner_indices):
                show(partial(self._sketch, strips))
            progress("Growing the cuts", done, len(turns))
        curves = {edge: curve for strip in strips for edge, curve in strip.curves()}
        return [curves[edge] for edge in range(len(self._edges))]

    def _sketch(self, strips: Sequence[Strip]) -> list[Points]:
        rim = Polylines.of([edge.curve for edge in self._setup.plain.edges if edge.on_border], _SKETCH_SPACING)
        return [line for lines in (rim, *(strip.lines for strip in strips)) for line in lines.apart()]

    def _spell_columns(self) -> _Columns:
        """A row for each round."""
        setup, style = self._setup, self._setup.style
        rounds = [stage for stage in style.stages for _ in range(stage.rounds)]
        columns = dict(zip(Stage._fields, np.array(rounds).T, strict=True))
        spacings = [setup.spacing(stage) for stage in (*rounds, rounds[-1])]
        rates = {"drive": columns["drive"] * setup.rates.drive, "spacing": spacings[:-1], "next_spacing": spacings[1:]}
        return columns | rates | {"deepest": style.deepest * setup.rates.depth, "wall": setup.wall}

    def _posts(self, redrawn: Mapping[int, Curve]) -> tuple[Points, _Columns]:
        plain, count = self._setup.plain, len(self._edges)
        # Limbs reach into the next piece, so they meet its other edges.
        around = {edge for piece in self._pieces for edge in plain.edges_of[piece]} - set(self._edges)
        border = sorted(edge for edge in around if plain.edges[edge].on_border)
        inner = sorted(around.difference(border))
        kinds: list[tuple[Sequence[Curve], _Keeping]] = [
            ([plain.edges[edge].curve for edge in (*self._edges, *inner)], _SEAM),
            ([redrawn[edge] for edge in inner if edge in redrawn], _EDGE),
            ([plain.edges[edge].curve for edge in inner if edge not in redrawn], _PLAIN),
            ([plain.edges[edge].curve for edge in border], _RIM),
            (self._setup.keep_out, _KEEP_OUT),
        ]
        lines = Polylines.of([curve for curves, _ in kinds for curve in curves], _POST_SPACING * self._setup.width)
        keeping = np.array([kind for curves, kind in kinds for _ in curves])[lines.owners]
        columns = dict(zip(_Keeping._fields, keeping.T, strict=True))
        return lines.points, columns | {"from_corner": lines.from_corner, "owner": np.minimum(lines.owners, count)}

    def _roughened(self, lines: Polylines) -> Polylines:
        reach = self._setup.style.roughness * np.minimum(lines.from_corner, _ROUGHNESS_SPAN * self._setup.width)
        left = 1j * np.exp(1j * np.angle(np.gradient(lines.points)))
        return lines.moved_to(lines.points + reach * self._rng.normal(size=len(reach)) * left)

    def _seam_columns(self) -> _Columns:
        """Each winds up round an eye near its middle. One with a side of 1 or -1 curls that way."""
        setup, rng, count = self._setup, self._rng, len(self._seams)
        lines, ends = to_lines(self._seams), ends_of(self._seams)
        lengths, slides = shapely.length(lines), self._by_liveliness(_SLIDES) * rng.uniform(-1, 1, count)
        has_room = lengths * max(setup.rates.curl, 1) > setup.style.shortest_curled * setup.width
        curls = np.where(self._sides, self._sides, rng.choice([-1, 1], count)) * self._strengths(count)
        radii = np.minimum(_CURL_SHARE * lengths, setup.style.curl_radius * setup.width)
        return {
            "start": ends[:, 0],
            "chord": ends[:, 1] - ends[:, 0],
            "sag": shapely.hausdorff_distance(lines, shapely.linestrings(to_xy(ends))),
            "eye": to_points(shapely.line_interpolate_point(lines, 0.5 + slides, normalized=True)),
            "curl": curls * setup.rates.curl * np.where(has_room, 1, _SWEEP),
            "curl_radius": radii * (1 + self._by_liveliness(_RADIUS_SPREADS) * rng.uniform(-1, 1, count)),
            "side": self._sides,
            "left": self._pairs[:, 0],
            "right": self._pairs[:, 1],
        }

    def _cell_columns(self) -> _Columns:
        setup, count = self._setup, len(self._pieces)
        polygons = setup.plain.polygons[self._pieces]
        middles = to_points(shapely.centroid(polygons))
        swirls = self._rng.choice([-1, 1], count) * self._strengths(count) * self._by_liveliness(_SWIRLS)
        return {
            "middle": middles,
            "pitch": np.sqrt(shapely.area(polygons)),
            "swirl": swirls * setup.rates.swirl,
            "width": setup.width * (1 + setup.style.coarsening * setup.grain.coarseness(middles)),
            "grain": setup.style.combing * setup.grain.combing(middles),
        }

    def _by_liveliness(self, ends: tuple[float, float]) -> float:
        return ends[0] + self._setup.liveliness * (ends[1] - ends[0])

    def _strengths(self, count: int) -> Floats:
        return min(self._by_liveliness(_STRENGTHS), _STRENGTHS[1]) * (
            1 + self._by_liveliness(_SPREADS) * self._rng.uniform(-1, 1, count)
        )
