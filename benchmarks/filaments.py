"""Print the figures in docs/measurements.md for a photo in filament. It needs PrusaSlicer and `JIGSAW_FAB_SAMPLES`.

Give it a folder, and it keeps the pictures that it makes from the G-code there.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.processes import JIGSAW_FAB, measure
from jigsaw_fab import Design, Fabrication, make
from tests import gcode

PORTRAIT, WIDTH = "faces/2008_001322.jpg", 120
PRINTS = [
    (PORTRAIT, "black,white,yellow,blue", "blend"),
    *((photo, "4", "blend") for photo in (PORTRAIT, "photos/canyon.jpg", "photos/pier.jpg", "photos/spacex.jpg")),
    (PORTRAIT, "4", "relief"),
]


def compare(photo: Path, colors: str, method: str, out: Path) -> str:
    width, height = Image.open(photo).size
    design = Design(size=(WIDTH, round(WIDTH * height / width, 1)), pieces=12, seed=1)
    wanted = Fabrication(profiles="prusa-mk4-mmu", formats="3mf", colors=colors, color_method=method, thickness=1.6)
    [machine] = make(photo, design, wanted, out=out, force=True).machines
    model = out / machine.files[0]
    printed = gcode.as_printed(gcode.sliced("prusa-slicer", model, machine), model, machine)
    Image.fromarray((255 * printed).round().astype(np.uint8)).save(out.with_suffix(".png"))
    errors = gcode.differences(printed, photo)
    return f"median ΔE76 {np.median(errors):.1f}, mean {errors.mean():.1f}, in {' '.join(machine.filaments)}"


def main() -> None:
    samples = Path(os.environ["JIGSAW_FAB_SAMPLES"])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path([*sys.argv[1:], scratch][0])
        for index, (photo, colors, method) in enumerate(PRINTS):
            print(f"{photo}, {method}: {compare(samples / photo, colors, method, folder / str(index))}", flush=True)
        for photo in (PORTRAIT, "photos/canyon.jpg"):
            command = [*JIGSAW_FAB, "make", samples / photo, "--size=200x150", "--pieces=48", "--profile=prusa-mk4-mmu"]
            lit = measure([*command, "--picture=lithophane", "--force", "--out", folder / "lit"])
            blend = measure([*command, "--colors=4", "--force", "--out", folder / "blend"])
            size = sum(each.stat().st_size for each in (folder / "blend").rglob("*.*")) / 1e6
            print(f"{photo} at 200 x 150: {size:.0f} MB, {blend.seconds / lit.seconds:.1f} times a lithophane's time")


if __name__ == "__main__":
    main()
