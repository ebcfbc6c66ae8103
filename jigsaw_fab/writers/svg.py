"""SVG: plain paths with true arcs, and no transform, style sheet or text."""

from pathlib import Path

from jigsaw_fab.fabricate.drawing import Drawing
from jigsaw_fab.geometry.curve import Curve

_STRAIGHT = 2e-4  # mm: an arc that sags less is a line, whose radius would only upset importers


def write_svg(path: Path, drawing: Drawing) -> None:
    width, height = f"{drawing.page.width:g}", f"{drawing.page.height:g}"
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
        f'viewBox="0 0 {width} {height}">',
    ]
    for layer in drawing.layers:
        style = f'fill="none" stroke="{layer.color}" stroke-width="{drawing.profile.stroke_width:g}"'
        flipped = (curve.mirrored().placed(1j * drawing.page.height) for curve in layer.paths)
        lines += [f'<g id="{layer.name}">', *(f'<path {style} d="{path_data(c)}"/>' for c in flipped), "</g>"]
    path.write_text("\n".join([*lines, "</svg>\n"]), encoding="utf-8")


def path_data(curve: Curve, digits: int = 4) -> str:
    """The `d` of a curve that is already in SVG's coordinates."""
    points = curve.points.round(digits).tolist()
    commands = [f"M{points[0].real} {points[0].imag}"]
    for start, end, bulge in zip(points, points[1:], curve.bulges.tolist(), strict=False):
        chord = abs(end - start)
        if abs(bulge) * chord / 2 < _STRAIGHT:
            commands.append(f"L{end.real} {end.imag}")
        else:
            radius = round(chord * (1 + bulge**2) / (4 * abs(bulge)), digits + 2)
            commands.append(f"A{radius} {radius} 0 {abs(bulge) > 1:d} {bulge > 0:d} {end.real} {end.imag}")
    return " ".join(commands) + (" Z" if curve.closed else "")
