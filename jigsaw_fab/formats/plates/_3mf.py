"""3MF: a named object a piece, or one for all. Slicers ignore its standard colours, so each has its own flavour."""

import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from jigsaw_fab.fabricate.solids.mesh import Mesh, concatenate
from jigsaw_fab.fabricate.solids.plate import Plate
from jigsaw_fab.formats.rows import format_rows
from jigsaw_fab.formats.table import one_file
from jigsaw_fab.geometry.parallel import in_background

_MOST_IN_PLAIN_ZIP = 20_000_000  # triangles, which take 2 GB as text; older slicers cannot read ZIP64
_OBJECTS_A_BLOCK = 50
_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_CORE = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
_PRUSA_MARK = (  # without it, PrusaSlicer 3 ignores the settings files of other programs
    ' xmlns:slic3rpe="http://schemas.slic3r.org/3mf/2017/06"',
    '<metadata name="slic3rpe:Version3mf">1</metadata>\n',
)
_PACKAGE = {
    "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>'
    '<Default Extension="config" ContentType="application/xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/></Types>',
    "_rels/.rels": '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    '<Relationship Target="/3D/3dmodel.model" Id="model" '
    'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>',
}


class _Part(NamedTuple):
    number: int
    name: str
    mesh: Mesh
    filament: int


class _Object(NamedTuple):
    number: int
    name: str
    parts: list[_Part]


def _write(path: Path, plate: Plate) -> None:
    objects = _objects(plate, path.stem)
    texts: dict[str, Iterable[str]] = {name: [text] for name, text in _PACKAGE.items()}
    texts["3D/3dmodel.model"] = _model(plate, objects)
    if plate.profile.slicer == "prusa":
        texts["Metadata/Slic3r_PE_model.config"] = _prusa_settings(objects)
        if plate.changes:
            texts["Metadata/Prusa_Slicer_custom_gcode_per_print_z.xml"] = _prusa_changes(plate)
    if plate.profile.slicer == "bambu":
        texts["Metadata/model_settings.config"] = _bambu_settings(objects)
    is_huge = sum(len(part.mesh.triangles) for each in objects for part in each.parts) > _MOST_IN_PLAIN_ZIP
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in texts.items():
            with archive.open(name, "w", force_zip64=is_huge) as member:
                _pack(member, chain([_XML], text))


def _pack(member: IO[bytes], text: Iterator[str]) -> None:
    """Each block is compressed on another core while the next is worded."""
    block = _next_block(text)
    while block:
        with in_background(partial(member.write, block)) as packing:
            block = _next_block(text)
        packing.result()


def _next_block(text: Iterator[str]) -> bytes:
    return "".join(islice(text, _OBJECTS_A_BLOCK)).encode()


def _objects(plate: Plate, name: str) -> list[_Object]:
    """They are numbered 1, 2, 3…, and their parts after them."""
    numbers, groups = count(len(plate.bodies) + 1), dict[str, list[_Part]]()
    for body, parts in zip(plate.bodies, plate.volumes, strict=True):
        for mesh, filament in parts:
            color = f" color {filament + 1}" if plate.palette else ""
            part = _Part(next(numbers), body.name + color, mesh, filament)
            groups.setdefault(name if plate.profile.one_object else body.name, []).append(part)
    # PrusaSlicer offers to merge all the objects, and loses their filaments, unless the first has several parts.
    ordered = sorted(groups.items(), key=lambda group: len(group[1]) == 1)
    return [_Object(number, *group) for number, group in enumerate(ordered, 1)]


def _model(plate: Plate, objects: list[_Object]) -> Iterator[str]:
    profile = plate.profile
    space, mark = _PRUSA_MARK if profile.slicer == "prusa" else ("", "")
    yield f'<model unit="millimeter" xml:lang="en" xmlns="{_CORE}"{space}>\n{mark}'
    yield '<metadata name="Application">jigsaw-fab</metadata>\n<resources>\n'
    # PrusaSlicer drops an object's components to the bed one by one; it takes one mesh with ranges.
    in_parts = profile.slicer == "bambu" or (profile.slicer == "plain" and (plate.palette or profile.one_object))
    materials = 1 + max(part.number for each in objects for part in each.parts)
    if in_parts and plate.palette:
        bases = (f'<base name="Filament {k}" displaycolor="{color}"/>' for k, color in enumerate(plate.palette, 1))
        yield f'<basematerials id="{materials}">{"".join(bases)}</basematerials>\n'
    for number, name, parts in objects:
        if not in_parts:
            yield _object(number, name, _mesh(concatenate([part.mesh for part in parts])))
            continue
        for part in parts:
            color = f' pid="{materials}" pindex="{part.filament}"' if plate.palette else ""
            yield _object(part.number, part.name, _mesh(part.mesh), color)
        components = (f'<component objectid="{part.number}"/>' for part in parts)
        yield _object(number, name, f"<components>{''.join(components)}</components>")
    yield "</resources>\n<build>\n"
    yield from (f'<item objectid="{each.number}"/>\n' for each in objects)
    yield "</build>\n</model>\n"


def _object(number: int, name: str, content: str, attributes: str = "") -> str:
    return f'<object id="{number}" name="{name}" type="model"{attributes}>{content}</object>\n'


def _mesh(mesh: Mesh) -> str:
    vertices = format_rows('<vertex x="%.6f" y="%.6f" z="%.6f"/>', mesh.vertices)
    triangles = format_rows('<triangle v1="%d" v2="%d" v3="%d"/>', mesh.triangles)
    return f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh>"


def _settings(scope: str = "", **values: object) -> str:
    kind = f' type="{scope}"' if scope else ""
    return "".join(f'<metadata{kind} key="{key}" value="{value}"/>' for key, value in values.items())


def _prusa_settings(objects: list[_Object]) -> Iterator[str]:
    """Names and extruders only: PrusaSlicer's Simple mode refuses a file with any other setting."""
    yield "<config>\n"
    for number, name, parts in objects:
        yield f'<object id="{number}" instances_count="1">'
        yield _settings("object", name=name, extruder=parts[0].filament + 1)
        stops = np.cumsum([len(part.mesh.triangles) for part in parts])
        for part, stop in zip(parts, stops, strict=True):
            volume = _settings("volume", name=part.name, volume_type="ModelPart", extruder=part.filament + 1)
            yield f'<volume firstid="{stop - len(part.mesh.triangles)}" lastid="{stop - 1}">{volume}</volume>'
        yield "</object>\n"
    yield "</config>\n"


def _prusa_changes(plate: Plate) -> Iterator[str]:
    yield "<custom_gcodes_per_print_z>\n"
    for height, color in plate.changes:
        yield f'<code print_z="{height}" type="0" extruder="1" color="{color}" extra="" gcode="M600"/>\n'
    yield '<mode value="SingleExtruder"/>\n</custom_gcodes_per_print_z>\n'


def _bambu_settings(objects: list[_Object]) -> Iterator[str]:
    yield "<config>\n"
    for number, name, parts in objects:
        yield f'<object id="{number}">{_settings(name=name, extruder=parts[0].filament + 1)}'
        for part in parts:
            own = _settings(name=part.name, extruder=part.filament + 1)
            yield f'<part id="{part.number}" subtype="normal_part">{own}</part>'
        yield "</object>\n"
    yield "</config>\n"


FORMAT = one_file(".3mf", _write, holds_filaments=True)
