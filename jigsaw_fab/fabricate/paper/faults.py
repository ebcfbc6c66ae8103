"""A picture of the cuts, with their faults circled."""

import numpy as np
from PIL import Image, ImageDraw

from jigsaw_fab.fabricate.paper.pixels import FINER, in_pixels, usual_longest_px
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.measure.survey import Fault

_FAULT_COLORS = {"crossing": "#d7191c", "crumb": "#d7191c", "wall": "#e66101", "sliver": "#e66101", "twins": "#7b3294"}
_OTHER_FAULT_COLOR, _LINE_COLOR = "#2c7bb6", "#444444"

# In fine pixels.
_LINE, _RING_LINE, _RING_RADIUS, _NAME_SIZE, _HALO = 3, 6, 44, 28, 4
# How far below its fault a name is. Kinds that often share a place get different rows.
_NAME_DROPS, _USUAL_DROP = {"crossing": -60, "crumb": -60, "twins": -60, "doubled": -60, "loose": 86}, 60


def render_faults(lines: list[Curve], faults: list[Fault], pitch: float) -> Image.Image:
    """The cuts on white, with a named circle at each fault."""
    points = np.concatenate([line.points for line in lines])
    corner = complex(points.real.min(), points.imag.min()) - pitch * (1 + 1j) / 2
    width, height = np.ptp(points.real) + pitch, np.ptp(points.imag) + pitch
    longest = max(width, height)
    density = FINER * usual_longest_px(longest, pitch) / longest
    image = Image.new("RGB", (int(width * density), int(height * density)), "white")
    draw = ImageDraw.Draw(image)
    for line in in_pixels([line.placed(-corner) for line in lines], density, image.height):
        draw.line(line, _LINE_COLOR, _LINE)
    for fault in faults:
        x, y = (fault.place - corner).real * density, image.height - (fault.place - corner).imag * density
        color = _FAULT_COLORS.get(fault.kind, _OTHER_FAULT_COLOR)
        draw.circle((x, y), _RING_RADIUS, outline=color, width=_RING_LINE)
        at = x, y + _NAME_DROPS.get(fault.kind, _USUAL_DROP)
        draw.text(at, fault.kind, color, anchor="mm", font_size=_NAME_SIZE, stroke_width=_HALO, stroke_fill="white")
    return image.reduce(FINER)
