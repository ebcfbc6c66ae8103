"""SVG: plain paths with true arcs, and no transform, style sheet or text."""

import base64
import io
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from jigsaw_fab.fabricate.cut.drawing import PICTURE_LAYER, Drawing
from jigsaw_fab.formats.rows import format_rows
from jigsaw_fab.formats.table import one_file
from jigsaw_fab.geometry.chains import Chain
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.parallel import few_at_a_time
from jigsaw_fab.model.metadata import KEY
from jigsaw_fab.options.units import MM_PER_INCH

_STRAIGHT = 2e-4  # mm: an arc that sags less is a line, whose radius would only upset importers


def _write(path: Path, drawing: Drawing) -> None:
    path.write_text(svg_text(drawing), encoding="utf-8")


def svg_text(drawing: Drawing) -> str:
    page, profile = drawing.page, drawing.profile
    # Importers that ignore the stated size take a unit as a pixel at their own density.
    units = profile.svg_ppi / MM_PER_INCH if profile.svg_ppi else 1
    metadata = f" data-{KEY}='{drawing.metadata.to_text()}'" if drawing.metadata else ""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{page.width:g}mm" height="{page.height:g}mm" '
        f'viewBox="0 0 {page.width * units:.10g} {page.height * units:.10g}"{metadata}>',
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
        data = iter(
            paths_data(
                [curve.mirrored().placed(1j * page.height * units, units) for group in groups for curve in group]
            )
        )
        paths = [" ".join(islice(data, len(group))) for group in groups]
        lines += [f'<g id="{layer.name}">', *(f'<path {style} d="{path}"/>' for path in paths), "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def paths_data(curves: Sequence[Curve], digits: int = 4) -> list[str]:
    """The `d` of each curve, which is already in SVG's coordinates."""
    return [data for some in few_at_a_time(curves) for data in _paths_data(some, digits)]


def _paths_data(curves: Sequence[Curve], digits: int) -> list[str]:
    points, bulges, counts = Chain.of(curves)
    points, bulges = points.round(digits), np.roll(bulges, 1)  # each is now that of the segment which ends there
    chords, sizes = np.abs(points - np.roll(points, 1)), np.abs(bulges)
    is_arc = sizes * chords / 2 >= _STRAIGHT
    radii = chords * (1 + sizes**2) / (4 * np.where(is_arc, sizes, 1))
    numbers = np.column_stack([radii, radii, sizes > 1, bulges > 0, points.real, points.imag])
    place, radius = f"%.{digits}f %.{digits}f", f"%.{digits + 2}f"
    commands = np.array([f" L{place}", f" A{radius} {radius} 0 %d %d {place}"], object)[is_arc.astype(int)]
    commands[np.cumsum(counts) - counts] = f"\nM{place}"
    is_written = is_arc[:, None] | [False, False, False, False, True, True]
    lines = format_rows("".join(commands), numbers[is_written][None]).split("\n")[1:]
    return [line + " Z" * curve.closed for line, curve in zip(lines, curves, strict=True)]


FORMAT = one_file(".svg", _write, holds_picture=True)
