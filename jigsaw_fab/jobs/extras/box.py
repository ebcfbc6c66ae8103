"""A box: for a cutter, with finger joints and a sliding lid; for a printer, an open body and a cap."""

from dataclasses import replace
from typing import NamedTuple

import shapely
from PIL import Image, ImageOps

from jigsaw_fab.artwork.photos.ink import Lettering
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.design.engravings import from_behind
from jigsaw_fab.fabricate.engraving import Engraved
from jigsaw_fab.fabricate.finger_joints import BACK, FRONT, LEFT, RIGHT, UP, Panel, Slab, jointed, loops_of
from jigsaw_fab.fabricate.paper.pixels import FINER, area_mask
from jigsaw_fab.fabricate.paper.sides import Side
from jigsaw_fab.fabricate.parts import Instruction, Mount, Part, Phase
from jigsaw_fab.fabricate.solids.body import Recess
from jigsaw_fab.fabricate.solids.recesses import printable
from jigsaw_fab.geometry.areas import fitting_scale, middle_of, sides_of, transformed
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.geometry.shapes import rectangle
from jigsaw_fab.jobs.extras import Extra, Rank
from jigsaw_fab.jobs.loads import least_box, require_on_bed
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.fabrication import PRINT_FORMATS

_STEM, _ASSEMBLY = "box-{}", "box"
# In millimetres.
_HEADROOM, _SIDE_PLAY = 0.5, 0.3  # of a sliding lid: over it, with room for a print; and at each side
_RAIL = 6.0  # high, at least
_APART = 10.0  # between the panels on their plane
_WALL, _FLOOR, _CORNER = 1.6, 1.6, 1.5  # of a printed one; the last is the radius inside
_CAP = 12.0  # deep, at most
_LID_DENSITY, _MOST_LID_PX = 12, 4800  # pixels to one of them, and along the lid
_LEAST_DEPTH = 4  # thicknesses, for three fingers
_MARGIN, _TITLE_BAND, _TITLE_SIZE = 0.04, 0.15, 0.065  # of the lid's shorter side; the last is a capital's height
_MOST_DRAWN = 200  # pieces of a blank puzzle, that are engraved on its lid

Inside = tuple[float, float, float]


class _Face(NamedTuple):
    """What lies where on a lid."""

    size: tuple[float, float]
    corner: complex  # of the puzzle's picture
    scale: float  # of that
    titles: tuple[Lettering, ...]


class Box(Extra):
    rank, noun = Rank.PACKING, "a box"

    def parts(self, parts: list[Part], work: MachineJob) -> list[Part]:
        (length, width, depth), profile = least_box(parts), work.profile
        inside = length, width, max(depth, _LEAST_DEPTH * profile.thickness * profile.cuts)
        body, lid = _cut(inside, work) if profile.cuts else _printed(inside, parts[0], work)
        for part in (body, lid):
            require_on_bed(part, "box", work.job.saved.plan)
        return [*parts, replace(body, measures={"box_inside_mm": inside}), lid]


def _slabs(inside: Inside, thick: float) -> tuple[list[Slab], list[Slab]]:
    """The box, and its lid. That slides out to the right, on two liners and under two rails."""
    length, width, ledge = inside[0] + 2 * thick, inside[1] + 4 * thick, inside[2] + thick
    slot = ledge + thick + _HEADROOM
    top, near, far = slot + max(_RAIL, 1.5 * thick), 2 * thick, width - 2 * thick
    box = [
        Slab("front", (0, 0, 0), (length, thick, top), FRONT),
        Slab("back", (0, width - thick, 0), (length, width, top), BACK),
        Slab("closed-end", (0, 0, 0), (thick, width, top), LEFT),
        Slab("open-end", (length - thick, 0, 0), (length, width, ledge), RIGHT),
        Slab("floor", (0, 0, 0), (length, width, thick), UP),
    ]
    for name, side in (("front", thick), ("back", far)):
        box += [
            Slab(f"{name}-liner", (thick, side, thick), (length - thick, side + thick, ledge), FRONT),
            Slab(f"{name}-rail", (thick, side, slot), (length, side + thick, top), FRONT),
        ]
    lid = [
        Slab("grip", (length - thick, near + _SIDE_PLAY, ledge), (length, far - _SIDE_PLAY, top), RIGHT),
        Slab("lid", (thick, thick + _SIDE_PLAY, ledge), (length, width - thick - _SIDE_PLAY, ledge + thick), UP),
    ]
    return box, lid


def _cut(inside: Inside, work: MachineJob) -> tuple[Part, Part]:
    profile, thick = work.profile, work.profile.thickness
    panels, (grip, lid) = map(jointed, _slabs(inside, thick))
    panels, level = [*panels, grip], 0.0
    for index, panel in enumerate(panels):
        panels[index] = panel.shifted(1j * level - complex(*panel.area.bounds[:2]))
        level += sides_of(panel.area)[1] + _APART
    front = panels[0].area
    length, height = sides_of(front)
    title = work.title_in(0.8 * length - 2 * thick, height / 2, height / 5)
    steps = (
        "Glue the box's floor, front, back and two ends together. Glue a liner inside the front and the back, standing "
        "on the floor, and a rail above each, flush with the top. Glue the grip into the lid, and let it dry apart."
    )
    body = Part.of_panels(
        "box",
        _STEM,
        {panel.name: loops_of(panel.area) for panel in panels},
        profile,
        assembly=_ASSEMBLY,
        mounts=[panel.mount for panel in panels],
        engraved=Engraved(transformed(title.area, middle_of(front))) if title else Engraved(),
    )
    return body.saying(Instruction(Phase.ASSEMBLY, steps)), _lid(lid.shifted(-complex(*lid.area.bounds[:2])), work)


