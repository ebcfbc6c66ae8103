"""A measured puzzle with its machines: all that the files of one run are made from."""

import hashlib
import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import shapely

from jigsaw_fab.artwork.drawings.figure import is_lettering
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.design.layouts import LAYOUTS
from jigsaw_fab.design.promises import own_limits
from jigsaw_fab.design.shapes.whimsies import parts_of
from jigsaw_fab.design.terrain.terrain import Spot
from jigsaw_fab.errors import FabricationError, InputError
from jigsaw_fab.fabricate.arrange.loads import Load, arrange, in_frame
from jigsaw_fab.fabricate.engraving import Engraved
from jigsaw_fab.fabricate.fitness import require_depth, require_fitness
from jigsaw_fab.fabricate.paper.direct import engraving_density
from jigsaw_fab.fabricate.paper.photo_sheet import sheet_density
from jigsaw_fab.fabricate.paper.sides import Side
from jigsaw_fab.fabricate.solids.color_map import ColorMap
from jigsaw_fab.fabricate.solids.filaments import Painting
from jigsaw_fab.fabricate.solids.lithophane import Lithophane
from jigsaw_fab.fabricate.solids.plate import Hook
from jigsaw_fab.fabricate.solids.recesses import printable
from jigsaw_fab.fabricate.tray import CLEARANCE, Tray, frame_round, lay_backing, lay_tray
from jigsaw_fab.formats.table import DRAWINGS, PLATES, PRINTS
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.jobs.lettering import Names, engraved_on, names_on
from jigsaw_fab.jobs.machines import Machines
from jigsaw_fab.jobs.selection import chosen_pieces
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.measure.necks import Wall
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.fabrication import ENGRAVE, LITHOPHANE, PRINT, UV, Fabrication
from jigsaw_fab.options.spared import is_faces
from jigsaw_fab.progress import Progress
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle
from jigsaw_fab.wording import mention

REMAKES = "only-"  # starts the name of a folder of remade pieces
_LONGEST_NAME = 40  # characters of ids in that name


