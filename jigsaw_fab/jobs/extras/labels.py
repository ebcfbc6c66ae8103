"""Each piece's id or name on it, and the solution map. They keep off a photo."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from jigsaw_fab.design.engravings import from_behind
from jigsaw_fab.fabricate.engraving import clear_of, shares
from jigsaw_fab.fabricate.labels import is_number
from jigsaw_fab.fabricate.names import in_type, name_label
from jigsaw_fab.fabricate.parts import Part
from jigsaw_fab.fabricate.solids.recesses import printable
from jigsaw_fab.jobs.extras import Extra, Rank
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.outputs import Output
from jigsaw_fab.messages import option_ref, some_of
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle, is_of_drawing

_MOST_NAMED = 6  # pieces in a notice


class Labels(Extra):
    rank = Rank.ON_THE_PIECES

    def parts(self, parts: list[Part], work: MachineJob) -> list[Part]:
        (puzzle, *others), profile = parts, work.profile
        on_back = _are_behind(work)
        names, notices = _names(puzzle, work.job.saved, on_back)
        engraved = puzzle.engraved.with_more(names if profile.cuts else printable(names, profile), on_back=on_back)
        puzzle = replace(puzzle, is_labelled=True, labels_behind=on_back, engraved=engraved)
        if len(puzzle.sides) > 1 and (profile.engraves or not profile.cuts):
            notices.append("both sides have a picture, so the labels mark one of them.")
        return [puzzle.saying(*notices), *others]

    def outputs(self, job: Job) -> Iterator[Output]:
        if "map" not in job.machines.demanded:
            yield job.export_as("map")


def _are_behind(work: MachineJob) -> bool:
    """A printer's always are. A cutter's go on the side that faces up, unless only the other has no photo."""
    saved, faces_down = work.job.saved, work.profile.mirror_cut
    front = saved.picture is not None and not is_of_drawing(saved.picture)
    return not work.profile.cuts or (faces_down if front == bool(saved.back) else front)


def _names(puzzle: Part, saved: SavedPuzzle, on_back: bool) -> tuple[shapely.Geometry, list[str]]:
    """As one area, with notices of those left out. On the front, a region that has been divided is named once."""
    tiling, regions = puzzle.tiling, set() if on_back else set(saved.tiling.ids)

    def is_part(name: str) -> bool:
        region, _, number = name.rpartition("-")
        return number.isdigit() and region in regions and name not in saved.names

    def seen(area: shapely.Geometry) -> shapely.Geometry:
        return from_behind(area, 0) if on_back else area

    if not (named := [piece for piece, name in enumerate(tiling.ids) if not (is_number(name) or is_part(name))]):
        return shapely.Polygon(), []
    faces, labels, no_font, no_room = tiling.polygons[named], [shapely.Polygon()], [], []
    for piece, face in zip(named, clear_of(faces, shares(puzzle.engraved[on_back], faces)), strict=True):
        if not (typed := in_type(name := saved.name_of(tiling.ids[piece]), saved.font)):
            no_font.append(name)
        elif label := name_label(typed[0], seen(face), typed[1]):
            labels.append(label)
        else:
            no_room.append(name)
    causes = {
        "the piece is too small. solution-map.pdf has it": no_room,
        f"no font here has its letters. Make the puzzle with a {option_ref('font')} that has": no_font,
    }
    notices = [
        f"no name is engraved on {some_of(names, _MOST_NAMED)}: {why}." for why, names in causes.items() if names
    ]
    return seen(shapely.union_all(labels)), notices


EXTRA = Labels()
