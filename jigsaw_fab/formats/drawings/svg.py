"""SVG: plain paths with true arcs, and no transform, style sheet or text."""

import base64
import io
from pathlib import Path

from jigsaw_fab.fabricate.cut.drawing import PICTURE_LAYER, Drawing
from jigsaw_fab.formats.table import one_file
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.model.legend import KEY
from jigsaw_fab.options.units import MM_PER_INCH

_STRAIGHT = 2e-4  # mm: an arc that sags less is a line, whose radius would only upset importers


def _write(path: Path, drawing: Drawing) -> None:
    path.write_text(svg_text(drawing), encoding="utf-8")


def svg_text(drawing: Drawing) -> str:
    page, profile = drawing.page, drawing.profile
    # Importers that ignore the stated size take a unit as a pixel at their own density.
    units = profile.svg_ppi / MM_PER_INCH if profile.svg_ppi else 1
    legend = f" data-{KEY}='{drawing.legend.to_text()}'" if drawing.legend else ""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{page.width:g}mm" height="{page.height:g}mm" '
        f'viewBox="0 0 {page.width * units:.10g} {page.height * units:.10g}"{legend}>',
    ]
    if drawing.picture:
        drawing.picture.save(png := io.BytesIO(), "PNG")
        lines.append(
            f'<g id="{PICTURE_LAYER}"><image x="0" y="0" width="{page.width * units:.10g}" '
            f'height="{page.height * units:.10g}" preserveAspectRatio="none" '
            'xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'xlink:href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/></g>'
        )
    for layer in drawing.layers:
        style = f'fill="none" stroke="{layer.color}" stroke-width="{layer.width * units:g}"'
        style = f'fill="{layer.color}" fill-rule="evenodd" stroke="none"' if layer.is_filled else style
        groups = [layer.paths] if profile.svg_compound else layer.shapes
        paths = [
            " ".join(path_data(curve.mirrored().placed(1j * page.height * units, units)) for curve in group)
            for group in groups
        ]
        lines += [f'<g id="{layer.name}">', *(f'<path {style} d="{data}"/>' for data in paths), "</g>"]
    return "\n".join([*lines, "</svg>\n"])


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
            large_arc, sweep = abs(bulge) > 1, bulge > 0
            commands.append(f"A{radius} {radius} 0 {large_arc:d} {sweep:d} {end.real} {end.imag}")
    return " ".join(commands) + (" Z" if curve.closed else "")


FORMAT = one_file(".svg", _write, holds_picture=True)
