"""Cells around scattered sites: wild, or relaxed until they are even."""

from collections.abc import Callable

import numpy as np
import shapely

from jigsaw_fab.design.layouts import Layout, LayoutInput, Seams
from jigsaw_fab.geometry.cells import cell_seams, nearest_sites, repeating_cell_seams, with_copies
from jigsaw_fab.geometry.curve import COINCIDENT, SAVED_DIGITS, Curve, Floats, Points
from jigsaw_fab.geometry.partition import Partition

_SAMPLES = 30  # points to a cell, whose mean stands in for its centroid
_MOST_RELAXED = 30  # rounds, at no irregularity; the wildest gets none
_ROUND_FIGURES = 8  # further rounds, in which cells go round the whimsies and not across them
_DETAIL_GAIN = 3.2  # times as many sites where the photo is busiest as where it is flat
_FEWEST_SAMPLES = 2000  # in all, so that a few large cells are placed as well as many
_BAND = 1.3  # pitches across each band along which the first sites are dealt out
_JITTER = 0.01  # of the pitch, so that two sites dealt the same sample still differ


def _seams(inputs: LayoutInput, rng: np.random.Generator) -> Seams:
    sites = _sites(inputs, rng, lambda sites: sites[None])
    if inputs.plan.whimsies:
        partition = Partition(inputs.area, inputs.pitch)
        sites = partition.settled(sites, _ROUND_FIGURES, _weights(inputs, partition.places))
    sites = sites.round(SAVED_DIGITS)
    return Seams(cell_seams(sites, *inputs.plan.size, curved=inputs.is_curved), sites)


def _tile(inputs: LayoutInput, rng: np.random.Generator) -> list[Curve]:
    width, height = inputs.plan.size
    sites = _sites(inputs, rng, lambda sites: with_copies(sites, width, height))
    return repeating_cell_seams(sites.real % width + 1j * (sites.imag % height), width, height, curved=inputs.is_curved)


def _sites(inputs: LayoutInput, rng: np.random.Generator, copies_of: Callable[[Points], Points]) -> Points:
    samples = _fill(inputs, rng)
    weights, count = _weights(inputs, samples), max(2, round(inputs.pieces))
    sites = _stratified(samples, weights, count, inputs.pitch, rng)
    for _ in range(round(_MOST_RELAXED ** (1 - inputs.plan.irregularity)) - 1):
        nearest = nearest_sites(copies := copies_of(sites).ravel(), samples)
        steps = samples - copies[nearest]
        # Relaxing settles at the square root of the weight.
        mass, x, y = (np.bincount(nearest % count, weights**2 * part, count) for part in (1, steps.real, steps.imag))
        sites = sites + (x + 1j * y) / np.maximum(mass, COINCIDENT)
    return sites


def _weights(inputs: LayoutInput, places: Points) -> Floats:
    return np.ones(len(places)) if inputs.detail is None else 1 + (_DETAIL_GAIN - 1) * inputs.detail(places)


def _fill(inputs: LayoutInput, rng: np.random.Generator) -> Points:
    """Points spread evenly within the outline."""
    step = inputs.pitch / np.sqrt(max(_SAMPLES, _FEWEST_SAMPLES / inputs.pieces))
    x, y = (np.arange(0, side, step) for side in inputs.plan.size)
    lattice = (x + 1j * y[:, None]).ravel()
    points = lattice + step * (rng.random(len(lattice)) + 1j * rng.random(len(lattice)))
    return points[shapely.contains_xy(inputs.area, points.real, points.imag)]


def _stratified(samples: Points, weights: np.ndarray, count: int, pitch: float, rng: np.random.Generator) -> Points:
    """One site from each equal share of the weight. Purely random sites leave crumbs beside giants."""
    across = samples * np.exp(1j * rng.uniform(0, np.pi))
    order = np.lexsort((across.real, across.imag // (_BAND * pitch)))
    shares = np.cumsum(weights[order])
    picks = np.searchsorted(shares, (np.arange(count) + rng.random(count)) / count * shares[-1])
    return samples[order[picks]] + _JITTER * pitch * (rng.random(count) + 1j * rng.random(count))


LAYOUT = Layout(_seams, _tile, options=("follow_detail",))
