"""Test pieces that tell a machine's kerf, the gap that feels right, and how well a filament hides."""

import itertools
import math

import shapely

from jigsaw_fab.errors import FabricationError
from jigsaw_fab.fabricate.cut.drawing import Drawing, make_drawing
from jigsaw_fab.fabricate.filaments.optics import distance_that_hides_at
from jigsaw_fab.fabricate.finger_joints import FINGER, FRONT, LEFT, Slab, jointed, loops_of
from jigsaw_fab.fabricate.labels import write
from jigsaw_fab.fabricate.nest.page import Page, lay_page
from jigsaw_fab.fabricate.solids.body import Body, Loops, Recess
from jigsaw_fab.fabricate.solids.plate import Plate
from jigsaw_fab.fabricate.solids.recesses import LETTER_DEPTH, groove
from jigsaw_fab.geometry.areas import middle_of, transformed
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.offset import offset_regions
from jigsaw_fab.geometry.shapes import rectangle
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.units import show_size

STRIPS = 10
CUTTER_GAPS = (0, 0.04, 0.08, 0.12, 0.16, 0.2)
PRINTER_GAPS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4)
PAIR_SIZE = (24, 44)  # two pieces, one above the other
WEDGE_FLOOR_LAYERS, _RAIL_LAYERS, _MARK_LAYERS = 10, 28, 5  # under the steps; over that floor; and in a figure's groove
_WEDGE_LAYERS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16)
_WEDGE_STEP, _WEDGE_RIB = (14, 8), 1  # mm
_CORNER_KERFS, _CORNER_FINGERS = (-0.06, -0.03, 0, 0.03, 0.06), 5  # mm beside the machine's; and along the joint
_STRIP = (8, 20)  # mm
_FRAME = 7  # mm around the strips
_APART = 10  # mm between the halves of a pair that are made apart: more than a knob
_STEP = 28  # mm from one pair to the next
_INSET = 2  # mm around each pair, within its step
_TEXT = 4.5  # mm tall
_GROOVE = 0.7  # mm across a printed letter's stroke: wide enough not to close up


def kerf_gauge(profile: Profile) -> Drawing:
    """Strips in a frame, cut on the line. Pushed together, they leave one kerf for each cut across."""
    width, height = STRIPS * _STRIP[0], _STRIP[1]
    outside = width + 2 * _FRAME, height + 2 * _FRAME
    page = _page(*outside, profile)
    corner = page.corner + _FRAME * (1 + 1j)
    uprights = [Curve.through([x, x + 1j * height]) for x in range(_STRIP[0], width, _STRIP[0])]
    to_and_fro = [cut.reversed() if index % 2 else cut for index, cut in enumerate(uprights)]
    inner = [cut.placed(corner) for cut in (*to_and_fro, rectangle(width, height))]
    return make_drawing(page, profile, inner=inner, border=[rectangle(*outside).placed(page.corner)])


def cutter_ladder(pair: Tiling, profile: Profile) -> Drawing:
    page, halves = _ladder(pair, profile, CUTTER_GAPS, _APART)
    engraved = [stroke for _, _, text in halves for stroke in text]
    return make_drawing(page, profile, inner=[outline[0] for _, outline, _ in halves], engraved=engraved)


def corner_ladder(profile: Profile) -> Drawing:
    """A box's corner for each of several kerfs, round the profile's own."""
    halves, thick = list[tuple[Curve, list[Curve]]](), profile.thickness
    side, wing = _CORNER_FINGERS * FINGER * thick, max(_STEP, 4 * thick)
    walls = [Slab("", (0, 0, 0), (wing, thick, side), FRONT), Slab("", (0, 0, 0), (thick, wing, side), LEFT)]
    kerfs = sorted({max(round(profile.kerf + more, 2), 0) for more in _CORNER_KERFS})
    page = _page(len(kerfs) * (side + _INSET), 2 * (wing + _INSET), profile)
    for (column, kerf), (row, panel) in itertools.product(enumerate(kerfs), enumerate(jointed(walls))):
        middle = page.corner + complex((column + 0.5) * (side + _INSET), (row + 0.5) * (wing + _INSET))
        [[rim]] = offset_regions([loops_of(transformed(panel.area, middle - 1j * middle_of(panel.area), 1j))], kerf / 2)
        halves.append((rim, write([f"{kerf:.2f}"], middle, _TEXT)))
    engraved = [stroke for _, text in halves for stroke in text]
    return make_drawing(page, profile, inner=[rim for rim, _ in halves], engraved=engraved)


