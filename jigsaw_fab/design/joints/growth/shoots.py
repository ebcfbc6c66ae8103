"""Growing some edges of a plain tiling, among others that stay as they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.design.joints.growth.crowding import Crowd, Fence
from jigsaw_fab.design.joints.growth.currents import Currents
from jigsaw_fab.design.joints.growth.habit import Bed, Stage
from jigsaw_fab.geometry.chains import ends_of
from jigsaw_fab.geometry.curve import COINCIDENT, Curve, Floats, Ints, Points
from jigsaw_fab.geometry.polylines import to_lines, to_xy
from jigsaw_fab.geometry.threads import Threads, bends, normals
from jigsaw_fab.progress import Progress

_STEPS = 4  # to a round, after which the threads are respaced
_STIFFNESS = 0.15  # against bending; over 0.19, a step would overshoot
_EVENING = 0.25  # how quickly points even out along a thread
_LONGEST_STEP = 0.25  # of the spacing, so that no thread jumps another
_LONGEST_URGE = 0.6  # of the spacing: so that a firm push can still win
_DEEPEST = 3.4  # limb widths that a limb may reach past its seam: a longer one could snap
_SLOWING = 0.5  # limb widths before that, over which the drive fades
_WILTING = -0.3  # the share of the drive that is left beyond that
_RIM = 1.15  # limb widths that stay clear along the border, where a limb has support on one side only
_FENCE_OPENING, _FENCE_FIRMNESS = 0.68, 1.3  # the first leaves room for a right angle on both sides
_SEAM_DISTANCE, _SEAM_OPENING, _SEAM_FIRMNESS = 0.5, 0.4, 1.5  # the first in limb widths
_SPOT_DISTANCE, _SPOT_OPENING, _SPOT_FIRMNESS = 0.55, 10, 2  # round what is spared, where no corner gives leave
_TIP, _TAPER_LENGTH = 0.65, 0.5  # pitches from a piece's middle at which a limb is at its thinnest; and tapers over
_LEAN = 0.02  # of the spacing, at each step, toward the side that a lock must reach


class Shoots:
    """A shoot never crosses another edge's seam, so any edge can be made plain and grown again by itself."""

    def __init__(self, bed: Bed, edges: list[int], sides: Floats, rng: np.random.Generator) -> None:
        """`sides` has the side that each edge must lean to, or 0."""
        self._bed, self._edges, self._sides, self._rng = bed, edges, sides, rng
        self._seams = [bed.plain.edges[edge].curve for edge in edges]
        self._pieces = np.array([(bed.plain.edges[edge].left, bed.plain.edges[edge].right) for edge in edges])
        lines, ends = to_lines(self._seams), ends_of(self._seams)
        self._starts, self._chords = ends[:, 0], ends[:, 1] - ends[:, 0]
        self._sags = shapely.hausdorff_distance(lines, shapely.linestrings(to_xy(ends)))
        self._currents = Currents(bed, lines, sides, rng)

    def grown(self, redrawn: Mapping[int, Curve], progress: Progress) -> list[Curve]:
        """Among those edges as they stand."""
        bed, fences = self._bed, self._fences(redrawn)
        threads = self._roughened(Threads.of(self._seams, bed.spacing))
        rounds = [stage for stage in bed.habit.stages for _ in range(stage.rounds)]
        for done, stage in enumerate(rounds, 1):
            threads = self._after_round(threads, fences, stage).respaced(bed.spacing)
            progress("Growing the cuts", done, len(rounds))
        return threads.curves()

    def _fences(self, redrawn: Mapping[int, Curve]) -> list[Fence]:
        plain, width, spacing = self._bed.plain, self._bed.width, self._bed.spacing
        # Limbs reach into the next piece, so they meet its other edges.
        around = {edge for piece in np.unique(self._pieces) for edge in plain.edges_of[piece]} - set(self._edges)
        border = sorted(edge for edge in around if plain.edges[edge].on_border)
        inner = sorted(around.difference(border))

        def as_they_are(edges: list[int]) -> list[Curve]:
            return [redrawn.get(edge, plain.edges[edge].curve) for edge in edges]

        def standing(curves: Sequence[Curve]) -> Threads:
            found = Threads.of(curves, spacing)
            return replace(found, owners=found.owners + len(self._edges))

        seams = Threads.of([plain.edges[edge].curve for edge in (*self._edges, *inner)], spacing)
        return [
            Fence(standing(as_they_are(inner)), width, _FENCE_OPENING, _FENCE_FIRMNESS),
            Fence(standing(as_they_are(border)), _RIM * width, _FENCE_OPENING, _FENCE_FIRMNESS),
            Fence(standing(self._bed.keep_out), _SPOT_DISTANCE * width, _SPOT_OPENING, _SPOT_FIRMNESS),
            Fence(seams, _SEAM_DISTANCE * width, _SEAM_OPENING, _SEAM_FIRMNESS),
        ]

    def _roughened(self, threads: Threads) -> Threads:
        reach = self._bed.habit.roughness * np.minimum(threads.from_corner, self._bed.width)
        return threads.moved_to(threads.points + reach * self._rng.normal(size=len(reach)) * normals(threads.points))

    def _after_round(self, threads: Threads, fences: list[Fence], stage: Stage) -> Threads:
        bed, points, is_free = self._bed, threads.points, threads.is_free
        crowd = Crowd(threads, fences, lambda *pair: self._widths(threads, *pair), bed.width * (1 + bed.habit.taper))
        drive = stage.drive * bed.temper.drive * self._room_to_grow(threads)
        longest, longest_urge = _LONGEST_STEP * bed.spacing, _LONGEST_URGE * bed.spacing
        swirl = stage.swirl * self._currents.swirl(points, self._pieces[threads.owners]) if stage.swirl else 0
        lean = _LEAN * bed.spacing * self._sides[threads.owners]
        for _ in range(_STEPS):
            bent, left = bends(points, is_free), normals(points)
            curl = stage.curl * self._currents.curl(points, threads.owners) if stage.curl else 0
            urge = np.clip(((swirl - drive * bent + curl) * left.conj()).real + lean, -longest_urge, longest_urge)
            restraint = stage.push * crowd.pushes(points) - _STIFFNESS * bends(bent, is_free)
            across = np.clip(urge + (restraint * left.conj()).real, -longest, longest)
            along = _EVENING * (bent * left.conj()).imag
            points = points + is_free * (across + 1j * along) * left
        return threads.moved_to(points)

    def _room_to_grow(self, threads: Threads) -> Floats:
        """The share of the drive that each point gets."""
        starts, chords = self._starts[threads.owners], self._chords[threads.owners]
        abreast = ((threads.points - starts) * chords.conj()).real / (np.abs(chords) ** 2 + COINCIDENT)
        reach = np.abs(threads.points - starts - np.clip(abreast, 0, 1) * chords) - self._sags[threads.owners]
        return np.clip((_DEEPEST - reach / self._bed.width) / _SLOWING, _WILTING, 1)

    def _widths(self, threads: Threads, some: Ints, facing: Points) -> Floats:
        width, taper = self._bed.width, self._bed.habit.taper
        if not taper:
            return np.full(len(some), width)
        across = facing - threads.points[some]
        is_right = (across * normals(threads.points)[some].conj()).real < 0
        piece = self._pieces[threads.owners[some], is_right.astype(int)]
        out = np.abs(facing - across / 2 - self._bed.middles[piece]) / self._bed.pitches[piece]
        return width * (1 + taper * np.clip((_TIP - out) / _TAPER_LENGTH, 0, 1))