def _lid(panel: Panel, work: MachineJob) -> Part:
    """With the picture over the title. Of a blank puzzle, the cuts are the picture."""
    saved, profile, size = work.job.saved, work.profile, sides_of(panel.area)
    lid = Part.plain("lid", _STEM, loops_of(panel.area), profile, assembly=_ASSEMBLY, mounts=[panel.mount])
    face = _face(size, profile.thickness, work)
    if not (picture := saved.laid(saved.picture)):
        has_few = len(saved.tiling.ids) <= _MOST_DRAWN
        drawn = [edge.curve for edge in saved.tiling.edges] if has_few else saved.tiling.outline
        lines = {0: [curve.placed(face.corner, face.scale) for curve in drawn]}
        return replace(lid, lines=lines, engraved=Engraved(*(each.area for each in face.titles)))
    pictured = lid.profile.model_copy(update={"picture": profile.picture, "formats": profile.formats})
    sides = (Side(_label(picture, to_polygon(saved.tiling.outline), face), False, profile.bleed, panel.area),)
    return replace(lid, profile=pictured, sides=sides, is_registered=work.method.is_registered)


def _face(size: tuple[float, float], grip: float, work: MachineJob) -> _Face:
    """The grip takes so much of its right end."""
    puzzle = work.job.saved.plan.size
    margin, band = _MARGIN * min(size) + grip, _TITLE_BAND * min(size) * bool(work.settings.title)
    middle = (size[0] - grip) / 2
    scale = fitting_scale(*puzzle, (2 * (middle - margin) + grip, size[1] - 2 * margin - band))
    corner = complex(middle, (size[1] + band) / 2) - scale * complex(*puzzle) / 2
    title = work.title_in(2 * (middle - margin), 0.8 * band, _TITLE_SIZE * min(size))
    titles = [title._replace(area=transformed(title.area, complex(middle, corner.imag - 0.6 * band)))] if title else []
    return _Face(size, corner, scale, tuple(titles))


def _label(picture: Picture, outline: shapely.Geometry, face: _Face) -> Picture:
    size, corner, scale, titles = face
    density = min(_LID_DENSITY, _MOST_LID_PX / max(size))
    image = Image.new("RGB", (round(size[0] * density), round(size[1] * density)), "white")
    shown = picture.raster(scale * density).image
    mask = area_mask(outline, (FINER * shown.width, FINER * shown.height), FINER * scale * density).reduce(FINER)
    image.paste(shown, (round(corner.real * density), image.height - round(corner.imag * density) - shown.height), mask)
    return Picture(image, size, (0.5, 0.5), lettering=titles)


def _printed(inside: Inside, puzzle: Part, work: MachineJob) -> tuple[Part, Part]:
    """Each is printed open side up, so nothing overhangs."""
    profile, saved, (length, width, depth) = work.profile, work.job.saved, inside
    floor, cap = profile.in_layers(_FLOOR), profile.in_layers(min(_CAP, 0.6 * depth))
    body = _open_body("box", inside, 0, floor, profile.in_layers(depth), profile)
    lid = _open_body("lid", inside, _WALL + profile.gap, floor, cap, profile)
    reach = 2 * _WALL + profile.gap  # of the lid, past the inside
    size = length + 2 * reach, width + 2 * reach
    is_on_paper = puzzle.is_registered and any(name in PRINT_FORMATS for name in puzzle.profile.formats)
    if is_on_paper and (picture := saved.laid(saved.picture)):
        lid = _with_print(lid, _label(picture, to_polygon(saved.tiling.outline), _face(size, 0, work)), profile)
    elif title := work.title_in(0.8 * length, 0.6 * width, 2 * _TITLE_SIZE * width):
        on_top = from_behind(transformed(title.area, complex(*size) / 2), size[0])
        lid = replace(lid, engraved=Engraved(back=printable(on_top, profile)))
    turned_over = Mount((length + reach, -reach, body.profile.thickness + floor), (-1, 0, 0), (0, 0, -1))
    told = Instruction(Phase.MACHINE, "Print the box and its lid as they lie. They need no supports.")
    return replace(body, mounts=[Mount((-_WALL, -_WALL, 0))]).saying(told), replace(lid, mounts=[turned_over])


def _with_print(lid: Part, label: Picture, profile: Profile) -> Part:
    """The lid lies upside down, so the label is mirrored on its plane, and its print is mirrored back."""
    titles = tuple(each._replace(area=from_behind(each.area, label.size[0])) for each in label.lettering)
    mirrored = replace(label, image=ImageOps.mirror(label.image), lettering=titles)
    changes = {"formats": profile.formats, "mirror_print": not profile.mirror_print, "bleed": 0, "print_cuts": True}
    sides = (Side(mirrored, False, profile.bleed, to_polygon(lid.tiling.outline)),)
    told = Instruction(Phase.ASSEMBLY, "Cut the lid's picture out along its line, and put it on the lid's flat side.")
    return replace(lid, profile=lid.profile.model_copy(update=changes), sides=sides, is_registered=True).saying(told)


def _open_body(name: str, inside: Inside, wider: float, floor: float, depth: float, profile: Profile) -> Part:
    """It is so much wider than that on each side."""
    hollow, outside = (
        rectangle(inside[0] + 2 * more, inside[1] + 2 * more, _CORNER + more) for more in (wider, wider + _WALL)
    )
    pocket = Recess(to_polygon([hollow.placed(_WALL * (1 + 1j))]), depth)
    deep = profile.model_copy(update={"thickness": round(floor + depth, 6)})
    return Part.plain(name, _STEM, [outside], deep, pockets=(pocket,), assembly=_ASSEMBLY)


EXTRA = Box()
