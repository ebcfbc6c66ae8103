"""A picture as PrusaSlicer would print it: the G-code's lines, laid on one another by Beer and Lambert's law."""

import re
import subprocess
import zipfile
from xml.etree import ElementTree

import cv2
import numpy as np
from PIL import Image, ImageColor

DENSITY = 16  # pixels to a millimetre
BLUR = 0.5  # mm


def sliced(slicer, model, machine, *more):
    layer, tools = machine.layer_height_mm, 1 if machine.filament_changes_mm else len(machine.filaments)
    settings = [f"--layer-height={layer}", f"--first-layer-height={layer}", "--dont-arrange", "--skirts=0"]
    settings += ["--fill-density=100%", "--fill-pattern=rectilinear", "--bed-shape=0x0,260x0,260x260,0x260"]
    settings += [f"--nozzle-diameter={','.join(['0.4'] * tools)}", "--use-relative-e-distances", "--layer-gcode=G92 E0"]
    subprocess.run(
        [slicer, "-g", model, "-o", model.with_suffix(".gcode"), *settings, *more], check=True, capture_output=True
    )
    return model.with_suffix(".gcode").read_text()


def layers(gcode):
    """For each height, its lines as tool, width, and both ends."""
    found, tool, width, at = {}, 0, 0.45, {"X": 0, "Y": 0}
    for line in gcode.splitlines():
        if line.startswith(";Z:"):
            lines = found.setdefault(float(line[3:]), [])
        elif line.startswith(";WIDTH:"):
            width = float(line[7:])
        elif re.fullmatch(r"T\d+", line):
            tool = int(line[1:])
        elif line.startswith("G1 X"):
            start, at = at, {word[0]: float(word[1:]) for word in line.partition(";")[0].split()[1:]}
            if at.get("E", 0) > 0:
                lines.append((tool, width, start["X"], start["Y"], at["X"], at["Y"]))
    return found


def as_printed(gcode, model, machine):
    """In sRGB from 0 to 1, over the model's own bounds."""
    vertices = ElementTree.fromstring(zipfile.ZipFile(model).read("3D/3dmodel.model")).iterfind(".//{*}vertex")
    places = np.array([(float(each.get("x")), float(each.get("y"))) for each in vertices])
    (left, bottom), (right, top) = places.min(axis=0), places.max(axis=0)
    colors = np.array(list(map(ImageColor.getrgb, machine.filaments))) / 255
    colors = np.where(colors > 0.04045, ((colors + 0.055) / 1.055) ** 2.4, colors / 12.92)
    through = 10 ** (-machine.layer_height_mm / (np.array(machine.filament_td_mm) / 10))
    seen = np.zeros((round((top - bottom) * DENSITY), round((right - left) * DENSITY), 3), np.float32)
    for height, lines in layers(gcode).items():
        laid, changes = np.zeros(seen.shape[:2], np.uint8), sum(height >= z - 1e-4 for z in machine.filament_changes_mm)
        for tool, width, *ends in lines:
            start, end = (
                (((np.reshape(ends, (2, 2)) - (left, top)) * (DENSITY, -DENSITY) - 0.5) * 16).round().astype(int)
            )
            cv2.line(laid, start, end, tool + changes + 1, max(round(width * DENSITY), 1), shift=4)
        which = laid[laid > 0] - 1
        seen[laid > 0] = colors[which] + (seen[laid > 0] - colors[which]) * through[which, None]
    return np.where(seen > 0.0031308, 1.055 * seen ** (1 / 2.4) - 0.055, 12.92 * seen).astype(np.float32)


def differences(printed, photo):
    """ΔE76 at each pixel, after a blur. The photo has the puzzle's proportions, and the gaps count as black."""
    wanted = np.asarray(Image.open(photo).convert("RGB").resize(printed.shape[1::-1]), np.float32) / 255
    first, second = (
        cv2.cvtColor(cv2.GaussianBlur(each, (0, 0), BLUR * DENSITY), cv2.COLOR_RGB2Lab) for each in (printed, wanted)
    )
    return np.linalg.norm(first - second, axis=-1)