@dataclass(frozen=True)
class Job:
    saved: SavedPuzzle
    survey: Survey
    machines: Machines
    progress: Progress
    modify: Hook | None = None
    skipped: dict[str, str] = field(default_factory=dict)  # the formats that could not be written, and why

    @property
    def options(self) -> Fabrication:
        return self.machines.options

    @property
    def grid(self) -> tuple[int, int] | None:
        """Columns and rows, where the pieces are just those."""
        plan = self.saved.plan
        has_each_cell = plan.grid and math.prod(plan.grid) == len(self.saved.tiling.ids)
        return plan.grid if has_each_cell and LAYOUTS[plan.layout].is_whole(plan) else None

    @cached_property
    def picture(self) -> Picture | None:
        return self.saved.laid(self.saved.picture)

    @property
    def binding_wall(self) -> Wall:
        """Limbs were not measured when version 1 was released, so they cannot stop a puzzle that it made."""
        return self.survey.narrowest_neck if self.saved.origin == 1 else self.survey.narrowest_wall

    @cached_property
    def wanted(self) -> Tiling:
        """The pieces to make."""
        tiling = self.saved.tiling
        if self.options.only is None:
            return tiling
        return tiling.part(chosen_pieces(tiling.ids, self.options.only))

    @property
    def is_board(self) -> bool:
        return LAYOUTS[self.saved.plan.layout].is_board

    @property
    def unheld(self) -> list[str]:
        """The ids of the pieces that need a tray. A board is the tray of all that lies in it."""
        tiling = self.saved.tiling
        board = int(shapely.area(shapely.envelope(tiling.polygons)).argmax())
        pieces = [piece for piece in range(len(tiling.ids)) if piece != board] if self.is_board else self.survey.unheld
        return [tiling.ids[piece] for piece in pieces]

    @cached_property
    def names(self) -> dict[bool, Names]:
        """By whether they are on the back, which is where a printer has labels, and a sheet that lies face down."""
        sides = {
            _labels_back(profile)
            for profile in self.machines.writing
            if self.options.labels and profile.picture != LITHOPHANE
        }
        return {on_back: names_on(self.wanted, self.saved, on_back=on_back) for on_back in sides}

    @cached_property
    def engraved(self) -> dict[Profile, Engraved]:
        own, found = engraved_on(self.saved), {}
        if self.is_board:  # its back is glued down, so the backing has that engraving
            own = Engraved(own.front)
        for profile in self.machines.writing:
            sides = own if profile.cuts else Engraved(*(printable(side, profile) for side in own))
            if names := self.names.get(on_back := _labels_back(profile)):
                sides = sides.with_more(names.area if profile.cuts else printable(names.area, profile), on_back=on_back)
            found[profile] = sides
        return found

    @cached_property
    def spots(self) -> list[tuple[Spot, bool]]:
        """Each with whether it is spared, as the cuts are now."""
        terrain = self.saved.terrain
        return list(zip(terrain.spots, terrain.spared(self.saved.tiling), strict=True))

    @property
    def looked_for_faces(self) -> bool:
        return any(map(is_faces, self.saved.plan.spare))

    def folder_of(self, profile: Profile) -> str:
        """Remade pieces get a folder of their own within the profile's."""
        if self.options.only is None:
            return profile.name
        ids = "+".join(self.wanted.ids)
        digest = hashlib.sha256(ids.encode()).hexdigest()[:6]
        return (
            f"{profile.name}/{REMAKES}{ids if len(ids) <= _LONGEST_NAME else f'{len(self.wanted.ids)}-pieces-{digest}'}"
        )

    @cached_property
    def loads(self) -> dict[Profile, list[Load]]:
        measured = replace(self.survey, narrowest_wall=self.binding_wall)
        if own_limits(self.saved.plan).as_drawn:
            measured = replace(measured, weakest_grip=None)  # it relies on a tray, and a notice says when it must
        for profile in self.machines.writing:
            if profile.picture != PRINT and not self.picture:
                raise InputError(f"{mention('picture', profile.picture)} needs the puzzle's photo, and there is none.")
            require_fitness(measured, profile, self.saved.plan.size)
            is_painted = self.machines.values["colors"] is not None
            require_depth(profile, labelled=self.options.labels, painted=is_painted, engraved=self.engraved[profile])
        return {profile: self._loads(profile) for profile in self.machines.writing}

    def _loads(self, profile: Profile) -> list[Load]:
        tiling = self.wanted if self.engraves_details(profile) else self.without_details(self.wanted)
        pictured = self.needs_marks(profile)
        can_frame = profile.can.steers and not (profile.spread or profile.print_cuts or self.is_board)
        if (
            self.options.tray
            and can_frame
            and (load := in_frame(tiling, profile, frame_round(tiling, profile), pictured=pictured))
        ):
            return [load]
        return arrange(tiling, profile, pictured=pictured, progress=self.progress)

    @property
    def is_pictured(self) -> bool:
        return bool(self.saved.picture or self.saved.back)

    def needs_marks(self, profile: Profile) -> bool:
        """Whether its pages need a bleed and marks, as they do when another machine prints the picture."""
        return (self.is_pictured and profile.picture in (PRINT, UV)) or profile.can.stamps

    def engraves_details(self, profile: Profile) -> bool:
        """Whether the lines within figures are wanted. Unless they are asked for, they would spoil a photo."""
        if self.options.whimsy_details is not None:
            return self.options.whimsy_details
        return not (self.saved.back if profile.mirror_cut else self.saved.picture)

    def without_details(self, tiling: Tiling) -> Tiling:
        """Its figures blank. Letters keep their lines, without which they cannot be read."""
        blank = {piece: () for piece, lines in tiling.whimsies.items() if lines and tiling.ids[piece] in self.figures}
        return replace(tiling, whimsies={**tiling.whimsies, **blank}) if blank else tiling

    @cached_property
    def figures(self) -> set[str]:
        """The ids of the whimsies that are known not to be letters."""
        tiling, whimsies = self.saved.tiling, self.saved.draft.whimsies if self.saved.draft else ()
        drawn = parts_of([whimsy for whimsy in whimsies if not is_lettering(whimsy.figure)])
        spots = shapely.point_on_surface([to_polygon([part.loop]) for part in drawn])
        return {tiling.ids[piece] for piece in tiling.whimsies if shapely.contains(tiling.polygons[piece], spots).any()}

    @cached_property
    def trays(self) -> dict[Profile, Tray]:
        """A board always has its backing, unless only some pieces are remade."""
        tiling, profiles = self.saved.tiling, self.machines.writing
        if not (self.options.tray or (self.is_board and self.options.only is None)):
            return {}
        if self.is_board:
            return {profile: lay_backing(tiling, profile, engraved_on(self.saved).back) for profile in profiles}
        return {profile: lay_tray(tiling, profile) for profile in profiles}

    @cached_property
    def paintings(self) -> dict[Profile, Painting]:
        """The picture in plastic, for each filament printer."""
        if self.machines.values["colors"] is None:
            return {}
        if self.picture is None:
            raise InputError(f"{mention('colors')} needs the puzzle's photo, and there is none.")
        printers = [profile for profile in self.machines.writing if profile.can.extrudes]
        self.progress("Choosing colours", 0, 1)
        maps = {
            nozzle: ColorMap.of(self.picture, self.machines.values["colors"], nozzle)
            for nozzle in {p.nozzle for p in printers}
        }
        self.progress("Choosing colours", 1, 1)
        return {profile: Painting(maps[profile.nozzle], profile) for profile in printers}

    @cached_property
    def lithophanes(self) -> dict[Profile, Lithophane]:
        printers = [profile for profile in self.machines.writing if profile.picture == LITHOPHANE]
        front = engraved_on(self.saved).front
        return {each: Lithophane.of(self.picture, front, each.thickness) for each in printers if self.picture}

    @cached_property
    def burnt_sides(self) -> dict[Profile, list[Side]]:
        lasers = [profile for profile in self.machines.writing if profile.picture == ENGRAVE]
        return {each: [side.in_grey(engraving_density(each.line_spacing)) for side in self.sides] for each in lasers}

    @cached_property
    def sides(self) -> list[Side]:
        pages = [load.page for loads in self.loads.values() for load in loads]
        bleed = max((max(profile.bleed, profile.piece_bleed) for profile in self.loads), default=0)
        outline, back = to_polygon(self.saved.tiling.outline), self.saved.laid(self.saved.back)
        rim = max((profile.tray_rim + CLEARANCE for profile, loads in self.loads.items() if loads[0].frame), default=0)
        return [
            Side(picture, is_back, sheet_density(picture, pages), bleed, outline, rim)
            for picture, is_back in ((self.picture, False), (back and replace(back, window=None), True))
            if picture
        ]

    def formats_of(self, profile: Profile) -> list[str]:
        """In the order in which they are written, so the first is the file to open."""
        if profile.picture == ENGRAVE:
            return sorted(profile.formats, key=lambda name: not (name in DRAWINGS and DRAWINGS[name].holds_picture))
        # A plain 3MF tells a slicer no filaments, and some slicers scatter its pieces.
        if profile not in self.paintings or profile.slicer == "plain":
            return list(profile.formats)
        return sorted(profile.formats, key=lambda name: not (name in PLATES and PLATES[name].holds_filaments))

    def prints(self, profile: Profile) -> bool:
        """Whether photo sheets are written for this machine."""
        return any(name in PRINTS for name in profile.formats) and bool(self.sides or profile.print_cuts)

    def skip(self, name: str, reason: str) -> None:
        """Go on without a format, unless it was asked for by name."""
        if name in self.machines.demanded:
            raise FabricationError(f"No {name} file can be written: {reason}", field="formats")
        self.skipped[name] = reason


def _labels_back(profile: Profile) -> bool:
    return profile.mirror_cut or not profile.cuts