def printer_ladder(pair: Tiling, profile: Profile) -> Plate:
    """Printed as the profile prints a puzzle, since pieces that lie together need more gap."""
    _, halves = _ladder(pair, profile, PRINTER_GAPS, _APART * profile.spread)
    depth = min(LETTER_DEPTH, profile.thickness / 2)
    bodies = [
        Body(name, outline, profile.thickness, above=(Recess(groove(text, _GROOVE), depth),))
        for name, outline, text in halves
    ]
    return Plate(profile, bodies)


def step_wedge(profile: Profile) -> Plate:
    """Ever more layers on a floor of another colour, on both sides of a rail that hides the floor fully.

    Each step is marked with the transmission distance of a filament that first looks like the rail there.
    """
    layer, (width, depth), across = profile.photo_layer, _WEDGE_STEP, len(_WEDGE_LAYERS) // 2
    size = across * width + 2 * _INSET, 4 * depth + 2 * _INSET
    corner, sunk = _page(*size, profile).corner, list[Recess]()
    for index, layers in enumerate(_WEDGE_LAYERS):
        is_lower = index >= across
        left = corner + complex(_INSET + index % across * width, _INSET + (0 if is_lower else 3 * depth))
        step = shapely.box(left.real, left.imag, left.real + width - _WEDGE_RIB, left.imag + depth)
        middle = left + complex((width - _WEDGE_RIB) / 2, depth * (1.5 if is_lower else -0.5))
        label = write([f"{distance_that_hides_at(layers * layer):.1f}"[:3].rstrip(".")], middle, _TEXT)
        sunk += [Recess(step, (_RAIL_LAYERS - layers) * layer), Recess(groove(label, _GROOVE), _MARK_LAYERS * layer)]
    height = round((WEDGE_FLOOR_LAYERS + _RAIL_LAYERS) * layer, 6)
    return Plate(profile, [Body("step-wedge", (rectangle(*size).placed(corner),), height, above=tuple(sunk))])


def _ladder(
    pair: Tiling, profile: Profile, gaps: tuple[float, ...], apart: float
) -> tuple[Page, list[tuple[str, Loops, list[Curve]]]]:
    """Each half of each pair: its name, its outline and its label."""
    width, height = PAIR_SIZE
    across = min(len(gaps), max(1, int((profile.bed[0] - 2 * _INSET) // _STEP))) if profile.bed else len(gaps)
    row = height + apart + _STEP - width
    page = _page(across * _STEP, math.ceil(len(gaps) / across) * row, profile)
    halves = []
    for index, gap in enumerate(gaps):
        corner = page.corner + complex(index % across * _STEP + _INSET, index // across * row + _INSET)
        upper, lower = offset_regions(pair.regions, (profile.kerf - gap) / 2)
        for name, outline, lift, level in (("a", lower, 0, _TEXT), ("b", upper, apart, height - _TEXT)):
            shift = corner + 1j * lift
            text = write([f"{gap:.2f}"], shift + complex(width / 2, level), _TEXT)
            halves.append((f"gap-{gap:.2f}-{name}", tuple(loop.placed(shift) for loop in outline), text))
    return page, halves


def _page(width: float, height: float, profile: Profile) -> Page:
    if not (page := lay_page(width, height, profile, pictured=False)):
        raise FabricationError(f"The test pieces need {show_size(width, height)}, more than the bed of {profile.name}.")
    return page
