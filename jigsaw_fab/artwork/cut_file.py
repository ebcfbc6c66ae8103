"""The cuts in anyone's SVG or DXF file, as points in millimetres with y up."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from jigsaw_fab.artwork.svg import LARGEST_SVG, MOST_ELEMENTS, parse_svg
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import read_file
from jigsaw_fab.geometry.curve import Curve, Points
from jigsaw_fab.geometry.flatten import FLATNESS, flatten

_CURVES = ("LINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "LWPOLYLINE", "POLYLINE")


class Stroke(NamedTuple):
    layer: str
    points: Points


def read_cuts(path: Path) -> list[Stroke]:
    """What is on the layers or groups named CUT…, or everything if there are none."""
    if path.suffix.lower() == ".dxf":
        strokes = _read_dxf(path)
    else:
        svg = parse_svg(read_file(path, "cut file", LARGEST_SVG), str(path), FLATNESS)
        strokes = [Stroke(shape.layer, points) for shape in svg.shapes for points in shape.paths]
    return [stroke for stroke in strokes if stroke.layer.startswith("CUT")] or strokes


def _read_dxf(path: Path) -> list[Stroke]:
    from ezdxf import recover, units
    from ezdxf.disassemble import recursive_decompose
    from ezdxf.enums import InsertUnits
    from ezdxf.lldxf.const import DXFError

    try:
        document, _ = recover.readfile(path)
        scale = units.conversion_factor(InsertUnits(document.units or units.MM), InsertUnits.Millimeters)
        curves = (e for e in _at_most(recursive_decompose(document.modelspace()), path) if e.dxftype() in _CURVES)
        strokes = [Stroke(curve.dxf.layer.upper(), scale * _points(curve, FLATNESS / scale)) for curve in curves]
    except OSError as error:
        raise InputError(f"The cut file {path} cannot be read: {error.strerror or error}.") from error
    except (DXFError, ValueError, TypeError, LookupError, RecursionError) as error:
        raise InputError(f"{path} is not a DXF file, or is damaged: {error}.\nSave it again as ASCII DXF.") from error
    return [stroke for stroke in strokes if np.isfinite(stroke.points).all() and np.diff(stroke.points).any()]


def _at_most(entities: Iterable[Any], path: Path) -> Iterator[Any]:
    for count, entity in enumerate(entities):
        if count > 10 * MOST_ELEMENTS:
            raise InputError(f"{path} has more than {10 * MOST_ELEMENTS:,} entities, with its blocks. Simplify it.")
        yield entity


def _points(entity: Any, flatness: float) -> Points:
    from ezdxf.path import make_path

    if entity.dxftype() == "LWPOLYLINE" and entity.dxf.extrusion.z > 0 and len(entity) > 1:
        rows = np.array(entity.get_points("xyb"))
        rows = np.vstack([rows, rows[0]]) if entity.closed else rows
        return flatten(Curve(rows[:, 0] + 1j * rows[:, 1], rows[:-1, 2]), flatness)
    return np.array([complex(vertex.x, vertex.y) for vertex in make_path(entity).flattening(flatness)], complex)
