"""DXF: one polyline with true arcs for each path, in millimetres."""

import math
from pathlib import Path

import numpy as np
from PIL import ImageColor

from jigsaw_fab.fabricate.cut.drawing import Drawing, Layer
from jigsaw_fab.formats.dxf_document import PALETTE, DxfDocument
from jigsaw_fab.formats.table import one_file
from jigsaw_fab.geometry.curve import Curve, Floats
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.model.metadata import KEY

_APART = 130  # of 255: laser programs round to palettes of their own, in which nearer colours may share a layer


def _write(path: Path, drawing: Drawing) -> None:
    document, indices = DxfDocument(is_r12=drawing.profile.dxf_version == "r12"), _indices(drawing.layers)
    for layer in drawing.layers:
        document.add_layer(layer.name, indices[layer.color], layer.width)
        for curve in layer.paths:
            document.add_polyline(_vertices(curve), layer.name, indices[layer.color], is_closed=curve.closed)
    notes = {KEY.upper(): drawing.metadata.to_text()} if drawing.metadata else {}
    path.write_bytes(document.text(drawing.page.width, drawing.page.height, notes).encode("ascii"))


def _vertices(curve: Curve) -> Floats:
    """Rows of x, y and the bulge. A closed polyline does not repeat its first."""
    return np.column_stack([to_xy(curve.points), np.append(curve.bulges, 0)])[: -1 if curve.closed else None]


def _indices(layers: list[Layer]) -> dict[str, int]:
    """In AutoCAD's palette, which is all that these versions have. Colours stay apart, and cuts choose first."""
    chosen: dict[str, int] = {}
    for color in dict.fromkeys(layer.color for layer in sorted(layers, key=lambda layer: not layer.is_cut)):
        wanted, taken = ImageColor.getrgb(color), [PALETTE[index] for index in chosen.values()]
        nearest_first = sorted(PALETTE, key=lambda index: math.dist(PALETTE[index], wanted))
        if PALETTE[nearest_first[0]] in taken:
            nearest_first = [
                index for index in nearest_first if all(math.dist(PALETTE[index], other) > _APART for other in taken)
            ]
        chosen[color] = nearest_first[0]
    return chosen


FORMAT = one_file(".dxf", _write)
