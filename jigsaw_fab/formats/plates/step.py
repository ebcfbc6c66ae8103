"""STEP (AP214): one named solid a piece.

Pieces without a recess are written directly, as their faces are known in closed form. That is many times quicker than
the CAD kernel, which the others need, and the file is a third smaller.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import islice
from pathlib import Path

from jigsaw_fab.fabricate.solids.body import Body, load_kernel
from jigsaw_fab.fabricate.solids.plate import Plate
from jigsaw_fab.formats.step_solids import ACROSS, DESIGN, HEAD, POINT, PRODUCTS, UP, Entities, add_solids, is_direct
from jigsaw_fab.formats.table import one_file
from jigsaw_fab.progress import track

_CONTEXT = (
    "(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT((#7))"
    "GLOBAL_UNIT_ASSIGNED_CONTEXT((#8,#9,#10))REPRESENTATION_CONTEXT('{name}','3D'))"
)
_AT_ONCE = 50  # bodies
_TAIL = "ENDSEC;\nEND-ISO-10303-21;\n"


def _write(path: Path, plate: Plate) -> None:
    if not plate.is_exact and all(map(is_direct, plate.bodies)):
        write_bodies(path, track(plate.bodies, "Writing STEP", plate.progress))
    else:
        # The kernel would double an escape's backslashes, and encodes other letters twice. No id has a tilde.
        load_kernel().write_solids(path, plate, [_in_ascii(body.name).replace("\\", "~") for body in plate.bodies])
        if not all(body.name.isascii() for body in plate.bodies):
            path.write_bytes(path.read_bytes().replace(b"~", b"\\"))


def write_bodies(path: Path, bodies: Iterable[Body]) -> None:
    """An assembly, named as the file is, of one named solid for each body."""
    with path.open("w", encoding="ascii") as file:
        file.write(HEAD.format(name=path.name, time=datetime.now()))
        add = Entities(file)
        whole_origin, context = _space(add, path.stem)
        whole, whole_shape = _product(add, path.stem, f"SHAPE_REPRESENTATION('',(#{whole_origin}),#{context})")
        named, solids = (replace(body, name=_in_ascii(body.name)) for body in bodies), list[tuple[Body, int]]()
        while some := list(islice(named, _AT_ONCE)):
            solids += zip(some, add_solids(add, some), strict=True)
        for body, solid in solids:
            origin, context = _space(add, body.name)
            shape = f"ADVANCED_BREP_SHAPE_REPRESENTATION('',(#{origin},#{solid}),#{context})"
            part, part_shape = _product(add, body.name, shape)
            in_place = add.one(f"ITEM_DEFINED_TRANSFORMATION('','',#{origin},#{whole_origin})")
            use = add.one(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('{body.name}','{body.name}','',#{whole},#{part},$)")
            placed = add.one(
                f"(REPRESENTATION_RELATIONSHIP('','',#{part_shape},#{whole_shape})"
                f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#{in_place})SHAPE_REPRESENTATION_RELATIONSHIP())"
            )
            use_shape = add.one(f"PRODUCT_DEFINITION_SHAPE('','',#{use})")
            add.one(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#{placed},#{use_shape})")
        file.write(_TAIL)


def _in_ascii(name: str) -> str:
    """As ISO 10303-21 spells other letters."""
    return re.sub(r"[^ -~]+", lambda run: f"\\X2\\{run[0].encode('utf-16-be').hex().upper()}\\X0\\", name)


def _space(add: Entities, name: str) -> tuple[int, int]:
    """An origin and a context. ISO 10303-43 lets a transformation join only shapes whose contexts differ."""
    return add.one(f"AXIS2_PLACEMENT_3D('',#{POINT},#{UP},#{ACROSS})"), add.one(_CONTEXT.format(name=name))


def _product(add: Entities, name: str, representation: str) -> tuple[int, int]:
    """Its definition and its shape."""
    product = add.one(f"PRODUCT('{name}','{name}','',(#{PRODUCTS}))")
    add.one(f"PRODUCT_RELATED_PRODUCT_CATEGORY('part',$,(#{product}))")
    formation = add.one(f"PRODUCT_DEFINITION_FORMATION('','',#{product})")
    definition = add.one(f"PRODUCT_DEFINITION('design','',#{formation},#{DESIGN})")
    shape, defined = add.one(representation), add.one(f"PRODUCT_DEFINITION_SHAPE('','',#{definition})")
    add.one(f"SHAPE_DEFINITION_REPRESENTATION(#{defined},#{shape})")
    return definition, shape


FORMAT = one_file(".step", _write, is_plain=True)
