"""How edges grow: what tells one style from another, and one spell of growth from the next."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jigsaw_fab.geometry.curve import Curve, Floats, Points
from jigsaw_fab.model.tiling import Tiling

_WIDEST = 0.26  # pitches
_WAVES, _WAVELENGTHS = 3, (8, 14)  # in the grain; the second in pitches


class Stage(NamedTuple):
    """A spell of growth. The rates are for one step."""

    rounds: int
    drive: float = 0  # how strongly a bend deepens; at about 0.2, fingers shoot out
    curl: float = 0  # radians by which the middle of each edge winds up
    swirl: float = 0  # radians by which the middle of each piece turns, and sweeps the limbs round with it
    push: float = 0.6  # how firmly cuts keep their distance
    scale: float = 1  # of every limb's width: stout ones that grow first then fork into finer ones
    taper: float = 0  # by this share, a limb is wider at the middle of its piece than at its tip
    fineness: float = 2.6  # points to a limb's width; fewer make rounder bends


@dataclass(frozen=True, kw_only=True)
class GrowthStyle:
    stages: tuple[Stage, ...]
    flesh: float  # pitches that a limb has beyond the thinnest wall, at a knob size of 1
    roughness: float = 0.1  # limb widths: the first kinks, from which folds grow
    deepest: float = 3.4  # limb widths that a limb may reach past its seam
    coarsening: float = 0  # by this share, limbs are wider where the grain is coarsest
    combing: float = 0  # and by this share, they grow faster along it
    curl_radius: float = 2  # limb widths
    shortest_curled: float = 2.6  # limb widths of edge
    variety: int = 3000  # joints that it can keep well apart
    tightest_bend: float = 0.27  # limb widths: about the least radius that it comes out with

    @property
    def widest(self) -> float:
        """In pitches: wider limbs have no room to hook round each other. One that tapers is wider than its tip."""
        return _WIDEST / (1 + self.stages[-1].taper / 3)


class Grain(NamedTuple):
    """Slow waves across a puzzle. They depend only on the place, so an edge that is grown again still suits it."""

    waves: Points  # radians a millimetre, as (2, waves): for the coarseness, and for the direction
    phases: Floats
    strength: float  # 1 at the usual irregularity

    @classmethod
    def of(cls, seed: int, pitch: float, irregularity: float) -> "Grain":
        rng, shape = np.random.default_rng(seed), (2, _WAVES)
        headings = np.pi * (np.arange(_WAVES) + rng.random(shape)) / _WAVES
        waves = np.exp(1j * headings) * math.tau / (pitch * rng.uniform(*_WAVELENGTHS, shape))
        return cls(waves, rng.uniform(0, math.tau, shape), 2 * irregularity)

    def coarseness(self, places: Points) -> Floats:
        """Up to its strength, and 0 over about half of the puzzle."""
        return self.strength * np.clip(self._swell(places, 0), 0, 1)

    def combing(self, places: Points) -> Points:
        """The square of its direction, which is the same either way along it."""
        return self.strength * np.exp(2j * (self.phases[1].sum() + self._swell(places, 1)))

    def _swell(self, places: Points, row: int) -> Floats:
        phases = (places[:, None] * self.waves[row].conj()).real + self.phases[row]
        return np.sin(phases).sum(axis=1) / math.sqrt(_WAVES)


class RateScale(NamedTuple):
    """Factors on a style's rates, for edges that are grown again."""

    drive: float = 1
    curl: float = 1
    swirl: float = 1
    depth: float = 1


@dataclass(frozen=True)
class GrowthSetup:
    """Where edges grow, and how."""

    plain: Tiling
    keep_out: Sequence[Curve]  # loops
    style: GrowthStyle
    grain: Grain
    wall: float  # that cuts are kept apart by, however hard they are pressed
    width: float  # of a limb
    liveliness: float  # from 0 to 1, or more
    rates: RateScale

    def spacing(self, stage: Stage) -> float:
        return self.width * stage.scale / stage.fineness
