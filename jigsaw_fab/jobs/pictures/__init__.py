"""How the photo gets onto the pieces. Each method is one file here, which has its name and holds a `METHOD`."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from PIL import Image

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.catalogue import Catalogue
from jigsaw_fab.fabricate.nest.sheets import Sheet
from jigsaw_fab.fabricate.paper.photo_sheet import LOW_DPI
from jigsaw_fab.fabricate.paper.sides import Side
from jigsaw_fab.fabricate.parts import Instruction, Part
from jigsaw_fab.jobs.outputs import Output
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.fabrication import PRINT_FORMATS, Settings

if TYPE_CHECKING:
    from jigsaw_fab.jobs.machine_job import MachineJob


class PictureMethod:
    """By default it changes nothing. The profile that it is given has its name as `picture`."""

    machine = "laser"  # a built-in profile that it suits
    needs_photo = True
    is_registered = False  # another machine prints the picture, so pages need a bleed and marks
    is_backlit = False
    may_stand_out = False  # above the pieces, so it is applied before anything is made to hold them
    ground: str | None = None  # the colour of a sheet beside its picture, unless that is the material's
    least_dpi = LOW_DPI  # under which the picture looks soft

    def suits(self, profile: Profile) -> bool:
        return True

    def adapt(self, profile: Profile, settings: Settings) -> Profile:
        """For a machine that it suits, before any design. It may refuse. Photo sheets go, unless asked for."""
        formats = (name for name in profile.formats if name not in PRINT_FORMATS or name in (settings.formats or ()))
        return profile.model_copy(update={"formats": tuple(formats)})

    def needs_wipe_tower(self, profile: Profile) -> bool:
        return False

    def depth(self, profile: Profile) -> float:
        """Of the top of a printed piece, that the picture takes."""
        return 0

    def apply(self, part: Part, work: "MachineJob") -> Part:
        """Get a part that has a picture ready to be nested."""
        return part

    def look(self, part: Part, side: Side) -> Picture:
        """That side of a part that it was applied to, as it will be seen."""
        return part.surface.look(side.picture) if part.surface and not side.is_back else side.picture

    def raster(self, sheet: Sheet, is_back: bool) -> Image.Image | None:
        """What the cutter itself engraves on that side, as it is seen from the front. It covers the page exactly."""
        return None

    def outputs(self, sheet: Sheet, work: "MachineJob") -> Iterator[Output]:
        """Its own files for a sheet that has a picture."""
        return iter(())

    def instructions(self, work: "MachineJob") -> Iterator[Instruction]:
        return iter(())


PICTURE_METHODS = Catalogue[PictureMethod](__name__, "METHOD")


def methods_for(profile: Profile) -> list[str]:
    return [name for name, method in PICTURE_METHODS.items() if method.suits(profile)]


def opened_first(profile: Profile, is_best: Callable[[str], bool]) -> Profile:
    """Formats are written in their order, and the first file is the one to open."""
    return profile.model_copy(update={"formats": tuple(sorted(profile.formats, key=lambda name: not is_best(name)))})
