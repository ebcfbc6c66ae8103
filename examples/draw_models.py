"""Draws examples/mountain.png, an island that the rain has carved, and examples/plate.step."""

from pathlib import Path

import cadquery as cq
import numpy as np
import scipy
from PIL import Image

SHAPE, OCTAVES = (400, 560), 7  # pixels


def mountain() -> np.ndarray:
    """Ridged noise, each octave the stronger where the last was high."""
    rng, (y, x) = np.random.default_rng(12), np.mgrid[-1 : 1 : SHAPE[0] * 1j, -1 : 1 : SHAPE[1] * 1j]
    heights, weight = np.zeros(SHAPE), np.ones(SHAPE)
    for octave in range(OCTAVES):
        noise = scipy.ndimage.gaussian_filter(rng.normal(size=SHAPE), 55 / 2**octave)
        ridges = np.exp(-np.abs(noise) / noise.std()) * weight
        heights, weight = heights + ridges / 2.1**octave, (0.3 + 1.5 * ridges).clip(max=1)
    heights = (heights + 0.6) * np.exp(-2.2 * (x**2 + y**2)) - 0.18
    return heights.clip(0) / heights.max()


def plate() -> cq.Workplane:
    """A tray for tools, too wide for a small printer."""
    body = cq.Workplane().box(320, 150, 14).edges("|Z").fillet(18)
    body = body.faces(">Z").workplane().pushPoints([(-90, 0), (90, 0)]).slot2D(110, 70, 90).cutBlind(-9)
    body = body.faces(">Z").workplane().rarray(60, 30, 2, 4).circle(9).cutBlind(-9)
    return body.faces(">Z").workplane().rect(292, 122, forConstruction=True).vertices().cskHole(5, 10, 90)


if __name__ == "__main__":
    Image.fromarray((65535 * mountain()).astype(np.uint16)).save(Path(__file__).with_name("mountain.png"))
    plate().export(str(Path(__file__).with_name("plate.step")))
