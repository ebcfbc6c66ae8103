"""Print the figures in docs/measurements.md: a batch beside one puzzle, and a printer's time beside PrusaSlicer's."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.processes import JIGSAW_FAB, measure
from jigsaw_fab import Design, Fabrication, make

EXAMPLES = Path(__file__).parents[1] / "examples"
FAVOUR = ["--size", "80x60", "--pieces", 12, "--profile", "glowforge", "--force"]
PRINTS: dict[str, tuple[Design, dict[str, Any]]] = {
    "12 large pieces": (Design(pieces=12, size=180, seed=1), {}),
    "100 small pieces": (Design(pieces=100, size=180, seed=1), {}),
    "coral": (Design(pieces=40, size=180, lock="coral", layout="voronoi", seed=1), {}),
    "magnets": (Design(pieces=24, size=150, seed=1), {"magnets": "6x2"}),
    "tray and box": (Design(pieces=24, size=120, seed=1), {"tray": True, "box": True}),
}
_MOVES = (
    "perimeter",
    "external-perimeter",
    "small-perimeter",
    "infill",
    "solid-infill",
    "top-solid-infill",
    "first-layer",
    "gap-fill",
    "bridge",
)


def sliced_minutes(stl: Path, speed: float) -> float:
    """Solid, with every line at that speed, and otherwise with the slicer's own settings."""
    settings = ["--fill-density=100%", "--fill-pattern=rectilinear", "--layer-height=0.2", "--first-layer-height=0.2"]
    settings += [*(f"--{each}-speed={speed}" for each in _MOVES), "--slowdown-below-layer-time=0", "--skirts=0"]
    gcode = stl.with_suffix(".gcode")
    subprocess.run(["prusa-slicer", "-g", *settings, "-o", gcode, stl], check=True, capture_output=True)
    [told] = re.findall(r"estimated printing time \(normal mode\) = (.*)", gcode.read_text())
    return sum(
        int(count) * {"d": 1440, "h": 60, "m": 1, "s": 0}[unit] for count, unit in re.findall(r"(\d+)(\w)", told)
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out, photo = Path(scratch), EXAMPLES / "balloons.jpg"
        one = measure([*JIGSAW_FAB, "make", photo, *FAVOUR, "--caption", "Ada", "--out", out / "one"])
        batch = [*JIGSAW_FAB, "batch", EXAMPLES / "guests.csv", photo, *FAVOUR, "--caption", "{name}"]
        thirty = measure([*batch, "--out", out / "thirty"])
        print(f"One favour: {one}. Thirty: {thirty}, which is {thirty.seconds / one.seconds:.1f} times as long.")
        for speed in (60, 120):
            (profile := out / f"at-{speed}.toml").write_text(f'extends = "fdm"\nspeed = {speed}\n')
            for name, (design, more) in PRINTS.items():
                report = make(
                    None, design, Fabrication(profiles=profile, formats="stl", **more), out=out / f"{name} {speed}"
                )
                [machine] = report.machines
                sliced = sum(sliced_minutes(each, speed) for each in report.folder.rglob("*.stl"))
                print(f"{name} at {speed} mm/s: {machine.print_time_min} min, and {sliced} by PrusaSlicer")


if __name__ == "__main__":
    main()
