"""The finished product, as a machine's parts will leave it."""

import hashlib

import shapely
from PIL import Image

from jigsaw_fab.design.engravings import from_behind
from jigsaw_fab.fabricate.cut.sheet import engraved_lines
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.nest.sheets import Placement
from jigsaw_fab.fabricate.paper.preview import BURNT, Scene, in_shadow, mark_color, render_preview
from jigsaw_fab.fabricate.parts import Part
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.model.wrap import shifts_of

_METAL = "#8E9499"
_TOUCHING = 1e-4  # mm
_EDGE = 0.35  # mm of a frame's cut edge that show


def preview_of(work: MachineJob, longest_px: int | None = None, *, is_back: bool = False) -> Image.Image:
    """An infinite puzzle is shown among its copies, unless it lies in something."""
    scene, repeat = scene_of(work, is_back=is_back), work.job.saved.plan.repeat
    is_tiled = repeat and not (scene.surround or scene.cover)
    return render_preview(
        scene._replace(copies=shifts_of(repeat).tolist()) if repeat and is_tiled else scene, longest_px
    )


def scene_of(work: MachineJob, *, is_back: bool = False) -> Scene:
    """The back is that of the pieces, out of any tray. It has the engraving of what they are glued to."""
    job, puzzle, profile, width = work.job, work.puzzle, work.profile, work.job.saved.plan.size[0]
    if is_back:
        puzzle = next(part for part in work.parts[::-1] if part.tiling.ids == puzzle.tiling.ids)
    tiling, engraved, lines = puzzle.tiling, puzzle.engraved.front, list[Curve]()
    is_marked = profile.engraves or not profile.cuts or (profile.print_cuts and not is_back)
    if is_marked:
        in_place = Placement(puzzle, list(range(len(tiling.ids))), [Pose(0, 1)] * len(tiling.ids))
        lines = engraved_lines(in_place, is_back=is_back)
    if is_back:
        edges = (edge._replace(curve=edge.curve.mirrored().placed(width, -1)) for edge in tiling.edges)
        tiling = Tiling(tuple(edge._replace(left=edge.right, right=edge.left) for edge in edges), tiling.ids)
        engraved = from_behind(
            shapely.union_all([part.engraved.back for part in work.parts if part.level is not None]), width
        )
        lines = [line.mirrored().placed(width, -1) for line in lines]
    surface = puzzle.surface
    material = surface.filaments[surface.body] if surface and surface.spools else profile.material_color
    rings = [(each.surround, is_spared) for each, is_spared in job.keep_outs] if job.settings.mark_spared else []
    return Scene(
        tiling,
        work.look(is_back=is_back),
        material,
        engraved if is_marked else shapely.Polygon(),
        mark_color(profile, material),
        lines,
        () if is_back else _surround(work),
        () if is_back else rings,
        work.method.is_backlit,
        [(from_behind(each.area, width), _METAL) for some in puzzle.sockets.values() for each in some]
        if is_back
        else _cover(work),
    )


def empty_scene(work: MachineJob) -> Scene | None:
    """A tray or a board with the pieces taken out, if that has guides."""
    floors = [part for part in _stacked(work, is_over=False) if any(part.lines.values()) or part.pockets[1:]]
    if not floors:
        return None
    scene, color = scene_of(work), floors[0].profile.material_color
    lines = [line for some in floors[0].lines.values() for line in some]
    grooves = shapely.union_all([shapely.Polygon(), *(each.area for each in floors[0].pockets[1:])])
    surround = [(area, each or color) for area, each in scene.surround]
    cover = _cover(work)[: len(scene.cover) * (not _stacked(work, is_over=True))]
    return Scene(work.job.saved.tiling, None, in_shadow(color), grooves, BURNT, lines, surround, cover=cover)


def look_of(work: MachineJob) -> str:
    """Equal for two jobs of one puzzle only if their previews are. It takes no drawing."""
    profile, puzzle = work.profile, work.puzzle
    material = profile.material_color if work.parts[1:] or not puzzle.sides or any(puzzle.engraved) else None
    marks = puzzle.is_labelled and not puzzle.labels_behind, any(puzzle.lines.values()) and not profile.mirror_cut
    engraving = puzzle.engraved.front.area, bool(puzzle.engraved.front) and (profile.kind, profile.engraves)
    shaping = puzzle.surface and (
        type(puzzle.surface),
        puzzle.surface.spools,
        puzzle.profile.layer_height,
        profile.thickness,
        profile.nozzle,
    )
    around = [(round(area.area), color) for area, color in (*_surround(work), *_cover(work))]
    told = (
        profile.picture,
        len(puzzle.sides),
        material,
        marks,
        engraving,
        shaping,
        around,
        work.settings.title if around else None,
        work.job.settings.mark_spared,
    )
    return hashlib.sha256(repr(told).encode()).hexdigest()[:12]


def _surround(work: MachineJob) -> list[tuple[shapely.Geometry, str | None]]:
    puzzle, areas = work.puzzle, list[tuple[shapely.Geometry, str | None]]()
    for part in (each for each in _stacked(work, is_over=False) if each.tiling.ids != puzzle.tiling.ids):
        is_floor = (part.level or 0) + part.profile.thickness <= _TOUCHING
        whole, color = to_polygon(part.tiling.outline), part.profile.material_color
        areas.append((whole, in_shadow(color) if is_floor else color))
        areas += [(pocket.area, in_shadow(color)) for pocket in part.pockets[:1]]
    if frame := puzzle.frame:
        front = next((side for side in puzzle.sides if not side.is_back), None)
        color = (front and work.method.ground) or work.profile.material_color
        areas.append((frame.outside - frame.pocket, None if front and front.rim else color))
    return areas


def _cover(work: MachineJob) -> list[tuple[shapely.Geometry, str]]:
    """What is engraved round the puzzle, and then the topmost thing that lies over it."""
    puzzle, color = work.puzzle, work.profile.material_color
    ink, is_marked = mark_color(work.profile, color), work.profile.engraves or not work.profile.cuts
    marks = [part.engraved.front for part in _stacked(work, is_over=False) if part.pockets or part.level == 0]
    marks += [puzzle.engraved.front - puzzle.frame.pocket] if puzzle.frame else []
    areas = [(each, ink) for each in marks if each and is_marked]
    for part in _stacked(work, is_over=True)[-1:]:
        whole = to_polygon(part.tiling.outline)
        areas += [(whole.buffer(_EDGE), ink), (whole, color), *[(part.engraved.front, ink)] * is_marked]
    return areas


def _stacked(work: MachineJob, *, is_over: bool) -> list[Part]:
    """From the lowest up."""
    lying = sorted((part for part in work.parts[1:] if part.level is not None), key=lambda part: part.level or 0)
    return [part for part in lying if ((part.level or 0) > _TOUCHING) == is_over]
