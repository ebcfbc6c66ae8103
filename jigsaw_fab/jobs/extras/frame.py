"""A frame for the wall, in layers: a backing with keyholes, spacers round the puzzle and its glazing, and a lip."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from jigsaw_fab.fabricate.engraving import Engraved
from jigsaw_fab.fabricate.parts import Instruction, Mount, Part, Phase
from jigsaw_fab.fabricate.solids.recesses import as_printed
from jigsaw_fab.geometry.arc_fit import fit_region
from jigsaw_fab.geometry.areas import closed, is_calm, opened, polygons_of, sides_of, transformed, without_holes
from jigsaw_fab.jobs.extras import Extra
from jigsaw_fab.jobs.loads import bottom_of, footprint_of, height_of, require_on_bed
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.units import show_size

# In millimetres.
_BORDER, _CORNER = 24.0, 4.0
_CLEARANCE, _PANE_PLAY = 0.75, 0.75  # round the puzzle, and round the glazing
_LEDGE = 2.0  # by which the glazing reaches past the puzzle's opening
_GLAZING = 3.0  # thick
_LIPS = (5.0, 4.0, 3.0, 2.0)  # over the puzzle: the widest is taken that leaves enough of it to be seen
_NARROWEST = 3.0  # of an opening, or of what is left between two
_HEAD, _SHAFT, _DROP = 7.0, 3.5, 6.0  # of a keyhole: across a screw's head and its shaft, and from one to the other
_KEYHOLE_WALL = 3.0
_PRINTED = 2.4  # thick, of a backing and a lip
_FIT = 0.01
_ENOUGH = 0.88  # of the puzzle
_SPANS = np.linspace(0.36, 0.08, 15)  # of the frame's width, from its middle to a keyhole


class Frame(Extra):
    noun = "a frame"

    def parts(self, parts: list[Part], work: MachineJob) -> list[Part]:
        profile, held = work.profile, footprint_of(parts)
        opening = held.buffer(_CLEARANCE, join_style="mitre", mitre_limit=2)
        # Closing alone nicks each corner, and the border would magnify that.
        opening = without_holes(opening | closed(opening, _NARROWEST)).simplify(_FIT)
        ground = opening if is_calm(held) else opening.envelope
        outside = closed(ground.buffer(_BORDER - _CORNER, join_style="mitre", mitre_limit=1.5).buffer(_CORNER), _BORDER)
        rebate = ground.buffer(_LEDGE, join_style="mitre", mitre_limit=2)
        spots = _keyhole_spots(outside, rebate)
        keyholes = shapely.union_all([transformed(_keyhole(_SHAFT), spot) for spot in spots])
        heads = shapely.union_all([transformed(_keyhole(_HEAD), spot) for spot in spots])
        plate = profile.thickness if profile.cuts else profile.in_layers(_PRINTED)
        layers = [
            ("backing", outside - keyholes, plate),
            *(("spacer", outside - opening - heads, each) for each in _stack(height_of(parts), profile)),
            *(("glazing spacer", outside - rebate - heads, each) for each in _stack(_GLAZING, profile)),
            ("lip", outside - (window := _window(held)), plate),
        ]
        made, level = list[Part](), bottom_of(parts) - plate
        for number, (name, area, thick) in enumerate(layers, 1):
            own = profile.model_copy(update={"thickness": thick})
            layer = Part.of_panels(
                "frame",
                "frame-{}",
                {f"{number}-{name.replace(' ', '-')}": fit_region(polygons_of(area)[0], _FIT)},
                own,
                level=round(level, 6),
                assembly="frame",
                mounts=[Mount((0, 0, level))],
            )
            made.append(layer)
            level += thick
        require_on_bed(made[0], "frame", work.job.saved.plan)
        pane = rebate.buffer(-_PANE_PLAY, join_style="mitre")
        told = (Instruction(Phase.FITTING, text) for text in _steps(sides_of(pane), abs(spots[1] - spots[0]), profile))
        made[-1] = replace(made[-1], engraved=as_printed(_title(outside, window, work), profile)).saying(*told)
        glazing = [Part.plain("glazing", "glazing", fit_region(pane, _FIT), profile)] * profile.can.burns
        return [*parts, *made, *glazing]


def _stack(height: float, profile: Profile) -> list[float]:
    """The thicknesses of the layers that reach so high."""
    step = profile.thickness if profile.cuts else profile.layer_height
    count = math.ceil(height / step - 1e-6)
    return [step] * count if profile.cuts else [round(step * count, 6)]


def _window(held: shapely.Geometry) -> shapely.Geometry:
    windows = [without_holes(opened(held.buffer(-lip), _NARROWEST)) for lip in _LIPS]
    return next((each for each in windows if each.area > _ENOUGH * held.area), windows[-1])


def _keyhole(slot: float) -> shapely.Polygon:
    """Round the origin. The screw goes in at the bottom, and the frame drops onto it."""
    bottom, top = (0, -_DROP / 2), (0, _DROP / 2)
    return shapely.Point(bottom).buffer(_HEAD / 2) | shapely.LineString([bottom, top]).buffer(slot / 2)


def _keyhole_spots(outside: shapely.Polygon, rebate: shapely.Geometry) -> list[complex]:
    """Level with each other, as high as can be, and evenly to both sides of where the frame balances."""
    room = (outside - rebate).buffer(-_HEAD / 2 - _KEYHOLE_WALL)
    _, bottom, _, top = outside.bounds
    x, y = np.meshgrid(_SPANS * sides_of(outside)[0], np.arange(top, bottom, -0.5))
    fits = [
        shapely.contains_xy(room, outside.centroid.x + way * x, y + end * _DROP / 2)
        for way in (-1, 1)
        for end in (-1, 1)
    ]
    best = np.all(fits, axis=0).argmax()
    return [complex(outside.centroid.x + way * x.flat[best], y.flat[best]) for way in (-1, 1)]


def _title(outside: shapely.Polygon, window: shapely.Geometry, work: MachineJob) -> Engraved:
    """As low on the lip as it fits, and smaller only if it must be."""
    room, x = (outside - window).buffer(-_NARROWEST), outside.centroid.x
    if not (title := work.title_in(0.8 * sides_of(outside)[0], 0.7 * _BORDER, 0.45 * _BORDER)):
        return Engraved()
    for scale in 0.9 ** np.arange(20):
        box, levels = transformed(title.area.envelope, x, scale), np.arange(outside.bounds[1], outside.bounds[3], 0.5)
        if (fitting := levels[shapely.contains(room, [transformed(box, 1j * y) for y in levels])]).size:
            lowest = fitting[fitting < fitting[0] + _BORDER]
            return Engraved(transformed(title.area, complex(x, lowest.mean()), scale))
    return Engraved()


def _steps(pane: tuple[float, float], span: float, profile: Profile) -> Iterator[str]:
    source = "cut from clear acrylic with the glazing file" if profile.can.burns else f"{show_size(*pane)} over all"
    yield (
        "Glue the frame's spacers onto its backing, with the narrower openings first and each slot over a keyhole. "
        f"Lay the puzzle in, and on it any glazing: up to {_GLAZING:g} mm thick, {source}. Glue the lip on last."
    )
    yield f"It hangs on two screws, {span:.0f} mm apart, with heads under {_HEAD:g} mm across."


EXTRA = Frame()
